/* What an editor needs of the compiler: tokens, the tree as written, and what each name means. */
#include "compiler/program.h"
#include "compiler/syntax/syntax.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char script[] =
    "enum Mood { calm, dash(far: int) }\n"
    "extend enum Mood { wild }\n"
    "struct Box { width: int }\n"
    "const limit = 3\n"
    "stream dice\n"
    "event said(what: int)\n"
    "cosmetic on said(heard) { print heard }\n"
    "bullet Pea { }\n"
    "fn twice(amount: int) -> int { return amount * 2 }\n"
    "act say { print self.hp }\n"
    "act volley(shot: bullet, then: act) { fire shot; then() }\n"
    "act idle(rest: act) { rest() }\n"
    "abstract actor Base { var armour = 0 }\n"
    "actor Imp { var hp = 1.5; act main { say() }; fn size -> int { return 1 } }\n"
    "extend Imp extends Base { armour: 2 }\n"
    "actor Golem {\n"
    "  var hp = 10; var mood: Mood = wild; var sides: [int; limit]\n"
    "  message poke(force: int)\n"
    "  track arm\n"
    "  act main {\n"
    "    let box = Box(width: twice(amount: limit))\n"
    "    let imp = spawn Imp(armour: box.width)\n"
    "    if imp is Imp { let box = imp.size(); print box }\n"
    "    for step in 0..<2 { emit said(what: step + dice.random(0, 1)) }\n"
    "    for side in sides { print side }\n"
    "    for other in Imp { print other.armour }\n"
    "    mood = Mood.dash(far: 1)\n"
    "    match mood { dash(gone) => print gone\n else => mood = calm }\n"
    "    send poke(1); await poke(push); print push\n"
    "    start volley(Pea, say) on arm\n"
    "  }\n"
    "}\n";

enum { MAX_USES = 20000 };
static bk_name_use uses[MAX_USES];
static size_t use_count;
static bk_program *program;

static void keep_use(void *context, const bk_name_use *use) {
    (void)context;
    assert_true(use_count < MAX_USES);
    uses[use_count++] = *use;
}

static int compile_script(void **state) {
    (void)state;
    program = bk_compile(&(bk_compile_def){
        .path = "a.boss", .text = script, .names = &(bk_name_sink){.record = keep_use}});
    return !program || !program->image;
}

static int free_script(void **state) {
    (void)state;
    bk_free_program(program);
    return 0;
}

/* The offset in the script of the `^` in a piece of it. */
static uint32_t offset_of(const char *marked) {
    char plain[80];
    int before = (int)strcspn(marked, "^");
    (void)snprintf(plain, sizeof plain, "%.*s%s", before, marked, marked + before + 1);
    const char *found = strstr(script, plain);
    assert_non_null(found);
    return (uint32_t)(found - script + before);
}

/* With `actor`, only a use in that kind's instance counts. */
static const bk_name_use *use_at(uint32_t start, const char *actor) {
    for (const bk_name_use *use = uses; use < uses + use_count; use++)
        if (use->file == program->sources.main_file && use->start == start &&
            (!actor || (use->actor && !strcmp(use->actor, actor))))
            return use;
    return NULL;
}

static void assert_means(const char *name, const char *actor, const char *declaration,
                         const char *type) {
    const bk_name_use *use = use_at(offset_of(name), actor);
    if (!use || !use->declaration || use->declaration->name_start != offset_of(declaration) ||
        (type && (!use->type || strcmp(use->type->name, type) != 0)))
        fail_msg("`%s` does not mean `%s`", name, declaration);
}

static void names_lead_to_their_declarations(void **state) {
    (void)state;
    assert_means("^box.width", NULL, "let ^box = Box", "Box");
    assert_means("print ^box", NULL, "let ^box = imp", "int");
    assert_means("return ^amount", NULL, "twice(^amount: int", "int");
    assert_means("twice(^amount: limit", NULL, "twice(^amount: int", "int");
    assert_means("box.^width", NULL, "{ ^width", "int");
    assert_means("Imp(^armour", NULL, "var ^armour", "int");
    assert_means("other.^armour", NULL, "var ^armour", "int");
    assert_means("imp.^size", NULL, "fn ^size", NULL);
    assert_means("= ^wild", NULL, "{ ^wild", "Mood");
    assert_means("Mood.^dash", NULL, ", ^dash", "Mood");
    assert_means("print ^gone", NULL, "dash(^gone", "int");
    assert_means("print ^push", NULL, "poke(^push", "int");
    assert_means("what: ^step", NULL, "for ^step", "0..1");
    assert_means("fire ^shot", NULL, "volley(^shot", "Pea");
    assert_means("^then()", NULL, ", ^then", NULL);
    assert_means("^rest()", NULL, "idle(^rest", NULL);
    assert_means("on ^arm", NULL, "track ^arm", NULL);
    assert_means("extends ^Base", NULL, "actor ^Base", "Base");
    assert_true(use_at(offset_of("const ^limit"), NULL)->declares);
    assert_false(use_at(offset_of("; ^limit"), NULL)->declares);
    assert_null(use_at(offset_of("-> ^int"), NULL)->declaration);
}

static void a_shared_body_is_indexed_for_each_actor(void **state) {
    (void)state;
    assert_means("self.^hp", "Imp", "var ^hp = 1.5", "num");
    assert_means("self.^hp", "Golem", "var ^hp = 10", "int");
    int32_t function = use_at(offset_of("self.^hp"), "Imp")->function;
    assert_in_range(function, 0, program->function_count - 1);
    assert_string_equal(program->functions[function].name, "say");
}

