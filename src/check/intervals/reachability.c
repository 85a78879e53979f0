/* Turns a world into intervals, and follows everything that may run until nothing grows. */
#include "check/intervals/interpreter.h"

#include <assert.h>

/* Past these, the world's actors join their type's summary actor. */
enum { MAX_SINGLE_ACTORS = 36, MAX_PASSES = 200 };

static uint32_t variable_words(const bk_code_facts *code, uint32_t type) {
    const bk_actor_type *kind = &code->types[type];
    return kind->track_count ? code->tracks[kind->first_track].offset : kind->words;
}

static void list_inputs(bk_interpreter *interp, bk_space space, uint32_t type, uint32_t first,
                        uint32_t words) {
    for (uint32_t word = 0; word < words; word++) {
        bk_id input = bk_input_at(interp->code, interp->host, space, type, word);
        if (!input) continue;
        uint32_t offset = word - BK_OFFSET_OF(interp->code->symbols[input].value);
        BK_APPEND(interp->region, interp->inputs) = (bk_input_word){first + word, input, offset};
    }
}

static uint32_t take_shared_words(bk_interpreter *interp, uint32_t count) {
    interp->shared_words += count;
    return interp->shared_words - count;
}

static void lay_out_actor(bk_interpreter *interp, bk_abstract_actor *abstract, uint32_t type) {
    abstract->type = type;
    abstract->words = variable_words(interp->code, type);
    abstract->first_word = take_shared_words(interp, abstract->words);
    bool may_be_many = !abstract->actor && interp->code->types[type].capacity > 1;
    abstract->first_in_hand =
        take_shared_words(interp, may_be_many ? abstract->words : BK_ACTOR_HEADER);
    list_inputs(interp, BK_SPACE_SELF, type, abstract->first_word, abstract->words);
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
    list_inputs(interp, BK_SPACE_GLOBAL, 0, 0, interp->shared_words);
    for (uint32_t type = 0; type < interp->code->type_count; type++)
        if (bk_realm_at(interp->code, type) != BK_REALM_LOOKS)
            lay_out_actor(interp, &interp->summaries[type], type);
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
        abstract->actor = actor;
        lay_out_actor(interp, abstract, type);
        assert(interp->actor_count < BK_MAX_ABSTRACT_ACTORS);
        abstract->handles = (uint64_t)1 << interp->actor_count;
        interp->actors[interp->actor_count++] = abstract;
    }
}

static bk_abstract_actor *abstract_actor_of(const bk_interpreter *interp, uint32_t actor) {
    uint64_t handles = bk_seen_word(interp, interp->runner->machine->heap[actor], true).set.small;
    return bk_next_abstract_actor(interp, &handles);
}

static void add_to_word(bk_interpreter *interp, bk_abstract_state *world, uint32_t index,
                        bk_abstract_word value) {
    bk_set_word(interp->scratch, world->shared, index,
                bk_join_words(bk_word_at(world->shared, index), &value));
}

static void see_words(bk_interpreter *interp, bk_abstract_state *world, const bk_key_layout *layout,
                      uint32_t first_word, uint32_t address) {
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = layout->words[i] >> 1;
        const bk_machine *m = interp->runner->machine;
        int32_t value = bk_laid_out_word(layout, i, m->heap + address, m->world->now);
        bk_abstract_word seen = bk_seen_word(interp, value, layout->words[i] & 1);
        if (!address || word >= BK_ACTOR_POS) add_to_word(interp, world, first_word + word, seen);
    }
}

/* A key leaves the inputs out. */
static void see_inputs(bk_interpreter *interp, bk_abstract_state *world, uint32_t first,
                       uint32_t words) {
    for (uint32_t i = 0; i < interp->inputs.count; i++) {
        const bk_input_word *input = &interp->inputs.items[i];
        if (input->index - first < words)
            add_to_word(interp, world, input->index,
                        bk_any_word_of(interp, input->input, input->word));
    }
}

static void see_nobody(bk_interpreter *interp, bk_abstract_state *world,
                       const bk_abstract_actor *abstract) {
    for (uint32_t word = 0; word < BK_ACTOR_POS; word++) {
        bk_set_header(interp, world, abstract, word, bk_interval_one(0));
        add_to_word(interp, world, abstract->first_in_hand + word, bk_word_in(bk_interval_one(0)));
    }
}

static void see_actor(bk_interpreter *interp, bk_abstract_state *world, uint32_t actor) {
    const bk_abstract_actor *abstract = abstract_actor_of(interp, actor);
    if (abstract->actor) see_nobody(interp, world, abstract);
    bk_interval count = bk_interval_one(bk_header_of(world, abstract, BK_ABSTRACT_COUNT).high + 1);
    see_words(interp, world, &interp->runner->model->fields[abstract->type], abstract->first_word,
              actor);
    see_inputs(interp, world, abstract->first_word, abstract->words);
    if (count.high > 1)
        bk_set_header(interp, world, abstract, BK_ABSTRACT_MANY, bk_interval_one(1));
    if (bk_realm_at(interp->code, abstract->type) == BK_REALM_BULLET) {
        interp->bullet_handles |= abstract->handles;
        count = bk_interval_of(0, count.high);
        bk_set_header(interp, world, abstract, BK_ABSTRACT_DIED, bk_interval_of(0, 1));
    }
    bk_set_header(interp, world, abstract, BK_ABSTRACT_COUNT, count);
}

