#include "compiler/optimise/batch_steps.h"

#include "runtime/arithmetic.h"
#include "runtime/extras.h"
#include "runtime/natives.h"

enum { THE_BULLET = 254 }; /* stands for the member's bullet, which is in no register */

bk_instruction *bk_add_step(bk_planner *p, bk_batch_op op, uint32_t n, uint32_t a, uint32_t b,
                            uint32_t c) {
    p->stuck |= p->count + BK_MOST_SHARED + p->open_ways >= BK_BATCH_STEPS;
    bk_instruction *step = &p->steps[p->stuck ? BK_BATCH_STEPS - 1 : p->count++];
    *step = (bk_instruction){op | n << 8, a, b, c};
    return step;
}

static uint32_t new_register(bk_planner *p, bk_batch_way *w) {
    p->stuck |= w->free_register + p->shared_count >= BK_BATCH_REGISTERS;
    if (p->stuck) return 0;
    if (w->free_register == p->registers) p->registers++;
    return w->free_register++;
}

static uint32_t shared_value(bk_planner *p, bk_batch_op op, uint32_t b, uint32_t c) {
    for (uint32_t i = 0; i < p->shared_count; i++)
        if (p->shared[i].op == op && p->shared[i].b == b && p->shared[i].c == c)
            return p->shared[i].a;
    p->stuck |=
        p->shared_count == BK_MOST_SHARED || p->registers + p->shared_count >= BK_BATCH_REGISTERS;
    if (p->stuck) return 0;
    uint32_t in = BK_BATCH_REGISTERS - 1 - p->shared_count;
    p->shared[p->shared_count++] = (bk_instruction){op, in, b, c};
    return in;
}

static uint32_t number(bk_planner *p, uint32_t value) {
    return shared_value(p, BK_BATCH_NUMBER, value, 0);
}

/* Whether each member has a word of its own. In a loop, those are the ones that no pass hands on.
 */
static bool is_own(const bk_planner *p, uint32_t operand) {
    if (!p->is_loop) return bk_is_in(operand, BK_SPACE_FRAME) || bk_is_in(operand, BK_SPACE_SELF);
    return bk_is_dead_before(p->o, p->start, (bk_words){operand, 1});
}

static bk_held_word *find_word(bk_batch_way *w, uint32_t operand) {
    for (bk_held_word *word = w->words; word < w->words + w->word_count; word++)
        if (word->operand == operand) return word;
    return NULL;
}

static void hold(bk_planner *p, bk_batch_way *w, uint32_t operand, uint32_t in, bool written) {
    bk_held_word *word = find_word(w, operand);
    p->stuck |=
        (!word && w->word_count == BK_MOST_VALUES) || !is_own(p, operand) || operand == p->bullet;
    if (!p->stuck)
        *(word ? word : &w->words[w->word_count++]) =
            (bk_held_word){operand, (uint8_t)in, written, 0};
}

/* The register with a word's value, or THE_BULLET. */
static uint32_t copied_value(bk_planner *p, bk_batch_way *w, uint32_t operand) {
    int32_t value = 0;
    if (bk_constant_at(p->o, operand, &value)) return number(p, (uint32_t)value);
    if (p->bullet && operand == p->bullet) return THE_BULLET;
    const bk_held_word *word = find_word(w, operand);
    p->stuck |= word && word->field;
    if (word) return word->in;
    p->stuck |= BK_SPACE_OF(operand) > BK_SPACE_GLOBAL;
    if (!is_own(p, operand)) return shared_value(p, BK_BATCH_SHARED, operand, 0);
    p->stuck |= p->is_loop;
    uint32_t in = new_register(p, w), axis = BK_OFFSET_OF(operand) - BK_ACTOR_POS;
    /* A bullet's actor is not given its `pos` until the batch is committed. */
    if (p->bullet && bk_is_in(operand, BK_SPACE_SELF) && axis < 2)
        bk_add_step(p, BK_BATCH_BULLET, 0, in, BK_BULLET_X + axis, 0);
    else
        bk_add_step(p, BK_BATCH_OWN, 0, in, operand, 0);
    hold(p, w, operand, in, false);
    return in;
}

static uint32_t value_of(bk_planner *p, bk_batch_way *w, uint32_t operand) {
    uint32_t in = copied_value(p, w, operand);
    p->stuck |= in == THE_BULLET;
    return in;
}

/* Gives a word the result of a new step. */
static void compute(bk_planner *p, bk_batch_way *w, uint32_t to, bk_batch_op op, uint32_t n,
                    uint32_t b, uint32_t c) {
    hold(p, w, to, bk_add_step(p, op, n, new_register(p, w), b, c)->a, true);
}

