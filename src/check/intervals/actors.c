/* The instructions that reach other actors and tracks, on intervals. */
#include "check/intervals/interpreter.h"

static bk_interval variable_of(const bk_abstract_state *state, const bk_abstract_actor *abstract,
                               uint32_t word) {
    return bk_interval_at(state->shared, abstract->first_word + word);
}

static void set_variable_of(bk_interpreter *interp, bk_abstract_state *state,
                            const bk_abstract_actor *abstract, uint32_t word, bk_interval value) {
    bk_set_interval(interp->scratch, state->shared, abstract->first_word + word, value);
}

static bool is_watched(const bk_interpreter *interp, const bk_abstract_actor *abstract) {
    return interp->def.goal == BK_GOAL_EXIT && abstract->actor == interp->watched.actor;
}

/* The state that it returns has the callee's frame. */
bk_abstract_state *bk_interp_call(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *self,
                                  uint32_t function, bk_abstract_state *state,
                                  bk_interval_array arguments) {
    const bk_instruction *head = &interp->code->at[function];
    bk_visit visit = {.outer = outer, .self = self, .function = function, .depth = 1};
    if (outer) {
        visit.depth += outer->depth;
        visit.inside = outer->inside || outer->watched;
    }
    if (visit.depth > BK_MAX_CALL_DEPTH) return NULL;
    bk_abstract_state *callee = bk_new_state(interp, state->shared, function);
    for (uint32_t i = 0; i < BK_N_OF(head); i++)
        bk_set_interval(interp->scratch, callee->frame, 1 + head->b + i,
                        bk_interval_at(arguments, i));
    bk_interp_follow(interp, &visit, callee, function + 1);
    return visit.result;
}

/* The caller's state after a call on the stack. */
static bk_abstract_state *come_back(bk_abstract_state *state, const bk_abstract_state *callee) {
    if (callee) state->shared = callee->shared;
    return callee ? state : NULL;
}

bk_abstract_state *bk_interp_deliver(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *to,
                                     bk_id message, bk_abstract_state *state,
                                     bk_interval_array fields) {
    const bk_symbol *symbol = &interp->code->symbols[message];
    uint32_t handler = bk_method_in(interp->code, to->type, symbol->value);
    bk_bound *received = &to->messages[symbol->value];
    for (const bk_visit *visit = outer; handler && visit; visit = visit->outer) {
        if (visit->function != handler || visit->self != to) continue;
        if (!bk_is_single(to, state)) bk_interp_give_up(interp);
        return NULL;
    }
    if (handler)
        state = come_back(state, bk_interp_call(interp, outer, to, handler, state, fields));
    if (!state) return NULL;
    /* An `await`'s condition sees the variables as they are now, in the middle of a turn. */
    if (interp->code->has_filter) bk_raise_bound(interp, &interp->common, state->shared);
    if (!received->used) *received = bk_new_bound(interp, symbol->words);
    bk_raise_bound(interp, received, fields);
    return state;
}

static bool may_be_gone(const bk_interpreter *interp, const bk_abstract_state *state,
                        uint64_t handles) {
    bool gone = handles & 1;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &handles));)
        gone |= variable_of(state, abstract, BK_ABSTRACT_DIED).high > 0;
    return gone;
}

