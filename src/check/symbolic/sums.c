/* Making sums, and finding their bounds. */
#include "check/symbolic/symbolic.h"

#include "runtime/arithmetic.h"
#include "runtime/natives.h"

#include <assert.h>
#include <stdlib.h>

/* With these, the bounds of a sum are far inside 64 bits. */
static const int64_t largest_factor = 1 << 24, largest_constant = (int64_t)1 << 58;

static bk_sum sum_of_unknown(uint32_t unknown) {
    return (bk_sum){.count = 1, .terms[0] = {unknown, 1}};
}

bk_sum bk_new_unknown(bk_run *run, bk_unknown_kind kind, bk_bounds64 bounds, bk_blame blame) {
    assert(INT32_MIN <= bounds.low && bounds.low <= bounds.high && bounds.high <= INT32_MAX);
    if (bounds.low == bounds.high) return bk_constant_sum(bounds.low);
    BK_APPEND(run->region, run->unknowns) = (bk_unknown){
        .kind = kind, .low = (int32_t)bounds.low, .high = (int32_t)bounds.high, .blame = blame};
    return sum_of_unknown(run->unknowns.count - 1);
}

bool bk_add_sum(bk_sum *to, const bk_sum *sum, int64_t factor) {
    if (factor && llabs(sum->constant) > largest_constant / llabs(factor)) return false;
    if (sum->count && llabs(factor) > largest_factor) return false;
    bk_sum total = {.constant = to->constant + sum->constant * factor};
    for (uint32_t i = 0, j = 0; i < to->count || j < sum->count;) {
        uint32_t left = i < to->count ? to->terms[i].unknown : UINT32_MAX;
        uint32_t right = j < sum->count ? sum->terms[j].unknown : UINT32_MAX;
        int64_t both = left <= right ? to->terms[i++].factor : 0;
        if (right <= left) both += sum->terms[j++].factor * factor;
        if (!both) continue;
        if (total.count == BK_MOST_TERMS || llabs(both) > largest_factor) return false;
        total.terms[total.count++] = (bk_term){left < right ? left : right, (int32_t)both};
    }
    if (llabs(total.constant) > largest_constant) return false;
    *to = total;
    return true;
}

static bool is_plain(const bk_unknown *unknown) {
    return unknown->kind != BK_UNKNOWN_PINNED && unknown->kind != BK_UNKNOWN_DERIVED &&
           unknown->low != unknown->high;
}

static bk_bounds64 bounds_of_unknown(const bk_run *run, const bk_unknown *unknown) {
    if (unknown->kind == BK_UNKNOWN_PINNED)
        return bk_bounds_of(run, run->sums.items[unknown->source]);
    if (unknown->kind != BK_UNKNOWN_DERIVED) return (bk_bounds64){unknown->low, unknown->high};
    bk_bounds64 source = bk_bounds_of(run, run->sums.items[unknown->source]);
    int32_t first = bk_apply_monotone(&run->maps.items[unknown->map], source.low);
    int32_t last = bk_apply_monotone(&run->maps.items[unknown->map], source.high);
    /* A fact may have narrowed it further. If the two contradict, no real run has come here. */
    int32_t low = bk_clamp(first < last ? first : last, unknown->low, unknown->high);
    return (bk_bounds64){low, bk_clamp(first < last ? last : first, low, unknown->high)};
}

bk_sum bk_simplify(const bk_run *run, bk_sum sum) {
    for (uint32_t i = 0; i < sum.count; i++) {
        const bk_unknown *unknown = &run->unknowns.items[sum.terms[i].unknown];
        if (is_plain(unknown)) continue;
        bk_bounds64 bounds = bounds_of_unknown(run, unknown);
        if (unknown->kind != BK_UNKNOWN_PINNED && bounds.low != bounds.high) continue;
        bk_sum value = bounds.low == bounds.high ? bk_constant_sum(bounds.low)
                                                 : run->sums.items[unknown->source];
        bk_sum own = sum_of_unknown(sum.terms[i].unknown), replaced = sum;
        /* If what it equals does not fit, the term stays, and is tested through its source. */
        if (bk_add_sum(&replaced, &own, -sum.terms[i].factor) &&
            bk_add_sum(&replaced, &value, sum.terms[i].factor))
            return bk_simplify(run, replaced);
    }
    return sum;
}

bk_sum bk_sum_of_word(bk_run *run, int32_t word) {
    if (!bk_is_tagged(run, word)) return bk_constant_sum(word);
    uint32_t number = (uint32_t)word - run->first_tag;
    /* A word that nothing needs may be left over from another run. */
    if (number >= run->sums.count)
        return bk_new_unknown(run, BK_UNKNOWN_VAGUE, (bk_bounds64){INT32_MIN, INT32_MAX}, 0);
    return bk_simplify(run, run->sums.items[number]);
}

uint32_t bk_keep_sum(bk_run *run, bk_sum sum) {
    BK_APPEND(run->region, run->sums) = sum;
    if (run->sums.count > BK_MOST_SUMS && !run->trouble) run->trouble = BK_RUN_TOO_LONG;
    return run->sums.count - 1;
}

int32_t bk_word_of_sum(bk_run *run, bk_sum sum) {
    if (!sum.count && !bk_is_tagged(run, (int32_t)sum.constant)) return (int32_t)sum.constant;
    return (int32_t)(run->first_tag + bk_keep_sum(run, sum) % BK_MOST_SUMS);
}

int32_t bk_common_factor(const bk_sum *sum) {
    int32_t common = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        for (int32_t other = abs(sum->terms[i].factor); other;) {
            int32_t rest = common % other;
            common = other;
            other = rest;
        }
    }
    return common;
}

