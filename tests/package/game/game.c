/* The smallest game: it hits the golem on every tenth frame. */
#include "golem.h"

#include <stdio.h>

static uint32_t memory[GOLEM_MEMORY_SIZE / sizeof(uint32_t)];

int main(void) {
    bk_def def = {.image = golem_image,
                  .image_size = sizeof golem_image,
                  .memory = memory,
                  .memory_size = sizeof memory};
    bk_fight fight;
    bk_status status = bk_init(&fight, &def);
    int shaking = 0;

    while (status == BK_OK) {
        golem_set_player(&fight, (golem_vec2){BK_NUM(200), BK_NUM(560)});
        if (bk_frame(&fight) % 10 == 9)
            golem_post_golem_hit(&fight, BK_NO_ACTOR, (golem_golem_hit_message){.damage = 50});
        status = bk_step(&fight);
        for (bk_event event; bk_next_event(&fight, &event);)
            if (event.id == GOLEM_EVENT_SHAKE) shaking += golem_as_shake(&event)->strength;
    }

    printf("%s: shaken by %d\n", bk_status_text(status), shaking);
    return bk_ending(&fight) == GOLEM_ENDING_WON ? 0 : 1;
}
