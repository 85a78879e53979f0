/* Values that are only partly known, for one run of a little of a script. Start here.
 *
 * An *unknown* is a number somewhere between two bounds. A *sum* is a constant plus a few unknowns,
 * each times a factor. When a test of a sum could go either way, the run *forks*: it takes one
 * side, narrows its unknowns to fit, and is later run again for the other.
 *
 * Each fork has an owner. An input, a message's field or a draw is the *player's* unknown, who can
 * have any value that is left in it. All else is the *adversary's*. The player must not choose a
 * value after seeing an answer that depended on it, so before the adversary is asked anything that
 * involves a player's unknown, the player *commits* it: pins it to a witness, or gives it away.
 */
#ifndef BK_CHECK_SYMBOLIC_SYMBOLIC_H
#define BK_CHECK_SYMBOLIC_SYMBOLIC_H

#include "check/support/region.h"
#include "runtime/opcodes.h"

enum {
    BK_MOST_TERMS = 4,
    BK_MOST_SUMS = 1 << 16, /* in a run, which is also how many words are set aside to name them */
    BK_MOST_FORKS = 200     /* in a run */
};

/** Where a value's uncertainty came from: up to four numbers of 16 bits, none of them 0. */
typedef uint64_t bk_blame;

typedef struct bk_bounds64 {
    int64_t low, high;
} bk_bounds64;

typedef struct bk_term {
    uint32_t unknown;
    int32_t factor;
} bk_term;

typedef struct bk_sum {
    int64_t constant;
    uint32_t count;
    bk_term terms[BK_MOST_TERMS]; /* in the order of their unknowns */
} bk_sum;

/** An instruction as a function of one of its arguments, along which it never turns back. */
typedef struct bk_monotone {
    bk_opcode op;
    uint32_t native, varying;
    int32_t arguments[3];
} bk_monotone;

typedef enum bk_unknown_kind {
    BK_UNKNOWN_VAGUE,   /* the adversary's, and not worth a fork that no test asks for */
    BK_UNKNOWN_COUNTER, /* the adversary's: a counter as the run found it */
    BK_UNKNOWN_PLAYERS,
    BK_UNKNOWN_PINNED, /* was the player's, and now equals its `source` */
    BK_UNKNOWN_DERIVED /* is `map` of its `source` */
} bk_unknown_kind;

/** What the player commits an input to. It is picked once for each input in a run. */
typedef enum bk_witness {
    BK_WITNESS_NONE, /* any value at all, which the adversary then decides */
    BK_WITNESS_NEAR, /* whatever it is being compared with, or else nearest to zero */
    BK_WITNESS_LOW,
    BK_WITNESS_HIGH,
    BK_WITNESS_UNPICKED
} bk_witness;

typedef struct bk_unknown {
    bk_unknown_kind kind;
    int32_t low, high;
    uint32_t input;  /* of the player's: indexes the run's `witnesses` */
    uint32_t source; /* these two index the run's `sums` and `maps` */
    uint32_t map;
    bk_blame blame;
} bk_unknown;

typedef struct bk_fork {
    uint32_t taken, count;
    bool is_players;
    bk_blame blame;
} bk_fork;

typedef enum bk_run_trouble {
    BK_RUN_FINE,
    BK_RUN_INFEASIBLE, /* the adversary's answers contradict each other */
    BK_RUN_TOO_LONG,
    BK_RUN_UNSTEADY /* it did not come to the same forks again, which would be a bug of ours */
} bk_run_trouble;

/** A vector in the plane. */
typedef struct bk_way {
    bk_sum axes[2];
} bk_way;

/** A step along a vector, as `polar(direction(way), length)` or `normalize(way)` gives it. */
typedef struct bk_stride {
    bk_way way, step;
    bk_sum length;
} bk_stride;

/** A vector that is known to be no shorter than `least`, but for rounding. */
typedef struct bk_far_way {
    bk_way way;
    bk_sum least;
} bk_far_way;

/** A native's answer, kept so that asking again gives the same. */
typedef struct bk_given_answer {
    uint32_t native;
    uint32_t arguments, results; /* where each begins among the run's `sums` */
} bk_given_answer;

/** Starts out zeroed, but for its region and `first_tag`. */
typedef struct bk_run {
    bk_region *region;
    /* A word from here to BK_MOST_SUMS past it stands for one of `sums`. Any other word is itself,
     * so the machine can copy both sorts without knowing of them. */
    uint32_t first_tag;
    BK_LIST(bk_fork) forks; /* a run follows these, and adds to them */
    uint32_t forks_used;
    uint64_t dice; /* if not 0, the seed from which each new fork takes a side; else the first */
    BK_LIST(bk_unknown) unknowns;
    BK_LIST(bk_sum) sums;
    BK_LIST(bk_monotone) maps;
    BK_LIST(bk_sum) facts; /* each is at most 0, as a fork has decided */
    BK_LIST(bk_witness) witnesses;
    BK_LIST(bk_given_answer) answers;
    BK_LIST(bk_way) measured; /* the vectors, or differences, whose size the run has asked about */
    BK_LIST(bk_stride) strides;
    BK_LIST(bk_far_way) far_ways;
    bk_run_trouble trouble;
} bk_run;

/* forks.c */

