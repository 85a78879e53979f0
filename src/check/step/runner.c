#include "check/step/runner.h"

#include "runtime/actors.h"
#include "runtime/host.h"
#include "runtime/vm.h"

#include <assert.h>
#include <string.h>

/* A skip is no longer than this, and a fight no older, so that no wake ever saturates. */
enum { MAX_SKIP = 1 << 16, MAX_AGE = 1 << 29 };

/* A larger world is saved as a snapshot, which takes longer but less memory. */
enum { MOST_FLAT_WORDS = 320 };

/* Abandons a move as a broken `assume` does, so that it counts as no move at all. */
static const bk_instruction cut_short = {BK_OP_FAULT, BK_FAULT_ASSUMPTION, 0, 0};
static const bk_instruction skipped = {BK_OP_NOP, 0, 0, 0};

static uint32_t settle_choice(bk_runner *runner, bk_choice *choice, uint32_t last) {
    if (choice->value > last) choice->value = last;
    if (last >= BK_MAX_TRIED_OPTIONS) runner->sampled = true;
    return choice->value;
}

BK_NEVER_INLINE uint32_t make_fresh_choice(bk_runner *runner, bk_choice_kind kind, uint32_t site,
                                           uint32_t last, uint32_t natural) {
    BK_APPEND(runner->region, runner->choices) = (bk_choice){.last = last, .site = site};
    bk_choice *choice = &runner->choices.items[runner->chosen++];
    if (runner->driver.choose)
        choice->value = runner->driver.choose(runner->driver.context, kind, choice, natural);
    return settle_choice(runner, choice, last);
}

uint32_t bk_make_choice(bk_runner *runner, bk_choice_kind kind, uint32_t site, uint32_t last,
                        uint32_t natural) {
    if (!last) return 0;
    if (runner->chosen == BK_MAX_CHOICES) {
        runner->sampled = true;
        return natural;
    }
    assert(runner->chosen <= runner->choices.count);
    if (runner->chosen == runner->choices.count)
        return make_fresh_choice(runner, kind, site, last, natural);
    bk_choice *choice = &runner->choices.items[runner->chosen++];
    choice->site = site;
    choice->last = last;
    return settle_choice(runner, choice, last);
}

static uint32_t choose_draw(bk_runner *runner, uint32_t last, uint32_t natural) {
    const bk_held_draws *held = &runner->model->host->held;
    uint32_t pc = runner->machine->pc;
    if (held->at && held->at[pc]) return (uint32_t)((uint64_t)last * held->halves / 2);
    return bk_make_choice(runner, BK_CHOOSE_DRAW, pc, last, natural);
}

/* The options of a weighted draw are the results that have some weight. */
static uint32_t choose_weighted(bk_runner *runner, const bk_random_draw *draw, uint32_t drawn) {
    uint32_t open = 0, natural = 0;
    for (uint32_t i = 0; i <= draw->last; i++) {
        if (i == drawn) natural = open;
        open += draw->weights[i] > 0;
    }
    uint32_t option = choose_draw(runner, open - 1, natural);
    uint32_t result = 0;
    while (draw->weights[result] <= 0 || option--) result++;
    return result;
}

/* Turns a random draw into a choice, if anything that matters reads its result. */
static void decide(void *context, const bk_random_draw *draw, uint32_t *result) {
    bk_runner *runner = context;
    uint32_t drawn = *result, pc = runner->machine->pc;
    if (runner->model->slice->result_used[pc])
        *result = draw->weights ? choose_weighted(runner, draw, drawn)
                                : choose_draw(runner, draw->last, drawn);
    if (runner->driver.draw)
        runner->driver.draw(runner->driver.context, draw->stream, *result, *result != drawn);
}

static void observe(void *context, const bk_note *note) {
    bk_runner *runner = context;
    runner->driver.note(runner->driver.context, note);
}

/* The machine calls this at each instruction that the model has replaced with a TRAP. It returns
 * the instruction to run there. */
