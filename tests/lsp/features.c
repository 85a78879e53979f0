/* Each thing that the language server offers, in one file. A `$` in a script marks the cursor. */
#include "lsp/client.h"
#include "lsp/features/describe.h"

#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define FILE_A "/w/a.boss"

static const char shared[] =
    "use \"lib.boss\" as lib\n"
    "enum Mood { calm, dash(far: int) }\n"
    "struct Box { width: int, height: int = 2 }\n"
    "stream dice\n"
    "event said(what: int)\n"
    "bullet Pea { var tint = 0\n act curl { wait 1 } }\n"
    "// Doubles it: *all* of `a*b`.\n"
    "fn twice(amount: int, loud: bool = false) -> int { return amount * 2 }\n"
    "actor Imp {\n"
    "  var hp = 1.5 // what is left\n"
    "  var mood = Mood.calm\n"
    "  track arm\n"
    "  on poke(force: int) {}\n"
    "  fn size -> int { return 1 }\n"
    "  act rest { wait 1 }\n"
    "}\n";
static char text[4000];
static size_t cursor;

static int start(void **state) {
    (void)state;
    open_client(false);
    put_file("/w/lib.boss", "fn reach -> int { return 3 }\nprivate const secret = 1\n");
    initialize_client();
    open_file(FILE_A, "");
    return 0;
}

static int stop(void **state) {
    (void)state;
    close_client();
    return 0;
}

static void write_script(const char *more) {
    snprintf(text, sizeof text, "%s%s", shared, more);
    char *mark = strchr(text, '$');
    cursor = mark ? (size_t)(mark - text) : 0;
    if (mark) memmove(mark, mark + 1, strlen(mark));
    replace_text(FILE_A, text);
}

static json_t *ask_at_cursor(const char *method, const char *more) {
    write_script(more);
    return ask(method, at_byte(FILE_A, text, cursor));
}

static void assert_holds(const json_t *value, const char *wanted) {
    char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    if (!json || !strstr(json, wanted)) fail_msg("%s\nlacks %s (%s)", json, wanted, last_error());
    free(json);
}

static json_t *find_item(const json_t *items, const char *label, size_t length) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *other = json_string_value(json_object_get(json_array_get(items, i), "label"));
        if (strlen(other) == length && !strncmp(other, label, length))
            return json_array_get(items, i);
    }
    return NULL;
}

/* Each word of `labels` is offered, or with a `-` before it is not. */
static void assert_offers(const char *more, const char *labels) {
    const json_t *items = ask_at_cursor("textDocument/completion", more);
    for (size_t length; *labels; labels += length + (labels[length] == ' ')) {
        length = strcspn(labels, " ");
        bool unwanted = *labels == '-';
        if ((find_item(items, labels + unwanted, length - unwanted) != NULL) == unwanted)
            fail_msg("`%s`: wrong about %.*s", more, (int)length, labels);
    }
}

static void completion_knows_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"act main { Imp.$ }", "hp mood pos size -rest -twice -wait"},
        {"act main {\n  let imp = spawn Imp\n  imp.$\n  wait 1\n}", "hp size -imp"},
        {"act main { let b = [Box(1)]; if b[0].wi$ > { } }", "width height -hp"},
        {"fn boxed -> Box { return Box(1) }\nact main { print boxed().$", "width"},
        {"act main { let b = fire Pea()\n b.$ }", "tint radius detach -hp"},
        {"act main { print vec3(1, 2, 3).$ }", "x y z xy"},
        {"act main { for b in Pea { b.$ } }", "speed turn_to vanish -hp"},
        {"act main { Mood.$ }", "calm dash -hp"},
        {"act main { dice.$ }", "random chance -min"},
        {"act main { lib.$ }", "reach -secret -twice"},
        {"act main { li$ }", "lib -reach"},
        {"extend Imp { act a { self.$ } }", "hp rest size"},
        {"actor Kid extends Imp { fn size -> int { return super.$ } }", "size -hp"},
        {"extend Imp { act a(mine: int) { let early = 1\n $\n let late = 2 } }",
         "mine early -late hp pos twice Box min sin wait race -calm"},
        {"extend Imp { act a { mood = $ } }", "calm dash hp -race"},
        {"extend Imp { act a { if mood == c$ } }", "calm dash"},
        {"extend Imp { act a { if mood is $ } }", "calm dash -hp"},
        {"extend Imp { act a { match mood {\n calm => wait 1\n $\n } } }", "dash else -hp"},
        {"extend Imp { act a { match mood { dash(gone) => wait $ } } }", "gone forever"},
        {"extend Imp { act a { start $ } }", "rest -size -hp"},
        {"extend Imp { act a { start rest() on $ } }", "arm main -rest"},
        {"extend Imp { act a { await $ } }", "poke -hp"},
        {"extend Imp {\n  $\n}", "var act on priority -wait"},
        {"actor Kid extends Imp {\n  h$\n}", "hp"},
        {"actor Kid extends $ {}", "Imp -Box"},
        {"act main { send Imp.$ }", "poke -hp"},
        {"act main { emit $ }", "said -twice"},
        {"act main { fire $ }", "Pea -Imp"},
        {"act main { spawn $ }", "Imp -Pea"},
        {"act main { twice($", "amount loud min"},
        {"act main { twice(1, $) }", "loud -amount"},
        {"act main { print Box(height: 1, $", "width -height"},
        {"act main { fire Pea(speed: 1, $) }", "angle at tint -speed"},
        {"act main { spawn Imp(h$: 1) }", "hp pos -twice"},
        {"act main { for i in 0..<3 { print nothing(1 + $) } }", "i"},
        {"act main { finish $ }", "won"},
        {"var a: $", "int timer Box Imp -twice"},
        {"act main { let $ }", "-twice -wait"},
        {"act main { wait 1 } // tw$", "-twice -act"},
        {"const a = \"tw$\"", "-twice -act"},
        {"$", "act actor use -wait"},
        {"settings { $ }", "rate field -act"},
        {"use battle.$", "battle.phases -twice"},
        {"test \"a\" { await $ }", "said"},
        {"test \"a\" { assert $ }", "emitted ended Imp"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_offers(cases[i][0], cases[i][1]);
}

