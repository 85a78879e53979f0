/* Each instruction's meaning on sums. One whose words are plain numbers is left to the machine. */
#include "check/summary/internal.h"

#include "runtime/actors.h"
#include "runtime/arithmetic.h"

const bk_instruction *bk_go_on(void) {
    static const bk_instruction nothing = {BK_OP_NOP, 0, 0, 0};
    return &nothing;
}

const bk_instruction *bk_cut_short(bk_summarizer *s, bk_summary_end why) {
    static const bk_instruction stop = {BK_OP_FAULT, BK_FAULT_ASSUMPTION, 0, 0};
    if (!s->cut_short) s->cut_short = why;
    return &stop;
}

const bk_instruction *bk_stop_at(bk_summarizer *s, bk_obstacle obstacle, uint32_t pc) {
    if (!s->cut_short) {
        s->obstacle = obstacle;
        s->stopped_at = pc;
    }
    return bk_cut_short(s, BK_SUMMARY_STOPPED);
}

uint32_t bk_own_quantity(bk_summarizer *s, bk_quantity_kind kind, uint32_t pc) {
    if (!s->own_quantities[pc])
        s->own_quantities[pc] = bk_number_quantity(s->quantities, kind, pc, 0) + 1;
    return s->own_quantities[pc] - 1;
}

static const bk_instruction *instead(bk_summarizer *s, bk_instruction instruction) {
    s->stand_in = instruction;
    return &s->stand_in;
}

static const bk_instruction *fail(bk_summarizer *s, bk_fault_kind kind) {
    return instead(s, (bk_instruction){BK_OP_FAULT, kind, 0, 0});
}

static const bk_instruction *jump_if(bk_summarizer *s, bool jumps, uint32_t target) {
    return jumps ? instead(s, (bk_instruction){BK_OP_JUMP, 0, 0, target}) : bk_go_on();
}

static const bk_instruction *give(bk_summarizer *s, const bk_trapped *at, bk_sum result) {
    *bk_words_at(s, at, at->in->a) = bk_word_of_sum(&s->run, result);
    return bk_go_on();
}

static bool is_plain(const bk_summarizer *s, const bk_trapped *at, uint32_t operand) {
    return !bk_is_tagged(&s->run, *bk_words_at(s, at, operand));
}

/* If not, the slice keeps it only for its fault, and its other operands may hold anything. */
static bool is_result_used(const bk_summarizer *s, const bk_trapped *at) {
    return s->model->slice->result_used[at->pc];
}

static const bk_instruction *calculate(bk_summarizer *s, const bk_trapped *at) {
    bk_opcode op = BK_OPCODE_OF(at->in);
    int32_t left = *bk_words_at(s, at, at->in->b), right = *bk_words_at(s, at, at->in->c);
    if (!bk_is_tagged(&s->run, left) && !bk_is_tagged(&s->run, right) &&
        (right || !bk_divides(op)) && !bk_is_tagged(&s->run, bk_calculate(op, left, right)))
        return at->in;
    bk_sum c = bk_read_sum(s, at, at->in->c);
    if (bk_divides(op) && bk_between(&s->run, c, 0, 0)) return fail(s, BK_FAULT_DIVISION);
    if (!is_result_used(s, at) || s->run.trouble) return bk_go_on();
    return give(s, at, bk_operate_on_sums(&s->run, op, bk_read_sum(s, at, at->in->b), c));
}

/* Whether a test only skips the storing of what is there already, as when `no_repeat` rules out an
 * option that has no weight. */
static bool guards_nothing(const bk_summarizer *s, const bk_trapped *at) {
    const bk_instruction *guarded = &s->model->sliced.trapped[at->pc + 1];
    return at->in->c == at->pc + 2 && BK_OPCODE_OF(guarded) == BK_OP_MOVE &&
           BK_SPACE_OF(guarded->a) == BK_SPACE_FRAME && BK_SPACE_OF(guarded->b) == BK_SPACE_CONST &&
           bk_bit(s->model->slice->live[at->pc + 2], BK_OFFSET_OF(guarded->a)) &&
           *bk_words_at(s, at, guarded->a) == *bk_words_at(s, at, guarded->b);
}

