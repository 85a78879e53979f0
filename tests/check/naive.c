#include "check/naive.h"

#include "runtime/actors.h"
#include "runtime/fixed.h"
#include "runtime/tracks.h"

#include <string.h>

enum { BUCKETS = 4096, MAX_DRAWS = 10, KEY_BYTES = offsetof(naive_state, size) };

/* The moves: a step, poke, or ping with either value. */
enum { STEP, POKE, PING_0, PING_1, MOVE_COUNT };

typedef struct searcher {
    bk_region *region;
    const bk_program *program;
    bk_fight fight;
    bk_machine *m;
    bk_id key, luck, entered, gone, won, bot;
    naive_result result;
    uint32_t buckets[BUCKETS];
    void *buffer;
    size_t buffer_size;
    /* The move in hand. */
    naive_state next;
    naive_edge edge;
    uint32_t draws[MAX_DRAWS], lasts[MAX_DRAWS], draw_count, drawn;
} searcher;

static void decide(void *context, const bk_random_draw *draw, uint32_t *result) {
    searcher *s = context;
    if (draw->stream == s->luck) return;
    if (s->drawn == MAX_DRAWS) {
        s->result.complete = false;
        return;
    }
    if (s->drawn == s->draw_count) s->draws[s->draw_count++] = 0;
    s->lasts[s->drawn] = draw->last;
    *result = s->draws[s->drawn++]; /* one with no weight is refused, and repeats another */
}

static bool next_draws(searcher *s) {
    s->draw_count = s->drawn;
    while (s->draw_count && s->draws[s->draw_count - 1] == s->lasts[s->draw_count - 1])
        s->draw_count--;
    if (s->draw_count) s->draws[s->draw_count - 1]++;
    return s->draw_count > 0;
}

/* A defer that a cancel runs is on another track; the one being unwound has no frame. */
static bool is_leaving(const searcher *s, naive_block block, bool *by_itself) {
    const bk_activation *running = s->m->running;
    *by_itself = false;
    if (!running) return false;
    for (const bk_activation *each = running; each; each = each->outer)
        *by_itself |= each->track == block.track;
    const bk_actor_type *type = bk_type_of(s->m, running->self);
    if (block.track - running->self >= type->words) return false;
    return running->function == BK_CLEANUP ? s->m->heap[block.track + BK_TRACK_FRAME] < 0
                                           : running->track == block.track;
}

static void observe(void *context, const bk_note *note) {
    searcher *s = context;
    if (note->kind != BK_NOTE_EVENT || (note->id != s->entered && note->id != s->gone)) return;
    for (uint32_t i = 0; i < NAIVE_MAX_BLOCKS; i++) {
        naive_block *block = &s->next.blocks[i];
        bool by_itself = false;
        if (note->id == s->entered && !block->line) {
            *block = (naive_block){(uint32_t)note->values[0], s->m->running->track};
            return;
        }
        if (note->id == s->gone && block->line == (uint32_t)note->values[0] &&
            is_leaving(s, *block, &by_itself)) {
            if (by_itself) s->edge.left |= s->edge.stayed & (uint8_t)(1U << i);
            s->edge.stayed &= (uint8_t) ~(1U << i);
            *block = (naive_block){0};
            return;
        }
    }
    s->result.complete = false;
}

static int32_t wake_sooner(void *context, const bk_machine *m, const bk_track_visit *visit) {
    (void)context;
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    return wake == BK_NEVER ? wake : wake > m->world->now ? wake - m->world->now : 0;
}

/* Every frame is frame 0, and every actor gets a turn on it. */
static void turn_clock_back(bk_machine *m) {
    for (uint32_t index = 0; index < bk_count_of(m->image, BK_SECTION_LANES); index++) {
        bk_lane lane = bk_lane_at(m, index);
        for (uint32_t i = 0; i < lane.state->count; i++) {
            if (!bk_actor_in(m, &lane, i)) continue;
            bk_retime_tracks(m, bk_actor_in(m, &lane, i), wake_sooner, NULL);
            lane.wake[i] = lane.soonest[0] = lane.state->soonest = 0;
        }
    }
    m->world->now = 0;
    m->world->event_end = m->world->event_next = m->world->event_step_end = 0;
    m->world->queued_calls = m->world->last_call = 0;
    memset(m->events, 0, 2 * bk_event_room(m->image) * sizeof *m->events);
    memset(m->streams, 0, m->image->streams * BK_STREAM_WORDS * sizeof *m->streams);
}

