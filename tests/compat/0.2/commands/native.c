/* A game that links crab.boss as native C. */
#include "crab.h"

#include <stdio.h>

int main(void) {
    static uint32_t memory[CRAB_MEMORY_SIZE / 4];
    bk_def def = {.image = crab_image,
                  .image_size = sizeof crab_image,
                  .memory = memory,
                  .memory_size = sizeof memory};
    bk_fight fight;
    bk_status status = bk_init(&fight, &def);
    while (status == BK_OK) status = bk_step(&fight);
    if (status != BK_FINISHED) return 1;
    printf("%016llx\n", (unsigned long long)bk_hash(&fight));
    return 0;
}
