#include "runtime/actors.h"

#include "runtime/host.h"
#include "runtime/tracks.h"
#include "runtime/vm.h"

void bk_pack_lane(bk_machine *m, uint32_t index) {
    bk_lane lane = bk_lane_at(m, index);
    uint32_t kept = 0;
    uint32_t cursor = 0;
    if (!BK_IS_SMALL) bk_rouse_lane(m, index);
    for (uint32_t i = 0; i < lane.state->count; i++) {
        uint32_t actor = bk_actor_in(m, &lane, i);
        if (!actor) continue;
        int32_t *place = &m->heap[actor + BK_ACTOR_PLACE];
        *place = (int32_t)(kept << BK_TYPE_BITS) | (*place & ((1 << BK_TYPE_BITS) - 1));
        int32_t *soonest = &lane.soonest[kept / BK_LANE_BLOCK];
        if (!BK_IS_SMALL && (kept % BK_LANE_BLOCK == 0 || lane.wake[i] < *soonest))
            *soonest = lane.wake[i];
        lane.wake[kept] = lane.wake[i];
        lane.address[kept++] = (int32_t)actor;
        if (i < m->lane_cursor) cursor = kept;
    }
    if (index == m->lane) m->lane_cursor = cursor;
    lane.state->count = kept;
    lane.state->gone = 0;
    lane.state->quiet_until = 0;
    m->lane_changed = true;
}

bool bk_can_create(const bk_machine *m, uint32_t type) {
    if (bk_realm_of_type(m, type) == BK_REALM_LOOKS && !bk_has_looks(m)) return false;
    return m->pools[type].live < m->types[type].capacity;
}

static uint32_t take_record(bk_machine *m, uint32_t index) {
    const bk_actor_type *type = &m->types[index];
    bk_pool_state *pool = &m->pools[index];
    uint32_t actor = pool->free;
    if (actor) {
        if (actor >= m->heap_limit) return 0;
        pool->free = (uint32_t)m->heap[actor + BK_ACTOR_NUMBER];
    } else {
        if (pool->used + type->words > type->capacity * type->words) return 0;
        actor = type->pool + pool->used;
        pool->used += type->words;
        m->heap[actor + BK_ACTOR_PLACE] = 0;
    }
    pool->live++;
    return actor;
}

static void clear_record(bk_machine *m, const bk_actor_type *type, uint32_t actor) {
    const bk_track_slot *slots = m->track_slots + type->first_track;
    int32_t *record = m->heap + actor;
    uint32_t variables_end = type->track_count ? slots[0].offset : type->words;
    for (uint32_t i = BK_ACTOR_PAUSE; i < variables_end; i++) record[i] = 0;
    for (uint32_t i = 0; i < type->track_count; i++) bk_idle_track(record + slots[i].offset);
    uint32_t looks = type->look_words ? bk_looks_of(m, actor) : 0;
    if (looks) bk_zero_words(m->heap + looks, type->look_words);
}

#define MOST_USES (UINT32_MAX >> BK_TYPE_BITS)

static uint32_t new_handle(const bk_machine *m, uint32_t actor, uint32_t realm) {
    uint32_t uses = ((uint32_t)m->heap[actor + BK_ACTOR_PLACE] >> BK_TYPE_BITS) + 1;
    if (uses < MOST_USES && uses < BK_BY_NUMBER >> m->address_bits)
        return uses << m->address_bits | actor;
    /* Scripts cannot keep a handle to a bot or a bullet's actor, so those start their count again.
     */
    if (realm != BK_REALM_RULES && realm != BK_REALM_LOOKS) return 1U << m->address_bits | actor;
    return BK_BY_NUMBER | (!BK_IS_SMALL && realm == BK_REALM_LOOKS ? BK_OF_LOOKS : 0) |
           m->world->created[realm] % BK_OF_LOOKS;
}

uint32_t bk_create(bk_machine *m, uint32_t index) {
    if (!bk_can_create(m, index)) return 0;
    const bk_actor_type *type = &m->types[index];
    const bk_lane_type *lane_type = &m->lane_types[type->lane];
    bk_lane lane = bk_lane_at(m, type->lane);
    if (lane.state->count == lane_type->capacity) bk_pack_lane(m, type->lane);
    uint32_t actor = lane.state->count < lane_type->capacity ? take_record(m, index) : 0;
    if (!actor) return 0;

    uint32_t place = lane.state->count++;
    lane.wake[place] = BK_NEVER;
    lane.address[place] = (int32_t)actor;
    if (!BK_IS_SMALL && place % BK_LANE_BLOCK == 0) {
        bk_dozers *dozers = bk_dozers_of(m, type->lane);
        if (dozers) dozers->blocks[place / BK_LANE_BLOCK] = (bk_dozer_block){0};
        lane.soonest[place / BK_LANE_BLOCK] = BK_NEVER;
    }
    uint32_t *created = &m->world->created[lane_type->realm];
    *created = *created < INT32_MAX ? *created + 1 : 1;
    m->heap[actor + BK_ACTOR_HANDLE] = (int32_t)new_handle(m, actor, lane_type->realm);
    m->heap[actor + BK_ACTOR_NUMBER] = (int32_t)*created;
    m->heap[actor + BK_ACTOR_PLACE] = (int32_t)(place << BK_TYPE_BITS | index);
    clear_record(m, type, actor);
    return actor;
}

