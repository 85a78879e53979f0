/* The ways of playing that a search knows, and how well each does. They are the script's bots, and
 * the styles of random play that have been seen to win; so a fight needs no `hero` to have a player
 * who ought to win it. In a script with no `won`, any ending is a win.
 */
#ifndef BK_CHECK_GUIDED_PLAYERS_H
#define BK_CHECK_GUIDED_PLAYERS_H

#include "check/guided/playouts.h"

typedef struct bk_player {
    bk_id bot;            /* or BK_NO_ID for the host, */
    uint64_t style;       /* in this style, or with 0 in a new one */
    uint32_t tries, wins; /* from the opening */
    int32_t longest_win;
} bk_player;

typedef struct bk_players {
    bk_playout_runner playouts;
    const bk_saved_world *opening; /* the fight just after it began */
    bk_goal goal;
    BK_LIST(bk_player) known; /* the bots first; it never moves */
    uint32_t practices;
    bool has_won;      /* in any walk or playout */
    bool host_has_won; /* and with no move that the host may not make */
} bk_players;

/** Lists the bots. `playouts` and `opening` must be set, and the rest zeroed. */
void bk_meet_players(bk_players *players);

/** Gives one more way of playing a try from the opening, unless one is known to win every time. */
void bk_practise(bk_players *players);

/** The one that has won most from the opening, or NULL if none has. */
const bk_player *bk_best_player(const bk_players *players);

/** Whether a player wins from the opening at least two times in three. */
bool bk_is_skilled(const bk_player *player);

/** The bot named `hero`, which is meant to win; or NULL. */
const bk_player *bk_hero_of(const bk_players *players);

/** Whether a bot, or BK_NO_ID for the host itself, does only what the host may. */
bool bk_is_within_host(const bk_players *players, bk_id bot);

/** Runs a playout toward the players' goal. A new style that wins becomes a known player. */
bk_playout_end bk_try_to_win(bk_players *players, bk_player player, bk_playout playout);

#endif
