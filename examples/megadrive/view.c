#include "view.h"

#include "art.h"
#include "cheese.h"
#include "console.h"

/* The boss has one picture in video memory at a time, after all the tiles that stay there. */
enum { BOSS_TILE = ART_TILES, BOSS_TILES = 64, NO_PICTURE = -1 };
enum { ROOM_PALETTE, CHEESE_PALETTE, THINGS_PALETTE, FLASH_PALETTE };
enum { HUD_ROW = 1, BAR_COLUMN = 9, BAR_CELLS = 25, LIVES_COLUMN = 36, MAX_LIVES = 3 };
enum { BANNER_ROW = 14, WINCE_FRAMES = 12, RECOVERY_FRAMES = 120, BURST_FRAMES = 32 };

static struct {
    cast actors;
    int32_t hp, full_hp, lives;
    bool shaking, hud_is_stale;
    uint16_t clock, wince, recovery, burst;
    int16_t burst_x, burst_y, loaded_picture;
} view;

static int16_t pixels(int32_t num) {
    return (int16_t)(num >> 16);
}

static void put_text(const char *text, uint16_t palette) {
    for (; *text; text++) {
        int tile = *text >= 'A' && *text <= 'Z' ? ART_LETTERS + *text - 'A' : 0;
        put_cell((uint16_t)(tile | IN_FRONT | PALETTE(palette)));
    }
}

static void center_text(const char *text, uint16_t row, uint16_t palette) {
    uint16_t length = 0;
    while (text[length]) length++;
    move_to_cell(FRONT_PLANE, 0, row);
    for (int i = 0; i < SCREEN_COLUMNS; i++) put_cell(0);
    move_to_cell(FRONT_PLANE, (uint16_t)((SCREEN_COLUMNS - length) / 2), row);
    put_text(text, palette);
}

void show_banner(const char *headline, const char *advice) {
    center_text(headline, BANNER_ROW, CHEESE_PALETTE);
    center_text(advice, BANNER_ROW + 2, THINGS_PALETTE);
}

void start_view(void) {
    load_colors(0, art_colors, sizeof art_colors / sizeof *art_colors);
    load_tiles(0, art_tiles, ART_TILES);
    uint16_t tile = ART_ROOM;
    for (uint16_t row = 0; row < ART_ROOM_ROWS; row++) {
        move_to_cell(BACK_PLANE, 0, row);
        for (uint16_t i = 0; i < ART_ROOM_COLUMNS; i++) put_cell(tile++ | PALETTE(ROOM_PALETTE));
    }
    view.loaded_picture = NO_PICTURE;
    switch_screen_on();
}

void view_new_fight(const bk_fight *fight, cast actors) {
    view.actors = actors;
    cheese_get_cheese_hp(fight, actors.cheese, &view.full_hp);
    cheese_get_player_lives(fight, actors.player, &view.lives);
    view.hp = view.full_hp;
    view.shaking = false;
    view.wince = view.recovery = view.burst = 0;
    view.hud_is_stale = true;
}

void view_event(const bk_event *event) {
    const cheese_shake_event *shake = cheese_as_shake(event);
    const cheese_cheese_hurt_event *nibble = cheese_as_cheese_hurt(event);
    const cheese_player_hurt_event *blow = cheese_as_player_hurt(event);
    if (shake) view.shaking = shake->on;
    if (nibble) {
        view.hp = nibble->hp;
        view.wince = WINCE_FRAMES;
        play_tone(160);
    }
    if (blow) {
        view.lives = blow->lives;
        view.recovery = RECOVERY_FRAMES;
        play_tone(800);
    }
    if (nibble || blow) view.hud_is_stale = true;
}

static void draw_hud(void) {
    move_to_cell(FRONT_PLANE, 2, HUD_ROW);
    put_text("CHEESE", CHEESE_PALETTE);
    int16_t left = (int16_t)(view.hp * BAR_CELLS * 8 / view.full_hp);
    move_to_cell(FRONT_PLANE, BAR_COLUMN, HUD_ROW);
    for (int i = 0; i < BAR_CELLS; i++, left -= 8) {
        int filled = left < 0 ? 0 : left > 8 ? 8 : left;
        put_cell((uint16_t)((ART_BAR + filled) | IN_FRONT | PALETTE(THINGS_PALETTE)));
    }
    move_to_cell(FRONT_PLANE, LIVES_COLUMN, HUD_ROW);
    for (int i = 0; i < MAX_LIVES; i++)
        put_cell(i < view.lives ? ART_LIFE | IN_FRONT | PALETTE(THINGS_PALETTE) : 0);
    view.hud_is_stale = false;
}

