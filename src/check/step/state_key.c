/* A key is its length in words, then numbers of seven bits to a byte. It has the values that the
 * slice reads, the frames that each wait and timer has left, and actors by their place in the
 * running order.
 */
#include "check/step/outline.h"

#include "runtime/actors.h"
#include "runtime/anchors.h"
#include "runtime/shots.h"

#include <string.h>

enum { LONGEST_NUMBER = 5, LONG_KEY = 255, SLACK = 64 };

typedef struct writer {
    const bk_model *model;
    const bk_machine *m;
    const bk_instruction *code;
    const int32_t *heap;
    int32_t now;
    const uint8_t *end; /* with SLACK bytes after it; passing it spoils the key */
    bool spoilt;
    /* If it is writing an outline: */
    bk_outline *outline;
    bk_region *region;
} writer;

BK_ALWAYS_INLINE uint8_t *put(uint8_t *at, uint32_t number) {
    for (; BK_UNLIKELY(number >= 0x80); number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

BK_ALWAYS_INLINE bool has_room(writer *w, const uint8_t *at, size_t numbers) {
    if (BK_UNLIKELY(w->end - at < (ptrdiff_t)(numbers * LONGEST_NUMBER))) w->spoilt = true;
    return !w->spoilt;
}

static uint32_t place_of_handle(const bk_machine *m, uint32_t handle) {
    uint32_t actor = bk_record_of(m, handle);
    if (!actor) return 0;
    uint32_t lane = bk_type_of(m, actor)->lane;
    uint32_t place = (uint32_t)m->heap[actor + BK_ACTOR_PLACE] >> BK_TYPE_BITS, rank = place;
    for (uint32_t i = 0; m->lanes[lane].gone && i < place; i++) rank -= !bk_actor_at(m, lane, i);
    return 1 + lane + rank * bk_count_of(m->image, BK_SECTION_LANES);
}

/* Ids never repeat, so a key has a bullet's row in their place. */
static uint32_t place_of_bullet(const bk_machine *m, uint32_t handle) {
    return (uint32_t)bk_bullet_of_handle(m, (int32_t)handle) + 1;
}

/* Notes where a word is, and returns whether it is a blank. */
static bool note_word(const writer *w, const uint8_t *at, const bk_key_layout *layout,
                      const int32_t *base, uint32_t offset) {
    bk_outline *outline = w->outline;
    uint32_t address = (uint32_t)(base - w->heap) + offset;
    uint32_t place = (uint32_t)(at - (const uint8_t *)outline->key.words);
    if (layout->blanks[offset])
        BK_APPEND(w->region, outline->blanks) = (bk_blank){address, place};
    else
        BK_APPEND(w->region, outline->fixed) = address;
    return layout->blanks[offset];
}

BK_NEVER_INLINE uint8_t *put_mixed_words(const writer *w, uint8_t *at, const bk_key_layout *layout,
                                         const int32_t *base) {
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t offset = layout->words[i] >> 1;
        uint32_t value = (uint32_t)bk_laid_out_word(layout, i, base, w->now);
        if (layout->bullets && layout->bullets[offset]) value = place_of_bullet(w->m, value);
        if (layout->words[i] & 1) value = place_of_handle(w->m, value);
        if (BK_UNLIKELY(w->outline) && note_word(w, at, layout, base, offset)) value = 0;
        at = put(at, value);
    }
    return at;
}

BK_ALWAYS_INLINE uint8_t *put_words(writer *w, uint8_t *at, const bk_key_layout *layout,
                                    const int32_t *base) {
    if (!has_room(w, at, layout->count) || !layout->count) return at;
    if (!layout->is_plain || w->outline) return put_mixed_words(w, at, layout, base);
    for (const uint32_t *word = layout->words, *end = word + layout->count; word < end; word++)
        at = put(at, (uint32_t)base[*word >> 1]);
    return at;
}

static uint8_t *put_branches(writer *w, uint8_t *at, const bk_instruction *group,
                             const int32_t *frame);

/* `base` is the frame that the track began in. */
BK_ALWAYS_INLINE uint8_t *put_track(writer *w, uint8_t *at, const int32_t *track,
                                    const int32_t *base) {
    uint32_t pc = (uint32_t)track[BK_TRACK_PC];
    if (!has_room(w, at, 0)) return at;
    at = put(at, pc);
    if (!pc) return at;
    const int32_t *frame = w->heap + track[BK_TRACK_FRAME];
    if (BK_OPCODE_OF(&w->code[pc - 1]) == BK_OP_GROUP) {
        at = put_branches(w, at, &w->code[pc - 1], frame);
    } else {
        int32_t wake = track[BK_TRACK_WAKE];
        at = put(at, wake == BK_NEVER ? 0 : wake <= w->now ? 1 : (uint32_t)(wake - w->now) + 1);
    }
    for (;;) {
        const bk_key_layout *layout = &w->model->frames[pc];
        at = put_words(w, at, layout, frame);
        pc = frame == base || w->spoilt ? 0 : (uint32_t)*frame;
        if (!pc) return !layout->may_be_called || w->spoilt ? at : put(at, 0);
        at = put(at, pc);
        frame -= w->code[pc - 1].a;
    }
}

static uint8_t *put_branches(writer *w, uint8_t *at, const bk_instruction *group,
                             const int32_t *frame) {
    const int32_t *branch = frame + BK_OFFSET_OF(group->a);
    for (uint32_t i = BK_N_OF(group); i--; branch += BK_TRACK_WORDS)
        at = put_track(w, at, branch, frame);
    return at;
}

BK_ALWAYS_INLINE uint8_t *put_actor(writer *w, uint8_t *at, uint32_t actor) {
    const int32_t *record = w->heap + actor;
    uint32_t index = (uint32_t)record[BK_ACTOR_PLACE] & ((1U << BK_TYPE_BITS) - 1);
    uint32_t pause = (uint32_t)record[BK_ACTOR_PAUSE];
    const bk_actor_type *type = &w->m->types[index];
    const bk_track_slot *slot = w->m->track_slots + type->first_track;
    const bk_track_slot *end = slot + type->track_count;
    if (!has_room(w, at, 0)) return at;
    at = put(at, (index + 1) << 1 | (pause != 0));
    if (pause) at = put(at, pause);
    at = put_words(w, at, &w->model->fields[index], record);
    for (; slot < end; slot++)
        at = put_track(w, at, record + slot->offset, record + slot->offset + BK_TRACK_WORDS);
    return at;
}

/* What a word of a kind's variables holds. */
static bk_word_kind kind_of_variable_word(const bk_machine *m, uint32_t kind, uint32_t word) {
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *variable = &m->symbols[id];
        if (variable->kind == BK_BULLET_VARIABLE && word - variable->value < variable->words &&
            bk_in_range(m->symbols[variable->owner].value, kind))
            return (bk_word_kind)
                shapes[variable->shape + (word - variable->value) % variable->period]
                    .kind;
    }
    return BK_WORD_PLAIN;
}

