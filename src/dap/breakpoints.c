/* The requests that set breakpoints and watchpoints. */
#include "dap/adapter.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* ---- Breakpoints ---- */

static bool is_same_file(const bk_debugger *d, const char *a, const char *b) {
    char first[BK_FILE_ID_SIZE], second[BK_FILE_ID_SIZE];
    return !strcmp(a, b) || (bk_files_identify(d->files, a, first) &&
                             bk_files_identify(d->files, b, second) && !strcmp(first, second));
}

/* The language server's copy of a library counts as that library. */
static bool is_copy_of(const bk_debugger *d, const char *path, const bk_source_file *library) {
    size_t length = strlen(path), own = strlen(library->path);
    bk_text_file copy = {0};
    bool is_copy = length > own && !strcmp(path + length - own, library->path) &&
                   bk_files_read_text(d->files, path, BK_MAX_SOURCE_BYTES, &copy) &&
                   !strcmp(copy.text, library->text);
    free(copy.text);
    return is_copy;
}

static int32_t file_of(const bk_debugger *d, const bk_breakpoint *breakpoint) {
    const bk_sources *sources = &d->program->sources;
    if (breakpoint->source)
        return breakpoint->source <= sources->file_count ? (int32_t)breakpoint->source - 1 : -1;
    for (uint32_t i = 0; i < sources->file_count; i++) {
        const bk_source_file *file = &sources->files[i];
        if (file->standard ? is_copy_of(d, breakpoint->path, file)
                           : !file->imported && is_same_file(d, breakpoint->path, file->path))
            return (int32_t)i;
    }
    return -1;
}

/* The first statement with code that starts on a line or after it, and after a byte; or -1. */
static int32_t next_statement(const bk_debugger *d, uint32_t file, uint32_t line, int64_t after) {
    int32_t found = -1;
    for (size_t i = 0; i < d->map.count; i++) {
        const bk_statement *statement = &d->map.statements[i];
        if (statement->has_code && statement->file == file && statement->line >= line &&
            statement->start > after &&
            (found < 0 || statement->start < d->map.statements[found].start))
            found = (int32_t)i;
    }
    return found;
}

/* Whether a condition makes sense in some copy of a statement. */
static bool suits_condition(const bk_debugger *d, int32_t statement, const char *condition,
                            bk_problem *problem) {
    enum { MOST_TRIES = 8 };
    uint32_t tries = 0;
    for (uint32_t pc = 0;
         pc < bk_count_of(d->program->image, BK_SECTION_CODE) && tries < MOST_TRIES; pc++) {
        if (!d->map.starts[pc] || d->map.of_pc[pc] != statement) continue;
        tries++;
        bk_program *program = bk_compile_expression(
            d, condition, pc, bk_function_around(d->program, pc)->actor_type, problem);
        bool suits = program && (program->answer.type->kind == BK_TYPE_BOOL ||
                                 bk_fail(problem, "a condition must be a `bool`, not `%s`",
                                         program->answer.type->name));
        bk_free_program(program);
        if (suits) return true;
    }
    return false;
}

/* Of several statements on the line, it takes the first at which the condition makes sense. */
static void place_breakpoint(const bk_debugger *d, bk_breakpoint *breakpoint, bk_problem *problem) {
    enum { MOST_ON_A_LINE = 16 };
    int32_t file = file_of(d, breakpoint);
    int32_t first = file < 0 ? -1 : next_statement(d, (uint32_t)file, breakpoint->line, -1);
    bk_fail(problem,
            file < 0 ? "this file is not part of the fight" : "no code that runs is here or below");
    breakpoint->statement = -1;
    int32_t index = first;
    for (int tries = 0; index >= 0 && tries < MOST_ON_A_LINE; tries++) {
        const bk_statement *statement = &d->map.statements[index];
        if (statement->line != d->map.statements[first].line) return;
        if (!breakpoint->condition || suits_condition(d, index, breakpoint->condition, problem)) {
            if (breakpoint->statement < 0 ||
                bk_statement_position(d->program, statement).column <= breakpoint->column)
                breakpoint->statement = index;
            if (!breakpoint->column) return;
        }
        index = next_statement(d, (uint32_t)file, statement->line, statement->start);
    }
}

