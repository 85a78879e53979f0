/* A host that makes every call of the API on a fight of which it knows nothing. */
#include "runtime/fixed.h"
#include "runtime/machine.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MEMORY = 2 << 20, MOST_BUDGET = 2000, MOST_IDS = 200, MOST_WORDS = 16, FRAMES = 24 };

static uint64_t fold(uint64_t hash, const int32_t *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) hash = bk_hash_word(hash, (uint32_t)values[i]);
    return hash;
}

/* So that the sanitizer checks what is only pointed to. */
static volatile uint64_t sink;

static void read_text(const char *text) {
    sink = strlen(text);
}

static void read_command(void *context, const bk_event *command) {
    (void)context;
    sink = fold(0, command->values, command->count);
}

static void read_note(void *context, const bk_note *note) {
    (void)context;
    sink = fold(0, note->values, note->count);
}

void *bk_open_fight(bk_fight *fight, const void *image, size_t size, bool looks) {
    bk_def def = {.image = image, .image_size = size, .looks = looks};
    def.hooks.observe = read_note;
    def.memory_size = bk_memory_size(&def);
    if (!def.memory_size || def.memory_size > MOST_MEMORY) return NULL;
    def.stand_ins = !(((const bk_image *)image)->features & BK_FEATURE_LOST_STAND_INS);
    def.memory = malloc(def.memory_size);
    if (bk_init(fight, &def) <= BK_FAULTED) return def.memory;
    free(def.memory);
    return NULL;
}

static void read_faults_and_waits(const bk_fight *fight) {
    const bk_fault faults[] = {bk_get_fault(fight), bk_get_look_fault(fight)};
    for (int i = 0; i < 2; i++) {
        if (!faults[i].kind) continue;
        read_text(faults[i].what);
        read_text(faults[i].why);
        read_text(faults[i].place.file);
    }
    bk_wait waits[MOST_WORDS];
    uint32_t count = bk_get_waits(fight, waits, MOST_WORDS);
    for (uint32_t i = 0; i < count && i < MOST_WORDS; i++) {
        read_text(waits[i].on);
        read_text(waits[i].place.file);
    }
}

static void read_actors_and_bullets(const bk_fight *fight) {
    bk_actor actor = BK_NO_ACTOR;
    for (int i = 0; i < MOST_WORDS && (actor = bk_next_actor(fight, BK_NO_ID, actor)); i++)
        sink = bk_actor_kind(fight, actor) + bk_actor_number(fight, actor);
    for (uint32_t kind = 0; kind < bk_bullet_kinds(fight); kind++) {
        bk_bullets bullets = bk_get_bullets(fight, kind);
        const int32_t *columns[] = {bullets.x, bullets.y, bullets.angle, bullets.speed,
                                    bullets.born};
        for (int i = 0; i < 5; i++) sink = fold(0, columns[i], bullets.count);
        sink = bk_hits(fight, bullets.kind, BK_NUM(10), BK_NUM(10), BK_NUM(50));
    }
}

static void use_name(bk_fight *fight, bk_id id, const bk_name *name) {
    int32_t values[MOST_WORDS] = {1, 1, 1};
    bk_actor actor = name->owner ? bk_next_actor(fight, name->owner, BK_NO_ACTOR) : BK_NO_ACTOR;
    sink = bk_find(fight, name->kind, name->name);
    if (name->words > MOST_WORDS || name->flags & BK_IS_COSMETIC) return;
    switch (name->kind) {
    case BK_VARIABLE:
        bk_set(fight, actor, id, values, name->words);
        if (bk_get(fight, actor, id, values, name->words) == BK_OK)
            read_text(bk_text(fight, values[0]));
        break;
    case BK_MESSAGE: bk_post(fight, actor, id, values, name->words); break;
    case BK_BOT: bk_start_bot(fight, id); break;
    case BK_ACTOR_KIND:
        if (bk_spawn(fight, id, &actor) != BK_OK) break;
        bk_pause(fight, actor, 1);
        if (id % 2) bk_despawn(fight, actor);
        break;
    default: break;
    }
}

static void restore_own_snapshot(bk_fight *fight) {
    size_t size = bk_snapshot_size(fight);
    void *snapshot = malloc(size);
    uint64_t before = bk_hash(fight);
    BK_REQUIRE(bk_snapshot(fight, snapshot, size, NULL) == BK_OK, NULL);
    if (bk_restore(fight, snapshot, size) == BK_OK) BK_REQUIRE(bk_hash(fight) == before, NULL);
    free(snapshot);
}

uint64_t bk_exercise(bk_fight *fight, uint32_t frames) {
    uint64_t seen = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        bk_name name;
        if (frame == frames / 2)
            for (bk_id id = 1; id < MOST_IDS && bk_describe(fight, id, &name); id++)
                use_name(fight, id, &name);
        bk_status status = bk_step(fight);
        for (bk_event event; bk_next_event(fight, &event);)
            seen = fold(bk_hash_word(seen, event.id), event.values, event.count);
        if (frame % 8 != 1 && status == BK_OK) continue;
        bk_draw(fight, read_command, NULL);
        read_actors_and_bullets(fight);
        read_faults_and_waits(fight);
        restore_own_snapshot(fight);
        seen = bk_hash_word(seen ^ bk_hash(fight), status);
        if (status != BK_OK) break;
    }
    bk_abort(fight);
    return seen ^ bk_hash(fight);
}

/* False if it needs too much memory. */
static bool play(const bk_image *image, size_t size, bool looks, uint64_t *seen) {
    bk_fight fight;
    void *memory = bk_open_fight(&fight, image, size, looks);
    if (!memory) return false;
    *seen = bk_exercise(&fight, FRAMES);
    BK_REQUIRE(bk_get_fault(&fight).kind != BK_FAULT_CORRUPT, NULL);
    BK_REQUIRE(bk_get_look_fault(&fight).kind != BK_FAULT_CORRUPT, NULL);
    free(memory);
    return true;
}

void bk_check_program(const bk_program *program) {
    BK_REQUIRE(program, "out of memory");
    BK_REQUIRE(!program->image != !program->sources.diagnostics, program->sources.diagnostics);
    if (!program->image) return;
    BK_REQUIRE(bk_verify(program->image, program->image_size) == BK_OK, NULL);
    bk_image *image = bk_exact_copy(program->image, program->image_size);
    if (image->budget > MOST_BUDGET) image->budget = MOST_BUDGET;
    image->stamp = bk_image_stamp(image);
    uint64_t watched = 0;
    uint64_t unwatched = 0;
    if (play(image, program->image_size, true, &watched) &&
        play(image, program->image_size, false, &unwatched))
        BK_REQUIRE(watched == unwatched, "looks changed the rules");
    free(image);
}
