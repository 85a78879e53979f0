#include "runtime/host.h"

#include "runtime/actors.h"
#include "runtime/scheduler.h"
#include "runtime/timers.h"
#include "runtime/vm.h"

BK_ALWAYS_INLINE bk_status status_of(const bk_machine *m) {
    return (bk_status)m->world->status;
}

/* Whether the host may change the fight now. */
BK_ALWAYS_INLINE bk_status admit(const bk_fight *fight) {
    const bk_machine *m = bk_const_machine_of(fight);
    if (!fight || !m->world) return BK_ERROR_NULL;
    return m->busy ? BK_ERROR_BUSY : status_of(m);
}

static void start_fight(bk_machine *m) {
    m->world->started = true;
    bk_tell(m, BK_NOTE_START, BK_NO_ID, BK_NO_ACTOR, NULL, 0);
    if (m->image->start) bk_call(m, 0, m->image->start, NULL, 0, NULL);
    m->budget = m->image->budget;
}

/* Begins a call that runs the script, which starts the fight if nothing has. Between calls, the
 * stack is the rules' and is empty. */
BK_ALWAYS_INLINE bk_machine *open_call(bk_fight *fight) {
    bk_machine *m = bk_machine_of(fight);
    m->busy = true;
    m->halted = false;
    if (!BK_IS_SMALL) m->loop_pace = (bk_batch_pace){0, 0, 0};
    m->budget = m->image->budget;
    if (!m->world->started) start_fight(m);
    return m;
}

BK_ALWAYS_INLINE bk_status close_call(bk_machine *m, bk_status status) {
    m->busy = false;
    return status == BK_OK ? status_of(m) : status;
}

/* Whether a word is in a case that its enum does not hold. `phase` is its place among the shapes.
 */
static bool is_leftover(const bk_word_shape *shape, uint32_t phase, const int32_t *word) {
    while (shape->case_back && shape->case_back <= phase) {
        uint32_t back = shape->case_back;
        word -= back;
        if (*word != shape->in_case) return true;
        shape -= back;
        phase -= back;
    }
    return false;
}

void bk_clear_leftovers(const bk_machine *m, const bk_symbol *symbol, int32_t *values,
                        uint32_t count) {
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    for (uint32_t i = 0, phase = 0; i < count;
         i++, phase = phase + 1 < symbol->period ? phase + 1 : 0)
        if (is_leftover(&shapes[symbol->shape + phase], phase, values + i)) values[i] = 0;
}

bk_status bk_begin_host_change(bk_fight *fight) {
    bk_status status = bk_start(fight);
    if (status == BK_OK) open_call(fight);
    return status;
}

bk_status bk_end_host_change(bk_fight *fight) {
    return close_call(bk_machine_of(fight), BK_OK);
}

bk_status bk_check_values(const bk_machine *m, const bk_symbol *symbol, const int32_t *values,
                          uint32_t count) {
    if (count != symbol->words) return BK_ERROR_WRONG_SIZE;
    if (count && !values) return BK_ERROR_NULL;
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    for (uint32_t i = 0, phase = 0; i < count;
         i++, phase = phase + 1 < symbol->period ? phase + 1 : 0) {
        const bk_word_shape *shape = &shapes[symbol->shape + phase];
        int32_t value = values[i];
        if (is_leftover(shape, phase, values + i)) continue;
        if (shape->kind == BK_WORD_HANDLE) {
            uint32_t actor = bk_record_of(m, (bk_actor)value);
            if (value && !actor) return BK_ERROR_STALE_ACTOR;
            value = actor ? (int32_t)bk_type_index_of(m, actor) : shape->low;
        }
        if (value < shape->low || value > shape->high) return BK_ERROR_OUT_OF_RANGE;
    }
    return BK_OK;
}

uint32_t bk_address_of(const bk_machine *m, uint32_t actor, const bk_symbol *variable) {
    uint32_t offset = BK_OFFSET_OF(variable->value);
    switch (BK_SPACE_OF(variable->value)) {
    case BK_SPACE_GLOBAL: return offset;
    case BK_SPACE_SELF: return actor ? actor + offset : 0;
    case BK_SPACE_LOOK_GLOBAL: return bk_has_looks(m) ? m->image->rule_words + offset : 0;
    default: return bk_looks_of(m, actor) ? bk_looks_of(m, actor) + offset : 0;
    }
}

void bk_tell_input(const bk_machine *m, uint32_t actor, bk_id input) {
    const bk_symbol *symbol = &m->symbols[input];
    bk_tell(m, BK_NOTE_SET, input, bk_handle_of(m, actor),
            m->heap + bk_address_of(m, actor, symbol), symbol->words);
}

