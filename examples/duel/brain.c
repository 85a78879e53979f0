/* Names are looked up as they are needed, since a reload may change their ids. */
#include "brain.h"

static void set(bk_fight *fight, bk_actor actor, const char *input, const int32_t *values,
                uint32_t count) {
    bk_set(fight, actor, bk_find(fight, BK_VARIABLE, input), values, count);
}

static void post(bk_fight *fight, bk_actor actor, const char *message, const int32_t *field) {
    bk_post(fight, actor, bk_find(fight, BK_MESSAGE, message), field, field ? 1 : 0);
}

static void end_clip(bk_fight *fight, bk_actor actor, bk_call_id call) {
    bk_end_call(fight, actor, bk_find(fight, BK_MESSAGE, "animate.done"), call, NULL, 0);
}

static void report(bk_fight *fight, bk_actor actor, const fighter *knight) {
    set(fight, actor, "Knight.at", (int32_t[]){BK_NUM(knight->x), BK_NUM(knight->y)}, 2);
    if (knight->reached_cue) post(fight, actor, "cue", NULL);
    if (knight->clip_ended) end_clip(fight, actor, knight->ticket);
    if (knight->hurt > 0) {
        post(fight, actor, "hit", &(int32_t){knight->hurt});
        bk_pause(fight, actor, HIT_STOP);
    }
}

static void obey(const bk_fight *fight, const bk_event *event, fighter *knight) {
    if (event->id == bk_find(fight, BK_EVENT, "animate") && event->count == 1) {
        play_clip(knight, (clip_id)event->values[0]);
        knight->old_ticket = knight->ticket;
        knight->ticket = bk_event_call(fight, event);
    } else if (event->id == bk_find(fight, BK_EVENT, "animate.cancel")) {
        play_clip(knight, CLIP_IDLE);
    } else if (event->id == bk_find(fight, BK_EVENT, "blade_out") && event->count == 2) {
        knight->reach = event->values[0];
        knight->damage = event->values[1];
    } else if (event->id == bk_find(fight, BK_EVENT, "blade_in")) {
        knight->reach = 0;
    }
}

bk_status think(bk_live *script, game *world) {
    bk_fight *fight = bk_live_fight(script);
    const fighter *hero = &world->hero;
    set(fight, BK_NO_ACTOR, "player", (int32_t[]){BK_NUM(hero->x), BK_NUM(hero->y)}, 2);
    set(fight, BK_NO_ACTOR, "player_hp", &(int32_t){hero->hp}, 1);

    bk_id kind = bk_find(fight, BK_ACTOR_KIND, "Knight");
    bk_actor actors[KNIGHTS];
    for (int i = 0; i < KNIGHTS; i++) {
        actors[i] = bk_next_actor(fight, kind, i > 0 ? actors[i - 1] : BK_NO_ACTOR);
        if (actors[i] == BK_NO_ACTOR) bk_spawn(fight, kind, &actors[i]);
        report(fight, actors[i], &world->knights[i]);
        if (world->sloppy && world->knights[i].clip_frame == 5) {
            end_clip(fight, actors[i], world->knights[i].old_ticket);
        }
    }
    bk_status status = bk_live_step(script);
    for (bk_event event; bk_next_event(fight, &event);) {
        for (int i = 0; i < KNIGHTS; i++) {
            if (event.actor == actors[i]) obey(fight, &event, &world->knights[i]);
        }
    }
    return status;
}
