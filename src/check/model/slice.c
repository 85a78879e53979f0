/* A backward dataflow, repeated until nothing changes. Locals are followed instruction by
 * instruction; a variable that tracks share matters everywhere or nowhere.
 */
#include "check/model/slice.h"

#include "check/model/native_facts.h"

#include <string.h>

typedef struct slicer {
    const bk_code_facts *code;
    const bool *reachable;
    bk_slice *slice;
    uint64_t **results; /* by function: the words of its frame that some caller reads */
    bool changed;
    /* The instruction in hand, and what is live around it. */
    uint32_t pc, frame_words;
    uint64_t *live;
    bool *used;          /* by word of its result: something needed reads it */
    uint32_t most_words; /* the room in `live` and `used` */
} slicer;

static uint32_t bit_words(uint32_t bits) {
    return bits / 64 + 1;
}

/* Flags and bits only ever go up, which is why the repetition ends. */
static void raise_flag(slicer *s, bool *flag) {
    s->changed |= !*flag;
    *flag = true;
}

static void raise_bit(slicer *s, uint64_t *bits, uint32_t index) {
    s->changed |= !bk_bit(bits, index);
    bk_set_bit(bits, index);
}

static bool is_read(const slicer *s, bk_space space, bk_kinds kinds, uint32_t offset) {
    const uint64_t *beside = s->slice->beside[s->pc];
    if (space == BK_SPACE_FRAME)
        return offset < s->frame_words &&
               (bk_bit(s->live, offset) || (beside && bk_bit(beside, offset)));
    if (space == BK_SPACE_GLOBAL) return bk_bit(s->slice->globals, offset);
    for (uint32_t type = kinds.first; space == BK_SPACE_SELF && bk_is_kind(kinds, type); type++)
        if (offset < s->code->types[type].words && bk_bit(s->slice->fields[type], offset))
            return true;
    return false;
}

static void read_word(slicer *s, bk_space space, bk_kinds kinds, uint32_t offset) {
    if (space == BK_SPACE_FRAME && offset < s->frame_words) bk_set_bit(s->live, offset);
    if (space == BK_SPACE_GLOBAL) raise_bit(s, s->slice->globals, offset);
    for (uint32_t type = kinds.first; space == BK_SPACE_SELF && bk_is_kind(kinds, type); type++)
        if (offset < s->code->types[type].words) raise_bit(s, s->slice->fields[type], offset);
}

static void read_operand(slicer *s, uint32_t operand, uint32_t word) {
    read_word(s, BK_SPACE_OF(operand), bk_kinds_at(s->code, s->pc), BK_OFFSET_OF(operand) + word);
}

static void read_all(slicer *s, bk_words words) {
    for (uint32_t i = 0; i < words.count; i++) read_operand(s, words.operand, i);
}

/* Notes in `used` which words of a result are read later, and returns whether any is. A local that
 * is overwritten here is not live before here. */
static bool write_result(slicer *s, bk_words words) {
    bk_space space = BK_SPACE_OF(words.operand);
    uint32_t offset = BK_OFFSET_OF(words.operand);
    bool any = false;
    assert(words.count <= s->most_words);
    for (uint32_t i = 0; i < words.count; i++) {
        s->used[i] = is_read(s, space, bk_kinds_at(s->code, s->pc), offset + i);
        if (s->used[i] && space == BK_SPACE_FRAME) bk_clear_bit(s->live, offset + i);
        any |= s->used[i];
    }
    return any;
}

static void add_live(slicer *s, uint32_t pc) {
    uint32_t words = bk_frame_words_at(s->code, pc);
    if (words > s->frame_words) words = s->frame_words;
    for (uint32_t i = 0; i < bit_words(words); i++) s->live[i] |= s->slice->live[pc][i];
}

static uint32_t result_words(const slicer *s, uint32_t function) {
    return s->code->at[function].b;
}

static bool takes_argument(const slicer *s, uint32_t function, uint32_t word) {
    return word < BK_N_OF(&s->code->at[function]) &&
           bk_bit(s->slice->live[function + 1], 1 + result_words(s, function) + word);
}

