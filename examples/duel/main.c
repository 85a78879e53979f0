/* A side-view sword fight against two scripted knights. Arrows move, X jumps, Z swings. */
#include "brain.h"
#include "paint.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FRAMES = 60 * 60 * 60 };

typedef struct options {
    const char *script, *record;
    bool demo, fast, sloppy;
} options;

typedef struct duel {
    bk_live *script;
    bk_status status;
    game world;
    unsigned char keys[MOST_FRAMES]; /* of every frame so far */
    int frames;
} duel;

static void step(duel *match, unsigned keys) {
    step_game(&match->world, keys);
    match->status = think(match->script, &match->world);
}

/* The knights would have moved otherwise under the new script, so the game plays the same keys
 * again from the start. That keeps it, the script and the replay in step. */
static void reload(duel *match) {
    bk_live_error error;
    if (!bk_live_reload(match->script, &error)) {
        fputs(error.text, stderr);
        return;
    }
    match->status = bk_live_rewind(match->script, 0);
    bool sloppy = match->world.sloppy;
    match->world = new_game();
    match->world.sloppy = sloppy;
    for (int i = 0; i < match->frames && match->status == BK_OK; i++) step(match, match->keys[i]);
    fprintf(stderr, "reloaded on frame %d\n", match->frames);
}

static unsigned held_keys(void) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    return (unsigned)(down[SDL_SCANCODE_LEFT] * KEY_LEFT | down[SDL_SCANCODE_RIGHT] * KEY_RIGHT |
                      down[SDL_SCANCODE_X] * KEY_JUMP | down[SDL_SCANCODE_Z] * KEY_SWING);
}

static void play(duel *match, SDL_Renderer *screen, const options *wanted) {
    Uint64 began = SDL_GetTicks64();
    while (match->status == BK_OK && match->frames < MOST_FRAMES) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            bool escapes = event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE;
            if (event.type == SDL_QUIT || escapes) return;
        }
        unsigned keys = wanted->demo ? demo_keys(&match->world) : held_keys();
        match->keys[match->frames++] = (unsigned char)keys;
        step(match, keys);
        if (bk_live_changed(match->script)) reload(match);

        Uint64 due = began + (Uint64)match->frames * 1000 / 60;
        bool hurries = wanted->fast || SDL_GetTicks64() > due;
        if (!hurries || match->frames % (wanted->fast ? 120 : 4) == 0) {
            paint_game(screen, &match->world);
        }
        while (!wanted->fast && SDL_GetTicks64() < due) SDL_Delay(1);
    }
}

static int conclude(const duel *match, const char *record) {
    const bk_fight *fight = bk_live_fight(match->script);
    bk_fault fault = bk_get_fault(fight);
    bk_name ending = {.name = "left"};
    if (bk_ending(fight) != BK_NO_ID) bk_describe(fight, bk_ending(fight), &ending);
    if (fault.kind != BK_FAULT_NONE) {
        fprintf(stderr, "%s:%u: %s\n", fault.place.file, (unsigned)fault.place.line, fault.what);
    } else {
        printf("%s with %d health\n%016llx\n", ending.name, match->world.hero.hp,
               (unsigned long long)bk_hash(fight));
    }
    bk_live_error error;
    if (record && !bk_live_write_replay(match->script, record, &error)) {
        fputs(error.text, stderr);
        return 2;
    }
    return fault.kind != BK_FAULT_NONE;
}

static bool read_options(options *wanted, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--demo") == 0) {
            wanted->demo = true;
        } else if (strcmp(argv[i], "--fast") == 0) {
            wanted->fast = true;
        } else if (strcmp(argv[i], "--sloppy") == 0) {
            wanted->sloppy = true;
        } else if (strcmp(argv[i], "--record") == 0 && i + 1 < argc) {
            wanted->record = argv[++i];
        } else if (argv[i][0] != '-') {
            wanted->script = argv[i];
        } else {
            return false;
        }
    }
    return true;
}

static SDL_Renderer *open_window(void) {
    SDL_Window *window = NULL;
    SDL_Renderer *screen = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(SCREEN_WIDTH, SCREEN_HEIGHT, 0, &window, &screen) != 0) {
        fprintf(stderr, "duel: %s\n", SDL_GetError());
        return NULL;
    }
    SDL_SetWindowTitle(window, "Duel");
    return screen;
}

int main(int argc, char **argv) {
    options wanted = {.script = DUEL_SCRIPT};
    if (!read_options(&wanted, argc, argv)) {
        fputs("usage: duel [SCRIPT] [--record FILE] [--demo] [--fast] [--sloppy]\n", stderr);
        return 2;
    }
    static duel match;
    bk_live_error error;
    match.world = new_game();
    match.world.sloppy = wanted.sloppy;
    match.script = bk_live_open(wanted.script, NULL, &error);
    if (!match.script) {
        fputs(error.text, stderr);
        return 2;
    }
    SDL_Renderer *screen = open_window();
    if (screen) play(&match, screen, &wanted);
    int status = screen ? conclude(&match, wanted.record) : 2;
    bk_live_close(match.script);
    SDL_Quit();
    return status;
}
