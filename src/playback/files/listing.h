/* A program's code as text for people to read: what `bosskit build --listing` writes. */
#ifndef BK_PLAYBACK_FILES_LISTING_H
#define BK_PLAYBACK_FILES_LISTING_H

#include "base/buffer.h"
#include "compiler/program.h"

/** Adds each function, with its instructions under the source lines that they came from. */
void bk_add_listing(bk_buffer *text, const bk_program *program);

#endif
