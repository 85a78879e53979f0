#include "cli/progress.h"

#include "base/system_platform.h"

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static const double seconds_between_lines = 0.2;

static atomic_bool interrupted;
static bool on_terminal, shown;
static double shown_at;

static double now(void) {
    return bk_system_platform()->now(bk_system_platform()->context);
}

static void interrupt(int signal_number) {
    interrupted = true;
    signal(signal_number, SIG_DFL);
}

const atomic_bool *bk_begin_progress(void) {
    on_terminal = isatty(STDERR_FILENO);
    shown_at = now();
    signal(SIGINT, interrupt);
    return &interrupted;
}

void bk_print_progress(const char *format, ...) {
    /* The clock comes first: on WebAssembly, Ctrl-C is noticed only when it is read. */
    if (now() - shown_at < seconds_between_lines || !on_terminal) return;
    shown_at = now();
    shown = true;
    va_list arguments;
    va_start(arguments, format);
    fputc('\r', stderr);
    vfprintf(stderr, format, arguments);
    fputs("\033[K", stderr);
    va_end(arguments);
}

void bk_hide_progress(void) {
    if (shown) fputs("\r\033[K", stderr);
    shown = false;
}

void bk_end_progress(void) {
    bk_hide_progress();
    signal(SIGINT, SIG_DFL);
}
