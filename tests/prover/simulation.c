/* Every move of real, random play must be among those of its world's summary, and what that move's
 * labels say of each counter must be true. This needs no search to finish, so it holds wide inputs
 * and positions to account too.
 *
 *   test_prover_simulation [FIRST_SEED COUNT]
 */
#include "check/guided/random_player.h"
#include "check/summary/summarizer.h"
#include "playback/values/symbols.h"
#include "prover/scripts.h"
#include "runtime/tracks.h"

#include <stdio.h>
#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { USUAL_SEEDS = 160, PLAYS = 6, MOVES = 25, MOST_RUNS = 3000, SHORT_BUDGET = 2000 };

static uint32_t first_seed = 1, seed_count = USUAL_SEEDS;

static struct { uint32_t matched, passed_over, falls, shortenings, disagreements; } tally;

/* A real move, and the search for its like among the summary's. */
typedef struct trial {
    bk_region *region;
    bk_summarizer *summarizer;
    bk_runner *before, *after;
    bk_summary from; /* of the world before */
    bk_move_result result;
    BK_LIST(bk_change) changes; /* along the way so far */
    uint32_t runs;
    bool is_unknown; /* some run was stopped, so a missing match says nothing */
} trial;

/* A word as a summary sees it. */
static int64_t real_value(const bk_runner *real, uint32_t address, const bk_quantity *quantity) {
    const bk_machine *m = real->machine;
    int32_t word = m->heap[address], now = m->world->now;
    if (quantity->kind == BK_QUANTITY_WAIT) return (int64_t)word - now + 1;
    bool is_timer = quantity->kind == BK_QUANTITY_VARIABLE &&
                    bk_holds_timers(real->model->code->program->variables[quantity->owner].type);
    return is_timer ? bk_frames_left(now, word) : word;
}

static const bk_cell *cell_at(const bk_summarizer *s, uint32_t address) {
    for (uint32_t i = 0; i < s->cells.count; i++)
        if (s->cells.items[i].address == address) return &s->cells.items[i];
    return NULL;
}

static bool layout_matches(const trial *t, const bk_key_layout *layout, uint32_t base) {
    const bk_machine *real = t->after->machine, *rough = t->summarizer->machine;
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t address = base + (layout->words[i] >> 1);
        int32_t word = bk_laid_out_word(layout, i, real->heap + base, real->world->now);
        bool same = layout->words[i] & 1 ? bk_record_of(real, (uint32_t)word) ==
                                               bk_record_of(rough, (uint32_t)rough->heap[address])
                                         : word == rough->heap[address];
        if (!same && !cell_at(t->summarizer, address)) return false;
    }
    return true;
}

static bool track_matches(const trial *t, uint32_t track, uint32_t base) {
    const bk_machine *real = t->after->machine, *rough = t->summarizer->machine;
    const bk_model *model = t->summarizer->model;
    uint32_t pc = (uint32_t)real->heap[track + BK_TRACK_PC];
    uint32_t frame = (uint32_t)real->heap[track + BK_TRACK_FRAME];
    if ((int32_t)pc != rough->heap[track + BK_TRACK_PC]) return false;
    if (!pc) return true;
    if ((int32_t)frame != rough->heap[track + BK_TRACK_FRAME]) return false;
    const bk_instruction *wait = &model->code->at[pc - 1];
    bool is_group = BK_OPCODE_OF(wait) == BK_OP_GROUP;
    int32_t wake = real->heap[track + BK_TRACK_WAKE], other = rough->heap[track + BK_TRACK_WAKE];
    bool both_due = wake <= real->world->now && other <= real->world->now;
    if (!is_group && wake != other && !both_due && !cell_at(t->summarizer, track + BK_TRACK_WAKE))
        return false;
    for (uint32_t i = 0; is_group && i < BK_N_OF(wait); i++)
        if (!track_matches(t, frame + BK_OFFSET_OF(wait->a) + i * BK_TRACK_WORDS, frame))
            return false;
    for (; pc; frame -= pc ? model->code->at[pc - 1].a : 0) {
        if (!layout_matches(t, &model->frames[pc], frame)) return false;
        if (frame != base && real->heap[frame] != rough->heap[frame]) return false;
        pc = frame == base ? 0 : (uint32_t)real->heap[frame];
    }
    return true;
}

