/* web/command makes the bosskit command run in Node.js. Emscripten's own way to Node's files takes
 * every stream for a terminal, seeks in pipes and knows no drives, so the few system calls that
 * the command makes are answered here: files.c and process.c pass each to system.mjs. */
#ifndef BK_WEB_COMMAND_NODE_H
#define BK_WEB_COMMAND_NODE_H

#include <emscripten.h>

#include <errno.h>
#include <stdbool.h>

/** Declares node_NAME, which calls NAME in system.mjs. A failure gives an errno, negated. */
#define BK_FROM_NODE(name, ...)                                                                    \
    EM_JS(int, node_##name, (__VA_ARGS__), { return Module["system"][#name](... arguments); })

/** Such a result as POSIX gives it. */
static inline int bk_posix_result(int result) {
    if (result >= 0) return result;
    errno = -result;
    return -1;
}

/** Whether stdin has bytes, or its end, to give without a wait. */
bool bk_input_is_waiting(void);

/** If this is called from the work of `bosskit lsp`, answers the messages that have come. */
void bk_let_messages_in(void);

#endif
