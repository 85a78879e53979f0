#include "runtime/scheduler.h"

#include "runtime/actors.h"
#include "runtime/batch.h"
#include "runtime/shots.h"
#include "runtime/timers.h"
#include "runtime/tracks.h"

static int32_t delay_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    (void)context;
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    return wake == BK_NEVER ? wake : wake + 1;
}

/* Turns take place in an outermost activation, which many can share. */
BK_ALWAYS_INLINE void begin_turns(bk_machine *m, bk_activation *running) {
    BK_ASSERT(!m->running && !m->nesting);
    *running = (bk_activation){NULL, 0, 0, 0, false, false};
    m->running = running;
    m->nesting = 1;
}

BK_ALWAYS_INLINE void end_turns(bk_machine *m) {
    m->running = NULL;
    m->nesting = m->turn = 0;
}

/* After a named track has done more than wait. Returns whether its actor's turn goes on. */
BK_NEVER_INLINE bool settle_track(bk_machine *m, bk_activation *ran, bk_outcome outcome) {
    if (ran->release_self) bk_release(m, ran->self);
    if (outcome != BK_WAITS && outcome != BK_CUT_OFF) bk_idle_track(m->heap + ran->track);
    ran->cancelled = ran->release_self = false;
    return !m->halted && m->heap[ran->self + BK_ACTOR_HANDLE];
}

BK_NEVER_INLINE int32_t sit_out_turn(bk_machine *m, uint32_t actor) {
    m->heap[actor + BK_ACTOR_PAUSE]--;
    bk_retime_tracks(m, actor, delay_track, NULL);
    bk_hold_timers(m, actor);
    return m->world->now + 1;
}

/* Runs an actor's due tracks until none is due, and gives the frame of its next turn. */
BK_ALWAYS_INLINE int32_t run_tracks(bk_machine *m, bk_activation *running, uint32_t actor,
                                    bool pauses) {
    int32_t *const record = m->heap + actor;
    const int32_t now = m->world->now;
    m->turn = running->self = actor;
    for (bool again = false;; again = true) {
        const bk_actor_type *type = bk_type_of(m, actor);
        const bk_track_slot *slot = m->track_slots + type->first_track;
        int32_t soonest = BK_NEVER;
        m->woke_itself = false;
        for (const bk_track_slot *end = slot + type->track_count; slot != end; slot++) {
            const int32_t *track = record + slot->offset;
            if (track[BK_TRACK_WAKE] <= now) {
                uint32_t pc = (uint32_t)track[BK_TRACK_PC], frame = (uint32_t)track[BK_TRACK_FRAME];
                bk_outcome outcome = BK_CUT_OFF;
                running->track = actor + slot->offset;
                if (BK_LIKELY(pc < m->code_count && frame < m->heap_limit))
                    outcome = bk_run_code(m, pc, frame);
                else
                    bk_raise(m, BK_FAULT_CORRUPT, 0);
                if (BK_UNLIKELY(outcome != BK_WAITS || running->release_self) &&
                    !settle_track(m, running, outcome))
                    return BK_NEVER;
            }
            if (track[BK_TRACK_WAKE] < soonest) soonest = track[BK_TRACK_WAKE];
        }
        /* An actor that pauses itself has also woken itself. */
        if (BK_LIKELY(!m->woke_itself && !again)) return soonest;
        if (!m->woke_itself || !bk_spend(m))
            return pauses && record[BK_ACTOR_PAUSE] > 0 ? now + 1 : soonest;
    }
}

BK_NEVER_INLINE int32_t run_lone_turn(bk_machine *m, uint32_t actor, bool pauses) {
    bk_activation running;
    begin_turns(m, &running);
    int32_t wake = run_tracks(m, &running, actor, pauses);
    end_turns(m);
    return wake;
}

BK_ALWAYS_INLINE int32_t run_bullet_turn(bk_machine *m, uint32_t actor) {
    if (!bk_locate_bullet(m, actor)) return BK_NEVER;
    int32_t wake = run_lone_turn(m, actor, false);
    uint32_t track = wake == BK_NEVER && !m->halted ? bk_find_named_track(m, actor, 0) : 0;
    if (track && !m->heap[track + BK_TRACK_PC]) {
        bk_disown_bullet(m, actor);
        bk_destroy(m, actor);
    }
    return wake;
}

