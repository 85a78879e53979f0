/* The language server across files and over time: parts, renaming, checks, and bad messages. */
#include "lsp/client.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char boss[] = "use \"acts/slam.boss\"\n"
                           "use \"../common/foe.boss\"\n"
                           "actor Golem extends Foe {\n"
                           "  const power = 3\n"
                           "  fn bounty -> int { return hp }\n"
                           "  act main { let gap = 1; slam(gap); finish won }\n"
                           "}\n";
static const char slam[] =
    "extend Golem {\n  act slam(pause: int) { hp -= power; wait pause }\n}\n";
static const char foe[] = "abstract actor Foe {\n  var hp = 9\n  fn bounty -> int\n}\n";
static const char imp[] = "use \"../common/foe.boss\"\n"
                          "actor Imp extends Foe { hp: 2; fn bounty -> int { return 1 } }\n";

static int start(void **state) {
    (void)state;
    open_client(false);
    put_file("/w/golem/golem.boss", boss);
    put_file("/w/golem/acts/slam.boss", slam);
    put_file("/w/common/foe.boss", foe);
    put_file("/w/my imp/ïmp.boss", imp);
    initialize_client();
    return 0;
}

static int stop(void **state) {
    (void)state;
    close_client();
    return 0;
}

static void assert_holds(const json_t *value, const char *wanted) {
    char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    if (!json || !strstr(json, wanted)) fail_msg("%s\nlacks %s (%s)", json, wanted, last_error());
    free(json);
}

static json_t *at_text(const char *path, const char *text, const char *found) {
    return at_byte(path, text, (size_t)(strstr(text, found) - text));
}

static void a_part_is_checked_through_its_script(void **state) {
    (void)state;
    open_file("/w/golem/acts/slam.boss", slam);
    assert_holds(diagnostics_of("/w/golem/acts/slam.boss"), "[]");
    assert_holds(ask("bosskit/script", in_file("/w/golem/acts/slam.boss")), "/w/golem/golem.boss");
    assert_holds(ask("textDocument/definition", at_text("/w/golem/acts/slam.boss", slam, "hp")),
                 "\"file:///w/common/foe.boss\",\"range\":{\"start\":{\"line\":1,\"character\":6}");
    /* An edit that is not saved breaks a file that is not open. */
    replace_text("/w/golem/acts/slam.boss", "extend Golem { act smash {} }");
    assert_holds(diagnostics_of("/w/golem/golem.boss"), "there is no function named `slam`");
    tell("textDocument/didClose", in_file("/w/golem/acts/slam.boss"));
    assert_holds(diagnostics_of("/w/golem/golem.boss"), "[]");
}

static void a_change_on_disk_is_noticed(void **state) {
    (void)state;
    open_file("/w/golem/golem.boss", boss);
    put_file("/w/common/foe.boss", "abstract actor Foe { var hp = nine }");
    tell("workspace/didChangeWatchedFiles",
         json_pack("{s[{ss si}]}", "changes", "uri", "file:///w/common/foe.boss", "type", 2));
    assert_holds(diagnostics_of("/w/common/foe.boss"), "nothing named `nine`");
}

static void definition_leads_into_the_library(void **state) {
    (void)state;
    static const char text[] = "use draw\ndraw { circle(vec2(1, 1), 3) }";
    open_file("/w/a.boss", text);
    const json_t *place =
        json_array_get(ask("textDocument/definition", at_text("/w/a.boss", text, "circle")), 0);
    char path[100];
    snprintf(path, sizeof path, "%s",
             json_string_value(json_object_get(place, "uri")) + strlen("file://"));
    assert_non_null(strstr(path, "/std/draw.boss"));
    const char *library = json_string_value(json_object_get(client.disk, path));
    open_file(path, library);
    assert_holds(diagnostics_of(path), "[]");
    assert_holds(ask("textDocument/references", at_text(path, library, "circle(")), "/w/a.boss");
    assert_holds(ask("textDocument/definition", at_text("/w/a.boss", text, "draw")),
                 "/std/draw.boss");
}

