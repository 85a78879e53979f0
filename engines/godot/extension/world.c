/* BossWorld: one fight. Actors go by their numbers, which outlast a reload. */
#include "values.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool complain(boss_world *world, const char *format, ...) {
    char text[sizeof world->problem]; /* an argument may be the old problem */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(world->problem, text, sizeof text);
    world->cause = BK_OK;
    return false;
}

static bool pass_on_problem(boss_world *world) {
    return complain(world, "%s", world->bout ? bk_bout_problem(world->bout) : "there is no fight");
}

bk_id find_name(boss_world *world, bk_name_kind kind, const char *name) {
    bk_id id = bk_bout_find(world->bout, kind, name);
    if (id == BK_NO_ID) pass_on_problem(world);
    return id;
}

bool went_well(boss_world *world, bk_status status, const char *subject) {
    if (status <= BK_FAULTED) return true;
    complain(world, "`%s`: %s", subject, bk_status_text(status));
    world->cause = status;
    return false;
}

static bk_script_name describe(const boss_world *world, bk_id id) {
    bk_script_name name = {.name = ""};
    bk_script_describe(world->script, id, &name);
    return name;
}

static int32_t *new_words(boss_world *world, uint32_t count) {
    int32_t *words = calloc((size_t)count + 1, sizeof *words);
    if (!words) complain(world, "out of memory");
    return words;
}

/* The words of a value for a name, to free; NULL after a complaint. */
static int32_t *words_for(boss_world *world, const bk_script_name *name, const variant *value) {
    int32_t *words = new_words(world, name->words);
    if (!words || value_from_godot(world, name->type, value, words)) return words;
    complain(world, "`%s`: %s", name->name, world->problem);
    free(words);
    return NULL;
}

/* ---- Opening ---- */

/* The Callable gets the id, the actor and the arguments. With null, the stand-in answers. */
static bool answer(void *context, bk_id id, bk_actor actor, const int32_t *words, int32_t *result) {
    boss_world *world = context;
    bk_script_name name = describe(world, id);
    variant arguments[] = {gd_int(id), gd_int(bk_actor_number(fight_of(world), actor)),
                           fields_to_godot(world, name.arguments, words)};
    variant reply = gd_call(&world->answerer, "call", arguments, 3);
    bool replied = gd_type(&reply) != GD_TYPE(NIL);
    int32_t *given = replied ? words_for(world, &name, &reply) : NULL;
    bool answered = given != NULL;
    if (answered) memcpy(result, given, name.words * sizeof *given);
    if (replied && !answered) print_at(true, world->problem, "the answer to an extern fn", 0);
    free(given);
    gd_free(reply);
    gd_free(arguments[2]);
    return answered;
}

/* open(program, seed, records, stand_ins), once. */
static variant open_world(void *self, const argument *arguments) {
    boss_world *world = self;
    if (world->bout) return gd_bool(complain(world, "this world is open already"));
    uint32_t options =
        (arguments[2].whole ? BK_BOUT_RECORDS : 0) | (arguments[3].whole ? BK_BOUT_STAND_INS : 0);
    world->bout = bk_bout_open(arguments[0].script, (uint32_t)arguments[1].whole, options);
    if (!fight_of(world)) return gd_bool(pass_on_problem(world));
    world->script = arguments[0].script;
    return gd_bool(true);
}

static variant set_answerer(void *self, const argument *arguments) {
    boss_world *world = self;
    if (gd_type(&world->answerer) != GD_TYPE(NIL)) return gd_null();
    world->answerer = gd_copy(arguments[0].value);
    bk_bout_set_answerer(world->bout, answer, world);
    return gd_null();
}

static variant reload(void *self, const argument *arguments) {
    boss_world *world = self;
    if (!bk_bout_reload(world->bout, arguments[0].script)) return gd_bool(pass_on_problem(world));
    world->script = arguments[0].script;
    return gd_bool(true);
}

static void clear(void *self) {
    boss_world *world = self;
    bk_bout_close(world->bout);
    gd_free(world->answerer);
}

/* ---- Playing ---- */

