/* What each instruction does, written once. The interpreters expand these macros, and so does the C
 * that `bosskit build --native` writes.
 *
 * BK_DO_NAME(a, b, c, n) is the body of the instruction NAME, and is used inside braces. A field
 * that is an operand comes as the word itself, to read, assign or take the address of. A place to
 * jump to comes as something to give to BK_JUMP, and any other field as a number. An instruction
 * that is defined by BK_PERFORM has a function in perform.c instead.
 *
 * Whoever expands them provides the machine `m`, and these:
 *
 *   BK_TRACK            the running track's words
 *   BK_FRAME, BK_PC     the address of the frame, and the pc of this instruction
 *   BK_JUMP(place)      goes there
 *   BK_SKIP()           goes past the next instruction
 *   BK_DESCEND(at, f)   calls the function f, whose frame starts `at` words into this one
 *   BK_ASCEND()         goes back to the caller, or leaves with BK_ENDS if there is none
 *   BK_RUN_LEAF(f, frame, actor)  runs the function f to its end, and gives the outcome
 *   BK_LEAVE(outcome)   stops running this track
 *   BK_FAIL(kind, v)    raises a fault here, and leaves
 *   BK_CALL_NATIVE(n)   the function of a native
 *   BK_PERFORM(f, a, b) BK_SAVE, the bk_performer f on this instruction, and then BK_CARRY_ON
 */
#ifndef BK_RUNTIME_MEANINGS_H
#define BK_RUNTIME_MEANINGS_H

#include "runtime/arithmetic.h"
#include "runtime/batch.h"
#include "runtime/perform.h"
#include "runtime/random.h"
#include "runtime/shots.h"
#include "runtime/timers.h"
#include "runtime/tracks.h"

BK_INLINE_FOR_SPEED void bk_save_place(bk_machine *m, int32_t *track, uint32_t pc, uint32_t frame) {
    m->pc = pc;
    track[BK_TRACK_PC] = (int32_t)pc + 1;
    track[BK_TRACK_FRAME] = (int32_t)frame;
}

BK_ALWAYS_INLINE void bk_sleep(int32_t *track, int32_t until, uint32_t pc, uint32_t frame) {
    track[BK_TRACK_WAKE] = until;
    track[BK_TRACK_PC] = (int32_t)pc;
    track[BK_TRACK_FRAME] = (int32_t)frame;
}

BK_ALWAYS_INLINE void bk_sleep_for(const bk_machine *m, int32_t *track, int32_t frames, uint32_t pc,
                                   uint32_t frame) {
    int32_t now = m->world->now, until = bk_later(m, frames);
    track[BK_TRACK_SINCE] = now;
    bk_sleep(track, until, pc, frame);
}

static inline void bk_tell_of_act(const bk_machine *m, bk_id act) {
    bk_tell(m, BK_NOTE_ENTER, act, bk_handle_of(m, m->running->self), NULL, 0);
}

BK_ALWAYS_INLINE bool bk_spans(uint32_t limit, uint32_t first, uint32_t count) {
    return first <= limit && count <= limit - first;
}

/** Whether a call on the stack, of `words` of result and arguments, would not fault on entry. */
BK_ALWAYS_INLINE bool bk_has_room_for_leaf(const bk_machine *m, uint32_t function, uint32_t frame,
                                           uint32_t words) {
    const bk_instruction *head = &m->code[function];
    return function && head->b + BK_N_OF(head) == words && frame + head->a <= m->stack_end &&
           m->depth < BK_MAX_CALL_DEPTH && m->nesting < BK_MAX_ACTIVATIONS && m->budget;
}

#define BK_RESULT_FUNCTION(name, result)                                                           \
    BK_ALWAYS_INLINE int32_t bk_result_of_##name(int32_t b, int32_t c) {                           \
        return (result);                                                                           \
    }
BK_TOTAL_ARITHMETIC(BK_RESULT_FUNCTION)
BK_DIVISIONS(BK_RESULT_FUNCTION)

/* clang-format off */

