/* The instructions that reach other actors and tracks, on abstract words. */
#include "check/intervals/interpreter.h"

typedef bk_abstract_step step;

static bool is_watched(const bk_interpreter *interp, const bk_abstract_actor *abstract) {
    return interp->def.goal == BK_GOAL_EXIT && abstract->actor == interp->watched.actor;
}

/* What the host does starts afresh, with no calls on the stack. */
static uint32_t depth_under(const bk_interpreter *interp, const bk_visit *outer) {
    if (!outer) return 0;
    const bk_instruction *in = &interp->code->at[outer->pc];
    bool as_host = BK_OPCODE_OF(in) == BK_OP_POST || BK_OPCODE_OF(in) == BK_OP_SPAWN;
    return as_host ? 0 : outer->depth;
}

/* Gives the states at its returns, each still in the callee's frame. */
static bk_abstract_states call_on_stack(bk_interpreter *interp, bk_visit *outer,
                                        bk_abstract_actor *self, bk_abstract_word handle,
                                        uint32_t function, bk_abstract_state *state,
                                        bk_abstract_words arguments) {
    const bk_instruction *head = &interp->code->at[function];
    bk_visit visit = {.outer = outer,
                      .self = self,
                      .function = function,
                      .depth = depth_under(interp, outer) + 1,
                      .in_cleanup = outer && outer->in_cleanup,
                      .inside = outer && (outer->inside || outer->watched)};
    if (visit.depth > BK_MAX_CALL_DEPTH) return visit.results;
    bk_abstract_state *callee = bk_push_frame(interp, state, function, handle);
    for (uint32_t i = 0; i < BK_N_OF(head); i++)
        bk_set_local(interp, callee, 1 + head->b + i, *bk_word_at(arguments, i));
    bk_take_in_hand(interp, callee, self, bk_local_at(callee, BK_FRAME_SELF)->name);
    bk_interp_follow(interp, &visit, callee, function + 1);
    bool runs_on = visit.in_cleanup || !self->handles;
    for (const bk_visit *each = outer; each; each = each->outer) runs_on |= each->self == self;
    for (uint32_t i = 0; !runs_on && i < visit.results.count; i++)
        bk_forget_if_gone(interp, visit.results.items[i], self);
    return visit.results;
}

static bk_abstract_state *come_back(bk_interpreter *interp, bk_abstract_states results,
                                    const bk_abstract_state *caller) {
    bk_abstract_state *after = NULL;
    for (uint32_t i = 0; i < results.count; i++) {
        bk_pop_frame(interp, results.items[i], caller);
        after = bk_merge_states(interp, after, results.items[i]);
    }
    return after;
}

bk_abstract_state *bk_interp_call(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *self,
                                  bk_abstract_word handle, uint32_t function,
                                  bk_abstract_state *state) {
    bk_abstract_words none = {0};
    return come_back(interp, call_on_stack(interp, outer, self, handle, function, state, none),
                     state);
}

bk_abstract_state *bk_interp_deliver(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *to,
                                     bk_abstract_word handle, bk_id message,
                                     bk_abstract_state *state, bk_abstract_words fields) {
    const bk_symbol *symbol = &interp->code->symbols[message];
    uint32_t handler = bk_method_in(interp->code, to->type, symbol->value);
    bk_bound *received = &to->messages[symbol->value];
    /* Entering a handler again is a fault, if it is surely the same actor's. */
    for (const bk_visit *visit = outer; handler && visit; visit = visit->outer) {
        if (visit->function != handler || visit->self != to) continue;
        if (!bk_is_single(to, state)) bk_interp_give_up(interp);
        return NULL;
    }
    if (handler)
        state = come_back(interp, call_on_stack(interp, outer, to, handle, handler, state, fields),
                          state);
    if (!state) return NULL;
    /* An `await`'s condition sees the variables as they are now, in the middle of a turn. */
    if (interp->code->has_filter)
        bk_share_with(interp, bk_fork_state(interp, state), &interp->common);
    if (!received->used) *received = bk_new_bound(interp, symbol->words);
    bk_raise_bound(interp, received, fields);
    return state;
}

/* A track that has been cancelled goes no further, but what it has written stays. */
static void go_on_unless_cut(const step *s, bk_abstract_state *state) {
    if (state && s->visit->may_be_cut) bk_interp_share(s->interp, bk_fork_state(s->interp, state));
    bk_interp_go_on(s, state);
}

