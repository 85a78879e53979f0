/* The instructions that reach other actors and tracks, on intervals. */
#include "check/intervals/interpreter.h"

static bk_interval cell_of(const bk_state *state, const bk_figure *figure, uint32_t word) {
    return bk_cell(state->shared, figure->first_cell + word);
}

static void set_cell_of(bk_seer *seer, bk_state *state, const bk_figure *figure, uint32_t word,
                        bk_interval value) {
    bk_set_cell(seer->scratch, state->shared, figure->first_cell + word, value);
}

static bool is_watched(const bk_seer *seer, const bk_figure *figure) {
    return seer->def.goal == BK_GOAL_EXIT && figure->actor == seer->watched.actor;
}

/* The state that it returns has the callee's frame. */
bk_state *bk_seer_call(bk_seer *seer, bk_visit *outer, bk_figure *self, uint32_t function,
                       bk_state *state, bk_cells arguments) {
    const bk_instruction *head = &seer->code->at[function];
    bk_visit visit = {.outer = outer, .self = self, .function = function, .depth = 1};
    if (outer) {
        visit.depth += outer->depth;
        visit.inside = outer->inside || outer->watched;
    }
    if (visit.depth > BK_MAX_CALL_DEPTH) return NULL;
    bk_state *callee = bk_new_state(seer, state->shared, function);
    for (uint32_t i = 0; i < BK_N_OF(head); i++)
        bk_set_cell(seer->scratch, callee->frame, 1 + head->b + i, bk_cell(arguments, i));
    bk_seer_follow(seer, &visit, callee, function + 1);
    return visit.result;
}

/* The caller's state after a call on the stack. */
static bk_state *come_back(bk_state *state, const bk_state *callee) {
    if (callee) state->shared = callee->shared;
    return callee ? state : NULL;
}

bk_state *bk_seer_deliver(bk_seer *seer, bk_visit *outer, bk_figure *to, bk_id message,
                          bk_state *state, bk_cells fields) {
    const bk_symbol *symbol = &seer->code->symbols[message];
    uint32_t handler = bk_method_in(seer->code, to->type, symbol->value);
    bk_bound *received = &to->messages[symbol->value];
    for (const bk_visit *visit = outer; handler && visit; visit = visit->outer) {
        if (visit->function != handler || visit->self != to) continue;
        if (!bk_is_single(to, state)) bk_seer_give_up(seer);
        return NULL;
    }
    if (handler) state = come_back(state, bk_seer_call(seer, outer, to, handler, state, fields));
    if (!state) return NULL;
    if (!received->used) *received = bk_new_bound(seer, symbol->words);
    bk_raise_bound(seer, received, fields);
    return state;
}

static bool may_be_gone(const bk_seer *seer, const bk_state *state, uint64_t handles) {
    bool gone = handles & 1;
    for (const bk_figure *figure; (figure = bk_next_figure(seer, &handles));)
        gone |= cell_of(state, figure, BK_FIGURE_DIED).high > 0;
    return gone;
}

static bk_state *invoke(bk_seer *seer, bk_visit *visit, bk_state *state, const bk_instruction *in,
                        bk_figure *figure) {
    bool direct = BK_OPCODE_OF(in) == BK_OP_INVOKE;
    uint32_t function = direct ? in->c : bk_method_in(seer->code, figure->type, in->c);
    if (!function) return NULL;
    uint32_t results = seer->code->at[function].b;
    bk_cells arguments =
        bk_seer_read_all(seer, visit->self, state, in->a, results, BK_N_OF(in) - results);
    bk_state *callee = bk_seer_call(seer, visit, figure, function, state, arguments);
    if (!come_back(state, callee)) return NULL;
    for (uint32_t i = 0; i < results; i++)
        bk_seer_write(seer, visit->self, state, in->a, i, bk_cell(callee->frame, 1 + i));
    return state;
}

static bool ends_watched_block(bk_seer *seer, const bk_visit *visit, const bk_figure *figure,
                               uint32_t track) {
    const bk_code *code = seer->code;
    uint32_t offset = code->tracks[code->types[figure->type].first_track + track].offset;
    if (!is_watched(seer, figure) || figure->actor + offset != seer->watched.root) return false;
    if (visit->inside || visit->watched) bk_seer_reach_goal(seer);
    return true;
}

/* Runs in which the watched block is cancelled are of no interest, so they end here. */
static bk_state *cancel(bk_seer *seer, bk_visit *visit, bk_state *state, bk_figure *figure,
                        uint32_t track) {
    bk_track_facts *facts = &figure->tracks[track];
    if (ends_watched_block(seer, visit, figure, track)) return NULL;
    bk_seer_raise(seer, &facts->cancelled);
    if (facts->has_defers) bk_seer_share(seer, state);
    for (bk_visit *running = visit; running; running = running->outer) {
        if (running->facts != facts) continue;
        bk_seer_unwind(seer, running, true);
        break;
    }
    return state;
}

