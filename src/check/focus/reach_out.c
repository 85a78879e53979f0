/* The instructions that reach other actors and tracks, on sketches. */
#include "check/focus/sketch.h"

#include "runtime/vm.h"

/* Where the code that has run some other code was. */
static void go_back(bk_sketch *s, const bk_sketch *before) {
    s->pc = before->pc;
    s->frame = before->frame;
    s->top = before->top;
    s->outcome = 0;
}

void bk_call_on_sketch(bk_sketcher *k, const bk_sketch_run *caller, uint32_t io, int32_t self,
                       uint32_t function, bk_sketch *s, bk_sketches *after) {
    const bk_instruction *head = &k->code->at[function];
    const bk_sketch before = *s;
    const bk_sketch_run run = {.sketcher = k, .self = self};
    bk_sketches ended = {0};
    uint32_t frame = bk_push_unknown(k, s, head->a);
    if (!frame) return;
    for (uint32_t i = head->b; caller && i < head->b + BK_N_OF(head); i++)
        s->words[frame + 1 + i] = bk_sketched_word(caller, s, io, i);
    s->words[frame] = bk_control(0);
    s->frame = frame;
    s->pc = function + 1;
    if (bk_is_worth_calling(k, function))
        bk_execute_on_sketch(&run, s, &ended);
    else
        BK_APPEND(k->scratch, ended) = s;
    for (uint32_t i = 0; i < ended.count; i++) {
        bk_sketch *each = ended.items[i];
        go_back(each, &before);
        /* The call may have cancelled its caller, whose result is then not stored. */
        bool is_cut = caller && caller->track != BK_NO_TRACK &&
                      !bk_own_bits(each->words[caller->track + BK_TRACK_PC]);
        for (uint32_t word = 0; caller && !is_cut && word < head->b; word++)
            bk_sketch_word(caller, each, io, word, each->words[frame + 1 + word]);
        bk_add_sketch(k, after, each);
    }
}

/* Runs the defers pending in a frame, then those of each of its callers in turn. */
static void unwind(const bk_sketch_run *of, uint32_t pc, uint32_t frame, bk_sketch *s,
                   bk_sketches *after) {
    bk_sketcher *k = of->sketcher;
    const bk_sketch before = *s;
    const bk_sketch_run run = {.sketcher = k, .self = of->self, .area = of->area};
    uint32_t caller = bk_own_bits(s->words[frame]);
    bk_sketches ended = {0};
    s->pc = bk_cleanup_at(k->code, pc - 1);
    s->frame = frame;
    s->outcome = BK_UNWINDS;
    if (s->pc)
        bk_execute_on_sketch(&run, s, &ended);
    else
        BK_APPEND(k->scratch, ended) = s;
    for (uint32_t i = 0; i < ended.count; i++) {
        bk_sketch *each = ended.items[i];
        bool goes_on = each->outcome == BK_UNWINDS && caller;
        go_back(each, &before);
        if (goes_on)
            unwind(of, caller, frame - k->code->at[caller - 1].a, each, after);
        else
            bk_add_sketch(k, after, each);
    }
}

static void cancel(const bk_sketch_run *run, uint32_t track, bk_sketch *s, bk_sketches *after) {
    uint32_t pc = bk_own_bits(s->words[track + BK_TRACK_PC]);
    uint32_t frame = run->area + bk_own_bits(s->words[track + BK_TRACK_FRAME]);
    bk_idle_sketched_track(s->words + track);
    if (pc)
        unwind(run, pc, frame, s, after);
    else
        bk_add_sketch(run->sketcher, after, s);
}

void bk_cancel_sketched_group(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after) {
    const bk_instruction *in = &run->sketcher->code->at[s->pc];
    uint32_t first = s->frame + BK_OFFSET_OF(in->a);
    bk_sketches now = {0};
    BK_APPEND(run->sketcher->scratch, now) = s;
    for (uint32_t branch = 0; branch < BK_N_OF(in); branch++) {
        bk_sketches next = {0};
        for (uint32_t i = 0; i < now.count; i++)
            cancel(run, first + branch * BK_TRACK_WORDS, now.items[i], &next);
        now = next;
    }
    for (uint32_t i = 0; i < now.count; i++) bk_add_sketch(run->sketcher, after, now.items[i]);
}

