/* The protocol's messages, and the table of its requests. */
#include "dap/adapter.h"

#include <stdlib.h>
#include <string.h>

static void send_message(bk_dap *adapter, json_t *message) {
    adapter->sent = adapter->sent % INT32_MAX + 1;
    json_object_set_new(message, "seq", json_integer(adapter->sent));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text) adapter->def.send(adapter->def.context, text, strlen(text));
    free(text);
    json_decref(message);
}

void bk_send_event(bk_dap *adapter, const char *event, json_t *body) {
    send_message(adapter, json_pack("{ss ss so*}", "type", "event", "event", event, "body", body));
}

void bk_send_output(bk_dap *adapter, const char *category, const char *text) {
    bk_send_event(adapter, "output",
                  json_pack("{ss so}", "category", category, "output", bk_json_message(text)));
}

/* With a NULL body it has failed. */
static void respond(bk_dap *adapter, const json_t *request, json_t *body, const char *why) {
    const char *command = bk_json_text(request, "command");
    json_t *response = json_pack("{ss sI ss sb}", "type", "response", "request_seq",
                                 json_integer_value(json_object_get(request, "seq")), "command",
                                 command ? command : "", "success", body != NULL);
    if (!body) json_object_set_new(response, "message", bk_json_message(why));
    json_object_set_new(response, "body", body ? body : json_object());
    send_message(adapter, response);
}

void bk_dap_refuse(bk_dap *adapter, const char *why) {
    respond(adapter, NULL, NULL, why);
}

uint32_t bk_json_count(const json_t *object, const char *key, uint32_t fallback) {
    const json_t *member = json_object_get(object, key);
    json_int_t value = json_integer_value(member);
    return json_is_integer(member) && value >= 0 && value <= UINT32_MAX ? (uint32_t)value
                                                                        : fallback;
}

static const char capabilities[] =
    "{\"supportsConfigurationDoneRequest\": true, \"supportsConditionalBreakpoints\": true,"
    " \"supportsStepBack\": true, \"supportsDataBreakpoints\": true,"
    " \"supportsEvaluateForHovers\": true,"
    " \"exceptionBreakpointFilters\":"
    "   [{\"filter\": \"ending\", \"label\": \"The end of the fight\", \"default\": false}]}";

static json_t *initialize(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    (void)problem;
    adapter->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
    adapter->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    return json_loads(capabilities, 0, NULL);
}

static json_t *accept_request(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    (void)adapter;
    (void)arguments;
    (void)problem;
    return json_object();
}

/* What is done after the response, which must come before the events that a request leads to. */

static void ask_for_breakpoints(bk_dap *adapter) {
    bk_send_event(adapter, "initialized", NULL);
}

static void after_launch(bk_dap *adapter) {
    bk_place_breakpoints(adapter);
    bk_start_if_ready(adapter);
}

static void finish_configuring(bk_dap *adapter) {
    adapter->is_configured = true;
    bk_start_if_ready(adapter);
}

static void run_on(bk_dap *adapter) {
    bk_dap_work(adapter);
}

static void pause_fight(bk_dap *adapter) {
    if (!adapter->debugger.search.is_running) return;
    bk_interrupt_search(&adapter->debugger);
    bk_report_stop(adapter);
}

static void disconnect(bk_dap *adapter) {
    adapter->has_disconnected = true;
    adapter->debugger.search.is_running = false;
}

typedef struct command {
    const char *name;
    bk_dap_handler *handle;
    void (*after)(bk_dap *adapter);
    bool needs_stop;
} command;

static const command commands[] = {
    {"initialize", initialize, ask_for_breakpoints, false},
    {"launch", bk_launch, after_launch, false},
    {"configurationDone", accept_request, finish_configuring, false},
    {"disconnect", accept_request, disconnect, false},
    {"pause", accept_request, pause_fight, false},
    {"setBreakpoints", bk_set_breakpoints, NULL, false},
    {"setExceptionBreakpoints", bk_set_exception_breakpoints, NULL, false},
    {"setDataBreakpoints", bk_set_watchpoints, NULL, false},
    {"threads", bk_threads, NULL, false},
    {"source", bk_source, NULL, false},
    {"dataBreakpointInfo", bk_describe_watchpoint, NULL, true},
    {"stackTrace", bk_stack_trace, NULL, true},
    {"scopes", bk_scopes, NULL, true},
    {"variables", bk_variables, NULL, true},
    {"evaluate", bk_evaluate_request, NULL, true},
    {"continue", bk_continue, run_on, true},
    {"reverseContinue", bk_reverse_continue, run_on, true},
    {"next", bk_step_over, run_on, true},
    {"stepIn", bk_step_in, run_on, true},
    {"stepOut", bk_step_out, run_on, true},
    {"stepBack", bk_step_back, run_on, true},
    {0}};

static void answer(bk_dap *adapter, json_t *request) {
    const char *name = bk_json_text(request, "command");
    const command *found = commands;
    while (name && found->name && strcmp(found->name, name) != 0) found++;
    bk_problem problem = {"out of memory"};
    json_t *body = NULL;
    if (!name)
        bk_fail(&problem, "a request is an object with a `command`");
    else if (!found->name)
        bk_fail(&problem, "there is no request `%s`", name);
    else if (found->needs_stop && (!adapter->has_started || adapter->has_ended))
        bk_fail(&problem, adapter->has_ended ? "the fight is over" : "no fight has been launched");
    else if (found->needs_stop && adapter->debugger.search.is_running)
        bk_fail(&problem, "the fight is running: pause it first");
    else
        body = found->handle(adapter, json_object_get(request, "arguments"), &problem);
    bool is_done = body != NULL;
    respond(adapter, request, body, problem.text);
    if (is_done && found->after) found->after(adapter);
}

bool bk_dap_receive(bk_dap *adapter, const char *json, size_t length) {
    json_error_t error;
    json_t *request = json_loadb(json, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    if (request)
        answer(adapter, request);
    else
        bk_dap_refuse(adapter, error.text);
    json_decref(request);
    return !adapter->has_disconnected;
}

bool bk_dap_work(bk_dap *adapter) {
    if (!adapter->debugger.search.is_running) return false;
    if (bk_search_on(&adapter->debugger)) bk_report_stop(adapter);
    return true;
}

bk_dap *bk_dap_open(const bk_dap_def *def) {
    bk_dap *adapter = calloc(1, sizeof *adapter);
    if (!adapter) return NULL;
    adapter->def = *def;
    adapter->first_line = adapter->first_column = 1;
    return adapter;
}

void bk_dap_close(bk_dap *adapter) {
    if (!adapter) return;
    bk_debugger *d = &adapter->debugger;
    bk_forget_stop(adapter);
    while (d->breakpoint_count) bk_free_breakpoint(&d->breakpoints[--d->breakpoint_count]);
    bk_end_launch(adapter);
    json_decref(adapter->thread_ids);
    free(adapter->watchable);
    free(adapter->views);
    free(adapter);
}
