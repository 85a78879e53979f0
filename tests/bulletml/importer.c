/* Encodings, broken and hostile files, the look of the script, and patterns used by scripts. */
#include "base/atomic_file.h"
#include "base/buffer.h"
#include "bulletml/import.h"
#include "compiler/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define TOP(commands) "<bulletml><action label='top'>" commands "</action></bulletml>"
#define SHOT "<fire><bullet/></fire>"

static char folder[] = "/tmp/bosskit-test-XXXXXX";
static char xml_path[64], script_path[64];
static bk_program *program;

static int make_folder(void **state) {
    (void)state;
    if (!mkdtemp(folder)) return 1;
    snprintf(xml_path, sizeof xml_path, "%s/p.xml", folder);
    snprintf(script_path, sizeof script_path, "%s/main.boss", folder);
    return 0;
}

static int remove_folder(void **state) {
    (void)state;
    bk_free_program(program);
    unlink(xml_path);
    return rmdir(folder);
}

/* Compiles the XML, or a script beside it. Returns the errors, or else the main file's script. */
static const char *compile(const char *xml, size_t length, const char *script) {
    bk_problem problem;
    assert_true(bk_write_file(xml_path, xml, length, &problem));
    if (program) bk_free_program(program);
    program = bk_compile_program(script ? script_path : xml_path, script, bk_import_bulletml);
    assert_non_null(program);
    const bk_sources *sources = &program->sources;
    return program->image ? sources->files[sources->main_file].text : sources->diagnostics;
}

static void expect(const char *xml, bool valid, const char *part) {
    const char *text = compile(xml, strlen(xml), NULL);
    if ((program->image != NULL) != valid || !strstr(text, part))
        fail_msg("expected `%s` in:\n%s", part, text);
}

static void an_ordinary_file_shows_no_quirks(void **state) {
    (void)state;
    expect("<bulletml><action label='top'><fire><direction type='absolute'>180</direction>"
           "<bulletRef label='slowDown'><param>1+$rank</param></bulletRef></fire>"
           "<repeat><times>4+$rank*8</times><action><wait>5</wait><fire>"
           "<direction type='sequence'>-13</direction><speed>3/2</speed><bullet/></fire>"
           "</action></repeat><vanish/></action><bullet label='slowDown'><action><changeSpeed>"
           "<speed>$1</speed><term>30</term></changeSpeed></action></bullet></bulletml>",
           true,
           "  act main {\n"
           "    var last_angle = 90deg\n"
           "    fire Shot(angle: last_angle, speed: 1, act: slow_down(1 + rank))\n"
           "    repeat int(4 + rank * 8) {\n"
           "      wait 5\n"
           "      last_angle -= 13deg\n"
           "      fire Shot(angle: last_angle, speed: 3.0 / 2)\n"
           "    }\n"
           "  }\n"
           "}\n\n"
           "bullet Shot {\n"
           "  capacity: 16384\n\n"
           "  act slow_down(p1: num) {\n"
           "    speed_to(p1, 30)\n"
           "  }\n"
           "}\n");
}

static void a_random_param_is_drawn_once(void **state) {
    (void)state;
    expect(
        "<bulletml><action label='top'><fireRef label='f'><param>$rand</param></fireRef></action>"
        "<fire label='f'><speed>$1+$1</speed><bullet/></fire></bulletml>",
        true, "let value = random()\n    fire Shot(angle: aim(player), speed: value + value)");
}

/* Two labels that differ only outside ASCII, of which the first is wanted. */
#define JAPANESE(encoding, first, second)                                                          \
    "<?xml version='1.0' encoding='" encoding "'?>\r\n<!-- " first " -->\r\n<bulletml>"            \
    "<action label='top'><actionRef label='" first "'/></action>"                                  \
    "<action label='" first "'><wait>11</wait></action>"                                           \
    "<action label='" second "'><wait>22</wait></action></bulletml>"

static void any_encoding_is_read(void **state) {
    (void)state;
    expect(JAPANESE("Shift_JIS", "\x95\x5C", "\x97\x5C"), true, "wait 11");
    expect(JAPANESE("EUC-JP", "\xC9\xBD", "\xCD\xBD"), true, "wait 11");
    expect(JAPANESE("UTF-8", "\x95\x5C", "\x97\x5C"), true, "wait 11");
    expect(JAPANESE("no-such", "\xE9", "\xE8"), true, "wait 11");
    expect("\xEF\xBB\xBF" JAPANESE("Shift_JIS", "\xE8\xA1\xA8", "\xE4\xBA\x88"), true, "wait 11");
    static const char narrow[] = JAPANESE("UTF-16", "\xE9", "\xE8");
    for (size_t big = 0; big < 2; big++) {
        char wide[2 * sizeof narrow] = {0};
        memcpy(wide, big ? "\xFE\xFF" : "\xFF\xFE", 3);
        for (size_t i = 0; narrow[i]; i++) wide[2 + 2 * i + big] = narrow[i];
        assert_non_null(strstr(compile(wide, sizeof wide, NULL), "wait 11"));
    }
}

static void what_libbulletml_forgives_is_forgiven(void **state) {
    (void)state;
    expect("\n<!----- <a> -- b ----->\n<?xml version='1.0'?>" TOP(SHOT) "\x1A junk", true, "fire");
    expect(TOP("<wait> <!-- a --> 1.5.2 *\n4 <!-- b --> 7</wait>"), true, "wait 6\n");
    expect(TOP("<wait>3</wait>\n\xE3\x80\x80<wait>4</wait>"), true,
           "wait 3\n    // Stray text on line 2");
    expect("<bulletml/>", true, "No <action> has a label that starts with \"top\"");
    expect(TOP("<wait>$rank/0</wait><wait>1/0.0000001</wait>"), true, "wait 10000000");
}

