#include "check/guided/novelty.h"

#include "runtime/fixed.h"
#include "runtime/tracks.h"

enum { SEEN_BITS = 1 << 22, MAX_WAITS = 32, EXACT_VALUES = 16, FLAG_VALUES = 4 };

/* Pairs of places grow as the square of the cast, so a large cast does without them. */
enum { MOST_PLACES = 12, FRAMES_PER_LOOK_AT_PLACES = 8 };

/* Where a track or a branch waits. The depth of its frame tells apart most calls of one act. */
typedef struct place {
    uint32_t actor, wait;
} place;

struct bk_novelty {
    bk_runner *runner;
    uint64_t *seen;
    int32_t *before; /* the heap's words, as of the last look */
    bool *was_large; /* by address */
    uint32_t waits[MAX_WAITS], wait_count;
    place places[MOST_PLACES];
    uint32_t place_count, reached_count;
    bool moved, found;
};

bk_novelty *bk_new_novelty(bk_runner *runner) {
    bk_novelty *novelty = bk_take(runner->region, 1, sizeof *novelty);
    novelty->runner = runner;
    BK_TAKE(runner->region, novelty->seen, SEEN_BITS / 64);
    BK_TAKE(runner->region, novelty->before, runner->machine->image->stack);
    BK_TAKE(runner->region, novelty->was_large, runner->machine->image->stack);
    bk_measure_coverage(runner);
    return novelty;
}

static void see(bk_novelty *novelty, uint32_t what, uint32_t value, uint32_t where) {
    uint64_t hash = bk_hash_word(bk_hash_word(bk_hash_word(1, what), value), where);
    uint32_t bit = (uint32_t)(hash >> 32) % SEEN_BITS;
    novelty->found |= !bk_bit(novelty->seen, bit);
    bk_set_bit(novelty->seen, bit);
}

/* Small values count one by one, and the rest in four steps to each power of two. */
static uint32_t range_of(int32_t value) {
    uint32_t size = value < 0 ? 0U - (uint32_t)value : (uint32_t)value;
    uint32_t shift = size < EXACT_VALUES ? 0 : 29 - (uint32_t)__builtin_clz(size);
    return (shift * EXACT_VALUES + (size >> shift)) * 2 + (value < 0);
}

static void see_at_each_wait(bk_novelty *novelty, uint32_t what, int32_t value) {
    for (uint32_t wait = 0; wait < novelty->wait_count; wait++)
        see(novelty, what, (uint32_t)value, novelty->waits[wait]);
}

static void see_words(bk_novelty *novelty, const bk_key_layout *layout, uint32_t base,
                      uint32_t owner) {
    const int32_t *heap = novelty->runner->machine->heap;
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t offset = layout->words[i] >> 1, what = owner << 20 ^ offset;
        int32_t value =
            bk_laid_out_word(layout, i, heap + base, novelty->runner->machine->world->now);
        int32_t old = novelty->before[base + offset];
        /* A count that rests at its last point is where a step too far is made. */
        if (value == old && value == 1 && novelty->moved && novelty->was_large[base + offset])
            see_at_each_wait(novelty, what, value);
        if (value == old) continue;
        novelty->was_large[base + offset] |= value >= EXACT_VALUES && !(layout->words[i] & 1);
        novelty->before[base + offset] = value;
        if (!novelty->moved) continue;
        if (layout->words[i] & 1) value = value != 0;
        see(novelty, what, range_of(value), 0);
        if ((uint32_t)(value | old) < FLAG_VALUES) see_at_each_wait(novelty, what, value);
    }
}

static void list_waits(bk_novelty *novelty, uint32_t actor) {
    const bk_machine *m = novelty->runner->machine;
    const bk_actor_type *type = bk_type_of(m, actor);
    for (uint32_t i = 0; i < type->track_count && novelty->wait_count < MAX_WAITS; i++) {
        int32_t pc = m->heap[actor + m->track_slots[type->first_track + i].offset + BK_TRACK_PC];
        if (pc) novelty->waits[novelty->wait_count++] = (uint32_t)pc;
    }
}

static int32_t list_place(void *context, const bk_machine *m, const bk_track_visit *visit) {
    bk_novelty *novelty = context;
    if (BK_OPCODE_OF(visit->wait) == BK_OP_GROUP) return 0;
    const int32_t *track = m->heap + visit->track;
    uint32_t depth = (uint32_t)track[BK_TRACK_FRAME] - visit->actor;
    if (novelty->place_count < MOST_PLACES)
        novelty->places[novelty->place_count] =
            (place){visit->actor, depth << 20 ^ (uint32_t)track[BK_TRACK_PC]};
    novelty->place_count++;
    return 0;
}

/* Many softlocks need two actors to be at particular places at once, as when one dies while the
 * other is in a grab. */
static void see_pairs_of_places(bk_novelty *novelty) {
    const bk_machine *m = novelty->runner->machine;
    novelty->place_count = 0;
    BK_EACH_ACTOR(m, actor) {
        if (bk_realm_at(novelty->runner->model->code, bk_type_index_of(m, actor)) == BK_REALM_RULES)
            bk_walk_tracks(m, actor, list_place, novelty);
        if (novelty->place_count > MOST_PLACES) return;
    }
    const place *places = novelty->places, *end = places + novelty->place_count;
    for (const place *first = places; first < end; first++)
        for (const place *second = first + 1; second < end; second++)
            if (first->actor != second->actor) see(novelty, first->wait, second->wait, UINT32_MAX);
}

bool bk_is_novel(bk_novelty *novelty, bool moved) {
    const bk_runner *runner = novelty->runner;
    const bk_machine *m = runner->machine;
    const bk_model *model = runner->model;
    novelty->moved = moved;
    novelty->found = runner->reached_count != novelty->reached_count;
    novelty->reached_count = runner->reached_count;
    novelty->wait_count = 0;
    BK_EACH_ACTOR(m, actor) {
        if (bk_realm_at(model->code, bk_type_index_of(m, actor)) == BK_REALM_RULES)
            list_waits(novelty, actor);
    }
    see_words(novelty, &model->globals, 0, BK_MAX_TYPES);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        if (bk_realm_at(model->code, type) == BK_REALM_RULES)
            see_words(novelty, &model->fields[type], actor, type);
    }
    if (moved && m->world->now % FRAMES_PER_LOOK_AT_PLACES == 0) see_pairs_of_places(novelty);
    return novelty->found;
}
