/* A small shooter around danmaku.boss. It owns the ship and the pickups, and draws the bullets
 * straight from the fight's columns. Arrows move, Shift slows, Z shoots. */
#include "danmaku.h" /* written by `bosskit build` */

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 640, MOST_ITEMS = 1024, ORB = 32 };

typedef struct game {
    bk_fight fight;
    SDL_FPoint ship;
    SDL_FPoint items[MOST_ITEMS];
    int item_count;
    int score;
    SDL_Renderer *screen;
    SDL_Texture *orb;
} game;

static float from_num(int32_t num) {
    return (float)num / 65536;
}

static SDL_FPoint point_of(danmaku_vec2 at) {
    return (SDL_FPoint){from_num(at.x), from_num(at.y)};
}

/* ---- Playing ---- */

static void steer(game *play) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    float speed = keys[SDL_SCANCODE_LSHIFT] ? 1.6F : 4;
    float x = play->ship.x + speed * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
    float y = play->ship.y + speed * (float)(keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP]);
    danmaku_set_player(&play->fight, (danmaku_vec2){BK_NUM(SDL_clamp(x, 10, WIDTH - 10)),
                                                    BK_NUM(SDL_clamp(y, 10, HEIGHT - 10))});
    danmaku_set_shoot(&play->fight, keys[SDL_SCANCODE_Z]);
}

static void react(game *play, const bk_event *event) {
    switch (event->id) {
    case DANMAKU_EVENT_ITEM:
        if (play->item_count == MOST_ITEMS) break;
        play->items[play->item_count++] = point_of(danmaku_as_item(event)->at);
        break;
    case DANMAKU_EVENT_GRAZE: play->score += danmaku_as_graze(event)->count; break;
    case DANMAKU_EVENT_SHOT_DOWN: play->score += 50; break;
    case DANMAKU_EVENT_PHASE_ENTERED:
        puts(bk_text(&play->fight, danmaku_as_phase_entered(event)->title));
        break;
    default: break;
    }
}

static void collect_items(game *play) {
    for (int i = play->item_count - 1; i >= 0; i--) {
        SDL_FPoint *item = &play->items[i];
        SDL_FPoint way = {play->ship.x - item->x, play->ship.y - item->y};
        float gap = hypotf(way.x, way.y);
        if (gap < 12) {
            *item = play->items[--play->item_count];
            play->score += 10;
        } else {
            *item = (SDL_FPoint){item->x + way.x / gap * 9, item->y + way.y / gap * 9};
        }
    }
}

static bk_status step(game *play) {
    bk_status status = bk_step(&play->fight);
    for (bk_event event; bk_next_event(&play->fight, &event);) react(play, &event);
    danmaku_vec2 ship;
    if (danmaku_get_player(&play->fight, &ship) == BK_OK) play->ship = point_of(ship);
    collect_items(play);
    return status;
}

/* ---- Painting ---- */

static SDL_Texture *make_orb(SDL_Renderer *screen) {
    uint32_t texels[ORB][ORB];
    for (int y = 0; y < ORB; y++) {
        for (int x = 0; x < ORB; x++) {
            float out = hypotf((float)x - 15.5F, (float)y - 15.5F) / 16;
            float light = SDL_clamp((1 - out) * 1.7F, 0, 1);
            texels[y][x] = 0xFFFFFF00 | (uint32_t)(light * light * 255);
        }
    }
    SDL_Texture *orb =
        SDL_CreateTexture(screen, SDL_PIXELFORMAT_RGBA8888, SDL_TEXTUREACCESS_STATIC, ORB, ORB);
    SDL_UpdateTexture(orb, NULL, texels, sizeof texels[0]);
    SDL_SetTextureBlendMode(orb, SDL_BLENDMODE_ADD);
    return orb;
}

/* A glow, stretched for `length` from `at`. A small one has a white core. */
static void glow(game *play, SDL_FPoint at, float radius, float length, float degrees,
                 uint32_t rgb) {
    for (int layer = 0; layer < (radius < 10 ? 2 : 1); layer++) {
        float half = layer == 0 ? radius * 2 : radius;
        uint32_t tint = layer == 0 ? rgb : 0xC0C0C0;
        SDL_SetTextureColorMod(play->orb, (Uint8)(tint >> 16), (Uint8)(tint >> 8), (Uint8)tint);
        /* The left half of the orb, its middle column drawn out, and the right half. */
        const SDL_Rect parts[] = {{0, 0, 16, ORB}, {16, 0, 1, ORB}, {16, 0, 16, ORB}};
        const float starts[] = {-half, 0, length, length + half};
        for (int i = 0; i < 3; i++) {
            SDL_FRect to = {at.x + starts[i], at.y - half, starts[i + 1] - starts[i], 2 * half};
            SDL_FPoint pivot = {-starts[i], half};
            if (to.w <= 0) continue;
            SDL_RenderCopyExF(play->screen, play->orb, &parts[i], &to, degrees, &pivot, 0);
        }
    }
}

static uint32_t colour_of(bk_id kind) {
    switch (kind) {
    case DANMAKU_BULLET_SHOT: return 0x204060;
    case DANMAKU_BULLET_EMBER: return 0xFF7020;
    case DANMAKU_BULLET_WISP: return 0x40FF80;
    case DANMAKU_BULLET_BEAM: return 0xFFD040;
    case DANMAKU_BULLET_FLAKE: return 0x50B0FF;
    default: return 0xE050FF;
    }
}

