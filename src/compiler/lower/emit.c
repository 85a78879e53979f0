/* Writing instructions, labels and the frame of the function being compiled. */
#include "bytecode/flow.h"
#include "compiler/lower/lower.h"

#include <assert.h>

/* A label's entry until it is placed. */
#define UNUSED_LABEL UINT32_MAX
#define WANTED_LABEL (UINT32_MAX - 1)

void bk_begin_coder(bk_compiler *c, bk_coder *f, bk_instance *instance, bk_kind *scope) {
    if (!instance) {
        instance = BK_NEW(c, bk_instance);
        instance->mode = BK_MODE_TYPES_ONLY;
        instance->kind = scope;
        instance->realm = scope ? scope->realm : BK_REALM_COUNT;
    }
    *f = (bk_coder){.c = c, .instance = instance, .scope_kind = scope, .mode = instance->mode};
    f->result = &bk_type_void;
    const bk_node *node = instance->node;
    if (!instance->is_act)
        f->no_waiting = !node                            ? "in an initial value"
                        : node->kind == BK_NODE_FUNCTION ? "in a `fn`"
                        : node->kind == BK_NODE_HANDLER  ? "in a handler"
                                                         : "in this block";
    f->reachable = true;
    f->assigned = -1;
    f->top = f->high = 1 + instance->result_words + instance->argument_words;
    if (instance->realm == BK_REALM_BULLET) f->bullet = BK_SELF(BK_ACTOR_BULLET);
    if (instance->given_bullet) f->bullet = BK_OPERAND(BK_SPACE_FRAME, f->top - 1);
}

void bk_enter_node(bk_coder *f, const bk_node *node) {
    f->c->latest = node->at;
    if (++f->c->nesting > BK_MAX_TOTAL_NESTING)
        bk_give_up(f->c, node->at, NULL,
                   BK_FORMAT(f,
                             "this is nested over %d deep, counting the calls and definitions "
                             "that lead here",
                             BK_MAX_TOTAL_NESTING));
}

void bk_leave_node(bk_coder *f, const bk_node *node, uint32_t words) {
    enum { WORK_PER_NODE = 16 };
    assert(f->c->nesting > 0);
    f->c->nesting--;
    f->c->work += WORK_PER_NODE + words;
    if (f->c->work > BK_MAX_WORK)
        bk_give_up(f->c, node->at,
                   "look for very large values, array literals deep inside one another, or "
                   "functions that pass many `act`s on",
                   "the script is too large: it takes too much work to build");
}

const bk_stated_fact *bk_state_fact(bk_coder *f, bk_stated_fact fact) {
    bk_stated_fact *copy = BK_NEW(f->c, bk_stated_fact);
    *copy = fact;
    return copy;
}

bk_code_line *bk_emit_n(bk_coder *f, bk_opcode op, uint32_t n, uint32_t a, uint32_t b, uint32_t c) {
    bk_instance *instance = f->instance;
    const bk_instruction code = {(uint32_t)op | n << 8, a, b, c};
    if (!f->reachable) return &f->dropped;
    if (bk_operand_roles[op][2] == BK_ROLE_AHEAD) instance->labels[c] = WANTED_LABEL;
    if (bk_ends_flow(&code)) f->reachable = false;
    if (f->mode == BK_MODE_TYPES_ONLY) return &f->dropped;
    if (++f->c->instruction_count == BK_MAX_INSTRUCTIONS)
        bk_give_up(f->c, f->at, NULL,
                   BK_FORMAT(f, "the script is too large: it reaches %d instructions",
                             BK_MAX_INSTRUCTIONS));
    bk_code_line *line = &BK_PUSH(f->c->sources, instance->lines, instance->line_count);
    *line = (bk_code_line){.code = code, .at = f->at, .cleanup = f->cleanup, .accessed = -1};
    return line;
}

