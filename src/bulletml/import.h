/* BulletML as bosskit source. docs/guides/bulletml.md describes the result. */
#ifndef BK_BULLETML_IMPORT_H
#define BK_BULLETML_IMPORT_H

#include "compiler/source/source.h"

/** The importer to give to the compiler. */
bk_importer bk_import_bulletml;

#endif
