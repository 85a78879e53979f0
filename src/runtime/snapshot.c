/* A snapshot is the world's header and states, then the live stretch of each array, then the
 * bullet pools. */
#include "runtime/actors.h"
#include "runtime/shots.h"

/* One walk serves to size, save and restore: it counts the words of each stretch, and copies them
 * out or in if it is given a buffer. */
typedef struct transfer {
    int32_t *out;
    const int32_t *in;
    uint32_t words;
} transfer;

static void move_stretch(transfer *t, int32_t *stretch, uint32_t count) {
    if (t->out) bk_copy_words(t->out + t->words, stretch, count);
    if (t->in) bk_copy_words(stretch, t->in + t->words, count);
    t->words += count;
}

/* A BK_SMALL build lets nobody doze, and so gives zeroes and takes nothing. */
static void move_dozers(const bk_machine *m, uint32_t lane, uint32_t places, transfer *t) {
    if (!BK_IS_SMALL) {
        move_stretch(t, m->dozer_words + m->lane_types[lane].dozers, bk_dozer_words(places));
        return;
    }
    if (t->out) bk_zero_words(t->out + t->words, bk_dozer_words(places));
    t->words += bk_dozer_words(places);
}

/* Nor does it keep up what lets another build pass over a lane's blocks. Zeroes pass over none. */
static void forget_blocks(const bk_lane *lane, uint32_t capacity) {
    bk_zero_words(lane->soonest, bk_lane_blocks(capacity));
    lane->state->quiet_until = 0;
}

static uint32_t header_words(const bk_machine *m) {
    return (uint32_t)(m->lane_words - (const int32_t *)m->world);
}

/* The counterpart, in a copy of the header, of a part of the machine's own. */
static const void *within(const bk_machine *m, const bk_world *header, const void *part) {
    return (const int32_t *)header + ((const int32_t *)part - (const int32_t *)m->world);
}

/* All but the bullets, sized by `header`: the world's own or a snapshot's. */
static void move_stretches(const bk_machine *m, const bk_world *header, transfer *t) {
    const bk_image *image = m->image;
    const bk_lane_state *lanes = within(m, header, m->lanes);
    const bk_pool_state *pools = within(m, header, m->pools);
    move_stretch(t, (int32_t *)m->world, header_words(m));
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_LANES); i++) {
        if (m->lane_types[i].dozers) move_dozers(m, i, lanes[i].count, t);
        if (!lanes[i].count) continue;
        bk_lane lane = bk_lane_at(m, i);
        move_stretch(t, lane.wake, lanes[i].count);
        move_stretch(t, lane.address, lanes[i].count);
        move_stretch(t, lane.soonest, bk_lane_blocks(lanes[i].count));
        if (BK_IS_SMALL && t->in) forget_blocks(&lane, m->lane_types[i].capacity);
    }
    move_stretch(t, m->events, header->event_end);
    move_stretch(t, m->heap, image->global_words);
    if (header->looks) move_stretch(t, m->heap + image->rule_words, image->look_global_words);
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_TYPES); i++) {
        const bk_actor_type *type = &m->types[i];
        if (!pools[i].used) continue;
        move_stretch(t, m->heap + type->pool, pools[i].used);
        if (header->looks && type->look_words)
            move_stretch(t, m->heap + type->look_pool,
                         pools[i].used / type->words * type->look_words);
    }
}

size_t bk_snapshot_size(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return 0;
    const bk_machine *m = bk_const_machine_of(fight);
    transfer t = {NULL, NULL, 0};
    move_stretches(m, m->world, &t);
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        t.words += bk_pool_saved_words(&pool);
    }
    return t.words * sizeof(int32_t);
}

static bk_status check_buffer(const bk_fight *fight, const void *buffer) {
    if (!bk_is_set_up(fight) || !buffer) return BK_ERROR_NULL;
    if (bk_const_machine_of(fight)->busy) return BK_ERROR_BUSY;
    return bk_misaligned(buffer) ? BK_ERROR_MISALIGNED : BK_OK;
}

bk_status bk_snapshot(const bk_fight *fight, void *buffer, size_t size, size_t *written) {
    bk_status status = check_buffer(fight, buffer);
    if (status != BK_OK) return status;
    if (size < bk_snapshot_size(fight)) return BK_ERROR_TOO_SMALL;
    const bk_machine *m = bk_const_machine_of(fight);
    transfer t = {buffer, NULL, 0};
    move_stretches(m, m->world, &t);
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        t.words += bk_pool_save(&pool, t.out + t.words);
    }
    if (written) *written = t.words * sizeof(int32_t);
    return BK_OK;
}

static bool header_is_sound(const bk_machine *m, const bk_world *header) {
    const bk_image *image = m->image;
    const bk_lane_state *lanes = within(m, header, m->lanes);
    const bk_pool_state *pools = within(m, header, m->pools);
    if (header->status > BK_FAULTED || header->now < 0 || header->now > BK_NEVER - 2) return false;
    if (header->event_step_end > bk_event_room(image) || header->event_next > header->event_end ||
        header->event_end - header->event_step_end > bk_event_room(image))
        return false;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_LANES); i++) {
        bool present = header->looks || m->lane_types[i].realm != BK_REALM_LOOKS;
        if (lanes[i].count > (present ? m->lane_types[i].capacity : 0)) return false;
    }
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_TYPES); i++) {
        bool present = header->looks || bk_realm_of_type(m, i) != BK_REALM_LOOKS;
        if (pools[i].used > (present ? m->types[i].capacity * m->types[i].words : 0)) return false;
    }
    return true;
}

static bk_status check_snapshot(const bk_machine *m, const bk_world *header, size_t size) {
    uint32_t words =
        size / sizeof(int32_t) > INT32_MAX ? INT32_MAX : (uint32_t)(size / sizeof(int32_t));
    if (words < 2) return BK_ERROR_SNAPSHOT_DAMAGED;
    if (header->stamp != m->image->stamp || header->looks != m->world->looks)
        return BK_ERROR_FOREIGN_SNAPSHOT;
    if (words < header_words(m) || !header_is_sound(m, header)) return BK_ERROR_SNAPSHOT_DAMAGED;
    transfer t = {NULL, NULL, 0};
    move_stretches(m, header, &t);
    if (t.words > words) return BK_ERROR_SNAPSHOT_DAMAGED;
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        uint32_t saved =
            bk_pool_check_saved(&pool, (const int32_t *)header + t.words, words - t.words);
        if (!saved) return BK_ERROR_SNAPSHOT_DAMAGED;
        t.words += saved;
    }
    return BK_OK;
}

/* Actors created since the snapshot lie outside what it restores. Their records must be wiped, or a
 * handle that the host kept would still find one. */
static void forget_later_actors(bk_machine *m, const bk_world *header) {
    const bk_pool_state *pools = within(m, header, m->pools);
    for (uint32_t i = 0; i < m->type_count; i++)
        for (uint32_t at = pools[i].used; at < m->pools[i].used; at += m->types[i].words)
            m->heap[m->types[i].pool + at + BK_ACTOR_HANDLE] = 0;
}

bk_status bk_restore(bk_fight *fight, const void *snapshot, size_t size) {
    bk_machine *m = bk_machine_of(fight);
    bk_status status = check_buffer(fight, snapshot);
    if (status == BK_OK) status = check_snapshot(m, snapshot, size);
    if (status != BK_OK) return status;
    forget_later_actors(m, snapshot);
    transfer t = {NULL, snapshot, 0};
    move_stretches(m, snapshot, &t);
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        t.words += bk_pool_restore(&pool, t.in + t.words);
    }
    return BK_OK;
}