/* The actor that a call is about. "Imp.pos" with no actor means the first Imp. The runtime would
 * take the first actor that has a `pos`, since that name, like an inherited one, is not Imp's own.
 */
static bool find_subject(boss_world *world, const char *name, bk_id id, int64_t number,
                         bk_actor *actor) {
    bk_fight *fight = fight_of(world);
    char kind_name[256];
    snprintf(kind_name, sizeof kind_name, "%.*s", (int)strcspn(name, "."), name);
    bk_id kind = strchr(name, '.') ? bk_find(fight, BK_ACTOR_KIND, kind_name) : BK_NO_ID;
    if (number != 0 || !kind || describe(world, id).flags & BK_IS_SAVED)
        return actor_from_godot(world, number, actor);
    bk_start(fight);
    *actor = bk_next_actor(fight, kind, BK_NO_ACTOR);
    return *actor || went_well(world, BK_ERROR_STALE_ACTOR, name);
}

/* Several kinds may each have a "hit". The actor that is given, if any, tells which is meant. */
static bk_id find_member(boss_world *world, bk_name_kind kind, const char *name, int64_t number) {
    if (number == 0 || strchr(name, '.')) return find_name(world, kind, name);
    bk_actor actor;
    if (!actor_from_godot(world, number, &actor)) return bk_find(fight_of(world), kind, name);
    char full_name[512];
    snprintf(full_name, sizeof full_name, "%s.%s",
             describe(world, bk_actor_kind(fight_of(world), actor)).name, name);
    bk_id member = bk_find(fight_of(world), kind, full_name);
    return member ? member : find_name(world, kind, name);
}

typedef bk_status giver(bk_fight *, bk_actor, bk_id, const int32_t *, uint32_t);

/* The arguments are a name, a value and an actor. */
static variant give(boss_world *world, bk_name_kind kind, giver *call, const argument *arguments) {
    bk_id id = find_member(world, kind, arguments[0].text, arguments[2].whole);
    bk_actor actor;
    if (!id) return gd_bool(false);
    if (bk_get_status(fight_of(world)) != BK_OK) return gd_bool(true);
    if (!find_subject(world, arguments[0].text, id, arguments[2].whole, &actor))
        return gd_bool(false);
    bk_script_name name = describe(world, id);
    int32_t *words = words_for(world, &name, arguments[1].value);
    bool ok = words && went_well(world, call(fight_of(world), actor, id, words, name.words),
                                 arguments[0].text);
    free(words);
    return gd_bool(ok);
}

static variant set_value(void *self, const argument *arguments) {
    return give(self, BK_VARIABLE, bk_set, arguments);
}

static variant post(void *self, const argument *arguments) {
    return give(self, BK_MESSAGE, bk_post, arguments);
}

/* get_value(name, actor) */
static variant get_value(void *self, const argument *arguments) {
    boss_world *world = self;
    bk_id id = find_member(world, BK_VARIABLE, arguments[0].text, arguments[1].whole);
    bk_actor actor;
    if (!id || !find_subject(world, arguments[0].text, id, arguments[1].whole, &actor))
        return gd_null();
    bk_script_name name = describe(world, id);
    int32_t *words = new_words(world, name.words);
    bool ok = words && went_well(world, bk_get(fight_of(world), actor, id, words, name.words),
                                 arguments[0].text);
    variant value = ok ? value_to_godot(world, name.type, words) : gd_null();
    free(words);
    return value;
}

/* end_call(act's id, call, result) */
static variant end_call(void *self, const argument *arguments) {
    boss_world *world = self;
    bk_id done = (bk_id)arguments[0].whole + 2;
    bk_script_name name = describe(world, done);
    variant fields = gd_new(GD_TYPE(ARRAY));
    if (name.words) gd_append(&fields, gd_copy(arguments[2].value));
    int32_t *words = words_for(world, &name, &fields);
    bk_call_id call = (bk_call_id)arguments[1].whole;
    bool ok =
        words &&
        went_well(world, bk_end_call(fight_of(world), BK_NO_ACTOR, done, call, words, name.words),
                  name.name);
    free(words);
    gd_free(fields);
    return gd_bool(ok);
}

