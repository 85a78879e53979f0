/* Runs a batch program. That changes nothing in the world: batch_effects.c does, afterwards. */
#include "runtime/batch.h"

#include "runtime/batch_internal.h"
#include "runtime/extras.h"
#include "runtime/meanings.h"
#include "runtime/scheduler.h"
#include "runtime/watch.h"

#ifndef BK_SMALL

const bk_instruction *bk_batch_program_at(const bk_machine *m, uint32_t place) {
    uint32_t count = bk_count_of(m->image, BK_SECTION_BATCHES);
    if (place >= count) return NULL;
    const bk_instruction *head =
        (const bk_instruction *)bk_section_of(m->image, BK_SECTION_BATCHES) + place;
    return head->b <= BK_BATCH_STEPS && head->b < count - place ? head : NULL;
}

static void drop_out(bk_batch *batch, bk_members members) {
    if (members && bk_lowest_member(members) < batch->count)
        batch->count = bk_lowest_member(members);
}

/* An actor of the members' own type may be one that the batch is changing. */
static bool may_read(const bk_batch *batch, uint32_t actor, uint32_t offset) {
    return actor && offset < batch->m->image->reach &&
           bk_type_index_of(batch->m, actor) != batch->type;
}

static bool are_types(const bk_machine *m, uint32_t types) {
    return bk_spans(m->type_count, BK_RANGE_FIRST(types), BK_RANGE_COUNT(types));
}

