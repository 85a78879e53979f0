#include "runtime/vm.h"

#include "runtime/actors.h"
#include "runtime/arithmetic.h"
#include "runtime/random.h"
#include "runtime/shots.h"
#include "runtime/tracks.h"

#define PLACE(operand) (bases[(operand)&7U] + ((operand) >> 3))
#define A (*PLACE(in->a))
#define B (*PLACE(in->b))
#define C (*PLACE(in->c))
#define N BK_N_OF(in)
#define PC ((uint32_t)(next - code))
#define FRAME ((uint32_t)(bases[BK_SPACE_FRAME] - heap))

/* Before anything that may fault, call a hook, or cancel or walk this track. */
#define SAVE()                                                                                     \
    (m->pc = PC - 1, track[BK_TRACK_PC] = (int32_t)PC, track[BK_TRACK_FRAME] = (int32_t)FRAME)

#define FAIL(kind, value)                                                                          \
    do {                                                                                           \
        SAVE();                                                                                    \
        bk_raise(m, kind, value);                                                                   \
        return BK_CUT_OFF;                                                                         \
    } while (0)

#define SPEND()                                                                                    \
    do {                                                                                           \
        if (BK_UNLIKELY(m->budget == 0)) FAIL(BK_FAULT_BUDGET, 0);                                 \
        m->budget--;                                                                               \
    } while (0)

#define SLEEP(until)                                                                               \
    do {                                                                                           \
        track[BK_TRACK_WAKE] = (until);                                                            \
        track[BK_TRACK_PC] = (int32_t)PC;                                                          \
        track[BK_TRACK_FRAME] = (int32_t)FRAME;                                                    \
        return BK_WAITS;                                                                           \
    } while (0)

#define ARITHMETIC_CASE(name, result)                                                              \
    case BK_OP_##name: {                                                                           \
        int32_t b = B;                                                                             \
        int32_t c = C;                                                                             \
        A = (result);                                                                              \
        continue;                                                                                  \
    }

#define DIVISION_CASE(name, result)                                                                \
    case BK_OP_##name: {                                                                           \
        int32_t b = B;                                                                             \
        int32_t c = C;                                                                             \
        if (c == 0) FAIL(BK_FAULT_DIVISION, 0);                                                    \
        A = (result);                                                                              \
        continue;                                                                                  \
    }

static bool spans(uint32_t limit, uint32_t address, uint32_t offset, uint32_t count) {
    uint32_t first = address + offset;
    return first <= limit && count <= limit - first;
}