/* The pc and frame live in registers. Write them to the track before anything that may fault, call
 * a hook, or cancel or walk this track. */
#define BK_SAVE() bk_save_place(m, BK_TRACK, BK_PC, BK_FRAME)

/* A turn that runs out of budget by waking itself is blamed on the last instruction to look beyond
 * its own actor. Those that need no BK_SAVE still count. */
#define BK_NOTE_PC() (m->pc = BK_PC)

/* After anything that may have cancelled this track, ended the fight or faulted. */
#define BK_CARRY_ON() if (BK_UNLIKELY(m->halted || m->running->cancelled)) BK_LEAVE(BK_CUT_OFF)

/* A budget fits an int32_t. bk_fail_at puts an overdrawn budget back to 0. */
#define BK_SPEND() \
    if (BK_UNLIKELY(--*(int32_t *)&m->budget < 0)) BK_FAIL(BK_FAULT_BUDGET, 0)

#define BK_SLEEP(until) \
    bk_sleep(BK_TRACK, until, BK_PC + 1, BK_FRAME); \
    BK_LEAVE(BK_WAITS)

#define BK_WAIT_HERE(frames) \
    bk_sleep_for(m, BK_TRACK, frames, BK_PC + 1, BK_FRAME); \
    BK_LEAVE(BK_WAITS)

#define BK_ENTER_HERE(act) (BK_SAVE(), bk_tell_of_act(m, act))
#define BK_SLEEP_FOR(frames) if ((frames) > 0) { BK_WAIT_HERE(frames); }

#define BK_DO_FUNCTION(a, b, c, n) BK_FAIL(BK_FAULT_CORRUPT, 0);
#define BK_DO_NOP(a, b, c, n)
#define BK_DO_MOVE(a, b, c, n) (a) = (b);
#define BK_DO_COPY(a, b, c, n) bk_copy_run(&(a), &(b), n);
#define BK_DO_ZERO(a, b, c, n) bk_zero_words(&(a), n);

/* ---- Arithmetic: see arithmetic.h ---- */

#define BK_CALCULATE(name, a, b, c) (a) = bk_result_of_##name(b, c);
#define BK_DIVIDE(name, a, b, c) \
    if (BK_UNLIKELY((c) == 0)) BK_FAIL(BK_FAULT_DIVISION, 0); \
    BK_CALCULATE(name, a, b, c)

#define BK_DO_ADD(a, b, c, n) BK_CALCULATE(ADD, a, b, c)
#define BK_DO_SUB(a, b, c, n) BK_CALCULATE(SUB, a, b, c)
#define BK_DO_MUL(a, b, c, n) BK_CALCULATE(MUL, a, b, c)
#define BK_DO_DIV(a, b, c, n) BK_DIVIDE(DIV, a, b, c)
#define BK_DO_MOD(a, b, c, n) BK_DIVIDE(MOD, a, b, c)
#define BK_DO_AND(a, b, c, n) BK_CALCULATE(AND, a, b, c)
#define BK_DO_OR(a, b, c, n) BK_CALCULATE(OR, a, b, c)
#define BK_DO_XOR(a, b, c, n) BK_CALCULATE(XOR, a, b, c)
#define BK_DO_SHL(a, b, c, n) BK_CALCULATE(SHL, a, b, c)
#define BK_DO_SHR(a, b, c, n) BK_CALCULATE(SHR, a, b, c)
#define BK_DO_MIN(a, b, c, n) BK_CALCULATE(MIN, a, b, c)
#define BK_DO_MAX(a, b, c, n) BK_CALCULATE(MAX, a, b, c)
#define BK_DO_NUM_ADD(a, b, c, n) BK_CALCULATE(NUM_ADD, a, b, c)
#define BK_DO_NUM_SUB(a, b, c, n) BK_CALCULATE(NUM_SUB, a, b, c)
#define BK_DO_NUM_MUL(a, b, c, n) BK_CALCULATE(NUM_MUL, a, b, c)
#define BK_DO_NUM_DIV(a, b, c, n) BK_DIVIDE(NUM_DIV, a, b, c)
#define BK_DO_NUM_SCALE(a, b, c, n) BK_CALCULATE(NUM_SCALE, a, b, c)
#define BK_DO_ANGLE_MUL(a, b, c, n) BK_CALCULATE(ANGLE_MUL, a, b, c)

