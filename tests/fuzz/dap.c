/* Any lines as requests to the debug adapter, which can read only one script. */
#include "dap/dap.h"
#include "support.h"

#include <string.h>

enum { MOST_LINES = 40 };

static void count_responses(void *count, const char *json, size_t length) {
    static const char response[] = "{\"type\":\"response\"";
    *(int *)count += length >= sizeof response && !strncmp(json, response, sizeof response - 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bk_text_file script;
    BK_REQUIRE(script.text || bk_read_bytes(&script, "tests/dap/golem.boss", 1 << 20),
               script.problem);
    bk_memory_folder folder = {&(bk_memory_file){"a.boss", script.text, script.length}, 1, NULL};
    bk_files files = bk_memory_files(&folder);
    int responses = 0, lines = 0;
    bk_dap *adapter = bk_dap_open(&(bk_dap_def){count_responses, &files, &responses});
    for (const char *line = (const char *)data, *end = line + size;
         line < end && lines < MOST_LINES;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        if (!line_end) line_end = end;
        bool goes_on = bk_dap_receive(adapter, line, (size_t)(line_end - line));
        lines++;
        BK_REQUIRE(responses == lines, "a request has no response, or several");
        if (!goes_on) break;
        line = line_end + 1;
    }
    bk_dap_close(adapter);
    return 0;
}
