/* What bosskit.mjs needs beside the runtime's own calls: a fight, its set-up and its hooks. */
#include <bosskit/bosskit.h>

#ifdef __wasm__
#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))
#else
#define FROM_HOST(name)
#endif

FROM_HOST("answer")
void bk_web_answer(void *context, bk_id id, bk_actor actor, const int32_t *args, int32_t *result);
FROM_HOST("command") void bk_web_command(void *context, const bk_event *command);

static bk_fight fight;

BK_API bk_fight *bk_web_fight(void) {
    return &fight;
}

BK_API size_t bk_web_memory_size(const void *image, size_t image_size, bool looks) {
    return bk_memory_size(&(bk_def){.image = image, .image_size = image_size, .looks = looks});
}

BK_API bk_status bk_web_init(const void *image, size_t image_size, void *memory, size_t memory_size,
                             uint32_t seed, bool looks, bool stand_ins, bk_kernel kernel,
                             bool answers) {
    bk_hooks hooks = {.answer = answers ? bk_web_answer : NULL};
    bk_def def = {image, image_size, memory, memory_size, seed, looks, stand_ins, kernel, hooks};
    return bk_init(&fight, &def);
}

BK_API bk_status bk_web_draw(void) {
    return bk_draw(&fight, bk_web_command, NULL);
}
