/* Textures: from PNG files, built in, or the placeholder. */
#ifndef BK_VIEWER_GL_IMAGES_H
#define BK_VIEWER_GL_IMAGES_H

#include "viewer/gl/objects.h"

/** On failure `why` gets "path: cause". */
bool bk_load_png(bk_texture *texture, const char *path, char *why, size_t why_size);

/** The same for a name such as "@glow". */
bool bk_make_image(bk_texture *texture, const char *name, char *why, size_t why_size);

/** Magenta and black squares. */
bk_texture bk_make_placeholder(void);

#endif
