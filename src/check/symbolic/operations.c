#include "check/symbolic/operations.h"

#include "check/intervals/interval.h"
#include "check/model/native_facts.h"
#include "runtime/arithmetic.h"

static const bk_bounds64 any_word = {INT32_MIN, INT32_MAX};
static const int64_t word_span = (int64_t)1 << 32;

bk_sum bk_vague_result(bk_run *run, bk_bounds64 bounds, const bk_sum *arguments, uint32_t count) {
    bk_blame blame = 0;
    for (uint32_t i = 0; i < count; i++) {
        bk_sum argument = bk_commit(run, arguments[i]);
        blame = bk_join_blame(blame, bk_blame_of(run, &argument));
    }
    return bk_new_unknown(run, BK_UNKNOWN_VAGUE, bounds, blame);
}

/* A fork keeps a result tied to a counter or to the player's choice, and is wasted on all else. */
static bool is_worth_a_fork(bk_run *run, bk_sum *sum) {
    *sum = bk_unmix(run, *sum);
    return !sum->count || bk_depends_on(run, *sum, BK_UNKNOWN_COUNTER) ||
           bk_depends_on(run, *sum, BK_UNKNOWN_PLAYERS);
}

/* Brings the true result of an operation into a word, as the machine does. */
static bk_sum fit_word(bk_run *run, bk_sum exact, bool saturates) {
    bk_bounds64 bounds = bk_bounds_of(run, exact);
    if (bounds.low >= INT32_MIN && bounds.high <= INT32_MAX) return exact;
    bool forks = is_worth_a_fork(run, &exact);
    bounds = bk_bounds_of(run, exact);
    if (bounds.low >= INT32_MIN && bounds.high <= INT32_MAX) return exact;
    if (!forks) return saturates ? bk_blur(run, exact) : bk_vague_result(run, any_word, &exact, 1);
    int64_t side =
        bk_at_most(run, exact, (int64_t)INT32_MIN - 1) ? -1 : !bk_at_most(run, exact, INT32_MAX);
    if (!side) return exact;
    if (saturates) return bk_constant_sum(side < 0 ? INT32_MIN : INT32_MAX);
    if (bounds.low < INT32_MIN - word_span || bounds.high > INT32_MAX + word_span)
        return bk_vague_result(run, any_word, &exact, 1);
    exact.constant -= side * word_span;
    return exact;
}

static bk_interval interval_of(const bk_run *run, bk_sum sum) {
    bk_bounds64 bounds = bk_bounds_of(run, sum);
    return bk_interval_of(bk_saturate(bounds.low), bk_saturate(bounds.high));
}

static bk_sum by_intervals(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    bk_sum both[] = {bk_commit(run, b), bk_commit(run, c)};
    bk_interval result =
        bk_interval_apply(op, interval_of(run, both[0]), interval_of(run, both[1]));
    if (bk_interval_is_empty(result)) return bk_constant_sum(0);
    return bk_vague_result(run, (bk_bounds64){result.low, result.high}, both, 2);
}

/* For an operation that is monotone in whichever side varies, if only one does. */
static bk_sum by_one_side(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    if (b.count && c.count) return by_intervals(run, op, b, c);
    bk_monotone map = {op, 0, !b.count, {(int32_t)b.constant, (int32_t)c.constant, 0}};
    return bk_derive(run, map, b.count ? b : c);
}

static bk_sum add(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    bool adds = op == BK_OP_ADD || op == BK_OP_NUM_ADD;
    if (!bk_add_sum(&b, &c, adds ? 1 : -1)) return add(run, op, bk_blur(run, b), bk_blur(run, c));
    return fit_word(run, b, op == BK_OP_NUM_ADD || op == BK_OP_NUM_SUB);
}

