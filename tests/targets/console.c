/* Plays the tape on a Mega Drive, and reports through the debug registers that BlastEm has. It
 * times each step, and gives the fewest live bullets that a step began with. */
#include "tape.h"

enum { DEBUG_CHARACTER = 0x9E00, DEBUG_TIMER_START = 0x9FC0, DEBUG_TIMER_STOP = 0x9F00 };

static void tell_emulator(uint16_t word) {
    *(volatile uint16_t *)0xC00004 = word; // NOLINT(performance-no-int-to-ptr): the VDP's port
}

static void say(const char *text) {
    while (*text) tell_emulator((uint16_t)(DEBUG_CHARACTER | *text++));
}

static void say_number(uint32_t number, uint32_t base, int digits) {
    if (number >= base || digits > 1) say_number(number / base, base, digits - 1);
    tell_emulator((uint16_t)(DEBUG_CHARACTER | "0123456789abcdef"[number % base]));
}

static uint32_t fewest_bullets = UINT32_MAX;

static bk_status timed_step(bk_fight *fight) {
    uint32_t bullets = 0;
    for (uint32_t kind = 0; kind < bk_bullet_kinds(fight); kind++)
        bullets += bk_get_bullets(fight, kind).count;
    if (bullets < fewest_bullets) fewest_bullets = bullets;
    tell_emulator(DEBUG_TIMER_START);
    bk_status status = bk_step(fight);
    tell_emulator(DEBUG_TIMER_STOP);
    return status;
}

int main(void) {
    static uint32_t spare[2048];
    tell_emulator(0x8104); /* Mega Drive mode, without which the debug registers are not there */
    tape_result result = play_tape(BK_KERNEL_BEST, timed_step, spare, sizeof spare);
    say(result.problem ? result.problem : "ok");
    say(": ");
    say(recorded.name);
    say(" on 68000: ");
    say_number(result.hashes, 10, 1);
    say(" hashes to frame ");
    say_number(result.frames, 10, 1);
    say(", the last ");
    say_number((uint32_t)(result.hash >> 32), 16, 8);
    say_number((uint32_t)result.hash, 16, 8);
    say("; fewest bullets ");
    say_number(fewest_bullets, 10, 1);
    tell_emulator(DEBUG_CHARACTER);
    return 0;
}
