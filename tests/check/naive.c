#include "check/naive.h"

#include "playback/session/running_calls.h"
#include "runtime/actors.h"
#include "runtime/columns.h"
#include "runtime/fixed.h"
#include "runtime/shots.h"
#include "runtime/tracks.h"

#include <stdio.h>
#include <string.h>

enum {
    BUCKETS = 4096,
    MAX_CHOICES = 16,
    MAX_WORDS = 8,        /* of a value that the host gives */
    MOVES_PER_STATE = 40, /* on average, past which it gives up */
    KEY_BYTES = offsetof(naive_state, size)
};

typedef struct searcher {
    bk_region *region;
    const bk_program *program;
    bk_fight fight;
    bk_machine *m;
    bk_id symbol_count, luck, entered, gone, won, lost, bot;
    bool faulty;
    naive_result result;
    uint64_t moves_left;
    uint32_t buckets[BUCKETS];
    void *buffer;
    size_t buffer_size;
    /* The move in hand. */
    naive_state next;
    naive_edge edge;
    uint32_t choices[MAX_CHOICES], lasts[MAX_CHOICES], choice_count, chosen;
} searcher;

/* Each move is made once for each way that its choices can go. */
static uint32_t choose(searcher *s, uint32_t last) {
    if (s->chosen == MAX_CHOICES) {
        s->result.complete = false;
        return last;
    }
    if (s->chosen == s->choice_count) s->choices[s->choice_count++] = 0;
    s->lasts[s->chosen] = last;
    return s->choices[s->chosen++];
}

static bool next_choices(searcher *s) {
    s->choice_count = s->chosen;
    while (s->choice_count && s->choices[s->choice_count - 1] == s->lasts[s->choice_count - 1])
        s->choice_count--;
    if (s->choice_count) s->choices[s->choice_count - 1]++;
    s->chosen = 0;
    s->result.complete &= s->moves_left-- > 0;
    return s->choice_count > 0 && s->result.complete && !s->result.faults;
}

/* Any living actor of a handle's kinds, or none. */
static bk_actor choose_actor(searcher *s, const bk_type *type) {
    uint32_t kinds = (uint32_t)type->low | (uint32_t)(type->high - type->low + 1) << 16;
    bk_actor_cursor cursor = {0, 0};
    for (uint32_t actor; (actor = bk_next_of(s->m, BK_REALM_RULES, kinds, &cursor));)
        if (choose(s, 1)) return bk_handle_of(s->m, actor);
    return BK_NO_ACTOR;
}

/* `words` must be zero. */
static void choose_value(searcher *s, const bk_type *type, int32_t *words) {
    const bk_field *fields = type->fields;
    uint32_t field_count = type->field_count;
    if (type->kind == BK_TYPE_BOOL) *words = (int32_t)choose(s, 1);
    if (type->kind == BK_TYPE_ACTOR) *words = (int32_t)choose_actor(s, type);
    if (type->kind == BK_TYPE_INT && type->low == INT32_MIN)
        *words = (int32_t)choose(s, 4) - 1;
    else if (type->kind == BK_TYPE_INT)
        *words = type->low + (int32_t)choose(s, (uint32_t)(type->high - type->low));
    if (type->kind == BK_TYPE_ENUM) {
        *words = (int32_t)choose(s, type->case_count - 1);
        fields = type->cases[*words].fields;
        field_count = type->cases[*words].field_count;
    }
    for (uint32_t i = 0; i < field_count; i++)
        choose_value(s, fields[i].type, words + fields[i].offset);
}

static void decide(void *context, const bk_random_draw *draw, uint32_t *result) {
    searcher *s = context;
    /* An option with no weight is refused, and so repeats another. */
    if (draw->stream != s->luck) *result = choose(s, draw->last);
}

static void answer(void *context, bk_id id, bk_actor actor, const int32_t *args, int32_t *result) {
    (void)actor;
    (void)args;
    searcher *s = context;
    choose_value(s, s->program->symbol_types[id], result);
}

