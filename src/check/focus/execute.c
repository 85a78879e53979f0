/* Jumps, calls, waits and branches, on sketches. */
#include "check/focus/sketch.h"

#include "runtime/vm.h"

enum {
    MOST_STEPS = 200 * 1000, /* in one move */
    MOST_LAPS = 32           /* of a loop in one world, before its locals are blurred */
};

/* The innermost and earliest instruction goes first, so that paths meet again. */
typedef struct walk {
    const bk_sketch_run *run;
    bk_sketcher *k;
    bk_sketches pending, *stopped;
    bk_sketches laps; /* at the heads of its loops */
    uint32_t jumps_back;
    bool has_written; /* some path has changed the sketch, other than by a call */
} walk;

static void stop(walk *w, bk_sketch *s, bk_outcome outcome) {
    s->outcome = outcome;
    s->pc = 0;
    if (w->run->is_stretch) *s = (bk_sketch){.top = w->k->world_words};
    bk_add_sketch(w->k, w->stopped, s);
}

static void go_to(walk *w, bk_sketch *s, uint32_t pc) {
    s->pc = w->k->live->slice->next_needed[pc];
    bk_add_sketch(w->k, &w->pending, s);
}

/* Whether a sketch stands for all that another does. */
static bool covers(const bk_sketcher *k, const bk_sketch *a, const bk_sketch *b) {
    for (uint32_t i = k->world_words; i < a->top; i++)
        if (a->words[i] != b->words[i] &&
            (a->words[i] != BK_UNKNOWN ||
             (bk_sort_of(b->words[i]) >= BK_SORT_CONTROL && !bk_is_plain_word(b->words[i]))))
            return false;
    return true;
}

static void go_round(walk *w, bk_sketch *s, uint32_t pc) {
    bk_sketch *last = NULL;
    uint32_t laps = 0;
    s->pc = pc;
    for (uint32_t i = 0; i < w->laps.count; i++) {
        bk_sketch *lap = w->laps.items[i];
        if (lap->pc != pc || lap->frame != s->frame || !bk_have_same_world(w->k, lap, s)) continue;
        if (covers(w->k, lap, s)) return;
        last = lap;
        laps++;
    }
    if (laps >= MOST_LAPS) bk_merge_sketches(w->k, s, last);
    /* Most loops wait on their first pass. */
    if (w->jumps_back++) BK_APPEND(w->k->scratch, w->laps) = bk_fork_sketch(w->k, s);
    go_to(w, s, pc);
}

/* Goes on or jumps, unless the intervals rule that out. */
static void follow(walk *w, bk_sketch *s, uint32_t to) {
    const bk_instruction_effects *effects = &w->k->live->effects[s->pc];
    if (w->k->live->slice->needed[s->pc] && !(to == s->pc + 1 ? effects->goes_on : effects->jumps))
        return;
    if (to <= s->pc || w->k->code->function_of[to] != w->k->code->function_of[s->pc])
        go_round(w, s, to);
    else
        go_to(w, s, to);
}

static void go_on(walk *w, bk_sketch *s) {
    uint32_t next[2];
    if (bk_op_at(w->k->code, s->pc) == BK_OP_FILTER)
        follow(w, s, w->k->code->at[s->pc].c);
    else if (bk_successors(w->k->code, s->pc, next))
        follow(w, s, next[0]);
}

static void note_low_counter(const walk *w, bk_sketch *s, uint32_t operand, int32_t limit) {
    int32_t word = bk_sketched_word(w->run, s, operand, 0);
    if (bk_sort_of(word) == BK_SORT_COUNTER && bk_is_plain_word(limit) && limit < BK_LOW_LIMIT)
        bk_sketch_word(w->run, s, operand, 0, bk_sorted(BK_SORT_LOW_COUNTER, bk_own_bits(word)));
}

static bool is_definite(int32_t word) {
    return bk_is_plain_word(word) || bk_sort_of(word) == BK_SORT_ACTOR;
}

