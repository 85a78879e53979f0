/* Plays the fights of one row.
 *
 * A session sets the first one up. The rest go back to its snapshot with another seed, and all step
 * the runtime directly, since nothing is recorded. Only a script that plays scenes needs a session
 * of its own for each fight.
 */
#include "stats/tally.h"

#include "base/text_file.h"
#include "playback/session/scene.h"
#include "playback/values/symbols.h"
#include "runtime/host.h"
#include "runtime/random.h"

#include <string.h>

typedef struct phase_time {
    int32_t key;
    uint32_t frames;
} phase_time;

typedef struct phase_holder {
    bk_actor actor;
    const int32_t *word; /* in the world, while that actor lives */
} phase_holder;

struct bk_fighter {
    const bk_stats_plan *plan;
    bk_tally tally;
    const char **sets;
    uint32_t set_count;
    bk_session *session;
    bk_id bot;
    void *origin; /* a snapshot from before the start; NULL if the script plays scenes */
    size_t origin_size;

    /* The fight in progress. */
    uint32_t run, frame;
    bool in_phase;
    int32_t phase;
    uint32_t phase_began;
    phase_holder *holders;
    size_t holder_count, holder_capacity;
    int64_t actors_created; /* when those were listed; -1 before that */
    phase_time times[BK_MOST_PHASES];
    uint32_t time_count;
};

/* ---- Phases ---- */

static void end_phase(bk_fighter *f) {
    if (!f->in_phase) return;
    f->in_phase = false;
    uint32_t i = 0;
    while (i < f->time_count && f->times[i].key != f->phase) i++;
    if (i == BK_MOST_PHASES) {
        f->tally.too_many_phases = true;
        return;
    }
    if (i == f->time_count) f->times[f->time_count++] = (phase_time){f->phase, 0};
    f->times[i].frames += f->frame - f->phase_began;
}

static void begin_phase(bk_fighter *f, int32_t key) {
    end_phase(f);
    f->in_phase = true;
    f->phase = key;
    f->phase_began = f->frame;
}

/* Where an actor, or with BK_NO_ACTOR the script, keeps a watched word. */
static const int32_t *word_of(const bk_machine *m, const bk_watch *watch, bk_actor owner) {
    uint32_t record = owner ? bk_record_of(m, owner) : 0;
    return m->heap + bk_address_of(m, record, &m->symbols[watch->variable]) + watch->offset;
}

static void list_phase_holders(bk_fighter *f, const bk_fight *fight) {
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_watch *phase = &f->plan->phase;
    bk_actor actor = BK_NO_ACTOR;
    f->actors_created = m->world->created[BK_REALM_RULES];
    f->holder_count = 0;
    do {
        if (phase->per_actor && !(actor = bk_next_actor(fight, phase->kind, actor))) break;
        if (!bk_reserve(&f->holders, &f->holder_capacity, f->holder_count + 1,
                        sizeof *f->holders)) {
            f->tally.out_of_memory = true;
            return;
        }
        f->holders[f->holder_count++] = (phase_holder){actor, word_of(m, phase, actor)};
    } while (phase->per_actor);
}

/* The frame just run belongs to the phase that it ends in. The highest counts, since a boss's foes
 * may be of a kind that has phases too, and stay in the first. */
static void follow_phase(bk_fighter *f, const bk_fight *fight) {
    const bk_machine *m = bk_const_machine_of(fight);
    int64_t highest = INT64_MIN;
    if (f->actors_created != m->world->created[BK_REALM_RULES]) list_phase_holders(f, fight);
    for (size_t i = 0; i < f->holder_count; i++) {
        const phase_holder *holder = &f->holders[i];
        if (*holder->word > highest && (!holder->actor || bk_record_of(m, holder->actor)))
            highest = *holder->word;
    }
    if (highest == INT64_MIN)
        end_phase(f);
    else if (!f->in_phase || highest != f->phase)
        begin_phase(f, (int32_t)highest);
}

/* ---- Counting ---- */

static void on_note(void *context, const bk_note *note) {
    if (note->kind != BK_NOTE_EVENT && note->kind != BK_NOTE_ENTER) return;
    bk_fighter *f = context;
    bk_symbol_tally *symbol = &f->tally.symbols[note->id];
    symbol->count++;
    symbol->runs += symbol->last_run != f->run + 1;
    symbol->last_run = f->run + 1;
    if (note->kind == BK_NOTE_ENTER) {
        if (f->plan->phase_acts[note->id]) begin_phase(f, (int32_t)f->plan->phase_acts[note->id]);
        return;
    }
    uint64_t *sums = f->tally.sums + f->plan->first_sum[note->id];
    for (uint32_t i = 0; i < note->count; i++) sums[i] += (uint64_t)(int64_t)note->values[i];
}

static void sample_watches(bk_fighter *f) {
    const bk_stats_plan *plan = f->plan;
    size_t first = (size_t)(f->frame / plan->every) * plan->def->watch_count;
    for (uint32_t i = 0; i < plan->def->watch_count; i++) {
        const bk_watch *watch = &plan->watches[i];
        const bk_fight *fight = &f->session->fight;
        bk_actor owner =
            watch->per_actor ? bk_next_actor(fight, watch->kind, BK_NO_ACTOR) : BK_NO_ACTOR;
        if (watch->per_actor && owner == BK_NO_ACTOR) continue;
        int32_t word = *word_of(bk_const_machine_of(fight), watch, owner);
        bk_tally_sample(&f->tally, first + i, (bk_sample_tally){word, word, word, 1});
    }
}

