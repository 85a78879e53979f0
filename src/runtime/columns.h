/* How a bullet pool lies in the world: a header, then columns of equal length. */
#ifndef BK_RUNTIME_COLUMNS_H
#define BK_RUNTIME_COLUMNS_H

#include "runtime/bullets.h"
#include "runtime/fixed.h"

enum {
    BK_POOL_COUNT,
    BK_POOL_STEERED, /* the rows before this one may have changes in progress */
    BK_POOL_JOINING, /* 1 + the first row marked BK_JOINING, or 0 */
    BK_POOL_VANISHED,
    BK_POOL_DROPPED,
    BK_POOL_FIELDS,                        /* those so far are saved; the rest are for watch.h */
    BK_POOL_WATCHING = BK_POOL_FIELDS,     /* whether the marks hold */
    BK_POOL_WATCHED,                       /* the box that they are for */
    BK_POOL_ASKED = BK_POOL_WATCHED + 4,   /* the bounds of the queries since the last step, */
    BK_POOL_WAS_ASKED = BK_POOL_ASKED + 4, /* if there were any */
    BK_POOL_WATCH_PAUSE,                   /* steps to go without watching */
    BK_POOL_HEADER = 16
};

/* Columns hold a whole number of these blocks, so a kernel may read and rewrite a last block. */
enum { BK_BLOCK_ROWS = 16 };

/* The columns of every kind. The velocity is cached for plain rows; steered rows work it out. Next
 * come those that the kind's flags ask for: the drift, the owner, the graze mark, the changes. */
enum {
    BK_COLUMN_X,
    BK_COLUMN_Y,
    BK_COLUMN_VX,
    BK_COLUMN_VY,
    BK_COLUMN_ANGLE,
    BK_COLUMN_SPEED,
    BK_COLUMN_BORN,
    BK_COMMON_COLUMNS
};

/* The columns of a change, for the angle, the speed and each drift in turn. While frames are left,
 * the value gains the step, and 1 more whenever fraction * left, wrapped, is under the fraction.
 * That spreads the remainder evenly, with nothing to write but the count. */
enum { BK_CHANGE_LEFT, BK_CHANGE_STEP, BK_CHANGE_FRACTION, BK_CHANGE_COLUMNS };

/* Speeds and drifts stay within BK_SPEED_LIMIT, so a move that wraps a position leaves it further
 * out than BK_NEAR_LIMIT. So does a move by BK_VANISHED, the vx that marks a vanished bullet. A
 * kernel thus finds all that needs care with one box test. */
enum { BK_SPEED_LIMIT = 1 << 29, BK_NEAR_LIMIT = (1 << 30) - 1 };
#define BK_VANISHED INT32_MIN

/* The vx of a plain row that was given a change. The next step moves it among the steered rows. */
#define BK_JOINING (INT32_MIN + 1)

#define BK_FOREVER INT32_MAX

/* Where a pool's columns are. Those that its kind lacks are NULL. */
typedef struct bk_columns {
    int32_t *header;
    int32_t *x, *y, *vx, *vy, *angle, *speed, *born;
    int32_t *drift; /* x, then y */
    int32_t *owner, *grazed;
    int32_t *changes; /* the columns before this hold for every row; the rest for steered rows */
    int32_t *end;     /* and the start of the marks */
    size_t stride;
} bk_columns;

/* GCC inlines into a kernel that is tuned differently only when it must. */
#ifdef __x86_64__
#define BK_KERNELS_INLINE static inline __attribute__((always_inline))
#else
#define BK_KERNELS_INLINE static inline
#endif

BK_ALWAYS_INLINE uint32_t bk_column_stride(const bk_bullet_type *type) {
    uint32_t stride = (type->capacity + BK_BLOCK_ROWS - 1) & ~(uint32_t)(BK_BLOCK_ROWS - 1);
    /* An odd number of blocks keeps long columns from sharing cache sets. */
    return stride < 256 ? stride : stride | BK_BLOCK_ROWS;
}

static inline uint32_t bk_plain_columns(uint32_t flags) {
    return BK_COMMON_COLUMNS + (flags & BK_BULLET_DRIFTS ? 2U : 0U) +
           (flags & BK_BULLET_OWNED ? 1U : 0U) + (flags & BK_BULLET_GRAZED ? 1U : 0U);
}

static inline uint32_t bk_change_columns(uint32_t flags) {
    if (flags & BK_BULLET_DRIFTS) return 4 * BK_CHANGE_COLUMNS;
    return flags & BK_BULLET_STEERED ? 2 * BK_CHANGE_COLUMNS : 0;
}

/** Finds a pool's columns. It is cheap: where it is inlined, those that are not used cost nothing.
 */