static const bk_instruction *compare(bk_summarizer *s, const bk_trapped *at) {
    const bk_instruction *in = at->in;
    bk_opcode op = BK_OPCODE_OF(in);
    if (is_plain(s, at, in->a) && is_plain(s, at, in->b)) return in;
    if (guards_nothing(s, at)) return jump_if(s, true, in->c);
    bk_sum excess = bk_difference(&s->run, bk_read_sum(s, at, in->a), bk_read_sum(s, at, in->b));
    if (op == BK_OP_JUMP_LT || op == BK_OP_JUMP_LE)
        return jump_if(s, bk_at_most(&s->run, excess, op == BK_OP_JUMP_LT ? -1 : 0), in->c);
    if (excess.count > 1)
        BK_APPEND(s->run.region, s->run.measured) = (bk_way){{excess, bk_constant_sum(0)}};
    return jump_if(s, bk_between(&s->run, excess, 0, 0) == (op == BK_OP_JUMP_EQ), in->c);
}

static const bk_instruction *count_pass(bk_summarizer *s, const bk_trapped *at) {
    const bk_instruction *in = at->in;
    if (is_plain(s, at, in->b) && is_plain(s, at, in->a) && *bk_words_at(s, at, in->a) >= 0)
        return in; /* tags are negative, and far from both ends */
    bk_sum count =
        bk_operate_on_sums(&s->run, BK_OP_ADD, bk_read_sum(s, at, in->a), bk_constant_sum(1));
    give(s, at, count);
    if (!s->machine->budget) return fail(s, BK_FAULT_BUDGET);
    s->machine->budget--;
    bk_sum excess = bk_difference(&s->run, count, bk_read_sum(s, at, in->b));
    return jump_if(s, bk_at_most(&s->run, excess, -1), in->c);
}

static const bk_instruction *check_range(bk_summarizer *s, const bk_trapped *at) {
    bk_sum value = bk_read_sum(s, at, at->in->a);
    return bk_between(&s->run, value, (int32_t)at->in->b, (int32_t)at->in->c)
               ? bk_go_on()
               : fail(s, BK_FAULT_RANGE);
}

static bool has_too_many_values(const bk_summarizer *s, bk_sum sum) {
    bk_bounds64 bounds = bk_bounds_of(&s->run, sum);
    return bounds.high - bounds.low >= BK_MOST_TRIED_VALUES;
}

static const bk_instruction *stop_for_values(bk_summarizer *s, const bk_trapped *at, bk_sum sum) {
    s->stop_blame = bk_blame_of(&s->run, &sum);
    return bk_stop_at(s, BK_OBSTACLE_MANY_VALUES, at->pc);
}

static const bk_instruction *index_array(bk_summarizer *s, const bk_trapped *at) {
    bk_run *run = &s->run;
    if (is_plain(s, at, at->in->b) && is_plain(s, at, at->in->c) && is_plain(s, at, at->in->a))
        return at->in;
    bk_sum index = bk_read_sum(s, at, at->in->b), length = bk_read_sum(s, at, at->in->c);
    if (bk_at_most(run, index, -1) || !bk_at_most(run, bk_difference(run, index, length), -1))
        return fail(s, BK_FAULT_INDEX);
    if (!is_result_used(s, at)) return bk_go_on();
    if (!is_plain(s, at, at->in->a)) return bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, at->pc);
    if (has_too_many_values(s, index)) return stop_for_values(s, at, index);
    *bk_words_at(s, at, at->in->a) += (int32_t)(bk_single_value(run, index) * BK_N_OF(at->in));
    return bk_go_on();
}

/* For an instruction that the machine can run as long as this handle or address is a real one. */
static const bk_instruction *if_plain(bk_summarizer *s, const bk_trapped *at, uint32_t operand) {
    return is_plain(s, at, operand) ? at->in : bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, at->pc);
}

static const bk_instruction *follow_a(bk_summarizer *s, const bk_trapped *at) {
    return if_plain(s, at, at->in->a);
}

static const bk_instruction *follow_b(bk_summarizer *s, const bk_trapped *at) {
    return if_plain(s, at, at->in->b);
}

static bool are_bullets(const bk_summarizer *s, uint32_t types) {
    bk_kinds kinds = bk_kinds_of_operand(types);
    return kinds.count && bk_realm_at(s->code, kinds.first) == BK_REALM_BULLET;
}

