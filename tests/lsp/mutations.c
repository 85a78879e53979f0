/* Cuts and mutates every example, and asks the language server about it all over. Whatever still
 * parses must format to a fixed point, and keep its code.
 *
 * usage: test_lsp_mutations [ROUNDS [SEED [FOLDER]]], for a longer run than that of `make test` */
#include "format/format.h"
#include "lsp/analysis.h"
#include "lsp/client.h"
#include "lsp/text.h"
#include "playback/files/load.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static unsigned rounds = 1;
static uint64_t seed = 1;
static const char *folder = "examples";
static glob_t examples;

static size_t below(size_t limit) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(seed >> 33) % limit;
}

static size_t any_place(const char *text) {
    size_t at = below(strlen(text) + 1);
    while ((text[at] & 0xC0) == 0x80) at++;
    return at;
}

static size_t next_gap(const char *text, size_t at) {
    while (bk_is_name_byte(text[at])) at++;
    return at;
}

static void mutate(bk_buffer *mutant, const char *text) {
    static const char *const pieces[] = {"{",  "}", "(",     ")",    "[",   "]", ".", ",",
                                         ":",  "=", "\"",    "/*",   "\n",  " ", "é", "..",
                                         "=>", ";", " act ", " if ", " 0 ", "-"};
    size_t at = next_gap(text, any_place(text)), end = at, from = any_place(text);
    bk_buffer_clear(mutant);
    bk_buffer_print(mutant, "%.*s", (int)at, text);
    switch (below(5)) {
    case 0: return;
    case 1: end += strcspn(text + at, "\n"); break;
    case 2: end = next_gap(text, at + (text[at] != '\0')); break;
    case 3: bk_buffer_add(mutant, pieces[below(sizeof pieces / sizeof *pieces)]); break;
    default: bk_buffer_add_bytes(mutant, text + from, strcspn(text + from, "\n")); break;
    }
    bk_buffer_add(mutant, text + end);
}

/* Changes only white space that the language ignores. */
static void scatter_spaces(bk_buffer *mutant, const char *text) {
    bk_buffer_clear(mutant);
    for (bool in_string = false; *text; text++) {
        in_string = *text != '\n' && in_string != (*text == '"');
        bk_buffer_add_bytes(mutant, text, 1);
        if (!in_string && strchr(" \n,(", *text) && below(6) == 0)
            bk_buffer_print(mutant, "%*s", (int)below(5), below(8) ? "" : "\t");
    }
}

/* The formatted text, to free; NULL if it has syntax errors. */
static char *format_twice(const char *path, const char *text) {
    bk_buffer once = {0}, twice = {0}, errors = {0};
    if (bk_format_script(path, text, strlen(text), &once, &errors)) {
        assert_true(bk_format_script(path, bk_buffer_text(&once), once.length, &twice, &errors));
        assert_string_equal(bk_buffer_text(&once), bk_buffer_text(&twice));
    }
    if (strstr(bk_buffer_text(&errors), "cannot format it")) fail_msg("%s\n%s", errors.text, text);
    bk_buffer_free(&twice);
    bk_buffer_free(&errors);
    return once.text;
}

static bk_program *compile_with(const char *script, const char *path, const char *text) {
    bk_memory_file file = {path, text, strlen(text)};
    bk_memory_folder memory = {&file, 1, &bk_disk_files};
    bk_files files = bk_memory_files(&memory);
    return bk_compile_file_from(&files, script);
}

static void assert_format_keeps_code(const char *script, const char *path, const char *text) {
    bk_buffer untidy = {0};
    scatter_spaces(&untidy, text);
    char *tidy = format_twice(path, bk_buffer_text(&untidy));
    bk_program *before = compile_with(script, path, text);
    bk_program *after = tidy ? compile_with(script, path, tidy) : NULL;
    assert_true(!before->image || (after && after->image));
    if (before->image && after) {
        uint32_t count = bk_count_of(before->image, BK_SECTION_CODE);
        assert_int_equal(bk_count_of(after->image, BK_SECTION_CODE), count);
        assert_memory_equal(bk_section_of(before->image, BK_SECTION_CODE),
                            bk_section_of(after->image, BK_SECTION_CODE),
                            count * sizeof(bk_instruction));
    }
    bk_free_program(before);
    bk_free_program(after);
    bk_buffer_free(&untidy);
    free(tidy);
}

static void ask_all_over(const char *path, const char *text) {
    static const char *const quick[] = {"textDocument/hover", "textDocument/hover",
                                        "textDocument/definition", "textDocument/signatureHelp",
                                        "textDocument/documentHighlight"};
    for (size_t i = 0; i < 30; i++)
        assert_non_null(
            ask(quick[i % (sizeof quick / sizeof *quick)], at_byte(path, text, any_place(text))));
    for (int i = 0; i < 2; i++)
        assert_non_null(ask("textDocument/completion", at_byte(path, text, any_place(text))));
    json_t *params = in_file(path);
    json_object_set_new(params, "range",
                        bk_json_range(&(bk_ruler){.text = text}, 0, (uint32_t)strlen(text)));
    assert_non_null(ask("textDocument/codeAction", params));
    assert_non_null(ask("textDocument/documentSymbol", in_file(path)));
    assert_non_null(ask("textDocument/documentColor", in_file(path)));
}

static void try_example(const char *path) {
    const char *text = json_string_value(json_object_get(client.disk, path));
    open_file(path, text);
    if (!strcmp(folder, "examples") && json_array_size(diagnostics_of(path)))
        fail_msg("%s has errors: %s", path, json_dumps(diagnostics_of(path), 0));
    const json_t *script = json_object_get(ask("bosskit/script", in_file(path)), "program");
    assert_format_keeps_code(json_string_value(script), path, text);
    bk_buffer mutant = {0};
    for (unsigned round = 0; round < rounds; round++) {
        mutate(&mutant, text);
        replace_text(path, bk_buffer_text(&mutant));
        ask_all_over(path, bk_buffer_text(&mutant));
        free(format_twice(path, bk_buffer_text(&mutant)));
    }
    bk_buffer_free(&mutant);
    tell("textDocument/didClose", in_file(path));
}

static void examples_survive_mutation(void **state) {
    (void)state;
    char root[PATH_MAX], pattern[PATH_MAX + 100];
    assert_non_null(getcwd(root, sizeof root));
    for (int depth = 0; depth < 4; depth++) {
        snprintf(pattern, sizeof pattern, "%s/%s%.*s/*.boss", root, folder, 2 * depth, "/*/*/*");
        glob(pattern, depth ? GLOB_APPEND : 0, NULL, &examples);
    }
    assert_true(examples.gl_pathc > 10);
    open_client(true);
    for (size_t i = 0; i < examples.gl_pathc; i++) {
        bk_text_file file = {0};
        assert_true(bk_read_text(&file, examples.gl_pathv[i], BK_MAX_SOURCE_BYTES));
        put_file(examples.gl_pathv[i], file.text);
        free(file.text);
    }
    ask("initialize", json_pack("{so}", "rootUri", bk_uri_of_path(root)));
    for (size_t i = 0; i < examples.gl_pathc; i++) try_example(examples.gl_pathv[i]);
    close_client();
    globfree(&examples);
}

int main(int argc, char **argv) {
    if (argc > 1) rounds = (unsigned)strtoul(argv[1], NULL, 10);
    if (argc > 2) seed = strtoull(argv[2], NULL, 10);
    if (argc > 3) folder = argv[3];
    const struct CMUnitTest tests[] = {cmocka_unit_test(examples_survive_mutation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
