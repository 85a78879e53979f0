/* Batch programs: see runtime/batch.h. A routine is followed down each way from where a batch would
 * start, and a way that a batch cannot take becomes a step at which its members drop out. */
#include "compiler/optimise/batch_steps.h"
#include "runtime/natives.h"

enum { SMALLEST_CROWD = BK_LANE_BLOCK }; /* a shorter lane is never batched */

static void follow_way(bk_planner *p, bk_batch_way *w, uint32_t index);

/* Members for which a test holds go on at `target`, and the others at `next`. */
static void fork_ways(bk_planner *p, const bk_batch_way *w, bk_instruction *test, uint32_t next,
                      uint32_t target) {
    bk_batch_way other = *w;
    p->open_ways++;
    follow_way(p, &other, next);
    p->open_ways--;
    test->c = p->count;
    other = *w;
    follow_way(p, &other, target);
}

static bool has_passed(const bk_batch_way *w, uint32_t index) {
    for (uint32_t i = 0; i < w->length; i++)
        if (w->passed[i] == index) return true;
    return w->length == BK_MOST_WAY;
}

static void follow_way(bk_planner *p, bk_batch_way *w, uint32_t index) {
    for (;;) {
        const bk_routine_move *move = &p->o->moves[index];
        const bk_instruction *in = &move->in;
        uint32_t op = bk_op_of(move), before = p->count;
        bool ends = p->is_loop ? index == p->start : op == BK_OP_WAIT || op == BK_OP_POLL;
        bk_instruction *test = NULL;
        p->stuck = has_passed(w, index) || move->becomes;
        if (!p->stuck) w->passed[w->length++] = index;
        index++;
        if (ends && p->is_loop) {
            bk_add_step(p, BK_BATCH_DONE, 0, 0, 0, 0);
        } else if (ends) {
            bk_plan_wait(p, w, index - 1);
        } else if (op == BK_OP_JUMP || op == BK_OP_LOOP) {
            if (op == BK_OP_LOOP) bk_add_step(p, BK_BATCH_SPEND, 0, 0, 0, 0);
            index = in->c;
        } else if (!(test = bk_plan_test(p, w, in))) {
            bk_plan_move(p, w, in);
        }
        if (p->stuck) {
            p->count = before;
            p->steps[p->count++] = (bk_instruction){BK_BATCH_DROP_OUT, 0, 0, 0};
            return;
        }
        if (test) fork_ways(p, w, test, index, in->c);
        if (test || ends) return;
    }
}

/* Folds into one word, from different steps, give the same in any order if they are all of a kind.
 */
static bool commute(uint32_t a, uint32_t b) {
    if (a == BK_OP_ADD || a == BK_OP_SUB) return b == BK_OP_ADD || b == BK_OP_SUB;
    return a == b && (a == BK_OP_MIN || a == BK_OP_MAX || a == BK_OP_AND || a == BK_OP_OR);
}

static bool is_fold(const bk_instruction *step) {
    return BK_BATCH_OP_OF(step) == BK_BATCH_FOLD;
}

/* Whether one member could tell that another has taken a step that folds into a word. */
static bool may_be_seen(const bk_planner *p, const bk_instruction *fold) {
    if (p->is_loop && fold->a - p->bullet < BK_OPERAND(0, 3)) return true;
    for (uint32_t i = 0; i < p->shared_count; i++)
        if (p->shared[i].op == BK_BATCH_SHARED && p->shared[i].b == fold->a) return true;
    for (const bk_instruction *step = p->steps; step < p->steps + p->count; step++) {
        if (BK_BATCH_OP_OF(step) == BK_BATCH_ELEMENT &&
            bk_overlap((bk_words){step->c, BK_N_OF(step)}, (bk_words){fold->a, 1}))
            return true;
        if (step < fold && is_fold(step) && step->a == fold->a &&
            !commute(BK_N_OF(fold), BK_N_OF(step)))
            return true;
    }
    return false;
}

static bool can_complete(const bk_planner *p, uint32_t at) {
    for (;; at++) {
        const uint32_t op = BK_BATCH_OP_OF(&p->steps[at]);
        if (op == BK_BATCH_DROP_OUT) return false;
        if (op == BK_BATCH_DONE || op == BK_BATCH_SLEEP) return true;
        if (op == BK_BATCH_TEST && can_complete(p, p->steps[at].c)) return true;
    }
}

/* Has members drop out where their order would matter, as at `if gap < least { least = gap }`.
 * Returns whether any way is left. */
static bool keep_order(bk_planner *p) {
    for (bk_instruction *step = p->steps; step < p->steps + p->count; step++)
        if (is_fold(step) && may_be_seen(p, step))
            *step = (bk_instruction){BK_BATCH_DROP_OUT, 0, 0, 0};
    return can_complete(p, 0);
}

