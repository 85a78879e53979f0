/* What `lsp` and `dap` share: messages on stdin and stdout, each after a Content-Length header. */
#ifndef BK_CLI_EDITING_PROTOCOL_H
#define BK_CLI_EDITING_PROTOCOL_H

#include "base/files.h"
#include "base/platform.h"

#include <stdbool.h>
#include <stddef.h>

enum { BK_MAX_MESSAGE_BYTES = 32 << 20, BK_MAX_HEADER_BYTES = 8 << 10 };

/** No two of these run at once, but for while `work` has given up the monitor's lock. */
typedef struct bk_service {
    /* Returns whether to go on. */
    bool (*receive)(void *context, const char *json, size_t length);
    /* Answers a message that could not be read. */
    void (*refuse)(void *context, const char *why);
    /* Does some of what there is to do between messages. Returns false if there is nothing. */
    bool (*work)(void *context, const bk_monitor *monitor);
    /* The exit status, once the messages have ended. */
    int (*finish)(void *context);
    void *context;
} bk_service;

/** The disk, but for its pipes and devices: to read one could take for ever, or eat our input. */
extern const bk_files bk_regular_files;

/** Writes one message. */
void bk_send_message(void *unused, const char *json, size_t length);

typedef struct bk_message {
    char *json;
    size_t length;
    const char *problem; /* in place of the JSON */
} bk_message;

/** Waits for one message. False at the end of the input. */
bool bk_read_message(bk_message *next);

/** Hands it to the service, and frees it. Returns whether to go on. */
bool bk_deliver_message(const bk_service *service, bk_message *message);

/** Serves until the service or its input ends, and returns the exit status. */
int bk_serve(const bk_service *service);

#endif
