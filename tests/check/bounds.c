/* Holds what is proved with no search against real runs of generated scripts. A naive search must
 * refute no obligation that is marked proved; and in random play, every instruction, operand and
 * frame must stay within what the analysis said, and every world must be one of its sketches.
 *
 *   test_check_bounds [FIRST_SEED COUNT]
 */
#include "check/bounds/bounds.h"
#include "check/bounds/frame_costs.h"
#include "check/bounds/nesting.h"
#include "check/focus/focus.h"
#include "check/focus/stays.h"
#include "check/generate/generate.h"
#include "check/guided/random_player.h"
#include "check/naive.h"
#include "playback/values/symbols.h"
#include "runtime/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_STATES = 600, PLAYS = 12, MOVES = 40, USUAL_SEEDS = 400 };
enum { SHORT_BUDGET = 500 }; /* so that a frame that never ends is soon over */

static uint32_t first_seed = 1, seed_count = USUAL_SEEDS;

/* The script in hand. */
static struct {
    uint32_t seed;
    const bk_code_facts *code;
    bk_runner *runner;
    const bk_saved_world *root;
    bk_obligations *table;
    const bk_live_code *live;
    bk_nesting nesting;
    bk_sketch_graph *sketches; /* or NULL */
    const bk_instruction *(*runners_trap)(void *, bk_machine *, uint32_t, uint32_t, uint32_t);
    uint32_t writer, written; /* the last instruction and the address of its result; or 0 */
    uint64_t event_words;
    bool is_refuted;
} in_hand;

static struct {
    uint32_t proved[BK_OBLIGATION_KIND_COUNT], listed[BK_OBLIGATION_KIND_COUNT], faults, refuted;
    uint32_t by_focus, sketched;
} tally;

static void refute(const char *what, uint32_t pc) {
    const bk_program *program = in_hand.code->program;
    bk_position at = bk_position_of(program, pc);
    if (in_hand.is_refuted) return;
    in_hand.is_refuted = true;
    printf("seed %u: %s, at %u:%u (pc %u)\n", in_hand.seed, what, at.line, at.column, pc);
    if (!tally.refuted++) puts(program->sources.files[program->sources.main_file].text);
}

static void check_fault(bk_fault_record fault) {
    if (!bk_is_yet_to_prove(bk_obligation_broken_by(in_hand.table, &fault)))
        refute(bk_fault_text((bk_fault_kind)fault.kind), fault.pc);
}

/* Whether play can stay for ever in the block on a line, while that has one slot of the states. */
static bool can_stay(bk_region *region, const naive_result *truth, uint32_t slot, uint32_t line) {
    bool *stays = bk_take(region, truth->states.count, sizeof *stays), any = false;
    for (uint32_t i = 0; i < truth->states.count; i++)
        stays[i] = truth->states.items[i].blocks[slot].line == line;
    for (bool changed = true; changed;) {
        changed = any = false;
        for (uint32_t i = truth->states.count; i--;) {
            const naive_state *state = &truth->states.items[i];
            bool goes_on = false;
            for (uint32_t k = 0; stays[i] && k < state->edges.count; k++)
                goes_on |=
                    stays[state->edges.items[k].target] && state->edges.items[k].stayed >> slot & 1;
            changed |= stays[i] != goes_on;
            any |= stays[i] = goes_on;
        }
    }
    return any;
}

static bool all_copies_are_proved(const bk_obligation *block) {
    BK_EACH_OBLIGATION(in_hand.table, each) {
        if (each->kind == block->kind && each->at.line == block->at.line &&
            each->status != BK_OBLIGATION_PROVED)
            return false;
    }
    return true;
}

static void compare_with_naive_search(bk_region *region) {
    naive_result truth = naive_search(region, in_hand.code->program, MOST_STATES);
    tally.faults += truth.faults;
    if (truth.faults) check_fault(truth.fault);
    BK_EACH_OBLIGATION(in_hand.table, each) {
        tally.listed[each->kind]++;
        tally.by_focus += each->status == BK_OBLIGATION_PROVED && each->method == BK_BY_GAME;
        tally.proved[each->kind] += each->status == BK_OBLIGATION_PROVED;
        if (each->kind != BK_OBLIGATION_MUST_END || !all_copies_are_proved(each)) continue;
        for (uint32_t slot = 0; slot < NAIVE_MAX_BLOCKS; slot++)
            if (can_stay(region, &truth, slot, each->at.line))
                refute("a track stays in a block", each->pc);
    }
}

