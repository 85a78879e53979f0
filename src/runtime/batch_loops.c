/* Batches whose members are the passes of a `for` over bullets. */
#include "runtime/batch_internal.h"
#include "runtime/columns.h"

#ifndef BK_SMALL

static bk_members present_rows(const bk_batch *batch) {
    bk_members members = bk_first_members(batch->count);
    if (!batch->pool.words[BK_POOL_VANISHED]) return members;
    const int32_t *vx = bk_columns_of(&batch->pool).vx + batch->rows[0];
    for (uint32_t i = 0; i < batch->count; i++) members ^= (bk_members)(vx[i] == BK_VANISHED) << i;
    return members;
}

BK_NEVER_INLINE void run_passes(bk_machine *m, int32_t *loop, const bk_instruction *program,
                                uint32_t frame) {
    bk_batch batch;
    bk_begin_batch(&batch, m);
    batch.self = m->running->self;
    batch.frame = frame;
    batch.type = bk_type_index_of(m, batch.self);
    uint32_t width = 0;
    if (program && bk_take_pool(&batch, (uint32_t)loop[0] >> BK_ROW_BITS)) {
        uint32_t end = bk_pool_rows(&batch.pool) < (uint32_t)loop[1] ? bk_pool_rows(&batch.pool)
                                                                     : (uint32_t)loop[1];
        for (uint32_t row = ((uint32_t)loop[0] & BK_ROW_MASK) + 1;
             row < end && batch.count == width; row += width) {
            width = (uint32_t)BK_BATCH_WIDTH - m->loop_pace.narrowing;
            batch.count = width = end - row < width ? end - row : width;
            for (uint32_t i = 0; i < BK_BATCH_WIDTH; i++) batch.rows[i] = row + i;
            bk_run_batch(&batch, program, present_rows(&batch));
            bk_pay_for_batch(&batch);
            bk_commit_batch(&batch, program);
            loop[0] += (int32_t)batch.count;
            bk_adjust_pace(&m->loop_pace, width, batch.count);
        }
    }
    if (!width) bk_adjust_pace(&m->loop_pace, 1, 0);
}

void bk_batch_loop(bk_machine *m, int32_t *loop, uint32_t program, uint32_t frame) {
    if (m->loop_pace.pause)
        m->loop_pace.pause--;
    else
        run_passes(m, loop, bk_batch_program_at(m, program), frame);
}

#endif
