/* The language server, with no transport: a message goes in, and messages come out. It needs no
 * disk and no threads, so it also runs in a browser. docs/start/editors.md lists what it offers.
 *
 * This is the only header that a caller needs. To read the code, start at the table of methods in
 * server.c. What the user can ask for is in features/, which rests on these:
 *   documents.c  the text that the editor holds
 *   overlay.c    that text, laid over the files on the disk
 *   scripts.c    which script a file is a part of, from what uses.c has read
 *   analysis.c   that script, compiled, with what each name in it means
 *   checking.c   its lint and its check, which diagnostics.c publishes with its errors
 */
#ifndef BK_LSP_LSP_H
#define BK_LSP_LSP_H

#include "base/files.h"
#include "base/platform.h"

enum {
    BK_LSP_MAX_DOCUMENTS = 1000,
    BK_LSP_MAX_DOCUMENT_BYTES = 16 << 20,
    BK_LSP_MAX_SEARCHED = 20000 /* files and folders, in a search for scripts */
};

typedef struct bk_lsp bk_lsp;
typedef struct bk_lsp_job bk_lsp_job;

/** Is told one name in a folder. Returns whether to go on. */
typedef bool bk_folder_visitor(void *visit, const char *name, bool is_folder);

typedef struct bk_lsp_def {
    /** Gets each message for the editor: one JSON value, with no header. */
    void (*send)(void *context, const char *json, size_t length);
    /** Has the files that the editor has not opened. NULL is the disk. */
    const bk_files *files;
    /** Optional: lists a folder. Without it, only an open script is found to use another file. */
    void (*list)(void *context, const char *folder, bk_folder_visitor *visitor, void *visit);
    /** Optional: stores a file under `cache_folder`, making folders as needed. It gets the standard
     * library, for the editor to show, and the replays of what a check finds. */
    bool (*store)(void *context, const char *path, const char *bytes, size_t length);
    const char *cache_folder; /* an absolute path; needed with `store` */
    void *context;
} bk_lsp_def;

/** NULL if out of memory. What `def` points to must outlive the server. */
bk_lsp *bk_lsp_open(const bk_lsp_def *def);

/** Finish any job first. */
void bk_lsp_close(bk_lsp *server);

/** Handles one message, whatever its bytes, and sends all that follows from it before it returns.
 * Returns false once the editor has said `exit`. */
bool bk_lsp_receive(bk_lsp *server, const char *json, size_t length);

/** Answers a message that the transport could not read. */
void bk_lsp_refuse(bk_lsp *server, const char *why);

/** Whether the editor has asked it to shut down, as it should before `exit`. */
bool bk_lsp_was_shut_down(const bk_lsp *server);

/* The slow work is the lint after an edit, and the check after a save. The server never does it by
 * itself: take a job, run it, and finish it, one at a time and whenever you like. */

/** The next job, or NULL if there is none. */
bk_lsp_job *bk_lsp_take_job(bk_lsp *server);

/** Only this call may be made on another thread, while the server goes on. An edit or a cancel then
 * ends it early. `platform` gives the clock, as for bk_check, and may be NULL. */
void bk_lsp_run_job(bk_lsp_job *job, const bk_platform *platform);

/** Sends what the job found, unless that is out of date, and frees it. */
void bk_lsp_finish_job(bk_lsp *server, bk_lsp_job *job);

#endif
