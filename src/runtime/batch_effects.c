/* Makes the effects of a batch's run happen, for the members that did not drop out. */
#include "runtime/batch_internal.h"
#include "runtime/extras.h"
#include "runtime/meanings.h"

#ifndef BK_SMALL

#define FOLD_STEP(name, result)                                                                    \
    case BK_OP_##name:                                                                             \
        BK_FOR_MEMBERS(members, total = bk_result_of_##name(total, values[i]));                    \
        break;

BK_ALWAYS_INLINE int32_t fold_values(uint32_t op, int32_t total, const int32_t *values,
                                     bk_members members) {
    switch (op) {
        BK_TOTAL_ARITHMETIC(FOLD_STEP)
    default: BK_FOR_MEMBERS(members, total = values[i]); break;
    }
    return total;
}

BK_ALWAYS_INLINE void put_to_sleep(bk_batch *batch, const bk_instruction *step,
                                   bk_members members) {
    int32_t *const tracks = batch->m->heap + batch->track_at, *restrict const wakes = batch->wakes;
    const int32_t *frames = BK_REGISTER(step->a), now = batch->m->world->now, pc = (int32_t)step->b;
    if (BK_N_OF(step)) {
        BK_FOR_RECORDS(members, int32_t *track = tracks + batch->actors[i];
                       track[BK_TRACK_WAKE] = wakes[i] = now + 1; track[BK_TRACK_PC] = pc);
        return;
    }
    BK_FOR_MEMBERS(members, wakes[i] = frames[i] >= BK_NEVER - now ? BK_NEVER : now + frames[i]);
    BK_FOR_RECORDS(members, int32_t *track = tracks + batch->actors[i];
                   track[BK_TRACK_WAKE] = wakes[i]; track[BK_TRACK_PC] = pc;
                   track[BK_TRACK_SINCE] = now);
}

static void change_bullets(const bk_batch *batch, const bk_instruction *step, bk_members members) {
    const bk_pool *pool = &batch->pool;
    const bk_bullet_value value = (bk_bullet_value)step->a;
    const int32_t *to = BK_REGISTER(step->b), *frames = BK_REGISTER(step->c);
    switch (BK_N_OF(step)) {
    case BK_NATIVE_bullet_set: bk_pool_set_many(pool, members, batch->rows, value, to); break;
    case BK_NATIVE_bullet_change_to:
        bk_pool_change_many(pool, members, batch->rows, value, to, frames);
        break;
    case BK_NATIVE_bullet_change_by:
        BK_FOR_RECORDS(members, bk_pool_change_by(pool, batch->rows[i], value, to[i], frames[i]));
        break;
    case BK_NATIVE_variable_set: {
        int32_t *column = bk_value_column(pool, step->a);
        BK_FOR_RECORDS(members, column[batch->rows[i]] = to[i]);
        break;
    }
    default: BK_FOR_RECORDS(members, bk_pool_vanish(pool, batch->rows[i])); break;
    }
}

BK_ALWAYS_INLINE void commit_step(bk_batch *batch, const bk_instruction *step, bk_members members) {
    const int32_t *values = BK_REGISTER(step->b), now = batch->m->world->now;
    int32_t *words = NULL;
    switch (BK_BATCH_OP_OF(step)) {
    case BK_BATCH_SLEEP: put_to_sleep(batch, step, members); break;
    case BK_BATCH_MARK:
        words = batch->m->heap + batch->track_at + BK_TRACK_SINCE;
        BK_FOR_RECORDS(members, words[batch->actors[i]] = now);
        break;
    case BK_BATCH_KEEP:
        words = bk_own_words(batch, step->a);
        BK_FOR_RECORDS(members, words[batch->actors[i]] = values[i]);
        break;
    case BK_BATCH_FOLD:
        words = bk_shared_word(batch, step->a);
        *words = fold_values(BK_N_OF(step), *words, values, members);
        break;
    case BK_BATCH_CHANGE: change_bullets(batch, step, members); break;
    default: break;
    }
}

BK_ALWAYS_INLINE void commit_program(bk_batch *batch, const bk_instruction *program) {
    for (uint32_t at = 1; at <= program->b; at++) {
        if (BK_BATCH_OP_OF(program + at) < BK_BATCH_SLEEP) continue;
        bk_members members = batch->reached[at] & bk_first_members(batch->count);
        if (members) commit_step(batch, program + at, members);
    }
}

#ifdef BK_HAS_X86_KERNELS
/* As run_wide, in batch.c. */
__attribute__((target("avx2"))) static void commit_wide(bk_batch *batch,
                                                        const bk_instruction *program) {
    commit_program(batch, program);
}
#endif

void bk_commit_batch(bk_batch *batch, const bk_instruction *program) {
#ifdef BK_HAS_X86_KERNELS
    if (batch->m->kernel != BK_KERNEL_SCALAR) {
        commit_wide(batch, program);
        return;
    }
#endif
    commit_program(batch, program);
}

#endif
