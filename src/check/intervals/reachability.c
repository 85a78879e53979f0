/* Turns a world into intervals, and follows everything that may run until nothing grows. */
#include "check/intervals/interpreter.h"

#include <assert.h>

/* Past these, the world's actors join their type's summary actor. */
enum { MAX_SINGLE_ACTORS = 36, MAX_PASSES = 200 };

static uint32_t variable_words(const bk_code_facts *code, uint32_t type) {
    const bk_actor_type *kind = &code->types[type];
    return kind->track_count ? code->tracks[kind->first_track].offset : kind->words;
}

static void lay_out_actor(bk_interpreter *interp, bk_abstract_actor *abstract, uint32_t type) {
    abstract->type = type;
    abstract->first_word = interp->shared_words;
    interp->shared_words += variable_words(interp->code, type);
    BK_TAKE(interp->region, abstract->tracks, interp->code->types[type].track_count);
    BK_TAKE(interp->region, abstract->messages, interp->code->image->selectors);
}

/* A guide makes way for the host, so it has no part in what comes. */
static bool stays(const bk_interpreter *interp, uint32_t actor) {
    uint32_t type = bk_type_index_of(interp->runner->machine, actor);
    return !interp->runner->phase.guided || bk_realm_at(interp->code, type) != BK_REALM_BOT;
}

static void lay_out_actors(bk_interpreter *interp) {
    const bk_machine *m = interp->runner->machine;
    interp->shared_words = interp->code->image->global_words;
    interp->actor_count = 1;
    BK_TAKE(interp->region, interp->summaries, interp->code->type_count);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        if (!stays(interp, actor)) continue;
        bool minor = interp->actor_count >= MAX_SINGLE_ACTORS ||
                     bk_realm_at(interp->code, type) == BK_REALM_BULLET;
        if (interp->actor_count == BK_MAX_ABSTRACT_ACTORS ||
            (minor && actor != interp->watched.actor)) {
            bk_summary_actor_of(interp, type);
            continue;
        }
        bk_abstract_actor *abstract = bk_take(interp->region, 1, sizeof *abstract);
        lay_out_actor(interp, abstract, type);
        assert(interp->actor_count < BK_MAX_ABSTRACT_ACTORS);
        abstract->actor = actor;
        abstract->handles = (uint64_t)1 << interp->actor_count;
        interp->actors[interp->actor_count++] = abstract;
    }
    for (uint32_t type = 0; type < interp->code->type_count; type++)
        if (bk_realm_at(interp->code, type) != BK_REALM_LOOKS)
            lay_out_actor(interp, &interp->summaries[type], type);
}

static bk_abstract_actor *abstract_actor_of(const bk_interpreter *interp, uint32_t actor) {
    uint64_t handles = bk_seen_word(interp, interp->runner->machine->heap[actor], true).small;
    return bk_next_abstract_actor(interp, &handles);
}

static void add_to_variable(bk_interpreter *interp, bk_interval_array intervals, uint32_t index,
                            bk_interval value) {
    bk_set_interval(interp->region, intervals, index,
                    bk_interval_join(bk_interval_at(intervals, index), value));
}

static void see_words(bk_interpreter *interp, bk_interval_array intervals,
                      const bk_key_layout *layout, uint32_t first_word, uint32_t address) {
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = layout->words[i] >> 1;
        const bk_machine *m = interp->runner->machine;
        int32_t value = bk_laid_out_word(layout, i, m->heap + address, m->world->now);
        add_to_variable(interp, intervals, first_word + word,
                        bk_seen_word(interp, value, layout->words[i] & 1));
    }
}

static void see_actor(bk_interpreter *interp, bk_interval_array intervals, uint32_t actor) {
    const bk_abstract_actor *abstract = abstract_actor_of(interp, actor);
    uint32_t first = abstract->first_word;
    int32_t count = abstract->actor ? 0 : bk_interval_at(intervals, first + BK_ABSTRACT_COUNT).low;
    see_words(interp, intervals, &interp->runner->model->fields[abstract->type], first, actor);
    bk_set_interval(interp->region, intervals, first + BK_ACTOR_HANDLE,
                    bk_interval_of_set(abstract->handles));
    bk_set_interval(interp->region, intervals, first + BK_ABSTRACT_COUNT,
                    bk_interval_one(count + 1));
    bk_set_interval(interp->region, intervals, first + BK_ABSTRACT_DIED, bk_interval_one(0));
    if (bk_realm_at(interp->code, abstract->type) != BK_REALM_BULLET) return;
    bk_set_interval(interp->region, intervals, first + BK_ABSTRACT_COUNT,
                    bk_interval_of(0, INT32_MAX));
    for (uint32_t word = BK_ABSTRACT_DIED; word < BK_ACTOR_HEADER; word++)
        bk_set_interval(interp->region, intervals, first + word, bk_interval_any());
}

