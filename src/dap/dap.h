/* The debug adapter, with no transport: a message goes in, and messages come out.
 * docs/start/editors.md lists what it offers.
 *
 * A fight is the same each time it runs, so a moment in it is only a frame and a count of
 * instructions. Every command, forward or back, is a search for a moment: frames are played again
 * with a trap on each instruction. The frame of that moment is then played once more, and the world
 * is copied as it goes by. All questions are answered from that copy.
 *
 * This is the only header that a caller needs. To read the code, start at debugger.h. */
#ifndef BK_DAP_DAP_H
#define BK_DAP_DAP_H

#include "base/files.h"

enum { BK_DAP_MAX_BREAKPOINTS = 256, BK_DAP_MAX_WATCHES = 16, BK_DAP_MAX_EXPRESSION = 4096 };

typedef struct bk_dap bk_dap;

typedef struct bk_dap_def {
    /** Gets each message for the editor: one JSON value, with no header. */
    void (*send)(void *context, const char *json, size_t length);
    const bk_files *files; /* NULL is the disk */
    void *context;
} bk_dap_def;

/** NULL if out of memory. */
bk_dap *bk_dap_open(const bk_dap_def *def);

void bk_dap_close(bk_dap *adapter);

/** Handles one message, whatever its bytes. Returns false once the editor has disconnected. */
bool bk_dap_receive(bk_dap *adapter, const char *json, size_t length);

/** Answers a message that the transport could not read. */
void bk_dap_refuse(bk_dap *adapter, const char *why);

/** Lets a running fight go a little further. Call it between messages until it returns false. */
bool bk_dap_work(bk_dap *adapter);

#endif
