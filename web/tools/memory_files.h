/* web/tools is what client.mjs runs in its workers: the language server (server.c), the jobs
 * (jobs.c) and the decoder of text (texts.c). All read the files that worker.mjs has put here. */
#ifndef BK_WEB_TOOLS_MEMORY_FILES_H
#define BK_WEB_TOOLS_MEMORY_FILES_H

#include "lsp/lsp.h"

/** Takes over `path` and `bytes`, which are from malloc. False if out of memory. */
bool bk_tools_add_file(char *path, char *bytes, size_t length);

void bk_tools_drop_files(void);

const bk_files *bk_tools_files(void);

/** Lists a folder, as bk_lsp_def asks. */
void bk_tools_list(void *unused, const char *folder, bk_folder_visitor *visitor, void *visit);

#endif
