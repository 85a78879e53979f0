/* Follows jumps, calls, waits and branches, on abstract words. */
#include "check/intervals/interpreter.h"

enum {
    MAX_STEPS = 10 * 1000 * 1000,
    MAX_SCRATCH_BYTES = 256 << 20,
    MAX_APART = 12, /* states at one instruction */
    /* Passes of a loop before what it changes is widened, and before widening stops guessing. */
    PATIENCE = 2,
    PATIENCE_WITH_GUESSES = 8
};

typedef bk_abstract_step step;

typedef struct arrival {
    uint32_t pc, passes;
    bk_abstract_state *state;
} arrival;

/* One visit's way through its code. The earliest instruction goes first, so paths meet again. */
typedef struct bk_walk {
    BK_LIST(arrival) pending, heads;
} walk;

/* Where a track of the world stands: the frames of its calls, from the one at `depth` inward. */
typedef struct resumption {
    uint32_t track, depth;
    bk_numbers frames, resumes; /* innermost first */
} resumption;

static void resume_frame(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                         resumption at);

static void arrive(bk_interpreter *interp, walk *w, uint32_t pc, bk_abstract_state *state) {
    uint32_t apart = 0;
    for (uint32_t i = 0; i < w->pending.count; i++) {
        bk_abstract_state *other = w->pending.items[i].state;
        if (w->pending.items[i].pc != pc) continue;
        if (!interp->loop_heads[pc] && ++apart < MAX_APART &&
            bk_decide_differently(interp, pc, other, state))
            continue;
        bk_merge_states(interp, other, state);
        return;
    }
    BK_APPEND(interp->scratch, w->pending) = (arrival){pc, 0, state};
}

static void go_to(const step *s, uint32_t to, bk_abstract_state *state) {
    bk_interpreter *interp = s->interp;
    if (!state) return;
    uint32_t pc = interp->slice->next_needed[to];
    bk_instruction_effects *effects = bk_effects_at(interp, s->pc);
    if (effects) *(to == s->pc + 1 ? &effects->goes_on : &effects->jumps) = true;
    if (interp->wait_of[s->pc] != interp->wait_of[pc])
        interp->reachability.passed[interp->wait_of[s->pc]] = true;
    arrive(interp, s->visit->walk, pc, state);
}

void bk_interp_go_on(const step *s, bk_abstract_state *state) {
    uint32_t next[2], count = state ? bk_successors(s->interp->code, s->pc, next) : 0;
    /* A branch is followed from its GROUP. */
    if (count == 2 && BK_OPCODE_OF(s->in) != BK_OP_BRANCH)
        go_to(s, next[1], bk_fork_state(s->interp, state));
    if (count) go_to(s, next[0], state);
}

typedef struct widening {
    const bk_interpreter *interp;
    bool guesses;
} widening;

static bk_abstract_word widen_local(void *context, uint32_t index, const bk_abstract_word *old,
                                    bk_abstract_word grown) {
    (void)index;
    return bk_widen_word(old, grown, ((const widening *)context)->guesses);
}

/* What other tracks have done to a variable is no reason to widen it past the common bound. */
static bk_abstract_word widen_shared(void *context, uint32_t index, const bk_abstract_word *old,
                                     bk_abstract_word grown) {
    const widening *widen = context;
    bk_interval common = bk_word_at(widen->interp->bound->words, index)->set;
    bk_abstract_word wide = bk_widen_word(old, grown, widen->guesses);
    if (!bk_interval_same(wide.set, grown.set) &&
        bk_interval_same(bk_interval_join(common, grown.set), common))
        wide.set = common;
    return wide;
}

static void forget_dead_locals(bk_interpreter *interp, bk_abstract_state *state, uint32_t pc) {
    const uint64_t *beside = interp->slice->beside[pc];
    for (uint32_t word = BK_FRAME_SELF + 1; word < bk_frame_words_at(interp->code, pc); word++)
        if (!bk_bit(interp->slice->live[pc], word) && !(beside && bk_bit(beside, word)))
            bk_set_local(interp, state, word, bk_empty_word);
}