static const bk_instruction *trap(void *context, bk_machine *machine, uint32_t pc, uint32_t frame,
                                  uint32_t self) {
    (void)machine;
    bk_runner *runner = context;
    uint16_t reasons = runner->model->traps[pc];
    if (runner->reached && !runner->reached[pc]) {
        runner->reached[pc] = true;
        runner->reached_count++;
        runner->own_code[pc] = runner->code->trapped[pc];
    }
    if (reasons & BK_TRAP_UNREACHABLE && runner->code == &runner->model->sliced) {
        runner->left_model = true;
        return &cut_short;
    }
    if (reasons & BK_TRAP_INPUT && !runner->phase.guided) bk_choose_inputs(runner, pc, frame, self);
    if (reasons & BK_TRAP_BLOCKS) bk_watch_active_blocks(runner, pc, frame, self);
    if (reasons & BK_TRAP_ANSWER) bk_choose_answer(runner, pc, frame, self);
    if (reasons & BK_TRAP_CALL) bk_watch_call(runner, pc, frame);
    if (reasons & BK_TRAP_PREMISE && runner->premise_runs) runner->premise_runs[pc]++;
    if (reasons & BK_TRAP_CLEANUP && !runner->loops_back) runner->cleanup_began = runner->chosen;
    runner->loops_back =
        reasons & BK_TRAP_LOOP_BACK && BK_OPCODE_OF(&runner->code->plain[pc]) == BK_OP_LOOP;
    if (reasons & BK_TRAP_GUIDE && runner->phase.guided &&
        runner->guide_calls++ >= runner->model->host->calls)
        return bk_op_at(runner->model->code, pc) == BK_OP_POST ? &skipped : &cut_short;
    return &runner->code->plain[pc];
}

bk_runner *bk_new_runner(bk_region *region, const bk_model *model, bool whole) {
    const bk_program *program = model->code->program;
    bk_runner *runner = bk_take(region, 1, sizeof *runner);
    bk_def def = {.image = program->image, .image_size = program->image_size, .stand_ins = true};
    def.memory_size = bk_memory_size(&def);
    def.memory = bk_take(region, def.memory_size, 1);
    bk_init(&runner->fight, &def);
    runner->fight.hooks = (bk_hooks){.context = runner, .decide = decide};
    runner->machine = bk_machine_of(&runner->fight);
    runner->defaults =
        bk_take_copy(region, runner->machine->heap, program->image->global_words, sizeof(int32_t));
    runner->model = model;
    runner->region = region;
    runner->code = whole ? &model->whole : &model->sliced;
    runner->machine->code = runner->code->trapped;
    if (!whole) runner->machine->image = model->image;
    runner->machine->trap = trap;
    runner->machine->strict = true;
    if (!whole && !model->slice->bullets)
        runner->flat_words = bk_flat_words(runner, MOST_FLAT_WORDS);
    BK_TAKE(region, runner->key, BK_MAX_KEY_WORDS);
    uint32_t longest = 0;
    for (bk_id id = 1; id < model->code->symbol_count; id++) {
        const bk_symbol *symbol = &model->code->symbols[id];
        if (symbol->kind == BK_MESSAGE && symbol->words > longest) longest = symbol->words;
    }
    BK_TAKE(region, runner->fields, longest);
    if (model->host->new_game) BK_TAKE(region, runner->save, program->image->global_words);
    return runner;
}

void bk_drive(bk_runner *runner, bk_driver driver) {
    runner->driver = driver;
    runner->fight.hooks.observe = driver.note ? observe : NULL;
}

void bk_measure_coverage(bk_runner *runner) {
    const bk_code_facts *code = runner->model->code;
    BK_TAKE(runner->region, runner->reached, code->count);
    runner->own_code =
        bk_take_copy(runner->region, runner->code->trapped, code->count, sizeof *code->at);
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (runner->model->slice->needed[pc]) runner->own_code[pc].op = BK_OP_TRAP;
    runner->machine->code = runner->own_code;
}

static const bk_instruction *trap_and_watch(void *context, bk_machine *machine, uint32_t pc,
                                            uint32_t frame, uint32_t self) {
    const bk_runner *runner = context;
    const bk_instruction *in = &runner->code->trapped[pc];
    if (BK_OPCODE_OF(in) == BK_OP_TRAP) in = trap(context, machine, pc, frame, self);
    runner->watcher(runner->watcher_context, in, pc, frame, self);
    return in;
}

void bk_watch_instructions(bk_runner *runner, bk_instruction_watcher *watcher, void *context) {
    const bk_code_facts *code = runner->model->code;
    assert(!runner->reached);
    runner->watcher = watcher;
    runner->watcher_context = context;
    runner->own_code =
        bk_take_copy(runner->region, runner->code->trapped, code->count, sizeof *code->at);
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) != BK_OP_FUNCTION) runner->own_code[pc].op = BK_OP_TRAP;
    runner->machine->code = runner->own_code;
    runner->machine->trap = trap_and_watch;
}

