#include "harness.h"

#include "bulletml/import.h"
#include "compiler/optimise/optimise.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

void bk_bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(1);
}

void *bk_bench_allocate(size_t size) {
    void *memory = aligned_alloc(64, (size + 64) / 64 * 64);
    if (!memory) bk_bench_fail("out of memory");
    return memset(memory, 0, size);
}

double bk_bench_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void bk_take_turns(bk_side *sides, int count, int rounds) {
    if (rounds > BK_BENCH_MOST_ROUNDS) rounds = BK_BENCH_MOST_ROUNDS;
    for (int round = -1; round < rounds; round++) {
        for (bk_side *side = sides; side < sides + count; side++) {
            side->seconds[round < 0 ? 0 : round] = side->run(side->context, &side->work);
            side->rounds = rounds;
        }
    }
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bk_median_ratio(const bk_side *a, const bk_side *b) {
    double values[BK_BENCH_MOST_ROUNDS] = {0};
    for (int i = 0; i < a->rounds; i++) values[i] = a->seconds[i] / (b ? b->seconds[i] : 1);
    qsort(values, (size_t)a->rounds, sizeof *values, compare_doubles);
    return values[a->rounds / 2];
}

double bk_median_seconds(const bk_side *side) {
    return bk_median_ratio(side, NULL);
}

void bk_check_same_work(const char *what, double ours, double theirs, double tolerance) {
    if (ours == 0 || !(fabs(ours - theirs) <= tolerance * fabs(theirs)))
        bk_bench_fail("%s: the sides did different work (%.0f and %.0f)", what, ours, theirs);
}

static void print_time(const bk_side *side, double units) {
    static const char *const names[] = {"ns", "us", "ms", "s"};
    double time = bk_median_seconds(side) * 1e9 / units;
    int scale = 0;
    for (; time >= 1000 && scale < 3; scale++) time /= 1000;
    printf("%s %.3g %s", side->name, time, names[scale]);
}

void bk_print_row(const bk_row *row, const bk_side *ours, const bk_side *peer) {
    bk_check_same_work(row->work, ours->work, peer->work, row->tolerance);
    double speed = bk_median_ratio(peer, ours);
    printf("%-44s ", row->work);
    if (row->within > 0) {
        printf("%6.2fx the time   goal %4g or less: %-7s ", 1 / speed, row->within,
               1 / speed <= row->within ? "met" : "MISSED");
    } else if (row->faster > 0) {
        printf("%6.2fx the speed  goal %4g or more: %-7s ", speed, row->faster,
               speed >= row->faster ? "met" : "MISSED");
    } else {
        printf("%6.2fx the speed  %-27s", speed, "");
    }
    print_time(ours, row->units);
    fputs(", ", stdout);
    print_time(peer, row->units);
    printf(" a %s\n", row->unit);
    fflush(stdout);
}

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double bk_bench_command(const char *const *argv) {
    double start = children_seconds();
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;
    if (posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0) != 0 ||
        posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0)
        bk_bench_fail("%s failed", argv[0]);
    posix_spawn_file_actions_destroy(&actions);
    return children_seconds() - start;
}

bk_program *bk_bench_compile(const char *path, const char *text) {
    bk_program *program = bk_compile_program(path, text, bk_import_bulletml);
    if (!program) bk_bench_fail("out of memory");
    if (!program->image) bk_bench_fail("%s", program->sources.diagnostics);
    if (!bk_optimise(program)) bk_bench_fail("out of memory");
    return program;
}

static void expect_ok(const bk_arena *arena, bk_status status) {
    if (status == BK_FAULTED) bk_bench_fail("%s", bk_get_fault(&arena->fight).what);
    if (status != BK_OK) bk_bench_fail("%s", bk_status_text(status));
}

void bk_open_arena(bk_arena *arena, bk_program *program) {
    *arena = (bk_arena){.program = program};
    arena->def = (bk_def){
        .image = program->image, .image_size = program->image_size, .seed = 1, .stand_ins = true};
    arena->def.memory_size = bk_memory_size(&arena->def);
    arena->def.memory = aligned_alloc(64, (arena->def.memory_size + 63) / 64 * 64);
    expect_ok(arena, bk_init(&arena->fight, &arena->def));
}

void bk_run_natively(bk_arena *arena, const void *native, size_t size) {
    arena->def.image = native;
    arena->def.image_size = size;
    expect_ok(arena, bk_init(&arena->fight, &arena->def));
}

void bk_open_script(bk_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = bk_bench_allocate((size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    bk_open_arena(arena, bk_bench_compile("bench.boss", text));
    free(text);
}

void bk_step_arena(bk_arena *arena, int frames) {
    for (int i = 0; i < frames; i++) expect_ok(arena, bk_step(&arena->fight));
}

void bk_mark_arena(bk_arena *arena) {
    free(arena->mark);
    arena->mark_size = bk_snapshot_size(&arena->fight);
    arena->mark = bk_bench_allocate(arena->mark_size);
    expect_ok(arena, bk_snapshot(&arena->fight, arena->mark, arena->mark_size, NULL));
}

void bk_rewind_arena(bk_arena *arena) {
    expect_ok(arena, bk_restore(&arena->fight, arena->mark, arena->mark_size));
}

int32_t bk_arena_value(const bk_arena *arena, const char *name) {
    int32_t value = 0;
    bk_id id = bk_find(&arena->fight, BK_VARIABLE, name);
    expect_ok(arena, bk_get(&arena->fight, BK_NO_ACTOR, id, &value, 1));
    return value;
}

void bk_close_arena(bk_arena *arena) {
    free(arena->mark);
    free(arena->def.memory);
    bk_free_program(arena->program);
}
