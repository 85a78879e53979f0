/* The opcode table agrees with itself, and flow.h reads it rightly. */
#include "bytecode/flow.h"
#include "runtime/arithmetic.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { HERE = 10, TARGET = 20 };

#define MARK_CALCULATED(name, result) calculated[BK_OP_##name] = true;

static void flags_agree_with_the_rest(void **state) {
    (void)state;
    bool calculated[BK_OPCODE_COUNT] = {false};
    BK_TOTAL_ARITHMETIC(MARK_CALCULATED)
    BK_DIVISIONS(MARK_CALCULATED)
    for (bk_opcode op = 0; op < BK_OPCODE_COUNT; op++) {
        assert_int_equal(bk_opcode_is(op, BK_OPCODE_ARITHMETIC), calculated[op]);
        if (bk_opcode_is(op, BK_OPCODE_TEST))
            assert_int_equal(bk_operand_roles[op][2], BK_ROLE_AHEAD);
        if (bk_opcode_is(op, BK_OPCODE_WAITS | BK_OPCODE_REACHES_OUT)) {
            assert_true(bk_opcode_is(op, BK_OPCODE_CANCELS));
            assert_false(bk_opcode_is(op, BK_OPCODE_PURE));
        }
    }
}

static void successors_follow_the_assumptions(void **state) {
    (void)state;
    static const struct {
        bk_opcode op;
        uint32_t a, assumptions, count, next[2];
    } cases[] = {{BK_OP_ADD, 0, BK_FLOW_ANY, 1, {HERE + 1}},
                 {BK_OP_CALL, 1, BK_FLOW_ANY, 1, {HERE + 1}},
                 {BK_OP_JUMP, 0, BK_FLOW_ANY, 1, {TARGET}},
                 {BK_OP_JUMP_LT, 0, BK_FLOW_ANY, 2, {HERE + 1, TARGET}},
                 {BK_OP_FOR, 0, BK_FLOW_ANY, 2, {HERE + 1, TARGET}},
                 {BK_OP_RETURN, 0, BK_FLOW_ANY, 0, {0}},
                 {BK_OP_FAULT, BK_FAULT_ASSERT, BK_FLOW_ANY, 0, {0}},
                 {BK_OP_FAULT, BK_FAULT_ASSUMPTION, BK_FLOW_ANY, 1, {HERE + 1}},
                 {BK_OP_FAULT, BK_FAULT_ASSUMPTION, BK_FLOW_STRICT, 0, {0}},
                 {BK_OP_LOOKS, 0, BK_FLOW_ANY, 2, {HERE + 1, TARGET}},
                 {BK_OP_LOOKS, 0, BK_FLOW_NO_LOOKS, 1, {TARGET}},
                 {BK_OP_STAND_IN, 0, BK_FLOW_STAND_INS, 1, {TARGET}},
                 {BK_OP_STAND_IN, 0, BK_FLOW_NO_STAND_INS, 1, {HERE + 1}},
                 {BK_OP_ASK, 0, BK_FLOW_ANY, 2, {HERE + 1, HERE + 2}},
                 {BK_OP_ASK, 0, BK_FLOW_NO_ANSWERS, 1, {HERE + 2}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const bk_instruction in = {cases[i].op, cases[i].a, 0, TARGET};
        uint32_t next[2], count = bk_successors_of(&in, HERE, cases[i].assumptions, next);
        assert_int_equal(count, cases[i].count);
        assert_memory_equal(next, cases[i].next, count * sizeof *next);
    }
}

static void a_copy_reads_and_writes_n_words(void **state) {
    (void)state;
    const bk_instruction copy = {BK_OP_COPY | 3 << 8, BK_OPERAND(BK_SPACE_FRAME, 1),
                                 BK_OPERAND(BK_SPACE_GLOBAL, 5), 0};
    const bk_operands expected = {.written = {copy.a, 3}, .read = {[1] = {copy.b, 3}}};
    const bk_operands found = bk_operands_of(&copy);
    assert_memory_equal(&found, &expected, sizeof found);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(flags_agree_with_the_rest),
                                       cmocka_unit_test(successors_follow_the_assumptions),
                                       cmocka_unit_test(a_copy_reads_and_writes_n_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
