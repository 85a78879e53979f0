/* The instructions that move, load and check values, on abstract words. */
#include "check/intervals/interpreter.h"

enum { MAX_TABLE_READS = 4096 };

typedef bk_abstract_step step;

static void give(const step *s, uint32_t word, bk_abstract_word value) {
    bk_write_operand(s, s->in->a, word, value);
}

static bool give_set(const step *s, bk_interval set) {
    if (!bk_interval_is_empty(set)) give(s, 0, bk_calculated_in(set));
    return !bk_interval_is_empty(set);
}

static bk_abstract_word address_in(uint64_t handles, uint32_t name) {
    bk_abstract_word address = bk_word_in((bk_interval){0, 0, 0, handles});
    address.use = BK_HOLDS_ADDRESS;
    address.name = name;
    return address;
}

static bool find_field(const step *s) {
    bk_abstract_word handle = bk_read_handle(s, s->in->b);
    uint64_t living = handle.set.small & ~(uint64_t)1;
    bk_note_operand(s, handle.set, handle.set.small & 1);
    if (!living) return false;
    bk_narrow_handle(s, handle, living);
    give(s, 0, address_in(living, handle.name));
    return true;
}

static bool add_index(const step *s) {
    bk_abstract_word base = bk_read_named(s, s->in->a, 0), index = bk_read_named(s, s->in->b, 0);
    bk_interval limit = bk_read_set(s, s->in->c, 0), plain = base.set;
    bk_note_operand(s, index.set, index.set.low < 0 || index.set.high >= limit.low);
    if (limit.high <= 0) return false;
    index.set = bk_interval_cut(index.set, 0, limit.high - 1);
    if (bk_interval_is_empty(index.set)) return false;
    bk_narrow(s->interp, s->state, index);
    if (base.use == BK_HOLDS_ADDRESS) plain.small = UINT64_MAX;
    bk_interval size = bk_interval_one((int32_t)BK_N_OF(s->in));
    bk_interval sum =
        bk_interval_apply(BK_OP_ADD, plain, bk_interval_apply(BK_OP_MUL, index.set, size));
    if (base.use != BK_HOLDS_ADDRESS) return give_set(s, sum); /* into the constants */
    sum.small = base.set.small;
    base.set = sum;
    give(s, 0, base);
    return true;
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

/* All the words that a LOAD or STORE may reach: `at` in each of the `owners`. */
typedef struct reach {
    bk_abstract_place first;
    uint64_t owners;
    places at;
    bool is_one;
} reach;

static reach reach_of(const step *s, uint32_t operand) {
    const bk_word_access *access = &s->interp->code->accesses[s->pc];
    bk_abstract_word address = bk_read_named(s, operand, 0);
    reach r = {.first = {access->space, access->offset, s->visit->self, 0},
               .at = places_of(address.set, (int64_t)(access->places - 1) * access->stride)};
    r.is_one = r.at.first == r.at.last;
    if (access->space != BK_SPACE_SELF) return r;
    r.first.name = bk_local_at(s->state, BK_FRAME_SELF)->name;
    if (!access->through_handle) return r;
    r.first.name = address.use == BK_HOLDS_ADDRESS ? address.name : 0;
    r.owners = bk_living(s->interp, s->state, address.set.small, access->kinds);
    r.first.owner = bk_next_abstract_actor(s->interp, &r.owners);
    r.is_one &= !r.owners;
    return r;
}

static bk_abstract_word load_word(const step *s, reach r, uint32_t word) {
    bk_abstract_word value = bk_empty_word;
    for (bk_abstract_place place = r.first; place.owner;
         place.owner = bk_next_abstract_actor(s->interp, &r.owners)) {
        for (int64_t at = r.at.first; at <= r.at.last; at += r.at.step) {
            place.offset = r.first.offset + (uint32_t)at + word;
            bk_abstract_word one = bk_read_place(s, place, r.is_one);
            value = bk_join_words(&value, &one);
        }
    }
    return value;
}

static void load(const step *s) {
    reach r = reach_of(s, s->in->b);
    for (uint32_t word = 0; word < BK_N_OF(s->in); word++) give(s, word, load_word(s, r, word));
}

static void store(const step *s) {
    reach r = reach_of(s, s->in->a);
    for (bk_abstract_place place = r.first; place.owner;
         place.owner = bk_next_abstract_actor(s->interp, &r.owners)) {
        for (uint32_t word = 0; word < BK_N_OF(s->in); word++) {
            bk_abstract_word value = bk_read_named(s, s->in->b, word);
            for (int64_t at = r.at.first; at <= r.at.last; at += r.at.step) {
                place.offset = r.first.offset + (uint32_t)at + word;
                bk_write_place(s, place, value, r.is_one);
            }
        }
    }
}

static bool load_constants(const step *s) {
    bk_interval address = bk_read_set(s, s->in->b, 0);
    const bk_code_facts *code = s->interp->code;
    int64_t end = bk_count_of(code->image, BK_SECTION_CONSTANTS);
    places at = places_of(address, end - s->in->c - BK_N_OF(s->in));
    bool few = (at.last - at.first) / at.step < MAX_TABLE_READS;
    for (uint32_t word = 0; word < BK_N_OF(s->in); word++) {
        bk_abstract_word value = few ? bk_empty_word : bk_word_in(bk_interval_any());
        for (int64_t place = at.first; few && place <= at.last; place += at.step) {
            bk_abstract_word one =
                bk_constant_word(s->interp, code->constants[place + s->in->c + word]);
            value = bk_join_words(&value, &one);
        }
        give(s, word, value);
    }
    return true;
}

/* Each table that an operand may be goes on apart, so that its length stays with its elements. */
static void for_each_table(const step *s, uint32_t operand, bool (*run)(const step *s)) {
    bk_abstract_word table = bk_read_named(s, operand, 0), one = table;
    if (!(table.tables & (table.tables - 1))) {
        if (run(s)) bk_interp_go_on(s, s->state);
        return;
    }
    for (uint32_t i = 0; i < s->interp->table_count; i++) {
        one.tables = table.tables & 1U << i;
        one.set = bk_interval_one(s->interp->tables[i]);
        if (!one.tables || !bk_interval_has(table.set, one.set.low)) continue;
        step own = bk_fork_step(s);
        bk_narrow(s->interp, own.state, one);
        if (run(&own)) bk_interp_go_on(s, own.state);
    }
}

/* A handle that passes is its own result. One of another kind goes on apart, and gives `none`. */
static void keep_living(const step *s) {
    bk_abstract_word handle = bk_read_handle(s, s->in->b);
    uint64_t all = handle.set.small;
    uint64_t passing =
        bk_living(s->interp, s->state, all, bk_kinds_of_operand(s->in->c)) | (all & 1);
    if (all & ~passing) {
        step other = bk_fork_step(s);
        bk_narrow_handle(&other, handle, all & ~passing);
        give(&other, 0, bk_handle_in(1));
        bk_interp_go_on(s, other.state);
    }
    if (!passing) return;
    give(s, 0, bk_narrow_handle(s, handle, passing));
    bk_interp_go_on(s, s->state);
}

static uint64_t living_of_operand(const step *s) {
    return bk_living(s->interp, s->state, UINT64_MAX, bk_kinds_of_operand(s->in->c));
}

/* If they are all in one abstract actor, it is a copy of its count, which a test then narrows. */
static bk_abstract_word count_living(const step *s) {
    uint64_t handles = living_of_operand(s), all = handles;
    bk_interval count = bk_interval_one(0);
    for (const bk_abstract_actor *abstract;
         (abstract = bk_next_abstract_actor(s->interp, &handles));) {
        uint32_t index = abstract->first_word + BK_ABSTRACT_COUNT;
        bk_abstract_word own = *bk_word_at(s->state->shared, index);
        count = bk_interval_apply(BK_OP_ADD, count, own.set);
        if (abstract->handles != all) continue;
        if (!own.name) own.name = ++s->interp->last_name;
        bk_set_word(s->interp->scratch, s->state->shared, index, own);
        own.home = index + 1;
        return own;
    }
    return bk_calculated_in(count);
}

static void find_first(const step *s) {
    uint64_t living = living_of_operand(s);
    bk_abstract_word count = count_living(s), zero = count;
    if (count.set.low <= 0) {
        step none = bk_fork_step(s);
        zero.set = bk_interval_one(0);
        bk_narrow(s->interp, none.state, zero);
        give(&none, 0, bk_handle_in(1));
        bk_interp_go_on(s, none.state);
    }
    if (!living) return;
    count.set = bk_interval_cut(count.set, 1, INT32_MAX);
    bk_narrow(s->interp, s->state, count);
    give(s, 0, bk_handle_in(living));
    bk_interp_go_on(s, s->state);
}

static bool pick(const step *s) {
    bk_interval picks = bk_interval_none();
    bool sure = false;
    for (uint32_t i = 0; i < BK_N_OF(s->in); i++) {
        bk_interval weight = bk_read_set(s, s->in->b, i);
        if (weight.high > 0) picks = bk_interval_join(picks, bk_interval_one((int32_t)i));
        sure |= weight.low > 0;
    }
    return give_set(s, sure ? picks : bk_interval_join(picks, bk_interval_one(-1)));
}

static bool check_range(const step *s) {
    bk_abstract_word value = bk_read_named(s, s->in->a, 0);
    value.floor = (int32_t)s->in->b;
    value.ceiling = (int32_t)s->in->c;
    bk_note_operand(s, value.set, value.set.low < value.floor || value.set.high > value.ceiling);
    value.set = bk_interval_cut(value.set, value.floor, value.ceiling);
    if (bk_interval_is_empty(value.set)) return false;
    bk_narrow(s->interp, s->state, value);
    return true;
}

static void give_anything(const step *s, uint32_t first) {
    for (uint32_t i = first; i < s->interp->code->operands[s->pc].written.count; i++)
        give(s, i, bk_word_in(bk_interval_any()));
}

static void compute_words(const step *s) {
    const bk_instruction *in = s->in;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_MOVE: give(s, 0, bk_read_named(s, in->b, 0)); break;
    case BK_OP_COPY:
        for (uint32_t i = 0; i < BK_N_OF(in); i++) give(s, i, bk_read_named(s, in->b, i));
        break;
    case BK_OP_ZERO:
        for (uint32_t i = 0; i < BK_N_OF(in); i++) give(s, i, bk_constant_word(s->interp, 0));
        break;
    case BK_OP_ADDRESS: give(s, 0, address_in(0, 0)); break;
    case BK_OP_LOAD: load(s); break;
    case BK_OP_STORE: store(s); break;
    case BK_OP_COUNT: give(s, 0, count_living(s)); break;
    case BK_OP_NEXT:
        give(s, 0, bk_handle_in(living_of_operand(s) | 1));
        give_anything(s, 1);
        break;
    case BK_OP_ASK:
        for (uint32_t i = 0; i < in->b; i++) give(s, i, bk_any_word_of(s->interp, in->c, i));
        break;
    case BK_OP_FIRE:
    case BK_OP_SHOOT:
        bk_interp_note_shot(s);
        give_anything(s, 0);
        break;
    case BK_OP_EMIT:
    case BK_OP_DRAW: give_anything(s, 0); break;
    default:
        if (bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_PURE))
            give_anything(s, 0);
        else
            bk_interp_give_up(s->interp);
    }
}

