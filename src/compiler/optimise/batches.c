/* Batch programs: see runtime/batch.h. A routine is followed down each way from where a batch would
 * start, keeping track of which register has the value of which word. */
#include "compiler/optimise/routine.h"
#include "runtime/arithmetic.h"
#include "runtime/batch.h"
#include "runtime/natives.h"

enum {
    MOST_VALUES = 40,
    MOST_WAY = 64,
    MOST_SHARED = 20,
    SMALLEST_CROWD = BK_LANE_BLOCK, /* a shorter lane is never batched */
    THE_BULLET = 254                /* stands for the member's bullet, which is in no register */
};

typedef struct held_word {
    uint32_t operand;
    uint8_t in;
    bool written;
} held_word;

/* What is known on one way through the code. Ways share registers, as no member takes two. */
typedef struct way {
    held_word words[MOST_VALUES];
    uint32_t word_count, free_register;
    uint32_t passed[MOST_WAY], length;
    uint32_t values_set; /* a bit for each bk_bullet_value that has an effect pending */
} way;

typedef struct planner {
    bk_optimiser *o;
    uint32_t start;
    bool is_loop;
    uint32_t bullet; /* the operand that holds the member's bullet, or 0 */
    /* Values that are the same for all come first, in the registers from the last down. */
    bk_instruction shared[MOST_SHARED], steps[BK_BATCH_STEPS];
    uint32_t shared_count, count, registers;
    uint32_t open_ways; /* each must be left room to drop out */
    bool full;          /* the move in hand does not fit */
    bool completes;
} planner;

static bk_instruction *add_step(planner *p, bk_batch_op op, uint32_t n, uint32_t a, uint32_t b,
                                uint32_t c) {
    p->full |= p->count + MOST_SHARED + p->open_ways >= BK_BATCH_STEPS;
    bk_instruction *step = &p->steps[p->full ? BK_BATCH_STEPS - 1 : p->count++];
    *step = (bk_instruction){op | n << 8, a, b, c};
    return step;
}

static uint32_t new_register(planner *p, way *w) {
    p->full |= w->free_register + p->shared_count >= BK_BATCH_REGISTERS;
    if (p->full) return 0;
    if (w->free_register == p->registers) p->registers++;
    return w->free_register++;
}

static uint32_t shared_value(planner *p, bk_batch_op op, uint32_t b, uint32_t c) {
    for (uint32_t i = 0; i < p->shared_count; i++)
        if (p->shared[i].op == op && p->shared[i].b == b && p->shared[i].c == c)
            return p->shared[i].a;
    p->full |=
        p->shared_count == MOST_SHARED || p->registers + p->shared_count >= BK_BATCH_REGISTERS;
    if (p->full) return 0;
    uint32_t in = BK_BATCH_REGISTERS - 1 - p->shared_count;
    p->shared[p->shared_count++] = (bk_instruction){op, in, b, c};
    return in;
}

static uint32_t number(planner *p, uint32_t value) {
    return shared_value(p, BK_BATCH_NUMBER, value, 0);
}

/* Whether each member has a word of its own. In a loop, those are the ones that no pass hands on.
 */
static bool is_own(const planner *p, uint32_t operand) {
    if (!p->is_loop) return bk_is_in(operand, BK_SPACE_FRAME) || bk_is_in(operand, BK_SPACE_SELF);
    return bk_is_dead_before(p->o, p->start, (bk_words){operand, 1});
}

static held_word *find_word(way *w, uint32_t operand) {
    for (held_word *word = w->words; word < w->words + w->word_count; word++)
        if (word->operand == operand) return word;
    return NULL;
}

static void hold(planner *p, way *w, uint32_t operand, uint32_t in, bool written) {
    held_word *word = find_word(w, operand);
    p->full |=
        (!word && w->word_count == MOST_VALUES) || !is_own(p, operand) || operand == p->bullet;
    if (!p->full)
        *(word ? word : &w->words[w->word_count++]) = (held_word){operand, (uint8_t)in, written};
}

