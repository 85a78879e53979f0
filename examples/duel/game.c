#include "game.h"

#include <math.h>

const clip clips[] = {
    [CLIP_ADVANCE] = {36, {0, 0}, {0, 0, 2.2F}, {35, 35, 35}, 0},
    [CLIP_RETREAT] = {26, {0, 0}, {0, 0, -2.6F}, {35, 35, 35}, 0},
    [CLIP_SLASH] = {62, {30, 37}, {0, 3, 0}, {135, -25, 35}, 0},
    [CLIP_THRUST] = {64, {28, 38}, {-0.6F, 9, 0}, {2, 0, 35}, 0},
    [CLIP_LEAP] = {76, {34, 44}, {4.5F, 4.5F, 0}, {150, -35, 35}, 15},
    [CLIP_REEL] = {48, {10, 30}, {-3, 0, 0}, {-50, -60, 35}, 0},
    [CLIP_FALL] = {60, {12, 40}, {-2.5F, 0, 0}, {80, -10, -10}, 5},
    [CLIP_SWING] = {22, {5, 11}, {0, 1.5F, 0}, {120, -20, 35}, 0},
    [CLIP_IDLE] = {0, {0, 0}, {0, 0, 0}, {35, 35, 35}, 0},
};

static const float gravity = 0.7F;
static const float half_body = 16;
static const float wall = 40;

game new_game(void) {
    fighter knight = {.y = FLOOR, .facing = 1, .clip = CLIP_IDLE, .hp = KNIGHT_HP};
    game world = {.hero = knight, .knights = {knight, knight}};
    world.hero.x = SCREEN_WIDTH / 2.0F;
    world.hero.hp = HERO_HP;
    world.knights[0].x = 120;
    world.knights[1].x = SCREEN_WIDTH - 60;
    return world;
}

void play_clip(fighter *who, clip_id id) {
    who->clip = id < CLIP_IDLE ? id : CLIP_IDLE;
    who->clip_frame = 0;
}

static void walk(fighter *who, float speed) {
    who->x = fminf(fmaxf(who->x + speed, wall), SCREEN_WIDTH - wall);
    who->stride += speed;
}

static void animate(fighter *who) {
    const clip *playing = &clips[who->clip];
    if (who->clip_frame == 0 && playing->jump > 0) who->rise = playing->jump;
    int frame = ++who->clip_frame;
    int part = (frame > playing->cues[0]) + (frame > playing->cues[1]);
    walk(who, playing->speeds[part] * who->facing);
    who->reached_cue = frame == playing->cues[0] || frame == playing->cues[1];
    who->clip_ended = frame == playing->frames;
    if (who->clip_ended && who->clip != CLIP_FALL) play_clip(who, CLIP_IDLE);
}

/* Returns false during hit stop. */
static bool move(fighter *who) {
    who->reached_cue = who->clip_ended = false;
    who->hurt = 0;
    if (who->frozen > 0) {
        who->frozen--;
        return false;
    }
    if (who->clip != CLIP_IDLE && who->clip_frame < clips[who->clip].frames) animate(who);
    who->y = fminf(who->y - who->rise, FLOOR);
    who->rise = who->y < FLOOR ? who->rise - gravity : 0;
    return true;
}

static void control_hero(fighter *hero, unsigned keys) {
    if (hero->reached_cue) {
        hero->reach = hero->clip_frame == clips[CLIP_SWING].cues[0] ? 85 : 0;
        hero->damage = 6;
    }
    if (hero->clip != CLIP_IDLE) return;
    int way = ((keys & KEY_RIGHT) != 0) - ((keys & KEY_LEFT) != 0);
    if (way != 0) hero->facing = (float)way;
    walk(hero, 4.5F * (float)way);
    if ((keys & KEY_JUMP) && hero->y >= FLOOR) hero->rise = 14;
    if (keys & KEY_SWING) play_clip(hero, CLIP_SWING);
}

/* A blade hits once a swing, and freezes the victim. */
static void strike(fighter *attacker, fighter *victim) {
    float ahead = (victim->x - attacker->x) * attacker->facing;
    if (attacker->reach == 0 || victim->hp == 0 || fabsf(victim->y - attacker->y) > 80) return;
    if (ahead < -half_body || ahead > (float)attacker->reach + half_body) return;
    victim->hurt = attacker->damage;
    victim->hp = victim->hp > attacker->damage ? victim->hp - attacker->damage : 0;
    victim->frozen = HIT_STOP;
    attacker->reach = 0;
}

void step_game(game *world, unsigned keys) {
    fighter *hero = &world->hero;
    if (move(hero)) control_hero(hero, keys);
    for (fighter *knight = world->knights; knight < world->knights + KNIGHTS; knight++) {
        if (knight->clip == CLIP_IDLE) knight->facing = hero->x < knight->x ? -1 : 1;
        if (move(knight)) strike(knight, hero);
        strike(hero, knight);
        if (knight->hurt > 0) hero->frozen = HIT_STOP;
    }
}

unsigned demo_keys(const game *world) {
    const fighter *hero = &world->hero;
    float nearest = SCREEN_WIDTH;
    for (const fighter *knight = world->knights; knight < world->knights + KNIGHTS; knight++) {
        float gap = knight->x - hero->x;
        if (knight->hp > 0 && fabsf(gap) < fabsf(nearest)) nearest = gap;
    }
    if (fabsf(nearest) < 90 && nearest * hero->facing >= 0) return KEY_SWING;
    return nearest < 0 ? KEY_LEFT : KEY_RIGHT;
}
