/* Plays the tape with the AVX-512 kernel on a bare machine, and reports through the port that Bochs
 * copies to its output. */
#include "tape.h"

static void say(const char *text) {
    for (; *text; text++) __asm__ volatile("outb %0, $0xE9" : : "a"(*text));
}

int main(void) {
    static uint32_t spare[1 << 16];
    tape_result result = play_tape(BK_KERNEL_AVX512, bk_step, spare, sizeof spare);
    say(result.problem ? "\nfailed: " : result.hashes ? "\nok: " : "\nno hashes: ");
    say(recorded.name);
    say(" with the avx512 kernel in Bochs");
    if (result.problem) say(": "), say(result.problem);
    say("\n");
    return 0;
}
