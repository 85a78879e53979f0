#include "check/report/tug_of_war.h"

#include "check/guided/playouts.h"

enum {
    PLAYS_EACH = 4,       /* of each player */
    LONGEST_PLAY = 12000, /* frames */
    MOST_INSTRUCTIONS = 20 * 1000 * 1000
};

typedef struct watcher {
    bk_region *region;
    const bk_runner *runner;
    uint32_t address, instructions;
    int32_t value;
    bk_position line; /* that is running */
    BK_LIST(bk_puller) pullers;
    bk_tug_of_war result;
} watcher;

static void credit_line(watcher *w) {
    int32_t value = w->runner->machine->heap[w->address];
    if (value == w->value) return;
    uint32_t i = 0;
    while (i < w->pullers.count && !bk_same_line(w->pullers.items[i].at, w->line)) i++;
    if (i == w->pullers.count) BK_APPEND(w->region, w->pullers) = (bk_puller){w->line, 0};
    w->pullers.items[i].total += (int64_t)value - w->value;
    w->value = value;
    if (value < w->result.least) w->result.least = value;
    if (value > w->result.most) w->result.most = value;
}

/* A change counts when its line is over, as a saturating sum is out of range until then. */
static void watch(void *context, const bk_instruction *in, uint32_t pc, uint32_t frame,
                  uint32_t self) {
    (void)in, (void)frame, (void)self;
    watcher *w = context;
    bk_position at = bk_position_of(w->runner->model->code->program, pc);
    w->instructions += w->instructions < MOST_INSTRUCTIONS;
    if (bk_same_line(at, w->line)) return;
    credit_line(w);
    w->line = at;
}

bk_tug_of_war bk_watch_tug_of_war(bk_region *region, bk_check_context *context,
                                  const bk_runner *lost, uint32_t address) {
    const bk_numbers *bots = &context->guided->host->players;
    const int32_t first = lost->machine->heap[address];
    bk_playout_runner playouts = {bk_new_runner(region, context->guided, false), &context->budget,
                                  .random = 1};
    watcher w = {region, playouts.runner, address, .result = {.least = first, .most = first}};
    bk_playout playout = {.from = bk_save_world(region, lost), .frames = LONGEST_PLAY};
    bk_watch_instructions(playouts.runner, watch, &w);
    while (w.result.plays < PLAYS_EACH * (bots->count + 1) && w.instructions < MOST_INSTRUCTIONS) {
        uint32_t player = w.result.plays++ % (bots->count + 1);
        int32_t frames = 0;
        playout.guide = player < bots->count ? bots->items[player] : BK_NO_ID;
        w.value = first;
        bk_run_playout(&playouts, playout, &frames);
    }
    for (uint32_t i = 0; i < w.pullers.count; i++) {
        bk_puller each = w.pullers.items[i];
        if (each.total < w.result.down.total) w.result.down = each;
        if (each.total > w.result.up.total) w.result.up = each;
    }
    return w.result;
}
