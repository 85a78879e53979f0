/* The instructions that only work on values, on intervals. */
#include "check/intervals/interpreter.h"

#include "runtime/fixed.h"
#include "runtime/natives.h"

enum { MAX_ARGUMENTS = 8, MAX_TABLE_READS = 4096 };

typedef struct step {
    bk_interpreter *interp;
    const bk_abstract_actor *self;
    bk_abstract_state *state;
    const bk_instruction *in;
} step;

static bk_interval get(const step *s, uint32_t operand, uint32_t word) {
    return bk_interp_read(s->interp, s->self, s->state, operand, word);
}

static bool give(const step *s, uint32_t word, bk_interval value) {
    bk_interp_write(s->interp, s->self, s->state, s->in->a, word, value);
    return !bk_interval_is_empty(value);
}

static bk_interval variable_of(const step *s, const bk_abstract_actor *abstract, uint32_t word) {
    return bk_interval_at(s->state->shared, abstract->first_word + word);
}

static bk_interval address_in(uint64_t handles) {
    return (bk_interval){0, 0, 0, handles};
}

static bool add_index(const step *s) {
    bk_interval base = get(s, s->in->a, 0), limit = get(s, s->in->c, 0);
    if (limit.high <= 0) return false;
    bk_interval index = bk_interval_cut(get(s, s->in->b, 0), 0, limit.high - 1);
    if (bk_interval_is_empty(index)) return false;
    bk_interval offset =
        bk_interval_apply(BK_OP_MUL, index, bk_interval_one((int32_t)BK_N_OF(s->in)));
    bk_interval plain = base;
    plain.small = UINT64_MAX;
    bk_interval sum = bk_interval_apply(BK_OP_ADD, plain, offset);
    sum.small = base.small;
    return give(s, 0, sum);
}

/* The offsets that an address may have, as a loop wants them. */
typedef struct places {
    int64_t first, last, step;
} places;

static places places_of(bk_interval address, int64_t last) {
    bool sane = address.low >= 0;
    return (places){sane ? address.low : 0, address.high < last ? address.high : last,
                    sane && address.step ? address.step : 1};
}

static places places_in_variable(const bk_word_access *access, bk_interval address) {
    return places_of(address, (int64_t)(access->places - 1) * access->stride);
}

static uint64_t owners(const step *s, const bk_word_access *access, bk_interval address) {
    bool own = !access->through_handle;
    return own ? s->self->handles : bk_living(s->interp, s->state, address.small, access->kinds);
}

static bk_interval load_from(const step *s, const bk_abstract_actor *abstract,
                             const bk_word_access *access, places at, uint32_t word) {
    bk_interval value = bk_interval_none();
    for (int64_t place = at.first; place <= at.last; place += at.step) {
        uint32_t operand = BK_OPERAND(access->space, access->offset + (uint32_t)place);
        value =
            bk_interval_join(value, bk_interp_read(s->interp, abstract, s->state, operand, word));
    }
    return value;
}

static void load(const step *s, const bk_word_access *access) {
    bk_interval address = get(s, s->in->b, 0);
    places at = places_in_variable(access, address);
    for (uint32_t word = 0; word < BK_N_OF(s->in); word++) {
        bk_interval value = bk_interval_none();
        uint64_t handles = access->space == BK_SPACE_SELF ? owners(s, access, address) : 0;
        if (access->space != BK_SPACE_SELF) value = load_from(s, s->self, access, at, word);
        for (const bk_abstract_actor *abstract;
             (abstract = bk_next_abstract_actor(s->interp, &handles));)
            value = bk_interval_join(value, load_from(s, abstract, access, at, word));
        give(s, word, value);
    }
}

static void store_into(const step *s, const bk_abstract_actor *abstract,
                       const bk_word_access *access, places at, bool surely) {
    for (uint32_t word = 0; word < BK_N_OF(s->in); word++) {
        bk_interval value = get(s, s->in->b, word);
        for (int64_t place = at.first; place <= at.last; place += at.step) {
            uint32_t operand = BK_OPERAND(access->space, access->offset + (uint32_t)place);
            bk_interval old = surely && at.first == at.last
                                  ? value
                                  : bk_interp_read(s->interp, abstract, s->state, operand, word);
            bk_interp_write(s->interp, abstract, s->state, operand, word,
                            bk_interval_join(old, value));
        }
    }
}

