/* Distances and directions of vectors whose axes are sums. */
#include "check/symbolic/operations.h"

#include "runtime/fixed.h"

enum { AXES = 3 };

static bool is_zero(const bk_sum *sum) {
    return !sum->count && !sum->constant;
}

/* A player who wants to be near lines up on every axis but the first, and keeps the choice of how
 * far along that. Returns the only axis that is not 0, or NULL. */
static const bk_sum *line_up(bk_run *run, bk_sum *axes) {
    for (uint32_t i = 1; i < AXES; i++) axes[i] = bk_commit_near_zero(run, axes[i]);
    axes[0] = bk_unmix(run, axes[0]);
    uint32_t others = 0, only = 0;
    for (uint32_t i = 0; i < AXES; i++) {
        if (is_zero(&axes[i])) continue;
        others++;
        only = i;
    }
    if (others <= 1) return &axes[only];
    axes[0] = bk_commit_near_zero(run, axes[0]);
    return NULL;
}

/* The corners of the box of a vector's values that are nearest to the origin and furthest. */
static void find_corners(const bk_run *run, const bk_sum *axes, int32_t *near, int32_t *far) {
    for (uint32_t i = 0; i < AXES; i++) {
        bk_bounds64 bounds = bk_bounds_of(run, axes[i]);
        near[i] = bk_saturate(bounds.low > 0 ? bounds.low : bounds.high < 0 ? bounds.high : 0);
        far[i] = bk_saturate(-bounds.low > bounds.high ? bounds.low : bounds.high);
    }
}

static bk_sum negative_of(bk_run *run, bk_sum sum) {
    return bk_difference(run, bk_constant_sum(0), sum);
}

static void note_measured(bk_run *run, const bk_sum *axes) {
    if (is_zero(&axes[2])) BK_APPEND(run->region, run->measured) = (bk_way){{axes[0], axes[1]}};
}

static void note_far(bk_run *run, const bk_sum *axes, bk_sum least) {
    if (is_zero(&axes[2]))
        BK_APPEND(run->region, run->far_ways) = (bk_far_way){{{axes[0], axes[1]}}, least};
}

static bool is_shorter(bk_run *run, bk_sum *arguments) {
    const bk_sum *only = line_up(run, arguments);
    note_measured(run, arguments);
    bk_sum limit = bk_commit(run, arguments[AXES]);
    if (only && !limit.count) return bk_between(run, *only, 1 - limit.constant, limit.constant - 1);
    bk_blame blame = bk_blame_of(run, &limit);
    for (uint32_t i = 0; i < AXES; i++) {
        arguments[i] = bk_commit(run, arguments[i]);
        blame = bk_join_blame(bk_blame_of(run, &arguments[i]), blame);
    }
    int32_t near[AXES], far[AXES];
    find_corners(run, arguments, near, far);
    bk_bounds64 limits = bk_bounds_of(run, limit);
    if (bk_shorter(far[0], far[1], far[2], bk_saturate(limits.low))) return true;
    if (!bk_shorter(near[0], near[1], near[2], bk_saturate(limits.high)) ||
        bk_take_fork(run, false, 2, blame)) {
        note_far(run, arguments, limit);
        return false;
    }
    for (uint32_t i = 0; i < AXES; i++) {
        bk_suppose_at_most(run, arguments[i], limits.high - 1);
        bk_suppose_at_most(run, negative_of(run, arguments[i]), limits.high - 1);
    }
    return true;
}

static bk_sum length_of(bk_run *run, bk_sum *axes) {
    const bk_sum *only = line_up(run, axes);
    if (only)
        return bk_operate_on_sums(
            run, BK_OP_MAX, *only,
            bk_operate_on_sums(run, BK_OP_NUM_SUB, bk_constant_sum(0), *only));
    int32_t near[AXES], far[AXES];
    find_corners(run, axes, near, far);
    bk_bounds64 bounds = {bk_length(near[0], near[1], near[2]), bk_length(far[0], far[1], far[2])};
    bk_sum length = bk_vague_result(run, bounds, axes, AXES);
    note_measured(run, axes);
    note_far(run, axes, length);
    return length;
}

/* The vector whose direction an angle is, if the run worked it out from one. */
static bool find_way(const bk_run *run, const bk_sum *angle, bk_way *way) {
    for (uint32_t i = 0; angle->count && i < run->answers.count; i++) {
        const bk_given_answer *answer = &run->answers.items[i];
        if (answer->native != BK_NATIVE_direction ||
            !bk_same_sum(angle, &run->sums.items[answer->results]))
            continue;
        for (uint32_t k = 0; k < 2; k++)
            way->axes[k] = bk_simplify(run, run->sums.items[answer->arguments + k]);
        return true;
    }
    return false;
}

/* One axis of a step, which goes no way that the same axis of its vector does not. Without the
 * fork, a position that is walking to a goal would seem able to drift off without end. */
static bk_bounds64 along_axis(bk_run *run, bk_sum axis, int64_t most) {
    if (bk_depends_on(run, axis, BK_UNKNOWN_COUNTER)) bk_at_most(run, axis, -1);
    bk_bounds64 way = bk_bounds_of(run, axis);
    return (bk_bounds64){way.low >= 0 ? 0 : -most, way.high < 0 ? 0 : most};
}

static bool find_polar(bk_run *run, bk_sum *arguments, bk_sum *step) {
    for (uint32_t i = 0; i < 2; i++) arguments[i] = bk_commit(run, arguments[i]);
    if (!arguments[0].count && !arguments[1].count) return false;
    bk_bounds64 length = bk_bounds_of(run, arguments[1]);
    int64_t most = bk_saturate(-length.low > length.high ? -length.low : length.high);
    bk_way way;
    bool along = length.low >= 0 && find_way(run, &arguments[0], &way);
    for (uint32_t i = 0; i < 2; i++) {
        bk_bounds64 bounds =
            along ? along_axis(run, way.axes[i], most) : (bk_bounds64){-most, most};
        step[i] = bk_vague_result(run, bounds, arguments, 2);
    }
    if (along)
        BK_APPEND(run->region, run->strides) = (bk_stride){way, {{step[0], step[1]}}, arguments[1]};
    return true;
}

static bool find_unit(bk_run *run, bk_sum *axes, bk_sum *unit) {
    for (uint32_t i = 0; i < AXES; i++) axes[i] = bk_commit(run, axes[i]);
    if (!axes[0].count && !axes[1].count && !axes[2].count) return false;
    /* An axis is a quotient of rounded lengths, which for a tiny vector can pass 1. */
    for (uint32_t i = 0; i < AXES; i++)
        unit[i] =
            is_zero(&axes[i])
                ? axes[i]
                : bk_vague_result(run, along_axis(run, axes[i], 2 * (int64_t)BK_ONE), axes, AXES);
    if (is_zero(&axes[2]))
        BK_APPEND(run->region, run->strides) =
            (bk_stride){{{axes[0], axes[1]}}, {{unit[0], unit[1]}}, bk_constant_sum(BK_ONE)};
    return true;
}

bool bk_geometry_on_sums(bk_run *run, bk_native native, bk_sum *arguments, bk_sum *results) {
    switch (native) {
    case BK_NATIVE_shorter: *results = bk_constant_sum(is_shorter(run, arguments)); return true;
    case BK_NATIVE_length: *results = length_of(run, arguments); return true;
    case BK_NATIVE_polar: return find_polar(run, arguments, results);
    case BK_NATIVE_normalize: return find_unit(run, arguments, results);
    default: return false;
    }
}
