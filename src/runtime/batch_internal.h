/* What the files that run batches share. batch.h explains batches. */
#ifndef BK_RUNTIME_BATCH_INTERNAL_H
#define BK_RUNTIME_BATCH_INTERNAL_H

#include "runtime/batch.h"
#include "runtime/shots.h"

/* The values of a register of `batch`, one for each member. */
#define BK_REGISTER(number) (batch->registers[(number) % BK_BATCH_REGISTERS])

/** Sets only what may be read before it is written, since a batch is too large to zero. */
static inline void bk_begin_batch(bk_batch *batch, bk_machine *m) {
    batch->m = m;
    batch->count = batch->self = batch->frame = batch->spend_count = 0;
    batch->track_at = batch->frame_at = 0;
    batch->pool.words = NULL;
}

/** Makes the members bullets of a kind. False if there is no such kind. */
static inline bool bk_take_pool(bk_batch *batch, uint32_t kind) {
    const bk_machine *m = batch->m;
    if (kind >= m->bullet_count) return false;
    batch->pool = bk_pool_of(m, kind);
    return true;
}

/** The word of a loop's or an act's operand that all the members share; NULL if it has none. */
static inline int32_t *bk_shared_word(const bk_batch *batch, uint32_t operand) {
    const bk_machine *m = batch->m;
    uint32_t offset = BK_OFFSET_OF(operand);
    bk_space space = BK_SPACE_OF(operand);
    if (space == BK_SPACE_GLOBAL) return offset < m->heap_limit ? m->heap + offset : NULL;
    if (space > BK_SPACE_SELF || offset >= m->image->reach) return NULL;
    return m->heap + (space == BK_SPACE_SELF ? batch->self : batch->frame) + offset;
}

/** Index this by a member's actor for its own word of an operand. NULL if it has none. */
static inline int32_t *bk_own_words(const bk_batch *batch, uint32_t operand) {
    uint32_t offset = BK_OFFSET_OF(operand);
    if (BK_SPACE_OF(operand) == BK_SPACE_FRAME) offset += (uint32_t)batch->frame_at;
    return batch->track_at && offset < batch->m->image->reach ? batch->m->heap + offset : NULL;
}

#endif
