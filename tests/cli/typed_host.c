/* A host that knows golem.boss only through the header that `bosskit build` writes. */
#include "golem.h"

#include <stdio.h>

static uint32_t memory[GOLEM_MEMORY_SIZE / sizeof(uint32_t)];

static void react(const bk_fight *fight, const bk_event *event) {
    switch (event->id) {
    case GOLEM_EVENT_ROAR: {
        const golem_roar_event *roar = golem_as_roar(event);
        printf("%s %d %d\n", bk_text(fight, roar->words), roar->mood.which == GOLEM_MOOD_ANGRY,
               roar->mood.as_angry.since);
        break;
    }
    default: break;
    }
}

int main(void) {
    static bk_def def;
    def.image = golem_image;
    def.image_size = sizeof golem_image;
    def.memory = memory;
    def.memory_size = sizeof memory;
    bk_fight fight;
    if (bk_init(&fight, &def) != BK_OK || bk_memory_size(&def) != sizeof memory) return 1;

    golem_vec2 player = {BK_NUM(0), BK_NUM(-1)};
    golem_golem_hit_message blow = {3};
    if (golem_set_rank(&fight, BK_NUM(2)) || golem_set_player(&fight, player)) return 1;
    while (golem_post_golem_hit(&fight, BK_NO_ACTOR, blow) == BK_OK && bk_step(&fight) == BK_OK)
        for (bk_event event; bk_next_event(&fight, &event);) react(&fight, &event);

    bk_bullets crumbs = bk_get_bullets(&fight, 0);
    printf("won %d on frame %u, speed %d\n", bk_ending(&fight) == GOLEM_ENDING_WON,
           (unsigned)bk_frame(&fight), crumbs.speed[0] / BK_NUM(1));
    return 0;
}