static const bk_instruction *look_for_actors(bk_summarizer *s, const bk_trapped *at) {
    if (are_bullets(s, at->in->c) && !bk_sends_to_each_bullet(s, at->pc))
        return bk_stop_at(s, BK_OBSTACLE_BULLET_CODE, at->pc);
    return BK_OPCODE_OF(at->in) == BK_OP_NEXT ? follow_a(s, at) : at->in;
}

/* The handle of a bullet's actor is the adversary's, and is good only for sending to. */
static const bk_instruction *test_life(bk_summarizer *s, const bk_trapped *at) {
    if (is_plain(s, at, at->in->b) || !are_bullets(s, at->in->c)) return follow_b(s, at);
    bk_answer_from_outside(s, at, (bk_bounds64){INT32_MIN, INT32_MAX});
    return bk_go_on();
}

static const bk_instruction *send_message(bk_summarizer *s, const bk_trapped *at) {
    bool to_unknown = !is_plain(s, at, at->in->b);
    return to_unknown && s->for_bullets[at->in->c] ? bk_go_on() : follow_b(s, at);
}

static const bk_instruction *give_up(bk_summarizer *s, const bk_trapped *at) {
    return bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, at->pc);
}

static const bk_instruction *call_native(bk_summarizer *s, const bk_trapped *at) {
    bk_native native = (bk_native)BK_N_OF(at->in);
    uint32_t count = bk_native_words[native][0];
    const int32_t *words = bk_words_at(s, at, at->in->b);
    bk_sum arguments[BK_MOST_NATIVE_ARGUMENTS], results[BK_MAX_NATIVE_RESULT];
    if ((uint32_t)native >= BK_FIRST_BULLET_NATIVE) return bk_ask_outside(s, at);
    assert(count <= BK_MOST_NATIVE_ARGUMENTS);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = is_result_used(s, at) || i + 1 == count ? bk_sum_of_word(&s->run, words[i])
                                                               : bk_constant_sum(0);
    if (!bk_math_on_sums(&s->run, native, arguments, results)) return fail(s, BK_FAULT_DIVISION);
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
        bk_words_at(s, at, at->in->a)[i] = bk_word_of_sum(&s->run, results[i]);
    return bk_go_on();
}

/* How long the machine is to sleep, for a wait of so many frames. */
static int32_t frames_to_sleep(bk_summarizer *s, uint32_t pc, bk_sum frames) {
    bk_run *run = &s->run;
    if (!frames.count && (frames.constant <= 1 || frames.constant == BK_NEVER))
        return (int32_t)frames.constant;
    uint32_t number = bk_own_quantity(s, BK_QUANTITY_WAIT, pc);
    if (bk_at_most(run, frames, 0)) return 0;
    if (!bk_at_most(run, frames, BK_LONGEST_TIMED_WAIT)) {
        if (bk_take_fork(run, false, 2, bk_blame_of(run, &frames))) return BK_NEVER;
        frames = bk_new_unknown(run, BK_UNKNOWN_VAGUE, (bk_bounds64){1, BK_LONGEST_TIMED_WAIT}, 0);
    }
    bk_quantity *wait = bk_quantity_at(s, number);
    bk_see_values(s->quantities, wait, bk_bounds_of(run, frames));
    if (wait->precision == BK_EXACT && !has_too_many_values(s, frames))
        return (int32_t)bk_single_value(run, frames);
    return bk_timed_wake(run, frames) - s->machine->world->now;
}

static const bk_instruction *sleep_for(bk_summarizer *s, const bk_trapped *at) {
    bk_instruction sleep = *at->in;
    uint32_t *length = BK_OPCODE_OF(&sleep) == BK_OP_AWAIT ? &sleep.b : &sleep.a;
    uint32_t spare = bk_count_of(s->code->image, BK_SECTION_CONSTANTS);
    s->constants[spare] = frames_to_sleep(s, at->pc, bk_read_sum(s, at, *length));
    *length = BK_OPERAND(BK_SPACE_CONST, spare);
    return instead(s, sleep);
}

