/* What a move does to each counter. One that was not a counter before the move may have gone either
 * way: that covers a wait that restarts, a new actor, and a variable that comes into scope. */
#include "check/summary/internal.h"

#include <stdlib.h>

enum { ANY_WAY = BK_MAY_RISE | BK_MAY_FALL };

static const bk_sum *counter_before(const bk_summarizer *s, uint32_t address) {
    const bk_cell *cell = bk_cell_before(s, address);
    return cell && cell->form != BK_CELL_FORGOTTEN ? &s->before.items[cell - s->from->cells] : NULL;
}

static const bk_sum *counter_after(const bk_summarizer *s, uint32_t address) {
    uint32_t index = s->cell_after[address] - 1;
    bool found = index < s->cells.count && s->cells.items[index].address == address &&
                 s->cells.items[index].form != BK_CELL_FORGOTTEN;
    return found ? &s->after.items[index] : NULL;
}

static bk_bounds64 step_between(const bk_run *run, const bk_sum *before, const bk_sum *after) {
    if (bk_same_sum(before, after)) return (bk_bounds64){0, 0};
    bk_bounds64 from = bk_bounds_of(run, *before), to = bk_bounds_of(run, *after);
    bk_bounds64 step = {to.low - from.high, to.high - from.low};
    bk_sum difference = *after;
    if (bk_add_sum(&difference, before, -1)) {
        bk_bounds64 exact = bk_bounds_of(run, difference);
        if (exact.low > step.low) step.low = exact.low;
        if (exact.high < step.high) step.high = exact.high;
    }
    return step;
}

static bool builds_on(const bk_sum *after, const bk_sum *before) {
    for (uint32_t i = 0; before->count && i < after->count; i++)
        if (after->terms[i].unknown == before->terms[0].unknown) return after->terms[i].factor == 1;
    return false;
}

static uint32_t ways_of_cell(bk_summarizer *s, bk_cell *cell, const bk_sum *after) {
    const bk_sum *before = counter_before(s, cell->address);
    if (!before) return ANY_WAY;
    const bk_cell *was = bk_cell_before(s, cell->address);
    bk_quantity *quantity = bk_quantity_at(s, cell->quantity);
    if (was->quantity != cell->quantity &&
        (bk_keeps_credit(quantity) || bk_keeps_credit(bk_quantity_at(s, was->quantity))))
        return ANY_WAY;
    bk_bounds64 step = step_between(&s->run, before, after);
    if (builds_on(after, before)) bk_learn_pace(quantity, step);
    return bk_ways_with_credit(quantity, step, was->credit, cell);
}

static uint32_t address_of_unknown(const bk_summarizer *s, uint32_t unknown) {
    for (uint32_t i = 0; i < s->before.count; i++)
        if (s->before.items[i].count && s->before.items[i].terms[0].unknown == unknown)
            return s->from->cells[i].form == BK_CELL_COUNTER ? s->from->cells[i].address : 0;
    return 0;
}

/* A vector that the script measured is a gap if it runs between counters. One that has just one
 * counter in it needs no gap: regions on either side of the goal do as well, unless the way
 * there wraps round. */
static void learn_gap(bk_summarizer *s, const bk_way *way) {
    bk_gap gap = {0};
    uint32_t terms = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const bk_sum *axis = &way->axes[i];
        gap.wraps |= llabs(axis->constant) > INT32_MAX;
        gap.axes[i].constant = (int32_t)(uint32_t)axis->constant;
        for (uint32_t k = 0; k < axis->count; k++, terms++) {
            uint32_t *end = axis->terms[k].factor > 0 ? &gap.axes[i].plus : &gap.axes[i].minus;
            if (abs(axis->terms[k].factor) != 1 || *end) return;
            *end = address_of_unknown(s, axis->terms[k].unknown);
            if (!*end) return;
        }
    }
    if (terms > 1 || (terms && gap.wraps)) bk_add_gap(s->quantities, gap);
}

typedef const bk_sum *counter_finder(const bk_summarizer *s, uint32_t address);

static bool measure_gap(const bk_summarizer *s, const bk_gap *gap, counter_finder *find,
                        bk_way *way) {
    for (uint32_t i = 0; i < 2; i++) {
        way->axes[i] = bk_constant_sum(gap->axes[i].constant);
        for (int sign = -1; sign <= 1; sign += 2) {
            uint32_t address = sign > 0 ? gap->axes[i].plus : gap->axes[i].minus;
            const bk_sum *end = address ? find(s, address) : NULL;
            if (address && !(end && bk_add_sum(&way->axes[i], end, sign))) return false;
        }
        way->axes[i] = bk_simplify(&s->run, way->axes[i]);
    }
    return true;
}

