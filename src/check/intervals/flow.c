/* Follows jumps, calls, waits and branches, on intervals. */
#include "check/intervals/interpreter.h"

enum {
    MAX_STEPS = 20 * 1000 * 1000,
    MAX_SCRATCH_BYTES = 256 << 20,
    PATIENCE = 3 /* passes of a loop before what it changes is widened */
};

typedef struct arrival {
    uint32_t pc, passes;
    bk_abstract_state *state;
} arrival;

/* One visit's way through its code. The earliest instruction goes first, so paths meet again. */
typedef struct walk {
    bk_interpreter *interp;
    bk_visit *visit;
    BK_LIST(arrival) pending, heads;
} walk;

static void resume_frame(bk_interpreter *interp, bk_visit *visit, bk_resumption at);

static void arrive(walk *w, uint32_t from, uint32_t to, bk_abstract_state *state) {
    bk_interpreter *interp = w->interp;
    if (!state) return;
    uint32_t pc = interp->slice->next_needed[to];
    if (interp->wait_of[from] != interp->wait_of[pc])
        interp->reachability.passed[interp->wait_of[from]] = true;
    for (uint32_t i = 0; i < w->pending.count; i++) {
        if (w->pending.items[i].pc != pc) continue;
        bk_merge_states(interp, w->pending.items[i].state, state);
        return;
    }
    BK_APPEND(interp->scratch, w->pending) = (arrival){pc, 0, state};
}

static bk_interval widen_local(void *context, uint32_t index, bk_interval old, bk_interval grown) {
    (void)context;
    (void)index;
    return bk_interval_widen(old, grown);
}

/* What other tracks have done to a variable is no reason to widen it past the common bound. */
static bk_interval widen_shared(void *context, uint32_t index, bk_interval old, bk_interval grown) {
    const bk_interpreter *interp = context;
    bk_interval common = bk_interval_at(interp->common.intervals, index);
    if (bk_interval_same(bk_interval_join(common, grown), common)) return common;
    return bk_interval_widen(old, grown);
}

static void forget_dead_locals(const bk_interpreter *interp, bk_abstract_state *state,
                               uint32_t pc) {
    const uint64_t *beside = interp->slice->beside[pc];
    for (uint32_t word = 0; word < bk_frame_words_at(interp->code, pc); word++)
        if (!bk_bit(interp->slice->live[pc], word) && !(beside && bk_bit(beside, word)))
            bk_set_interval(interp->scratch, state->frame, word, bk_interval_none());
}

/* The state to go round a loop with, or NULL if it has been round with as much. */
static bk_abstract_state *enter_loop(walk *w, uint32_t pc, bk_abstract_state *state) {
    bk_interpreter *interp = w->interp;
    forget_dead_locals(interp, state, pc);
    for (uint32_t i = 0; i < w->heads.count; i++) {
        arrival *head = &w->heads.items[i];
        if (head->pc != pc) continue;
        bool widens = ++head->passes > PATIENCE;
        bool grew = bk_join_intervals(interp->scratch, head->state->shared, state->shared,
                                      widens ? widen_shared : NULL, interp);
        /* If there is to be another pass anyway, it will see to the variables. */
        if (interp->changed && head->passes > 1) grew = false;
        grew |= bk_join_intervals(interp->scratch, head->state->frame, state->frame,
                                  widens ? widen_local : NULL, NULL);
        return grew ? bk_fork_state(interp, head->state) : NULL;
    }
    bk_abstract_state *kept = bk_fork_state(interp, state);
    BK_APPEND(interp->scratch, w->heads) = (arrival){pc, 0, kept};
    return state;
}

/* Gives the other branches of a frame the locals that they share, and takes theirs. */
static void share_locals(bk_interpreter *interp, bk_interval_array frame, uint32_t pc) {
    uint32_t function = interp->code->function_of[pc], words = bk_frame_words_at(interp->code, pc);
    const uint64_t *shared = interp->shared_locals[function];
    if (!shared) return;
    bk_bound *bound = &interp->locals[function];
    bk_interval_array own = bk_new_intervals(interp->scratch, words);
    for (uint32_t word = 0; word < words; word++)
        if (bk_bit(shared, word))
            bk_set_interval(interp->scratch, own, word, bk_interval_at(frame, word));
    bk_raise_bound(interp, bound, own);
    for (uint32_t word = 0; word < words; word++)
        if (bk_bit(shared, word))
            bk_set_interval(interp->scratch, frame, word, bk_interval_at(bound->intervals, word));
}

