#include "deck/shortcuts.h"

#include <stddef.h>

const bk_shortcut bk_shortcuts[] = {
    {BK_DO_PAUSE_OR_PLAY, BK_KEY_SPACE, .pad = BK_PAD_START, .help = "pause or play"},
    {BK_DO_STEP_BACK, BK_KEY_COMMA, .repeats = true, .help = "a frame back"},
    {BK_DO_STEP, BK_KEY_PERIOD, .repeats = true, .help = "a frame on"},
    {BK_DO_SECOND_BACK, BK_KEY_COMMA, true, true, BK_PAD_BACK, "a second back"},
    {BK_DO_SECOND, BK_KEY_PERIOD, true, true, .help = "a second on"},
    {BK_DO_NEXT_PHASE, BK_KEY_P, .help = "next phase"},
    {BK_DO_LAST_PHASE, BK_KEY_P, true, .help = "back a phase"},
    {BK_DO_GO_TO_START, BK_KEY_HOME, .help = "first frame"},
    {BK_DO_GO_TO_END, BK_KEY_END, .help = "last frame"},
    {BK_DO_SLOWER, BK_KEY_MINUS, .help = "slower"},
    {BK_DO_FASTER, BK_KEY_EQUALS, .help = "faster"},
    {BK_DO_TAKE_OVER, BK_KEY_RETURN, .help = "take over from a bot or replay"},
    {BK_DO_RESTART, BK_KEY_R, .help = "start again"},
    {BK_DO_RELOAD, BK_KEY_F5, .help = "reload (saving does it too)"},
    {BK_DO_HIT_SHAPES, BK_KEY_H, .help = "hit shapes"},
    {BK_DO_TRAILS, BK_KEY_T, .help = "bullet trails"},
    {BK_DO_LOOP_START, BK_KEY_LEFTBRACKET, .help = "loop from here"},
    {BK_DO_LOOP_END, BK_KEY_RIGHTBRACKET, .help = "loop up to here"},
    {BK_DO_NO_LOOP, BK_KEY_BACKSLASH, .help = "stop looping"},
    {BK_DO_PANELS, BK_KEY_TAB, .help = "hide or show the panels"},
    {BK_DO_MUTE, BK_KEY_U, .help = "sound off or on"},
    {BK_DO_HELP, BK_KEY_F1, .help = "this help"},
    {BK_DO_QUIT, BK_KEY_ESCAPE, .help = "quit"},
    {BK_DO_NOTHING, BK_NO_KEY, .help = NULL},
};

bk_action bk_action_of_key(bk_keycode key, bool shifted, bool repeated) {
    bk_action action = BK_DO_NOTHING;
    for (const bk_shortcut *shortcut = bk_shortcuts; shortcut->action; shortcut++) {
        if (shortcut->key != key || (shortcut->shifted && !shifted)) continue;
        if (shortcut->repeats || !repeated) action = shortcut->action;
    }
    return action;
}

bk_action bk_action_of_button(bk_pad_button button) {
    for (const bk_shortcut *shortcut = bk_shortcuts; shortcut->action; shortcut++) {
        if (shortcut->pad != 0 && shortcut->pad == button) return shortcut->action;
    }
    return BK_DO_NOTHING;
}
