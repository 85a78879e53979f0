/* bosskit run */
#include "cli/commands.h"
#include "cli/fight.h"

int bk_run_command(int argc, char **argv) {
    bk_cli_fight fight = {0};
    bk_usage usage = {.command = "run",
                      .synopsis = "FILE",
                      .summary = "Runs a script, a BulletML file or an image to its ending, with "
                                 "no window.",
                      .operands = &fight.file,
                      .operand_count = 1,
                      .options = {bk_cli_fight_options(&fight)}};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    if (!bk_cli_fight_open(&fight, (bk_session_def){0})) return BK_EXIT_USAGE;
    while (fight.session->frame < fight.frames)
        if (bk_cli_fight_step(&fight) != BK_OK) break;
    return bk_cli_fight_close(&fight, true);
}
