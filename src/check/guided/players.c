#include "check/guided/players.h"

#include "playback/values/symbols.h"

#include <string.h>

enum {
    MOST_STYLES = 8,
    RECORD_TRIES = 6,
    /* In frames. Most styles are hopeless, so they get little patience. */
    BOT_PATIENCE = BK_LONG_PLAY / 3,
    STYLE_PATIENCE = 1200,
    LONGEST_PRACTICE = 8 * BK_LONG_PLAY
};

static const bk_model *model_of(const bk_players *players) {
    return players->playouts.runner->model;
}

void bk_meet_players(bk_players *players) {
    const bk_numbers *bots = &model_of(players)->host->players;
    bk_region *region = players->playouts.runner->region;
    players->goal = model_of(players)->code->won ? BK_GOAL_WON : BK_GOAL_ENDING;
    BK_RESERVE(region, players->known, bots->count + MOST_STYLES);
    for (uint32_t i = 0; i < bots->count; i++)
        BK_APPEND(region, players->known) = (bk_player){.bot = bots->items[i]};
}

bool bk_is_within_host(const bk_players *players, bk_id bot) {
    return bot == BK_NO_ID || bk_has_number(&model_of(players)->host->guides, bot);
}

/* Once the list is full, a style takes the place of one that has been found wanting. */
static void keep_style(bk_players *players, uint64_t style) {
    uint32_t bots = model_of(players)->host->players.count, place = players->known.count;
    for (uint32_t i = bots; place == bots + MOST_STYLES && i < place; i++) {
        const bk_player *known = &players->known.items[i];
        if (known->tries == RECORD_TRIES && !bk_is_skilled(known)) place = i;
    }
    if (place == bots + MOST_STYLES) return;
    players->known.items[place] = (bk_player){.style = style};
    players->known.count += place == players->known.count;
}

static bk_playout_end play(bk_players *players, bk_player player, bk_playout playout,
                           int32_t *frames) {
    playout.goal = players->goal;
    playout.guide = player.bot;
    playout.style = player.style;
    bk_playout_end end = bk_run_playout(&players->playouts, playout, frames);
    if (end != BK_PLAYOUT_REACHED) return end;
    players->has_won = true;
    players->host_has_won |=
        bk_is_within_host(players, player.bot) && bk_is_within_host(players, playout.opener);
    if (!player.bot && !player.style && !playout.quiet)
        keep_style(players, players->playouts.style);
    return end;
}

bk_playout_end bk_try_to_win(bk_players *players, bk_player player, bk_playout playout) {
    int32_t frames = 0;
    return play(players, player, playout, &frames);
}

const bk_player *bk_best_player(const bk_players *players) {
    const bk_player *best = NULL;
    for (uint32_t i = 0; i < players->known.count; i++) {
        const bk_player *each = &players->known.items[i];
        if (each->wins > (best ? best->wins : 0)) best = each;
    }
    return best;
}

bool bk_is_skilled(const bk_player *player) {
    return player && player->wins >= 3 && player->wins * 3 >= player->tries * 2;
}

const bk_player *bk_hero_of(const bk_players *players) {
    for (uint32_t i = 0; i < players->known.count; i++) {
        const bk_player *each = &players->known.items[i];
        if (each->bot &&
            strcmp(bk_symbol_name(model_of(players)->code->program, each->bot), "hero") == 0)
            return each;
    }
    return NULL;
}

/* One that has always won, else the one that has been tried least; or NULL if all are known. */
static bk_player *next_to_try(const bk_players *players) {
    bk_player *next = NULL;
    for (uint32_t i = 0; i < players->known.count; i++) {
        bk_player *each = &players->known.items[i];
        if (each->wins && each->wins == each->tries) return each;
        bool is_known =
            each->tries == RECORD_TRIES || (each->tries >= 2 && !each->wins && each->bot);
        if (!is_known && (!next || each->tries <= next->tries)) next = each;
    }
    return next;
}

void bk_practise(bk_players *players) {
    bk_player *next = next_to_try(players);
    bk_playout playout = {players->opening, .frames = LONGEST_PRACTICE, .patience = STYLE_PATIENCE};
    int32_t frames = 0;
    if (!next) {
        /* New styles are tried ever more seldom, in case none can win. */
        uint32_t count = ++players->practices;
        if (!bk_is_skilled(bk_best_player(players)) && count % (count / 32 + 1) == 0)
            play(players, (bk_player){0}, playout, &frames);
        return;
    }
    if (next->tries == RECORD_TRIES) return;
    if (next->bot) playout.patience = BOT_PATIENCE;
    next->tries++;
    if (play(players, *next, playout, &frames) != BK_PLAYOUT_REACHED) return;
    next->wins++;
    if (frames > next->longest_win) next->longest_win = frames;
}
