/* Holds arithmetic on intervals against the VM's: whatever the VM gives for members of two sets
 * must be in the set that is given for them. */
#include "check/guided/random_player.h"
#include "check/intervals/interpreter.h"
#include "runtime/arithmetic.h"
#include "runtime/natives.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROUNDS = 6000, MEMBERS = 4 };

static uint64_t random_state = 1;

/* A set, and some values that are in it. */
typedef struct sample {
    bk_interval set;
    int32_t members[MEMBERS];
} sample;

static int32_t some_value(void) {
    static const int32_t edges[] = {0,       0,          0,     32,      64,
                                    1 << 16, -(1 << 16), 46341, 1 << 30, INT32_MAX};
    uint32_t kind = bk_next_random(&random_state), bits = bk_next_random(&random_state);
    if (kind % 4 == 0) return (int32_t)bits >> kind / 4 % 32;
    return bk_wrap_add(edges[kind / 4 % (sizeof edges / sizeof *edges)], (int32_t)(bits % 9) - 4);
}

static sample some_sample(void) {
    sample s = {.set = bk_interval_none()};
    uint32_t shape = bk_next_random(&random_state) % 4;
    for (int i = 0; i < MEMBERS; i++) {
        s.members[i] = shape == 0 && i ? s.members[0] : some_value();
        s.set = bk_interval_join(s.set, bk_interval_one(s.members[i]));
    }
    if (shape == 1) s.set = bk_interval_of(s.set.low, s.set.high);
    for (int i = 0; i < MEMBERS; i++) assert_true(bk_interval_has(s.set, s.members[i]));
    return s;
}

static void assert_covers(bk_opcode op, const sample *b, const sample *c) {
    bk_interval result = bk_interval_apply(op, b->set, c->set);
    for (int i = 0; i < MEMBERS * MEMBERS; i++) {
        int32_t x = b->members[i / MEMBERS], y = c->members[i % MEMBERS];
        if ((y || !bk_divides(op)) && !bk_interval_has(result, bk_calculate(op, x, y)))
            fail_msg("opcode %d of %d and %d is not in %d..%d", op, x, y, result.low, result.high);
    }
}

static void arithmetic_covers_the_vm(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        sample b = some_sample(), c = some_sample();
        for (bk_opcode op = 0; op < BK_OPCODE_COUNT; op++)
            if (bk_is_arithmetic(op)) assert_covers(op, &b, &c);
    }
}

static void tests_keep_what_passes(void **state) {
    (void)state;
    static const bk_opcode ops[] = {BK_OP_JUMP_EQ, BK_OP_JUMP_NE, BK_OP_JUMP_LT, BK_OP_JUMP_LE};
    for (int round = 0; round < ROUNDS; round++) {
        sample a = some_sample(), b = some_sample();
        for (int i = 0; i < 4 * MEMBERS * MEMBERS; i++) {
            int32_t x = a.members[i / 4 / MEMBERS], y = b.members[i / 4 % MEMBERS];
            const bool taken[] = {x == y, x != y, x < y, x <= y};
            bk_interval left = a.set, right = b.set;
            assert_true(bk_interval_test(ops[i % 4], taken[i % 4], &left, &right));
            assert_true(bk_interval_has(left, x) && bk_interval_has(right, y));
        }
    }
}

static void widening_loses_nothing(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        sample a = some_sample(), b = some_sample();
        bk_abstract_word old = bk_calculated_in(a.set), more = bk_calculated_in(b.set);
        more.floor = some_value();
        more.ceiling = some_value();
        bk_interval wide = bk_widen_word(&old, bk_join_words(&old, &more), true).set;
        for (int i = 0; i < MEMBERS; i++)
            assert_true(bk_interval_has(wide, a.members[i]) && bk_interval_has(wide, b.members[i]));
    }
}

/* A step that wraps round, or that a limit takes back, must not count as a move forward. */
static void moves_are_truthful(void **state) {
    (void)state;
    static const bk_opcode steps[] = {BK_OP_ADD, BK_OP_SUB, BK_OP_NUM_ADD, BK_OP_NUM_SUB};
    const bk_interpreter interp = {.def.for_proof = true};
    uint32_t known = 0;
    for (int round = 0; round < 8 * ROUNDS; round++) {
        sample counter = some_sample(), step = some_sample(), limit = some_sample();
        bk_opcode first = steps[round % 4], second = round & 4 ? BK_OP_MIN : BK_OP_MAX;
        bk_abstract_word word = bk_calculated_in(counter.set);
        word.name = 1;
        word = bk_calculate_word(&interp, first, word, bk_word_in(step.set), 1);
        word = bk_calculate_word(&interp, second, word, bk_word_in(limit.set), 0);
        known += word.origin == 1;
        for (int i = 0; word.origin == 1 && i < MEMBERS * MEMBERS * MEMBERS; i++) {
            int32_t old = counter.members[i % MEMBERS];
            int32_t moved = bk_calculate(first, old, step.members[i / MEMBERS % MEMBERS]);
            int64_t move =
                (int64_t)bk_calculate(second, moved, limit.members[i / MEMBERS / MEMBERS]) - old;
            assert_true(move >= word.least_move && move <= word.most_move);
        }
    }
    assert_true(known > ROUNDS);
}

/* The analysis runs these only at the ends of their arguments' ranges. */
static void natives_never_turn_back(void **state) {
    (void)state;
    static const bk_native natives[] = {BK_NATIVE_sqrt,   BK_NATIVE_floor,    BK_NATIVE_ceil,
                                        BK_NATIVE_round,  BK_NATIVE_truncate, BK_NATIVE_ratio,
                                        BK_NATIVE_mul_div};
    for (int round = 0; round < 20 * ROUNDS; round++) {
        bk_native native = natives[round % (int)(sizeof natives / sizeof *natives)];
        uint32_t count = bk_native_words[native][0], varied = bk_next_random(&random_state) % count;
        int32_t args[3] = {some_value(), some_value(), some_value()}, results[3];
        sample along = some_sample();
        const int32_t points[3] = {along.set.low, along.members[0], along.set.high};
        if (count > 1 && (varied == count - 1 ? points[0] : args[count - 1]) <= 0) continue;
        for (int i = 0; i < 3; i++) {
            args[varied] = points[i];
            assert_true(bk_math_native(native, args, &results[i]));
        }
        assert_true((results[0] <= results[1] && results[1] <= results[2]) ||
                    (results[0] >= results[1] && results[1] >= results[2]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_covers_the_vm), cmocka_unit_test(tests_keep_what_passes),
        cmocka_unit_test(widening_loses_nothing), cmocka_unit_test(moves_are_truthful),
        cmocka_unit_test(natives_never_turn_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
