/* A fight's variables and waits in words, for an inspector to lay out. */
#ifndef BK_DECK_INSPECTION_H
#define BK_DECK_INSPECTION_H

#include "deck/deck.h"

enum { BK_PHRASE_SIZE = 160 };

/** The value that was last read. Starts out zeroed. */
typedef struct bk_inspected {
    int32_t *words;
    size_t capacity;
    bk_buffer text; /* as a script would write it */
} bk_inspected;

/** Makes room in `words`. False if out of memory. */
bool bk_reserve_value(bk_inspected *value, const bk_type *type);

/** Each reads the next after `id`, which is BK_NO_ID for the first, and gives its id; BK_NO_ID
 * after the last. The variables are an actor's or, for BK_NO_ACTOR, those at the top level. */
bk_id bk_inspect_next_variable(bk_inspected *value, const bk_session *session, bk_actor actor,
                               bk_id id);
bk_id bk_inspect_next_param(bk_inspected *value, const bk_session *session, bk_id id);

void bk_free_inspected(bk_inspected *value);

typedef struct bk_wait_words {
    char name[BK_PHRASE_SIZE]; /* its track and its act */
    char statement[BK_PHRASE_SIZE];
    char time[24]; /* how long is left, or how long it has waited */
} bk_wait_words;

/** Fills in the words for one wait. */
void bk_describe_wait(bk_wait_words *words, const bk_program *program, const bk_wait *wait);

/** Whether a wait is where the checker found the fight to be stuck. */
bool bk_is_stuck(const bk_deck *deck, const bk_wait *wait);

/** The statement at a place, without the others on its line. */
void bk_quote_statement(char quote[BK_PHRASE_SIZE], const bk_program *program, bk_place place);

#endif
