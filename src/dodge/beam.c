/* A beam search. Each player that is kept alive has a snapshot of its own world, so bullets may aim
 * at it. Each tries every move for a few frames; the cheapest of the survivors go on, picked so
 * that they are spread over the field.
 */
#include "dodge/trial.h"

#include "runtime/fixed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MOVES = 33, FOLLOW_GUIDE = MOST_MOVES, MOST_SNAPSHOT_BYTES = 192 << 20 };

/* What a frame costs when the room to spare is at least each of these, and under the next. */
static const struct {
    int32_t room;
    uint32_t cost;
} steps_of_room[] = {{0, 40000},        {BK_NUM(0.5), 20000}, {BK_NUM(1), 10000},
                     {BK_NUM(2), 4000}, {BK_NUM(4), 1400},    {BK_NUM(8), 400},
                     {BK_NUM(16), 100}, {BK_WIDEST_MARGIN, 0}};
enum { LEVELS = sizeof steps_of_room / sizeof *steps_of_room };

typedef struct player {
    bk_spot at;
    uint64_t cost;
    uint32_t parent, move;
    uint32_t level;  /* in steps_of_room, on its latest frame */
    uint32_t frames; /* survived */
    bool through;    /* to the last frame, or to the fight's end */
} player;

typedef struct lineage {
    uint32_t parent, move;
} lineage;

typedef struct search {
    bk_trial *trial;
    bk_beam beam;
    bk_spot moves[MOST_MOVES];
    player *players, *tried;
    uint32_t player_count, tried_count;
    bk_stored_world *worlds, *next_worlds; /* by player */
    uint32_t *picks;                       /* indexes `tried` */
    lineage *history;                      /* `width` entries for each hop so far */
    size_t hops, history_capacity;
} search;

/* Standing, 8 directions at full speed, the same at half, then those in between and short steps. */
static void list_moves(search *s) {
    static const struct {
        uint32_t sixteenths, divisor;
    } rings[] = {{0, 1}, {0, 2}, {1, 1}, {0, 6}};
    uint64_t limit = (uint64_t)s->trial->def->speed * (uint64_t)s->trial->def->speed;
    for (uint32_t i = 1; i < MOST_MOVES; i++) {
        uint32_t ring = (i - 1) / 8, angle = ((i - 1) % 8 * 2 + rings[ring].sixteenths) << 28;
        int32_t length = s->trial->def->speed / (int32_t)rings[ring].divisor, move[2];
        do { /* rounding may make it a hair too long */
            bk_polar((int32_t)angle, length--, move);
            s->moves[i] = (bk_spot){move[0], move[1]};
        } while (bk_distance_squared(s->moves[i], (bk_spot){0, 0}) > limit);
    }
}

static bk_spot guide_at(const search *s, uint32_t frame) {
    const bk_course *guide = s->beam.guide;
    return guide->spots[frame < guide->frames ? frame : guide->frames - 1];
}

/* Where a move takes the player for the step of `frame`. */
static bk_spot after_move(const search *s, bk_spot from, uint32_t move, uint32_t frame) {
    if (move != FOLLOW_GUIDE)
        return bk_clamp_to_field(s->trial, (int64_t)from.x + s->moves[move].x,
                                 (int64_t)from.y + s->moves[move].y);
    bk_spot goal = guide_at(s, frame);
    int64_t speed = s->trial->def->speed;
    uint64_t squared = bk_distance_squared(from, goal);
    if (squared <= (uint64_t)(speed * speed)) return goal;
    int64_t distance = (int64_t)sqrt((double)squared) + 2;
    return (bk_spot){(int32_t)(from.x + ((int64_t)goal.x - from.x) * speed / distance),
                     (int32_t)(from.y + ((int64_t)goal.y - from.y) * speed / distance)};
}

static bool has_room(search *s, bk_spot at, uint32_t level) {
    int32_t room = steps_of_room[level].room;
    return !bk_trial_touches(s->trial, at, room > s->beam.margin ? room : s->beam.margin);
}

