/* From a summary to the machine's world, and back.
 *
 * Unlike a key of step/, this one has each actor's address. A counter is known by its address, and
 * must be the same one at both ends of an edge.
 */
#include "check/summary/internal.h"

#include "runtime/actors.h"

#include <string.h>

/* In a key, this comes before the two ends of a region. */
#define REGION 0x80000001U

static uint32_t variable_quantity(bk_summarizer *s, bk_space space, uint32_t type, uint32_t pc,
                                  uint32_t offset) {
    const bk_program *program = s->code->program;
    for (uint32_t i = program->variable_count; i--;) {
        const bk_variable *variable = &program->variables[i];
        uint32_t part = offset - BK_OFFSET_OF(variable->operand);
        if (BK_SPACE_OF(variable->operand) != space || part >= variable->type->words) continue;
        bool in_scope = space == BK_SPACE_FRAME
                            ? pc >= variable->first_pc && pc < variable->end_pc
                            : variable->owner < 0 ||
                                  bk_is_kind(bk_family(s->code, (uint32_t)variable->owner), type);
        if (in_scope) return bk_number_quantity(s->quantities, BK_QUANTITY_VARIABLE, i, part);
    }
    uint32_t owner = space == BK_SPACE_FRAME ? bk_function_of(s->code, pc)->pc : 0;
    return bk_number_quantity(s->quantities, BK_QUANTITY_TEMPORARY, owner, offset);
}

static uint32_t *number_layout(bk_summarizer *s, const bk_key_layout *layout, bk_space space,
                               uint32_t type, uint32_t pc) {
    uint32_t *numbers = bk_take(s->region, layout->count, sizeof *numbers);
    for (uint32_t i = 0; i < layout->count; i++)
        numbers[i] = variable_quantity(s, space, type, pc, layout->words[i] >> 1);
    return numbers;
}

void bk_number_key_words(bk_summarizer *s) {
    s->global_quantities = number_layout(s, &s->model->globals, BK_SPACE_GLOBAL, 0, 0);
    BK_TAKE(s->region, s->field_quantities, s->code->type_count);
    for (uint32_t type = 0; type < s->code->type_count; type++)
        s->field_quantities[type] =
            number_layout(s, &s->model->fields[type], BK_SPACE_SELF, type, 0);
    BK_TAKE(s->region, s->frame_quantities, s->code->count + 1);
}

static const uint32_t *frame_quantities(bk_summarizer *s, uint32_t resume) {
    uint32_t site = bk_op_at(s->code, resume - 1) == BK_OP_FUNCTION ? resume : resume - 1;
    if (!s->frame_quantities[resume])
        s->frame_quantities[resume] =
            number_layout(s, &s->model->frames[resume], BK_SPACE_FRAME, 0, site);
    return s->frame_quantities[resume];
}

void bk_load_summary(bk_summarizer *s, const bk_summary *from) {
    bk_run *run = &s->run;
    bk_load_world(s->runner, from->world);
    s->from = from;
    s->next_actor = from->next_actor;
    s->runner->must_step = from->next_actor != 0;
    bk_mark_open_calls(s);
    s->before.count = 0;
    for (uint32_t i = 0; i < from->cell_count; i++) {
        const bk_cell *cell = &from->cells[i];
        bk_unknown_kind kind =
            cell->form == BK_CELL_FORGOTTEN ? BK_UNKNOWN_VAGUE : BK_UNKNOWN_COUNTER;
        bk_sum value = bk_new_unknown(run, kind, (bk_bounds64){cell->low, cell->high},
                                      bk_blame_quantity(cell->quantity));
        BK_APPEND(s->region, s->before) = value;
        s->cell_before[cell->address] = i + 1;
        s->machine->heap[cell->address] =
            cell->form == BK_CELL_WAIT ? bk_timed_wake(run, value) : bk_word_of_sum(run, value);
    }
}

typedef struct finder {
    bk_summarizer *s;
    uint32_t fact_count; /* those from the move's own tests, not from dividing into regions */
} finder;

static void put(bk_summarizer *s, uint32_t word) {
    BK_APPEND(s->region, s->key) = word;
}

static void put_region(bk_summarizer *s, bk_bounds64 region) {
    if (region.low != region.high || (uint32_t)region.low == REGION) {
        put(s, REGION);
        put(s, (uint32_t)region.high);
    }
    put(s, (uint32_t)region.low);
}

static void add_cell(bk_summarizer *s, uint32_t address, uint32_t quantity, bk_cell_form form,
                     bk_bounds64 region, bk_sum value) {
    BK_APPEND(s->region, s->cells) =
        (bk_cell){address, quantity, form, (int32_t)region.low, (int32_t)region.high, {0, 0}};
    BK_APPEND(s->region, s->after) = value;
    s->cell_after[address] = s->cells.count;
}

static bool is_unchanged(const bk_summarizer *s, uint32_t address, const bk_sum *value) {
    bk_sum before = bk_simplify(&s->run, s->before.items[s->cell_before[address] - 1]);
    return bk_same_sum(&before, value);
}

