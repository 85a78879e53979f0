/* Finding and compiling the instances of a function (specialize.c), generating their code
 * (bodies.c), and running one while the script is built (const_eval.c). */
#ifndef BK_COMPILER_LOWER_INSTANCES_H
#define BK_COMPILER_LOWER_INSTANCES_H

#include "compiler/lower/values.h"

/** The instance of a function, handler or block for a runner; it is compiled later. */
bk_instance *bk_instance_of(bk_compiler *c, const bk_instance *wanted);

/** The same, for a function that this code's own actor, or an actor of `kind`, is to run. */
bk_instance *bk_own_instance(bk_coder *f, bk_entity *function, bk_entities bound,
                             const bk_node *at);
bk_instance *bk_member_instance(bk_compiler *c, bk_entity *function, bk_kind *kind, bk_mode mode,
                                const bk_node *at);

/** A new instance, even if there is an equal one. */
bk_instance *bk_new_instance(bk_compiler *c, const bk_instance *wanted);
void bk_compile_instance(bk_compiler *c, bk_instance *instance);

/** The frame that an instance needs, with all that it may become. Compiles them. */
uint32_t bk_frame_words(bk_compiler *c, bk_instance *instance, const bk_node *at);

typedef struct bk_evaluation {
    const int32_t *words; /* the result; NULL after a fault or an earlier error */
    const char *problem;  /* the fault in words, and where it is */
    bk_position at;
} bk_evaluation;

/** Compiles and runs an instance whose mode is BK_MODE_BUILD. */
bk_evaluation bk_evaluate_now(bk_compiler *c, bk_instance *instance, const int32_t *args,
                              const bk_node *at);

/* The generators of a function or handler, a new actor's set-up, a `cosmetic on`, and a block. */
void bk_generate_function(bk_coder *f);
void bk_generate_init(bk_coder *f);
void bk_generate_listener(bk_coder *f);
void bk_generate_block(bk_coder *f);

/** Calls an `init` or `draw` block; or each such block of a kind, its bases' first. */
void bk_call_block(bk_coder *f, const bk_node *node);
void bk_call_blocks(bk_coder *f, const bk_kind *kind, bk_node_kind sort);
void bk_add_method(bk_compiler *c, const bk_kind *kind, uint32_t selector, bk_instance *instance);

#endif