static void invoke(const step *s, bk_abstract_actor *abstract, bk_abstract_word handle) {
    bk_interpreter *interp = s->interp;
    const bk_instruction *in = s->in;
    bool direct = BK_OPCODE_OF(in) == BK_OP_INVOKE;
    uint32_t function = direct ? in->c : bk_method_in(interp->code, abstract->type, in->c);
    if (!function || !bk_is_kind(bk_kinds_at(interp->code, function), abstract->type)) return;
    uint32_t words = interp->code->at[function].b;
    bk_abstract_states results =
        call_on_stack(interp, s->visit, abstract, handle, function, s->state,
                      bk_read_words(s, in->a, words, BK_N_OF(in) - words));
    for (uint32_t k = 0; k < results.count; k++) {
        step after = *s;
        bk_abstract_state callee = *results.items[k];
        after.state = results.items[k];
        bk_pop_frame(interp, after.state, s->state);
        for (uint32_t i = 0; i < words; i++)
            bk_write_operand(&after, in->a, i, *bk_local_at(&callee, 1 + i));
        go_on_unless_cut(s, after.state);
    }
}

static bool ends_watched_block(bk_interpreter *interp, const bk_visit *visit,
                               const bk_abstract_actor *abstract, uint32_t track) {
    const bk_code_facts *code = interp->code;
    uint32_t offset = code->tracks[code->types[abstract->type].first_track + track].offset;
    if (!is_watched(interp, abstract) || abstract->actor + offset != interp->watched.root)
        return false;
    if (visit->inside || visit->watched) bk_interp_reach_goal(interp);
    return true;
}

/* Runs in which the watched block is cancelled are of no interest, so for them it gives false. */
static bool cancel(const step *s, bk_abstract_actor *abstract, uint32_t track) {
    if (ends_watched_block(s->interp, s->visit, abstract, track)) return false;
    s->visit->place = *s->state;
    bk_cancel_track(s->interp, s->visit, s->state, &abstract->tracks[track]);
    return true;
}

static void add_track_start(bk_interpreter *interp, bk_abstract_actor *abstract, uint32_t track,
                            uint32_t function, bk_abstract_words arguments) {
    bk_track_start *track_start = NULL;
    for (uint32_t i = 0; i < interp->track_starts.count && !track_start; i++) {
        bk_track_start *known = interp->track_starts.items[i];
        if (known->abstract == abstract && known->track == track && known->function == function)
            track_start = known;
    }
    if (!track_start) {
        track_start = bk_take(interp->region, 1, sizeof *track_start);
        *track_start = (bk_track_start){abstract, track, function,
                                        bk_new_bound(interp, BK_N_OF(&interp->code->at[function]))};
        BK_APPEND(interp->region, interp->track_starts) = track_start;
    }
    bk_raise_bound(interp, &track_start->arguments, arguments);
}

static void replace_track(const step *s) {
    bk_interpreter *interp = s->interp;
    const bk_instruction *in = s->in;
    bk_abstract_actor *self = s->visit->self;
    if (!self->handles || in->b >= interp->code->types[self->type].track_count) {
        bk_interp_go_on(s, s->state);
        return;
    }
    bk_abstract_words arguments = bk_read_words(s, in->a, 0, BK_N_OF(in));
    /* The act that an actor is born with replaces nothing that has run. */
    if (!bk_is_constructor(interp->code, s->pc) && !cancel(s, self, in->b)) return;
    if (BK_OPCODE_OF(in) != BK_OP_STOP) add_track_start(interp, self, in->b, in->c, arguments);
    if (s->visit->facts == &self->tracks[in->b])
        bk_interp_end_turn(interp, s->state);
    else
        go_on_unless_cut(s, s->state);
}

/* Notes a spawn or a despawn, for the instruction and for every call that led to it. */
static void note_population(const step *s, uint32_t type, bool spawns) {
    bk_reachability *found = &s->interp->reachability;
    if (s->visit->in_cleanup) bk_interp_raise(s->interp, &s->interp->defers_interrupt);
    if (s->visit->in_cleanup)
        *(spawns ? &found->defers_spawn : &found->defers_despawn) |= bk_type_bit(type);
    for (const bk_visit *visit = s->visit; visit; visit = visit->outer) {
        bk_instruction_effects *effects = bk_effects_at(s->interp, visit->pc);
        if (effects) *(spawns ? &effects->spawns : &effects->despawns) |= bk_type_bit(type);
    }
}

