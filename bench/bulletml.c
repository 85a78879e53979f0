/* Every BulletML file in a folder, at three ranks, beside libbulletml. Loading is not timed.
 * Given BOSSKIT and WORK_FOLDER, it plays each file's `build --native`. */
#define _XOPEN_SOURCE 700 /* NOLINT: for nftw */

#include "bulletml_peer.h"
#include "harness.h"
#include "runtime/native_fight.h"

#include <dlfcn.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 600, MOST_FILES = 1024, PATH_BYTES = 4096 };

/* A rank, and the value of every $rand, so that both sides fire the same bullets. */
static const double settings[3][2] = {{0, 0.34375}, {0.546875, 0.8125}, {1, 0.640625}};

static struct {
    bk_arena arena;
    bk_id rank;
    void *peer;
} patterns[MOST_FILES];
static int pattern_count;
static const char *bosskit, *work_folder; /* NULL, unless the patterns are to be native */

/* The files are only known at run time, so each becomes a shared library. */
static const bk_native_fight *build_natively(const char *path) {
    char source[PATH_BYTES], library[PATH_BYTES];
    snprintf(source, sizeof source, "%s/pattern.c", work_folder);
    snprintf(library, sizeof library, "%s/pattern-%d.so", work_folder, pattern_count);
    bk_bench_command((const char *[]){bosskit, "build", path, "--native", "-o", source, NULL});
    bk_bench_command((const char *[]){"cc", "-O2", "-shared", "-fPIC", "-fno-plt", "-Iinclude",
                                      source, "-o", library, NULL});
    void *opened = dlopen(library, RTLD_NOW);
    const bk_native_fight *fight = opened ? dlsym(opened, "pattern_image") : NULL;
    if (!fight) bk_bench_fail("%s", dlerror());
    remove(library);
    return fight;
}

static int load(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)place;
    const char *dot = strrchr(path, '.');
    if (kind != FTW_F || !dot || strcmp(dot, ".xml") != 0) return 0;
    if (pattern_count == MOST_FILES) bk_bench_fail("there are over %d files", MOST_FILES);
    bk_arena *arena = &patterns[pattern_count].arena;
    bk_open_arena(arena, bk_bench_compile(path, NULL));
    if (bosskit) bk_run_natively(arena, build_natively(path), sizeof(bk_native_fight));
    bk_mark_arena(arena);
    patterns[pattern_count].rank = bk_find(&arena->fight, BK_VARIABLE, "rank");
    patterns[pattern_count++].peer = bk_peer_load(path);
    return 0;
}

static void fix_draw(void *fraction, const bk_random_draw *draw, uint32_t *result) {
    *result = (uint32_t)((draw->last + 1.0) * *(const double *)fraction);
}

static double play(bk_arena *arena, bk_id rank, const double *setting) {
    bk_fight *fight = &arena->fight;
    bk_rewind_arena(arena);
    fight->hooks = (bk_hooks){.context = (void *)&setting[1], .decide = fix_draw};
    const int32_t value = BK_NUM(setting[0]);
    if (bk_set(fight, BK_NO_ACTOR, rank, &value, 1) != BK_OK) bk_bench_fail("cannot set the rank");
    size_t bullets = 0;
    for (int frame = 0; frame < FRAMES; frame += BK_COUNT_EVERY) {
        bk_step_arena(arena, BK_COUNT_EVERY);
        bullets += bk_get_bullets(fight, 0).count;
    }
    return (double)bullets;
}

static double run_side(void *context, double *work) {
    bool is_peer = *(const bool *)context;
    *work = 0;
    double start = bk_bench_clock();
    for (int i = 0; i < pattern_count; i++) {
        for (int k = 0; k < 3; k++) {
            *work += is_peer
                         ? bk_peer_play(patterns[i].peer, settings[k][0], settings[k][1], FRAMES)
                         : play(&patterns[i].arena, patterns[i].rank, settings[k]);
        }
    }
    return bk_bench_clock() - start;
}

int main(int argc, char **argv) {
    if (argc == 3) {
        bosskit = argv[1];
        work_folder = argv[2];
    }
    const char *folder = getenv("BULLETML_CORPUS");
    if (!folder) {
        puts("BulletML: skipped; set BULLETML_CORPUS to a folder of .xml files");
        return 0;
    }
    if (nftw(folder, load, 16, 0) != 0 || pattern_count == 0) {
        printf("BulletML: skipped, as %s has no .xml files; set BULLETML_CORPUS\n", folder);
        return 0;
    }
    bool is_peer[] = {false, true};
    bk_side sides[] = {
        {.name = bosskit ? "native" : "bosskit", .run = run_side, .context = &is_peer[0]},
        {.name = "libbulletml", .run = run_side, .context = &is_peer[1]}};
    bk_take_turns(sides, 2, 15);
    char work[80];
    snprintf(work, sizeof work, "%d BulletML files, 3 ranks x %d frames", pattern_count, FRAMES);
    const bk_row row = {work, "bullet-frame", sides[0].work * BK_COUNT_EVERY, .tolerance = 0.002,
                        .faster = 5};
    bk_print_row(&row, &sides[0], &sides[1]);
    return 0;
}