static void draw_burst(void) {
    static const int8_t ways[8][2] = {{3, 0},  {2, 2},   {0, 3},  {-2, 2},
                                      {-3, 0}, {-2, -2}, {0, -3}, {2, -2}};
    int16_t reach = (int16_t)((BURST_FRAMES - view.burst--) >> 1);
    for (int i = 0; i < 8; i++)
        add_sprite((int16_t)(view.burst_x + ways[i][0] * reach),
                   (int16_t)(view.burst_y + ways[i][1] * reach), 1,
                   ART_SPARK | PALETTE(THINGS_PALETTE));
}

static void start_burst(cheese_vec2 at) {
    view.burst = BURST_FRAMES;
    view.burst_x = pixels(at.x);
    view.burst_y = pixels(at.y);
}

static void draw_player(const bk_fight *fight) {
    cheese_vec2 at;
    if (cheese_get_pos(fight, view.actors.player, &at) != BK_OK) return;
    if (view.recovery == RECOVERY_FRAMES) start_burst(at);
    if (view.recovery) view.recovery--;
    if (view.lives == 0 || view.recovery & 4) return;
    uint16_t tile = view.clock & 4 ? ART_MOUSE : ART_MOUSE_FLICKER;
    add_sprite(pixels(at.x), pixels(at.y), 3, tile | PALETTE(THINGS_PALETTE));
}

static void draw_bullets(const bk_fight *fight) {
    for (uint32_t kind = bk_bullet_kinds(fight); kind--;) {
        bk_bullets bullets = bk_get_bullets(fight, kind);
        uint16_t tiles = bullets.kind == CHEESE_BULLET_LARGE ? 2 : 1;
        uint16_t look = bullets.kind == CHEESE_BULLET_LARGE ? ART_LARGE | PALETTE(THINGS_PALETTE)
                        : bullets.kind == CHEESE_BULLET_BIT ? ART_BIT | PALETTE(CHEESE_PALETTE)
                                                            : ART_SHOT | PALETTE(THINGS_PALETTE);
        for (uint32_t i = 0; i < bullets.count; i++)
            add_sprite(pixels(bullets.x[i]), pixels(bullets.y[i]), tiles, look);
    }
}

/* The console cannot scale sprites, so the ROM has a picture for each whole radius. */
static int16_t boss_picture(const bk_fight *fight) {
    int32_t form = CHEESE_FORM_HIDDEN;
    int32_t scale = 0;
    cheese_get_cheese_form(fight, view.actors.cheese, &form);
    if (form == CHEESE_FORM_HOLE) return ART_BOSS_HOLE;
    if (form == CHEESE_FORM_FACE) return view.wince ? ART_BOSS_WINCE : ART_BOSS_FACE;
    if (form == CHEESE_FORM_SCALED) cheese_get_cheese_scale(fight, view.actors.cheese, &scale);
    return (int16_t)((pixels(scale) < ART_BOSS_SIZES ? pixels(scale) : ART_BOSS_SIZES) - 1);
}

static void draw_boss(cheese_vec2 at, int16_t jolt) {
    if (view.hp == 0 && view.full_hp && !view.burst) start_burst(at);
    int palette = view.wince > WINCE_FRAMES - 2 ? FLASH_PALETTE : CHEESE_PALETTE;
    for (int quarter = 0; quarter < 4; quarter++)
        add_sprite((int16_t)(pixels(at.x) + jolt + (quarter & 1 ? 16 : -16)),
                   (int16_t)(pixels(at.y) + (quarter & 2 ? 16 : -16)), 4,
                   (uint16_t)((BOSS_TILE + quarter * BOSS_TILES / 4) | PALETTE(palette)));
}

void view_frame(const bk_fight *fight) {
    static const int8_t jolts[8] = {2, -1, 1, -2, 0, 2, -2, 1};
    view.clock++;
    int16_t jolt_x = (int16_t)(view.shaking ? jolts[view.clock & 7] : 0);
    int16_t jolt_y = (int16_t)(view.shaking ? jolts[view.clock >> 1 & 7] : 0);
    int16_t picture = ART_BOSS_FACE;
    cheese_vec2 boss = {BK_NUM(160), BK_NUM(64)};
    if (fight) {
        cheese_get_pos(fight, view.actors.cheese, &boss);
        picture = boss_picture(fight);
        if (view.burst) draw_burst();
        draw_bullets(fight);
        draw_player(fight);
    }
    if (picture != NO_PICTURE) draw_boss(boss, jolt_x);
    if (view.wince) view.wince--;
    /* The room is a tile wider on each side than the screen, so that it can shake. */
    show_frame((int16_t)(jolt_x - 8), (int16_t)(jolt_y - 8));
    if (picture != NO_PICTURE && picture != view.loaded_picture) {
        load_tiles(BOSS_TILE, art_boss + picture * BOSS_TILES * TILE_LONGS, BOSS_TILES);
        view.loaded_picture = picture;
    }
    if (view.hud_is_stale) draw_hud();
}