static json_t *rename_in(const char *path, const char *text, const char *found, const char *name) {
    json_t *params = at_text(path, text, found);
    json_object_set_new(params, "newName", json_string(name));
    return json_object_get(ask("textDocument/rename", params), "changes");
}

static void assert_edited(const json_t *changes, const char *uri, const char *text,
                          const char *part) {
    char *edited = with_edits(text, json_object_get(changes, uri));
    if (!strstr(edited, part)) fail_msg("%s lacks %s (%s)", edited, part, last_error());
    free(edited);
}

static void rename_reaches_every_script(void **state) {
    (void)state;
    open_file("/w/golem/golem.boss", boss);
    const json_t *changes = rename_in("/w/golem/golem.boss", boss, "hp", "health");
    assert_edited(changes, "file:///w/golem/golem.boss", boss, "return health }");
    assert_edited(changes, "file:///w/golem/acts/slam.boss", slam, "{ health -= power");
    assert_edited(changes, "file:///w/common/foe.boss", foe, "var health =");
    assert_edited(changes, "file:///w/my%20imp/%C3%AFmp.boss", imp, "{ health: 2");
    changes = rename_in("/w/golem/golem.boss", boss, "bounty", "prize");
    assert_edited(changes, "file:///w/common/foe.boss", foe, "fn prize");
    assert_edited(changes, "file:///w/my%20imp/%C3%AFmp.boss", imp, "fn prize");
    assert_int_equal(
        json_array_size(ask("textDocument/references", at_text("/w/golem/golem.boss", boss, "hp"))),
        4);
    assert_int_equal(json_array_size(ask("textDocument/documentHighlight",
                                         at_text("/w/golem/golem.boss", boss, "gap"))),
                     2);
}

static void rename_follows_the_newer_forms(void **state) {
    (void)state;
    static const char text[] =
        "use \"lib.boss\" as lib\nparam rank = 1\nevent roar(loud: int)\nvar calm: timer\n"
        "bot hero { wait 1 }\nact swing -> bool { emit roar(rank); return true }\n"
        "act main {\n  calm = lib.reach()\n  let hit = swing() timeout calm\n"
        "  choose { for w in [1, 2] { w cooldown w => print hit } }\n}\n"
        "test \"a\" with rank = 2 { hero(); await roar(heard); assert emitted(roar) == heard\n"
        "  assert entered(swing) == 1 }\n";
    static const char *const cases[][2] = {
        {"lib\n", "= zz.reach()"},       {"reach", "= lib.zz()"},
        {"rank", "with zz = 2"},         {"roar", "await zz(heard); assert emitted(zz)"},
        {"calm", "timeout zz\n"},        {"hero", "{ zz(); await"},
        {"swing", "entered(zz)"},        {"w in", "for zz in [1, 2] { zz cooldown zz"},
        {"heard", "emitted(roar) == zz"}};
    put_file("/w/lib.boss", "fn reach -> int { return 3 }\n");
    open_file("/w/a.boss", text);
    assert_holds(diagnostics_of("/w/a.boss"), "[]");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_edited(rename_in("/w/a.boss", text, cases[i][0], "zz"), "file:///w/a.boss", text,
                      cases[i][1]);
}

static void rename_follows_bullets(void **state) {
    (void)state;
    static const char text[] =
        "bullet Ice {\n  var group = 0\n  message thaw(pace: num)\n  fn halt { speed = group }\n"
        "  act main { await thaw(p); group += 1 }\n}\nconst kinds = [Ice]\n"
        "act main {\n  let one = fire Ice(group: 1)\n  fire kinds[0](group: 2)\n"
        "  for b in Ice { b.group = one.group; b.halt() }\n"
        "  send one.thaw(pace: 1); send Ice.thaw(2)\n}\n";
    static const char *const cases[][2] = {
        {"group", "Ice(zz: 1)\n  fire kinds[0](zz: 2)\n  for b in Ice { b.zz = one.zz;"},
        {"thaw", "send one.zz(pace: 1); send Ice.zz(2)"},
        {"halt", "b.zz()"},
        {"kinds", "fire zz[0]"},
        {"Ice", "[zz]\nact main {\n  let one = fire zz("}};
    open_file("/w/a.boss", text);
    assert_holds(diagnostics_of("/w/a.boss"), "[]");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_edited(rename_in("/w/a.boss", text, cases[i][0], "zz"), "file:///w/a.boss", text,
                      cases[i][1]);
}

