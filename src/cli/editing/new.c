/* bosskit new */
#include "base/atomic_file.h"
#include "base/folders.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "compiler/source/std_files.h"

#include <string.h>
#include <sys/stat.h>

/* The scripts of templates/, which the build embeds as it does the standard library. */
extern const bk_std_file bk_templates[];

static int write_script(const char *path, const bk_std_file *script) {
    struct stat status;
    bk_problem problem;
    if (stat(path, &status) == 0) return bk_complain("%s is there already", path);
    if (!bk_make_folders_for(path, &problem) ||
        !bk_write_file(path, script->text, script->length, &problem))
        return bk_complain("%s", problem.text);
    printf("Wrote %s. Its first lines say how to play, test and check it.\n", path);
    return BK_EXIT_OK;
}

int bk_new_command(int argc, char **argv) {
    const char *folder = NULL, *name = "shooter";
    const bk_option options[] = {
        {"--template", "NAME", "`shooter` (the default) or `melee`", .text = &name}, {0}};
    bk_usage usage = {.command = "new",
                      .synopsis = "FOLDER",
                      .summary = "Starts FOLDER/boss.boss: a small boss, with a bot and tests.",
                      .operands = &folder,
                      .operand_count = 1,
                      .options = {options}};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    const bk_std_file *script = bk_templates;
    while (script->name && strcmp(script->name, name) != 0) script++;
    if (!script->name) return bk_complain("--template takes shooter or melee, not `%s`", name);
    if (!*folder) return bk_complain("the folder's name is empty");
    bk_buffer path = {0};
    bk_buffer_print(&path, "%s%sboss.boss", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    status = path.failed ? bk_complain("out of memory") : write_script(path.text, script);
    bk_buffer_free(&path);
    return status;
}