static void pass_arguments(slicer *s, uint32_t function, uint32_t operand, uint32_t first) {
    for (uint32_t i = 0; i < BK_N_OF(&s->code->at[function]); i++)
        if (takes_argument(s, function, i)) read_operand(s, operand, first + i);
}

/* Tells the callee which words of its result are read, and reads the arguments that it needs.
 * `operand` holds the result and then the arguments; `used` is already set for the result. */
static void call(slicer *s, uint32_t function, uint32_t operand) {
    for (uint32_t i = 0; i < result_words(s, function); i++)
        if (s->used[i]) raise_bit(s, s->results[s->code->function_of[function]], 1 + i);
    pass_arguments(s, function, operand, result_words(s, function));
}

static bool slice_call(slicer *s, const bk_instruction *in) {
    bk_words result = {BK_OPERAND(BK_SPACE_FRAME, in->a + 1), result_words(s, in->c)};
    bool needed = write_result(s, result) || s->slice->has_effect[s->code->function_of[in->c]] ||
                  s->code->keeps_calls;
    if (needed) call(s, in->c, result.operand);
    return needed;
}

static void slice_invoke(slicer *s, const bk_instruction *in) {
    bool written = false;
    bool direct = BK_OPCODE_OF(in) == BK_OP_INVOKE;
    for (uint32_t type = 0; type < (direct ? 1 : s->code->type_count); type++) {
        uint32_t function = direct ? in->c : bk_method_in(s->code, type, in->c);
        if (!function) continue;
        if (!written) write_result(s, (bk_words){in->a, result_words(s, function)});
        written = true;
        call(s, function, in->a);
    }
    read_operand(s, in->b, 0);
}

static void use_field(slicer *s, uint32_t selector, uint32_t word) {
    s->changed |= !(s->slice->messages[selector] & bk_message_bit(word));
    s->slice->messages[selector] |= bk_message_bit(word);
}

static void slice_send(slicer *s, const bk_instruction *in) {
    uint64_t fields = s->slice->messages[s->code->symbols[in->c].value];
    for (uint32_t i = 0; i < BK_N_OF(in); i++)
        if (fields & bk_message_bit(i)) read_operand(s, in->a, i);
    read_operand(s, in->b, 0);
}

static bool slice_store(slicer *s, const bk_instruction *in) {
    const bk_word_access *access = &s->code->accesses[s->pc];
    bool needed = false;
    for (uint32_t i = 0; i < BK_N_OF(in); i++) {
        bool used = false;
        for (uint32_t place = 0; place < access->places && !used; place++)
            used = is_read(s, access->space, access->kinds,
                           access->offset + place * access->stride + i);
        if (used) read_operand(s, in->b, i);
        needed |= used;
    }
    if (needed) read_operand(s, in->a, 0);
    return needed;
}

static void slice_load(slicer *s, const bk_instruction *in) {
    const bk_word_access *access = &s->code->accesses[s->pc];
    for (uint32_t i = 0; i < BK_N_OF(in); i++)
        for (uint32_t place = 0; s->used[i] && place < access->places; place++)
            read_word(s, access->space, access->kinds, access->offset + place * access->stride + i);
    read_operand(s, in->b, 0);
}

static bool slice_native(slicer *s, uint32_t native, bool used) {
    if (used && native == BK_NATIVE_bullet_get) s->slice->bullet_values = true;
    if (used && native == BK_NATIVE_variable_get) raise_flag(s, &s->slice->bullet_variables);
    if (native == BK_NATIVE_variable_set) return s->slice->bullet_variables;
    if (used && bk_native_touches_bullets(native)) raise_flag(s, &s->slice->bullets);
    return used || (s->slice->bullets && bk_native_changes_bullets(native));
}

/* A `become` goes on in another function, which then gives this one's result. */
static void share_results(slicer *s, uint32_t pc) {
    const uint64_t *own = s->results[s->code->function_of[s->pc]];
    uint32_t words = bk_frame_words_at(s->code, pc);
    for (uint32_t i = 0; i < words && i < s->frame_words; i++)
        if (bk_bit(own, i)) raise_bit(s, s->results[s->code->function_of[pc]], i);
}

static bool is_pure(bk_opcode op) {
    return bk_opcode_is(op, BK_OPCODE_PURE);
}

