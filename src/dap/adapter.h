/* The protocol's side of the debugger. adapter.c has the table of requests. */
#ifndef BK_DAP_ADAPTER_H
#define BK_DAP_ADAPTER_H

#include "dap/debugger.h"

#include "base/json.h"

enum { BK_MAX_KEPT_ANSWERS = 32 };

/* An expression's value that the editor may still look into. */
typedef struct bk_kept_answer {
    bk_program *program;
    int32_t *words;
} bk_kept_answer;

struct bk_dap {
    bk_dap_def def;
    int sent;                     /* messages */
    int first_line, first_column; /* 0 or 1, as the editor counts */
    bool is_configured, has_started, has_ended, has_disconnected;
    bool stops_on_entry, stops_at_ending, ignores_breakpoints, has_replay;
    bool has_told_divergence, has_shown_fault;
    bk_replay_finding finding; /* of the replay that was opened */

    /* Each file is read once, so an edit cannot put an expression out of step with the fight. */
    bk_files first_files;
    json_t *file_bytes;
    bk_debugger debugger;
    int last_breakpoint_id;
    json_t *thread_ids;          /* by "ACTOR TRACK", so that a thread keeps its number */
    bk_watched_words *watchable; /* what each dataId stands for */
    size_t watchable_count, watchable_capacity;

    /* These last while the fight is stopped. */
    bk_call_stack threads[BK_MAX_THREADS];
    uint32_t thread_count, focus;
    bk_view *views; /* by variablesReference - 1 */
    size_t view_count, view_capacity;
    bk_kept_answer answers[BK_MAX_KEPT_ANSWERS];
    uint32_t answer_count;
};

/** Gives the response's body, which the caller owns; or NULL, after setting `problem`. */
typedef json_t *bk_dap_handler(bk_dap *adapter, json_t *arguments, bk_problem *problem);

/* ---- adapter.c ---- */

/** Takes over `body`, which may be NULL. */
void bk_send_event(bk_dap *adapter, const char *event, json_t *body);

/** Prints in the editor's console. `category` is the protocol's, such as "stderr". */
void bk_send_output(bk_dap *adapter, const char *category, const char *text);

/** A member that is a whole number from 0 up, or else `fallback`. */
uint32_t bk_json_count(const json_t *object, const char *key, uint32_t fallback);

/** bk_fail that returns NULL. */
#define BK_DAP_FAIL(problem, ...) (bk_fail(problem, __VA_ARGS__), (json_t *)NULL)

/* ---- launch.c ---- */

bk_dap_handler bk_launch;

/** Frees the fight, if there is one. */
void bk_end_launch(bk_dap *adapter);

/* ---- running.c ---- */

bk_dap_handler bk_continue, bk_reverse_continue, bk_step_over, bk_step_in, bk_step_out,
    bk_step_back;

/** Starts the fight, once it is both launched and configured. */
void bk_start_if_ready(bk_dap *adapter);

/** Tells the editor why a search has stopped. */
void bk_report_stop(bk_dap *adapter);

/* ---- breakpoints.c ---- */

bk_dap_handler bk_set_breakpoints, bk_set_exception_breakpoints;
bk_dap_handler bk_describe_watchpoint, bk_set_watchpoints;

/** Places the breakpoints that were set before there was a script, and tells the editor. */
void bk_place_breakpoints(bk_dap *adapter);

/* ---- inspection.c ---- */

bk_dap_handler bk_threads, bk_stack_trace, bk_scopes, bk_variables, bk_evaluate_request, bk_source;

/** Forgets the last stop, and lists the threads of the one that the debugger is at. */
void bk_refresh_stop(bk_dap *adapter);

void bk_forget_stop(bk_dap *adapter);

/** The editor's number for a thread, which stays the same from stop to stop. */
int bk_thread_id(bk_dap *adapter, const bk_call_stack *thread);

/** The thread that `threadId` names, or NULL. */
const bk_call_stack *bk_find_thread(bk_dap *adapter, const json_t *arguments);

/** Finds the line of the tree that a `name`, and any `variablesReference` or `frameId`, lead to. */
bool bk_find_view(const bk_dap *adapter, const json_t *arguments, bk_view *found);

#endif
