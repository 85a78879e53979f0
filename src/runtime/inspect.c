/* The calls that only look: names, actors, faults and the watchdog. */
#include "runtime/actors.h"
#include "runtime/tracks.h"

/* What follows `word` at the start of `text`, or NULL if it does not start so. */
static const char *after_prefix(const char *text, const char *word) {
    while (*word)
        if (*text++ != *word++) return NULL;
    return text;
}

static bool is_named(const bk_machine *m, const bk_symbol *symbol, const char *name) {
    const char *rest = after_prefix(name, bk_string(m->image, symbol->name));
    return rest && !*rest;
}

/* A top-level name wins over members; two members of that name are ambiguous. */
static bk_id find_name(const bk_machine *m, bk_name_kind kind, const char *name,
                       const bk_symbol *actor) {
    bk_id top = BK_NO_ID;
    bk_id member = BK_NO_ID;
    uint32_t members = 0;
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *symbol = bk_symbol_of(m, id, kind);
        if (!symbol || !is_named(m, symbol, name)) continue;
        if (!symbol->owner) {
            top = id;
        } else if (!actor || bk_in_range(bk_family_of(m, symbol->owner), actor->value)) {
            member = id;
            members++;
        }
    }
    if (actor && members) return member;
    if (actor && top && kind == BK_VARIABLE && BK_SPACE_OF(m->symbols[top].value) != BK_SPACE_SELF)
        return BK_NO_ID;
    return top ? top : members == 1 ? member : BK_NO_ID;
}

bk_id bk_find(const bk_fight *fight, bk_name_kind kind, const char *name) {
    if (!bk_is_set_up(fight) || !name) return BK_NO_ID;
    const bk_machine *m = bk_const_machine_of(fight);
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *actor = bk_symbol_of(m, id, BK_ACTOR_KIND);
        const char *rest = actor ? after_prefix(name, bk_string(m->image, actor->name)) : NULL;
        if (rest && *rest == '.') return find_name(m, kind, rest + 1, actor);
    }
    return find_name(m, kind, name, NULL);
}

bool bk_describe(const bk_fight *fight, bk_id id, bk_name *name) {
    if (!bk_is_set_up(fight) || !name) return false;
    const bk_machine *m = bk_const_machine_of(fight);
    if (id == BK_NO_ID || id >= bk_count_of(m->image, BK_SECTION_SYMBOLS)) return false;
    const bk_symbol *symbol = &m->symbols[id];
    name->name = bk_string(m->image, symbol->name);
    name->kind = (bk_name_kind)symbol->kind;
    name->owner = symbol->owner;
    name->flags = symbol->flags;
    name->words = symbol->words;
    return true;
}

const char *bk_text(const bk_fight *fight, int32_t text) {
    if (!bk_is_set_up(fight)) return "";
    const bk_machine *m = bk_const_machine_of(fight);
    if (text <= 0 || (uint32_t)text + BK_REF_CONTENT >= bk_count_of(m->image, BK_SECTION_CONSTANTS))
        return "";
    uint32_t offset = (uint32_t)m->constants[text + BK_REF_CONTENT];
    return offset / 4 < bk_count_of(m->image, BK_SECTION_STRINGS) ? bk_string(m->image, offset)
                                                                  : "";
}

bk_status bk_get_status(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return BK_ERROR_NULL;
    return (bk_status)bk_const_machine_of(fight)->world->status;
}

uint32_t bk_frame(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return 0;
    return (uint32_t)bk_const_machine_of(fight)->world->now;
}

bk_id bk_ending(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return BK_NO_ID;
    return bk_const_machine_of(fight)->world->ending;
}

bk_actor bk_next_actor(const bk_fight *fight, bk_id kind, bk_actor after) {
    if (!bk_is_set_up(fight)) return BK_NO_ACTOR;
    const bk_machine *m = bk_const_machine_of(fight);
    uint32_t family = bk_family_of(m, kind);
    uint32_t previous = bk_record_of(m, after);
    if (!family || (after && !previous)) return BK_NO_ACTOR;
    bk_actor_cursor cursor = {0, 0};
    if (previous) {
        cursor.lane = bk_type_of(m, previous)->lane;
        cursor.number = (uint32_t)m->heap[previous + BK_ACTOR_NUMBER];
    }
    bk_realm realm = kind ? bk_realm_of_type(m, BK_RANGE_FIRST(family)) : BK_REALM_RULES;
    return bk_handle_of(m, bk_next_of(m, realm, family, &cursor));
}