static const bk_instruction *pause_actor(bk_summarizer *s, const bk_trapped *at) {
    bk_machine *m = s->machine;
    if (!is_plain(s, at, at->in->a)) return bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, at->pc);
    uint32_t actor = bk_record_of(m, (uint32_t)*bk_words_at(s, at, at->in->a));
    if (!actor || bk_realm_of_type(m, bk_type_index_of(m, actor)) == BK_REALM_BULLET)
        return bk_go_on();
    int32_t *pause = &m->heap[actor + BK_ACTOR_PAUSE];
    *pause = bk_word_of_sum(&s->run,
                            bk_operate_on_sums(&s->run, BK_OP_MAX, bk_sum_of_word(&s->run, *pause),
                                               bk_read_sum(s, at, at->in->b)));
    return bk_go_on();
}

static const bk_instruction *start_timer(bk_summarizer *s, const bk_trapped *at) {
    return give(s, at, bk_timer_frames(&s->run, bk_read_sum(s, at, at->in->b)));
}

static const bk_instruction *read_timer(bk_summarizer *s, const bk_trapped *at) {
    return give(s, at, bk_read_sum(s, at, at->in->b));
}

static const bk_instruction *tell_frame(bk_summarizer *s, const bk_trapped *at) {
    bk_answer_from_outside(s, at, (bk_bounds64){0, INT32_MAX});
    return bk_go_on();
}

/* A new instruction that looks at no number belongs with MOVE. One that is not listed stops the
 * prover, and leaves scripts that run it to the other methods. */
bk_treatment *bk_treatment_of(bk_opcode op) {
    if (bk_is_arithmetic(op)) return calculate;
    switch (op) {
    case BK_OP_MOVE:
    case BK_OP_COPY:
    case BK_OP_ZERO:
    case BK_OP_NOP:
    case BK_OP_JUMP:
    case BK_OP_LOOP:
    case BK_OP_FAULT:
    case BK_OP_ADDRESS:
    case BK_OP_CALL:
    case BK_OP_RETURN:
    case BK_OP_SPAWN:
    case BK_OP_INPUT_SET:
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP:
    case BK_OP_RUNNING:
    case BK_OP_WAIT_FOREVER:
    case BK_OP_MARK:
    case BK_OP_POLL:
    case BK_OP_BRANCH:
    case BK_OP_GROUP:
    case BK_OP_JOIN:
    case BK_OP_CANCEL:
    case BK_OP_END:
    case BK_OP_UNWIND:
    case BK_OP_LOOKS:
    case BK_OP_STAND_IN:
    case BK_OP_ASK:
    case BK_OP_ENTER:
    case BK_OP_FILTER:
    case BK_OP_FILTERED:
    case BK_OP_EMIT:
    case BK_OP_PRINT:
    case BK_OP_DRAW:
    case BK_OP_FINISH: return NULL;
    case BK_OP_STORE:
    case BK_OP_DESPAWN: return follow_a;
    case BK_OP_FIELD:
    case BK_OP_LOAD:
    case BK_OP_LOAD_CONST:
    case BK_OP_INVOKE:
    case BK_OP_METHOD:
    case BK_OP_POST: return follow_b;
    case BK_OP_LIVE: return test_life;
    case BK_OP_SEND: return send_message;
    case BK_OP_FIRST:
    case BK_OP_NEXT:
    case BK_OP_COUNT: return look_for_actors;
    case BK_OP_JUMP_EQ:
    case BK_OP_JUMP_NE:
    case BK_OP_JUMP_LT:
    case BK_OP_JUMP_LE: return compare;
    case BK_OP_FOR: return count_pass;
    case BK_OP_CHECK: return check_range;
    case BK_OP_INDEX: return index_array;
    case BK_OP_NATIVE: return call_native;
    case BK_OP_WAIT:
    case BK_OP_AWAIT: return sleep_for;
    case BK_OP_PAUSE: return pause_actor;
    case BK_OP_RANDOM: return bk_draw_on_sums;
    case BK_OP_PICK: return bk_pick_on_sums;
    case BK_OP_TIMER_START: return start_timer;
    case BK_OP_TIMER_LEFT: return read_timer;
    case BK_OP_NOW: return tell_frame;
    case BK_OP_FIRE:
    case BK_OP_SHOOT:
    case BK_OP_FIRE_ACT: return bk_fire_on_sums;
    default: return give_up;
    }
}