/* Gives the protocol's Breakpoint. Before a launch it is taken on trust. */
static json_t *settle(bk_dap *adapter, bk_breakpoint *breakpoint) {
    bk_debugger *d = &adapter->debugger;
    bk_problem problem;
    if (d->session) place_breakpoint(d, breakpoint, &problem);
    bool is_placed = breakpoint->statement >= 0;
    uint32_t line = is_placed ? d->map.statements[breakpoint->statement].line : breakpoint->line;
    json_t *result =
        json_pack("{si sb sI}", "id", breakpoint->id, "verified", is_placed || !d->session, "line",
                  (json_int_t)line - 1 + adapter->first_line);
    if (d->session && !is_placed)
        json_object_set_new(result, "message", bk_json_message(problem.text));
    if (is_placed && breakpoint->column) {
        bk_position at =
            bk_statement_position(d->program, &d->map.statements[breakpoint->statement]);
        json_object_set_new(result, "column",
                            json_integer((json_int_t)at.column - 1 + adapter->first_column));
    }
    if (adapter->ignores_breakpoints) breakpoint->statement = -1;
    d->draws |= is_placed;
    return result;
}

void bk_place_breakpoints(bk_dap *adapter) {
    bk_debugger *d = &adapter->debugger;
    for (uint32_t i = 0; i < d->breakpoint_count; i++)
        bk_send_event(adapter, "breakpoint",
                      json_pack("{ss so}", "reason", "changed", "breakpoint",
                                settle(adapter, &d->breakpoints[i])));
}

static void drop_breakpoints(bk_debugger *d, const char *path, uint32_t source) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < d->breakpoint_count; i++) {
        bk_breakpoint *breakpoint = &d->breakpoints[i];
        if (breakpoint->source == source && (source || !strcmp(breakpoint->path, path)))
            bk_free_breakpoint(breakpoint);
        else
            d->breakpoints[kept++] = *breakpoint;
    }
    d->breakpoint_count = kept;
}

static json_t *refused(const char *why) {
    return json_pack("{sb ss}", "verified", false, "message", why);
}

static json_t *refused_past(int most, const char *things) {
    return json_pack("{sb so}", "verified", false, "message",
                     json_sprintf("there can be at most %d %s", most, things));
}

static int new_id(bk_dap *adapter) {
    return adapter->last_breakpoint_id = adapter->last_breakpoint_id % INT32_MAX + 1;
}

static json_t *add_breakpoint(bk_dap *adapter, const char *path, uint32_t source,
                              const json_t *wanted) {
    bk_debugger *d = &adapter->debugger;
    const char *condition = bk_json_text(wanted, "condition");
    uint32_t line = bk_json_count(wanted, "line", UINT32_MAX),
             column = bk_json_count(wanted, "column", UINT32_MAX);
    if (line == UINT32_MAX) return refused("a breakpoint needs a line");
    if (d->breakpoint_count == BK_DAP_MAX_BREAKPOINTS)
        return refused_past(BK_DAP_MAX_BREAKPOINTS, "breakpoints");
    bool has_condition = condition && condition[strspn(condition, " \t")];
    bk_breakpoint added = {.id = new_id(adapter),
                           .path = bk_copy_text(path, strlen(path)),
                           .condition =
                               has_condition ? bk_copy_text(condition, strlen(condition)) : NULL,
                           .source = source,
                           .line = line + !adapter->first_line,
                           .column = column == UINT32_MAX ? 0 : column + !adapter->first_column,
                           .statement = -1};
    if (!added.path || (has_condition && !added.condition)) {
        bk_free_breakpoint(&added);
        return refused("out of memory");
    }
    d->breakpoints[d->breakpoint_count] = added;
    return settle(adapter, &d->breakpoints[d->breakpoint_count++]);
}

