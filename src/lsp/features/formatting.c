/* The formatter's result, as an edit. */
#include "lsp/server.h"

#include "format/format.h"

#include <stdlib.h>
#include <string.h>

/* One edit, of only the lines from the first that differs to the last. */
static json_t *edits_between(const char *old, const char *wanted) {
    uint32_t start = 0, old_end = (uint32_t)strlen(old), end = (uint32_t)strlen(wanted);
    while (old[start] && old[start] == wanted[start]) start++;
    if (start == old_end && start == end) return json_array();
    start = bk_line_start(old, start);
    uint32_t shared = 0, whole_lines = 0;
    while (shared < old_end - start && shared < end - start &&
           old[old_end - 1 - shared] == wanted[end - 1 - shared])
        if (old[old_end - ++shared] == '\n') whole_lines = shared - 1;
    return json_pack("[{so ss%}]", "range",
                     bk_json_range(&(bk_ruler){.text = old}, start, old_end - whole_lines),
                     "newText", wanted + start, (size_t)(end - whole_lines - start));
}

json_t *bk_formatting(bk_request *request) {
    const bk_open_file *document = request->document;
    const char *bytes = bk_buffer_text(&document->text);
    bk_buffer formatted = {0}, errors = {0};
    bk_text_file old = {0};
    /* The errors are on show already, and to format on save must not raise an alarm each time. */
    json_t *edits =
        bk_format_script(document->path, bytes, document->text.length, &formatted, &errors) &&
                bk_decode_text(&old, bytes, document->text.length)
            ? edits_between(old.text, bk_buffer_text(&formatted))
            : json_array();
    free(old.text);
    bk_buffer_free(&formatted);
    bk_buffer_free(&errors);
    return edits;
}
