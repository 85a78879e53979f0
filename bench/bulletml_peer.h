/* A lean host for libbulletml, with the scene of docs/guides/bulletml.md. */
#ifndef BK_BENCH_BULLETML_PEER_H
#define BK_BENCH_BULLETML_PEER_H

#ifdef __cplusplus
extern "C" {
#endif

enum { BK_COUNT_EVERY = 25 };

/** A parsed file, which lasts as long as the program. */
void *bk_peer_load(const char *path);

/** Plays a pattern with every $rand equal to `random`. Returns the sum of the live bullets,
 * counted every BK_COUNT_EVERY frames. */
double bk_peer_play(void *pattern, double rank, double random, int frames);

#ifdef __cplusplus
}
#endif

#endif