/* Whether an instruction with no rule of its own is needed. `used` says if its result is read. */
static bool matters(slicer *s, const bk_instruction *in, bool used) {
    bk_opcode op = BK_OPCODE_OF(in);
    switch (op) {
    case BK_OP_FIRE:
    case BK_OP_SHOOT:
        if (used) raise_flag(s, &s->slice->bullets);
        return s->slice->bullets;
    case BK_OP_TIMER_LEFT:
        if (used) raise_flag(s, &s->slice->timers);
        return used;
    case BK_OP_NOW:
        if (used) raise_flag(s, &s->slice->clock);
        return used;
    default:
        if (bk_is_test(op)) return s->slice->next_needed[s->pc + 1] != s->slice->next_needed[in->c];
        return used || !is_pure(op) || s->code->premises[s->pc];
    }
}

/* Turns what is live after an instruction into what is live before. True if it is needed. */
static bool slice_instruction(slicer *s, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    if (op == BK_OP_CALL) return slice_call(s, in);
    if (op == BK_OP_STORE) return slice_store(s, in);
    if (op == BK_OP_INVOKE || op == BK_OP_METHOD) {
        slice_invoke(s, in);
        return true;
    }
    if (op == BK_OP_ASK) return s->code->hosted[s->pc] && write_result(s, (bk_words){in->a, in->b});
    bk_operands operands = s->code->operands[s->pc];
    bool used = write_result(s, operands.written);
    if (used) s->slice->result_used[s->pc] = true;
    switch (op) {
    case BK_OP_COPY:
        for (uint32_t i = 0; i < BK_N_OF(in); i++)
            if (s->used[i]) read_operand(s, in->b, i);
        return used;
    case BK_OP_LOAD:
        if (used) slice_load(s, in);
        return used;
    case BK_OP_INDEX:
        if (!used) operands.read[0].count = 0;
        break;
    case BK_OP_DIV:
    case BK_OP_MOD:
    case BK_OP_NUM_DIV:
        if (!used && !bk_may_be_zero(s->code, in->c, 0)) return false;
        if (!used) operands.read[1].count = 0;
        break;
    case BK_OP_NATIVE:
        if (used || !bk_native_divides(BK_N_OF(in))) {
            if (!slice_native(s, BK_N_OF(in), used)) return false;
            break;
        }
        read_operand(s, in->b, operands.read[1].count - 1); /* the divisor */
        return true;
    case BK_OP_SEND:
    case BK_OP_POST: slice_send(s, in); return true;
    case BK_OP_AWAIT:
        for (uint32_t i = 1; i < BK_N_OF(in); i++)
            if (s->used[i]) use_field(s, s->code->symbols[in->c].value, i - 1);
        break;
    case BK_OP_START:
    case BK_OP_START_NEXT: pass_arguments(s, in->c, in->a, 0); return true;
    case BK_OP_POLL:
        if (!BK_N_OF(in)) return true;
        break;
    case BK_OP_EMIT: return true; /* it may fill the queue, whatever its fields */
    case BK_OP_FIRE_ACT: raise_flag(s, &s->slice->bullets); break;
    case BK_OP_LOOP: share_results(s, in->c); break;
    case BK_OP_RETURN:
        memcpy(s->live, s->results[s->code->function_of[s->pc]],
               bit_words(s->frame_words) * sizeof *s->live);
        break;
    default:
        if (!matters(s, in, used) && !s->slice->needed[s->pc]) return false;
    }
    for (int i = 0; i < 3; i++) read_all(s, operands.read[i]);
    return true;
}

/* Whether a needed instruction makes every call of its function needed. */
static bool is_effect(const slicer *s, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    bk_words written = s->code->operands[s->pc].written;
    if (written.count && BK_SPACE_OF(written.operand) != BK_SPACE_FRAME) return true;
    switch (op) {
    case BK_OP_RETURN: return false;
    case BK_OP_CALL: return s->slice->has_effect[s->code->function_of[in->c]];
    case BK_OP_STORE: return s->code->accesses[s->pc].space != BK_SPACE_FRAME;
    case BK_OP_DIV:
    case BK_OP_MOD:
    case BK_OP_NUM_DIV: return bk_may_be_zero(s->code, in->c, 0);
    case BK_OP_NATIVE:
        return bk_native_divides(BK_N_OF(in)) || bk_native_changes_bullets(BK_N_OF(in));
    default: return !is_pure(op) || s->code->premises[s->pc];
    }
}

