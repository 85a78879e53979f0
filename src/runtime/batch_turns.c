/* Batches whose members are the due actors of a lane. It also decides which of them may doze. */
#include "runtime/batch_internal.h"
#include "runtime/columns.h"
#include "runtime/scheduler.h"
#include "runtime/shots.h"
#include "runtime/tracks.h"

#ifndef BK_SMALL

enum { MOST_QUIET_TRACKS = 12 };

/* A batch of actors, with what it takes to give them their turns. */
typedef struct crowd {
    bk_batch batch;
    uint32_t places[BK_BATCH_WIDTH]; /* in the lane */
    uint32_t end;                    /* the place after the last that was looked at */
    /* The due tracks of actors that only poll: where each is in a record, and who has it. */
    struct {
        uint32_t at;
        bk_members members;
    } quiet[MOST_QUIET_TRACKS];
    uint32_t quiet_count;
    bk_dozers *dozers; /* NULL once it is known that they will not doze */
    uint32_t alarms;   /* of what they have read */
} crowd;

/* The batch program for an act that resumes at a pc, or NULL. */
static const bk_instruction *program_for(const bk_machine *m, uint32_t pc) {
    const bk_instruction *head = bk_batch_program_at(m, 0);
    for (uint32_t place = 0; head && (head->a != pc || !pc); head = bk_batch_program_at(m, place))
        place += head->b + 1;
    return head;
}

/* Lists the due actors from the cursor on, as far as the first that dozes. */
static void list_due(crowd *c, const bk_lane *lane, uint32_t width) {
    const bk_machine *m = c->batch.m;
    const int32_t now = m->world->now;
    uint32_t places = lane->state->count, place = m->lane_cursor, count = 0, dozing = 0;
    for (uint32_t blocks = BK_BATCH_WIDTH; blocks-- && place < places && count < width;) {
        uint32_t base = place / BK_LANE_BLOCK * BK_LANE_BLOCK;
        if (c->dozers) dozing = c->dozers->blocks[base / BK_LANE_BLOCK].dozing >> (place - base);
        if (dozing && place + bk_lowest_bit(dozing) < places)
            places = place + bk_lowest_bit(dozing);
        uint32_t due = lane->soonest[base / BK_LANE_BLOCK] > now
                           ? 0
                           : bk_due_in_block(lane->wake + base, places - base, now);
        due &= UINT32_MAX << (place - base);
        if (due == UINT32_MAX && count + BK_LANE_BLOCK <= width) {
            for (uint32_t i = 0; i < BK_LANE_BLOCK; i++) (c->places + count)[i] = base + i;
            count += BK_LANE_BLOCK;
            due = 0;
        }
        for (; due && count < width; due &= due - 1)
            c->places[count++] = base + bk_lowest_member(due);
        place = base + (due ? bk_lowest_member(due) : BK_LANE_BLOCK);
    }
    c->batch.count = count;
    c->end = dozing && place > places ? places : place;
}

/* What bk_locate_bullet does at the start of each turn. A program reads the columns instead. */
static void locate_bullets(const bk_batch *batch) {
    if (!batch->pool.words) return;
    const bk_columns columns = bk_columns_of(&batch->pool);
    int32_t *const pos = batch->m->heap + BK_ACTOR_POS;
    BK_FOR_RECORDS(bk_first_members(batch->count), size_t actor = batch->actors[i];
                   size_t row = batch->rows[i]; pos[actor] = columns.x[row];
                   pos[actor + 1] = columns.y[row]);
}

/* Takes the track at a place in the records, as the first member has it. False if it is damaged. */
static bool take_track(bk_batch *batch, uint32_t at, uint32_t actor, uint32_t *pc) {
    const bk_machine *m = batch->m;
    if (!at || at > m->image->reach - BK_TRACK_WORDS) return false;
    uint32_t frame_at = (uint32_t)m->heap[actor + at + BK_TRACK_FRAME] - actor;
    *pc = (uint32_t)m->heap[actor + at + BK_TRACK_PC];
    batch->track_at = (int32_t)at;
    batch->frame_at = (int32_t)frame_at;
    return *pc - 1 < m->code_count && frame_at < m->image->reach;
}

BK_ALWAYS_INLINE bool stands_at(const int32_t *tracks, uint32_t actor, uint32_t pc,
                                uint32_t frame_at) {
    const uint32_t *track = (const uint32_t *)tracks + actor;
    return track[BK_TRACK_PC] == pc && track[BK_TRACK_FRAME] - actor == frame_at;
}

/* Keeps the listed actors while they are of the batch's type, and are not sitting out their turn.
 * With `bullets`, that word has a bullet instead, which must be in the batch's pool. With a `pc`,
 * the track that has been taken must be due there. */
