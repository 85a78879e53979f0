/* A game on the runtime and a typed header. It plays the same however the two are built. */
#include <stdio.h>

#include "crab.h"

/* Each call is ended as soon as it is heard of, but for the first snap, which is left to be
 * cancelled and is then ended late. */
static void answer(bk_fight *fight, const bk_event *event) {
    bk_call_id call = bk_event_call(fight, event);
    const crab_snap_event *snap = crab_as_snap(event);
    const crab_pinched_event *pinched = crab_as_pinched(event);
    if (pinched) printf("pinched %d %d, call %u\n", pinched->EOF_, pinched->force, call);
    if (event->id == CRAB_EVENT_BOW)
        printf("bow %u: %d\n", call, (int)crab_end_bow(fight, BK_NO_ACTOR, call));
    if (event->id == CRAB_EVENT_SNAP_CANCEL)
        printf("cancelled %u: %d\n", call, (int)crab_end_snap(fight, event->actor, call, 1000));
    if (snap && snap->reach == BK_NUM(2))
        printf("snap %u: %d\n", call, (int)crab_end_snap(fight, event->actor, call, 7));
    if (event->id == CRAB_EVENT_SCAN) {
        crab_scan_done_message found = {{5, 6}};
        printf("scan %u: %d\n", call, (int)crab_end_scan(fight, BK_NO_ACTOR, call, found));
    }
    if (event->id == CRAB_EVENT_CRAB_SCUTTLE) {
        crab_vec2 to = {BK_NUM(80), BK_NUM(60)};
        printf("scuttle %u: %d\n", call, (int)crab_end_crab_scuttle(fight, event->actor, call, to));
    }
}

int main(void) {
    static uint32_t memory[CRAB_MEMORY_SIZE / 4];
    bk_def def = {.image = crab_image,
                  .image_size = sizeof crab_image,
                  .memory = memory,
                  .memory_size = sizeof memory,
                  .seed = 7};
    bk_fight fight;
    bk_status status = bk_init(&fight, &def);
    printf("bk_init = %d\n", (int)status);
    while (status == BK_OK && bk_frame(&fight) < 100) {
        status = bk_step(&fight);
        bk_wait wait;
        if (bk_frame(&fight) == 1 && bk_get_waits(&fight, &wait, 1))
            printf("waits at line %u\n", wait.place.line);
        for (bk_event event; bk_next_event(&fight, &event);) answer(&fight, &event);
    }
    if (status == BK_FINISHED)
        printf("frame %u: %016llx\n", bk_frame(&fight), (unsigned long long)bk_hash(&fight));
    return 0;
}
