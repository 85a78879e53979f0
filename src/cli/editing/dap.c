/* bosskit dap: gives the debug adapter its transport. */
#include "dap/dap.h"
#include "cli/commands.h"
#include "cli/editing/protocol.h"
#include "cli/options.h"

static bool receive(void *adapter, const char *json, size_t length) {
    return bk_dap_receive(adapter, json, length);
}

static void refuse(void *adapter, const char *why) {
    bk_dap_refuse(adapter, why);
}

static bool work(void *adapter, const bk_monitor *monitor) {
    (void)monitor;
    return bk_dap_work(adapter);
}

static int finish(void *adapter) {
    (void)adapter;
    return BK_EXIT_OK;
}

int bk_dap_command(int argc, char **argv) {
    bk_usage usage = {.command = "dap",
                      .synopsis = "",
                      .summary =
                          "Serves an editor the Debug Adapter Protocol on stdin and stdout."};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    bk_dap *adapter =
        bk_dap_open(&(bk_dap_def){.send = bk_send_message, .files = &bk_regular_files});
    if (!adapter) return bk_complain("out of memory");
    status = bk_serve(&(bk_service){receive, refuse, work, finish, adapter});
    bk_dap_close(adapter);
    return status;
}
