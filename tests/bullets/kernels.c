/* Seeded properties: every kernel that this machine runs gives the scalar one's bits and order. */
#include "bullets/support.h"

extern const bk_kernel_loops bk_wide_loops;

enum { MOST_ROWS = 4400, MOST_OWNERS = 1 << 16, MOST_SAVED = 8 + 23 * MOST_ROWS };

static const bk_bounds small_field = {BK_NUM(-10), BK_NUM(-10), BK_NUM(110), BK_NUM(110)};

typedef struct history {
    bk_pool pool;
    uint64_t seed, hash;
    int32_t rows[MOST_OWNERS]; /* of each owner's bullet, as it was last told */
    uint32_t owners;
} history;

static void note(history *h, int32_t value) {
    h->hash = bk_hash_word(h->hash, (uint32_t)value);
}

static void follow_owner(void *context, uint32_t owner, int32_t row) {
    history *h = context;
    h->rows[owner % MOST_OWNERS] = row;
    note(h, (int32_t)owner);
    note(h, row);
}

static int32_t next_value(uint64_t *seed, int32_t low, int32_t high) {
    return next_word(seed) % 16 == 0 ? next_extreme(seed)
                                     : next_between(seed, BK_NUM(low), BK_NUM(high));
}

static void fire_some(history *h, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        int32_t x = next_value(&h->seed, -20, 120), y = next_value(&h->seed, -20, 120);
        int32_t angle = next_extreme(&h->seed), speed = next_value(&h->seed, -3, 3);
        uint32_t owner = i % 2 == 0 && h->owners + 1 < MOST_OWNERS ? ++h->owners : 0;
        h->rows[owner] = bk_pool_fire(&h->pool, x, y, angle, speed, owner);
    }
}

static void act_at_random(history *h) {
    const bk_pool *pool = &h->pool;
    uint32_t row = next_word(&h->seed) % (bk_pool_rows(pool) + 2);
    bk_bullet_value value = (bk_bullet_value)next_between(&h->seed, 0, BK_BULLET_AGE);
    int32_t amount = next_value(&h->seed, -2, 2);
    int32_t frames =
        next_word(&h->seed) % 8 ? next_between(&h->seed, -1, 12) : next_extreme(&h->seed);
    int32_t x = next_value(&h->seed, 0, 100), y = next_value(&h->seed, 0, 100);
    switch (next_word(&h->seed) % 12) {
    case 0: bk_pool_vanish(pool, row); break;
    case 1: bk_pool_set(pool, row, value, value <= BK_BULLET_Y ? x : amount); break;
    case 2:
        note(h, (int32_t)bk_pool_touch(pool, (bk_touch)(row % 3), x, y, amount % BK_NUM(8)));
        break;
    case 3:
        note(h, (int32_t)bk_pool_touch(pool, BK_TOUCH_COUNT, x, y, next_value(&h->seed, 0, 30)));
        break;
    case 4:
    case 5:
    case 6: bk_pool_change_by(pool, row, value, amount, frames); break;
    default: bk_pool_change_to(pool, row, value, amount, frames);
    }
}

static void play_frame(history *h) {
    fire_some(h, next_between(&h->seed, 0, (int32_t)h->pool.type->capacity / 4 + 1));
    for (int i = 0; i < 60; i++) act_at_random(h);
    if (next_word(&h->seed) % 64 == 0) bk_pool_clear(&h->pool);
    step_pool(&h->pool, &small_field);
    h->pool.now++;
    assert_int_equal(bk_pool_count(&h->pool), bk_pool_rows(&h->pool));
    for (int i = 0; i < 6; i++) act_at_random(h);
}

static void check_owners(const history *h) {
    const bk_columns columns = bk_columns_of(&h->pool);
    uint32_t owned = 0;
    for (uint32_t row = 0; columns.owner && row < bk_row_count(&columns); row++) {
        if (columns.owner[row] == 0) continue;
        assert_int_equal(h->rows[columns.owner[row]], row);
        owned++;
    }
    for (uint32_t owner = 1; columns.owner && owner <= h->owners; owner++)
        owned -= h->rows[owner] >= 0;
    assert_int_equal(owned, 0);
}

