/* The language server on the largest example: an edit beside a compile, a completion, and its
 * memory over many edits. Each time is from a message's bytes going in to its answer's coming out.
 */
#include "harness.h"
#include "lsp/lsp.h"
#include "lsp/text.h"

#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 41, WARM_EDITS = 100, EDITS = 10000, GOAL_MILLISECONDS = 20 };

static const char script[] = "examples/skeith/skeith.boss";
static const char part[] = "examples/skeith/acts/cross.boss";

typedef struct editor {
    bk_lsp *server;
    json_t *uri, *cursor, *after_cursor;
    bool has_typed;
    size_t answers, answer_bytes;
} editor;

static void receive(void *context, const char *json, size_t length) {
    editor *e = context;
    if (strstr(json, "\"error\":{")) bk_bench_fail("%s", json);
    e->answers++;
    e->answer_bytes = length;
}

static double send_message(editor *e, const char *method, bool asks, json_t *params) {
    json_t *message = json_pack("{ss so so*}", "method", method, "params", params, "id",
                                asks ? json_integer(1) : NULL);
    char *json = json_dumps(message, 0);
    if (!json) bk_bench_fail("out of memory");
    size_t answers = e->answers;
    double start = bk_bench_clock();
    bk_lsp_receive(e->server, json, strlen(json));
    double seconds = bk_bench_clock() - start;
    if (e->answers == answers) bk_bench_fail("%s had no answer", method);
    free(json);
    json_decref(message);
    return seconds;
}

/* Types a letter at the start of a statement, which is an error, or takes it out again. */
static double run_edit(void *context, double *work) {
    editor *e = context;
    e->has_typed = !e->has_typed;
    *work = 1;
    return send_message(e, "textDocument/didChange", false,
                        json_pack("{s{sO} s[{s{sO sO} ss}]}", "textDocument", "uri", e->uri,
                                  "contentChanges", "range", "start", e->cursor, "end",
                                  e->has_typed ? e->cursor : e->after_cursor, "text",
                                  e->has_typed ? "x" : ""));
}

/* The slower of the two, since a script with an error is not compiled to the end. */
static double run_both_edits(void *context, double *work) {
    double breaking = run_edit(context, work), mending = run_edit(context, work);
    return breaking > mending ? breaking : mending;
}

/* At the start of a statement, where the list is longest. */
static double run_completion(void *context, double *work) {
    editor *e = context;
    double seconds =
        send_message(e, "textDocument/completion", true,
                     json_pack("{s{sO} sO}", "textDocument", "uri", e->uri, "position", e->cursor));
    *work = (double)e->answer_bytes;
    return seconds;
}

static double run_compiler(void *context, double *work) {
    (void)context;
    *work = 1;
    double start = bk_bench_clock();
    bk_free_program(bk_bench_compile(script, NULL));
    return bk_bench_clock() - start;
}

static void open_file(editor *e, const char *name) {
    char root[PATH_MAX], path[2 * PATH_MAX];
    bk_text_file file = {0};
    if (!getcwd(root, sizeof root) || !bk_read_text(&file, name, BK_MAX_SOURCE_BYTES))
        bk_bench_fail("cannot read %s", name);
    snprintf(path, sizeof path, "%s/%s", root, name);
    json_decref(e->uri);
    e->uri = bk_uri_of_path(path);
    send_message(e, "textDocument/didOpen", false,
                 json_pack("{s{sO ss}}", "textDocument", "uri", e->uri, "text", file.text));
    const char *statement = strstr(file.text, "  wait ");
    if (name == part && !statement) bk_bench_fail("%s has no `wait`", name);
    if (name == part) {
        bk_ruler ruler = {.text = file.text};
        e->cursor = bk_json_position(&ruler, (uint32_t)(statement - file.text) + 2);
        e->after_cursor = bk_json_position(&ruler, (uint32_t)(statement - file.text) + 3);
    }
    free(file.text);
}

static double megabytes_after(editor *e, int edits) {
    double work;
    for (int i = 0; i < edits; i++) {
        run_edit(e, &work);
        if (i % 10 == 0) run_completion(e, &work);
    }
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

int main(int argc, char **argv) {
    int edits = argc > 1 ? (int)strtol(argv[1], NULL, 10) : EDITS;
    editor e = {0};
    e.server = bk_lsp_open(&(bk_lsp_def){.send = receive, .context = &e});
    send_message(&e, "initialize", true, json_object());
    open_file(&e, script);
    open_file(&e, part);
    bk_side sides[] = {{.name = "an edit", .run = run_both_edits, .context = &e},
                       {.name = "a compile", .run = run_compiler},
                       {.name = "completion", .run = run_completion, .context = &e}};
    bk_take_turns(sides, 3, ROUNDS);
    bk_print_row(&(bk_row){"diagnostics after an edit to Skeith", "time", 1, .within = 3},
                 &sides[0], &sides[1]);
    printf("completion there, %.0f kB of it: %.1f ms; the goal is %d ms\n", sides[2].work / 1e3,
           bk_median_seconds(&sides[2]) * 1e3, GOAL_MILLISECONDS);
    double first = megabytes_after(&e, WARM_EDITS), last = megabytes_after(&e, edits);
    printf("memory in use: %.2f MB, and %.2f MB after %d more edits\n", first, last, edits);
    bk_lsp_close(e.server);
    json_decref(e.uri);
    json_decref(e.cursor);
    json_decref(e.after_cursor);
    return 0;
}