static void assign(bk_planner *p, bk_batch_way *w, uint32_t to, uint32_t in) {
    if (is_own(p, to)) {
        hold(p, w, to, in, true);
        return;
    }
    p->stuck |= in == THE_BULLET || BK_SPACE_OF(to) > BK_SPACE_GLOBAL;
    bk_add_step(p, BK_BATCH_FOLD, BK_OP_MOVE, to, in, 0);
}

/* A shared word can only be folded into, as in `total += x`. */
static void plan_arithmetic(bk_planner *p, bk_batch_way *w, const bk_instruction *in, bk_opcode op,
                            uint32_t c) {
    if (is_own(p, in->a)) {
        compute(p, w, in->a, BK_BATCH_ARITHMETIC, op, value_of(p, w, in->b), c);
        return;
    }
    p->stuck |= in->a != in->b || bk_divides(op) || BK_SPACE_OF(in->a) > BK_SPACE_GLOBAL;
    bk_add_step(p, BK_BATCH_FOLD, op, in->a, c, 0);
}

static void plan_maths(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    uint32_t arguments[2] = {0, 0}, results = 0;
    const unsigned char *words = bk_native_words[BK_N_OF(in)];
    p->stuck |= words[0] > 8 || words[1] > 4;
    for (uint32_t i = 0; i < words[0] && !p->stuck; i++)
        arguments[i / 4] |= value_of(p, w, bk_operand_after(in->b, i)) << i % 4 * 8;
    for (uint32_t i = 0; i < words[1] && !p->stuck; i++) results |= new_register(p, w) << i * 8;
    bk_add_step(p, BK_BATCH_NATIVE, BK_N_OF(in), results, arguments[0], arguments[1]);
    for (uint32_t i = 0; i < words[1] && !p->stuck; i++)
        assign(p, w, bk_operand_after(in->a, i), results >> i * 8 & 0xFFU);
}

static uint32_t calculated(bk_planner *p, bk_batch_way *w, bk_opcode op, uint32_t b, uint32_t c) {
    return bk_add_step(p, BK_BATCH_ARITHMETIC, op, new_register(p, w), b, c)->a;
}

/* Members for which the test `op` of a and b does not hold drop out. */
static void require(bk_planner *p, uint32_t op, uint32_t a, uint32_t b) {
    bk_add_step(p, BK_BATCH_TEST, op, a, b, p->count + 2);
    bk_add_step(p, BK_BATCH_DROP_OUT, 0, 0, 0, 0);
}

/* The number that a word is known to hold, if it is under a limit. */
static uint32_t known_number(bk_planner *p, bk_batch_way *w, uint32_t operand, uint32_t limit) {
    uint32_t index = BK_BATCH_REGISTERS - 1 - value_of(p, w, operand);
    p->stuck |= index >= p->shared_count || p->shared[index].op != BK_BATCH_NUMBER ||
                p->shared[index].b >= limit;
    return p->stuck ? 0 : p->shared[index].b;
}

/* Which of its bullet's values a native reads or changes. */
static uint32_t value_named(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    const uint32_t operand = bk_operand_after(in->b, 1);
    switch (BK_N_OF(in)) {
    case BK_NATIVE_bullet_vanish: return 0;
    case BK_NATIVE_bullet_get: return known_number(p, w, operand, BK_BULLET_AGE + 1);
    case BK_NATIVE_bullet_set:
    case BK_NATIVE_bullet_change_to:
    case BK_NATIVE_bullet_change_by: return known_number(p, w, operand, BK_BULLET_AGE);
    case BK_NATIVE_variable_get:
    case BK_NATIVE_variable_set:
        return BK_VALUE_VARIABLES + known_number(p, w, operand, BK_MAX_SPACE_WORDS);
    case BK_NATIVE_extra_get: {
        const uint32_t value = known_number(p, w, operand, BK_VALUE_POINTS);
        /* The velocity follows from other values. */
        p->stuck |= value < BK_VALUE_VELOCITY || (value < BK_VALUE_EXTRAS && w->setting_count);
        return value;
    }
    default: p->stuck = true; return 0;
    }
}

/* It reads the column even where the value has been set, to drop out if the kind lacks one. */
static uint32_t bullet_value(bk_planner *p, bk_batch_way *w, uint32_t value) {
    const uint32_t stored = bk_add_step(p, BK_BATCH_BULLET, 0, new_register(p, w), value, 0)->a;
    for (uint32_t i = w->setting_count; i--;) {
        if (w->settings[i].value != value) continue;
        const uint32_t given = w->settings[i].in;
        if (value < BK_BULLET_SPEED || value > BK_BULLET_DRIFT_Y) return given;
        const uint32_t capped = calculated(p, w, BK_OP_MIN, given, number(p, BK_SPEED_LIMIT));
        return calculated(p, w, BK_OP_MAX, capped, number(p, (uint32_t)-BK_SPEED_LIMIT));
    }
    return stored;
}