/* The operand that bk_instruction_effects notes, if it is a number. */
static bool find_operand(const bk_instruction *in, uint32_t *operand) {
    bk_opcode op = BK_OPCODE_OF(in);
    *operand = op == BK_OP_CHECK || op == BK_OP_WAIT ? in->a : bk_divides(op) ? in->c : in->b;
    return op == BK_OP_CHECK || op == BK_OP_WAIT || op == BK_OP_INDEX || bk_divides(op);
}

static void check_instruction(const bk_machine *m, uint32_t pc, uint32_t frame, uint32_t self) {
    const bk_live_code *live = in_hand.live;
    const bk_instruction *in = &live->code->at[pc];
    uint32_t operand = 0;
    /* These do nothing themselves, and count as part of their GROUP. */
    if (BK_OPCODE_OF(in) == BK_OP_JOIN || BK_OPCODE_OF(in) == BK_OP_END) return;
    if (!live->runs[pc]) refute("an instruction that was ruled out runs", pc);
    if (!live->slice->needed[pc]) return;
    if (find_operand(in, &operand) && BK_SPACE_OF(operand) != BK_SPACE_CONST &&
        !bk_interval_has(live->effects[pc].operand, m->heap[bk_address_at(operand, frame, self)]))
        refute("an operand is outside its interval", pc);
    if (bk_is_arithmetic(BK_OPCODE_OF(in)) && live->slice->result_used[pc]) {
        in_hand.writer = pc;
        in_hand.written = bk_address_at(in->a, frame, self);
    }
}

static const bk_instruction *trap(void *context, bk_machine *m, uint32_t pc, uint32_t frame,
                                  uint32_t self) {
    const bk_live_code *live = in_hand.live;
    const bk_instruction *to_run = in_hand.runners_trap(context, m, pc, frame, self);
    if (in_hand.writer &&
        !bk_interval_has(live->effects[in_hand.writer].written, m->heap[in_hand.written]))
        refute("a result is outside its interval", in_hand.writer);
    in_hand.writer = 0;
    if (m->nesting > in_hand.nesting.levels) refute("code nests deeper than its bound", pc);
    if (BK_OPCODE_OF(to_run) == BK_OP_EMIT) in_hand.event_words += 2 + BK_N_OF(to_run);
    /* Nothing is known of a call that the slice leaves out. */
    if (live->slice->has_effect[live->code->function_of[pc]]) check_instruction(m, pc, frame, self);
    return to_run;
}

static bool is_sketch_of(bk_sketcher *k, const int32_t *slot, uint32_t type, const int32_t *actor) {
    const bk_actor_type *kind = &k->code->types[type];
    for (uint32_t i = 0; i < kind->track_count; i++) {
        const uint32_t *sleeper = k->sleeper_words.runs.items[slot[1 + i]].words;
        uint32_t pc = slot[1 + i] ? bk_own_bits((int32_t)sleeper[BK_TRACK_PC]) : 0;
        if ((int32_t)pc != actor[k->code->tracks[kind->first_track + i].offset + BK_TRACK_PC])
            return false;
    }
    for (uint32_t word = 0; word < kind->words; word++) {
        int32_t sketched =
            k->field_words[type][word] ? slot[k->field_words[type][word]] : BK_UNKNOWN;
        bool is_stale_handle = !sketched && actor[word] > 0xFF;
        if (bk_is_plain_word(sketched) && sketched != actor[word] && !is_stale_handle) return false;
    }
    return true;
}

/* Between two frames, some sketch has the world's globals, and the tracks and variables of its
 * boss. */
