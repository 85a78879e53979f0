/* The things about which a summary can be more or less precise, and how precise it now is.
 *
 * A *quantity* is one word of a variable, the time left in one wait, an input, and so on. All its
 * copies, in every actor and world, are summarised alike. Its number is what a fork blames.
 */
#ifndef BK_CHECK_SUMMARY_QUANTITIES_H
#define BK_CHECK_SUMMARY_QUANTITIES_H

#include "check/model/code_facts.h"
#include "check/support/word_table.h"
#include "check/symbolic/symbolic.h"

enum {
    BK_FEW_VALUES = 4,
    BK_MOST_CUTS = 24,
    BK_MOST_THRESHOLDS = 4,
    BK_LONGEST_TIMED_WAIT = 1 << 30 /* frames; a longer wait may be one that never ends */
};

typedef enum bk_quantity_kind {
    BK_QUANTITY_VARIABLE,  /* `owner` indexes the program's variables, and `part` is the word */
    BK_QUANTITY_TEMPORARY, /* the word `part` of the frame of the function at the pc `owner` */
    BK_QUANTITY_WAIT,      /* the frames left in the wait at the pc `owner` */
    BK_QUANTITY_PAUSE,     /* the turns that an actor of the type `owner` has to sit out */
    BK_QUANTITY_INPUT,     /* the input, the message's fields or the answer whose id is `owner` */
    BK_QUANTITY_DRAW,      /* at the pc `owner` */
    BK_QUANTITY_LUCK,      /* the same, in a stand-in */
    BK_QUANTITY_PREMISE,   /* whether the player may count on the premise at the pc `owner` */
    BK_QUANTITY_OUTSIDE    /* what the instruction at `owner` learns of bullets, time or a mesh */
} bk_quantity_kind;

/** An input or a draw starts as FORGOTTEN, and has witnesses from REGIONS on. A stand-in's draw is
 * the adversary's while it is FORGOTTEN. */
typedef enum bk_precision {
    BK_EXACT_WHILE_FEW, /* until it has had more than BK_FEW_VALUES values; then FORGOTTEN */
    BK_FORGOTTEN,       /* any value that it has been seen to have */
    BK_IN_REGIONS,      /* the stretch between two cuts; a wait is just running */
    BK_EXACT            /* wherever the value is known, or is one of a modest number */
} bk_precision;

enum { BK_DOWNWARD, BK_UPWARD };

/** How a counter moves in one direction, for one that is also pushed back a little at a time. */
typedef struct bk_pace {
    int32_t best_step;     /* the longest that a move has been sure to take */
    int32_t worst_setback; /* the furthest that a move has added or taken away against it */
    int32_t unit, most;    /* of its credit; 0 while it keeps none */
} bk_pace;

typedef struct bk_quantity {
    bk_quantity_kind kind;
    uint32_t owner, part;
    bk_precision precision;
    bool is_fractional; /* a num or an angle */
    bool is_name;       /* no number at all, such as an enum's case */
    bool is_input;
    bk_precision if_needed; /* what it goes back to, if it was forgotten only to save room */
    bool is_extra;          /* it was */
    bool costs_too_much;    /* to be made any more precise, for now */
    bk_bounds64 declared;   /* only a hint: no proof rests on it */
    bk_bounds64 seen;       /* holds every value so far; empty at first */
    bk_bounds64 plain;      /* the same, of just the values that were known exactly */
    double spread;          /* how many values its regions have, added up over the current graph */
    uint32_t growths[2];    /* of each end of `seen` */
    int32_t values[BK_FEW_VALUES];
    int32_t cuts[BK_MOST_CUTS]; /* in order; each is the lowest value of a region */
    /* Values inside a region at which a move starts to go another way. They may become cuts. */
    int32_t thresholds[BK_MOST_THRESHOLDS];
    uint32_t value_count, cut_count, threshold_count;
    uint32_t times_cut; /* at its thresholds */
    bk_pace paces[2];
} bk_quantity;

/** The distance between two points whose coordinates are words of the heap. */
typedef struct bk_gap {
    struct {
        uint32_t plus, minus; /* addresses, or 0 */
        int32_t constant;
    } axes[2];
    uint32_t wraps; /* 1 if it is the short way round a circle, as between two angles */
} bk_gap;

/** Starts out zeroed, but for its region and code. */
typedef struct bk_quantities {
    bk_region *region;
    const bk_code_facts *code;
    bk_word_table numbers;
    BK_LIST(bk_quantity) all;
    BK_LIST(bk_gap) gaps; /* those that are followed as counters */
    /* Is set when anything above changes. Worlds from before and after cannot be compared, so a
     * graph is judged only if it was built with no change. */
    bool changed;
    bool starts_rough; /* for tests: even a number with few values starts out forgotten */
} bk_quantities;

/** The number of a quantity, which is added if it is new. */
uint32_t bk_number_quantity(bk_quantities *quantities, bk_quantity_kind kind, uint32_t owner,
                            uint32_t part);

static inline bk_blame bk_blame_quantity(uint32_t number) {
    return number < 0xFFFF ? number + 1 : 0;
}

/** Runs the statement after it with `number` as each quantity that is blamed. */
#define BK_EACH_BLAMED(blame, number)                                                              \
    for (uint64_t rest_ = (blame), (number); (number) = (rest_ & 0xFFFF) - 1, rest_; rest_ >>= 16)

/** Sets `changed` too, if it is a change. So do the functions below that alter summaries. */
void bk_set_precision(bk_quantities *quantities, bk_quantity *quantity, bk_precision precision);

/** Forgets each number that is exact only because it has had few values, each position that is in
 * regions only because a loop reads it, and each input that a bot sets. False if there were none.
 */
bool bk_forget_extras(bk_quantities *quantities);

/** Forgets the values and cuts that have been seen, as rougher summaries may have invented them. */
void bk_unlearn_values(bk_quantities *quantities);

/** For a quantity that is exact while few: notes a value, which may be one too many. */
void bk_count_value(bk_quantities *quantities, bk_quantity *quantity, int32_t value);

/** Makes `seen` hold some values. An end that keeps moving is moved far. */
void bk_see_values(bk_quantities *quantities, bk_quantity *quantity, bk_bounds64 values);

/** Makes a value the first of a region, if there is room for another. */
void bk_add_cut(bk_quantities *quantities, bk_quantity *quantity, int64_t value);

/** Notes a threshold, if there is room for another. That changes no summary. */
void bk_note_threshold(bk_quantity *quantity, int32_t value);

/** Makes a cut of each threshold that has been noted. */
void bk_cut_at_thresholds(bk_quantities *quantities, bk_quantity *quantity);

static inline bool bk_keeps_credit(const bk_quantity *quantity) {
    return quantity->paces[BK_DOWNWARD].unit || quantity->paces[BK_UPWARD].unit;
}

/** How many amounts of credit a counter could have, if it began to keep it; 0 if that is no use. */
uint32_t bk_count_credits(const bk_quantity *quantity);

/** Makes a counter keep credit, in units from its paces so far; or stop keeping it. */
void bk_set_credit(bk_quantities *quantities, bk_quantity *quantity, bool keeps);

/** Follows a gap from now on, if it is new and there is room for another. */
void bk_add_gap(bk_quantities *quantities, bk_gap gap);

#endif
