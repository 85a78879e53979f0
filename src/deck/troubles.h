/* What is wrong with a deck's fight, in words to lay over its picture. */
#ifndef BK_DECK_TROUBLES_H
#define BK_DECK_TROUBLES_H

#include "deck/deck.h"

/** The title for the pictures, models and sounds that cannot be read, which a deck does not know.
 */
#define BK_ASSET_TROUBLE "Missing or broken files"

typedef struct bk_trouble {
    const char *kind; /* one word */
    const char *title;
    bool alarming; /* else it is a warning */
    bk_buffer text;
    bk_place place; /* of a fault; else its `file` is NULL */
    uint32_t next;
} bk_trouble;

/** Goes from a zeroed `trouble` to the first, and from each to the next. After the last it frees
 * the text, and gives false. */
bool bk_next_trouble(bk_deck *deck, bk_trouble *trouble);

#endif