/* Room changes slowly, so the search starts from the last frame's. False if the player is hit. */
static bool measure_room(search *s, player *p) {
    if (has_room(s, p->at, p->level)) {
        while (p->level + 1 < LEVELS && has_room(s, p->at, p->level + 1)) p->level++;
        return true;
    }
    while (p->level > 0)
        if (has_room(s, p->at, --p->level)) return true;
    return false;
}

/* A little, so that with room to spare the player stays calm and near home. */
static uint64_t cost_of_straying(const search *s, const player *p) {
    int64_t away =
        llabs((int64_t)p->at.x - s->trial->start.x) + llabs((int64_t)p->at.y - s->trial->start.y);
    return (uint64_t)(away * 40 / ((int64_t)s->trial->field.x + s->trial->field.y)) +
           (p->move ? 4 : 0);
}

/* Plays one hop from the parent's world. With `judged`, it also looks for hits, and returns
 * whether the player came through. */
static bool play_hop(search *s, player *p, bool judged) {
    bk_trial *trial = s->trial;
    bk_return_to(trial, &s->worlds[p->parent]);
    for (uint32_t i = 0; i < s->beam.hop && !p->through; i++) {
        p->at = after_move(s, p->at, p->move, p->frames);
        bk_step_result step = bk_trial_step(trial, p->at);
        if (judged && (step == BK_STEP_DEAD_END || !measure_room(s, p))) return false;
        p->cost += steps_of_room[p->level].cost + cost_of_straying(s, p);
        p->through = ++p->frames == trial->def->frames || step == BK_STEP_ENDS_FIGHT;
        if (p->frames > trial->furthest) trial->furthest = p->frames;
    }
    return true;
}

static player child_of(const search *s, uint32_t parent, uint32_t move) {
    player child = s->players[parent];
    child.parent = parent;
    child.move = move;
    return child;
}

static int by_cost(const void *left, const void *right) {
    const player *a = left, *b = right;
    if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
    if (a->parent != b->parent) return a->parent < b->parent ? -1 : 1;
    return a->move < b->move ? -1 : a->move > b->move;
}

static bool try_all_moves(search *s) {
    s->tried_count = 0;
    for (uint32_t parent = 0; parent < s->player_count; parent++) {
        if (bk_trial_must_stop(s->trial)) return false;
        for (uint32_t i = 0; i < s->beam.move_count + (s->beam.guide != NULL); i++) {
            player child = child_of(s, parent, i < s->beam.move_count ? i : FOLLOW_GUIDE);
            if (play_hop(s, &child, true)) s->tried[s->tried_count++] = child;
        }
    }
    qsort(s->tried, s->tried_count, sizeof *s->tried, by_cost);
    return s->tried_count > 0;
}

/* Adds the cheapest players that are over `gap` from all those picked, up to `limit` in all. */
static uint32_t pick_apart(search *s, uint32_t count, uint32_t limit, int64_t gap) {
    for (uint32_t i = 0; i < s->tried_count && count < limit; i++) {
        bk_spot at = s->tried[i].at;
        uint32_t k = 0;
        while (k < count && (llabs((int64_t)s->tried[s->picks[k]].at.x - at.x) > gap ||
                             llabs((int64_t)s->tried[s->picks[k]].at.y - at.y) > gap))
            k++;
        s->trial->work += 2 * (uint64_t)k;
        if (k == count) s->picks[count++] = i;
    }
    return count;
}

/* Far-flung players find the gap that is a long way off, and close ones thread it. */
static uint32_t pick_players(search *s) {
    int64_t stride = (int64_t)s->trial->def->speed * s->beam.hop;
    double area = (double)s->trial->field.x * s->trial->field.y;
    uint32_t count = 0;
    for (uint32_t i = 0; s->beam.guide && count == 0 && i < s->tried_count; i++) {
        const player *p = &s->tried[i];
        if (bk_distance_squared(p->at, guide_at(s, p->frames - 1)) == 0) s->picks[count++] = i;
    }
    count = pick_apart(s, count, s->beam.width / 2, (int64_t)sqrt(area / s->beam.width / 2));
    count = pick_apart(s, count, s->beam.width * 3 / 4, stride * 3 / 2);
    count = pick_apart(s, count, s->beam.width, stride / 3);
    return pick_apart(s, count, s->beam.width, 0);
}

