/* Records what the names in a body mean, for the name index (source/name_sink.h). Call one of these
 * wherever a name is settled, and not where the compiler only tries a meaning. */
#ifndef BK_COMPILER_LOWER_NAME_USES_H
#define BK_COMPILER_LOWER_NAME_USES_H

#include "compiler/declare/declarations.h"

/** Records that a node's name means `declaration`, or with NULL something built in. */
void bk_index_use(const bk_coder *f, const bk_node *node, const bk_node *declaration,
                  const bk_type *type);

/** The same for an entity, unless that is NULL. If the name is that of an `act`, `fn` or `bullet`
 * parameter which stands for the entity, the parameter is recorded instead. */
void bk_index_entity_use(const bk_coder *f, const bk_node *node, const bk_entity *entity);

/** Says which node declares the newest local. */
void bk_index_newest_local(bk_coder *f, const bk_node *declaration);

/** bk_require, which also records what it finds. */
bk_entity *bk_require_use(bk_coder *f, bk_namespace names, const bk_kind *kind, const bk_node *node,
                          const char *what);

#endif
