/* Tests of sums: who answers them, and what an answer tells. */
#include "check/symbolic/symbolic.h"

#include <assert.h>

static int64_t floor_of(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static bk_sum negative_of(const bk_sum *sum) {
    bk_sum negative = bk_constant_sum(0);
    bk_add_sum(&negative, sum, -1);
    return negative;
}

/* Narrows an unknown so that `factor` times it is at most `limit`. */
static void narrow(bk_run *run, bk_term term, int64_t limit) {
    bk_unknown *unknown = &run->unknowns.items[term.unknown];
    if (unknown->kind == BK_UNKNOWN_PINNED) return;
    int64_t low = term.factor < 0 ? -floor_of(limit, -term.factor) : unknown->low;
    int64_t high = term.factor > 0 ? floor_of(limit, term.factor) : unknown->high;
    if (low > unknown->high || high < unknown->low) {
        if (!run->trouble) run->trouble = BK_RUN_INFEASIBLE;
        return;
    }
    if (low > unknown->low) unknown->low = (int32_t)low;
    if (high < unknown->high) unknown->high = (int32_t)high;
}

static int64_t least_of_term(const bk_run *run, bk_term term) {
    return bk_bounds_of(run, (bk_sum){.count = 1, .terms[0] = term}).low;
}

static void narrow_terms(bk_run *run, const bk_sum *fact) {
    int64_t least = fact->constant, each[BK_MOST_TERMS] = {0};
    for (uint32_t i = 0; i < fact->count; i++)
        least += each[i] = least_of_term(run, fact->terms[i]);
    for (uint32_t i = 0; i < fact->count; i++) narrow(run, fact->terms[i], each[i] - least);
}

static void add_fact(bk_run *run, bk_sum sum, int64_t limit) {
    int32_t common = bk_common_factor(&sum);
    assert(common > 0);
    for (uint32_t i = 0; i < sum.count; i++) sum.terms[i].factor /= common;
    sum.constant = -floor_of(limit - sum.constant, common);
    BK_APPEND(run->region, run->facts) = sum;
    narrow_terms(run, &sum);
    for (uint32_t i = 0; i + 1 < run->facts.count; i++)
        if (run->facts.items[i].count > 1) narrow_terms(run, &run->facts.items[i]);
}

void bk_suppose_at_most(bk_run *run, bk_sum sum, int64_t limit) {
    sum = bk_commit(run, sum);
    bk_bounds64 bounds = bk_bounds_of(run, sum);
    if (bounds.low > limit && !run->trouble) run->trouble = BK_RUN_INFEASIBLE;
    if (bounds.low <= limit && bounds.high > limit) add_fact(run, sum, limit);
}

static int64_t value_with(const bk_run *run, const bk_sum *sum, int64_t source) {
    const bk_unknown *unknown = &run->unknowns.items[sum->terms[0].unknown];
    int64_t own = unknown->kind == BK_UNKNOWN_PINNED
                      ? source
                      : bk_apply_monotone(&run->maps.items[unknown->map], source);
    return sum->constant + sum->terms[0].factor * own;
}

/* For a sum of one unknown that follows from a source: finds where along the source the answer
 * changes, and tests the source there. */
static bool test_source(bk_run *run, const bk_sum *sum, int64_t limit) {
    bk_sum source = run->sums.items[run->unknowns.items[sum->terms[0].unknown].source];
    bk_bounds64 range = bk_bounds_of(run, source);
    bool at_first = value_with(run, sum, range.low) <= limit;
    while (range.high - range.low > 1) {
        int64_t middle = range.low + (range.high - range.low) / 2;
        *((value_with(run, sum, middle) <= limit) == at_first ? &range.low : &range.high) = middle;
    }
    return bk_at_most(run, source, range.low) == at_first;
}

bool bk_at_most(bk_run *run, bk_sum sum, int64_t limit) {
    bk_bounds64 bounds = bk_bounds_of(run, sum);
    if (bounds.high <= limit || bounds.low > limit) return bounds.high <= limit;
    sum = bk_unmix(run, sum);
    bounds = bk_bounds_of(run, sum);
    if (bounds.high <= limit || bounds.low > limit) return bounds.high <= limit;
    bk_unknown_kind kind = run->unknowns.items[sum.terms[0].unknown].kind;
    if (sum.count == 1 && (kind == BK_UNKNOWN_DERIVED || kind == BK_UNKNOWN_PINNED))
        return test_source(run, &sum, limit);
    bool holds = !bk_take_fork(run, kind == BK_UNKNOWN_PLAYERS, 2, bk_blame_of(run, &sum));
    add_fact(run, holds ? sum : negative_of(&sum), holds ? limit : -limit - 1);
    return holds;
}

bool bk_between(bk_run *run, bk_sum sum, int64_t low, int64_t high) {
    return !bk_at_most(run, sum, low - 1) && bk_at_most(run, sum, high);
}

int64_t bk_single_value(bk_run *run, bk_sum sum) {
    bk_bounds64 left = bk_bounds_of(run, sum);
    while (left.low < left.high && !run->trouble) {
        int64_t middle = left.low + (left.high - left.low) / 2;
        if (bk_at_most(run, sum, middle))
            left.high = middle;
        else
            left.low = middle + 1;
    }
    return left.low;
}

bk_sum bk_difference(bk_run *run, bk_sum a, bk_sum b) {
    if (bk_add_sum(&a, &b, -1)) return a;
    a = bk_blur(run, a);
    b = bk_blur(run, b);
    bk_add_sum(&a, &b, -1);
    return a;
}
