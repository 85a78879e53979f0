/* bosskit fmt */
#include "base/atomic_file.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "compiler/source/source.h"
#include "format/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool read_standard_input(bk_text_file *file) {
    file->text = malloc(BK_MAX_SOURCE_BYTES + 1);
    if (!file->text) return bk_fail_for_memory(file);
    file->length = fread(file->text, 1, BK_MAX_SOURCE_BYTES + 1, stdin);
    if (ferror(stdin)) return bk_fail_to_read(file, strerror(errno));
    return bk_check_length(file, file->length, BK_MAX_SOURCE_BYTES);
}

static int deliver(const char *path, const bk_text_file *file, const bk_buffer *formatted,
                   bool only_checks) {
    const char *text = bk_buffer_text(formatted);
    bool same = file->length == formatted->length && !memcmp(file->text, text, file->length);
    if (only_checks) {
        if (!same) puts(path);
        return same ? BK_EXIT_OK : BK_EXIT_FAULT;
    }
    bk_problem problem;
    if ((same && strcmp(path, "-") != 0) || bk_update_file(path, text, formatted->length, &problem))
        return BK_EXIT_OK;
    return bk_complain("%s", problem.text);
}

static int format_file(const char *path, bool only_checks) {
    bool is_piped = strcmp(path, "-") == 0;
    bk_text_file file = {0};
    if (!(is_piped ? read_standard_input(&file) : bk_read_bytes(&file, path, BK_MAX_SOURCE_BYTES)))
        return bk_complain("cannot read %s: %s", is_piped ? "standard input" : path, file.problem);
    bk_buffer formatted = {0}, errors = {0};
    int status = BK_EXIT_USAGE;
    if (bk_format_script(is_piped ? "<stdin>" : path, file.text, file.length, &formatted, &errors))
        status = deliver(path, &file, &formatted, only_checks);
    else if (errors.failed)
        bk_complain("out of memory");
    else
        fputs(bk_buffer_text(&errors), stderr);
    bk_buffer_free(&formatted);
    bk_buffer_free(&errors);
    free(file.text);
    return status;
}

int bk_fmt_command(int argc, char **argv) {
    bool only_checks = false;
    uint32_t count = 0;
    const char **paths = calloc((size_t)argc, sizeof *paths);
    if (!paths) return bk_complain("out of memory");
    const bk_option options[] = {
        {"--check", NULL, "change nothing: list the files that would change, and exit with 1",
         .flag = &only_checks},
        {0}};
    bk_usage usage = {.command = "fmt",
                      .synopsis = "FILE...",
                      .summary = "Rewrites scripts in the standard style. `-` is stdin to stdout.",
                      .operands = paths,
                      .operand_count = (uint32_t)argc,
                      .operands_given = &count,
                      .options = {options}};
    int status;
    if (bk_parse_options(&usage, argc, argv, &status)) {
        status = BK_EXIT_OK;
        for (uint32_t i = 0; i < count; i++) {
            int result = format_file(paths[i], only_checks);
            if (result > status) status = result;
        }
    }
    free((void *)paths);
    return status;
}
