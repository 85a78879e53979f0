/* The instructions that only work on values, on a sketch. */
#include "check/focus/sketch.h"

#include "runtime/arithmetic.h"

enum { MOST_OFFSET = 0xFFFF };

/* NULL for a word that is not kept. `self` is the actor whose variable it would be. */
static int32_t *find_word(const bk_sketcher *k, bk_sketch *s, bk_space space, int32_t self,
                          uint32_t word) {
    if (space == BK_SPACE_FRAME)
        return s->frame + word < s->top ? &s->words[s->frame + word] : NULL;
    if (space == BK_SPACE_GLOBAL)
        return k->global_words[word] ? &s->words[k->global_words[word]] : NULL;
    if (space != BK_SPACE_SELF || bk_sort_of(self) != BK_SORT_ACTOR) return NULL;
    const bk_slot *slot = &k->slots.items[bk_own_bits(self)];
    uint32_t place = word < k->code->types[slot->type].words ? k->field_words[slot->type][word] : 0;
    return place ? &s->words[slot->first_word + place] : NULL;
}

int32_t bk_sketched_word(const bk_sketch_run *run, bk_sketch *s, uint32_t operand, uint32_t word) {
    const bk_sketcher *k = run->sketcher;
    bk_space space = BK_SPACE_OF(operand);
    word += BK_OFFSET_OF(operand);
    if (space == BK_SPACE_CONST) return bk_plain_word(k->code->constants[word]);
    if (space == BK_SPACE_SELF && word == BK_ACTOR_HANDLE) {
        bool is_gone = bk_sort_of(run->self) == BK_SORT_ACTOR &&
                       *bk_slot_in(k, s, bk_own_bits(run->self)) <= 0;
        return is_gone ? 0 : run->self;
    }
    const int32_t *place = find_word(k, s, space, run->self, word);
    return place ? *place : BK_UNKNOWN;
}

/* A counter means something only in the turn and the frame that it is of. */
static void put(int32_t *place, bk_space space, int32_t value) {
    bool lasts = bk_sort_of(value) == BK_SORT_ACTOR || bk_is_plain_word(value);
    if (place) *place = space == BK_SPACE_FRAME || lasts ? value : BK_UNKNOWN;
}

void bk_sketch_word(const bk_sketch_run *run, bk_sketch *s, uint32_t operand, uint32_t word,
                    int32_t value) {
    bk_space space = BK_SPACE_OF(operand);
    put(find_word(run->sketcher, s, space, run->self, BK_OFFSET_OF(operand) + word), space, value);
}

typedef struct step {
    const bk_sketch_run *run;
    bk_sketcher *k;
    bk_sketch *s;
    const bk_instruction *in;
    const bk_instruction_effects *effects;
} step;

static int32_t get(const step *t, uint32_t operand) {
    return bk_sketched_word(t->run, t->s, operand, 0);
}

/* The intervals may know what the sketch does not. */
static bool give(const step *t, int32_t value) {
    bool is_known =
        t->k->live->slice->result_used[t->s->pc] && bk_interval_is_one(t->effects->written);
    bool is_number = bk_is_arithmetic(BK_OPCODE_OF(t->in));
    if (value == BK_UNKNOWN && is_known && is_number)
        value = bk_plain_word(t->effects->written.low);
    bk_sketch_word(t->run, t->s, t->in->a, 0, value);
    return true;
}

static bool is_counter(int32_t word) {
    return bk_sort_of(word) >= BK_SORT_COUNTER && !bk_is_plain_word(word);
}

static int32_t raise_counter(const step *t, int32_t counter, int32_t by) {
    bool is_low =
        bk_sort_of(counter) == BK_SORT_LOW_COUNTER ||
        (t->k->live->slice->result_used[t->s->pc] && t->effects->written.low > -BK_LOW_LIMIT);
    if (!by) return counter;
    return by > 0 && by < BK_LOW_LIMIT && is_low
               ? bk_sorted(BK_SORT_RISEN_COUNTER, bk_own_bits(counter))
               : BK_UNKNOWN;
}

static bool calculate(const step *t, bk_sketch **other) {
    bk_opcode op = BK_OPCODE_OF(t->in);
    int32_t b = get(t, t->in->b), c = get(t, t->in->c);
    if (bk_divides(op) && !c) return false;
    if (!bk_is_plain_word(c)) return give(t, BK_UNKNOWN);
    if (bk_is_plain_word(b)) return give(t, bk_plain_word(bk_calculate(op, b, c)));
    if (op == BK_OP_ADD && is_counter(b)) return give(t, raise_counter(t, b, c));
    if (op != BK_OP_MIN || bk_sort_of(b) != BK_SORT_RISEN_COUNTER) return give(t, BK_UNKNOWN);
    /* It has risen, or else it is at its limit. */
    *other = bk_fork_sketch(t->k, t->s);
    bk_sketch_word(t->run, *other, t->in->a, 0, c);
    return give(t, b);
}