/* The register with a word's value, or THE_BULLET. */
static uint32_t copied_value(planner *p, way *w, uint32_t operand) {
    int32_t value = 0;
    if (bk_constant_at(p->o, operand, &value)) return number(p, (uint32_t)value);
    if (p->bullet && operand == p->bullet) return THE_BULLET;
    if (find_word(w, operand)) return find_word(w, operand)->in;
    p->full |= BK_SPACE_OF(operand) > BK_SPACE_GLOBAL;
    if (!is_own(p, operand)) return shared_value(p, BK_BATCH_SHARED, operand, 0);
    p->full |= p->is_loop;
    uint32_t in = new_register(p, w), axis = BK_OFFSET_OF(operand) - BK_ACTOR_POS;
    /* A bullet's actor is not given its `pos` until the batch is committed. */
    if (p->bullet && bk_is_in(operand, BK_SPACE_SELF) && axis < 2)
        add_step(p, BK_BATCH_BULLET, 0, in, BK_BULLET_X + axis, 0);
    else
        add_step(p, BK_BATCH_OWN, 0, in, operand, 0);
    hold(p, w, operand, in, false);
    return in;
}

static uint32_t value_of(planner *p, way *w, uint32_t operand) {
    uint32_t in = copied_value(p, w, operand);
    p->full |= in == THE_BULLET;
    return in;
}

static uint32_t word_after(uint32_t operand, uint32_t words) {
    return operand + BK_OPERAND(0, words);
}

/* Gives a word the result of a new step. */
static void compute(planner *p, way *w, uint32_t to, bk_batch_op op, uint32_t n, uint32_t b,
                    uint32_t c) {
    hold(p, w, to, add_step(p, op, n, new_register(p, w), b, c)->a, true);
}

static void assign(planner *p, way *w, uint32_t to, uint32_t in) {
    if (is_own(p, to)) {
        hold(p, w, to, in, true);
        return;
    }
    p->full |= in == THE_BULLET || BK_SPACE_OF(to) > BK_SPACE_GLOBAL;
    add_step(p, BK_BATCH_FOLD, BK_OP_MOVE, to, in, 0);
}

/* A shared word can only be folded into, as in `total += x`. */
static void plan_arithmetic(planner *p, way *w, const bk_instruction *in, bk_opcode op,
                            uint32_t c) {
    if (is_own(p, in->a)) {
        compute(p, w, in->a, BK_BATCH_ARITHMETIC, op, value_of(p, w, in->b), c);
        return;
    }
    p->full |= in->a != in->b || bk_divides(op) || BK_SPACE_OF(in->a) > BK_SPACE_GLOBAL;
    add_step(p, BK_BATCH_FOLD, op, in->a, c, 0);
}

static void plan_maths(planner *p, way *w, const bk_instruction *in) {
    uint32_t arguments[2] = {0, 0}, results = 0;
    const unsigned char *words = bk_native_words[BK_N_OF(in)];
    p->full |= words[0] > 8 || words[1] > 4;
    for (uint32_t i = 0; i < words[0] && !p->full; i++)
        arguments[i / 4] |= value_of(p, w, word_after(in->b, i)) << i % 4 * 8;
    for (uint32_t i = 0; i < words[1] && !p->full; i++) results |= new_register(p, w) << i * 8;
    add_step(p, BK_BATCH_NATIVE, BK_N_OF(in), results, arguments[0], arguments[1]);
    for (uint32_t i = 0; i < words[1] && !p->full; i++)
        assign(p, w, word_after(in->a, i), results >> i * 8 & 0xFFU);
}

/* The bk_bullet_value that a word is known to hold; else something larger. */
static uint32_t known_bullet_value(planner *p, way *w, uint32_t operand) {
    uint32_t index = BK_BATCH_REGISTERS - 1 - value_of(p, w, operand);
    return index < p->shared_count && p->shared[index].op == BK_BATCH_NUMBER ? p->shared[index].b
                                                                             : UINT32_MAX;
}

