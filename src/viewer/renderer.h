/* Paints draw lists with OpenGL 3.3 or WebGL2. Every call needs the context that was current at
 * creation. */
#ifndef BK_VIEWER_RENDERER_H
#define BK_VIEWER_RENDERER_H

#include <bosskit/stage.h>

typedef struct bk_renderer bk_renderer;

/** In pixels, from the top left. */
typedef struct bk_area {
    int x, y, width, height;
} bk_area;

/** Assets are looked for from the folder of the script at `script_path`. On failure it prints why
 * and gives NULL. */
bk_renderer *bk_create_renderer(const char *script_path);

void bk_destroy_renderer(bk_renderer *renderer);

/** From now on, assets are looked for from this script's folder. */
void bk_set_renderer_script(bk_renderer *renderer, const char *script_path);

/** The largest area with the canvas's proportions that is centred in `room`. */
bk_area bk_fit_canvas(const bk_environment *environment, bk_area room);

/** Paints a picture off screen. The blur uses the picture of an earlier frame if one was painted
 * just before; painting one frame again gives the same picture. False when out of memory. */
bool bk_paint(bk_renderer *renderer, const bk_draw_list *list, int width, int height);

/** Copies the last picture as rows of RGB from the top, width * height * 3 bytes. */
void bk_read_picture(bk_renderer *renderer, uint8_t *rgb);

/** Drops the assets whose files have changed, so that they load again. True if there were any. */
bool bk_refresh_assets(bk_renderer *renderer);

/** For after an edit: bk_refresh_assets, and it forgets the problems, which may be of names that
 * the script no longer has. */
void bk_retry_assets(bk_renderer *renderer);

/** What is wrong with a missing or broken asset, with its path; NULL past the last. Each is also
 * printed to stderr once. */
const char *bk_asset_problem(const bk_renderer *renderer, uint32_t index);

/* ---- The window: call these between bk_begin_window and bk_end_window, then swap. ---- */

/** Clears the window, whose size in pixels this is. Colours are 0xRRGGBBAA. */
void bk_begin_window(bk_renderer *renderer, int width, int height, uint32_t color);

/** Shows the last picture, stretched over `area`. */
void bk_window_picture(bk_renderer *renderer, bk_area area);

void bk_window_rect(bk_renderer *renderer, bk_area area, uint32_t color);

/** One line of UTF-8 in a fixed-width font `size` pixels high, from its top left corner. Returns
 * its width. */
int bk_window_text(bk_renderer *renderer, int x, int y, int size, uint32_t color, const char *text);

int bk_window_text_width(bk_renderer *renderer, int size, const char *text);

/** Keeps what follows inside `area`; NULL lifts that. */
void bk_window_clip(bk_renderer *renderer, const bk_area *area);

void bk_end_window(bk_renderer *renderer);

#endif