/* The actor that a member is wanted of: the one named, or else the first that has it. */
static bk_status find_member_actor(const bk_machine *m, bk_actor handle, const bk_symbol *member,
                                   uint32_t *actor) {
    uint32_t family = bk_family_of(m, member->owner);
    bk_actor_cursor cursor = {0, 0};
    *actor = handle          ? bk_record_of(m, handle)
             : member->owner ? bk_first_of(m, family)
                             : bk_next_of(m, BK_REALM_RULES, family, &cursor);
    if (!*actor) return BK_ERROR_STALE_ACTOR;
    return bk_in_range(family, bk_type_index_of(m, *actor)) ? BK_OK : BK_ERROR_WRONG_ACTOR;
}

static bk_status find_variable(const bk_machine *m, bk_actor handle, const bk_symbol *symbol,
                               uint32_t *actor) {
    if (!symbol) return BK_ERROR_UNKNOWN_ID;
    bk_space space = BK_SPACE_OF(symbol->value);
    if (space == BK_SPACE_SELF || space == BK_SPACE_LOOK_SELF)
        return find_member_actor(m, handle, symbol, actor);
    *actor = 0;
    /* An actor's saved variable is kept among the globals, so it needs no actor. */
    return handle && !symbol->owner ? BK_ERROR_WRONG_ACTOR : BK_OK;
}

bk_status bk_set(bk_fight *fight, bk_actor handle, bk_id variable, const int32_t *values,
                 uint32_t count) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    bk_machine *m = bk_machine_of(fight);
    const bk_symbol *symbol = bk_symbol_of(m, variable, BK_VARIABLE);
    if (!symbol) return BK_ERROR_UNKNOWN_ID;
    if (!(symbol->flags & BK_IS_INPUT)) {
        if (!(symbol->flags & (BK_IS_PARAM | BK_IS_SAVED))) return BK_ERROR_NOT_AN_INPUT;
        if (m->world->started) return BK_ERROR_ALREADY_STARTED;
    }
    status = bk_check_values(m, symbol, values, count);
    if (status == BK_OK && symbol->owner && symbol->flags & BK_IS_INPUT) status = bk_start(fight);
    uint32_t actor = 0;
    if (status == BK_OK) status = find_variable(m, handle, symbol, &actor);
    if (status != BK_OK) return status;
    int32_t *words = m->heap + bk_address_of(m, actor, symbol);
    bk_rouse(m, actor);
    bk_copy_words(words, values, count);
    bk_clear_leftovers(m, symbol, words, count);
    m->busy = true;
    if (m->hooks.observe) bk_tell_input(m, actor, variable);
    return close_call(m, BK_OK);
}

bk_status bk_get(const bk_fight *fight, bk_actor handle, bk_id variable, int32_t *values,
                 uint32_t count) {
    const bk_machine *m = bk_const_machine_of(fight);
    if (!fight || !m->world || !values) return BK_ERROR_NULL;
    const bk_symbol *symbol = bk_symbol_of(m, variable, BK_VARIABLE);
    uint32_t actor = 0;
    bk_status status = find_variable(m, handle, symbol, &actor);
    if (status != BK_OK) return status;
    if (count != symbol->words) return BK_ERROR_WRONG_SIZE;
    uint32_t address = bk_address_of(m, actor, symbol);
    if (!address) return BK_ERROR_UNSUPPORTED;
    bk_copy_words(values, m->heap + address, count);
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    for (uint32_t i = 0; i < count && shapes[symbol->shape].kind == BK_WORD_TIMER; i++)
        values[i] = bk_frames_left(m->world->now, values[i]);
    return BK_OK;
}

bk_status bk_start(bk_fight *fight) {
    bk_status status = admit(fight);
    return status != BK_OK ? status : close_call(open_call(fight), BK_OK);
}

bk_status bk_start_bot(bk_fight *fight, bk_id bot) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    const bk_symbol *symbol = bk_symbol_of(bk_machine_of(fight), bot, BK_BOT);
    if (!symbol) return BK_ERROR_UNKNOWN_ID;
    bk_machine *m = open_call(fight);
    return close_call(m,
                      m->halted || bk_create_whole(m, symbol->value) ? BK_OK : BK_ERROR_POOL_FULL);
}

/* Half of a frame's room for events is kept for the frame itself. There is none after the ending,
 * when only a test's code still runs. */
static bk_status room_for_events(const bk_machine *m) {
    if (!BK_IS_SMALL && status_of(m) != BK_OK) return status_of(m);
    return bk_queued_words(m->world) > m->image->event_words / 2 ? BK_ERROR_EVENTS_FULL : BK_OK;
}

