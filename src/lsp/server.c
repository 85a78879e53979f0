/* JSON-RPC, the server's life, and the table of its methods. */
#include "lsp/server.h"

#include <bosskit/bosskit.h>

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CHECK_SECONDS = 20 };

/* ---- Sending ---- */

static void send_message(bk_lsp *server, json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text) server->def.send(server->def.context, text, strlen(text));
    free(text);
    json_decref(message);
}

void bk_notify(bk_lsp *server, const char *method, json_t *params) {
    send_message(server, json_pack("{ss so}", "method", method, "params", params));
}

void bk_ask(bk_lsp *server, const char *method, json_t *params) {
    send_message(server, json_pack("{si ss so}", "id", (int)(++server->requests & INT32_MAX),
                                   "method", method, "params", params));
}

void bk_log(bk_lsp *server, const char *message) {
    enum { INFO = 3 };
    bk_notify(server, "window/logMessage",
              json_pack("{si so}", "type", INFO, "message", bk_json_message(message)));
}

static void send_error(bk_lsp *server, json_t *id, int code, const char *message) {
    send_message(server, json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message",
                                   bk_json_message(message)));
}

void bk_lsp_refuse(bk_lsp *server, const char *why) {
    send_error(server, NULL, BK_RPC_PARSE_ERROR, why);
}

json_t *bk_refuse(bk_request *request, int error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request->problem.text, sizeof request->problem.text, format, arguments);
    va_end(arguments);
    request->error = error;
    return NULL;
}

/* ---- Starting and stopping ---- */

static void add_folder(bk_lsp *server, const char *uri) {
    char *path = uri ? bk_path_of_uri(uri) : NULL;
    size_t length = path ? strlen(path) : 0;
    if (length > 1 && path[length - 1] == '/') path[length - 1] = '\0';
    if (path) json_object_set_new_nocheck(server->folders, path, json_true());
    free(path);
}

static bool is_true(const json_t *capabilities, const char *group, const char *feature,
                    const char *flag) {
    const json_t *found = json_object_get(json_object_get(capabilities, group), feature);
    return json_is_true(flag ? json_object_get(found, flag) : found);
}

static const char capabilities[] =
    "{\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": {}},"
    " \"completionProvider\": {\"triggerCharacters\": [\".\"]},"
    " \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
    " \"renameProvider\": {\"prepareProvider\": true},"
    " \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    " \"codeLensProvider\": {},"
    " \"executeCommandProvider\":"
    "   {\"commands\": [\"bosskit.server.check\", \"bosskit.server.cancelCheck\"]},"
    " \"hoverProvider\": true, \"definitionProvider\": true, \"referencesProvider\": true,"
    " \"documentHighlightProvider\": true, \"documentSymbolProvider\": true,"
    " \"colorProvider\": true, \"documentFormattingProvider\": true}";

static json_t *initialize(bk_request *request) {
    bk_lsp *server = request->server;
    if (server->initialized)
        return bk_refuse(request, BK_RPC_INVALID_REQUEST, "it is initialized already");
    server->initialized = true;
    const json_t *client = json_object_get(request->params, "capabilities");
    server->shows_progress = is_true(client, "window", "workDoneProgress", NULL);
    server->watches_files =
        is_true(client, "workspace", "didChangeWatchedFiles", "dynamicRegistration");
    server->refreshes_lenses = is_true(client, "workspace", "codeLens", "refreshSupport");
    const json_t *options = json_object_get(request->params, "initializationOptions");
    server->checks_on_save = !json_is_false(json_object_get(options, "checkOnSave"));
    double seconds = json_number_value(json_object_get(options, "checkSeconds"));
    server->check_seconds = seconds > 0 ? seconds : DEFAULT_CHECK_SECONDS;
    add_folder(server, bk_json_text(request->params, "rootUri"));
    const json_t *folders = json_object_get(request->params, "workspaceFolders");
    for (size_t i = 0; i < json_array_size(folders); i++)
        add_folder(server, bk_json_text(json_array_get(folders, i), "uri"));
    bk_search_workspace(server);
    return json_pack("{so s{ss ss}}", "capabilities", json_loads(capabilities, 0, NULL),
                     "serverInfo", "name", "bosskit", "version", BK_VERSION);
}