BK_ALWAYS_INLINE void find_actors(crowd *c, const bk_lane *lane, bool bullets, uint32_t pc) {
    bk_batch *batch = &c->batch;
    const int32_t *heap = batch->m->heap, *tracks = heap + batch->track_at,
                  *address = lane->address;
    const int32_t now = batch->m->world->now;
    const uint32_t limit = batch->m->heap_limit - 1, type = batch->type,
                   frame_at = (uint32_t)batch->frame_at;
    const uint32_t kind =
        bullets ? (uint32_t)(batch->pool.type - batch->m->bullet_types) << BK_ROW_BITS : 0;
    const uint32_t rows = bullets ? bk_pool_rows(&batch->pool) : 1;
    size_t i = 0;
    for (const size_t count = batch->count; i < count; i++) {
        uint32_t actor = (uint32_t)address[c->places[i]];
        if (actor - 1 >= limit) break;
        const uint32_t *record = (const uint32_t *)heap + actor;
        uint32_t row = record[BK_ACTOR_BULLET] - kind;
        if ((record[BK_ACTOR_PLACE] ^ type) % BK_MAX_TYPES || row >= rows) break;
        if (pc &&
            (!stands_at(tracks, actor, pc, frame_at) || (tracks + actor)[BK_TRACK_WAKE] > now))
            break;
        batch->actors[i] = actor;
        if (bullets) batch->rows[i] = row;
    }
    batch->count = (uint32_t)i;
    if (!bullets || !batch->pool.words[BK_POOL_VANISHED]) return;
    const int32_t *vx = bk_columns_of(&batch->pool).vx;
    for (uint32_t k = 0; k < batch->count; k++)
        if (vx[batch->rows[k]] == BK_VANISHED) batch->count = k;
}

/* ---- Dozing: see doze.h ---- */

/* Sets an alarm on a word that the members have read. If it cannot, none of them dozes. */
static void heed(crowd *c, const void *word) {
    uint32_t alarm = c->dozers ? bk_alarm_for(c->batch.m, c->dozers, word) : 0;
    if (!alarm) c->dozers = NULL;
    c->alarms |= alarm;
}

/* An actor's word, which is there only while the actor is. */
static void heed_field(crowd *c, uint32_t actor, uint32_t offset) {
    heed(c, c->batch.m->heap + actor + BK_ACTOR_HANDLE);
    heed(c, c->batch.m->heap + actor + offset);
}

/* Gives an alarm to each word outside the members' records that a step has read. */
static void heed_step(crowd *c, const bk_instruction *step, bk_members members) {
    const bk_machine *m = c->batch.m;
    const int32_t *handles = c->batch.registers[step->b % BK_BATCH_REGISTERS];
    switch (BK_BATCH_OP_OF(step)) {
    case BK_BATCH_NOW: c->dozers = NULL; break;
    case BK_BATCH_ELEMENT:
        if (BK_SPACE_OF(step->c) != BK_SPACE_CONST) c->dozers = NULL;
        break;
    case BK_BATCH_SHARED: heed(c, m->heap + BK_OFFSET_OF(step->b)); break;
    case BK_BATCH_COUNT:
        for (uint32_t type = BK_RANGE_FIRST(step->c); bk_in_range(step->c, type); type++)
            heed(c, &m->pools[type].live);
        break;
    case BK_BATCH_FIRST:
        /* A new actor may come before it, in an earlier lane. */
        heed(c, &m->world->created[BK_REALM_RULES]);
        heed_field(c, bk_first_of(m, step->c), step->b);
        break;
    case BK_BATCH_LIVES:
    case BK_BATCH_FIELD:
        /* An actor that is gone stays gone. */
        for (uint32_t last = 0; members && c->dozers; members &= members - 1) {
            uint32_t actor = bk_record_of(m, (uint32_t)handles[bk_lowest_member(members)]);
            if (actor && actor != last) heed_field(c, actor, step->c);
            last = actor;
        }
        break;
    default: break;
    }
}

static void run_and_heed(crowd *c, const bk_instruction *program, bk_members members) {
    bk_run_batch(&c->batch, program, members);
    for (uint32_t at = 1; c->dozers && at <= program->b; at++) {
        members = c->batch.reached[at] & bk_first_members(c->batch.count);
        if (members) heed_step(c, program + at, members);
    }
}

/* Lowers the context to the wake of a track that is not due. */
static int32_t note_sleeper(void *context, const bk_machine *m, const bk_track_visit *visit) {
    int32_t *soonest = context, wake = m->heap[visit->track + BK_TRACK_WAKE];
    if (wake > m->world->now && wake < *soonest) *soonest = wake;
    return wake;
}

