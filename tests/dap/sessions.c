/* Debugging sessions, with the adapter in this process. tests/editors drives the real command. */
#include "check/check.h"
#include "dap/dap.h"
#include "playback/files/load.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define GOLEM "tests/dap/golem.boss"

static bk_dap *adapter;
static json_t *response, *events; /* the latest, and the latest body by event */
static bk_buffer output;
static bk_memory_file held[2];
static bk_memory_folder folder = {held, 0, &bk_disk_files};
static bk_files files;
static bk_text_file script;
static const char *script_path;

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int number_of(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static void receive(void *context, const char *json, size_t length) {
    (void)context;
    json_t *message = json_loadb(json, length, 0, NULL), *body = json_object_get(message, "body");
    if (!strcmp(text_of(message, "type"), "response")) {
        json_decref(response);
        response = json_incref(message);
    } else {
        json_object_set(events, text_of(message, "event"), body ? body : json_null());
        bk_buffer_add(&output, text_of(body, "output"));
    }
    json_decref(message);
}

/* The body of the response, or NULL if it failed. A running fight is left running. */
static json_t *request(const char *command, json_t *arguments) {
    json_t *message = json_pack("{si ss ss so*}", "seq", 1, "type", "request", "command", command,
                                "arguments", arguments);
    char *json = json_dumps(message, 0);
    bk_dap_receive(adapter, json, strlen(json));
    free(json);
    json_decref(message);
    assert_string_equal(text_of(response, "command"), command);
    return json_is_true(json_object_get(response, "success")) ? json_object_get(response, "body")
                                                              : NULL;
}

static int start(void **state) {
    (void)state;
    folder.count = 0;
    files = bk_memory_files(&folder);
    adapter = bk_dap_open(&(bk_dap_def){.send = receive, .files = &files});
    events = json_object();
    request("initialize", json_object());
    return 0;
}

static int stop(void **state) {
    (void)state;
    bk_dap_close(adapter);
    json_decref(events);
    json_decref(response);
    response = NULL;
    bk_buffer_free(&output);
    free(script.text);
    script.text = NULL;
    return 0;
}

static void hold(const char *path, const char *text) {
    held[folder.count++] = (bk_memory_file){path, text, strlen(text)};
}

static void launch(const char *path, const char *options) {
    json_t *arguments = json_loads(options, 0, NULL);
    json_object_set_new(arguments, "program", json_string(script_path = path));
    if (!request("launch", arguments)) fail_msg("%s", text_of(response, "message"));
    assert_true(bk_files_read_text(&files, path, 1 << 20, &script));
}

static int line_of(const char *source) {
    const char *found = strstr(script.text, source);
    assert_non_null(found);
    int line = 1;
    while (found-- > script.text) line += *found == '\n';
    return line;
}

/* Replaces the breakpoints with one, or with NULL none. */
static json_t *break_at(const char *source, const char *condition) {
    json_t *list = source ? json_pack("[{si ss*}]", "line", line_of(source), "condition", condition)
                          : json_array();
    json_t *body = request("setBreakpoints", json_pack("{s{ss} so}", "source", "path", script_path,
                                                       "breakpoints", list));
    return json_array_get(json_object_get(body, "breakpoints"), 0);
}

static json_t *stopped(void) {
    return json_object_get(events, "stopped");
}

static void go(const char *command) {
    int thread = number_of(stopped(), "threadId");
    json_object_del(events, "stopped");
    assert_non_null(request(command, json_pack("{si}", "threadId", thread)));
    while (bk_dap_work(adapter)) continue;
}

static json_t *call_at(size_t depth) {
    json_t *body =
        request("stackTrace", json_pack("{si}", "threadId", number_of(stopped(), "threadId")));
    return json_array_get(json_object_get(body, "stackFrames"), depth);
}

static const char *evaluate(const char *expression) {
    json_t *body = request("evaluate", json_pack("{ss si}", "expression", expression, "frameId",
                                                 number_of(call_at(0), "id")));
    return body ? text_of(body, "result") : text_of(response, "message");
}

static void assert_at(const char *reason, const char *source, int frame) {
    assert_string_equal(text_of(stopped(), "reason"), reason);
    if (number_of(call_at(0), "line") != line_of(source))
        fail_msg("it is on line %d, not at `%s`", number_of(call_at(0), "line"), source);
    assert_int_equal(strtol(text_of(stopped(), "description") + strlen("Frame"), NULL, 10), frame);
}

static void assert_holds(const char *text, const char *wanted) {
    if (!strstr(text, wanted)) fail_msg("`%s` lacks `%s`", text, wanted);
}

/* The value at a path of names with `/` between them, from a scope down. */
static const char *variable(const char *path) {
    json_t *body = request("scopes", json_pack("{si}", "frameId", number_of(call_at(0), "id")));
    json_t *list = json_object_get(body, "scopes");
    for (;;) {
        size_t length = strcspn(path, "/"), i = 0;
        for (; i < json_array_size(list); i++) {
            const char *name = text_of(json_array_get(list, i), "name");
            if (strlen(name) == length && !strncmp(name, path, length)) break;
        }
        json_t *found = json_array_get(list, i);
        if (!found || !path[length]) return found ? text_of(found, "value") : "(absent)";
        path += length + 1;
        body = request("variables", json_pack("{si}", "variablesReference",
                                              number_of(found, "variablesReference")));
        list = json_object_get(body, "variables");
    }
}

static void watch(const char *name) {
    json_t *id =
        json_object_get(request("dataBreakpointInfo", json_pack("{ss}", "name", name)), "dataId");
    assert_true(json_is_string(id));
    request("setDataBreakpoints", json_pack("{s[{sO}]}", "breakpoints", "dataId", id));
}

static void a_breakpoint_shows_the_world(void **state) {
    (void)state;
    launch(GOLEM, "{\"bot\": \"hero\", \"set\": {\"rank\": 4}}");
    break_at("fire Pea", "i == 2 and hp < 100");
    go("configurationDone");
    assert_at("breakpoint", "fire Pea", 10);
    assert_string_equal(text_of(call_at(0), "name"), "stomp");
    assert_int_equal(number_of(call_at(1), "line"), line_of("loop { stomp"));
    static const char *const values[][2] = {
        {"Locals/power", "4"},     {"Locals/gap", "5"},
        {"Locals/i", "2"},         {"Self/hp", "80"},
        {"Self/mood/far", "3"},    {"Self/rest", "100"},
        {"Self/glow", "2"},        {"Self/marks", "[24, 30, 36]"},
        {"Globals/score", "2"},    {"Actors/Golem#1/marks/[1]", "30"},
        {"Bullets/Pea", "8 live"}, {"Bullets/Pea/[0]/pos/y", "11"}};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        assert_string_equal(variable(values[i][0]), values[i][1]);
    char *threads = json_dumps(request("threads", NULL), 0);
    assert_holds(threads, "Golem#1 main, branch 2");
    assert_holds(threads, "Golem#1 main, branch 1");
    assert_holds(threads, "hero#1 main");
    free(threads);
}

static void expressions_mean_what_they_do_in_the_script(void **state) {
    (void)state;
    launch(GOLEM, "{\"set\": [\"rank=2\"]}");
    break_at("fire Pea", "i == 1");
    go("configurationDone");
    static const char *const values[][2] = {{"doubled(steps[i]) + gap", "45"},
                                            {"mood is dash and glow == 0", "true"},
                                            {"polar(90deg, power)", "vec2(0, 2)"},
                                            {"count(Pea)", "1"},
                                            {"Golem", "Golem#1"},
                                            {"\"new text\"", "\"new text\""},
                                            {"hpp", "did you mean `hp`?"},
                                            {"1 +", "expected a value"},
                                            {"1\nvar a = 2", "one expression"},
                                            {"marks[i + 5]", "outside its array"},
                                            {"random(1, 6)", "only reads"},
                                            {"spawn Golem", "only reads"}};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        assert_holds(evaluate(values[i][0]), values[i][1]);
    assert_holds(text_of(break_at("fire Pea", "hp"), "message"), "must be a `bool`");
    assert_true(json_is_false(json_object_get(break_at("fire Pea", "nothing"), "verified")));
    break_at("fire Pea", "10 / i > 99");
    go("continue");
    assert_at("breakpoint", "fire Pea", 5);
    assert_holds(text_of(stopped(), "text"), "division by zero");
}

static void steps_follow_one_track_through_time(void **state) {
    (void)state;
    launch(GOLEM, "{\"bot\": \"hero\"}");
    break_at("marks[i] +=", NULL);
    go("configurationDone");
    break_at(NULL, NULL);
    static const struct {
        const char *command, *source;
        int frame;
    } steps[] = {{"stepIn", "let twice", 0},       {"next", "return twice", 0},
                 {"stepBack", "let twice", 0},     {"stepOut", "fire Pea", 0},
                 {"stepBack", "marks[i] +=", 0},   {"next", "fire Pea", 0},
                 {"next", "marks[i] +=", 0},       {"next", "fire Pea", 0},
                 {"next", "marks[i] +=", 0},       {"next", "fire Pea", 0},
                 {"next", "glow +=", 0},           {"next", "wait gap", 0},
                 {"next", "score +=", 5},          {"stepBack", "wait gap", 0},
                 {"stepOut", "loop { stomp", 5},   {"next", "loop { stomp", 10},
                 {"stepOut", "print \"beaten", 21}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        go(steps[i].command);
        assert_at("step", steps[i].source, steps[i].frame);
    }
    assert_string_equal(bk_buffer_text(&output), "");
    go("continue");
    assert_string_equal(bk_buffer_text(&output), "21: beaten 40\n21: finished: won\n");
    assert_non_null(json_object_get(events, "terminated"));
}

static void a_watchpoint_finds_who_last_changed_it(void **state) {
    (void)state;
    launch(GOLEM, "{\"bot\": \"hero\"}");
    break_at("finish won", NULL);
    go("configurationDone");
    break_at(NULL, NULL);
    watch("Golem.hp");
    go("reverseContinue");
    assert_at("data breakpoint", "hp -= damage", 21);
    assert_string_equal(text_of(stopped(), "text"), "`hp` changes from 60 to 40");
    assert_string_equal(variable("Self/hp"), "60");
    assert_int_equal(number_of(call_at(1), "line"), line_of("send Golem.hit(20)"));
    go("reverseContinue");
    assert_at("data breakpoint", "hp -= damage", 14);
    go("continue");
    assert_at("data breakpoint", "hp -= damage", 14);
    assert_string_equal(variable("Self/hp"), "60");
    watch("marks[2]");
    go("continue");
    assert_at("data breakpoint", "marks[i] +=", 15);
    assert_string_equal(variable("Locals/i"), "2");
    request("setDataBreakpoints", json_pack("{s[]}", "breakpoints"));
    break_at("let shade", "hp == 100");
    go("reverseContinue");
    assert_at("breakpoint", "let shade", 6);
    break_at(NULL, NULL);
    go("reverseContinue");
    assert_at("entry", "var hp", 0);
}

static void a_fault_stops_at_its_statement(void **state) {
    (void)state;
    launch(GOLEM, "{\"bot\": \"brute\"}");
    go("configurationDone");
    assert_at("exception", "hp -= damage", 0);
    assert_string_equal(evaluate("hp - damage"), "-35");
    assert_holds(text_of(stopped(), "text"), "(it was -35)");
    go("stepBack");
    go("continue");
    assert_at("exception", "hp -= damage", 0);
    go("continue");
    assert_int_equal(number_of(json_object_get(events, "exited"), "exitCode"), 1);
    assert_null(request("next", NULL));
}

static void open_finding(const char *text) {
    hold("a.boss", text);
    bk_program *program = bk_compile_file_from(&files, "a.boss");
    bk_check_result result;
    bk_problem problem;
    assert_true(
        bk_check(program, &(bk_check_def){.calls = 2, .states = 100000}, &result, &problem));
    bk_buffer replay = {0};
    bk_add_replay(&replay, &result.replay, program);
    hold("a.replay", bk_buffer_text(&replay));
    launch("a.boss", "{\"replay\": \"a.replay\"}");
    go("configurationDone");
    bk_buffer_free(&replay);
    bk_free_check_result(&result);
    bk_free_program(program);
}

static void a_finding_opens_at_its_last_frame(void **state) {
    (void)state;
    open_finding("var open = true\n"
                 "actor Bat { act main { wait forever } }\n"
                 "actor Door {\n"
                 "  on slam { open = false }\n"
                 "  act main {\n"
                 "    wait 3\n"
                 "    until open\n"
                 "    finish won\n"
                 "  }\n"
                 "}\n");
    assert_holds(text_of(stopped(), "text"), "the checker found: stuck");
    assert_int_equal(number_of(call_at(0), "line"), line_of("until open"));
    watch("open");
    go("reverseContinue");
    assert_int_equal(number_of(call_at(0), "line"), line_of("on slam"));
}

static void a_fault_in_the_last_post_is_found_too(void **state) {
    (void)state;
    open_finding("actor Door {\n"
                 "  var knocks: 0..2\n"
                 "  on knock {\n"
                 "    knocks += 1\n"
                 "  }\n"
                 "  act main { wait 9; finish won }\n"
                 "}\n");
    assert_string_equal(text_of(stopped(), "reason"), "exception");
    assert_int_equal(number_of(call_at(0), "line"), line_of("knocks +="));
    assert_string_equal(evaluate("knocks"), "2");
}

static void a_bullet_shows_its_variables(void **state) {
    (void)state;
    hold("a.boss", "bullet Pea {\n"
                   "  var home = vec2(1, 2)\n"
                   "  act main {\n"
                   "    home.y += 1\n"
                   "    wait forever\n"
                   "  }\n"
                   "}\n"
                   "var kept: Pea\n"
                   "act main { kept = fire Pea(at: vec2(9, 9)); wait forever }\n");
    launch("a.boss", "{}");
    break_at("wait forever", "home.y == 3");
    go("configurationDone");
    assert_at("breakpoint", "wait forever", 1);
    assert_string_equal(variable("Self/home/y"), "3");
    assert_string_equal(variable("Globals/kept/home"), "vec2(1, 3)");
    assert_string_equal(variable("Bullets/Pea/[0]/age"), "1");
    assert_string_equal(evaluate("kept.home.x + speed"), "2");
}

static void a_long_run_can_be_paused(void **state) {
    (void)state;
    launch(GOLEM, "{\"frames\": 100000}");
    request("configurationDone", NULL);
    assert_null(request("stackTrace", NULL));
    assert_holds(text_of(response, "message"), "pause it first");
    request("pause", NULL);
    assert_string_equal(text_of(stopped(), "reason"), "pause");
    assert_string_equal(variable("Globals/now()"), "2000");
    break_at("score +=", "score == 3");
    go("reverseContinue");
    assert_at("breakpoint", "score +=", 20);
}

static void bad_requests_fail_with_a_reason(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"launch", "{}", "`program`"},
        {"launch", "{\"program\": \"absent.boss\"}", "cannot read"},
        {"launch", "{\"program\": \"" GOLEM "\", \"bot\": \"her\"}", "hero"},
        {"launch", "{\"program\": \"" GOLEM "\", \"seed\": -1}", "`seed`"},
        {"launch", "{\"program\": \"" GOLEM "\", \"set\": 3}", "`set`"},
        {"launch", "{\"program\": \"" GOLEM "\", \"set\": {\"rank\": 0.5}}", "cannot set `rank`"},
        {"launch", "{\"program\": \"" GOLEM "\", \"replay\": \"" GOLEM "\"}", "replay"},
        {"next", "{}", "no fight"},
        {"setBreakpoints", "{}", "`source`"},
        {"source", "{\"sourceReference\": 99}", "no such source"},
        {"attach", "{}", "no request"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(request(cases[i][0], json_loads(cases[i][1], 0, NULL)));
        assert_holds(text_of(response, "message"), cases[i][2]);
    }
    assert_true(bk_dap_receive(adapter, "{\"", 2));
    assert_true(json_is_false(json_object_get(response, "success")));
    launch(GOLEM, "{\"stopOnEntry\": true}");
    go("configurationDone");
    assert_null(request("variables", json_pack("{si}", "variablesReference", 5)));
    assert_null(request("scopes", json_pack("{si}", "frameId", 99999)));
    assert_null(request("stackTrace", json_pack("{si}", "threadId", 99)));
}