static bool has_all_ends(const bk_summarizer *s, const bk_gap *gap) {
    for (uint32_t i = 0; i < 2; i++)
        if ((gap->axes[i].plus && !counter_after(s, gap->axes[i].plus)) ||
            (gap->axes[i].minus && !counter_after(s, gap->axes[i].minus)))
            return false;
    return true;
}

/* Takes whole turns off each axis. False if how many is not known. */
static bool take_short_way(const bk_run *run, bk_way *way) {
    for (bk_sum *axis = way->axes; axis < way->axes + 2; axis++) {
        bk_bounds64 bounds = bk_bounds_of(run, *axis);
        int64_t turns = bounds.low - (int32_t)(uint32_t)bounds.low;
        if (bounds.high - turns > INT32_MAX) return false;
        axis->constant -= turns;
    }
    return true;
}

static uint32_t ways_of_gap(const bk_summarizer *s, const bk_gap *gap) {
    bk_way before, after;
    if (!has_all_ends(s, gap)) return 0;
    if (!measure_gap(s, gap, counter_before, &before) ||
        !measure_gap(s, gap, counter_after, &after))
        return ANY_WAY;
    if (bk_same_sum(&before.axes[0], &after.axes[0]) &&
        bk_same_sum(&before.axes[1], &after.axes[1]))
        return 0;
    if (gap->wraps && !(take_short_way(&s->run, &before) && take_short_way(&s->run, &after)))
        return ANY_WAY;
    return bk_surely_shortens(&s->run, &before, &after) ? BK_SURELY_FALLS | BK_MAY_FALL : ANY_WAY;
}

enum { BEFORE_THE_MOVE = -1 };

void bk_mark_open_calls(bk_summarizer *s) {
    bk_open_call calls[BK_MAX_OPEN_CALLS];
    uint32_t count = bk_list_open_calls(s->runner, calls);
    for (uint32_t i = 0; i < count && i < BK_MAX_OPEN_CALLS; i++)
        s->machine->heap[calls[i].track + BK_TRACK_SINCE] = BEFORE_THE_MOVE;
}

static void add_open_calls(bk_summarizer *s) {
    bk_open_call calls[BK_MAX_OPEN_CALLS];
    uint32_t count = bk_list_open_calls(s->runner, calls);
    for (uint32_t i = 0; i < count && i < BK_MAX_OPEN_CALLS; i++)
        BK_APPEND(s->region, s->changes) =
            (bk_change){calls[i].track + BK_TRACK_SINCE, 0,
                        calls[i].since == BEFORE_THE_MOVE ? BK_STAYS_OPEN : ANY_WAY};
}

void bk_find_changes(bk_summarizer *s) {
    add_open_calls(s);
    for (uint32_t i = 0; i < s->cells.count; i++) {
        bk_cell *cell = &s->cells.items[i];
        if (cell->form == BK_CELL_FORGOTTEN) continue;
        uint32_t ways = ways_of_cell(s, cell, &s->after.items[i]);
        if (bk_keeps_credit(bk_quantity_at(s, cell->quantity)))
            BK_APPEND(s->region, s->key) =
                cell->credit[BK_DOWNWARD] * 256U + cell->credit[BK_UPWARD];
        /* Running off to the end of a word would take years. That is for ever, and no progress. */
        if (cell->low < -BK_LONGEST_TIMED_WAIT) ways &= ~(uint32_t)BK_SURELY_FALLS;
        if (cell->high > BK_LONGEST_TIMED_WAIT || cell->form == BK_CELL_WAIT)
            ways &= ~(uint32_t)BK_SURELY_RISES;
        if (ways)
            BK_APPEND(s->region, s->changes) =
                (bk_change){cell->address, (uint32_t)bk_blame_quantity(cell->quantity), ways};
    }
    for (uint32_t i = 0; i < s->run.measured.count; i++) learn_gap(s, &s->run.measured.items[i]);
    for (uint32_t i = 0; i < s->quantities->gaps.count; i++) {
        uint32_t ways = ways_of_gap(s, &s->quantities->gaps.items[i]);
        if (ways)
            BK_APPEND(s->region, s->changes) = (bk_change){s->code->image->heap_words + i, 0, ways};
    }
}
