#include "runtime/tracks.h"

#include "runtime/actors.h"

/* Stands in BK_TRACK_FRAME while a track is running its defers. */
enum { UNWINDING = -1 };

uint32_t bk_find_named_track(const bk_machine *m, uint32_t actor, uint32_t index) {
    const bk_actor_type *type = bk_type_of(m, actor);
    if (!actor || index >= type->track_count) return 0;
    return actor + m->track_slots[type->first_track + index].offset;
}

void bk_begin_track(bk_machine *m, uint32_t actor, uint32_t track, uint32_t function,
                    const int32_t *args, uint32_t count, int32_t when) {
    BK_ASSERT(function < m->code_count);
    const bk_instruction *head = &m->code[function];
    uint32_t frame = track + BK_TRACK_WORDS;
    if (frame >= m->heap_limit || count != BK_N_OF(head)) {
        bk_raise(m, BK_FAULT_CORRUPT, 0);
        return;
    }
    int32_t *words = m->heap + track;
    words[BK_TRACK_WAKE] = when;
    words[BK_TRACK_PC] = (int32_t)function + 1;
    words[BK_TRACK_FRAME] = (int32_t)frame;
    words[BK_TRACK_SINCE] = m->world->now;
    m->heap[frame] = 0;
    bk_copy_words(m->heap + frame + 1 + head->b, args, count);
    bk_wake(m, actor, when);
}

void bk_replace_track(bk_machine *m, uint32_t actor, uint32_t index, uint32_t function,
                      const int32_t *args, uint32_t count, int32_t when) {
    uint32_t track = bk_find_named_track(m, actor, index);
    uint32_t pc = m->pc;
    /* The arguments may lie in the frame that the defers are about to use. */
    const int32_t *kept = !track ? NULL : count ? bk_push_words(m, args, count) : m->heap;
    if (!kept) return;
    m->met_unwinding = false;
    if (m->heap[track + BK_TRACK_PC] | m->heap[track + BK_TRACK_FRAME]) bk_cancel(m, actor, track);
    m->pc = pc;
    if (m->met_unwinding) bk_raise(m, BK_FAULT_DEFER, 0);
    if (!m->halted && m->heap[actor + BK_ACTOR_HANDLE])
        bk_begin_track(m, actor, track, function, kept, count, when);
    BK_ASSERT(!count || m->heap + m->stack_top == kept + count);
    m->stack_top -= count;
}

BK_HOT bool bk_join(bk_machine *m, uint32_t first, uint32_t count) {
    const bk_activation *parent = m->running;
    BK_ASSERT(parent && count > 0);
    uint32_t end = first + count * BK_TRACK_WORDS;
    for (uint32_t track = first; track < end; track += BK_TRACK_WORDS) {
        if (m->heap[track + BK_TRACK_WAKE] > m->world->now) continue;
        bk_outcome outcome = bk_resume(m, parent->self, track);
        if (m->halted || parent->cancelled) return false;
        if (outcome != BK_ENDS_GROUP) continue;
        for (track = first; track < end && !parent->cancelled; track += BK_TRACK_WORDS)
            bk_cancel(m, parent->self, track);
        return true;
    }
    bool over = true;
    int32_t soonest = BK_NEVER;
    for (const int32_t *track = m->heap + first; count--; track += BK_TRACK_WORDS) {
        if (track[BK_TRACK_PC]) over = false;
        if (track[BK_TRACK_WAKE] < soonest) soonest = track[BK_TRACK_WAKE];
    }
    m->heap[parent->track + BK_TRACK_WAKE] = soonest;
    return over;
}

bk_outcome bk_run_aside(bk_machine *m, uint32_t self, uint32_t pc, uint32_t frame) {
    static const int32_t idle[BK_TRACK_WORDS] = {BK_NEVER, 0, 0, 0};
    uint32_t track = m->stack_top;
    if (!bk_push_words(m, idle, BK_TRACK_WORDS)) return BK_CUT_OFF;
    bk_outcome outcome = bk_execute(m, self, track, BK_CLEANUP, pc, frame);
    m->stack_top = track;
    return outcome;
}

