/* The body of an interpreter. It has no include guard: vm.c includes it once for plain code and
 * once for optimised code, having defined
 *
 *     INTERPRETER      the function's name
 *     DECLARE_PLACE    declares `in`, which points at the instruction that is running
 *     FIELDS           its bk_instruction
 *     GO_TO(place)     points `in` at a place in the code, and GO_ON() at the next instruction
 *     ENTRY(pc)        the place at which to go on from a pc
 *     EACH_OPCODE(OP)  the list of the opcodes that it runs
 *
 * and BK_PC, BK_SKIP and BK_DO_TRAP. The verifier has checked every operand, and the frame and the
 * actor are under the heap's limit.
 */
// One function keeps the machine in registers, and it has the signature of every runner.
// NOLINTNEXTLINE(readability-function-size,readability-non-const-parameter)
bk_outcome INTERPRETER(bk_machine *m, uint32_t pc, int32_t *first_frame, int32_t *self) {
    uint32_t frame = (uint32_t)(first_frame - m->heap);
    BK_ASSERT(m->running && pc < m->code_count && frame < m->heap_limit);
    int32_t *const track = m->heap + m->running->track;
    DECLARE_PLACE;
    bk_fault_kind fault;
    int32_t fault_value;
    bk_performer *performer;
    uintptr_t bases[BK_SPACE_COUNT * BASES_PER_SPACE];
    SET_BASE(BK_SPACE_FRAME, first_frame);
    SET_BASE(BK_SPACE_SELF, self);
    SET_BASE(BK_SPACE_GLOBAL, m->heap);
    SET_BASE(BK_SPACE_CONST, m->constants);
    if (BK_UNLIKELY(!BK_IS_SMALL &&
                    bk_count_of(m->image, BK_SECTION_CONSTANTS) > BK_MAX_SPACE_WORDS)) {
        uintptr_t *constant_bases = bases + (size_t)BK_SPACE_CONST * BASES_PER_SPACE;
        for (int i = 1; i < BASES_PER_SPACE; i++) constant_bases[i] = *constant_bases;
    }
    if (BK_UNLIKELY(bk_in_looks(m))) {
        SET_BASE(BK_SPACE_LOOK_SELF, m->heap + bk_looks_of(m, m->running->self));
        SET_BASE(BK_SPACE_LOOK_GLOBAL, m->heap + m->image->rule_words);
    } else {
        SET_BASE(BK_SPACE_LOOK_SELF, m->heap);
        SET_BASE(BK_SPACE_LOOK_GLOBAL, m->heap);
    }
#ifdef CASE_ADDRESS
    static const void *const cases[] = {EACH_OPCODE(CASE_ADDRESS)};
    BK_JUMP(ENTRY(pc));
#else
    BK_JUMP(ENTRY(pc));
dispatch:
    switch (byte_of(&FIELDS.op, 0)) {
        EACH_OPCODE(CASE_JUMP)
    default: goto do_FUNCTION;
    }
#endif
    EACH_OPCODE(CASE)
perform:
    BK_SAVE();
    performer(m, &FIELDS, &WORD(a),
              bk_operand_roles[byte_of(&FIELDS.op, 0)][1] == BK_ROLE_I ? NULL : &WORD(b));
    BK_CARRY_ON();
    NEXT();
fail:
    return bk_fail_at(m, BK_PC, m->heap + frame, fault, fault_value);
}

#undef INTERPRETER
#undef DECLARE_PLACE
#undef FIELDS
#undef ENTRY
#undef GO_TO
#undef GO_ON
#undef EACH_OPCODE
#undef BK_PC
#undef BK_SKIP
#undef BK_DO_TRAP