#define BK_DO_NATIVE(a, b, c, n) \
    bk_fault_kind raised = BK_CALL_NATIVE(n)(m, &(b), &(a)); \
    if (BK_UNLIKELY(raised != BK_FAULT_NONE)) BK_FAIL(raised, 0);

/* ---- Jumps, calls and faults ---- */

#define BK_DO_JUMP(a, b, c, n) BK_JUMP(c);
#define BK_DO_JUMP_EQ(a, b, c, n) if ((a) == (b)) BK_JUMP(c);
#define BK_DO_JUMP_NE(a, b, c, n) if ((a) != (b)) BK_JUMP(c);
#define BK_DO_JUMP_LT(a, b, c, n) if ((a) < (b)) BK_JUMP(c);
#define BK_DO_JUMP_LE(a, b, c, n) if ((a) <= (b)) BK_JUMP(c);
#define BK_DO_STAND_IN(a, b, c, n) if (m->world->stand_ins) BK_JUMP(c);
#define BK_DO_LOOP(a, b, c, n) BK_SPEND(); BK_JUMP(c);

#define BK_DO_FOR(a, b, c, n) \
    int32_t *counter = &(a); \
    *counter = bk_wrap_add(*counter, 1); \
    BK_SPEND(); \
    if (*counter < (b)) BK_JUMP(c);

#define BK_DO_CALL(a, b, c, n) BK_SPEND(); BK_DESCEND(a, c);
#define BK_DO_RETURN(a, b, c, n) BK_ASCEND();

#define BK_DO_CHECK(a, b, c, n) \
    if (BK_UNLIKELY((a) < (int32_t)(b) || (a) > (int32_t)(c))) BK_FAIL(BK_FAULT_RANGE, a);

#define BK_DO_FAULT(a, b, c, n) \
    if ((a) != BK_FAULT_ASSUMPTION || m->strict) BK_FAIL((bk_fault_kind)(a), (int32_t)(b));

/* ---- Addresses and actors ---- */

/* Declares `actor`, the record of a handle. */
#define BK_FIND_ACTOR(handle) \
    uint32_t actor = bk_record_of(m, (uint32_t)(handle)); \
    if (BK_UNLIKELY(!actor)) BK_FAIL(BK_FAULT_GONE, 0)

#define BK_DO_ADDRESS(a, b, c, n) (a) = (int32_t)(&(b) - m->heap);
#define BK_DO_FIELD(a, b, c, n) BK_FIND_ACTOR(b); bk_rouse(m, actor); (a) = (int32_t)(actor + (c));
#define BK_DO_LOOK_FIELD(a, b, c, n) BK_FIND_ACTOR(b); (a) = (int32_t)(bk_looks_of(m, actor) + (c));

#define BK_CHECK_INDEX(index, length) \
    if (BK_UNLIKELY((uint32_t)(index) >= (uint32_t)(length))) BK_FAIL(BK_FAULT_INDEX, index)

#define BK_DO_INDEX(a, b, c, n) \
    BK_CHECK_INDEX(b, c); \
    (a) = (int32_t)((uint32_t)(a) + (uint32_t)(b) * (n));

/* Declares `address`, from which n words lie under a limit. */
#define BK_FIND_WORDS(base, offset, n, limit) \
    uint32_t address = (uint32_t)(base) + (offset); \
    if (BK_UNLIKELY(!bk_spans(limit, address, n))) BK_FAIL(BK_FAULT_CORRUPT, 0)

#define BK_DO_LOAD(a, b, c, n) \
    BK_FIND_WORDS(b, c, n, m->heap_limit); \
    bk_copy_run(&(a), m->heap + address, n);

#define BK_DO_STORE(a, b, c, n) \
    BK_FIND_WORDS(a, c, n, m->heap_limit); \
    bk_copy_run(m->heap + address, &(b), n);

