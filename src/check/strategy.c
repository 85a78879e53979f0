/* The exhaustive and the guided search take turns, each longer than the last. */
#include "check/context.h"

#include "check/guided/shrink.h"
#include "check/intervals/reachability.h"
#include "check/report/explain.h"

/* In seconds. */
static const double first_turn = 0.1, longest_turn = 4, head_start = 1.5, confirming = 1,
                    second_look = 0.5, without_hope = 20;
/* With no limit of time, the guided search gives up after this many moves that show nothing new. */
enum { STALE_MOVES = 3 * 1000 * 1000 };

typedef struct investigation {
    bk_case_file *file;
    bk_region *region;
    uint64_t judged; /* how many states there were at the last judgement */
    bool searched;   /* the exhaustive search can do no more */
    bool closed;
    double suspected_at;
} investigation;

static bool report(investigation *v, const bk_finding *finding) {
    bk_case_file *file = v->file;
    bool shown = bk_explain(v->region, &file->session->replay, file->root, finding, file->result);
    file->unexplained |= !shown;
    v->closed = shown && bk_is_certain(finding);
    return shown;
}

/* A model of what may follow the runner's world, which leaves out what only other code reads. */
static const bk_model *model_after(const investigation *v, const bk_runner *runner) {
    bk_outlook outlook = {0};
    if (bk_get_status(&runner->fight) == BK_OK)
        outlook = bk_look_ahead(v->region, runner, (bk_outlook_def){0});
    bool *reachable = outlook.decided ? outlook.reachable
                                      : bk_take(v->region, v->file->code->count, sizeof(bool));
    for (uint32_t pc = 0; !outlook.decided && pc < v->file->code->count; pc++) reachable[pc] = true;
    return bk_build_model(v->region, v->file->code, v->file->host, reachable);
}

static bool is_complete(const bk_search *search) {
    return search->status == BK_SEARCH_DONE && !search->partial;
}

static void judge(investigation *v) {
    bk_search *search = v->file->search;
    bk_finding finding;
    v->judged = search->states;
    if (bk_judge_search(v->region, search, &finding)) {
        report(v, &finding);
        v->searched = true;
    } else if (is_complete(search) && !v->file->unexplained) {
        bk_replay_free(&v->file->result->replay);
        v->file->result->verdict = BK_VERDICT_PROVED;
        v->closed = true;
    }
}

static void search_for(investigation *v, double seconds) {
    bk_search *search = v->file->search;
    v->searched = bk_run_search(search, seconds) != BK_SEARCH_PAUSED;
    if (search->walled) {
        /* A counter has wrapped, or a frame has come near its budget: begin again, with less left
         * out. */
        bk_case_file *file = v->file;
        bk_code *code = bk_take_copy(v->region, file->code, 1, sizeof *code);
        code->keeps_calls = true;
        file->search = bk_open_search(v->region, bk_build_model(v->region, code, file->host, NULL),
                                      file->root, &file->budget);
        v->searched = false;
        v->judged = 0;
    } else if (v->searched || search->states >= 8 * v->judged) {
        judge(v);
    }
}

/* Leaves a runner where a finding ends, with the host in place of any guide. */
static bk_runner *go_to_end(const investigation *v, bk_finding *finding) {
    bk_leg *leg = &finding->legs[0];
    bk_runner *runner = bk_new_runner(v->region, leg->model, false);
    bk_load_world(runner, v->file->root);
    for (uint32_t place = 0; place < leg->tape.count; bk_make_move(runner))
        place = bk_cue_move(runner, &leg->tape, place);
    if (!runner->phase.guided) return runner;
    runner->choices.count = 0;
    BK_APPEND(v->region, runner->choices) = (bk_choice){.value = 1};
    bk_make_move(runner);
    leg->tape.items = bk_take_copy(v->region, leg->tape.items, leg->tape.count, sizeof(uint32_t));
    leg->tape.capacity = leg->tape.count;
    bk_tape_move(v->region, &leg->tape, runner);
    finding->doomed++;
    return runner;
}

