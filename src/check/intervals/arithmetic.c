/* Arithmetic and natives, on abstract words. */
#include "check/intervals/interpreter.h"

#include "check/model/native_facts.h"
#include "runtime/arithmetic.h"

enum { MAX_ARGUMENTS = 8 };

/* Says that a result is `from` plus something from `least` to `most`. */
static void move_from(bk_abstract_word *result, const bk_abstract_word *from, int64_t least,
                      int64_t most) {
    if (!bk_is_in_word_range(from->set.low + least) || !bk_is_in_word_range(from->set.high + most))
        return;
    if (from->origin) {
        least += from->least_move;
        most += from->most_move;
    }
    if (!bk_is_in_word_range(least) || !bk_is_in_word_range(most)) return;
    result->origin = from->origin ? from->origin : from->name;
    result->least_move = (int32_t)least;
    result->most_move = (int32_t)most;
}

static void add_to(bk_abstract_word *result, const bk_abstract_word *from, int64_t least,
                   int64_t most) {
    move_from(result, from, least, most);
    if (from->floor != INT32_MAX) result->floor = bk_saturate(from->floor + least);
    if (from->ceiling != INT32_MIN) result->ceiling = bk_saturate(from->ceiling + most);
}

/* The lesser or the greater of a moved counter and a limit. The limit may take back some of the
 * move, or more, by as much as it lies past where the counter was. */
static void limit(bk_abstract_word *result, const bk_abstract_word *counter, bk_interval other,
                  bool is_min) {
    int64_t least = counter->least_move, most = counter->most_move;
    result->floor = is_min ? counter->floor : other.low;
    result->ceiling = is_min ? other.high : counter->ceiling;
    if (is_min && counter->set.high > other.low) {
        int64_t back = other.low - ((int64_t)counter->set.high - least);
        if (back < least) least = back;
    } else if (!is_min && counter->set.low < other.high) {
        int64_t back = other.high - ((int64_t)counter->set.low - most);
        if (back > most) most = back;
    }
    if (!counter->origin || !bk_is_in_word_range(least) || !bk_is_in_word_range(most)) return;
    result->origin = counter->origin;
    result->least_move = (int32_t)least;
    result->most_move = (int32_t)most;
}

bk_abstract_word bk_calculate_word(const bk_interpreter *interp, bk_opcode op, bk_abstract_word b,
                                   bk_abstract_word c, uint32_t counter) {
    bk_abstract_word result = bk_calculated_in(
        (interp->def.for_proof ? bk_interval_apply : bk_interval_count)(op, b.set, c.set));
    /* A move is measured from the word that is to be replaced, if that is one of the operands. */
    if (counter && b.name == counter) b.origin = 0;
    if (counter && c.name == counter) c.origin = 0;
    bool moves_c = (counter && c.name == counter) ||
                   (bk_interval_is_one(b.set) && !b.name && !bk_interval_is_one(c.set));
    const bk_abstract_word *moved = moves_c ? &c : &b, *other = moves_c ? &b : &c;
    switch (op) {
    case BK_OP_ADD:
    case BK_OP_NUM_ADD: add_to(&result, moved, other->set.low, other->set.high); break;
    case BK_OP_SUB:
    case BK_OP_NUM_SUB: add_to(&result, &b, -(int64_t)c.set.high, -(int64_t)c.set.low); break;
    case BK_OP_MIN:
    case BK_OP_MAX: limit(&result, moved, other->set, op == BK_OP_MIN); break;
    case BK_OP_MOD: result.ceiling = c.set.high > 0 ? c.set.high - 1 : INT32_MIN; break;
    default: break;
    }
    bk_follow_ties(&result, op, &b, &c);
    return result;
}

static void run_arithmetic(const bk_abstract_step *s) {
    bk_opcode op = BK_OPCODE_OF(s->in);
    bk_abstract_word b = bk_read_named(s, s->in->b, 0), c = bk_read_named(s, s->in->c, 0);
    if (bk_divides(op)) bk_note_operand(s, c.set, bk_interval_has(c.set, 0));
    /* A local that was itself moved keeps its origin. Any other variable starts anew. */
    if (BK_SPACE_OF(s->in->b) != BK_SPACE_FRAME) b.origin = 0;
    bool in_place = s->in->a == s->in->b && op != BK_OP_MIN && op != BK_OP_MAX;
    uint32_t counter = in_place ? b.name : s->in->a == s->in->c ? c.name : 0;
    bk_abstract_word result = bk_calculate_word(s->interp, op, b, c, counter);
    if (bk_interval_is_empty(result.set)) return;
    bk_write_operand(s, s->in->a, 0, result);
    bk_interp_go_on(s, s->state);
}