BK_KERNELS_INLINE bk_columns bk_columns_of(const bk_pool *pool) {
    uint32_t flags = pool->type->flags;
    size_t stride = bk_column_stride(pool->type);
    bk_columns columns;
    columns.header = pool->words;
    columns.stride = stride;
    columns.x = pool->words + BK_POOL_HEADER;
    columns.y = columns.x + stride;
    columns.vx = columns.y + stride;
    columns.vy = columns.vx + stride;
    columns.angle = columns.vy + stride;
    columns.speed = columns.angle + stride;
    columns.born = columns.speed + stride;
    int32_t *next = columns.born + stride;
    columns.drift = flags & BK_BULLET_DRIFTS ? next : NULL;
    if (flags & BK_BULLET_DRIFTS) next += 2 * stride;
    columns.owner = flags & BK_BULLET_OWNED ? next : NULL;
    if (flags & BK_BULLET_OWNED) next += stride;
    columns.grazed = flags & BK_BULLET_GRAZED ? next : NULL;
    if (flags & BK_BULLET_GRAZED) next += stride;
    columns.changes = next;
    if (flags & (BK_BULLET_STEERED | BK_BULLET_DRIFTS)) next += 2 * BK_CHANGE_COLUMNS * stride;
    if (flags & BK_BULLET_DRIFTS) next += 2 * BK_CHANGE_COLUMNS * stride;
    columns.end = next;
    return columns;
}

/** A value's column, or NULL. The age has none. */
static inline int32_t *bk_basic_column(const bk_columns *columns, bk_bullet_value value) {
    switch (value) {
    case BK_BULLET_X: return columns->x;
    case BK_BULLET_Y: return columns->y;
    case BK_BULLET_ANGLE: return columns->angle;
    case BK_BULLET_SPEED: return columns->speed;
    case BK_BULLET_DRIFT_X: return columns->drift;
    case BK_BULLET_DRIFT_Y: return columns->drift ? columns->drift + columns->stride : NULL;
    default: return NULL;
    }
}

static inline uint32_t bk_row_count(const bk_columns *columns) {
    return (uint32_t)columns->header[BK_POOL_COUNT];
}

static inline uint32_t bk_steered_count(const bk_columns *columns) {
    return (uint32_t)columns->header[BK_POOL_STEERED];
}

/** Gives a bullet's position. False if the row is no bullet, or one that has vanished. */
static inline bool bk_pool_locate(const bk_pool *pool, uint32_t row, int32_t pos[2]) {
    const bk_columns columns = bk_columns_of(pool);
    if (row >= bk_row_count(&columns)) return false;
    pos[0] = columns.x[row];
    pos[1] = columns.y[row];
    return columns.vx[row] != BK_VANISHED;
}

static inline int32_t bk_limit_speed(int32_t speed) {
    return bk_clamp(speed, -BK_SPEED_LIMIT, BK_SPEED_LIMIT);
}

static inline void bk_velocity(const bk_columns *columns, uint32_t row, int32_t velocity[2]) {
    bk_polar(columns->angle[row], columns->speed[row], velocity);
    if (!columns->drift) return;
    velocity[0] = bk_wrap_add(velocity[0], columns->drift[row]);
    velocity[1] = bk_wrap_add(velocity[1], columns->drift[columns->stride + row]);
}

static inline void bk_cache_velocity(const bk_columns *columns, uint32_t row) {
    int32_t velocity[2];
    bk_velocity(columns, row, velocity);
    columns->vx[row] = velocity[0];
    columns->vy[row] = velocity[1];
}

/** The change that covers `gap` in so many frames. */
static inline void bk_plan_change(int32_t gap, int32_t frames, int32_t plan[BK_CHANGE_COLUMNS]) {
    plan[BK_CHANGE_LEFT] = 1;
    plan[BK_CHANGE_STEP] = frames <= 1 ? gap : 0;
    plan[BK_CHANGE_FRACTION] = 0;
    if (frames <= 1 || frames == BK_FOREVER) return;
    int32_t remainder = gap % frames;
    plan[BK_CHANGE_LEFT] = frames;
    plan[BK_CHANGE_STEP] = gap / frames - (remainder < 0);
    if (remainder < 0) remainder += frames;
    /* Rounded up, it carries exactly `remainder` times. */
    plan[BK_CHANGE_FRACTION] =
        (int32_t)(uint32_t)((((uint64_t)remainder << 32) + (uint32_t)frames - 1) /
                            (uint32_t)frames);
}

/** Whether two places are both below `low`, or both above `high`. */
static inline bool bk_both_beyond(int32_t a, int32_t b, int32_t low, int32_t high) {
    return (a < low && b < low) || (a > high && b > high);
}

/** Turns an offset from a laser's start into the offset from its nearest point. */
void bk_offset_from_laser(int32_t angle, int32_t length, int32_t offset[2]);

/** A pool as bk_get_bullets gives it to the host. */
static inline bk_bullets bk_pool_view(const bk_pool *pool) {
    const bk_bullet_type *type = pool->type;
    const size_t stride = bk_column_stride(type);
    const int32_t *first = pool->words + BK_POOL_HEADER;
    return (bk_bullets){type->symbol,
                        (uint32_t)pool->words[BK_POOL_COUNT],
                        (uint32_t)pool->words[BK_POOL_DROPPED],
                        type->radius,
                        type->length,
                        type->warn,
                        first + BK_COLUMN_X * stride,
                        first + BK_COLUMN_Y * stride,
                        first + BK_COLUMN_ANGLE * stride,
                        first + BK_COLUMN_SPEED * stride,
                        first + BK_COLUMN_BORN * stride};
}

/** bk_pool_vanish, for a row that is known to be in use. */
void bk_vanish_row(const bk_columns *columns, uint32_t row);

#endif