BK_ALWAYS_INLINE int32_t run_turn(bk_machine *m, uint32_t actor) {
    return m->heap[actor + BK_ACTOR_PAUSE] > 0 ? sit_out_turn(m, actor)
                                               : run_lone_turn(m, actor, true);
}

/* A cosmetic actor has a budget of its own, and a fault removes it alone. */
BK_NEVER_INLINE int32_t run_look_turn(bk_machine *m, uint32_t actor) {
    bk_allowance rules = bk_begin_work(m, true);
    int32_t wake = run_turn(m, actor);
    if (m->halted) bk_destroy(m, actor);
    bk_end_work(m, &rules);
    return wake;
}

/* Finds the actor's place by the cursor: its turn may have packed the lane, which moves them both.
 */
BK_ALWAYS_INLINE void note_next_turn(bk_machine *m, int32_t *wakes, uint32_t actor, int32_t wake) {
    if (m->heap[actor + BK_ACTOR_HANDLE] && m->lane_cursor) wakes[m->lane_cursor - 1] = wake;
}

/* Gives the turn to the actor before the cursor, and notes when its next one is. */
static int32_t take_turn(bk_machine *m, int32_t *wakes, uint32_t actor, uint32_t realm) {
    if (!actor || actor >= m->heap_limit) return BK_NEVER;
    int32_t wake = realm <= BK_REALM_RULES    ? run_turn(m, actor)
                   : realm == BK_REALM_BULLET ? run_bullet_turn(m, actor)
                                              : run_look_turn(m, actor);
    note_next_turn(m, wakes, actor, wake);
    return wake;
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

#ifndef __OPTIMIZE_SIZE__
/* Among many actors, much of a turn is otherwise spent waiting for the record. */
BK_ALWAYS_INLINE void prefetch_actor(const bk_machine *m, int32_t actor) {
    uintptr_t record = (uintptr_t)m->heap + (uint32_t)actor * sizeof *m->heap;
    BK_PREFETCH((const void *)record);        // NOLINT(performance-no-int-to-ptr)
    BK_PREFETCH((const void *)(record + 56)); // NOLINT(performance-no-int-to-ptr)
}

/* What bk_resume and take_turn would do after a turn that did more than wait. */
BK_NEVER_INLINE void end_eventful_turn(bk_machine *m, int32_t *wakes, const bk_activation *ran,
                                       bk_outcome outcome) {
    const int32_t *record = m->heap + ran->self;
    if (ran->release_self) bk_release(m, ran->self);
    if (outcome != BK_WAITS && outcome != BK_CUT_OFF) bk_idle_track(m->heap + ran->track);
    int32_t wake = m->heap[ran->track + BK_TRACK_WAKE];
    if (m->halted || !record[BK_ACTOR_HANDLE])
        wake = BK_NEVER;
    else if (m->woke_itself && bk_spend(m))
        wake = run_lone_turn(m, ran->self, true);
    m->turn = 0;
    note_next_turn(m, wakes, ran->self, record[BK_ACTOR_PAUSE] > 0 ? m->world->now + 1 : wake);
}

/* A faster take_turn for a block with many due actors, which share one activation. It goes on while
 * they have one track, are not paused and simply wait again. Returns the bits of those still due.
 */
BK_NEVER_INLINE uint32_t take_simple_turns(bk_machine *m, const bk_lane *lane, uint32_t base,
                                           uint32_t due) {
    bk_activation running = {NULL, 0, 0, 0, false, false};
    bk_outcome outcome = BK_WAITS;
    bool eventful = false;
    uint32_t known_type = BK_MAX_TYPES, offset = 0; /* neighbours are mostly of one type */
    BK_ASSERT(!m->running);
    m->running = &running;
    m->nesting++;
    m->woke_itself = false;
    while (due && !eventful) {
        uint32_t place = base + bk_lowest_bit(due);
        uint32_t actor = (uint32_t)lane->address[place];
        if (!actor || actor >= m->heap_limit || m->heap[actor + BK_ACTOR_PAUSE] > 0) break;
        uint32_t type = (uint32_t)m->heap[actor + BK_ACTOR_PLACE] % BK_MAX_TYPES;
        if (BK_UNLIKELY(type != known_type)) {
            if (type >= m->type_count || m->types[type].track_count != 1) break;
            known_type = type;
            offset = m->track_slots[m->types[type].first_track].offset;
        }
        running.track = actor + offset;
        const int32_t *track = m->heap + running.track;
        uint32_t pc = (uint32_t)track[BK_TRACK_PC], frame = (uint32_t)track[BK_TRACK_FRAME];
        if (track[BK_TRACK_WAKE] > m->world->now || pc >= m->code_count || frame >= m->heap_limit)
            break;
        due &= due - 1;
        if (due) prefetch_actor(m, lane->address[base + bk_lowest_bit(due)]);
        m->lane_cursor = place + 1;
        m->turn = running.self = actor;
        outcome = bk_run_code(m, pc, frame);
        eventful = (outcome != BK_WAITS) | m->woke_itself | m->lane_changed | running.release_self;
        if (!eventful) lane->wake[place] = track[BK_TRACK_WAKE];
    }
    m->nesting--;
    m->running = NULL;
    m->turn = 0;
    if (eventful) end_eventful_turn(m, lane->wake, &running, outcome);
    return due;
}
#endif

/* Runs the due actors from the cursor to the end of its block. It stops early, with the cursor
 * after the last to run, when a turn has changed who is due or where they stand. */
static void run_block(bk_machine *m, const bk_lane *lane, uint32_t realm) {
    uint32_t base = m->lane_cursor / BK_LANE_BLOCK * BK_LANE_BLOCK;
    uint32_t due = bk_due_in_block(lane->wake + base, lane->state->count - base, m->world->now);
    /* With three or more due, some will likely be due next frame too, so the block's soonest wake
     * is not worth working out. */
    uint32_t others = due & (due - 1);
    bool many_due = (others & (others - 1)) != 0;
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
        take_turn(m, lane->wake, (uint32_t)lane->address[place], realm);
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
    take_turn(m, lane->wake, (uint32_t)lane->address[place], realm);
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

BK_NEVER_INLINE void run_long_lane(bk_machine *m, uint32_t index) {
    const bk_lane lane = bk_lane_at(m, index);
    const uint32_t realm = m->lane_types[index].realm;
    const int32_t now = m->world->now;
    if (lane.state->gone > BK_LANE_BLOCK && lane.state->gone > lane.state->count / 2)
        bk_pack_lane(m, index);

    bk_batch_pace pace = {0, 0, 0};
    const bool batches = !BK_IS_SMALL && lane.state->count >= BK_LANE_BLOCK && !m->trap &&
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
        else if (!batches || !take_batch(m, &lane, realm, &pace))
            run_block(m, &lane, realm);
    }
    survey_lane(&lane, now);
}

/* A lane of a few actors is quickest to go through one by one. With `running`, they are bots or of
 * the rules, and share that activation. */
BK_ALWAYS_INLINE void run_short_lane(bk_machine *m, const bk_lane_type *type, bk_lane_state *state,
                                     bk_activation *running) {
    int32_t *wakes = m->lane_words + type->offset;
    const int32_t now = m->world->now;
    state->soonest = BK_NEVER;
    for (uint32_t place = 0; place < state->count; place = m->lane_cursor) {
        int32_t wake = wakes[place];
        m->lane_cursor = place + 1;
        if (wake <= now) {
            uint32_t actor = (uint32_t)(wakes + type->capacity)[place];
            if (!running) {
                wake = take_turn(m, wakes, actor, type->realm);
            } else if (BK_UNLIKELY(actor - 1 >= m->heap_limit - 1)) {
                wake = BK_NEVER;
            } else {
                wake = BK_UNLIKELY(m->heap[actor + BK_ACTOR_PAUSE] > 0)
                           ? sit_out_turn(m, actor)
                           : run_tracks(m, running, actor, true);
                m->turn = 0;
                note_next_turn(m, wakes, actor, wake);
            }
        }
        if (wake < state->soonest) state->soonest = wake;
        if (BK_UNLIKELY(m->halted)) break;
    }
    if (state->count) wakes[2 * (size_t)type->capacity] = state->soonest;
}

BK_NEVER_INLINE void run_other_lane(bk_machine *m, uint32_t index) {
    m->lane_cursor = 0;
    if (m->lane_types[index].capacity <= BK_LANE_BLOCK)
        run_short_lane(m, &m->lane_types[index], &m->lanes[index], NULL);
    else
        run_long_lane(m, index);
}

static void drop_old_events(bk_machine *m) {
    bk_world *world = m->world;
    world->event_end -= world->event_step_end;
    bk_copy_words(m->events, m->events + world->event_step_end, world->event_end);
    world->event_next -=
        world->event_next < world->event_step_end ? world->event_next : world->event_step_end;
    world->event_step_end = 0;
}

/* Runs the lanes of the bots, and then with a new budget those of the rules and the bullets.
 * Returns false if a bot's turn stopped the fight. */
BK_ALWAYS_INLINE bool run_lanes(bk_machine *m) {
    const bk_lane_type *type = m->lane_types;
    bk_lane_state *state = m->lanes;
    bk_activation running;
    uint32_t realm = BK_REALM_BOT;
    begin_turns(m, &running);
    for (uint32_t index = 0; index < m->lane_count; index++, type++, state++) {
        if (state->soonest > m->world->now) continue;
        if (type->realm == BK_REALM_LOOKS) break;
        if (realm == BK_REALM_BOT && type->realm != BK_REALM_BOT) m->budget = m->image->budget;
        realm = type->realm;
        m->lane = index;
        if (BK_IS_SMALL || (realm <= BK_REALM_RULES && type->capacity <= BK_LANE_BLOCK)) {
            run_short_lane(m, type, state, &running);
        } else {
            end_turns(m);
            run_other_lane(m, index);
            begin_turns(m, &running);
        }
        if (BK_UNLIKELY(m->halted)) break;
    }
    end_turns(m);
    m->lane = BK_NO_LANE;
    if (realm != BK_REALM_BOT) return true;
    if (!m->halted) m->budget = m->image->budget;
    return !m->halted;
}

BK_NEVER_INLINE void run_look_lanes(bk_machine *m) {
    for (uint32_t index = 0; index < m->lane_count && !m->halted; index++) {
        if (m->lane_types[index].realm != BK_REALM_LOOKS || m->lanes[index].soonest > m->world->now)
            continue;
        m->lane = index;
        run_other_lane(m, index);
        m->lane = BK_NO_LANE;
    }
}

BK_HOT void bk_run_frame(bk_machine *m) {
    bk_world *world = m->world;
    BK_ASSERT(!m->running && !m->in_looks);
    if (world->event_step_end) drop_old_events(m);
    if (world->now >= BK_NEVER - 2) {
        m->pc = m->code_count; /* no instruction is to blame */
        bk_raise(m, BK_FAULT_TOO_LONG, 0);
        return;
    }
    if (!run_lanes(m)) return;
    if (!m->halted) bk_step_bullets(m);
    if (m->image->invariant && !m->halted) {
        m->pc = m->image->invariant + 1; /* where a fault is, if no budget is left for the call */
        bk_call(m, 0, m->image->invariant, NULL, 0, NULL);
    }
    if (bk_has_looks(m)) run_look_lanes(m);
    world->event_step_end = world->event_end;
    world->queued_calls = 0;
    if (BK_UNLIKELY(m->holds_timers)) bk_delay_held_timers(m);
    if (world->status != BK_FAULTED) world->now++;
}

void bk_finish(bk_machine *m, bk_id ending) {
    if (m->finishing || m->in_looks) {
        BK_ASSERT(m->running);
        /* The first ending stands; this one only stops the code that gave it. */
        bk_cancel(m, m->running->self, m->running->track);
        return;
    }
    m->finishing = true;
    for (bk_activation *a = m->running; a; a = a->outer)
        if (a->function) bk_cancel(m, a->self, a->track);
    uint32_t everyone = bk_family_of(m, BK_NO_ID);
    for (bk_realm realm = BK_REALM_RULES; realm <= BK_REALM_BULLET; realm++) {
        bk_actor_cursor cursor = {0, 0};
        for (uint32_t actor = 0; !m->halted && (actor = bk_next_of(m, realm, everyone, &cursor));)
            bk_cancel_tracks(m, actor);
    }
    m->finishing = false;
    if (m->halted) return;
    m->halted = true;
    m->world->status = BK_FINISHED;
    m->world->ending = ending;
    if (ending) bk_tell(m, BK_NOTE_FINISH, ending, BK_NO_ACTOR, NULL, 0);
}
