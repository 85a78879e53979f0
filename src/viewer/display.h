/* An SDL window with a current OpenGL 3.3 core context. */
#ifndef BK_VIEWER_DISPLAY_H
#define BK_VIEWER_DISPLAY_H

#include <SDL.h>
#include <stdbool.h>

typedef struct bk_display {
    SDL_Window *window;
    SDL_GLContext context;
} bk_display;

/** Starts SDL's video and opens a resizable window. With no display, or on any other failure, it
 * prints why (pointing to `bosskit render`) and returns false. */
bool bk_open_window(bk_display *display, const char *title, int width, int height);

/** The same with nothing shown; it needs no display. */
bool bk_open_offscreen(bk_display *display);

/** Also shuts SDL down. */
void bk_close_display(bk_display *display);

#endif