/* The state to go round a loop with, or NULL if it has been round with as much. */
static bk_abstract_state *enter_loop(bk_interpreter *interp, walk *w, uint32_t pc,
                                     bk_abstract_state *state) {
    forget_dead_locals(interp, state, pc);
    for (uint32_t i = 0; i < w->heads.count; i++) {
        arrival *head = &w->heads.items[i];
        if (head->pc != pc) continue;
        bool widens = ++head->passes > PATIENCE;
        widening widen = {interp, head->passes <= PATIENCE_WITH_GUESSES};
        bool grew = bk_cover_words(interp->scratch, head->state->shared, state->shared,
                                   widens ? widen_shared : NULL, &widen);
        /* If there is to be another pass anyway, it will see to the variables. */
        if (interp->changed && head->passes > 1) grew = false;
        grew |= bk_cover_words(interp->scratch, head->state->stack, state->stack,
                               widens ? widen_local : NULL, &widen);
        return grew ? bk_fork_state(interp, head->state) : NULL;
    }
    bk_abstract_state *kept = bk_fork_state(interp, state);
    BK_APPEND(interp->scratch, w->heads) = (arrival){pc, 0, kept};
    return state;
}

/* A track that runs is one of a living actor. False if there can be none. */
static bool wake(bk_interpreter *interp, const bk_abstract_actor *self, bk_abstract_state *state) {
    bk_abstract_word handle = *bk_local_at(state, BK_FRAME_SELF);
    bk_interval count = bk_interval_cut(bk_header_of(state, self, BK_ABSTRACT_COUNT), 1, INT32_MAX);
    if (bk_interval_is_empty(count)) return false;
    bk_set_header(interp, state, self, BK_ABSTRACT_COUNT, count);
    handle.set = bk_interval_of_set(self->handles);
    bk_narrow(interp, state, handle);
    bk_take_in_hand(interp, state, self, handle.name);
    return true;
}

bk_abstract_state *bk_wake_state(bk_interpreter *interp, const bk_abstract_actor *self,
                                 uint32_t pc) {
    bk_abstract_state *state = bk_push_frame(interp, bk_new_state(interp, interp->common.words), pc,
                                             bk_handle_in(self->handles));
    return wake(interp, self, state) ? state : NULL;
}

/* Lets the other tracks run. False if this one can never go on. */
static bool yield(const step *s) {
    bk_interp_end_turn(s->interp, s->state);
    if (s->visit->is_branch) bk_share_locals(s->interp, s->state, s->pc);
    s->visit->pc = s->pc;
    s->visit->place = *s->state;
    bk_unwind_sleeper(s->interp, s->visit);
    return wake(s->interp, s->visit->self, s->state);
}

/* The state has what an `await` holds if no message comes. */
static void receive(const step *s) {
    const bk_instruction *in = s->in;
    const bk_bound *fields = &s->visit->self->messages[s->interp->code->symbols[in->c].value];
    if (!fields->used) return;
    bk_write_operand(s, in->a, 0, bk_word_in(bk_interval_one(1)));
    for (uint32_t i = 1; i < BK_N_OF(in); i++)
        bk_write_operand(s, in->a, i,
                         bk_after_a_while(s->interp, s->state, *bk_word_at(fields->words, i - 1)));
    bk_interp_go_on(s, s->state);
}

/* Goes on from a wait at which the track has slept. `runs_out` is whether its time can. */
static void end_wait(const step *s, bool runs_out) {
    bool awaits = BK_OPCODE_OF(s->in) == BK_OP_AWAIT;
    if (runs_out) bk_interp_go_on(s, awaits ? bk_fork_state(s->interp, s->state) : s->state);
    if (awaits) receive(s);
}

static void wait(const step *s) {
    const bk_instruction *in = s->in;
    bk_opcode op = BK_OPCODE_OF(in);
    bk_interval frames = bk_interval_one(op == BK_OP_POLL ? 1 : BK_NEVER);
    if (op == BK_OP_WAIT || op == BK_OP_AWAIT)
        frames = bk_read_set(s, op == BK_OP_WAIT ? in->a : in->b, 0);
    bk_note_operand(s, frames, false);
    for (uint32_t i = 0; op == BK_OP_AWAIT && i < BK_N_OF(in); i++)
        bk_write_operand(s, in->a, i, bk_constant_word(s->interp, 0));
    if (frames.high <= 0)
        bk_interp_go_on(s, s->state);
    else if (frames.low <= 0)
        bk_interp_go_on(s, bk_fork_state(s->interp, s->state));
    if (frames.high > 0 && yield(s)) end_wait(s, frames.low < BK_NEVER);
}

static bk_visit inner_visit(bk_visit *outer) {
    return (bk_visit){.outer = outer,
                      .self = outer->self,
                      .facts = outer->facts,
                      .depth = outer->depth,
                      .cancellable = outer->cancellable,
                      .in_cleanup = outer->in_cleanup,
                      .inside = outer->inside || outer->watched};
}