bk_status bk_post_as_host(bk_machine *m, uint32_t actor, bk_id message, const int32_t *fields) {
    if (!actor) return BK_ERROR_STALE_ACTOR;
    if (room_for_events(m) != BK_OK) return BK_ERROR_EVENTS_FULL;
    bk_tell(m, BK_NOTE_POST, message, bk_handle_of(m, actor), fields, m->symbols[message].words);
    bk_allowance outer = bk_begin_work(m, false);
    bk_deliver(m, actor, message, fields, BK_NO_CALL);
    bk_end_work(m, &outer);
    return BK_OK;
}

bk_status bk_post(bk_fight *fight, bk_actor handle, bk_id message, const int32_t *values,
                  uint32_t count) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    bk_machine *m = bk_machine_of(fight);
    const bk_symbol *symbol = bk_symbol_of(m, message, BK_MESSAGE);
    if (!symbol) return BK_ERROR_UNKNOWN_ID;
    if (!(symbol->flags & BK_IS_INPUT)) return BK_ERROR_NOT_AN_INPUT;
    status = bk_check_values(m, symbol, values, count);
    if (status == BK_OK) status = bk_start(fight);
    uint32_t actor = 0;
    if (status == BK_OK) status = find_member_actor(m, handle, symbol, &actor);
    if (status != BK_OK) return status;
    return close_call(m, bk_post_as_host(open_call(fight), actor, message, values));
}

/* A `done` has no handler, so no script runs, and no event can come of it. */
bk_status bk_end_call(bk_fight *fight, bk_actor handle, bk_id done, bk_call_id call,
                      const int32_t *values, uint32_t count) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    bk_machine *m = bk_machine_of(fight);
    const bk_symbol *symbol = bk_symbol_of(m, done, BK_MESSAGE);
    if (!symbol || !bk_ends_call(m->symbols, done)) return BK_ERROR_UNKNOWN_ID;
    status = call ? bk_check_values(m, symbol, values, count) : BK_ERROR_OUT_OF_RANGE;
    if (status == BK_OK) status = bk_start(fight);
    uint32_t actor = 0;
    if (status == BK_OK && handle) status = find_member_actor(m, handle, symbol, &actor);
    if (status != BK_OK) return status;
    open_call(fight);
    bk_note note = {BK_NOTE_POST, done, handle, values, count, call};
    bk_tell_note(m, &note);
    if (actor) bk_deliver(m, actor, done, values, call);
    uint32_t family = bk_family_of(m, symbol->owner);
    bk_actor_cursor cursor = {0, 0};
    while (!handle && (actor = bk_next_of(m, BK_REALM_RULES, family, &cursor)))
        bk_deliver(m, actor, done, values, call);
    return close_call(m, BK_OK);
}

bk_status bk_spawn_as_host(bk_machine *m, uint32_t type, bk_actor *handle) {
    if (room_for_events(m) != BK_OK) return BK_ERROR_EVENTS_FULL;
    uint32_t actor = bk_create(m, type);
    if (!actor) return BK_ERROR_POOL_FULL;
    if (handle) *handle = bk_handle_of(m, actor);
    bk_tell(m, BK_NOTE_SPAWN, m->types[type].symbol, bk_handle_of(m, actor), NULL, 0);
    bk_allowance outer = bk_begin_work(m, false);
    if (m->types[type].init) bk_call(m, actor, m->types[type].init, NULL, 0, NULL);
    bk_end_work(m, &outer);
    return BK_OK;
}

bk_status bk_spawn(bk_fight *fight, bk_id kind, bk_actor *handle) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    bk_machine *m = bk_machine_of(fight);
    const bk_symbol *symbol = bk_symbol_of(m, kind, BK_ACTOR_KIND);
    if (!symbol || bk_realm_of_type(m, symbol->value) != BK_REALM_RULES) return BK_ERROR_UNKNOWN_ID;
    status = bk_start(fight);
    if (status != BK_OK) return status;
    return close_call(m, bk_spawn_as_host(open_call(fight), symbol->value, handle));
}

bk_status bk_despawn_as_host(bk_machine *m, uint32_t actor) {
    if (!actor) return BK_ERROR_STALE_ACTOR;
    if (room_for_events(m) != BK_OK) return BK_ERROR_EVENTS_FULL;
    bk_tell(m, BK_NOTE_DESPAWN, BK_NO_ID, bk_handle_of(m, actor), NULL, 0);
    bk_allowance outer = bk_begin_work(m, false);
    bk_destroy(m, actor);
    bk_end_work(m, &outer);
    return BK_OK;
}

