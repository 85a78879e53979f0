/* The requests that look at a stopped fight. */
#include "dap/adapter.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHILDREN = 1000, MOST_VIEWS = 100000 };

/* ---- Threads and their calls ---- */

void bk_forget_stop(bk_dap *adapter) {
    while (adapter->answer_count) {
        bk_kept_answer *answer = &adapter->answers[--adapter->answer_count];
        bk_free_program(answer->program);
        free(answer->words);
    }
    adapter->view_count = adapter->thread_count = adapter->focus = 0;
}

void bk_refresh_stop(bk_dap *adapter) {
    const bk_debugger *d = &adapter->debugger;
    bk_forget_stop(adapter);
    adapter->thread_count =
        bk_list_threads(adapter->threads, d->program, bk_const_machine_of(&d->world),
                        d->running.depth ? &d->running : NULL);
}

int bk_thread_id(bk_dap *adapter, const bk_call_stack *thread) {
    if (!adapter->thread_ids) adapter->thread_ids = json_object();
    char key[sizeof "4294967295 4294967295"];
    snprintf(key, sizeof key, "%u %u", thread->thread.actor, thread->thread.track);
    if (!json_object_get(adapter->thread_ids, key))
        json_object_set_new(adapter->thread_ids, key,
                            json_integer((json_int_t)json_object_size(adapter->thread_ids) + 1));
    return (int)json_integer_value(json_object_get(adapter->thread_ids, key));
}

const bk_call_stack *bk_find_thread(bk_dap *adapter, const json_t *arguments) {
    for (uint32_t i = 0; i < adapter->thread_count; i++)
        if ((uint32_t)bk_thread_id(adapter, &adapter->threads[i]) ==
            bk_json_count(arguments, "threadId", 0))
            return &adapter->threads[i];
    return NULL;
}

json_t *bk_threads(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    (void)arguments;
    (void)problem;
    /* An editor offers to pause only if there is a thread. */
    if (!adapter->thread_count)
        return json_pack("{s[{si ss}]}", "threads", "id", 1, "name", "the fight");
    json_t *threads = json_array();
    for (uint32_t i = 0; i < adapter->thread_count; i++)
        json_array_append_new(
            threads, json_pack("{si so}", "id", bk_thread_id(adapter, &adapter->threads[i]), "name",
                               bk_json_message(adapter->threads[i].name)));
    return json_pack("{so}", "threads", threads);
}

static json_t *source_of(const bk_program *program, uint32_t index) {
    const bk_source_file *file = &program->sources.files[index];
    json_t *name =
        bk_json_message(file->standard ? file->path : file->path + bk_folder_length(file->path));
    if (file->standard || file->imported)
        return json_pack("{so si}", "name", name, "sourceReference", (int)index + 1);
    return json_pack("{so so}", "name", name, "path", bk_json_message(file->path));
}

json_t *bk_source(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    const bk_program *program = adapter->debugger.program;
    uint32_t index = bk_json_count(json_object_get(arguments, "source"), "sourceReference",
                                   bk_json_count(arguments, "sourceReference", 0)) -
                     1;
    if (!program || index >= program->sources.file_count)
        return BK_DAP_FAIL(problem, "there is no such source");
    return json_pack("{ss ss}", "content", program->sources.files[index].text, "mimeType",
                     "text/x-boss");
}

/* A frameId is its thread's place in the list, and its own in the stack. */
static json_t *describe_call(const bk_dap *adapter, const bk_call_stack *thread, uint32_t index) {
    const bk_debugger *d = &adapter->debugger;
    uint32_t pc = thread->calls[index].pc;
    int32_t statement = d->map.of_pc[pc];
    bk_position at = statement < 0
                         ? bk_position_of(d->program, pc)
                         : bk_statement_position(d->program, &d->map.statements[statement]);
    return json_pack("{si ss so si si}", "id",
                     (int)(thread - adapter->threads) * BK_MAX_STACK_CALLS + (int)index + 1, "name",
                     bk_function_around(d->program, pc)->name, "source",
                     source_of(d->program, at.file), "line", (int)at.line - 1 + adapter->first_line,
                     "column", (int)at.column - 1 + adapter->first_column);
}

