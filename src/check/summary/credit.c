/* Health that heals a little is raised again and again, so that its falling shows nothing, however
 * much faster that is. Credit mends this. A step the right way is set aside, up to a limit, and
 * pays for a later step back. What the labels then tell of is the counter with its credit added
 * back, which only a step that the credit cannot pay for raises.
 */
#include "check/summary/internal.h"

enum { MOST_CREDIT = 64, LONGEST_STEP = 1 << 24 };

/* The least that a step gains in a direction. */
static int64_t gain_of(bk_bounds64 step, int direction) {
    return direction == BK_DOWNWARD ? -step.high : step.low;
}

void bk_learn_pace(bk_quantity *quantity, bk_bounds64 step) {
    for (int direction = BK_DOWNWARD; direction <= BK_UPWARD; direction++) {
        bk_pace *pace = &quantity->paces[direction];
        int64_t gain = gain_of(step, direction);
        if (gain > pace->best_step && gain <= LONGEST_STEP) pace->best_step = (int32_t)gain;
        if (-gain > pace->worst_setback && -gain <= LONGEST_STEP)
            pace->worst_setback = (int32_t)-gain;
    }
}

/* There is room for many short steps to pay for one long setback, or one long step for many. */
static bk_pace with_credit(bk_pace pace) {
    bool steps_are_shorter = pace.best_step < pace.worst_setback;
    int32_t longer = steps_are_shorter ? pace.worst_setback : pace.best_step;
    pace.unit = steps_are_shorter ? pace.best_step : pace.worst_setback;
    pace.most = pace.unit ? (longer + pace.unit - 1) / pace.unit : 0;
    if (pace.most > MOST_CREDIT) pace.most = steps_are_shorter ? 0 : MOST_CREDIT;
    if (!pace.most) pace.unit = 0;
    return pace;
}

/* One direction's credit grows as the other's is spent, so they do not multiply. */
uint32_t bk_count_credits(const bk_quantity *quantity) {
    return (uint32_t)(with_credit(quantity->paces[BK_DOWNWARD]).most +
                      with_credit(quantity->paces[BK_UPWARD]).most);
}

void bk_set_credit(bk_quantities *quantities, bk_quantity *quantity, bool keeps) {
    for (bk_pace *pace = quantity->paces; pace <= &quantity->paces[BK_UPWARD]; pace++) {
        bk_pace next =
            keeps ? with_credit(*pace) : (bk_pace){pace->best_step, pace->worst_setback, 0, 0};
        quantities->changed |= next.unit != pace->unit || next.most != pace->most;
        *pace = next;
    }
}

/* What is left of a gain, once credit has been set aside from it or spent on it. */
static int64_t settle_credit(const bk_pace *pace, int64_t gain, uint8_t had, uint8_t *has) {
    if (!pace->unit) return gain;
    int64_t credit = had + gain / pace->unit - (gain % pace->unit < 0);
    *has = (uint8_t)(credit < 0 ? 0 : credit > pace->most ? pace->most : credit);
    return gain - ((int64_t)*has - had) * pace->unit;
}

uint32_t bk_ways_with_credit(const bk_quantity *quantity, bk_bounds64 step, const uint8_t had[2],
                             bk_cell *cell) {
    int64_t gains[2];
    for (int direction = BK_DOWNWARD; direction <= BK_UPWARD; direction++)
        gains[direction] = settle_credit(&quantity->paces[direction], gain_of(step, direction),
                                         had[direction], &cell->credit[direction]);
    return (gains[BK_DOWNWARD] > 0 ? BK_SURELY_FALLS : 0) |
           (gains[BK_DOWNWARD] < 0 ? BK_MAY_RISE : 0) |
           (gains[BK_UPWARD] > 0 ? BK_SURELY_RISES : 0) | (gains[BK_UPWARD] < 0 ? BK_MAY_FALL : 0);
}