static void run_cleanup(bk_interpreter *interp, bk_visit *of) {
    bk_visit visit = {.outer = of, .self = of->self, .depth = of->depth, .in_cleanup = true};
    bk_abstract_state *state = bk_new_state(interp, interp->common.intervals, 0);
    state->frame = bk_copy_intervals(interp->scratch, of->frame);
    bool among_branches = of->is_branch || bk_op_at(interp->code, of->pc) == BK_OP_GROUP;
    if (among_branches) share_locals(interp, state->frame, of->pc);
    bk_interp_follow(interp, &visit, state, bk_cleanup_at(interp->code, of->pc));
    if (!visit.result) return;
    bk_interp_share(interp, visit.result);
    if (among_branches) share_locals(interp, visit.result->frame, of->pc);
}

static bool may_be_cancelled(const bk_interpreter *interp, const bk_visit *visit) {
    return visit->cancellable || visit->facts->cancelled ||
           bk_realm_at(interp->code, visit->self->type) == BK_REALM_BULLET;
}

void bk_interp_unwind(bk_interpreter *interp, bk_visit *visit, bool surely) {
    for (bk_visit *each = visit; each && each->facts == visit->facts; each = each->outer) {
        bool cancelled = surely || may_be_cancelled(interp, each);
        if (cancelled && !surely) interp->reachability.interrupted[each->pc] = true;
        if (each->in_cleanup) return;
        if (!bk_cleanup_at(interp->code, each->pc)) continue;
        if (each->facts) bk_interp_raise(interp, &each->facts->has_defers);
        if (!cancelled && !interp->finishes) continue;
        /* A defer that cancels its own track again is a fault, not another round. */
        each->in_cleanup = true;
        run_cleanup(interp, each);
        each->in_cleanup = false;
    }
}

static void yield(walk *w, bk_abstract_state *state, uint32_t pc) {
    bk_interp_share(w->interp, state);
    if (w->visit->is_branch) share_locals(w->interp, state->frame, pc);
    w->visit->pc = pc;
    w->visit->frame = state->frame;
    if (w->visit->facts) bk_interp_unwind(w->interp, w->visit, false);
}

/* The state has what an `await` holds if no message comes. */
static bk_abstract_state *await(walk *w, bk_abstract_state *state, const bk_instruction *in,
                                bool may_pass) {
    bk_interpreter *interp = w->interp;
    const bk_bound *fields = &w->visit->self->messages[interp->code->symbols[in->c].value];
    if (!fields->used) return may_pass ? state : NULL;
    bk_abstract_state *passed = may_pass ? bk_fork_state(interp, state) : NULL;
    bk_interp_write(interp, w->visit->self, state, in->a, 0, bk_interval_one(1));
    for (uint32_t i = 1; i < BK_N_OF(in); i++)
        bk_interp_write(interp, w->visit->self, state, in->a, i,
                        bk_interval_at(fields->intervals, i - 1));
    return bk_merge_states(interp, state, passed);
}

static bk_abstract_state *wait(walk *w, bk_abstract_state *state, uint32_t pc) {
    bk_interpreter *interp = w->interp;
    const bk_instruction *in = &interp->code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bk_interval frames = bk_interval_one(1);
    if (op == BK_OP_WAIT || op == BK_OP_AWAIT)
        frames = bk_interp_read(interp, w->visit->self, state, op == BK_OP_WAIT ? in->a : in->b, 0);
    for (uint32_t i = 0; op == BK_OP_AWAIT && i < BK_N_OF(in); i++)
        bk_interp_write(interp, w->visit->self, state, in->a, i, bk_interval_one(0));
    if (frames.high > 0) yield(w, state, pc);
    if (op == BK_OP_AWAIT) return await(w, state, in, frames.low < BK_NEVER);
    return op == BK_OP_WAIT_FOREVER ? NULL : state;
}

