/* A kind's extras: the columns and behaviour that it has only if the script asks for them, such as
 * a radius for each shot, variables, ids, drag or a curved body.
 *
 * They lie after the pool's own words, so a kind with none is laid out, and stepped, as if this
 * file did not exist. First come a few words of state, then the columns, then the table of ids.
 *
 *   extras.c    their layout, and their values row by row
 *   motion.c    their part of a step; its loops are in motion_loops.h
 *   shapes.h    what a bullet covers
 *   anchors.c   parents and homing targets, which need the rest of the world
 */
#ifndef BK_RUNTIME_EXTRAS_H
#define BK_RUNTIME_EXTRAS_H

#include "runtime/columns.h"

/* Hashes depend on these numbers, so a new extra must not move the others. */
typedef enum bk_extra {
    /* One column each. A kind that lacks the column has one value for all its bullets. */
    BK_EXTRA_RADIUS,
    BK_EXTRA_LENGTH,
    BK_EXTRA_WARN,
    BK_EXTRA_LIFE,
    BK_EXTRA_COLOR,
    BK_EXTRA_DRAG,
    BK_EXTRA_CRUISE,
    BK_EXTRA_ORBIT,
    BK_EXTRA_REACH,
    BK_EXTRA_HOMING,
    BK_EXTRA_HOMING_END, /* the age at which it stops homing */
    BK_EXTRA_BOUNCE,     /* this and the next are cases of the prelude's `Edges` */
    BK_EXTRA_WRAP,
    BK_EXTRA_BOUNCES,
    BK_EXTRA_ORIGIN, /* a tool writes here the instruction that fired it */
    BK_SINGLE_EXTRAS,
    BK_EXTRA_ID = BK_SINGLE_EXTRAS,
    /* Several columns each. */
    BK_EXTRA_TARGET,        /* an anchor */
    BK_EXTRA_PARENT,        /* an anchor, and a column that anchors.c uses within a step */
    BK_EXTRA_RADIUS_CHANGE, /* as the changes of columns.h */
    BK_EXTRA_LENGTH_CHANGE,
    BK_EXTRA_PREVIOUS, /* x and y after the step before last, then after the last */
    BK_EXTRA_POINTS,   /* x and y of each */
    BK_EXTRA_VARIABLES,
    BK_EXTRA_COUNT
} bk_extra;

#define BK_EXTRA_BIT(extra) (1U << (extra))

/* The numbers by which scripts name a bullet's words. They follow those of bk_bullet_value. */
enum {
    BK_MAX_POINTS = 256,
    BK_VALUE_VELOCITY = BK_BULLET_AGE + 1, /* x, then y */
    BK_VALUE_EXTRAS = BK_VALUE_VELOCITY + 2,
    BK_VALUE_POINTS = BK_VALUE_EXTRAS + BK_SINGLE_EXTRAS + 1,
    BK_VALUE_VARIABLES = BK_VALUE_POINTS + 2 * BK_MAX_POINTS
};

/* An anchor is something that a bullet keeps track of. These are its columns. */
enum { BK_ANCHOR_SORT, BK_ANCHOR_WHICH, BK_ANCHOR_X, BK_ANCHOR_Y, BK_ANCHOR_COLUMNS };

typedef enum bk_anchor_sort {
    BK_ANCHOR_NONE,
    BK_ANCHOR_POINT,
    BK_ANCHOR_VARIABLE, /* the script itself reports where it is, once a frame */
    BK_ANCHOR_ACTOR,
    BK_ANCHOR_BULLET
} bk_anchor_sort;

enum {
    BK_EXTRAS_SWEPT = 1,
    BK_EXTRAS_OUTLIVES_PARENT = 2,
    BK_EXTRAS_DELAYED = 4, /* a shot may have a delay, during which its age is negative */
    BK_EXTRAS_TIMED = 8,   /* its time may be scaled */
    /* These two follow from the rest. */
    BK_EXTRAS_OWN_STEP = 16, /* motion.c moves it, in place of the usual kernels */
    BK_EXTRAS_OWN_TOUCH = 32 /* shapes.c tests it */
};

enum { BK_MAX_BULLET_SIZE = 8192 * BK_ONE, BK_MAX_TIME_SCALE = 8 * BK_ONE };

/* A kind's description of its extras, in the image. */
typedef struct bk_extras {
    uint32_t wanted; /* a BK_EXTRA_BIT for each */
    uint32_t flags;
    uint32_t shape; /* bk_bullet_shape */
    uint32_t point_count, variable_words;
    /* An id is serial << id_shift | kind. Its row is found at slot serial & id_mask. */
    uint32_t kind, id_shift;
    int32_t initial[BK_SINGLE_EXTRAS];
    /* bk_lay_out_extras works out the rest. Offsets are in words from the pool's start. */
    uint32_t state, column_count, id_table, id_mask, end;
    uint32_t columns[BK_EXTRA_COUNT]; /* 0 for those that it lacks */
} bk_extras;

