/* A whole step of many bullets: move, cull, and test against a player who circles the field. */
#include "bullet_peers.h"
#include "harness.h"
#include "workloads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 120 };

static const double radians_per_unit = 3.14159265358979323846 / 2147483648.0;

/* Bullet i turns and speeds up by these multiples of i % 16 + 1. */
#define STEERING ", spin: (i % 16 + 1) * 0.125deg, accel: (i % 16 + 1) * 0.0009765625"
static const double spin_step = 3.14159265358979323846 / 1440, accel_step = 1.0 / 1024;

typedef struct scene {
    bk_arena arena;
    size_t count;
    double hits; /* bosskit's, which each peer must match */
    void *memory;
} scene;

static float player_x(int frame) {
    return (float)(int)(240 + 150 * cos(frame / 40.0));
}

static float player_y(int frame) {
    return (float)(int)(320 + 150 * sin(frame / 40.0));
}

/* The script tests what the step before left, so it sees the player's place for that step. */
static double run_bosskit(void *context, double *work) {
    scene *s = context;
    bk_fight *fight = &s->arena.fight;
    bk_id player = bk_find(fight, BK_VARIABLE, "player");
    bk_rewind_arena(&s->arena);
    *work = 0;
    double start = bk_bench_clock();
    for (int frame = 0; frame < FRAMES; frame++) {
        const int32_t at[2] = {BK_NUM(player_x(frame - 1)), BK_NUM(player_y(frame - 1))};
        bk_set(fight, BK_NO_ACTOR, player, at, 2);
        bk_step_arena(&s->arena, 1);
        *work += bk_get_bullets(fight, 0).count;
    }
    double seconds = bk_bench_clock() - start;
    s->hits = bk_arena_value(&s->arena, "touched");
    return seconds;
}

typedef size_t peer_step(void *bullets, size_t *count, float x, float y);

static double run_peer(const scene *s, peer_step *step, void *bullets, double *work) {
    size_t count = s->count;
    size_t hits = 0;
    *work = 0;
    double start = bk_bench_clock();
    for (int frame = 0; frame < FRAMES; frame++) {
        hits += step(bullets, &count, player_x(frame), player_y(frame));
        *work += (double)count;
    }
    double seconds = bk_bench_clock() - start;
    bk_check_same_work("hits", s->hits, (double)hits, 0.02); /* they are a frame apart */
    return seconds;
}

static bk_turning_bullet copy_of(const bk_bullets *from, size_t i) {
    return (bk_turning_bullet){.x = (float)from->x[i] / 65536,
                               .y = (float)from->y[i] / 65536,
                               .angle = (float)(from->angle[i] * radians_per_unit),
                               .speed = (float)from->speed[i] / 65536,
                               .spin = (float)(spin_step * (double)(i % 16 + 1)),
                               .accel = (float)(accel_step * (double)(i % 16 + 1))};
}

static bk_plain_bullet plain_copy_of(const bk_bullets *from, size_t i) {
    bk_turning_bullet b = copy_of(from, i);
    return (bk_plain_bullet){b.x, b.y, b.speed * cosf(b.angle), b.speed * sinf(b.angle)};
}

static bk_bullets first_bullets(scene *s) {
    bk_rewind_arena(&s->arena);
    return bk_get_bullets(&s->arena.fight, 0);
}

static size_t step_structs(void *bullets, size_t *count, float x, float y) {
    return bk_step_structs(bullets, count, x, y);
}

static size_t step_turning(void *bullets, size_t *count, float x, float y) {
    return bk_step_turning(bullets, count, x, y);
}

static size_t step_columns(void *bullets, size_t *count, float x, float y) {
    return bk_step_columns(bullets, count, x, y);
}

static size_t step_arrays(void *bullets, size_t *count, float x, float y) {
    return bk_step_arrays(bullets, count, x, y);
}

static size_t step_rotating(void *bullets, size_t *count, float x, float y) {
    return bk_step_rotating(bullets, count, x, y);
}

static double run_structs(void *context, double *work) {
    scene *s = context;
    const bk_bullets from = first_bullets(s);
    bk_plain_bullet *bullets = s->memory;
    for (size_t i = 0; i < s->count; i++) bullets[i] = plain_copy_of(&from, i);
    return run_peer(s, step_structs, bullets, work);
}