static void every_name_is_indexed(void **state) {
    (void)state;
    bk_sources *sources = &program->sources;
    bk_tokens tokens = bk_parse_file(sources, sources->main_file, BK_PARSE_TREE_AND_TOKENS).tokens;
    for (const bk_token *token = tokens.items; token->kind != BK_TOKEN_END; token++) {
        if (token->kind != BK_TOKEN_NAME) continue;
        const bk_name_use *use = use_at(token->start, NULL);
        if (!use || use->end != token->end)
            fail_msg("`%s` on line %u is not indexed", token->name, token->at.line);
    }
}

static void the_index_leaves_the_image_alone(void **state) {
    (void)state;
    bk_program *plain = bk_compile_program("a.boss", script, NULL);
    assert_int_equal(plain->image_size, program->image_size);
    assert_memory_equal(plain->image, program->image, plain->image_size);
    bk_free_program(plain);
}

static void extend_leaves_the_tree_as_written(void **state) {
    (void)state;
    const bk_name_use *mood = use_at(offset_of("mood: ^Mood"), NULL);
    assert_int_equal(mood->type->case_count, 3);
    assert_int_equal(mood->declaration->list.count, 2);
    assert_null(use_at(offset_of("spawn ^Imp"), NULL)->declaration->a);
}

static void tokens_keep_comments_and_mistakes(void **state) {
    (void)state;
    static const char text[] = "// é\nconst a = /* b\n*/ 1 // c\n/**/ $ \"//\" /* open";
    bk_program *broken = bk_compile_program("a.boss", text, NULL);
    bk_sources *sources = &broken->sources;
    bk_tokens tokens = bk_parse_file(sources, sources->main_file, BK_PARSE_TREE_AND_TOKENS).tokens;
    static const struct {
        bk_token_kind kind;
        const char *text;
        uint32_t line, column;
    } expected[] = {{BK_TOKEN_COMMENT, "// é", 1, 1},
                    {BK_KEYWORD_CONST, "const", 2, 1},
                    {BK_TOKEN_NAME, "a", 2, 7},
                    {BK_TOKEN_ASSIGN, "=", 2, 9},
                    {BK_TOKEN_COMMENT, "/* b\n*/", 2, 11},
                    {BK_TOKEN_LITERAL, "1", 3, 4},
                    {BK_TOKEN_COMMENT, "// c", 3, 6},
                    {BK_TOKEN_COMMENT, "/**/", 4, 1},
                    {BK_TOKEN_ERROR, "$", 4, 6},
                    {BK_TOKEN_LITERAL, "\"//\"", 4, 8},
                    {BK_TOKEN_ERROR, "/* open", 4, 13},
                    {BK_TOKEN_END, "", 4, 20}};
    assert_int_equal(tokens.count, sizeof expected / sizeof *expected);
    for (uint32_t i = 0; i < tokens.count; i++) {
        const bk_token *token = &tokens.items[i];
        assert_int_equal(token->kind, expected[i].kind);
        assert_int_equal(token->end - token->start, strlen(expected[i].text));
        assert_memory_equal(text + token->start, expected[i].text, strlen(expected[i].text));
        assert_int_equal(token->at.line, expected[i].line);
        assert_int_equal(token->at.column, expected[i].column);
    }
    bk_free_program(broken);
}

static void broken_code_keeps_its_names(void **state) {
    (void)state;
    static const char text[] = "fn twice(amount: int, -> int { return amount * }\n"
                               "atc lost { }\n"
                               "actor Imp extend Foe {\n"
                               "  var hp = 1.5\n"
                               "  act main {\n"
                               "    let imp: Imp = Imp.\n"
                               "    }\n"
                               "  act hurt {\n"
                               "    for i in 0..<3 4 { if hp > { print i } }\n"
                               "    (1) timeout 2\n"
                               "    lost(); twice(1, 2, 3)\n"
                               "    hp = true\n"
                               "  }\n"
                               "}\n";
    size_t sound_count = use_count;
    bk_program *broken = bk_compile(&(bk_compile_def){
        .path = "a.boss", .text = text, .names = &(bk_name_sink){.record = keep_use}});
    static const char *const names[][2] = {
        {"amount *", "int"}, {"imp:", "Imp"}, {"Imp.", "Imp"}, {"hp >", "num"}, {"i }", "0..2"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const bk_name_use *use = uses + sound_count;
        while (use < uses + use_count && (use->file != broken->sources.main_file ||
                                          text + use->start != strstr(text, names[i][0])))
            use++;
        if (use == uses + use_count) fail_msg("`%s` is not indexed", names[i][0]);
        assert_string_equal(use->type->name, names[i][1]);
    }
    /* Of the later errors, only the one that no syntax error explains is reported. */
    uint32_t later = 0;
    for (uint32_t i = 0; i < broken->sources.record_count; i++) {
        const bk_diagnostic *record = &broken->sources.records[i];
        if (record->code == BK_E_SYNTAX) continue;
        assert_int_equal(record->start.line, 12);
        later++;
    }
    assert_int_equal(later, 1);
    assert_null(broken->image);
    use_count = sound_count;
    bk_free_program(broken);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_lead_to_their_declarations),
                                       cmocka_unit_test(a_shared_body_is_indexed_for_each_actor),
                                       cmocka_unit_test(every_name_is_indexed),
                                       cmocka_unit_test(the_index_leaves_the_image_alone),
                                       cmocka_unit_test(extend_leaves_the_tree_as_written),
                                       cmocka_unit_test(broken_code_keeps_its_names),
                                       cmocka_unit_test(tokens_keep_comments_and_mistakes)};
    return cmocka_run_group_tests(tests, compile_script, free_script);
}
