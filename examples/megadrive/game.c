/* The Cheese on a Mega Drive. All the rules are in the script: this gives it the pad, once a frame,
 * and shows what comes of it. */
#include "cheese.h"
#include "console.h"
#include "view.h"

enum { DIAGONAL = 46341 }; /* 1 / sqrt 2, as a num */

static uint32_t world[CHEESE_MEMORY_SIZE / sizeof(uint32_t)];
static bk_fight fight;

/* For a debugger or a test to watch. */
static volatile uint32_t steps_played, fights_won, fights_lost;

static void give_pad(uint16_t pad) {
    int across = !!(pad & PAD_RIGHT) - !!(pad & PAD_LEFT);
    int down = !!(pad & PAD_DOWN) - !!(pad & PAD_UP);
    int32_t length = across && down ? DIAGONAL : BK_NUM(1);
    cheese_set_move(&fight, (cheese_vec2){across * length, down * length});
    cheese_set_shoot(&fight, (pad & PAD_FIRE) != 0);
}

static bk_status start_fight(uint32_t seed) {
    bk_def def = {.image = cheese_image,
                  .image_size = sizeof cheese_image,
                  .memory = world,
                  .memory_size = sizeof world,
                  .seed = seed};
    bk_status status = bk_init(&fight, &def);
    if (status == BK_OK) status = bk_start(&fight);
    if (status != BK_OK) return status;
    view_new_fight(&fight, (cast){bk_next_actor(&fight, CHEESE_ACTOR_CHEESE, BK_NO_ACTOR),
                                  bk_next_actor(&fight, CHEESE_ACTOR_PLAYER, BK_NO_ACTOR)});
    return BK_OK;
}

static bk_status play_fight(void) {
    bk_status status = BK_OK;
    for (uint16_t held = 0; status == BK_OK; steps_played++) {
        uint16_t pad = read_pad();
        if (pad != held) give_pad(pad); /* an input keeps its value */
        held = pad;
        status = bk_step(&fight);
        for (bk_event event; bk_next_event(&fight, &event);) view_event(&event);
        view_frame(&fight);
    }
    return status;
}

/* Returns the frames that it waited, which is as good a seed as a console has. */
static uint32_t wait_for_start(const bk_fight *shown) {
    uint32_t frames = 0;
    for (; read_pad() & PAD_START; frames++) view_frame(shown);
    for (; !(read_pad() & PAD_START); frames++) view_frame(shown);
    return frames;
}

int main(void) {
    start_console();
    start_view();
    show_banner("THE CHEESE", "PRESS START");
    for (uint32_t seed = wait_for_start(NULL);; seed += wait_for_start(&fight)) {
        show_banner("GET READY", "SHOOT WHEN IT SHOWS ITS FACE");
        if (start_fight(seed) != BK_OK) return 1;
        show_banner("", "");
        if (play_fight() != BK_FINISHED) return 1;
        bool won = bk_ending(&fight) == CHEESE_ENDING_WON;
        ++*(won ? &fights_won : &fights_lost);
        show_banner(won ? "YOU WIN" : "GAME OVER", "PRESS START");
    }
}
