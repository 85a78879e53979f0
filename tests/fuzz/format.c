/* Any bytes as a script to format. */
#include "format/format.h"
#include "support.h"

#include <string.h>

/* This refusal keeps the file safe, but means that the formatter has a bug. */
static const char gave_up[] = "input.boss: error: cannot format it: its meaning would change\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bk_buffer once = {0}, twice = {0}, errors = {0};
    if (bk_format_script("input.boss", (const char *)data, size, &once, &errors)) {
        const char *text = bk_buffer_text(&once);
        BK_REQUIRE(bk_format_script("input.boss", text, once.length, &twice, &errors), errors.text);
        BK_REQUIRE(strcmp(text, bk_buffer_text(&twice)) == 0, text);
    } else {
        BK_REQUIRE(errors.length && strcmp(errors.text, gave_up) != 0, errors.text);
    }
    bk_buffer_free(&once);
    bk_buffer_free(&twice);
    bk_buffer_free(&errors);
    return 0;
}