static void completion_brings_in_a_library(void **state) {
    (void)state;
    const json_t *items = ask_at_cursor("textDocument/completion", "draw { circ$ }");
    const json_t *item = find_item(items, "circle", strlen("circle"));
    assert_holds(item, "extern draw circle(");
    assert_holds(json_object_get(item, "additionalTextEdits"), "\"newText\":\"use draw\\n\"");
    assert_holds(find_item(items, "twice", strlen("twice")), "Doubles it");
}

static void every_builtin_has_help(void **state) {
    (void)state;
    bk_analysis *analysis = bk_analyse(NULL, "a.boss", "");
    const bk_compiler *c = analysis->program->compiler;
    for (const bk_map_entry *entry = c->map; entry < c->map + c->map_size; entry++) {
        if (entry->names != BK_NAMES_CODE || entry->scope != (uintptr_t)&c->builtin_names) continue;
        const char *name = ((const bk_entity *)entry->value)->name;
        if (!bk_find_builtin_help(name, strlen(name), BK_IN_CALL | BK_IN_BULLET | BK_IN_TEST))
            fail_msg("src/lsp/features/builtin_help.c lacks `%s`", name);
    }
    bk_free_analysis(analysis);
}

static void hover_gives_types_comments_and_frames(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"const a = tw$ice(1)", "fn twice(amount: int, loud: bool = false) -> int\\n"},
        {"const a = tw$ice(1)", "Doubles it: \\\\*all\\\\* of `a*b`."},
        {"const a$ = twice(21)", "= 42"},
        {"act main { print Imp.h$p }", "// in Imp\\nvar hp: num = 1.5\\n```\\nwhat is left"},
        {"act main { let b = Box(1)\n print b$ + }", "let b: Box"},
        {"act main { wait 2.5$s }", "150 frames: 2.50 s"},
        {"settings { rate: 50 }\nact main { wait 2$s }", "100 frames"},
        {"act main { wait 3$0 }", "30 frames: 0.50 s"},
        {"act main { print cla$mp(1, 2, 3) }", "held between"},
        {"act main { fire Pea(ov$er: 1) }", "over: int"},
        {"act say { print self.h$p }\nextend Imp { act main { say() } }\n"
         "actor Ogre { var hp = 3; act main { say() } }",
         "`int` when `Ogre` runs this"},
        {"/* 😀 */ const é = 1; const b = $é", "\"start\":{\"line\":17,\"character\":32}"},
        {"act main { $ }", "null"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_holds(ask_at_cursor("textDocument/hover", cases[i][0]), cases[i][1]);
}

static void signature_help_follows_the_arguments(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"act main { twice($", "\"twice(amount: int, loud: bool = false) -> int\""},
        {"act main { twice(min(1, 2), $", "\"activeParameter\":1"},
        {"act main { twice(loud: true, $) }", "\"activeParameter\":0"},
        {"act main { twice(loud: $) }", "\"activeParameter\":1"},
        {"act main { twice(clamp(1, 2, $)) }", "\"activeParameter\":2"},
        {"act main { fire Pea($", "tint: int = 0)"},
        {"act main { send Imp.poke($", "poke(force: int)"},
        {"act main { twice(1)$ }", "null"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_holds(ask_at_cursor("textDocument/signatureHelp", cases[i][0]), cases[i][1]);
}

