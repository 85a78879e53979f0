/* The compiler's last pass. */
#ifndef BK_COMPILER_LINK_H
#define BK_COMPILER_LINK_H

#include "compiler/declare/declarations.h"

/** Makes the image and the tools' tables, from a script that has no errors. */
void bk_link(bk_compiler *c);

#define BK_MODEST_FIELD (BK_NEAR_LIMIT / 2)

/** Whether the field and its margin are each under that, so that no bullet can wrap round into the
 * field. Only then is a kind of bullet marked as plain. */
bool bk_has_modest_field(const bk_image *header);

#endif