static void plan_bullet_native(planner *p, way *w, const bk_instruction *in) {
    uint32_t native = BK_N_OF(in), arguments[2] = {0, 0};
    p->full |= native > BK_NATIVE_bullet_vanish || copied_value(p, w, in->b) != THE_BULLET;
    if (p->full) return;
    uint32_t value =
        native == BK_NATIVE_bullet_vanish ? 0 : known_bullet_value(p, w, word_after(in->b, 1));
    p->full |= value > BK_BULLET_AGE;
    if (p->full) return;
    if (native == BK_NATIVE_bullet_get) {
        p->full |= w->values_set >> value & 1;
        assign(p, w, in->a, add_step(p, BK_BATCH_BULLET, 0, new_register(p, w), value, 0)->a);
        return;
    }
    for (uint32_t i = 2; i < bk_native_words[native][0]; i++)
        arguments[i - 2] = value_of(p, w, word_after(in->b, i));
    add_step(p, BK_BATCH_CHANGE, native, value, arguments[0], arguments[1]);
    if (native == BK_NATIVE_bullet_set) w->values_set |= 1U << value;
}

static void plan_fields(planner *p, way *w, const bk_instruction *in) {
    bool first = (uint32_t)BK_OPCODE_OF(in) == BK_OP_GET_FIRST;
    uint32_t handle = first ? 0 : value_of(p, w, in->b);
    for (uint32_t i = 0; i < BK_N_OF(in) && !p->full; i++)
        compute(p, w, word_after(in->a, i), first ? BK_BATCH_FIRST : BK_BATCH_FIELD, 0,
                first ? in->b + i : handle, first ? in->c : in->c + i);
}

/* For a move that goes on to the next. */
static void plan_move(planner *p, way *w, const bk_instruction *in) {
    uint32_t op = BK_OPCODE_OF(in);
    switch (op) {
    case BK_OP_NOP: break;
    case BK_OP_SPEND: add_step(p, BK_BATCH_SPEND, 0, 0, 0, 0); break;
    case BK_OP_MARK:
        p->full |= p->is_loop;
        add_step(p, BK_BATCH_MARK, 0, 0, 0, 0);
        break;
    case BK_OP_MOVE_K: assign(p, w, in->a, number(p, in->b)); break;
    case BK_OP_NOW: assign(p, w, in->a, shared_value(p, BK_BATCH_NOW, 0, 0)); break;
    case BK_OP_COUNT: assign(p, w, in->a, shared_value(p, BK_BATCH_COUNT, 0, in->c)); break;
    case BK_OP_MOVE:
    case BK_OP_COPY:
    case BK_OP_ZERO:
        for (uint32_t i = 0; i < (op == BK_OP_MOVE ? 1 : BK_N_OF(in)) && !p->full; i++)
            assign(p, w, word_after(in->a, i),
                   op == BK_OP_ZERO ? number(p, 0) : copied_value(p, w, word_after(in->b, i)));
        break;
    case BK_OP_ADD_K: plan_arithmetic(p, w, in, BK_OP_ADD, number(p, in->c)); break;
    case BK_OP_MUL_K: plan_arithmetic(p, w, in, BK_OP_MUL, number(p, in->c)); break;
    case BK_OP_DIV_K:
    case BK_OP_MOD_K:
        compute(p, w, in->a, BK_BATCH_DIVIDE, op == BK_OP_MOD_K, value_of(p, w, in->b), in->c);
        break;
    case BK_OP_GET_FIELD:
    case BK_OP_GET_ONLY:
    case BK_OP_GET_FIRST: plan_fields(p, w, in); break;
    case BK_OP_NATIVE:
        (BK_N_OF(in) < BK_FIRST_BULLET_NATIVE ? plan_maths : plan_bullet_native)(p, w, in);
        break;
    default:
        if (bk_opcode_is((bk_opcode)op, BK_OPCODE_ARITHMETIC))
            plan_arithmetic(p, w, in, (bk_opcode)op, value_of(p, w, in->c));
        else
            p->full = true;
        break;
    }
}

static void follow_way(planner *p, way *w, uint32_t index);

/* Members for which a test holds go on at `target`, and the others at `next`. */
static void fork_ways(planner *p, const way *w, bk_instruction *test, uint32_t next,
                      uint32_t target) {
    way other = *w;
    p->open_ways++;
    follow_way(p, &other, next);
    p->open_ways--;
    test->c = p->count;
    other = *w;
    follow_way(p, &other, target);
}