#define BK_DO_LOAD_CONST(a, b, c, n) \
    BK_FIND_WORDS(b, c, n, bk_count_of(m->image, BK_SECTION_CONSTANTS)); \
    bk_copy_run(&(a), m->constants + address, n);

#define BK_DO_LIVE(a, b, c, n) \
    uint32_t actor = bk_record_of(m, (uint32_t)(b)); \
    (a) = actor && bk_in_range(c, bk_type_index_of(m, actor)) ? (b) : 0;

#define BK_DO_FIRST(a, b, c, n) (a) = (int32_t)bk_handle_of(m, bk_first_of(m, c));
#define BK_DO_NEXT(a, b, c, n) BK_NOTE_PC(); bk_next_in_loop(m, c, &(a));
#define BK_DO_COUNT(a, b, c, n) BK_NOTE_PC(); (a) = bk_count_actors(m, c);

/* `function` may name `actor`. */
#define BK_CALL_THROUGH(words, handle, function, n) \
    BK_FIND_ACTOR(handle); \
    BK_SAVE(); \
    bk_invoke(m, actor, function, &(words), n); \
    BK_CARRY_ON();

#define BK_DO_INVOKE(a, b, c, n) BK_CALL_THROUGH(a, b, c, n)
#define BK_DO_METHOD(a, b, c, n) BK_CALL_THROUGH(a, b, bk_method_of(m, actor, c), n)
#define BK_DO_SEND(a, b, c, n) BK_PERFORM(bk_perform_send, a, b);
#define BK_DO_POST(a, b, c, n) BK_PERFORM(bk_perform_post, a, b);
#define BK_DO_SPAWN(a, b, c, n) \
    BK_PERFORM((n) == BK_SPAWN_AS_HOST ? bk_perform_host_spawn : bk_perform_spawn, a, b);
#define BK_DO_DESPAWN(a, b, c, n) BK_PERFORM(bk_perform_despawn, a, b);
#define BK_DO_PAUSE(a, b, c, n) BK_PERFORM(bk_perform_pause, a, b);
#define BK_DO_INPUT_SET(a, b, c, n) BK_NOTE_PC(); if (m->hooks.observe) { BK_PERFORM(bk_perform_input_set, a, b); }

/* ---- Bullets ---- */

#define BK_DO_FIRE(a, b, c, n) \
    if (m->hooks.observe) BK_SAVE(); \
    (a) = bk_fire(m, &(b), 0);

#define BK_DO_SHOOT(a, b, c, n) \
    bk_shooter *const shoot = m->hooks.observe ? (BK_SAVE(), bk_shoot) : bk_shoot_unobserved; \
    shoot(m, &m->bullet_types[n], &(c), a, b);

#define BK_DO_FIRE_ACT(a, b, c, n) BK_PERFORM(bk_perform_fire_act, a, b);

/* ---- Tracks and waits ---- */

#define BK_DO_START(a, b, c, n) BK_PERFORM(bk_perform_start, a, b);
#define BK_DO_START_NEXT(a, b, c, n) BK_PERFORM(bk_perform_start, a, b);
#define BK_DO_STOP(a, b, c, n) BK_PERFORM(bk_perform_stop, a, b);
#define BK_DO_CANCEL(a, b, c, n) BK_PERFORM(bk_perform_cancel, a, b);

#define BK_DO_RUNNING(a, b, c, n) \
    BK_NOTE_PC(); \
    uint32_t named = bk_find_named_track(m, m->running->self, b); \
    (a) = named && m->heap[named + BK_TRACK_PC];

#define BK_DO_WAIT(a, b, c, n) int32_t frames = (a); BK_SLEEP_FOR(frames)
#define BK_DO_WAIT_FOREVER(a, b, c, n) BK_TRACK[BK_TRACK_SINCE] = m->world->now; BK_SLEEP(BK_NEVER);
#define BK_DO_MARK(a, b, c, n) BK_TRACK[BK_TRACK_SINCE] = m->world->now;
#define BK_DO_POLL(a, b, c, n) BK_SLEEP(m->world->now + 1);
#define BK_DO_AWAIT(a, b, c, n) int32_t frames = (b); bk_zero_words(&(a), n); BK_SLEEP_FOR(frames)