static bk_visit inner_visit(bk_visit *outer) {
    return (bk_visit){.outer = outer,
                      .self = outer->self,
                      .facts = outer->facts,
                      .depth = outer->depth,
                      .cancellable = outer->cancellable,
                      .inside = outer->inside || outer->watched};
}

/* `from` is where the callee stands, if it is running already. */
static bk_abstract_state *call(walk *w, bk_abstract_state *state, uint32_t pc,
                               const bk_resumption *from) {
    bk_interpreter *interp = w->interp;
    const bk_instruction *in = &interp->code->at[pc], *head = &interp->code->at[in->c];
    bool waits = w->visit->is_branch && bk_function_of(interp->code, in->c)->is_act;
    bk_visit visit = inner_visit(w->visit);
    bk_abstract_state *callee = bk_new_state(interp, state->shared, in->c);
    for (uint32_t word = 1 + head->b; word < 1 + head->b + BK_N_OF(head); word++)
        bk_set_interval(interp->scratch, callee->frame, word,
                        bk_interval_at(state->frame, in->a + word));
    if (waits) share_locals(interp, state->frame, pc);
    w->visit->pc = pc;
    w->visit->frame = state->frame;
    if (from)
        resume_frame(interp, &visit, *from);
    else
        bk_interp_follow(interp, &visit, callee, in->c + 1);
    if (!visit.result) return NULL;
    state->shared = visit.result->shared;
    for (uint32_t word = 1; word <= head->b; word++)
        bk_set_interval(interp->scratch, state->frame, in->a + word,
                        bk_interval_at(visit.result->frame, word));
    return state;
}