static bool add_index(const step *t) {
    int32_t base = get(t, t->in->a), index = get(t, t->in->b), limit = get(t, t->in->c);
    if (!bk_is_plain_word(index)) return give(t, BK_UNKNOWN);
    if (index < 0 || (bk_is_plain_word(limit) && index >= limit)) return false;
    int64_t offset = (int64_t)index * BK_N_OF(t->in);
    if (bk_is_plain_word(base))
        return give(t, offset < BK_LOW_LIMIT ? bk_plain_word(bk_wrap_add(base, (int32_t)offset))
                                             : BK_UNKNOWN);
    bool fits = bk_sort_of(base) == BK_SORT_ADDRESS &&
                (bk_own_bits(base) & MOST_OFFSET) + offset <= MOST_OFFSET;
    return give(t, fits ? base + (int32_t)offset : BK_UNKNOWN);
}

static bool find_field(const step *t) {
    int32_t handle = get(t, t->in->b);
    if (!handle) return false;
    if (bk_sort_of(handle) == BK_SORT_BACKGROUND) return give(t, handle);
    bool is_followed = bk_sort_of(handle) == BK_SORT_ACTOR;
    return give(t, is_followed ? bk_sorted(BK_SORT_ADDRESS, (bk_own_bits(handle) + 1) << 16)
                               : BK_UNKNOWN);
}

static int32_t *find_addressed(const step *t, int32_t address, uint32_t word) {
    const bk_word_access *access = &t->k->code->accesses[t->s->pc];
    if (bk_sort_of(address) != BK_SORT_ADDRESS) return NULL;
    uint32_t slot = bk_own_bits(address) >> 16, offset = bk_own_bits(address) & MOST_OFFSET;
    if (offset > (access->places - 1) * access->stride) return NULL;
    return find_word(t->k, t->s, access->space,
                     slot ? bk_sorted(BK_SORT_ACTOR, slot - 1) : t->run->self,
                     access->offset + offset + word);
}

static void blur_variable_of(const step *t, int32_t owner) {
    bk_words written = bk_written_at(t->k->code, t->s->pc);
    for (uint32_t i = 0; i < written.count; i++) {
        int32_t *place = find_word(t->k, t->s, BK_SPACE_OF(written.operand), owner,
                                   BK_OFFSET_OF(written.operand) + i);
        if (place) *place = BK_UNKNOWN;
    }
}

static void store(const step *t) {
    const bk_word_access *access = &t->k->code->accesses[t->s->pc];
    int32_t address = get(t, t->in->a);
    if (bk_sort_of(address) == BK_SORT_ADDRESS) {
        for (uint32_t i = 0; i < BK_N_OF(t->in); i++)
            put(find_addressed(t, address, i), access->space,
                bk_sketched_word(t->run, t->s, t->in->b, i));
    } else if (!access->through_handle) {
        blur_variable_of(t, t->run->self);
    } else if (bk_sort_of(address) != BK_SORT_BACKGROUND) {
        for (uint32_t slot = 0; slot < t->k->slots.count; slot++)
            if (bk_is_kind(access->kinds, t->k->slots.items[slot].type))
                blur_variable_of(t, bk_sorted(BK_SORT_ACTOR, slot));
    }
}

static int32_t word_to_copy(const step *t, int32_t address, uint32_t word) {
    const bk_code_facts *code = t->k->code;
    const int32_t *loaded = NULL;
    switch (BK_OPCODE_OF(t->in)) {
    case BK_OP_MOVE:
    case BK_OP_COPY: return bk_sketched_word(t->run, t->s, t->in->b, word);
    case BK_OP_ZERO: return 0;
    case BK_OP_LOAD:
        loaded = find_addressed(t, address, word);
        return loaded ? *loaded : BK_UNKNOWN;
    case BK_OP_LOAD_CONST: {
        uint64_t place = (uint64_t)(uint32_t)address + t->in->c + word;
        bool is_known =
            bk_is_plain_word(address) && place < bk_count_of(code->image, BK_SECTION_CONSTANTS);
        return is_known ? bk_plain_word(code->constants[place]) : BK_UNKNOWN;
    }
    default: return BK_UNKNOWN;
    }
}

static bool copy_words(const step *t) {
    bk_opcode op = BK_OPCODE_OF(t->in);
    int32_t address = op == BK_OP_LOAD || op == BK_OP_LOAD_CONST ? get(t, t->in->b) : 0;
    for (uint32_t i = 0; i < t->k->code->operands[t->s->pc].written.count; i++)
        bk_sketch_word(t->run, t->s, t->in->a, i, word_to_copy(t, address, i));
    return true;
}