/* The verifier has checked every operand, and `frame` and `self` are under the heap's limit. */
// NOLINTNEXTLINE(readability-function-size): one switch keeps the dispatch in registers
static inline bk_outcome interpret(bk_machine *m, const bk_activation *running, uint32_t pc,
                                   uint32_t frame) {
    int32_t *const heap = m->heap;
    int32_t *const track = heap + running->track;
    const bk_instruction *const code = m->code;
    const bk_instruction *next = code + pc;
    int32_t *bases[BK_SPACE_COUNT];
    bases[BK_SPACE_FRAME] = heap + frame;
    bases[BK_SPACE_SELF] = heap + running->self;
    bases[BK_SPACE_GLOBAL] = bases[BK_SPACE_LOOK_SELF] = bases[BK_SPACE_LOOK_GLOBAL] = heap;
    bases[BK_SPACE_CONST] = (int32_t *)m->constants;
    if (BK_UNLIKELY(m->in_looks)) {
        bases[BK_SPACE_LOOK_SELF] += bk_looks_of(m, running->self);
        bases[BK_SPACE_LOOK_GLOBAL] += m->image->rule_words;
    }

    for (;;) {
        const bk_instruction *in = next++;
    dispatch:
        switch (BK_OPCODE_OF(in)) {
            BK_TOTAL_ARITHMETIC(ARITHMETIC_CASE)
            BK_DIVISIONS(DIVISION_CASE)
        case BK_OP_NOP:
        case BK_OP_GROUP: continue;
        case BK_OP_MOVE: A = B; continue;
        case BK_OP_COPY: bk_copy_words(&A, &B, N); continue;
        case BK_OP_ZERO: bk_zero_words(&A, N); continue;
        case BK_OP_NOW: A = m->world->now; continue;

        case BK_OP_JUMP: next = code + in->c; continue;
        case BK_OP_JUMP_EQ:
            if (A == B) next = code + in->c;
            continue;
        case BK_OP_JUMP_NE:
            if (A != B) next = code + in->c;
            continue;
        case BK_OP_JUMP_LT:
            if (A < B) next = code + in->c;
            continue;
        case BK_OP_JUMP_LE:
            if (A <= B) next = code + in->c;
            continue;
        case BK_OP_STAND_IN:
            if (m->world->stand_ins) next = code + in->c;
            continue;
        case BK_OP_LOOP:
            SPEND();
            next = code + in->c;
            continue;
        case BK_OP_FOR: {
            int32_t count = A = bk_wrap_add(A, 1);
            SPEND();
            if (count < B) next = code + in->c;
            continue;
        }
        case BK_OP_CALL:
            SPEND();
            if (FRAME + in->a >= m->heap_limit) FAIL(BK_FAULT_CORRUPT, 0);
            bases[BK_SPACE_FRAME] += in->a;
            *bases[BK_SPACE_FRAME] = (int32_t)PC;
            next = code + in->c + 1;
            continue;
        case BK_OP_RETURN: {
            uint32_t back = (uint32_t)*bases[BK_SPACE_FRAME];
            if (back == 0) return BK_ENDS;
            if (back >= m->code_count) FAIL(BK_FAULT_CORRUPT, 0);
            const bk_instruction *call = m->listing + back - 1;
            if (BK_OPCODE_OF(call) != BK_OP_CALL || call->a > FRAME) FAIL(BK_FAULT_CORRUPT, 0);
            bases[BK_SPACE_FRAME] -= call->a;
            next = code + back;
            continue;
        }

        case BK_OP_CHECK:
            if (A < (int32_t)in->b || A > (int32_t)in->c) FAIL(BK_FAULT_RANGE, A);
            continue;
        case BK_OP_FAULT:
            if (in->a == BK_FAULT_ASSUMPTION && !m->strict) continue;
            FAIL((bk_fault_kind)in->a, (int32_t)in->b);
        case BK_OP_ADDRESS: A = (int32_t)(&B - heap); continue;
        case BK_OP_FIELD:
        case BK_OP_LOOK_FIELD: {
            uint32_t actor = bk_record_of(m, (uint32_t)B);
            if (!actor) FAIL(BK_FAULT_GONE, 0);
            A = (int32_t)((BK_OPCODE_OF(in) == BK_OP_FIELD ? actor : bk_looks_of(m, actor)) +
                          in->c);
            continue;
        }
        case BK_OP_INDEX:
            if ((uint32_t)B >= (uint32_t)C) FAIL(BK_FAULT_INDEX, B);
            A = (int32_t)((uint32_t)A + (uint32_t)B * N);
            continue;
        case BK_OP_LOAD:
            if (!spans(m->heap_limit, (uint32_t)B, in->c, N)) FAIL(BK_FAULT_CORRUPT, 0);
            bk_copy_words(&A, heap + ((uint32_t)B + in->c), N);
            continue;
        case BK_OP_STORE:
            if (!spans(m->heap_limit, (uint32_t)A, in->c, N)) FAIL(BK_FAULT_CORRUPT, 0);
            bk_copy_words(heap + ((uint32_t)A + in->c), &B, N);
            continue;
        case BK_OP_LOAD_CONST:
            if (!spans(bk_count_of(m->image, BK_SECTION_CONSTANTS), (uint32_t)B, in->c, N))
                FAIL(BK_FAULT_CORRUPT, 0);
            bk_copy_words(&A, m->constants + ((uint32_t)B + in->c), N);
            continue;
        case BK_OP_LIVE: {
            uint32_t actor = bk_record_of(m, (uint32_t)B);
            A = actor && bk_in_range(in->c, bk_type_index_of(m, actor)) ? B : 0;
            continue;
        }
        case BK_OP_FIRST: A = (int32_t)bk_handle_of(m, bk_first_of(m, in->c)); continue;

        case BK_OP_WAIT:
            if (A <= 0) continue;
            track[BK_TRACK_SINCE] = m->world->now;
            SLEEP(bk_later(m, A));
        case BK_OP_WAIT_FOREVER: track[BK_TRACK_SINCE] = m->world->now; SLEEP(BK_NEVER);
        case BK_OP_MARK: track[BK_TRACK_SINCE] = m->world->now; continue;
        case BK_OP_POLL: SLEEP(m->world->now + 1);
        case BK_OP_AWAIT: {
            int32_t frames = B;
            bk_zero_words(&A, N);
            if (frames <= 0) continue;
            track[BK_TRACK_SINCE] = m->world->now;
            SLEEP(bk_later(m, frames));
        }
        case BK_OP_BRANCH: {
            int32_t *branch = &A;
            branch[BK_TRACK_WAKE] = branch[BK_TRACK_SINCE] = m->world->now;
            branch[BK_TRACK_PC] = (int32_t)in->c;
            branch[BK_TRACK_FRAME] = (int32_t)FRAME;
            continue;
        }
        case BK_OP_JOIN: {
            SAVE();
            track[BK_TRACK_PC]--;
            bool over = bk_join(m, (uint32_t)(&A - heap), N);
            if (!over && !m->halted && !running->cancelled) return BK_WAITS;
            break;
        }
        case BK_OP_END: return N ? BK_ENDS_GROUP : BK_ENDS;
        case BK_OP_UNWIND: return BK_UNWINDS;
        case BK_OP_LOOKS:
            if (m->world->looks && !m->in_looks) {
                bk_allowance rules = bk_begin_work(m, true);
                bk_execute(m, running->self, BK_SCRATCH_TRACK, 0, PC, FRAME);
                bk_end_work(m, &rules);
            }
            next = code + in->c;
            continue;

        case BK_OP_ENTER:
            if (!m->hooks.observe) continue;
            SAVE();
            bk_tell(m, BK_NOTE_ENTER, in->c, bk_handle_of(m, running->self), NULL, 0);
            continue;
        case BK_OP_RANDOM:
            SAVE();
            A = (int32_t)bk_random(m, in->c, (uint32_t)B);
            break;
        case BK_OP_NATIVE:
            m->pc = PC - 1;
            bk_run_native(m, (bk_native)N, &B, &A);
            break;
        case BK_OP_FIRE:
            if (m->hooks.observe) SAVE();
            A = bk_fire(m, running->self, &B, 0);
            continue;
        case BK_OP_ASK:
            if (!m->hooks.answer) next++;
            /* fall through */
        default:
            SAVE();
            bk_perform(m, in, &A, bk_operand_roles[BK_OPCODE_OF(in)][1] == BK_ROLE_I ? heap : &B);
            break;
        case BK_OP_FUNCTION: FAIL(BK_FAULT_CORRUPT, 0);
        case BK_OP_TRAP:
            if (!m->trap) FAIL(BK_FAULT_CORRUPT, 0);
            SAVE();
            in = m->trap(m->hooks.context, m, PC - 1, FRAME, running->self);
            if (m->halted) return BK_CUT_OFF;
            goto dispatch;
        }
        if (BK_UNLIKELY(m->halted || running->cancelled)) return BK_CUT_OFF;
    }
}

