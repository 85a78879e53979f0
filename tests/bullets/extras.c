/* Kinds with extras, through the public calls: every kernel, snapshots, and what a host reads. */
#include "runtime/extras.h"
#include "playback/files/load.h"
#include "playback/session/session.h"
#include "runtime/machine.h"
#include "runtime/powers.h"

#include <bosskit/floats.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static bk_session *open_session(const bk_program *program, bk_session_def def) {
    bk_problem problem;
    assert_non_null(program);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    bk_session *session = bk_session_open(program, &def, &problem);
    assert_non_null(session);
    return session;
}

typedef struct snapshot {
    size_t size;
    int32_t words[1 << 16];
} snapshot;

static void take(const bk_session *session, snapshot *taken) {
    assert_int_equal(bk_snapshot(&session->fight, taken->words, sizeof taken->words, &taken->size),
                     BK_OK);
}

/* A snapshot also has the order of the rows, which the hash leaves out. */
static void each_kernel_gives_the_same_world(void **state) {
    (void)state;
    static snapshot wanted, got;
    bk_program *program = bk_compile_file("tests/targets/motions.boss");
    for (bk_kernel kernel = BK_KERNEL_SCALAR; kernel <= BK_KERNEL_SIMD128; kernel++) {
        if (!bk_has_kernel(kernel)) continue;
        bk_session *scalar = open_session(
            program, (bk_session_def){.bot = "hero", .kernel = BK_KERNEL_SCALAR, .seed = kernel});
        bk_session *other = open_session(
            program,
            (bk_session_def){.bot = "hero", .kernel = kernel, .seed = kernel, .seeks = true});
        while (bk_session_step(scalar) == BK_OK) {
            if (scalar->frame % 97 == 0) bk_session_seek(other, other->frame - 70);
            bk_session_seek(other, scalar->frame);
            take(scalar, &wanted);
            take(other, &got);
            assert_int_equal(got.size, wanted.size);
            assert_true(bk_hash(&scalar->fight) == bk_hash(&other->fight));
            assert_memory_equal(got.words + got.size / 4 - 2000, wanted.words + got.size / 4 - 2000,
                                scalar->frame > 50 ? 8000 : 0);
        }
        assert_int_equal(bk_get_status(&scalar->fight), BK_FINISHED);
        bk_session_close(scalar);
        bk_session_close(other);
    }
    bk_free_program(program);
}

static const char *const script = "var gone = 0\n"
                                  "bullet Plain { radius: 3 }\n"
                                  "bullet Ball { tracked: true, color: #ff8000\n"
                                  "  var team = 7\n"
                                  "  var home: vec2\n"
                                  "  act main { defer gone += team; wait forever } }\n"
                                  "bullet Snake { shape: trail, points: 3, warn: 50 }\n"
                                  "act main {\n"
                                  "  fire Plain(at: vec2(10, 10), speed: 0)\n"
                                  "  for i in 0..<3 { fire Ball(at: vec2(100 * i, 50), speed: 2, "
                                  "radius: 5 + i, home: vec2(i, 9)) }\n"
                                  "  fire Snake(at: vec2(110, 40), angle: 90deg, speed: 2)\n"
                                  "  wait forever }\n";
enum { PLAIN, BALL, SNAKE };

static int32_t field(const bk_fight *fight, uint32_t index, int32_t which, uint32_t row) {
    int32_t value = INT32_MIN;
    assert_int_equal(bk_read_bullets(fight, index, which, row, 1, &value), 1);
    return value;
}

