/* Plans what to count, and shares the fights among the jobs. */
#include "stats/tally.h"

#include "playback/values/symbols.h"

#include <string.h>

enum { MOST_SAMPLES = 1 << 20 };

/* ---- The plan ---- */

static bool is_cosmetic(const bk_watch *watch) {
    return bk_symbol_at(watch->program, watch->variable)->flags & BK_IS_COSMETIC;
}

static bool plan_watches(bk_stats_plan *plan, bk_problem *problem) {
    const bk_stats_def *def = plan->def;
    for (uint32_t i = 0; i < def->watch_count; i++) {
        bk_watch *watch = &plan->watches[i];
        if (!bk_watch_open(watch, plan->program, def->watches[i], problem)) return false;
        bk_type_kind kind = watch->type->kind;
        if (is_cosmetic(watch))
            return bk_fail(problem, "cannot watch `%s`: looks are not run", def->watches[i]);
        if (kind != BK_TYPE_INT && kind != BK_TYPE_NUM && kind != BK_TYPE_BOOL)
            return bk_fail(problem, "cannot average `%s` (%s): watch an int, a num or a bool",
                           def->watches[i], watch->type->name);
    }
    return (uint64_t)(def->frames / plan->every) * def->watch_count <= MOST_SAMPLES ||
           bk_fail(problem, "that is over %d samples a fight; raise --every or lower --frames",
                   MOST_SAMPLES);
}

static bool plan_phase_variable(bk_stats_plan *plan, const char *name, bk_problem *problem) {
    bk_watch *phase = &plan->phase;
    bool ok = bk_watch_open(phase, plan->program, name, problem);
    if (ok && (is_cosmetic(phase) || phase->type->words != 1 ||
               (phase->type->kind != BK_TYPE_INT && phase->type->kind != BK_TYPE_ENUM &&
                phase->type->kind != BK_TYPE_BOOL)))
        ok = bk_fail(
            problem,
            "`%s` cannot be the phase, which is an int, a bool or a plain enum of the rules", name);
    if (!ok) bk_watch_close(phase);
    return ok;
}

static bool plan_phase_act(bk_stats_plan *plan, const char *name) {
    bk_id first = BK_NO_ID;
    for (bk_id id = 1; id < bk_symbol_count(plan->program); id++) {
        if (bk_symbol_at(plan->program, id)->kind != BK_ACT ||
            (strcmp(bk_symbol_name(plan->program, id), name) != 0 &&
             !bk_has_full_name(plan->program, id, name)))
            continue;
        if (first == BK_NO_ID) first = id;
        plan->phase_acts[id] = first;
    }
    return first != BK_NO_ID;
}

static bool plan_phases(bk_stats_plan *plan, bk_problem *problem) {
    const bk_stats_def *def = plan->def;
    if (def->phase_count == 0) plan_phase_variable(plan, "phase", problem);
    if (def->phase_count == 1 && plan_phase_variable(plan, def->phases[0], problem)) return true;
    for (uint32_t i = 0; i < def->phase_count; i++) {
        if (plan_phase_act(plan, def->phases[i])) continue;
        return def->phase_count > 1 &&
               bk_fail(problem, "`%s` is no act; --phase takes one variable, or any number of acts",
                       def->phases[i]);
    }
    return true;
}

static bool make_plan(bk_stats_plan *plan, bk_problem *problem) {
    const bk_program *program = plan->program;
    plan->every = plan->def->every ? plan->def->every : program->image->rate;
    plan->first_sum = calloc(bk_symbol_count(program), sizeof *plan->first_sum);
    plan->phase_acts = calloc(bk_symbol_count(program), sizeof *plan->phase_acts);
    plan->watches = calloc(plan->def->watch_count + 1, sizeof *plan->watches);
    if (!plan->first_sum || !plan->phase_acts || !plan->watches)
        return bk_fail(problem, "out of memory");
    for (bk_id id = 1; id < bk_symbol_count(program); id++) {
        plan->first_sum[id] = plan->sum_count;
        if (bk_symbol_at(program, id)->kind == BK_EVENT)
            plan->sum_count += bk_symbol_at(program, id)->words;
    }
    return plan_watches(plan, problem) && plan_phases(plan, problem);
}

static void free_plan(bk_stats_plan *plan) {
    for (uint32_t i = 0; plan->watches && i < plan->def->watch_count; i++)
        bk_watch_close(&plan->watches[i]);
    bk_watch_close(&plan->phase);
    free(plan->watches);
    free(plan->phase_acts);
    free(plan->first_sum);
}

/* ---- The jobs ---- */

/* Fights are numbered across the rows, and each job takes the next few. */
typedef struct work {
    const bk_stats_plan *plan;
    bk_stats_row *rows;
    uint32_t total, batch;
    atomic_uint next, done;
    atomic_bool failed;
    bk_problem *problem;
} work;

