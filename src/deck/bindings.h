/* Which buttons each input of a script gets, and the values that they stand for. */
#ifndef BK_DECK_BINDINGS_H
#define BK_DECK_BINDINGS_H

#include "deck/controls.h"

enum { BK_MOST_BOUND_WORDS = 8 };

/** What the number keys choose among: a variable's type, or a message's only field's. */
const bk_type *bk_choice_type(const bk_program *program, bk_id id);

/** How many values a type has, or 0 if the number keys cannot choose among them; and each one. */
int bk_count_choices(const bk_type *type);
int32_t bk_nth_choice(const bk_type *type, int index);

/** What a key sends in a message's fields. False if there is no sensible value. */
bool bk_fill_fields(const bk_type *fields, int32_t words[BK_MOST_BOUND_WORDS]);

/** A bit for each button of a binding. */
uint32_t bk_buttons_of(const bk_key_binding *binding, const bk_program *program);

#endif