static bool actor_matches(const trial *t, uint32_t actor) {
    const bk_machine *real = t->after->machine, *rough = t->summarizer->machine;
    const bk_actor_type *type = bk_type_of(real, actor);
    uint32_t pause = actor + BK_ACTOR_PAUSE;
    if (!rough->heap[actor + BK_ACTOR_HANDLE] ||
        (real->heap[pause] != rough->heap[pause] && !cell_at(t->summarizer, pause)))
        return false;
    for (uint32_t i = 0; i < type->track_count; i++) {
        uint32_t track = actor + real->track_slots[type->first_track + i].offset;
        if (!track_matches(t, track, track + BK_TRACK_WORDS)) return false;
    }
    return layout_matches(t, &t->summarizer->model->fields[bk_type_index_of(real, actor)], actor);
}

static bool world_matches(const trial *t) {
    const bk_summarizer *s = t->summarizer;
    const bk_machine *real = t->after->machine;
    if (real->world->now != s->machine->world->now ||
        t->after->phase.calls != s->runner->phase.calls)
        return false;
    for (uint32_t type = 0; type < real->type_count; type++)
        if (bk_realm_of_type(real, type) <= BK_REALM_RULES &&
            real->pools[type].live != s->machine->pools[type].live)
            return false;
    for (uint32_t i = 0; i < s->cells.count; i++) {
        const bk_cell *cell = &s->cells.items[i];
        int64_t value =
            real_value(t->after, cell->address, &s->quantities->all.items[cell->quantity]);
        if (value < cell->low || value > cell->high) return false;
    }
    BK_EACH_ACTOR(real, actor) {
        bool counts = bk_realm_of_type(real, bk_type_index_of(real, actor)) <= BK_REALM_RULES;
        if (counts && !actor_matches(t, actor)) return false;
    }
    return layout_matches(t, &s->model->globals, 0);
}

static uint32_t ways_of(const trial *t, uint32_t counter) {
    uint32_t ways = 0;
    for (uint32_t i = 0; i < t->changes.count; i++)
        if (t->changes.items[i].counter == counter) ways |= t->changes.items[i].ways;
    return ways;
}

/* With credit, a counter has one rank for each direction. */
static bool is_truthful(uint32_t ways, long double down, long double up) {
    bool falls_as_said = ways & BK_MAY_RISE || (ways & BK_SURELY_FALLS ? down < 0 : down <= 0);
    bool rises_as_said = ways & BK_MAY_FALL || (ways & BK_SURELY_RISES ? up > 0 : up >= 0);
    return falls_as_said && rises_as_said;
}

/* The word may then have held something else, such as a wait. If it was no cell, any way is told.
 */
static int64_t value_before(const trial *t, uint32_t address) {
    for (const bk_cell *cell = t->from.cells; cell < t->from.cells + t->from.cell_count; cell++)
        if (cell->address == address)
            return real_value(t->before, address,
                              &t->summarizer->quantities->all.items[cell->quantity]);
    return t->before->machine->heap[address];
}

static int64_t value_after(const trial *t, uint32_t address) {
    const bk_cell *cell = cell_at(t->summarizer, address);
    return cell ? real_value(t->after, address,
                             &t->summarizer->quantities->all.items[cell->quantity])
                : t->after->machine->heap[address];
}

/* Squared, in floating point only because a square of a difference needs 65 bits. */
static long double real_gap(const trial *t, const bk_gap *gap,
                            int64_t (*value)(const trial *, uint32_t)) {
    long double total = 0;
    for (uint32_t i = 0; i < 2; i++) {
        int64_t axis = gap->axes[i].constant;
        if (gap->axes[i].plus) axis += value(t, gap->axes[i].plus);
        if (gap->axes[i].minus) axis -= value(t, gap->axes[i].minus);
        if (gap->wraps) axis = (int32_t)(uint32_t)axis;
        total += (long double)axis * (long double)axis;
    }
    return total;
}