/* A region should end wherever a test of the value changes its answer, and a constant that takes
 * the place of a rough value, as a floor or a fresh start does, should have one to itself. An
 * initial value is no fresh start: its region would only double the worlds. */
static void learn_cuts(const finder *f, uint32_t address, bk_quantity *quantity,
                       const bk_sum *value) {
    bk_summarizer *s = f->s;
    const bk_cell *was = bk_cell_before(s, address);
    if (!value->count && was && was->low != was->high && s->from->world->phase.begun &&
        bk_quantity_at(s, was->quantity) == quantity && !is_unchanged(s, address, value)) {
        bk_add_cut(s->quantities, quantity, value->constant);
        bk_add_cut(s->quantities, quantity, value->constant + 1);
    }
    for (uint32_t i = 0; value->count && i < f->fact_count; i++) {
        bk_sum fact = bk_simplify(&s->run, s->run.facts.items[i]);
        int sign = bk_parallel_sums(value, &fact);
        if (sign)
            bk_add_cut(s->quantities, quantity,
                       value->constant - sign * fact.constant + (sign > 0));
    }
}

static bk_bounds64 find_region(bk_summarizer *s, bk_quantity *quantity, bk_sum value) {
    bk_bounds64 region = {INT32_MIN, INT32_MAX};
    for (uint32_t i = 0; i < quantity->cut_count && region.high == INT32_MAX; i++) {
        if (bk_at_most(&s->run, value, (int64_t)quantity->cuts[i] - 1))
            region.high = (int64_t)quantity->cuts[i] - 1;
        else
            region.low = quantity->cuts[i];
    }
    bk_see_values(s->quantities, quantity, bk_word_bounds(&s->run, value));
    if (region.low < quantity->seen.low) region.low = quantity->seen.low;
    if (region.high > quantity->seen.high) region.high = quantity->seen.high;
    if (region.low > region.high && !s->run.trouble) s->run.trouble = BK_RUN_INFEASIBLE;
    return region;
}

/* Forks until a value that is to be exact is, unless it has too many. */
static bk_sum make_exact(bk_summarizer *s, bk_quantity *quantity, bk_sum value) {
    bool while_few = quantity->precision == BK_EXACT_WHILE_FEW;
    if (value.count) {
        bk_bounds64 bounds = bk_bounds_of(&s->run, value);
        if (bounds.high - bounds.low < (while_few ? BK_FEW_VALUES : BK_MOST_TRIED_VALUES))
            value = bk_constant_sum(bk_single_value(&s->run, value));
    }
    if (while_few && value.count) bk_set_precision(s->quantities, quantity, BK_FORGOTTEN);
    if (while_few && !value.count) bk_count_value(s->quantities, quantity, (int32_t)value.constant);
    return value;
}

static void put_number(const finder *f, uint32_t address, uint32_t number) {
    bk_summarizer *s = f->s;
    bk_quantity *quantity = bk_quantity_at(s, number);
    int32_t *word = &s->machine->heap[address];
    bk_sum value = bk_sum_of_word(&s->run, *word);
    if (quantity->precision == BK_EXACT || quantity->precision == BK_EXACT_WHILE_FEW)
        value = make_exact(s, quantity, value);
    if (quantity->precision == BK_FORGOTTEN) {
        bk_see_values(s->quantities, quantity, bk_word_bounds(&s->run, value));
        add_cell(s, address, number, BK_CELL_FORGOTTEN, quantity->seen, value);
        return;
    }
    bk_bounds64 region = {value.constant, value.constant};
    if (value.count || quantity->precision == BK_IN_REGIONS) {
        if (bk_depends_on(&s->run, value, BK_UNKNOWN_PLAYERS)) value = bk_hand_over(&s->run, value);
        if (quantity->kind != BK_QUANTITY_PAUSE) learn_cuts(f, address, quantity, &value);
        region = find_region(s, quantity, value);
    }
    /* Summaries with one key must have the same counters, or a rise could go unreported between an
     * edge and the next. So an exact quantity with one value left is never a counter. */
    if (region.low != region.high || quantity->precision == BK_IN_REGIONS) {
        add_cell(s, address, number, BK_CELL_COUNTER, region, value);
    } else {
        bk_see_values(s->quantities, quantity, region);
        *word = (int32_t)region.low;
        /* A value that looks like a tag has to be put in afresh by each run. */
        if (bk_is_tagged(&s->run, *word))
            add_cell(s, address, number, BK_CELL_FORGOTTEN, region, value);
    }
    put_region(s, region);
}

/* Most words are exact, and have a value that teaches nothing new. */
static bool is_settled(const bk_summarizer *s, const bk_quantity *quantity, int32_t word) {
    bool is_known = quantity->precision == BK_EXACT
                        ? word >= quantity->plain.low && word <= quantity->plain.high
                        : quantity->precision == BK_EXACT_WHILE_FEW &&
                              word == quantity->plain.low && quantity->value_count;
    return is_known && !bk_is_tagged(&s->run, word);
}

