/* bosskit build */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/fight.h"
#include "compiler/optimise/optimise.h"
#include "compiler/small_runtime.h"
#include "playback/files/c_export.h"
#include "playback/files/csharp_export.h"
#include "playback/files/listing.h"
#include "playback/files/make_rule.h"
#include "playback/files/memory_map.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAIN_FILE, HEADER_FILE, DEPENDENCY_FILE, LISTING_FILE, FILE_COUNT };

typedef struct build {
    const char *script, *name;
    bool strips, native, small;
    const char *paths[FILE_COUNT]; /* NULL for one that is not wanted */
    bk_buffer contents[FILE_COUNT];
    bk_buffer default_name, header_path;
} build;

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), size = strlen(ending);
    return length >= size && strcmp(path + length - size, ending) == 0;
}

/* The user did not name the header beside a .c file, so one of their own is never replaced. */
static bool may_replace_header(const char *path, bk_problem *problem) {
    char line[sizeof BK_GENERATED_MARK] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno == ENOENT || bk_fail(problem, "cannot read %s: %s", path, strerror(errno));
    size_t length = fread(line, 1, sizeof line - 2, file);
    fclose(file);
    return strncmp(line, BK_GENERATED_MARK, length) == 0 ||
           bk_fail(problem, "%s would be replaced, and bosskit did not write it", path);
}

/* Without --name, it is the output's, up to the first dot. */
static void choose_name(build *b) {
    const char *base = b->paths[MAIN_FILE] + bk_folder_length(b->paths[MAIN_FILE]);
    bk_buffer_add_bytes(&b->default_name, base, strcspn(base, "."));
    if (!b->name) b->name = bk_buffer_text(&b->default_name);
}

static void make_contents(build *b, const bk_program *program) {
    const char *path = b->paths[MAIN_FILE];
    const char *name = b->name;
    if (ends_with(path, ".c")) {
        if (b->native)
            bk_add_c_native(&b->contents[MAIN_FILE], program, name, bk_native_prelude);
        else
            bk_add_c_image(&b->contents[MAIN_FILE], program, name);
        bk_add_c_header(&b->contents[HEADER_FILE], program, name, b->native);
        bk_buffer_print(&b->header_path, "%.*sh", (int)strlen(path) - 1, path);
        b->paths[HEADER_FILE] = b->header_path.text;
    } else if (ends_with(path, ".h")) {
        bk_add_c_header(&b->contents[MAIN_FILE], program, name, b->native);
    } else if (ends_with(path, ".cs")) {
        bk_add_csharp_class(&b->contents[MAIN_FILE], program, name);
    } else {
        bk_buffer_add_bytes(&b->contents[MAIN_FILE], (const char *)program->image,
                            program->image_size);
    }
    if (b->paths[DEPENDENCY_FILE]) bk_add_make_rule(&b->contents[DEPENDENCY_FILE], path, program);
}

/* Every file is written in full before any takes its place, so that the pair cannot disagree. */
static bool write_files(const build *b, bk_problem *problem) {
    bool failed = b->default_name.failed || b->header_path.failed;
    for (int i = 0; i < FILE_COUNT; i++) failed |= b->contents[i].failed;
    if (failed) return bk_fail(problem, "out of memory");
    if (b->paths[HEADER_FILE] && !may_replace_header(b->paths[HEADER_FILE], problem)) return false;

    bk_output outputs[FILE_COUNT] = {0};
    bool ok = true;
    for (int i = 0; ok && i < FILE_COUNT; i++) {
        if (!b->paths[i]) continue;
        ok = bk_output_open(&outputs[i], b->paths[i], problem);
        if (ok) fwrite(b->contents[i].text, 1, b->contents[i].length, outputs[i].file);
        ok = ok && bk_output_flush(&outputs[i], problem);
    }
    for (int i = 0; i < FILE_COUNT; i++) {
        if (ok && outputs[i].file) ok = bk_output_commit(&outputs[i], problem);
        bk_output_discard(&outputs[i]);
    }
    return ok;
}

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool fits_small_runtime(const bk_program *program) {
    bk_buffer errors = {0};
    bool fits = bk_fits_small_runtime(program, &errors);
    if (errors.failed) bk_complain("out of memory");
    fputs(bk_buffer_text(&errors), stderr);
    bk_buffer_free(&errors);
    return fits;
}

