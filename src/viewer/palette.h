/* Reduces a picture to a GIF's few colours, by median cut. giflib 5.2 has no quantiser. */
#ifndef BK_VIEWER_PALETTE_H
#define BK_VIEWER_PALETTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BK_PALETTE_COLORS = 255 };

/** Picks the colours, and one of them for each pixel. False when out of memory. */
bool bk_reduce_colors(const uint8_t *rgb, size_t pixels, uint8_t palette[BK_PALETTE_COLORS][3],
                      uint8_t *indices);

#endif
