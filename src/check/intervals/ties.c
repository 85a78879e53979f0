/* Bounds alone lose what cancels out. With `hp` from 1 to 100 and `kept` at 50, they put
 * `hp - (hp - kept)` anywhere from -49 to 149. A tie remembers that it is 50. */
#include "check/intervals/abstract_words.h"

static void use_tie(bk_abstract_word *result, const bk_abstract_word *tied, const bk_tie *tie) {
    if (!tied->name || tie->name != tied->name) return;
    result->set = bk_interval_cut(result->set, tie->least, tie->most);
}

/* Makes the outcome the lesser, or the greater, of itself and something from `low` to `high`. */
static bk_tie limit_outcome(bk_tie tie, int64_t low, int64_t high, bool is_min) {
    int64_t least = (low < tie.least) == is_min ? low : tie.least;
    int64_t most = (high < tie.most) == is_min ? high : tie.most;
    if (!bk_is_in_word_range(least) || !bk_is_in_word_range(most)) return (bk_tie){0};
    return (bk_tie){tie.name, tie.low, tie.high, (int32_t)least, (int32_t)most};
}

/* n + min(w, k) is min(n + w, n + k), and n - min(w, k) is max(n - w, n - k). */
static void limit_ties(bk_abstract_word *result, const bk_abstract_word *word, bk_interval other,
                       bool is_min) {
    const bk_tie *part = &word->part, *room = &word->room;
    if (part->name && !result->part.name)
        result->part = limit_outcome(*part, (int64_t)part->low - other.high,
                                     (int64_t)part->high - other.low, !is_min);
    if (room->name && !result->room.name)
        result->room = limit_outcome(*room, (int64_t)room->low + other.low,
                                     (int64_t)room->high + other.high, is_min);
}

void bk_follow_ties(bk_abstract_word *result, bk_opcode op, const bk_abstract_word *b,
                    const bk_abstract_word *c) {
    bk_interval left = b->set, right = c->set;
    if (op == BK_OP_ADD || op == BK_OP_NUM_ADD) {
        use_tie(result, b, &c->room);
        use_tie(result, c, &b->room);
    } else if (op == BK_OP_MIN || op == BK_OP_MAX) {
        limit_ties(result, b, right, op == BK_OP_MIN);
        limit_ties(result, c, left, op == BK_OP_MIN);
    } else if (op == BK_OP_SUB || op == BK_OP_NUM_SUB) {
        use_tie(result, b, &c->part);
        /* A difference that may have wrapped round, or saturated, is tied to nothing. */
        if (!bk_is_in_word_range((int64_t)left.low - right.high) ||
            !bk_is_in_word_range((int64_t)left.high - right.low))
            return;
        result->part = (bk_tie){b->name, left.low, left.high, right.low, right.high};
        result->room = (bk_tie){c->name, right.low, right.high, left.low, left.high};
    }
}
