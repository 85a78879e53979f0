/* Reading scripts: encodings, limits and the shape of a message. */
#include "base/text_file.h"
#include "compiler/syntax/syntax.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define BYTES(literal) (literal), sizeof(literal) - 1

static bk_sources sources;
static char folder[] = "/tmp/bosskit-é-XXXXXX";

static bk_nodes load(const char *path, const char *text) {
    static jmp_buf out_of_memory;
    bk_sources_free(&sources);
    sources.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) abort();
    return bk_load(&sources, path, text);
}

static void assert_accepted(void) {
    assert_string_equal(sources.diagnostics ? sources.diagnostics : "", "");
}

static void assert_refused(const char *message) {
    assert_int_equal(sources.error_count, 1);
    if (!strstr(sources.diagnostics, message)) fail_msg("%s", sources.diagnostics);
}

static void write_file(const char *path, const char *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

static void assert_decodes(const char *bytes, size_t length, const char *text, uint32_t invalid) {
    bk_text_file file;
    assert_true(bk_decode_text(&file, bytes, length));
    assert_string_equal(file.text, text);
    assert_int_equal(file.length, strlen(text));
    assert_int_equal(file.invalid_line, invalid);
    free(file.text);
}

static void every_encoding_gives_the_same_text(void **state) {
    (void)state;
    const char *text = "x\né😀\n";
    assert_decodes(BYTES("x\r\né😀\r\n"), text, 0);
    assert_decodes(BYTES("x\ré😀\r"), text, 0);
    assert_decodes(BYTES("\xEF\xBB\xBFx\né😀\n"), text, 0);
    assert_decodes(BYTES("\xFF\xFEx\0\r\0\n\0\xE9\0\x3D\xD8\0\xDE\n\0"), text, 0);
    assert_decodes(BYTES("x\0\n\0\xE9\0\x3D\xD8\0\xDE\n\0"), text, 0);
    assert_decodes(BYTES("\xFE\xFF\0x\0\n\0\xE9\xD8\x3D\xDE\0\0\n"), text, 0);
    assert_decodes(BYTES("\0x\0\n\0\xE9\xD8\x3D\xDE\0\0\n"), text, 0);
    assert_decodes(BYTES("\xFF\xFE\0\0x\0\0\0\n\0\0\0\xE9\0\0\0\0\xF6\1\0\n\0\0\0"), text, 0);
    assert_decodes(BYTES(""), "", 0);
    assert_decodes(BYTES("\r\r\n\n"), "\n\n\n", 0);
}

static void bytes_that_are_no_character_are_replaced(void **state) {
    (void)state;
    assert_decodes(BYTES("\ncaf\xE9\n"), "\ncaf\uFFFD\n", 2);
    assert_decodes(BYTES("\xE0\x80\xAF \xED\xA0\x80 \xF4\x90\x80\x80 \xE3\x81"),
                   "\uFFFD \uFFFD \uFFFD \uFFFD", 1);
    assert_decodes(BYTES("\xFF\xFE\x3D\xD8x\0y"), "\uFFFDx\uFFFD", 1);
}

static void an_old_code_page_is_refused_only_outside_comments(void **state) {
    (void)state;
    load("a.boss", "// caf\xE9\nconst x = 1 /* \x83\x5C */");
    assert_accepted();
    load("a.boss", "const x = \"caf\xE9\"");
    assert_refused("save the file as UTF-8");
    load("a.boss", "const caf\xE9 = 1");
    assert_refused("save the file as UTF-8");
}

static void files_are_decoded_and_binary_ones_refused(void **state) {
    (void)state;
    write_file("größe.boss", BYTES("\xFF\xFEv\0a\0r\0\t\0x\0=\0\x31\0"));
    bk_nodes declarations = load("a.boss", "use \"größe.boss\"\r\n");
    assert_accepted();
    assert_string_equal(declarations.items[declarations.count - 1]->name, "x");
    write_file("größe.boss", BYTES("\x89PNG\r\n\0\0"));
    load("größe.boss", NULL);
    assert_refused("not a text file");
    assert_int_equal(remove("größe.boss"), 0);
    load("größe.boss", NULL);
    assert_refused("größe.boss: error: cannot read it: there is no such file\n");
}

static void a_message_shows_the_line_a_caret_and_a_hint(void **state) {
    (void)state;
    load("a.boss", "act main {\r\n\tif 速 /* é */ && b {}\r\n}");
    assert_string_equal(sources.diagnostics, "a.boss:2:15: error: there is no `&&`\n"
                                             "  \tif 速 /* é */ && b {}\n"
                                             "  \t              ^\n"
                                             "  hint: write `and`\n");
}

typedef struct nesting {
    const char *before, *open, *middle, *close, *after;
    size_t most;
} nesting;

static void load_nested(const nesting *shape, size_t count) {
    char *text = malloc(64 + count * (strlen(shape->open) + strlen(shape->close)));
    assert_non_null(text);
    char *end = stpcpy(text, shape->before);
    for (size_t i = 0; i < count; i++) end = stpcpy(end, shape->open);
    end = stpcpy(end, shape->middle);
    for (size_t i = 0; i < count; i++) end = stpcpy(end, shape->close);
    stpcpy(end, shape->after);
    load("a.boss", text);
    free(text);
}

static void nesting_is_limited(void **state) {
    (void)state;
    static const nesting shapes[] = {
        {"const x = ", "(", "1", ")", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "[", "1", "]", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "f(", "1", ")", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "~", "1", "", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "1 + ", "1", "", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "a.", "a", "", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "a ? 1 : ", "1", "", "", BK_MAX_SOURCE_NESTING},
        {"const x = ", "(", "1", " + 1 + 1 + 1)", "", BK_MAX_SOURCE_NESTING / 4},
        {"var x: ", "[", "int", "]", "", BK_MAX_SOURCE_NESTING},
        {"fn f ", "{", "", "}", "", BK_MAX_SOURCE_NESTING},
        {"fn f { ", "defer ", "return", "", " }", BK_MAX_SOURCE_NESTING - 1},
        {"fn f { ", "if a {} else ", "{}", "", " }", BK_MAX_SOURCE_NESTING - 1},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        load_nested(&shapes[i], shapes[i].most);
        assert_accepted();
        load_nested(&shapes[i], shapes[i].most + 1);
        assert_refused("nested more than 200 deep");
        load_nested(&shapes[i], 100000);
        assert_refused("nested more than 200 deep");
        assert_in_range(strlen(sources.diagnostics), 1, 600);
    }
}

static void only_twenty_errors_are_reported(void **state) {
    (void)state;
    load_nested(&(nesting){"", "?\n", "", "", "", 0}, 1000);
    assert_int_equal(sources.error_count, 20);
}

static void file_size_is_limited(void **state) {
    (void)state;
    static char spaces[BK_MAX_SOURCE_BYTES + 2];
    memset(spaces, ' ', BK_MAX_SOURCE_BYTES + 1);
    write_file("big.boss", spaces, BK_MAX_SOURCE_BYTES);
    load("big.boss", NULL);
    assert_accepted();
    write_file("big.boss", spaces, BK_MAX_SOURCE_BYTES + 1);
    load("big.boss", NULL);
    assert_refused("over the limit of 4194304 bytes");
    load("big.boss", spaces);
    assert_refused("over the limit of 4194304 bytes");
    assert_int_equal(remove("big.boss"), 0);
}

static void use_depth_is_limited(void **state) {
    (void)state;
    char path[32];
    char text[64];
    for (int i = 0; i <= BK_MAX_USE_DEPTH + 1; i++) {
        snprintf(path, sizeof path, "%d.boss", i);
        snprintf(text, sizeof text, "use \"%d.boss\"", i ? i - 1 : 1); /* it ends in a cycle */
        write_file(path, text, strlen(text));
    }
    load("64.boss", NULL);
    assert_accepted();
    load("65.boss", NULL);
    assert_refused("more than 64 deep");
    for (int i = 0; i <= BK_MAX_USE_DEPTH + 1; i++) {
        snprintf(path, sizeof path, "%d.boss", i);
        assert_int_equal(remove(path), 0);
    }
}

static void a_file_is_read_once_under_any_name(void **state) {
    (void)state;
    write_file("part.boss", BYTES("const x = 1"));
    assert_int_equal(symlink("part.boss", "link.boss"), 0);
    uint32_t once = load("a.boss", "use \"part.boss\"").count;
    assert_int_equal(load("a.boss", "use \"./part.boss\"; use \"link.boss\"").count, once);
    assert_string_equal(sources.files[sources.file_count - 1].relative, "part.boss");
    assert_int_equal(remove("part.boss") | remove("link.boss"), 0);
}

/* Whatever is cut out of a script, the parser ends, and says where any error is. */
static void damaged_scripts_get_messages(void **state) {
    (void)state;
    static const char script[] =
        "enum W { a, b(n: [0..3; 2]) }\nactor A extends B {\n  input on hit(d: int = 1) { x += d "
        "}\n"
        "  act main {\n    let w = race { until x is a timeout 2s else { stop t }; f(\"é\\n\") }\n"
        "    match w { 0, 1..2 => start g(#ff8000) on t next frame\n else => /* c */ {} }\n"
        "    choose from s { 1 if not y => with g(1.5) { send h.m(x ? [0; 2] : z[1]) } }\n  }\n}";
    load("a.boss", script);
    assert_accepted();
    static const size_t cuts[] = {1, 3, 10, sizeof script};
    for (size_t start = 0; start < sizeof script - 1; start++) {
        for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
            char text[sizeof script];
            const char *rest = start + cuts[i] < sizeof script ? script + start + cuts[i] : "";
            snprintf(text, sizeof text, "%.*s%s", (int)start, script, rest);
            load("a.boss", text);
            assert_in_range(sources.error_count, !*rest && start > 50, 6);
            if (sources.error_count) assert_non_null(strstr(sources.diagnostics, "^\n"));
        }
    }
}

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int leave_folder(void **state) {
    (void)state;
    bk_sources_free(&sources);
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_text),
        cmocka_unit_test(bytes_that_are_no_character_are_replaced),
        cmocka_unit_test(an_old_code_page_is_refused_only_outside_comments),
        cmocka_unit_test(files_are_decoded_and_binary_ones_refused),
        cmocka_unit_test(a_message_shows_the_line_a_caret_and_a_hint),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(only_twenty_errors_are_reported),
        cmocka_unit_test(file_size_is_limited),
        cmocka_unit_test(use_depth_is_limited),
        cmocka_unit_test(a_file_is_read_once_under_any_name),
        cmocka_unit_test(damaged_scripts_get_messages),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
