#include "check/guided/landmarks.h"

#include <assert.h>

enum { SHORTEST_WALK_BITS = 5, WALK_SIZES = 8 };

bk_landmarks *bk_open_landmarks(bk_region *region, const bk_model *model, size_t most_bytes,
                                uint64_t seed) {
    bk_landmarks *marks = bk_take(region, 1, sizeof *marks);
    marks->runner = bk_new_runner(region, model, false);
    marks->novelty = bk_new_novelty(marks->runner);
    marks->region = bk_subregion(region);
    marks->most_bytes = most_bytes;
    marks->random = seed;
    return marks;
}

bk_landmark *bk_add_landmark(bk_landmarks *marks, const bk_landmark *walk) {
    if (marks->region->bytes > marks->most_bytes && marks->all.count) return NULL;
    bk_landmark *mark = bk_take_copy(marks->region, walk, 1, sizeof *mark);
    mark->world = bk_save_world(marks->region, marks->runner);
    BK_APPEND(marks->region, marks->all) = mark;
    return mark;
}

/* The least visited of a few, which are often from the latest. */
static bk_landmark *pick_landmark(bk_landmarks *marks) {
    enum { CANDIDATES = 3, FRESH_STARTS = 24 };
    assert(marks->all.count > 0);
    bk_landmark *best = marks->all.items[0];
    if (bk_next_random(&marks->random) % FRESH_STARTS == 0) return best;
    uint32_t count = marks->all.count,
             among = (count >> bk_next_random(&marks->random) % 3 * 2) + 1;
    for (int i = 0; i < CANDIDATES; i++) {
        bk_landmark *mark =
            marks->all.items[count - 1 - bk_next_random(&marks->random) % among % count];
        if (!i || mark->visits < best->visits) best = mark;
    }
    return best;
}

bk_landmark bk_plan_walk(bk_landmarks *marks, uint32_t *length) {
    bk_landmark *from = pick_landmark(marks);
    from->visits++;
    /* The longest walks would take most of the time, so they are rarer. */
    uint32_t size = bk_next_random(&marks->random) % WALK_SIZES,
             other = bk_next_random(&marks->random) % (2 * WALK_SIZES);
    *length = 1U << (SHORTEST_WALK_BITS + (other < size ? other : size));
    return (bk_landmark){.parent = from, .seed = marks->random};
}

void bk_begin_walk(bk_landmarks *marks, const bk_landmark *walk) {
    bk_load_world(marks->runner, walk->parent->world);
    (walk->seed ? bk_play_randomly : bk_play_quietly)(&marks->player, marks->runner, walk->seed);
    uint64_t seed = walk->seed;
    marks->player.restarts = marks->restarts && seed && bk_next_random(&seed) % 2;
    marks->player.wants_guide = seed && bk_next_random(&seed) % 4 == 0;
    bk_is_novel(marks->novelty, false);
}

bool bk_explore_for_goal(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal) {
    enum { STALE_MOVES = 100 * 1000, MOST_MOVES = 10 * STALE_MOVES, MOST_BYTES = 32 << 20 };
    bk_region *scratch = bk_subregion(playouts->runner->region);
    bk_landmarks *marks = bk_open_landmarks(scratch, playouts->runner->model, MOST_BYTES,
                                            bk_next_random(&playouts->random));
    bk_load_world(marks->runner, from);
    bk_add_landmark(marks, &(bk_landmark){0});
    uint32_t moves = 0, novel_at = 0, length = 0;
    bool reached = false;
    while (!reached && moves - novel_at < STALE_MOVES && moves < MOST_MOVES &&
           !bk_must_stop(playouts->budget)) {
        bk_landmark walk = bk_plan_walk(marks, &length);
        bk_move_result result = BK_MOVED;
        for (bk_begin_walk(marks, &walk); result == BK_MOVED && walk.moves < length; moves++) {
            result = bk_play_move(marks->runner);
            walk.moves++;
            if (result != BK_MOVED || !bk_is_novel(marks->novelty, true)) continue;
            bk_add_landmark(marks, &walk);
            novel_at = moves;
        }
        reached = result == BK_MOVE_WON || (result == BK_MOVE_ENDED && goal == BK_GOAL_ENDING);
    }
    playouts->moves += moves;
    bk_count_moves(playouts->budget, moves);
    bk_region_close(scratch);
    return reached;
}