static bk_bullet_type random_type(uint64_t seed) {
    bk_bullet_type type = {.radius = BK_NUM(2)};
    type.capacity = seed % 16 == 0 ? MOST_ROWS : (uint32_t)next_between(&seed, 1, 300);
    type.flags = next_word(&seed) % 32;
    if (next_word(&seed) % 4 == 0) type.length = BK_NUM(30);
    if (next_word(&seed) % 4 == 0) type.warn = 3;
    if (next_word(&seed) % 4 == 0) type.life = 9;
    return type;
}

/* With `restoring`, each frame goes on from a snapshot in other memory. */
static uint64_t play(uint64_t seed, bk_kernel kernel, bool restoring) {
    static history h;
    static int32_t saved[MOST_SAVED];
    const bk_bullet_type type = random_type(seed);
    h = (history){.pool = new_pool(&type, kernel), .seed = seed};
    h.pool.moved = follow_owner;
    h.pool.context = &h;
    for (int frame = 0; frame < 30; frame++) {
        play_frame(&h);
        check_owners(&h);
        uint32_t size = bk_pool_save(&h.pool, saved);
        assert_int_equal(size, bk_pool_saved_words(&h.pool));
        for (uint32_t i = 0; i < size; i++) note(&h, saved[i]);
        if (!restoring) continue;
        free(h.pool.words);
        h.pool.words = new_pool(&type, kernel).words;
        assert_int_equal(bk_pool_check_saved(&h.pool, saved, size - 1), 0);
        assert_int_equal(bk_pool_check_saved(&h.pool, saved, size), size);
        assert_int_equal(bk_pool_restore(&h.pool, saved), size);
    }
    free(h.pool.words);
    return h.hash;
}

static void kernels_and_snapshots_give_one_history(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 96; seed++) {
        uint64_t expected = play(seed, BK_KERNEL_SCALAR, false);
        for (bk_kernel kernel = BK_KERNEL_SCALAR; kernel <= BK_KERNEL_SIMD128; kernel++) {
            if (!bk_has_kernel(kernel)) continue;
            assert_int_equal(play(seed, kernel, true), expected);
            if (kernel != BK_KERNEL_SCALAR) assert_int_equal(play(seed, kernel, false), expected);
        }
    }
}

/* Nothing is done to the bullets after the first frame, so that a kernel takes its shortcuts: some
 * change for ever, some for a while, and the rest fly straight until they leave. */
static uint64_t fly_undisturbed(uint64_t seed, bk_kernel kernel) {
    static history h;
    static int32_t saved[MOST_SAVED];
    const bk_bullet_type type = {.capacity = 300, .flags = next_word(&seed) % 32};
    h = (history){.pool = new_pool(&type, kernel), .seed = seed};
    h.pool.moved = follow_owner;
    h.pool.context = &h;
    fire_some(&h, next_between(&h.seed, 1, 300));
    for (bk_bullet_value value = BK_BULLET_ANGLE; value <= BK_BULLET_DRIFT_Y; value++) {
        uint32_t rows = next_word(&h.seed) % 2 * (next_word(&h.seed) % 200);
        for (uint32_t row = 0; row < rows; row++)
            bk_pool_change_by(&h.pool, row, value, next_value(&h.seed, -1, 1) / 16,
                              next_word(&h.seed) % 40 ? BK_FOREVER : 9);
    }
    for (int frame = 0; frame < 40; frame++, h.pool.now++) {
        step_pool(&h.pool, &small_field);
        for (uint32_t i = 0, size = bk_pool_save(&h.pool, saved); i < size; i++) note(&h, saved[i]);
    }
    check_owners(&h);
    free(h.pool.words);
    return h.hash;
}

static void shortcuts_give_the_same_history(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t expected = fly_undisturbed(seed, BK_KERNEL_SCALAR);
        for (bk_kernel kernel = BK_KERNEL_AVX2; kernel <= BK_KERNEL_SIMD128; kernel++)
            if (bk_has_kernel(kernel)) assert_int_equal(fly_undisturbed(seed, kernel), expected);
    }
}