/* Takes over `item`. */
static void assert_most(const char *command, json_t *item, size_t most, const char *message) {
    json_t *list = json_array();
    for (size_t i = 0; i <= most; i++) json_array_append(list, item);
    json_decref(item);
    json_t *body = request(
        command, json_pack("{s{ss} so}", "source", "path", script_path, "breakpoints", list));
    const json_t *results = json_object_get(body, "breakpoints");
    assert_true(json_is_true(json_object_get(json_array_get(results, most - 1), "verified")));
    assert_string_equal(text_of(json_array_get(results, most), "message"), message);
}

static void each_limit_is_refused_by_name(void **state) {
    (void)state;
    launch(GOLEM, "{\"stopOnEntry\": true}");
    go("configurationDone");
    assert_most("setBreakpoints", json_pack("{si}", "line", line_of("hp -= damage")),
                BK_DAP_MAX_BREAKPOINTS, "there can be at most 256 breakpoints");
    json_t *id =
        json_object_get(request("dataBreakpointInfo", json_pack("{ss}", "name", "rank")), "dataId");
    assert_most("setDataBreakpoints", json_pack("{sO}", "dataId", id), BK_DAP_MAX_WATCHES,
                "there can be at most 16 watchpoints");
    char sum[BK_DAP_MAX_EXPRESSION + 2];
    snprintf(sum, sizeof sum, "1 + %*s", BK_DAP_MAX_EXPRESSION - 4, "2");
    assert_string_equal(evaluate(sum), "3");
    snprintf(sum, sizeof sum, "1 + %*s", BK_DAP_MAX_EXPRESSION - 3, "2");
    assert_null(request("evaluate", json_pack("{ss}", "expression", sum)));
    assert_holds(text_of(response, "message"), "4096 bytes");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {TEST(a_breakpoint_shows_the_world),
                                       TEST(expressions_mean_what_they_do_in_the_script),
                                       TEST(steps_follow_one_track_through_time),
                                       TEST(a_watchpoint_finds_who_last_changed_it),
                                       TEST(a_fault_stops_at_its_statement),
                                       TEST(a_finding_opens_at_its_last_frame),
                                       TEST(a_fault_in_the_last_post_is_found_too),
                                       TEST(a_bullet_shows_its_variables),
                                       TEST(a_long_run_can_be_paused),
                                       TEST(each_limit_is_refused_by_name),
                                       TEST(bad_requests_fail_with_a_reason)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