static void visit(slicer *s, uint32_t pc, uint32_t *first_return) {
    bk_slice *slice = s->slice;
    bk_opcode op = bk_op_at(s->code, pc);
    uint32_t next[2], next_count = bk_successors(s->code, pc, next);
    bool runs = !s->reachable || s->reachable[pc];
    s->pc = pc;
    memset(s->live, 0, bit_words(s->frame_words) * sizeof *s->live);
    for (uint32_t i = 0; runs && i < next_count; i++) add_live(s, next[i]);
    if (!runs || slice_instruction(s, &s->code->at[pc])) raise_flag(s, &slice->needed[pc]);
    if (!runs || (slice->needed[pc] && is_effect(s, &s->code->at[pc])))
        raise_flag(s, &slice->has_effect[s->code->function_of[pc]]);
    if (runs && bk_opcode_is(op, BK_OPCODE_CANCELS) && bk_cleanup_at(s->code, pc))
        add_live(s, bk_cleanup_at(s->code, pc));
    for (uint32_t i = 0; i < bit_words(s->frame_words); i++) {
        s->changed |= (s->live[i] & ~slice->live[pc][i]) != 0;
        slice->live[pc][i] |= s->live[i];
    }
    if (runs && op == BK_OP_RETURN && !s->code->exits[pc]) {
        if (!*first_return) *first_return = pc;
        slice->next_needed[pc] = *first_return;
    } else if (slice->needed[pc] || s->code->exits[pc] || !next_count) {
        slice->next_needed[pc] = pc;
    } else {
        slice->next_needed[pc] = slice->next_needed[next[0]];
    }
}

/* Marks what control can come to from a function's start. That leaves out LOOKS blocks. */
static void mark_on_path(const bk_code_facts *code, const bk_function *function, bool *on_path) {
    on_path[function->pc + 1] = true;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t pc = function->pc + 1; pc < function->end_pc; pc++) {
            uint32_t next[3], count = on_path[pc] ? bk_successors(code, pc, next) : 0;
            if (on_path[pc] && bk_cleanup_at(code, pc)) next[count++] = bk_cleanup_at(code, pc);
            while (count--) {
                again |= next[count] < pc && next[count] > function->pc && !on_path[next[count]];
                on_path[next[count]] = true;
            }
        }
    }
}

static void slice_function(slicer *s, uint32_t index, const bool *on_path) {
    const bk_function *function = &s->code->program->functions[index];
    uint32_t first_return = 0;
    s->frame_words = s->code->at[function->pc].a;
    assert(s->frame_words <= s->most_words);
    for (uint32_t pc = function->end_pc; --pc > function->pc;)
        if (on_path[pc]) visit(s, pc, &first_return);
}

/* Branches share their act's locals, so a write in one may be for the sake of another. */
static void gather_live_beside(slicer *s, const bk_span *branch) {
    const bk_function *function = bk_function_of(s->code, branch->first_pc);
    uint64_t *beside = s->slice->beside[branch->first_pc];
    for (uint32_t pc = function->pc + 1; pc < function->end_pc; pc++) {
        if (bk_span_holds(branch, pc) ||
            (!s->slice->beside[pc] && bk_op_at(s->code, pc) != BK_OP_GROUP))
            continue;
        for (uint32_t i = 0; i < bit_words(s->code->at[function->pc].a); i++) {
            s->changed |= (s->slice->live[pc][i] & ~beside[i]) != 0;
            beside[i] |= s->slice->live[pc][i];
        }
    }
}

static void slice_handlers(slicer *s) {
    const bk_code_facts *code = s->code;
    for (uint32_t type = 0; type < code->type_count; type++) {
        for (uint32_t selector = 0; selector < code->image->selectors; selector++) {
            uint32_t function = bk_method_in(code, type, selector);
            for (uint32_t i = 0; function && i < BK_N_OF(&code->at[function]); i++)
                if (takes_argument(s, function, i)) use_field(s, selector, i);
        }
    }
}