/* A query that wanders among enough bullets to be watched, while they are fired, set and steered.
 */
static uint64_t wander(uint64_t seed, bk_kernel kernel, int *watched) {
    static history h;
    static const bk_bounds bounds = {0, 0, BK_NUM(400), BK_NUM(400)};
    const bk_bullet_type type = {.capacity = MOST_ROWS, .flags = 31, .radius = BK_NUM(3)};
    h = (history){.pool = new_pool(&type, kernel), .seed = seed};
    int32_t x = BK_NUM(200), y = BK_NUM(200);
    for (int frame = 0; frame < 100; frame++) {
        while (bk_pool_rows(&h.pool) < 4000 + seed) {
            int32_t at_x = next_value(&h.seed, 0, 400), at_y = next_value(&h.seed, 0, 400);
            bk_pool_fire(&h.pool, at_x, at_y, (int32_t)next_word(&h.seed), BK_NUM(3), 0);
        }
        for (int i = 0; i < 20; i++) {
            uint32_t row = next_word(&h.seed) % 4000;
            bk_pool_change_by(&h.pool, row, BK_BULLET_ANGLE, 1 << 24, i * 3);
            if (i > 2) continue;
            bk_pool_set(&h.pool, row, BK_BULLET_X, x);
            bk_pool_set(&h.pool, row, BK_BULLET_Y, y);
        }
        *watched += h.pool.words[BK_POOL_WATCHING];
        for (int how = BK_TOUCH_GRAZE; how >= 0; how--)
            note(&h,
                 (int32_t)bk_pool_touch(&h.pool, (bk_touch)how, x, y, BK_NUM(how == 1 ? 2 : 9)));
        step_pool(&h.pool, &bounds);
        x += next_between(&h.seed, BK_NUM(-7), BK_NUM(7));
        y += next_between(&h.seed, BK_NUM(-7), BK_NUM(7));
    }
    free(h.pool.words);
    return h.hash;
}

static void watching_changes_no_answer(void **state) {
    (void)state;
    for (bk_kernel kernel = BK_KERNEL_AVX2; kernel <= BK_KERNEL_SIMD128; kernel++) {
        for (uint64_t seed = 0; seed < 20 && bk_has_kernel(kernel); seed++) {
            int watched = 0;
            assert_int_equal(wander(seed, kernel, &watched),
                             wander(seed, BK_KERNEL_SCALAR, &watched));
            assert_in_range(watched, 90, 99);
        }
    }
}

/* Otherwise each of a frame's queries would list nearly every row. */
static void a_crowded_watch_ends_at_its_first_query(void **state) {
    (void)state;
    static const bk_bounds bounds = {0, 0, BK_NUM(400), BK_NUM(400)};
    const bk_bullet_type type = {.capacity = MOST_ROWS, .flags = 31, .radius = BK_NUM(3)};
    if (!bk_has_kernel(BK_KERNEL_AVX2)) skip();
    bk_pool pool = new_pool(&type, BK_KERNEL_AVX2);
    for (int i = 0; i < 4000; i++) bk_pool_fire(&pool, BK_NUM(200), BK_NUM(200), 0, 0, 0);
    bk_pool_touch(&pool, BK_TOUCH_GRAZE, BK_NUM(200), BK_NUM(200), BK_NUM(1));
    step_pool(&pool, &bounds);
    assert_true(pool.words[BK_POOL_WATCHING]);
    bk_pool_touch(&pool, BK_TOUCH_GRAZE, BK_NUM(200), BK_NUM(200), BK_NUM(1));
    assert_false(pool.words[BK_POOL_WATCHING]);
    free(pool.words);
}

