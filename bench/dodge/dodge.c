/* `bosskit dodge`, with its defaults, on each BulletML file under $BULLETML_CORPUS. */
#define _XOPEN_SOURCE 700 /* NOLINT: for nftw */

#include "dodge/dodge.h"
#include "base/system_platform.h"
#include "harness.h"
#include "playback/files/load.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 4096 };

static double seconds[MOST_FILES];
static int file_count, dodged;

static int try_file(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about;
    const char *extension = strrchr(path, '.');
    if (type != FTW_F || !extension || strcmp(extension, ".xml") != 0 || file_count == MOST_FILES)
        return 0;
    double start = bk_bench_clock();
    bk_program *program = bk_compile_file(path);
    if (!program || !program->image) bk_bench_fail("cannot compile %s", path);
    bk_dodge_def def = bk_default_dodge_def();
    bk_dodge_result result;
    bk_problem problem;
    def.platform = bk_system_platform();
    if (!bk_dodge(program, &def, &result, &problem)) bk_bench_fail("%s: %s", path, problem.text);
    seconds[file_count++] = bk_bench_clock() - start;
    dodged += result.verdict == BK_DODGEABLE;
    if (result.verdict != BK_DODGEABLE)
        printf("  %s: %s, frame %u\n", path + walk->base, bk_dodge_verdict_name(result.verdict),
               result.frame);
    bk_free_dodge_result(&result);
    bk_free_program(program);
    return 0;
}

static int by_time(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int main(void) {
    const char *folder = getenv("BULLETML_CORPUS");
    if (!folder || nftw(folder, try_file, 16, 0) != 0 || file_count == 0) {
        puts("dodge: skipped; set BULLETML_CORPUS to a folder of .xml files");
        return 0;
    }
    qsort(seconds, (size_t)file_count, sizeof *seconds, by_time);
    double median = seconds[file_count / 2];
    printf("dodge: a way through %d of %d BulletML files; median %.2f s, slowest %.2f s; goal 90%% "
           "and under 2 s: %s\n",
           dodged, file_count, median, seconds[file_count - 1],
           dodged * 10 >= file_count * 9 && median < 2 ? "met" : "MISSED");
    return 0;
}