/* Puts one column of an extra. `part` is which of that extra's columns it is. */
static uint8_t *put_extra(writer *w, uint8_t *at, const bk_pool *pool, bk_extra extra,
                          uint32_t part) {
    const int32_t *first = bk_extra_column(pool, extra);
    const int32_t *column = first + (size_t)part * bk_column_stride(pool->type);
    bool is_anchor = extra == BK_EXTRA_PARENT || extra == BK_EXTRA_TARGET;
    if (is_anchor && part >= BK_ANCHOR_COLUMNS) return at;
    bk_word_kind holds = extra == BK_EXTRA_VARIABLES
                             ? kind_of_variable_word(w->m, bk_extras_of(pool->type)->kind, part)
                             : BK_WORD_PLAIN;
    for (uint32_t row = 0; row < bk_pool_rows(pool) && has_room(w, at, 1); row++) {
        uint32_t value = (uint32_t)column[row];
        int32_t sort = is_anchor && part == BK_ANCHOR_WHICH ? first[row] : BK_ANCHOR_NONE;
        if (holds == BK_WORD_HANDLE || sort == BK_ANCHOR_ACTOR)
            value = place_of_handle(w->m, value);
        if (holds == BK_WORD_BULLET || sort == BK_ANCHOR_BULLET)
            value = place_of_bullet(w->m, value);
        at = put(at, value);
    }
    return at;
}