uint32_t bk_create_whole(bk_machine *m, uint32_t type) {
    uint32_t actor = bk_create(m, type);
    if (actor && m->types[type].init) bk_call(m, actor, m->types[type].init, NULL, 0, NULL);
    return actor;
}

void bk_release(bk_machine *m, uint32_t actor) {
    BK_ASSERT(actor < m->heap_limit);
    bk_pool_state *pool = &m->pools[bk_type_index_of(m, actor)];
    m->heap[actor + BK_ACTOR_NUMBER] = (int32_t)pool->free;
    pool->free = actor;
}

void bk_destroy(bk_machine *m, uint32_t actor) {
    int32_t *record = m->heap + actor;
    if (!actor || !record[BK_ACTOR_HANDLE]) return;
    int32_t handle = record[BK_ACTOR_HANDLE];
    bk_cancel_tracks(m, actor);
    if (record[BK_ACTOR_HANDLE] != handle) return; /* one of its defers has removed it */

    bk_rouse(m, actor);
    uint32_t type = bk_type_index_of(m, actor);
    bk_lane lane = bk_lane_at(m, m->types[type].lane);
    uint32_t place = (uint32_t)record[BK_ACTOR_PLACE] >> BK_TYPE_BITS;
    if (place < lane.state->count) {
        lane.wake[place] = BK_NEVER;
        lane.address[place] = -(record[BK_ACTOR_NUMBER] & INT32_MAX);
        lane.state->gone++;
    }
    uint32_t uses = handle < 0 ? MOST_USES : (uint32_t)handle >> m->address_bits;
    record[BK_ACTOR_PLACE] = (int32_t)(uses << BK_TYPE_BITS | type);
    record[BK_ACTOR_HANDLE] = 0;
    m->pools[type].live--;

    /* Code of its own may still be running, and must not find another actor in its record. */
    bk_activation *outermost = NULL;
    for (bk_activation *a = m->running; a; a = a->outer)
        if (a->self == actor) outermost = a;
    if (outermost)
        outermost->release_self = true;
    else
        bk_release(m, actor);
}

void bk_wake(bk_machine *m, uint32_t actor, int32_t when) {
    if (actor == m->turn) {
        m->woke_itself = true;
        return;
    }
    bk_rouse(m, actor);
    uint32_t index = bk_type_of(m, actor)->lane;
    bk_lane lane = bk_lane_at(m, index);
    uint32_t place = (uint32_t)m->heap[actor + BK_ACTOR_PLACE] >> BK_TYPE_BITS;
    if (!m->heap[actor + BK_ACTOR_HANDLE] || place >= lane.state->count || lane.wake[place] <= when)
        return;
    lane.wake[place] = when;
    if (when < lane.state->soonest) lane.state->soonest = when;
    if (BK_IS_SMALL) return;
    if (when < lane.soonest[place / BK_LANE_BLOCK]) lane.soonest[place / BK_LANE_BLOCK] = when;
    lane.state->busy_groups |= 1U << place / BK_LANE_GROUP % 32;
    if (index == m->lane && when <= m->world->now) m->lane_changed = true;
}

void bk_pause_actor(bk_machine *m, uint32_t actor, int32_t turns) {
    if (!actor || turns <= m->heap[actor + BK_ACTOR_PAUSE]) return;
    if (bk_realm_of_type(m, bk_type_index_of(m, actor)) == BK_REALM_BULLET) return;
    m->heap[actor + BK_ACTOR_PAUSE] = turns;
    bk_wake(m, actor, m->world->now);
}

uint32_t bk_looks_of(const bk_machine *m, uint32_t actor) {
    if (!actor || !bk_has_looks(m)) return 0;
    const bk_actor_type *type = bk_type_of(m, actor);
    if (!type->look_words) return 0;
    uint32_t slot = (actor - type->pool) / type->words;
    return slot < type->capacity ? type->look_pool + slot * type->look_words : 0;
}

static uint32_t number_at(const bk_machine *m, const bk_lane *lane, uint32_t index) {
    uint32_t actor = bk_actor_in(m, lane, index);
    return actor ? (uint32_t)m->heap[actor + BK_ACTOR_NUMBER] : 0U - (uint32_t)lane->address[index];
}

