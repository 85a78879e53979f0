/* What the analysis knows of one word, and arrays of such words that are cheap to copy. */
#ifndef BK_CHECK_INTERVALS_ABSTRACT_WORDS_H
#define BK_CHECK_INTERVALS_ABSTRACT_WORDS_H

#include "check/intervals/interval.h"
#include "check/support/region.h"

typedef enum bk_word_use {
    BK_HOLDS_NUMBER,
    /* Its set has the numbers of the abstract actors that it may refer to. 0 stands both for `none`
     * and for an actor that has gone, which a script cannot tell apart. */
    BK_HOLDS_HANDLE,
    /* Its bounds are offsets from the start of a variable, and its `small` and its name are those
     * of the handle that it came from. */
    BK_HOLDS_ADDRESS
} bk_word_use;

/** How a difference stands to one of the words that it was worked out from. */
typedef struct bk_tie {
    uint32_t name;       /* of that word, or 0 for no tie */
    int32_t low, high;   /* its bounds */
    int32_t least, most; /* the bounds of the outcome */
} bk_tie;

typedef struct bk_abstract_word {
    bk_interval set; /* empty for a word that holds nothing yet */
    /* Words with the same name, other than 0, are equal. So a test of a copy narrows the rest. */
    uint32_t name;
    uint32_t home; /* where among the shared words a copy was read from, plus 1; or 0 */
    /* If not 0, it is the word of that name plus something from `least_move` to `most_move`. */
    uint32_t origin;
    int32_t least_move, most_move;
    /* What `hp -= hp - kept` and `hp += min(gain, most - hp)` need. The outcome of `part` is the
     * tied word minus this one, and that of `room` is the tied word plus this one. */
    bk_tie part, room;
    /* If not 0, it is one of the program's tables whose bits are set. */
    uint32_t tables;
    /* Guesses at how far it can grow, from the tests that it has passed. Widening tries them first.
     * With none, they are INT32_MAX and INT32_MIN. */
    int32_t floor, ceiling;
    uint8_t use;     /* bk_word_use */
    bool calculated; /* else it is one of finitely many constants, and needs no widening */
} bk_abstract_word;

static inline bk_abstract_word bk_word_in(bk_interval set) {
    return (bk_abstract_word){.set = set, .floor = INT32_MAX, .ceiling = INT32_MIN};
}

static inline bk_abstract_word bk_calculated_in(bk_interval set) {
    bk_abstract_word word = bk_word_in(set);
    word.calculated = true;
    return word;
}

static inline bk_abstract_word bk_handle_in(uint64_t actors) {
    bk_abstract_word word = bk_word_in(bk_interval_of_set(actors));
    word.use = BK_HOLDS_HANDLE;
    return word;
}

/** A handle whose actor may have gone. It loses no value: the locals of a function's branches share
 * one bound, in which a word may be a handle in one scope and a number in another. */
static inline bk_abstract_word bk_or_none(bk_abstract_word handle) {
    handle.set = bk_interval_join(handle.set, bk_interval_one(0));
    return handle;
}

/** The same values, with nothing known of how they relate to other words. */
static inline bk_abstract_word bk_unnamed(bk_abstract_word word) {
    word.name = word.home = word.origin = word.part.name = word.room.name = 0;
    return word;
}

/** A word that may be either. It keeps only the names and ties that both have. */
bk_abstract_word bk_join_words(const bk_abstract_word *a, const bk_abstract_word *b);

/** A word that covers `grown`, which covers `old`, and cannot go on growing for long unless it
 * `guesses`. */
bk_abstract_word bk_widen_word(const bk_abstract_word *old, bk_abstract_word grown, bool guesses);

/** Narrows the result of `b op c` by its operands' ties, and gives it its own. */
void bk_follow_ties(bk_abstract_word *result, bk_opcode op, const bk_abstract_word *b,
                    const bk_abstract_word *c);

enum { BK_CHUNK_WORDS = 8 };

typedef struct bk_word_chunk {
    uint64_t owner; /* the mark of the one array that may write to it */
    bk_abstract_word words[BK_CHUNK_WORDS];
} bk_word_chunk;

/** Copies share chunks until one of them writes. */
typedef struct bk_abstract_words {
    uint64_t *mark;
    bk_word_chunk **chunks; /* NULL for a chunk whose words are all empty */
    uint32_t chunk_count;
} bk_abstract_words;

/** An array of empty words. */
bk_abstract_words bk_new_words(bk_region *region, uint32_t count);

/** A copy with room for `count` words. Any that it gains are empty. */
bk_abstract_words bk_resize_words(bk_region *region, bk_abstract_words words, uint32_t count);

static inline uint32_t bk_room_of(bk_abstract_words words) {
    return words.chunk_count * BK_CHUNK_WORDS;
}

static inline bk_abstract_words bk_fork_words(bk_region *region, bk_abstract_words words) {
    return bk_resize_words(region, words, bk_room_of(words));
}

extern const bk_abstract_word bk_empty_word;

/** Valid until the array is next written. */
static inline const bk_abstract_word *bk_word_at(bk_abstract_words words, uint32_t index) {
    uint32_t at = index / BK_CHUNK_WORDS;
    const bk_word_chunk *chunk = at < words.chunk_count ? words.chunks[at] : NULL;
    return chunk ? &chunk->words[index % BK_CHUNK_WORDS] : &bk_empty_word;
}

/** A write past the end is dropped. */
void bk_set_word(bk_region *region, bk_abstract_words words, uint32_t index, bk_abstract_word word);

/** Says what a word that has grown is to become. */
typedef bk_abstract_word bk_widener(void *context, uint32_t index, const bk_abstract_word *old,
                                    bk_abstract_word grown);

/** Makes each word cover its counterpart, and returns whether any grew. `widen` is optional. */
bool bk_cover_words(bk_region *region, bk_abstract_words into, bk_abstract_words from,
                    bk_widener *widen, void *context);

#endif
