#include "check/model/code_facts.h"

#include "compiler/syntax/ast.h"
#include "playback/values/symbols.h"
#include "runtime/machine.h"

#include <string.h>

bk_kinds bk_kinds_at(const bk_code_facts *code, uint32_t pc) {
    int32_t type = bk_function_of(code, pc)->actor_type;
    return type < 0 ? (bk_kinds){0, code->type_count} : bk_family(code, (uint32_t)type);
}

static bk_kinds owners_of_field(const bk_code_facts *code, uint32_t pc) {
    int32_t variable = code->program->accessed[pc];
    int32_t owner = variable < 0 ? -1 : code->program->variables[variable].owner;
    return owner < 0 ? (bk_kinds){0, code->type_count} : bk_family(code, (uint32_t)owner);
}

static bk_word_access access_at(const bk_code_facts *code, uint32_t pc) {
    const bk_extent *extent = &bk_fact_at(code, pc)->extent;
    return (bk_word_access){.space = BK_SPACE_OF(extent->first),
                            .offset = BK_OFFSET_OF(extent->first) + code->at[pc].c,
                            .stride = extent->stride,
                            .places = extent->stride ? 1 + extent->reach / extent->stride : 1,
                            .kinds = extent->through_handle ? owners_of_field(code, pc)
                                                            : bk_kinds_at(code, pc),
                            .through_handle = extent->through_handle};
}

/* An ending counts even if its `finish` stands where nothing can get to, and so has no code. */
static void find_endings(bk_code_facts *code) {
    for (bk_id id = 1; id < code->symbol_count; id++) {
        if (code->symbols[id].kind != BK_ENDING) continue;
        code->ending = id;
        if (strcmp(bk_symbol_name(code->program, id), "won") == 0) code->won = id;
        if (strcmp(bk_symbol_name(code->program, id), "lost") == 0) code->lost = id;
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

bool bk_is_hosted(const bk_code_facts *code, bk_position declared) {
    const bk_program *program = code->program;
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_node *node = program->spans[i].node;
        if (program->spans[i].kind != BK_SPAN_STAND_IN || node->at.file != declared.file ||
            node->at.line != declared.line || node->at.column != declared.column)
            continue;
        /* A scene's stand-in only relays what the tools tell it, and a check opens no scene. */
        bool plays_scene =
            program->sources.files[declared.file].standard && strcmp(node->name, "play_scene") == 0;
        return !node->body || plays_scene || (node->flags & BK_FLAG_ACT && !code->stand_ins);
    }
    return false;
}

static bool is_in_stand_in(const bk_code_facts *code, uint32_t pc) {
    const bk_program *program = code->program;
    for (uint32_t i = 0; i < program->span_count; i++)
        if (program->spans[i].kind == BK_SPAN_STAND_IN && bk_span_holds(&program->spans[i], pc))
            return true;
    return bk_function_of(code, pc)->realm == BK_REALM_BOT;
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
    BK_TAKE(region, code->hosted, code->count);
    BK_TAKE(region, code->stand_in_sends, code->count);
    for (uint32_t i = 0; i < program->function_count; i++)
        for (uint32_t pc = program->functions[i].pc; pc < program->functions[i].end_pc; pc++)
            code->function_of[pc] = i;
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = bk_op_at(code, pc);
        code->has_filter |= op == BK_OP_FILTER;
        code->operands[pc] = bk_operands_of(&code->at[pc]);
        if (op == BK_OP_LOAD || op == BK_OP_STORE) code->accesses[pc] = access_at(code, pc);
        if (op == BK_OP_STAND_IN || op == BK_OP_ASK)
            code->hosted[pc] = bk_is_hosted(code, bk_function_of(code, pc)->at);
        code->stand_in_sends[pc] = op == BK_OP_SEND && is_in_stand_in(code, pc);
        code->has_assume |= op == BK_OP_FAULT && code->at[pc].a == BK_FAULT_ASSUMPTION;
    }
    find_endings(code);
    BK_TAKE(region, code->exits, code->count);
    for (uint32_t i = 0; i < program->span_count; i++)
        if (program->spans[i].kind == BK_SPAN_MUST_END) find_exits(code, &program->spans[i]);
    BK_TAKE(region, code->premises, code->count);
    for (const bk_span *span = program->spans; span < program->spans + program->span_count;
         span++) {
        if (span->kind != BK_SPAN_PREMISE) continue;
        code->premises[span->first_pc] = code->premises[span->end_pc - 1] = span;
        code->has_premise = true;
    }
    return code;
}

bk_words bk_loaded_at(const bk_code_facts *code, uint32_t pc) {
    const bk_word_access *access = &code->accesses[pc];
    return (bk_words){BK_OPERAND(access->space, access->offset),
                      (access->places - 1) * access->stride + BK_N_OF(&code->at[pc])};
}

bk_words bk_written_at(const bk_code_facts *code, uint32_t pc) {
    return bk_op_at(code, pc) == BK_OP_STORE ? bk_loaded_at(code, pc) : code->operands[pc].written;
}

uint32_t bk_successors(const bk_code_facts *code, uint32_t pc, uint32_t next[2]) {
    if (code->hosted[pc]) {
        next[0] = pc + 1;
        return 1;
    }
    unsigned assumptions =
        BK_FLOW_NO_LOOKS | BK_FLOW_NO_ANSWERS | BK_FLOW_STRICT | BK_FLOW_STAND_INS;
    return bk_successors_of(&code->at[pc], pc, assumptions, next);
}

bool bk_is_constructor(const bk_code_facts *code, uint32_t pc) {
    const bk_function *function = bk_function_of(code, pc);
    if (function->actor_type < 0 || function->is_act) return false;
    bk_id kind = code->types[function->actor_type].symbol;
    bk_position at = code->program->symbol_positions[kind];
    return bk_same_position(function->at, at) &&
           strcmp(function->name, bk_symbol_name(code->program, kind)) == 0;
}

uint32_t bk_branch_start(const bk_code_facts *code, uint32_t group, uint32_t index) {
    uint32_t track = code->at[group].a + BK_OPERAND(0, index * BK_TRACK_WORDS), pc = group;
    while (pc && (bk_op_at(code, pc) != BK_OP_BRANCH || code->at[pc].a != track)) pc--;
    return code->at[pc].c;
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
