/* Watches the VM run each instruction, and keeps for each word of the heap its source: the blank or
 * the step that its value came from. A word with no source is the same in every world that has come
 * this way.
 *
 * To pin a word is to add a test that it has the value that it has now, after which it needs no
 * source. That is always right, and only costs a step. So any word that the runtime's C code may
 * read or write is pinned first, and at an instruction that is not listed here the recipe gives up.
 */
#include "check/exhaustive/recipe.h"

#include "check/step/moves.h"
#include "runtime/arithmetic.h"
#include "runtime/natives.h"

#include <assert.h>

enum { MOST_STEPS = 512 }; /* in one move */

struct bk_recorder {
    bk_recorder_def def;
    const int32_t *heap;
    uint32_t heap_words;
    const int32_t **sources; /* by address */
    bk_numbers sourced;      /* the addresses that have had one in this move */
    bk_recipe_step **cursor; /* where the next step is, or goes */
    uint32_t steps, choices; /* so far in this move */
    bool gave_up;
    uint32_t frame, self; /* of the instruction in hand */
};

/* A word as an instruction reads it. */
typedef struct term {
    const int32_t *source;
    int32_t value;
} term;

static bk_recipe_step *new_step(const bk_recorder *r, uint32_t kind) {
    bk_recipe_step *step = bk_take(r->def.region, 1, sizeof *step);
    step->kind = kind;
    step->b = &step->constants[0];
    step->c = &step->constants[1];
    return step;
}

static void give_up(bk_recorder *r) {
    if (!r->gave_up) *r->cursor = new_step(r, BK_STEP_GIVE_UP);
    r->gave_up = true;
}

static bool reads(const bk_recipe_step *step, int which, term wanted) {
    const int32_t *operand = which ? step->c : step->b, *constant = &step->constants[which];
    return wanted.source ? operand == wanted.source
                         : operand == constant && *constant == wanted.value;
}

/* The step at the cursor, which is added unless an earlier move came this way. NULL after giving
 * up. */
static bk_recipe_step *take_step(bk_recorder *r, uint32_t kind, term b, term c) {
    if (++r->steps > MOST_STEPS) give_up(r);
    if (r->gave_up) return NULL;
    bk_recipe_step *step = *r->cursor;
    if (!step) {
        step = *r->cursor = new_step(r, kind);
        step->constants[0] = b.value;
        step->constants[1] = c.value;
        if (b.source) step->b = b.source;
        if (c.source) step->c = c.source;
    }
    if (step->kind == kind && reads(step, 0, b) && reads(step, 1, c)) return step;
    assert(step->kind == BK_STEP_GIVE_UP);
    give_up(r);
    return NULL;
}

static void go_on(bk_recorder *r, bk_recipe_step *step, bool to_next) {
    if (step) r->cursor = to_next ? &step->next : &step->other;
}

static void test(bk_recorder *r, uint32_t kind, term b, term c) {
    if (!b.source && !c.source) return;
    go_on(r, take_step(r, kind, b, c),
          kind == BK_STEP_EQUAL ? b.value == c.value : b.value < c.value);
}

/* Makes a chain of tests, one for each value that has come this way. */
static void test_for_value(bk_recorder *r, term word) {
    for (bool found = false; !found && !r->gave_up;) {
        const bk_recipe_step *step = *r->cursor;
        int32_t value = step && step->kind == BK_STEP_EQUAL ? *step->c : word.value;
        test(r, BK_STEP_EQUAL, word, (term){NULL, value});
        found = value == word.value;
    }
}

static void test_range(bk_recorder *r, term value, int32_t low, int32_t high) {
    if (!value.source) return;
    bk_recipe_step *step = take_step(r, BK_STEP_WITHIN, value, (term){NULL, high});
    if (step) step->constants[0] = low;
    go_on(r, step, value.value >= low && value.value <= high);
}

static term calculate(bk_recorder *r, bk_opcode op, term b, term c) {
    if (bk_divides(op)) test(r, BK_STEP_EQUAL, c, (term){NULL, 0});
    if (bk_divides(op) && !c.value) return c; /* the move faults */
    term result = {NULL, bk_calculate(op, b.value, c.value)};
    bk_recipe_step *step = b.source || c.source ? take_step(r, op, b, c) : NULL;
    if (!step) return result;
    go_on(r, step, true);
    step->result = result.value;
    result.source = &step->result;
    return result;
}

/* ---- Words ---- */

