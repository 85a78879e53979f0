/* A program's optimised code as C: see runtime/native_prelude.h for the shape that it takes. */
#ifndef BK_PLAYBACK_FILES_C_NATIVE_H
#define BK_PLAYBACK_FILES_C_NATIVE_H

#include "base/buffer.h"
#include "runtime/image.h"

/** Adds a function for each of an optimised image's, the bk_code_runner PREFIX_run and the
 * bk_relay_runner PREFIX_relay. They need the prelude before them, and the array PREFIX_words,
 * whose sections are where `header` says. */
void bk_add_native_code(bk_buffer *source, const bk_image *image, const char *prefix,
                        const bk_image *header);

/** Adds PREFIX_touch, which PREFIX_run's functions need before them. */
void bk_add_native_touch(bk_buffer *source, const bk_image *image, const char *prefix);

/** Adds PREFIX_frame, the image's own bk_run_frame. It needs the code before it. */
void bk_add_native_frame(bk_buffer *source, const bk_image *image, const char *prefix);

#endif
