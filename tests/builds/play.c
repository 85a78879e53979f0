#include "builds/play.h"

#include "runtime/doze.h"
#include "runtime/fixed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 64, MOST_WAITS = 32, MOST_SNAPSHOT = 1 << 18 };

typedef struct host {
    bk_fight fight;
    uint64_t random;
    uint64_t *sums; /* of this frame */
} host;

static uint32_t below(host *h, uint32_t limit) {
    h->random = bk_hash_word(h->random + 1, 7);
    return (uint32_t)(h->random >> 20) % limit;
}

static void add(host *h, aspect what, uint64_t value) {
    h->sums[what] =
        bk_hash_word(bk_hash_word(h->sums[what] + 1, (uint32_t)value), (uint32_t)(value >> 32));
}

static void add_words(host *h, aspect what, const int32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) add(h, what, (uint32_t)words[i]);
}

static void add_text(host *h, aspect what, const char *text) {
    while (*text) add(h, what, (unsigned char)*text++);
}

static void add_place(host *h, bk_place place) {
    add_text(h, PLACES, place.file);
    add(h, PLACES, place.line << 12 | place.column);
}

static void add_event(host *h, aspect what, const bk_event *event) {
    add(h, what, (uint64_t)event->id << 32 | event->actor);
    add_words(h, what, event->values, event->count);
}

/* A hook may look at the fight, so what it would see counts too. */
static void observe(void *context, const bk_note *note) {
    host *h = context;
    add(h, NOTES, note->kind);
    add_event(h, NOTES, &(bk_event){note->id, note->actor, note->values, note->count});
    if (note->kind == BK_NOTE_PRINT) add(h, NOTES, bk_hash(&h->fight));
}

static void draw(void *context, const bk_event *command) {
    add_event(context, DRAWING, command);
}

/* Small values, and the ends of the range. A text or a table is the empty one. */
static void choose_values(host *h, bk_id id, int32_t *values) {
    const bk_machine *m = bk_machine_of(&h->fight);
    const bk_symbol *symbol = &m->symbols[id];
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    for (uint32_t i = 0; i < symbol->words; i++) {
        bk_word_shape shape = shapes[symbol->shape + i % symbol->period];
        int32_t value = (int32_t)below(h, 12) - 2;
        if (shape.low == INT32_MIN && below(h, 2)) value *= 40 * BK_ONE;
        values[i] = shape.kind == BK_WORD_PLAIN ? bk_clamp(value, shape.low, shape.high) : 0;
    }
}

static void answer(void *context, bk_id id, bk_actor actor, const int32_t *args, int32_t *result) {
    (void)actor, (void)args;
    choose_values(context, id, result);
}

static void meddle(host *h, bk_id id, const bk_name *name) {
    bk_fight *fight = &h->fight;
    int32_t values[MOST_WORDS];
    bool of_actor = name->kind == BK_ACTOR_KIND;
    if (name->words > MOST_WORDS || below(h, of_actor ? 300 : 6)) return;
    if (!of_actor) choose_values(h, id, values);
    if (name->kind == BK_VARIABLE)
        add(h, STATUSES, bk_set(fight, BK_NO_ACTOR, id, values, name->words));
    else if (name->kind == BK_MESSAGE)
        add(h, STATUSES, bk_post(fight, BK_NO_ACTOR, id, values, name->words));
    else if (below(h, 3))
        add(h, STATUSES, bk_pause(fight, bk_next_actor(fight, id, BK_NO_ACTOR), 2));
    else if (below(h, 2))
        add(h, STATUSES, bk_despawn(fight, bk_next_actor(fight, id, BK_NO_ACTOR)));
    else
        add(h, STATUSES, bk_spawn(fight, id, NULL));
}

static bool is_for_host(const host *h, bk_id id, const bk_name *name) {
    const bk_machine *m = bk_const_machine_of(&h->fight);
    bk_id kind = name->kind == BK_ACTOR_KIND ? id : name->owner;
    if (kind && m->symbols[kind].kind != BK_ACTOR_KIND) return false;
    if (kind && m->lane_types[m->types[m->symbols[kind].value].lane].realm != BK_REALM_RULES)
        return false;
    return name->kind == BK_ACTOR_KIND || name->flags & BK_IS_INPUT;
}

static void look_at_waits(host *h) {
    bk_wait waits[MOST_WAITS];
    uint32_t count = bk_get_waits(&h->fight, waits, MOST_WAITS);
    for (const bk_wait *wait = waits; wait < waits + (count < MOST_WAITS ? count : MOST_WAITS);
         wait++) {
        const uint32_t facts[] = {wait->actor, wait->track,  wait->act,
                                  wait->kind,  wait->waited, wait->left};
        add_words(h, WAITS, (const int32_t *)facts, sizeof facts / sizeof *facts);
        add_text(h, WAITS, wait->on);
        add_place(h, wait->place);
        add_place(h, wait->own_place);
    }
}