static void a_host_reads_fields_and_variables(void **state) {
    (void)state;
    bk_program *program = bk_compile_program("host.boss", script, NULL);
    bk_session *session = open_session(program, (bk_session_def){0});
    const bk_fight *fight = &session->fight;
    bk_session_seek(session, 5);
    assert_int_equal(field(fight, PLAIN, BK_FIELD_RADIUS, 0), BK_NUM(3));
    assert_null(bk_bullet_column(fight, PLAIN, BK_FIELD_RADIUS));
    assert_int_equal(bk_bullet_column(fight, BALL, BK_FIELD_RADIUS)[2], BK_NUM(7));
    assert_int_equal(field(fight, BALL, BK_FIELD_PREVIOUS_X, 1), BK_NUM(108));
    assert_int_equal(field(fight, BALL, BK_FIELD_AGE, 1), 5);
    assert_int_equal(field(fight, SNAKE, BK_FIELD_HARMFUL, 0), 0);
    assert_int_equal(field(fight, BALL, bk_find_bullet_field(fight, BALL, "team"), 0), 7);
    assert_int_equal(field(fight, BALL, bk_find_bullet_field(fight, BALL, "home") + 1, 2),
                     BK_NUM(9));
    assert_int_equal(bk_find_bullet_field(fight, PLAIN, "team"), BK_NO_FIELD);
    int32_t points[8];
    assert_int_equal(bk_read_bullets(fight, BALL, BK_FIELD_X, 1, 8, points), 2);
    assert_int_equal(bk_read_bullets(fight, 3, BK_FIELD_X, 0, 8, points), 0);
    assert_int_equal(bk_read_bullets(fight, BALL, BK_NO_FIELD, 0, 8, points), 0);
    assert_int_equal(bk_bullet_points(fight, SNAKE, 0, points, 4), 4);
    assert_true(points[1] == BK_NUM(50) && points[6] == BK_NUM(110) && points[7] == BK_NUM(44));

    const bk_float_column columns[] = {{BK_FIELD_X, BK_AS_NUM},
                                       {BK_NO_FIELD, BK_AS_NUM},
                                       {BK_FIELD_ANGLE, BK_AS_COSINE},
                                       {BK_FIELD_COLOR, BK_AS_GREEN}};
    float floats[2][5] = {{0}, {0, 42}};
    assert_int_equal(bk_copy_bullets(fight, BALL, columns, 4, 0.25F, floats[0], 5, 2), 2);
    const float second[5] = {108.5F, 42, 1, 128.0F / 255, 0};
    assert_memory_equal(floats[1], second, sizeof second);
    bk_session_close(session);
    bk_free_program(program);
}

static void a_cancel_is_at_once_and_is_replayed(void **state) {
    (void)state;
    bk_program *program = bk_compile_program("host.boss", script, NULL);
    bk_session *session = open_session(program, (bk_session_def){.records = true});
    bk_fight *fight = &session->fight;
    bk_session_seek(session, 5);
    bk_bullet_ref hit;
    assert_int_equal(bk_list_hits(fight, BK_NO_ID, BK_NUM(110), BK_NUM(50), 0, &hit, 1), 1);
    assert_true(hit.index == BALL && hit.row == 1);
    int32_t struck = field(fight, BALL, BK_FIELD_ID, 1), last = field(fight, BALL, BK_FIELD_ID, 2);

    uint32_t count = 0;
    bk_id plain = bk_find(fight, BK_BULLET_KIND, "Plain"),
          gone = bk_find(fight, BK_VARIABLE, "gone");
    assert_int_equal(bk_cancel_bullets(fight, gone, 0, 0, 0, NULL), BK_ERROR_UNKNOWN_ID);
    assert_int_equal(bk_cancel_bullets(fight, plain, 0, 0, -1, NULL), BK_ERROR_OUT_OF_RANGE);
    assert_int_equal(bk_cancel_bullets(fight, BK_NO_ID, BK_NUM(110), BK_NUM(50), 0, &count), BK_OK);
    assert_int_equal(count, 2);
    assert_false(bk_find_bullet(fight, struck, NULL));
    assert_true(bk_find_bullet(fight, last, &hit) && hit.row == 1);
    int32_t deferred = 0;
    bk_get(fight, BK_NO_ACTOR, gone, &deferred, 1);
    assert_int_equal(deferred, 7);
    bk_session_step(session);
    bk_cancel_bullets(fight, plain, 0, 0, BK_NUM(500.5), &count);
    assert_int_equal(count, 1);
    bk_session_step(session);

    bk_problem problem;
    bk_replay recording, read;
    bk_buffer text = {0};
    assert_true(bk_session_recording(session, &recording, &problem));
    bk_add_replay(&text, &recording, program);
    assert_non_null(strstr(text.text, "\n5 cancel = (x: 110, y: 50, radius: 0)\n"));
    assert_non_null(strstr(text.text, "\n6 cancel Plain = (x: 0, y: 0, radius: 500.5)\n"));
    assert_true(bk_parse_replay(&read, program, "replay", text.text, NULL, &problem));
    bk_session *again = open_session(program, (bk_session_def){.replay = &read});
    bk_session_seek(again, 7);
    assert_true(bk_hash(&again->fight) == bk_hash(fight));
    bk_session_close(again);
    bk_session_close(session);
    bk_replay_free(&recording);
    bk_replay_free(&read);
    bk_buffer_free(&text);
    bk_free_program(program);
}