/* `from` is where the callee stands, if it is running already. */
static void call(const step *s, const resumption *from) {
    bk_interpreter *interp = s->interp;
    const bk_instruction *in = s->in, *head = &interp->code->at[in->c];
    bool waits = s->visit->is_branch && bk_function_of(interp->code, in->c)->is_act;
    uint32_t frame = BK_OPERAND(BK_SPACE_FRAME, in->a);
    bk_visit visit = inner_visit(s->visit);
    bk_abstract_words arguments = bk_read_words(s, frame, 1 + head->b, BK_N_OF(head));
    if (waits) bk_share_locals(interp, s->state, s->pc);
    s->visit->pc = s->pc;
    s->visit->place = *s->state;
    uint32_t function = from ? from->resumes.items[from->depth] - 1 : in->c;
    bk_abstract_state *callee =
        bk_push_frame(interp, s->state, function, *bk_local_at(s->state, BK_FRAME_SELF));
    for (uint32_t i = 0; !from && i < BK_N_OF(head); i++)
        bk_set_local(interp, callee, 1 + head->b + i, *bk_word_at(arguments, i));
    if (from)
        resume_frame(interp, &visit, callee, *from);
    else
        bk_interp_follow(interp, &visit, callee, in->c + 1);
    for (uint32_t k = 0; k < visit.results.count; k++) {
        bk_abstract_state *after = visit.results.items[k], inner = *after;
        bk_pop_frame(interp, after, s->state);
        for (uint32_t word = 1; word <= head->b; word++)
            bk_set_local(interp, after, in->a + word, *bk_local_at(&inner, word));
        if (bk_note_result(s, s->state, after)) bk_interp_go_on(s, after);
    }
}

static bool holds_watched(const bk_interpreter *interp, uint32_t track) {
    const int32_t *heap = interp->runner->machine->heap, *words = heap + track;
    if (interp->def.goal != BK_GOAL_EXIT || !words[BK_TRACK_PC]) return false;
    const bk_instruction *in = &interp->code->at[words[BK_TRACK_PC] - 1];
    uint32_t first = (uint32_t)words[BK_TRACK_FRAME] + BK_OFFSET_OF(in->a);
    for (uint32_t i = 0; BK_OPCODE_OF(in) == BK_OP_GROUP && i < BK_N_OF(in); i++)
        if (holds_watched(interp, first + i * BK_TRACK_WORDS)) return true;
    return track == interp->watched.track;
}

static void resume_track(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                         uint32_t track, uint32_t base);

/* `frame` is the world's, if the group is running already; else 0. */
static void run_group(const step *s, uint32_t frame) {
    bk_interpreter *interp = s->interp;
    const bk_instruction *in = s->in;
    uint32_t first = frame + BK_OFFSET_OF(in->a), pc = s->pc;
    bool all_end = true, one_wins = false, watched = false;
    for (uint32_t i = 0; frame && i < BK_N_OF(in); i++)
        watched |= holds_watched(interp, first + i * BK_TRACK_WORDS);
    interp->reachability.reachable[pc + 1] = true; /* its JOIN */
    if (!yield(s)) return;
    for (uint32_t i = 0; i < BK_N_OF(in) && !interp->done; i++) {
        bk_visit branch = inner_visit(s->visit);
        bk_abstract_state *own = bk_fork_state(interp, s->state);
        branch.is_branch = true;
        branch.cancellable |= interp->groups_cut[pc] && !watched;
        branch.beside_watched = watched;
        if (frame) {
            resume_track(interp, &branch, own, first + i * BK_TRACK_WORDS, frame);
        } else {
            if (i) bk_share_locals(interp, own, pc);
            bk_interp_follow(interp, &branch, own, bk_branch_start(interp->code, pc, i));
        }
        all_end &= branch.ends;
        one_wins |= branch.ends_group;
    }
    if (one_wins) bk_interp_raise(interp, &interp->groups_cut[pc]);
    if (!one_wins && !all_end) return;
    bk_interp_share(interp, s->state);
    bk_share_locals(interp, s->state, pc);
    if (wake(interp, s->visit->self, s->state)) bk_interp_go_on(s, s->state);
}

static void add_result(const step *s) {
    bk_abstract_states *results = &s->visit->results;
    for (uint32_t i = 0; i < results->count; i++) {
        if (i + 1 < MAX_APART &&
            bk_decide_differently(s->interp, s->pc, results->items[i], s->state))
            continue;
        bk_merge_states(s->interp, results->items[i], s->state);
        return;
    }
    BK_APPEND(s->interp->scratch, *results) = s->state;
}

static void end(const step *s) {
    bk_visit *visit = s->visit;
    bool whole_group = BK_N_OF(s->in) != 0;
    if (BK_OPCODE_OF(s->in) != BK_OP_END || !visit->is_branch) {
        add_result(s);
    } else if (!whole_group || !visit->beside_watched) {
        bk_interp_share(s->interp, s->state);
        bk_share_locals(s->interp, s->state, s->pc);
        *(whole_group ? &visit->ends_group : &visit->ends) = true;
    }
}