static bool is_in_heap(bk_recorder *r, uint32_t address, uint32_t count) {
    if (address >= r->heap_words || count > r->heap_words - address) give_up(r);
    return !r->gave_up;
}

static term term_at(bk_recorder *r, uint32_t address) {
    if (!is_in_heap(r, address, 1)) return (term){0};
    term word = {r->sources[address], r->heap[address]};
    bool is_stale = word.source && *word.source != word.value; /* by a write that was not seen */
    assert(!is_stale);
    if (is_stale) give_up(r);
    return word;
}

static void set_source(bk_recorder *r, uint32_t address, const int32_t *source) {
    if (!is_in_heap(r, address, 1)) return;
    if (source && !r->sources[address]) BK_APPEND(r->def.runner->region, r->sourced) = address;
    r->sources[address] = source;
}

/* It goes by the source's value, so it may come just after C code has written the word. */
static void pin(bk_recorder *r, uint32_t address, uint32_t count) {
    for (uint32_t i = 0; i < count && is_in_heap(r, address, count); i++) {
        const int32_t *source = r->sources[address + i];
        if (source) test_for_value(r, (term){source, *source});
        r->sources[address + i] = NULL;
    }
}

static void forget(bk_recorder *r, uint32_t address, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) set_source(r, address + i, NULL);
}

static uint32_t address_of(const bk_recorder *r, uint32_t operand) {
    return bk_address_at(operand, r->frame, r->self);
}

static bool is_constant(uint32_t operand) {
    return BK_SPACE_OF(operand) == BK_SPACE_CONST;
}

static term term_of(bk_recorder *r, uint32_t operand) {
    if (!is_constant(operand)) return term_at(r, address_of(r, operand));
    return (term){NULL, r->def.runner->machine->constants[BK_OFFSET_OF(operand)]};
}

static void pin_operand(bk_recorder *r, bk_words words) {
    if (words.count && !is_constant(words.operand))
        pin(r, address_of(r, words.operand), words.count);
}

/* The heap address that a LOAD or a STORE reaches. */
static uint32_t address_in(bk_recorder *r, uint32_t operand, uint32_t offset) {
    pin_operand(r, (bk_words){operand, 1});
    return (uint32_t)term_of(r, operand).value + offset;
}

/* Upward, as the VM does. */
static void copy_words(bk_recorder *r, uint32_t to, uint32_t from, uint32_t count) {
    for (uint32_t i = 0; i < count && is_in_heap(r, from, count); i++)
        set_source(r, to + i, r->sources[from + i]);
}

static void copy_operand(bk_recorder *r, uint32_t to, uint32_t operand, uint32_t count) {
    if (is_constant(operand))
        forget(r, to, count);
    else
        copy_words(r, to, address_of(r, operand), count);
}

/* ---- Instructions ---- */

/* Whether all that it does to the script's numbers is to read and write its own operands. */
static bool keeps_to_operands(const bk_instruction *in) {
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_NATIVE: return BK_N_OF(in) < BK_FIRST_BULLET_NATIVE;
    case BK_OP_START:
    case BK_OP_START_NEXT: return BK_N_OF(in) == 0;
    case BK_OP_NOP:
    case BK_OP_JUMP:
    case BK_OP_LOOP:
    case BK_OP_FAULT:
    case BK_OP_ADDRESS:
    case BK_OP_FIELD:
    case BK_OP_INDEX:
    case BK_OP_LOAD_CONST:
    case BK_OP_LIVE:
    case BK_OP_FIRST:
    case BK_OP_COUNT:
    case BK_OP_NEXT:
    case BK_OP_DESPAWN:
    case BK_OP_PAUSE:
    case BK_OP_INPUT_SET:
    case BK_OP_STOP:
    case BK_OP_RUNNING:
    case BK_OP_WAIT:
    case BK_OP_WAIT_FOREVER:
    case BK_OP_MARK:
    case BK_OP_POLL:
    case BK_OP_AWAIT:
    case BK_OP_BRANCH:
    case BK_OP_GROUP:
    case BK_OP_JOIN:
    case BK_OP_CANCEL:
    case BK_OP_END:
    case BK_OP_UNWIND:
    case BK_OP_LOOKS:
    case BK_OP_STAND_IN:
    case BK_OP_RANDOM:
    case BK_OP_PICK:
    case BK_OP_ENTER:
    case BK_OP_PRINT:
    case BK_OP_FINISH:
    case BK_OP_TIMER_START:
    case BK_OP_TIMER_LEFT:
    case BK_OP_FILTER:
    case BK_OP_FILTERED:
    /* These also copy words to the stack or to an AWAIT, where no word has a source. */
    case BK_OP_SEND:
    case BK_OP_POST: return true;
    case BK_OP_INVOKE:
    case BK_OP_METHOD: return !BK_N_OF(in) || BK_SPACE_OF(in->a) == BK_SPACE_FRAME;
    default: return false;
    }
}

