#include "check/model/key_layouts.h"

#include "runtime/world.h"

typedef struct builder {
    bk_region *region;
    const bk_model *model;
    const bk_code_facts *code;
    bool *handles; /* by word of what is being laid out */
    bool *bullets; /* the same for handles to bullets; NULL if there are none */
    bool *named;   /* the same for the words of the variables that the script has named */
    uint32_t words;
    bool *called; /* by function: it is the target of a CALL or a `become` */
} builder;

static void mark_bullets(builder *b, const bk_type *type, uint32_t offset) {
    for (uint32_t i = 0;
         b->code->image->features & BK_FEATURE_LARGE && i < type->words && offset + i < b->words;
         i++) {
        if (bk_shape_at(type, i).kind != BK_WORD_BULLET) continue;
        if (!b->bullets) BK_TAKE(b->region, b->bullets, b->words);
        b->bullets[offset + i] = true;
    }
}

static void mark_handle(void *context, uint32_t offset) {
    builder *b = context;
    if (offset < b->words) b->handles[offset] = true;
}

static void begin_layout(builder *b, bk_region *scratch, uint32_t words) {
    b->words = words;
    b->bullets = NULL;
    BK_TAKE(scratch, b->handles, words);
    BK_TAKE(b->region, b->named, words);
}

static void mark_named(builder *b, uint32_t operand, uint32_t count, bool named) {
    for (uint32_t word = BK_OFFSET_OF(operand); count-- && word < b->words; word++)
        b->named[word] = named;
}

static void mark_variable(builder *b, const bk_variable *variable) {
    bool is_stored = BK_SPACE_OF(variable->operand) <= BK_SPACE_GLOBAL;
    if (is_stored && variable->name[0] != '(' && !bk_holds_timers(variable->type))
        mark_named(b, variable->operand, variable->type->words, true);
    bk_each_handle(variable->type, BK_OFFSET_OF(variable->operand), mark_handle, b);
    mark_bullets(b, variable->type, BK_OFFSET_OF(variable->operand));
}

static bk_key_layout layout_of(const builder *b, bk_numbers words, uint32_t timers) {
    bool is_plain = !timers && !b->bullets;
    for (uint32_t i = 0; i < words.count; i++) is_plain &= !(words.items[i] & 1);
    for (uint32_t word = 0; word < b->words; word++)
        b->named[word] &= !b->handles[word] && !(b->bullets && b->bullets[word]);
    return (bk_key_layout){.words = words.items,
                           .count = words.count,
                           .timers = timers,
                           .bullets = b->bullets,
                           .blanks = b->named,
                           .is_plain = is_plain};
}

/* Inputs that the host may set to anything are chosen afresh whenever they are read. */
static bk_key_layout shared_layout(builder *b, bk_region *scratch, bk_space space, uint32_t type) {
    const bk_program *program = b->code->program;
    bool global = space == BK_SPACE_GLOBAL;
    const uint64_t *read = global ? b->model->slice->globals : b->model->slice->fields[type];
    begin_layout(b, scratch, global ? b->code->image->global_words : b->code->types[type].words);
    bool *is_timer = bk_take(scratch, b->words, sizeof *is_timer);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const bk_variable *variable = &program->variables[i];
        if (BK_SPACE_OF(variable->operand) != space) continue;
        if (variable->owner >= 0 &&
            !bk_is_kind(bk_family(b->code, (uint32_t)variable->owner), type))
            continue;
        mark_variable(b, variable);
        for (uint32_t k = 0; bk_holds_timers(variable->type) && k < variable->type->words; k++)
            is_timer[BK_OFFSET_OF(variable->operand) + k] = true;
    }
    bk_numbers words = {0};
    for (uint32_t word = 0; word < b->words; word++) {
        if (!bk_bit(read, word) || bk_input_at(b->code, b->model->host, space, type, word))
            continue;
        bool own_handle = !global && word == BK_ACTOR_HANDLE;
        if (!own_handle && !is_timer[word])
            BK_APPEND(b->region, words) = word << 1 | b->handles[word];
    }
    uint32_t others = words.count;
    for (uint32_t word = 0; word < b->words; word++)
        if (is_timer[word] && bk_bit(read, word)) BK_APPEND(b->region, words) = word << 1;
    return layout_of(b, words, words.count - others);
}