static json_t *initialized(bk_request *request) {
    if (request->server->watches_files)
        bk_ask(request->server, "client/registerCapability",
               json_pack("{s[{ss ss s{s[{ss}]}}]}", "registrations", "id", "scripts", "method",
                         "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                         "globPattern", "**/*.{boss,xml,obj}"));
    return json_null();
}

static json_t *shut_down(bk_request *request) {
    request->server->shut_down = true;
    bk_cancel_job(request->server, NULL);
    return json_null();
}

bk_lsp *bk_lsp_open(const bk_lsp_def *def) {
    bk_lsp *server = malloc(sizeof *server);
    if (!server) return NULL;
    *server = (bk_lsp){.def = *def,
                       .folders = json_object(),
                       .script_indexes = json_object(),
                       .uses = json_object(),
                       .published = json_object()};
    if (!def->files) server->def.files = &bk_disk_files;
    if (server->folders && server->script_indexes && server->uses && server->published)
        return server;
    bk_lsp_close(server);
    return NULL;
}

void bk_lsp_close(bk_lsp *server) {
    if (!server) return;
    for (size_t i = 0; i < server->document_count; i++) bk_free_document(&server->documents[i]);
    for (size_t i = 0; i < server->script_count; i++) bk_free_script(&server->scripts[i]);
    free(server->documents);
    free(server->scripts);
    json_decref(server->folders);
    json_decref(server->script_indexes);
    json_decref(server->uses);
    json_decref(server->published);
    json_decref(server->library);
    free(server);
}

bool bk_lsp_was_shut_down(const bk_lsp *server) {
    return server->shut_down;
}

/* ---- Receiving ---- */

/* What is looked up before a method's handler runs. Each includes those before it. */
typedef enum need { NOTHING, DOCUMENT, ANALYSIS, POSITION } need;

typedef struct method {
    const char *name;
    bk_method_handler *handle;
    need needs;
} method;

static const method requests[] = {
    {"initialize", initialize, NOTHING},
    {"shutdown", shut_down, NOTHING},
    {"workspace/executeCommand", bk_execute_command, NOTHING},
    {"textDocument/hover", bk_hover, POSITION},
    {"textDocument/completion", bk_complete, POSITION},
    {"textDocument/signatureHelp", bk_signature_help, POSITION},
    {"textDocument/definition", bk_definition, POSITION},
    {"textDocument/references", bk_references, POSITION},
    {"textDocument/documentHighlight", bk_highlights, POSITION},
    {"textDocument/prepareRename", bk_prepare_rename, POSITION},
    {"textDocument/rename", bk_rename, POSITION},
    {"textDocument/codeAction", bk_code_actions, ANALYSIS},
    {"textDocument/codeLens", bk_code_lenses, DOCUMENT},
    {"textDocument/documentSymbol", bk_document_outline, DOCUMENT},
    {"textDocument/documentColor", bk_colours, DOCUMENT},
    {"textDocument/colorPresentation", bk_colour_presentations, NOTHING},
    {"textDocument/formatting", bk_formatting, DOCUMENT},
    {"bosskit/script", bk_script_of_document, DOCUMENT},
    {0}};

static const method notifications[] = {
    {"initialized", initialized, NOTHING},
    {"textDocument/didOpen", bk_did_open, NOTHING},
    {"textDocument/didChange", bk_did_change, DOCUMENT},
    {"textDocument/didSave", bk_did_save, DOCUMENT},
    {"textDocument/didClose", bk_did_close, DOCUMENT},
    {"workspace/didChangeWatchedFiles", bk_did_change_files, NOTHING},
    {"window/workDoneProgress/cancel", bk_cancel_check, NOTHING},
    {0}};

/* False if the document's text is no part of its script, as when it is too long to be read. */
static bool find_analysis(bk_request *request) {
    const bk_open_file *document = request->document;
    request->script = bk_find_script(request->server, document->script);
    request->analysis = request->script ? request->script->analysis : NULL;
    if (!request->analysis) return false;
    const bk_sources *sources = &request->analysis->program->sources;
    int32_t file = bk_find_file(request->analysis->program, document->path);
    for (uint32_t i = 0; document->library && i < sources->file_count; i++)
        if (sources->files[i].path == document->library->path) file = (int32_t)i;
    if (file < 0 || sources->files[file].imported) return false;
    request->file = (uint32_t)file;
    request->text = sources->files[file].text;
    return true;
}

static json_t *call(bk_request *request, const method *called) {
    if (called->needs >= DOCUMENT) {
        const char *uri = bk_json_text(json_object_get(request->params, "textDocument"), "uri");
        if (!uri) return bk_refuse(request, BK_RPC_INVALID_PARAMS, "textDocument.uri is missing");
        char *path = bk_path_of_uri(uri);
        request->document = bk_find_document(request->server, path);
        free(path);
        if (!request->document)
            return bk_refuse(request, BK_RPC_INVALID_PARAMS, "%s is not open", uri);
    }
    if (called->needs >= ANALYSIS && !find_analysis(request)) return json_null();
    if (called->needs >= POSITION &&
        !bk_offset_at(request->text, strlen(request->text),
                      json_object_get(request->params, "position"), &request->offset))
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "position needs a line and a character");
    return called->handle(request);
}

static json_t *dispatch(bk_request *request, const method *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0) table++;
    if (!request->server->initialized && table->handle != initialize)
        return bk_refuse(request, BK_RPC_NOT_INITIALIZED, "`initialize` must come first");
    if (request->server->shut_down)
        return bk_refuse(request, BK_RPC_INVALID_REQUEST, "the server is shut down");
    if (!table->name)
        return bk_refuse(request, BK_RPC_UNKNOWN_METHOD, "there is no method `%s`", name);
    return call(request, table);
}

static void answer(bk_lsp *server, json_t *message, json_t *id, const char *name) {
    bk_request request = {.server = server, .params = json_object_get(message, "params")};
    json_t *result = dispatch(&request, id ? requests : notifications, name);
    if (!result && !request.error) bk_refuse(&request, BK_RPC_INTERNAL_ERROR, "out of memory");
    if (id && result) {
        send_message(server, json_pack("{sO sO}", "id", id, "result", result));
    } else if (id) {
        send_error(server, id, request.error, request.problem.text);
    } else if (!result && server->initialized && request.error != BK_RPC_UNKNOWN_METHOD) {
        /* A notification can have no answer. */
        bk_fail(&request.problem, "%.100s was ignored: %s", name, request.problem.text);
        bk_log(server, request.problem.text);
    }
    json_decref(result);
}

bool bk_lsp_receive(bk_lsp *server, const char *json, size_t length) {
    json_error_t error;
    json_t *message = json_loadb(json, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    json_t *id = json_object_get(message, "id");
    const char *name = bk_json_text(message, "method");
    bool has_good_id = json_is_string(id) || json_is_number(id);
    bool is_answer =
        id && (json_object_get(message, "result") || json_object_get(message, "error"));
    bool exits = name && !strcmp(name, "exit");
    if (!message)
        bk_lsp_refuse(server, error.text);
    else if (name ? id && !has_good_id : !is_answer)
        send_error(server, has_good_id ? id : NULL, BK_RPC_INVALID_REQUEST,
                   "a request is an object with a `method`, and a number or string as its `id`");
    else if (name && !exits)
        answer(server, message, id, name);
    if (exits) bk_cancel_job(server, NULL);
    json_decref(message);
    return !exits;
}