enum {
    BK_STATE_SERIAL,                  /* of the newest id */
    BK_STATE_SCALE,                   /* of its time */
    BK_STATE_PHASE,                   /* how much of the current tick has passed: see motion.c */
    BK_STATE_FIELDS,                  /* those so far are saved */
    BK_STATE_TICKS = BK_STATE_FIELDS, /* how many ended in the last step */
    BK_STATE_WORDS = 16
};

#define BK_HAS_EXTRAS(type) (!BK_IS_SMALL && BK_UNLIKELY((type)->extras != 0))

/** A kind's extras, which it must have. */
BK_KERNELS_INLINE const bk_extras *bk_extras_of(const bk_bullet_type *type) {
    return (const bk_extras *)(const void *)((const int32_t *)(const void *)type + type->extras);
}

/** Whether a kind has extras with any of these flags. */
static inline bool bk_extras_are(const bk_bullet_type *type, uint32_t flags) {
    return BK_HAS_EXTRAS(type) && bk_extras_of(type)->flags & flags;
}

/** The first column of an extra, or NULL if the kind lacks it. */
BK_KERNELS_INLINE int32_t *bk_extra_column(const bk_pool *pool, bk_extra extra) {
    uint32_t offset = pool->type->extras ? bk_extras_of(pool->type)->columns[extra] : 0;
    return offset ? pool->words + offset : NULL;
}

static inline int32_t *bk_extras_state(const bk_pool *pool) {
    return pool->words + bk_extras_of(pool->type)->state;
}

/** A row's value of an extra that has one column, whether or not the kind has that column. */
static inline int32_t bk_extra_value(const bk_pool *pool, bk_extra extra, uint32_t row) {
    const bk_bullet_type *type = pool->type;
    const int32_t *column = bk_extra_column(pool, extra);
    if (column) return column[row];
    if (type->extras) return bk_extras_of(type)->initial[extra];
    const int32_t usual[] = {type->radius, type->length, type->warn, type->life};
    return extra <= BK_EXTRA_LIFE ? usual[extra] : 0;
}

/* ---- extras.c ---- */

/** Adds what the wanted extras depend on, and gives each its place. False if they are too large. */
bool bk_lay_out_extras(const bk_bullet_type *type, bk_extras *extras);

/** How many columns an extra has, in a kind that has it. */
uint32_t bk_columns_taken(const bk_extras *extras, bk_extra extra);

/** For the verifier: whether they are laid out as bk_lay_out_extras would. */
bool bk_extras_are_sound(const bk_bullet_type *type);

/* What the pool's own calls do to the extras of a kind that has them. */
void bk_extras_init(const bk_pool *pool);
void bk_extras_fire(const bk_pool *pool, uint32_t row);
void bk_extras_copy_row(const bk_pool *pool, uint32_t to, uint32_t from);
void bk_extras_swap_rows(const bk_pool *pool, uint32_t a, uint32_t b);
uint32_t bk_extras_saved_words(const bk_bullet_type *type, uint32_t rows);
void bk_extras_save(const bk_pool *pool, int32_t *to);
void bk_extras_restore(const bk_pool *pool, const int32_t *from);

/** The column of one of the BK_VALUE_ numbers, or NULL. */
int32_t *bk_value_column(const bk_pool *pool, uint32_t value);

/** As bk_pool_get, bk_pool_set and bk_pool_change_to, for the BK_VALUE_ numbers. Any kind will do.
 */
int32_t bk_extras_get(const bk_pool *pool, uint32_t row, uint32_t value);
void bk_extras_set(const bk_pool *pool, uint32_t row, uint32_t value, int32_t to);
void bk_extras_change_to(const bk_pool *pool, uint32_t row, uint32_t value, int32_t target,
                         int32_t frames);

/** The nearest to `wanted` that one of the BK_VALUE_ numbers can be. */
int32_t bk_limit_value(uint32_t value, int32_t wanted);

/** The row of the bullet with this id, or -1 if it is gone or has vanished. */
int32_t bk_row_of_id(const bk_pool *pool, int32_t id);

/* ---- motion.c ---- */

/** Does the extras' part of bk_pool_step. Returns whether that was the whole of it. */
bool bk_extras_step(const bk_pool *pool, const bk_bounds *bounds);

/** How far a bullet's own motion will take it in a whole tick. */
void bk_whole_velocity(const bk_pool *pool, uint32_t row, int32_t velocity[2]);

#endif