/* The step for a move that may jump, or NULL if it is not one. */
static bk_instruction *plan_test(planner *p, way *w, const bk_instruction *in) {
    uint32_t op = BK_OPCODE_OF(in);
    static const struct {
        uint32_t fused, plain;
    } tests[] = {{BK_OP_JUMP_EQ_K, BK_OP_JUMP_EQ},
                 {BK_OP_JUMP_NE_K, BK_OP_JUMP_NE},
                 {BK_OP_JUMP_LT_K, BK_OP_JUMP_LT},
                 {BK_OP_JUMP_GT_K, BK_OP_JUMP_LT}};
    if (op == BK_OP_FOR) {
        compute(p, w, in->a, BK_BATCH_ARITHMETIC, BK_OP_ADD, value_of(p, w, in->a), number(p, 1));
        add_step(p, BK_BATCH_SPEND, 0, 0, 0, 0);
        op = BK_OP_JUMP_LT;
    }
    if (op == BK_OP_JUMP_LIVE || op == BK_OP_JUMP_GONE) {
        uint32_t handle = value_of(p, w, in->a);
        uint32_t lives =
            add_step(p, BK_BATCH_LIVES, 0, new_register(p, w), handle, BK_ACTOR_HANDLE)->a;
        op = op == BK_OP_JUMP_LIVE ? BK_OP_JUMP_NE : BK_OP_JUMP_EQ;
        return add_step(p, BK_BATCH_TEST, op, lives, number(p, 0), 0);
    }
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (op != tests[i].fused && op != tests[i].plain) continue;
        uint32_t a = value_of(p, w, in->a);
        uint32_t b = op == tests[i].fused ? number(p, in->b) : value_of(p, w, in->b);
        bool swapped = op == BK_OP_JUMP_GT_K;
        return add_step(p, BK_BATCH_TEST, tests[i].plain, swapped ? b : a, swapped ? a : b, 0);
    }
    if (op != BK_OP_JUMP_LE) return NULL;
    uint32_t a = value_of(p, w, in->a);
    return add_step(p, BK_BATCH_TEST, op, a, value_of(p, w, in->b), 0);
}

/* Members for which the test `op` of a and b does not hold drop out. */
static void require(planner *p, uint32_t op, uint32_t a, uint32_t b) {
    add_step(p, BK_BATCH_TEST, op, a, b, p->count + 2);
    add_step(p, BK_BATCH_DROP_OUT, 0, 0, 0, 0);
}

static void plan_wait(planner *p, way *w, uint32_t index) {
    const bk_routine_move *move = &p->o->moves[index];
    bool polls = bk_op_of(move) == BK_OP_POLL;
    uint32_t frames = polls ? 0 : value_of(p, w, move->in.a);
    int32_t constant = 0;
    if (!polls && !(bk_constant_at(p->o, move->in.a, &constant) && constant > 0))
        require(p, BK_OP_JUMP_LT, number(p, 0), frames);
    for (const held_word *word = w->words; word < w->words + w->word_count; word++) {
        if (!word->written || bk_is_dead_before(p->o, index, (bk_words){word->operand, 1}))
            continue;
        p->full |= word->in == THE_BULLET;
        add_step(p, BK_BATCH_KEEP, 0, word->operand, word->in, 0);
    }
    add_step(p, BK_BATCH_SLEEP, polls, frames, move->pc + 1, 0);
}

static bool has_passed(const way *w, uint32_t index) {
    for (uint32_t i = 0; i < w->length; i++)
        if (w->passed[i] == index) return true;
    return w->length == MOST_WAY;
}

