/* Lanes with room for more than a block of actors. Those that sleep are passed over by the block,
 * and those that are due run in batches where they can. */
#include "runtime/batch.h"
#include "runtime/frame.h"

#ifndef BK_SMALL

/* With three or more due in a block, some will likely be due next frame too. */
BK_ALWAYS_INLINE bool are_many(uint32_t due) {
    const uint32_t others = due & (due - 1);
    return (others & (others - 1)) != 0;
}

static int32_t soonest_in_block(const int32_t *wake, uint32_t count) {
    int32_t soonest = BK_NEVER;
    if (count >= BK_LANE_BLOCK) {
        for (uint32_t i = 0; i < BK_LANE_BLOCK; i++)
            soonest = wake[i] < soonest ? wake[i] : soonest;
    } else {
        for (uint32_t i = 0; i < count; i++) soonest = wake[i] < soonest ? wake[i] : soonest;
    }
    return soonest;
}

/* What bk_run_turn does after the first run of an actor's tracks. */
BK_NEVER_INLINE int32_t finish_turn(bk_machine *m, int32_t wake) {
    int32_t *const record = m->heap + m->turn;
    if (m->woke_itself && bk_spend(m))
        wake = bk_run_tracks(m, m->turn, record, m->world->now, bk_run_due_tracks);
    return record[BK_ACTOR_PAUSE] > 0 ? m->world->now + 1 : wake;
}

#ifndef __OPTIMIZE_SIZE__
/* Among many actors, much of a turn is otherwise spent waiting for the record. */
BK_ALWAYS_INLINE void prefetch_actor(const bk_machine *m, int32_t actor) {
    uintptr_t record = (uintptr_t)m->heap + (uint32_t)actor * sizeof *m->heap;
    BK_PREFETCH((const void *)record);        // NOLINT(performance-no-int-to-ptr)
    BK_PREFETCH((const void *)(record + 56)); // NOLINT(performance-no-int-to-ptr)
}

/* A faster bk_take_turn for a block with many due actors, which share one activation. It goes on
 * while they have one track and are not paused. Returns the bits of those still due. */
BK_NEVER_INLINE uint32_t take_simple_turns(bk_machine *m, const bk_lane *lane, uint32_t base,
                                           uint32_t due) {
    const int32_t *const addresses = lane->address + base;
    int32_t *const wakes = lane->wake + base;
    uint32_t known_type = BK_MAX_TYPES, offset = 0; /* neighbours are mostly of one type */
    bk_activation running;
    bk_begin_turns(m, &running);
    m->woke_itself = false;
    for (uint32_t left = due; left; left &= left - 1)
        prefetch_actor(m, addresses[bk_lowest_bit(left)]);
    while (due) {
        const uint32_t i = bk_lowest_bit(due), actor = (uint32_t)addresses[i];
        if (actor - 1 >= m->heap_limit - 1) break;
        int32_t *const record = m->heap + actor;
        const uint32_t type = (uint32_t)record[BK_ACTOR_PLACE] % BK_MAX_TYPES;
        if (BK_UNLIKELY(type != known_type)) {
            if (type >= m->type_count || m->types[type].track_count != 1) break;
            known_type = type;
            offset = m->track_slots[m->types[type].first_track].offset;
        }
        const int32_t *wake = record + offset + BK_TRACK_WAKE;
        if (record[BK_ACTOR_PAUSE] > 0 || *wake > m->world->now) break;
        due &= due - 1;
        m->lane_cursor = base + i + 1;
        m->turn = running.self = actor;
        const bool goes_on = bk_run_named_track(m, record, offset, bk_runner_of(m));
        if (BK_UNLIKELY(!goes_on | m->woke_itself | m->lane_changed)) {
            bk_note_next_turn(m, lane->wake, record, goes_on ? finish_turn(m, *wake) : BK_NEVER);
            break;
        }
        wakes[i] = *wake;
    }
    bk_end_turns(m);
    return due;
}
#endif