static void test(walk *w, bk_sketch *s, bk_opcode op) {
    const bk_instruction *in = &w->k->code->at[s->pc];
    const bk_instruction_effects *effects = &w->k->live->effects[s->pc];
    int32_t a = bk_sketched_word(w->run, s, in->a, 0), b = bk_sketched_word(w->run, s, in->b, 0);
    bool orders = op == BK_OP_JUMP_LT || op == BK_OP_JUMP_LE;
    if (orders ? bk_is_plain_word(a) && bk_is_plain_word(b) : is_definite(a) && is_definite(b)) {
        bool taken =
            orders ? a < b || (a == b && op == BK_OP_JUMP_LE) : (a == b) == (op == BK_OP_JUMP_EQ);
        follow(w, s, taken ? in->c : s->pc + 1);
        return;
    }
    bk_sketch *taken = effects->goes_on && effects->jumps ? bk_fork_sketch(w->k, s) : s;
    if (effects->jumps) {
        if (orders) note_low_counter(w, taken, in->a, b);
        follow(w, taken, in->c);
    }
    if (effects->goes_on) {
        if (orders && effects->jumps) note_low_counter(w, s, in->b, a);
        follow(w, s, s->pc + 1);
    }
}

/* A track of the background may be cancelled by any call, and then stops there. */
static void go_on_or_stop(walk *w, bk_sketch *s) {
    w->has_written |= w->run->is_stretch && bk_op_at(w->k->code, s->pc) == BK_OP_SPAWN &&
                      bk_may_change_sketch(w->k, s->pc);
    if (w->run->is_stretch && bk_ends_stretch(w->k, s->pc)) {
        stop(w, s, BK_CUT_OFF);
        return;
    }
    /* Only a `spawn` as the host runs any code. */
    bool is_bare_spawn = bk_op_at(w->k->code, s->pc) == BK_OP_SPAWN &&
                         BK_N_OF(&w->k->code->at[s->pc]) != BK_SPAWN_AS_HOST;
    if (w->has_written && !is_bare_spawn) stop(w, bk_fork_sketch(w->k, s), BK_CUT_OFF);
    go_on(w, s);
}

static void call(walk *w, bk_sketch *s) {
    const bk_code_facts *code = w->k->code;
    const bk_instruction *in = &code->at[s->pc], *head = &code->at[in->c];
    uint32_t frame = s->frame + in->a;
    if (bk_is_worth_calling(w->k, in->c) || bk_function_of(code, in->c)->is_act) {
        w->k->has_failed |= frame + head->a > s->top;
        if (w->k->has_failed) return;
        s->words[frame] = bk_control(s->pc + 1);
        s->frame = frame;
        go_to(w, s, in->c + 1);
        return;
    }
    for (uint32_t word = 1; word <= head->b; word++) s->words[frame + word] = BK_UNKNOWN;
    go_on_or_stop(w, s);
}

/* What the callee leaves behind would keep paths from merging. */
static void come_back(walk *w, bk_sketch *s) {
    const bk_code_facts *code = w->k->code;
    uint32_t back = bk_own_bits(s->words[s->frame]);
    if (!back) {
        stop(w, s, BK_ENDS);
        return;
    }
    const bk_instruction *in = &code->at[back - 1], *head = &code->at[in->c];
    s->words[s->frame] = BK_UNKNOWN;
    for (uint32_t word = 1 + head->b; word < head->a; word++)
        s->words[s->frame + word] = BK_UNKNOWN;
    s->frame -= in->a;
    s->pc = back - 1;
    go_on(w, s);
}

static void save_place(const walk *w, bk_sketch *s, uint32_t wake, uint32_t pc) {
    if (w->run->track == BK_NO_TRACK) return;
    s->words[w->run->track + BK_TRACK_WAKE] = bk_control(wake);
    s->words[w->run->track + BK_TRACK_PC] = bk_control(pc);
    s->words[w->run->track + BK_TRACK_FRAME] = bk_control(s->frame - w->run->area);
}

/* A running track is marked alike wherever it is, so that paths can merge. False if it has been
 * cancelled. */
static bool runs_on(const walk *w, bk_sketch *s) {
    if (w->run->track == BK_NO_TRACK) return true;
    int32_t *track = s->words + w->run->track;
    if (!bk_own_bits(track[BK_TRACK_PC])) return false;
    track[BK_TRACK_WAKE] = track[BK_TRACK_PC] = track[BK_TRACK_FRAME] = bk_control(1);
    return true;
}

static void sleep_for(walk *w, bk_sketch *s, uint32_t wake) {
    save_place(w, s, wake, s->pc + 1);
    stop(w, s, BK_WAITS);
}