static bool must_stop(const work *w) {
    return w->failed || (w->plan->def->interrupted && *w->plan->def->interrupted);
}

static void hand_in(work *w, bk_fighter *fighter, bk_stats_row *row, const bk_monitor *monitor) {
    if (!fighter) return;
    if (monitor) monitor->lock(monitor->context);
    bk_merge_tallies(&row->tally, bk_tally_of(fighter), w->plan);
    if (monitor) monitor->unlock(monitor->context);
    bk_close_fighter(fighter);
}

static void run_job(void *argument, uint32_t index, const bk_monitor *monitor) {
    work *w = argument;
    const bk_stats_def *def = w->plan->def;
    bk_fighter *fighter = NULL;
    bk_stats_row *row = NULL;
    bk_problem problem;
    for (uint32_t first;
         !must_stop(w) && (first = atomic_fetch_add(&w->next, w->batch)) < w->total;) {
        uint32_t fight = first;
        for (; fight < first + w->batch && fight < w->total && !must_stop(w); fight++) {
            uint32_t run = fight % def->runs;
            if (row != &w->rows[fight / def->runs]) {
                hand_in(w, fighter, row, monitor);
                row = &w->rows[fight / def->runs];
                fighter = bk_open_fighter(w->plan, row->params, &problem);
            }
            if (fighter && bk_play_fight(fighter, run, &row->outcomes[run], &problem)) continue;
            if (!atomic_exchange(&w->failed, true)) *w->problem = problem;
        }
        uint32_t done = atomic_fetch_add(&w->done, fight - first) + (fight - first);
        if (index == 0 && def->progress) def->progress(def->context, done, w->total);
    }
    hand_in(w, fighter, row, monitor);
}

static bool play_all(const bk_stats_plan *plan, bk_stats_row *rows, size_t count,
                     bk_problem *problem) {
    enum { BATCHES_FOR_A_JOB = 256, LARGEST_BATCH = 64 };
    const bk_stats_def *def = plan->def;
    work w = {.plan = plan, .rows = rows, .total = (uint32_t)count * def->runs, .problem = problem};
    uint32_t jobs = def->platform && def->jobs ? def->jobs : 1;
    if (w.total == 0) return true;
    if (jobs > w.total) jobs = w.total;
    w.batch = w.total / jobs / BATCHES_FOR_A_JOB + 1;
    if (w.batch > LARGEST_BATCH) w.batch = LARGEST_BATCH;
    if (def->platform)
        bk_run_jobs(def->platform, jobs, run_job, &w);
    else
        run_job(&w, 0, NULL);
    for (size_t i = 0; !w.failed && i < count; i++)
        if (rows[i].tally.out_of_memory) return bk_fail(problem, "out of memory");
    return !w.failed;
}

static bool is_within_limits(const bk_stats_def *def, size_t rows, bk_problem *problem) {
    if (def->runs == 0 || def->frames == 0 || def->jobs > BK_MOST_STATS_JOBS)
        return bk_fail(problem, "the runs, frames or jobs are out of range");
    if (def->seed > UINT32_MAX - (def->runs - 1))
        return bk_fail(problem, "the last seed would be over %u", UINT32_MAX);
    return (uint64_t)def->runs * rows <= BK_MOST_FIGHTS ||
           bk_fail(problem, "that is over %d fights; split it into shards with --seed",
                   BK_MOST_FIGHTS);
}

json_t *bk_stats(const bk_program *program, const bk_stats_def *def, bk_problem *problem) {
    char no_label[] = "";
    const bk_sweep_row no_params = {.label = no_label};
    size_t count = def->sweep.count ? def->sweep.count : 1;
    if (!is_within_limits(def, count, problem)) return NULL;
    bk_stats_plan plan = {.program = program, .def = def};
    bk_stats_row *rows = calloc(count, sizeof *rows);
    bool ok = rows ? make_plan(&plan, problem) : bk_fail(problem, "out of memory");
    for (size_t i = 0; rows && ok && i < count; i++) {
        rows[i].params = def->sweep.count ? &def->sweep.rows[i] : &no_params;
        rows[i].outcomes = calloc(def->runs, sizeof *rows[i].outcomes);
        bk_open_tally(&rows[i].tally, &plan);
        if (!rows[i].outcomes || rows[i].tally.out_of_memory)
            ok = bk_fail(problem, "out of memory");
    }
    ok = ok && rows && play_all(&plan, rows, count, problem);
    json_t *stats = ok ? bk_summarize(&plan, rows, count) : NULL;
    if (ok && !stats) bk_fail(problem, "out of memory");
    for (size_t i = 0; rows && i < count; i++) {
        free(rows[i].outcomes);
        bk_close_tally(&rows[i].tally);
    }
    free(rows);
    free_plan(&plan);
    return stats;
}
