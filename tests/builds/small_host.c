/* usage: small_host IMAGE
 * Exits with 0 if the runtime that it is linked with takes the image, and 1 if that lacks a
 * feature. */
#include <bosskit/bosskit.h>

#include <stdio.h>

static uint32_t image[1 << 16], world[1 << 20];

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) return 2;
    bk_def def = {.image = image,
                  .image_size = fread(image, 1, sizeof image, file),
                  .memory = world,
                  .memory_size = sizeof world};
    fclose(file);
    bk_fight fight;
    bk_status status = bk_init(&fight, &def);
    return status == BK_OK ? 0 : status == BK_ERROR_UNSUPPORTED ? 1 : 2;
}