/* Pays for members that have only polled, and lets them doze. */
static void pay_and_doze(crowd *c) {
    enum { SHORTEST_DOZE = 6 }; /* fewer turns cost less than beginning and ending one */
    bk_batch *batch = &c->batch;
    const uint32_t spends = batch->spend_count;
    bk_pay_for_batch(batch);
    for (uint32_t i = 0; c->dozers && i < batch->count; i++) {
        int32_t until = BK_NEVER;
        bk_walk_tracks(batch->m, batch->actors[i], note_sleeper, &until);
        /* If the first will soon be due, so will most. */
        if (until - batch->m->world->now < SHORTEST_DOZE && i == 0) c->dozers = NULL;
        uint32_t cost = 0;
        for (uint32_t k = 0; k < spends; k++) cost += batch->spenders[k] >> i & 1;
        if (c->dozers) bk_begin_doze(c->dozers, c->places[i], until, cost, c->alarms);
    }
}

/* ---- The kinds of turn ---- */

/* For actors whose one track has no branches. Those that stand where the first does go on together.
 */
static void resume_together(crowd *c, const bk_lane *lane, uint32_t pc) {
    bk_batch *batch = &c->batch;
    const bk_instruction *program = program_for(batch->m, pc);
    if (!program || !pc || (!program->c && batch->count < BK_SMALLEST_BATCH)) {
        batch->count = 0;
        return;
    }
    if (batch->pool.words)
        find_actors(c, lane, true, pc);
    else
        find_actors(c, lane, false, pc);
    if (!program->c) c->dozers = NULL;
    run_and_heed(c, program, bk_first_members(batch->count));
    pay_and_doze(c);
    locate_bullets(batch);
    bk_commit_batch(batch, program);
}

static bk_members poll_tracks(crowd *c, uint32_t at, bk_members members, uint32_t depth);

/* For members whose track, which has been taken, is due at one pc. Returns whether they poll. */
static bk_members poll_at(crowd *c, uint32_t pc, bk_members members, uint32_t depth) {
    const bk_instruction *wait = &c->batch.m->listing[pc - 1];
    if (BK_OPCODE_OF(wait) != BK_OP_GROUP) {
        const bk_instruction *program =
            BK_OPCODE_OF(wait) == BK_OP_POLL ? program_for(c->batch.m, pc) : NULL;
        if (!program || !program->c) return 0;
        run_and_heed(c, program, members);
        return members;
    }
    uint32_t first = (uint32_t)c->batch.frame_at + BK_OFFSET_OF(wait->a);
    bk_members polling = 0;
    for (uint32_t i = 0; i < BK_N_OF(wait); i++)
        polling |= poll_tracks(c, first + i * BK_TRACK_WORDS, members, depth + 1);
    return polling;
}

/* Finds which members' track at a place in their records is due. If it, or each of its due
 * branches, only finds an `until` still false, there is no need to resume it. The other members
 * drop out. */
static bk_members poll_tracks(crowd *c, uint32_t at, bk_members members, uint32_t depth) {
    bk_batch *batch = &c->batch;
    if (at > batch->m->image->reach - BK_TRACK_WORDS) at = batch->count = 0;
    const int32_t *tracks = batch->m->heap + at;
    const int32_t now = batch->m->world->now;
    bk_members polling = 0, left = members & bk_first_members(batch->count);
    while (left) {
        uint32_t first = bk_lowest_member(left), pc = 0;
        if (tracks[batch->actors[first] + BK_TRACK_WAKE] > now) {
            left &= left - 1;
            continue;
        }
        bk_members same = 0, others = 0;
        if (take_track(batch, at, batch->actors[first], &pc) && depth < MOST_QUIET_TRACKS) {
            const uint32_t frame_at = (uint32_t)batch->frame_at;
            bk_members idle = 0;
            BK_FOR_RECORDS(left, uint32_t actor = batch->actors[i];
                           if (BK_UNLIKELY((tracks + actor)[BK_TRACK_WAKE] > now)) idle |=
                           (bk_members)1 << i;
                           else if (BK_UNLIKELY(!stands_at(tracks, actor, pc, frame_at))) others |=
                           (bk_members)1 << i);
            same = left & ~idle & ~others;
        }
        bk_members quiet = same ? poll_at(c, pc, same, depth) : 0;
        bk_members busy = same ? same & ~quiet : left;
        if (busy && bk_lowest_member(busy) < batch->count) batch->count = bk_lowest_member(busy);
        polling |= quiet;
        left = others & bk_first_members(batch->count);
    }
    if (polling && c->quiet_count == MOST_QUIET_TRACKS) batch->count = 0;
    if (!polling || !batch->count) return 0;
    c->quiet[c->quiet_count].at = at;
    c->quiet[c->quiet_count++].members = polling;
    return polling;
}