int bk_parallel_sums(const bk_sum *a, const bk_sum *b) {
    if (!a->count || a->count != b->count) return 0;
    int sign = a->terms[0].factor == b->terms[0].factor ? 1 : -1;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->terms[i].unknown != b->terms[i].unknown ||
            a->terms[i].factor != sign * b->terms[i].factor)
            return 0;
    return sign;
}

bool bk_same_sum(const bk_sum *a, const bk_sum *b) {
    return a->constant == b->constant && (a->count ? bk_parallel_sums(a, b) == 1 : !b->count);
}

/* Whether a fact is about a sum's unknowns, and any others have one value left. Another that has a
 * source is not looked into, since that source may be the very sum whose bounds are wanted. */
static bool may_bear_on(const bk_run *run, const bk_sum *fact, const bk_sum *sum) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < fact->count; i++) {
        const bk_unknown *unknown = &run->unknowns.items[fact->terms[i].unknown];
        if (shared < sum->count && fact->terms[i].unknown == sum->terms[shared].unknown)
            shared++;
        else if (unknown->low != unknown->high || unknown->kind == BK_UNKNOWN_DERIVED)
            return false;
    }
    return shared == sum->count;
}

bk_bounds64 bk_bounds_of(const bk_run *run, bk_sum sum) {
    if (!sum.count) return (bk_bounds64){sum.constant, sum.constant};
    if (sum.count > 1) sum = bk_simplify(run, sum);
    int32_t common = sum.count > 1 ? bk_common_factor(&sum) : 1;
    if (common > 1) { /* facts have no common factor */
        bk_sum part = sum;
        part.constant = 0;
        for (uint32_t i = 0; i < part.count; i++) part.terms[i].factor /= common;
        bk_bounds64 own = bk_bounds_of(run, part);
        return (bk_bounds64){sum.constant + own.low * common, sum.constant + own.high * common};
    }
    bk_bounds64 bounds = {sum.constant, sum.constant};
    for (uint32_t i = 0; i < sum.count; i++) {
        bk_bounds64 own = bounds_of_unknown(run, &run->unknowns.items[sum.terms[i].unknown]);
        int64_t factor = sum.terms[i].factor;
        bounds.low += factor * (factor > 0 ? own.low : own.high);
        bounds.high += factor * (factor > 0 ? own.high : own.low);
    }
    /* What is known of a single unknown is already in its own bounds. */
    for (uint32_t i = 0; sum.count > 1 && i < run->facts.count; i++) {
        if (!may_bear_on(run, &run->facts.items[i], &sum)) continue;
        bk_sum fact = bk_simplify(run, run->facts.items[i]);
        int sign = bk_parallel_sums(&sum, &fact);
        int64_t edge = sum.constant - sign * fact.constant;
        if (sign > 0 && edge < bounds.high) bounds.high = edge > bounds.low ? edge : bounds.low;
        if (sign < 0 && edge > bounds.low) bounds.low = edge < bounds.high ? edge : bounds.high;
    }
    return bounds;
}

bk_bounds64 bk_word_bounds(const bk_run *run, bk_sum sum) {
    bk_bounds64 bounds = bk_bounds_of(run, sum);
    return (bk_bounds64){bk_saturate(bounds.low), bk_saturate(bounds.high)};
}

bk_blame bk_blame_of(const bk_run *run, const bk_sum *sum) {
    bk_blame blame = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        blame = bk_join_blame(blame, run->unknowns.items[sum->terms[i].unknown].blame);
    return blame;
}

bool bk_depends_on(const bk_run *run, bk_sum sum, bk_unknown_kind kind) {
    for (uint32_t i = 0; i < sum.count; i++) {
        const bk_unknown *unknown = &run->unknowns.items[sum.terms[i].unknown];
        bool has_source = unknown->kind == BK_UNKNOWN_PINNED || unknown->kind == BK_UNKNOWN_DERIVED;
        if (has_source ? bk_depends_on(run, run->sums.items[unknown->source], kind)
                       : unknown->kind == kind && unknown->low != unknown->high)
            return true;
    }
    return false;
}

int32_t bk_apply_monotone(const bk_monotone *map, int64_t argument) {
    int32_t arguments[3] = {map->arguments[0], map->arguments[1], map->arguments[2]};
    arguments[map->varying] = bk_saturate(argument);
    if (map->op != BK_OP_NATIVE) return bk_calculate(map->op, arguments[0], arguments[1]);
    int32_t result = 0;
    bk_math_native((bk_native)map->native, arguments, &result);
    return result;
}

/* A long chain is slow to follow, and a counter that is scaled again and again gains nothing. */
static uint32_t chain_length(const bk_run *run, const bk_sum *sum) {
    uint32_t length = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        const bk_unknown *unknown = &run->unknowns.items[sum->terms[i].unknown];
        if (unknown->kind == BK_UNKNOWN_DERIVED)
            length += 1 + chain_length(run, &run->sums.items[unknown->source]);
    }
    return length;
}

bk_sum bk_derive(bk_run *run, bk_monotone map, bk_sum source) {
    enum { LONGEST_CHAIN = 4 };
    if (chain_length(run, &source) >= LONGEST_CHAIN) source = bk_blur(run, source);
    BK_APPEND(run->region, run->maps) = map;
    bk_unknown derived = {.kind = BK_UNKNOWN_DERIVED,
                          .low = INT32_MIN,
                          .high = INT32_MAX,
                          .source = bk_keep_sum(run, source),
                          .map = run->maps.count - 1,
                          .blame = bk_blame_of(run, &source)};
    BK_APPEND(run->region, run->unknowns) = derived;
    return bk_simplify(run, sum_of_unknown(run->unknowns.count - 1));
}
