/* How the player commits unknowns. Giving one away covers all that can happen; each witness is one
 * more way to play, with a value that the player can really have. */
#include "check/symbolic/symbolic.h"

#include "runtime/fixed.h"

#include <stdlib.h>

/* So few values are simply all tried. */
enum { FEW_VALUES = 4 };

uint32_t bk_new_input(bk_run *run, bool has_witnesses) {
    BK_APPEND(run->region, run->witnesses) = has_witnesses ? BK_WITNESS_UNPICKED : BK_WITNESS_NONE;
    return run->witnesses.count - 1;
}

bk_sum bk_players_value(bk_run *run, uint32_t input, bk_bounds64 bounds, bk_blame blame) {
    bk_sum value = bk_new_unknown(run, BK_UNKNOWN_PLAYERS, bounds, blame);
    if (value.count) run->unknowns.items[value.terms[0].unknown].input = input;
    return value;
}

static bool is_open(const bk_unknown *unknown) {
    return unknown->kind == BK_UNKNOWN_PLAYERS && unknown->low != unknown->high;
}

uint64_t bk_choice_left(const bk_run *run, uint32_t count) {
    uint64_t left = 0;
    for (const bk_unknown *each = run->unknowns.items; count--; each++)
        if (is_open(each)) left += (uint64_t)((int64_t)each->high - each->low);
    return left;
}

static bool has_few_values(const bk_unknown *unknown) {
    return (int64_t)unknown->high - unknown->low < FEW_VALUES;
}

static bk_witness witness_of(bk_run *run, const bk_unknown *unknown) {
    bk_witness *witness = &run->witnesses.items[unknown->input];
    if (*witness == BK_WITNESS_UNPICKED)
        *witness = (bk_witness)bk_take_fork(run, true, BK_WITNESS_UNPICKED, unknown->blame);
    return *witness;
}

/* `near` is the value that a near witness would like. */
static void commit_unknown(bk_run *run, uint32_t number, int64_t near) {
    bk_unknown *unknown = &run->unknowns.items[number];
    if (unknown->kind == BK_UNKNOWN_PINNED || unknown->kind == BK_UNKNOWN_DERIVED) {
        bk_commit(run, run->sums.items[unknown->source]);
    } else if (is_open(unknown) && has_few_values(unknown)) {
        uint32_t count = (uint32_t)(unknown->high - unknown->low) + 1;
        unknown->high = unknown->low += (int32_t)bk_take_fork(run, true, count, unknown->blame);
    } else if (is_open(unknown)) {
        switch (witness_of(run, unknown)) {
        case BK_WITNESS_NEAR:
            unknown->high = unknown->low = bk_clamp(bk_saturate(near), unknown->low, unknown->high);
            break;
        case BK_WITNESS_LOW: unknown->high = unknown->low; break;
        case BK_WITNESS_HIGH: unknown->low = unknown->high; break;
        default: unknown->kind = BK_UNKNOWN_VAGUE; break;
        }
    }
}

void bk_commit_all(bk_run *run) {
    for (uint32_t i = 0; i < run->unknowns.count; i++) commit_unknown(run, i, 0);
}

bk_sum bk_commit(bk_run *run, bk_sum sum) {
    for (uint32_t i = 0; i < sum.count; i++) commit_unknown(run, sum.terms[i].unknown, 0);
    return bk_simplify(run, sum);
}

/* Pins the player's unknown in a sum to a new one, less the rest of the sum. The sum is then just
 * the new one, whose bounds are those that the player can reach whatever the rest is. */
static bool pin_to_rest(bk_run *run, const bk_sum *sum, bk_term own) {
    bk_unknown unknown = run->unknowns.items[own.unknown];
    bk_sum alone = {.count = 1, .terms[0] = own}, rest = *sum, source = bk_constant_sum(0);
    bk_add_sum(&rest, &alone, -1);
    bk_add_sum(&source, &rest, -own.factor);
    bk_bounds64 of_source = bk_bounds_of(run, source);
    bk_bounds64 offsets = {unknown.low - of_source.low, unknown.high - of_source.high};
    if (offsets.low < -INT32_MAX) offsets.low = -INT32_MAX;
    if (offsets.high > INT32_MAX) offsets.high = INT32_MAX;
    if (offsets.low > offsets.high) return false;
    bk_sum offset = bk_players_value(run, unknown.input, offsets, unknown.blame);
    if (!bk_add_sum(&source, &offset, 1)) return false;
    uint32_t kept = bk_keep_sum(run, source);
    run->unknowns.items[own.unknown].kind = BK_UNKNOWN_PINNED;
    run->unknowns.items[own.unknown].source = kept;
    return true;
}

bk_sum bk_unmix(bk_run *run, bk_sum sum) {
    sum = bk_simplify(run, sum);
    if (sum.count < 2 || !bk_depends_on(run, sum, BK_UNKNOWN_PLAYERS)) return sum;
    /* The newest unknown that could follow the others is left until they are committed. */
    bk_term own = {0, 0};
    for (uint32_t i = 0; i < sum.count; i++) {
        const bk_unknown *unknown = &run->unknowns.items[sum.terms[i].unknown];
        if (is_open(unknown) && !has_few_values(unknown) && abs(sum.terms[i].factor) == 1)
            own = sum.terms[i];
    }
    for (uint32_t i = 0; i < sum.count; i++)
        if (!own.factor || sum.terms[i].unknown != own.unknown)
            commit_unknown(run, sum.terms[i].unknown, 0);
    sum = bk_simplify(run, sum);
    const bk_unknown *unknown = &run->unknowns.items[own.unknown];
    if (!own.factor || !is_open(unknown) || sum.count < 2) return sum;
    if (witness_of(run, unknown) != BK_WITNESS_NEAR || !pin_to_rest(run, &sum, own))
        return bk_commit(run, sum);
    sum = bk_simplify(run, sum);
    return sum.count < 2 ? sum : bk_commit(run, sum);
}

bk_sum bk_hand_over(bk_run *run, bk_sum sum) {
    if (sum.count == 1) {
        const bk_unknown *unknown = &run->unknowns.items[sum.terms[0].unknown];
        if (is_open(unknown) && witness_of(run, unknown) == BK_WITNESS_NONE) return sum;
    }
    return bk_commit(run, sum);
}

bk_sum bk_commit_near_zero(bk_run *run, bk_sum sum) {
    sum = bk_unmix(run, sum);
    if (sum.count == 1)
        commit_unknown(run, sum.terms[0].unknown, -sum.constant / sum.terms[0].factor);
    return bk_simplify(run, sum);
}

bk_sum bk_blur(bk_run *run, bk_sum sum) {
    sum = bk_commit(run, sum);
    return bk_new_unknown(run, BK_UNKNOWN_VAGUE, bk_word_bounds(run, sum), bk_blame_of(run, &sum));
}