/* Only one named track runs at a time, and it is at the bottom of the stack. */
static void cancel_named(bk_sketcher *k, uint32_t slot, uint32_t index, bk_sketch *s,
                         bk_sketches *after) {
    int32_t *track = bk_slot_in(k, s, slot) + 1 + index, sleeper = *track;
    uint32_t top = s->top;
    bk_sketch_run run = {
        .sketcher = k, .self = bk_sorted(BK_SORT_ACTOR, slot), .area = k->world_words};
    bk_sketches unwound = {0};
    *track = BK_TRACK_IS_IDLE;
    /* It was not expected to be read, since this code gives a new actor its values. */
    k->has_failed |= !bk_is_plain_word(sleeper);
    if (sleeper == BK_TRACK_IS_IDLE || k->has_failed) {
        bk_add_sketch(k, after, s);
        return;
    }
    s->words[BK_SKETCH_LEFT] |=
        (int32_t)(sleeper > 0 ? k->sleepers.items[sleeper].inside : k->running_inside);
    if (sleeper != BK_TRACK_IS_RUNNING) run.area = bk_push_sleeper(k, s, sleeper);
    if (run.area) cancel(&run, run.area, s, &unwound);
    for (uint32_t i = 0; i < unwound.count; i++) {
        unwound.items[i]->top = top;
        bk_add_sketch(k, after, unwound.items[i]);
    }
}

/* A track at the start of an act, with the arguments that the instruction names. */
static int32_t new_sleeper(const bk_sketch_run *run, bk_sketch *s, uint32_t type) {
    bk_sketcher *k = run->sketcher;
    const bk_instruction *in = &k->code->at[s->pc];
    uint32_t area = bk_push_unknown(k, s, bk_track_area_words(k->code, type, in->b));
    if (!area) return BK_TRACK_IS_IDLE;
    int32_t *track = s->words + area, *frame = track + BK_TRACK_WORDS;
    track[BK_TRACK_WAKE] = bk_control(BK_OPCODE_OF(in) == BK_OP_START_NEXT);
    track[BK_TRACK_PC] = bk_control(in->c + 1);
    track[BK_TRACK_FRAME] = bk_control(BK_TRACK_WORDS);
    frame[0] = bk_control(0);
    /* A defer may yet remove an actor that an argument names. */
    for (uint32_t i = 0; i < BK_N_OF(in); i++) {
        int32_t argument = bk_sketched_word(run, s, in->a, i);
        bool may_go = bk_sort_of(argument) == BK_SORT_ACTOR && k->live->found->defers_despawn;
        frame[1 + k->code->at[in->c].b + i] = may_go ? BK_UNKNOWN : argument;
    }
    int32_t sleeper = bk_put_to_sleep(k, s, area, type, in->b);
    s->top = area;
    return sleeper;
}

static void replace_track(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after) {
    bk_sketcher *k = run->sketcher;
    const bk_instruction *in = &k->code->at[s->pc];
    uint32_t slot = bk_own_bits(run->self);
    if (bk_sort_of(run->self) != BK_SORT_ACTOR ||
        in->b >= k->code->types[k->slots.items[slot].type].track_count) {
        bk_add_sketch(k, after, s);
        return;
    }
    bool starts = BK_OPCODE_OF(in) != BK_OP_STOP;
    int32_t sleeper = starts ? new_sleeper(run, s, k->slots.items[slot].type) : BK_TRACK_IS_IDLE;
    bk_sketches cancelled = {0};
    cancel_named(k, slot, in->b, s, &cancelled);
    for (uint32_t i = 0; i < cancelled.count; i++) {
        int32_t *record = bk_slot_in(k, cancelled.items[i], slot);
        if (starts && record[0] > 0) record[1 + in->b] = sleeper;
        bk_add_sketch(k, after, cancelled.items[i]);
    }
}

static void despawn(bk_sketcher *k, uint32_t slot, bk_sketch *s, bk_sketches *after) {
    uint32_t tracks = k->code->types[k->slots.items[slot].type].track_count;
    bk_sketches now = {0};
    BK_APPEND(k->scratch, now) = s;
    for (uint32_t track = 0; track < tracks; track++) {
        bk_sketches next = {0};
        for (uint32_t i = 0; i < now.count; i++) cancel_named(k, slot, track, now.items[i], &next);
        now = next;
    }
    for (uint32_t i = 0; i < now.count; i++) {
        *bk_slot_in(k, now.items[i], slot) = BK_RANK_GONE;
        bk_replace_handle(k, now.items[i], bk_sorted(BK_SORT_ACTOR, slot), 0);
        bk_add_sketch(k, after, now.items[i]);
    }
}

