/* Compiling what scripts do with bullets.
 *
 * A bullet has two types. Its *row* type is kind << 24 | row: what a `for` gives, and what every
 * native takes. Rows change in each step, so one is never kept across a wait. Its *handle* type is
 * the bullet's id, which can be kept anywhere. A row becomes a handle wherever it is stored, and
 * only then does the kind get ids. Each of its other columns is likewise added by the first code
 * that needs it, so that a kind pays only for what the script uses.
 *
 * A bullet's variables are columns. While it runs an act, its actor has a copy of them, which the
 * act reads as any actor reads its own. Whoever assigns to one copy assigns to the other. */
#ifndef BK_COMPILER_LOWER_BULLETS_BULLETS_H
#define BK_COMPILER_LOWER_BULLETS_BULLETS_H

#include "compiler/lower/coder.h"

/* ---- bullet_values.c ---- */

/** Whether its values are single bullets: by a handle, or by a row while they are visited. */
static inline bool bk_is_bullet(const bk_type *type) {
    return type->kind == BK_TYPE_BULLET || type->kind == BK_TYPE_BULLET_ROW;
}

/** An operand as an `int` that a native may read in place. */
bk_value bk_int_in_place(uint32_t operand);

/** Gives a kind of bullet, and those that extend it, BK_BULLET_ flags; or extras and their flags.
 */
void bk_need_columns(bk_coder *f, const bk_kind *kind, uint32_t flags);
void bk_need_extras(bk_coder *f, const bk_kind *kind, uint32_t wanted, uint32_t flags);

/** Notes that code does to a kind what release 0.1 could not: see BK_BULLET_HASHED_IN_FULL. */
void bk_hash_in_full(bk_coder *f, const bk_kind *kind);

/** A value that every bullet has, of the one whose row is in an operand; else bk_no_value. With
 * `original`, only those of release 0.1, which unlike the rest hide a global of their name. */
bk_value bk_bullet_value_named(bk_coder *f, uint32_t row, bk_kind *kind, const char *name,
                               bool original);

/** One of a bullet's variables. `node` is where it is named. */
bk_value bk_bullet_variable(bk_coder *f, uint32_t row, bk_kind *kind, bk_entity *variable,
                            const bk_node *node);

/** What the MEMBER `node` names in a bullet, given as a row or a handle. */
bk_value bk_bullet_member(bk_coder *f, bk_value bullet, const bk_node *node);

/** Loads and stores a value whose form is BK_FORM_OF_BULLET. */
void bk_read_bullet(bk_coder *f, uint32_t to, bk_value value);
void bk_write_bullet(bk_coder *f, bk_value place, bk_value value);

/** After a store to a place in the running actor: if that is a bullet's copy of one of its
 * variables, stores to the column too. */
void bk_update_column(bk_coder *f, bk_value place);

/** The row that a handle names, or -1 if its bullet is gone; and the handle of a row. */
bk_value bk_row_of_handle(bk_coder *f, bk_value handle);
bk_value bk_handle_of_row(bk_coder *f, bk_value row);

/** An operand with the row of a bullet that is given either way. If a handle's bullet is gone,
 * control goes to `gone`; with no label, that is a fault. */
uint32_t bk_bullet_row(bk_coder *f, bk_value bullet, bk_label gone, const bk_node *node);

/** Goes to `label` unless the row in an operand is of this kind, or one that extends it. */
void bk_jump_unless_of_kind(bk_coder *f, uint32_t row, const bk_kind *kind, bk_label label);

/** `KIND(bullet)`: a handle to the same bullet, or `none`. */
bk_value bk_cast_bullet(bk_coder *f, bk_value bullet, bk_kind *kind, const bk_node *node);

/** Writes `each` once for every kind in a family that can be fired, and runs that of the row's. */
void bk_for_kind_of_row(bk_coder *f, uint32_t row, const bk_kind *family,
                        void (*each)(bk_coder *f, bk_kind *kind, const void *context),
                        const void *context);

/* ---- steering.c ---- */

/** A call of the built-in function `name` on the bullet whose row is in an operand. */
bk_value bk_steer(bk_coder *f, const bk_node *call, const char *name, uint32_t row, bk_kind *kind);