static const char *name_of(const searcher *s, bk_id id) {
    return bk_string(s->m->image, s->m->symbols[id].name);
}

static bool is_named(const searcher *s, bk_id id, bk_name_kind kind, const char *start) {
    return s->m->symbols[id].kind == (uint32_t)kind &&
           strncmp(name_of(s, id), start, strlen(start)) == 0;
}

static void close_call(searcher *s, bk_call_id call) {
    for (uint32_t i = 0; i < NAIVE_MAX_OPEN_CALLS; i++) {
        if (s->next.open_calls[i].call != call) continue;
        s->next.open_calls[i] = (naive_call){0};
        s->edge.still_open &= (uint8_t) ~(1U << i);
    }
}

/* A call is named after its track, since the runtime's own numbers would never repeat. */
static void open_call(searcher *s, const bk_note *note) {
    char done[64];
    bk_call_id call = s->m->running->track;
    ((int32_t *)note->values)[note->count] = (int32_t)call;
    snprintf(done, sizeof done, "%s.done", name_of(s, note->id));
    for (uint32_t i = 0; i < NAIVE_MAX_OPEN_CALLS; i++) {
        if (s->next.open_calls[i].call) continue;
        s->next.open_calls[i] = (naive_call){call, bk_find(&s->fight, BK_MESSAGE, done)};
        return;
    }
    s->result.complete = false;
}

static bool handles_post(const searcher *s, const bk_activation *running) {
    for (bk_id id = 1; running->function && id < s->symbol_count; id++)
        if (is_named(s, id, BK_MESSAGE, "posted_") &&
            running->function == bk_method_of(s->m, running->self, s->m->symbols[id].value))
            return true;
    return false;
}

/* A defer that a cancel runs is on another track; the one being unwound has no frame. */
static bool is_leaving(const searcher *s, naive_block block, bool *by_itself) {
    const bk_activation *running = s->m->running;
    *by_itself = false;
    if (!running) return false;
    for (const bk_activation *each = running; each && !handles_post(s, each); each = each->outer)
        *by_itself |= each->track == block.track;
    const bk_actor_type *type = bk_type_of(s->m, running->self);
    if (block.track - running->self >= type->words) return false;
    return running->function == BK_CLEANUP ? s->m->heap[block.track + BK_TRACK_FRAME] < 0
                                           : running->track == block.track;
}

static void follow_block(searcher *s, const bk_note *note) {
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

static void observe(void *context, const bk_note *note) {
    searcher *s = context;
    if (note->kind != BK_NOTE_EVENT) return;
    bool hosted = is_named(s, note->id, BK_EVENT, "hosted_");
    /* An extern act emits its event just before it asks whether stand-ins play. */
    s->m->world->stand_ins = !hosted;
    if (hosted && strchr(name_of(s, note->id), '.'))
        close_call(s, note->call);
    else if (hosted)
        open_call(s, note);
    if (note->id == s->entered || note->id == s->gone) follow_block(s, note);
}

static int32_t wake_sooner(void *context, const bk_machine *m, const bk_track_visit *visit) {
    (void)context;
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    return wake == BK_NEVER ? wake : wake > m->world->now ? wake - m->world->now : 0;
}

static void turn_timers_back(bk_machine *m, const bk_program *program, uint32_t actor) {
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const bk_variable *variable = &program->variables[i];
        uint32_t owner = (uint32_t)variable->owner;
        bool has_it = actor ? variable->owner >= 0 &&
                                  bk_type_index_of(m, actor) - owner < m->types[owner].family
                            : BK_SPACE_OF(variable->operand) == BK_SPACE_GLOBAL;
        if (!has_it || !bk_holds_timers(variable->type)) continue;
        int32_t *word = m->heap + actor + BK_OFFSET_OF(variable->operand);
        for (uint32_t left = variable->type->words; left--; word++)
            *word = *word > m->world->now ? *word - m->world->now : 0;
    }
}

