#include "bytecode/flow.h"

/* The flags as the list of opcodes spells them. */
enum {
    PURE = BK_OPCODE_PURE,
    ARITHMETIC = BK_OPCODE_ARITHMETIC,
    TEST = BK_OPCODE_TEST,
    WAITS = BK_OPCODE_WAITS,
    SETS_UP_WAIT = BK_OPCODE_SETS_UP_WAIT,
    ENDS_FLOW = BK_OPCODE_ENDS_FLOW,
    CANCELS = BK_OPCODE_CANCELS,
    REACHES_OUT = BK_OPCODE_REACHES_OUT
};

#define OPCODE_FLAGS(name, a, b, c, flags) flags,
const unsigned bk_flags_of_opcodes[] = {BK_OPCODES(OPCODE_FLAGS) BK_FUSED_OPCODES(OPCODE_FLAGS)};

bool bk_names_operand(const bk_instruction *instruction, int field) {
    bk_operand_role role = (bk_operand_role)bk_operand_roles[BK_OPCODE_OF(instruction)][field];
    return role == BK_ROLE_R || role == BK_ROLE_W || role == BK_ROLE_X || role == BK_ROLE_RN ||
           role == BK_ROLE_WN || role == BK_ROLE_TRACKS || role == BK_ROLE_SPECIAL;
}

uint32_t bk_successors_of(const bk_instruction *instruction, uint32_t pc, unsigned assumptions,
                          uint32_t next[2]) {
    bk_opcode op = BK_OPCODE_OF(instruction);
    bk_operand_role role = (bk_operand_role)bk_operand_roles[op][2];
    bool goes_on = !bk_ends_flow(instruction);
    bool jumps = role == BK_ROLE_AHEAD || role == BK_ROLE_PC;
    uint32_t target = instruction->c;
    switch (op) {
    case BK_OP_FAULT: goes_on = goes_on && !(assumptions & BK_FLOW_STRICT); break;
    case BK_OP_LOOKS: goes_on = !(assumptions & BK_FLOW_NO_LOOKS); break;
    case BK_OP_STAND_IN:
        goes_on = !(assumptions & BK_FLOW_STAND_INS);
        jumps = !(assumptions & BK_FLOW_NO_STAND_INS);
        break;
    case BK_OP_ASK:
        goes_on = !(assumptions & BK_FLOW_NO_ANSWERS);
        jumps = true;
        target = pc + 2;
        break;
    default: break;
    }
    next[0] = goes_on ? pc + 1 : target;
    next[1] = target;
    return (uint32_t)goes_on + jumps;
}