#define BK_DO_FILTER(a, b, c, n) BK_JUMP(c);
#define BK_DO_FILTERED(a, b, c, n) BK_LEAVE((n) ? BK_ENDS : BK_UNWINDS);

/* Its c comes as a pc, since the branch is run later. */
#define BK_DO_BRANCH(a, b, c, n) \
    int32_t *branch = &(a); \
    branch[BK_TRACK_WAKE] = branch[BK_TRACK_SINCE] = m->world->now; \
    branch[BK_TRACK_PC] = (int32_t)(c); \
    branch[BK_TRACK_FRAME] = (int32_t)BK_FRAME;

#define BK_DO_GROUP(a, b, c, n)

/* The track sleeps at the GROUP before this, and so resumes here. */
#define BK_DO_JOIN(a, b, c, n) \
    BK_SAVE(); \
    BK_TRACK[BK_TRACK_PC]--; \
    bool over = bk_join(m, (uint32_t)(&(a) - m->heap), n); \
    BK_CARRY_ON(); \
    if (!over) BK_LEAVE(BK_WAITS);

#define BK_DO_END(a, b, c, n) BK_LEAVE((n) ? BK_ENDS_GROUP : BK_ENDS);
#define BK_DO_UNWIND(a, b, c, n) BK_LEAVE(BK_UNWINDS);

#define BK_DO_LOOKS(a, b, c, n) \
    if (bk_has_looks(m) && !m->in_looks) bk_run_looks(m, BK_PC + 1, BK_FRAME); \
    BK_JUMP(c);

/* ---- The host, chance and the clock ---- */

#define BK_DO_ASK(a, b, c, n) if (!m->hooks.answer) BK_SKIP(); BK_PERFORM(bk_perform_ask, a, b);

#define BK_DO_RANDOM(a, b, c, n) \
    BK_SAVE(); \
    (a) = (int32_t)bk_random(m, c, (uint32_t)(b)); \
    BK_CARRY_ON();

#define BK_DO_PICK(a, b, c, n) BK_PERFORM(bk_perform_pick, a, b);
#define BK_DO_NOW(a, b, c, n) (a) = m->world->now;
#define BK_DO_TIMER_START(a, b, c, n) (a) = bk_timer_word(m, b);
#define BK_DO_TIMER_LEFT(a, b, c, n) (a) = bk_frames_left(m->world->now, b);

#define BK_DO_ENTER(a, b, c, n) if (m->hooks.observe) BK_ENTER_HERE(c);

#define BK_DO_EMIT(a, b, c, n) BK_PERFORM(bk_perform_emit, a, b);
#define BK_DO_PRINT(a, b, c, n) BK_PERFORM(bk_perform_print, a, b);
#define BK_DO_DRAW(a, b, c, n) BK_PERFORM(bk_perform_draw, a, b);
#define BK_DO_FINISH(a, b, c, n) BK_PERFORM(bk_perform_finish, a, b);

/* ---- Only in optimised code: see optimised.h ---- */