void bk_emit_copy(bk_coder *f, uint32_t to, uint32_t from, uint32_t words) {
    if (to == from || words == 0) return;
    if (words == 1)
        bk_emit(f, BK_OP_MOVE, to, from, 0);
    else
        bk_emit_n(f, BK_OP_COPY, words, to, from, 0);
}

void bk_emit_jump(bk_coder *f, bk_label label) {
    bk_emit(f, BK_OP_JUMP, 0, 0, label);
}

bk_label bk_new_label(bk_coder *f) {
    bk_instance *instance = f->instance;
    if (!instance->label_count) BK_PUSH(f->c->sources, instance->labels, instance->label_count) = 0;
    BK_PUSH(f->c->sources, instance->labels, instance->label_count) = UNUSED_LABEL;
    return instance->label_count - 1;
}

void bk_place_label(bk_coder *f, bk_label label) {
    bk_instance *instance = f->instance;
    assert(label > 0 && label < instance->label_count);
    assert(instance->labels[label] >= WANTED_LABEL); /* it is placed only once */
    if (instance->labels[label] == WANTED_LABEL) f->reachable = true;
    /* A jump to the very next line does nothing. */
    const bk_code_line *last =
        instance->line_count > f->settled ? &instance->lines[instance->line_count - 1] : NULL;
    if (last && BK_OPCODE_OF(&last->code) == BK_OP_JUMP && last->code.c == label)
        instance->line_count--;
    instance->labels[label] = f->settled = instance->line_count;
}

bk_label bk_entry_label(bk_coder *f) {
    bk_label label = bk_new_label(f);
    bk_place_label(f, label);
    f->reachable = true;
    return label;
}

uint32_t bk_frame_space(bk_coder *f, uint32_t words) {
    uint32_t operand = BK_OPERAND(BK_SPACE_FRAME, f->top);
    if (f->top + words > BK_MAX_SPACE_WORDS / 2) {
        bk_error(f->c->sources, BK_E_TOO_LARGE, f->at, NULL, "the locals here take over %d words",
                 BK_MAX_SPACE_WORDS / 2);
        return operand;
    }
    f->newest = operand;
    f->high_before_newest = f->high;
    f->top += words;
    if (f->top > f->high) f->high = f->top;
    return operand;
}

uint32_t bk_constant_operand(bk_coder *f, int32_t word) {
    return bk_operand(f, bk_constant_words(&bk_type_int, &word));
}

uint32_t bk_next_line(bk_coder *f) {
    return f->settled = f->instance->line_count;
}

void bk_add_span(bk_coder *f, bk_span_kind kind, uint32_t first, const bk_node *node) {
    bk_span span = {kind, first, bk_next_line(f), node};
    /* The checker must know of a stand-in even if it is empty, or missing. */
    if (span.end_pc > first || kind == BK_SPAN_STAND_IN)
        BK_PUSH(f->c->sources, f->instance->spans, f->instance->span_count) = span;
}

static uint32_t line_of_label(const bk_instance *instance, bk_label label) {
    assert(label < instance->label_count && instance->labels[label] < instance->line_count);
    return instance->labels[label];
}

bk_instruction bk_link_instruction(const bk_instance *instance, uint32_t index, bk_instances all) {
    assert(instance->compiled && index < instance->line_count);
    const bk_code_line *line = &instance->lines[index];
    if (index == 0)
        return (bk_instruction){BK_OP_FUNCTION | instance->argument_words << 8,
                                instance->frame_words, instance->result_words, instance->symbol};
    bk_instruction in = line->code;
    bk_operand_role role = (bk_operand_role)bk_operand_roles[BK_OPCODE_OF(&in)][2];
    if (role == BK_ROLE_FN || line->becomes)
        in.c = all.items[in.c]->pc + line->becomes;
    else if (role == BK_ROLE_AHEAD || role == BK_ROLE_PC)
        in.c = instance->pc + line_of_label(instance, in.c);
    return in;
}
