/* Any bytes as a script. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (bk_may_leave_folder(data, size)) return 0;
    bk_program *program = bk_compile_file(bk_input_file("input.boss", data, size));
    bk_check_program(program);
    bk_free_program(program);
    return 0;
}