static void paint_bullets(game *play) {
    for (uint32_t kind = 0; kind < bk_bullet_kinds(&play->fight); kind++) {
        bk_bullets bullets = bk_get_bullets(&play->fight, kind);
        for (uint32_t i = 0; i < bullets.count; i++) {
            bool warns = (int32_t)bk_frame(&play->fight) - bullets.born[i] < bullets.warn;
            float degrees = bullets.length > 0 ? (float)bullets.angle[i] * 0x1p-32F * 360 : 0;
            glow(play, (SDL_FPoint){from_num(bullets.x[i]), from_num(bullets.y[i])},
                 warns ? 0.75F : from_num(bullets.radius), from_num(bullets.length), degrees,
                 colour_of(bullets.kind));
        }
    }
}

static void paint_moth(game *play) {
    bk_actor moth = bk_next_actor(&play->fight, DANMAKU_ACTOR_MOTH, BK_NO_ACTOR);
    danmaku_vec2 at;
    int32_t hp = 0;
    int32_t full = 1;
    if (danmaku_get_pos(&play->fight, moth, &at) != BK_OK) return;
    danmaku_get_phased_hp(&play->fight, moth, &hp);
    danmaku_get_phased_max_hp(&play->fight, moth, &full);
    float beat = 12 * sinf((float)bk_frame(&play->fight) / 9);
    const float wings[] = {-20 - beat, 45, 135, 200 + beat};
    for (int i = 0; i < 4; i++) glow(play, point_of(at), 13, i % 3 ? 26 : 48, wings[i], 0x442878);
    glow(play, point_of(at), 6, 18, 90, 0xFF9030);
    glow(play, (SDL_FPoint){16, 14}, 2, 448 * (float)hp / (float)full, 0, 0xFF9030);
}

static void paint_ship(game *play) {
    int32_t lives = 0;
    danmaku_get_pilot_lives(&play->fight,
                            bk_next_actor(&play->fight, DANMAKU_ACTOR_PILOT, BK_NO_ACTOR), &lives);
    for (int i = 0; i < lives; i++) {
        glow(play, (SDL_FPoint){20 + 18 * (float)i, HEIGHT - 18}, 4, 0, 0, 0xFF4080);
    }
    SDL_FPoint nose = {play->ship.x, play->ship.y - 12};
    glow(play, nose, 2.5F, 26, 65, 0x3060FF);
    glow(play, nose, 2.5F, 26, 115, 0x3060FF);
    glow(play, play->ship, 3, 0, 0, 0xFF2040);
}

static void paint(game *play) {
    SDL_SetRenderDrawColor(play->screen, 10, 9, 28, 255);
    SDL_RenderClear(play->screen);
    paint_moth(play);
    paint_ship(play);
    for (int i = 0; i < play->item_count; i++) glow(play, play->items[i], 3, 0, 0, 0x30C050);
    paint_bullets(play);
    SDL_RenderPresent(play->screen);
}

/* ---- Running ---- */

static bk_status run(game *play, bool demo, bool fast) {
    bk_status status = demo ? bk_start_bot(&play->fight, DANMAKU_BOT_HERO) : BK_OK;
    Uint64 began = SDL_GetTicks64();
    for (Uint64 frame = 1; status == BK_OK; frame++) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            bool escapes = event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE;
            if (event.type == SDL_QUIT || escapes) return bk_abort(&play->fight);
        }
        if (!demo) steer(play);
        status = step(play);
        bool late = SDL_GetTicks64() > began + frame * 1000 / 60;
        if (frame % (fast ? 120 : 4) == 0 || !(fast || late)) paint(play);
        while (!fast && SDL_GetTicks64() < began + frame * 1000 / 60) SDL_Delay(1);
    }
    return status;
}

static bool open_window(game *play) {
    SDL_Window *window = NULL;
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    if (SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &play->screen) != 0) return false;
    SDL_SetWindowTitle(window, "The Lantern Moth");
    play->orb = make_orb(play->screen);
    return play->orb != NULL;
}

int main(int argc, char **argv) {
    bool demo = false;
    bool fast = false;
    for (int i = 1; i < argc; i++) {
        bool *flag = strcmp(argv[i], "--demo") == 0   ? &demo
                     : strcmp(argv[i], "--fast") == 0 ? &fast
                                                      : NULL;
        if (!flag) {
            fputs("usage: danmaku [--demo] [--fast]\n", stderr);
            return 2;
        }
        *flag = true;
    }
    static game play = {.ship = {WIDTH / 2.0F, 560}};
    if (!open_window(&play)) {
        fprintf(stderr, "danmaku: %s\n", SDL_GetError());
        return 2;
    }

    static uint32_t world[DANMAKU_MEMORY_SIZE / sizeof(uint32_t)];
    bk_def def = {.image = danmaku_image,
                  .image_size = sizeof danmaku_image,
                  .memory = world,
                  .memory_size = sizeof world};
    bk_status status = bk_init(&play.fight, &def);
    if (status == BK_OK) status = run(&play, demo, fast);
    SDL_Quit();
    if (status != BK_FINISHED) {
        fprintf(stderr, "danmaku: %s\n", bk_status_text(status));
        return 1;
    }
    bk_id ending = bk_ending(&play.fight);
    const char *outcome = ending == DANMAKU_ENDING_WON    ? "won"
                          : ending == DANMAKU_ENDING_LOST ? "lost"
                                                          : "left";
    printf("%s with %d points\n%016llx\n", outcome, play.score,
           (unsigned long long)bk_hash(&play.fight));
    return 0;
}
