#include "check/game/game.h"

static uint32_t filtered(const bk_game *game, const bk_edge *edge, const uint32_t *places,
                         bk_edge_filter filter) {
    uint32_t to = bk_ends_play(edge->to) ? edge->to : places[edge->to];
    if (bk_ends_play(to)) return to;
    const bk_progress *progress = &game->progress[edge->label];
    if (progress->raises & filter.raising_loses) return BK_TO_DEAD_END;
    return progress->lowers & filter.lowering_wins ? BK_TO_GOAL : to;
}

bk_game bk_part_of_game(bk_region *region, const bk_game *game, const uint32_t *nodes,
                        uint32_t count, uint32_t *outside, bk_edge_filter filter) {
    bk_game part = {.count = count, .progress = game->progress};
    BK_TAKE(region, part.first, (size_t)count + 1);
    BK_TAKE(region, part.is_players, count);
    for (uint32_t i = 0; i < count; i++) {
        outside[nodes[i]] = i;
        part.is_players[i] = game->is_players[nodes[i]];
        part.first[i + 1] = part.first[i] + game->first[nodes[i] + 1] - game->first[nodes[i]];
    }
    bk_edge *next = BK_TAKE(region, part.edges, part.first[count]);
    for (uint32_t i = 0; i < count; i++) {
        BK_EACH_EDGE(game, nodes[i], edge) {
            *next++ = (bk_edge){filtered(game, edge, outside, filter), edge->label};
        }
    }
    for (uint32_t i = 0; i < count; i++) outside[nodes[i]] = BK_TO_DEAD_END;
    return part;
}

bk_progress bk_all_progress(const bk_game *game) {
    bk_progress all = {0, 0};
    for (uint32_t i = 0; i < game->first[game->count]; i++) {
        if (bk_ends_play(game->edges[i].to)) continue;
        all.lowers |= game->progress[game->edges[i].label].lowers;
        all.raises |= game->progress[game->edges[i].label].raises;
    }
    return all;
}

bk_game bk_reverse_game(bk_region *region, const bk_game *game) {
    bk_game back = *game;
    BK_TAKE(region, back.first, (size_t)game->count + 1);
    for (uint32_t i = 0; i < game->first[game->count]; i++)
        if (!bk_ends_play(game->edges[i].to)) back.first[game->edges[i].to]++;
    for (uint32_t node = 0; node < game->count; node++) back.first[node + 1] += back.first[node];
    BK_TAKE(region, back.edges, back.first[game->count]);
    /* Each entry is now where a node's edges end. Filling backward leaves it at their start. */
    for (uint32_t node = 0; node < game->count; node++) {
        BK_EACH_EDGE(game, node, edge) {
            if (bk_ends_play(edge->to)) continue;
            back.edges[--back.first[edge->to]] = (bk_edge){node, edge->label};
        }
    }
    return back;
}

void bk_spread_back(bk_region *region, const bk_game *game, bool *marked, const bool *barred) {
    bk_region *scratch = bk_subregion(region);
    bk_game back = bk_reverse_game(scratch, game);
    bk_numbers pending = {0};
    for (uint32_t node = 0; node < game->count; node++)
        if (marked[node]) BK_APPEND(scratch, pending) = node;
    while (pending.count) {
        uint32_t node = pending.items[--pending.count];
        BK_EACH_EDGE(&back, node, edge) {
            if (marked[edge->to] || (barred && barred[edge->to])) continue;
            marked[edge->to] = true;
            BK_APPEND(scratch, pending) = edge->to;
        }
    }
    bk_region_close(scratch);
}

bool bk_has_cycle(const bk_game *game, const uint32_t *nodes, uint32_t count) {
    BK_EACH_EDGE(game, nodes[0], edge) {
        if (edge->to == nodes[0]) return true;
    }
    return count > 1;
}
