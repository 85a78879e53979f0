/* Compiling statements, and the blocks and locals that they make (scopes.c). Start with bk_block in
 * statements.c; each family of statements has a file in this folder. */
#ifndef BK_COMPILER_LOWER_STMT_STATEMENTS_H
#define BK_COMPILER_LOWER_STMT_STATEMENTS_H

#include "compiler/lower/values.h"

/** Compiles the statements of a block, in a scope of their own. */
void bk_block(bk_coder *f, const bk_node *block);

/** Code that gives `fault` unless the condition of a node holds. */
void bk_assertion(bk_coder *f, const bk_node *node, bk_fault_kind fault);

/** These two go round a block. Closing runs its defers, and forgets its locals. */
bk_block_mark bk_open_scope(const bk_coder *f);
void bk_close_scope(bk_coder *f, bk_block_mark mark);

/** Starts something that bk_leave must go out through, such as a loop or a defer. */
bk_exit_scope *bk_push_scope(bk_coder *f, bk_exit_scope_kind kind);

/** Names a value for the rest of the block. */
bk_local *bk_name_local(bk_coder *f, const char *name, bk_value value);

/** Tells the tools of words in the frame, in scope from here; -1 in code that is dropped. */
int32_t bk_frame_variable(bk_coder *f, const char *name, const bk_type *type, uint32_t operand);

/** Makes words of the frame a local that the tools know of. */
bk_value bk_frame_local(bk_coder *f, const char *name, const bk_type *type, uint32_t operand,
                        bk_value_access access);

/** Keeps a value, worked out above `top`, in a new local there. */
bk_value bk_keep_local(bk_coder *f, const char *name, bk_value value, uint32_t top,
                       bk_value_access access);

/** Compiles a `defer`. */
void bk_defer(bk_coder *f, const bk_node *node);

/** Ends a stretch of cleanup code: goes on to `outer`, or to the caller's. */
void bk_emit_unwind(bk_coder *f, bk_label outer);

/** Runs the defers on the way out, and goes where the exit leads. */
void bk_leave(bk_coder *f, bk_exit exit);

/** Whether a statement among rules belongs to the looks. */
bool bk_is_for_looks(bk_coder *f, const bk_node *statement);

/* Code between these two runs as looks, if it stands among rules. */
typedef struct bk_looks_block {
    bk_label after;
    bk_mode mode;
    const char *no_waiting;
    bk_block_mark mark;
} bk_looks_block;

bk_looks_block bk_begin_looks(bk_coder *f, const bk_node *node);
void bk_end_looks(bk_coder *f, bk_looks_block looks);

/** Compiles a loop of any sort. */
void bk_loop_statement(bk_coder *f, const bk_node *node);

/** Runs `body` on each actor or bullet of a kind, which it is given as `each`. */
void bk_for_each(bk_coder *f, bk_kind *kind, uint32_t range, const bk_node *node,
                 void (*body)(bk_coder *f, bk_value each, const void *context),
                 const void *context);

/** Compiles a `match`. */
void bk_match(bk_coder *f, const bk_node *node);

/** A race, all or with. Gives a race's winner. */
bk_value bk_branches(bk_coder *f, const bk_node *node);

/** Notes that tracks nest `more` deeper than this code, which must be within the limit. */
void bk_nest_branches(bk_coder *f, uint32_t more, const bk_node *node);

/** Compiles a `wait`, an `until` or an `await`. */
void bk_wait_statement(bk_coder *f, const bk_node *node);

/** Compiles a `start` or a `stop`. */
void bk_track_statement(bk_coder *f, const bk_node *node);

/** Puts the act that a CALL names on a named track. */
void bk_start_track(bk_coder *f, uint32_t track, const bk_node *call, bool next_frame);

/** The position of the named track that a node names; -1 after an error. */
int32_t bk_track_index(bk_coder *f, const bk_node *node);

/** A kind's message that a node names; NULL after an error. */
bk_entity *bk_require_message(bk_coder *f, const bk_kind *kind, const bk_node *node);

/** A node's text as written. */
const char *bk_source_text(bk_compiler *c, const bk_node *node);

/** A NAME that is written nowhere, for code that the compiler makes up. */
bk_node *bk_name_node(bk_compiler *c, const char *name, bk_position at);

/* The variables that a `spawn` or `fire` sets by name. */
typedef struct bk_supplied_variables {
    bk_entities variables;
    bk_value *values;
    uint32_t words;
} bk_supplied_variables;

/** Works out one named argument, and adds it to the supplies. */
void bk_supply_variable(bk_coder *f, bk_kind *kind, const bk_node *argument,
                        bk_supplied_variables *supplies, const char *hint);

/** The function that sets up a new actor. `supplies` may be NULL. */
bk_instance *bk_init_of(bk_compiler *c, bk_kind *kind, const bk_supplied_variables *supplies);

/** Calls it on the new actor in the operand `handle`, unless that is `none`. */
void bk_initialise(bk_coder *f, bk_kind *kind, uint32_t handle,
                   const bk_supplied_variables *supplies, const bk_node *node);

/** Sets a variable that is still zero to `value`, or else `given`, or else its type's default. */
void bk_set_initial_value(bk_coder *f, bk_entity *variable, const bk_node *given,
                          const bk_value *value);

/** Compiles a `spawn`, and gives the handle. */
bk_value bk_spawn_value(bk_coder *f, const bk_node *node);

/** An emit, send, despawn, finish or print. */
void bk_message_statement(bk_coder *f, const bk_node *node);

/** Emits an event whose fields are at `fields`, and calls its listeners. */
void bk_emit_event(bk_coder *f, const bk_entity *event, uint32_t fields, const bk_node *node);

/** The handle that an expression gives; with no node, this actor's. Its kind may be NULL. */
bool bk_target(bk_coder *f, const bk_node *node, const bk_node *at, uint32_t *handle,
               bk_kind **kind);

/** Whether the code may despawn or pause an actor of a kind (NULL: its own). */
bool bk_permit_controlling(bk_coder *f, const bk_node *node, const bk_kind *kind, const char *what);

/** Compiles a `choose`. */
void bk_choose(bk_coder *f, const bk_node *node);

/** An expression that is a number of frames, for `what`. */
bk_value bk_frame_count(bk_coder *f, const bk_node *node, const char *what);

/** The expression that gives a variable its first value in a kind of actor, or NULL. */
const bk_node *bk_initial_value_of(bk_compiler *c, const bk_kind *kind, const bk_entity *variable);

/* ---- saved_members.c ---- */

/** Gives the saved copies of an actor's `saved var` the values of a new game. */
void bk_set_saved_defaults(bk_coder *f, const bk_entity *member);

/** Copies one into the running actor; and back, from the actor whose handle is at `holder`. */
void bk_restore_member(bk_coder *f, bk_entity *member);
void bk_save_member(bk_coder *f, const bk_entity *member, uint32_t holder);

#endif