/* A value that has passed a test against a limit is likely to stay on that side of it. */
static void guess_limits(bk_opcode op, bool taken, bk_abstract_word *a, bk_abstract_word *b) {
    bool ordered = op == BK_OP_JUMP_LT || op == BK_OP_JUMP_LE;
    if (!ordered && taken == (op == BK_OP_JUMP_EQ)) return;
    bool a_is_lower = ordered ? taken : a->set.high < b->set.low;
    bk_abstract_word *lower = a_is_lower ? a : b, *upper = a_is_lower ? b : a;
    int gap = !ordered || taken == (op == BK_OP_JUMP_LT);
    if (upper->set.high > INT32_MIN + 1) lower->ceiling = upper->set.high - gap;
    if (lower->set.low < INT32_MAX - 1) upper->floor = lower->set.low + gap;
}

static void test(const step *s, bk_opcode op) {
    bk_abstract_word left = bk_read_named(s, s->in->a, 0), right = bk_read_named(s, s->in->b, 0);
    bk_abstract_word a[2] = {left, left}, b[2] = {right, right};
    bool goes[2], are_same = left.name && left.name == right.name;
    for (int taken = 0; taken < 2; taken++) {
        goes[taken] = are_same ? taken == (op == BK_OP_JUMP_EQ || op == BK_OP_JUMP_LE)
                               : bk_interval_test(op, taken, &a[taken].set, &b[taken].set);
        guess_limits(op, taken, &a[taken], &b[taken]);
    }
    for (int taken = 0; taken < 2; taken++) {
        if (!goes[taken]) continue;
        bk_abstract_state *own = !taken && goes[1] ? bk_fork_state(s->interp, s->state) : s->state;
        /* A word that may be anything and equals a handle is a handle. */
        if (left.use == BK_HOLDS_HANDLE || right.use == BK_HOLDS_HANDLE)
            a[taken].use = b[taken].use = BK_HOLDS_HANDLE;
        bk_narrow(s->interp, own, a[taken]);
        bk_narrow(s->interp, own, b[taken]);
        go_to(s, taken ? s->in->c : s->pc + 1, own);
    }
}

static void count_up(const step *s) {
    bk_abstract_word counter = bk_read_named(s, s->in->a, 0), one = bk_word_in(bk_interval_one(1));
    bk_write_operand(s, s->in->a, 0,
                     bk_calculate_word(s->interp, BK_OP_ADD, counter, one, counter.name));
    test(s, BK_OP_JUMP_LT);
}

/* An `await`'s condition runs while its sender is in the middle of a turn, when the locals that
 * branches share may hold values that they never hold at a wait. */
static void filter(const step *s) {
    bk_interpreter *interp = s->interp;
    bk_abstract_state *testing = bk_fork_state(interp, s->state);
    const uint64_t *shared = interp->shared_locals[interp->code->function_of[s->pc]];
    for (uint32_t word = 0; shared && word < bk_frame_words_at(interp->code, s->pc); word++)
        if (bk_bit(shared, word))
            bk_set_local(interp, testing, word, bk_word_in(bk_interval_any()));
    go_to(s, s->pc + 1, testing);
    go_to(s, s->in->c, s->state);
}

static bool leaves_watched_block(const step *s) {
    const bk_span *spans = s->interp->code->program->spans;
    if (!s->visit->watched) return false;
    return !bk_span_holds(&spans[s->interp->watched.span], s->pc) ||
           BK_OPCODE_OF(s->in) == BK_OP_RETURN || BK_OPCODE_OF(s->in) == BK_OP_END;
}

static void execute(const step *s) {
    bk_opcode op = s->interp->slice->needed[s->pc] ? BK_OPCODE_OF(s->in) : BK_OP_NOP;
    switch (op) {
    case BK_OP_NOP:
    case BK_OP_JOIN:
    case BK_OP_BRANCH:
    case BK_OP_CANCEL:
    case BK_OP_LOOP: bk_interp_go_on(s, s->state); break;
    case BK_OP_FOR: count_up(s); break;
    case BK_OP_FILTER: filter(s); break;
    case BK_OP_FILTERED: break;
    case BK_OP_RETURN:
    case BK_OP_END:
    case BK_OP_UNWIND: end(s); break;
    case BK_OP_CALL: call(s, NULL); break;
    case BK_OP_GROUP: run_group(s, 0); break;
    case BK_OP_WAIT:
    case BK_OP_WAIT_FOREVER:
    case BK_OP_POLL:
    case BK_OP_AWAIT: wait(s); break;
    case BK_OP_INVOKE:
    case BK_OP_METHOD:
    case BK_OP_SEND:
    case BK_OP_POST:
    case BK_OP_SPAWN:
    case BK_OP_DESPAWN:
    case BK_OP_PAUSE:
    case BK_OP_FIRE_ACT:
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP:
    case BK_OP_FINISH: bk_interp_perform(s); break;
    default:
        if (bk_is_test(op))
            test(s, op);
        else if (bk_is_arithmetic(op) || op == BK_OP_NATIVE)
            bk_interp_calculate(s);
        else
            bk_interp_compute(s);
    }
}

