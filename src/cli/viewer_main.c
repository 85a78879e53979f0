/* bosskit-viewer: the program that `bosskit play` and `bosskit render` hand over to. */
#include "cli/commands.h"
#include "cli/options.h"

#include <string.h>

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "play") == 0)
        return bk_command_main(bk_play_command, argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "render") == 0)
        return bk_command_main(bk_render_command, argc - 1, argv + 1);
    return bk_complain("this is part of bosskit: use `bosskit play` or `bosskit render`");
}