static void plan_bullet_native(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    uint32_t native = BK_N_OF(in), arguments[2] = {0, 0};
    const uint32_t value = value_named(p, w, in);
    p->stuck |= copied_value(p, w, in->b) != THE_BULLET;
    if (p->stuck) return;
    if (bk_native_words[native][1]) {
        assign(p, w, in->a, bullet_value(p, w, value));
        return;
    }
    for (uint32_t i = 2; i < bk_native_words[native][0]; i++)
        arguments[i - 2] = value_of(p, w, bk_operand_after(in->b, i));
    bk_add_step(p, BK_BATCH_CHANGE, native, value, arguments[0], arguments[1]);
    if (native != BK_NATIVE_bullet_set && native != BK_NATIVE_variable_set) return;
    p->stuck |= w->setting_count == BK_MOST_SETTINGS;
    if (!p->stuck) w->settings[w->setting_count++] = (bk_batch_setting){value, arguments[0]};
}

static void require_index(bk_planner *p, uint32_t index, uint32_t length) {
    require(p, BK_OP_JUMP_LE, number(p, 0), index);
    require(p, BK_OP_JUMP_LT, index, length);
}

static void plan_index(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    uint32_t index = value_of(p, w, in->b);
    require_index(p, index, value_of(p, w, in->c));
    if (BK_N_OF(in) != 1) index = calculated(p, w, BK_OP_MUL, index, number(p, BK_N_OF(in)));
    compute(p, w, in->a, BK_BATCH_ARITHMETIC, BK_OP_ADD, value_of(p, w, in->a), index);
}

static void plan_constants(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    const uint32_t address = value_of(p, w, in->b);
    for (uint32_t i = 0; i < BK_N_OF(in) && !p->stuck; i++)
        compute(p, w, bk_operand_after(in->a, i), BK_BATCH_ELEMENT, 0, address,
                BK_OPERAND(BK_SPACE_CONST, in->c + i));
}

/* The step's n is the array's length, for may_be_seen. */
static void plan_element(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    const uint32_t index = value_of(p, w, in->c);
    p->stuck |= !bk_is_in(in->b, BK_SPACE_GLOBAL);
    require_index(p, index, number(p, BK_N_OF(in)));
    compute(p, w, in->a, BK_BATCH_ELEMENT, BK_N_OF(in), index, in->b);
}

static void plan_fields(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    bool first = (uint32_t)BK_OPCODE_OF(in) == BK_OP_GET_FIRST;
    uint32_t handle = first ? 0 : value_of(p, w, in->b);
    for (uint32_t i = 0; i < BK_N_OF(in) && !p->stuck; i++)
        compute(p, w, bk_operand_after(in->a, i), first ? BK_BATCH_FIRST : BK_BATCH_FIELD, 0,
                first ? in->b + i : handle, first ? in->c : in->c + i);
}

/* A FIELD that is not next to its LOAD. Its step is only there to drop out if the actor is gone. */
static void plan_address(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    const uint32_t handle = value_of(p, w, in->b);
    bk_add_step(p, BK_BATCH_FIELD, 0, new_register(p, w), handle, BK_ACTOR_HANDLE);
    hold(p, w, in->a, handle, true);
    p->stuck |= !in->c;
    if (!p->stuck) find_word(w, in->a)->field = in->c;
}

static void plan_load(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    const bk_held_word *held = find_word(w, in->b);
    const bk_held_word address = held ? *held : (bk_held_word){0};
    p->stuck |= !address.field;
    for (uint32_t i = 0; i < BK_N_OF(in) && !p->stuck; i++)
        compute(p, w, bk_operand_after(in->a, i), BK_BATCH_FIELD, 0, address.in,
                address.field + in->c + i);
}

