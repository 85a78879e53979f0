/* Whether a move brings one point nearer to another, on a line or in the plane. */
#include "check/symbolic/operations.h"

#include "runtime/fixed.h"

/* In 1/65536 of a pixel. A step this long is off its course by less than 1% for rounding. */
enum { SHORTEST_STRIDE = 256 };

/* The least value of `a_times` a + `b_times` b, or less. */
static int64_t least_of(const bk_run *run, int64_t a_times, bk_sum a, int64_t b_times, bk_sum b) {
    bk_sum total = bk_constant_sum(0);
    bk_bounds64 of_a = bk_bounds_of(run, a), of_b = bk_bounds_of(run, b);
    int64_t apart = a_times * (a_times > 0 ? of_a.low : of_a.high) +
                    b_times * (b_times > 0 ? of_b.low : of_b.high);
    if (!bk_add_sum(&total, &a, a_times) || !bk_add_sum(&total, &b, b_times)) return apart;
    int64_t together = bk_bounds_of(run, total).low;
    return together > apart ? together : apart;
}

static bool shortens_on_line(const bk_run *run, bk_sum before, bk_sum after) {
    for (int sign = -1; sign <= 1; sign += 2)
        if (least_of(run, sign, before, -1, after) > 0 && least_of(run, sign, before, 1, after) > 0)
            return true;
    return false;
}

/* Whether `a` is `sign` times `b`. */
static bool is_same_way(const bk_run *run, const bk_way *a, int sign, const bk_way *b) {
    for (uint32_t i = 0; i < 2; i++) {
        bk_sum rest = a->axes[i];
        if (!bk_add_sum(&rest, &b->axes[i], -sign)) return false;
        rest = bk_simplify(run, rest);
        if (rest.count || rest.constant) return false;
    }
    return true;
}

/* The num by which an axis of a stride's step was multiplied to give `moved`, or 0. */
static int64_t scale_between(const bk_run *run, const bk_sum *step, const bk_sum *moved) {
    if (step->count != 1 || moved->count != 1 || moved->constant) return 0;
    if (moved->terms[0].unknown == step->terms[0].unknown)
        return (int64_t)moved->terms[0].factor * BK_ONE;
    const bk_unknown *unknown = &run->unknowns.items[moved->terms[0].unknown];
    if (unknown->kind != BK_UNKNOWN_DERIVED || moved->terms[0].factor != 1) return 0;
    const bk_monotone *map = &run->maps.items[unknown->map];
    bool scales = map->op == BK_OP_NUM_MUL && bk_same_sum(&run->sums.items[unknown->source], step);
    return scales ? map->arguments[!map->varying] : 0;
}

/* Whether an axis moved by a known amount, which is just what that scale makes of its step. */
static bool agrees_with_scale(const bk_run *run, const bk_sum *step, const bk_sum *moved,
                              int64_t scale) {
    bk_bounds64 steps = bk_word_bounds(run, *step);
    return !moved->count && scale > 0 && scale <= INT32_MAX &&
           bk_num_mul((int32_t)steps.low, (int32_t)scale) == moved->constant &&
           bk_num_mul((int32_t)steps.high, (int32_t)scale) == moved->constant;
}

/* How long the step from `before` to `after` is, if it is a multiple of the stride's. */
static bool find_length(const bk_run *run, const bk_stride *stride, int sign, const bk_way *before,
                        const bk_way *after, bk_sum *length) {
    int64_t scales[2];
    bk_sum moved[2] = {bk_constant_sum(0), bk_constant_sum(0)};
    for (uint32_t i = 0; i < 2; i++) {
        if (!bk_add_sum(&moved[i], &before->axes[i], sign) ||
            !bk_add_sum(&moved[i], &after->axes[i], -sign))
            return false;
        moved[i] = bk_simplify(run, moved[i]);
        scales[i] = scale_between(run, &stride->step.axes[i], &moved[i]);
    }
    /* Beside a wall, a region of one value leaves an axis with just one way to have moved. */
    for (uint32_t i = 0; i < 2; i++)
        if (agrees_with_scale(run, &stride->step.axes[i], &moved[i], scales[!i]))
            scales[i] = scales[!i];
    if (scales[0] <= 0 || scales[0] != scales[1]) return false;
    bool is_unit = !stride->length.count && stride->length.constant == BK_ONE;
    *length = is_unit ? bk_constant_sum(scales[0]) : stride->length;
    return is_unit || scales[0] == BK_ONE;
}

