/* Values, to and from text, by their type.
 *
 * The text is what a script would write: 12, 0.5, 45deg, true, "Hi", vec2(1, 2), [1, 2], wave,
 * dash(distance: 10), (attack: 100), none. An actor is its number: #3. It reads back to the same
 * bits, in any locale.
 */
#ifndef BK_PLAYBACK_VALUES_VALUE_TEXT_H
#define BK_PLAYBACK_VALUES_VALUE_TEXT_H

#include "base/buffer.h"
#include "compiler/program.h"

typedef struct bk_typed_value {
    const bk_program *program;
    const bk_fight *fight; /* where its actors live; NULL if they are numbers, not handles */
    const bk_type *type;
    const int32_t *words;
} bk_typed_value;

/** As a script would write it. */
void bk_add_value(bk_buffer *buffer, bk_typed_value value);

/** As JSON: an angle is its degrees, a vector an array, a struct an object, an actor its number or
 * null, and a case its name or, if it has fields, an object with its name under "case". */
void bk_add_json(bk_buffer *buffer, bk_typed_value value);

/** One field of a struct, vector or enum's case. */
bk_typed_value bk_field_of(bk_typed_value value, const bk_field *field);

/** The string that a `text` value stands for. */
const char *bk_text_of(const bk_program *program, int32_t text);

/** The fields of a `print`, with spaces between them and no quotes around text. */
void bk_add_printed(bk_buffer *buffer, bk_typed_value fields);

/** A 16.16 number, in the fewest digits that give it back. */
void bk_add_num(bk_buffer *buffer, int32_t num);

/** `turn` / 2^32 of a turn in degrees, likewise. */
void bk_add_degrees(bk_buffer *buffer, int64_t turn);

/** A string in quotes, escaped for JSON. */
void bk_add_json_string(bk_buffer *buffer, const char *text);

/** Reads all of `text` into `type->words` words, with actors as numbers. It also takes 1,2 for a
 * vector, text with no quotes, degrees with no unit, 2s, 0xFF and #ff8000. */
bool bk_parse_value(const bk_program *program, const bk_type *type, const char *text,
                    int32_t *words, bk_problem *problem);

/** Says what was wanted and what stood there, in valid UTF-8, naming any character that only looks
 * right. Returns false. */
bool bk_fail_expecting(bk_problem *problem, const char *wanted, const char *found);

/** The living actor with this number, or BK_NO_ACTOR. */
bk_actor bk_actor_by_number(const bk_fight *fight, uint32_t number);

/** Changes each actor in a value from a handle to a number, or back. */
void bk_actors_to_numbers(const bk_fight *fight, const bk_type *type, int32_t *words);
void bk_actors_to_handles(const bk_fight *fight, const bk_type *type, int32_t *words);

#endif