bk_id bk_actor_kind(const bk_fight *fight, bk_actor actor) {
    if (!bk_is_set_up(fight)) return BK_NO_ID;
    const bk_machine *m = bk_const_machine_of(fight);
    uint32_t record = bk_record_of(m, actor);
    return record ? bk_type_of(m, record)->symbol : BK_NO_ID;
}

uint32_t bk_actor_number(const bk_fight *fight, bk_actor actor) {
    if (!bk_is_set_up(fight)) return 0;
    const bk_machine *m = bk_const_machine_of(fight);
    uint32_t record = bk_record_of(m, actor);
    return record ? (uint32_t)m->heap[record + BK_ACTOR_NUMBER] : 0;
}

const char *bk_fault_text(bk_fault_kind kind) {
    static const char *const words[] = {
        [BK_FAULT_NONE] = "no fault",
        [BK_FAULT_DIVISION] = "division by zero",
        [BK_FAULT_RANGE] = "a value left its range",
        [BK_FAULT_INDEX] = "an index is outside its array",
        [BK_FAULT_GONE] = "the actor is gone",
        [BK_FAULT_ASSERT] = "an assert failed",
        [BK_FAULT_INVARIANT] = "an invariant is broken",
        [BK_FAULT_POOL_FULL] = "the actor's pool is full",
        [BK_FAULT_EVENTS_FULL] = "the event queue is full",
        [BK_FAULT_REENTERED] = "a handler was re-entered",
        [BK_FAULT_TOO_DEEP] = "calls between actors are nested too deep",
        [BK_FAULT_NO_CHOICE] = "a choose has no open option",
        [BK_FAULT_DEFER] = "a track was changed by its own defer",
        [BK_FAULT_BUDGET] = "the frame never ends: it ran past its budget",
        [BK_FAULT_ASSUMPTION] = "an assumption is false",
        [BK_FAULT_CORRUPT] = "the image or snapshot is corrupt",
        [BK_FAULT_TOO_LONG] = "the fight has lasted as many frames as one can"};
    return words[kind];
}

static bk_fault no_fault(void) {
    bk_fault fault = {BK_FAULT_NONE, bk_fault_text(BK_FAULT_NONE), "", {"", 0, 0}, 0, 0};
    return fault;
}

static bk_fault describe_fault(const bk_fight *fight, const bk_fault_record *record) {
    bk_fault fault = no_fault();
    if (record->kind == BK_FAULT_NONE) return fault;
    fault.kind = record->kind <= BK_FAULT_TOO_LONG ? (bk_fault_kind)record->kind : BK_FAULT_CORRUPT;
    fault.what = bk_fault_text(fault.kind);
    if (!BK_IS_SMALL && fault.kind == BK_FAULT_GONE && record->value == BK_GONE_BULLET)
        fault.what = "the bullet is gone";
    fault.place = bk_place_of(bk_const_machine_of(fight), record->pc);
    fault.frame = record->frame;
    if (fault.kind == BK_FAULT_ASSERT || fault.kind == BK_FAULT_INVARIANT)
        fault.why = bk_text(fight, record->value);
    else
        fault.value = record->value;
    return fault;
}

bk_fault bk_get_fault(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return no_fault();
    return describe_fault(fight, &bk_const_machine_of(fight)->world->fault);
}

bk_fault bk_get_look_fault(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return no_fault();
    return describe_fault(fight, &bk_const_machine_of(fight)->world->look_fault);
}

typedef struct wait_list {
    const bk_fight *fight;
    bk_wait *waits;
    uint32_t capacity, count;
} wait_list;

static bk_place own_place_of(const bk_machine *m, uint32_t pc, uint32_t frame) {
    bk_place innermost = bk_place_of(m, pc);
    bk_place place = innermost;
    while (after_prefix(place.file, "std/")) {
        pc = (uint32_t)m->heap[frame] - 1;
        if (pc >= m->code_count || BK_OPCODE_OF(&m->listing[pc]) != BK_OP_CALL ||
            m->listing[pc].a > frame)
            return innermost;
        frame -= m->listing[pc].a;
        place = bk_place_of(m, pc);
    }
    return place;
}