void bk_plan_move(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    uint32_t op = BK_OPCODE_OF(in);
    switch (op) {
    case BK_OP_NOP: break;
    case BK_OP_SPEND: bk_add_step(p, BK_BATCH_SPEND, 0, 0, 0, 0); break;
    case BK_OP_MARK:
        p->stuck |= p->is_loop;
        bk_add_step(p, BK_BATCH_MARK, 0, 0, 0, 0);
        break;
    case BK_OP_CHECK:
        require(p, BK_OP_JUMP_LE, number(p, in->b), value_of(p, w, in->a));
        require(p, BK_OP_JUMP_LE, value_of(p, w, in->a), number(p, in->c));
        break;
    case BK_OP_MOVE_K: assign(p, w, in->a, number(p, in->b)); break;
    case BK_OP_NOW: assign(p, w, in->a, shared_value(p, BK_BATCH_NOW, 0, 0)); break;
    case BK_OP_COUNT: assign(p, w, in->a, shared_value(p, BK_BATCH_COUNT, 0, in->c)); break;
    case BK_OP_MOVE:
    case BK_OP_COPY:
    case BK_OP_ZERO:
        for (uint32_t i = 0; i < (op == BK_OP_MOVE ? 1 : BK_N_OF(in)) && !p->stuck; i++)
            assign(p, w, bk_operand_after(in->a, i),
                   op == BK_OP_ZERO ? number(p, 0)
                                    : copied_value(p, w, bk_operand_after(in->b, i)));
        break;
    case BK_OP_ADD_K: plan_arithmetic(p, w, in, BK_OP_ADD, number(p, in->c)); break;
    case BK_OP_MUL_K: plan_arithmetic(p, w, in, BK_OP_MUL, number(p, in->c)); break;
    case BK_OP_DIV_K:
    case BK_OP_MOD_K:
        compute(p, w, in->a, BK_BATCH_DIVIDE, op == BK_OP_MOD_K, value_of(p, w, in->b), in->c);
        break;
    case BK_OP_FIRST: compute(p, w, in->a, BK_BATCH_FIRST, 0, BK_ACTOR_HANDLE, in->c); break;
    case BK_OP_FIELD: plan_address(p, w, in); break;
    case BK_OP_LOAD: plan_load(p, w, in); break;
    case BK_OP_INDEX: plan_index(p, w, in); break;
    case BK_OP_LOAD_CONST: plan_constants(p, w, in); break;
    case BK_OP_GET_ELEMENT: plan_element(p, w, in); break;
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
            p->stuck = true;
        break;
    }
}

bk_instruction *bk_plan_test(bk_planner *p, bk_batch_way *w, const bk_instruction *in) {
    uint32_t op = BK_OPCODE_OF(in);
    static const struct {
        uint32_t fused, plain;
    } tests[] = {{BK_OP_JUMP_EQ_K, BK_OP_JUMP_EQ},
                 {BK_OP_JUMP_NE_K, BK_OP_JUMP_NE},
                 {BK_OP_JUMP_LT_K, BK_OP_JUMP_LT},
                 {BK_OP_JUMP_GT_K, BK_OP_JUMP_LT}};
    if (op == BK_OP_FOR) {
        compute(p, w, in->a, BK_BATCH_ARITHMETIC, BK_OP_ADD, value_of(p, w, in->a), number(p, 1));
        bk_add_step(p, BK_BATCH_SPEND, 0, 0, 0, 0);
        op = BK_OP_JUMP_LT;
    }
    if (op == BK_OP_JUMP_LIVE || op == BK_OP_JUMP_GONE) {
        uint32_t handle = value_of(p, w, in->a);
        uint32_t lives =
            bk_add_step(p, BK_BATCH_LIVES, 0, new_register(p, w), handle, BK_ACTOR_HANDLE)->a;
        op = op == BK_OP_JUMP_LIVE ? BK_OP_JUMP_NE : BK_OP_JUMP_EQ;
        return bk_add_step(p, BK_BATCH_TEST, op, lives, number(p, 0), 0);
    }
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (op != tests[i].fused && op != tests[i].plain) continue;
        uint32_t a = value_of(p, w, in->a);
        uint32_t b = op == tests[i].fused ? number(p, in->b) : value_of(p, w, in->b);
        bool swapped = op == BK_OP_JUMP_GT_K;
        return bk_add_step(p, BK_BATCH_TEST, tests[i].plain, swapped ? b : a, swapped ? a : b, 0);
    }
    if (op != BK_OP_JUMP_LE) return NULL;
    uint32_t a = value_of(p, w, in->a);
    return bk_add_step(p, BK_BATCH_TEST, op, a, value_of(p, w, in->b), 0);
}

void bk_plan_wait(bk_planner *p, bk_batch_way *w, uint32_t index) {
    const bk_routine_move *move = &p->o->moves[index];
    bool polls = bk_op_of(move) == BK_OP_POLL;
    uint32_t frames = polls ? 0 : value_of(p, w, move->in.a);
    int32_t constant = 0;
    if (!polls && !(bk_constant_at(p->o, move->in.a, &constant) && constant > 0))
        require(p, BK_OP_JUMP_LT, number(p, 0), frames);
    for (const bk_held_word *word = w->words; word < w->words + w->word_count; word++) {
        if (!word->written || bk_is_dead_before(p->o, index, (bk_words){word->operand, 1}))
            continue;
        p->stuck |= word->in == THE_BULLET || word->field;
        bk_add_step(p, BK_BATCH_KEEP, 0, word->operand, word->in, 0);
    }
    bk_add_step(p, BK_BATCH_SLEEP, polls, frames, move->pc + 1, 0);
}
