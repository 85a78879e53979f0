/* A program as C for a game: its image to link (c_export.c), and a header of typed names
 * (c_header.c). */
#ifndef BK_PLAYBACK_FILES_C_EXPORT_H
#define BK_PLAYBACK_FILES_C_EXPORT_H

#include "base/buffer.h"
#include "compiler/program.h"

/** The first line of both files. */
#define BK_GENERATED_MARK "/* Written by `bosskit build`. Edit the script, not this file. */\n"

/** `name` starts every identifier in them; any text will do. */
void bk_add_c_image(bk_buffer *source, const bk_program *program, const char *name);
void bk_add_c_header(bk_buffer *header, const bk_program *program, const char *name, bool native);

/** For both files: the identifier of the image, and its declaration in a native build. */
void bk_add_c_image_name(bk_buffer *out, const char *name);
void bk_add_native_declaration(bk_buffer *out, const char *array);

/** Whether a name's identifiers would start with bk_, as the runtime's own do. Native code cannot
 * have such a name, because it shares its file with the runtime's private headers. */
bool bk_is_runtime_prefix(const char *name);

/** An optimised program as code, in place of bk_add_c_image. It starts with `prelude`, which is
 * bk_native_prelude unless that is in the file already. */
void bk_add_c_native(bk_buffer *source, const bk_program *program, const char *name,
                     const char *prelude);

/** The text of runtime/native_prelude.h and all that it includes. It is in the library
 * bosskit_prelude, which the build writes. */
extern const char bk_native_prelude[];

/** The bytes that the program's world needs at worst. */
size_t bk_world_size(const bk_program *program, bool looks);

#endif