/* Every frame is frame 0, and every actor gets a turn on it. */
static void turn_clock_back(bk_machine *m, const bk_program *program) {
    turn_timers_back(m, program, 0);
    for (uint32_t index = 0; index < bk_count_of(m->image, BK_SECTION_LANES); index++) {
        bk_lane lane = bk_lane_at(m, index);
        for (uint32_t i = 0; i < lane.state->count; i++) {
            if (!bk_actor_in(m, &lane, i)) continue;
            bk_retime_tracks(m, bk_actor_in(m, &lane, i), wake_sooner, NULL);
            turn_timers_back(m, program, bk_actor_in(m, &lane, i));
            lane.wake[i] = lane.soonest[0] = lane.state->soonest = 0;
        }
    }
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        bk_columns columns = bk_columns_of(&pool);
        for (uint32_t row = 0; row < bk_row_count(&columns); row++)
            columns.born[row] -= m->world->now;
    }
    m->world->now = 0;
    m->world->stand_ins = true;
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

static bool is_flagged(const searcher *s, bk_id id, bk_name_kind kind, uint32_t flag) {
    return s->m->symbols[id].kind == (uint32_t)kind && s->m->symbols[id].flags & flag;
}

/* The next living actor that has a member, or BK_NO_ACTOR. */
static bk_actor next_owner(const searcher *s, bk_id member, bk_actor_cursor *cursor) {
    uint32_t family = bk_family_of(s->m, s->m->symbols[member].owner);
    return bk_handle_of(s->m, bk_next_of(s->m, BK_REALM_RULES, family, cursor));
}

static void set_input(searcher *s, bk_actor actor, bk_id id) {
    int32_t words[MAX_WORDS] = {0};
    choose_value(s, s->program->symbol_types[id], words);
    bk_set(&s->fight, actor, id, words, s->m->symbols[id].words);
}

static void set_inputs(searcher *s) {
    for (bk_id id = 1; id < s->symbol_count && !s->bot; id++) {
        bk_actor_cursor cursor = {0, 0};
        if (!is_flagged(s, id, BK_VARIABLE, BK_IS_INPUT)) continue;
        if (!s->m->symbols[id].owner) set_input(s, BK_NO_ACTOR, id);
        for (bk_actor actor; s->m->symbols[id].owner && (actor = next_owner(s, id, &cursor));)
            set_input(s, actor, id);
    }
}

/* Each of these makes one of its calls, or chooses not to. */

static bool end_a_call(searcher *s, bk_status *status) {
    for (uint32_t i = 0; i < NAIVE_MAX_OPEN_CALLS; i++) {
        naive_call open = s->next.open_calls[i];
        int32_t words[MAX_WORDS] = {0};
        if (!open.call || !choose(s, 1)) continue;
        choose_value(s, s->program->symbol_types[open.done], words);
        close_call(s, open.call);
        *status = bk_end_call(&s->fight, BK_NO_ACTOR, open.done, open.call, words,
                              s->m->symbols[open.done].words);
        return true;
    }
    return false;
}

static bool post_or_spawn(searcher *s, bk_status *status) {
    for (bk_id id = 1; id < s->symbol_count; id++) {
        bk_actor_cursor cursor = {0, 0};
        int32_t words[MAX_WORDS] = {0};
        if (is_named(s, id, BK_ACTOR_KIND, "Guest") && choose(s, 1)) {
            *status = bk_spawn(&s->fight, id, NULL);
            return true;
        }
        if (!is_flagged(s, id, BK_MESSAGE, BK_IS_INPUT) || strchr(name_of(s, id), '.')) continue;
        for (bk_actor actor; (actor = next_owner(s, id, &cursor));) {
            if (!choose(s, 1)) continue;
            choose_value(s, s->program->symbol_types[id], words);
            *status = bk_post(&s->fight, actor, id, words, s->m->symbols[id].words);
            return true;
        }
    }
    return false;
}

static int32_t choose_frames(searcher *s) {
    return choose(s, 1) ? 10 : 1;
}

