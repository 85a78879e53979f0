/* The compiler's last pass. */
#ifndef BK_COMPILER_LINK_H
#define BK_COMPILER_LINK_H

#include "compiler/declare/declarations.h"

/** Makes the image and the tools' tables, from a script that has no errors. */
void bk_link(bk_compiler *c);

#endif
