#include "check/intervals/abstract_words.h"

#include <string.h>

const bk_abstract_word bk_empty_word = {
    .set = {INT32_MAX, INT32_MIN, 0, 0}, .floor = INT32_MAX, .ceiling = INT32_MIN};

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static bk_tie join_ties(const bk_tie *a, const bk_tie *b) {
    if (!a->name || a->name != b->name) return (bk_tie){0};
    return (bk_tie){a->name, lesser(a->low, b->low), greater(a->high, b->high),
                    lesser(a->least, b->least), greater(a->most, b->most)};
}

static bool are_same_ties(const bk_tie *a, const bk_tie *b) {
    return a->name == b->name && (!a->name || memcmp(a, b, sizeof *a) == 0);
}

bk_abstract_word bk_join_words(const bk_abstract_word *a, const bk_abstract_word *b) {
    if (bk_interval_is_empty(a->set)) return *b;
    if (bk_interval_is_empty(b->set)) return *a;
    bk_abstract_word both = bk_word_in(bk_interval_join(a->set, b->set));
    if (a->name == b->name) {
        both.name = a->name;
        both.home = a->home;
    }
    if (a->origin && a->origin == b->origin) {
        both.origin = a->origin;
        both.least_move = lesser(a->least_move, b->least_move);
        both.most_move = greater(a->most_move, b->most_move);
    }
    both.part = join_ties(&a->part, &b->part);
    both.room = join_ties(&a->room, &b->room);
    both.tables = a->tables && b->tables ? a->tables | b->tables : 0;
    both.floor = lesser(a->floor, b->floor);
    both.ceiling = greater(a->ceiling, b->ceiling);
    both.use = a->use > b->use ? a->use : b->use;
    both.calculated = a->calculated || b->calculated;
    return both;
}

bk_abstract_word bk_widen_word(const bk_abstract_word *old, bk_abstract_word grown, bool guesses) {
    grown.origin = grown.part.name = grown.room.name = 0;
    if (!grown.calculated || grown.use != BK_HOLDS_NUMBER || bk_interval_same(old->set, grown.set))
        return grown;
    bk_interval wide = bk_interval_widen(old->set, grown.set);
    if (guesses && grown.floor <= grown.set.low) wide.low = greater(wide.low, grown.floor);
    if (guesses && grown.ceiling >= grown.set.high) wide.high = lesser(wide.high, grown.ceiling);
    grown.set = bk_interval_of(wide.low, wide.high);
    grown.tables = 0;
    return grown;
}

/* Whether two words allow the same things. What is only a hint does not count. */
static bool mean_the_same(const bk_abstract_word *a, const bk_abstract_word *b) {
    if (!bk_interval_same(a->set, b->set) || a->name != b->name || a->origin != b->origin ||
        a->tables != b->tables || a->use != b->use)
        return false;
    if (!are_same_ties(&a->part, &b->part) || !are_same_ties(&a->room, &b->room)) return false;
    return !a->origin || (a->least_move == b->least_move && a->most_move == b->most_move);
}

/* Each array has a mark that no other has had. Copying gives both arrays new marks, so that neither
 * owns the chunks that they share. An array never passes from one thread to another. */
static _Thread_local uint64_t last_mark;

bk_abstract_words bk_new_words(bk_region *region, uint32_t count) {
    uint32_t chunk_count = (count + BK_CHUNK_WORDS - 1) / BK_CHUNK_WORDS;
    uint64_t *mark = bk_take(region, 1, sizeof *mark + chunk_count * sizeof(bk_word_chunk *));
    *mark = ++last_mark;
    return (bk_abstract_words){mark, (bk_word_chunk **)(void *)(mark + 1), chunk_count};
}

bk_abstract_words bk_resize_words(bk_region *region, bk_abstract_words words, uint32_t count) {
    bk_abstract_words copy = bk_new_words(region, count);
    uint32_t shared = copy.chunk_count < words.chunk_count ? copy.chunk_count : words.chunk_count;
    memcpy(copy.chunks, words.chunks, shared * sizeof(bk_word_chunk *));
    *words.mark = ++last_mark;
    return copy;
}

static bk_word_chunk *own_chunk(bk_region *region, bk_abstract_words words, uint32_t at) {
    bk_word_chunk *shared = words.chunks[at];
    if (shared && shared->owner == *words.mark) return shared;
    bk_word_chunk *own = words.chunks[at] = bk_take(region, 1, sizeof *own);
    if (shared) *own = *shared;
    for (uint32_t i = 0; !shared && i < BK_CHUNK_WORDS; i++) own->words[i] = bk_empty_word;
    own->owner = *words.mark;
    return own;
}

void bk_set_word(bk_region *region, bk_abstract_words words, uint32_t index,
                 bk_abstract_word word) {
    if (index >= bk_room_of(words)) return;
    const bk_abstract_word *old = bk_word_at(words, index);
    if (mean_the_same(old, &word) && old->home == word.home && old->floor == word.floor &&
        old->ceiling == word.ceiling && old->calculated == word.calculated)
        return;
    own_chunk(region, words, index / BK_CHUNK_WORDS)->words[index % BK_CHUNK_WORDS] = word;
}

bool bk_cover_words(bk_region *region, bk_abstract_words into, bk_abstract_words from,
                    bk_widener *widen, void *context) {
    bool grew = false;
    for (uint32_t at = 0; at < into.chunk_count && at < from.chunk_count; at++) {
        const bk_word_chunk *other = from.chunks[at];
        if (!other || other == into.chunks[at]) continue;
        for (uint32_t i = 0, index = at * BK_CHUNK_WORDS; i < BK_CHUNK_WORDS; i++, index++) {
            const bk_abstract_word *old = bk_word_at(into, index);
            if (mean_the_same(old, &other->words[i])) continue;
            bk_abstract_word grown = bk_join_words(old, &other->words[i]);
            if (mean_the_same(old, &grown)) continue;
            if (widen) grown = widen(context, index, old, grown);
            own_chunk(region, into, at)->words[i] = grown;
            grew = true;
        }
    }
    return grew;
}