static bk_abstract_state *invoke(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                                 const bk_instruction *in, bk_abstract_actor *abstract) {
    bool direct = BK_OPCODE_OF(in) == BK_OP_INVOKE;
    uint32_t function = direct ? in->c : bk_method_in(interp->code, abstract->type, in->c);
    if (!function) return NULL;
    uint32_t results = interp->code->at[function].b;
    bk_interval_array arguments =
        bk_interp_read_all(interp, visit->self, state, in->a, results, BK_N_OF(in) - results);
    bk_abstract_state *callee = bk_interp_call(interp, visit, abstract, function, state, arguments);
    if (!come_back(state, callee)) return NULL;
    for (uint32_t i = 0; i < results; i++)
        bk_interp_write(interp, visit->self, state, in->a, i, bk_interval_at(callee->frame, 1 + i));
    return state;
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

/* Runs in which the watched block is cancelled are of no interest, so they end here. */
static bk_abstract_state *cancel(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                                 bk_abstract_actor *abstract, uint32_t track) {
    bk_track_facts *facts = &abstract->tracks[track];
    if (ends_watched_block(interp, visit, abstract, track)) return NULL;
    bk_interp_raise(interp, &facts->cancelled);
    if (facts->has_defers) bk_interp_share(interp, state);
    for (bk_visit *running = visit; running; running = running->outer) {
        if (running->facts != facts) continue;
        bk_interp_unwind(interp, running, true);
        break;
    }
    return state;
}

static void add_track_start(bk_interpreter *interp, bk_abstract_actor *abstract, uint32_t track,
                            uint32_t function, bk_interval_array arguments) {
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

/* Code that ends its own track goes no further, but what it has written stays. */
static bk_abstract_state *unless_cut_off(bk_interpreter *interp, const bk_visit *visit,
                                         bk_abstract_state *state, uint32_t track) {
    if (!state || visit->facts != &visit->self->tracks[track]) return state;
    bk_interp_share(interp, state);
    return NULL;
}

static bk_abstract_state *replace_track(bk_interpreter *interp, bk_visit *visit,
                                        bk_abstract_state *state, const bk_instruction *in) {
    bk_abstract_actor *self = visit->self;
    if (in->b >= interp->code->types[self->type].track_count) return state;
    bk_interval_array arguments = bk_interp_read_all(interp, self, state, in->a, 0, BK_N_OF(in));
    /* The act that an actor is born with replaces nothing. */
    if (visit->function != interp->code->types[self->type].init || visit->self->actor)
        state = cancel(interp, visit, state, self, in->b);
    if (state && BK_OPCODE_OF(in) != BK_OP_STOP)
        add_track_start(interp, self, in->b, in->c, arguments);
    return unless_cut_off(interp, visit, state, in->b);
}

static bk_abstract_state *despawn(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                                  bk_abstract_actor *abstract) {
    for (uint32_t i = 0; state && i < interp->code->types[abstract->type].track_count; i++)
        state = cancel(interp, visit, state, abstract, i);
    if (!state) return NULL;
    bk_interval count =
        bk_interval_cut(variable_of(state, abstract, BK_ABSTRACT_COUNT), 1, INT32_MAX);
    if (bk_interval_is_empty(count)) return state;
    set_variable_of(interp, state, abstract, BK_ABSTRACT_COUNT,
                    bk_interval_of(count.low - 1, count.high - 1));
    set_variable_of(interp, state, abstract, BK_ABSTRACT_DIED, bk_interval_one(1));
    return state;
}

/* Does something to each actor that a handle may stand for. */
static bk_abstract_state *reach_each(bk_interpreter *interp, bk_visit *visit,
                                     bk_abstract_state *state, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    bool calls = op == BK_OP_INVOKE || op == BK_OP_METHOD;
    uint64_t all =
        bk_interp_read(interp, visit->self, state, op == BK_OP_DESPAWN ? in->a : in->b, 0).small;
    bk_kinds kinds = op == BK_OP_INVOKE ? bk_kinds_at(interp->code, in->c)
                                        : (bk_kinds){0, interp->code->type_count};
    uint64_t handles = bk_living(interp, state, all, kinds);
    bk_abstract_state *after =
        !calls && may_be_gone(interp, state, all) ? bk_fork_state(interp, state) : NULL;
    for (bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &handles));) {
        bk_abstract_state *one = handles ? bk_fork_state(interp, state) : state;
        if (calls) {
            one = invoke(interp, visit, one, in, abstract);
        } else if (op == BK_OP_DESPAWN) {
            one = despawn(interp, visit, one, abstract);
        } else {
            bk_interval_array fields =
                bk_interp_read_all(interp, visit->self, one, in->a, 0, BK_N_OF(in));
            one = bk_interp_deliver(interp, visit, abstract, in->c, one, fields);
        }
        after = bk_merge_states(interp, after, one);
    }
    return after;
}

static bk_abstract_actor *create(bk_interpreter *interp, bk_abstract_state *state, uint32_t type) {
    const bk_actor_type *kind = &interp->code->types[type];
    bk_abstract_actor *summary = bk_summary_actor_of(interp, type);
    if (!summary) return NULL;
    int32_t most = (int32_t)kind->capacity - 1;
    bk_interval count = bk_interval_cut(variable_of(state, summary, BK_ABSTRACT_COUNT), 0, most);
    if (bk_interval_is_empty(count)) return NULL;
    set_variable_of(interp, state, summary, BK_ABSTRACT_COUNT,
                    bk_interval_of(count.low + 1, count.high + 1));
    set_variable_of(interp, state, summary, BK_ACTOR_HANDLE, bk_interval_of_set(summary->handles));
    uint32_t end = kind->track_count ? interp->code->tracks[kind->first_track].offset : kind->words;
    for (uint32_t word = BK_ACTOR_POS; word < end; word++)
        bk_interp_write(interp, summary, state, BK_OPERAND(BK_SPACE_SELF, word), 0,
                        bk_interval_one(0));
    return summary;
}

