/* A recipe makes every move from the worlds of one outline (step/outline.h), without the VM.
 *
 * It is a tree of steps, taken down while the VM made such moves: the sums that it did on the
 * blanks, the tests that decided which way it went, and each choice. All else that the VM did was
 * the same for any world of that outline that goes that way, so none of it is kept. A way that no
 * world has gone yet is a NULL step.
 */
#ifndef BK_CHECK_EXHAUSTIVE_RECIPE_H
#define BK_CHECK_EXHAUSTIVE_RECIPE_H

#include "check/step/outline.h"

enum { BK_MOST_RECIPE_MOVES = 1024, BK_MOST_RECIPE_CHOICES = 16, BK_MOST_BLANKS = 256 };

/* A step is one of these, or an arithmetic opcode. */
enum {
    BK_STEP_EQUAL = BK_OPCODE_COUNT, /* goes to `next` if b == c, and else to `other` */
    BK_STEP_LESS,                    /* the same if b < c */
    BK_STEP_WITHIN,                  /* the same if b is from one constant to the other */
    BK_STEP_CHOICE,                  /* goes to `next`, and afterwards to `other` */
    BK_STEP_OUTCOME,                 /* ends a move */
    BK_STEP_NO_MOVE,                 /* ends a run that broke an `assume` */
    BK_STEP_GIVE_UP                  /* only the VM can go on from here */
};

typedef struct bk_recipe_step {
    uint32_t kind;
    int32_t result;
    const int32_t *b, *c; /* each is a blank, an earlier step's result or one of the constants */
    int32_t constants[2];
    struct bk_recipe_step *next, *other;
    const struct bk_recipe_outcome *outcome;
} bk_recipe_step;

/** Other jobs may read all of it but `first`. */
typedef struct bk_recipe {
    bk_outline outline;
    const bk_saved_world *world; /* one that has the outline, and the addresses of its blanks */
    bk_numbers spans;            /* of its active blocks */
    const struct bk_recipe_book *book;
    struct bk_recipe *next; /* in its bucket */
    bk_recipe_step *first;
} bk_recipe;

typedef struct bk_recipe_outcome {
    bk_move_result result;
    const uint8_t *fates;
    const bk_recipe *recipe; /* for BK_MOVED: of the world that it leads to, */
    const int32_t **values;  /* and what fills each blank of that */
} bk_recipe_outcome;

/** The recipe of the runner's world, which may be new and empty; NULL if it can have none. */
typedef bk_recipe *bk_recipe_finder(void *context);

/** Takes down the steps of moves. */
typedef struct bk_recorder bk_recorder;

typedef struct bk_recorder_def {
    bk_region *region;     /* for the steps */
    bk_runner *runner;     /* is the recorder's to use from now on */
    const int32_t *blanks; /* where the steps are to read the values of a world's blanks */
    bk_recipe_finder *find;
    const bk_outline *found; /* the outline that `find` last saw, with the runner's addresses */
    void *context;
} bk_recorder_def;

/** It lives in its runner's region. */
bk_recorder *bk_new_recorder(bk_recorder_def def);

/** Puts in a runner the world that has these values in a recipe's blanks. */
void bk_load_filled(bk_runner *runner, const bk_recipe *recipe, const int32_t *values);

/** Makes every move from the world that has the values now in `blanks`, and adds the steps that the
 * recipe lacks. */
void bk_record_moves(bk_recorder *recorder, bk_recipe *recipe);

#endif