static double run_turning(void *context, double *work) {
    scene *s = context;
    const bk_bullets from = first_bullets(s);
    bk_turning_bullet *bullets = s->memory;
    for (size_t i = 0; i < s->count; i++) bullets[i] = copy_of(&from, i);
    return run_peer(s, step_turning, bullets, work);
}

static double run_in_columns(scene *s, peer_step *step, double *work) {
    const bk_bullets from = first_bullets(s);
    size_t stride = (s->count + 15) / 16 * 16 | 16;
    float *x = s->memory;
    bk_bullet_columns columns = {x, x + stride, x + 2 * stride, x + 3 * stride};
    for (size_t i = 0; i < s->count; i++) {
        bk_plain_bullet bullet = plain_copy_of(&from, i);
        columns.x[i] = bullet.x;
        columns.y[i] = bullet.y;
        columns.vx[i] = bullet.vx;
        columns.vy[i] = bullet.vy;
    }
    return run_peer(s, step, &columns, work);
}

static double run_columns(void *context, double *work) {
    return run_in_columns(context, step_columns, work);
}

static double run_arrays(void *context, double *work) {
    return run_in_columns(context, step_arrays, work);
}

static double run_rotating(void *context, double *work) {
    scene *s = context;
    const bk_bullets from = first_bullets(s);
    size_t stride = (s->count + 15) / 16 * 16 | 16;
    float *x = s->memory;
    bk_rotating_bullets r = {{x, x + stride, x + 2 * stride, x + 3 * stride},
                             x + 4 * stride,
                             x + 5 * stride,
                             x + 6 * stride,
                             x + 7 * stride};
    for (size_t i = 0; i < s->count; i++) {
        bk_turning_bullet bullet = copy_of(&from, i);
        r.columns.x[i] = bullet.x;
        r.columns.y[i] = bullet.y;
        r.columns.vx[i] = cosf(bullet.angle);
        r.columns.vy[i] = sinf(bullet.angle);
        r.speed[i] = bullet.speed;
        r.accel[i] = bullet.accel;
        r.spin_cos[i] = cosf(bullet.spin);
        r.spin_sin[i] = sinf(bullet.spin);
    }
    return run_peer(s, step_rotating, &r, work);
}

static void open_scene(scene *s, int count, const char *steering) {
    bk_open_script(&s->arena, BK_BULLETS_SCRIPT, count, count, steering);
    bk_step_arena(&s->arena, 1);
    bk_mark_arena(&s->arena);
    s->count = bk_get_bullets(&s->arena.fight, 0).count;
    s->memory = bk_bench_allocate((s->count + 32) * 8 * sizeof(float));
}

static void close_scene(scene *s) {
    free(s->memory);
    bk_close_arena(&s->arena);
}

static void race_plain(const char *work, int count, int rounds) {
    scene s;
    open_scene(&s, count, "");
    bk_side sides[] = {{.name = "bosskit", .run = run_bosskit, .context = &s},
                       {.name = "C structs", .run = run_structs, .context = &s},
                       {.name = "bare SIMD", .run = run_columns, .context = &s},
                       {.name = "vectorised arrays", .run = run_arrays, .context = &s}};
    bk_take_turns(sides, 4, rounds);
    bk_row row = {work, "bullet", sides[0].work, .tolerance = 1e-4, .faster = 6};
    bk_print_row(&row, &sides[0], &sides[1]);
    row.faster = 1;
    bk_print_row(&row, &sides[0], &sides[3]);
    row.within = 1.18;
    bk_print_row(&row, &sides[0], &sides[2]);
    close_scene(&s);
}

static void race_turning(void) {
    scene s;
    open_scene(&s, 100000, STEERING);
    bk_side sides[] = {{.name = "bosskit", .run = run_bosskit, .context = &s},
                       {.name = "C with sinf and cosf", .run = run_turning, .context = &s},
                       {.name = "a rotating heading", .run = run_rotating, .context = &s}};
    bk_take_turns(sides, 3, 9);
    bk_row row = {"100,000 turning, accelerating bullets", "bullet", sides[0].work,
                  .tolerance = 1e-4, .faster = 6};
    bk_print_row(&row, &sides[0], &sides[1]);
    row.faster = 0.6;
    bk_print_row(&row, &sides[0], &sides[2]);
    close_scene(&s);
}

int main(void) {
    race_plain("100,000 plain bullets", 100000, 21);
    race_plain("1,000,000 plain bullets", 1000000, 7);
    race_turning();
    return 0;
}
