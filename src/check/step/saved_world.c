/* A small world is saved as the two stretches of memory that hold it, which is several times as
 * quick as a snapshot. */
#include "check/step/runner.h"

#include <assert.h>
#include <string.h>

enum { HEADER_WORDS = sizeof(bk_saved_world) / sizeof(uint32_t) };

static uint32_t words_before_events(const bk_machine *m) {
    return (uint32_t)(m->events - (const int32_t *)m->world);
}

uint32_t bk_flat_words(const bk_runner *runner, uint32_t most) {
    const bk_machine *m = runner->machine;
    uint32_t words = HEADER_WORDS + words_before_events(m) + m->image->stack;
    return words <= most ? words : 0;
}

static uint32_t snapshot_words(const bk_fight *fight) {
    return HEADER_WORDS + (uint32_t)(bk_snapshot_size(fight) / sizeof(uint32_t));
}

static void take_snapshot(const bk_fight *fight, bk_saved_world *saved) {
    size_t written = 0;
    bk_snapshot(fight, saved->world, SIZE_MAX, &written);
    saved->words = HEADER_WORDS + (uint32_t)(written / sizeof(uint32_t));
    saved->form = BK_SAVED_SNAPSHOT;
}

uint32_t bk_saved_words(const bk_runner *runner) {
    return runner->flat_words ? runner->flat_words : snapshot_words(&runner->fight);
}

void bk_save_into(const bk_runner *runner, bk_saved_world *saved) {
    const bk_machine *m = runner->machine;
    saved->phase = runner->phase;
    if (!runner->flat_words) {
        take_snapshot(&runner->fight, saved);
        return;
    }
    saved->words = runner->flat_words;
    saved->form = BK_SAVED_FLAT;
    memcpy(saved->world, m->world, words_before_events(m) * sizeof(int32_t));
    memcpy(saved->world + words_before_events(m), m->heap, m->image->stack * sizeof(int32_t));
}

bk_saved_world *bk_save_world(bk_region *region, const bk_runner *runner) {
    bk_saved_world *saved = bk_take(region, bk_saved_words(runner), sizeof(uint32_t));
    bk_save_into(runner, saved);
    return saved;
}

bk_saved_world *bk_save_fight(bk_region *region, const bk_fight *fight) {
    bk_saved_world *saved = bk_take(region, snapshot_words(fight), sizeof(uint32_t));
    take_snapshot(fight, saved);
    return saved;
}

static void load(bk_runner *runner, const bk_saved_world *saved) {
    bk_machine *m = runner->machine;
    assert(saved->form != BK_SAVED_PACKED);
    if (saved->form == BK_SAVED_FLAT) {
        assert(saved->words == HEADER_WORDS + words_before_events(m) + m->image->stack);
        memcpy(m->world, saved->world, words_before_events(m) * sizeof(int32_t));
        memcpy(m->heap, saved->world + words_before_events(m), m->image->stack * sizeof(int32_t));
    } else {
        bk_restore(&runner->fight, saved->world, (saved->words - HEADER_WORDS) * sizeof(uint32_t));
    }
    runner->phase = saved->phase;
}

void bk_load_world(bk_runner *runner, const bk_saved_world *saved) {
    load(runner, saved);
    if (runner->model->code->has_must_end) bk_list_active_blocks(runner);
}

void bk_undo_move(bk_runner *runner, const bk_saved_world *from) {
    bk_active_blocks after = runner->active_blocks;
    load(runner, from);
    runner->active_blocks = runner->before;
    runner->before = after;
}