static void describe_wait(const wait_list *list, const bk_track_visit *visit, bk_wait *wait) {
    const bk_machine *m = bk_const_machine_of(list->fight);
    const bk_instruction *in = visit->wait;
    const int32_t *track = m->heap + visit->track;
    int32_t now = m->world->now;
    int32_t wake = track[BK_TRACK_WAKE];
    const bk_instruction *head = in;
    while (head > m->listing && BK_OPCODE_OF(head) != BK_OP_FUNCTION) head--;
    wait->actor = bk_handle_of(m, visit->actor);
    wait->track = visit->name;
    wait->act = head->c;
    wait->place = bk_place_of(m, (uint32_t)(in - m->listing));
    wait->own_place =
        own_place_of(m, (uint32_t)track[BK_TRACK_PC] - 1, (uint32_t)track[BK_TRACK_FRAME]);
    wait->on = "";
    wait->waited = (uint32_t)now - (uint32_t)track[BK_TRACK_SINCE];
    wait->left = wake == BK_NEVER || wake < now ? 0 : (uint32_t)(wake - now) + 1;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_WAIT: wait->kind = wake == BK_NEVER ? BK_WAIT_FOREVER : BK_WAIT_FRAMES; break;
    case BK_OP_WAIT_FOREVER: wait->kind = BK_WAIT_FOREVER; break;
    case BK_OP_POLL:
        wait->kind = BK_WAIT_UNTIL;
        wait->on = bk_text(list->fight, (int32_t)in->b);
        wait->left = BK_N_OF(in)
                         ? (uint32_t)m->heap[(uint32_t)track[BK_TRACK_FRAME] + BK_OFFSET_OF(in->a)]
                         : 0;
        break;
    case BK_OP_AWAIT:
        wait->kind = BK_WAIT_MESSAGE;
        wait->on = bk_string(m->image, m->symbols[in->c].name);
        break;
    default: wait->kind = BK_WAIT_TURN; break;
    }
}

static int32_t list_wait(void *context, const bk_machine *m, const bk_track_visit *visit) {
    (void)m;
    wait_list *list = context;
    if (BK_OPCODE_OF(visit->wait) == BK_OP_GROUP) return 0;
    if (list->count < list->capacity) describe_wait(list, visit, &list->waits[list->count]);
    list->count++;
    return 0;
}

uint32_t bk_get_waits(const bk_fight *fight, bk_wait *waits, uint32_t capacity) {
    if (!bk_is_set_up(fight)) return 0;
    const bk_machine *m = bk_const_machine_of(fight);
    wait_list list = {fight, waits, waits ? capacity : 0, 0};
    bk_actor_cursor cursor = {0, 0};
    uint32_t everyone = bk_family_of(m, BK_NO_ID);
    for (uint32_t actor = 0; (actor = bk_next_of(m, BK_REALM_RULES, everyone, &cursor));)
        bk_walk_tracks(m, actor, list_wait, &list);
    return list.count;
}

const char *bk_status_text(bk_status status) {
    static const char *const words[] = {
        [BK_OK] = "all is well",
        [BK_FINISHED] = "the fight has ended",
        [BK_FAULTED] = "the script has faulted",
        [BK_ERROR_NULL] = "a pointer is null, or the fight was not set up",
        [BK_ERROR_MISALIGNED] = "the memory is not aligned for 32-bit words",
        [BK_ERROR_TOO_SMALL] = "the buffer is too small",
        [BK_ERROR_NOT_AN_IMAGE] = "this is not a bosskit image",
        [BK_ERROR_IMAGE_VERSION] = "the image is for another version or byte order: build it again",
        [BK_ERROR_IMAGE_DAMAGED] = "the image is damaged",
        [BK_ERROR_UNSUPPORTED] = "this build, processor or fight lacks what was asked for",
        [BK_ERROR_FOREIGN_SNAPSHOT] = "the snapshot is of another image, or other looks",
        [BK_ERROR_SNAPSHOT_DAMAGED] = "the snapshot is damaged",
        [BK_ERROR_UNKNOWN_ID] = "the script has no such name of that kind",
        [BK_ERROR_STALE_ACTOR] = "the actor is gone",
        [BK_ERROR_WRONG_ACTOR] = "that actor has no such member",
        [BK_ERROR_WRONG_SIZE] = "the value has the wrong number of words",
        [BK_ERROR_OUT_OF_RANGE] = "the value is outside its type's range",
        [BK_ERROR_NOT_AN_INPUT] = "the script does not take that from the host",
        [BK_ERROR_ALREADY_STARTED] = "params and saved variables are set before the start",
        [BK_ERROR_POOL_FULL] = "the actor's pool is full",
        [BK_ERROR_EVENTS_FULL] = "the event queue is full: step first",
        [BK_ERROR_BUSY] = "a hook cannot change the fight that called it"};
    return (uint32_t)status <= BK_ERROR_BUSY ? words[status] : "unknown status";
}
