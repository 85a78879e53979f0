#include "runtime/mesh.h"

#include "compiler/lower/expr/collision_mesh.h"
#include "mesh/scratch.h"

#include <bosskit/bosskit.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A floor 200 across with a shelf over half of it, and walls at x = 100 and y = 100. */
static const char room[] = "v -100 -100 0\nv 100 -100 0\nv 100 100 0\nv -100 100 0\nf 1 2 3 4\n"
                           "v -100 -100 50\nv 0 -100 50\nv 0 100 50\nv -100 100 50\nf 5 6 7 8\n"
                           "v 100 -100 80\nv 100 100 80\nv -100 100 80\nf 2 9 10 3\nf 3 10 11 4\n";

static bk_sources sources;
static int32_t *mesh;
static uint32_t words;
static uint64_t seed = 1;

static uint32_t next_random(void) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 32);
}

static double random_between(double low, double high) {
    return low + (high - low) * next_random() / 4294967296.0;
}

static bool build(const char *text) {
    bk_sources_free(&sources);
    sources = (bk_sources){0};
    bk_source_file script = {.path = "a.boss", .text = "mesh\n", .length = 5};
    BK_PUSH(&sources, sources.files, sources.file_count) = script;
    mesh = bk_build_mesh(&sources, bk_write_scratch("a.obj", text), (bk_position){0, 1, 1}, &words);
    return mesh != NULL;
}

typedef void native(const int32_t *mesh, uint32_t words, const int32_t *args, int32_t *result);

typedef struct answer {
    bool found;
    double at[3];
} answer;

static answer ask(native *query, const double args[6]) {
    int32_t values[6];
    for (int i = 0; i < 6; i++) values[i] = (int32_t)lround(args[i] * 65536);
    query(mesh, words, values, values);
    bool is_contact = query != bk_mesh_push_out;
    answer given = {is_contact && values[0], {0}};
    for (int axis = 0; axis < 3; axis++) given.at[axis] = values[is_contact + axis] / 65536.0;
    return given;
}

#define ASK(query, ...) ask(bk_mesh_##query, (const double[6]){__VA_ARGS__})

#define assert_answer(given, was_found, x, y, z)                                                   \
    do {                                                                                           \
        answer a = given;                                                                          \
        assert_int_equal(a.found, was_found);                                                      \
        assert_true(hypot(hypot(a.at[0] - (x), a.at[1] - (y)), a.at[2] - (z)) < 0.001);            \
    } while (0)

static int32_t count(native *query) {
    int32_t result = 0;
    query(mesh, words, NULL, &result);
    return result;
}

static void sorts_floors_from_walls_at_39_4_degrees(void **state) {
    (void)state;
    static const double rises[] = {90, 39.401, 39.399, 0, -90};
    for (int i = 0; i < 5; i++) {
        double slope = (90 - rises[i]) * acos(-1) / 180;
        char text[256];
        sprintf(text, "v 0 0 0\nv %.6f 0 %.6f\nv 0 100 0\nf 1 2 3\nf 1 1 2\n", 100 * cos(slope),
                100 * sin(slope));
        assert_true(build(text));
        assert_int_equal(count(bk_mesh_count_floors), i < 2);
        assert_int_equal(count(bk_mesh_count_walls), i >= 2);
    }
}

static void finds_the_highest_floor_in_reach(void **state) {
    (void)state;
    assert_true(build(room));
    assert_answer(ASK(find_floor, -5, 5, 0, 50, 10), true, -5, 5, 50);
    assert_answer(ASK(find_floor, -5, 5, 0, 49.99, 10), true, -5, 5, 0);
    assert_answer(ASK(find_floor, 5, 5, 30, 100, 30), true, 5, 5, 0);
    assert_answer(ASK(find_floor, 5, 5, 30, 100, 29.99), false, 5, 5, 30);
    assert_answer(ASK(find_floor, 100, -100, 1, 5, 5), true, 100, -100, 0);
    assert_answer(ASK(find_floor, 100.0001, 0, 1, 5, 5), false, 100.0001, 0, 1);
}

static void works_across_the_whole_range_of_a_num(void **state) {
    (void)state;
    assert_true(build("v -32767 -32767 -32767\nv 32767 -32767 32767\nv 32767 32767 32767\n"
                      "v -32767 32767 -32767\nf 1 2 3 4\nv 32767 32767 -32767\nf 1 5 3\n"));
    assert_answer(ASK(find_floor, 30000, -31000, 0, 32767, 32767), true, 30000, -31000, 30000);
    assert_answer(ASK(find_wall, 32000, -32000, -9, -32000, 32000, -9), true, 0, 0, -9);
    assert_answer(ASK(push_out, 30001, 29999, 0, 10 * sqrt(2)), false, 30010, 29990, 0);
}

static void pushes_a_sphere_out_of_faces_corners_and_edges(void **state) {
    (void)state;
    assert_true(build(room));
    assert_answer(ASK(push_out, 89, 0, 20, 10), false, 89, 0, 20);
    assert_answer(ASK(push_out, 101, 0, 20, 10), false, 110, 0, 20);
    assert_answer(ASK(push_out, 100, 0, 20, 10), false, 90, 0, 20);
    assert_answer(ASK(push_out, 95, 98, 20, 10), false, 90, 90, 20);
    assert_answer(ASK(push_out, 97, -104, 20, 10), false, 94, -108, 20);
    assert_answer(ASK(push_out, 99, 0, 91, 10), false, 99, 0, 91);
    for (int y = -80; y <= 80; y++) assert_answer(ASK(push_out, 95, y, 40, 10), false, 90, y, 40);
}