static void give(const bk_abstract_step *s, uint32_t word, bk_interval set) {
    bk_write_operand(s, s->in->a, word, bk_calculated_in(set));
}

/* For a native that only rises or only falls along each argument, or whose arguments are known. */
static bool run_at_corners(const bk_abstract_step *s, bk_native native, const bk_interval *args) {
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

static int32_t most_bullets(const bk_image *image) {
    const bk_bullet_type *kinds = bk_section_of(image, BK_SECTION_BULLETS);
    int64_t total = 0;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_BULLETS); i++)
        total += kinds[i].capacity;
    return bk_saturate(total);
}

static bk_interval any_result(const bk_image *image, bk_native native) {
    if (bk_native_counts_bullets(native)) return bk_interval_of(0, most_bullets(image));
    switch (native) {
    case BK_NATIVE_sin:
    case BK_NATIVE_cos: return bk_interval_of(-BK_ONE, BK_ONE);
    case BK_NATIVE_shorter: return bk_interval_of(0, 1);
    case BK_NATIVE_length: return bk_interval_of(0, INT32_MAX);
    default: return bk_interval_any();
    }
}

/* Whether a native counts bullets of kinds of which there are none, and never will be. */
static bool finds_no_bullet(const bk_abstract_step *s, bk_native native) {
    if (!bk_native_counts_bullets(native)) return false;
    bk_interval range = bk_read_set(s, s->in->b, bk_native_words[native][0] - 1U);
    bk_kinds kinds = bk_kinds_of_operand((uint32_t)range.low);
    for (uint32_t kind = kinds.first; kind < BK_MAX_BULLET_KINDS && bk_is_kind(kinds, kind); kind++)
        if (s->interp->has_bullets[kind]) return false;
    return bk_interval_is_one(range);
}

void bk_interp_note_shot(const bk_abstract_step *s) {
    bk_interval kinds = BK_OPCODE_OF(s->in) == BK_OP_SHOOT
                            ? bk_interval_one((int32_t)BK_N_OF(s->in))
                            : bk_read_set(s, s->in->b, 0);
    for (int32_t kind = 0; kind < BK_MAX_BULLET_KINDS; kind++)
        if (bk_interval_has(kinds, kind)) bk_interp_raise(s->interp, &s->interp->has_bullets[kind]);
}

static bool run_native(const bk_abstract_step *s) {
    bk_native native = (bk_native)BK_N_OF(s->in);
    uint32_t count = bk_native_words[native][0];
    if (native == BK_NATIVE_time_scale) bk_note_operand(s, bk_read_set(s, s->in->b, 0), false);
    if ((int)native < BK_FIRST_BULLET_NATIVE && count <= MAX_ARGUMENTS) {
        bk_interval args[MAX_ARGUMENTS] = {0};
        bool known = true;
        for (uint32_t i = 0; i < count; i++) {
            args[i] = bk_read_set(s, s->in->b, i);
            known &= bk_interval_is_one(args[i]);
        }
        bool rounds = native == BK_NATIVE_sqrt || native == BK_NATIVE_floor ||
                      native == BK_NATIVE_ceil || native == BK_NATIVE_round ||
                      native == BK_NATIVE_truncate;
        bool divides = bk_native_divides(native);
        if (divides) bk_note_operand(s, args[count - 1], bk_interval_has(args[count - 1], 0));
        if (known || rounds || native == BK_NATIVE_lerp || (divides && args[count - 1].low > 0))
            return run_at_corners(s, native, args);
    }
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
        give(s, i,
             finds_no_bullet(s, native) ? bk_interval_one(0)
                                        : any_result(s->interp->code->image, native));
    return true;
}

void bk_interp_calculate(const bk_abstract_step *s) {
    if (BK_OPCODE_OF(s->in) != BK_OP_NATIVE)
        run_arithmetic(s);
    else if (run_native(s))
        bk_interp_go_on(s, s->state);
}