static void forget_variables(bk_interpreter *interp, bk_abstract_state *world, uint32_t flags) {
    for (bk_id id = 1; id < interp->code->symbol_count; id++) {
        const bk_symbol *symbol = &interp->code->symbols[id];
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & flags)) continue;
        for (uint32_t i = 0; BK_SPACE_OF(symbol->value) == BK_SPACE_GLOBAL && i < symbol->words;
             i++)
            add_to_word(interp, world, BK_OFFSET_OF(symbol->value) + i,
                        bk_any_word_of(interp, id, i));
    }
}

static bk_abstract_state *see_world(bk_interpreter *interp) {
    bk_abstract_state *world =
        bk_new_state(interp, bk_new_words(interp->scratch, interp->shared_words));
    see_words(interp, world, &interp->runner->model->globals, 0, 0);
    see_inputs(interp, world, 0, interp->code->image->global_words);
    if (interp->def.any_params) forget_variables(interp, world, BK_IS_PARAM | BK_IS_SAVED);
    if (interp->def.for_proof && interp->host->saves.count)
        forget_variables(interp, world, BK_IS_SAVED);
    for (uint32_t type = 0; type < interp->code->type_count; type++)
        if (interp->summaries[type].words) see_nobody(interp, world, &interp->summaries[type]);
    BK_EACH_ACTOR(interp->runner->machine, actor) {
        if (stays(interp, actor)) see_actor(interp, world, actor);
    }
    return world;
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

/* The empty table comes first. */
static void list_tables(bk_interpreter *interp) {
    const bk_program *program = interp->code->program;
    interp->table_count = 1;
    for (uint32_t i = 0; i < program->table_count && interp->table_count < BK_MAX_KNOWN_TABLES; i++)
        if (!bk_constant_word(interp, program->tables[i]).tables)
            interp->tables[interp->table_count++] = program->tables[i];
}

static void study_code(bk_interpreter *interp) {
    const bk_code_facts *code = interp->code;
    const bk_program *program = code->program;
    BK_TAKE(interp->region, interp->loop_heads, code->count);
    BK_TAKE(interp->region, interp->steadiness, program->function_count);
    BK_TAKE(interp->region, interp->groups_cut, code->count);
    BK_TAKE(interp->region, interp->wait_of, code->count);
    BK_TAKE(interp->region, interp->locals, program->function_count);
    BK_TAKE(interp->region, interp->shared_locals, program->function_count);
    interp->deciders = bk_find_deciders(interp->region, code, interp->slice);
    list_tables(interp);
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

static void end_turn(bk_interpreter *interp, bk_abstract_state *state) {
    if (state && !interp->done) bk_interp_end_turn(interp, state);
    bk_region_rewind(interp->scratch);
}

static void end_track(bk_interpreter *interp, const bk_visit *visit) {
    for (uint32_t i = 0; i < visit->results.count && !interp->done; i++)
        bk_interp_end_turn(interp, visit->results.items[i]);
    bk_region_rewind(interp->scratch);
}

static bk_abstract_state *anywhere(bk_interpreter *interp) {
    return bk_new_state(interp, interp->common.words);
}

static bk_abstract_state *call_root(bk_interpreter *interp, uint32_t function,
                                    bk_abstract_state *state) {
    return function
               ? bk_interp_call(interp, NULL, &interp->nobody, bk_handle_in(1), function, state)
               : state;
}

static void begin_fight(bk_interpreter *interp) {
    const bk_machine *m = interp->runner->machine;
    uint32_t bot = interp->code->symbols[interp->host->bot].value;
    bk_abstract_state *state =
        call_root(interp, m->world->started ? 0 : interp->code->image->start, see_world(interp));
    if (state && interp->host->bot && (!m->pools[bot].live || interp->runner->phase.guided))
        state = bk_interp_spawn_whole(interp, NULL, bot, state, NULL);
    end_turn(interp, state);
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
            end_track(interp, &visit);
        }
    }
}

static void follow_track_start(bk_interpreter *interp, const bk_track_start *track_start) {
    const bk_instruction *head = &interp->code->at[track_start->function];
    bk_visit visit = {.self = track_start->abstract,
                      .facts = &track_start->abstract->tracks[track_start->track]};
    bk_abstract_state *state = bk_wake_state(interp, visit.self, track_start->function);
    for (uint32_t i = 0; state && i < BK_N_OF(head); i++)
        bk_set_local(interp, state, 1 + head->b + i,
                     bk_after_a_while(interp, state, *bk_word_at(track_start->arguments.words, i)));
    if (state) bk_interp_follow(interp, &visit, state, track_start->function + 1);
    end_track(interp, &visit);
}

