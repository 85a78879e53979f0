/* A program as C#, for the package in engines/csharp. */
#ifndef BK_PLAYBACK_FILES_CSHARP_EXPORT_H
#define BK_PLAYBACK_FILES_CSHARP_EXPORT_H

#include "base/buffer.h"
#include "compiler/program.h"

/** Adds a class with the image, and a typed member for each name that a game can use. `name` is
 * made into the class's name; what comes before its last dot is the namespace. */
void bk_add_csharp_class(bk_buffer *source, const bk_program *program, const char *name);

#endif