/* Runs the due actors from the cursor to the end of its block. It stops early, with the cursor
 * after the last to run, when a turn has changed who is due or where they stand. */
static void run_block(bk_machine *m, const bk_lane *lane, uint32_t realm) {
    uint32_t base = m->lane_cursor / BK_LANE_BLOCK * BK_LANE_BLOCK;
    uint32_t due = bk_due_in_block(lane->wake + base, lane->state->count - base, m->world->now);
    /* The block's soonest wake is then not worth working out. */
    const bool many_due = are_many(due);
    m->lane_changed = false;
    due &= UINT32_MAX << (m->lane_cursor - base);
#ifndef __OPTIMIZE_SIZE__
    if (many_due && realm == BK_REALM_RULES) due = take_simple_turns(m, lane, base, due);
#endif
    /* With `||` the flags would be one wide load, which stalls behind the stores of a turn. */
    for (; !(m->lane_changed | m->halted); due &= due - 1) {
        if (!due) {
            m->lane_cursor = base + BK_LANE_BLOCK;
            lane->soonest[base / BK_LANE_BLOCK] =
                many_due ? m->world->now + 1
                         : soonest_in_block(lane->wake + base, lane->state->count - base);
            return;
        }
        uint32_t place = base + bk_lowest_bit(due);
        m->lane_cursor = place + 1;
        bk_take_turn(m, lane->wake, (uint32_t)lane->address[place], realm);
    }
}

static bool is_busy(const bk_lane_state *state, uint32_t place, int32_t now) {
    return state->quiet_until <= now || state->busy_groups >> place / BK_LANE_GROUP % 32 & 1;
}

/* Finds when the lane is next due, and which groups are not due for a while. */
static void survey_lane(const bk_lane *lane, int32_t now) {
    enum { QUIET_FRAMES = 16, GROUP_BLOCKS = BK_LANE_GROUP / BK_LANE_BLOCK };
    bk_lane_state *state = lane->state;
    uint32_t blocks = bk_lane_blocks(state->count);
    uint32_t busy = 0;
    int32_t soonest = BK_NEVER;
    int32_t quiet_until = state->quiet_until <= now ? BK_NEVER : state->quiet_until;
    for (uint32_t block = 0; block < blocks; block += GROUP_BLOCKS) {
        if (!is_busy(state, block * BK_LANE_BLOCK, now)) continue;
        int32_t wake = soonest_in_block(lane->soonest + block, blocks - block);
        if (wake < soonest) soonest = wake;
        if (blocks <= GROUP_BLOCKS || wake <= now + 1 || wake - now < QUIET_FRAMES)
            busy |= 1U << block / GROUP_BLOCKS % 32;
        else if (wake < quiet_until)
            quiet_until = wake;
    }
    state->busy_groups = busy;
    state->quiet_until = quiet_until;
    state->soonest = soonest < quiet_until ? soonest : quiet_until;
}

BK_ALWAYS_INLINE void take_next_turn(bk_machine *m, const bk_lane *lane, uint32_t realm) {
    uint32_t place = m->lane_cursor++;
    bk_take_turn(m, lane->wake, (uint32_t)lane->address[place], realm);
}

/* Returns whether any actor has had its turn. */
static bool take_batch(bk_machine *m, const bk_lane *lane, uint32_t realm, bk_batch_pace *pace) {
    if (pace->pause) {
        pace->pause--;
        return false;
    }
    uint32_t before = m->lane_cursor;
    if (!bk_batch_turns(m, lane, realm, pace)) return m->lane_cursor != before;
    take_next_turn(m, lane, realm);
    return true;
}

/* Goes on to the next actor that needs a turn, if there is one in this block, and gives it that. */
static void run_among_dozers(bk_machine *m, const bk_lane *lane, bk_dozers *dozers,
                             bk_batch_pace *pace) {
    bk_doze_stop stop = bk_pass_dozers(m, dozers, lane->wake);
    if (stop == BK_TURN_NEEDED ||
        (stop == BK_TURN_IN_DOUBT && !take_batch(m, lane, BK_REALM_RULES, pace)))
        take_next_turn(m, lane, BK_REALM_RULES);
}

