#include "lsp/client.h"

#include "base/buffer.h"
#include "lsp/text.h"

#include <stdlib.h>
#include <string.h>

lsp_client client;
static bk_files files;
static bool reads_disk;

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "the server broke the protocol: %s\n", what);
    abort();
}

static void receive(void *context, const char *json, size_t length) {
    (void)context;
    json_t *message = json_loadb(json, length, JSON_ALLOW_NUL, NULL);
    require(json_object_get(message, "jsonrpc"), "a message is not JSON-RPC");
    const char *method = json_string_value(json_object_get(message, "method"));
    json_t *params = json_object_get(message, "params");
    if (method) json_object_set(client.notices, method, params ? params : json_null());
    if (method && !strcmp(method, "textDocument/publishDiagnostics"))
        json_object_set(client.diagnostics, json_string_value(json_object_get(params, "uri")),
                        json_object_get(params, "diagnostics"));
    if (!method) {
        require(!json_object_get(message, "result") != !json_object_get(message, "error"),
                "a reply needs a result or an error");
        json_decref(client.reply);
        client.reply = json_incref(message);
    }
    json_decref(message);
}

static bool read_file(void *context, const char *path, size_t limit, bk_text_file *file) {
    (void)context;
    const char *text = json_string_value(json_object_get(client.disk, path));
    if (text) return bk_copy_bytes(file, text, strlen(text));
    return reads_disk ? bk_files_read(NULL, path, limit, file)
                      : bk_fail_to_read(file, "there is no such file");
}

static void list(void *context, const char *folder, bk_folder_visitor *visitor, void *visit) {
    (void)context;
    json_t *names = json_object(), *value;
    const char *path;
    size_t length = strlen(folder);
    json_object_foreach (client.disk, path, value) {
        if (strncmp(path, folder, length) != 0 || path[length] != '/') continue;
        const char *name = path + length + 1;
        json_object_setn_new(names, name, strcspn(name, "/"), json_boolean(strchr(name, '/')));
    }
    json_object_foreach (names, path, value) visitor(visit, path, json_is_true(value));
    json_decref(names);
}

static bool store(void *context, const char *path, const char *bytes, size_t length) {
    (void)context;
    return json_object_set_new(client.disk, path, json_stringn(bytes, length)) == 0;
}

void open_client(bool uses_disk) {
    reads_disk = uses_disk;
    files = (bk_files){.read = read_file};
    bk_lsp_def def = {
        .send = receive, .files = &files, .list = list, .store = store, .cache_folder = "/cache"};
    client = (lsp_client){bk_lsp_open(&def), json_object(), json_object(), json_object(), NULL};
}

void initialize_client(void) {
    ask("initialize",
        json_pack("{ss s{s{sb}} s{sf}}", "rootUri", "file:///w", "capabilities", "window",
                  "workDoneProgress", true, "initializationOptions", "checkSeconds", 5.0));
    tell("initialized", json_object());
}

void close_client(void) {
    bk_lsp_close(client.server);
    json_decref(client.disk);
    json_decref(client.diagnostics);
    json_decref(client.notices);
    json_decref(client.reply);
    client = (lsp_client){0};
}

void put_file(const char *path, const char *text) {
    store(NULL, path, text, strlen(text));
}

static void send_message(json_t *message) {
    char *json = json_dumps(message, JSON_COMPACT);
    require(json, "(the test made no message)");
    bk_lsp_receive(client.server, json, strlen(json));
    free(json);
    json_decref(message);
}

void tell(const char *method, json_t *params) {
    send_message(json_pack("{ss so}", "method", method, "params", params));
}

json_t *ask(const char *method, json_t *params) {
    json_decref(client.reply);
    client.reply = NULL;
    send_message(json_pack("{si ss so}", "id", 7, "method", method, "params", params));
    require(json_integer_value(json_object_get(client.reply, "id")) == 7, "a request has no reply");
    require(strcmp(last_error(), "out of memory") != 0, method);
    return json_object_get(client.reply, "result");
}

const char *last_error(void) {
    const json_t *message = json_object_get(json_object_get(client.reply, "error"), "message");
    return message ? json_string_value(message) : "";
}

json_t *in_file(const char *path) {
    return json_pack("{s{so}}", "textDocument", "uri", bk_uri_of_path(path));
}

json_t *at_byte(const char *path, const char *text, size_t offset) {
    json_t *params = in_file(path);
    json_object_set_new(params, "position",
                        bk_json_position(&(bk_ruler){.text = text}, (uint32_t)offset));
    return params;
}

void open_file(const char *path, const char *text) {
    json_t *params = in_file(path);
    json_object_set_new(json_object_get(params, "textDocument"), "text", json_string(text));
    tell("textDocument/didOpen", params);
}

void replace_text(const char *path, const char *text) {
    json_t *params = in_file(path);
    json_object_set_new(params, "contentChanges", json_pack("[{ss}]", "text", text));
    tell("textDocument/didChange", params);
}

json_t *diagnostics_of(const char *path) {
    json_t *uri = bk_uri_of_path(path);
    json_t *found = json_object_get(client.diagnostics, json_string_value(uri));
    json_decref(uri);
    return found;
}

void run_jobs(void) {
    for (bk_lsp_job *job; (job = bk_lsp_take_job(client.server));) {
        bk_lsp_run_job(job, NULL);
        bk_lsp_finish_job(client.server, job);
    }
}

char *with_edits(const char *text, const json_t *edits) {
    bk_buffer edited = {0};
    uint32_t done = 0, start = 0, end = 0;
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i), *range = json_object_get(edit, "range");
        require(bk_offset_at(text, strlen(text), json_object_get(range, "start"), &start) &&
                    bk_offset_at(text, strlen(text), json_object_get(range, "end"), &end) &&
                    done <= start && start <= end,
                "edits overlap");
        bk_buffer_add_bytes(&edited, text + done, start - done);
        bk_buffer_add(&edited, json_string_value(json_object_get(edit, "newText")));
        done = end;
    }
    bk_buffer_print(&edited, "%s", text + done);
    return edited.text;
}
