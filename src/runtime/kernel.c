/* Chooses a kernel. */
#include "runtime/kernel.h"

bool bk_has_kernel(bk_kernel kernel) {
    return kernel == BK_KERNEL_BEST || kernel == BK_KERNEL_SCALAR;
}

bk_kernel bk_best_kernel(void) {
    return BK_KERNEL_SCALAR;
}

const bk_kernel_loops *bk_loops_of(bk_kernel kernel) {
    (void)kernel;
    return &bk_scalar_loops;
}