static void store(const step *s, const bk_word_access *access) {
    bk_interval address = get(s, s->in->a, 0);
    places at = places_in_variable(access, address);
    uint64_t all = access->space == BK_SPACE_SELF ? owners(s, access, address) : 0, handles = all;
    if (access->space != BK_SPACE_SELF) store_into(s, s->self, access, at, true);
    for (const bk_abstract_actor *abstract;
         (abstract = bk_next_abstract_actor(s->interp, &handles));)
        store_into(s, abstract, access, at, abstract->handles == all);
}

static void load_constants(const step *s) {
    const bk_code_facts *code = s->interp->code;
    int64_t end = bk_count_of(code->image, BK_SECTION_CONSTANTS);
    places at = places_of(get(s, s->in->b, 0), end - s->in->c - BK_N_OF(s->in));
    bool few = (at.last - at.first) / at.step < MAX_TABLE_READS;
    for (uint32_t word = 0; word < BK_N_OF(s->in); word++) {
        bk_interval value = few ? bk_interval_none() : bk_interval_any();
        for (int64_t place = at.first; few && place <= at.last; place += at.step)
            value =
                bk_interval_join(value, bk_interval_one(code->constants[place + s->in->c + word]));
        give(s, word, value);
    }
}

/* For a native that only rises or only falls along each argument, or whose arguments are known. */
static bool run_at_corners(const step *s, bk_native native, const bk_interval *args) {
    uint32_t count = bk_native_words[native][0], results = bk_native_words[native][1];
    bk_interval values[BK_MAX_NATIVE_RESULT];
    for (uint32_t i = 0; i < results; i++) values[i] = bk_interval_none();
    for (uint32_t corner = 0; corner < 1U << count; corner++) {
        int32_t words[MAX_ARGUMENTS], result[BK_MAX_NATIVE_RESULT];
        for (uint32_t i = 0; i < count; i++)
            words[i] = corner >> i & 1 ? args[i].low : args[i].high;
        if (!bk_math_native(native, words, result)) return false;
        for (uint32_t i = 0; i < results; i++)
            values[i] = bk_interval_join(values[i], bk_interval_one(result[i]));
    }
    for (uint32_t i = 0; i < results; i++)
        give(s, i, bk_interval_of(values[i].low, values[i].high));
    return true;
}

static bk_interval any_result(bk_native native) {
    switch (native) {
    case BK_NATIVE_sin:
    case BK_NATIVE_cos: return bk_interval_of(-BK_ONE, BK_ONE);
    case BK_NATIVE_shorter: return bk_interval_of(0, 1);
    case BK_NATIVE_length:
    case BK_NATIVE_count_bullets:
    case BK_NATIVE_hits:
    case BK_NATIVE_absorb:
    case BK_NATIVE_grazes: return bk_interval_of(0, INT32_MAX);
    default: return bk_interval_any();
    }
}

static bool run_native(const step *s) {
    bk_native native = (bk_native)BK_N_OF(s->in);
    if ((int)native < BK_FIRST_BULLET_NATIVE) {
        bk_interval args[MAX_ARGUMENTS] = {0};
        uint32_t count = bk_native_words[native][0];
        bool known = true;
        for (uint32_t i = 0; i < count; i++) {
            args[i] = get(s, s->in->b, i);
            known &= bk_interval_is_one(args[i]);
        }
        bool rounds = native == BK_NATIVE_sqrt || native == BK_NATIVE_floor ||
                      native == BK_NATIVE_ceil || native == BK_NATIVE_round ||
                      native == BK_NATIVE_truncate;
        bool divides = native == BK_NATIVE_ratio || native == BK_NATIVE_mul_div;
        if (known || rounds || (divides && args[count - 1].low > 0))
            return run_at_corners(s, native, args);
    }
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++) give(s, i, any_result(native));
    return true;
}

static bool keep_living(const step *s) {
    bk_kinds kinds = bk_kinds_of_operand(s->in->c);
    uint64_t all = get(s, s->in->b, 0).small, handles = all;
    uint64_t living = bk_living(s->interp, s->state, all, kinds);
    bool none = (all & ~living) != 0;
    for (const bk_abstract_actor *abstract;
         (abstract = bk_next_abstract_actor(s->interp, &handles));)
        none |= variable_of(s, abstract, BK_ABSTRACT_DIED).high > 0;
    return give(s, 0, bk_interval_of_set(living | none));
}

