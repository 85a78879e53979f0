/* The keys and gamepad buttons that mean something to a deck. */
#ifndef BK_DECK_KEYS_H
#define BK_DECK_KEYS_H

/* A key is a place on the keyboard, so that clusters such as WASD hold in every layout. Each has
 * its USB usage id, which is also SDL's scancode, and the code that a browser gives it. */
/* clang-format off */
#define BK_KEYS(KEY) \
    KEY(A, 4, "KeyA") KEY(B, 5, "KeyB") KEY(C, 6, "KeyC") KEY(D, 7, "KeyD") KEY(E, 8, "KeyE") \
    KEY(F, 9, "KeyF") KEY(G, 10, "KeyG") KEY(H, 11, "KeyH") KEY(I, 12, "KeyI") KEY(J, 13, "KeyJ") \
    KEY(K, 14, "KeyK") KEY(L, 15, "KeyL") KEY(M, 16, "KeyM") KEY(N, 17, "KeyN") KEY(P, 19, "KeyP") \
    KEY(Q, 20, "KeyQ") KEY(R, 21, "KeyR") KEY(S, 22, "KeyS") KEY(T, 23, "KeyT") KEY(U, 24, "KeyU") \
    KEY(V, 25, "KeyV") KEY(W, 26, "KeyW") KEY(X, 27, "KeyX") KEY(Z, 29, "KeyZ") \
    KEY(1, 30, "Digit1") KEY(2, 31, "Digit2") KEY(3, 32, "Digit3") KEY(4, 33, "Digit4") \
    KEY(5, 34, "Digit5") KEY(6, 35, "Digit6") KEY(7, 36, "Digit7") KEY(8, 37, "Digit8") \
    KEY(9, 38, "Digit9") \
    KEY(RETURN, 40, "Enter") KEY(ESCAPE, 41, "Escape") KEY(TAB, 43, "Tab") KEY(SPACE, 44, "Space") \
    KEY(MINUS, 45, "Minus") KEY(EQUALS, 46, "Equal") KEY(LEFTBRACKET, 47, "BracketLeft") \
    KEY(RIGHTBRACKET, 48, "BracketRight") KEY(BACKSLASH, 49, "Backslash") \
    KEY(COMMA, 54, "Comma") KEY(PERIOD, 55, "Period") KEY(F1, 58, "F1") KEY(F5, 62, "F5") \
    KEY(HOME, 74, "Home") KEY(END, 77, "End") \
    KEY(RIGHT, 79, "ArrowRight") KEY(LEFT, 80, "ArrowLeft") KEY(DOWN, 81, "ArrowDown") \
    KEY(UP, 82, "ArrowUp") KEY(LSHIFT, 225, "ShiftLeft") KEY(RSHIFT, 229, "ShiftRight")
/* clang-format on */

typedef enum bk_keycode {
    BK_NO_KEY,
#define BK_NUMBER_KEY(name, usage, code) BK_KEY_##name = (usage),
    BK_KEYS(BK_NUMBER_KEY)
#undef BK_NUMBER_KEY
} bk_keycode;

/* Both of these are in SDL's order. */
typedef enum bk_pad_button {
    BK_NO_BUTTON = -1,
    BK_PAD_A,
    BK_PAD_B,
    BK_PAD_X,
    BK_PAD_Y,
    BK_PAD_BACK,
    BK_PAD_GUIDE,
    BK_PAD_START,
    BK_PAD_LEFTSTICK,
    BK_PAD_RIGHTSTICK,
    BK_PAD_LEFTSHOULDER,
    BK_PAD_RIGHTSHOULDER,
    BK_PAD_UP,
    BK_PAD_DOWN,
    BK_PAD_LEFT,
    BK_PAD_RIGHT
} bk_pad_button;

enum { BK_LEFT_STICK = 0, BK_RIGHT_STICK = 2, BK_TRIGGERS = 4, BK_PAD_AXES = 6 };

#endif
