/* What the runtime's own API leaves a binding to guess or to convert, or returns by value. */
#include <bosskit/binding.h>

#include <math.h>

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

bool bk_num_from_double(double number, int32_t *num) {
    double steps = round(number * 65536.0);
    if (!num || !(steps >= INT32_MIN && steps <= INT32_MAX)) return false;
    *num = (int32_t)steps;
    return true;
}

bool bk_angle_from_radians(double radians, int32_t *angle) {
    const double turn = 6.283185307179586, steps_in_turn = 4294967296.0;
    double steps = fmod(radians / turn, 1.0) * steps_in_turn;
    if (!angle || !(fabs(steps) <= steps_in_turn)) return false;
    *angle = (int32_t)(uint32_t)llround(steps);
    return true;
}