/** Forgets all values, and goes back to the first fork. */
void bk_rewind_run(bk_run *run);

/** Sets the forks for the next way through, depth first. False after the last. */
bool bk_turn_to_next_run(bk_run *run);

/** Takes one of `count` sides. */
uint32_t bk_take_fork(bk_run *run, bool is_players, uint32_t count, bk_blame blame);

/** Both, or as much as fits, the first first. */
bk_blame bk_join_blame(bk_blame first, bk_blame second);

/** The blame of the run's adversary forks, the latest first. */
bk_blame bk_latest_blame(const bk_run *run);

/* sums.c */

static inline bk_sum bk_constant_sum(int64_t value) {
    return (bk_sum){.constant = value};
}

static inline bool bk_is_tagged(const bk_run *run, int32_t word) {
    return (uint32_t)word - run->first_tag < BK_MOST_SUMS;
}

/** A new unknown, as a sum. The player's come from bk_players_value. */
bk_sum bk_new_unknown(bk_run *run, bk_unknown_kind kind, bk_bounds64 bounds, bk_blame blame);

/** The same sum, with no unknown that is pinned or has one value left. */
bk_sum bk_simplify(const bk_run *run, bk_sum sum);

/** What a word of the world stands for, simplified. */
bk_sum bk_sum_of_word(bk_run *run, int32_t word);

/** A word for a sum whose values all fit in one. */
int32_t bk_word_of_sum(bk_run *run, bk_sum sum);

/** The number of a copy of the sum, among the run's `sums`. */
uint32_t bk_keep_sum(bk_run *run, bk_sum sum);

/** Adds `factor` times a sum. False, with no change, if the result is too long or too large. */
bool bk_add_sum(bk_sum *to, const bk_sum *sum, int64_t factor);

/** Whether they are written alike. Simplify them first. */
bool bk_same_sum(const bk_sum *a, const bk_sum *b);

/** The largest number that divides all of a sum's factors, or 0 if it has none. */
int32_t bk_common_factor(const bk_sum *sum);

/** 1 if two sums differ only by a constant, -1 if one and the other's negative do, or else 0. */
int bk_parallel_sums(const bk_sum *a, const bk_sum *b);

/** Bounds on the sum's values, given all that the run has decided. */
bk_bounds64 bk_bounds_of(const bk_run *run, bk_sum sum);

/** The same, for a sum that a word holds. */
bk_bounds64 bk_word_bounds(const bk_run *run, bk_sum sum);

/** The blames of its unknowns, joined. */
bk_blame bk_blame_of(const bk_run *run, const bk_sum *sum);

/** Whether a sum depends on an unknown of this kind that still has several values. */
bool bk_depends_on(const bk_run *run, bk_sum sum, bk_unknown_kind kind);

/** `map` of a sum, as a new unknown: a test of it is a test of that sum. */
bk_sum bk_derive(bk_run *run, bk_monotone map, bk_sum source);

/** The map's value at an argument, which is first held within a word. */
int32_t bk_apply_monotone(const bk_monotone *map, int64_t argument);

/* tests.c */

/** Whether the sum is at most `limit`. It forks if that is not known. */
bool bk_at_most(bk_run *run, bk_sum sum, int64_t limit);

/** The same, for being from `low` to `high`. */
bool bk_between(bk_run *run, bk_sum sum, int64_t low, int64_t high);

/** Notes that the sum is at most `limit`, because of something that the adversary has answered. */
void bk_suppose_at_most(bk_run *run, bk_sum sum, int64_t limit);

/** Forks until the sum has one value, and gives it. */
int64_t bk_single_value(bk_run *run, bk_sum sum);

/** a - b, either of which may first be blurred if the difference has too many terms. */
bk_sum bk_difference(bk_run *run, bk_sum a, bk_sum b);

/* witnesses.c */

/** Begins an input, a field or a draw, and returns a number for bk_players_value. Without
 * witnesses, committing its values always gives them away. */
uint32_t bk_new_input(bk_run *run, bool has_witnesses);

/** A new unknown of the player's, which is part of that input. */
bk_sum bk_players_value(bk_run *run, uint32_t input, bk_bounds64 bounds, bk_blame blame);

/** How much choice the player has left among the run's first `count` unknowns. It never grows, so
 * while it stays the same, nothing has been decided about any of them. */
uint64_t bk_choice_left(const bk_run *run, uint32_t count);

/** Commits all that the player still has open. */
void bk_commit_all(bk_run *run);

/** Commits every unknown of the player's in a sum. */
bk_sum bk_commit(bk_run *run, bk_sum sum);

/** Readies a sum to outlast the run. It commits the player's unknowns, but for a lone one that has
 * no witness: the player may still pick which side of a test that one falls on. */
bk_sum bk_hand_over(bk_run *run, bk_sum sum);

/** Commits just enough that the sum is either a single unknown of the player's, or has none. */
bk_sum bk_unmix(bk_run *run, bk_sum sum);

/** bk_commit, but a player who is after a near witness makes the sum 0, or as near as can be. */
bk_sum bk_commit_near_zero(bk_run *run, bk_sum sum);

/** A vague unknown with the bounds of a sum, which is committed. */
bk_sum bk_blur(bk_run *run, bk_sum sum);

#endif
