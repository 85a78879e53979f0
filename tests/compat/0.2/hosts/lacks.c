/* Says what the runtime that it is linked with has been built without. */
#include "floor.h"

#include <stdio.h>

int main(void) {
    static uint32_t memory[FLOOR_MEMORY_SIZE / 4];
    bk_def def = {.image = floor_image,
                  .image_size = sizeof floor_image,
                  .memory = memory,
                  .memory_size = sizeof memory};
    bk_fight fight;
    printf("a mesh: %d\n", (int)bk_init(&fight, &def));
    bool has_vectors = false;
    for (int kernel = BK_KERNEL_AVX2; kernel <= BK_KERNEL_SIMD128; kernel++)
        has_vectors |= bk_has_kernel((bk_kernel)kernel);
    printf("vector kernels: %d\n", has_vectors);
    return 0;
}
