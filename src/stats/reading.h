/* Reads a result back, for the table and the page. */
#ifndef BK_STATS_READING_H
#define BK_STATS_READING_H

#include "stats/stats.h"

static inline double bk_number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline const char *bk_text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/** Runs the next statement with `item` as each element of the array under a key. */
#define BK_EACH_IN(item, object, key)                                                              \
    for (size_t item##_index = 0;                                                                  \
         ((item) = json_array_get(json_object_get(object, key), item##_index)); item##_index++)

/** The keys of a `length` that say how it is spread, from the least to the most. */
enum { BK_SPREAD_KEY_COUNT = 7 };
extern const char *const bk_spread_keys[BK_SPREAD_KEY_COUNT];

/** The share of a row's fights that had an ending, in percent, with its interval. */
typedef struct bk_ending_rate {
    double count, percent, low, high;
} bk_ending_rate;

bk_ending_rate bk_rate_of_ending(const json_t *row, const char *ending);

/** An object whose keys are the endings that any row lists, to json_decref. */
json_t *bk_all_endings(const json_t *stats);

/** Whether an act is one of the attacks: any but an actor's `main`. */
bool bk_is_attack(const json_t *act);

/** How often a row's fights began any attack. */
double bk_count_attacks(const json_t *row);

/** Adds such as "1000 fights, seeds 0 to 999, bot hero". */
void bk_add_stats_heading(bk_buffer *text, const json_t *stats);

/** Adds a line on the seeds of a row's outliers, and one on those of each fault, each after
 * `indent`. With `only_faults`, just the latter. */
void bk_add_notable_seeds(bk_buffer *text, const json_t *stats, const json_t *row,
                          const char *indent, bool only_faults);

/** Adds the names in the array `never_reached`, with commas. */
void bk_add_unreached_acts(bk_buffer *text, const json_t *stats_or_row);

/** Adds what an event's fields sum to in an average fight. */
void bk_add_event_sums(bk_buffer *text, const json_t *event, double runs);

#endif