static void finish_walk(bk_interpreter *interp, bk_visit *visit) {
    walk *w = visit->walk;
    while (w->pending.count && !interp->done) {
        arrival *first = w->pending.items;
        for (uint32_t i = 1; i < w->pending.count; i++)
            if (w->pending.items[i].pc < first->pc) first = &w->pending.items[i];
        step s = {interp, visit, first->state, first->pc, &interp->code->at[first->pc]};
        *first = w->pending.items[--w->pending.count];
        if (++interp->steps > MAX_STEPS || interp->scratch->bytes > MAX_SCRATCH_BYTES)
            bk_interp_give_up(interp);
        if (leaves_watched_block(&s)) bk_interp_reach_goal(interp);
        interp->reachability.reachable[s.pc] = true;
        bk_review_last_call(&s);
        if (interp->loop_heads[s.pc]) s.state = enter_loop(interp, w, s.pc, s.state);
        if (s.state && !interp->done) execute(&s);
    }
    visit->walk = NULL;
}

void bk_interp_follow(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                      uint32_t pc) {
    walk w = {0};
    bk_instruction_effects *effects = bk_effects_at(interp, pc);
    if (effects) effects->starts = true;
    if (effects && !visit->outer) effects->is_root = true;
    visit->walk = &w;
    arrive(interp, &w, interp->slice->next_needed[pc], state);
    finish_walk(interp, visit);
}

static void see_frame(bk_interpreter *interp, bk_abstract_state *state, uint32_t resume,
                      uint32_t frame) {
    const bk_key_layout *layout = &interp->runner->model->frames[resume];
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = layout->words[i] >> 1;
        bk_abstract_word seen =
            bk_seen_word(interp, interp->runner->machine->heap[frame + word], layout->words[i] & 1);
        if (word != BK_FRAME_SELF)
            bk_set_local(interp, state, word, bk_after_a_while(interp, state, seen));
    }
}

static void resume_frame(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                         resumption at) {
    walk w = {0};
    uint32_t frame = at.frames.items[at.depth], site = at.resumes.items[at.depth] - 1;
    step s = {interp, visit, state, site, &interp->code->at[site]};
    see_frame(interp, state, site + 1, frame);
    visit->walk = &w;
    visit->watched = interp->def.goal == BK_GOAL_EXIT && at.track == interp->watched.track &&
                     frame == interp->watched.frame;
    interp->reachability.reachable[site] = true;
    if (at.depth--)
        call(&s, &at);
    else if (BK_OPCODE_OF(s.in) == BK_OP_GROUP)
        run_group(&s, frame);
    else if (yield(&s))
        end_wait(&s, interp->runner->machine->heap[at.track + BK_TRACK_WAKE] != BK_NEVER);
    finish_walk(interp, visit);
}

/* A branch comes with the state of its parent, and a named track with none. */
static void resume_track(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                         uint32_t track, uint32_t base) {
    const int32_t *heap = interp->runner->machine->heap;
    resumption at = {.track = track};
    uint32_t frame = (uint32_t)heap[track + BK_TRACK_FRAME];
    for (uint32_t resume = (uint32_t)heap[track + BK_TRACK_PC]; resume;) {
        BK_APPEND(interp->scratch, at.frames) = frame;
        BK_APPEND(interp->scratch, at.resumes) = resume;
        resume = frame == base ? 0 : (uint32_t)heap[frame];
        if (resume) frame -= interp->code->at[resume - 1].a;
    }
    visit->ends = !at.frames.count;
    if (visit->ends) return;
    at.depth = at.frames.count - 1;
    if (!state) state = bk_wake_state(interp, visit->self, at.resumes.items[at.depth] - 1);
    if (state) resume_frame(interp, visit, state, at);
}

void bk_interp_resume(bk_interpreter *interp, bk_visit *visit, uint32_t track, uint32_t base) {
    resume_track(interp, visit, NULL, track, base);
}