static uint32_t place_after(const bk_machine *m, const bk_lane *lane, uint32_t number) {
    uint32_t low = 0;
    uint32_t high = number ? lane->state->count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (number_at(m, lane, middle) <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t bk_record_by_number(const bk_machine *m, uint32_t handle) {
#ifdef BK_SMALL
    /* A console has few actors, and room for little code. */
    const bk_actor_type *type = m->types;
    for (const bk_pool_state *pool = m->pools; pool < m->pools + m->type_count; pool++, type++)
        for (uint32_t actor = type->pool; actor < type->pool + pool->used; actor += type->words)
            if ((uint32_t)m->heap[actor + BK_ACTOR_HANDLE] == handle) return actor;
#else
    uint32_t realm = handle & BK_OF_LOOKS ? BK_REALM_LOOKS : BK_REALM_RULES;
    for (uint32_t number = handle % BK_OF_LOOKS;
         number <= m->world->created[realm] && number <= INT32_MAX; number += BK_OF_LOOKS) {
        for (uint32_t index = 0; index < m->lane_count; index++) {
            if (m->lane_types[index].realm != realm) continue;
            bk_lane lane = bk_lane_at(m, index);
            uint32_t after = place_after(m, &lane, number);
            uint32_t actor = after ? bk_actor_in(m, &lane, after - 1) : 0;
            if (actor && (uint32_t)m->heap[actor + BK_ACTOR_HANDLE] == handle) return actor;
        }
    }
#endif
    return 0;
}

/* The first lane of a realm, from `first` on, in which one of the types has an actor. */
BK_ALWAYS_INLINE uint32_t lane_holding(const bk_machine *m, bk_realm realm, uint32_t types,
                                       uint32_t first) {
    uint32_t found = m->lane_count;
    for (uint32_t type = types & 0xFFFFU, end = type + (types >> 16); type < end; type++) {
        if (!m->pools[type].live) continue;
        uint32_t lane = m->types[type].lane;
        if (lane >= first && lane < found && m->lane_types[lane].realm == (uint32_t)realm)
            found = lane;
    }
    return found;
}

/* The first actor of the types, from a place in the cursor's lane on, that is after the cursor. */
BK_ALWAYS_INLINE uint32_t next_in_lane(const bk_machine *m, const bk_lane *lane, uint32_t place,
                                       uint32_t types, bk_actor_cursor *cursor) {
    for (; place < lane->state->count; place++) {
        uint32_t actor = bk_actor_in(m, lane, place);
        if (!actor || !bk_in_range(types, bk_type_index_of(m, actor))) continue;
        if ((uint32_t)m->heap[actor + BK_ACTOR_NUMBER] <= cursor->number) continue;
        cursor->number = (uint32_t)m->heap[actor + BK_ACTOR_NUMBER];
        return actor;
    }
    return 0;
}

uint32_t bk_next_of(const bk_machine *m, bk_realm realm, uint32_t types, bk_actor_cursor *cursor) {
    for (; cursor->lane < m->lane_count; cursor->lane++, cursor->number = 0) {
        /* A console has too few actors to be worth a search for the next lane that has one. */
        if (BK_IS_SMALL && m->lane_types[cursor->lane].realm != (uint32_t)realm) continue;
        if ((!BK_IS_SMALL && !cursor->number) ||
            m->lane_types[cursor->lane].realm != (uint32_t)realm) {
            cursor->number = 0;
            cursor->lane = lane_holding(m, realm, types, cursor->lane);
            if (cursor->lane == m->lane_count) break;
        }
        bk_lane lane = bk_lane_at(m, cursor->lane);
        uint32_t actor =
            next_in_lane(m, &lane, place_after(m, &lane, cursor->number), types, cursor);
        if (actor) return actor;
    }
    return 0;
}

BK_ALWAYS_INLINE void step_loop(const bk_machine *m, int32_t loop[3], uint32_t actor,
                                bk_actor_cursor cursor) {
    loop[0] = (int32_t)bk_handle_of(m, actor);
    loop[1] = (int32_t)cursor.lane;
    loop[2] = (int32_t)cursor.number;
}

void bk_next_in_loop(const bk_machine *m, uint32_t types, int32_t loop[3]) {
    bk_actor_cursor cursor = {(uint32_t)loop[1], (uint32_t)loop[2]};
    uint32_t actor = bk_next_of(m, bk_realm_of_type(m, types & 0xFFFFU), types, &cursor);
    step_loop(m, loop, actor, cursor);
}

void bk_next_in_lanes(const bk_machine *m, uint32_t lanes, uint32_t types, int32_t loop[3]) {
    const int32_t *const heap = m->heap;
    const uint32_t limit = m->heap_limit;
    uint32_t lane = (uint32_t)loop[1], number = (uint32_t)loop[2], place = 0;
    /* While the last actor lives, it says where to go on from, and that saves a search. */
    if (number) {
        const uint32_t last = (uint32_t)loop[0] & m->address_mask;
        if (BK_UNLIKELY(last >= limit || heap[last + BK_ACTOR_HANDLE] != loop[0])) {
            bk_next_in_loop(m, types, loop);
            return;
        }
        place = ((uint32_t)heap[last + BK_ACTOR_PLACE] >> BK_TYPE_BITS) + 1;
    }
    for (lanes = lane < 32 ? lanes >> lane << lane : 0; lanes;
         lanes &= lanes - 1, place = number = 0) {
        lane = bk_lowest_bit(lanes);
        const uint32_t count = m->lanes[lane].count;
        if (place >= count) continue;
        if (BK_UNLIKELY(count > BK_LANE_BLOCK && !place)) {
            step_loop(m, loop, 0, (bk_actor_cursor){lane, 0});
            bk_next_in_loop(m, types, loop);
            return;
        }
        const int32_t *addresses = bk_lane_at(m, lane).address;
        do {
            const uint32_t actor = (uint32_t)addresses[place];
            if (actor >= limit) continue;
            const int32_t *record = heap + actor;
            if (!bk_in_range(types, (uint32_t)record[BK_ACTOR_PLACE] % BK_MAX_TYPES)) continue;
            if ((uint32_t)record[BK_ACTOR_NUMBER] <= number) continue;
            loop[0] = record[BK_ACTOR_HANDLE];
            loop[1] = (int32_t)lane;
            loop[2] = record[BK_ACTOR_NUMBER];
            return;
        } while (++place < count);
    }
    step_loop(m, loop, 0, (bk_actor_cursor){lane, 0});
}

uint32_t bk_search_for_first(const bk_machine *m, uint32_t types) {
    if (types >> 16 == 0) return 0;
    bk_actor_cursor cursor = {0, 0};
    return bk_next_of(m, bk_realm_of_type(m, types & 0xFFFFU), types, &cursor);
}

typedef struct delivery {
    bk_machine *m;
    bk_id message;
    const int32_t *fields;
    bk_call_id call;
    bool woke;
} delivery;

static int32_t offer_message(void *context, const bk_machine *m, const bk_track_visit *visit) {
    delivery *post = context;
    const bk_instruction *wait = visit->wait;
    int32_t *track = m->heap + visit->track;
    if (BK_OPCODE_OF(wait) != BK_OP_AWAIT || wait->c != post->message) return track[BK_TRACK_WAKE];
    int32_t *came = m->heap + track[BK_TRACK_FRAME] + BK_OFFSET_OF(wait->a);
    if (*came || (post->call && (bk_call_id)came[-1] != post->call)) return track[BK_TRACK_WAKE];
    *came = 1;
    bk_copy_words(came + 1, post->fields, BK_N_OF(wait) - 1);
    if (BK_OPCODE_OF(wait + 1) == BK_OP_FILTER &&
        (m->halted || bk_run_aside(post->m, visit->actor, (uint32_t)track[BK_TRACK_PC] + 1,
                                   (uint32_t)track[BK_TRACK_FRAME]) != BK_ENDS)) {
        bk_zero_words(came, BK_N_OF(wait));
        return track[BK_TRACK_WAKE];
    }
    post->woke = true;
    return m->world->now;
}

void bk_deliver(bk_machine *m, uint32_t actor, bk_id message, const int32_t *fields,
                bk_call_id call) {
    const bk_symbol *symbol = &m->symbols[message];
    uint32_t handler = bk_method_of(m, actor, symbol->value);
    int32_t handle = m->heap[actor + BK_ACTOR_HANDLE];
    /* The handler may replace the track whose frame holds the fields. */
    int32_t *kept = bk_push_words(m, fields, symbol->words);
    if (!kept) return;
    if (symbol->flags & BK_IS_INPUT) bk_clear_leftovers(m, symbol, kept, symbol->words);
    for (const bk_activation *a = m->running; handler && a; a = a->outer)
        if (a->function == handler && a->self == actor) bk_raise(m, BK_FAULT_REENTERED, 0);
    if (handler && !m->halted) bk_call(m, actor, handler, kept, symbol->words, NULL);
    delivery post = {m, message, kept, call, false};
    if (!m->halted && m->heap[actor + BK_ACTOR_HANDLE] == handle)
        bk_retime_tracks(m, actor, offer_message, &post);
    m->stack_top -= symbol->words;
    if (post.woke) bk_wake(m, actor, m->world->now);
}
