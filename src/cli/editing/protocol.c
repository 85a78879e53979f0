#include "cli/editing/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool read_regular(void *context, const char *path, size_t limit, bk_text_file *file) {
    (void)context;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return bk_fail_to_read(file, "it is not a regular file");
    return bk_files_read(NULL, path, limit, file);
}

static bool identify(void *context, const char *path, char id[BK_FILE_ID_SIZE]) {
    (void)context;
    return bk_files_identify(NULL, path, id);
}

const bk_files bk_regular_files = {read_regular, identify, NULL};

void bk_send_message(void *unused, const char *json, size_t length) {
    (void)unused;
    printf("Content-Length: %lu\r\n\r\n", (unsigned long)length);
    fwrite(json, 1, length, stdout);
    fflush(stdout);
}

/* Reads a line, and keeps the end of it if it is too long. False at the end of the input. */
static bool read_line(char line[BK_MAX_HEADER_BYTES]) {
    size_t length = 0;
    for (int byte; (byte = getchar()) != '\n';) {
        if (byte == EOF) return false;
        if (length == BK_MAX_HEADER_BYTES - 1) {
            length /= 2;
            memmove(line, line + length + 1, length);
        }
        if (byte != '\r') line[length++] = (char)(byte ? byte : '?');
    }
    line[length] = '\0';
    return true;
}

/* The value of a Content-Length header, or -1. It is looked for anywhere in the line, so that after
 * a wrong length the next message is found again. */
static long long length_in(const char *line) {
    static const char name[] = "content-length:";
    const char *value = NULL;
    for (; *line; line++)
        if (!strncasecmp(line, name, sizeof name - 1)) value = line + sizeof name - 1;
    if (!value) return -1;
    char *end;
    long long length = strtoll(value, &end, 10);
    return end == value || end[strspn(end, " \t")] ? -1 : length;
}

bool bk_read_message(bk_message *next) {
    char line[BK_MAX_HEADER_BYTES];
    long long length = -1;
    for (bool has_header = false;; has_header |= *line != '\0') {
        if (!read_line(line)) return false;
        if (!*line && has_header) break;
        long long given = length_in(line);
        if (given >= 0) length = given;
    }
    /* The body of a message that is refused is skipped as the start of the next header. */
    *next = (bk_message){.problem = length < 0 ? "a message needs a Content-Length header"
                                               : "the message is over the limit of 32 MB"};
    if (length < 0 || length > BK_MAX_MESSAGE_BYTES) return true;
    next->length = (size_t)length;
    next->json = malloc(next->length + 1);
    next->problem = "out of memory";
    if (!next->json || fread(next->json, 1, next->length, stdin) == next->length) return true;
    free(next->json);
    return false;
}

bool bk_deliver_message(const bk_service *service, bk_message *message) {
    bool goes_on = true;
    if (message->json)
        goes_on = service->receive(service->context, message->json, message->length);
    else
        service->refuse(service->context, message->problem);
    free(message->json);
    return goes_on && !ferror(stdout);
}