static void forget_params(bk_interpreter *interp, bk_interval_array intervals) {
    for (bk_id id = 1; id < interp->code->symbol_count; id++) {
        const bk_symbol *symbol = &interp->code->symbols[id];
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & (BK_IS_PARAM | BK_IS_SAVED))) continue;
        for (uint32_t i = 0; BK_SPACE_OF(symbol->value) == BK_SPACE_GLOBAL && i < symbol->words;
             i++)
            add_to_variable(interp, intervals, BK_OFFSET_OF(symbol->value) + i,
                            bk_any_word_of(interp, id, i));
    }
}

static bk_interval_array see_world(bk_interpreter *interp) {
    bk_interval_array intervals = bk_new_intervals(interp->region, interp->shared_words);
    see_words(interp, intervals, &interp->runner->model->globals, 0, 0);
    if (interp->def.any_params) forget_params(interp, intervals);
    for (uint32_t type = 0; type < interp->code->type_count; type++) {
        const bk_abstract_actor *summary = &interp->summaries[type];
        if (!summary->first_word) continue;
        add_to_variable(interp, intervals, summary->first_word + BK_ABSTRACT_COUNT,
                        bk_interval_one(0));
        add_to_variable(interp, intervals, summary->first_word + BK_ABSTRACT_DIED,
                        bk_interval_one(0));
    }
    BK_EACH_ACTOR(interp->runner->machine, actor) {
        if (stays(interp, actor)) see_actor(interp, intervals, actor);
    }
    return intervals;
}

/* A local is shared if a branch writes it, and a parent or another branch may read it meanwhile. */
static void find_shared_locals(bk_interpreter *interp, uint32_t pc) {
    uint32_t function = interp->code->function_of[pc], words = bk_frame_words_at(interp->code, pc);
    bk_words written = bk_written_at(interp->code, pc);
    for (uint32_t i = 0; BK_SPACE_OF(written.operand) == BK_SPACE_FRAME && i < written.count; i++) {
        uint32_t word = BK_OFFSET_OF(written.operand) + i;
        if (word >= words || !bk_bit(interp->slice->beside[pc], word)) continue;
        if (!interp->shared_locals[function]) {
            BK_TAKE(interp->region, interp->shared_locals[function], words / 64 + 1);
            interp->locals[function] = bk_new_bound(interp, words);
        }
        bk_set_bit(interp->shared_locals[function], word);
    }
}

static void study_code(bk_interpreter *interp) {
    const bk_code_facts *code = interp->code;
    const bk_program *program = code->program;
    BK_TAKE(interp->region, interp->loop_heads, code->count);
    BK_TAKE(interp->region, interp->groups_cut, code->count);
    BK_TAKE(interp->region, interp->wait_of, code->count);
    BK_TAKE(interp->region, interp->locals, program->function_count);
    BK_TAKE(interp->region, interp->shared_locals, program->function_count);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        const bk_instruction *in = &code->at[pc];
        if (BK_OPCODE_OF(in) == BK_OP_LOOP || BK_OPCODE_OF(in) == BK_OP_FOR)
            interp->loop_heads[interp->slice->next_needed[in->c]] = true;
        if (interp->slice->beside[pc]) find_shared_locals(interp, pc);
    }
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_span *span = &program->spans[i];

        for (uint32_t pc = span->first_pc; span->kind == BK_SPAN_WAIT && pc < span->end_pc; pc++)
            interp->wait_of[pc] = span->first_pc;
    }
}

static void share_if_any(bk_interpreter *interp, bk_abstract_state *state) {
    if (state && !interp->done) bk_interp_share(interp, state);
    bk_region_rewind(interp->scratch);
}

static bk_abstract_state *anywhere(bk_interpreter *interp) {
    return bk_new_state(interp, interp->common.intervals, 0);
}

static void begin_fight(bk_interpreter *interp, bk_interval_array world) {
    const bk_machine *m = interp->runner->machine;
    uint32_t start = m->world->started ? 0 : interp->code->image->start;
    uint32_t bot = interp->code->symbols[interp->host->bot].value;
    bk_abstract_state *state = bk_new_state(interp, world, 0);
    if (start)
        state = bk_interp_call(interp, NULL, &interp->nobody, start, state, (bk_interval_array){0});
    if (state && interp->host->bot && !m->pools[bot].live)
        state = bk_interp_spawn_whole(interp, NULL, bot, state);
    share_if_any(interp, state);
}

static void follow_world(bk_interpreter *interp) {
    const bk_machine *m = interp->runner->machine;
    BK_EACH_ACTOR(m, actor) {
        const bk_actor_type *type = bk_type_of(m, actor);
        for (uint32_t i = 0; stays(interp, actor) && i < type->track_count; i++) {
            uint32_t track = actor + interp->code->tracks[type->first_track + i].offset;
            bk_visit visit = {.self = abstract_actor_of(interp, actor)};
            visit.facts = &visit.self->tracks[i];
            bk_interp_resume(interp, &visit, track, track + BK_TRACK_WORDS);
            share_if_any(interp, visit.result);
        }
    }
}