/* Makes every way with an effect drop out at once. Returns whether one is left that polls again. */
static bool make_quiet(bk_planner *p, uint32_t pc) {
    bool polls = false;
    for (bk_instruction *step = p->steps; step < p->steps + p->count; step++) {
        if (step->op == (BK_BATCH_SLEEP | 1 << 8) && step->b == pc)
            polls = true;
        else if (BK_BATCH_OP_OF(step) >= BK_BATCH_SLEEP)
            *step = (bk_instruction){BK_BATCH_DROP_OUT, 0, 0, 0};
    }
    return polls;
}

/* Returns the place of its head. */
static uint32_t add_program(const bk_planner *p, uint32_t pc, bool quiet) {
    bk_optimiser *o = p->o;
    uint32_t place = o->batch_count;
    BK_PUSH(o->memory, o->batches, o->batch_count) =
        (bk_instruction){BK_BATCH_HEAD, pc, p->shared_count + p->count, quiet};
    for (uint32_t i = 0; i < p->shared_count; i++)
        BK_PUSH(o->memory, o->batches, o->batch_count) = p->shared[i];
    for (uint32_t i = 0; i < p->count; i++) {
        bk_instruction step = p->steps[i];
        if (BK_BATCH_OP_OF(&step) == BK_BATCH_TEST) step.c += 1 + p->shared_count;
        BK_PUSH(o->memory, o->batches, o->batch_count) = step;
    }
    return place;
}

/* A `for` over bullets starts each pass with next_bullet, and a test of what that gave. */
static void plan_loop(bk_optimiser *o, uint32_t index) {
    bk_routine_move *head = &o->moves[index];
    const bk_instruction *test = &head[1].in;
    if (head->in.op != (BK_OP_NATIVE | BK_NATIVE_next_bullet << 8) || head->in.a != head->in.b)
        return;
    if (!head->looped || test->op != BK_OP_JUMP_LT_K || test->a != head->in.a || test->b) return;
    bk_planner p = {.o = o, .start = index, .is_loop = true, .bullet = head->in.a};
    bk_batch_way w = {0};
    follow_way(&p, &w, index + 2);
    if (keep_order(&p)) head->batch = 1 + add_program(&p, 0, false);
}

/* Offset 0 means none, so the first lane's room starts at 1. */
static void make_room_for_dozers(bk_optimiser *o, bk_lane_type *lane) {
    uint32_t start = o->dozer_words ? o->dozer_words : 1;
    uint32_t end = start + bk_dozer_words(lane->capacity);
    if (lane->dozers || lane->realm != BK_REALM_RULES || end > BK_MAX_HEAP_WORDS) return;
    lane->dozers = start;
    o->dozer_words = end;
}

/* An `until` gets a quiet program, which also serves in a branch: its other ways are rarely taken.
 */
static void plan_resume(bk_optimiser *o, uint32_t index, bk_lane_type *lane) {
    const bool of_bullet = lane->realm == BK_REALM_BULLET;
    uint32_t pc = o->moves[index].pc;
    bk_opcode wait = BK_OPCODE_OF(&o->code[pc - 1]);
    if (wait != BK_OP_WAIT && wait != BK_OP_POLL) return;
    bk_planner p = {.o = o,
                    .start = index,
                    .bullet = of_bullet ? BK_OPERAND(BK_SPACE_SELF, BK_ACTOR_BULLET) : 0};
    bk_batch_way w = {0};
    follow_way(&p, &w, index);
    bk_planner quiet = p;
    bool is_quiet = wait == BK_OP_POLL && !BK_N_OF(&o->code[pc - 1]) && make_quiet(&quiet, pc);
    if (is_quiet) {
        add_program(&quiet, pc, true);
        make_room_for_dozers(o, lane);
    } else if (keep_order(&p)) {
        add_program(&p, pc, false);
    }
}

/* The type whose actors run the routine, if there may be a crowd of them. */
static const bk_actor_type *crowd_of(const bk_optimiser *o) {
    const bk_function *function = o->functions[o->head].function;
    const bk_actor_type *types = bk_section_of(o->image, BK_SECTION_TYPES);
    if (!function || !function->is_act || function->actor_type < 0) return NULL;
    return types[function->actor_type].capacity >= SMALLEST_CROWD ? &types[function->actor_type]
                                                                  : NULL;
}

void bk_plan_batches(bk_optimiser *o) {
    const bk_actor_type *crowd = crowd_of(o);
    uint32_t realm = crowd ? o->lanes[crowd->lane].realm : BK_REALM_COUNT;
    bool has_crowd = realm == BK_REALM_RULES || realm == BK_REALM_BULLET, has_loop = false;
    for (uint32_t i = 0; i < o->count; i++)
        has_loop |= o->moves[i].in.op == (BK_OP_NATIVE | BK_NATIVE_next_bullet << 8);
    if (!has_crowd && !has_loop) return;
    bk_find_live_words(o);
    for (uint32_t i = 0; i + 1 < o->count; i++) {
        plan_loop(o, i);
        if (has_crowd && o->moves[i].enters) plan_resume(o, i, &o->lanes[crowd->lane]);
    }
}
