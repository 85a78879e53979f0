/* One fight as native code and as an image, beside another native fight. Each goes on from the
 * other's snapshots. */
#include "fast.h"
#include "golem.h"
#include "slow.h"

#include <string.h>

static uint32_t worlds[3][FAST_MEMORY_SIZE / sizeof(uint32_t)];
static uint32_t snapshots[2][FAST_MEMORY_SIZE / sizeof(uint32_t)];

static bk_status open_fight(bk_fight *fight, const void *image, size_t size, uint32_t *world) {
    bk_def def = {.image = image, .image_size = size, .memory_size = sizeof worlds[0], .seed = 1};
    def.memory = world;
    return bk_init(fight, &def);
}

int main(void) {
    static bk_fight fights[2];
    if (open_fight(&fights[0], fast_image, sizeof fast_image, worlds[0]) != BK_OK) return 1;
    if (open_fight(&fights[1], slow_image, sizeof slow_image, worlds[1]) != BK_OK) return 2;
    for (int frame = 0; frame < 500; frame++) {
        size_t sizes[2];
        for (int i = 0; i < 2; i++) {
            if (bk_step(&fights[i]) != BK_OK) return 3;
            bk_snapshot(&fights[i], snapshots[i], sizeof snapshots[i], &sizes[i]);
        }
        if (sizes[0] != sizes[1] || memcmp(snapshots[0], snapshots[1], sizes[0]) != 0) return 4;
        for (int i = 0; i < 2; i++)
            if (bk_restore(&fights[i], snapshots[!i], sizes[!i]) != BK_OK) return 5;
    }

    /* A copy of a native fight's bytes is not one. */
    struct golem_image copy = golem_image[0];
    bk_fight other;
    return open_fight(&other, &copy, sizeof copy, worlds[2]) == BK_ERROR_NOT_AN_IMAGE ? 0 : 6;
}
