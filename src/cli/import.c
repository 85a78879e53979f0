/* bosskit import */
#include "base/atomic_file.h"
#include "cli/commands.h"
#include "cli/fight.h"

#include <ctype.h>
#include <string.h>

static bool is_xml(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof ".xml"; i++) {
        if (tolower((unsigned char)dot[i]) != ".xml"[i]) return false;
    }
    return dot != NULL;
}

static int write_script(const bk_program *program, const char *path) {
    const bk_source_file *script = &program->sources.files[program->sources.main_file];
    bk_problem problem;
    if (bk_write_file(path, script->text, script->length, &problem)) return BK_EXIT_OK;
    return bk_complain("%s", problem.text);
}

int bk_import_command(int argc, char **argv) {
    const char *file = NULL;
    const char *output = "-";
    const bk_option options[] = {{"--output", "OUT.boss", "where to write it (default: stdout)",
                                  .text = &output, .alias = "-o"},
                                 {0}};
    bk_usage usage = {.command = "import",
                      .synopsis = "FILE.xml [-o OUT.boss]",
                      .summary = "Writes a BulletML pattern as a script that you can edit.",
                      .operands = &file,
                      .operand_count = 1,
                      .options = {options}};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    if (!is_xml(file))
        return bk_complain("import takes a BulletML file ending in .xml, not %s", file);
    bk_program *program = bk_cli_load(file);
    if (!program) return BK_EXIT_USAGE;
    status = write_script(program, output);
    bk_free_program(program);
    return status;
}