static bk_status start_host_bot(bk_runner *runner) {
    bk_id bot = runner->model->host->bot;
    if (!bot || runner->machine->pools[runner->model->code->symbols[bot].value].live) return BK_OK;
    if (runner->driver.start_bot) runner->driver.start_bot(runner->driver.context, bot);
    return bk_start_bot(&runner->fight, bot);
}

BK_NEVER_INLINE bk_status begin(bk_runner *runner) {
    const bk_numbers *guides = &runner->model->host->guides;
    uint32_t guide = bk_make_choice(runner, BK_CHOOSE_GUIDE, BK_GUIDE_FIRST, guides->count, 0);
    runner->phase = (bk_phase){.begun = true, .guided = guide != 0};
    bk_status status = bk_start(&runner->fight);
    if (status != BK_OK) return status;
    return guide ? bk_start_bot(&runner->fight, guides->items[guide - 1]) : start_host_bot(runner);
}

/* A bot that knows nothing of some button must not find it held down. */
static void release_inputs(const bk_runner *runner) {
    const bk_code_facts *code = runner->model->code;
    const bk_host_model *host = runner->model->host;
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const bk_symbol *symbol = &code->symbols[id];
        uint32_t offset = BK_OFFSET_OF(symbol->value);
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & BK_IS_INPUT) ||
            BK_SPACE_OF(symbol->value) != BK_SPACE_GLOBAL)
            continue;
        if (!host->bot && !host->global_inputs[offset]) continue;
        bk_copy_words(runner->machine->heap + offset, runner->defaults + offset, symbol->words);
        if (runner->machine->hooks.observe) bk_tell_input(runner->machine, 0, id);
    }
}

bk_status bk_change_player(bk_runner *runner, bk_id guide) {
    bk_machine *m = runner->machine;
    m->halted = false;
    bk_begin_work(m, false);
    BK_EACH_ACTOR(m, actor) {
        if (bk_realm_of_type(m, bk_type_index_of(m, actor)) == BK_REALM_BOT) bk_destroy(m, actor);
    }
    runner->phase.guided = guide != BK_NO_ID;
    if (guide) release_inputs(runner);
    return guide ? bk_start_bot(&runner->fight, guide) : start_host_bot(runner);
}

/* How many frames, from this one, will pass with no track due. */
BK_ALWAYS_INLINE int32_t idle_frames(const bk_machine *m) {
    int32_t soonest = BK_NEVER;
    BK_EACH_ACTOR(m, actor) {
        const bk_actor_type *type = bk_type_of(m, actor);
        const int32_t *record = m->heap + actor;
        if (record[BK_ACTOR_PAUSE]) return 0;
        for (uint32_t i = 0; i < type->track_count; i++) {
            int32_t wake = record[m->track_slots[type->first_track + i].offset + BK_TRACK_WAKE];
            if (wake <= m->world->now) return 0;
            if (wake < soonest) soonest = wake;
        }
    }
    if (soonest == BK_NEVER) return 0;
    return soonest - m->world->now < MAX_SKIP ? soonest - m->world->now : MAX_SKIP;
}

BK_ALWAYS_INLINE bk_status step(bk_runner *runner) {
    bk_world *world = runner->machine->world;
    runner->phase.calls = 0;
    if (runner->driver.step) return runner->driver.step(runner->driver.context);
    bk_status status = bk_step(&runner->fight);
    int32_t idle = status == BK_OK && runner->model->skips ? idle_frames(runner->machine) : 0;
    if (idle && bk_oldest_open_call(runner).track) idle = 0;
    if (runner->code == &runner->model->sliced)
        world->now += idle;
    else
        while (idle-- > 0 && status == BK_OK) status = bk_step(&runner->fight);
    world->event_end = world->event_next = world->event_step_end = 0;
    if (world->now < MAX_AGE) return status;
    runner->sampled = true;
    return BK_ERROR_OUT_OF_RANGE;
}

