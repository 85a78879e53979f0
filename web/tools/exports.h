/* What worker.mjs calls, beside the functions of memory_files.h. */
#ifndef BK_WEB_TOOLS_EXPORTS_H
#define BK_WEB_TOOLS_EXPORTS_H

#include <stdbool.h>
#include <stddef.h>

/** Gives the language server a message. False if out of memory. */
bool bk_tools_receive(const char *json, size_t length);

/** Does one piece of the server's slow work. False if there was none. */
bool bk_tools_work(void);

/** Runs a job: the JSON of one of client.mjs's options, with its `tool` and `path`. Gives the JSON
 * of its Outcome, for the caller to free, or NULL if out of memory. */
char *bk_tools_run(const char *request);

/** Decodes one of the files. Gives JSON in the same way, with its `text` or else a `problem`. */
char *bk_tools_decode(const char *path, bool is_bulletml);

#endif