static bk_sum multiply(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    const bk_sum *fixed = b.count ? &c : &b, *other = b.count ? &b : &c;
    int64_t unit = op == BK_OP_NUM_MUL ? BK_ONE : 1;
    bk_sum product = bk_constant_sum(0);
    if (!fixed->count && fixed->constant % unit == 0 &&
        bk_add_sum(&product, other, fixed->constant / unit))
        return fit_word(run, product, op != BK_OP_MUL);
    return op == BK_OP_MUL ? by_intervals(run, op, b, c) : by_one_side(run, op, b, c);
}

static bk_sum min_or_max(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    /* On a tie the constant is taken, so that a floor or a ceiling is a value of its own. */
    if (!b.count) return min_or_max(run, op, c, b);
    bk_sum excess = op == BK_OP_MAX ? bk_difference(run, b, c) : bk_difference(run, c, b);
    bk_sum both = b;
    bool is_abs = op == BK_OP_MAX && bk_add_sum(&both, &c, 1) && !both.count && !both.constant;
    if (is_abs) BK_APPEND(run->region, run->measured) = (bk_way){{b, bk_constant_sum(0)}};
    bk_bounds64 bounds = bk_bounds_of(run, excess);
    if (bounds.high <= 0) return c;
    if (bounds.low >= 0) return b;
    if (is_worth_a_fork(run, &excess)) return bk_at_most(run, excess, 0) ? c : b;
    bk_sum result = by_intervals(run, op, b, c);
    if (is_abs && result.count && run->unknowns.items[result.terms[0].unknown].low < 0)
        run->unknowns.items[result.terms[0].unknown].low = 0;
    return result;
}

/* A counter that goes round: if it wraps at most once here, the result is still a sum. */
static bk_sum remainder_of(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    int64_t period = op == BK_OP_AND ? c.constant + 1 : c.constant;
    bk_bounds64 bounds = bk_bounds_of(run, b);
    bool periodic = !c.count && period > 0 && (op == BK_OP_MOD || !(period & c.constant));
    if (!periodic || bounds.low < 0 || bounds.high / period - bounds.low / period > 1 ||
        !is_worth_a_fork(run, &b))
        return by_intervals(run, op, b, c);
    int64_t base = bounds.low / period * period;
    b.constant -= bk_at_most(run, b, base + period - 1) ? base : base + period;
    return b;
}

static bk_sum flip(bk_run *run, bk_sum b, bk_sum c) {
    bk_bounds64 bounds = bk_bounds_of(run, b);
    bool is_not = !c.count && c.constant == 1 && bounds.low >= 0 && bounds.high <= 1;
    return is_not ? bk_difference(run, c, b) : by_intervals(run, BK_OP_XOR, b, c);
}

bk_sum bk_operate_on_sums(bk_run *run, bk_opcode op, bk_sum b, bk_sum c) {
    b = bk_simplify(run, b);
    c = bk_simplify(run, c);
    if (!b.count && !c.count)
        return bk_constant_sum(bk_calculate(op, (int32_t)b.constant, (int32_t)c.constant));
    switch (op) {
    case BK_OP_ADD:
    case BK_OP_SUB:
    case BK_OP_NUM_ADD:
    case BK_OP_NUM_SUB: return add(run, op, b, c);
    case BK_OP_MUL:
    case BK_OP_NUM_MUL:
    case BK_OP_NUM_SCALE: return multiply(run, op, b, c);
    case BK_OP_MIN:
    case BK_OP_MAX: return min_or_max(run, op, b, c);
    case BK_OP_MOD:
    case BK_OP_AND: return remainder_of(run, op, b, c);
    case BK_OP_XOR: return flip(run, b, c);
    case BK_OP_DIV:
    case BK_OP_NUM_DIV:
    case BK_OP_SHR:
        return !c.count && c.constant > 0 ? by_one_side(run, op, b, c)
                                          : by_intervals(run, op, b, c);
    default: return by_intervals(run, op, b, c);
    }
}

