#include "deck/buttons.h"

#include <math.h>

static const bk_button_source sources[] = {
    {BK_BUTTON_MOVE + BK_ARROW_LEFT, BK_KEY_LEFT, BK_PAD_LEFT},
    {BK_BUTTON_MOVE + BK_ARROW_RIGHT, BK_KEY_RIGHT, BK_PAD_RIGHT},
    {BK_BUTTON_MOVE + BK_ARROW_UP, BK_KEY_UP, BK_PAD_UP},
    {BK_BUTTON_MOVE + BK_ARROW_DOWN, BK_KEY_DOWN, BK_PAD_DOWN},
    {BK_BUTTON_MOVE + BK_ARROW_LEFT, BK_KEY_A, BK_NO_BUTTON},
    {BK_BUTTON_MOVE + BK_ARROW_RIGHT, BK_KEY_D, BK_NO_BUTTON},
    {BK_BUTTON_MOVE + BK_ARROW_UP, BK_KEY_W, BK_NO_BUTTON},
    {BK_BUTTON_MOVE + BK_ARROW_DOWN, BK_KEY_S, BK_NO_BUTTON},
    {BK_BUTTON_LOOK + BK_ARROW_LEFT, BK_KEY_J, BK_NO_BUTTON},
    {BK_BUTTON_LOOK + BK_ARROW_RIGHT, BK_KEY_L, BK_NO_BUTTON},
    {BK_BUTTON_LOOK + BK_ARROW_UP, BK_KEY_I, BK_NO_BUTTON},
    {BK_BUTTON_LOOK + BK_ARROW_DOWN, BK_KEY_K, BK_NO_BUTTON},
    {BK_BUTTON_ACTION + 0, BK_KEY_Z, BK_PAD_A},
    {BK_BUTTON_ACTION + 1, BK_KEY_X, BK_PAD_B},
    {BK_BUTTON_ACTION + 2, BK_KEY_C, BK_PAD_X},
    {BK_BUTTON_ACTION + 3, BK_KEY_V, BK_PAD_Y},
    {BK_BUTTON_ACTION + 4, BK_KEY_B, BK_PAD_LEFTSHOULDER},
    {BK_BUTTON_ACTION + 5, BK_KEY_N, BK_PAD_RIGHTSHOULDER},
    {BK_BUTTON_ACTION + 6, BK_KEY_M, BK_PAD_RIGHTSTICK},
    {BK_BUTTON_NUMBER + 0, BK_KEY_1, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 1, BK_KEY_2, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 2, BK_KEY_3, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 3, BK_KEY_4, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 4, BK_KEY_5, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 5, BK_KEY_6, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 6, BK_KEY_7, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 7, BK_KEY_8, BK_NO_BUTTON},
    {BK_BUTTON_NUMBER + 8, BK_KEY_9, BK_NO_BUTTON},
    {BK_BUTTON_SHOULDER + BK_SHOULDER_L1, BK_KEY_Q, BK_PAD_LEFTSHOULDER},
    {BK_BUTTON_SHOULDER + BK_SHOULDER_R1, BK_KEY_E, BK_PAD_RIGHTSHOULDER},
    {BK_BUTTON_SHOULDER + BK_SHOULDER_L2, BK_KEY_F, BK_NO_BUTTON},
    {BK_BUTTON_SHOULDER + BK_SHOULDER_R2, BK_KEY_G, BK_NO_BUTTON},
    {BK_BUTTON_SLOW, BK_KEY_LSHIFT, BK_PAD_LEFTSTICK},
    {BK_BUTTON_SLOW, BK_KEY_RSHIFT, BK_NO_BUTTON},
};
enum { SOURCES = sizeof sources / sizeof *sources };
_Static_assert(SOURCES <= 64, "`held` has a bit for each");

const bk_button_source *bk_source_of(int button) {
    const bk_button_source *source = sources;
    while (source->button != button) source++;
    return source;
}

static void set_source(bk_controls *controls, int source, bool on_pad, bool down) {
    uint64_t *held = &controls->held[on_pad];
    uint64_t bit = (uint64_t)1 << source;
    if (down && !(*held & bit)) controls->pressed |= 1U << sources[source].button;
    *held = down ? *held | bit : *held & ~bit;
}

void bk_controls_key(bk_controls *controls, bk_keycode key, bool down) {
    for (int i = 0; i < SOURCES; i++) {
        if (sources[i].key == key) set_source(controls, i, false, down);
    }
}

void bk_controls_pad(bk_controls *controls, bk_pad_button button, bool down) {
    for (int i = 0; i < SOURCES && button != BK_NO_BUTTON; i++) {
        if (sources[i].pad == button) set_source(controls, i, true, down);
    }
}

static const float *stick_of(const bk_controls *controls, int button) {
    const float *stick = &controls->axes[button == BK_BUTTON_LOOK ? BK_RIGHT_STICK : BK_LEFT_STICK];
    return hypotf(stick[0], stick[1]) > BK_DEAD_ZONE ? stick : NULL;
}

uint32_t bk_buttons_down(const bk_controls *controls) {
    uint32_t down = controls->pressed;
    for (int i = 0; i < SOURCES; i++) {
        if ((controls->held[0] | controls->held[1]) >> i & 1) down |= 1U << sources[i].button;
    }
    for (int i = 0; i < 2; i++) {
        if (controls->axes[BK_TRIGGERS + i] > BK_DEAD_ZONE)
            down |= 1U << (BK_BUTTON_SHOULDER + BK_SHOULDER_L2 + i);
    }
    for (int first = BK_BUTTON_MOVE; first <= BK_BUTTON_LOOK;
         first += BK_BUTTON_LOOK - BK_BUTTON_MOVE) {
        const float *stick = stick_of(controls, first);
        for (int axis = 0; stick && axis < 2; axis++) {
            if (fabsf(stick[axis]) < hypotf(stick[0], stick[1]) * 0.4F) continue;
            down |= 1U << (first + axis * 2 + (stick[axis] > 0));
        }
    }
    return down;
}

void bk_read_direction(const bk_controls *controls, int first, float direction[2]) {
    uint32_t down = bk_buttons_down(controls);
    const float *stick = stick_of(controls, first);
    for (int axis = 0; axis < 2; axis++) {
        uint32_t pair = down >> (first + axis * 2);
        direction[axis] = stick ? stick[axis] : (float)(pair >> 1 & 1) - (float)(pair & 1);
    }
    float scale =
        (down >> BK_BUTTON_SLOW & 1 ? 0.4F : 1) / fmaxf(hypotf(direction[0], direction[1]), 1);
    for (int axis = 0; axis < 2; axis++) direction[axis] *= scale;
}
