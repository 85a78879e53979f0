/* Stands in for libFuzzer: gives a target each file that is named. */
#include "base/text_file.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        bk_text_file file;
        (void)fprintf(stderr, "%s\n", argv[i]);
        BK_REQUIRE(bk_read_bytes(&file, argv[i], BK_MAX_SOURCE_BYTES), file.problem);
        LLVMFuzzerTestOneInput((const uint8_t *)file.text, file.length);
        free(file.text);
    }
    return 0;
}