static void check_sketches(const bk_machine *m) {
    bk_sketcher *k = in_hand.sketches->sketcher;
    uint32_t owner = k->plan->owner, slot = 0;
    const int32_t *actor = m->heap + k->code->types[owner].pool;
    while (k->slots.items[slot].type != owner) slot++;
    if (!m->pools[owner].live || k->code->types[owner].capacity != 1) return;
    for (uint32_t node = 0; node < in_hand.sketches->expanded; node++) {
        if (in_hand.sketches->nodes.runs.items[node].words[BK_SKETCH_RANK]) continue;
        bk_sketch *s = bk_load_sketch(in_hand.sketches, node);
        bool matches = !s->words[BK_SKETCH_LANE] && *bk_slot_in(k, s, slot) &&
                       is_sketch_of(k, bk_slot_in(k, s, slot), owner, actor);
        for (uint32_t word = 0; matches && word < k->code->image->global_words; word++) {
            int32_t sketched = k->global_words[word] ? s->words[k->global_words[word]] : BK_UNKNOWN;
            matches = !bk_is_plain_word(sketched) || sketched == m->heap[word] ||
                      (!sketched && m->heap[word] > 0xFF);
        }
        if (matches) return;
    }
    refute("a world has no sketch", 0);
}

/* A plan for all the blocks of the first actor that has any, which keeps all that it can. */
static bk_sketch_graph *sketch_all(bk_region *region, const bk_live_code *live) {
    bk_numbers blocks = {0};
    BK_EACH_OBLIGATION(in_hand.table, each) {
        uint32_t owner =
            each->kind == BK_OBLIGATION_MUST_END ? bk_owner_of_block(live, each->span) : UINT32_MAX;
        if (owner != UINT32_MAX && blocks.count < BK_MOST_WATCHED_BLOCKS &&
            (!blocks.count || owner == bk_owner_of_block(live, blocks.items[0])))
            BK_APPEND(region, blocks) = each->span;
    }
    if (!blocks.count) return NULL;
    bk_focus_plan plan = bk_plan_focus(region, live, blocks, in_hand.seed & 4 ? UINT64_MAX : 0);
    for (uint32_t word = 0; word < live->code->image->global_words; word++)
        if (plan.globals[word]) plan.globals[word] = BK_KEPT_ALWAYS;
    for (uint32_t word = 0; word < live->code->types[plan.owner].words; word++)
        if (plan.fields[plan.owner][word]) plan.fields[plan.owner][word] = BK_KEPT_ALWAYS;
    bk_sketch_graph *graph =
        bk_open_sketch_graph(region, live, bk_take_copy(region, &plan, 1, sizeof plan));
    while (graph->expanded < MOST_STATES && bk_grow_sketch_graph(graph)) continue;
    bool is_complete = !graph->sketcher->has_failed && graph->expanded == graph->inside.count;
    tally.sketched += is_complete;
    return is_complete ? graph : NULL;
}

static void play(bk_frame_costs costs, uint32_t seed) {
    bk_runner *runner = in_hand.runner;
    bk_random_player player;
    bk_load_world(runner, in_hand.root);
    bk_play_randomly(&player, runner, seed);
    in_hand.event_words = 0;
    bk_move_result result = BK_MOVED;
    for (uint32_t move = 0; move < MOVES && result == BK_MOVED; move++) {
        int32_t frame = runner->machine->world->now;
        in_hand.writer = 0;
        result = bk_play_move(runner);
        if (result == BK_MOVE_FAULTED) check_fault(runner->machine->world->fault);
        if (runner->machine->image->budget - runner->machine->budget > costs.budget.most)
            refute("a frame spends more than its bound", 0);
        if (in_hand.event_words > costs.event_words.most)
            refute("a frame emits more than its bound", 0);
        if (runner->machine->world->now == frame) continue;
        in_hand.event_words = 0;
        if (result == BK_MOVED && in_hand.sketches) check_sketches(runner->machine);
    }
}