static void mishandle(searcher *s, const bk_running_call *call) {
    enum { LOSE, DELAY, CUT };
    uint32_t way = call->stand_in ? choose(s, CUT) : LOSE;
    if (!call->stand_in) close_call(s, call->id);
    if (way == CUT)
        bk_cut_call(s->m, call);
    else
        bk_delay_call(s->m, call, way == DELAY ? choose_frames(s) : BK_NEVER);
}

static bool harm_actor(searcher *s, uint32_t actor, bk_status *status) {
    bk_running_call calls[BK_MAX_RUNNING_CALLS];
    uint32_t type = bk_type_index_of(s->m, actor);
    if (bk_realm_of_type(s->m, type) != BK_REALM_RULES) return false;
    uint32_t count = bk_list_running_calls(s->m, actor, calls);
    uint32_t fault = choose(s, count + (type ? 2 : 0)); /* no game stops the script itself */
    if (!fault) return false;
    if (fault <= count)
        mishandle(s, &calls[fault - 1]);
    else if (fault == count + 1)
        *status = bk_pause(&s->fight, bk_handle_of(s->m, actor), choose_frames(s));
    else
        *status = bk_despawn(&s->fight, bk_handle_of(s->m, actor));
    return true;
}

static bool make_a_fault(searcher *s, bk_status *status) {
    for (uint32_t index = 0; index < bk_count_of(s->m->image, BK_SECTION_LANES); index++) {
        bk_lane lane = bk_lane_at(s->m, index);
        for (uint32_t i = 0; i < lane.state->count; i++) {
            uint32_t actor = bk_actor_in(s->m, &lane, i);
            if (actor && harm_actor(s, actor, status)) return true;
        }
    }
    return false;
}

static bk_status make_move(searcher *s) {
    bk_status status = BK_OK;
    set_inputs(s);
    if (!s->next.begun) {
        s->next.begun = true;
        return s->bot ? bk_start_bot(&s->fight, s->bot) : bk_start(&s->fight);
    }
    if (s->faulty && !s->next.erred && make_a_fault(s, &status)) {
        s->next.erred = true;
        return status;
    }
    if (end_a_call(s, &status)) return status;
    if (!s->bot && s->next.calls < NAIVE_CALLS && post_or_spawn(s, &status)) {
        s->next.calls++;
        return status;
    }
    s->next.calls = 0;
    s->next.has_stepped = true;
    return bk_step(&s->fight);
}

/* Adds the new game that the save of the world in hand starts. No edge leads there. */
static void restart(searcher *s, uint32_t from) {
    int32_t save[MAX_WORDS], *at = save;
    for (bk_id id = 1; id < s->symbol_count; id++)
        if (is_flagged(s, id, BK_VARIABLE, BK_IS_SAVED))
            bk_get(&s->fight, BK_NO_ACTOR, id, at++, 1);
    if (at == save) return;
    bk_restore(&s->fight, s->result.states.items[0].snapshot, s->result.states.items[0].size);
    at = save;
    for (bk_id id = 1; id < s->symbol_count; id++)
        if (is_flagged(s, id, BK_VARIABLE, BK_IS_SAVED))
            bk_set(&s->fight, BK_NO_ACTOR, id, at++, 1);
    s->next = (naive_state){0};
    uint32_t start = find_state(s);
    bk_include_number(s->region, &s->result.states.items[from].saves, start);
}