static bool has_background(const bk_sketcher *k, bk_kinds kinds) {
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++)
        if (k->plan->roles[type] != BK_FOLLOWED && k->code->types[type].capacity &&
            (k->live->spawned & bk_type_bit(type)))
            return true;
    return false;
}

/* Of kinds that never go, a loop meets no more actors than can be alive. Its cursor counts them. */
static bool next_in_background(const step *t, bk_kinds kinds, int32_t met) {
    const bk_live_code *live = t->k->live;
    int64_t most = 0;
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++) {
        bool may_go =
            live->despawned & bk_type_bit(type) || bk_realm_at(live->code, type) == BK_REALM_BULLET;
        most += may_go ? INT32_MAX : live->found->most_alive[type];
    }
    if (most >= INT32_MAX || !bk_is_plain_word(met)) return copy_words(t);
    bk_sketch_word(t->run, t->s, t->in->a, 1, met + 1);
    return give(t, met < most ? BK_UNKNOWN : 0);
}

/* Goes through the actors of some kinds in running order. A place in it is a lane and a rank. */
static bool list_actors(const step *t) {
    const bk_sketcher *k = t->k;
    bk_opcode op = BK_OPCODE_OF(t->in);
    bk_kinds kinds = bk_kinds_of_operand(t->in->c);
    int32_t after = op == BK_OP_NEXT ? bk_sketched_word(t->run, t->s, t->in->a, 1) : 0;
    int32_t count = 0, next = 0, next_place = INT32_MAX;
    if (op == BK_OP_NEXT && has_background(k, kinds)) return next_in_background(t, kinds, after);
    if (has_background(k, kinds) || !bk_is_plain_word(after)) return copy_words(t);
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        uint32_t type = k->slots.items[slot].type;
        int32_t rank = *bk_slot_in(k, t->s, slot),
                place = (int32_t)(k->code->types[type].lane << 16) + rank;
        if (rank <= 0 || !bk_is_kind(kinds, type)) continue;
        count++;
        if (place <= after || place > next_place) continue;
        next = bk_sorted(BK_SORT_ACTOR, slot);
        next_place = place;
    }
    if (op == BK_OP_NEXT) bk_sketch_word(t->run, t->s, t->in->a, 1, next_place);
    return give(t, op == BK_OP_COUNT ? count : next);
}

static bool keep_living(const step *t) {
    int32_t handle = get(t, t->in->b);
    bk_sort sort = bk_sort_of(handle);
    if (sort != BK_SORT_ACTOR && sort != BK_SORT_BACKGROUND)
        return give(t, handle ? BK_UNKNOWN : 0);
    uint32_t type =
        sort == BK_SORT_ACTOR ? t->k->slots.items[bk_own_bits(handle)].type : bk_own_bits(handle);
    return give(t, bk_is_kind(bk_kinds_of_operand(t->in->c), type) ? handle : 0);
}

/* The running track is idle only while its defers run. */
static bool ask_if_running(const step *t) {
    if (bk_sort_of(t->run->self) != BK_SORT_ACTOR) return give(t, BK_UNKNOWN);
    uint32_t slot = bk_own_bits(t->run->self);
    if (t->in->b >= t->k->code->types[t->k->slots.items[slot].type].track_count) return give(t, 0);
    return give(t, bk_slot_in(t->k, t->s, slot)[1 + t->in->b] != BK_TRACK_IS_IDLE);
}

bool bk_compute_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketch **other) {
    bk_sketcher *k = run->sketcher;
    const step t = {run, k, s, &k->code->at[s->pc], &k->live->effects[s->pc]};
    bk_opcode op = BK_OPCODE_OF(t.in);
    switch (op) {
    case BK_OP_FOR: {
        int32_t counter = get(&t, t.in->a);
        return give(&t, bk_is_plain_word(counter) ? bk_plain_word(bk_wrap_add(counter, 1))
                        : is_counter(counter)     ? raise_counter(&t, counter, 1)
                                                  : BK_UNKNOWN);
    }
    case BK_OP_CHECK: {
        int32_t value = get(&t, t.in->a);
        return !bk_is_plain_word(value) || (value >= (int32_t)t.in->b && value <= (int32_t)t.in->c);
    }
    case BK_OP_ADDRESS: return give(&t, bk_sorted(BK_SORT_ADDRESS, 0));
    case BK_OP_FIELD: return find_field(&t);
    case BK_OP_INDEX: return add_index(&t);
    case BK_OP_STORE: store(&t); return true;
    case BK_OP_LIVE: return keep_living(&t);
    case BK_OP_FIRST:
    case BK_OP_NEXT:
    case BK_OP_COUNT: return list_actors(&t);
    case BK_OP_RUNNING: return ask_if_running(&t);
    default: return bk_is_arithmetic(op) ? calculate(&t, other) : copy_words(&t);
    }
}