static uint32_t branch_start(const bk_code_facts *code, uint32_t group, uint32_t index) {
    uint32_t track = code->at[group].a + BK_OPERAND(0, index * BK_TRACK_WORDS), pc = group;
    while (pc && (bk_op_at(code, pc) != BK_OP_BRANCH || code->at[pc].a != track)) pc--;
    return code->at[pc].c;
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

/* `frame` is the world's, if the group is running already; else 0. */
static bk_abstract_state *run_group(walk *w, bk_abstract_state *state, uint32_t pc,
                                    uint32_t frame) {
    bk_interpreter *interp = w->interp;
    const bk_instruction *in = &interp->code->at[pc];
    uint32_t first = frame + BK_OFFSET_OF(in->a);
    bool all_end = true, one_wins = false, watched = false;
    for (uint32_t i = 0; frame && i < BK_N_OF(in); i++)
        watched |= holds_watched(interp, first + i * BK_TRACK_WORDS);
    interp->reachability.reachable[pc + 1] = true; /* its JOIN */
    yield(w, state, pc);
    for (uint32_t i = 0; i < BK_N_OF(in) && !interp->done; i++) {
        bk_visit branch = inner_visit(w->visit);
        branch.is_branch = true;
        branch.cancellable |= interp->groups_cut[pc] && !watched;
        branch.beside_watched = watched;
        if (frame) {
            bk_interp_resume(interp, &branch, first + i * BK_TRACK_WORDS, frame);
        } else {
            bk_abstract_state *own = bk_fork_state(interp, state);
            if (i) share_locals(interp, own->frame, pc);
            bk_interp_follow(interp, &branch, own, branch_start(interp->code, pc, i));
        }
        all_end &= branch.ends;
        one_wins |= branch.ends_group;
    }
    if (one_wins) bk_interp_raise(interp, &interp->groups_cut[pc]);
    if (!one_wins && !all_end) return NULL;
    bk_interp_share(interp, state);
    share_locals(interp, state->frame, pc);
    return state;
}

static void end(walk *w, bk_abstract_state *state, uint32_t pc) {
    bk_visit *visit = w->visit;
    bool whole_group = BK_N_OF(&w->interp->code->at[pc]) != 0;
    if (bk_op_at(w->interp->code, pc) != BK_OP_END || !visit->is_branch) {
        visit->result = bk_merge_states(w->interp, visit->result, state);
    } else if (!whole_group || !visit->beside_watched) {
        bk_interp_share(w->interp, state);
        share_locals(w->interp, state->frame, pc);
        *(whole_group ? &visit->ends_group : &visit->ends) = true;
    }
}

static void test(walk *w, bk_abstract_state *state, uint32_t pc, bk_opcode op) {
    bk_interpreter *interp = w->interp;
    const bk_instruction *in = &interp->code->at[pc];
    bk_abstract_actor *self = w->visit->self;
    bk_interval a[2], b[2];
    bool goes[2];
    for (int taken = 0; taken < 2; taken++) {
        a[taken] = bk_interp_read(interp, self, state, in->a, 0);
        b[taken] = bk_interp_read(interp, self, state, in->b, 0);
        goes[taken] = bk_interval_test(op, taken, &a[taken], &b[taken]);
    }
    for (int taken = 0; taken < 2; taken++) {
        if (!goes[taken]) continue;
        bk_abstract_state *own = !taken && goes[1] ? bk_fork_state(interp, state) : state;
        bk_interp_write(interp, self, own, in->a, 0, a[taken]);
        bk_interp_write(interp, self, own, in->b, 0, b[taken]);
        arrive(w, pc, taken ? in->c : pc + 1, own);
    }
}

static void count_up(walk *w, bk_abstract_state *state, uint32_t pc) {
    uint32_t counter = w->interp->code->at[pc].a;
    bk_interval value = bk_interp_read(w->interp, w->visit->self, state, counter, 0);
    value = bk_interval_apply(BK_OP_ADD, value, bk_interval_one(1));
    bk_interp_write(w->interp, w->visit->self, state, counter, 0, value);
    test(w, state, pc, BK_OP_JUMP_LT);
}

/* An `await`'s condition runs while its sender is in the middle of a turn, when the locals that
 * branches share may hold values that they never hold at a wait. */
static void filter(walk *w, bk_abstract_state *state, uint32_t pc) {
    bk_interpreter *interp = w->interp;
    bk_abstract_state *testing = bk_fork_state(interp, state);
    const uint64_t *shared = interp->shared_locals[interp->code->function_of[pc]];
    for (uint32_t word = 0; shared && word < bk_frame_words_at(interp->code, pc); word++)
        if (bk_bit(shared, word))
            bk_set_interval(interp->scratch, testing->frame, word, bk_interval_any());
    arrive(w, pc, pc + 1, testing);
    arrive(w, pc, interp->code->at[pc].c, state);
}

static bool leaves_watched_block(const walk *w, uint32_t pc) {
    const bk_code_facts *code = w->interp->code;
    if (!w->visit->watched) return false;
    return !bk_span_holds(&code->program->spans[w->interp->watched.span], pc) ||
           bk_op_at(code, pc) == BK_OP_RETURN || bk_op_at(code, pc) == BK_OP_END;
}

static void execute(walk *w, bk_abstract_state *state, uint32_t pc) {
    bk_interpreter *interp = w->interp;
    bk_opcode op = bk_op_at(interp->code, pc);
    uint32_t next[2];
    switch (interp->slice->needed[pc] ? op : BK_OP_NOP) {
    case BK_OP_NOP:
    case BK_OP_JOIN:
    case BK_OP_BRANCH:
    case BK_OP_CANCEL:
    case BK_OP_LOOP: break;
    case BK_OP_JUMP_EQ:
    case BK_OP_JUMP_NE:
    case BK_OP_JUMP_LT:
    case BK_OP_JUMP_LE: test(w, state, pc, op); return;
    case BK_OP_FILTER: filter(w, state, pc); return;
    case BK_OP_FOR: count_up(w, state, pc); return;
    case BK_OP_RETURN:
    case BK_OP_END:
    case BK_OP_UNWIND: end(w, state, pc); return;
    case BK_OP_CALL: state = call(w, state, pc, NULL); break;
    case BK_OP_GROUP: state = run_group(w, state, pc, 0); break;
    case BK_OP_WAIT:
    case BK_OP_WAIT_FOREVER:
    case BK_OP_POLL:
    case BK_OP_AWAIT: state = wait(w, state, pc); break;
    case BK_OP_INVOKE:
    case BK_OP_METHOD:
    case BK_OP_SEND:
    case BK_OP_POST:
    case BK_OP_SPAWN:
    case BK_OP_DESPAWN:
    case BK_OP_FIRE_ACT:
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP:
    case BK_OP_FINISH: state = bk_interp_perform(interp, w->visit, state, pc); break;
    default:
        if (!bk_interp_compute(interp, w->visit->self, state, pc)) return;
    }
    if (bk_successors(interp->code, pc, next)) arrive(w, pc, next[0], state);
}

static void finish_walk(walk *w) {
    bk_interpreter *interp = w->interp;
    while (w->pending.count && !interp->done) {
        arrival *first = w->pending.items;
        for (uint32_t i = 1; i < w->pending.count; i++)
            if (w->pending.items[i].pc < first->pc) first = &w->pending.items[i];
        arrival at = *first;
        *first = w->pending.items[--w->pending.count];
        if (++interp->steps > MAX_STEPS || interp->scratch->bytes > MAX_SCRATCH_BYTES)
            bk_interp_give_up(interp);
        if (leaves_watched_block(w, at.pc)) bk_interp_reach_goal(interp);
        interp->reachability.reachable[at.pc] = true;
        if (interp->loop_heads[at.pc]) at.state = enter_loop(w, at.pc, at.state);
        if (at.state && !interp->done) execute(w, at.state, at.pc);
    }
}

void bk_interp_follow(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                      uint32_t pc) {
    walk w = {.interp = interp, .visit = visit};
    arrive(&w, 0, pc, state);
    finish_walk(&w);
}

static bk_abstract_state *state_in_world(bk_interpreter *interp, uint32_t resume, uint32_t frame) {
    const bk_key_layout *layout = &interp->runner->model->frames[resume];
    bk_abstract_state *state = bk_new_state(interp, interp->common.intervals, resume);
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = layout->words[i] >> 1;
        bk_set_interval(interp->scratch, state->frame, word,
                        bk_seen_word(interp, interp->runner->machine->heap[frame + word],
                                     layout->words[i] & 1));
    }
    return state;
}

