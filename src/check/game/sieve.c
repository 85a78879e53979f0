#include "check/game/sieve.h"

/* An endless play ends up inside one component. It can take an edge that lowers a counter only
 * finitely often if nothing there raises it, so such edges go, and what is left is sifted again. */
static bool *sift_component(bk_region *region, const bk_game *game, const uint32_t *nodes,
                            uint32_t count, uint32_t *outside) {
    bk_game part = bk_part_of_game(region, game, nodes, count, outside, (bk_edge_filter){0, 0});
    bk_progress all = bk_all_progress(&part);
    bk_edge_filter filter = {.lowering_wins = all.lowers & ~all.raises};
    bool *flags = bk_take(region, count, sizeof *flags);
    if (filter.lowering_wins) {
        part = bk_part_of_game(region, game, nodes, count, outside, filter);
        return bk_find_endless(region, &part, flags);
    }
    for (uint32_t i = 0; i < count; i++) flags[i] = true;
    return flags;
}

bool *bk_find_endless(bk_region *region, const bk_game *game, const bool *left_out) {
    bool *endless = NULL;
    bk_region *own = bk_subregion(region), *scratch = bk_subregion(own);
    bk_components parts = bk_find_components(own, game, left_out);
    uint32_t *outside = bk_take(own, game->count, sizeof *outside);
    for (uint32_t node = 0; node < game->count; node++) outside[node] = BK_TO_DEAD_END;
    for (uint32_t i = 0, first = 0; i < parts.ends.count; first = parts.ends.items[i++]) {
        const uint32_t *nodes = parts.nodes + first;
        uint32_t count = parts.ends.items[i] - first;
        if (!bk_has_cycle(game, nodes, count)) continue;
        const bool *survives = sift_component(scratch, game, nodes, count, outside);
        if (survives && !endless) BK_TAKE(region, endless, game->count);
        for (uint32_t k = 0; survives && k < count; k++) endless[nodes[k]] = survives[k];
        bk_region_rewind(scratch);
    }
    bk_region_close(own);
    return endless;
}