/* A step straight at a point gets nearer to it if it is under twice the distance. Asking for 16/9
 * leaves room for all the rounding. */
static bool is_far_enough(const bk_run *run, const bk_way *way, bk_sum length) {
    for (uint32_t i = 0; i < run->far_ways.count; i++) {
        const bk_far_way *far = &run->far_ways.items[i];
        if (!is_same_way(run, &far->way, 1, way) && !is_same_way(run, &far->way, -1, way)) continue;
        if (least_of(run, 16, far->least, -9, length) >= 0 ||
            least_of(run, 1, far->least, -1, length) >= 0)
            return true;
    }
    return false;
}

/* For a point that happens to be known exactly. Its step is then worked out, and is no stride. */
static bool shortens_from_known_point(const bk_way *before, const bk_way *after) {
    int32_t lengths[2];
    for (uint32_t i = 0; i < 2; i++) {
        const bk_sum *axes = (i ? after : before)->axes;
        if (axes[0].count || axes[1].count) return false;
        lengths[i] = bk_length(bk_saturate(axes[0].constant), bk_saturate(axes[1].constant), 0);
    }
    return lengths[1] < lengths[0];
}

static bool shortens_on_each_axis(const bk_run *run, const bk_way *before, const bk_way *after) {
    bool moves = false;
    for (uint32_t i = 0; i < 2; i++) {
        if (bk_same_sum(&before->axes[i], &after->axes[i])) continue;
        if (!shortens_on_line(run, before->axes[i], after->axes[i])) return false;
        moves = true;
    }
    return moves;
}

/* Whether a stride's way is `sign` times another, but for an axis that was too long for a num. That
 * turns it by under 20 degrees, and leaves it longer than any step, so the step still gets
 * nearer. */
static bool is_saturated_way(const bk_run *run, const bk_way *aimed, int sign, const bk_way *way) {
    for (uint32_t i = 0; i < 2; i++) {
        int64_t end = aimed->axes[i].constant, side = end < 0 ? -1 : 1;
        if (aimed->axes[i].count || (end != INT32_MIN && end != INT32_MAX)) continue;
        bk_way cut = *way;
        cut.axes[i] = bk_constant_sum(sign * end);
        bk_bounds64 whole = bk_bounds_of(run, way->axes[i]);
        int64_t least = side * sign > 0 ? whole.low : -whole.high;
        int64_t most = side * sign > 0 ? whole.high : -whole.low;
        return least >= INT32_MAX && most <= UINT32_MAX && is_same_way(run, aimed, sign, &cut);
    }
    return false;
}

static bool shortens_by(const bk_run *run, const bk_stride *stride, int sign, const bk_way *before,
                        const bk_way *after) {
    bk_sum length;
    bool is_aimed = is_same_way(run, &stride->way, sign, before);
    if (!is_aimed && !is_saturated_way(run, &stride->way, sign, before)) return false;
    if (!find_length(run, stride, sign, before, after, &length) ||
        bk_bounds_of(run, length).low < SHORTEST_STRIDE)
        return false;
    return is_aimed ? is_far_enough(run, before, length)
                    : bk_bounds_of(run, length).high <= INT32_MAX;
}

bool bk_surely_shortens(const bk_run *run, const bk_way *before, const bk_way *after) {
    if (shortens_from_known_point(before, after) || shortens_on_each_axis(run, before, after))
        return true;
    for (uint32_t i = 0; i < run->strides.count; i++)
        for (int sign = -1; sign <= 1; sign += 2)
            if (shortens_by(run, &run->strides.items[i], sign, before, after)) return true;
    return false;
}