static uint8_t *put_extras(writer *w, uint8_t *at, const bk_pool *pool) {
    const bk_extras *extras = bk_extras_of(pool->type);
    if (!has_room(w, at, 0)) return at;
    at = put(at, (uint32_t)bk_extras_state(pool)[BK_STATE_SCALE]);
    at = put(at, (uint32_t)bk_extras_state(pool)[BK_STATE_PHASE]);
    for (bk_extra extra = 0; extra < BK_EXTRA_COUNT && bk_pool_rows(pool) > 0; extra++) {
        bool unread = extra == BK_EXTRA_ID || extra == BK_EXTRA_ORIGIN ||
                      (extra == BK_EXTRA_VARIABLES && !w->model->slice->bullet_variables) ||
                      (extra == BK_EXTRA_PREVIOUS && !(extras->flags & BK_EXTRAS_SWEPT));
        uint32_t parts = extras->columns[extra] && !unread ? bk_columns_taken(extras, extra) : 0;
        for (uint32_t part = 0; part < parts; part++) at = put_extra(w, at, pool, extra, part);
    }
    return at;
}

/* The age past which nothing can tell a bullet's ages apart. */
static int32_t oldest_that_shows(const writer *w, const bk_pool *pool) {
    /* A script may set a warning or a life at any time, and so bring any age into play. */
    if (pool->type->life || w->model->slice->bullet_values ||
        bk_extra_column(pool, BK_EXTRA_WARN) || bk_extra_column(pool, BK_EXTRA_LIFE))
        return INT32_MAX;
    const int32_t *ends = bk_extra_column(pool, BK_EXTRA_HOMING_END);
    int32_t oldest = pool->type->warn;
    for (uint32_t row = 0; ends && row < bk_pool_rows(pool); row++)
        if (ends[row] != BK_FOREVER && ends[row] > oldest) oldest = ends[row];
    return oldest;
}

/* A change that is begun between two steps, as by the host's post, waits for the next to move its
 * row among the steered ones. */
static bool has_changes(const bk_columns *columns, uint32_t row) {
    return row < bk_steered_count(columns) || columns->vx[row] == BK_JOINING;
}

/* A bullet's actor says which row is its own, so the owners are left out. */
static uint8_t *put_bullets(writer *w, uint8_t *at, uint32_t kind) {
    bk_pool pool = bk_pool_of(w->m, kind);
    bk_columns columns = bk_columns_of(&pool);
    int32_t oldest = oldest_that_shows(w, &pool);
    if (!has_room(w, at, 0)) return at;
    at = put(put(at, bk_row_count(&columns)), bk_steered_count(&columns));
    if (pool.type->extras) at = put_extras(w, at, &pool);
    for (const int32_t *column = columns.x; column != columns.end; column += columns.stride) {
        if (column == columns.owner || !has_room(w, at, bk_row_count(&columns))) continue;
        for (uint32_t row = 0; row < bk_row_count(&columns); row++) {
            if (column >= columns.changes && !has_changes(&columns, row)) continue;
            int32_t age = column == columns.born ? pool.now - column[row] : 0;
            at = put(at, (uint32_t)(column != columns.born ? column[row]
                                    : age < oldest         ? age
                                                           : oldest));
        }
    }
    return at;
}

BK_NEVER_INLINE uint8_t *put_all_bullets(writer *w, uint8_t *at) {
    at = put(at, 0);
    for (uint32_t kind = 0; kind < w->m->bullet_count; kind++) at = put_bullets(w, at, kind);
    return at;
}

