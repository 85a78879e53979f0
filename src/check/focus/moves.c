/* The moves from a sketch: the next turn of a followed actor, or a stretch of the background. */
#include "check/focus/sketch.h"

#include "runtime/vm.h"

#include <assert.h>

/* Of an actor's tracks in one turn. More are taken to be a frame that never ends. */
enum { MOST_ROUNDS = 12 };

static uint32_t tracks_of(const bk_sketcher *k, uint32_t slot) {
    return k->code->types[k->slots.items[slot].type].track_count;
}

static int32_t lane_of(const bk_sketcher *k, uint32_t slot) {
    return (int32_t)k->code->types[k->slots.items[slot].type].lane;
}

static bk_sleeper all_tracks_of(bk_sketcher *k, bk_sketch *s, uint32_t slot) {
    const int32_t *record = bk_slot_in(k, s, slot);
    bk_sleeper all = {0};
    for (uint32_t i = 0; record[0] > 0 && i < tracks_of(k, slot); i++) {
        const bk_sleeper *each = &k->sleepers.items[record[1 + i]];
        k->has_failed |= (all.inside & each->inside) != 0;
        all.inside |= each->inside;
        all.near |= each->near;
        all.is_due |= each->is_due;
    }
    return all;
}

static bk_sleeper tracks_of_owner(bk_sketcher *k, bk_sketch *s) {
    uint32_t slot = 0;
    while (k->slots.items[slot].type != k->plan->owner) slot++;
    return all_tracks_of(k, s, slot);
}

bk_block_set bk_blocks_in_sketch(bk_sketcher *k, bk_sketch *s) {
    return tracks_of_owner(k, s).inside;
}

/* The word of a counter, if the track at the bottom of the stack is in its block's act. */
static int32_t *find_counter(const bk_sketcher *k, bk_sketch *s, uint32_t index) {
    const bk_counter *counter = &k->counters.items[index];
    const bk_span *span = &k->code->program->spans[k->plan->blocks.items[counter->block]];
    int32_t *area = s->words + k->world_words;
    uint32_t resume = bk_own_bits(area[BK_TRACK_PC]);
    for (uint32_t frame = bk_own_bits(area[BK_TRACK_FRAME]); resume && frame != BK_TRACK_WORDS;) {
        resume = bk_own_bits(area[frame]);
        frame -= k->code->at[resume - 1].a;
    }
    return resume && bk_span_holds(span, resume - 1) ? area + BK_TRACK_WORDS + counter->word : NULL;
}

/* A counter that moves from a known value becomes unknown. One that comes to a known value, such as
 * its limit, keeps it. */
static void note_counters(const bk_sketcher *k, bk_sketch *s, const int32_t *before) {
    assert(s->words);
    for (uint32_t i = 0; i < k->counters.count; i++) {
        int32_t *word = find_counter(k, s, i);
        bool was_seen = bk_sort_of(before[i]) == BK_SORT_COUNTER;
        if (!(k->running_inside >> k->counters.items[i].block & 1) || (word && *word == before[i]))
            continue;
        if (word && was_seen && *word == bk_sorted(BK_SORT_LOW_COUNTER, i)) continue;
        bool has_risen = word && was_seen && *word == bk_sorted(BK_SORT_RISEN_COUNTER, i);
        s->words[has_risen ? BK_SKETCH_RISEN : BK_SKETCH_RESET] |= (int32_t)(1U << i);
        if (word && !was_seen && bk_is_plain_word(*word)) *word = BK_UNKNOWN;
    }
}

typedef struct named_track {
    uint32_t slot, index;
} named_track;