static bk_status admit_for_actor(const bk_fight *fight, bk_actor handle, uint32_t *actor) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    const bk_machine *m = bk_const_machine_of(fight);
    *actor = bk_record_of(m, handle);
    if (!*actor) return BK_ERROR_STALE_ACTOR;
    bool of_rules = bk_realm_of_type(m, bk_type_index_of(m, *actor)) == BK_REALM_RULES;
    return of_rules ? BK_OK : BK_ERROR_WRONG_ACTOR;
}

bk_status bk_despawn(bk_fight *fight, bk_actor handle) {
    uint32_t actor = 0;
    bk_status status = admit_for_actor(fight, handle, &actor);
    if (status != BK_OK) return status;
    bk_machine *m = open_call(fight);
    return close_call(m, bk_despawn_as_host(m, actor));
}

bk_status bk_pause(bk_fight *fight, bk_actor handle, int32_t frames) {
    uint32_t actor = 0;
    bk_status status = admit_for_actor(fight, handle, &actor);
    if (status != BK_OK) return status;
    if (frames < 0) return BK_ERROR_OUT_OF_RANGE;
    bk_machine *m = open_call(fight);
    bk_tell(m, BK_NOTE_PAUSE, BK_NO_ID, handle, &frames, 1);
    bk_pause_actor(m, actor, frames);
    return close_call(m, BK_OK);
}

BK_HOT bk_status bk_step(bk_fight *fight) {
    bk_status status = admit(fight);
    if (status != BK_OK) return status;
    bk_machine *m = open_call(fight);
    if (!m->halted) m->run_frame(m);
    return close_call(m, BK_OK);
}

bk_status bk_abort(bk_fight *fight) {
    bk_status status = bk_start(fight);
    if (status != BK_OK) return status;
    bk_machine *m = open_call(fight);
    bk_tell(m, BK_NOTE_ABORT, BK_NO_ID, BK_NO_ACTOR, NULL, 0);
    bk_finish(m, BK_NO_ID);
    return close_call(m, BK_OK);
}

bool bk_next_event(bk_fight *fight, bk_event *event) {
    if (!bk_is_set_up(fight) || !event) return false;
    bk_machine *m = bk_machine_of(fight);
    bk_world *world = m->world;
    if (world->event_next + 2 > world->event_end) return false;
    const int32_t *words = m->events + world->event_next;
    const bk_symbol *symbol = bk_symbol_of(m, (bk_id)words[0], BK_EVENT);
    if (!symbol) return false;
    uint32_t rest = symbol->words + (symbol->value != BK_EVENT_PLAIN);
    if (rest > world->event_end - world->event_next - 2) return false;
    event->id = (bk_id)words[0];
    event->actor = (bk_actor)words[1];
    event->values = words + 2;
    event->count = symbol->words;
    world->event_next += 2 + rest;
    return true;
}

bk_call_id bk_event_call(const bk_fight *fight, const bk_event *event) {
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_symbol *symbol =
        fight && m->world && event ? bk_symbol_of(m, event->id, BK_EVENT) : NULL;
    if (!symbol || symbol->value == BK_EVENT_PLAIN || !event->values) return BK_NO_CALL;
    return (bk_call_id)event->values[symbol->words];
}

static void run_draw(bk_machine *m, uint32_t actor, uint32_t function) {
    if (!function) return;
    bk_allowance outer = bk_begin_work(m, true);
    bk_call(m, actor, function, NULL, 0, NULL);
    bk_end_work(m, &outer);
}

bk_status bk_draw(bk_fight *fight, void (*command)(void *context, const bk_event *command),
                  void *context) {
    bk_status status = admit(fight);
    if (status == BK_ERROR_NULL || status == BK_ERROR_BUSY) return status;
    bk_machine *m = bk_machine_of(fight);
    if (!bk_has_looks(m)) return BK_ERROR_UNSUPPORTED;
    if (!m->world->started) return BK_OK;
    m->busy = true;
    m->halted = false;
    m->draw_command = command;
    m->draw_context = context;
    run_draw(m, 0, m->image->draw);
    static const bk_realm drawn[] = {BK_REALM_RULES, BK_REALM_LOOKS};
    for (int i = 0; i < 2; i++) {
        bk_actor_cursor cursor = {0, 0};
        for (uint32_t actor = 0;
             (actor = bk_next_of(m, drawn[i], bk_family_of(m, BK_NO_ID), &cursor));)
            run_draw(m, actor, bk_type_of(m, actor)->draw);
    }
    m->draw_command = NULL;
    m->busy = false;
    return BK_OK;
}
