/* An editor for tests: it drives the language server in this process, on files held in memory. It
 * stops the program if the server breaks the protocol. There is one at a time. */
#ifndef BK_TESTS_LSP_CLIENT_H
#define BK_TESTS_LSP_CLIENT_H

#include "lsp/lsp.h"

#include <jansson.h>

typedef struct lsp_client {
    bk_lsp *server;
    json_t *disk;        /* text by path */
    json_t *diagnostics; /* the latest, by URI */
    json_t *notices;     /* the params of the latest notification or request, by method */
    json_t *reply;       /* the latest */
} lsp_client;

extern lsp_client client;

/** Makes a server for the workspace /w. With `uses_disk`, other files come from the real disk. */
void open_client(bool uses_disk);

void initialize_client(void);
void close_client(void);
void put_file(const char *path, const char *text);

/** Each takes over `params`. `ask` gives the result, or NULL for an error; it lasts until the next.
 */
void tell(const char *method, json_t *params);
json_t *ask(const char *method, json_t *params);

/** The message of the last reply's error, or "". */
const char *last_error(void);

/** Params that name a file; or a byte of its text. */
json_t *in_file(const char *path);
json_t *at_byte(const char *path, const char *text, size_t offset);

void open_file(const char *path, const char *text);
void replace_text(const char *path, const char *text);

/** The Diagnostics that the editor has for a file; NULL if there never were any. */
json_t *diagnostics_of(const char *path);

/** Runs the lints and checks that are waiting. */
void run_jobs(void);

/** Text with TextEdits applied, to free. They must be in order. */
char *with_edits(const char *text, const json_t *edits);

#endif
