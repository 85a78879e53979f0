/* Tarjan's search for strongly connected components, with its recursion kept in arrays. */
#include "check/game/game.h"

#define FINISHED UINT32_MAX

typedef struct tarjan {
    bk_region *region;
    const bk_game *game;
    const bool *left_out;
    uint32_t *order;     /* by node: when it was first met, from 1; or FINISHED */
    uint32_t *lowest;    /* by node: the least order that it is known to lead to */
    uint32_t *next_edge; /* by node */
    uint32_t *path, *waiting;
    uint32_t met, depth, waiting_count, finished;
    bk_components found;
} tarjan;

static void enter(tarjan *t, uint32_t node) {
    t->order[node] = t->lowest[node] = ++t->met;
    t->next_edge[node] = t->game->first[node];
    t->path[t->depth++] = t->waiting[t->waiting_count++] = node;
}

static void leave(tarjan *t, uint32_t node) {
    if (--t->depth && t->lowest[node] < t->lowest[t->path[t->depth - 1]])
        t->lowest[t->path[t->depth - 1]] = t->lowest[node];
    if (t->lowest[node] != t->order[node]) return;
    uint32_t member;
    do {
        member = t->found.nodes[t->finished++] = t->waiting[--t->waiting_count];
        t->order[member] = FINISHED;
    } while (member != node);
    BK_APPEND(t->region, t->found.ends) = t->finished;
}

static void search_from(tarjan *t, uint32_t start) {
    enter(t, start);
    while (t->depth) {
        uint32_t node = t->path[t->depth - 1];
        if (t->next_edge[node] == t->game->first[node + 1]) {
            leave(t, node);
            continue;
        }
        uint32_t to = t->game->edges[t->next_edge[node]++].to;
        if (bk_ends_play(to) || t->left_out[to]) continue;
        if (!t->order[to])
            enter(t, to);
        else if (t->order[to] < t->lowest[node])
            t->lowest[node] = t->order[to];
    }
}

bk_components bk_find_components(bk_region *region, const bk_game *game, const bool *left_out) {
    tarjan t = {.region = region, .game = game, .left_out = left_out};
    bk_region *scratch = bk_subregion(region);
    BK_TAKE(region, t.found.nodes, game->count);
    BK_TAKE(scratch, t.order, game->count);
    BK_TAKE(scratch, t.lowest, game->count);
    BK_TAKE(scratch, t.next_edge, game->count);
    BK_TAKE(scratch, t.path, game->count);
    BK_TAKE(scratch, t.waiting, game->count);
    for (uint32_t node = 0; node < game->count; node++)
        if (!left_out[node] && !t.order[node]) search_from(&t, node);
    bk_region_close(scratch);
    return t.found;
}

uint32_t *bk_number_components(bk_region *region, const bk_game *game) {
    uint32_t *numbers = bk_take(region, game->count, sizeof *numbers);
    bk_region *scratch = bk_subregion(region);
    const bool *none = bk_take(scratch, game->count, sizeof *none);
    bk_components parts = bk_find_components(scratch, game, none);
    for (uint32_t part = 0, i = 0; part < parts.ends.count; part++)
        while (i < parts.ends.items[part]) numbers[parts.nodes[i++]] = part;
    bk_region_close(scratch);
    return numbers;
}
