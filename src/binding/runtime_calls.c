/* What the runtime's own API leaves a binding to guess, or returns by value. */
#include <bosskit/binding.h>

const char *bk_version(void) {
    return BK_VERSION;
}

size_t bk_fight_size(void) {
    return sizeof(bk_fight);
}

size_t bk_def_size(void) {
    return sizeof(bk_def);
}

void bk_get_bullets_into(const bk_fight *fight, uint32_t index, bk_bullets *bullets) {
    if (bullets) *bullets = bk_get_bullets(fight, index);
}

void bk_get_fault_into(const bk_fight *fight, bk_fault *fault) {
    if (fault) *fault = bk_get_fault(fight);
}