json_t *bk_set_breakpoints(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    const json_t *file = json_object_get(arguments, "source");
    const char *path = bk_json_text(file, "path");
    uint32_t source = bk_json_count(file, "sourceReference", 0);
    if (!path && !source) return BK_DAP_FAIL(problem, "`source` needs a path or a sourceReference");
    drop_breakpoints(&adapter->debugger, path, source);
    const json_t *wanted = json_object_get(arguments, "breakpoints");
    json_t *results = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++)
        json_array_append_new(
            results, add_breakpoint(adapter, path ? path : "", source, json_array_get(wanted, i)));
    return json_pack("{so}", "breakpoints", results);
}

json_t *bk_set_exception_breakpoints(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    (void)problem;
    const json_t *filters = json_object_get(arguments, "filters");
    adapter->stops_at_ending = false;
    for (size_t i = 0; i < json_array_size(filters); i++) {
        const char *filter = json_string_value(json_array_get(filters, i));
        adapter->stops_at_ending |= filter && !strcmp(filter, "ending");
    }
    return json_object();
}

/* ---- Watchpoints ---- */

static bool is_same_place(const bk_watched_words *a, const bk_watched_words *b) {
    return a->address == b->address && a->type == b->type && a->handle == b->handle &&
           a->local == b->local;
}

json_t *bk_describe_watchpoint(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    (void)problem;
    bk_view view;
    const char *why = NULL;
    if (!bk_find_view(adapter, arguments, &view))
        why = "there is no variable of that name here";
    else if (view.sort != BK_VIEW_VALUE || !view.place.address)
        why = "only a variable, or a part of one, can be watched";
    else if (view.place.type->words > BK_MAX_WATCHED_WORDS)
        why = "it is too large to watch: choose a part of it";
    if (why) return json_pack("{sn ss}", "dataId", "description", why);
    size_t index = 0;
    while (index < adapter->watchable_count &&
           !is_same_place(&adapter->watchable[index], &view.place))
        index++;
    if (!bk_reserve(&adapter->watchable, &adapter->watchable_capacity, index + 1,
                    sizeof view.place))
        return NULL;
    adapter->watchable[index] = view.place;
    adapter->watchable_count += index == adapter->watchable_count;
    return json_pack("{so so s[s] sb}", "dataId", json_sprintf("%lu", (unsigned long)index + 1),
                     "description", bk_json_message(view.place.name), "accessTypes", "write",
                     "canPersist", false);
}

static json_t *add_watchpoint(bk_dap *adapter, const json_t *wanted) {
    bk_debugger *d = &adapter->debugger;
    const char *id = bk_json_text(wanted, "dataId"), *condition = bk_json_text(wanted, "condition");
    unsigned long index = id ? strtoul(id, NULL, 10) - 1 : ULONG_MAX;
    if (index >= adapter->watchable_count) return refused("its dataId is not from this fight");
    if (condition && *condition) return refused("a watchpoint cannot have a condition");
    if (d->watchpoint_count == BK_DAP_MAX_WATCHES)
        return refused_past(BK_DAP_MAX_WATCHES, "watchpoints");
    bk_watchpoint *added = &d->watchpoints[d->watchpoint_count++];
    added->id = new_id(adapter);
    added->what = adapter->watchable[index];
    return json_pack("{si sb}", "id", added->id, "verified", true);
}

json_t *bk_set_watchpoints(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    (void)problem;
    const json_t *wanted = json_object_get(arguments, "breakpoints");
    json_t *results = json_array();
    adapter->debugger.watchpoint_count = 0;
    for (size_t i = 0; i < json_array_size(wanted); i++)
        json_array_append_new(results, add_watchpoint(adapter, json_array_get(wanted, i)));
    return json_pack("{so}", "breakpoints", results);
}