static void despawn(const step *s, bk_abstract_actor *abstract, bk_abstract_word handle) {
    bk_interpreter *interp = s->interp;
    bool is_own = s->visit->facts && s->visit->self == abstract &&
                  (bk_is_single(abstract, s->state) ||
                   handle.name == bk_local_at(s->state, BK_FRAME_SELF)->name);
    bool has_defers = false;
    note_population(s, abstract->type, false);
    for (uint32_t i = 0; i < interp->code->types[abstract->type].track_count; i++) {
        if (!cancel(s, abstract, i)) return;
        has_defers |= abstract->tracks[i].has_defers;
    }
    /* One of its defers may have removed it already. */
    bk_abstract_state *gone =
        has_defers && interp->defers_interrupt ? bk_fork_state(interp, s->state) : NULL;
    bk_remove_abstract_actor(interp, s->state, abstract, handle.name);
    bk_abstract_state *after = bk_merge_states(interp, s->state, gone);
    if (is_own)
        bk_interp_end_turn(interp, after);
    else
        go_on_unless_cut(s, after);
}

/* What a bot or a stand-in does as the host is refused if the event queue is half full. */
static bool may_be_refused(const step *s) {
    const bk_visit *root = s->visit;
    while (root->outer) root = root->outer;
    return !s->interp->def.bots_have_room || s->visit->in_cleanup || !root->self->handles ||
           bk_realm_at(s->interp->code, root->self->type) != BK_REALM_BOT;
}

static void reach_one(const step *s, bk_abstract_actor *abstract, bk_abstract_word handle) {
    const bk_instruction *in = s->in;
    bk_instruction_effects *effects = bk_effects_at(s->interp, s->pc);
    if (effects) effects->targets |= bk_type_bit(abstract->type);
    s->visit->place = *s->state;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_INVOKE:
    case BK_OP_METHOD: invoke(s, abstract, handle); break;
    case BK_OP_DESPAWN: despawn(s, abstract, handle); break;
    case BK_OP_PAUSE: bk_interp_go_on(s, s->state); break;
    default:
        go_on_unless_cut(s, bk_interp_deliver(s->interp, s->visit, abstract, handle, in->c,
                                              s->state, bk_read_words(s, in->a, 0, BK_N_OF(in))));
    }
}

/* Does something to each actor that a handle may stand for. */
static void reach_each(const step *s) {
    bk_opcode op = BK_OPCODE_OF(s->in);
    bool calls = op == BK_OP_INVOKE || op == BK_OP_METHOD;
    bool as_host = op == BK_OP_POST || (op == BK_OP_DESPAWN && BK_N_OF(s->in));
    bk_abstract_word handle =
        bk_read_handle(s, op == BK_OP_DESPAWN || op == BK_OP_PAUSE ? s->in->a : s->in->b);
    uint64_t handles = handle.set.small;
    if (calls)
        bk_note_operand(s, handle.set, handles & 1);
    else if (handles & 1 || (as_host && may_be_refused(s)))
        bk_interp_go_on(s, bk_fork_state(s->interp, s->state));
    for (bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(s->interp, &handles));) {
        step one = handles ? bk_fork_step(s) : *s;
        reach_one(&one, abstract, bk_narrow_handle(&one, handle, abstract->handles));
    }
}

/* The abstract actor for a new actor of a type; NULL if its pool is surely full. */
static bk_abstract_actor *find_room(bk_interpreter *interp, const bk_abstract_state *state,
                                    uint32_t type) {
    bk_abstract_actor *summary = bk_summary_actor_of(interp, type);
    int32_t capacity = (int32_t)interp->code->types[type].capacity;
    return summary && bk_header_of(state, summary, BK_ABSTRACT_COUNT).low < capacity ? summary
                                                                                     : NULL;
}

bk_abstract_state *bk_interp_spawn_whole(bk_interpreter *interp, bk_visit *outer, uint32_t type,
                                         bk_abstract_state *state, bk_abstract_word *handle) {
    uint32_t init = interp->code->types[type].init;
    bk_abstract_actor *summary = find_room(interp, state, type);
    if (!summary) return NULL;
    bk_abstract_word created = bk_add_abstract_actor(interp, state, summary);
    if (init) state = bk_interp_call(interp, outer, summary, created, init, state);
    if (state && handle) *handle = bk_after_a_while(interp, state, created);
    return state;
}