/* Starts a relay at the first due actor in the cursor's block. Returns whether anyone ran. */
static bool take_relay(bk_machine *m, const bk_lane *lane, bk_relay_runner *run_relay) {
    const uint32_t before = m->lane_cursor, base = before / BK_LANE_BLOCK * BK_LANE_BLOCK;
    bk_relay relay = {.addresses = lane->address + base,
                      .wakes = lane->wake + base,
                      .places = lane->state->count - base,
                      .base = base};
    relay.due = bk_due_in_block(relay.wakes, relay.places, m->world->now);
    if (!are_many(relay.due)) return false;
    relay.due &= UINT32_MAX << (before - base);
    const uint32_t first = bk_relay_place(&relay);
    const uint32_t actor = relay.due ? bk_actor_in(m, lane, first) : 0;
    const bk_actor_type *type = bk_type_of(m, actor);
    if (!actor || type->track_count != 1) return false;
    relay.type = bk_type_index_of(m, actor);
    relay.words = type->words;
    relay.track = m->track_slots[type->first_track].offset;
    /* It does not look for dozers, so among them it keeps to one block. */
    if (bk_dozers_of(m, m->lane)) relay.places = 0;

    bk_activation running;
    bk_begin_turns(m, &running);
    m->woke_itself = false;
    m->lane_cursor = first;
    bk_outcome outcome = run_relay(m, (uint32_t)m->heap[actor + relay.track + BK_TRACK_PC], &relay);
    if (m->turn) {
        const int32_t *record = m->heap + m->turn;
        const bool goes_on = outcome == BK_WAITS || bk_settle_track(m, outcome, relay.frame);
        const int32_t wake = record[relay.track + BK_TRACK_WAKE];
        bk_note_next_turn(m, lane->wake, record, goes_on ? finish_turn(m, wake) : BK_NEVER);
    }
    const bool ran = m->turn || m->lane_cursor != first;
    bk_end_turns(m);
    if (!ran) m->lane_cursor = before;
    return ran;
}

void bk_run_long_lane(bk_machine *m, uint32_t index, bk_relay_runner *run_relay) {
    const bk_lane lane = bk_lane_at(m, index);
    const uint32_t realm = m->lane_types[index].realm;
    const int32_t now = m->world->now;
    if (lane.state->gone > BK_LANE_BLOCK && lane.state->gone > lane.state->count / 2)
        bk_pack_lane(m, index);

    bk_batch_pace pace = {0, 0, 0};
    const bool batches = lane.state->count >= BK_LANE_BLOCK && !m->trap &&
                         realm != BK_REALM_LOOKS && bk_count_of(m->image, BK_SECTION_BATCHES);
    bk_dozers *const dozers = bk_dozers_of(m, index);
    if (dozers && !batches) bk_rouse_lane(m, index);
    while (m->lane_cursor < lane.state->count && !m->halted) {
        if (!is_busy(lane.state, m->lane_cursor, now))
            m->lane_cursor = (m->lane_cursor | (BK_LANE_GROUP - 1)) + 1;
        else if (lane.soonest[m->lane_cursor / BK_LANE_BLOCK] > now)
            m->lane_cursor = (m->lane_cursor | (BK_LANE_BLOCK - 1)) + 1;
        else if (dozers && dozers->blocks[m->lane_cursor / BK_LANE_BLOCK].dozing)
            run_among_dozers(m, &lane, dozers, &pace);
        else if (run_relay && realm == BK_REALM_RULES && take_relay(m, &lane, run_relay))
            continue;
        else if (!batches || !take_batch(m, &lane, realm, &pace))
            run_block(m, &lane, realm);
    }
    survey_lane(&lane, now);
}

#endif