static uint32_t find_state(searcher *s) {
    naive_state *state = &s->next;
    bk_snapshot(&s->fight, s->buffer, s->buffer_size, &state->size);
    uint64_t hash = 0;
    for (size_t i = 0; i < state->size / 4; i++)
        hash = bk_hash_word(hash, ((uint32_t *)s->buffer)[i]);
    uint32_t *bucket = &s->buckets[hash % BUCKETS];
    for (uint32_t i = *bucket; i; i = s->result.states.items[i - 1].next) {
        const naive_state *known = &s->result.states.items[i - 1];
        if (known->size == state->size && !memcmp(known, state, KEY_BYTES) &&
            !memcmp(known->snapshot, s->buffer, state->size))
            return i - 1;
    }
    state->snapshot = bk_take_copy(s->region, s->buffer, state->size, 1);
    state->next = *bucket;
    BK_APPEND(s->region, s->result.states) = *state;
    *bucket = s->result.states.count;
    return *bucket - 1;
}

static bk_status make_move(searcher *s, int move) {
    int32_t field = move == PING_1;
    if (!s->next.begun) {
        s->next.begun = true;
        return s->bot ? bk_start_bot(&s->fight, s->bot) : bk_start(&s->fight);
    }
    s->next.calls = move == STEP ? 0 : s->next.calls + 1;
    if (move == STEP) return bk_step(&s->fight);
    return bk_post(&s->fight, BK_NO_ACTOR,
                   bk_find(&s->fight, BK_MESSAGE, move == POKE ? "poke" : "ping"), &field,
                   move != POKE);
}

static void try_move(searcher *s, uint32_t from, int move, int32_t key) {
    naive_state *source = &s->result.states.items[from];
    s->next = (naive_state){0};
    memcpy(&s->next, source, KEY_BYTES);
    s->edge = (naive_edge){0};
    for (uint32_t i = 0; i < NAIVE_MAX_BLOCKS; i++)
        if (source->blocks[i].line) s->edge.stayed |= (uint8_t)(1U << i);
    s->drawn = 0;
    bk_restore(&s->fight, source->snapshot, source->size);
    if (!s->bot) bk_set(&s->fight, BK_NO_ACTOR, s->key, &key, 1);
    bk_status status = make_move(s, move);
    if (status <= BK_FINISHED) source->can_leave |= s->edge.left;
    source->can_end |= status == BK_FINISHED;
    source->can_win |= status == BK_FINISHED && bk_ending(&s->fight) == s->won;
    s->result.faults |= status == BK_FAULTED && bk_get_fault(&s->fight).kind != BK_FAULT_ASSUMPTION;
    if (status != BK_OK) return;
    turn_clock_back(s->m);
    s->edge.target = find_state(s);
    BK_APPEND(s->region, s->result.states.items[from].edges) = s->edge;
}

static void expand(searcher *s, uint32_t from) {
    naive_state *state = &s->result.states.items[from];
    int32_t holds = 0;
    bk_restore(&s->fight, state->snapshot, state->size);
    if (s->program->winnable_count && state->begun && !state->calls)
        bk_evaluate(s->m, s->program->winnable[0], &holds);
    state->must_be_winnable = holds;
    int moves = state->begun && !s->bot && state->calls < NAIVE_CALLS ? MOVE_COUNT : 1;
    for (int move = 0; move < moves; move++) {
        for (int32_t key = 0; key < (s->bot ? 1 : 2); key++) {
            s->draw_count = 0;
            do try_move(s, from, move, key);
            while (!s->result.faults && next_draws(s));
        }
    }
}