static bool is_monotone(bk_native native, uint32_t varying, uint32_t count) {
    switch (native) {
    case BK_NATIVE_sqrt:
    case BK_NATIVE_floor:
    case BK_NATIVE_ceil:
    case BK_NATIVE_round:
    case BK_NATIVE_truncate:
    case BK_NATIVE_degrees: return true;
    default: return bk_native_divides(native) && varying + 1 < count;
    }
}

static bool run_on_constants(bk_native native, const bk_sum *arguments, bk_sum *results) {
    int32_t words[BK_MOST_NATIVE_ARGUMENTS], answers[BK_MAX_NATIVE_RESULT];
    for (uint32_t i = 0; i < bk_native_words[native][0]; i++)
        words[i] = (int32_t)arguments[i].constant;
    if (!bk_math_native(native, words, answers)) return false;
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
        results[i] = bk_constant_sum(answers[i]);
    return true;
}

static uint32_t count_varying(bk_run *run, bk_sum *arguments, uint32_t count, uint32_t *last) {
    uint32_t varying = 0;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = bk_simplify(run, arguments[i]);
        if (arguments[i].count) *last = i;
        varying += arguments[i].count != 0;
    }
    return varying;
}

bool bk_recall_answer(const bk_run *run, bk_native native, const bk_sum *arguments,
                      bk_sum *results) {
    for (uint32_t i = 0; i < run->answers.count; i++) {
        const bk_given_answer *answer = &run->answers.items[i];
        bool same = answer->native == (uint32_t)native;
        for (uint32_t k = 0; same && k < bk_native_words[native][0]; k++) {
            bk_sum asked = bk_simplify(run, run->sums.items[answer->arguments + k]);
            bk_sum asking = bk_simplify(run, arguments[k]);
            same = bk_same_sum(&asked, &asking);
        }
        for (uint32_t k = 0; same && k < bk_native_words[native][1]; k++)
            results[k] = bk_simplify(run, run->sums.items[answer->results + k]);
        if (same) return true;
    }
    return false;
}

void bk_remember_answer(bk_run *run, bk_native native, const bk_sum *arguments,
                        const bk_sum *results) {
    uint32_t first = run->sums.count, count = bk_native_words[native][0];
    for (uint32_t i = 0; i < count; i++) bk_keep_sum(run, arguments[i]);
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++) bk_keep_sum(run, results[i]);
    BK_APPEND(run->region, run->answers) = (bk_given_answer){native, first, first + count};
}

static bool answer_roughly(bk_run *run, bk_native native, bk_sum *arguments, bk_sum *results) {
    uint32_t count = bk_native_words[native][0], last = 0;
    if (bk_geometry_on_sums(run, native, arguments, results)) return true;
    for (uint32_t i = 0; i < count; i++) bk_commit(run, arguments[i]);
    if (!count_varying(run, arguments, count, &last))
        return run_on_constants(native, arguments, results);
    bool is_unit = native == BK_NATIVE_sin || native == BK_NATIVE_cos;
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
        results[i] = bk_vague_result(run, is_unit ? (bk_bounds64){-BK_ONE, BK_ONE} : any_word,
                                     arguments, count);
    return true;
}

bool bk_math_on_sums(bk_run *run, bk_native native, bk_sum *arguments, bk_sum *results) {
    uint32_t count = bk_native_words[native][0], last = 0;
    if (bk_native_divides(native) && bk_between(run, arguments[count - 1], 0, 0)) return false;
    uint32_t varying = count_varying(run, arguments, count, &last);
    if (!varying) return run_on_constants(native, arguments, results);
    if (bk_recall_answer(run, native, arguments, results)) return true;
    if (varying == 1 && is_monotone(native, last, count)) {
        bk_monotone map = {BK_OP_NATIVE, native, last, {0, 0, 0}};
        for (uint32_t i = 0; i < count; i++) map.arguments[i] = (int32_t)arguments[i].constant;
        results[0] = bk_derive(run, map, arguments[last]);
    } else if (!answer_roughly(run, native, arguments, results)) {
        return false;
    }
    bk_remember_answer(run, native, arguments, results);
    return true;
}
