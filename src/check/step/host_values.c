/* The values that a host chooses: of its inputs, of the fields that it posts, and of its answers.
 */
#include "check/step/runner.h"

#include "check/step/samples.h"
#include "runtime/actors.h"
#include "runtime/fixed.h"
#include "runtime/host.h"

/* A value that is being chosen, word by word. */
typedef struct wanted {
    bk_runner *runner;
    bk_id id;
    int32_t *words;
    const uint64_t *read; /* the words that matter, from the bit `first` on */
    uint32_t first, last_bit;
} wanted;

static bool matters(const wanted *w, uint32_t word) {
    uint32_t bit = w->first + word;
    return bk_bit(w->read, bit < w->last_bit ? bit : w->last_bit);
}

BK_ALWAYS_INLINE uint32_t pick(const wanted *w, uint32_t word, uint32_t last) {
    if (!matters(w, word)) return 0;
    if (last >= BK_MAX_TRIED_OPTIONS) w->runner->sampled_input = w->id;
    return bk_make_choice(w->runner, BK_CHOOSE_VALUE, w->id << 8 ^ word, last, 0);
}

static int32_t sample(const wanted *w, uint32_t word, uint32_t usual, bool evenly) {
    return bk_sample_number(w->runner, w->id, pick(w, word, BK_LAST_SEED), usual, evenly);
}

static int32_t choose_int(const wanted *w, uint32_t word, const bk_type *type) {
    enum { USUAL = 1000 };
    if (type->low == INT32_MIN && type->high == INT32_MAX) return sample(w, word, USUAL, false);
    /* Count from the value nearest zero, so that choice 0 is the quiet one. */
    uint32_t last = (uint32_t)type->high - (uint32_t)type->low;
    uint32_t zero = (uint32_t)bk_clamp(0, type->low, type->high) - (uint32_t)type->low;
    uint64_t offset = ((uint64_t)zero + pick(w, word, last)) % ((uint64_t)last + 1);
    return bk_wrap_add(type->low, (int32_t)(uint32_t)offset);
}

/* An input is set before the frame, however late it is chosen, so it cannot name an actor that is
 * new in this move. An answer is given as it is asked for, and can. */
static int32_t choose_actor(const wanted *w, uint32_t word, const bk_type *type) {
    const bk_machine *m = w->runner->machine;
    bool is_answer = w->runner->model->code->symbols[w->id].kind == BK_EXTERN_FN;
    uint32_t newest = is_answer ? UINT32_MAX : w->runner->old_actors;
    bk_kinds kinds = {(uint32_t)type->low, (uint32_t)(type->high - type->low + 1)};
    uint32_t count = 0;
    for (uint32_t pass = 0; pass < 2; pass++) {
        uint32_t chosen = pass ? pick(w, word, count) : 0;
        count = 0;
        BK_EACH_ACTOR(m, actor) {
            bool known = (uint32_t)m->heap[actor + BK_ACTOR_NUMBER] <= newest;
            if (known && bk_is_kind(kinds, bk_type_index_of(m, actor)) && ++count == chosen)
                return m->heap[actor + BK_ACTOR_HANDLE];
        }
    }
    return 0;
}

static void choose_value(const wanted *w, uint32_t word, const bk_type *type);

static void choose_fields(const wanted *w, uint32_t word, const bk_field *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) choose_value(w, word + fields[i].offset, fields[i].type);
}

static void choose_case(const wanted *w, uint32_t word, const bk_type *type) {
    bool any = false;
    for (uint32_t i = 0; i < type->words; i++) {
        any |= matters(w, word + i);
        w->words[word + i] = 0;
    }
    uint32_t which = bk_make_choice(w->runner, BK_CHOOSE_VALUE, w->id << 8 ^ word,
                                    any ? type->case_count - 1 : 0, 0);
    w->words[word] = (int32_t)which;
    choose_fields(w, word, type->cases[which].fields, type->cases[which].field_count);
}

static void choose_vector(const wanted *w, uint32_t word, const bk_type *type) {
    uint32_t axis = 0;
    while (axis + 1 < type->words && !matters(w, word + axis)) axis++;
    uint32_t seed = pick(w, word + axis, BK_LAST_SEED);
    bk_sample_vector(w->runner, w->id, seed, w->words + word, type->words);
}

static bool leave_to_driver(const wanted *w, uint32_t word, const bk_type *type) {
    const bk_driver *driver = &w->runner->driver;
    bool is_number = type->kind == BK_TYPE_INT || type->kind == BK_TYPE_NUM ||
                     type->kind == BK_TYPE_ANGLE || type->kind == BK_TYPE_VECTOR ||
                     type->kind == BK_TYPE_BOOL;
    if (!driver->choose_number || !is_number) return false;
    for (uint32_t i = 0; i < type->words; i++)
        w->words[word + i] = driver->choose_number(driver->context, w->id, type, i);
    return true;
}

/* Chooses a value that is one of a few, as most are. False if it is not of that kind. */
BK_ALWAYS_INLINE bool choose_among_few(const wanted *w, uint32_t word, const bk_type *type) {
    const bk_numbers *classes = &w->runner->model->classes[w->id];
    if (classes->count)
        w->words[word] = (int32_t)classes->items[pick(w, word, classes->count - 1)];
    else if (type->kind == BK_TYPE_BOOL)
        w->words[word] = (int32_t)pick(w, word, 1);
    else if (type->kind == BK_TYPE_ENUM && type->words == 1)
        w->words[word] = (int32_t)pick(w, word, type->case_count - 1);
    else
        return false;
    return true;
}