static variant start(void *self, const argument *arguments) {
    (void)arguments;
    return gd_bool(went_well(self, bk_start(fight_of(self)), "start"));
}

static variant start_bot(void *self, const argument *arguments) {
    boss_world *world = self;
    bk_id bot = find_name(world, BK_BOT, arguments[0].text);
    return gd_bool(bot && went_well(world, bk_bout_start_bot(world->bout, bot), arguments[0].text));
}

static variant step(void *self, const argument *arguments) {
    (void)arguments;
    return gd_bool(went_well(self, bk_bout_step(((boss_world *)self)->bout), "step"));
}

static variant spawn(void *self, const argument *arguments) {
    bk_id kind = find_name(self, BK_ACTOR_KIND, arguments[0].text);
    bk_actor actor = BK_NO_ACTOR;
    bool ok = kind && went_well(self, bk_spawn(fight_of(self), kind, &actor), arguments[0].text);
    return ok ? gd_int(bk_actor_number(fight_of(self), actor)) : gd_null();
}

static variant despawn(void *self, const argument *arguments) {
    bk_actor actor;
    return gd_bool(actor_from_godot(self, arguments[0].whole, &actor) &&
                   went_well(self, bk_despawn(fight_of(self), actor), "despawn"));
}

/* pause(actor, frames) */
static variant pause_actor(void *self, const argument *arguments) {
    bk_actor actor;
    int64_t frames = arguments[1].whole;
    int32_t word = frames >= 0 && frames <= INT32_MAX ? (int32_t)frames : -1;
    return gd_bool(actor_from_godot(self, arguments[0].whole, &actor) &&
                   went_well(self, bk_pause(fight_of(self), actor, word), "pause"));
}

static variant abort_fight(void *self, const argument *arguments) {
    (void)arguments;
    return gd_bool(went_well(self, bk_abort(fight_of(self)), "abort"));
}

/* ---- Looking ---- */

/* [id, actor, call, fields] */
static variant describe_event(boss_world *world, bk_id id, bk_actor actor, bk_call_id call,
                              const int32_t *words) {
    variant event = gd_new(GD_TYPE(ARRAY));
    gd_append(&event, gd_int(id));
    gd_append(&event, gd_int(bk_actor_number(fight_of(world), actor)));
    gd_append(&event, gd_int(call));
    gd_append(&event, fields_to_godot(world, describe(world, id).type, words));
    return event;
}

static variant take_events(void *self, const argument *arguments) {
    (void)arguments;
    bk_fight *fight = fight_of(self);
    variant events = gd_new(GD_TYPE(ARRAY));
    for (bk_event event; bk_next_event(fight, &event);)
        gd_append(&events, describe_event(self, event.id, event.actor, bk_event_call(fight, &event),
                                          event.values));
    return events;
}

/* The calls that wait for the game, each as the event that began it. */
static variant open_calls(void *self, const argument *arguments) {
    (void)arguments;
    boss_world *world = self;
    uint32_t count = bk_bout_list_calls(world->bout, NULL, 0);
    bk_bout_call *calls = calloc((size_t)count + 1, sizeof *calls);
    variant events = gd_new(GD_TYPE(ARRAY));
    bk_bout_list_calls(world->bout, calls, count);
    for (uint32_t i = 0; calls && i < count; i++)
        gd_append(&events, describe_event(world, calls[i].act, calls[i].actor, calls[i].call,
                                          calls[i].arguments));
    free(calls);
    return events;
}

/* actors(kind), where "" is every kind. */
static variant actors(void *self, const argument *arguments) {
    bool all = !*arguments[0].text;
    bk_id kind = all ? BK_NO_ID : find_name(self, BK_ACTOR_KIND, arguments[0].text);
    if (!all && !kind) return gd_null();
    variant numbers = gd_new(GD_TYPE(PACKED_INT32_ARRAY));
    for (bk_actor actor = BK_NO_ACTOR; (actor = bk_next_actor(fight_of(self), kind, actor));)
        gd_append(&numbers, gd_int(bk_actor_number(fight_of(self), actor)));
    return numbers;
}