static void add_thread(bk_seer *seer, bk_figure *figure, uint32_t track, uint32_t function,
                       bk_cells arguments) {
    bk_thread *thread = NULL;
    for (uint32_t i = 0; i < seer->threads.count && !thread; i++) {
        bk_thread *known = seer->threads.items[i];
        if (known->figure == figure && known->track == track && known->function == function)
            thread = known;
    }
    if (!thread) {
        thread = bk_take(seer->region, 1, sizeof *thread);
        *thread = (bk_thread){figure, track, function,
                              bk_new_bound(seer, BK_N_OF(&seer->code->at[function]))};
        BK_APPEND(seer->region, seer->threads) = thread;
    }
    bk_raise_bound(seer, &thread->arguments, arguments);
}

/* Code that ends its own track goes no further, but what it has written stays. */
static bk_state *unless_cut_off(bk_seer *seer, const bk_visit *visit, bk_state *state,
                                uint32_t track) {
    if (!state || visit->facts != &visit->self->tracks[track]) return state;
    bk_seer_share(seer, state);
    return NULL;
}

static bk_state *replace_track(bk_seer *seer, bk_visit *visit, bk_state *state,
                               const bk_instruction *in) {
    bk_figure *self = visit->self;
    if (in->b >= seer->code->types[self->type].track_count) return state;
    bk_cells arguments = bk_seer_read_all(seer, self, state, in->a, 0, BK_N_OF(in));
    /* The act that an actor is born with replaces nothing. */
    if (visit->function != seer->code->types[self->type].init || visit->self->actor)
        state = cancel(seer, visit, state, self, in->b);
    if (state && BK_OPCODE_OF(in) != BK_OP_STOP) add_thread(seer, self, in->b, in->c, arguments);
    return unless_cut_off(seer, visit, state, in->b);
}

static bk_state *despawn(bk_seer *seer, bk_visit *visit, bk_state *state, bk_figure *figure) {
    for (uint32_t i = 0; state && i < seer->code->types[figure->type].track_count; i++)
        state = cancel(seer, visit, state, figure, i);
    if (!state) return NULL;
    bk_interval count = bk_interval_cut(cell_of(state, figure, BK_FIGURE_COUNT), 1, INT32_MAX);
    if (bk_interval_is_empty(count)) return state;
    set_cell_of(seer, state, figure, BK_FIGURE_COUNT,
                bk_interval_of(count.low - 1, count.high - 1));
    set_cell_of(seer, state, figure, BK_FIGURE_DIED, bk_interval_one(1));
    return state;
}

/* Does something to each actor that a handle may stand for. */
static bk_state *reach_each(bk_seer *seer, bk_visit *visit, bk_state *state,
                            const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    bool calls = op == BK_OP_INVOKE || op == BK_OP_METHOD;
    uint64_t all =
        bk_seer_read(seer, visit->self, state, op == BK_OP_DESPAWN ? in->a : in->b, 0).small;
    bk_kinds kinds =
        op == BK_OP_INVOKE ? bk_kinds_at(seer->code, in->c) : (bk_kinds){0, seer->code->type_count};
    uint64_t handles = bk_living(seer, state, all, kinds);
    bk_state *after = !calls && may_be_gone(seer, state, all) ? bk_fork_state(seer, state) : NULL;
    for (bk_figure *figure; (figure = bk_next_figure(seer, &handles));) {
        bk_state *one = handles ? bk_fork_state(seer, state) : state;
        if (calls) {
            one = invoke(seer, visit, one, in, figure);
        } else if (op == BK_OP_DESPAWN) {
            one = despawn(seer, visit, one, figure);
        } else {
            bk_cells fields = bk_seer_read_all(seer, visit->self, one, in->a, 0, BK_N_OF(in));
            one = bk_seer_deliver(seer, visit, figure, in->c, one, fields);
        }
        after = bk_merge_states(seer, after, one);
    }
    return after;
}

static bk_figure *create(bk_seer *seer, bk_state *state, uint32_t type) {
    const bk_actor_type *kind = &seer->code->types[type];
    bk_figure *crowd = bk_crowd_of(seer, type);
    if (!crowd) return NULL;
    int32_t most = (int32_t)kind->capacity - 1;
    bk_interval count = bk_interval_cut(cell_of(state, crowd, BK_FIGURE_COUNT), 0, most);
    if (bk_interval_is_empty(count)) return NULL;
    set_cell_of(seer, state, crowd, BK_FIGURE_COUNT, bk_interval_of(count.low + 1, count.high + 1));
    set_cell_of(seer, state, crowd, BK_ACTOR_HANDLE, bk_interval_of_set(crowd->handles));
    uint32_t end = kind->track_count ? seer->code->tracks[kind->first_track].offset : kind->words;
    for (uint32_t word = BK_ACTOR_POS; word < end; word++)
        bk_seer_write(seer, crowd, state, BK_OPERAND(BK_SPACE_SELF, word), 0, bk_interval_one(0));
    return crowd;
}

