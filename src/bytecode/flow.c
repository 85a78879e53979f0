#include "bytecode/flow.h"

#include "runtime/natives.h"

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
static const unsigned opcode_flags[] = {BK_OPCODES(OPCODE_FLAGS) BK_FUSED_OPCODES(OPCODE_FLAGS)};

bool bk_opcode_is(bk_opcode op, unsigned flags) {
    return (opcode_flags[op] & flags) != 0;
}

bk_operands bk_operands_of(const bk_instruction *instruction) {
    bk_opcode op = BK_OPCODE_OF(instruction);
    uint32_t n = BK_N_OF(instruction), fields[3] = {instruction->a, instruction->b, instruction->c};
    bk_operands operands = {0};
    for (int i = 0; i < 3; i++) {
        bk_operand_role role = (bk_operand_role)bk_operand_roles[op][i];
        bk_words words = {fields[i], role == BK_ROLE_RN || role == BK_ROLE_WN ? n : 1};
        if (role == BK_ROLE_R || role == BK_ROLE_RN || role == BK_ROLE_X) operands.read[i] = words;
        if (role == BK_ROLE_W || role == BK_ROLE_WN || role == BK_ROLE_X) operands.written = words;
    }
    if (op == BK_OP_NEXT || (uint32_t)op == BK_OP_NEXT_IN_LANES)
        operands.read[0] = operands.written;
    if (op == BK_OP_SHOOT) operands.read[2] = (bk_words){instruction->c, 2};
    if (op == BK_OP_FIRE_ACT) operands.written = (bk_words){instruction->a, 2};
    if (op == BK_OP_NATIVE) {
        operands.written = (bk_words){instruction->a, bk_native_words[n][1]};
        operands.read[1] = (bk_words){instruction->b, bk_native_words[n][0]};
    }
    return operands;
}

bool bk_names_operand(const bk_instruction *instruction, int field) {
    bk_operand_role role = (bk_operand_role)bk_operand_roles[BK_OPCODE_OF(instruction)][field];
    return role == BK_ROLE_R || role == BK_ROLE_W || role == BK_ROLE_X || role == BK_ROLE_RN ||
           role == BK_ROLE_WN || role == BK_ROLE_TRACKS || role == BK_ROLE_SPECIAL;
}

bool bk_ends_flow(const bk_instruction *instruction) {
    bk_opcode op = BK_OPCODE_OF(instruction);
    if (op == BK_OP_FAULT && instruction->a == BK_FAULT_ASSUMPTION) return false;
    return bk_opcode_is(op, BK_OPCODE_ENDS_FLOW);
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