bk_abstract_state *bk_interp_spawn_whole(bk_interpreter *interp, bk_visit *outer, uint32_t type,
                                         bk_abstract_state *state) {
    uint32_t init = interp->code->types[type].init;
    bk_abstract_actor *summary = create(interp, state, type);
    if (!summary) return NULL;
    return init ? come_back(state, bk_interp_call(interp, outer, summary, init, state,
                                                  (bk_interval_array){0}))
                : state;
}

static bk_abstract_state *spawn(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                                const bk_instruction *in) {
    bk_abstract_state *failed =
        BK_N_OF(in) == BK_SPAWN_OR_FAULT ? NULL : bk_fork_state(interp, state);
    if (failed) bk_interp_write(interp, visit->self, failed, in->a, 0, bk_interval_one(0));
    if (BK_N_OF(in) == BK_SPAWN_AS_HOST)
        state = bk_interp_spawn_whole(interp, visit, in->c, state);
    else if (!create(interp, state, in->c))
        state = NULL;
    if (state)
        bk_interp_write(interp, visit->self, state, in->a, 0,
                        bk_interval_of_set(interp->summaries[in->c].handles));
    return bk_merge_states(interp, state, failed);
}

/* A bullet moves and goes by itself, so its abstract actor is always a summary actor of any size,
 * anywhere. */
static bk_abstract_state *fire_act(bk_interpreter *interp, bk_visit *visit,
                                   bk_abstract_state *state, const bk_instruction *in) {
    const bk_bullet_type *bullets = bk_section_of(interp->code->image, BK_SECTION_BULLETS);
    bk_interval kind = bk_interp_read(interp, visit->self, state, in->b, 0);
    bk_abstract_actor *summary =
        bk_interval_is_one(kind) ? bk_summary_actor_of(interp, bullets[kind.low].actor_type) : NULL;
    if (!summary) {
        bk_interp_give_up(interp);
        return NULL;
    }
    bk_interval any_number = bk_interval_of(0, INT32_MAX);
    set_variable_of(interp, state, summary, BK_ABSTRACT_COUNT, any_number);
    create(interp, state, summary->type);
    set_variable_of(interp, state, summary, BK_ABSTRACT_COUNT, any_number);
    set_variable_of(interp, state, summary, BK_ABSTRACT_DIED, bk_interval_of(0, 1));
    for (uint32_t word = BK_ACTOR_BULLET; word < BK_ACTOR_HEADER; word++)
        set_variable_of(interp, state, summary, word, bk_interval_any());
    add_track_start(interp, summary, 0, in->c,
                    bk_interp_read_all(interp, visit->self, state, in->b, BK_SHOT_WORDS,
                                       BK_N_OF(in) - BK_SHOT_WORDS));
    bk_interp_write(interp, visit->self, state, in->a, 0, bk_interval_any());
    bk_interp_write(interp, visit->self, state, in->a, 1, bk_interval_of_set(summary->handles | 1));
    return state;
}

static bk_abstract_state *finish(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                                 bk_id ending) {
    bk_goal goal = interp->def.goal;
    if (goal == BK_GOAL_ENDING || (goal == BK_GOAL_WON && ending == interp->code->won) ||
        (goal == BK_GOAL_EXIT && (visit->inside || visit->watched)))
        bk_interp_reach_goal(interp);
    if (goal != BK_GOAL_NONE) return NULL;
    /* With no goal, the question is what code may run, and now every defer does. */
    bk_interp_raise(interp, &interp->finishes);
    bk_interp_share(interp, state);
    for (bk_visit *running = visit; running; running = running->outer)
        bk_interp_unwind(interp, running, true);
    return NULL;
}

bk_abstract_state *bk_interp_perform(bk_interpreter *interp, bk_visit *visit,
                                     bk_abstract_state *state, uint32_t pc) {
    const bk_instruction *in = &interp->code->at[pc];
    visit->pc = pc;
    visit->frame = state->frame;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_SPAWN: return spawn(interp, visit, state, in);
    case BK_OP_FIRE_ACT: return fire_act(interp, visit, state, in);
    case BK_OP_FINISH: return finish(interp, visit, state, in->c);
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP: return replace_track(interp, visit, state, in);
    default: return reach_each(interp, visit, state, in);
    }
}
