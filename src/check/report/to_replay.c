#include "check/report/to_replay.h"

#include "playback/values/value_text.h"

#include <assert.h>
#include <string.h>

enum {
    RESTING_FRAMES = 60,  /* a replay runs on for this long, to show that nothing moves */
    MOST_QUIET_DRAWS = 48 /* in a move; after that they are random, or a reroll would never end */
};

typedef struct entry {
    bk_input input;
    int32_t *values;
    uint32_t pc;
    bool optional; /* the replay has no need of it: a stream or the host's bot would do it anyway */
    bool told;     /* it is part of the input history */
} entry;

typedef struct recorder {
    bk_region *region;
    bk_runner *runner;
    BK_LIST(entry) entries;
    bk_history before_save;
    uint32_t move_start, cued, chosen; /* of the move in hand: its first entry, and its choices */
    bool all_draws, was_guided, hangs, resting;
} recorder;

static entry *add(recorder *r, uint32_t at, bk_input input, const int32_t *values, bool optional) {
    assert(at <= r->entries.count);
    input.frame = (uint32_t)r->runner->machine->world->now;
    entry fresh = {input, bk_take_copy(r->region, values, input.count, sizeof *values),
                   r->runner->machine->pc, optional, false};
    BK_APPEND(r->region, r->entries) = fresh;
    memmove(r->entries.items + at + 1, r->entries.items + at,
            (r->entries.count - 1 - at) * sizeof fresh);
    r->entries.items[at] = fresh;
    const bk_type *type = r->runner->model->code->program->symbol_types[input.id];
    if (type && input.count) bk_actors_to_numbers(&r->runner->fight, type, fresh.values);
    return &r->entries.items[at];
}

static bool is_done_by_bot(const bk_machine *m) {
    for (const bk_activation *running = m->running; running; running = running->outer)
        if (running->self &&
            m->lane_types[bk_type_of(m, running->self)->lane].realm == BK_REALM_BOT)
            return true;
    return false;
}

static void note_hosted_call(recorder *r, bk_id event) {
    const bk_host_model *host = r->runner->model->host;
    for (uint32_t i = 0; r->runner->model->code->stand_ins && i < host->hosted_acts.count; i++)
        if (host->hosted_acts.items[i].begin == event)
            add(r, r->entries.count, (bk_input){.kind = BK_INPUT_HOSTED, .id = event}, NULL, false);
}

/* The host's bot plays again in the replay. A guide does not, so what it did is kept. */
static void note(void *context, const bk_note *told) {
    static const bk_input_kind kinds[] = {BK_INPUT_SET, BK_INPUT_POST, BK_INPUT_SPAWN,
                                          BK_INPUT_DESPAWN, BK_INPUT_PAUSE};
    recorder *r = context;
    const bk_runner *runner = r->runner;
    if (told->kind == BK_NOTE_START)
        add(r, r->entries.count, (bk_input){.kind = BK_INPUT_START}, NULL, false);
    if (told->kind == BK_NOTE_EVENT) note_hosted_call(r, told->id);
    if (told->kind == BK_NOTE_ANSWER) {
        bk_input answer = {.kind = BK_INPUT_ANSWER,
                           .id = told->id,
                           .actor = bk_actor_number(&runner->fight, told->actor),
                           .count = told->count};
        add(r, r->entries.count, answer, told->values, false)->told = true;
    }
    if (told->kind > BK_NOTE_PAUSE) return;
    bool by_host_bot = !runner->phase.guided && is_done_by_bot(runner->machine);
    bk_input input = {
        .kind = kinds[told->kind], .id = told->id, .count = told->count, .call = told->call};
    if (input.kind != BK_INPUT_SPAWN) input.actor = bk_actor_number(&runner->fight, told->actor);
    /* An input is chosen when it is read, but a host sets it before the move. */
    bool early = input.kind == BK_INPUT_SET && !runner->phase.guided && !by_host_bot;
    add(r, early ? r->move_start++ : r->entries.count, input, told->values, by_host_bot)->told =
        true;
}

