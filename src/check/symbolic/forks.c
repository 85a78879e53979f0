/* The sides that a run takes. */
#include "check/symbolic/symbolic.h"

#include "runtime/fixed.h"

enum { BLAME_BITS = 16, BLAME_MASK = 0xFFFF };

void bk_rewind_run(bk_run *run) {
    run->forks_used = run->unknowns.count = run->sums.count = run->maps.count = 0;
    run->facts.count = run->witnesses.count = run->answers.count = 0;
    run->measured.count = run->strides.count = run->far_ways.count = 0;
    run->trouble = BK_RUN_FINE;
}

bool bk_turn_to_next_run(bk_run *run) {
    for (run->forks.count = run->forks_used; run->forks.count; run->forks.count--) {
        bk_fork *last = &run->forks.items[run->forks.count - 1];
        if (++last->taken < last->count) return true;
    }
    return false;
}

uint32_t bk_take_fork(bk_run *run, bool is_players, uint32_t count, bk_blame blame) {
    if (count < 2) return 0;
    if (run->forks_used == BK_MOST_FORKS && !run->trouble) run->trouble = BK_RUN_TOO_LONG;
    if (run->trouble) return 0;
    if (run->forks_used == run->forks.count) {
        uint64_t roll = run->dice ? bk_hash_word(bk_hash_word(run->dice, 1), run->forks_used) : 0;
        BK_APPEND(run->region, run->forks) =
            (bk_fork){(uint32_t)(roll >> 32) % count, count, is_players, blame};
    }
    const bk_fork *fork = &run->forks.items[run->forks_used++];
    if (fork->count == count && fork->is_players == is_players) return fork->taken;
    run->trouble = BK_RUN_UNSTEADY;
    return 0;
}

bk_blame bk_join_blame(bk_blame first, bk_blame second) {
    for (; second; second >>= BLAME_BITS) {
        uint64_t source = second & BLAME_MASK;
        uint32_t shift = 0;
        while (shift < 64 && first >> shift && (first >> shift & BLAME_MASK) != source)
            shift += BLAME_BITS;
        if (shift < 64) first |= source << shift;
    }
    return first;
}

bk_blame bk_latest_blame(const bk_run *run) {
    bk_blame blame = 0;
    for (uint32_t i = run->forks_used; i--;)
        if (!run->forks.items[i].is_players)
            blame = bk_join_blame(blame, run->forks.items[i].blame);
    return blame;
}
