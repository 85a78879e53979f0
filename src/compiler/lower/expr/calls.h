/* Compiling calls and their arguments (calls.c, act_calls.c, native_calls.c, arguments.c,
 * builtins.c, random.c). A new built-in function goes in the table in builtins.c. */
#ifndef BK_COMPILER_LOWER_EXPR_CALLS_H
#define BK_COMPILER_LOWER_EXPR_CALLS_H

#include "compiler/lower/values.h"

/** Compiles a CALL, whatever it names. `wanted` is as for bk_expression. */
bk_value bk_call_value(bk_coder *f, const bk_node *node, const bk_type *wanted);

/** The same where it names a `native fn`. */
bk_value bk_native_fn_call(bk_coder *f, const bk_node *node, bk_entity *function);

/** An enum's case, with its fields from the arguments of `call`. */
bk_value bk_case_value(bk_coder *f, const bk_type *type, int32_t index, const bk_node *call);

/* What a list of arguments is matched to. */
typedef struct bk_parameters {
    const char *name;
    const bk_field *fields;
    uint32_t count;
    bk_kind *scope;     /* of their defaults */
    bk_entities *bound; /* gets the `act`, `fn` and `bullet` arguments */
} bk_parameters;

/** Builds the arguments in `call`'s list, and the defaults of the rest, `offset` words in. */
void bk_build_arguments(bk_coder *f, const bk_node *call, bk_parameters parameters,
                        bk_builder *builder, uint32_t offset);

/** The arguments of an event, message or drawing command, in the frame. */
uint32_t bk_entity_arguments(bk_coder *f, const bk_node *call, bk_entity *entity);

/** The act that a CALL names in `scope`, with its arguments built; NULL after an error. */
bk_instance *bk_prepare_act(bk_coder *f, const bk_node *call, bk_kind *bullet, bk_builder *builder,
                            uint32_t offset);

/** The function that a callee names, without reporting; NULL if it is none. */
bk_entity *bk_find_function(bk_coder *f, const bk_node *callee, bk_kind *scope);

/** Calls an instance whose frame starts at `frame` and holds its arguments. */
void bk_emit_call(bk_coder *f, bk_instance *instance, uint32_t frame, const bk_node *node);

/** Those of a function, event or message. */
bk_parameters bk_parameters_of(bk_coder *f, bk_entity *entity, bk_entities *bound);

/** Checks that a built-in has `count` arguments, none of them named. */
bool bk_check_argument_count(bk_coder *f, const bk_node *call, uint32_t count);

/** Works out a built-in's arguments, in order; false after an error. */
bool bk_plain_arguments(bk_coder *f, const bk_node *call, bk_value *values, uint32_t count);

/** The same, but numbers and angles may be left open: see terms.h. */
bool bk_open_arguments(bk_coder *f, const bk_node *call, bk_value *values, uint32_t count);

/** A call of `random` or `chance`, on a named stream or with NULL the main one. */
bk_value bk_random_call(bk_coder *f, const bk_node *call, const bk_entity *named);

/** The stream for a draw here, given the one that it names, if any. */
bk_id bk_stream_for(bk_coder *f, const bk_node *node, const bk_entity *named);

/** Whether `part`, somewhere in the expression `whole`, stands where an act may be called. */
bool bk_may_call_act(const bk_node *whole, const bk_node *part);

/** Whether the right side of an ASSIGN calls an act. */
bool bk_assigns_act(bk_coder *f, const bk_node *assignment);

/** Compiles a TIMEOUT. */
bk_value bk_timed_call(bk_coder *f, const bk_node *node);

#endif