static void run_track(bk_sketcher *k, const void *context, bk_sketch *s, bk_sketches *after) {
    uint32_t slot = ((const named_track *)context)->slot,
             index = ((const named_track *)context)->index;
    int32_t *track = bk_slot_in(k, s, slot) + 1 + index;
    const bk_sketch_run run = {k, bk_sorted(BK_SORT_ACTOR, slot), k->world_words, k->world_words,
                               false};
    int32_t *before = bk_take(k->scratch, k->counters.count, sizeof *before);
    bk_sketches stopped = {0};
    k->running_inside = k->sleepers.items[*track].inside;
    if (!bk_push_sleeper(k, s, *track)) return;
    *track = BK_TRACK_IS_RUNNING;
    for (uint32_t i = 0; i < k->counters.count; i++) {
        int32_t *word = find_counter(k, s, i);
        if (word && *word == BK_UNKNOWN) *word = bk_sorted(BK_SORT_COUNTER, i);
        before[i] = word ? *word : BK_UNKNOWN;
    }
    bk_resume_on_sketch(&run, s, &stopped);
    for (uint32_t i = 0; i < stopped.count; i++) {
        bk_sketch *each = stopped.items[i];
        track = bk_slot_in(k, each, slot) + 1 + index;
        note_counters(k, each, before);
        if (*track == BK_TRACK_IS_RUNNING)
            *track = each->outcome == BK_WAITS
                         ? bk_put_to_sleep(k, each, run.area, k->slots.items[slot].type, index)
                         : BK_TRACK_IS_IDLE;
        each->top = k->world_words;
        each->outcome = 0;
        bk_add_sketch(k, after, each);
    }
    k->running_inside = 0;
}

static bk_sketches run_round(bk_sketcher *k, uint32_t slot, bk_sketches now) {
    const bk_slot *own = &k->slots.items[slot];
    for (uint32_t index = 0; index < tracks_of(k, slot); index++) {
        bk_recall *recall = &k->of_tracks[k->code->types[own->type].first_track + index];
        bk_sketches next = {0};
        for (uint32_t i = 0; i < now.count; i++) {
            const int32_t *record = bk_slot_in(k, now.items[i], slot);
            if (record[0] > 0 && k->sleepers.items[record[1 + index]].is_due)
                bk_do_or_recall(k, recall, own->first_word + 1 + index, run_track,
                                &(named_track){slot, index}, now.items[i], &next);
            else
                bk_add_sketch(k, &next, now.items[i]);
        }
        now = next;
        /* This fails if two tracks are in one block. Later in the turn one might leave or be
         * cancelled, which would pass for the end of the other's stay. */
        for (uint32_t i = 0; own->type == k->plan->owner && i < now.count; i++)
            all_tracks_of(k, now.items[i], slot);
    }
    return now;
}

/* Runs an actor's due tracks until none is due. */
static bk_sketches take_turn(bk_sketcher *k, uint32_t slot, bk_sketch *s) {
    bk_sketches now = {0}, done = {0};
    s->words[BK_SKETCH_LANE] = lane_of(k, slot);
    s->words[BK_SKETCH_RANK] = *bk_slot_in(k, s, slot);
    BK_APPEND(k->scratch, now) = s;
    for (uint32_t round = 0; now.count && !k->has_failed; round++) {
        bk_sketches ran = run_round(k, slot, now);
        k->has_failed |= round == MOST_ROUNDS;
        now = (bk_sketches){0};
        for (uint32_t i = 0; i < ran.count; i++)
            bk_add_sketch(k, all_tracks_of(k, ran.items[i], slot).is_due ? &now : &done,
                          ran.items[i]);
    }
    return done;
}

/* How many living actors of a lane have a rank up to this one. */
static int32_t count_up_to(const bk_sketcher *k, const bk_sketch *s, int32_t lane, int32_t rank) {
    int32_t count = 0;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        int32_t own = s->words[k->slots.items[slot].first_word];
        count += own > 0 && own <= rank && lane_of(k, slot) == lane;
    }
    return count;
}