/* Runs one loop over part of a pool in mid-flight. Hashes the rows listed and the pool. */
static uint64_t run_loop(uint64_t seed, const bk_kernel_loops *loops) {
    static history h;
    static int32_t saved[MOST_SAVED];
    bk_bullet_type type = random_type(seed | 1);
    type.flags |= BK_BULLET_STEERED;
    h = (history){.pool = new_pool(&type, BK_KERNEL_SCALAR), .seed = seed};
    for (int frame = 0; frame < 6; frame++) play_frame(&h);
    step_pool(&h.pool, &small_field); /* so that none has vanished */
    const bk_columns columns = bk_columns_of(&h.pool);
    uint32_t rows = seed % 4 == 0 ? bk_steered_count(&columns) : bk_row_count(&columns);
    bk_scan scan = {.end = rows, .box = {0, BK_NUM(10), BK_NUM(90), BK_NUM(70)}};
    if (seed % 4 == 1) scan.first = bk_steered_count(&columns);
    if (seed % 4 > 1) scan.first = next_word(&h.seed) % (rows / 2 + 1);
    bk_scanner *scanner = seed % 4 == 0 ? loops->steer : seed % 4 == 1 ? loops->move : loops->find;
    while (scan.end > scan.first) {
        uint32_t listed =
            seed % 4 == 3 ? loops->find_value(columns.y, &scan) : scanner(&h.pool, &scan);
        for (uint32_t i = 0; i < listed; i++) note(&h, (int32_t)scan.rows[i]);
    }
    for (uint32_t i = 0, size = bk_pool_save(&h.pool, saved); i < size; i++) note(&h, saved[i]);
    free(h.pool.words);
    return h.hash;
}

static void sixteen_lanes_agree_on_any_processor(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++)
        assert_int_equal(run_loop(seed, &bk_wide_loops), run_loop(seed, &bk_scalar_loops));
}

/* The sanitizers see any access outside the pool. */
static void an_accepted_snapshot_is_safe_however_damaged(void **state) {
    (void)state;
    static history h;
    static int32_t saved[MOST_SAVED];
    int accepted = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        const bk_bullet_type type = random_type(seed | 1);
        h.pool = new_pool(&type, seed % 2 ? BK_KERNEL_SCALAR : bk_best_kernel());
        h.seed = seed;
        for (uint32_t i = 0; i < bk_pool_words(&type); i++) {
            saved[i] = i < BK_POOL_FIELDS
                           ? next_between(&h.seed, -1, (int32_t)type.capacity / (i ? 3 : 1) + 1) *
                                 (i == 0 || next_word(&h.seed) % 2)
                           : bk_wrap_add(next_extreme(&h.seed), (int32_t)i % 2);
        }
        if (bk_pool_check_saved(&h.pool, saved, MOST_SAVED) != 0) {
            accepted++;
            bk_pool_restore(&h.pool, saved);
            for (int frame = 0; frame < 3; frame++) play_frame(&h);
            assert_true(bk_pool_rows(&h.pool) <= type.capacity);
        }
        free(h.pool.words);
    }
    assert_in_range(accepted, 100, 550);
}

static void sixteen_lanes_mark_the_far_rows(void **state) {
    (void)state;
    static history h;
    const bk_bullet_type type = {.capacity = MOST_ROWS};
    const bk_box box = {BK_NUM(10), BK_NUM(20), BK_NUM(50), BK_NUM(60)};
    h.pool = new_pool(&type, BK_KERNEL_SCALAR);
    fire_some(&h, 4003);
    h.pool.words[BK_POOL_WATCHING] = true;
    memcpy(h.pool.words + BK_POOL_WATCHED, &box, sizeof box);
    const bk_columns columns = bk_columns_of(&h.pool);
    for (bk_scan scan = {.end = 4003}; scan.end > 0;) bk_wide_loops.move(&h.pool, &scan);
    for (uint32_t row = 0; row < 4003; row++) {
        assert_int_equal(bk_marks(&columns)[row / 8] >> row % 8 & 1,
                         !bk_in_box(&box, columns.x[row], columns.y[row]));
    }
    free(h.pool.words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_and_snapshots_give_one_history),
        cmocka_unit_test(shortcuts_give_the_same_history),
        cmocka_unit_test(watching_changes_no_answer),
        cmocka_unit_test(a_crowded_watch_ends_at_its_first_query),
        cmocka_unit_test(sixteen_lanes_agree_on_any_processor),
        cmocka_unit_test(sixteen_lanes_mark_the_far_rows),
        cmocka_unit_test(an_accepted_snapshot_is_safe_however_damaged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
