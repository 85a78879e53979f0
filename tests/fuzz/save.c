/* Any bytes as a save. One that is refused changes nothing; one that is accepted survives being
 * written again. */
#include "playback/files/save.h"
#include "support.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bk_program *program = bk_sample_program();
    const char *path = bk_input_file("input.save", data, size);
    bk_problem problem = {""};
    bk_fight fight;
    bk_fight again;
    void *memory = bk_open_fight(&fight, program->image, program->image_size, false);
    void *other = bk_open_fight(&again, program->image, program->image_size, false);
    if (bk_restore_save(&fight, program, path, NULL, &problem)) {
        BK_REQUIRE(bk_store_save(&fight, program, path, NULL, &problem), problem.text);
        BK_REQUIRE(bk_restore_save(&again, program, path, NULL, &problem), problem.text);
    } else {
        BK_REQUIRE(*problem.text, "refused with no message");
    }
    BK_REQUIRE(bk_hash(&fight) == bk_hash(&again), NULL);
    free(memory);
    free(other);
    return 0;
}
