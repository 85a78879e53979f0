/* What the compiler states about the instructions of facts.boss. */
#include "playback/files/load.h"
#include "playback/values/symbols.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static int compile(void **state) {
    bk_buffer errors = {0};
    *state = bk_load_program("tests/bytecode/facts.boss", &errors);
    print_message("%s", bk_buffer_text(&errors));
    bk_buffer_free(&errors);
    return *state ? 0 : -1;
}

static int release(void **state) {
    bk_free_program(*state);
    return 0;
}

/* The fact of the instruction that has `skipped` others with its opcode before it. */
static bk_stated_fact fact_of(const bk_program *program, bk_opcode op, int skipped) {
    const bk_instruction *code = bk_program_section(program, BK_SECTION_CODE);
    for (uint32_t pc = 0; pc < program->image->sections[BK_SECTION_CODE].count; pc++)
        if (BK_OPCODE_OF(&code[pc]) == op && skipped-- == 0 && program->facts[pc])
            return *program->facts[pc];
    fail_msg("no such instruction has a fact");
    return (bk_stated_fact){0};
}

static void extents(void **state) {
    bk_extent element = fact_of(*state, BK_OP_STORE, 0).extent;
    assert_int_equal(BK_SPACE_OF(element.first), BK_SPACE_GLOBAL);
    assert_int_equal(element.stride, 2);              /* a vec2 */
    assert_int_equal(element.reach, (3 * 4 - 1) * 2); /* from the grid's first to its last */
    assert_false(element.through_handle);

    bk_extent field = fact_of(*state, BK_OP_LOAD, 0).extent;
    assert_int_equal(BK_SPACE_OF(field.first), BK_SPACE_SELF);
    assert_int_equal(field.reach, 0);
    assert_true(field.through_handle);
}

static void counted_loops(void **state) {
    bk_counted_loop inner = fact_of(*state, BK_OP_FOR, 0).loop;
    bk_counted_loop outer = fact_of(*state, BK_OP_FOR, 1).loop;
    assert_true(inner.fixed && inner.first == 1 && inner.end == 4);
    assert_true(outer.fixed && outer.first == 0 && outer.end == 3);
    assert_false(fact_of(*state, BK_OP_FOR, 2).loop.fixed);
}

static void draws(void **state) {
    bk_draw_source fixed = fact_of(*state, BK_OP_RANDOM, 0).draw;
    assert_true(fixed.form == BK_WROTE_RANDOM && fixed.fixed_low && fixed.low == 3);
    assert_false(fact_of(*state, BK_OP_RANDOM, 1).draw.fixed_low);
    assert_int_equal(fact_of(*state, BK_OP_PICK, 0).draw.form, BK_WROTE_CHANCE);
    assert_int_equal(fact_of(*state, BK_OP_PICK, 1).draw.form, BK_WROTE_CHOOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(extents), cmocka_unit_test(counted_loops),
                                       cmocka_unit_test(draws)};
    return cmocka_run_group_tests(tests, compile, release);
}
