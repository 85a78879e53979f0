/* The checker beside SPIN on the same fight: the exhaustive search alone, and then the time that
 * `bosskit check` takes to its verdict. SPIN looks at safety only, and its compile time is left
 * out; bosskit also decides that the fight can always be won. */
#include "check/check.h"
#include "base/system_platform.h"
#include "harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 3, OUTPUT_BYTES = 1 << 16, PATH_BYTES = 4096 };

typedef struct contestant {
    const char *argv[10];
    const char *before, *after; /* the text on one side of its count of states */
    const char *success;
    double peak_bytes;
} contestant;

static double wall_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double states_in(const contestant *c, const char *output) {
    const char *at = strstr(output, c->before ? c->before : c->after);
    if (!at || !strstr(output, c->success))
        bk_bench_fail("%s did not finish:\n%s", c->argv[0], output);
    if (c->before) return strtod(at + strlen(c->before), NULL);
    while (at > output && at[-1] != '\n') at--;
    return strtod(at, NULL);
}

/* Two cores are to show as half the time, so this takes the wall's. */
static double run(void *context, double *work) {
    static char output[OUTPUT_BYTES];
    contestant *c = context;
    double start = wall_clock();
    int file = open("output.txt", O_RDWR | O_CREAT | O_TRUNC, 0600);
    pid_t child = file < 0 ? -1 : fork();
    if (child == 0) {
        dup2(file, STDOUT_FILENO);
        execv(c->argv[0], (char *const *)c->argv);
        _exit(1);
    }
    struct rusage usage;
    if (child < 0 || wait4(child, NULL, 0, &usage) < 0) bk_bench_fail("cannot run %s", c->argv[0]);
    double seconds = wall_clock() - start;
    ssize_t length = pread(file, output, sizeof output - 1, 0);
    close(file);
    output[length > 0 ? length : 0] = '\0';
    *work = states_in(c, output);
    c->peak_bytes = (double)usage.ru_maxrss * 1024;
    return seconds;
}

/* The command would let the prover answer first. This runs as a process, so that its memory shows.
 */
static int search_alone(const char *script, const char *jobs, const char *health) {
    bk_check_def def = {.sets = &health,
                        .set_count = 1,
                        .jobs = (uint32_t)strtoul(jobs, NULL, 10),
                        .method = BK_BY_SEARCH,
                        .prove = true,
                        .platform = bk_system_platform()};
    bk_check_result result;
    bk_problem problem;
    if (!bk_check(bk_bench_compile(script, NULL), &def, &result, &problem))
        bk_bench_fail("%s", problem.text);
    printf("\"%s\" \"states\":%.0f\n", bk_verdict_name(result.verdict), (double)result.states);
    return 0;
}

static contestant search(const char *self, const char *script, const char *jobs,
                         const char *health) {
    return (contestant){
        .argv = {self, script, jobs, health}, .before = "\"states\":", .success = "\"proved\""};
}

static contestant command(const char *bosskit, const char *script, const char *health) {
    return (contestant){.argv = {bosskit, "check", script, "--json", "--set", health},
                        .before = "\"states\":",
                        .success = "\"verdict\":\"proved\""};
}

static void print_time_to_verdict(const bk_side *ours, const bk_side *larger, const bk_side *spin) {
    printf("time to a verdict: bosskit %.2f s, SPIN %.2f s: %.1fx (goal 3x)\n",
           bk_median_seconds(ours), bk_median_seconds(spin), bk_median_ratio(spin, ours));
    printf("  at ten times the health: %.2f times the time (goal under 2)\n",
           bk_median_ratio(larger, ours));
}

int main(int argc, char **argv) {
    static char self[PATH_BYTES], script[PATH_BYTES], model[PATH_BYTES];
    if (argc == 4) return search_alone(argv[1], argv[2], argv[3]);
    if (argc != 3 || !realpath(argv[0], self) || !realpath("bench/check/arena.boss", script) ||
        !realpath("bench/check/arena.pml", model) || chdir(argv[2]) != 0)
        bk_bench_fail("usage, in the root of the checkout: bench_check BOSSKIT WORK_FOLDER");
    bk_bench_command((const char *[]){"spin", "-DHEALTH=70", "-a", model, NULL});
    bk_bench_command((const char *[]){"cc", "-O2", "-w", "-DSAFETY", "-DNOBOUNDCHECK", "-DNOFAIR",
                                      "-o", "pan", "pan.c", NULL});

    contestant all[] = {
        search(self, script, "1", "health=70"),
        search(self, script, "2", "health=70"),
        {.argv = {"./pan", "-m100000", "-w24"}, .after = " states, stored", .success = "errors: 0"},
        search(self, script, "1", "health=7"),
        command(argv[1], script, "health=70"),
        command(argv[1], script, "health=700")};
    bk_side sides[] = {{.name = "bosskit", .run = run, .context = &all[0]},
                       {.name = "bosskit", .run = run, .context = &all[1]},
                       {.name = "SPIN", .run = run, .context = &all[2]},
                       {.name = "bosskit", .run = run, .context = &all[3]},
                       {.name = "bosskit", .run = run, .context = &all[4]},
                       {.name = "bosskit", .run = run, .context = &all[5]}};
    bk_take_turns(sides, 6, ROUNDS);
    bk_row row = {.work = "exhaustive check, one core",
                  .unit = "state",
                  .units = sides[2].work,
                  .faster = 1.2};
    bk_print_row(&row, &sides[0], &sides[2]);
    row.work = "exhaustive check, two cores";
    row.faster = 2.2;
    bk_print_row(&row, &sides[1], &sides[2]);
    printf("  %.0f states; bytes a state at the peak: bosskit %.0f, SPIN %.0f\n", sides[0].work,
           all[0].peak_bytes / sides[0].work, all[2].peak_bytes / sides[2].work);
    printf("  at %.1f times the states: %.1f times the time, %.1f times the memory\n",
           sides[0].work / sides[3].work, bk_median_ratio(&sides[0], &sides[3]),
           all[0].peak_bytes / all[3].peak_bytes);
    print_time_to_verdict(&sides[4], &sides[5], &sides[2]);
    return 0;
}