static void pin_operands(bk_recorder *r, const bk_instruction *in) {
    bk_operands operands = bk_operands_of(in);
    bk_opcode op = BK_OPCODE_OF(in);
    for (int i = 0; i < 3; i++) pin_operand(r, operands.read[i]);
    if (bk_operand_roles[op][0] == BK_ROLE_TRACKS)
        forget(r, address_of(r, in->a), BK_N_OF(in) * BK_TRACK_WORDS);
    else if (op == BK_OP_INVOKE || op == BK_OP_METHOD)
        pin_operand(r, operands.written);
    else if (operands.written.count)
        forget(r, address_of(r, operands.written.operand), operands.written.count);
}

/* C code writes the arguments of a call on the stack, and reads its result. */
static void follow_stack(bk_recorder *r, const bk_instruction *in, uint32_t pc) {
    const bk_machine *m = r->def.runner->machine;
    uint32_t function = m->running->function;
    if (!function || function == BK_CLEANUP || r->frame != m->running->track + BK_TRACK_WORDS)
        return;
    const bk_instruction *head = &m->listing[function];
    if (pc == function + 1) pin(r, r->frame, 1 + head->b + BK_N_OF(head));
    if (BK_OPCODE_OF(in) != BK_OP_RETURN) return;
    pin(r, r->frame + 1, head->b);
    forget(r, r->frame, head->a);
}

static void follow_instruction(bk_recorder *r, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    uint32_t a = address_of(r, in->a), n = BK_N_OF(in);
    switch (op) {
    case BK_OP_MOVE: copy_operand(r, a, in->b, 1); break;
    case BK_OP_COPY: copy_operand(r, a, in->b, n); break;
    case BK_OP_ZERO: forget(r, a, n); break;
    case BK_OP_LOAD: copy_words(r, a, address_in(r, in->b, in->c), n); break;
    case BK_OP_STORE: copy_operand(r, address_in(r, in->a, in->c), in->b, n); break;
    case BK_OP_CALL: forget(r, r->frame + in->a, 1); break;
    case BK_OP_RETURN: break;
    case BK_OP_EMIT: /* nothing reads its fields, but that of an extern act writes a word */
        if (r->def.runner->machine->symbols[in->c].value != BK_EVENT_PLAIN) give_up(r);
        break;
    case BK_OP_CHECK: test_range(r, term_of(r, in->a), (int32_t)in->b, (int32_t)in->c); break;
    case BK_OP_JUMP_EQ:
    case BK_OP_JUMP_NE: test(r, BK_STEP_EQUAL, term_of(r, in->a), term_of(r, in->b)); break;
    case BK_OP_JUMP_LT: test(r, BK_STEP_LESS, term_of(r, in->a), term_of(r, in->b)); break;
    case BK_OP_JUMP_LE: test(r, BK_STEP_LESS, term_of(r, in->b), term_of(r, in->a)); break;
    case BK_OP_FOR: {
        term limit = term_of(r, in->b);
        term counter = calculate(r, BK_OP_ADD, term_of(r, in->a), (term){NULL, 1});
        set_source(r, a, counter.source);
        test(r, BK_STEP_LESS, counter, a == address_of(r, in->b) ? counter : limit);
        break;
    }
    default:
        if (bk_opcode_is(op, BK_OPCODE_ARITHMETIC))
            set_source(r, a, calculate(r, op, term_of(r, in->b), term_of(r, in->c)).source);
        else if (keeps_to_operands(in))
            pin_operands(r, in);
        else
            give_up(r);
    }
}

/* A choice is a chain of steps, one for each option but the last. */
static void follow_choices(bk_recorder *r) {
    const bk_runner *runner = r->def.runner;
    if (runner->sampled || runner->chosen > BK_MOST_RECIPE_CHOICES) give_up(r);
    for (; r->choices < runner->chosen && !r->gave_up; r->choices++) {
        const bk_choice *choice = &runner->choices.items[r->choices];
        uint32_t steps = r->steps;
        for (uint32_t option = 0; option <= choice->value && option < choice->last; option++) {
            r->steps = steps;
            go_on(r, take_step(r, BK_STEP_CHOICE, (term){0}, (term){0}), option == choice->value);
        }
    }
}

