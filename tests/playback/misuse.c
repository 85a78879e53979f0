/* A misused call returns its named error, and leaves the world's memory as it was. */
#include "playback/host.h"

#include <stdlib.h>
#include <string.h>

static struct {
    bk_def def;
    bk_fight fight;
    void *before;
} world;

static bk_fight *const fight = &world.fight;

#define ASSERT_REFUSED(call, error)                                                                \
    do {                                                                                           \
        remember();                                                                                \
        assert_int_equal(call, error);                                                             \
        assert_memory_equal(world.before, world.def.memory, world.def.memory_size);                \
    } while (0)

static void remember(void) {
    memcpy(world.before, world.def.memory, world.def.memory_size);
}

static int make_world(void **state) {
    const bk_program *program = *state;
    world.def = (bk_def){.image = program->image, .image_size = program->image_size};
    world.def.memory_size = bk_memory_size(&world.def);
    world.def.memory = calloc(1, world.def.memory_size);
    world.before = malloc(world.def.memory_size);
    return bk_init(fight, &world.def) != BK_OK;
}

static int make_running_world(void **state) {
    return make_world(state) || bk_step(fight) != BK_OK;
}

static int free_world(void **state) {
    (void)state;
    free(world.def.memory);
    free(world.before);
    return 0;
}

static bk_id variable(const char *name) {
    return bk_id_of(fight, BK_VARIABLE, name);
}

static bk_actor spawn_imp(void) {
    bk_actor imp;
    assert_int_equal(bk_spawn(fight, bk_id_of(fight, BK_ACTOR_KIND, "Imp"), &imp), BK_OK);
    return imp;
}

static bk_status hit(bk_actor actor, int32_t damage) {
    int32_t blow[6] = {damage};
    return bk_post(fight, actor, bk_id_of(fight, BK_MESSAGE, "hit"), blow, 6);
}

static void bad_memory(void **state) {
    (void)state;
    bk_def def = world.def;
    ASSERT_REFUSED(bk_init(NULL, &def), BK_ERROR_NULL);
    ASSERT_REFUSED(bk_init(fight, NULL), BK_ERROR_NULL);
    def.memory_size--;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_TOO_SMALL);
    def = world.def;
    def.memory = (char *)def.memory + 1;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_MISALIGNED);
    def.memory = NULL;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_NULL);
    def = world.def;
    def.kernel = BK_KERNEL_SIMD128;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_UNSUPPORTED);
    assert_int_equal(bk_step(fight), BK_OK);
}

static void bad_images(void **state) {
    (void)state;
    bk_def def = world.def;
    uint32_t *image = malloc(def.image_size);
    def.image = memcpy(image, world.def.image, def.image_size);
    image[0]++;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_NOT_AN_IMAGE);
    assert_int_equal(bk_memory_size(&def), 0);
    image[0]--;
    image[1]++;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_IMAGE_VERSION);
    image[1]--;
    for (size_t word = 2; word < def.image_size / 4; word++) {
        image[word] ^= 1U << word % 32;
        if (bk_init(fight, &def) != BK_ERROR_IMAGE_DAMAGED) fail_msg("word %zu may change", word);
        image[word] ^= 1U << word % 32;
    }
    def.image_size -= 4;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_IMAGE_DAMAGED);
    def.image = (char *)image + 2;
    ASSERT_REFUSED(bk_init(fight, &def), BK_ERROR_MISALIGNED);
    free(image);
}

static void a_fight_that_was_not_set_up(void **state) {
    (void)state;
    bk_fight blank = {0};
    int32_t words[2] = {0};
    bk_fight *const fights[] = {NULL, &blank};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(bk_step(fights[i]), BK_ERROR_NULL);
        assert_int_equal(bk_abort(fights[i]), BK_ERROR_NULL);
        assert_int_equal(bk_set(fights[i], BK_NO_ACTOR, 1, words, 2), BK_ERROR_NULL);
        assert_int_equal(bk_get(fights[i], BK_NO_ACTOR, 1, words, 2), BK_ERROR_NULL);
        assert_int_equal(bk_snapshot(fights[i], words, sizeof words, NULL), BK_ERROR_NULL);
        assert_int_equal(bk_restore(fights[i], words, sizeof words), BK_ERROR_NULL);
    }
}