/* Gives a sketch the one form that all with its future have. */
static void tidy(bk_sketcher *k, bk_sketch *s) {
    bk_block_set near = tracks_of_owner(k, s).near;
    int32_t *ranks = bk_take(k->scratch, k->slots.count, sizeof *ranks);
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        uint32_t type = k->slots.items[slot].type;
        if (near || k->plan->roles[type] != BK_FOLLOWED_NEAR || *bk_slot_in(k, s, slot) <= 0)
            continue;
        *bk_slot_in(k, s, slot) = 0;
        bk_replace_handle(k, s, bk_sorted(BK_SORT_ACTOR, slot), BK_UNKNOWN);
    }
    for (uint32_t slot = 0; slot < k->slots.count; slot++)
        if (*bk_slot_in(k, s, slot) > 0)
            ranks[slot] = count_up_to(k, s, lane_of(k, slot), *bk_slot_in(k, s, slot));
    s->words[BK_SKETCH_RANK] =
        count_up_to(k, s, s->words[BK_SKETCH_LANE], s->words[BK_SKETCH_RANK]);
    s->words[BK_SKETCH_SPAWNED] = 0;
    for (uint32_t word = BK_SKETCH_HEADER; word < k->world_words; word++)
        if (k->kept[word] && k->kept[word] != BK_KEPT_ALWAYS && !(k->kept[word] & near))
            s->words[word] = BK_UNKNOWN;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        int32_t *record = bk_slot_in(k, s, slot);
        record[0] = ranks[slot];
        for (uint32_t word = 0; !ranks[slot] && word < k->slot_words[k->slots.items[slot].type];
             word++)
            record[word] = 0;
    }
}

static void add_moves(bk_sketcher *k, bk_sketch_moves *moves, bk_sketches to, const bk_sketch *from,
                      const bk_stretch *stretch) {
    for (uint32_t i = 0; i < to.count && !k->has_failed; i++) {
        bk_sketch *each = to.items[i];
        each->top = k->world_words;
        if (stretch && bk_have_same_world(k, each, from)) continue;
        tidy(k, each);
        if (!stretch || !bk_have_same_world(k, each, from))
            BK_APPEND(k->scratch, *moves) = (bk_sketch_move){each, stretch, false};
    }
}

static void run_host_call(bk_sketcher *k, const void *context, bk_sketch *from,
                          bk_sketches *after) {
    const bk_stretch *call = context;
    for (uint32_t slot = 0; slot < k->slots.count; slot++)
        if (k->slots.items[slot].type == call->type && *bk_slot_in(k, from, slot) > 0)
            bk_call_on_sketch(k, NULL, 0, bk_sorted(BK_SORT_ACTOR, slot), call->pc - 1,
                              bk_fork_sketch(k, from), after);
    if (k->plan->roles[call->type] != BK_FOLLOWED)
        bk_call_on_sketch(k, NULL, 0, bk_sorted(BK_SORT_BACKGROUND, call->type), call->pc - 1,
                          bk_fork_sketch(k, from), after);
}

static void run_stretch(bk_sketcher *k, const void *context, bk_sketch *s, bk_sketches *after) {
    const bk_stretch *stretch = context;
    const bk_sketch_run run = {k, bk_sorted(BK_SORT_BACKGROUND, stretch->type), .is_stretch = true};
    s->pc = stretch->pc;
    s->frame = bk_push_unknown(k, s, bk_frame_words_at(k->code, s->pc));
    if (!s->frame) return;
    s->words[s->frame] = bk_control(0);
    bk_execute_on_sketch(&run, s, after);
}

/* The next followed actor that has a track due in this frame; or UINT32_MAX. */
static uint32_t find_next_turn(bk_sketcher *k, bk_sketch *s) {
    int64_t last = (int64_t)s->words[BK_SKETCH_LANE] << 32 | s->words[BK_SKETCH_RANK],
            soonest = INT64_MAX;
    uint32_t next = UINT32_MAX;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        int64_t place = (int64_t)lane_of(k, slot) << 32 | *bk_slot_in(k, s, slot);
        if (place <= last || place > soonest || !all_tracks_of(k, s, slot).is_due) continue;
        soonest = place;
        next = slot;
    }
    return next;
}

