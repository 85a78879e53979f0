/* A game written against this release: the runtime, a typed header and the tools library. */
#include "tour.h"

#include <bosskit/tools.h>
#include <stdio.h>

static void answer(void *context, bk_id id, bk_actor actor, const int32_t *args, int32_t *result) {
    (void)context, (void)id, (void)actor;
    *result = args[0] / 8;
}

static void count_command(void *count, const bk_event *command) {
    *(uint32_t *)count += command->count;
}

static bk_status play(bk_fight *fight, uint32_t frames) {
    bk_status status = BK_OK;
    while (status == BK_OK && bk_frame(fight) < frames) {
        bk_actor ogre = bk_next_actor(fight, TOUR_ACTOR_OGRE, BK_NO_ACTOR);
        const int32_t landed = 3;
        if (bk_frame(fight) % 20 == 19) {
            tour_post_foe_hit(fight, ogre, (tour_foe_hit_message){.damage = 11});
            bk_post(fight, ogre, bk_find(fight, BK_MESSAGE, "leap.done"), &landed, 1);
        }
        status = bk_step(fight);
        for (bk_event event; bk_next_event(fight, &event);) {
            const tour_roar_event *roar = tour_as_roar(&event);
            if (roar)
                printf("%u: %s %d\n", bk_frame(fight), bk_text(fight, roar->words), roar->volume);
        }
    }
    return status;
}

static void use_runtime(void) {
    static uint32_t memory[TOUR_MEMORY_SIZE_WITH_LOOKS / 4];
    static uint32_t snapshot[TOUR_MEMORY_SIZE_WITH_LOOKS / 4];
    bk_def def = {.image = tour_image,
                  .image_size = sizeof tour_image,
                  .memory = memory,
                  .memory_size = sizeof memory,
                  .seed = 7,
                  .looks = true,
                  .hooks = {.answer = answer}};
    bk_fight fight;
    if (bk_init(&fight, &def) != BK_OK) return;
    tour_set_target(&fight, (tour_vec2){BK_NUM(150), BK_NUM(120)});
    play(&fight, 70);

    size_t size = 0;
    uint32_t drawn = 0;
    bk_wait wait;
    bk_snapshot(&fight, snapshot, sizeof snapshot, &size);
    bk_draw(&fight, count_command, &drawn);
    printf("tracks %u\n", bk_get_waits(&fight, &wait, 1));
    printf("waits on %s at line %u\n", wait.on, wait.place.line);
    bk_bullets pellets = bk_get_bullets(&fight, 1);
    printf("drawn %u, pellets %u, near %u\n", drawn, pellets.count,
           bk_hits(&fight, BK_NO_ID, BK_NUM(160), BK_NUM(90), BK_NUM(99)));
    for (int pass = 0; pass < 2; pass++) {
        bk_name ending = {0};
        bk_status status = play(&fight, 1000);
        bk_describe(&fight, bk_ending(&fight), &ending);
        printf("%s %llx\n", status == BK_FINISHED ? ending.name : "no ending",
               (unsigned long long)bk_hash(&fight));
        bk_restore(&fight, snapshot, size);
    }
}

static void use_tools(void) {
    bk_def def = {.seed = 3, .stand_ins = true};
    bk_live_error error;
    bk_live *live = bk_live_open("tour.boss", &def, &error);
    if (live && bk_live_read_save(live, "tour.save", &error)) {
        bk_live_start_bot(live, bk_find(bk_live_fight(live), BK_BOT, "hero"));
        for (int frame = 0; frame < 200; frame++) bk_live_step(live);
        bk_live_rewind(live, 120);
        printf("rewound %llx\n", (unsigned long long)bk_hash(bk_live_fight(live)));
    }
    bk_live_close(live);
}

int main(void) {
    use_runtime();
    use_tools();
    return 0;
}