/* An actor that has gone keeps its place in the pool while any code still runs as it. */
static bool may_be_full(const step *s, uint32_t type) {
    uint64_t all = UINT64_MAX;
    int64_t taken = 0;
    bool died = false;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(s->interp, &all));) {
        if (abstract->type != type) continue;
        taken += bk_header_of(s->state, abstract, BK_ABSTRACT_COUNT).high;
        died |= bk_header_of(s->state, abstract, BK_ABSTRACT_DIED).high > 0;
    }
    if (died && s->visit->in_cleanup) return true;
    for (const bk_visit *visit = s->visit; died && visit; visit = visit->outer)
        taken += visit->self->handles && visit->self->type == type &&
                 (!visit->outer || visit->outer->depth != visit->depth);
    return taken >= s->interp->code->types[type].capacity;
}

static void spawn(const step *s) {
    bk_interpreter *interp = s->interp;
    const bk_instruction *in = s->in;
    bool as_host = BK_N_OF(in) == BK_SPAWN_AS_HOST;
    bool may_fail = may_be_full(s, in->c) || (as_host && may_be_refused(s));
    bk_note_operand(s, bk_interval_none(), may_fail);
    note_population(s, in->c, true);
    if (may_fail && BK_N_OF(in) != BK_SPAWN_OR_FAULT) {
        step failed = bk_fork_step(s);
        bk_write_operand(&failed, in->a, 0, bk_handle_in(1));
        bk_interp_go_on(s, failed.state);
    }
    step after = *s;
    bk_abstract_word handle = bk_empty_word;
    bk_abstract_actor *summary = find_room(interp, s->state, in->c);
    if (!summary) return;
    if (as_host)
        after.state = bk_interp_spawn_whole(interp, s->visit, in->c, s->state, &handle);
    else
        handle = bk_add_abstract_actor(interp, s->state, summary);
    if (after.state) bk_write_operand(&after, in->a, 0, handle);
    go_on_unless_cut(s, after.state);
}

/* A bullet comes and goes by itself, so there may be any number of them at any time. */
static void fire_kind(const step *s, uint32_t type) {
    bk_interpreter *interp = s->interp;
    const bk_instruction *in = s->in;
    bk_abstract_actor *summary = bk_summary_actor_of(interp, type);
    if (!summary) return;
    if (s->visit->in_cleanup) bk_interp_raise(interp, &interp->defers_interrupt);
    bk_interval any_number = bk_interval_of(0, (int32_t)interp->code->types[type].capacity);
    add_track_start(interp, summary, 0, in->c,
                    bk_read_words(s, in->b, BK_SHOT_WORDS, BK_N_OF(in) - BK_SHOT_WORDS));
    bk_write_operand(s, in->a, 0, bk_word_in(bk_interval_any()));
    step failed = bk_fork_step(s);
    bk_write_operand(&failed, in->a, 1, bk_handle_in(1));
    bk_interp_go_on(s, failed.state);
    bk_set_header(interp, s->state, summary, BK_ABSTRACT_DIED, bk_interval_of(0, 1));
    bk_write_operand(s, in->a, 1, bk_add_abstract_actor(interp, s->state, summary));
    bk_set_header(interp, s->state, summary, BK_ABSTRACT_COUNT, any_number);
    bk_interp_go_on(s, s->state);
}

static void fire_act(const step *s) {
    const bk_image *image = s->interp->code->image;
    const bk_bullet_type *bullets = bk_section_of(image, BK_SECTION_BULLETS);
    bk_interval kinds = bk_read_set(s, s->in->b, 0);
    bk_interp_note_shot(s);
    if (!bk_interval_is_one(kinds) || (uint32_t)kinds.low >= bk_count_of(image, BK_SECTION_BULLETS))
        bk_interp_give_up(s->interp);
    else
        fire_kind(s, bullets[kinds.low].actor_type);
}

static void finish(const step *s) {
    bk_interpreter *interp = s->interp;
    bk_goal goal = interp->def.goal;
    if (goal == BK_GOAL_ENDING || (goal == BK_GOAL_WON && s->in->c == interp->code->won) ||
        (goal == BK_GOAL_EXIT && (s->visit->inside || s->visit->watched)))
        bk_interp_reach_goal(interp);
    /* With no goal, the question is what code may run, and now every defer does. */
    if (goal == BK_GOAL_NONE) bk_unwind_at_finish(interp, s->visit, s->state);
}

void bk_interp_perform(const step *s) {
    s->visit->pc = s->pc;
    s->visit->place = *s->state;
    s->visit->may_be_cut = false;
    switch (BK_OPCODE_OF(s->in)) {
    case BK_OP_SPAWN: spawn(s); break;
    case BK_OP_FIRE_ACT: fire_act(s); break;
    case BK_OP_FINISH: finish(s); break;
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP: replace_track(s); break;
    default: reach_each(s);
    }
}