static void each_fix_makes_the_script_build(void **state) {
    (void)state;
    static const char *const cases[] = {"act main { print $twise(1) }",
                                        "act main { print Imp.$hpp }",
                                        "act main { print twice($amont: 1) }",
                                        "const a = $calm",
                                        "act main { print $hp }",
                                        "act main { print Imp.$size }",
                                        "draw { $circle(vec2(1, 1), 3) }",
                                        "use $battle.phasis",
                                        "act main { $said(1) }",
                                        "extend Imp { act main { $poke(1) } }",
                                        "act main { $Pea(speed: 1) }",
                                        "act main { if Imp.hp $= 1 {} }",
                                        "act main { if $!true {} }",
                                        "act main { if true $&& true {} }",
                                        "act main { var a = 1; a$++ }",
                                        "act main { if 1 $≤ 2 {} }",
                                        "extend Imp { act main { start $rest on arm } }",
                                        "$function a {}",
                                        "act main { $sleep 5 }",
                                        "act main { $wiat 5 }",
                                        "act main { $const a = 1 }",
                                        "$let a = 1",
                                        "const a = $.5",
                                        "act main { fire Pea(angle: $22.5) }",
                                        "const a = 1 $– 2",
                                        "const a = $\u00A01",
                                        "const a = $@1"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_script(cases[i]);
        json_t *params = at_byte(FILE_A, text, cursor), *at = json_object_get(params, "position");
        json_object_set_new(params, "range", json_pack("{sO sO}", "start", at, "end", at));
        const json_t *edit =
            json_object_get(json_array_get(ask("textDocument/codeAction", params), 0), "edit");
        if (!edit) fail_msg("`%s` has no fix", cases[i]);
        char *fixed =
            with_edits(text, json_object_get(json_object_get(edit, "changes"), "file://" FILE_A));
        replace_text(FILE_A, fixed);
        if (json_array_size(diagnostics_of(FILE_A))) fail_msg("this does not build: %s", fixed);
        free(fixed);
    }
}

static void errors_come_with_codes_and_go_when_fixed(void **state) {
    (void)state;
    write_script("act a { wait ( }\nact b { wait true }\n");
    assert_int_equal(json_array_size(diagnostics_of(FILE_A)), 2);
    assert_holds(
        json_array_get(diagnostics_of(FILE_A), 1),
        "{\"start\":{\"line\":18,\"character\":13},\"end\":{\"line\":18,\"character\":17}},"
        "\"severity\":1,\"code\":\"type-mismatch\"");
    write_script("");
    assert_int_equal(json_array_size(diagnostics_of(FILE_A)), 0);
    run_jobs();
    assert_holds(diagnostics_of(FILE_A), "the act `rest` is never reached");
}

static void outline_and_colours_survive_errors(void **state) {
    (void)state;
    write_script("const tint = #ff800080 +\ntest \"it wins\" { wait ( }\n");
    const json_t *outline = ask("textDocument/documentSymbol", in_file(FILE_A));
    assert_holds(json_object_get(json_array_get(outline, 6), "children"),
                 "\"name\":\"size\",\"detail\":\"fn size -> int\",\"kind\":12");
    const json_t *colour = json_array_get(ask("textDocument/documentColor", in_file(FILE_A)), 0);
    assert_holds(colour, "\"red\":1.0,\"green\":0.50");
    json_t *params = json_pack("{sO}", "color", json_object_get(colour, "color"));
    assert_holds(ask("textDocument/colorPresentation", params), "#ff800080");
    write_script("test \"it wins\" { wait ( }\n");
    assert_holds(ask("textDocument/documentSymbol", in_file(FILE_A)), "test \\\"it wins\\\"");
}

static void formatting_edits_only_what_differs(void **state) {
    (void)state;
    static const char untidy[] = "const a = 1\r\nconst  b=2\r\nconst c = 3\r\n";
    replace_text(FILE_A, untidy);
    char *tidy = with_edits(untidy, ask("textDocument/formatting", in_file(FILE_A)));
    assert_string_equal(tidy, "const a = 1\r\nconst b = 2\nconst c = 3\r\n");
    free(tidy);
    replace_text(FILE_A, "const  b=");
    assert_holds(ask("textDocument/formatting", in_file(FILE_A)), "[]");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(completion_knows_its_place),
                                       cmocka_unit_test(completion_brings_in_a_library),
                                       cmocka_unit_test(every_builtin_has_help),
                                       cmocka_unit_test(hover_gives_types_comments_and_frames),
                                       cmocka_unit_test(signature_help_follows_the_arguments),
                                       cmocka_unit_test(each_fix_makes_the_script_build),
                                       cmocka_unit_test(errors_come_with_codes_and_go_when_fixed),
                                       cmocka_unit_test(outline_and_colours_survive_errors),
                                       cmocka_unit_test(formatting_edits_only_what_differs)};
    return cmocka_run_group_tests(tests, start, stop);
}