static int build_program(build *b, bk_program *program) {
    choose_name(b);
    if (b->native && bk_is_runtime_prefix(b->name))
        return bk_complain("with --native, the name '%s' would clash with bosskit's own C names, "
                           "which start with bk_; choose another with --name",
                           b->name);
    if (b->small && !fits_small_runtime(program)) return BK_EXIT_USAGE;
    if (b->paths[LISTING_FILE]) bk_add_listing(&b->contents[LISTING_FILE], program);
    if (b->strips) {
        program->image = bk_strip(program);
        if (!program->image) return bk_complain("out of memory");
        program->image_size = program->image->words * sizeof(uint32_t);
    }
    make_contents(b, program);
    bk_problem problem;
    if (!write_files(b, &problem)) return bk_complain("%s", problem.text);
    const char *header = b->paths[HEADER_FILE];
    bool piped = is_standard_output(b->paths[MAIN_FILE]) ||
                 is_standard_output(b->paths[DEPENDENCY_FILE]) ||
                 is_standard_output(b->paths[LISTING_FILE]);
    FILE *report = piped ? stderr : stdout;
    fprintf(report, "%s%s%s: ", b->paths[MAIN_FILE], header ? ", " : "", header ? header : "");
    if (!b->native) fprintf(report, "the image is %zu bytes; ", program->image_size);
    fprintf(report, "a world needs at most %zu bytes", bk_world_size(program, false));
    if (!b->strips) fprintf(report, ", or %zu with looks", bk_world_size(program, true));
    fputc('\n', report);
    if (b->small) bk_print_memory_map(report, program);
    return BK_EXIT_OK;
}

int bk_build_command(int argc, char **argv) {
    build b = {0};
    const bk_option options[] = {
        {"--output", "OUT",
         "NAME.c (and NAME.h beside it), NAME.h alone, NAME.cs, or else an image",
         .text = &b.paths[MAIN_FILE], .required = true, .alias = "-o"},
        {"--name", "NAME",
         "start the C identifiers with NAME, or name the C# class (default: OUT's name)",
         .text = &b.name},
        {"--strip", NULL, "leave out looks, bots, stand-ins and source positions",
         .flag = &b.strips},
        {"--native", NULL, "write the fight as C code, in place of an image to interpret",
         .flag = &b.native},
        {"--small", NULL, "refuse what a BK_SMALL runtime lacks, and show where the memory goes",
         .flag = &b.small},
        {"--depfile", "FILE", "write a make rule that lists the script's files",
         .text = &b.paths[DEPENDENCY_FILE]},
        {"--listing", "FILE", "write the compiled code as text, beside its source lines",
         .text = &b.paths[LISTING_FILE]},
        {0}};
    bk_usage usage = {.command = "build",
                      .synopsis = "FILE -o OUT",
                      .summary = "Compiles a script for a game, and reports the memory it needs.",
                      .operands = &b.script,
                      .operand_count = 1,
                      .options = {options}};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    if (b.native && !ends_with(b.paths[MAIN_FILE], ".c") && !ends_with(b.paths[MAIN_FILE], ".h"))
        return bk_complain("--native writes C, so the output must be NAME.c or NAME.h, not %s",
                           b.paths[MAIN_FILE]);
    bk_program *program = bk_cli_load(b.script);
    if (!program) return BK_EXIT_USAGE;
    status = build_program(&b, program);
    for (int i = 0; i < FILE_COUNT; i++) bk_buffer_free(&b.contents[i]);
    bk_buffer_free(&b.default_name);
    bk_buffer_free(&b.header_path);
    bk_free_program(program);
    return status;
}
