#include "check/model/code_facts.h"

#include "playback/values/symbols.h"
#include "runtime/natives.h"

#include <string.h>

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

bk_kinds bk_kinds_at(const bk_code_facts *code, uint32_t pc) {
    int32_t type = bk_function_of(code, pc)->actor_type;
    return type < 0 ? (bk_kinds){0, code->type_count} : bk_family(code, (uint32_t)type);
}

static bk_kinds owners_of_field(const bk_code_facts *code, uint32_t pc) {
    int32_t variable = code->program->accessed[pc];
    int32_t owner = variable < 0 ? -1 : code->program->variables[variable].owner;
    return owner < 0 ? (bk_kinds){0, code->type_count} : bk_family(code, (uint32_t)owner);
}

/* Follows an address back through its INDEXes to where it began. */
static bk_word_access trace_access(const bk_code_facts *code, uint32_t pc, uint32_t address) {
    bk_word_access access = {.space = BK_SPACE_LOOK_GLOBAL, .offset = code->at[pc].c, .places = 1};
    uint32_t extent = 0;
    for (uint32_t first = bk_function_of(code, pc)->pc; --pc > first;) {
        const bk_instruction *earlier = &code->at[pc];
        bk_opcode op = BK_OPCODE_OF(earlier);
        if (earlier->a != address) continue;
        if (op == BK_OP_INDEX) {
            extent += BK_N_OF(earlier) * (uint32_t)(code->constants[BK_OFFSET_OF(earlier->c)] - 1);
            access.stride = common_divisor(access.stride, BK_N_OF(earlier));
        } else if (op == BK_OP_ADDRESS) {
            access.space = BK_SPACE_OF(earlier->b);
            access.offset += BK_OFFSET_OF(earlier->b);
            access.kinds = bk_kinds_at(code, pc);
            break;
        } else if (op == BK_OP_FIELD || op == BK_OP_LOOK_FIELD) {
            access.space = op == BK_OP_FIELD ? BK_SPACE_SELF : BK_SPACE_LOOK_SELF;
            access.offset += earlier->c;
            access.kinds = owners_of_field(code, pc);
            break;
        }
    }
    access.origin = pc;
    if (access.stride) access.places += extent / access.stride;
    return access;
}

/* An ending counts even if its `finish` stands where nothing can get to, and so has no code. */
static void find_endings(bk_code_facts *code) {
    for (bk_id id = 1; id < code->symbol_count; id++) {
        if (code->symbols[id].kind != BK_ENDING) continue;
        code->ending = id;
        if (strcmp(bk_symbol_name(code->program, id), "won") == 0) code->won = id;
    }
}

static void find_exits(bk_code_facts *code, const bk_span *block) {
    code->has_must_end = true;
    for (uint32_t pc = block->first_pc; pc < block->end_pc; pc++) {
        uint32_t next[2];
        for (uint32_t count = bk_successors(code, pc, next); count--;)
            if (!bk_span_holds(block, next[count])) code->exits[next[count]] = true;
        if (bk_op_at(code, pc) == BK_OP_RETURN || bk_op_at(code, pc) == BK_OP_END)
            code->exits[pc] = true;
    }
}

static bk_operands operands_of(const bk_instruction *instruction) {
    bk_opcode op = BK_OPCODE_OF(instruction);
    uint32_t n = BK_N_OF(instruction), fields[3] = {instruction->a, instruction->b, instruction->c};
    bk_operands operands = {0};
    for (int i = 0; i < 3; i++) {
        bk_operand_role role = (bk_operand_role)bk_operand_roles[op][i];
        bk_words words = {fields[i], role == BK_ROLE_RN || role == BK_ROLE_WN ? n : 1};
        if (role == BK_ROLE_R || role == BK_ROLE_RN || role == BK_ROLE_X) operands.read[i] = words;
        if (role == BK_ROLE_W || role == BK_ROLE_WN || role == BK_ROLE_X) operands.written = words;
    }
    if (op == BK_OP_NEXT) operands.read[0] = operands.written;
    if (op == BK_OP_SHOOT) operands.read[2] = (bk_words){instruction->c, 2};
    if (op == BK_OP_FIRE_ACT) operands.written = (bk_words){instruction->a, 2};
    if (op == BK_OP_NATIVE) {
        operands.written = (bk_words){instruction->a, bk_native_words[n][1]};
        operands.read[1] = (bk_words){instruction->b, bk_native_words[n][0]};
    }
    return operands;
}

