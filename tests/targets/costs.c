/* Times each job of costs.boss on a Mega Drive, through the debug registers that BlastEm has. */
#include "costs.h"

enum { DEBUG_CHARACTER = 0x9E00, DEBUG_TIMER_START = 0x9FC0, DEBUG_TIMER_STOP = 0x9F00 };
enum { FIRST_CROWDED_JOB = 10, JOBS = 13 };

static void tell_emulator(uint16_t word) {
    *(volatile uint16_t *)0xC00004 = word; // NOLINT(performance-no-int-to-ptr): the VDP's port
}

static void say_line(const char *text) {
    do tell_emulator((uint16_t)(DEBUG_CHARACTER | *text));
    while (*text++);
}

int main(void) {
    static uint32_t world[COSTS_MEMORY_SIZE / sizeof(uint32_t)];
    static bk_fight fight;
    const bk_def def = {.image = costs_image,
                        .image_size = sizeof costs_image,
                        .memory = world,
                        .memory_size = sizeof world};
    tell_emulator(0x8104); /* Mega Drive mode, without which the debug registers are not there */
    for (int32_t job = 0; job < JOBS; job++) {
        if (bk_init(&fight, &def) != BK_OK) return 1;
        costs_set_job(&fight, job);
        costs_set_crowd(&fight, job >= FIRST_CROWDED_JOB);
        bk_step(&fight);
        tell_emulator(DEBUG_TIMER_START);
        bk_step(&fight);
        tell_emulator(DEBUG_TIMER_STOP);
        bk_event event;
        if (!bk_next_event(&fight, &event)) return 1;
        say_line(bk_text(&fight, costs_as_did(&event)->what));
    }
    return 0;
}
