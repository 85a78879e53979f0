/* The process in Node.js: its start, its surroundings, Ctrl-C and the clock. Nothing can interrupt
 * WebAssembly, so all that would is looked for when the clock is read, which long work does often.
 */
#include "node.h"

#include "base/path.h"
#include "base/system_platform.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

/* NOLINTBEGIN(*-declaration-parameter-name) */

BK_FROM_NODE(isWindows, void)
BK_FROM_NODE(getpid, void)
BK_FROM_NODE(getenv, const char *name, char *text, size_t room)
BK_FROM_NODE(catchInterrupt, bool catches)
BK_FROM_NODE(isInterrupted, void)
BK_FROM_NODE(inputIsWaiting, void)

typedef void signal_handler(int number);

static signal_handler *on_interrupt = SIG_DFL;

__attribute__((constructor)) static void start(void) {
    static char output[1 << 16];
    bk_has_windows_paths = node_isWindows();
    setvbuf(stdout, output, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof output);
}

pid_t getpid(void) {
    return node_getpid();
}

/* The text lasts until the next call, as POSIX allows. */
char *getenv(const char *name) {
    static char value[PATH_MAX];
    return node_getenv(name, value, sizeof value) < 0 ? NULL : value;
}

signal_handler *signal(int number, signal_handler *handler) {
    if (number != SIGINT) return SIG_DFL;
    signal_handler *before = on_interrupt;
    on_interrupt = handler;
    node_catchInterrupt(handler != SIG_DFL);
    return before;
}

/* NOLINTEND(*-declaration-parameter-name) */

bool bk_input_is_waiting(void) {
    return __freadahead(stdin) > 0 || node_inputIsWaiting();
}

static double now(void *context) {
    (void)context;
    if (on_interrupt != SIG_DFL && node_isInterrupted()) on_interrupt(SIGINT);
    bk_let_messages_in();
    return emscripten_get_now() / 1000;
}

const bk_platform *bk_system_platform(void) {
    static const bk_platform platform = {.now = now};
    return &platform;
}

uint32_t bk_processor_count(void) {
    return 1;
}