bk_code_facts *bk_read_code(bk_region *region, const bk_program *program, bool stand_ins) {
    const bk_image *image = program->image;
    bk_code_facts *code = bk_take(region, 1, sizeof *code);
    *code = (bk_code_facts){.program = program,
                            .image = image,
                            .stand_ins = stand_ins,
                            .at = bk_section_of(image, BK_SECTION_CODE),
                            .sites = bk_section_of(image, BK_SECTION_SITES),
                            .constants = bk_section_of(image, BK_SECTION_CONSTANTS),
                            .symbols = bk_section_of(image, BK_SECTION_SYMBOLS),
                            .types = bk_section_of(image, BK_SECTION_TYPES),
                            .tracks = bk_section_of(image, BK_SECTION_TRACKS),
                            .lanes = bk_section_of(image, BK_SECTION_LANES),
                            .methods = bk_section_of(image, BK_SECTION_METHODS),
                            .count = image->sections[BK_SECTION_CODE].count,
                            .symbol_count = image->sections[BK_SECTION_SYMBOLS].count,
                            .type_count = image->sections[BK_SECTION_TYPES].count,
                            .lane_count = image->sections[BK_SECTION_LANES].count};
    BK_TAKE(region, code->function_of, code->count);
    BK_TAKE(region, code->accesses, code->count);
    BK_TAKE(region, code->operands, code->count);
    for (uint32_t i = 0; i < program->function_count; i++)
        for (uint32_t pc = program->functions[i].pc; pc < program->functions[i].end_pc; pc++)
            code->function_of[pc] = i;
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = bk_op_at(code, pc);
        code->operands[pc] = operands_of(&code->at[pc]);
        if (op == BK_OP_LOAD) code->accesses[pc] = trace_access(code, pc, code->at[pc].b);
        if (op == BK_OP_STORE) code->accesses[pc] = trace_access(code, pc, code->at[pc].a);
    }
    find_endings(code);
    BK_TAKE(region, code->exits, code->count);
    for (uint32_t i = 0; i < program->span_count; i++)
        if (program->spans[i].kind == BK_SPAN_MUST_END) find_exits(code, &program->spans[i]);
    return code;
}

bk_words bk_written_at(const bk_code_facts *code, uint32_t pc) {
    const bk_word_access *access = &code->accesses[pc];
    if (bk_op_at(code, pc) != BK_OP_STORE) return code->operands[pc].written;
    return (bk_words){BK_OPERAND(access->space, access->offset),
                      (access->places - 1) * access->stride + BK_N_OF(&code->at[pc])};
}

uint32_t bk_successors(const bk_code_facts *code, uint32_t pc, uint32_t next[2]) {
    bk_opcode op = bk_op_at(code, pc);
    next[0] = pc + 1;
    next[1] = code->at[pc].c;
    switch (op) {
    case BK_OP_JUMP:
    case BK_OP_LOOP:
    case BK_OP_LOOKS: next[0] = next[1]; return 1;
    case BK_OP_STAND_IN: next[0] = next[code->stand_ins]; return 1;
    case BK_OP_ASK: next[0] = pc + 2; return 1;
    case BK_OP_FOR:
    case BK_OP_BRANCH: return 2;
    case BK_OP_FAULT:
    case BK_OP_RETURN:
    case BK_OP_WAIT_FOREVER:
    case BK_OP_END:
    case BK_OP_UNWIND:
    case BK_OP_FINISH: return 0;
    default: return bk_is_test(op) ? 2 : pc + 1 < code->count;
    }
}

const bk_span *bk_span_at(const bk_code_facts *code, bk_span_kind kind, uint32_t pc) {
    const bk_span *inner = NULL;
    for (uint32_t i = 0; i < code->program->span_count; i++) {
        const bk_span *span = &code->program->spans[i];
        if (span->kind != kind || !bk_span_holds(span, pc)) continue;
        if (!inner || span->end_pc - span->first_pc < inner->end_pc - inner->first_pc) inner = span;
    }
    return inner;
}

static void each_field_handle(const bk_field *fields, uint32_t count, uint32_t offset,
                              void (*visit)(void *context, uint32_t), void *context) {
    for (uint32_t i = 0; i < count; i++)
        bk_each_handle(fields[i].type, offset + fields[i].offset, visit, context);
}

void bk_each_handle(const bk_type *type, uint32_t offset, void (*visit)(void *context, uint32_t),
                    void *context) {
    if (type->kind == BK_TYPE_ACTOR) visit(context, offset);
    if (type->kind == BK_TYPE_STRUCT)
        each_field_handle(type->fields, type->field_count, offset, visit, context);
    for (uint32_t i = 0; type->kind == BK_TYPE_ENUM && i < type->case_count; i++)
        each_field_handle(type->cases[i].fields, type->cases[i].field_count, offset, visit,
                          context);
    for (uint32_t i = 0; type->kind == BK_TYPE_ARRAY && i < type->length; i++)
        bk_each_handle(type->element, offset + i * type->element->words, visit, context);
}