/* The runtime itself reads the position of an actor that a bullet follows. */
static void read_positions(slicer *s) {
    for (uint32_t type = 0; type < s->code->type_count; type++)
        for (uint32_t word = BK_ACTOR_POS; word < BK_ACTOR_HEADER; word++)
            if (bk_realm_at(s->code, type) == BK_REALM_RULES)
                raise_bit(s, s->slice->fields[type], word);
}

static uint64_t *take_bits(bk_region *region, uint32_t bits) {
    return bk_take(region, bit_words(bits), sizeof(uint64_t));
}

static bk_slice *new_slice(bk_region *region, const bk_code_facts *code) {
    bk_slice *slice = bk_take(region, 1, sizeof *slice);
    BK_TAKE(region, slice->needed, code->count);
    BK_TAKE(region, slice->result_used, code->count);
    BK_TAKE(region, slice->next_needed, code->count + 1);
    BK_TAKE(region, slice->live, code->count);
    BK_TAKE(region, slice->has_effect, code->program->function_count);
    BK_TAKE(region, slice->fields, code->type_count);
    slice->messages = take_bits(region, code->image->selectors * 64);
    slice->globals = take_bits(region, code->image->global_words);
    for (uint32_t type = 0; type < code->type_count; type++)
        slice->fields[type] = take_bits(region, code->types[type].words);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        slice->live[pc] = take_bits(region, bk_frame_words_at(code, pc));
        slice->next_needed[pc] = pc;
    }
    BK_TAKE(region, slice->beside, code->count);
    /* An inner span comes before those around it. */
    for (uint32_t i = 0; i < code->program->span_count; i++) {
        const bk_span *span = &code->program->spans[i];
        if (span->kind != BK_SPAN_BRANCH) continue;
        uint64_t *beside = take_bits(region, bk_frame_words_at(code, span->first_pc));
        for (uint32_t pc = span->first_pc; pc < span->end_pc; pc++)
            if (!slice->beside[pc]) slice->beside[pc] = beside;
    }
    return slice;
}

static uint32_t longest_operand(const bk_code_facts *code) {
    uint32_t longest = 16;
    for (uint32_t pc = 0; pc < code->count; pc++) {
        const bk_instruction *in = &code->at[pc];
        uint32_t words = BK_OPCODE_OF(in) == BK_OP_FUNCTION ? in->a : BK_N_OF(in);
        if (words > longest) longest = words;
    }
    return longest;
}

bk_slice *bk_slice_code(bk_region *region, const bk_code_facts *code, const bool *reachable) {
    const bk_program *program = code->program;
    slicer s = {.code = code, .reachable = reachable, .slice = new_slice(region, code)};
    bk_region *scratch = bk_subregion(region);
    bool *on_path = bk_take(scratch, code->count + 1, sizeof *on_path);
    s.most_words = longest_operand(code);
    s.live = take_bits(scratch, s.most_words);
    BK_TAKE(scratch, s.used, s.most_words);
    BK_TAKE(scratch, s.results, program->function_count);
    for (uint32_t i = 0; i < program->function_count; i++) {
        s.results[i] = take_bits(scratch, code->at[program->functions[i].pc].a);
        if (program->functions[i].realm != BK_REALM_LOOKS)
            mark_on_path(code, &program->functions[i], on_path);
    }
    for (uint32_t i = 0; i < program->winnable_count; i++)
        bk_set_bit(s.results[code->function_of[program->winnable[i]]], 1);
    s.slice->bullets = code->bullets_run_acts;
    do {
        s.changed = false;
        if (code->bullets_follow && s.slice->bullets) read_positions(&s);
        for (uint32_t i = program->function_count; i-- > 0;)
            if (program->functions[i].realm != BK_REALM_LOOKS) slice_function(&s, i, on_path);
        slice_handlers(&s);
        for (uint32_t i = 0; i < program->span_count; i++)
            if (program->spans[i].kind == BK_SPAN_BRANCH)
                gather_live_beside(&s, &program->spans[i]);
    } while (s.changed);
    bk_region_close(scratch);
    return s.slice;
}