static void errors_name_the_place_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "p.xml:1:1: error: broken XML"},
        {"<svg/>", "p.xml:1:1: error: this is not BulletML"},
        {"<bulletml>\n<action>\n</bulletml>", "the <action> on line 2 is still open"},
        {"<bulletml><action>", "the file ends too soon"},
        {TOP("\n  <changespeed/>"), "p.xml:2:3: error: BulletML has no element `changespeed`"},
        {TOP("<speed type='relativ'>1</speed>"), "did you mean `relative`?"},
        {TOP("\n<wait>1 +\n  $rnk</wait>"), "p.xml:3:3: error: there is no such variable"},
        {TOP("\n<wait>7 % 2</wait>"), "p.xml:2:9: error: expected an operator"},
        {TOP("<wait>(1</wait>"), "expected an operator or `)`"},
        {TOP("<wait/>"), "this <wait> is empty"},
        {TOP("<wait><vanish/></wait>"), "<wait> holds only a formula"},
        {TOP("<fire/>"), "this <fire> has no <bullet> or <bulletRef>"},
        {TOP("<repeat><action/></repeat>"), "this <repeat> has no <times>"},
        {TOP("<changeSpeed><speed>1</speed></changeSpeed>"), "has no <term>"},
        {TOP("<bullet/>"), "put it in a <fire>"},
        {TOP("slowly"), "<action> cannot hold text"},
        {"<!DOCTYPE b [<!ENTITY e SYSTEM 'p.xml'>]>" TOP("&e;"),
         "external entities are never loaded"},
        {"<!DOCTYPE b SYSTEM 'p.xml'>" TOP("<wait>&e;</wait>"), "a DTD is never loaded"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect(cases[i][0], false, cases[i][1]);
}

static void expect_nested(const char *open, const char *middle, const char *close, int depth,
                          bool valid, const char *part) {
    bool is_formula = open[0] != '<';
    bk_buffer xml = {0};
    bk_buffer_print(&xml, "<bulletml><action label='top'>%s", is_formula ? "<wait>" : "");
    for (int i = 0; i < depth; i++) bk_buffer_add(&xml, open);
    bk_buffer_add(&xml, middle);
    for (int i = 0; i < depth; i++) bk_buffer_add(&xml, close);
    bk_buffer_print(&xml, "%s</action></bulletml>", is_formula ? "</wait>" : "");
    expect(bk_buffer_text(&xml), valid, part);
    bk_buffer_free(&xml);
}

static void limits_hold(void **state) {
    (void)state;
    expect_nested("<repeat><times>2</times><action>", SHOT, "</action></repeat>", 48, true, "fire");
    expect_nested("<action>", "", "</action>", 99, false, "nested over 100 deep");
    expect_nested("(", "$rank", ")", 64, true, "int(rank)");
    expect_nested("(", "$rank", ")", 65, false, "too deep");
    expect_nested("1+", "$rank", "", 63, true, "1 + rank");
    expect_nested("1+", "$rank", "", 64, false, "too deep");
    expect_nested("1", "", "", 4001, false, "too long");
    expect_nested("<vanish/>", "", "", 200000, false, "over 200000 elements");
    expect_nested("<fire><bullet><action><vanish/></action></bullet></fire>", "", "", 4000, false,
                  "over 4000 acts");

    bk_buffer xml = {0};
    bk_buffer_add(&xml, "<!DOCTYPE b [<!ENTITY e0 '                '>");
    for (int i = 1; i < 40; i++)
        bk_buffer_print(&xml, "<!ENTITY e%d '&e%d;&e%d;'>", i, i - 1, i - 1);
    bk_buffer_add(&xml, "]>" TOP("&e39;"));
    expect(bk_buffer_text(&xml), false, "amplification");
    bk_buffer_free(&xml);
}

static void a_script_spawns_a_pattern_and_steers_its_target(void **state) {
    (void)state;
    static const char xml[] =
        TOP("<fire><speed>0</speed><bullet><action><wait>5</wait><fire><speed>$rank*4</speed>"
            "<bullet/></fire><vanish/></action></bullet></fire><vanish/><wait>1</wait>" SHOT);
    const char *text = compile(xml, sizeof xml - 1,
                               "use \"p.xml\" as Seed\n"
                               "var rank = 7\n"
                               "actor Emitter {}\n"
                               "fn aim(x: int) -> int { return x }\n"
                               "act main {\n"
                               "  let seed = spawn Seed(pos: vec2(50, 60), rank: 0.75, linger: 9)\n"
                               "  wait 2\n"
                               "  seed.target = vec2(400, 60)\n"
                               "  until seed == none\n"
                               "  assert now() == 10 and count(SeedShot) == 1\n"
                               "  for b in SeedShot { assert b.pos == vec2(62, 60) }\n"
                               "  finish won\n"
                               "}\n");
    if (!program->image) fail_msg("%s", text);
    bk_def def = {.image = program->image, .image_size = program->image_size};
    def.memory_size = bk_memory_size(&def);
    def.memory = malloc(def.memory_size);
    bk_fight fight;
    bk_status status = bk_init(&fight, &def);
    for (int frame = 0; frame < 20 && status == BK_OK; frame++) status = bk_step(&fight);
    free(def.memory);
    assert_int_equal(status, BK_FINISHED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ordinary_file_shows_no_quirks),
        cmocka_unit_test(a_random_param_is_drawn_once),
        cmocka_unit_test(any_encoding_is_read),
        cmocka_unit_test(what_libbulletml_forgives_is_forgiven),
        cmocka_unit_test(errors_name_the_place_and_the_cause),
        cmocka_unit_test(limits_hold),
        cmocka_unit_test(a_script_spawns_a_pattern_and_steers_its_target)};
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
