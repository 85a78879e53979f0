#include "runtime/doze.h"

#include "runtime/actors.h"

#ifndef BK_SMALL

static void rouse_places(bk_dozer_block *block, uint32_t places) {
    block->dozing &= ~places;
    block->calm_until = 0;
}

void bk_end_doze(const bk_machine *m, uint32_t actor) {
    if (!actor) return;
    uint32_t lane = bk_type_of(m, actor)->lane;
    uint32_t place = (uint32_t)m->heap[actor + BK_ACTOR_PLACE] >> BK_TYPE_BITS;
    bk_dozers *dozers = bk_dozers_of(m, lane);
    if (dozers && place < m->lanes[lane].count)
        rouse_places(&dozers->blocks[place / BK_LANE_BLOCK], 1U << place % BK_LANE_BLOCK);
}

void bk_rouse_lane(const bk_machine *m, uint32_t lane) {
    bk_dozers *dozers = bk_dozers_of(m, lane);
    if (!dozers) return;
    dozers->heeded = 0;
    for (uint32_t i = 0; i < bk_lane_blocks(m->lanes[lane].count); i++)
        rouse_places(&dozers->blocks[i], UINT32_MAX);
}

/* ---- Alarms ---- */

static void rouse_readers(const bk_machine *m, bk_dozers *dozers, uint32_t alarm_bit) {
    dozers->heeded &= ~alarm_bit;
    bk_dozer_block *block = dozers->blocks;
    for (uint32_t left = bk_lane_blocks(m->lanes[m->lane].count); left--; block++) {
        for (uint32_t places = block->dozing; places; places &= places - 1)
            if (block->habits[bk_lowest_bit(places)] & alarm_bit)
                rouse_places(block, 1U << bk_lowest_bit(places));
    }
}

/* A damaged snapshot may name any word. */
BK_ALWAYS_INLINE void look_at_alarm(const bk_machine *m, bk_dozers *dozers, uint32_t index) {
    bk_alarm *alarm = &dozers->alarms[index];
    const int32_t *world = (const int32_t *)m->world;
    if (alarm->word >= (uint32_t)(m->bullets - world) || world[alarm->word] == alarm->value) return;
    alarm->value = world[alarm->word];
    alarm->changed_on = m->world->now;
    if (dozers->heeded >> index & 1) rouse_readers(m, dozers, 1U << index);
}

uint32_t bk_alarm_for(const bk_machine *m, bk_dozers *dozers, const void *word) {
    const bk_alarm wanted = {(uint32_t)((const int32_t *)word - (const int32_t *)m->world),
                             *(const int32_t *)word, -1};
    uint32_t index = 0;
    while (index < BK_MOST_ALARMS && dozers->alarms[index].word != wanted.word) index++;
    if (index == BK_MOST_ALARMS) {
        /* It takes the place of the one that changed longest ago, of those that nobody reads. */
        for (uint32_t i = 0; i < BK_MOST_ALARMS; i++) {
            if (dozers->heeded >> i & 1) continue;
            if (index == BK_MOST_ALARMS ||
                dozers->alarms[i].changed_on < dozers->alarms[index].changed_on)
                index = i;
        }
        if (index == BK_MOST_ALARMS) return 0;
        dozers->alarms[index] = wanted;
    }
    look_at_alarm(m, dozers, index);
    if (dozers->alarms[index].changed_on == m->world->now) return 0;
    dozers->heeded |= 1U << index;
    return 1U << index;
}

/* ---- Dozing ---- */

void bk_begin_doze(bk_dozers *dozers, uint32_t place, int32_t until, uint32_t cost,
                   uint32_t alarms) {
    bk_dozer_block *block = &dozers->blocks[place / BK_LANE_BLOCK];
    block->dozing |= 1U << place % BK_LANE_BLOCK;
    block->until[place % BK_LANE_BLOCK] = until;
    block->habits[place % BK_LANE_BLOCK] = cost << BK_MOST_ALARMS | alarms;
}

bk_doze_stop bk_pass_dozers(bk_machine *m, bk_dozers *dozers, const int32_t *wakes) {
    const int32_t now = m->world->now;
    const uint32_t first = m->lane_cursor % BK_LANE_BLOCK, base = m->lane_cursor - first;
    bk_dozer_block *block = &dozers->blocks[base / BK_LANE_BLOCK];
    for (uint32_t alarms = dozers->heeded % (1U << BK_MOST_ALARMS); alarms; alarms &= alarms - 1)
        look_at_alarm(m, dozers, bk_lowest_bit(alarms));
    if (!first && block->calm_until > now && block->cost <= m->budget) {
        m->budget -= block->cost;
        m->lane_cursor += BK_LANE_BLOCK;
        return BK_BLOCK_PASSED;
    }

    const uint32_t rest = m->lanes[m->lane].count - base, budget = m->budget;
    const uint32_t end = rest < BK_LANE_BLOCK ? rest : BK_LANE_BLOCK;
    uint32_t spent = 0, i = first;
    int32_t calm_until = BK_NEVER;
    for (uint32_t dozing = block->dozing >> first; i < end; i++, dozing >>= 1) {
        int32_t until = dozing & 1 ? block->until[i] : wakes[base + i];
        uint32_t cost = dozing & 1 ? block->habits[i] >> BK_MOST_ALARMS : 0;
        if (until <= now || cost > budget - spent) break;
        spent += cost;
        if (until < calm_until) calm_until = until;
    }
    m->budget -= spent;
    if (i == end) {
        block->calm_until = first ? 0 : calm_until;
        block->cost = spent;
        m->lane_cursor = base + BK_LANE_BLOCK;
        return BK_BLOCK_PASSED;
    }
    const bool was_dozing = block->dozing >> i & 1;
    rouse_places(block, 1U << i);
    m->lane_cursor = base + i;
    return was_dozing ? BK_TURN_NEEDED : BK_TURN_IN_DOUBT;
}

#endif
