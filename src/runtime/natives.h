/* Functions that the runtime provides to scripts. The compiler binds them by name. */
#ifndef BK_RUNTIME_NATIVES_H
#define BK_RUNTIME_NATIVES_H

#include "runtime/machine.h"
#include "runtime/mesh.h"

/* Name, words of arguments, words of result. These depend on their arguments alone. */
#define BK_MATH_NATIVES(X) BK_BASIC_MATH_NATIVES(X) BK_POWER_NATIVES(X)
#define BK_BASIC_MATH_NATIVES(X)                                                                   \
    X(sin, 1, 1)                                                                                   \
    X(cos, 1, 1)                                                                                   \
    X(sqrt, 1, 1)                                                                                  \
    X(floor, 1, 1)                                                                                 \
    X(ceil, 1, 1)                                                                                  \
    X(round, 1, 1)                                                                                 \
    X(truncate, 1, 1)                                                                              \
    X(degrees, 1, 1)                                                                               \
    X(ratio, 2, 1)                                                                                 \
    X(mul_div, 3, 1)                                                                               \
    X(polar, 2, 2)                                                                                 \
    X(direction, 2, 1)                                                                             \
    X(rotate, 3, 2)                                                                                \
    X(length, 3, 1)                                                                                \
    X(normalize, 3, 3)                                                                             \
    X(shorter, 4, 1)                                                                               \
    X(dot, 6, 1)                                                                                   \
    X(lerp, 3, 1)                                                                                  \
    X(wide, 5, 2) /* see wide.h */
#define BK_POWER_NATIVES(X) X(pow, 2, 1) X(exp, 1, 1) X(log, 1, 1) X(tan, 1, 1)

/* These read or change bullets, and nothing else but when bullets' acts wake. None can fault.
 * A bullet is kind << 24 | row, and kinds are a range. */
#define BK_BULLET_NATIVES(X) BK_BASIC_BULLET_NATIVES(X) BK_EXTRA_NATIVES(X)
#define BK_BASIC_BULLET_NATIVES(X)                                                                 \
    X(bullet_get, 2, 1)       /* bullet, bk_bullet_value */                                        \
    X(bullet_set, 3, 0)       /* ..., the new value */                                             \
    X(bullet_change_to, 4, 0) /* ..., target, frames */                                            \
    X(bullet_change_by, 4, 0) /* ..., rate, frames */                                              \
    X(bullet_vanish, 1, 0)                                                                         \
    X(next_bullet, 3, 2) /* bullet (-1 at first), rows of its kind, kinds -> the next, rows */     \
    X(count_bullets, 1, 1)                                                                         \
    X(clear, 1, 0)                                                                                 \
    X(hits, 4, 1) /* x, y, radius, kinds */                                                        \
    X(absorb, 4, 1)                                                                                \
    X(grazes, 4, 1)
#define BK_EXTRA_NATIVES(X)                                                                        \
    X(extra_get, 2, 1) /* as bullet_get and the next two, for the BK_VALUE_ numbers */             \
    X(extra_set, 3, 0)                                                                             \
    X(extra_change_to, 4, 0)                                                                       \
    X(variable_get, 2, 1)  /* bullet, a word of its variables */                                   \
    X(variable_set, 3, 0)  /* ..., the new value */                                                \
    X(bullet_find, 1, 1)   /* handle -> its bullet, or -1 */                                       \
    X(bullet_owner, 1, 1)  /* bullet -> the handle of the actor that runs its act, or 0 */         \
    X(bullet_anchor, 6, 0) /* bullet, whether as its parent or else its target, an anchor */       \
    X(bullet_delay, 2, 0)  /* bullet, frames */                                                    \
    X(bullet_point, 2, 2)  /* bullet, how far from head to tail */                                 \
    X(next_touching, 7, 2) /* as next_bullet, then x, y, radius and a bk_touch */                  \
    X(time_scale, 2, 0)    /* scale, kinds */                                                      \
    X(retarget, 4, 0)      /* kind, the variable that is a target, x, y */

/* A mesh native takes its mesh, one word, before the arguments that it lists. */
#define BK_NATIVES(X) BK_MATH_NATIVES(X) BK_BULLET_NATIVES(X) BK_MESH_NATIVES(X)

#define BK_NATIVE_ENUM(name, args, results) BK_NATIVE_##name,
typedef enum bk_native { BK_NATIVES(BK_NATIVE_ENUM) BK_NATIVE_COUNT } bk_native;

enum {
    BK_FIRST_BULLET_NATIVE = BK_NATIVE_bullet_get,
    BK_FIRST_MESH_NATIVE = BK_NATIVE_retarget + 1,
    BK_MAX_NATIVE_RESULT = 8
};

/** Whether a native reads or changes bullets. */
static inline bool bk_native_touches_bullets(uint32_t native) {
    return native >= BK_FIRST_BULLET_NATIVE && native < BK_FIRST_MESH_NATIVE;
}

/** Whether it may change them. */
static inline bool bk_native_changes_bullets(uint32_t native) {
    switch (native) {
    case BK_NATIVE_bullet_get:
    case BK_NATIVE_next_bullet:
    case BK_NATIVE_count_bullets:
    case BK_NATIVE_hits:
    case BK_NATIVE_extra_get:
    case BK_NATIVE_variable_get:
    case BK_NATIVE_bullet_find:
    case BK_NATIVE_bullet_owner:
    case BK_NATIVE_bullet_point: return false;
    default: return bk_native_touches_bullets(native);
    }
}

/** Whether a BK_SMALL build has it do nothing. */
static inline bool bk_native_is_large(uint32_t native) {
    return (native >= BK_NATIVE_pow && native < BK_FIRST_BULLET_NATIVE) ||
           (native >= BK_NATIVE_extra_get && native < BK_FIRST_MESH_NATIVE);
}

/** The words of each native's arguments and result. */
extern const unsigned char bk_native_words[BK_NATIVE_COUNT][2];

/** Gives a fault's kind, or BK_FAULT_NONE. `result` may overlap `args`. Maths needs no machine. */
typedef bk_fault_kind bk_native_function(bk_machine *m, const int32_t *args, int32_t *result);
extern bk_native_function *const bk_natives[BK_NATIVE_COUNT];

#define BK_DECLARE_NATIVE(name, args, results) BK_FOR_NATIVE bk_native_function bk_native_##name;
BK_NATIVES(BK_DECLARE_NATIVE)

/** Runs a math native; false if it divides by zero. */
static inline bool bk_math_native(bk_native native, const int32_t *args, int32_t *result) {
    return bk_natives[native](NULL, args, result) == BK_FAULT_NONE;
}

#endif