json_t *bk_stack_trace(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    const bk_call_stack *thread = bk_find_thread(adapter, arguments);
    if (!thread) return BK_DAP_FAIL(problem, "there is no such thread");
    uint32_t levels = bk_json_count(arguments, "levels", 0);
    json_t *calls = json_array();
    for (uint32_t i = bk_json_count(arguments, "startFrame", 0);
         i < thread->depth && (!levels || json_array_size(calls) < levels); i++)
        json_array_append_new(calls, describe_call(adapter, thread, i));
    return json_pack("{so si}", "stackFrames", calls, "totalFrames", (int)thread->depth);
}

/* With no frameId it is the call that the fight stopped in, which between frames may be none. */
static bool find_call(const bk_dap *adapter, const json_t *arguments, bk_stack_call *call) {
    uint32_t id = bk_json_count(arguments, "frameId", 0);
    uint32_t thread = id ? (id - 1) / BK_MAX_STACK_CALLS : adapter->focus,
             index = id ? (id - 1) % BK_MAX_STACK_CALLS : 0;
    bool is_there = thread < adapter->thread_count && index < adapter->threads[thread].depth;
    *call = is_there ? adapter->threads[thread].calls[index] : (bk_stack_call){0};
    return is_there || !id;
}

/* ---- Variables ---- */

/* Its variablesReference, or 0 if there is no room. */
static int keep_view(bk_dap *adapter, const bk_view *view) {
    if (adapter->view_count == MOST_VIEWS || !bk_reserve(&adapter->views, &adapter->view_capacity,
                                                         adapter->view_count + 1, sizeof *view))
        return 0;
    adapter->views[adapter->view_count++] = *view;
    return (int)adapter->view_count;
}

enum { MOST_SCOPES = 5 };

static size_t list_scopes(const bk_dap *adapter, bk_stack_call call, bk_view scopes[MOST_SCOPES]) {
    const bk_debugger *d = &adapter->debugger;
    const bk_machine *m = bk_const_machine_of(&d->world);
    size_t count = 0;
    scopes[count++] = (bk_view){.sort = BK_VIEW_LOCALS, .place.name = "Locals", .call = call};
    if (call.self && bk_realm_of_type(m, bk_type_index_of(m, call.self)) != BK_REALM_BOT)
        scopes[count++] =
            (bk_view){.sort = BK_VIEW_ACTOR, .place = {.name = "Self", .actor = call.self}};
    scopes[count++] = (bk_view){.sort = BK_VIEW_GLOBALS, .place.name = "Globals"};
    scopes[count++] = (bk_view){.sort = BK_VIEW_ACTORS, .place.name = "Actors"};
    if (bk_bullet_kinds(&d->world))
        scopes[count++] = (bk_view){.sort = BK_VIEW_BULLET_KINDS, .place.name = "Bullets"};
    for (size_t i = 0; i < count; i++) scopes[i].program = d->program;
    return count;
}

json_t *bk_scopes(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    bk_stack_call call;
    if (!find_call(adapter, arguments, &call))
        return BK_DAP_FAIL(problem, "there is no such frame");
    bk_view views[MOST_SCOPES];
    json_t *scopes = json_array();
    for (size_t i = 0, count = list_scopes(adapter, call, views); i < count; i++)
        json_array_append_new(scopes, json_pack("{ss si sb ss*}", "name", views[i].place.name,
                                                "variablesReference", keep_view(adapter, &views[i]),
                                                "expensive", false, "presentationHint",
                                                i == 0 ? "locals" : NULL));
    return json_pack("{so}", "scopes", scopes);
}

static bool note_child(void *has_children, const bk_view *child) {
    (void)child;
    *(bool *)has_children = true;
    return false;
}

/* What a Variable and the result of `evaluate` share. `key` is where the text goes. */
static json_t *describe_view(bk_dap *adapter, const bk_view *view, const char *key,
                             bool can_be_kept) {
    const bk_debugger *d = &adapter->debugger;
    bool has_children = false;
    bk_visit_children(d, view, 0, note_child, &has_children);
    bk_buffer text = {0};
    bk_add_view(&text, d, view);
    json_t *result =
        json_pack("{so si ss*}", key, bk_json_message(bk_buffer_text(&text)), "variablesReference",
                  has_children && can_be_kept ? keep_view(adapter, view) : 0, "type",
                  view->sort == BK_VIEW_VALUE ? view->place.type->name : NULL);
    uint32_t elements = bk_count_elements(d, view);
    if (elements) json_object_set_new(result, "indexedVariables", json_integer(elements));
    bk_buffer_free(&text);
    return result;
}