static void watch(void *context, const bk_instruction *in, uint32_t pc, uint32_t frame,
                  uint32_t self) {
    bk_recorder *r = context;
    follow_choices(r);
    if (r->gave_up) return;
    r->frame = frame;
    r->self = self;
    follow_stack(r, in, pc);
    /* A hosted one comes as a NOP, with its answer in place. */
    const bk_instruction *written = &r->def.runner->machine->listing[pc];
    if (BK_OPCODE_OF(written) == BK_OP_ASK)
        pin_operand(r, (bk_words){written->a, written->b});
    else
        follow_instruction(r, in);
}

/* ---- Moves ---- */

static const int32_t **list_values(bk_recorder *r, const bk_outline *outline) {
    const int32_t **values = bk_take(r->def.region, outline->blanks.count, sizeof *values);
    for (uint32_t i = 0; i < outline->blanks.count; i++) {
        term word = term_at(r, outline->blanks.items[i].address);
        values[i] = word.source ? word.source
                                : bk_take_copy(r->def.region, &word.value, 1, sizeof word.value);
    }
    return values;
}

static void end_move(bk_recorder *r, bk_move_result result) {
    const bk_runner *runner = r->def.runner;
    const bk_outline *outline = r->def.found;
    const bk_recipe *recipe = NULL;
    follow_choices(r);
    if (result == BK_MOVE_FAULTED || runner->left_model) give_up(r);
    if (result == BK_MOVED && !r->gave_up && !(recipe = r->def.find(r->def.context))) give_up(r);
    for (uint32_t i = 0; recipe && i < outline->fixed.count; i++)
        pin(r, outline->fixed.items[i], 1);
    uint32_t kind = result == BK_MOVE_VOID ? BK_STEP_NO_MOVE : BK_STEP_OUTCOME;
    bk_recipe_step *step = take_step(r, kind, (term){0}, (term){0});
    if (!step || step->outcome || result == BK_MOVE_VOID) return;
    bk_recipe_outcome outcome = {
        result, bk_take_copy(r->def.region, runner->fates, runner->before.count, 1), recipe,
        recipe ? list_values(r, outline) : NULL};
    step->outcome = bk_take_copy(r->def.region, &outcome, 1, sizeof outcome);
}

static void begin_move(bk_recorder *r, bk_recipe *recipe) {
    bk_runner *runner = r->def.runner;
    bk_load_filled(runner, recipe, r->def.blanks);
    runner->sampled = runner->left_model = r->gave_up = false;
    r->steps = r->choices = 0;
    r->cursor = &recipe->first;
    while (r->sourced.count) r->sources[r->sourced.items[--r->sourced.count]] = NULL;
    for (uint32_t i = 0; i < recipe->outline.blanks.count; i++)
        set_source(r, recipe->outline.blanks.items[i].address, &r->def.blanks[i]);
}

void bk_record_moves(bk_recorder *recorder, bk_recipe *recipe) {
    bk_runner *runner = recorder->def.runner;
    uint32_t runs = 0;
    runner->choices.count = 0;
    do {
        begin_move(recorder, recipe);
        if (++runs > BK_MOST_RECIPE_MOVES)
            give_up(recorder);
        else
            end_move(recorder, bk_make_move(runner));
    } while (!recorder->gave_up && bk_turn_odometer(runner));
}

void bk_load_filled(bk_runner *runner, const bk_recipe *recipe, const int32_t *values) {
    bk_load_world(runner, recipe->world);
    for (uint32_t i = 0; i < recipe->outline.blanks.count; i++)
        runner->machine->heap[recipe->outline.blanks.items[i].address] = values[i];
}

bk_recorder *bk_new_recorder(bk_recorder_def def) {
    const bk_machine *m = def.runner->machine;
    bk_recorder *recorder = bk_take(def.runner->region, 1, sizeof *recorder);
    recorder->def = def;
    recorder->heap = m->heap;
    recorder->heap_words = m->heap_limit;
    BK_TAKE(def.runner->region, recorder->sources, recorder->heap_words);
    bk_watch_instructions(def.runner, watch, recorder);
    return recorder;
}