#define BK_DO_SPEND(a, b, c, n) BK_SPEND();
#define BK_DO_JUMP_UNANSWERED(a, b, c, n) if (!m->hooks.answer) BK_JUMP(c);
#define BK_DO_MOVE_K(a, b, c, n) BK_DO_MOVE(a, (int32_t)(b), c, n)
#define BK_DO_ADD_K(a, b, c, n) BK_DO_ADD(a, b, (int32_t)(c), n)
#define BK_DO_MUL_K(a, b, c, n) BK_DO_MUL(a, b, (int32_t)(c), n)
#define BK_DO_DIV_K(a, b, c, n) (a) = (b) / (int32_t)(c);
#define BK_DO_MOD_K(a, b, c, n) (a) = (b) % (int32_t)(c);
#define BK_DO_JUMP_EQ_K(a, b, c, n) BK_DO_JUMP_EQ(a, (int32_t)(b), c, n)
#define BK_DO_JUMP_NE_K(a, b, c, n) BK_DO_JUMP_NE(a, (int32_t)(b), c, n)
#define BK_DO_JUMP_LT_K(a, b, c, n) BK_DO_JUMP_LT(a, (int32_t)(b), c, n)
#define BK_DO_JUMP_GT_K(a, b, c, n) BK_DO_JUMP_LT((int32_t)(b), a, c, n)
#define BK_DO_JUMP_LIVE(a, b, c, n) if (bk_record_of(m, (uint32_t)(a))) BK_JUMP(c);
#define BK_DO_JUMP_GONE(a, b, c, n) if (!bk_record_of(m, (uint32_t)(a))) BK_JUMP(c);
#define BK_DO_GET_FIELD(a, b, c, n) BK_FIND_ACTOR(b); bk_copy_run(&(a), m->heap + actor + (c), n);

#define BK_DO_GET_FIRST(a, b, c, n) \
    uint32_t actor = bk_first_of(m, c); \
    if (BK_UNLIKELY(!actor)) BK_FAIL(BK_FAULT_GONE, 0); \
    bk_copy_run(&(a), m->heap + actor + (b), n);

#define BK_DO_GET_ONLY(a, b, c, n) \
    if (BK_UNLIKELY(!(b))) BK_FAIL(BK_FAULT_GONE, 0); \
    bk_copy_run(&(a), &(b) + (c), n);

/* Only when it is about to fault does it need all that bk_invoke does. */
#define BK_CALL_LEAF(words, handle, function, n) \
    BK_FIND_ACTOR(handle); \
    const uint32_t callee = (function), results = m->code[callee].b, inner = m->stack_top + BK_TRACK_WORDS; \
    if (BK_UNLIKELY(!bk_has_room_for_leaf(m, callee, inner, n))) { \
        BK_SAVE(); \
        bk_invoke(m, actor, callee, &(words), n); \
        BK_LEAVE(BK_CUT_OFF); \
    } \
    int32_t *const leaf_frame = m->heap + inner; \
    const uint32_t caller = m->running->self; \
    BK_NOTE_PC(); \
    m->budget--; \
    bk_rouse(m, actor); \
    m->running->self = actor; \
    m->nesting++; \
    leaf_frame[0] = 0; \
    if ((n) != results) bk_copy_run(leaf_frame + 1 + results, &(words) + results, (n) - results); \
    const bk_outcome ended = BK_RUN_LEAF(callee, inner, actor); \
    m->nesting--; \
    m->running->self = caller; \
    if (BK_UNLIKELY(ended != BK_ENDS)) BK_LEAVE(BK_CUT_OFF); \
    if (n) bk_copy_run(&(words), leaf_frame + 1, results);

#define BK_DO_INVOKE_LEAF(a, b, c, n) BK_CALL_LEAF(a, b, c, n)
#define BK_DO_METHOD_LEAF(a, b, c, n) BK_CALL_LEAF(a, b, bk_method_of(m, actor, c), n)
#define BK_DO_NEXT_IN_LANES(a, b, c, n) BK_NOTE_PC(); bk_next_in_lanes(m, b, c, &(a));

/* The first pass has the ordinary code find the loop's kind and rows. */
#define BK_DO_BATCH(a, b, c, n) \
    int32_t *loop = &(a); \
    if (!BK_IS_SMALL && loop[0] >= 0 && (loop[0] & BK_ROW_MASK) + BK_SMALLEST_BATCH < loop[1]) \
        bk_batch_loop(m, loop, b, BK_FRAME);

#define BK_DO_GET_ELEMENT(a, b, c, n) BK_CHECK_INDEX(c, n); (a) = (&(b))[c];
#define BK_DO_SET_ELEMENT(a, b, c, n) BK_CHECK_INDEX(c, n); (&(a))[c] = (b);

/* clang-format on */

#endif