static void choose_value(const wanted *w, uint32_t word, const bk_type *type) {
    int32_t *value = &w->words[word];
    if (leave_to_driver(w, word, type) || choose_among_few(w, word, type)) return;
    switch (type->kind) {
    case BK_TYPE_INT: *value = choose_int(w, word, type); break;
    case BK_TYPE_NUM: *value = sample(w, word, 1000U * BK_ONE, false); break;
    case BK_TYPE_ANGLE: *value = sample(w, word, UINT32_MAX, true); break;
    case BK_TYPE_ACTOR: *value = choose_actor(w, word, type); break;
    case BK_TYPE_ENUM: choose_case(w, word, type); break;
    case BK_TYPE_VECTOR: choose_vector(w, word, type); break;
    case BK_TYPE_STRUCT: choose_fields(w, word, type->fields, type->field_count); break;
    case BK_TYPE_ARRAY:
        for (uint32_t i = 0; i < type->length; i++)
            choose_value(w, word + i * type->element->words, type->element);
        break;
    default: /* a text or a table: only the empty one is tried */
        *value = 0;
        if (!matters(w, word)) break;
        w->runner->sampled = true;
        w->runner->sampled_input = w->id;
    }
}

BK_ALWAYS_INLINE void choose_input(bk_runner *runner, uint32_t actor, bk_id id) {
    const bk_model *model = runner->model;
    const bk_machine *m = runner->machine;
    uint32_t offset = BK_OFFSET_OF(model->code->symbols[id].value);
    for (uint32_t i = 0; i < runner->inputs_set.count; i++)
        if (runner->inputs_set.items[i] == actor + offset) return;
    /* The host has had no chance to set the inputs of an actor that is new. */
    if (actor && (uint32_t)m->heap[actor + BK_ACTOR_NUMBER] > runner->old_actors) return;
    BK_APPEND(runner->region, runner->inputs_set) = actor + offset;
    const uint64_t *read =
        actor ? model->slice->fields[bk_type_index_of(m, actor)] : model->slice->globals;
    const bk_type *type = model->code->program->symbol_types[id];
    wanted w = {runner, id, m->heap + actor + offset, read, offset, UINT32_MAX};
    if (runner->driver.choose_number || !choose_among_few(&w, 0, type)) choose_value(&w, 0, type);
    if (m->hooks.observe) bk_tell_input(m, actor, id);
}

static void choose_inputs_at(bk_runner *runner, uint32_t address, uint32_t count) {
    const bk_code_facts *code = runner->model->code;
    const bk_id *inputs = runner->model->host->global_inputs;
    uint32_t actor = 0, end = code->image->global_words;
    for (uint32_t type = 0; address >= end && type < code->type_count; type++) {
        const bk_actor_type *pool = &code->types[type];
        if (address - pool->pool >= pool->capacity * pool->words) continue;
        actor = address - (address - pool->pool) % pool->words;
        end = actor + pool->words;
        inputs = runner->model->host->field_inputs[type];
    }
    for (; count && address < end; address++, count--)
        if (inputs[address - actor]) choose_input(runner, actor, inputs[address - actor]);
}

BK_NEVER_INLINE void choose_inputs_read(bk_runner *runner, uint32_t pc, uint32_t frame,
                                        uint32_t self) {
    const bk_instruction *in = &runner->model->code->at[pc];
    if (BK_OPCODE_OF(in) == BK_OP_LOAD) {
        uint32_t address = (uint32_t)runner->machine->heap[bk_address_at(in->b, frame, self)];
        choose_inputs_at(runner, address + in->c, BK_N_OF(in));
        return;
    }

    for (int i = 0; i < 3; i++) {
        bk_words read = runner->model->code->operands[pc].read[i];
        if (read.count && BK_SPACE_OF(read.operand) != BK_SPACE_FRAME &&
            BK_SPACE_OF(read.operand) != BK_SPACE_CONST)
            choose_inputs_at(runner, bk_address_at(read.operand, frame, self), read.count);
    }
}

void bk_choose_inputs(bk_runner *runner, uint32_t pc, uint32_t frame, uint32_t self) {
    bk_id lone = runner->model->lone_inputs[pc];
    if (lone)
        choose_input(runner, 0, lone);
    else
        choose_inputs_read(runner, pc, frame, self);
}

void bk_choose_answer(bk_runner *runner, uint32_t pc, uint32_t frame, uint32_t self) {
    const bk_model *model = runner->model;
    const bk_instruction *ask = &model->code->at[pc];
    const bk_machine *m = runner->machine;
    int32_t *answer = m->heap + bk_address_at(ask->a, frame, self);
    wanted w = {runner,    ask->c, answer, model->slice->live[pc + 1], BK_OFFSET_OF(ask->a),
                UINT32_MAX};
    choose_value(&w, 0, model->code->program->symbol_types[ask->c]);
    bk_tell(m, BK_NOTE_ANSWER, ask->c, bk_handle_of(m, self), answer, ask->b);
}

const int32_t *bk_choose_fields(bk_runner *runner, bk_id message) {
    const bk_code_facts *code = runner->model->code;
    const bk_symbol *symbol = &code->symbols[message];
    wanted w = {runner, message, runner->fields, &runner->model->slice->messages[symbol->value],
                0,      63};
    if (symbol->words) choose_value(&w, 0, code->program->symbol_types[message]);
    return runner->fields;
}