static void count_fault(bk_fighter *f) {
    bk_fault fault = bk_get_fault(&bk_troubled_session(f->session)->fight);
    bk_buffer words = {0};
    /* A file's name may be any bytes, and JSON takes only UTF-8. */
    bk_add_valid_text(&words, fault.place.file, strlen(fault.place.file));
    /* With no value, so that the faults of one place count together. */
    bk_buffer_print(&words, ":%u:%u: %s%s%s", fault.place.line, fault.place.column, fault.what,
                    *fault.why ? ": " : "", fault.why);
    if (!words.failed) bk_tally_fault(&f->tally, words.text, f->run);
    f->tally.out_of_memory |= words.failed;
    bk_buffer_free(&words);
}

/* ---- Playing ---- */

static bool open_session(bk_fighter *f, bk_problem *problem) {
    bk_session_def def = {.seed = f->plan->def->seed + f->run,
                          .sets = f->sets,
                          .set_count = f->set_count,
                          .bot = f->plan->def->bot,
                          .hooks = {.context = f, .observe = on_note}};
    bk_session_close(f->session);
    f->session = bk_session_open(f->plan->program, &def, problem);
    return f->session != NULL;
}

static void start_again(bk_fighter *f) {
    bk_fight *fight = &f->session->fight;
    bk_machine *m = bk_machine_of(fight);
    bk_restore(fight, f->origin, f->origin_size);
    memset(m->streams, 0, (size_t)m->image->streams * BK_STREAM_WORDS * sizeof *m->streams);
    bk_seed_streams(m, f->plan->def->seed + f->run);
    if (f->bot != BK_NO_ID) bk_start_bot(fight, f->bot);
}

static bk_status play_until(bk_fighter *f, uint32_t end) {
    bk_fight *fight = &f->session->fight;
    bool has_phase_variable = f->plan->phase.variable != BK_NO_ID;
    bk_status status = BK_OK;
    for (; status == BK_OK && f->frame < end; f->frame++) {
        status = f->origin ? bk_step(fight) : bk_session_step(f->session);
        if (has_phase_variable) follow_phase(f, fight);
    }
    return status;
}

bool bk_play_fight(bk_fighter *f, uint32_t run, bk_fight_outcome *outcome, bk_problem *problem) {
    const bk_stats_def *def = f->plan->def;
    f->run = run;
    f->frame = f->time_count = 0;
    f->actors_created = -1;
    if (f->origin)
        start_again(f);
    else if (!open_session(f, problem))
        return false;
    if (f->origin) bk_start(&f->session->fight);
    if (f->origin) sample_watches(f);

    bk_status status = BK_OK;
    uint32_t stretch = def->watch_count ? f->plan->every : def->frames;
    while (status == BK_OK && f->frame < def->frames) {
        status = play_until(f, def->frames - f->frame < stretch ? def->frames : f->frame + stretch);
        if (f->frame % f->plan->every == 0) sample_watches(f);
    }
    end_phase(f);
    for (uint32_t i = 0; i < f->time_count; i++)
        bk_tally_phase(&f->tally, f->times[i].key, f->times[i].frames);
    if (status == BK_FAULTED) count_fault(f);
    *outcome = (bk_fight_outcome){status == BK_OK        ? BK_UNFINISHED
                                  : status == BK_FAULTED ? BK_ENDED_IN_FAULT
                                                         : bk_ending(&f->session->fight),
                                  f->frame};
    const char *failure = bk_scene_failure(f->session);
    return !*failure || bk_fail(problem, "%.*s", (int)strcspn(failure, "\n"), failure);
}

static bool set_up(bk_fighter *f, const bk_sweep_row *params, bk_problem *problem) {
    const bk_stats_def *def = f->plan->def;
    f->sets = calloc(def->set_count + params->set_count + 1, sizeof *f->sets);
    if (!f->sets || f->tally.out_of_memory) return bk_fail(problem, "out of memory");
    for (uint32_t i = 0; i < def->set_count; i++) f->sets[f->set_count++] = def->sets[i];
    for (uint32_t i = 0; i < params->set_count; i++) f->sets[f->set_count++] = params->sets[i];
    if (!open_session(f, problem)) return false;
    if (bk_session_has_scenes(f->session)) return true;

    bk_fight *fight = &f->session->fight;
    if (def->bot) f->bot = bk_find_symbol(f->plan->program, BK_BOT, 0, "bot", def->bot, problem);
    fight->hooks = f->session->hooks;
    f->origin_size = bk_snapshot_size(fight);
    f->origin = malloc(f->origin_size);
    return (f->origin && bk_snapshot(fight, f->origin, f->origin_size, NULL) == BK_OK) ||
           bk_fail(problem, "out of memory");
}

bk_fighter *bk_open_fighter(const bk_stats_plan *plan, const bk_sweep_row *params,
                            bk_problem *problem) {
    bk_fighter *f = calloc(1, sizeof *f);
    if (!f) {
        bk_fail(problem, "out of memory");
        return NULL;
    }
    f->plan = plan;
    bk_open_tally(&f->tally, plan);
    if (set_up(f, params, problem)) return f;
    bk_close_fighter(f);
    return NULL;
}

const bk_tally *bk_tally_of(const bk_fighter *f) {
    return &f->tally;
}

void bk_close_fighter(bk_fighter *f) {
    if (!f) return;
    bk_session_close(f->session);
    bk_close_tally(&f->tally);
    free(f->origin);
    free(f->holders);
    free(f->sets);
    free(f);
}