/* Most of those tried are dropped, so it is cheaper to play the rest again than to save all. */
static bool advance(search *s) {
    uint32_t count = pick_players(s), kept = 0;
    if (!bk_reserve(&s->history, &s->history_capacity, (s->hops + 1) * s->beam.width,
                    sizeof *s->history)) {
        s->trial->out_of_memory = true;
        return false;
    }
    for (size_t bytes = 0; kept < count && bytes < MOST_SNAPSHOT_BYTES; kept++) {
        const player *picked = &s->tried[s->picks[kept]];
        player again = child_of(s, picked->parent, picked->move);
        play_hop(s, &again, false);
        if (!bk_save_moment(s->trial, &s->next_worlds[kept])) return false;
        bytes += s->next_worlds[kept].size;
        s->history[s->hops * s->beam.width + kept] = (lineage){picked->parent, picked->move};
    }
    for (uint32_t i = 0; i < kept; i++) s->players[i] = s->tried[s->picks[i]];
    s->player_count = kept;
    s->hops++;
    bk_stored_world *old = s->worlds;
    s->worlds = s->next_worlds;
    s->next_worlds = old;
    return true;
}

static bool trace_course(search *s, const player *last, bk_course *course) {
    uint32_t *moves = calloc(s->hops + 1, sizeof *moves);
    *course = (bk_course){malloc(last->frames * sizeof *course->spots), last->frames};
    if (!moves || !course->spots) {
        free(moves);
        free(course->spots);
        s->trial->out_of_memory = true;
        return false;
    }
    lineage link = {last->parent, last->move};
    for (size_t hop = s->hops;; link = s->history[--hop * s->beam.width + link.parent]) {
        moves[hop] = link.move;
        if (hop == 0) break;
    }
    bk_spot at = s->trial->start;
    for (uint32_t frame = 0; frame < course->frames; frame++)
        course->spots[frame] = at = after_move(s, at, moves[frame / s->beam.hop], frame);
    free(moves);
    return true;
}

static bool run(search *s, bk_course *course) {
    list_moves(s);
    s->players[0] = (player){.at = s->trial->start, .level = LEVELS - 1};
    s->player_count = 1;
    bk_return_to(s->trial, &s->trial->origin);
    if (!bk_save_moment(s->trial, &s->worlds[0])) return false;
    while (try_all_moves(s)) {
        for (uint32_t i = 0; i < s->tried_count; i++)
            if (s->tried[i].through) return trace_course(s, &s->tried[i], course);
        if (!advance(s)) break;
    }
    return false;
}

bool bk_beam_search(bk_trial *trial, bk_beam beam, bk_course *course) {
    bk_stored_world *worlds = calloc(2 * (size_t)beam.width, sizeof *worlds);
    search s = {.trial = trial,
                .beam = beam,
                .players = calloc(beam.width, sizeof *s.players),
                .tried = calloc((size_t)beam.width * (beam.move_count + 1), sizeof *s.tried),
                .picks = calloc(beam.width, sizeof *s.picks)};
    bool found = false;
    if (worlds && s.players && s.tried && s.picks) {
        s.worlds = worlds;
        s.next_worlds = worlds + beam.width;
        found = run(&s, course);
    } else {
        trial->out_of_memory = true;
    }
    for (size_t i = 0; worlds && i < 2 * (size_t)beam.width; i++) free(worlds[i].snapshot);
    free(worlds);
    free(s.players);
    free(s.tried);
    free(s.picks);
    free(s.history);
    return found;
}