/* Lets the host do something other than step. Returns false if it chooses not to. */
BK_NEVER_INLINE bool choose_other_deed(bk_runner *runner, bk_status *status) {
    const bk_host_model *host = runner->model->host;
    if (runner->phase.guided && bk_make_choice(runner, BK_CHOOSE_GUIDE, BK_GUIDE_OUT, 1, 0)) {
        *status = bk_change_player(runner, BK_NO_ID);
        return true;
    }
    if (host->guides.count && !runner->phase.guided && !runner->phase.calls) {
        uint32_t guide =
            bk_make_choice(runner, BK_CHOOSE_GUIDE, BK_GUIDE_IN, host->guides.count, 0);
        if (guide) *status = bk_change_player(runner, host->guides.items[guide - 1]);
        if (guide) return true;
    }
    if (bk_host_may_err(runner) && bk_choose_host_fault(runner, status)) return true;
    if (host->hosted_acts.count && bk_choose_end_of_call(runner, status)) return true;
    if (runner->phase.guided || runner->phase.calls >= host->calls ||
        !bk_choose_call(runner, status))
        return false;
    runner->phase.calls++;
    return true;
}

BK_ALWAYS_INLINE bk_status act(bk_runner *runner) {
    const bk_host_model *host = runner->model->host;
    bk_status status = BK_OK;
    if (!runner->phase.begun) return begin(runner);
    bool has_other_deeds = runner->phase.guided | host->guides.count | host->faults |
                           host->hosted_acts.count | host->calls;
    if (has_other_deeds && !runner->must_step && choose_other_deed(runner, &status)) return status;
    return step(runner);
}

BK_NEVER_INLINE bk_status act_with_open_calls(bk_runner *runner) {
    bk_open_call before = bk_oldest_open_call(runner);
    bk_status status = act(runner);
    bk_open_call after = bk_oldest_open_call(runner);
    runner->phase.delays =
        before.track && after.track == before.track && after.since == before.since;
    return status;
}

static void prepare(bk_runner *runner) {
    runner->chosen = runner->guide_calls = runner->cleanup_began = 0;
    runner->loops_back = false;
    runner->inputs_set.count = runner->calls_begun.count = 0;
    runner->old_actors = runner->machine->world->created[BK_REALM_RULES];
}

bk_move_result bk_make_move(bk_runner *runner) {
    const bk_world *world = runner->machine->world;
    const bk_code_facts *code = runner->model->code;
    const bk_host_model *host = runner->model->host;
    prepare(runner);
    if (runner->active_blocks.count)
        memset(runner->fates, BK_FATE_OPEN, runner->active_blocks.count);
    if (host->new_game) bk_note_save(runner);
    bk_status status = host->hosted_acts.count ? act_with_open_calls(runner) : act(runner);
    if (code->has_must_end) bk_follow_active_blocks(runner);
    runner->restarted =
        host->new_game && (status == BK_OK || status == BK_FINISHED) && bk_choose_restart(runner);
    for (uint32_t i = 0; runner->restarted && i < runner->before.count; i++)
        runner->fates[i] = BK_FATE_CANCELLED;
    runner->choices.count = runner->chosen;
    if (status == BK_OK || runner->restarted) return BK_MOVED;
    if (status == BK_FINISHED) return world->ending == code->won ? BK_MOVE_WON : BK_MOVE_ENDED;
    bool faulted = status == BK_FAULTED && world->fault.kind != BK_FAULT_ASSUMPTION;
    if (faulted && world->fault.kind == BK_FAULT_BUDGET && runner->machine->image != code->image) {
        runner->left_model = true;
        return BK_MOVE_VOID;
    }
    return faulted ? BK_MOVE_FAULTED : BK_MOVE_VOID;
}

int32_t bk_evaluate_condition(bk_runner *runner, uint32_t condition) {
    bk_world *world = runner->machine->world;
    bk_world before = *world;
    int32_t result = 0;
    prepare(runner);
    /* A slice has a lower budget, and running out of that would pass for a false condition. */
    const bk_image *image = runner->machine->image;
    runner->machine->image = runner->model->code->image;
    bk_evaluate(runner->machine, runner->model->code->program->winnable[condition], &result);
    runner->machine->image = image;
    runner->choices.count = runner->chosen;
    *world = before; /* a condition that faults, as on a gone actor, does not hold */
    return result;
}

bool bk_holds(bk_runner *runner, uint32_t condition) {
    return bk_evaluate_condition(runner, condition) != 0;
}