/* Runs the defers pending in a frame, then those of each of its callers in turn. */
static void unwind(bk_machine *m, uint32_t self, uint32_t pc, uint32_t frame) {
    const bk_site *sites = bk_section_of(m->image, BK_SECTION_SITES);
    while (pc - 1 < m->code_count && frame < m->heap_limit && !m->halted) {
        uint32_t cleanup = sites[pc - 1].cleanup / BK_MAX_FILES;
        if (cleanup && bk_run_aside(m, self, cleanup, frame) != BK_UNWINDS) return;
        pc = (uint32_t)m->heap[frame];
        if (pc - 1 >= m->code_count || BK_OPCODE_OF(&m->listing[pc - 1]) != BK_OP_CALL) return;
        frame -= m->listing[pc - 1].a;
    }
}

void bk_cancel(bk_machine *m, uint32_t self, uint32_t track) {
    int32_t *words = m->heap + track;
    uint32_t pc = (uint32_t)words[BK_TRACK_PC];
    uint32_t frame = (uint32_t)words[BK_TRACK_FRAME];
    if (words[BK_TRACK_FRAME] == UNWINDING) m->met_unwinding = true;
    if (!pc) return;
    for (bk_activation *a = m->running; a; a = a->outer)
        if (a->track == track) a->cancelled = true;
    bk_idle_track(words);
    words[BK_TRACK_FRAME] = UNWINDING;
    unwind(m, self, pc, frame);
    words[BK_TRACK_FRAME] = 0;
}

void bk_cancel_tracks(bk_machine *m, uint32_t actor) {
    const bk_actor_type *type = bk_type_of(m, actor);
    int32_t handle = m->heap[actor + BK_ACTOR_HANDLE];
    for (uint32_t i = 0; i < type->track_count && m->heap[actor + BK_ACTOR_HANDLE] == handle; i++)
        bk_cancel(m, actor, actor + m->track_slots[type->first_track + i].offset);
}

typedef struct track_walk {
    const bk_machine *m;
    bk_track_visitor *visitor;
    void *context;
    bool retime;
    uint32_t allowance; /* a forged world could make the tracks a cycle */
} track_walk;

static int32_t walk_track(track_walk *walk, bk_track_visit visit) {
    const bk_machine *m = walk->m;
    int32_t *words = m->heap + visit.track;
    uint32_t pc = (uint32_t)words[BK_TRACK_PC];
    uint32_t frame = (uint32_t)words[BK_TRACK_FRAME];
    if (pc - 1 >= m->code_count || frame >= m->heap_limit) return BK_NEVER;
    if (visit.depth > BK_MAX_ACTIVATIONS || walk->allowance == 0) return BK_NEVER;
    walk->allowance--;
    visit.wait = &m->listing[pc - 1];
    bool parent = BK_OPCODE_OF(visit.wait) == BK_OP_GROUP;
    int32_t wake = parent && walk->retime ? BK_NEVER : walk->visitor(walk->context, m, &visit);
    if (parent) {
        visit.depth++;
        visit.track = frame + BK_OFFSET_OF(visit.wait->a);
        for (uint32_t i = BK_N_OF(visit.wait); i--; visit.track += BK_TRACK_WORDS) {
            int32_t branch = walk_track(walk, visit);
            if (branch < wake) wake = branch;
        }
    }
    if (walk->retime) words[BK_TRACK_WAKE] = wake;
    return wake;
}

static void walk_actor(track_walk *walk, uint32_t actor) {
    const bk_actor_type *type = bk_type_of(walk->m, actor);
    const bk_track_slot *slots = walk->m->track_slots + type->first_track;
    walk->allowance = type->words;
    for (uint32_t i = 0; i < type->track_count; i++) {
        bk_track_visit visit = {actor, actor + slots[i].offset, slots[i].symbol, NULL, 0};
        walk_track(walk, visit);
    }
}

void bk_walk_tracks(const bk_machine *m, uint32_t actor, bk_track_visitor *visitor, void *context) {
    track_walk walk = {m, visitor, context, false, 0};
    walk_actor(&walk, actor);
}

void bk_retime_tracks(bk_machine *m, uint32_t actor, bk_track_visitor *visitor, void *context) {
    track_walk walk = {m, visitor, context, true, 0};
    walk_actor(&walk, actor);
}
