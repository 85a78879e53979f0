/* Compiling expressions (expressions.c, places.c, elements.c, timers.c, operators.c,
 * conditions.c). Start with bk_expression, which picks by the kind of node. */
#ifndef BK_COMPILER_LOWER_EXPR_EXPRESSIONS_H
#define BK_COMPILER_LOWER_EXPR_EXPRESSIONS_H

#include "compiler/lower/values.h"

/** `wanted`, which may be NULL, only guides: it names cases and types array literals. */
bk_value bk_expression(bk_coder *f, const bk_node *node, const bk_type *wanted);

/** bk_expression, but a timer is left unread, as a place to index or assign to. */
bk_value bk_place_expression(bk_coder *f, const bk_node *node, const bk_type *wanted);

/** What a place that holds timers has left, as ints. Any other value is passed on as it is. */
bk_value bk_read_timers(bk_coder *f, bk_value place);

/** What stands before the dot of a MEMBER; an error if that is a timer. */
bk_value bk_read_owner(bk_coder *f, const bk_node *member);

/** bk_store for such a place. */
void bk_start_timers(bk_coder *f, bk_value place, bk_value frames);

/** bk_expression, but a number or an angle may be left open: see terms.h. */
bk_value bk_open_expression(bk_coder *f, const bk_node *node, const bk_type *wanted);

/** An expression, converted to `type`. */
bk_value bk_expression_as(bk_coder *f, const bk_node *node, const bk_type *type);

/** An expression's type; it makes no code. */
const bk_type *bk_type_of_expression(bk_coder *f, const bk_node *node);

/** An expression that must be known now; `type` may be NULL. */
bk_value bk_constant_expression(bk_compiler *c, bk_kind *scope, const bk_node *node,
                                const bk_type *type);

/** The value of a `const`, as a kind (or with NULL the top level) sees it. */
bk_value bk_constant_of(bk_compiler *c, bk_entity *constant, bk_kind *scope);

/** Whether working out an expression may run the script's own code. */
bool bk_may_call(const bk_coder *f, const bk_node *node);

/** The innermost local of a name, or NULL. */
bk_local *bk_find_local(const bk_coder *f, const char *name);

/** Compiles a NAME. */
bk_value bk_name_value(bk_coder *f, const bk_node *node, const bk_type *wanted);

/** Compiles a MEMBER that is not called. */
bk_value bk_member_value(bk_coder *f, const bk_node *node);

/** The position of the case that a node names; -1 after an error. */
int32_t bk_require_case(bk_coder *f, const bk_type *type, const bk_node *node);

/** An element of an array or a table. An index that is not known now is checked as it runs. */
bk_value bk_element(bk_coder *f, bk_value array, bk_value index, const bk_node *node);

/** An operand that keeps the handle of the other actor in which a place is, if working out `next`
 * might remove that actor; else 0. Afterwards, bk_require_alive makes that a fault. */
uint32_t bk_holder_at_risk(bk_coder *f, bk_value place, const bk_node *next);
void bk_require_alive(bk_coder *f, uint32_t handle);

/** How many elements an array or a table has. */
bk_value bk_length_of(bk_coder *f, bk_value array);

/** A global, or the running actor's own variable, as a place. */
bk_value bk_state_value(bk_coder *f, bk_entity *variable);

/** The same variable of the actor whose handle is at `holder`. */
bk_value bk_through_handle(bk_coder *f, bk_value value, uint32_t holder);

/** The `pos` of the actor or bullet whose code this is. */
bk_value bk_own_pos(bk_coder *f, const bk_node *node);

/** The `pos` of an actor of a kind, as if it were the running one. */
bk_value bk_pos_of(bk_coder *f, const bk_kind *kind, bk_realm realm);

/** The type that a NAME stands for, if no value hides it; else NULL. */
const bk_type *bk_type_by_name(bk_coder *f, const bk_node *node);

/** The kind of actor or bullet that a NAME stands for, if no value hides it; else NULL. */
bk_kind *bk_kind_by_name(bk_coder *f, const bk_node *node);

/** The kind that a type of handle is named after; NULL for any other type. */
bk_kind *bk_kind_of(const bk_coder *f, const bk_type *handle);

/** The actor types that a handle may refer to, as a bk_range. */
static inline uint32_t bk_types_of(const bk_type *handle) {
    return bk_range((uint32_t)handle->low, (uint32_t)(handle->high - handle->low + 1));
}

/** One arithmetic instruction, or its result if both sides are constants. */
bk_value bk_operate(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a, bk_value b);

/** The same for values that nothing else needs: the result may take their place. */
bk_value bk_operate_last(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a, bk_value b);

/** A num divided by an int. */
bk_value bk_divide_num(bk_coder *f, bk_value a, bk_value b);

/** Whether it is an int or a num. */
static inline bool bk_is_number(const bk_type *type) {
    return type->kind == BK_TYPE_INT || type->kind == BK_TYPE_NUM;
}

/** bk_operate on each axis of a vector; `b` is a vector or a scalar. */
bk_value bk_operate_on_axes(bk_coder *f, bk_opcode op, bk_value a, bk_value b);

/** Keeps a value from being changed by what `right` may call. */
bk_value bk_left_operand(bk_coder *f, bk_value value, const bk_node *right);

/** These two may give an open value. */
bk_value bk_unary(bk_coder *f, const bk_node *node, const bk_type *wanted);
bk_value bk_binary(bk_coder *f, const bk_node *node);

/** An operator on values, which may be open. The result is not. */
bk_value bk_apply(bk_coder *f, bk_operator op, bk_value a, bk_value b, const bk_node *node);

/** A constant angle with its whole turns, from and to 32.32. */
bk_value bk_constant_angle(bk_coder *f, int64_t wide);
int64_t bk_wide_angle(bk_value constant);

/** Brings values to one ordered type (int, num or angle) and gives it; NULL after an error. */
const bk_type *bk_unify_ordered(bk_coder *f, bk_value *values, uint32_t count, const bk_node *node);

/** Goes to `label` if the condition is `when`. */
void bk_jump_if(bk_coder *f, const bk_node *condition, bool when, bk_label label);

/** The same for two values of one type being equal. */
void bk_jump_if_equal(bk_coder *f, bk_value a, bk_value b, bk_label label);

/** The handle if its actor lives and is one of a range of types, else `none`. */
bk_value bk_live_handle(bk_coder *f, bk_value handle, uint32_t types);

/** A condition as a bool. */
bk_value bk_condition_value(bk_coder *f, const bk_node *node);

/** Compiles `condition ? a : b`. */
bk_value bk_conditional(bk_coder *f, const bk_node *node, const bk_type *wanted);

#endif