static void follow_post(bk_interpreter *interp, bk_id message) {
    uint32_t words = interp->code->symbols[message].words;
    uint64_t handles =
        bk_living(interp, anywhere(interp), UINT64_MAX, bk_owners_of(interp->code, message));
    for (bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &handles));) {
        bk_abstract_words fields = bk_new_words(interp->scratch, words);
        for (uint32_t i = 0; i < words; i++)
            bk_set_word(interp->scratch, fields, i, bk_any_word_of(interp, message, i));
        end_turn(interp, bk_interp_deliver(interp, NULL, abstract, bk_handle_in(abstract->handles),
                                           message, anywhere(interp), fields));
    }
}

/* These change nothing, but are code that may run. */
static void follow_conditions(bk_interpreter *interp) {
    const bk_program *program = interp->code->program;
    call_root(interp, interp->code->image->invariant, anywhere(interp));
    interp->asks_winnable = true;
    for (uint32_t i = 0; i < program->winnable_count; i++)
        call_root(interp, program->winnable[i], anywhere(interp));
    interp->asks_winnable = false;
}

/* Only the last pass, in which nothing grows, says what each instruction may do. */
static void forget_effects(bk_interpreter *interp) {
    for (uint32_t pc = 0; interp->def.for_proof && pc < interp->code->count; pc++)
        interp->reachability.effects[pc] =
            (bk_instruction_effects){.operand = bk_interval_none(), .written = bk_interval_none()};
}

/* Follows once everything that can run: the world's tracks, acts that may start, and the host. */
static void make_pass(bk_interpreter *interp) {
    const bk_host_model *host = interp->host;
    interp->changed = false;
    interp->pass++;
    forget_effects(interp);
    begin_fight(interp);
    if (!interp->common.used) return;
    follow_world(interp);
    for (uint32_t i = 0; i < interp->track_starts.count; i++)
        follow_track_start(interp, interp->track_starts.items[i]);
    for (uint32_t i = 0; i < host->posts.count; i++) follow_post(interp, host->posts.items[i]);
    for (uint32_t i = 0; i < host->hosted_acts.count; i++)
        follow_post(interp, host->hosted_acts.items[i].done);
    for (uint32_t i = 0; i < host->spawns.count; i++)
        end_turn(interp, bk_interp_spawn_whole(interp, NULL, host->spawns.items[i],
                                               anywhere(interp), NULL));
    if (interp->def.goal == BK_GOAL_NONE) follow_conditions(interp);
}

static void count_actors(const bk_interpreter *interp) {
    const bk_abstract_state common = {.shared = interp->common.words};
    uint64_t all = interp->common.used ? UINT64_MAX : 0;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &all));) {
        uint32_t *most = &interp->reachability.most_alive[abstract->type];
        uint32_t capacity = interp->code->types[abstract->type].capacity;
        *most += (uint32_t)bk_header_of(&common, abstract, BK_ABSTRACT_COUNT).high;
        if (*most > capacity) *most = capacity;
    }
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
    BK_TAKE(region, interp.reachability.effects, def.for_proof ? interp.code->count : 0);
    BK_TAKE(region, interp.reachability.most_alive, interp.code->type_count);
    if (def.goal == BK_GOAL_EXIT) interp.watched = runner->active_blocks.items[def.active_block];
    if (bk_host_may_err(runner)) bk_interp_give_up(&interp);
    study_code(&interp);
    lay_out_actors(&interp);
    for (uint32_t kind = 0; kind < bk_bullet_kinds(&runner->fight); kind++)
        interp.has_bullets[kind] = bk_get_bullets(&runner->fight, kind).count > 0;
    interp.common = bk_new_bound(&interp, interp.shared_words);
    interp.finished = bk_new_bound(&interp, interp.shared_words);
    interp.cancelling = bk_new_bound(&interp, interp.shared_words);
    BK_TAKE(interp.region, interp.written_by_defers, interp.shared_words);
    interp.bound = &interp.common;
    for (interp.changed = true; interp.changed && !interp.done;) {
        make_pass(&interp);
        if (interp.pass == MAX_PASSES) bk_interp_give_up(&interp);
    }
    count_actors(&interp);
    interp.reachability.followed =
        bk_take_copy(region, interp.reachability.reachable, interp.code->count, sizeof(bool));
    admit_skipped(&interp);
    bk_region_close(interp.region);
    return interp.reachability;
}

bool bk_rules_out(bk_region *region, const bk_runner *runner, bk_goal goal, uint32_t active_block) {
    bk_region *scratch = bk_subregion(region);
    bk_reachability reachability = bk_find_reachability(
        scratch, runner, (bk_reachability_def){.goal = goal, .active_block = active_block});
    bk_region_close(scratch);
    return reachability.decided && !reachability.reaches_goal;
}
