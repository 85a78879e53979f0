/* The proof against a brute-force search, on generated patterns in a small field. The brute force
 * shares only bk_hits with it. usage: test_dodge_differential [PATTERNS] */
#include "dodge/grid.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { FIELD = 20, FRAMES = 24, FINENESS = 5, SIDE = FIELD * FINENESS + 1 };

static uint32_t pattern_count = 60, random_state;

static int roll(int low, int high) {
    random_state = random_state * 1664525U + 1013904223U;
    return low + (int)((random_state >> 8) % (uint32_t)(high - low + 1));
}

static double tenths(int low, int high) {
    return roll(low, high) / 10.0;
}

/* Walls with gaps, lasers and loose bullets, dense enough that many patterns are impossible. */
static void write_volley(bk_buffer *text) {
    int form = roll(0, 3), direction = roll(0, 3) * 90 + (roll(0, 1) ? roll(-40, 40) : 0);
    double speed = tenths(4, 16);
    if (form < 2) {
        double gap = tenths(0, 90), middle = tenths(-100, 100), apart = tenths(10, 30);
        bk_buffer_print(
            text,
            "for i in 0..12 { for side in [-1, 1] { fire Thing%d(angle: %ddeg, speed: %g,"
            " at: vec2(10, 10) + rotate(vec2(-14, %g + side * (%g / 2 + i * %g)), %ddeg)) } }\n",
            form, direction, speed, middle, gap, apart, direction);
    } else {
        double x = tenths(0, 200), y = tenths(0, 200);
        bk_buffer_print(text,
                        "fire Thing%d(at: vec2(%g, %g), angle: %ddeg, speed: %g, spin: %ddeg)\n",
                        form, x, y, direction, speed / 4, roll(-15, 15));
    }
    if (roll(0, 5) == 0) bk_buffer_print(text, "time_scale(%g)\n", tenths(5, 20));
    bk_buffer_print(text, "wait %d\n", roll(0, 4));
}

/* The last three are slow to test, so a whole wall is never made of them. */
static const char *any_shape(bool for_wall) {
    static const char *const shapes[] = {"",
                                         "",
                                         "swept: true",
                                         "delay: 3",
                                         "shape: box",
                                         "shape: trail, points: 5",
                                         "shape: box, length: 7, swept: true",
                                         "shape: ellipse, length: 19",
                                         "shape: ellipse, length: 4, swept: true"};
    int count = sizeof shapes / sizeof *shapes;
    return shapes[for_wall ? roll(0, count - 4) : roll(count - 5, count - 1)];
}

static bk_program *generate(bk_dodge_def *def) {
    bk_buffer text = {0};
    bk_buffer_print(&text, "settings { field: vec2(%d, %d) }\n", FIELD, FIELD);
    bk_buffer_print(&text, "input player: vec2 = vec2(%d, ", roll(0, FIELD));
    bk_buffer_print(&text, "%d)\n", roll(0, FIELD));
    for (int kind = 0; kind < 2; kind++) {
        const char *shape = any_shape(true);
        bk_buffer_print(&text, "bullet Thing%d { radius: %g\n%s }\n", kind, tenths(5, 30), shape);
    }
    bk_buffer_print(&text, "bullet Thing2 { length: 30, warn: 6, radius: %g }\n", tenths(2, 30));
    bk_buffer_print(&text, "bullet Thing3 { warn: 3, life: 12\n%s\n", any_shape(false));
    bk_buffer_print(&text, "radius: %g }\n", tenths(20, 90));
    bk_buffer_add(&text, "act main {\n");
    for (int volleys = roll(1, 4); volleys > 0; volleys--) write_volley(&text);
    bk_buffer_add(&text, "}\n");
    bk_program *program = bk_compile_program("generated.boss", text.text, NULL);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    bk_buffer_free(&text);
    *def = bk_default_dodge_def();
    def->frames = FRAMES;
    def->speed = BK_NUM(tenths(3, 17));
    def->radius = BK_NUM(tenths(0, 15));
    return program;
}

static int32_t coordinate(int index) {
    return index * 65536 / FINENESS;
}

static bool can_come_to(bool alive[SIDE][SIDE], int x, int y, int32_t speed) {
    int span = (int)((int64_t)speed * FINENESS >> 16) + 1;
    if (alive[y][x]) return true;
    for (int row = y > span ? y - span : 0; row <= y + span && row < SIDE; row++)
        for (int column = x > span ? x - span : 0; column <= x + span && column < SIDE; column++)
            if (alive[row][column] &&
                hypot(coordinate(column) - coordinate(x), coordinate(row) - coordinate(y)) <= speed)
                return true;
    return false;
}

