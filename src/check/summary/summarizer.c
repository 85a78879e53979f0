#include "check/summary/internal.h"

#include <string.h>

/* Few summaries keep their worlds at one time, so these may be larger than a search's. */
enum { MOST_FLAT_WORDS = 2000 };

/* What it takes to load a world and summarise it again, beside the words of its key. */
enum { WORK_OF_A_RUN = 20 };

/* The counters that a loop or a wait reads are those that a proof will need to see moving. */
static void follow_counters_since(bk_summarizer *s, uint32_t first_fork) {
    for (uint32_t i = first_fork; i < s->run.forks_used; i++) {
        BK_EACH_BLAMED(s->run.forks.items[i].blame, number) {
            bk_quantity *quantity = bk_quantity_at(s, (uint32_t)number);
            bool is_stored =
                quantity->kind == BK_QUANTITY_VARIABLE || quantity->kind == BK_QUANTITY_TEMPORARY;
            if (is_stored && quantity->precision == BK_FORGOTTEN && !quantity->costs_too_much &&
                !quantity->is_extra)
                bk_set_precision(s->quantities, quantity, BK_IN_REGIONS);
        }
    }
}

static const bk_instruction *trap(void *context, bk_machine *machine, uint32_t pc, uint32_t frame,
                                  uint32_t self) {
    bk_summarizer *s = ((bk_runner *)context)->driver.context;
    bk_trapped at = {&s->model->sliced.plain[pc], pc, frame, self};
    uint32_t forks = s->run.forks_used;
    s->work++;
    if (s->model->traps[pc]) at.in = s->runners_trap(context, machine, pc, frame, self);
    if (s->traits[pc] & BK_TRAITS_OF_LAPS && bk_repeats_itself(s, &at))
        return bk_cut_short(s, BK_SUMMARY_REPEATED);
    bk_treatment *treat =
        s->code->premises[pc] ? bk_meet_premise : bk_treatment_of(BK_OPCODE_OF(at.in));
    const bk_instruction *in = treat ? treat(s, &at) : at.in;
    if (s->traits[pc] & BK_TRAIT_ENDS_LOOP) follow_counters_since(s, forks);
    if (!s->run.trouble) return in;
    if (!s->cut_short) s->stopped_at = pc;
    return bk_cut_short(s, BK_SUMMARY_STOPPED);
}

static bk_status step(void *context) {
    return bk_run_turns(context);
}

static bool has_tag(const int32_t *words, uint32_t count, uint32_t first_tag) {
    for (uint32_t i = 0; i < count; i++)
        if ((uint32_t)words[i] - first_tag < BK_MOST_SUMS) return true;
    return false;
}

/* The machine copies the constants and the root's words unseen, so none may look like a tag. */
static uint32_t find_unused_words(const bk_code_facts *code, const bk_saved_world *root) {
    uint32_t first = 0x9E370000U;
    while (has_tag(code->constants, bk_count_of(code->image, BK_SECTION_CONSTANTS), first) ||
           has_tag((const int32_t *)root, root->words, first))
        first += BK_MOST_SUMS;
    return first;
}

/* The runtime checks what the host posts against its field's range, and clears the fields of each
 * case that an enum is not in. It would take a tag for a number out of range, or for no case. */
static const bk_image *without_shapes(bk_region *region, const bk_image *image) {
    uint32_t *words = bk_take_copy(region, image, image->words, sizeof *words);
    bk_word_shape *shapes =
        (bk_word_shape *)(void *)(words + image->sections[BK_SECTION_SHAPES].offset);
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_SHAPES); i++) {
        shapes[i].case_back = 0;
        if (shapes[i].kind == BK_WORD_HANDLE) continue;
        shapes[i].low = INT32_MIN;
        shapes[i].high = INT32_MAX;
    }
    return (const bk_image *)(const void *)words;
}

static void take_over_machine(bk_summarizer *s) {
    const bk_code_facts *code = s->code;
    bk_instruction *trapped =
        bk_take_copy(s->region, s->model->sliced.trapped, code->count, sizeof *trapped);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = BK_OPCODE_OF(&trapped[pc]);
        if (op != BK_OP_FUNCTION && (bk_treatment_of(op) || s->traits[pc] & BK_TRAITS_OF_LAPS))
            trapped[pc].op = BK_OP_TRAP;
    }
    uint32_t constants = bk_count_of(code->image, BK_SECTION_CONSTANTS);
    BK_TAKE(s->region, s->constants, (size_t)constants + 1);
    memcpy(s->constants, code->constants, constants * sizeof *s->constants);
    s->runners_trap = s->machine->trap;
    s->machine->image = without_shapes(s->region, s->model->image);
    s->machine->code = trapped;
    s->machine->constants = s->constants;
    s->machine->trap = trap;
    bk_drive(s->runner, (bk_driver){.context = s,
                                    .choose = bk_choose_by_fork,
                                    .choose_number = bk_choose_unknown,
                                    .step = step});
    s->runner->flat_words = bk_flat_words(s->runner, MOST_FLAT_WORDS);
}