/* A timer's interval is of the most that it has left: any number of frames may pass. One that would
 * run out past the last frame has BK_NEVER left, which may be more than it was given. */
static bk_interval frames_left_of(bk_interval frames) {
    enum { LONGEST_TIMER = 1 << 30 };
    if (frames.high > LONGEST_TIMER) return bk_interval_of(0, BK_NEVER);
    return bk_interval_of(0, frames.high > 0 ? frames.high : 0);
}

/* False if it cannot go on. */
static bool compute(const step *s) {
    switch (BK_OPCODE_OF(s->in)) {
    case BK_OP_CHECK: return check_range(s);
    case BK_OP_FIELD:
    case BK_OP_LOOK_FIELD: return find_field(s);
    case BK_OP_RUNNING: return give_set(s, bk_interval_of(0, 1));
    case BK_OP_PICK: return pick(s);
    case BK_OP_TIMER_START:
    case BK_OP_TIMER_LEFT: return give_set(s, frames_left_of(bk_read_set(s, s->in->b, 0)));
    case BK_OP_NOW:
        return give_set(s, bk_interval_of(s->interp->runner->machine->world->now, INT32_MAX));
    case BK_OP_RANDOM: {
        bk_interval last = bk_read_set(s, s->in->b, 0);
        return give_set(s, last.low < 0 ? bk_interval_any() : bk_interval_of(0, last.high));
    }
    case BK_OP_FAULT: bk_note_operand(s, bk_interval_none(), true); return false;
    default: compute_words(s); return true;
    }
}

void bk_interp_compute(const step *s) {
    switch (BK_OPCODE_OF(s->in)) {
    case BK_OP_LIVE: keep_living(s); break;
    case BK_OP_FIRST: find_first(s); break;
    case BK_OP_LOAD_CONST: for_each_table(s, s->in->b, load_constants); break;
    case BK_OP_INDEX: for_each_table(s, s->in->a, add_index); break;
    default:
        if (compute(s)) bk_interp_go_on(s, s->state);
    }
}