static bk_interval count_living(const step *s) {
    uint64_t handles = bk_living(s->interp, s->state, UINT64_MAX, bk_kinds_of_operand(s->in->c));
    bk_interval count = bk_interval_one(0);
    for (const bk_abstract_actor *abstract;
         (abstract = bk_next_abstract_actor(s->interp, &handles));)
        count = bk_interval_apply(BK_OP_ADD, count, variable_of(s, abstract, BK_ABSTRACT_COUNT));
    return count;
}

static bool find_living(const step *s, bool may_be_none) {
    uint64_t handles = bk_living(s->interp, s->state, UINT64_MAX, bk_kinds_of_operand(s->in->c));
    return give(s, 0, bk_interval_of_set(handles | may_be_none));
}

static bool pick(const step *s) {
    bk_interval picks = bk_interval_none();
    bool sure = false;
    for (uint32_t i = 0; i < BK_N_OF(s->in); i++) {
        bk_interval weight = get(s, s->in->b, i);
        if (weight.high > 0) picks = bk_interval_join(picks, bk_interval_one((int32_t)i));
        sure |= weight.low > 0;
    }
    return give(s, 0, sure ? picks : bk_interval_join(picks, bk_interval_one(-1)));
}

static bool check_range(const step *s) {
    bk_interval value = bk_interval_cut(get(s, s->in->a, 0), (int32_t)s->in->b, (int32_t)s->in->c);
    return give(s, 0, value);
}

static bool compute_words(const step *s, uint32_t pc) {
    const bk_instruction *in = s->in;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_COPY:
        for (uint32_t i = 0; i < BK_N_OF(in); i++) give(s, i, get(s, in->b, i));
        break;
    case BK_OP_ZERO:
        for (uint32_t i = 0; i < BK_N_OF(in); i++) give(s, i, bk_interval_one(0));
        break;
    case BK_OP_LOAD: load(s, &s->interp->code->accesses[pc]); break;
    case BK_OP_STORE: store(s, &s->interp->code->accesses[pc]); break;
    case BK_OP_LOAD_CONST: load_constants(s); break;
    default:
        for (uint32_t i = 0; i < s->interp->code->operands[pc].written.count; i++)
            give(s, i, bk_interval_any());
    }
    return true;
}

bool bk_interp_compute(bk_interpreter *interp, const bk_abstract_actor *self,
                       bk_abstract_state *state, uint32_t pc) {
    const bk_instruction *in = &interp->code->at[pc];
    const step s = {interp, self, state, in};
    bk_opcode op = BK_OPCODE_OF(in);
    if (bk_is_arithmetic(op))
        return give(&s, 0, bk_interval_apply(op, get(&s, in->b, 0), get(&s, in->c, 0)));
    switch (op) {
    case BK_OP_MOVE: return give(&s, 0, get(&s, in->b, 0));
    case BK_OP_NATIVE: return run_native(&s);
    case BK_OP_CHECK: return check_range(&s);
    case BK_OP_ADDRESS: return give(&s, 0, address_in(0));
    case BK_OP_FIELD: {
        bk_kinds any = {0, interp->code->type_count};
        uint64_t handles = bk_living(interp, state, get(&s, in->b, 0).small, any);
        return handles && give(&s, 0, address_in(handles));
    }
    case BK_OP_INDEX: return add_index(&s);
    case BK_OP_LIVE: return keep_living(&s);
    case BK_OP_FIRST: return find_living(&s, count_living(&s).low <= 0);
    case BK_OP_NEXT: return find_living(&s, true);
    case BK_OP_COUNT: return give(&s, 0, count_living(&s));
    case BK_OP_RUNNING: return give(&s, 0, bk_interval_of(0, 1));
    case BK_OP_PICK: return pick(&s);
    /* A timer's interval is of the most that it has left: any number of frames may pass. */
    case BK_OP_TIMER_START:
        return give(&s, 0, bk_interval_apply(BK_OP_MAX, get(&s, in->b, 0), bk_interval_one(0)));
    case BK_OP_TIMER_LEFT: {
        int32_t most = get(&s, in->b, 0).high;
        return give(&s, 0, bk_interval_of(0, most > 0 ? most : 0));
    }
    case BK_OP_NOW:
        return give(&s, 0, bk_interval_of(interp->runner->machine->world->now, INT32_MAX));
    case BK_OP_RANDOM: {
        bk_interval last = get(&s, in->b, 0);
        return give(&s, 0, last.low < 0 ? bk_interval_any() : bk_interval_of(0, last.high));
    }
    default: return compute_words(&s, pc);
    }
}
