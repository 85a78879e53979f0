/* Calls that run on the stack: handlers, other actors' functions, and the image's own roots. */
#include "runtime/tracks.h"

int32_t *bk_push_words(bk_machine *m, const int32_t *words, uint32_t count) {
    BK_ASSERT(m->stack_top <= m->stack_end);
    if (count > m->stack_end - m->stack_top) {
        bk_raise(m, BK_FAULT_TOO_DEEP, 0);
        return NULL;
    }
    int32_t *copy = m->heap + m->stack_top;
    bk_copy_words(copy, words, count);
    m->stack_top += count;
    return copy;
}

BK_ALWAYS_INLINE void call_on_stack(bk_machine *m, uint32_t self, uint32_t function,
                                    const int32_t *args, uint32_t count, int32_t *result) {
    BK_ASSERT(function < m->code_count);
    const bk_instruction *head = &m->code[function];
    uint32_t track = m->stack_top;
    uint32_t frame = track + BK_TRACK_WORDS, end = frame + head->a;
    bool too_deep = m->depth >= BK_MAX_CALL_DEPTH || end > m->stack_end;
    if (BK_UNLIKELY(too_deep || count != BK_N_OF(head) || m->halted || !m->budget)) {
        bk_raise(m,
                 too_deep                 ? BK_FAULT_TOO_DEEP
                 : count != BK_N_OF(head) ? BK_FAULT_CORRUPT
                                          : BK_FAULT_BUDGET,
                 0);
        return;
    }
    m->budget--;
    bk_rouse(m, self);
    int32_t *words = m->heap + frame;
    bk_idle_track(words - BK_TRACK_WORDS);
    *words = 0;
    if (count) bk_copy_run(words + 1 + head->b, args, count);
    m->stack_top = end;
    m->depth++;
    bk_outcome outcome = bk_execute(m, self, track, function, function + 1, frame);
    BK_ASSERT(m->depth > 0);
    m->depth--;
    m->stack_top = track;
    /* If the call replaced its caller's track, `result` now points into another act's locals. */
    bool wanted = result && outcome == BK_ENDS && !(m->running && m->running->cancelled);
    if (wanted) bk_copy_run(result, words + 1, head->b);
}

void bk_call(bk_machine *m, uint32_t self, uint32_t function, const int32_t *args, uint32_t count,
             int32_t *result) {
    call_on_stack(m, self, function, args, count, result);
}

void bk_invoke(bk_machine *m, uint32_t actor, uint32_t function, int32_t *words, uint32_t count) {
    uint32_t results = m->code[function].b;
    if (BK_UNLIKELY(!function || results > count))
        bk_raise(m, BK_FAULT_CORRUPT, 0);
    else
#ifdef __OPTIMIZE_SIZE__
        bk_call(m, actor, function, words + results, count - results, words);
#else
        call_on_stack(m, actor, function, words + results, count - results, words);
#endif
}

bool bk_evaluate(bk_machine *m, uint32_t function, int32_t *result) {
    m->halted = false;
    bk_allowance outer = bk_begin_work(m, false);
    bk_call(m, 0, function, NULL, 0, result);
    bk_end_work(m, &outer);
    return !m->halted;
}