static void rename_refuses_what_would_break(void **state) {
    (void)state;
    static const char text[] = "const far = 1\nvar near = 2\n"
                               "act main { let gap = 3; print far + gap + min(near, sin(1deg)) }\n";
    static const char *const cases[][3] = {
        {"far", "near", "would clash"},      {"gap", "far", "would clash"},
        {"gap", "loop", "cannot be a name"}, {"gap", "a b", "cannot be a name"},
        {"gap", "", "cannot be a name"},     {"min", "least", "built in"},
        {"sin", "wave", "standard library"}, {"main", "go", "keeps its name"},
        {"print", "say", "no name here"}};
    open_file("/w/a.boss", text);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(rename_in("/w/a.boss", text, cases[i][0], cases[i][1]));
        assert_holds(client.reply, cases[i][2]);
    }
    static const char broken[] = "const far = 1\natc a { wait far }\n";
    replace_text("/w/a.boss", broken);
    assert_null(rename_in("/w/a.boss", broken, "far", "b"));
    assert_holds(client.reply, "the `far` at a.boss:2");
}

static const char softlock[] = "var open = true\n"
                               "act main {\n"
                               "  if chance(0.5) { open = false }\n"
                               "  until open\n"
                               "  finish won\n"
                               "}\n";

static void a_save_finds_a_softlock_and_its_replay(void **state) {
    (void)state;
    open_file("/w/a.boss", softlock);
    run_jobs();
    assert_holds(diagnostics_of("/w/a.boss"), "[]");
    tell("textDocument/didSave", in_file("/w/a.boss"));
    run_jobs();
    const json_t *found = json_array_get(diagnostics_of("/w/a.boss"), 0);
    assert_holds(found,
                 "{\"start\":{\"line\":3,\"character\":2},\"end\":{\"line\":3,\"character\":12}}");
    assert_holds(found, "\"code\":\"stuck\"");
    const char *replay =
        json_string_value(json_object_get(json_object_get(found, "data"), "replay"));
    assert_holds(json_object_get(client.disk, replay), "finding stuck");
    assert_holds(ask("textDocument/codeLens", in_file("/w/a.boss")), replay);
    replace_text("/w/a.boss", "act main { finish won }");
    assert_holds(diagnostics_of("/w/a.boss"), "[]");
    tell("textDocument/didSave", in_file("/w/a.boss"));
    run_jobs();
    assert_holds(json_object_get(client.notices, "bosskit/checked"), "\"verdict\":\"proved\"");
}

static void a_check_can_be_cancelled(void **state) {
    (void)state;
    open_file("/w/a.boss", softlock);
    for (int by_edit = 0; by_edit < 2; by_edit++) {
        run_jobs();
        tell("textDocument/didSave", in_file("/w/a.boss"));
        bk_lsp_job *job = bk_lsp_take_job(client.server);
        assert_holds(json_object_get(client.notices, "$/progress"), "\"cancellable\":true");
        bk_lsp_run_job(job, NULL);
        if (by_edit)
            replace_text("/w/a.boss", "\n\nact main { finish won }");
        else
            tell("window/workDoneProgress/cancel", json_pack("{si}", "token", 1));
        bk_lsp_finish_job(client.server, job);
        assert_holds(json_object_get(client.notices, "$/progress"), "\"end\"");
        assert_holds(diagnostics_of("/w/a.boss"), "[]");
    }
}

static void edit(int line, int from, int end_line, int to, const char *text) {
    json_t *params = in_file("/w/a.boss");
    json_object_set_new(params, "contentChanges",
                        json_pack("[{s{s{si si} s{si si}} ss}]", "range", "start", "line", line,
                                  "character", from, "end", "line", end_line, "character", to,
                                  "text", text));
    tell("textDocument/didChange", params);
}

