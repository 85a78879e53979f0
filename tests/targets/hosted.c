/* usage: hosted TARGET [KERNEL]
 * Plays the tape with each kernel that this machine has, of which KERNEL must be one. */
#include "tape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static const char *const kernels[] = {"best", "scalar", "avx2", "avx512", "neon", "simd128"};
    const char *target = argc > 1 ? argv[1] : "this machine";
    void *spare = malloc(recorded.memory_size);
    int failures = spare == NULL;
    for (bk_kernel kernel = BK_KERNEL_SCALAR; kernel <= BK_KERNEL_SIMD128; kernel++) {
        if (!bk_has_kernel(kernel)) {
            bool is_needed = argc > 2 && strcmp(argv[2], kernels[kernel]) == 0;
            if (is_needed) printf("failed: %s has no %s kernel\n", target, kernels[kernel]);
            failures += is_needed;
            continue;
        }
        tape_result result = play_tape(kernel, bk_step, spare, recorded.memory_size);
        printf("%s: %s on %s, %s: %lu hashes to frame %lu, the last %08lx%08lx\n",
               result.problem ? result.problem : "ok", recorded.name, target, kernels[kernel],
               (unsigned long)result.hashes, (unsigned long)result.frames,
               (unsigned long)(result.hash >> 32), (unsigned long)(result.hash & UINT32_MAX));
        failures += result.problem != NULL;
    }
    free(spare);
    return failures != 0;
}