static void wait(walk *w, bk_sketch *s) {
    const bk_instruction *in = &w->k->code->at[s->pc];
    int32_t frames = bk_sketched_word(w->run, s, in->a, 0);
    bk_interval known = w->k->live->effects[s->pc].operand;
    if (bk_interval_is_one(known)) frames = bk_plain_word(known.low);
    if (!bk_is_plain_word(frames)) {
        if (known.low <= 0) go_on(w, bk_fork_sketch(w->k, s));
        sleep_for(w, s, BK_WAKES_AFTER_THIS_FRAME);
    } else if (frames <= 0) {
        go_on(w, s);
    } else {
        sleep_for(w, s,
                  frames > BK_LONGEST_KNOWN_WAIT ? BK_WAKES_AFTER_THIS_FRAME : (uint32_t)frames);
    }
}

static void perform(walk *w, bk_sketch *s) {
    bk_sketches after = {0};
    save_place(w, s, 0, s->pc + 1);
    bk_perform_on_sketch(w->run, s, &after);
    for (uint32_t i = 0; i < after.count; i++) {
        if (runs_on(w, after.items[i]))
            go_on_or_stop(w, after.items[i]);
        else
            stop(w, after.items[i], BK_CUT_OFF);
    }
}

static void leave_group(walk *w, bk_sketch *s, uint32_t first, uint32_t count) {
    if (!runs_on(w, s)) {
        stop(w, s, BK_CUT_OFF);
        return;
    }
    for (uint32_t i = 0; i < count * BK_TRACK_WORDS; i++) s->words[first + i] = BK_UNKNOWN;
    go_on(w, s);
}

static void end_group(walk *w, bk_sketch *s, uint32_t first, uint32_t count) {
    bk_sketches cancelled = {0};
    bk_cancel_sketched_group(w->run, s, &cancelled);
    for (uint32_t i = 0; i < cancelled.count; i++) leave_group(w, cancelled.items[i], first, count);
}

/* Gives each branch its turn, as bk_join does. */
static void join(walk *w, bk_sketch *s) {
    const bk_instruction *in = &w->k->code->at[s->pc];
    uint32_t first = s->frame + BK_OFFSET_OF(in->a), count = BK_N_OF(in);
    bk_sketch_run branch = *w->run;
    bk_sketches now = {0};
    save_place(w, s, 0, s->pc);
    BK_APPEND(w->k->scratch, now) = s;
    for (branch.track = first; branch.track < first + count * BK_TRACK_WORDS;
         branch.track += BK_TRACK_WORDS) {
        bk_sketches ran = {0}, next = {0};
        for (uint32_t i = 0; i < now.count; i++) bk_resume_on_sketch(&branch, now.items[i], &ran);
        for (uint32_t i = 0; i < ran.count; i++) {
            bk_sketch *each = ran.items[i];
            bool ends_group = each->outcome == BK_ENDS_GROUP;
            each->outcome = 0;
            if (!bk_own_bits(each->words[w->run->track + BK_TRACK_PC]))
                stop(w, each, BK_CUT_OFF);
            else if (ends_group)
                end_group(w, each, first, count);
            else
                bk_add_sketch(w->k, &next, each);
        }
        now = next;
    }
    for (uint32_t i = 0; i < now.count; i++) {
        bool is_over = true;
        for (uint32_t track = first; track < first + count * BK_TRACK_WORDS;
             track += BK_TRACK_WORDS)
            is_over &= !bk_own_bits(now.items[i]->words[track + BK_TRACK_PC]);
        if (is_over)
            leave_group(w, now.items[i], first, count);
        else
            stop(w, now.items[i], BK_WAITS);
    }
}

static void set_up_branch(walk *w, bk_sketch *s) {
    const bk_instruction *in = &w->k->code->at[s->pc];
    int32_t *track = s->words + s->frame + BK_OFFSET_OF(in->a);
    track[BK_TRACK_WAKE] = bk_control(0);
    track[BK_TRACK_PC] = bk_control(in->c);
    track[BK_TRACK_FRAME] = bk_control(s->frame - w->run->area);
    go_on(w, s);
}

/* With no branch in the way, a track that comes out of a block has no other strand left in it. */
static void note_exits(const walk *w, bk_sketch *s) {
    const bk_code_facts *code = w->k->code;
    for (uint32_t i = 0; w->run->track == w->k->world_words && i < w->k->plan->blocks.count; i++) {
        const bk_span *span = &code->program->spans[w->k->plan->blocks.items[i]];
        if (code->function_of[span->first_pc] == code->function_of[s->pc] &&
            !bk_span_holds(span, s->pc))
            s->words[BK_SKETCH_LEFT] |= (int32_t)(w->k->running_inside & 1U << i);
    }
}

