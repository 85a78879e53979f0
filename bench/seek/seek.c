/* Seeks and reloads ten minutes into Skeith as the viewer does, with looks and the timeline, beside
 * playing to the same frames from the start. */
#include "deck/transport.h"
#include "harness.h"

#include <stdio.h>

enum { FRAMES = 10 * 60 * 30, SEEKS = 1000, TRIES = 3 };

static const char script[] = "examples/skeith/skeith.boss";

typedef struct watcher {
    bk_program *program;
    bk_transport transport;
} watcher;

static void note(void *context, const bk_note *happened) {
    bk_transport_note(context, happened);
}

static bk_session *open_session(const bk_program *program, bk_session_def def) {
    bk_problem problem;
    def.bot = "idle";
    def.looks = true;
    bk_session *session = bk_session_open(program, &def, &problem);
    if (!session) bk_bench_fail("%s", problem.text);
    return session;
}

static double fingerprint(const bk_session *session) {
    if (session->frame != FRAMES) bk_bench_fail("the fight ended on frame %u", session->frame);
    return (double)(uint32_t)bk_hash(&session->fight);
}

static double play_from_start(void *context, double *work) {
    bk_session *session = open_session(((watcher *)context)->program, (bk_session_def){0});
    double start = bk_bench_clock();
    bk_session_seek(session, FRAMES);
    double taken = bk_bench_clock() - start;
    *work = fingerprint(session);
    bk_session_close(session);
    return taken;
}

static double reload(void *context, double *work) {
    bk_transport *transport = &((watcher *)context)->transport;
    double start = bk_bench_clock();
    if (!bk_transport_reload(transport)) bk_bench_fail("%s", bk_buffer_text(&transport->errors));
    double taken = bk_bench_clock() - start;
    *work = fingerprint(transport->session);
    return taken;
}

/* Each comes from the end. The best of a few tries leaves out what other programs did. */
static double slowest_seek(void *context, double *work) {
    bk_transport *transport = &((watcher *)context)->transport;
    double slowest = 0;
    for (uint32_t i = 0; i < SEEKS; i++) {
        double best = 1e9;
        for (int attempt = 0; attempt < TRIES; attempt++) {
            double start = bk_bench_clock();
            bk_transport_seek(transport, i * 7919 % FRAMES);
            double taken = bk_bench_clock() - start;
            if (taken < best) best = taken;
            bk_transport_seek(transport, FRAMES);
        }
        if (best > slowest) slowest = best;
    }
    *work = fingerprint(transport->session);
    return slowest;
}

static void print_limit(const bk_side *side, const bk_side *peer, double limit) {
    char work[96];
    snprintf(work, sizeof work, "Skeith at 10 min: %s", side->name);
    bk_print_row(&(bk_row){.work = work, .unit = "time", .units = 1}, side, peer);
    printf("  goal: under %.1f ms: %s\n", limit * 1000,
           bk_median_seconds(side) < limit ? "met" : "MISSED");
}

int main(void) {
    watcher viewer = {.program = bk_bench_compile(script, NULL)};
    if (viewer.program->image->rate * 600 != FRAMES) bk_bench_fail("Skeith has another frame rate");
    bk_hooks hooks = {.context = &viewer.transport, .observe = note};
    bk_session *session =
        open_session(viewer.program, (bk_session_def){.seeks = true, .hooks = hooks});
    bk_watched watched = {script, &viewer.program, session, "idle", .frames = FRAMES};
    bk_transport_open(&viewer.transport, &watched);
    bk_transport_seek(&viewer.transport, FRAMES);

    bk_side sides[] = {
        {.name = "playing from the start", .run = play_from_start, .context = &viewer},
        {.name = "the slowest seek", .run = slowest_seek, .context = &viewer},
        {.name = "a reload", .run = reload, .context = &viewer}};
    bk_take_turns(sides, 3, 5);
    print_limit(&sides[1], &sides[0], 1.0 / 60 / 5);
    print_limit(&sides[2], &sides[0], 0.2);
    bk_transport_close(&viewer.transport);
    bk_session_close(session);
    bk_free_program(viewer.program);
    return 0;
}
