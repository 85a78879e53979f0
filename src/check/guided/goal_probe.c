#include "check/guided/goal_probe.h"

#include "check/guided/landmarks.h"
#include "check/guided/lasting.h"

#include <assert.h>

enum {
    TRIES = 24, /* that must all fail before anything is suspected */
    QUICK_TRIES = 4,
    /* In frames. */
    SHORT_PLAY = 3600,
    SUSPICIOUS_STAY = 1800,
    HOURS_OF_PLAY = 1000 * 1000
};

static bk_playout_runner *playouts_of(bk_goal_probe *probe) {
    return &probe->players.playouts;
}

static bool must_stop(bk_goal_probe *probe) {
    return playouts_of(probe)->met_hang || bk_must_stop(playouts_of(probe)->budget);
}

static bool rules_out(bk_goal_probe *probe, const bk_saved_world *world, bk_goal goal,
                      uint32_t active_block) {
    bk_playout_runner *playouts = playouts_of(probe);
    bk_load_world(playouts->runner, world);
    return bk_intervals_rule_out(playouts->budget, playouts->runner, goal, active_block);
}

/* Every other try is by one of the known players in turn, and the rest are in new styles. */
static bk_player player_for(const bk_goal_probe *probe, uint32_t try) {
    uint32_t count = probe->players.known.count;
    return count && try % 2 ? probe->players.known.items[try / 2 % count] : (bk_player){0};
}

/* Enough for every known player to have a turn. */
static uint32_t tries_for_all(const bk_goal_probe *probe, uint32_t tries) {
    return tries > 2 * probe->players.known.count ? tries : 2 * probe->players.known.count;
}

bk_probe_result bk_probe_block(bk_goal_probe *probe, const bk_saved_world *world,
                               uint32_t active_block, int32_t age, bk_finding *finding) {
    assert(active_block < BK_MAX_ACTIVE_BLOCKS);
    bk_playout_runner *playouts = playouts_of(probe);
    *finding = (bk_finding){BK_DEFECT_STUCK, BK_GOAL_EXIT, .active_block = active_block};
    bool cannot_leave = rules_out(probe, world, BK_GOAL_EXIT, active_block);
    int32_t *longest =
        &probe->longest_stay[playouts->runner->active_blocks.items[active_block].span];
    if (cannot_leave && bk_judge_lost_goal(playouts, world, false, finding)) return BK_PROBE_FOUND;

    int32_t stay = 0, patience = SHORT_PLAY + 2 * *longest;
    finding->tries = tries_for_all(probe, TRIES);
    for (uint32_t i = 0; i < finding->tries; i++) {
        bk_player player = player_for(probe, i);
        bk_playout playout = {world,        BK_GOAL_EXIT,    active_block,      player.bot,
                              player.style, .quiet = i == 0, .frames = patience};
        /* Some blocks are meant to take long. */
        if (i >= finding->tries - 2) {
            playout.frames = HOURS_OF_PLAY;
            playout.patience = patience + BK_LONG_PLAY;
        }
        int32_t frames = 0;
        bk_playout_end end = bk_run_playout(playouts, playout, &frames);
        if (end == BK_PLAYOUT_REACHED) {
            if (age + frames > *longest) *longest = age + frames;
            return BK_PROBE_REACHED;
        }
        if (end == BK_PLAYOUT_LASTED && playout.patience) return BK_PROBE_UNSURE;
        if (frames > stay) stay = frames;
    }
    finding->evidence = BK_TRIED;
    bool suspect =
        age + stay >= SUSPICIOUS_STAY + 4 * *longest && (cannot_leave || stay >= patience);
    return suspect && !must_stop(probe) ? BK_PROBE_FOUND : BK_PROBE_UNSURE;
}

static bk_finding finding_for(const bk_goal_probe *probe) {
    bk_goal goal = probe->players.goal;
    return (bk_finding){goal == BK_GOAL_WON ? BK_DEFECT_UNWINNABLE : BK_DEFECT_STUCK, .goal = goal};
}

static bk_playout usual_try(const bk_goal_probe *probe, const bk_saved_world *world) {
    const bk_player *best = bk_best_player(&probe->players);
    int32_t longest = best ? best->longest_win : 0;
    return (bk_playout){world, .frames = BK_LONG_PLAY + 3 * longest, .patience = SHORT_PLAY};
}

/* Whether every way of playing fails, above all that of the `favourite`, which ought to win. Half
 * its tries come after someone else has played for a while, in case it cannot start from here. */
static bk_probe_result try_everything(bk_goal_probe *probe, const bk_saved_world *world,
                                      bk_player favourite, bk_finding *finding) {
    enum { LONGEST_OPENING_BITS = 11 };
    bk_players *players = &probe->players;
    uint32_t tries = 2 * tries_for_all(probe, TRIES / 2);
    bool ended = false;
    for (uint32_t i = 0; i < tries; i++) {
        bk_playout playout = usual_try(probe, world);
        bk_player player = i % 2 ? player_for(probe, i / 2) : favourite;
        if (i % 4 == 2) {
            playout.opener = player_for(probe, i / 4).bot;
            playout.opening = 1 << bk_next_random(&players->playouts.random) % LONGEST_OPENING_BITS;
        }
        bk_playout_end end = bk_try_to_win(players, player, playout);
        if (end == BK_PLAYOUT_REACHED) return BK_PROBE_REACHED;
        if (must_stop(probe)) return BK_PROBE_UNSURE;
        ended |= !bk_was_going_on(end);
    }
    /* Some fights are meant to take long. So each bot gets one patient try; as does the favourite,
     * and a host that does nothing, which may yet win or lose. */
    uint32_t bots = players->playouts.runner->model->host->players.count;
    for (uint32_t i = 0; i < bots + 2; i++) {
        bk_player player = i < bots    ? players->known.items[i]
                           : i == bots ? favourite
                                       : (bk_player){0};
        bk_playout playout = {world, .quiet = i > bots, .frames = HOURS_OF_PLAY,
                              .patience = BK_LONG_PLAY};
        if (i == bots && favourite.bot) continue;
        bk_playout_end end = bk_try_to_win(players, player, playout);
        if (end == BK_PLAYOUT_REACHED) return BK_PROBE_REACHED;
        if (end == BK_PLAYOUT_LASTED) return BK_PROBE_UNSURE;
        ended |= !bk_was_going_on(end);
    }
    if (!ended) *finding = (bk_finding){BK_DEFECT_STUCK, .goal = BK_GOAL_ENDING};
    finding->evidence = BK_TRIED;
    finding->tries = tries;
    return must_stop(probe) ? BK_PROBE_UNSURE : BK_PROBE_FOUND;
}

