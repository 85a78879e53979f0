/* src/cli is the bosskit command. Start here, where one of commands.h is picked. Each has a file,
 * and reads its arguments with options.h; those that run a fight share fight.h. */
#include "cli/commands.h"
#include "cli/options.h"
#include "compiler/source/source.h"

#include <bosskit/bosskit.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Replaces this program with `name`, from the same folder, which gets the same arguments. It
 * returns only on failure. `remedy` is for when there is no such program. */
static int hand_to(char *name, char **argv, const char *remedy) {
    const char *command = argv[0];
    char **arguments = argv - 1; /* as main got them */
    char own[PATH_MAX] = "";
#ifdef __linux__
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0) own[0] = '\0';
#endif
    if (!own[0]) snprintf(own, sizeof own, "%s", arguments[0]);
    const char *slash = strrchr(own, '/');
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, name);
    arguments[0] = name;
    execvp(path, arguments);
    if (errno != ENOENT) return bk_complain("cannot run %s: %s", path, strerror(errno));
    return bk_complain("`%s` needs %s, %s", command, path, remedy);
}

/* The viewer is a program of its own, so that the other commands need no SDL or OpenGL. */
static int hand_to_viewer(int argc, char **argv) {
    (void)argc;
    static char viewer[] = "bosskit-viewer";
    return hand_to(viewer, argv,
                   "which is built only where SDL2 and OpenGL are installed.\n"
                   "  `bosskit play --web` shows a fight in a browser instead.");
}

/* So is the player for a browser: it is the npm package's command, under another name. */
static int play(int argc, char **argv) {
    static char web[] = "bosskit-web";
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--web") == 0)
            return hand_to(web, argv,
                           "to play in a browser.\n"
                           "  In bosskit's source folder, `make npm` builds it and "
                           "`make install-web` installs it.\n"
                           "  It needs Node.js 20 or later.");
    return hand_to_viewer(argc, argv);
}

static const struct {
    const char *name, *synopsis, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"new", "FOLDER", "start a boss, with a bot and tests", bk_new_command},
    {"run", "FILE", "run a fight with no window", bk_run_command},
    {"play", "FILE", "play it, edit it live and rewind it", play},
    {"render", "FILE -o OUT", "draw it as a PNG or a GIF", hand_to_viewer},
    {"check", "FILE", "find a softlock, or prove that there is none", bk_check_command},
    {"test", "FILE...", "run its `test` blocks", bk_test_command},
    {"stats", "FILE", "play many fights, and show how they went", bk_stats_command},
    {"dodge", "FILE", "find a way through its bullets, or prove none", bk_dodge_command},
    {"build", "FILE -o OUT", "compile it for a game: an image, or C", bk_build_command},
    {"import", "FILE.xml -o OUT", "turn BulletML into a script", bk_import_command},
    {"diff", "A B", "show where two traces first differ", bk_diff_command},
    {"fmt", "FILE...", "rewrite scripts in the standard style", bk_fmt_command},
    {"lsp", "", "serve an editor: errors, completion, rename", bk_lsp_command},
    {"dap", "", "serve an editor a debugger that also runs backward", bk_dap_command},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(FILE *out) {
    fputs("Usage: bosskit COMMAND [OPTIONS]\n\nCommands:\n", out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-6s %-17s %s\n", commands[i].name, commands[i].synopsis,
                commands[i].summary);
    fputs("\nFILE is a .boss script or a BulletML .xml file.\n"
          "`bosskit COMMAND --help` lists a command's options; `bosskit --version` its version.\n"
          "Exit status: 0 fine, 1 a fault or a failure, 2 bad usage or input, 3 not proved.\n",
          out);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return BK_EXIT_USAGE;
    }
    static char help[] = "--help";
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = help;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return BK_EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("bosskit " BK_VERSION);
        return BK_EXIT_OK;
    }
    bk_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(name, commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
        bk_suggest(&suggestion, commands[i].name);
    }
    if (name[0] != '-' && strchr(name, '.'))
        return bk_complain("unknown command `%s`; did you mean `bosskit run %s`?", name, name);
    if (suggestion.best)
        return bk_complain("unknown command `%s`; did you mean `%s`?", name, suggestion.best);
    return bk_complain("unknown %s `%s`; see `bosskit --help`",
                       name[0] == '-' ? "option" : "command", name);
}

int main(int argc, char **argv) {
    return bk_command_main(dispatch, argc, argv);
}