static bool labels_are_truthful(const trial *t) {
    const bk_summarizer *s = t->summarizer;
    uint32_t falls = 0, shortenings = 0;
    for (uint32_t i = 0; i < s->cells.count; i++) {
        const bk_cell *cell = &s->cells.items[i];
        const bk_quantity *quantity = &s->quantities->all.items[cell->quantity];
        uint32_t ways = ways_of(t, cell->address);
        int64_t change = value_after(t, cell->address) - value_before(t, cell->address);
        /* The summary of a real world begins with no credit. */
        int64_t down =
            change + (int64_t)quantity->paces[BK_DOWNWARD].unit * cell->credit[BK_DOWNWARD];
        int64_t up = change - (int64_t)quantity->paces[BK_UPWARD].unit * cell->credit[BK_UPWARD];
        if (cell->form != BK_CELL_FORGOTTEN &&
            !is_truthful(ways, (long double)down, (long double)up))
            return false;
        falls += (ways & (BK_SURELY_FALLS | BK_MAY_RISE)) == BK_SURELY_FALLS;
    }
    for (uint32_t i = 0; i < s->quantities->gaps.count; i++) {
        const bk_gap *gap = &s->quantities->gaps.items[i];
        uint32_t ways = ways_of(t, s->code->image->heap_words + i);
        long double change =
            ways ? real_gap(t, gap, value_after) - real_gap(t, gap, value_before) : 0;
        if (!is_truthful(ways, change, change)) return false;
        shortenings += (ways & (BK_SURELY_FALLS | BK_MAY_RISE)) == BK_SURELY_FALLS;
    }
    tally.falls += falls;
    tally.shortenings += shortenings;
    return true;
}

static bool end_matches(const trial *t, bk_summary_end end) {
    const bk_fault_record *real = &t->after->machine->world->fault;
    const bk_fault_record *rough = &t->summarizer->machine->world->fault;
    switch (t->result) {
    case BK_MOVED: return end == BK_SUMMARY_MOVED && world_matches(t) && labels_are_truthful(t);
    case BK_MOVE_WON: return end == BK_SUMMARY_WON;
    case BK_MOVE_ENDED: return end == BK_SUMMARY_ENDED;
    case BK_MOVE_FAULTED:
        return t->summarizer->may_run_unseen[real->pc] ||
               (end == BK_SUMMARY_FAULTED && real->kind == rough->kind && real->pc == rough->pc);
    default: return true;
    }
}

/* Tries each way through a move, and on through the rest of the frame wherever it was cut. */
static bool find_match(trial *t, const bk_summary *from) {
    bk_summarizer *s = t->summarizer;
    uint32_t changes = t->changes.count;
    s->run.forks.count = 0;
    do {
        bk_summary_end end = bk_move_summary(s, from);
        t->is_unknown |= end == BK_SUMMARY_STOPPED || ++t->runs > MOST_RUNS || s->emits_unseen;
        t->changes.count = changes;
        for (uint32_t i = 0; i < s->changes.count; i++)
            BK_APPEND(t->region, t->changes) = s->changes.items[i];
        if (end != BK_SUMMARY_MOVED || !s->next_actor) {
            if (end_matches(t, end)) return true;
            continue;
        }
        bk_summary middle = bk_keep_summary(t->region, s);
        uint32_t count = s->run.forks_used;
        const bk_fork *forks = bk_take_copy(t->region, s->run.forks.items, count, sizeof *forks);
        if (find_match(t, &middle)) return true;
        for (uint32_t i = 0; i < count; i++) s->run.forks.items[i] = forks[i];
        s->run.forks_used = count;
    } while (t->runs <= MOST_RUNS && bk_turn_to_next_run(&s->run));
    return false;
}