#define ARITHMETIC_STEP(name, result)                                                              \
    case BK_OP_##name:                                                                             \
        BK_FOR_MEMBERS(members, a[i] = bk_result_of_##name(b[i], c[i]));                           \
        return 0;

#define DIVISION_STEP(name, result)                                                                \
    case BK_OP_##name:                                                                             \
        BK_FOR_RECORDS(members, failed |= (bk_members)(c[i] == 0) << i;                            \
                       a[i] = bk_result_of_##name(b[i], c[i] ? c[i] : 1));                         \
        return failed;

/* Like each function below that runs a step, it returns the members that must drop out. */
BK_ALWAYS_INLINE bk_members calculate(uint32_t op, int32_t *restrict a, const int32_t *b,
                                      const int32_t *c, bk_members members) {
    bk_members failed = 0;
    switch (op) {
        BK_TOTAL_ARITHMETIC(ARITHMETIC_STEP)
        BK_DIVISIONS(DIVISION_STEP)
    default: return members;
    }
}

/* The product with a reciprocal that is rounded up is exact for magnitudes up to 2^31. */
BK_ALWAYS_INLINE int32_t quotient(int32_t value, uint32_t reciprocal, uint32_t shift) {
    uint32_t size = (uint32_t)((uint64_t)bk_magnitude(value) * reciprocal >> shift);
    return (int32_t)(value < 0 ? 0 - size : size);
}

BK_ALWAYS_INLINE void divide(int32_t *restrict a, const int32_t *b, int32_t by, bool remainder,
                             bk_members members) {
    uint32_t shift = 31;
    while (1U << (shift - 31) < (uint32_t)by) shift++;
    uint32_t reciprocal = (uint32_t)((((uint64_t)1 << shift) + (uint32_t)by - 1) / (uint32_t)by);
    if (remainder)
        BK_FOR_MEMBERS(members, a[i] = b[i] - quotient(b[i], reciprocal, shift) * by);
    else
        BK_FOR_MEMBERS(members, a[i] = quotient(b[i], reciprocal, shift));
}

/* The members whose value, which is 0 or 1 for all 64, is 1. */
BK_ALWAYS_INLINE bk_members members_with(const int32_t *values) {
    uint32_t halves[2] = {0, 0};
    for (int half = 0; half < 2; half++)
        for (int i = 0; i < 32; i++)
            halves[half] |= bk_single_bits[i] & (0U - (uint32_t)values[32 * half + i]);
    return (bk_members)halves[1] << 32 | halves[0];
}

BK_ALWAYS_INLINE bk_members test(uint32_t op, const int32_t *a, const int32_t *b,
                                 bk_members members) {
    int32_t holds[BK_BATCH_WIDTH];
    for (int i = 0; i < BK_BATCH_WIDTH; i++) holds[i] = 0;
    bool opposite = op == BK_OP_JUMP_NE || op == BK_OP_JUMP_LE;
    const int32_t *less = opposite ? b : a, *more = opposite ? a : b;
    if (op == BK_OP_JUMP_EQ || op == BK_OP_JUMP_NE)
        BK_FOR_MEMBERS(members, holds[i] = a[i] == b[i]);
    else
        BK_FOR_MEMBERS(members, holds[i] = less[i] < more[i]);
    return opposite ? members & ~members_with(holds) : members_with(holds);
}

/* bk_direction in three passes, as the division and the table cannot be vectorised. */
BK_ALWAYS_INLINE void find_directions(int32_t *angles, const int32_t *x, const int32_t *y,
                                      bk_members members) {
    uint32_t slopes[BK_BATCH_WIDTH], runs[BK_BATCH_WIDTH], entries[3][BK_BATCH_WIDTH];
    BK_FOR_MEMBERS(members, bk_fold_into_octant(x[i], y[i], &slopes[i], &runs[i]));
    BK_FOR_RECORDS(members, slopes[i] = bk_slope(slopes[i], runs[i]);
                   for (size_t k = 0; k < 3; k++) entries[k][i] =
                       bk_arctangents[(slopes[i] >> 16) + k]);
    BK_FOR_MEMBERS(
        members,
        angles[i] = bk_unfold_octant(
            x[i], y[i], bk_arctangent(slopes[i], entries[0][i], entries[1][i], entries[2][i])));
}

/* bk_shorter in two passes. Its quick first test can be vectorised, and few members pass that. */
BK_ALWAYS_INLINE void find_shorter(int32_t *results, const int32_t *const *in, bk_members members) {
    const int32_t *x = in[0], *y = in[1], *limits = in[3];
    int32_t holds[BK_BATCH_WIDTH];
    for (int i = 0; i < BK_BATCH_WIDTH; i++) holds[i] = 0;
    BK_FOR_MEMBERS(members, holds[i] = bk_is_in_square(x[i], y[i], limits[i]));
    for (bk_members left = members_with(holds); left; left &= left - 1) {
        size_t i = bk_lowest_member(left);
        holds[i] = bk_shorter(x[i], y[i], in[2][i], limits[i]);
    }
    BK_FOR_MEMBERS(members, results[i] = holds[i]);
}

BK_ALWAYS_INLINE bk_members call_native(bk_batch *batch, const bk_instruction *step,
                                        bk_members members) {
    enum { MOST_ARGUMENTS = 8, MOST_RESULTS = 4 };
    uint32_t native = BK_N_OF(step);
    if (native >= BK_FIRST_BULLET_NATIVE) return members;
    uint32_t count = bk_native_words[native][0], results = bk_native_words[native][1];
    if (count > MOST_ARGUMENTS || results > MOST_RESULTS) return members;
    const int32_t *in[MOST_ARGUMENTS];
    int32_t *out[MOST_RESULTS];
    for (uint32_t i = 0; i < MOST_RESULTS; i++) {
        out[i] = BK_REGISTER(step->a >> 8 * i);
        in[i] = BK_REGISTER(step->b >> 8 * i);
        in[i + 4] = BK_REGISTER(step->c >> 8 * i);
    }
    bk_members failed = 0;
    if (native == BK_NATIVE_direction) {
        find_directions(out[0], in[0], in[1], members);
    } else if (native == BK_NATIVE_shorter) {
        find_shorter(out[0], in, members);
    } else {
        for (; members; members &= members - 1) {
            size_t i = bk_lowest_member(members);
            int32_t words[MOST_ARGUMENTS];
            for (uint32_t k = 0; k < count; k++) words[k] = in[k][i];
            failed |= (bk_members)!bk_math_native((bk_native)native, words, words) << i;
            for (uint32_t k = 0; k < results; k++) out[k][i] = words[k];
        }
    }
    return failed;
}

BK_ALWAYS_INLINE bk_members read_field(const bk_batch *batch, int32_t *a, const int32_t *handles,
                                       uint32_t offset, bk_members members) {
    /* Most often they all read one actor. */
    const int32_t first = handles[bk_lowest_member(members)];
    int32_t differences = 0;
    BK_FOR_MEMBERS(members, differences |= handles[i] ^ first);
    while (members) {
        const bk_members readers = differences ? members & (0 - members) : members;
        uint32_t actor = bk_record_of(batch->m, (uint32_t)handles[bk_lowest_member(members)]);
        if (!may_read(batch, actor, offset)) return members;
        const int32_t value = batch->m->heap[actor + offset];
        BK_FOR_MEMBERS(readers, a[i] = value);
        members ^= readers;
    }
    return 0;
}

static bk_members read_lives(const bk_batch *batch, int32_t *a, const int32_t *handles,
                             bk_members members) {
    for (; members; members &= members - 1) {
        size_t i = bk_lowest_member(members);
        a[i] = bk_record_of(batch->m, (uint32_t)handles[i]) != 0;
    }
    return 0;
}

static bk_members read_elements(const bk_machine *m, int32_t *a, const int32_t *indices,
                                uint32_t operand, bk_members members) {
    const bool constant = BK_SPACE_OF(operand) == BK_SPACE_CONST;
    const int32_t *words = constant ? m->constants : m->heap;
    const uint32_t limit = constant ? bk_count_of(m->image, BK_SECTION_CONSTANTS) : m->heap_limit;
    for (; members; members &= members - 1) {
        size_t i = bk_lowest_member(members);
        uint32_t at = BK_OFFSET_OF(operand) + (uint32_t)indices[i];
        if (at >= limit) return members;
        a[i] = words[at];
    }
    return 0;
}

/* For a value that has no column: one that the whole kind shares, or the velocity. */
static bk_members work_out_values(const bk_batch *batch, int32_t *a, uint32_t value,
                                  bk_members members) {
    if (value < BK_VALUE_VELOCITY || value >= BK_VALUE_POINTS) return members;
    for (; members; members &= members - 1) {
        size_t i = bk_lowest_member(members);
        a[i] = bk_extras_get(&batch->pool, batch->rows[i], value);
    }
    return 0;
}

BK_ALWAYS_INLINE bk_members read_bullets(const bk_batch *batch, int32_t *restrict a, uint32_t value,
                                         bk_members members) {
    if (!batch->pool.words) return members;
    const bk_columns columns = bk_columns_of(&batch->pool);
    const int32_t *column = value < BK_BULLET_AGE
                                ? bk_basic_column(&columns, (bk_bullet_value)value)
                            : value == BK_BULLET_AGE ? columns.born
                                                     : bk_value_column(&batch->pool, value);
    const int32_t now = batch->pool.now;
    if (!column) return work_out_values(batch, a, value, members);
    if (batch->track_at)
        BK_FOR_RECORDS(members, a[i] = column[batch->rows[i]]);
    else
        BK_FOR_MEMBERS(members, a[i] = (column + batch->rows[0])[i]);
    if (value == BK_BULLET_AGE) BK_FOR_MEMBERS(members, a[i] = bk_wrap_sub(now, a[i]));
    return 0;
}

BK_ALWAYS_INLINE bk_members read_own(const bk_batch *batch, int32_t *restrict a, uint32_t operand,
                                     bk_members members) {
    const int32_t *words = bk_own_words(batch, operand);
    if (!words) return members;
    BK_FOR_RECORDS(members, a[i] = words[batch->actors[i]]);
    return 0;
}

BK_ALWAYS_INLINE bk_members read_shared(const bk_batch *batch, const bk_instruction *step,
                                        int32_t *a) {
    const bk_machine *m = batch->m;
    int32_t value = (int32_t)step->b;
    switch (BK_BATCH_OP_OF(step)) {
    case BK_BATCH_SHARED:
        if (!bk_shared_word(batch, step->b)) return 1;
        value = *bk_shared_word(batch, step->b);
        break;
    case BK_BATCH_NOW: value = m->world->now; break;
    case BK_BATCH_COUNT:
        if (!are_types(m, step->c)) return 1;
        value = bk_count_actors(m, step->c);
        break;
    default: break;
    }
    for (int i = 0; i < BK_BATCH_WIDTH; i++) a[i] = value;
    return 0;
}

BK_ALWAYS_INLINE bk_members read_first(const bk_batch *batch, const bk_instruction *step,
                                       int32_t *a, bk_members members) {
    uint32_t actor = are_types(batch->m, step->c) ? bk_first_of(batch->m, step->c) : 0;
    if (!may_read(batch, actor, step->b)) return members;
    const int32_t value = batch->m->heap[actor + step->b];
    BK_FOR_MEMBERS(members, a[i] = value);
    return 0;
}

/* Whether an effect could be committed. */
static bool can_commit(const bk_batch *batch, const bk_instruction *step) {
    switch (BK_BATCH_OP_OF(step)) {
    case BK_BATCH_KEEP: return bk_own_words(batch, step->a) != NULL;
    case BK_BATCH_FOLD: return bk_shared_word(batch, step->a) != NULL;
    case BK_BATCH_CHANGE:
        if (!batch->pool.words) return false;
        if (BK_N_OF(step) != BK_NATIVE_variable_set) return step->a <= BK_BULLET_AGE;
        return step->a >= BK_VALUE_VARIABLES && bk_value_column(&batch->pool, step->a);
    case BK_BATCH_MARK:
    case BK_BATCH_SLEEP: return batch->track_at != 0;
    default: return false;
    }
}

BK_ALWAYS_INLINE bk_members run_step(bk_batch *batch, const bk_instruction *step,
                                     bk_members members) {
    int32_t *a = BK_REGISTER(step->a);
    const int32_t *b = BK_REGISTER(step->b), *c = BK_REGISTER(step->c);
    switch (BK_BATCH_OP_OF(step)) {
    case BK_BATCH_NUMBER:
    case BK_BATCH_SHARED:
    case BK_BATCH_NOW:
    case BK_BATCH_COUNT: return read_shared(batch, step, a);
    case BK_BATCH_OWN: return read_own(batch, a, step->b, members);
    case BK_BATCH_FIRST: return read_first(batch, step, a, members);
    case BK_BATCH_FIELD: return read_field(batch, a, b, step->c, members);
    case BK_BATCH_LIVES:
        return step->c == BK_ACTOR_HANDLE ? read_lives(batch, a, b, members) : members;
    case BK_BATCH_ELEMENT: return read_elements(batch->m, a, b, step->c, members);
    case BK_BATCH_BULLET: return read_bullets(batch, a, step->b, members);
    case BK_BATCH_ARITHMETIC:
        return a == b || a == c ? members : calculate(BK_N_OF(step), a, b, c, members);
    case BK_BATCH_DIVIDE:
        if (a == b || (int32_t)step->c <= 0) return members;
        divide(a, b, (int32_t)step->c, BK_N_OF(step) != 0, members);
        return 0;
    case BK_BATCH_NATIVE: return call_native(batch, step, members);
    case BK_BATCH_SPEND:
        if (batch->spend_count == BK_BATCH_SPENDS) return members;
        batch->spenders[batch->spend_count++] = members;
        return 0;
    case BK_BATCH_DONE: return batch->track_at ? members : 0;
    default: return can_commit(batch, step) ? 0 : members;
    }
}

BK_ALWAYS_INLINE void run_program(bk_batch *batch, const bk_instruction *program,
                                  bk_members members) {
    const uint32_t length = program->b;
    for (uint32_t at = 1; at <= length; at++) batch->reached[at] = 0;
    for (uint32_t at = 1; at <= length; at++) {
        const bk_instruction *step = program + at;
        uint32_t op = BK_BATCH_OP_OF(step);
        batch->reached[at] = members =
            (members | batch->reached[at]) & bk_first_members(batch->count);
        if (!members) continue;
        if (op != BK_BATCH_TEST) {
            drop_out(batch, run_step(batch, step, members));
            if (op == BK_BATCH_DONE || op == BK_BATCH_SLEEP) members = 0;
        } else if (step->c > at && step->c <= length) {
            batch->reached[step->c] =
                test(BK_N_OF(step), BK_REGISTER(step->a), BK_REGISTER(step->b), members);
            members &= ~batch->reached[step->c];
        }
    }
    drop_out(batch, members);
}

/* Counts the bits by hand, as __builtin_popcountll needs a library on some targets. */
static uint32_t count_members(bk_members members) {
    members -= members >> 1 & 0x5555555555555555U;
    members = (members & 0x3333333333333333U) + (members >> 2 & 0x3333333333333333U);
    return (uint32_t)(((members + (members >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >>
                      56);
}

void bk_pay_for_batch(bk_batch *batch) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < batch->spend_count; i++)
        total += count_members(batch->spenders[i] & bk_first_members(batch->count));
    batch->spend_count = 0;
    if (total <= batch->m->budget)
        batch->m->budget -= total;
    else
        batch->count = 0;
}

#ifdef BK_HAS_X86_KERNELS
/* The same code, with its loops vectorised for a processor whose kernel is not the scalar one. */
__attribute__((target("avx2"))) static void run_wide(bk_batch *batch, const bk_instruction *program,
                                                     bk_members members) {
    run_program(batch, program, members);
}
#endif

void bk_run_batch(bk_batch *batch, const bk_instruction *program, bk_members members) {
#ifdef BK_HAS_X86_KERNELS
    if (batch->m->kernel != BK_KERNEL_SCALAR) {
        run_wide(batch, program, members);
        return;
    }
#endif
    run_program(batch, program, members);
}

void bk_adjust_pace(bk_batch_pace *pace, uint32_t tried, uint32_t kept) {
    enum { MOST_FAILURES = 8 };
    uint32_t width = kept == tried ? BK_BATCH_WIDTH : 2 * kept + BK_SMALLEST_BATCH;
    pace->narrowing = (uint8_t)(width < BK_BATCH_WIDTH ? BK_BATCH_WIDTH - width : 0);
    pace->failures = kept >= BK_SMALLEST_BATCH
                         ? 0
                         : (uint8_t)(pace->failures + (pace->failures < MOST_FAILURES));
    pace->pause = (uint16_t)((1U << pace->failures) / 2);
}

#endif
