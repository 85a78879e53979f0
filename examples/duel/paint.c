#include "paint.h"

#include <math.h>

typedef SDL_FPoint point;

static const SDL_Color steel = {225, 232, 245, 255};
static const SDL_Color stone = {30, 24, 48, 255};

/* Corners in order round the edge; the first two take `near` and the others `far`. */
static void quad(SDL_Renderer *screen, const point at[4], SDL_Color near, SDL_Color far) {
    static const int triangles[] = {0, 1, 2, 0, 2, 3};
    SDL_Vertex corners[4];
    for (int i = 0; i < 4; i++) corners[i] = (SDL_Vertex){at[i], i < 2 ? near : far, {0, 0}};
    SDL_RenderGeometry(screen, NULL, corners, 4, triangles, 6);
}

static void box(SDL_Renderer *screen, float x, float y, float width, float height, SDL_Color top,
                SDL_Color bottom) {
    point corners[] = {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
    quad(screen, corners, top, bottom);
}

/* A limb or a blade, which tapers from one half-width to another. */
static void limb(SDL_Renderer *screen, point from, point to, float wide, float narrow,
                 SDL_Color colour) {
    float length = hypotf(to.x - from.x, to.y - from.y);
    point side = {(from.y - to.y) / length, (to.x - from.x) / length};
    point corners[] = {{from.x + side.x * wide, from.y + side.y * wide},
                       {from.x - side.x * wide, from.y - side.y * wide},
                       {to.x - side.x * narrow, to.y - side.y * narrow},
                       {to.x + side.x * narrow, to.y + side.y * narrow}};
    quad(screen, corners, colour, colour);
}

static point reach_from(point from, float facing, float degrees, float length) {
    float radians = degrees * 0.0174533F;
    return (point){from.x + facing * length * cosf(radians), from.y - length * sinf(radians)};
}

static float blend(float from, float to, int done, int total) {
    return total > 0 ? from + (to - from) * fminf((float)done / (float)total, 1) : to;
}

static float sword_angle(const fighter *who) {
    const clip *playing = &clips[who->clip];
    int frame = who->clip_frame;
    const int *cues = playing->cues;
    if (frame < cues[0]) return blend(35, playing->sword[0], frame * 2, cues[0]);
    if (frame < cues[1]) {
        return blend(playing->sword[0], playing->sword[1], frame - cues[0], cues[1] - cues[0]);
    }
    return blend(playing->sword[1], playing->sword[2], frame - cues[1], playing->frames - cues[1]);
}

static void paint_fighter(SDL_Renderer *screen, const fighter *who, SDL_Color cloth, float size) {
    float facing = who->facing;
    float fallen = who->clip == CLIP_FALL ? blend(0, 1, who->clip_frame, 30) : 0;
    float upright = who->clip == CLIP_REEL ? 112 : 86 + 90 * fallen;
    SDL_Color armour = who->frozen > 0 ? steel : (SDL_Color){118, 126, 156, 255};
    point hip = {who->x, who->y - size * (40 - 31 * fallen)};
    point neck = reach_from(hip, facing, upright, size * 38);
    point crown = reach_from(hip, facing, upright, size * 58);
    point eyes = reach_from(hip, facing, upright, size * 50);
    float angle = sword_angle(who);
    point hand = reach_from(neck, facing, angle - 45, size * 24);

    box(screen, who->x - 26, FLOOR, 52, 6, (SDL_Color){0, 0, 0, 110}, (SDL_Color){0, 0, 0, 0});
    limb(screen, neck, reach_from(neck, facing, upright + 156, size * 62), 5, 15, cloth);
    for (int leg = -1; leg <= 1; leg += 2) {
        float swing = (float)leg * (9 + 9 * sinf(who->stride / 12)) + facing * 38 * fallen;
        limb(screen, hip, (point){who->x + swing, who->y}, size * 7, size * 4, armour);
    }
    limb(screen, neck, hip, size * 13, size * 9, cloth);
    limb(screen, neck, crown, size * 9, size * 8, armour);
    limb(screen, eyes, reach_from(eyes, facing, upright - 90, size * 9), 1.5F, 1.5F, stone);
    limb(screen, crown, reach_from(crown, facing, upright + 70, size * 20), 4, 1, cloth);
    if (who->reach > 0) {
        point arc[] = {hand, reach_from(hand, facing, angle, (float)who->reach - 15),
                       reach_from(hand, facing, angle + 35, (float)who->reach - 15), hand};
        quad(screen, arc, (SDL_Color){255, 240, 200, 170}, (SDL_Color){255, 240, 200, 0});
    }
    limb(screen, neck, hand, size * 5, size * 4, armour);
    limb(screen, hand, reach_from(hand, facing, angle, size * 58), 3.5F, 1, steel);
}

static void paint_health(SDL_Renderer *screen, float x, float y, int hp, int full,
                         SDL_Color colour) {
    box(screen, x - 2, y - 2, 244, 14, stone, stone);
    box(screen, x, y, 240 * (float)hp / (float)full, 10, colour, colour);
}

static void paint_courtyard(SDL_Renderer *screen) {
    static const SDL_Color far_stone = {74, 48, 84, 255};
    box(screen, 0, 0, SCREEN_WIDTH, FLOOR, (SDL_Color){26, 22, 64, 255},
        (SDL_Color){238, 134, 96, 255});
    for (int tower = 0; tower < 7; tower++) {
        float x = 40 + 146 * (float)tower;
        float top = 190 + (float)(tower * 53 % 110);
        limb(screen, (point){x, FLOOR}, (point){x, top}, 30, 26, far_stone);
        limb(screen, (point){x, top}, (point){x, top - 64}, 36, 0, far_stone);
    }
    box(screen, 0, 370, SCREEN_WIDTH, 70, stone, stone);
    for (int x = 0; x < SCREEN_WIDTH; x += 48) box(screen, (float)x, 352, 28, 18, stone, stone);
    box(screen, 0, FLOOR, SCREEN_WIDTH, SCREEN_HEIGHT - FLOOR, (SDL_Color){84, 66, 88, 255}, stone);
}

void paint_game(SDL_Renderer *screen, const game *world) {
    static const SDL_Color hero_cloth = {64, 190, 200, 255};
    static const SDL_Color knight_cloth[KNIGHTS] = {{208, 56, 72, 255}, {232, 176, 60, 255}};
    SDL_SetRenderDrawBlendMode(screen, SDL_BLENDMODE_BLEND);
    SDL_RenderClear(screen);
    paint_courtyard(screen);
    for (int i = 0; i < KNIGHTS; i++) {
        paint_fighter(screen, &world->knights[i], knight_cloth[i], 1.25F);
        paint_health(screen, 690, 26 + 22 * (float)i, world->knights[i].hp, KNIGHT_HP,
                     knight_cloth[i]);
    }
    paint_fighter(screen, &world->hero, hero_cloth, 1);
    paint_health(screen, 30, 26, world->hero.hp, HERO_HP, hero_cloth);
    SDL_RenderPresent(screen);
}
