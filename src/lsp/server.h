/* What the parts of the language server share. */
#ifndef BK_LSP_SERVER_H
#define BK_LSP_SERVER_H

#include "base/json.h"
#include "compiler/source/std_files.h"
#include "lsp/analysis.h"
#include "lsp/lsp.h"
#include "lsp/text.h"

/* A file that the editor has open. */
typedef struct bk_open_file {
    char *uri, *path;
    bk_buffer text; /* as the editor has it, with its own line ends */
    json_int_t version;
    char *script;               /* the path of the script that it is checked through */
    bool stands_alone;          /* it was a whole fight when it was opened or saved */
    const bk_std_file *library; /* if it is our copy of a file of the standard library */
} bk_open_file;

/* A script that some open document is, or is a part of. */
typedef struct bk_edited_script {
    char *path;
    bk_analysis *analysis;
    /* Each maps a file's URI to its Diagnostics: from the compiler, the lint, and the check. */
    json_t *compiled, *linted, *checked;
    bool wants_lint, wants_check;
    bool is_needed; /* by an open document */
} bk_edited_script;

struct bk_lsp {
    bk_lsp_def def;
    bool initialized, shut_down;
    bool checks_on_save, shows_progress, watches_files, refreshes_lenses;
    double check_seconds;
    json_t *folders; /* the paths of the editor's workspace, as keys */

    bk_open_file *documents;
    size_t document_count, document_capacity;
    bk_edited_script *scripts;
    size_t script_count, script_capacity;
    json_t *script_indexes; /* by path */
    json_t *uses;           /* for each known file's path, the paths that it uses, as keys */
    json_t *published;      /* for each URI, the Diagnostics that the editor has */
    json_t *library;        /* what the standard library declares, once completion has needed it */
    bk_lsp_job *job;        /* that has been taken, and not finished */
    uint32_t requests;      /* that we have made */
};

enum {
    BK_RPC_PARSE_ERROR = -32700,
    BK_RPC_INVALID_REQUEST = -32600,
    BK_RPC_UNKNOWN_METHOD = -32601,
    BK_RPC_INVALID_PARAMS = -32602,
    BK_RPC_INTERNAL_ERROR = -32603,
    BK_RPC_NOT_INITIALIZED = -32002,
    BK_RPC_FAILED = -32803
};

/* A request or a notification, while it is handled. */
typedef struct bk_request {
    bk_lsp *server;
    json_t *params;
    /* These are filled in as far as the table of methods asks. */
    bk_open_file *document;
    const bk_edited_script *script;
    const bk_analysis *analysis;
    uint32_t file, offset;
    const char *text; /* the file's, as compiled */
    int error;
    bk_problem problem;
} bk_request;

/** Gives the result, which the caller owns; or NULL after bk_refuse, or when out of memory. */
typedef json_t *bk_method_handler(bk_request *request);

/* ---- server.c ---- */

/** Makes the request fail. Returns NULL. */
__attribute__((format(printf, 3, 4))) json_t *bk_refuse(bk_request *request, int error,
                                                        const char *format, ...);

/** Each sends a message to the editor, and takes over `params`. Any answer is ignored. */
void bk_notify(bk_lsp *server, const char *method, json_t *params);
void bk_ask(bk_lsp *server, const char *method, json_t *params);

/** Writes a line in the editor's log of this server. */
void bk_log(bk_lsp *server, const char *message);

/* ---- documents.c ---- */

bk_method_handler bk_did_open, bk_did_change, bk_did_save, bk_did_close, bk_did_change_files;

/** The open document with a tidy path, or NULL. */
bk_open_file *bk_find_document(const bk_lsp *server, const char *path);
void bk_free_document(bk_open_file *document);

/** bk_open_lone_file, on a document's text. */
bool bk_parse_document(bk_lone_file *lone, const bk_open_file *document, bk_parse_detail detail);

/* ---- overlay.c ---- */

/* The open documents, laid over the other files. It must not move. */
typedef struct bk_overlay {
    bk_files files;
    bk_memory_folder folder;
    bk_memory_file *held;
    size_t capacity;
    json_t *copies; /* holds the paths and texts that are not the documents' own */
} bk_overlay;

/** With `copies` it outlives any edit. False if out of memory; close it in either case. */
bool bk_open_overlay(bk_overlay *overlay, const bk_lsp *server, bool copies);

/** Gives a file other text, which is copied. */
bool bk_overlay_file(bk_overlay *overlay, const char *path, const char *text, size_t length);

void bk_close_overlay(bk_overlay *overlay);

/** The URI of a program's file. NULL for a library's, if those cannot be shown. */
json_t *bk_uri_of_file(const bk_lsp *server, const bk_source_file *file);

/** The file of the standard library of which this path is our copy, or NULL. */
const bk_std_file *bk_library_at(const bk_lsp *server, const char *path);

/* ---- uses.c ---- */

/** The tidy path, to free, of the file that `use "PATH"` names in `user`. NULL if there is none. */
char *bk_path_of_use(const char *user, const bk_node *use);

/** Reads which files a file uses. */
void bk_read_uses(bk_lsp *server, const char *path);

/** The same, for each script in the workspace, or in the folders around a file. */
void bk_search_workspace(bk_lsp *server);
void bk_search_around(bk_lsp *server, const char *path);

/** The path of the script to check a document through. It lasts until uses are next read. */
const char *bk_script_for(const bk_lsp *server, const bk_open_file *document);

/** Adds to `found`, as keys, a file and all that use it, directly or not. */
void bk_find_users(const bk_lsp *server, const char *path, json_t *found);

/** Whether any known file uses this one. */
bool bk_is_used(const bk_lsp *server, const char *path);

/* ---- scripts.c ---- */

/** The script whose main file has a tidy path, or NULL. */
bk_edited_script *bk_find_script(const bk_lsp *server, const char *path);
void bk_free_script(bk_edited_script *script);

/** Compiles again what a change to this file affects, or with NULL everything, and publishes. */
void bk_update_scripts(bk_lsp *server, const char *changed);

/* ---- diagnostics.c ---- */

/** Adds a record to a map from URIs to Diagnostics, and returns the Diagnostic. */
json_t *bk_add_diagnostic(const bk_lsp *server, json_t *map, const bk_program *program,
                          const bk_diagnostic *record);

/** The map of a program's errors and warnings. */
json_t *bk_list_diagnostics(const bk_lsp *server, const bk_program *program);

/** Sends the Diagnostics of each file for which they have changed, and those of `always`. */
void bk_publish(bk_lsp *server, const bk_open_file *always);

/* ---- checking.c ---- */

/** Ends the running job early if it is for this script, or with NULL for any. */
void bk_cancel_job(bk_lsp *server, const char *script);

bk_method_handler bk_cancel_check;

/* ---- features/ ---- */

bk_method_handler bk_execute_command, bk_code_lenses, bk_script_of_document;
bk_method_handler bk_hover, bk_complete, bk_signature_help, bk_code_actions;
bk_method_handler bk_definition, bk_references, bk_highlights, bk_prepare_rename, bk_rename;
bk_method_handler bk_document_outline, bk_colours, bk_colour_presentations, bk_formatting;

/** Adds the Commands that open the replay of a check's finding. */
void bk_add_replay_commands(json_t *commands, const json_t *diagnostic);

/** The edit that adds `use NAME` to a file, below its other uses. */
json_t *bk_edit_to_use(const char *text, const char *library);

#endif