bk_summarizer *bk_new_summarizer(bk_region *region, const bk_model *model,
                                 const bk_saved_world *root, bk_quantities *quantities) {
    bk_summarizer *s = bk_take(region, 1, sizeof *s);
    uint32_t heap_words = model->code->image->rule_words;
    *s = (bk_summarizer){
        .region = region,
        .quantities = quantities,
        .model = model,
        .code = model->code,
        .runner = bk_new_runner(region, model, false),
        .run = {.region = region, .first_tag = find_unused_words(model->code, root)}};
    s->machine = s->runner->machine;
    BK_TAKE(region, s->cell_before, heap_words);
    BK_TAKE(region, s->cell_after, heap_words);
    BK_TAKE(region, s->visited, heap_words);
    BK_TAKE(region, s->own_quantities, s->code->count);
    bk_number_key_words(s);
    bk_find_traits(s);
    take_over_machine(s);
    return s;
}

static void begin_run(bk_summarizer *s) {
    bk_rewind_run(&s->run);
    s->runner->choices.count = 0;
    s->cut_short = BK_SUMMARY_MOVED;
    s->obstacle = BK_OBSTACLE_NONE;
    s->stopped_at = 0;
    s->stop_blame = 0;
    s->laps.count = s->lap_words.count = s->changes.count = s->sat_out.count = 0;
    s->runner->sampled = false;
    s->came_round = s->inputs_given_away = false;
    s->counted_on = NULL;
}

static bk_summary_end end_run(bk_summarizer *s, bk_summary_end end) {
    s->run.forks.count = s->run.forks_used;
    s->work += WORK_OF_A_RUN + s->key.count;
    if (s->run.trouble == BK_RUN_INFEASIBLE) return BK_SUMMARY_INFEASIBLE;
    if (s->run.trouble == BK_RUN_TOO_LONG) s->obstacle = BK_OBSTACLE_LONG_LOOP;
    if (s->run.trouble == BK_RUN_UNSTEADY || s->runner->sampled)
        s->obstacle = BK_OBSTACLE_UNSUPPORTED;
    return s->obstacle ? BK_SUMMARY_STOPPED : s->cut_short ? s->cut_short : end;
}

bk_summary_end bk_summarize_world(bk_summarizer *s, const bk_saved_world *world) {
    s->run.forks.count = 0;
    begin_run(s);
    bk_load_world(s->runner, world);
    s->from = NULL;
    s->most_spent = s->most_actors = 0;
    s->spends_unseen = false;
    s->next_actor = 0;
    bk_start_counting_time(s);
    bk_find_cells(s);
    return end_run(s, BK_SUMMARY_MOVED);
}

static bk_summary_end end_of_move(const bk_summarizer *s, bk_move_result result) {
    /* The runner calls a move void if it spent the slice's own, lower, budget. */
    const bk_world *world = s->machine->world;
    if (world->status == BK_FAULTED && world->fault.kind != BK_FAULT_ASSUMPTION)
        return BK_SUMMARY_FAULTED;
    return result == BK_MOVED        ? BK_SUMMARY_MOVED
           : result == BK_MOVE_WON   ? BK_SUMMARY_WON
           : result == BK_MOVE_ENDED ? BK_SUMMARY_ENDED
                                     : BK_SUMMARY_VOID;
}

/* Where a run's tests have narrowed what a counter was at first, the rest went another way. */
static void note_thresholds(const bk_summarizer *s) {
    for (uint32_t i = 0; i < s->from->cell_count; i++) {
        const bk_cell *cell = &s->from->cells[i];
        if (cell->form != BK_CELL_COUNTER || !s->before.items[i].count) continue;
        const bk_unknown *was = &s->run.unknowns.items[s->before.items[i].terms[0].unknown];
        if (was->low > cell->low) bk_note_threshold(bk_quantity_at(s, cell->quantity), was->low);
    }
}

bk_summary_end bk_move_summary(bk_summarizer *s, const bk_summary *from) {
    begin_run(s);
    bk_load_summary(s, from);
    bk_summary_end end = end_of_move(s, bk_make_move(s->runner));
    if (end == BK_SUMMARY_MOVED && !s->cut_short) {
        bk_find_cells(s);
        bk_find_changes(s);
        note_thresholds(s);
    }
    return end_run(s, end);
}

bk_summary_end bk_test_summary(bk_summarizer *s, const bk_summary *from, uint32_t condition) {
    begin_run(s);
    bk_load_summary(s, from);
    int32_t word = bk_evaluate_condition(s->runner, condition);
    bool holds = !bk_between(&s->run, bk_sum_of_word(&s->run, word), 0, 0);
    if (!s->cut_short) bk_find_cells(s); /* for the cuts that it learns from the tests */
    return end_run(s, holds ? BK_SUMMARY_WON : BK_SUMMARY_VOID);
}
