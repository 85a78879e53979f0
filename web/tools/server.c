/* The language server, for worker.mjs. */
#include "exports.h"
#include "memory_files.h"

#include "base/system_platform.h"

#include <emscripten.h>

EM_JS(void, post_message, (const char *json, size_t length),
      { Module["onMessage"](UTF8ToString(json, length)); })

static bk_lsp *server;

static void send(void *unused, const char *json, size_t length) {
    (void)unused;
    post_message(json, length);
}

/* The site has the standard library's files already. A definition in one needs only an address. */
static bool leave_to_the_site(void *unused, const char *path, const char *bytes, size_t length) {
    (void)unused, (void)path, (void)bytes, (void)length;
    return true;
}

bool bk_tools_receive(const char *json, size_t length) {
    if (!server)
        server = bk_lsp_open(&(bk_lsp_def){.send = send,
                                           .files = bk_tools_files(),
                                           .list = bk_tools_list,
                                           .store = leave_to_the_site,
                                           .cache_folder = "/library"});
    if (server) bk_lsp_receive(server, json, length);
    return server != NULL;
}

bool bk_tools_work(void) {
    bk_lsp_job *job = server ? bk_lsp_take_job(server) : NULL;
    if (!job) return false;
    bk_lsp_run_job(job, bk_system_platform());
    bk_lsp_finish_job(server, job);
    return true;
}
