/* `bosskit play`: the viewer. */
#include "cli/commands.h"
#include "cli/fight.h"
#include "cli/map_option.h"
#include "playback/files/save.h"
#include "playback/values/symbols.h"
#include "viewer/viewer.h"

#include <math.h>
#include <stdlib.h>

/* The least time between two writes of the save. */
enum { SAVE_MILLISECONDS = 1000 };

typedef struct game {
    bk_cli_fight *fight;
    uint64_t stored; /* a digest of the values last written */
    uint64_t next_store;
} game;

static uint64_t digest_saved(const bk_session *session) {
    uint64_t digest = 1;
    for (bk_id id = 1; id < bk_symbol_count(session->program); id++) {
        const bk_symbol *symbol = bk_symbol_at(session->program, id);
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & BK_IS_SAVED)) continue;
        int32_t *words = calloc(symbol->words + 1, sizeof *words);
        if (!words) continue;
        bk_get(&session->fight, BK_NO_ACTOR, id, words, symbol->words);
        for (uint32_t i = 0; i < symbol->words; i++) {
            digest = (digest ^ (uint32_t)words[i]) * 0x100000001B3U;
        }
        free(words);
    }
    return digest;
}

/* A game lasts hours, so it does not wait for its end. Closing tries again, and reports failure. */
static void store_progress(game *played) {
    bk_cli_fight *fight = played->fight;
    if (!fight->save || SDL_GetTicks64() < played->next_store) return;
    uint64_t digest = digest_saved(fight->session);
    if (digest == played->stored) return;
    played->next_store = SDL_GetTicks64() + SAVE_MILLISECONDS;
    bk_problem problem;
    if (bk_store_save(&fight->session->fight, fight->program, fight->save, &fight->save_seen,
                      &problem)) {
        played->stored = digest;
    }
}

static bk_status step(void *context) {
    game *played = context;
    bk_status status = bk_cli_fight_step(played->fight);
    if (status == BK_OK) store_progress(played);
    return status;
}

int bk_play_command(int argc, char **argv) {
    bk_cli_fight fight = {0};
    uint32_t first_frame = 0;
    bool frame_given = false;
    bool paused = false;
    bool web = false; /* only for the help: main.c answers it */
    double speed = 1;
    const char *map_path = NULL;
    char map[PATH_MAX];
    const bk_option own[] = {
        {"--frame", "N", "open at this frame", .whole = &first_frame, .given = &frame_given},
        {"--map", "FILE", "lay a map from `bosskit dodge -o` over the field", .text = &map_path},
        {"--web", NULL, "play in a browser; `play --web --help` has its options", .flag = &web},
        {"--paused", NULL, "open paused", .flag = &paused},
        {"--speed", "X", "open at this speed, to the nearest power of two", .number = &speed,
         .low = ldexp(1, BK_SLOWEST), .high = ldexp(1, BK_FASTEST)},
        {0},
    };
    bk_usage usage = {
        .command = "play",
        .synopsis = "FILE",
        .summary = "Shows a fight in a window: play it, rewind it, and edit it while it runs.\n"
                   "F1 lists the keys. With --frames, the window closes when they have run.",
        .operands = &fight.file,
        .operand_count = 1,
        .options = {own, bk_cli_fight_options(&fight)}};
    int status = BK_EXIT_OK;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    if (map_path && !bk_find_map(map_path, map)) return BK_EXIT_USAGE;
    if (!bk_cli_fight_open(&fight, (bk_session_def){.looks = true, .seeks = true})) {
        return BK_EXIT_USAGE;
    }

    bk_viewer viewer;
    game played = {.fight = &fight};
    bk_watched watched = {fight.file,           &fight.program, fight.session, fight.bot,
                          fight.replay != NULL, fight.frames,   step,          &played};
    fight.hooks = (bk_hooks){.context = &viewer.deck, .observe = bk_deck_note};
    bk_viewer_open(&viewer, &watched);
    if (frame_given) bk_transport_seek(&viewer.deck.transport, first_frame);
    viewer.deck.paused |= paused;
    viewer.deck.map = map_path ? map : NULL;
    viewer.deck.speed = (int)lround(log2(speed));
    viewer.deck.stop_at = fight.frames_given ? fight.frames : BK_NO_LAST_FRAME;
    bool shown = bk_viewer_run(&viewer);
    fight.hooks = (bk_hooks){0};
    bk_viewer_close(&viewer);
    if (shown) return bk_cli_fight_close(&fight, false);
    bk_cli_fight_discard(&fight);
    return BK_EXIT_USAGE;
}