static void try_move(searcher *s, uint32_t from) {
    naive_state *source = &s->result.states.items[from];
    s->next = (naive_state){0};
    memcpy(&s->next, source, KEY_BYTES);
    s->edge = (naive_edge){0};
    for (uint32_t i = 0; i < NAIVE_MAX_BLOCKS; i++)
        if (source->blocks[i].line) s->edge.stayed |= (uint8_t)(1U << i);
    for (uint32_t i = 0; i < NAIVE_MAX_OPEN_CALLS; i++)
        if (source->open_calls[i].call) s->edge.still_open |= (uint8_t)(1U << i);
    bk_restore(&s->fight, source->snapshot, source->size);
    bk_status status = make_move(s);
    if (status == BK_FINISHED) source->can_leave |= s->edge.left;
    source->can_end |= status == BK_FINISHED;
    source->can_win |= status == BK_FINISHED && bk_ending(&s->fight) == s->won;
    source->can_lose |= status == BK_FINISHED && bk_ending(&s->fight) == s->lost;
    source->has_hope |= status == BK_FINISHED && bk_ending(&s->fight) != s->lost;
    s->result.faults |= status == BK_FAULTED && bk_get_fault(&s->fight).kind != BK_FAULT_ASSUMPTION;
    if (s->result.faults) s->result.fault = s->m->world->fault;
    if (status == BK_OK) {
        turn_clock_back(s->m, s->program);
        s->edge.target = find_state(s);
        BK_APPEND(s->region, s->result.states.items[from].edges) = s->edge;
    }
    if (status <= BK_FINISHED) restart(s, from);
}

static void ask_if_winnable(searcher *s, naive_state *state, uint32_t condition) {
    do {
        int32_t holds = 0;
        bk_restore(&s->fight, state->snapshot, state->size);
        set_inputs(s);
        bk_evaluate(s->m, condition, &holds);
        state->must_be_winnable |= holds != 0;
    } while (next_choices(s));
}

static void expand(searcher *s, uint32_t from) {
    naive_state *state = &s->result.states.items[from];
    for (uint32_t i = 0; i < s->program->winnable_count && state->begun && !state->calls; i++)
        ask_if_winnable(s, state, s->program->winnable[i]);
    do try_move(s, from);
    while (next_choices(s));
}

static void look_up_names(searcher *s) {
    s->symbol_count = bk_count_of(s->m->image, BK_SECTION_SYMBOLS);
    s->luck = bk_find(&s->fight, BK_STREAM, "luck");
    s->entered = bk_find(&s->fight, BK_EVENT, "entered");
    s->gone = bk_find(&s->fight, BK_EVENT, "gone");
    s->won = bk_find(&s->fight, BK_ENDING, "won");
    s->lost = bk_find(&s->fight, BK_ENDING, "lost");
    s->bot = bk_find(&s->fight, BK_BOT, "anyone");
    for (bk_id id = 1; id < s->symbol_count; id++)
        if (is_named(s, id, BK_EXTERN_FN, "hosted_")) s->fight.hooks.answer = answer;
}

static naive_result search(bk_region *region, const bk_program *program, uint32_t most,
                           bool faulty) {
    searcher *s = bk_take(region, 1, sizeof *s);
    bk_def def = {.image = program->image, .image_size = program->image_size, .stand_ins = true};
    def.hooks = (bk_hooks){.context = s, .observe = observe, .decide = decide};
    s->buffer_size = def.memory_size = bk_memory_size(&def);
    def.memory = bk_take(region, def.memory_size, 1);
    s->buffer = bk_take(region, def.memory_size, 1);
    s->region = region;
    s->program = program;
    s->faulty = faulty;
    s->moves_left = (uint64_t)most * MOVES_PER_STATE;
    s->result.complete = bk_init(&s->fight, &def) == BK_OK;
    s->m = bk_machine_of(&s->fight);
    s->m->strict = true;
    look_up_names(s);
    find_state(s);
    for (uint32_t i = 0; i < s->result.states.count && s->result.complete && !s->result.faults;
         i++) {
        expand(s, i);
        s->result.complete &= s->result.states.count < most;
    }
    bool has_ending = s->won || s->lost || bk_find(&s->fight, BK_ENDING, "spared");
    if (s->result.complete && !s->result.faults)
        naive_judge(region, &s->result, has_ending, s->won);
    return s->result;
}

naive_result naive_search(bk_region *region, const bk_program *program, uint32_t most) {
    return search(region, program, most, false);
}

naive_result naive_search_with_faults(bk_region *region, const bk_program *program, uint32_t most) {
    return search(region, program, most, true);
}