/* Searches all that can follow a suspect. False if that clears it. */
static bool confirm(investigation *v, bk_finding *suspect) {
    bk_finding led = *suspect, found;

    bk_runner *runner = go_to_end(v, &led);
    const bk_model *model = model_after(v, runner);
    const bk_saved *world = bk_save_world(v->region, runner);
    bk_region *scratch = bk_subregion(v->region);
    bk_search *search = bk_open_search(scratch, model, world, &v->file->budget);
    bk_run_search(search, confirming);
    bool confirmed = bk_judge_search(v->region, search, &found) && found.legs[0].model;
    bool cleared = !confirmed && is_complete(search);
    bk_region_close(scratch);
    if (confirmed) {
        found.legs[1] = found.legs[0];
        found.legs[0] = led.legs[0];
        found.doomed += led.doomed;
        *suspect = found;
    }
    return !cleared;
}

static void explore_for(investigation *v, double seconds) {
    bk_case_file *file = v->file;
    bk_finding finding;
    if (file->result->verdict == BK_VERDICT_SUSPECTED && seconds > second_look)
        seconds = second_look;
    if (!file->expedition)
        file->expedition = bk_open_expedition(v->region, file->guided, file->root, &file->budget);
    if (!bk_explore(file->expedition, seconds, &finding)) return;
    if (finding.evidence != BK_TRIED) bk_shrink(v->region, file->root, &finding, &file->budget);
    if (!bk_is_certain(&finding) && !confirm(v, &finding)) return;
    if (!report(v, &finding)) return;
    bk_stop_suspecting(file->expedition);
    v->suspected_at = bk_seconds_spent(&file->budget);
}

/* The part of a turn that the exhaustive search gets: less once it looks as if it cannot end. */
static double share_of_search(const investigation *v) {
    const bk_search *search = v->file->search;
    bool early = bk_seconds_spent(&v->file->budget) < head_start;
    if (v->searched) return 0;
    if (search->partial) return early ? 0.3 : 0;
    if (v->file->def->prove) return 0.97;
    bool explodes = search->expanded < search->states / 4 * 3;
    return explodes ? (early ? 0.5 : 0.15) : early ? 0.85 : 0.6;
}

static bool is_worth_going_on(const investigation *v) {
    const bk_case_file *file = v->file;
    bool hopeless = share_of_search(v) < 0.2;
    uint64_t stale = 0, moves = file->expedition ? bk_moves_explored(file->expedition, &stale) : 0;
    if (v->closed || bk_must_stop(&file->budget)) return false;
    if (!hopeless) return true;
    /* A suspicion is worth one more turn, which may bring certainty. */
    if (file->result->verdict == BK_VERDICT_SUSPECTED)
        return bk_seconds_spent(&file->budget) < v->suspected_at + second_look;
    if (file->search->status == BK_SEARCH_DONE && stale > STALE_MOVES && stale > moves / 2)
        return false;
    return file->def->seconds > 0 || file->def->states ||
           bk_seconds_spent(&file->budget) < without_hope;
}

void bk_investigate(bk_case_file *file) {
    investigation v = {.file = file, .region = &file->region};
    bk_runner *runner = bk_new_runner(v.region, file->guided, false);
    bk_load_world(runner, file->root);
    file->search = bk_open_search(v.region, model_after(&v, runner), file->root, &file->budget);
    double turn = first_turn;
    do {
        double share = share_of_search(&v);
        if (share > 0) search_for(&v, turn * share);
        if (is_worth_going_on(&v)) explore_for(&v, turn * (1 - share));
        if (turn < longest_turn) turn *= 1.5;
    } while (is_worth_going_on(&v));
    if (!v.closed && !v.searched && file->search->states > v.judged) judge(&v);
}