static bk_sketch *end_frame(bk_sketcher *k, bk_sketch *s) {
    s->words[BK_SKETCH_LANE] = s->words[BK_SKETCH_RANK] = 0;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        int32_t *record = bk_slot_in(k, s, slot);
        for (uint32_t i = 0; record[0] && i < tracks_of(k, slot); i++)
            record[1 + i] = bk_sleeper_next_frame(k, record[1 + i]);
    }
    return s;
}

static bk_sketch_moves start_fight(bk_sketcher *k) {
    bk_sketch_moves moves = {0};
    bk_sketches started = {0};
    bk_sketch *s = bk_take_sketch(k);
    *s = (bk_sketch){.top = k->world_words};
    for (uint32_t word = 0; word < k->world_words; word++)
        s->words[word] =
            word >= BK_SKETCH_HEADER && word < k->slots.items[0].first_word ? BK_UNKNOWN : 0;
    k->is_near = false;
    bk_call_on_sketch(k, NULL, 0, 0, k->code->image->start, s, &started);
    add_moves(k, &moves, started, NULL, NULL);
    return moves;
}

/* A stretch may wake a followed actor of its own lane, whose turn may be over or yet to come. */
static void add_late_moves(bk_sketcher *k, bk_sketch_moves *moves, bk_sketch_move move,
                           bk_sketch *from, uint32_t next) {
    int32_t lane = move.to->words[BK_SKETCH_LANE];
    int32_t end =
        next != UINT32_MAX && lane_of(k, next) == lane ? *bk_slot_in(k, from, next) : INT32_MAX;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        int32_t was = *bk_slot_in(k, from, slot), rank = *bk_slot_in(k, move.to, slot);
        if (lane_of(k, slot) != lane || !was || was >= end ||
            rank <= move.to->words[BK_SKETCH_RANK] || !all_tracks_of(k, move.to, slot).is_due)
            continue;
        bk_sketch *late = bk_fork_sketch(k, move.to);
        late->words[BK_SKETCH_RANK] = rank;
        BK_APPEND(k->scratch, *moves) = (bk_sketch_move){late, move.stretch, false};
    }
}

/* The host's calls come before the first lane. */
static void add_stretch_moves(bk_sketcher *k, bk_sketch_moves *moves, bk_stretch *stretch,
                              bk_sketch *from, uint32_t next) {
    int32_t lane = stretch->by_host ? 0 : (int32_t)k->code->types[stretch->type].lane;
    if (lane < from->words[BK_SKETCH_LANE] || (next != UINT32_MAX && lane > lane_of(k, next)))
        return;
    if (stretch->by_host && from->words[BK_SKETCH_RANK]) return;
    bk_sketches after = {0};
    bk_do_or_recall(k, &stretch->recall, 0, stretch->by_host ? run_host_call : run_stretch, stretch,
                    from, &after);
    uint32_t first = moves->count;
    add_moves(k, moves, after, from, stretch);
    for (uint32_t end = moves->count; first < end; first++) {
        int32_t *words = moves->items[first].to->words;
        if (lane > words[BK_SKETCH_LANE]) words[BK_SKETCH_RANK] = 0;
        words[BK_SKETCH_LANE] = lane;
        if (!stretch->by_host) add_late_moves(k, moves, moves->items[first], from, next);
    }
}

bk_sketch_moves bk_list_sketch_moves(bk_sketcher *k, bk_sketch *from) {
    if (!from) return start_fight(k);
    bk_sketch_moves moves = {0};
    uint32_t next = find_next_turn(k, from);
    k->is_near = tracks_of_owner(k, from).near != 0;
    for (uint32_t i = 0; i < k->stretches.count; i++)
        add_stretch_moves(k, &moves, &k->stretches.items[i], from, next);
    if (next == UINT32_MAX)
        BK_APPEND(k->scratch, moves) =
            (bk_sketch_move){end_frame(k, bk_fork_sketch(k, from)), NULL, true};
    else
        add_moves(k, &moves, take_turn(k, next, bk_fork_sketch(k, from)), from, NULL);
    return moves;
}