static void follow_track_start(bk_interpreter *interp, const bk_track_start *track_start) {
    const bk_instruction *head = &interp->code->at[track_start->function];
    bk_visit visit = {.self = track_start->abstract,
                      .facts = &track_start->abstract->tracks[track_start->track]};
    bk_abstract_state *state =
        bk_new_state(interp, interp->common.intervals, track_start->function);
    for (uint32_t i = 0; i < BK_N_OF(head); i++)
        bk_set_interval(interp->scratch, state->frame, 1 + head->b + i,
                        bk_interval_at(track_start->arguments.intervals, i));
    bk_interp_follow(interp, &visit, state, track_start->function + 1);
    share_if_any(interp, visit.result);
}

static void follow_post(bk_interpreter *interp, bk_id message) {
    uint32_t words = interp->code->symbols[message].words;
    uint64_t handles =
        bk_living(interp, anywhere(interp), UINT64_MAX, bk_owners_of(interp->code, message));
    for (bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &handles));) {
        bk_interval_array fields = bk_new_intervals(interp->scratch, words);
        for (uint32_t i = 0; i < words; i++)
            bk_set_interval(interp->scratch, fields, i, bk_any_word_of(interp, message, i));
        share_if_any(interp,
                     bk_interp_deliver(interp, NULL, abstract, message, anywhere(interp), fields));
    }
}

/* These change nothing, but are code that may run. */
static void follow_conditions(bk_interpreter *interp) {
    const bk_program *program = interp->code->program;
    for (uint32_t i = 0; i <= program->winnable_count; i++) {
        uint32_t function = i ? program->winnable[i - 1] : interp->code->image->invariant;
        if (function)
            bk_interp_call(interp, NULL, &interp->nobody, function, anywhere(interp),
                           (bk_interval_array){0});
    }
}

/* Follows once everything that can run: the world's tracks, acts that may start, and the host. */
static void make_pass(bk_interpreter *interp, bk_interval_array world) {
    const bk_host_model *host = interp->host;
    interp->changed = false;
    interp->pass++;
    begin_fight(interp, world);
    if (!interp->common.used) return;
    follow_world(interp);
    for (uint32_t i = 0; i < interp->track_starts.count; i++)
        follow_track_start(interp, interp->track_starts.items[i]);
    for (uint32_t i = 0; i < host->posts.count; i++) follow_post(interp, host->posts.items[i]);
    for (uint32_t i = 0; i < host->hosted_acts.count; i++)
        follow_post(interp, host->hosted_acts.items[i].done);
    for (uint32_t i = 0; i < host->spawns.count; i++)
        share_if_any(interp,
                     bk_interp_spawn_whole(interp, NULL, host->spawns.items[i], anywhere(interp)));
    if (interp->def.goal == BK_GOAL_NONE) follow_conditions(interp);
}

/* What the slice skips is not followed, and so cannot be ruled out. */
static void admit_skipped(const bk_interpreter *interp) {
    const bk_code_facts *code = interp->code;
    for (uint32_t pc = 0; pc < code->count; pc++)
        interp->reachability.reachable[pc] |=
            !interp->slice->needed[pc] || bk_op_at(code, pc) == BK_OP_RETURN ||
            bk_op_at(code, pc) == BK_OP_END || !interp->slice->has_effect[code->function_of[pc]];
}

bk_reachability bk_find_reachability(bk_region *region, const bk_runner *runner,
                                     bk_reachability_def def) {
    assert(def.goal != BK_GOAL_EXIT || def.active_block < runner->active_blocks.count);
    const bk_model *model = runner->model;
    bk_interpreter interp = {.region = bk_subregion(region),
                             .runner = runner,
                             .code = model->code,
                             .slice = model->slice,
                             .host = model->host,
                             .def = def,
                             .reachability.decided = true};
    interp.scratch = bk_subregion(interp.region);
    BK_TAKE(region, interp.reachability.reachable, interp.code->count);
    BK_TAKE(region, interp.reachability.passed, interp.code->count);
    BK_TAKE(region, interp.reachability.interrupted, interp.code->count);
    if (def.goal == BK_GOAL_EXIT) interp.watched = runner->active_blocks.items[def.active_block];
    study_code(&interp);
    lay_out_actors(&interp);
    interp.common = bk_new_bound(&interp, interp.shared_words);
    bk_interval_array world = interp.done ? interp.common.intervals : see_world(&interp);
    for (interp.changed = true; interp.changed && !interp.done;) {
        make_pass(&interp, world);
        if (interp.pass == MAX_PASSES) bk_interp_give_up(&interp);
    }
    interp.reachability.followed =
        bk_take_copy(region, interp.reachability.reachable, interp.code->count, sizeof(bool));
    admit_skipped(&interp);
    bk_region_close(interp.region);
    return interp.reachability;
}

bool bk_rules_out(bk_region *region, const bk_runner *runner, bk_goal goal, uint32_t active_block) {
    bk_region *scratch = bk_subregion(region);
    bk_reachability reachability =
        bk_find_reachability(scratch, runner, (bk_reachability_def){goal, active_block, false});
    bk_region_close(scratch);
    return reachability.decided && !reachability.reaches_goal;
}