bk_state *bk_seer_spawn_whole(bk_seer *seer, bk_visit *outer, uint32_t type, bk_state *state) {
    uint32_t init = seer->code->types[type].init;
    bk_figure *crowd = create(seer, state, type);
    if (!crowd) return NULL;
    return init ? come_back(state, bk_seer_call(seer, outer, crowd, init, state, (bk_cells){0}))
                : state;
}

static bk_state *spawn(bk_seer *seer, bk_visit *visit, bk_state *state, const bk_instruction *in) {
    bk_state *failed = BK_N_OF(in) == BK_SPAWN_OR_FAULT ? NULL : bk_fork_state(seer, state);
    if (failed) bk_seer_write(seer, visit->self, failed, in->a, 0, bk_interval_one(0));
    if (BK_N_OF(in) == BK_SPAWN_AS_HOST)
        state = bk_seer_spawn_whole(seer, visit, in->c, state);
    else if (!create(seer, state, in->c))
        state = NULL;
    if (state)
        bk_seer_write(seer, visit->self, state, in->a, 0,
                      bk_interval_of_set(seer->crowds[in->c].handles));
    return bk_merge_states(seer, state, failed);
}

/* A bullet moves and goes by itself, so its figure is always a crowd of any size, anywhere. */
static bk_state *fire_act(bk_seer *seer, bk_visit *visit, bk_state *state,
                          const bk_instruction *in) {
    const bk_bullet_type *bullets = bk_section_of(seer->code->image, BK_SECTION_BULLETS);
    bk_interval kind = bk_seer_read(seer, visit->self, state, in->b, 0);
    bk_figure *crowd =
        bk_interval_is_one(kind) ? bk_crowd_of(seer, bullets[kind.low].actor_type) : NULL;
    if (!crowd) {
        bk_seer_give_up(seer);
        return NULL;
    }
    bk_interval any_number = bk_interval_of(0, INT32_MAX);
    set_cell_of(seer, state, crowd, BK_FIGURE_COUNT, any_number);
    create(seer, state, crowd->type);
    set_cell_of(seer, state, crowd, BK_FIGURE_COUNT, any_number);
    set_cell_of(seer, state, crowd, BK_FIGURE_DIED, bk_interval_of(0, 1));
    for (uint32_t word = BK_ACTOR_BULLET; word < BK_ACTOR_HEADER; word++)
        set_cell_of(seer, state, crowd, word, bk_interval_any());
    add_thread(seer, crowd, 0, in->c,
               bk_seer_read_all(seer, visit->self, state, in->b, BK_SHOT_WORDS,
                                BK_N_OF(in) - BK_SHOT_WORDS));
    bk_seer_write(seer, visit->self, state, in->a, 0, bk_interval_any());
    bk_seer_write(seer, visit->self, state, in->a, 1, bk_interval_of_set(crowd->handles | 1));
    return state;
}

static bk_state *finish(bk_seer *seer, bk_visit *visit, bk_state *state, bk_id ending) {
    bk_goal goal = seer->def.goal;
    if (goal == BK_GOAL_ENDING || (goal == BK_GOAL_WON && ending == seer->code->won) ||
        (goal == BK_GOAL_EXIT && (visit->inside || visit->watched)))
        bk_seer_reach_goal(seer);
    if (goal != BK_GOAL_NONE) return NULL;
    /* With no goal, the question is what code may run, and now every defer does. */
    bk_seer_raise(seer, &seer->finishes);
    bk_seer_share(seer, state);
    for (bk_visit *running = visit; running; running = running->outer)
        bk_seer_unwind(seer, running, true);
    return NULL;
}

bk_state *bk_seer_perform(bk_seer *seer, bk_visit *visit, bk_state *state, uint32_t pc) {
    const bk_instruction *in = &seer->code->at[pc];
    visit->pc = pc;
    visit->frame = state->frame;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_SPAWN: return spawn(seer, visit, state, in);
    case BK_OP_FIRE_ACT: return fire_act(seer, visit, state, in);
    case BK_OP_FINISH: return finish(seer, visit, state, in->c);
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP: return replace_track(seer, visit, state, in);
    default: return reach_each(seer, visit, state, in);
    }
}