static void bad_values(void **state) {
    (void)state;
    int32_t words[6] = {0}, no_such_case[3] = {3}, long_guard[3] = {1, 21};
    ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, variable("player"), words, 1), BK_ERROR_WRONG_SIZE);
    ASSERT_REFUSED(bk_get(fight, BK_NO_ACTOR, variable("player"), words, 3), BK_ERROR_WRONG_SIZE);
    ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, variable("player"), NULL, 2), BK_ERROR_NULL);
    ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, variable("stance"), no_such_case, 3),
                   BK_ERROR_OUT_OF_RANGE);
    ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, variable("stance"), long_guard, 3),
                   BK_ERROR_OUT_OF_RANGE);
    ASSERT_REFUSED(hit(BK_NO_ACTOR, 0), BK_ERROR_OUT_OF_RANGE);
    ASSERT_REFUSED(hit(BK_NO_ACTOR, 51), BK_ERROR_OUT_OF_RANGE);
    ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, variable("score"), words, 1), BK_ERROR_NOT_AN_INPUT);
}

static void bad_ids(void **state) {
    (void)state;
    int32_t words[2] = {0};
    const bk_id ids[] = {BK_NO_ID, bk_id_of(fight, BK_EVENT, "hurt"), 100000};
    for (int i = 0; i < 3; i++) {
        ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, ids[i], words, 2), BK_ERROR_UNKNOWN_ID);
        ASSERT_REFUSED(bk_get(fight, BK_NO_ACTOR, ids[i], words, 2), BK_ERROR_UNKNOWN_ID);
        ASSERT_REFUSED(bk_post(fight, BK_NO_ACTOR, ids[i], words, 2), BK_ERROR_UNKNOWN_ID);
        ASSERT_REFUSED(bk_spawn(fight, ids[i], NULL), BK_ERROR_UNKNOWN_ID);
        ASSERT_REFUSED(bk_start_bot(fight, ids[i]), BK_ERROR_UNKNOWN_ID);
    }
}

static void a_param_after_the_start(void **state) {
    (void)state;
    int32_t rank = 1;
    ASSERT_REFUSED(bk_set(fight, BK_NO_ACTOR, variable("rank"), &rank, 1),
                   BK_ERROR_ALREADY_STARTED);
}

static void bad_handles(void **state) {
    (void)state;
    int32_t words[2] = {0};
    bk_actor gone = spawn_imp();
    assert_int_equal(bk_despawn(fight, gone), BK_OK);
    bk_actor imp = spawn_imp(); /* in the same slot */
    const bk_actor stale[] = {gone, 12345, UINT32_MAX};
    for (int i = 0; i < 3; i++) {
        ASSERT_REFUSED(bk_despawn(fight, stale[i]), BK_ERROR_STALE_ACTOR);
        ASSERT_REFUSED(bk_pause(fight, stale[i], 1), BK_ERROR_STALE_ACTOR);
        ASSERT_REFUSED(hit(stale[i], 1), BK_ERROR_STALE_ACTOR);
        ASSERT_REFUSED(bk_set(fight, stale[i], variable("push"), words, 2), BK_ERROR_STALE_ACTOR);
        ASSERT_REFUSED(bk_get(fight, stale[i], variable("push"), words, 2), BK_ERROR_STALE_ACTOR);
        ASSERT_REFUSED(
            bk_set(fight, BK_NO_ACTOR, variable("target"), (const int32_t *)&stale[i], 1),
            BK_ERROR_STALE_ACTOR);
    }
    ASSERT_REFUSED(hit(imp, 1), BK_ERROR_WRONG_ACTOR);
    ASSERT_REFUSED(bk_get(fight, imp, variable("hp"), words, 1), BK_ERROR_WRONG_ACTOR);
    ASSERT_REFUSED(bk_pause(fight, imp, -1), BK_ERROR_OUT_OF_RANGE);
}

static void a_full_pool(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) spawn_imp();
    ASSERT_REFUSED(bk_spawn(fight, bk_id_of(fight, BK_ACTOR_KIND, "Imp"), NULL),
                   BK_ERROR_POOL_FULL);
}

static void a_full_event_queue(void **state) {
    (void)state;
    int taken = 0;
    while (hit(BK_NO_ACTOR, 1) == BK_OK) taken++;
    assert_in_range(taken, 10, 256);
    ASSERT_REFUSED(hit(BK_NO_ACTOR, 1), BK_ERROR_EVENTS_FULL);
    assert_int_equal(bk_step(fight), BK_OK);
    assert_int_equal(hit(BK_NO_ACTOR, 1), BK_OK);
    assert_int_equal(bk_word_of(fight, "hp"), 3000 - taken - 1);
}

