#include "viewer/display.h"

#include <stdio.h>
#include <string.h>

static bool create(bk_display *display, const char *title, int width, int height, Uint32 flags) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    display->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                       height, SDL_WINDOW_OPENGL | flags);
    display->context = display->window ? SDL_GL_CreateContext(display->window) : NULL;
    return display->context != NULL;
}

static bool fail(bk_display *display) {
    fprintf(stderr, "bosskit: error: cannot start OpenGL 3.3: %s\n", SDL_GetError());
    bk_close_display(display);
    return false;
}

/* SDL falls back to these without a word when it finds no display. */
static bool shows_nothing(const char *driver) {
    return strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

bool bk_open_window(bk_display *display, const char *title, int width, int height) {
    *display = (bk_display){0};
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 || shows_nothing(SDL_GetCurrentVideoDriver())) {
        fputs("bosskit: error: there is no display to open a window on\n"
              "  `bosskit render FILE -o out.png` draws a frame without one, or -o out.gif many\n",
              stderr);
        bk_close_display(display);
        return false;
    }
    return create(display, title, width, height, SDL_WINDOW_RESIZABLE) || fail(display);
}

bool bk_open_offscreen(bk_display *display) {
    *display = (bk_display){0};
    /* Ctrl-C should end a long render, not queue an event that nobody reads. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    /* The offscreen driver needs EGL. Where there is none, a hidden window will do. */
    static const char *const drivers[] = {"offscreen", NULL};
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++) {
        if (display->window) SDL_DestroyWindow(display->window);
        display->window = NULL;
        if (SDL_VideoInit(drivers[i]) == 0 && create(display, "bosskit", 16, 16, SDL_WINDOW_HIDDEN))
            return true;
    }
    return fail(display);
}

void bk_close_display(bk_display *display) {
    if (display->context) SDL_GL_DeleteContext(display->context);
    if (display->window) SDL_DestroyWindow(display->window);
    *display = (bk_display){0};
    SDL_VideoQuit();
    SDL_Quit();
}
