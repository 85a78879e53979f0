#include "cli/editing/protocol.h"

#include "base/system_platform.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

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

typedef struct message {
    char *json;
    size_t length;
    const char *problem; /* in place of the JSON */
} message;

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

/* False at the end of the input. */
static bool read_message(message *next) {
    char line[BK_MAX_HEADER_BYTES];
    long long length = -1;
    for (bool has_header = false;; has_header |= *line != '\0') {
        if (!read_line(line)) return false;
        if (!*line && has_header) break;
        long long given = length_in(line);
        if (given >= 0) length = given;
    }
    /* The body of a message that is refused is skipped as the start of the next header. */
    *next = (message){.problem = length < 0 ? "a message needs a Content-Length header"
                                            : "the message is over the limit of 32 MB"};
    if (length < 0 || length > BK_MAX_MESSAGE_BYTES) return true;
    next->length = (size_t)length;
    next->json = malloc(next->length + 1);
    next->problem = "out of memory";
    if (!next->json || fread(next->json, 1, next->length, stdin) == next->length) return true;
    free(next->json);
    return false;
}

typedef struct serving {
    const bk_service *service;
    atomic_bool has_message; /* the reader waits for the lock, so the worker must let go of it */
    bool is_working, has_ended;
    int status;
} serving;

static void read_messages(serving *s, const bk_monitor *monitor) {
    const bk_service *service = s->service;
    for (bool goes_on = true; goes_on;) {
        message next = {0};
        goes_on = read_message(&next);
        s->has_message = true;
        monitor->lock(monitor->context);
        s->has_message = false;
        if (goes_on && !next.json) service->refuse(service->context, next.problem);
        if (goes_on && next.json) {
            goes_on = service->receive(service->context, next.json, next.length);
            free(next.json);
        }
        goes_on &= !ferror(stdout);
        s->has_ended = !goes_on;
        if (s->has_ended) s->status = service->finish(service->context);
        /* Nobody wants the result of the work, and a script can make it very long. */
        if (s->has_ended && s->is_working) _Exit(s->status);
        monitor->wake_all(monitor->context);
        monitor->unlock(monitor->context);
    }
}

static void work(serving *s, const bk_monitor *monitor) {
    monitor->lock(monitor->context);
    while (!s->has_ended) {
        s->is_working = true;
        bool has_worked = !s->has_message && s->service->work(s->service->context, monitor);
        s->is_working = false;
        if (!has_worked) monitor->wait(monitor->context);
    }
    monitor->unlock(monitor->context);
}

static void run_job(void *argument, uint32_t index, const bk_monitor *monitor) {
    (index == 0 ? read_messages : work)(argument, monitor);
}

int bk_serve(const bk_service *service) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    serving s = {.service = service};
    bk_run_jobs(bk_system_platform(), 2, run_job, &s);
    return s.status;
}