static variant actor_kind(void *self, const argument *arguments) {
    bk_actor actor;
    actor_from_godot(self, arguments[0].whole, &actor);
    return gd_string_name(describe(self, bk_actor_kind(fight_of(self), actor)).name);
}

static variant fault(void *self, const argument *arguments) {
    (void)arguments;
    bk_fault found;
    bk_get_fault_into(fight_of(self), &found);
    variant about = gd_new(GD_TYPE(DICTIONARY));
    gd_put(&about, "report", gd_string(bk_bout_fault_report(((boss_world *)self)->bout)));
    gd_put(&about, "file", gd_string(found.place.file ? found.place.file : ""));
    gd_put(&about, "line", gd_int(found.place.line));
    return about;
}

/* As 16 digits, which is how the command prints it. */
static variant hash(void *self, const argument *arguments) {
    (void)arguments;
    char digits[17];
    uint64_t value = bk_hash(fight_of(self));
    snprintf(digits, sizeof digits, "%08x%08x", (unsigned)(value >> 32), (unsigned)value);
    return gd_string(digits);
}

#define GETTER(name, value)                                                                        \
    static variant name(void *self, const argument *arguments) {                                   \
        (void)arguments;                                                                           \
        boss_world *world = self;                                                                  \
        return value;                                                                              \
    }
GETTER(status, gd_int(bk_get_status(fight_of(world))))
GETTER(frame, gd_int(bk_frame(fight_of(world))))
GETTER(ending, gd_string_name(describe(world, bk_ending(fight_of(world))).name))
GETTER(waits, gd_string(bk_bout_wait_report(world->bout)))
GETTER(lacks_actor, gd_bool(world->cause == BK_ERROR_STALE_ACTOR))
GETTER(is_too_late, gd_bool(world->cause == BK_ERROR_ALREADY_STARTED))
GETTER(problem, gd_string(world->problem))

/* ---- Snapshots and replays ---- */

static variant snapshot(void *self, const argument *arguments) {
    (void)arguments;
    const boss_world *world = self;
    void *bytes;
    size_t size = bk_bout_snapshot(world->bout, NULL, 0);
    variant array = gd_new_bytes(size, &bytes);
    bk_bout_snapshot(world->bout, bytes, size);
    return array;
}

static variant restore(void *self, const argument *arguments) {
    boss_world *world = self;
    size_t size;
    const void *bytes = gd_bytes(arguments[0].value, &size);
    return gd_bool(
        went_well(world, bk_bout_restore(world->bout, size ? bytes : "", size), "restore"));
}

static variant replay(void *self, const argument *arguments) {
    (void)arguments;
    const char *text = bk_bout_replay(((boss_world *)self)->bout);
    if (!text) pass_on_problem(self);
    return text ? gd_string(text) : gd_null();
}

static const method methods[] = {{"open", "pibb", open_world},
                                 {"set_answerer", "*", set_answerer},
                                 {"reload", "p", reload},
                                 {"set_value", "s*i", set_value},
                                 {"post", "s*i", post},
                                 {"get_value", "si", get_value},
                                 {"end_call", "ii*", end_call},
                                 {"start", "", start},
                                 {"start_bot", "s", start_bot},
                                 {"step", "", step},
                                 {"spawn", "s", spawn},
                                 {"despawn", "i", despawn},
                                 {"pause", "ii", pause_actor},
                                 {"abort", "", abort_fight},
                                 {"take_events", "", take_events},
                                 {"open_calls", "", open_calls},
                                 {"actors", "s", actors},
                                 {"actor_kind", "i", actor_kind},
                                 {"fault", "", fault},
                                 {"hash", "", hash},
                                 {"status", "", status},
                                 {"frame", "", frame},
                                 {"ending", "", ending},
                                 {"waits", "", waits},
                                 {"problem", "", problem},
                                 {"is_too_late", "", is_too_late},
                                 {"lacks_actor", "", lacks_actor},
                                 {"snapshot", "", snapshot},
                                 {"restore", "y", restore},
                                 {"replay", "", replay},
                                 {0}};

const native_class world_class = {
    "BossWorld", sizeof(boss_world), clear, {methods, bullet_methods}};