static void look_at_faults(host *h) {
    const bk_fault faults[] = {bk_get_fault(&h->fight), bk_get_look_fault(&h->fight)};
    for (int i = 0; i < 2; i++) {
        add(h, FAULTS, (uint64_t)faults[i].kind << 32 | faults[i].frame);
        add(h, FAULTS, (uint32_t)faults[i].value);
        add_text(h, FAULTS, faults[i].why);
        add_place(h, faults[i].place);
    }
}

/* Going on from a snapshot shows that nothing of the fight is kept outside its world. */
static void pass_through_snapshot(host *h) {
    static int32_t snapshot[MOST_SNAPSHOT];
    size_t size = 0;
    if (bk_snapshot(&h->fight, snapshot, sizeof snapshot, &size) != BK_OK) return;
    add_words(h, SNAPSHOT, snapshot, size / sizeof *snapshot);
    add(h, STATUSES, bk_restore(&h->fight, snapshot, size));
}

static void cancel_some_bullets(host *h) {
    const int32_t x = (int32_t)below(h, 480) * BK_ONE, y = (int32_t)below(h, 640) * BK_ONE;
    add(h, STATUSES, bk_cancel_bullets(&h->fight, BK_NO_ID, x, y, 50 * BK_ONE, NULL));
}

static void play_frame(host *h, uint32_t frame, bool meddles) {
    bk_name name;
    if (meddles && frame % 16 == 9) cancel_some_bullets(h);
    for (bk_id id = 1; meddles && bk_describe(&h->fight, id, &name); id++)
        if (is_for_host(h, id, &name)) meddle(h, id, &name);
    bk_status status = bk_step(&h->fight);
    add(h, STATUSES, status);
    add(h, BUDGET, bk_machine_of(&h->fight)->budget);
    for (bk_event event; bk_next_event(&h->fight, &event);) add_event(h, EVENTS, &event);
    add(h, HASH, bk_hash(&h->fight));
    if (frame % 16 == 3) bk_draw(&h->fight, draw, h);
    look_at_faults(h);
    if (frame % 8 != 5 || status != BK_OK) return;
    look_at_waits(h);
    pass_through_snapshot(h);
}

static bool someone_dozes(const bk_machine *m) {
    for (uint32_t lane = 0; lane < m->lane_count; lane++) {
        const bk_dozers *dozers = bk_dozers_of(m, lane);
        for (uint32_t place = 0; dozers && place < m->lanes[lane].count; place += BK_LANE_BLOCK)
            if (dozers->blocks[place / BK_LANE_BLOCK].dozing) return true;
    }
    return false;
}

/* Returns whether there was one. */
static bool start_a_bot(host *h) {
    bk_id chosen = BK_NO_ID;
    bk_name name;
    for (bk_id id = 1, bots = 0; bk_describe(&h->fight, id, &name); id++)
        if (name.kind == BK_BOT && below(h, ++bots) == 0) chosen = id;
    return chosen && bk_start_bot(&h->fight, chosen) == BK_OK;
}

void play(const play_def *def, play_record *record) {
    host h = {.random = def->seed, .sums = record->sums[0]};
    memset(record, 0, sizeof *record);
    bk_def setup = {.image = def->image, .image_size = def->image_size, .seed = def->seed};
    setup.looks = below(&h, 3) && !def->as_shipped;
    setup.stand_ins = below(&h, 4) && !def->as_shipped;
    setup.hooks = (bk_hooks){.context = &h};
    if (below(&h, 2)) setup.hooks.observe = observe;
    if (below(&h, 3) == 0) setup.hooks.answer = answer;
    setup.memory_size = bk_memory_size(&setup);
    setup.memory = calloc(1, setup.memory_size + 1);
    bk_status status = bk_init(&h.fight, &setup);
    if (status > BK_FAULTED) {
        fprintf(stderr, "a fight cannot be set up: %s\n", bk_status_text(status));
        exit(1);
    }
    bool meddles = def->as_shipped || !start_a_bot(&h) || below(&h, 3) == 0;
    do {
        h.sums = record->sums[record->frames];
        play_frame(&h, record->frames++, meddles);
        record->dozing_frames += someone_dozes(bk_machine_of(&h.fight));
    } while (record->frames < def->frames && bk_get_status(&h.fight) == BK_OK);
    record->fault = bk_get_fault(&h.fight).kind;
    add(&h, STATUSES, bk_abort(&h.fight));
    add(&h, HASH, bk_hash(&h.fight));
    free(setup.memory);
}