static void compute(walk *w, bk_sketch *s) {
    bk_sketch *other = NULL;
    w->has_written |= w->run->is_stretch && !w->has_written && bk_may_change_sketch(w->k, s->pc);
    if (!bk_compute_on_sketch(w->run, s, &other)) return;
    if (other) go_on(w, other);
    if (bk_op_at(w->k->code, s->pc) == BK_OP_FOR)
        test(w, s, BK_OP_JUMP_LT);
    else
        go_on(w, s);
}

static void execute(walk *w, bk_sketch *s) {
    const bk_live_code *live = w->k->live;
    const bk_instruction *in = &w->k->code->at[s->pc];
    bk_opcode op = live->slice->needed[s->pc] ? BK_OPCODE_OF(in) : BK_OP_NOP;
    if (w->k->code->exits[s->pc]) note_exits(w, s);
    if (w->run->is_stretch && (bk_may_sleep(live, s->pc) || op == BK_OP_BRANCH)) {
        stop(w, s, BK_WAITS);
        return;
    }
    switch (op) {
    case BK_OP_NOP:
    case BK_OP_LOOP:
    case BK_OP_FILTER: go_on(w, s); break;
    case BK_OP_GROUP: go_to(w, s, s->pc + 1); break;
    case BK_OP_JOIN: w->run->is_stretch ? go_on(w, s) : join(w, s); break;
    case BK_OP_CALL: call(w, s); break;
    case BK_OP_RETURN: come_back(w, s); break;
    case BK_OP_END: stop(w, s, BK_N_OF(in) ? BK_ENDS_GROUP : BK_ENDS); break;
    case BK_OP_UNWIND: stop(w, s, BK_UNWINDS); break;
    case BK_OP_BRANCH: set_up_branch(w, s); break;
    case BK_OP_WAIT: wait(w, s); break;
    case BK_OP_POLL: sleep_for(w, s, 1); break;
    case BK_OP_WAIT_FOREVER: sleep_for(w, s, BK_WAKES_NEVER); break;
    case BK_OP_AWAIT: w->k->has_failed = true; break;
    case BK_OP_FAULT:
    case BK_OP_FINISH: break;
    default:
        if (bk_is_test(op))
            test(w, s, op);
        else if (bk_opcode_is(op, BK_OPCODE_REACHES_OUT) || op == BK_OP_CANCEL || op == BK_OP_PAUSE)
            perform(w, s);
        else
            compute(w, s);
    }
}

void bk_execute_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketches *stopped) {
    walk w = {.run = run, .k = run->sketcher, .stopped = stopped};
    s->outcome = 0;
    runs_on(&w, s);
    go_to(&w, s, s->pc);
    while (w.pending.count && !w.k->has_failed) {
        bk_sketch **first = w.pending.items;
        for (bk_sketch **each = first + 1; each < w.pending.items + w.pending.count; each++)
            if ((*each)->frame > (*first)->frame ||
                ((*each)->frame == (*first)->frame && (*each)->pc < (*first)->pc))
                first = each;
        s = *first;
        *first = w.pending.items[--w.pending.count];
        w.k->has_failed |= ++w.k->steps > MOST_STEPS;
        execute(&w, s);
    }
}

void bk_resume_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketches *stopped) {
    bk_sketcher *k = run->sketcher;
    uint32_t wake = bk_own_bits(s->words[run->track + BK_TRACK_WAKE]), pc = s->pc, frame = s->frame;
    uint32_t resume = bk_own_bits(s->words[run->track + BK_TRACK_PC]);
    bk_sketches ran = {0};
    s->outcome = BK_WAITS;
    if (wake == BK_WAKES_ANY_TIME) {
        bk_sketch *later = bk_fork_sketch(k, s);
        later->words[run->track + BK_TRACK_WAKE] = bk_control(BK_WAKES_AFTER_THIS_FRAME);
        bk_add_sketch(k, stopped, later);
    } else if (wake || !resume) {
        bk_add_sketch(k, stopped, s);
        return;
    }
    s->pc = resume;
    s->frame = run->area + bk_own_bits(s->words[run->track + BK_TRACK_FRAME]);
    bk_execute_on_sketch(run, s, &ran);
    for (uint32_t i = 0; i < ran.count; i++) {
        bk_sketch *each = ran.items[i];
        if (each->outcome != BK_WAITS) bk_idle_sketched_track(each->words + run->track);
        each->pc = pc;
        each->frame = frame;
        bk_add_sketch(k, stopped, each);
    }
}