static void spread_goals(const naive_result *result) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = result->states.count; i--;) {
            naive_state *state = &result->states.items[i], before = *state;
            for (uint32_t k = 0; k < state->edges.count; k++) {
                const naive_state *target = &result->states.items[state->edges.items[k].target];
                state->can_win |= target->can_win;
                state->can_end |= target->can_end;
                state->can_leave |= target->can_leave & state->edges.items[k].stayed;
            }
            changed |= before.can_win != state->can_win || before.can_end != state->can_end ||
                       before.can_leave != state->can_leave;
        }
    }
}

/* Bits 0 to 7 are for the blocks. */
enum { NO_ENDING = 1 << NAIVE_MAX_BLOCKS, NO_WIN = NO_ENDING << 1 };

/* The troubles that some state has, and can have for ever. */
static uint32_t lasting_defects(const searcher *s) {
    const naive_result *result = &s->result;
    uint32_t *defects = bk_take(s->region, result->states.count, sizeof *defects), all = 0;
    for (uint32_t i = 0; i < result->states.count; i++) {
        const naive_state *state = &result->states.items[i];
        defects[i] = (uint8_t)~state->can_leave | (state->can_end ? 0U : NO_ENDING) |
                     (state->can_win ? 0U : NO_WIN);
    }
    for (bool changed = true; changed;) {
        changed = false;
        all = 0;
        for (uint32_t i = result->states.count; i--;) {
            const naive_state *state = &result->states.items[i];
            uint32_t kept = 0;
            for (uint32_t k = 0; k < state->edges.count; k++)
                kept |= defects[state->edges.items[k].target] &
                        (state->edges.items[k].stayed | NO_ENDING | NO_WIN);
            changed |= (defects[i] & ~kept) != 0;
            all |= defects[i] &= kept;
            result->states.items[i].can_last = defects[i] & NO_ENDING;
        }
    }
    return all;
}

static void judge(searcher *s) {
    spread_goals(&s->result);
    uint32_t defects = lasting_defects(s);
    bool has_ending = s->won || bk_find(&s->fight, BK_ENDING, "lost");
    s->result.stuck = defects & (NO_ENDING - 1) || (has_ending && defects & NO_ENDING);
    s->result.has_run = s->result.states.items[0].can_end || defects & NO_ENDING;
    bool never_won = s->result.has_run && !s->result.states.items[0].can_win;
    s->result.unwinnable = s->won && (defects & NO_WIN || never_won);
    for (uint32_t i = 0; i < s->result.states.count; i++)
        s->result.unwinnable |=
            s->result.states.items[i].must_be_winnable && !s->result.states.items[i].can_win &&
            (s->result.states.items[i].can_end || s->result.states.items[i].can_last);
}

naive_result naive_search(bk_region *region, const bk_program *program, uint32_t most) {
    searcher *s = bk_take(region, 1, sizeof *s);
    bk_def def = {.image = program->image, .image_size = program->image_size, .stand_ins = true};
    def.hooks = (bk_hooks){.context = s, .observe = observe, .decide = decide};
    s->buffer_size = def.memory_size = bk_memory_size(&def);
    def.memory = bk_take(region, def.memory_size, 1);
    s->buffer = bk_take(region, def.memory_size, 1);
    s->region = region;
    s->program = program;
    s->result.complete = bk_init(&s->fight, &def) == BK_OK;
    s->m = bk_machine_of(&s->fight);
    s->m->strict = true;
    s->key = bk_find(&s->fight, BK_VARIABLE, "key");
    s->luck = bk_find(&s->fight, BK_STREAM, "luck");
    s->entered = bk_find(&s->fight, BK_EVENT, "entered");
    s->gone = bk_find(&s->fight, BK_EVENT, "gone");
    s->won = bk_find(&s->fight, BK_ENDING, "won");
    s->bot = bk_find(&s->fight, BK_BOT, "anyone");
    find_state(s);
    for (uint32_t i = 0; i < s->result.states.count && s->result.complete && !s->result.faults;
         i++) {
        expand(s, i);
        s->result.complete &= s->result.states.count < most;
    }
    if (s->result.complete && !s->result.faults) judge(s);
    return s->result;
}