/* How many frames a player can last on points a fifth apart, which no grid of the proof's has. */
static uint32_t frames_survived(bk_trial *trial) {
    static bool alive[SIDE][SIDE], next[SIDE][SIDE];
    memset(alive, 0, sizeof alive);
    alive[(trial->start.y >> 16) * FINENESS][(trial->start.x >> 16) * FINENESS] = true;
    bk_return_to(trial, &trial->origin);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        bool any = false;
        assert_int_equal(bk_step(trial->fight), BK_OK);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                any |= next[y][x] = can_come_to(alive, x, y, trial->def->speed) &&
                                    !bk_hits(trial->fight, BK_NO_ID, coordinate(x), coordinate(y),
                                             trial->def->radius);
        if (!any) return frame;
        memcpy(alive, next, sizeof alive);
    }
    return FRAMES;
}

static void proofs_never_contradict_brute_force(void **state) {
    (void)state;
    uint32_t doomed = 0, proved = 0, found = 0;
    for (uint32_t seed = 0; seed < pattern_count; seed++) {
        random_state = seed * 2654435761U;
        bk_dodge_def def;
        bk_problem problem;
        bk_program *program = generate(&def);
        bk_trial trial = {.program = program, .def = &def};
        assert_true(bk_open_trial(&trial, &problem));
        uint32_t survived = frames_survived(&trial), frame;
        bool has_proof = false, has_course = false;
        for (int32_t pitch = BK_NUM(2); pitch >= BK_NUM(0.125); pitch /= 2) {
            bk_course course;
            if (bk_prove_impossible(&trial, pitch, &frame)) {
                has_proof = true;
                if (survived > frame) fail_msg("pattern %u outlasts frame %u", seed, frame);
            } else if (!has_course && bk_flood_search(&trial, pitch, 0, NULL, &course)) {
                bk_dodge_result result = {.course = course};
                if (!bk_confirm_course(&trial, &course, &result)) fail_msg("pattern %u hits", seed);
                has_course = true;
                bk_free_dodge_result(&result);
            }
        }
        if (has_proof && has_course) fail_msg("pattern %u has both verdicts", seed);
        doomed += survived < FRAMES;
        proved += has_proof;
        found += has_course;
        bk_close_trial(&trial);
        bk_free_program(program);
    }
    printf("of %u patterns brute force is hit in %u; %u are proved impossible, %u dodged\n",
           pattern_count, doomed, proved, found);
    /* Neither side may pass by saying nothing. */
    assert_true(doomed * 4 >= pattern_count && proved * 10 >= doomed * 8);
    assert_true(found * 10 >= (pattern_count - doomed) * 9);
}

static bool is_within(int64_t columns, int64_t rows, int64_t reach, bk_reach_kind kind) {
    if (kind == BK_POINT_TO_POINT) return 256 * (columns * columns + rows * rows) <= reach * reach;
    int64_t x = columns ? llabs(columns) - 1 : 0, y = rows ? llabs(rows) - 1 : 0;
    return (!columns && !rows) || 256 * (x * x + y * y) < reach * reach;
}

static void spreading_gives_whole_discs(void **state) {
    (void)state;
    enum { POINTS = 3 };
    bk_trial trial = {0};
    for (random_state = 1; trial.work < 400000;) {
        uint32_t columns = (uint32_t)roll(1, 300), rows = (uint32_t)roll(1, 40), at[POINTS][2];
        bk_grid grid = bk_make_grid(&trial, (bk_spot){0, 0}, 16, columns, rows);
        uint64_t *from = bk_new_point_set(&grid), *to = bk_new_point_set(&grid);
        uint64_t *scratch = bk_new_point_set(&grid);
        for (int i = 0; i < POINTS; i++) {
            at[i][0] = roll(0, 3) ? (uint32_t)roll(0, (int)columns - 1) : columns - 1;
            at[i][1] = (uint32_t)roll(0, (int)rows - 1);
            bk_add_point(&grid, from, at[i][0], at[i][1]);
        }
        int64_t reach = roll(0, 1) ? roll(0, 12) * 16 : roll(0, 3000);
        bk_reach_kind kind = roll(0, 1) ? BK_CELL_TO_CELL : BK_POINT_TO_POINT;
        bk_spread(&grid, from, to, scratch, reach, kind);
        for (uint32_t row = 0; row < rows; row++) {
            for (uint32_t column = 0; column < grid.row_words * 64; column++) {
                bool wanted = false;
                for (int i = 0; i < POINTS && column < columns; i++)
                    wanted |=
                        is_within((int64_t)column - at[i][0], (int64_t)row - at[i][1], reach, kind);
                assert_int_equal(bk_has_point(&grid, to, column, row), wanted);
            }
        }
        free(from);
        free(to);
        free(scratch);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) pattern_count = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(spreading_gives_whole_discs),
                                       cmocka_unit_test(proofs_never_contradict_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