bk_probe_result bk_probe_opening(bk_goal_probe *probe, bool stale, bk_finding *finding) {
    bk_players *players = &probe->players;
    const bk_player *hero = bk_hero_of(players);
    /* Where bullets decide, it takes a skill that random play is not expected to have. */
    bool should_have_won =
        hero ? hero->tries >= 2 : stale && !players->playouts.runner->model->slice->bullets;
    if (players->has_won || probe->opening_probed || !should_have_won || probe->weakest < BK_TRIED)
        return BK_PROBE_UNSURE;
    probe->opening_probed = true;
    *finding = finding_for(probe);
    if (!bk_would_matter(&players->playouts, players->opening, finding)) return BK_PROBE_UNSURE;
    bk_probe_result result =
        try_everything(probe, players->opening, hero ? *hero : (bk_player){0}, finding);
    finding->of_opening = true;
    return result;
}

/* Whether the fight goes on for hours, with nothing left to the host or to chance. */
static bool runs_by_itself(bk_goal_probe *probe, const bk_saved_world *world) {
    bk_playout playout = {world, BK_GOAL_ENDING, .quiet = true};
    for (playout.frames = SHORT_PLAY / 16; playout.frames < HOURS_OF_PLAY; playout.frames *= 16) {
        uint64_t before = playouts_of(probe)->choices;
        int32_t frames = 0;
        if (bk_run_playout(playouts_of(probe), playout, &frames) != BK_PLAYOUT_LASTED ||
            playouts_of(probe)->choices != before)
            return false;
    }
    return true;
}

/* A win by a bot that does more than the host may clears a world of suspicion, but the world could
 * still be a lock. So now and then such a win is followed up. */
static bk_probe_result ask_best_player(bk_goal_probe *probe, const bk_saved_world *world,
                                       bool *is_settled) {
    enum { UNFAIR_WINS_PER_LOOK = 8 };
    const bk_player *best = bk_best_player(&probe->players);
    bk_playout_end end = BK_PLAYOUT_ENDED;
    for (int try = 0; best && try < 2 && end == BK_PLAYOUT_ENDED; try++)
        end = bk_try_to_win(&probe->players, *best, usual_try(probe, world));
    if (end != BK_PLAYOUT_REACHED) return BK_PROBE_UNSURE;
    *is_settled = bk_is_within_host(&probe->players, best->bot) ||
                  probe->unfair_wins++ % UNFAIR_WINS_PER_LOOK;
    return BK_PROBE_REACHED;
}

/* For a world that the best player has not won, and that intervals leave open. */
static bk_probe_result question(bk_goal_probe *probe, const bk_saved_world *world,
                                bk_finding *finding) {
    bk_players *players = &probe->players;
    const bk_player *best = bk_best_player(players);
    bool may_suspect = probe->weakest >= BK_TRIED && bk_is_skilled(best);
    if (!may_suspect && probe->weakest < BK_DOUBTED) return BK_PROBE_UNSURE;
    for (uint32_t i = 0; i < QUICK_TRIES; i++)
        if (bk_try_to_win(players, player_for(probe, i), usual_try(probe, world)) ==
            BK_PLAYOUT_REACHED)
            return BK_PROBE_REACHED;
    if (!bk_would_matter(&players->playouts, world, finding)) return BK_PROBE_UNSURE;
    finding->evidence = BK_DOUBTED;
    if (!may_suspect) return BK_PROBE_FOUND;
    bk_probe_result result = try_everything(probe, world, *best, finding);
    if (result != BK_PROBE_FOUND) return result;
    if (bk_explore_for_goal(&players->playouts, world, players->goal)) return BK_PROBE_REACHED;
    return must_stop(probe) ? BK_PROBE_UNSURE : BK_PROBE_FOUND;
}

bk_probe_result bk_probe_fight(bk_goal_probe *probe, const bk_saved_world *world,
                               bk_finding *finding) {
    bool is_settled = false;
    *finding = finding_for(probe);
    bk_practise(&probe->players);
    bk_probe_result result = ask_best_player(probe, world, &is_settled);
    if (is_settled) return result;
    if (rules_out(probe, world, finding->goal, 0)) {
        bool cannot_end =
            finding->goal == BK_GOAL_WON && rules_out(probe, world, BK_GOAL_ENDING, 0);
        return bk_judge_lost_goal(playouts_of(probe), world, cannot_end, finding) ? BK_PROBE_FOUND
                                                                                  : BK_PROBE_UNSURE;
    }
    if (result == BK_PROBE_REACHED) return result;
    if (probe->weakest >= BK_TRIED && runs_by_itself(probe, world)) {
        *finding = (bk_finding){BK_DEFECT_STUCK, BK_GOAL_ENDING, BK_TRIED, .tries = 0};
        return BK_PROBE_FOUND;
    }
    return question(probe, world, finding);
}
