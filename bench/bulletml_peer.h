/* A lean host for libbulletml, with the scene of docs/bulletml.md. */
#ifndef BK_BENCH_BULLETML_PEER_H
#define BK_BENCH_BULLETML_PEER_H

#ifdef __cplusplus
extern "C" {
#endif

/** A parsed file, which lasts as long as the program. */
void *bk_peer_load(const char *path);

/** Plays a pattern with every $rand equal to `random`. Returns the live bullets summed over the
 * frames. */
double bk_peer_play(void *pattern, double rank, double random, int frames);

#ifdef __cplusplus
}
#endif

#endif
