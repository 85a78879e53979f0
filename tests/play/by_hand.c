/* The example fights can be won with the keyboard alone, changing keys as slowly as a person. */
#include "rig.h"

#include "playback/files/load.h"

#include <math.h>

enum { REACTION_FRAMES = 8, MOST_FRAMES = 60000 };

static void play_to_a_win(test_rig *rig, const char *path, void (*press_keys)(test_rig *)) {
    rig_open(rig, path, (bk_session_def){0});
    const bk_fight *fight = &rig->session->fight;
    rig_play(rig, 2);
    while (bk_get_status(fight) == BK_OK && rig->session->frame < MOST_FRAMES) {
        press_keys(rig);
        rig_play(rig, REACTION_FRAMES);
    }
    assert_string_equal(bk_symbol_name(rig->program, bk_ending(fight)), "won");
}

/* How bad it would be to keep going one way: bullets met soon, and straying from under the boss. */
static float cheese_risk(const test_rig *rig, int right, int down) {
    const bk_fight *fight = &rig->session->fight;
    float x = (float)rig_word(rig, "Player.pos", 0) / 65536;
    float y = (float)rig_word(rig, "Player.pos", 1) / 65536;
    float pace = right && down ? 1.414F : 2;
    float way[2] = {(float)right * pace, (float)down * pace};
    float risk = hypotf(x + way[0] * REACTION_FRAMES - 160, y + way[1] * REACTION_FRAMES - 170);
    for (uint32_t kind = 0; kind < bk_bullet_kinds(fight); kind++) {
        bk_bullets bullets = bk_get_bullets(fight, kind);
        if (bullets.kind == bk_find(fight, BK_BULLET_KIND, "Shot")) continue;
        for (uint32_t i = 0; i < bullets.count; i++) {
            float heading = (float)bullets.angle[i] * 0x1p-32F * 6.2832F;
            float speed = (float)bullets.speed[i] / 65536;
            for (int ahead = 1; ahead < 20; ahead++) {
                float frames = (float)ahead;
                float gap_x = (float)bullets.x[i] / 65536 + cosf(heading) * speed * frames -
                              SDL_clamp(x + way[0] * frames, 8, 312);
                float gap_y = (float)bullets.y[i] / 65536 + sinf(heading) * speed * frames -
                              SDL_clamp(y + way[1] * frames, 8, 216);
                if (hypotf(gap_x, gap_y) < 12) risk += 4000 / frames;
            }
        }
    }
    return risk;
}

static void dodge_and_shoot(test_rig *rig) {
    int best = 0;
    for (int way = 1; way < 9; way++) {
        float risk = cheese_risk(rig, way % 3 - 1, way / 3 - 1);
        if (risk < cheese_risk(rig, best % 3 - 1, best / 3 - 1)) best = way;
    }
    rig_key(rig, SDL_SCANCODE_LEFT, best % 3 == 0);
    rig_key(rig, SDL_SCANCODE_RIGHT, best % 3 == 2);
    rig_key(rig, SDL_SCANCODE_UP, best / 3 == 0);
    rig_key(rig, SDL_SCANCODE_DOWN, best / 3 == 2);
    rig_key(rig, SDL_SCANCODE_Z, true);
}

static void charge_heal_and_drain(test_rig *rig) {
    rig_key(rig, SDL_SCANCODE_UP, true);
    rig_key(rig, SDL_SCANCODE_Z, true);
    rig_key(rig, SDL_SCANCODE_C, rig_word(rig, "Player.hp", 0) < 1300);
    rig_tap(rig, SDL_SCANCODE_V);
}

static void cheese_can_be_won(void **state) {
    play_to_a_win(*state, "examples/cheese/cheese.boss", dodge_and_shoot);
}

static void skeith_can_be_won(void **state) {
    play_to_a_win(*state, "examples/skeith/skeith.boss", charge_heal_and_drain);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(cheese_can_be_won), RIG_TEST(skeith_can_be_won)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
