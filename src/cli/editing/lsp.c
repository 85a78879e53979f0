/* bosskit lsp: gives the language server its transport, the disk and a second thread. */
#include "lsp/lsp.h"
#include "base/atomic_file.h"
#include "base/folders.h"
#include "base/path.h"
#include "base/system_platform.h"
#include "cli/commands.h"
#include "cli/editing/protocol.h"
#include "cli/options.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#define lstat stat
#endif

/* A link to a folder is not followed, since it may lead round in a circle. */
static void list_folder(void *context, const char *folder, bk_folder_visitor *visitor,
                        void *visit) {
    (void)context;
    DIR *listing = opendir(folder);
    if (!listing) return;
    bk_buffer path = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        bk_buffer_clear(&path);
        bk_buffer_print(&path, "%s/%s", folder, entry->d_name);
        struct stat status;
        if (path.failed || lstat(path.text, &status) != 0) continue;
        if (!visitor(visit, entry->d_name, S_ISDIR(status.st_mode))) break;
    }
    bk_buffer_free(&path);
    closedir(listing);
}

static bool store(void *context, const char *path, const char *bytes, size_t length) {
    (void)context;
    bk_problem problem;
    return bk_make_folders_for(path, &problem) && bk_update_file(path, bytes, length, &problem);
}

static void add_cache_folder(bk_buffer *path) {
    static const char *const places[][2] = {
        {"XDG_CACHE_HOME", ""}, {"LOCALAPPDATA", ""}, {"HOME", "/.cache"}};
    for (size_t i = 0; i < sizeof places / sizeof *places && !path->length; i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && bk_is_absolute_path(folder))
            bk_buffer_print(path, "%s%s/bosskit", folder, places[i][1]);
    }
    if (path->length) bk_tidy_path(path->text);
}

static bool receive(void *server, const char *json, size_t length) {
    return bk_lsp_receive(server, json, length);
}

static void refuse(void *server, const char *why) {
    bk_lsp_refuse(server, why);
}

static bool work(void *server, const bk_monitor *monitor) {
    bk_lsp_job *job = bk_lsp_take_job(server);
    if (!job) return false;
    monitor->unlock(monitor->context);
    bk_lsp_run_job(job, bk_system_platform());
    monitor->lock(monitor->context);
    bk_lsp_finish_job(server, job);
    return true;
}

/* The protocol asks for 1 if the editor did not say `shutdown` first. */
static int finish(void *server) {
    return bk_lsp_was_shut_down(server) ? BK_EXIT_OK : BK_EXIT_FAULT;
}

int bk_lsp_command(int argc, char **argv) {
    bool stdio;
    const bk_option options[] = {
        {"--stdio", NULL, "changes nothing; some editors pass it", .flag = &stdio}, {0}};
    bk_usage usage = {.command = "lsp",
                      .synopsis = "",
                      .summary =
                          "Serves an editor the Language Server Protocol on stdin and stdout.",
                      .options = {options}};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    bk_buffer cache = {0};
    add_cache_folder(&cache);
    bk_lsp *server = bk_lsp_open(&(bk_lsp_def){.send = bk_send_message,
                                               .files = &bk_regular_files,
                                               .list = list_folder,
                                               .store = cache.length ? store : NULL,
                                               .cache_folder = cache.text});
    status = server ? bk_serve(&(bk_service){receive, refuse, work, finish, server})
                    : bk_complain("out of memory");
    bk_lsp_close(server);
    bk_buffer_free(&cache);
    return status;
}