static void draw(void *context, bk_id stream, uint32_t result, bool forced) {
    recorder *r = context;
    bool of_bot = r->runner->model->code->symbols[stream].value == BK_STREAM_BOT;
    int32_t value = (int32_t)result;
    r->was_guided |= r->runner->phase.guided;
    /* The replay will show whether it does spend the whole budget. */
    if (r->hangs && r->runner->chosen == BK_MAX_CHOICES)
        bk_raise(r->runner->machine, BK_FAULT_BUDGET, 0);
    if ((of_bot && r->runner->phase.guided) || r->runner->chosen == BK_MAX_CHOICES) return;
    bool was_choice =
        r->runner->chosen > r->chosen &&
        r->runner->choices.items[r->runner->chosen - 1].site == r->runner->machine->pc;
    r->chosen = r->runner->chosen;
    bool optional = !forced && !r->all_draws && !(of_bot && r->was_guided);
    add(r, r->entries.count, (bk_input){.kind = BK_INPUT_DRAW, .id = stream, .count = 1}, &value,
        optional)
        ->told = was_choice && !of_bot && r->chosen <= r->cued;
}

static void mishandle(void *context, bk_input input, const int32_t *frames) {
    recorder *r = context;
    add(r, r->entries.count, input, frames, false)->told = true;
}

static void start_bot(void *context, bk_id bot) {
    recorder *r = context;
    add(r, r->entries.count, (bk_input){.kind = BK_INPUT_BOT, .id = bot}, NULL, false);
}

/* Past the end of its choices, a hang goes on with whatever the streams give. */
static uint32_t choose(void *context, bk_choice_kind kind, bk_choice *choice, uint32_t natural) {
    (void)choice;
    const recorder *r = context;
    bool free = r->hangs || (r->resting && r->runner->chosen > MOST_QUIET_DRAWS);
    return kind == BK_CHOOSE_DRAW && free ? natural : 0;
}

static void write_entries(const recorder *r, bk_replay *replay, uint32_t end, bk_history *history);

/* A replay holds one run, so those before the last are kept only as history. */
static void quit(void *context) {
    recorder *r = context;
    bk_input input = {.frame = bk_frame(&r->runner->fight), .kind = BK_INPUT_ABORT};
    write_entries(r, NULL, input.frame, &r->before_save);
    BK_APPEND(r->region, r->before_save) = (bk_history_entry){.input = input};
    r->entries.count = 0;
    r->was_guided = false;
}

static void set_saved_variables(recorder *r) {
    const bk_model *model = r->runner->model;
    for (uint32_t i = 0; i < model->host->saves.count; i++) {
        bk_id id = model->host->saves.items[i];
        uint32_t offset = BK_OFFSET_OF(model->code->symbols[id].value);
        bk_input input = {.kind = BK_INPUT_SET, .id = id, .count = model->code->symbols[id].words};
        const int32_t *values = r->runner->machine->heap + offset;
        add(r, r->entries.count, input, values, false)->told =
            memcmp(values, r->runner->defaults + offset, input.count * sizeof *values) != 0;
    }
}

static bk_move_result move(recorder *r) {
    r->move_start = r->entries.count;
    r->cued = r->runner->choices.count;
    r->chosen = 0;
    bk_move_result result = bk_make_move(r->runner);
    if (r->runner->restarted) set_saved_variables(r);
    return result;
}

static void begin_segment(recorder *r, const bk_model *model, const bk_saved_world *from) {
    r->runner = bk_new_runner(r->region, model, true);
    bk_load_world(r->runner, from);
    bk_drive(r->runner,
             (bk_driver){r, choose, note, draw, start_bot, quit, .mishandle = mishandle});
}

static bk_move_result play_segments(recorder *r, const bk_saved_world *root,
                                    const bk_finding *finding, bk_replayed_finding *replayed) {
    bk_move_result result = BK_MOVED;
    uint32_t made = 0;
    for (int segment = 0; segment < 2 && finding->segments[segment].model; segment++) {
        const bk_tape *tape = &finding->segments[segment].tape;
        bool last_segment = segment == 1 || !finding->segments[1].model;
        begin_segment(r, finding->segments[segment].model,
                      segment ? bk_save_world(r->region, r->runner) : root);
        for (uint32_t place = 0; place < tape->count && result == BK_MOVED; made++) {
            if (made <= finding->dead_end_after) replayed->frame = bk_frame(&r->runner->fight);
            place = bk_load_move(r->runner, tape, place);
            r->hangs = finding->kind == BK_DEFECT_HANG && last_segment && place == tape->count;
            result = move(r);
        }
    }
    if (made <= finding->dead_end_after) replayed->frame = bk_frame(&r->runner->fight);
    return result;
}