static void compare_with_play(bk_region *region) {
    bk_runner *runner = in_hand.runner;
    bk_reachability found =
        bk_find_reachability(region, runner, (bk_reachability_def){.for_proof = true});
    if (!found.decided) return;
    bk_instruction *trapped =
        bk_take_copy(region, in_hand.code->at, in_hand.code->count, sizeof *trapped);
    for (uint32_t pc = 0; pc < in_hand.code->count; pc++)
        if (BK_OPCODE_OF(&trapped[pc]) != BK_OP_FUNCTION) trapped[pc].op = BK_OP_TRAP;
    in_hand.live = bk_find_live_code(region, runner->model, &found);
    in_hand.sketches = sketch_all(region, in_hand.live);
    in_hand.nesting = bk_bound_nesting(in_hand.live);
    in_hand.runners_trap = runner->machine->trap;
    runner->machine->trap = trap;
    runner->machine->code = trapped;
    bk_frame_costs costs = bk_bound_frame_costs(in_hand.live);
    const bk_program *program = in_hand.code->program;
    bk_image *image = bk_take_copy(region, program->image, program->image_size, 1);
    if (costs.budget.most == BK_UNBOUNDED && image->budget > SHORT_BUDGET)
        image->budget = SHORT_BUDGET;
    runner->machine->image = image;
    for (uint32_t seed = 1; seed <= PLAYS; seed++) play(costs, seed);
}

static void prove(bk_region *region, const bk_program *program) {
    bk_problem none;
    bk_id bot = bk_find_symbol(program, BK_BOT, 0, "bot", "anyone", &none);
    const bk_code_facts *code = in_hand.code = bk_read_code(region, program, true);
    const bool *pinned = bk_take(region, code->symbol_count, sizeof *pinned);
    bk_model *model = bk_build_model(
        region, code, bk_describe_host(region, code, bot, false, NAIVE_CALLS, pinned), NULL);
    model->skips = false; /* so that a move is one frame at most */
    in_hand.runner = bk_new_runner(region, model, true);
    in_hand.root = bk_save_fight(region, &in_hand.runner->fight);
    in_hand.table = bk_list_obligations(region, code, bot);
    const bk_live_code *live = bk_prove_by_bounds(region, in_hand.runner, in_hand.table);
    bk_check_def def = {.states = 50 * MOST_STATES};
    bk_budget budget;
    bk_start_budget(&budget, &def);
    if (live) bk_run_focus(bk_open_focus(region, live, in_hand.table, &budget), 1e9);
}

static void compare(uint32_t seed) {
    jmp_buf out_of_memory;
    static bk_region region;
    region.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) fail_msg("out of memory");
    bk_buffer text = {0};
    generate_script_on(
        &text, seed, true,
        (seed & 1 ? topic_named("guards") : 0) | (seed & 2 ? topic_named("crowds") : 0) |
            (seed % 5 ? 0 : topic_named("scopes")) | (seed % 3 ? 0 : topic_named("clocks")));
    bk_program *program = bk_compile_program("generated.boss", bk_buffer_text(&text), NULL);
    if (!program->image) fail_msg("seed %u: %s%s", seed, program->sources.diagnostics, text.text);
    in_hand.seed = seed;
    in_hand.is_refuted = false;
    prove(&region, program);
    compare_with_naive_search(&region);
    compare_with_play(&region);
    bk_region_clear(&region);
    region.out_of_memory = NULL;
    bk_free_program(program);
    bk_buffer_free(&text);
}

static void nothing_proved_is_refuted(void **state) {
    (void)state;
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) compare(seed);
    for (bk_obligation_kind kind = BK_OBLIGATION_FAULT; kind <= BK_OBLIGATION_MUST_END; kind++) {
        printf("%s: %u of %u proved\n", bk_obligation_name(kind), tally.proved[kind],
               tally.listed[kind]);
        assert_true(seed_count < USUAL_SEEDS || tally.proved[kind] > tally.listed[kind] / 3);
    }
    printf("%u scripts, of which %u fault; %u refuted\n", seed_count, tally.faults, tally.refuted);
    printf("%u blocks proved in focus; %u scripts sketched whole\n", tally.by_focus,
           tally.sketched);
    assert_int_equal(tally.refuted, 0);
    assert_true(seed_count < USUAL_SEEDS || (tally.by_focus && tally.sketched > seed_count / 10));
    assert_true(seed_count < USUAL_SEEDS || tally.faults > seed_count / 10);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
        seed_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_proved_is_refuted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