static void reach_one(const bk_sketch_run *run, int32_t target, uint32_t type, bk_sketch *s,
                      bk_sketches *after) {
    bk_sketcher *k = run->sketcher;
    const bk_instruction *in = &k->code->at[s->pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bool is_followed = bk_sort_of(target) == BK_SORT_ACTOR;
    uint32_t function = op == BK_OP_INVOKE   ? in->c
                        : op == BK_OP_METHOD ? bk_method_in(k->code, type, in->c)
                        : op == BK_OP_SEND || op == BK_OP_POST
                            ? bk_method_in(k->code, type, k->code->symbols[in->c].value)
                            : 0;
    if (!(k->live->effects[s->pc].targets & bk_type_bit(type))) return;
    k->has_failed |= op == BK_OP_PAUSE && is_followed;
    if (function)
        bk_call_on_sketch(k, run, in->a, target, function, s, after);
    else if (op == BK_OP_DESPAWN && is_followed)
        despawn(k, bk_own_bits(target), s, after);
    else
        bk_add_sketch(k, after, s);
}

/* Does something to each actor that a handle may stand for. What is done as the host may be
 * refused. */
static void reach_each(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after) {
    bk_sketcher *k = run->sketcher;
    const bk_instruction *in = &k->code->at[s->pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bk_type_set targets = k->live->effects[s->pc].targets;
    int32_t handle =
        bk_sketched_word(run, s, op == BK_OP_DESPAWN || op == BK_OP_PAUSE ? in->a : in->b, 0);
    bk_sort sort = bk_sort_of(handle);
    bool as_host = op == BK_OP_POST || (op == BK_OP_DESPAWN && BK_N_OF(in));
    if (op != BK_OP_INVOKE && op != BK_OP_METHOD && (sort != BK_SORT_ACTOR || as_host))
        bk_add_sketch(k, after, bk_fork_sketch(k, s));
    if (sort == BK_SORT_ACTOR || sort == BK_SORT_BACKGROUND) {
        uint32_t own = bk_own_bits(handle);
        reach_one(run, handle, sort == BK_SORT_ACTOR ? k->slots.items[own].type : own, s, after);
        return;
    }
    for (uint32_t slot = 0; handle && slot < k->slots.count; slot++)
        if (*bk_slot_in(k, s, slot) > 0 && targets & bk_type_bit(k->slots.items[slot].type))
            reach_one(run, bk_sorted(BK_SORT_ACTOR, slot), k->slots.items[slot].type,
                      bk_fork_sketch(k, s), after);
    for (uint32_t type = 0; handle && type < k->code->type_count; type++)
        if (k->plan->roles[type] != BK_FOLLOWED && targets & bk_type_bit(type))
            reach_one(run, bk_sorted(BK_SORT_BACKGROUND, type), type, bk_fork_sketch(k, s), after);
}

/* The handle of a new actor, last in its lane; or 0 if its pool is full. */
static int32_t create(bk_sketcher *k, bk_sketch *s, uint32_t type) {
    const bk_actor_type *kind = &k->code->types[type];
    uint32_t free = UINT32_MAX, living = 0;
    if (!k->plan->roles[type] || (k->plan->roles[type] == BK_FOLLOWED_NEAR && !k->is_near))
        return bk_sorted(BK_SORT_BACKGROUND, type);
    for (uint32_t slot = k->slots.count; slot--;) {
        if (k->slots.items[slot].type != type) continue;
        living += *bk_slot_in(k, s, slot) > 0;
        if (!*bk_slot_in(k, s, slot)) free = slot;
    }
    k->has_failed |= free == UINT32_MAX && living < kind->capacity;
    if (free == UINT32_MAX) return 0;
    int32_t *record = bk_slot_in(k, s, free);
    for (uint32_t word = 0; word < k->slot_words[type]; word++) record[word] = 0;
    record[0] = ++s->words[BK_SKETCH_SPAWNED] + (int32_t)k->slots.count;
    return bk_sorted(BK_SORT_ACTOR, free);
}

static void spawn(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after) {
    bk_sketcher *k = run->sketcher;
    const bk_instruction *in = &k->code->at[s->pc];
    uint32_t init = BK_N_OF(in) == BK_SPAWN_AS_HOST ? k->code->types[in->c].init : 0;
    if (BK_N_OF(in) != BK_SPAWN_OR_FAULT && k->live->effects[s->pc].may_fail) {
        bk_sketch *failed = bk_fork_sketch(k, s);
        bk_sketch_word(run, failed, in->a, 0, 0);
        bk_add_sketch(k, after, failed);
    }
    int32_t handle = create(k, s, in->c);
    if (!handle) return;
    bk_sketch_word(run, s, in->a, 0, handle);
    if (init)
        bk_call_on_sketch(k, NULL, 0, handle, init, s, after);
    else
        bk_add_sketch(k, after, s);
}

void bk_perform_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after) {
    switch (bk_op_at(run->sketcher->code, s->pc)) {
    case BK_OP_SPAWN: spawn(run, s, after); break;
    case BK_OP_CANCEL: bk_cancel_sketched_group(run, s, after); break;
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP: replace_track(run, s, after); break;
    default: reach_each(run, s, after);
    }
}