static void resume_frame(bk_interpreter *interp, bk_visit *visit, bk_resumption at) {
    walk w = {.interp = interp, .visit = visit};
    uint32_t frame = at.frames.items[at.depth], site = at.resumes.items[at.depth] - 1;
    const bk_instruction *in = &interp->code->at[site];
    bk_abstract_state *state = state_in_world(interp, site + 1, frame);
    visit->watched = interp->def.goal == BK_GOAL_EXIT && at.track == interp->watched.track &&
                     frame == interp->watched.frame;
    interp->reachability.reachable[site] = true;
    if (at.depth--) {
        state = call(&w, state, site, &at);
    } else if (BK_OPCODE_OF(in) == BK_OP_GROUP) {
        state = run_group(&w, state, site, frame);
    } else {
        bool wakes = interp->runner->machine->heap[at.track + BK_TRACK_WAKE] != BK_NEVER;
        yield(&w, state, site);
        state = BK_OPCODE_OF(in) == BK_OP_AWAIT ? await(&w, state, in, wakes)
                : wakes                         ? state
                                                : NULL;
    }
    arrive(&w, site, site + 1, state);
    finish_walk(&w);
}

void bk_interp_resume(bk_interpreter *interp, bk_visit *visit, uint32_t track, uint32_t base) {
    const int32_t *heap = interp->runner->machine->heap;
    bk_resumption at = {.track = track};
    uint32_t frame = (uint32_t)heap[track + BK_TRACK_FRAME];
    for (uint32_t resume = (uint32_t)heap[track + BK_TRACK_PC]; resume;) {
        BK_APPEND(interp->scratch, at.frames) = frame;
        BK_APPEND(interp->scratch, at.resumes) = resume;
        resume = frame == base ? 0 : (uint32_t)heap[frame];
        if (resume) frame -= interp->code->at[resume - 1].a;
    }
    at.depth = at.frames.count - 1;
    if (at.frames.count)
        resume_frame(interp, visit, at);
    else
        visit->ends = true;
}