/* Which open call is the oldest decides whether a move delays, now or after others have ended. */
BK_NEVER_INLINE uint8_t *put_open_calls(const bk_runner *runner, uint8_t *at) {
    bk_open_call calls[BK_MAX_OPEN_CALLS];
    uint32_t count = bk_list_open_calls(runner, calls);
    at = put(at, count << 1 | runner->phase.delays);
    for (uint32_t i = 1; i < count && i < BK_MAX_OPEN_CALLS; i++) at = put(at, calls[i].place);
    return at;
}

/* Ends a key at `at`, and returns its words. */
BK_ALWAYS_INLINE uint32_t seal(uint32_t *key, uint8_t *at) {
    uint8_t *first = (uint8_t *)key;
    memset(at, 0, sizeof(uint32_t));
    uint32_t words = (uint32_t)(at - first + 3) / sizeof(uint32_t);
    *first = (uint8_t)words;
    if (words >= LONG_KEY) {
        memmove(key + 1, key, words++ * sizeof(uint32_t));
        memcpy(first, (uint8_t[]){LONG_KEY, (uint8_t)words, (uint8_t)(words >> 8), 0},
               sizeof(uint32_t));
    }
    return words;
}

static uint32_t write_key(const bk_runner *runner, uint32_t *key, bk_outline *outline) {
    const bk_machine *m = runner->machine;
    const bk_slice *slice = runner->model->slice;
    uint8_t *first = (uint8_t *)key, *at = first + 1;
    writer w = {.model = runner->model,
                .m = m,
                .code = runner->model->code->at,
                .heap = m->heap,
                .now = m->world->now,
                .end = first + BK_MAX_KEY_WORDS * sizeof(uint32_t) - SLACK,
                .outline = outline,
                .region = runner->region};
    bk_phase phase = runner->phase;
    uint32_t queued = bk_queued_words(m->world);
    at = put(at,
             (uint32_t)(phase.calls << 3 | (queued != 0) << 2 | phase.guided << 1 | phase.begun));
    if (queued) at = put(at, queued);
    if (runner->model->host->faults) at = put(at, phase.erred);
    if (runner->model->host->hosted_acts.count) at = put_open_calls(runner, at);
    if (slice->clock) at = put(at, (uint32_t)m->world->now);
    at = put_words(&w, at, &runner->model->globals, m->heap);
    BK_EACH_ACTOR(m, actor) at = put_actor(&w, at, actor);
    if (slice->bullets && !w.spoilt) at = put_all_bullets(&w, at);
    if (outline) outline->length = (uint32_t)(at - first);
    return w.spoilt ? 0 : seal(key, at);
}

uint32_t bk_write_key(const bk_runner *runner, uint32_t *key) {
    return write_key(runner, key, NULL);
}

bk_key bk_key_of(bk_runner *runner) {
    uint32_t words = bk_write_key(runner, runner->key);
    return (bk_key){runner->key, words, bk_hash_key(runner->key, words)};
}

bool bk_find_outline(bk_runner *runner, bk_outline *outline) {
    outline->blanks.count = outline->fixed.count = 0;
    outline->key.words = runner->key;
    outline->key.count = write_key(runner, runner->key, outline);
    outline->key.hash = bk_hash_key(runner->key, outline->key.count);
    return outline->key.count && outline->key.count < LONG_KEY;
}

uint32_t bk_fill_outline(const bk_outline *outline, const int32_t *values, uint32_t *key) {
    const uint8_t *first = (const uint8_t *)outline->key.words, *from = first + 1;
    const uint8_t *end = first + outline->length;
    const bk_blank *blank = outline->blanks.items;
    uint8_t *at = (uint8_t *)key + 1;
    for (uint32_t left = outline->blanks.count; left--; blank++, from++) {
        for (const uint8_t *stop = first + blank->place; from < stop;) *at++ = *from++;
        at = put(at, (uint32_t)*values++);
    }
    while (from < end) *at++ = *from++;
    return seal(key, at);
}