static void mark_locals(builder *b, uint32_t resume) {
    const bk_program *program = b->code->program;
    const bk_instruction *wait = &b->code->at[resume - 1];
    uint32_t site = BK_OPCODE_OF(wait) == BK_OP_FUNCTION ? resume : resume - 1;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const bk_variable *variable = &program->variables[i];
        if (variable->function >= 0 && site >= variable->first_pc && site < variable->end_pc)
            mark_variable(b, variable);
    }
    if (BK_OPCODE_OF(wait) != BK_OP_AWAIT) return;
    mark_named(b, wait->a, BK_N_OF(wait), false); /* the runtime reads and writes these */
    if (!program->symbol_types[wait->c]) return;
    bk_each_handle(program->symbol_types[wait->c], BK_OFFSET_OF(wait->a) + 1, mark_handle, b);
    mark_bullets(b, program->symbol_types[wait->c], BK_OFFSET_OF(wait->a) + 1);
}

static bk_key_layout frame_layout(builder *b, bk_region *scratch, uint32_t resume) {
    const bk_code_facts *code = b->code;
    assert(resume > 0 && resume < code->count);
    const bk_instruction *wait = &code->at[resume - 1];
    uint64_t *const *live = b->model->slice->live;
    uint32_t cleanup = bk_cleanup_at(code, resume - 1);
    begin_layout(b, scratch, bk_frame_words_at(code, resume));
    mark_locals(b, resume);
    bk_numbers words = {0}, blocks = {0};
    for (uint32_t word = 0; word < b->words; word++) {
        /* Delivery reads an AWAIT's "it came" word, to keep the first message of several. */
        bool came = BK_OPCODE_OF(wait) == BK_OP_AWAIT && word == BK_OFFSET_OF(wait->a);
        bool in_callee = BK_OPCODE_OF(wait) == BK_OP_CALL && word - wait->a <= code->at[wait->c].b;
        if (came || (!in_callee && bk_bit(live[resume], word)) ||
            (cleanup && bk_bit(live[cleanup], word)))
            BK_APPEND(b->region, words) = word << 1 | b->handles[word];
    }
    /* A block that holds a whole branch belongs to the branch's parent. */
    const bk_span *branch = bk_span_at(code, BK_SPAN_BRANCH, resume - 1);
    for (uint32_t i = 0; i < code->program->span_count; i++) {
        const bk_span *span = &code->program->spans[i];
        if (span->kind == BK_SPAN_MUST_END && bk_span_holds(span, resume - 1) &&
            (!branch || bk_span_holds(branch, span->first_pc)))
            BK_APPEND(b->region, blocks) = i;
    }
    bk_key_layout layout = layout_of(b, words, 0);
    layout.may_be_called = b->called[code->function_of[resume]];
    layout.blocks = blocks;
    return layout;
}

/* Whether a sleeping track, or a caller in it, can be due to resume just after this instruction. */
static bool is_resumed_after(const bk_code_facts *code, uint32_t pc) {
    switch (bk_op_at(code, pc)) {
    case BK_OP_FUNCTION:
    case BK_OP_CALL:
    case BK_OP_WAIT:
    case BK_OP_WAIT_FOREVER:
    case BK_OP_POLL:
    case BK_OP_AWAIT:
    case BK_OP_GROUP: return bk_function_of(code, pc)->is_act;
    default: return false;
    }
}

void bk_lay_out_keys(bk_region *region, bk_model *model) {
    const bk_code_facts *code = model->code;
    builder b = {.region = region, .model = model, .code = code};
    bk_region *scratch = bk_subregion(region);
    model->globals = shared_layout(&b, scratch, BK_SPACE_GLOBAL, 0);
    BK_TAKE(region, model->fields, code->type_count);
    for (uint32_t type = 0; type < code->type_count; type++)
        model->fields[type] = shared_layout(&b, scratch, BK_SPACE_SELF, type);
    BK_TAKE(region, model->frames, code->count + 1);
    BK_TAKE(scratch, b.called, code->program->function_count);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = bk_op_at(code, pc);
        if (op != BK_OP_CALL && op != BK_OP_LOOP) continue;
        uint32_t target = code->function_of[code->at[pc].c];
        b.called[target] |= op == BK_OP_CALL || target != code->function_of[pc];
    }
    for (uint32_t pc = 0; pc + 1 < code->count; pc++)
        if (is_resumed_after(code, pc) && code->function_of[pc] == code->function_of[pc + 1])
            model->frames[pc + 1] = frame_layout(&b, scratch, pc + 1);
    bk_region_close(scratch);
}