static void bad_snapshots(void **state) {
    size_t size = bk_snapshot_size(fight);
    char *snapshot = malloc(world.def.memory_size * 2);
    ASSERT_REFUSED(bk_snapshot(fight, snapshot, size - 1, NULL), BK_ERROR_TOO_SMALL);
    ASSERT_REFUSED(bk_snapshot(fight, snapshot + 1, size, NULL), BK_ERROR_MISALIGNED);
    assert_int_equal(bk_snapshot(fight, snapshot, size, NULL), BK_OK);
    assert_int_equal(bk_step(fight), BK_OK);
    ASSERT_REFUSED(bk_restore(fight, snapshot + 1, size - 1), BK_ERROR_MISALIGNED);
    ASSERT_REFUSED(bk_restore(fight, NULL, size), BK_ERROR_NULL);
    for (size_t cut = 0; cut < size; cut += 29)
        ASSERT_REFUSED(bk_restore(fight, snapshot, cut), BK_ERROR_SNAPSHOT_DAMAGED);

    bk_program *other = bk_compile_text("act main { wait 1 }");
    bk_session *foreign[] = {bk_open(other, (bk_session_def){0}),
                             bk_open(*state, (bk_session_def){.looks = true})};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(
            bk_snapshot(&foreign[i]->fight, snapshot, world.def.memory_size * 2, &size), BK_OK);
        ASSERT_REFUSED(bk_restore(fight, snapshot, size), BK_ERROR_FOREIGN_SNAPSHOT);
        bk_session_close(foreign[i]);
    }
    bk_free_program(other);
    free(snapshot);
}

static void meddle(void *context, const bk_note *note) {
    (void)note;
    ++*(int *)context;
    ASSERT_REFUSED(bk_step(fight), BK_ERROR_BUSY);
    ASSERT_REFUSED(hit(BK_NO_ACTOR, 1), BK_ERROR_BUSY);
    ASSERT_REFUSED(bk_abort(fight), BK_ERROR_BUSY);
}

static void a_hook_that_changes_the_fight(void **state) {
    (void)state;
    int notes = 0;
    int32_t heading = 5;
    fight->hooks = (bk_hooks){.context = &notes, .observe = meddle};
    assert_int_equal(hit(BK_NO_ACTOR, 1), BK_OK);
    assert_int_equal(notes, 2);
    assert_int_equal(bk_set(fight, BK_NO_ACTOR, variable("heading"), &heading, 1), BK_OK);
    assert_int_equal(bk_pause(fight, bk_next_actor(fight, BK_NO_ID, BK_NO_ACTOR), 1), BK_OK);
    assert_int_equal(notes, 4);
}

static void a_fight_that_has_ended(void **state) {
    (void)state;
    assert_int_equal(bk_abort(fight), BK_FINISHED);
    ASSERT_REFUSED(bk_step(fight), BK_FINISHED);
    ASSERT_REFUSED(hit(BK_NO_ACTOR, 1), BK_FINISHED);
    ASSERT_REFUSED(bk_draw(fight, NULL, NULL), BK_ERROR_UNSUPPORTED);
}

static void every_status_has_words_of_its_own(void **state) {
    (void)state;
    for (int a = BK_OK; a <= BK_ERROR_BUSY + 1; a++)
        for (int b = BK_OK; b < a; b++)
            assert_string_not_equal(bk_status_text((bk_status)a), bk_status_text((bk_status)b));
}

#define RUNNING(test) cmocka_unit_test_setup_teardown(test, make_running_world, free_world)
#define UNSTARTED(test) cmocka_unit_test_setup_teardown(test, make_world, free_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNNING(bad_memory),
        RUNNING(bad_images),
        cmocka_unit_test(a_fight_that_was_not_set_up),
        RUNNING(bad_values),
        UNSTARTED(bad_values),
        RUNNING(bad_ids),
        UNSTARTED(bad_ids),
        RUNNING(a_param_after_the_start),
        RUNNING(bad_handles),
        RUNNING(a_full_pool),
        RUNNING(a_full_event_queue),
        RUNNING(bad_snapshots),
        RUNNING(a_hook_that_changes_the_fight),
        RUNNING(a_fight_that_has_ended),
        cmocka_unit_test(every_status_has_words_of_its_own),
    };
    return cmocka_run_group_tests(tests, bk_load_arena, bk_free_arena);
}