bk_outcome bk_execute(bk_machine *m, uint32_t self, uint32_t track, uint32_t function, uint32_t pc,
                      uint32_t frame) {
    if (BK_UNLIKELY(pc >= m->code_count || frame >= m->heap_limit ||
                    m->nesting >= BK_MAX_ACTIVATIONS)) {
        bk_raise(m, m->nesting >= BK_MAX_ACTIVATIONS ? BK_FAULT_TOO_DEEP : BK_FAULT_CORRUPT, 0);
        return BK_CUT_OFF;
    }
    bk_activation running = {m->running, self, track, function, false, false};
    m->running = &running;
    m->nesting++;
    bk_outcome outcome = interpret(m, &running, pc, frame);
    m->nesting--;
    m->running = running.outer;
    if (BK_UNLIKELY(running.release_self)) bk_release(m, self);
    return outcome;
}

int32_t *bk_push_words(bk_machine *m, const int32_t *words, uint32_t count) {
    if (count > m->stack_end - m->stack_top) {
        bk_raise(m, BK_FAULT_TOO_DEEP, 0);
        return NULL;
    }
    int32_t *copy = m->heap + m->stack_top;
    bk_copy_words(copy, words, count);
    m->stack_top += count;
    return copy;
}

void bk_call(bk_machine *m, uint32_t self, uint32_t function, const int32_t *args, uint32_t count,
             int32_t *result) {
    const bk_instruction *head = &m->code[function];
    uint32_t track = m->stack_top;
    uint32_t frame = track + BK_TRACK_WORDS;
    if (m->depth >= BK_MAX_CALL_DEPTH || frame + head->a > m->stack_end)
        bk_raise(m, BK_FAULT_TOO_DEEP, 0);
    if (count != BK_N_OF(head)) bk_raise(m, BK_FAULT_CORRUPT, 0);
    if (m->halted || !bk_spend(m)) return;
    bk_idle_track(m->heap + track);
    m->heap[frame] = 0;
    bk_copy_words(m->heap + frame + 1 + head->b, args, count);
    m->stack_top = frame + head->a;
    m->depth++;
    bk_outcome outcome = bk_execute(m, self, track, function, function + 1, frame);
    m->depth--;
    m->stack_top = track;
    /* The caller's frame belongs to another act if the call replaced its track. */
    bool wanted = result && outcome == BK_ENDS && !(m->running && m->running->cancelled);
    if (wanted) bk_copy_words(result, m->heap + frame + 1, head->b);
}

bool bk_evaluate(bk_machine *m, uint32_t function, int32_t *result) {
    m->halted = false;
    bk_allowance outer = bk_begin_work(m, false);
    bk_call(m, 0, function, NULL, 0, result);
    bk_end_work(m, &outer);
    return !m->halted;
}
