/* Any lines as messages to the language server. Its files are all in memory. */
#include "lsp/client.h"
#include "support.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    open_client(false);
    put_file("/w/b.boss", "use \"a.boss\"\nact more { wait limit }\n");
    initialize_client();
    for (const char *line = (const char *)data, *end = line + size; line < end;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        if (!line_end) line_end = end;
        if (!bk_lsp_receive(client.server, line, (size_t)(line_end - line))) break;
        line = line_end + 1;
    }
    close_client();
    return 0;
}