static void follow_way(planner *p, way *w, uint32_t index) {
    for (;;) {
        const bk_routine_move *move = &p->o->moves[index];
        const bk_instruction *in = &move->in;
        uint32_t op = bk_op_of(move), before = p->count;
        bool ends = p->is_loop ? index == p->start : op == BK_OP_WAIT || op == BK_OP_POLL;
        bk_instruction *test = NULL;
        p->full = has_passed(w, index) || move->becomes;
        if (!p->full) w->passed[w->length++] = index;
        index++;
        if (ends && p->is_loop) {
            add_step(p, BK_BATCH_DONE, 0, 0, 0, 0);
        } else if (ends) {
            plan_wait(p, w, index - 1);
        } else if (op == BK_OP_JUMP || op == BK_OP_LOOP) {
            if (op == BK_OP_LOOP) add_step(p, BK_BATCH_SPEND, 0, 0, 0, 0);
            index = in->c;
        } else if (op == BK_OP_CHECK) {
            require(p, BK_OP_JUMP_LE, number(p, in->b), value_of(p, w, in->a));
            require(p, BK_OP_JUMP_LE, value_of(p, w, in->a), number(p, in->c));
        } else if (!(test = plan_test(p, w, in))) {
            plan_move(p, w, in);
        }
        if (p->full) {
            p->count = before;
            p->steps[p->count++] = (bk_instruction){BK_BATCH_DROP_OUT, 0, 0, 0};
            return;
        }
        p->completes |= ends;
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
    return (step->op & 0xFFU) == BK_BATCH_FOLD;
}

/* Whether no member could see what another folds into a word. */
static bool keeps_order(const planner *p) {
    for (const bk_instruction *step = p->steps; step < p->steps + p->count; step++) {
        if (!is_fold(step)) continue;
        if (p->is_loop && step->a - p->bullet < BK_OPERAND(0, 3)) return false;
        for (uint32_t i = 0; i < p->shared_count; i++)
            if (p->shared[i].op == BK_BATCH_SHARED && p->shared[i].b == step->a) return false;
        for (const bk_instruction *other = p->steps; other < step; other++)
            if (is_fold(other) && other->a == step->a && !commute(BK_N_OF(step), BK_N_OF(other)))
                return false;
    }
    return true;
}

/* Makes every way with an effect drop out at once. Returns whether one is left that polls again. */
static bool make_quiet(planner *p, uint32_t pc) {
    bool polls = false;
    for (bk_instruction *step = p->steps; step < p->steps + p->count; step++) {
        if (step->op == (BK_BATCH_SLEEP | 1 << 8) && step->b == pc)
            polls = true;
        else if ((step->op & 0xFFU) >= BK_BATCH_SLEEP)
            *step = (bk_instruction){BK_BATCH_DROP_OUT, 0, 0, 0};
    }
    return polls;
}

/* Returns the place of its head. */
static uint32_t add_program(const planner *p, uint32_t pc, bool quiet) {
    bk_optimiser *o = p->o;
    uint32_t place = o->batch_count;
    BK_PUSH(o->memory, o->batches, o->batch_count) =
        (bk_instruction){BK_BATCH_HEAD, pc, p->shared_count + p->count, quiet};
    for (uint32_t i = 0; i < p->shared_count; i++)
        BK_PUSH(o->memory, o->batches, o->batch_count) = p->shared[i];
    for (uint32_t i = 0; i < p->count; i++) {
        bk_instruction step = p->steps[i];
        if ((step.op & 0xFFU) == BK_BATCH_TEST) step.c += 1 + p->shared_count;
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
    planner p = {.o = o, .start = index, .is_loop = true, .bullet = head->in.a};
    way w = {0};
    follow_way(&p, &w, index + 2);
    if (p.completes && keeps_order(&p)) head->batch = 1 + add_program(&p, 0, false);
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
    planner p = {.o = o,
                 .start = index,
                 .bullet = of_bullet ? BK_OPERAND(BK_SPACE_SELF, BK_ACTOR_BULLET) : 0};
    way w = {0};
    follow_way(&p, &w, index);
    planner quiet = p;
    bool is_quiet = wait == BK_OP_POLL && !BK_N_OF(&o->code[pc - 1]) && make_quiet(&quiet, pc);
    if (is_quiet) {
        add_program(&quiet, pc, true);
        make_room_for_dozers(o, lane);
    } else if (p.completes && keeps_order(&p)) {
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