static void edits_count_in_utf16_with_any_line_ends(void **state) {
    (void)state;
    open_file("/w/a.boss", "\uFEFFconst a = x\r\nconst b = \"😀\" == y\rconst c = z");
    assert_holds(diagnostics_of("/w/a.boss"), "{\"start\":{\"line\":0,\"character\":11}");
    edit(0, 11, 0, 999, "1");
    edit(1, 18, 1, 19, "\"\"");
    edit(2, 10, 99, 0, "3");
    assert_holds(diagnostics_of("/w/a.boss"), "[]");
    edit(1, 0, 0, 0, "backwards");
    assert_holds(json_object_get(client.notices, "window/logMessage"), "a range in order");
    assert_holds(diagnostics_of("/w/a.boss"), "[]");
}

static void bad_messages_get_error_replies(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{", "-32700"},
        {"\"\xFF\"", "-32700"},
        {"[]", "-32600"},
        {"{\"id\":{},\"method\":\"shutdown\"}", "-32600"},
        {"{\"id\":1}", "-32600"},
        {"{\"id\":1,\"method\":\"initialize\"}", "-32600"},
        {"{\"id\":\"x\",\"method\":\"what\"}", "-32601"},
        {"{\"id\":1,\"method\":\"textDocument/hover\",\"params\":7}", "-32602"},
        {"{\"id\":1,\"method\":\"textDocument/"
         "hover\",\"params\":{\"textDocument\":{\"uri\":\"b\"}}}",
         "b is not open"},
        {"{\"id\":1,\"method\":\"textDocument/hover\",\"params\":{\"textDocument\":{\"uri\":"
         "\"file:///w/a.boss\"},\"position\":{\"line\":-1,\"character\":0}}}",
         "-32602"}};
    open_file("/w/a.boss", "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(bk_lsp_receive(client.server, cases[i][0], strlen(cases[i][0])));
        assert_holds(client.reply, cases[i][1]);
    }
    enum { HUGE = BK_LSP_MAX_DOCUMENT_BYTES + 1, LARGE = 5 << 20 };
    char *huge = calloc(HUGE + 1, 1);
    replace_text("/w/a.boss", memset(huge, ' ', LARGE));
    assert_holds(diagnostics_of("/w/a.boss"), "over the limit");
    assert_non_null(ask("textDocument/completion", at_byte("/w/a.boss", huge, LARGE)));
    replace_text("/w/a.boss", memset(huge, ' ', HUGE));
    assert_holds(json_object_get(client.notices, "window/logMessage"), "over the limit");
    free(huge);
    /* The server no longer has the editor's text, so it must offer no edits to it. */
    assert_null(ask("textDocument/formatting", in_file("/w/a.boss")));
    assert_string_equal(last_error(), "file:///w/a.boss is not open");
    open_file("/w/a.boss", "");
    ask("shutdown", json_null());
    assert_null(ask("textDocument/documentSymbol", in_file("/w/a.boss")));
}

static void open_documents_have_a_limit(void **state) {
    (void)state;
    char path[32];
    for (int i = 0; i <= BK_LSP_MAX_DOCUMENTS; i++) {
        snprintf(path, sizeof path, "/w/%d.boss", i);
        open_file(path, "");
    }
    assert_holds(json_object_get(client.notices, "window/logMessage"), "1000 documents are open");
    assert_null(ask("textDocument/documentSymbol", in_file(path)));
    assert_non_null(ask("textDocument/documentSymbol", in_file("/w/999.boss")));
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {TEST(a_part_is_checked_through_its_script),
                                       TEST(a_change_on_disk_is_noticed),
                                       TEST(definition_leads_into_the_library),
                                       TEST(rename_reaches_every_script),
                                       TEST(rename_follows_the_newer_forms),
                                       TEST(rename_follows_bullets),
                                       TEST(rename_refuses_what_would_break),
                                       TEST(a_save_finds_a_softlock_and_its_replay),
                                       TEST(a_check_can_be_cancelled),
                                       TEST(edits_count_in_utf16_with_any_line_ends),
                                       TEST(open_documents_have_a_limit),
                                       TEST(bad_messages_get_error_replies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