typedef struct listing {
    bk_dap *adapter;
    json_t *variables;
    uint32_t most;
} listing;

static bool list_child(void *context, const bk_view *child) {
    listing *list = context;
    json_t *variable = describe_view(list->adapter, child, "value", true);
    json_object_set_new(variable, "name", bk_json_message(child->place.name));
    return json_array_append_new(list->variables, variable) == 0 &&
           json_array_size(list->variables) < list->most;
}

json_t *bk_variables(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    uint32_t index = bk_json_count(arguments, "variablesReference", 0) - 1;
    if (index >= adapter->view_count) return BK_DAP_FAIL(problem, "there are no such variables");
    bk_view view = adapter->views[index]; /* a copy, as the list of them grows */
    listing list = {adapter, json_array(), bk_json_count(arguments, "count", 0)};
    if (!list.most || list.most > MOST_CHILDREN) list.most = MOST_CHILDREN;
    const char *filter = bk_json_text(arguments, "filter");
    const char *sort = bk_count_elements(&adapter->debugger, &view) ? "indexed" : "named";
    if (!filter || !strcmp(filter, sort))
        bk_visit_children(&adapter->debugger, &view, bk_json_count(arguments, "start", 0),
                          list_child, &list);
    return json_pack("{so}", "variables", list.variables);
}

typedef struct name_search {
    const char *name;
    size_t length;
    bool is_found;
    bk_view view;
} name_search;

/* A kind's name alone, as in `Golem.hp`, is its first actor. */
static bool match_child(void *context, const bk_view *child) {
    name_search *search = context;
    const char *name = child->place.name;
    search->is_found = !strncmp(name, search->name, search->length) &&
                       (!name[search->length] || name[search->length] == '#');
    if (search->is_found) search->view = *child;
    return !search->is_found;
}

bool bk_find_view(const bk_dap *adapter, const json_t *arguments, bk_view *found) {
    const bk_debugger *d = &adapter->debugger;
    const char *path = bk_json_text(arguments, "name");
    uint32_t reference = bk_json_count(arguments, "variablesReference", 0);
    bk_view places[MOST_SCOPES];
    bk_stack_call call;
    if (!path || !*path || reference > adapter->view_count || !find_call(adapter, arguments, &call))
        return false;
    size_t count = reference ? 1 : list_scopes(adapter, call, places);
    if (reference) places[0] = adapter->views[reference - 1];
    for (; *path; count = 1) {
        path += *path == '.';
        name_search search = {.name = path, .length = *path ? 1 + strcspn(path + 1, ".[") : 0};
        for (size_t i = 0; i < count && !search.is_found; i++)
            bk_visit_children(d, &places[i], 0, match_child, &search);
        if (!search.is_found) return false;
        places[0] = search.view;
        path += search.length;
    }
    *found = places[0];
    return true;
}

json_t *bk_evaluate_request(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    const bk_debugger *d = &adapter->debugger;
    const bk_machine *m = bk_const_machine_of(&d->world);
    const char *text = bk_json_text(arguments, "expression");
    bk_stack_call call;
    if (!text) return BK_DAP_FAIL(problem, "`expression` must be a string");
    if (!find_call(adapter, arguments, &call))
        return BK_DAP_FAIL(problem, "there is no such frame");
    bk_kept_answer answer = {
        bk_compile_expression(d, text, call.pc, bk_actor_type_of(m, &call), problem), NULL};
    if (answer.program) answer.words = bk_run_query(answer.program, m, &call, problem);
    json_t *result = NULL;
    if (answer.words) {
        bk_view view = {.program = answer.program,
                        .place.type = answer.program->answer.type,
                        .words = answer.words};
        result =
            describe_view(adapter, &view, "result", adapter->answer_count < BK_MAX_KEPT_ANSWERS);
    }
    if (bk_json_count(result, "variablesReference", 0)) {
        adapter->answers[adapter->answer_count++] = answer;
    } else {
        bk_free_program(answer.program);
        free(answer.words);
    }
    return result;
}
