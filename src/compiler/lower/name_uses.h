/* Records what the names in a body mean, for the name index (source/name_sink.h). Call one of these
 * wherever a name is settled, and not where the compiler only tries a meaning. */
#ifndef BK_COMPILER_LOWER_NAME_USES_H
#define BK_COMPILER_LOWER_NAME_USES_H

#include "compiler/lower/coder.h"

/** Records that a node's name means `declaration`, or with NULL something built in. */
void bk_index_use(const bk_coder *f, const bk_node *node, const bk_node *declaration,
                  const bk_type *type);

/** The same for an entity, unless that is NULL. If the name is that of an `act`, `fn` or `bullet`
 * parameter which stands for the entity, the parameter is recorded instead. */
void bk_index_entity_use(const bk_coder *f, const bk_node *node, const bk_entity *entity);

/** Records an expression that has been compiled. */
void bk_index_expression(const bk_coder *f, const bk_node *node, bk_value value,
                         const bk_type *wanted);

/** After an error in a statement, records the values in it that the compiler did not get to.
 * `locals` are those from before the statement. */
void bk_index_leftovers(bk_coder *f, const bk_node *statement, bk_local *locals);

/** Says which node declares the newest local. */
void bk_index_newest_local(bk_coder *f, const bk_node *declaration);

/** bk_require, which also records what it finds. */
bk_entity *bk_require_use(bk_coder *f, bk_namespace names, const bk_kind *kind, const bk_node *node,
                          const char *what);

#endif
