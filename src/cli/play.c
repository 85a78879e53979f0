/* `bosskit play`: the viewer. */
#include "cli/commands.h"
#include "cli/fight.h"
#include "viewer/viewer.h"

#include <math.h>

static bk_status step(void *fight) {
    return bk_cli_fight_step(fight);
}

int bk_play_command(int argc, char **argv) {
    bk_cli_fight fight = {0};
    uint32_t first_frame = 0;
    bool frame_given = false;
    bool paused = false;
    double speed = 1;
    const bk_option own[] = {
        {"--frame", "N", "open at this frame", .whole = &first_frame, .given = &frame_given},
        {"--paused", NULL, "open paused", .flag = &paused},
        {"--speed", "X", "open at this speed, to the nearest power of two", .number = &speed,
         .low = ldexp(1, BK_SLOWEST), .high = ldexp(1, BK_FASTEST)},
        {0},
    };
    bk_usage usage = {"play",
                      "FILE",
                      "Shows a fight in a window: play it, rewind it, and edit it while it runs.\n"
                      "F1 lists the keys. With --frames, the window closes when they have run.",
                      &fight.file,
                      1,
                      {own, bk_cli_fight_options(&fight)}};
    int status = BK_EXIT_OK;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    if (!bk_cli_fight_open(&fight, (bk_session_def){.looks = true, .seeks = true})) {
        return BK_EXIT_USAGE;
    }

    bk_viewer viewer;
    bk_watched watched = {fight.file,           &fight.program, fight.session, fight.bot,
                          fight.replay != NULL, fight.frames,   step,          &fight};
    fight.hooks = (bk_hooks){.context = &viewer, .observe = bk_viewer_note};
    bk_viewer_open(&viewer, &watched);
    if (frame_given) bk_transport_seek(&viewer.transport, first_frame);
    viewer.paused |= paused;
    viewer.speed = (int)lround(log2(speed));
    viewer.stop_at = fight.frames_given ? fight.frames : BK_STAYS_OPEN;
    bool shown = bk_viewer_run(&viewer);
    fight.hooks = (bk_hooks){0};
    bk_viewer_close(&viewer);
    if (shown) return bk_cli_fight_close(&fight, false);
    bk_cli_fight_discard(&fight);
    return BK_EXIT_USAGE;
}