/** `bullet.name(...)`, where the bullet has been worked out. */
bk_value bk_call_on_bullet(bk_coder *f, const bk_node *call, bk_value bullet);

/** Calls a `fn` on a bullet that is not the running actor's. `family` is the bullet's kind, whose
 * descendants may replace the `fn`; or, with `exactly`, a kind that is known to be its own. */
bk_value bk_call_with_bullet(bk_coder *f, const bk_node *call, bk_entity *function, uint32_t row,
                             bk_kind *family, bool exactly);

/** Starts a change of one of the values of bk_bullet_value, by `rate` a frame. */
void bk_change_bullet_by(bk_coder *f, uint32_t row, bk_kind *kind, uint32_t which, bk_value rate,
                         bk_value frames);

/** Works out a parent or a homing target, as the words of an anchor (runtime/extras.h). One that
 * is gone is all zero. */
bk_value bk_anchor_value(bk_coder *f, const bk_node *node, bk_kind *kind, bool is_parent);
void bk_set_anchor(bk_coder *f, uint32_t row, bk_kind *kind, bool is_parent, bk_value anchor);

/** A `send` to a kind of bullet, or to one bullet. Returns false, having done nothing, if the
 * statement is not one. */
bool bk_send_to_bullets(bk_coder *f, const bk_node *node);

/* ---- firing.c, shot_values.c ---- */

/** A `fire`. Only if its result is `kept` does it give a handle. */
bk_value bk_fire_value(bk_coder *f, const bk_node *node, bool kept);

/* What a `fire` or a property may give a shot, besides its variables and those of release 0.1. */
typedef enum bk_shot_value {
    BK_SHOT_RADIUS,
    BK_SHOT_LENGTH,
    BK_SHOT_WARN,
    BK_SHOT_LIFE,
    BK_SHOT_POINTS,
    BK_SHOT_PARENT,
    BK_SHOT_COLOR, /* from here on, a property may give it as any expression */
    BK_SHOT_DRAG,
    BK_SHOT_CRUISE,
    BK_SHOT_ORBIT,
    BK_SHOT_HOMING,
    BK_SHOT_BOUNCE,
    BK_SHOT_WRAP,
    BK_SHOT_BOUNCES,
    BK_SHOT_REACH,
    BK_SHOT_DRIFT,
    BK_SHOT_GRAVITY,
    BK_SHOT_TARGET,
    BK_SHOT_DELAY,
    BK_SHOT_VALUE_COUNT
} bk_shot_value;

typedef struct bk_shot_values {
    bool any, given[BK_SHOT_VALUE_COUNT];
    bk_value values[BK_SHOT_VALUE_COUNT];
} bk_shot_values;

/** The one that an argument names, unless a variable of the kind has that name; else the count. */
bk_shot_value bk_shot_value_named(bk_compiler *c, const bk_kind *kind, const bk_node *argument);
void bk_suggest_shot_values(bk_suggestion *suggestion);

/** Works out an argument's expression. */
bk_value bk_shot_argument(bk_coder *f, bk_kind *kind, bk_shot_value which, const bk_node *node);

/** Whether a shot needs any code for its kind's properties and, with `variables`, for the initial
 * values of those. */
bool bk_shot_needs_setting_up(bk_coder *f, bk_kind *kind, bool variables);

/** These three set up the new bullet in the operand `row`, in this order. The second is for one
 * that runs no act. `over` is the `fire`'s, or NULL. */
void bk_set_given_values(bk_coder *f, uint32_t row, bk_kind *kind, const bk_shot_values *given,
                         const bk_value *over);
void bk_set_shot_variables(bk_coder *f, uint32_t row, bk_kind *kind, const bk_entities *supplied,
                           const bk_value *values, const bk_node *node);
void bk_set_property_values(bk_coder *f, uint32_t row, bk_kind *kind, const bk_shot_values *given,
                            const bk_value *over, const bk_node *node);

/** Once all other code is compiled: settles each kind's extras, and adds the code that reports
 * the variables which are targets. */
void bk_finish_bullets(bk_compiler *c);

#endif