/* Most of what is worth testing needs regions, and witnesses are one more way to go wrong. */
static void shuffle_precisions(bk_quantities *quantities, uint64_t *random) {
    static const bk_precision precisions[] = {BK_FORGOTTEN,  BK_IN_REGIONS, BK_IN_REGIONS,
                                              BK_IN_REGIONS, BK_IN_REGIONS, BK_EXACT};
    for (uint32_t i = 0; i < quantities->all.count; i++) {
        bk_quantity *quantity = &quantities->all.items[i];
        bk_precision precision = precisions[bk_next_random(random) % 6];
        if (!quantity->is_name &&
            (quantity->kind != BK_QUANTITY_PAUSE || precision != BK_FORGOTTEN))
            quantity->precision = precision;
        bk_set_credit(quantities, quantity, bk_next_random(random) % 2);
    }
}

static bool has_match(trial t, const bk_saved_world *world) {
    bk_summarizer *s = t.summarizer;
    bk_load_world(t.before, world);
    if (bk_summarize_world(s, world) != BK_SUMMARY_MOVED) return true;
    t.from = bk_keep_summary(t.region, s);
    bool found = false;
    /* A change adds forks, so that ways are missed. The prover judges no such pass either. */
    do {
        s->quantities->changed = false;
        t.changes.count = 0;
        found = find_match(&t, &t.from);
    } while (!found && s->quantities->changed);
    tally.matched += found;
    tally.passed_over += !found && t.is_unknown;
    return found || t.is_unknown;
}

static const bk_model *build_model(bk_region *region, const bk_program *program) {
    bk_problem none;
    bk_id bot = bk_find_symbol(program, BK_BOT, 0, "bot", "anyone", &none);
    const bk_code_facts *code = bk_read_code(region, program, true);
    const bool *pinned = bk_take(region, code->symbol_count, sizeof *pinned);
    bk_model *model =
        bk_build_model(region, code, bk_describe_host(region, code, bot, false, 2, pinned), NULL);
    bk_image *image = bk_take_copy(region, program->image, program->image_size, 1);
    if (image->budget > SHORT_BUDGET) image->budget = SHORT_BUDGET;
    model->image = image; /* so that a frame that never ends is soon over, and void */
    model->skips = false;
    return model;
}

static void simulate(bk_region *region, uint32_t seed, const bk_program *program) {
    const bk_model *model = build_model(region, program);
    bk_quantities quantities = {.region = region, .code = model->code};
    trial t = {.region = bk_subregion(region),
               .before = bk_new_runner(region, model, false),
               .after = bk_new_runner(region, model, false)};
    const bk_saved_world *root = bk_save_fight(region, &t.after->fight);
    uint64_t random = seed;
    t.summarizer = bk_new_summarizer(region, model, root, &quantities);
    for (uint32_t play = 1; play <= PLAYS; play++) {
        bk_random_player player;
        bk_load_world(t.after, root);
        bk_play_randomly(&player, t.after, (uint64_t)seed * PLAYS + play);
        shuffle_precisions(&quantities, &random);
        t.result = BK_MOVED;
        for (uint32_t move = 0; move < MOVES && t.result == BK_MOVED; move++) {
            bk_region_rewind(t.region);
            bk_saved_world *world = bk_save_fight(t.region, &t.after->fight);
            world->phase = t.after->phase;
            t.result = bk_play_move(t.after);
            if (t.result == BK_MOVE_VOID || has_match(t, world)) continue;
            printf("play %u, move %u\n", play, move);
            report_disagreement(&tally.disagreements, seed, program, "a real move has no match");
            return;
        }
    }
}

static void summaries_cover_real_play(void **state) {
    static bk_region region;
    jmp_buf out_of_memory;
    (void)state;
    region.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) fail_msg("out of memory");
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        bk_program *program = compile_generated(seed);
        simulate(&region, seed, program);
        bk_region_clear(&region);
        bk_free_program(program);
    }
    region.out_of_memory = NULL;
    printf("%u moves matched, with %u falls and %u shortened gaps; %u passed over; %u unmatched\n",
           tally.matched, tally.falls, tally.shortenings, tally.passed_over, tally.disagreements);
    assert_int_equal(tally.disagreements, 0);
    if (seed_count < USUAL_SEEDS) return;
    assert_true(tally.falls > seed_count && tally.shortenings > 0);
    assert_true(tally.passed_over < tally.matched / 20);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
        seed_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(summaries_cover_real_play)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