/* Adds quiet moves, for as long as they change nothing that matters. */
static void rest(recorder *r, const bk_finding *finding, bk_replayed_finding *replayed) {
    bk_runner *runner = r->runner;
    uint32_t active_block = finding->active_block, start = bk_frame(&runner->fight);
    bk_region *scratch = bk_subregion(r->region);
    r->resting = true;
    while (!runner->phase.begun || runner->phase.calls ||
           (!finding->condition && !finding->never_won &&
            bk_frame(&runner->fight) - start < RESTING_FRAMES)) {
        const bk_saved_world *before = bk_save_world(scratch, runner);
        uint32_t entries = r->entries.count;
        runner->choices.count = 0;
        if (runner->phase.guided) BK_APPEND(r->region, runner->choices) = (bk_choice){.value = 1};
        if (move(r) != BK_MOVED ||
            (finding->goal == BK_GOAL_EXIT && runner->fates[active_block] >= BK_FATE_OPEN)) {
            bk_load_world(runner, before);
            r->entries.count = entries;
            break;
        }
        if (finding->goal == BK_GOAL_EXIT) active_block = runner->fates[active_block];
        bk_region_clear(scratch);
    }
    bk_region_close(scratch);
    replayed->rested = bk_frame(&runner->fight) - start;
    if (finding->goal == BK_GOAL_EXIT)
        replayed->active_block = runner->active_blocks.items[active_block];
}

/* A draw need not be written unless a later one of its frame and stream has to be. */
static void keep_needed_draws(const recorder *r) {
    uint32_t *needed_on =
        bk_take(r->region, r->runner->model->code->symbol_count, sizeof *needed_on);
    for (uint32_t i = r->entries.count; i--;) {
        entry *each = &r->entries.items[i];
        if (each->input.kind != BK_INPUT_DRAW) continue;
        if (!each->optional) needed_on[each->input.id] = each->input.frame + 1;
        each->optional = needed_on[each->input.id] != each->input.frame + 1;
    }
}

/* An input keeps its value, so setting it to the same again says nothing. */
static bool repeats_set(const recorder *r, uint32_t index, uint32_t *latest) {
    const entry *each = &r->entries.items[index];
    if (each->input.kind != BK_INPUT_SET) return false;
    const entry *before =
        latest[each->input.id] ? &r->entries.items[latest[each->input.id] - 1] : NULL;
    latest[each->input.id] = index + 1;
    return before && before->input.actor == each->input.actor &&
           memcmp(before->values, each->values, each->input.count * sizeof *each->values) == 0;
}

static bool is_zero(const entry *each) {
    for (uint32_t i = 0; i < each->input.count; i++)
        if (each->values[i]) return false;
    return true;
}

/* Adds the entries to a replay, if one is given; and those up to the frame `end` to a history. */
static void write_entries(const recorder *r, bk_replay *replay, uint32_t end, bk_history *history) {
    const bk_model *model = r->runner->model;
    uint32_t *latest = bk_take(r->region, model->code->symbol_count, sizeof *latest);
    keep_needed_draws(r);
    for (uint32_t i = 0; i < r->entries.count; i++) {
        const entry *each = &r->entries.items[i];
        bool says_nothing = each->input.kind == BK_INPUT_SET && !latest[each->input.id] &&
                            is_zero(each) &&
                            model->code->symbols[each->input.id].flags & BK_IS_INPUT;
        if (repeats_set(r, i, latest)) continue;
        if (each->told && !says_nothing && each->input.frame <= end)
            BK_APPEND(r->region, *history) =
                (bk_history_entry){each->input, each->values, each->pc};
        if (each->optional || !replay) continue;
        if (!bk_replay_add(replay, each->input, each->values))
            longjmp(*r->region->out_of_memory, 1);
    }
}

bool bk_finding_to_replay(bk_region *region, const bk_saved_world *root, const bk_finding *finding,
                          bk_replay *replay, bk_replayed_finding *replayed) {
    recorder r = {.region = region, .all_draws = replay->fixed_random};
    bool faults = finding->goal == BK_GOAL_NONE;
    *replayed = (bk_replayed_finding){0};
    if (!finding->segments[0].model) return false;
    if (play_segments(&r, root, finding, replayed) != (faults ? BK_MOVE_FAULTED : BK_MOVED))
        return false;
    if (finding->goal == BK_GOAL_EXIT && finding->active_block >= r.runner->active_blocks.count)
        return false;
    if (!faults) rest(&r, finding, replayed);
    write_entries(&r, replay, replayed->frame, &replayed->history);
    replayed->before_save = r.before_save;
    bk_drive(r.runner, (bk_driver){0});
    replayed->runner = r.runner;
    replay->frames = bk_frame(&r.runner->fight) + faults;
    return true;
}