/* The first cancel runs a defer that fires a bullet which spins, and the second moves its row. */
static void a_cancel_keeps_changes_that_began_between_frames(void **state) {
    (void)state;
    bk_program *program = bk_compile_program(
        "host.boss",
        "bullet Dot {}\n"
        "bullet Egg { act main { defer fire Dot(0deg, 0, spin: 90deg); wait forever } }\n"
        "act main { fire Dot(0deg, 0, at: vec2(9, 9)); fire Egg(0deg, 0, at: vec2(99, 99)) }",
        NULL);
    bk_session *session = open_session(program, (bk_session_def){0});
    bk_fight *fight = &session->fight;
    static snapshot taken;
    bk_session_seek(session, 3);
    bk_cancel_bullets(fight, BK_NO_ID, BK_NUM(99), BK_NUM(99), 0, NULL);
    bk_cancel_bullets(fight, BK_NO_ID, BK_NUM(9), BK_NUM(9), 0, NULL);
    take(session, &taken);
    assert_int_equal(bk_restore(fight, taken.words, taken.size), BK_OK);
    bk_session_step(session);
    assert_int_equal(field(fight, 0, BK_FIELD_X, 0), BK_NUM(99));
    assert_int_equal(field(fight, 0, BK_FIELD_ANGLE, 0), 1 << 30);
    bk_session_close(session);
    bk_free_program(program);
}

/* Enough queries build a grid of rows, and a cancel then moves bullets to other rows. */
static void queries_find_the_same_bullets_after_a_cancel(void **state) {
    (void)state;
    bk_program *program = bk_compile_program(
        "host.boss",
        "bullet Dot { radius: 1 }\n"
        "act main { for i in 0..<400 { fire Dot(0deg, 0, at: vec2(i % 20 * 20, i / 20 * 20)) }\n"
        "  repeat 2 { assert hits(pos, 1) == 1 } }",
        NULL);
    bk_session *session = open_session(program, (bk_session_def){0});
    bk_fight *fight = &session->fight;
    bk_session_step(session);
    const int32_t gap = BK_NUM(20);
    for (int32_t gone = 0; gone < 3; gone++) {
        for (int32_t i = 0; i < 400; i++)
            assert_int_equal(bk_hits(fight, BK_NO_ID, i % 20 * gap, i / 20 * gap, BK_NUM(1)),
                             i >= gone && i < 400 - gone);
        bk_cancel_bullets(fight, BK_NO_ID, gone * gap, 0, 0, NULL);
        bk_cancel_bullets(fight, BK_NO_ID, (19 - gone) * gap, 19 * gap, 0, NULL);
    }
    bk_session_close(session);
    bk_free_program(program);
}

/* With such a kind, ids would share slots, and the search for a free one might never end. */
static void an_image_is_refused_if_a_kind_spills_into_its_serials(void **state) {
    (void)state;
    bk_program *program = bk_compile_program("host.boss", script, NULL);
    bk_image *image = memcpy(test_malloc(program->image_size), program->image, program->image_size);
    const bk_bullet_type *types = bk_section_of(image, BK_SECTION_BULLETS);
    bk_extras *extras = (bk_extras *)bk_extras_of(&types[BALL]);
    assert_int_equal(bk_verify(image, program->image_size), BK_OK);
    extras->kind |= 1U << extras->id_shift;
    image->stamp = bk_image_stamp(image);
    assert_int_equal(bk_verify(image, program->image_size), BK_ERROR_IMAGE_DAMAGED);
    test_free(image);
    bk_free_program(program);
}

static void assert_nearest(int32_t got, double wanted) {
    double words = fmin(fmax(wanted * 65536, INT32_MIN), INT32_MAX);
    if (fabs(got - words) > 0.51) fail_msg("%d is not the num nearest to %f", got, wanted);
}

static void powers_are_rounded_to_nearest(void **state) {
    (void)state;
    uint32_t bits = 1;
    for (int i = 0; i < 50000; i++) {
        bits = bits * 1664525U + 1013904223U;
        int32_t x = (int32_t)bits >> i % 31, y = (int32_t)(bits * 2654435761U) >> (8 + i % 13);
        assert_nearest(bk_num_exp(x), exp(x / 65536.0));
        assert_nearest(bk_tan(x), tan(x * (acos(-1) / 2147483648.0)));
        if (x <= 0) continue;
        assert_nearest(bk_num_log(x), log(x / 65536.0));
        assert_nearest(bk_num_pow(x, y), pow(x / 65536.0, y / 65536.0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_gives_the_same_world),
        cmocka_unit_test(a_host_reads_fields_and_variables),
        cmocka_unit_test(a_cancel_is_at_once_and_is_replayed),
        cmocka_unit_test(a_cancel_keeps_changes_that_began_between_frames),
        cmocka_unit_test(queries_find_the_same_bullets_after_a_cancel),
        cmocka_unit_test(an_image_is_refused_if_a_kind_spills_into_its_serials),
        cmocka_unit_test(powers_are_rounded_to_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