static void put_words(const finder *f, const bk_key_layout *layout, const uint32_t *quantities,
                      uint32_t base) {
    bk_summarizer *s = f->s;
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t address = base + (layout->words[i] >> 1);
        int32_t word = s->machine->heap[address];
        if (s->visited[address] == s->visit) continue; /* branches share a frame */
        s->visited[address] = s->visit;
        if (is_settled(s, bk_quantity_at(s, quantities[i]), word) && !(layout->words[i] & 1))
            put(s, (uint32_t)word);
        else if (!(layout->words[i] & 1))
            put_number(f, address, quantities[i]);
        else if (bk_is_tagged(&s->run, word))
            bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, 0);
        else
            put(s, bk_record_of(s->machine, (uint32_t)word));
    }
}

static void put_wake(bk_summarizer *s, uint32_t track, uint32_t pc) {
    int32_t wake = s->machine->heap[track + BK_TRACK_WAKE], now = s->machine->world->now;
    if (!bk_is_timed(wake)) {
        put(s, wake == BK_NEVER ? 0 : wake <= now ? 2 : (uint32_t)(wake - now) + 2);
        return;
    }
    put(s, 1);
    add_cell(s, track + BK_TRACK_WAKE, bk_own_quantity(s, BK_QUANTITY_WAIT, pc), BK_CELL_WAIT,
             (bk_bounds64){1, BK_LONGEST_TIMED_WAIT}, bk_turns_left(&s->run, wake));
}

/* `base` is the frame that the track began in. */
static void put_track(const finder *f, uint32_t track, uint32_t base) {
    bk_summarizer *s = f->s;
    const int32_t *heap = s->machine->heap;
    uint32_t pc = (uint32_t)heap[track + BK_TRACK_PC],
             frame = (uint32_t)heap[track + BK_TRACK_FRAME];
    put(s, pc);
    if (!pc) return;
    const bk_instruction *wait = &s->code->at[pc - 1];
    if (BK_OPCODE_OF(wait) != BK_OP_GROUP) put_wake(s, track, pc - 1);
    for (uint32_t i = 0; BK_OPCODE_OF(wait) == BK_OP_GROUP && i < BK_N_OF(wait); i++)
        put_track(f, frame + BK_OFFSET_OF(wait->a) + i * BK_TRACK_WORDS, frame);
    while (pc) {
        put_words(f, &s->model->frames[pc], frame_quantities(s, pc), frame);
        pc = frame == base ? 0 : (uint32_t)heap[frame];
        put(s, pc);
        if (pc) frame -= s->code->at[pc - 1].a;
    }
}

static void put_actor(const finder *f, uint32_t actor) {
    bk_summarizer *s = f->s;
    const bk_machine *m = s->machine;
    uint32_t index = bk_type_index_of(m, actor);
    const bk_actor_type *type = &m->types[index];
    if (bk_realm_of_type(m, index) > BK_REALM_RULES) return;
    if (bk_is_tagged(&s->run, m->heap[actor + BK_ACTOR_HANDLE]))
        bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, 0);
    if (m->pools[index].live > s->crowd_size) {
        s->crowd_size = m->pools[index].live;
        s->crowd_type = index;
    }
    bk_sum pause = bk_sum_of_word(&s->run, m->heap[actor + BK_ACTOR_PAUSE]);
    bool paused = !bk_at_most(&s->run, pause, 0);
    put(s, actor << 1 | paused);
    if (paused)
        put_number(f, actor + BK_ACTOR_PAUSE,
                   bk_number_quantity(s->quantities, BK_QUANTITY_PAUSE, index, 0));
    else
        m->heap[actor + BK_ACTOR_PAUSE] = 0;
    put_words(f, &s->model->fields[index], s->field_quantities[index], actor);
    for (uint32_t i = 0; i < type->track_count; i++) {
        uint32_t track = actor + m->track_slots[type->first_track + i].offset;
        put_track(f, track, track + BK_TRACK_WORDS);
    }
}

void bk_find_cells(bk_summarizer *s) {
    const bk_machine *m = s->machine;
    finder f = {s, s->run.facts.count};
    uint32_t phase[(sizeof(bk_phase) + 3) / 4] = {0}, actors = 0;
    s->key.count = s->cells.count = s->after.count = 0;
    s->visit++;
    s->runner->phase.delays = false; /* the changes say which calls stay open */
    memcpy(phase, &s->runner->phase, sizeof(bk_phase));
    for (size_t i = 0; i < sizeof phase / sizeof *phase; i++) put(s, phase[i]);
    put(s, s->next_actor);
    put(s, bk_queued_words(m->world));
    put_words(&f, &s->model->globals, s->global_quantities, 0);
    BK_EACH_ACTOR(m, actor) {
        put_actor(&f, actor);
        actors++;
    }
    if (actors > s->most_actors) s->most_actors = actors;
}

bk_summary bk_keep_summary(bk_region *region, const bk_summarizer *s) {
    return (bk_summary){bk_save_world(region, s->runner),
                        bk_take_copy(region, s->cells.items, s->cells.count, sizeof(bk_cell)),
                        s->cells.count, s->next_actor};
}