static void poll_together(crowd *c) {
    bk_batch *batch = &c->batch;
    const bk_actor_type *type = &batch->m->types[batch->type];
    const bk_track_slot *slots = batch->m->track_slots + type->first_track;
    const int32_t next = batch->m->world->now + 1;
    bk_members polling = 0;
    c->quiet_count = 0;
    for (uint32_t i = 0; i < type->track_count; i++)
        polling |= poll_tracks(c, slots[i].offset, bk_first_members(batch->count), 0);
    if (~polling && bk_lowest_member(~polling) < batch->count)
        batch->count = bk_lowest_member(~polling);
    pay_and_doze(c);
    locate_bullets(batch);
    for (uint32_t k = 0; k < c->quiet_count; k++) {
        int32_t *wakes = batch->m->heap + c->quiet[k].at + BK_TRACK_WAKE;
        BK_FOR_RECORDS(c->quiet[k].members & bk_first_members(batch->count),
                       wakes[batch->actors[i]] = next);
    }
    for (uint32_t i = 0; i < batch->count; i++) batch->wakes[i] = next;
}

/* Sets the context if a track is due at anything but an `until`. */
static int32_t note_work(void *context, const bk_machine *m, const bk_track_visit *visit) {
    const int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    const bk_opcode wait = BK_OPCODE_OF(visit->wait);
    *(bool *)context |= wake <= m->world->now && wait != BK_OP_GROUP && wait != BK_OP_POLL;
    return wake;
}

/* Saves testing a wide batch's `until`s, only to find that its first member drops out. */
static bool has_work(const bk_machine *m, uint32_t actor) {
    bool found = false;
    bk_walk_tracks(m, actor, note_work, &found);
    return found;
}

/* The first of the listed actors decides what kind of batch it is. */
static void take_turns(crowd *c, const bk_lane *lane, uint32_t realm) {
    bk_batch *batch = &c->batch;
    const bk_machine *m = batch->m;
    const uint32_t first = bk_actor_in(m, lane, c->places[0]);
    batch->type = bk_type_index_of(m, first);
    const bk_actor_type *type = &m->types[batch->type];
    uint32_t pc = 0, kind = (uint32_t)m->heap[first + BK_ACTOR_BULLET] >> BK_ROW_BITS;
    if (!first || (realm == BK_REALM_BULLET && !bk_take_pool(batch, kind))) {
        batch->count = 0;
    } else if (type->track_count == 1 &&
               take_track(batch, m->track_slots[type->first_track].offset, first, &pc) &&
               BK_OPCODE_OF(&m->listing[pc - 1]) != BK_OP_GROUP) {
        resume_together(c, lane, pc);
    } else {
        if (batch->count >= BK_BATCH_WIDTH / 2 && has_work(m, first)) {
            batch->count = 0;
            return;
        }
        if (batch->pool.words)
            find_actors(c, lane, true, 0);
        else
            find_actors(c, lane, false, 0);
        poll_together(c);
    }
}

/* Notes the members' next turns. A block that they were in will be looked at on the next frame. */
static void pass_members(const crowd *c, const bk_lane *lane) {
    const bk_batch *batch = &c->batch;
    int32_t *wake = lane->wake, *soonest = lane->soonest;
    const int32_t next = batch->m->world->now + 1;
    BK_FOR_RECORDS(bk_first_members(batch->count), wake[c->places[i]] = batch->wakes[i]);
    for (uint32_t block = c->places[0] / BK_LANE_BLOCK; block < c->end / BK_LANE_BLOCK; block++)
        if (soonest[block] < next) soonest[block] = next;
    batch->m->lane_cursor = c->end;
}

bool bk_batch_turns(bk_machine *m, const bk_lane *lane, uint32_t realm, bk_batch_pace *pace) {
    crowd c;
    bk_begin_batch(&c.batch, m);
    c.dozers = realm == BK_REALM_RULES ? bk_dozers_of(m, m->lane) : NULL;
    c.alarms = 0;
    list_due(&c, lane, (uint32_t)BK_BATCH_WIDTH - pace->narrowing);
    const uint32_t tried = c.batch.count;
    /* A batch of any size pays if its members then doze. */
    if (tried < BK_SMALLEST_BATCH && !c.dozers) c.batch.count = 0;
    if (c.batch.count) take_turns(&c, lane, realm);
    bk_adjust_pace(pace, tried, c.batch.count);
    if (!c.batch.count) return false;
    if (c.dozers) *pace = (bk_batch_pace){pace->narrowing, 0, 0};
    if (c.batch.count < tried) c.end = c.places[c.batch.count];
    pass_members(&c, lane);
    return c.batch.count < tried;
}

#endif