static void finds_the_first_wall_on_a_line(void **state) {
    (void)state;
    assert_true(build(room));
    assert_answer(ASK(find_wall, 0, 0, 40, 200, 0, 40), true, 100, 0, 40);
    assert_answer(ASK(find_wall, 0, 0, 40, 200, 200, 40), true, 100, 100, 40);
    assert_answer(ASK(find_wall, 120, 50, 9, 20, 150, 9), true, 100, 70, 9);
    assert_answer(ASK(find_wall, 20, 150, 9, 120, 50, 9), true, 70, 100, 9);
    assert_answer(ASK(find_wall, 0, 0, 81, 200, 0, 81), false, 200, 0, 81);
    assert_answer(ASK(find_wall, 0, 0, 40, 99.999, 0, 40), false, 99.999, 0, 40);
}

/* A fan of floors on one tilted plane, fenced all round, with corners that no grid lines up with.
 */
static void build_crooked_pen(void) {
    enum { POSTS = 200 };
    static char text[POSTS * 160];
    int length = sprintf(text, "v 0 0 0\n");
    for (int i = 0; i < POSTS; i++) {
        double radius = random_between(2000, 3000);
        double x = radius * cos(i * 2 * acos(-1) / POSTS);
        double y = radius * sin(i * 2 * acos(-1) / POSTS);
        length += sprintf(text + length, "v %f %f %f\nv %f %f 3000\n", x, y, x / 4 - y / 8, x, y);
    }
    for (int i = 0; i < POSTS; i++) {
        int a = 2 + 2 * i;
        int b = 2 + 2 * ((i + 1) % POSTS);
        length += sprintf(text + length, "f 1 %d %d\nf %d %d %d %d\n", a, b, a, a + 1, b + 1, b);
    }
    assert_true(build(text));
}

static void leaves_no_cracks(void **state) {
    (void)state;
    build_crooked_pen();
    for (int i = 0; i < 5000; i++) {
        double toward = (i % 2 ? random_between(0, 200) : i / 2 % 200) * acos(-1) / 100;
        double radius = random_between(0, 1990);
        double x = radius * cos(toward);
        double y = radius * sin(toward);
        assert_answer(ASK(find_floor, x, y, 0, 999, 999), true, x, y, x / 4 - y / 8);
        assert_true(ASK(find_wall, x, y, 1500, 4000 * cos(toward), 4000 * sin(toward), 1500).found);
    }
}

/* Under a sanitizer this finds stray reads and overflows. */
static void stays_inside_a_damaged_mesh(void **state) {
    (void)state;
    assert_true(build(room));
    static const int32_t extremes[] = {0, 1, -1, 31, 40, INT32_MAX, INT32_MIN};
    for (int round = 0; round < 20000; round++) {
        uint32_t size = round % 8 == 0 ? 1 + next_random() % words : words;
        int32_t *copy = malloc(size * sizeof *copy);
        assert_non_null(copy);
        memcpy(copy, mesh, size * sizeof *copy);
        int32_t args[6];
        for (int i = 0; i < 6; i++) {
            int32_t wild = round % 2 ? (int32_t)next_random() : extremes[next_random() % 7];
            copy[next_random() % size] = wild;
            args[i] = next_random() % 4 ? BK_NUM(random_between(-110, 110)) : wild;
        }
        int32_t result[4];
        bk_mesh_find_floor(copy, size, args, result);
        assert_memory_equal(result + 1, args, sizeof(int32_t[2]));
        bk_mesh_find_wall(copy, size, args, result);
        assert_in_range(result[0], 0, 1);
        bk_mesh_push_out(copy, size, args, result);
        assert_int_equal(result[2], args[2]);
        free(copy);
    }
}

static void refuses_what_it_cannot_hold(void **state) {
    (void)state;
    assert_false(build("v 0 0 0\nv 32768 0 0\nv 0 1 0\nf 1 2 3\n"));
    assert_non_null(strstr(sources.diagnostics, "a.obj:2: the vertex lies outside"));
    assert_false(build("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"));
    assert_non_null(strstr(sources.diagnostics, "seems to have y up"));
    assert_false(build("v 0 0 0\nf 1 2 3\n"));
    assert_non_null(strstr(sources.diagnostics, "a.obj:2: the face uses vertex 2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_floors_from_walls_at_39_4_degrees),
        cmocka_unit_test(finds_the_highest_floor_in_reach),
        cmocka_unit_test(works_across_the_whole_range_of_a_num),
        cmocka_unit_test(pushes_a_sphere_out_of_faces_corners_and_edges),
        cmocka_unit_test(finds_the_first_wall_on_a_line),
        cmocka_unit_test(leaves_no_cracks),
        cmocka_unit_test(stays_inside_a_damaged_mesh),
        cmocka_unit_test(refuses_what_it_cannot_hold)};
    int failed = cmocka_run_group_tests(tests, bk_make_scratch, bk_remove_scratch);
    bk_sources_free(&sources);
    return failed;
}
