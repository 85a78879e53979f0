/* BulletML as bosskit source. docs/guides/bulletml.md describes the result. */
#ifndef BK_BULLETML_IMPORT_H
#define BK_BULLETML_IMPORT_H

#include "base/text_file.h"
#include "compiler/source/source.h"

/** The importer to give to the compiler. */
bk_importer bk_import_bulletml;

/** As bk_decode_text, but it also reads a legacy encoding that the XML declaration names. The
 * text imports as the bytes would. */
bool bk_decode_bulletml(bk_text_file *file, const char *bytes, size_t length);

#endif
