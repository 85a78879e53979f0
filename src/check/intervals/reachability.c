/* Turns a world into intervals, and follows everything that may run until nothing grows. */
#include "check/intervals/interpreter.h"

/* Past these, the world's actors join their type's crowd. */
enum { MAX_OWN_FIGURES = 36, MAX_PASSES = 200 };

static uint32_t variable_words(const bk_code *code, uint32_t type) {
    const bk_actor_type *kind = &code->types[type];
    return kind->track_count ? code->tracks[kind->first_track].offset : kind->words;
}

static void lay_out_figure(bk_seer *seer, bk_figure *figure, uint32_t type) {
    figure->type = type;
    figure->first_cell = seer->cell_count;
    seer->cell_count += variable_words(seer->code, type);
    BK_TAKE(seer->region, figure->tracks, seer->code->types[type].track_count);
    BK_TAKE(seer->region, figure->messages, seer->code->image->selectors);
}

/* A guide makes way for the host, so it has no part in what comes. */
static bool stays(const bk_seer *seer, uint32_t actor) {
    uint32_t type = bk_type_index_of(seer->runner->machine, actor);
    return !seer->runner->phase.guided || bk_realm_at(seer->code, type) != BK_REALM_BOT;
}

static void lay_out_figures(bk_seer *seer) {
    const bk_machine *m = seer->runner->machine;
    seer->cell_count = seer->code->image->global_words;
    seer->figure_count = 1;
    BK_TAKE(seer->region, seer->crowds, seer->code->type_count);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        if (!stays(seer, actor)) continue;
        bool minor = seer->figure_count >= MAX_OWN_FIGURES ||
                     bk_realm_at(seer->code, type) == BK_REALM_BULLET;
        if (seer->figure_count == BK_MAX_FIGURES || (minor && actor != seer->watched.actor)) {
            bk_crowd_of(seer, type);
            continue;
        }
        bk_figure *figure = bk_take(seer->region, 1, sizeof *figure);
        lay_out_figure(seer, figure, type);
        figure->actor = actor;
        figure->handles = (uint64_t)1 << seer->figure_count;
        seer->figures[seer->figure_count++] = figure;
    }
    for (uint32_t type = 0; type < seer->code->type_count; type++)
        if (bk_realm_at(seer->code, type) != BK_REALM_LOOKS)
            lay_out_figure(seer, &seer->crowds[type], type);
}

static bk_figure *figure_of(const bk_seer *seer, uint32_t actor) {
    uint64_t handles = bk_seen_word(seer, seer->runner->machine->heap[actor], true).small;
    return bk_next_figure(seer, &handles);
}

static void add_to_cell(bk_seer *seer, bk_cells cells, uint32_t index, bk_interval value) {
    bk_set_cell(seer->region, cells, index, bk_interval_join(bk_cell(cells, index), value));
}

static void see_words(bk_seer *seer, bk_cells cells, const bk_layout *layout, uint32_t first_cell,
                      uint32_t address) {
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = layout->words[i] >> 1;
        int32_t value = seer->runner->machine->heap[address + word];
        add_to_cell(seer, cells, first_cell + word,
                    bk_seen_word(seer, value, layout->words[i] & 1));
    }
}

static void see_actor(bk_seer *seer, bk_cells cells, uint32_t actor) {
    const bk_figure *figure = figure_of(seer, actor);
    uint32_t first = figure->first_cell;
    int32_t count = figure->actor ? 0 : bk_cell(cells, first + BK_FIGURE_COUNT).low;
    see_words(seer, cells, &seer->runner->model->fields[figure->type], first, actor);
    bk_set_cell(seer->region, cells, first + BK_ACTOR_HANDLE, bk_interval_of_set(figure->handles));
    bk_set_cell(seer->region, cells, first + BK_FIGURE_COUNT, bk_interval_one(count + 1));
    bk_set_cell(seer->region, cells, first + BK_FIGURE_DIED, bk_interval_one(0));
    if (bk_realm_at(seer->code, figure->type) != BK_REALM_BULLET) return;
    bk_set_cell(seer->region, cells, first + BK_FIGURE_COUNT, bk_interval_of(0, INT32_MAX));
    for (uint32_t word = BK_FIGURE_DIED; word < BK_ACTOR_HEADER; word++)
        bk_set_cell(seer->region, cells, first + word, bk_interval_any());
}

static void forget_params(bk_seer *seer, bk_cells cells) {
    for (bk_id id = 1; id < seer->code->symbol_count; id++) {
        const bk_symbol *symbol = &seer->code->symbols[id];
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & (BK_IS_PARAM | BK_IS_SAVED))) continue;
        for (uint32_t i = 0; BK_SPACE_OF(symbol->value) == BK_SPACE_GLOBAL && i < symbol->words;
             i++)
            add_to_cell(seer, cells, BK_OFFSET_OF(symbol->value) + i, bk_any_word_of(seer, id, i));
    }
}

static bk_cells see_world(bk_seer *seer) {
    bk_cells cells = bk_new_cells(seer->region, seer->cell_count);
    see_words(seer, cells, &seer->runner->model->globals, 0, 0);
    if (seer->def.any_params) forget_params(seer, cells);
    for (uint32_t type = 0; type < seer->code->type_count; type++) {
        const bk_figure *crowd = &seer->crowds[type];
        if (!crowd->first_cell) continue;
        add_to_cell(seer, cells, crowd->first_cell + BK_FIGURE_COUNT, bk_interval_one(0));
        add_to_cell(seer, cells, crowd->first_cell + BK_FIGURE_DIED, bk_interval_one(0));
    }
    BK_EACH_ACTOR(seer->runner->machine, actor) {
        if (stays(seer, actor)) see_actor(seer, cells, actor);
    }
    return cells;
}

/* A local is shared if a branch writes it, and a parent or another branch may read it meanwhile. */
static void find_shared_locals(bk_seer *seer, uint32_t pc) {
    uint32_t function = seer->code->function_of[pc], words = bk_frame_words_at(seer->code, pc);
    bk_words written = bk_written_at(seer->code, pc);
    for (uint32_t i = 0; BK_SPACE_OF(written.operand) == BK_SPACE_FRAME && i < written.count; i++) {
        uint32_t word = BK_OFFSET_OF(written.operand) + i;
        if (word >= words || !bk_bit(seer->slice->beside[pc], word)) continue;
        if (!seer->shared_locals[function]) {
            BK_TAKE(seer->region, seer->shared_locals[function], words / 64 + 1);
            seer->locals[function] = bk_new_bound(seer, words);
        }
        bk_set_bit(seer->shared_locals[function], word);
    }
}

static void study_code(bk_seer *seer) {
    const bk_code *code = seer->code;
    const bk_program *program = code->program;
    BK_TAKE(seer->region, seer->loop_heads, code->count);
    BK_TAKE(seer->region, seer->groups_cut, code->count);
    BK_TAKE(seer->region, seer->wait_of, code->count);
    BK_TAKE(seer->region, seer->locals, program->function_count);
    BK_TAKE(seer->region, seer->shared_locals, program->function_count);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        const bk_instruction *in = &code->at[pc];
        if (BK_OPCODE_OF(in) == BK_OP_LOOP || BK_OPCODE_OF(in) == BK_OP_FOR)
            seer->loop_heads[seer->slice->next_needed[in->c]] = true;
        if (seer->slice->beside[pc]) find_shared_locals(seer, pc);
    }
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_span *span = &program->spans[i];

        for (uint32_t pc = span->first_pc; span->kind == BK_SPAN_WAIT && pc < span->end_pc; pc++)
            seer->wait_of[pc] = span->first_pc;
    }
}

static void share_if_any(bk_seer *seer, bk_state *state) {
    if (state && !seer->done) bk_seer_share(seer, state);
    bk_region_rewind(seer->scratch);
}

static bk_state *anywhere(bk_seer *seer) {
    return bk_new_state(seer, seer->common.cells, 0);
}

static void begin_fight(bk_seer *seer, bk_cells world) {
    const bk_machine *m = seer->runner->machine;
    uint32_t start = m->world->started ? 0 : seer->code->image->start;
    uint32_t bot = seer->code->symbols[seer->host->bot].value;
    bk_state *state = bk_new_state(seer, world, 0);
    if (start) state = bk_seer_call(seer, NULL, &seer->nobody, start, state, (bk_cells){0});
    if (state && seer->host->bot && !m->pools[bot].live)
        state = bk_seer_spawn_whole(seer, NULL, bot, state);
    share_if_any(seer, state);
}

static void follow_world(bk_seer *seer) {
    const bk_machine *m = seer->runner->machine;
    BK_EACH_ACTOR(m, actor) {
        const bk_actor_type *type = bk_type_of(m, actor);
        for (uint32_t i = 0; stays(seer, actor) && i < type->track_count; i++) {
            uint32_t track = actor + seer->code->tracks[type->first_track + i].offset;
            bk_visit visit = {.self = figure_of(seer, actor)};
            visit.facts = &visit.self->tracks[i];
            bk_seer_resume(seer, &visit, track, track + BK_TRACK_WORDS);
            share_if_any(seer, visit.result);
        }
    }
}

static void follow_thread(bk_seer *seer, const bk_thread *thread) {
    const bk_instruction *head = &seer->code->at[thread->function];
    bk_visit visit = {.self = thread->figure, .facts = &thread->figure->tracks[thread->track]};
    bk_state *state = bk_new_state(seer, seer->common.cells, thread->function);
    for (uint32_t i = 0; i < BK_N_OF(head); i++)
        bk_set_cell(seer->scratch, state->frame, 1 + head->b + i,
                    bk_cell(thread->arguments.cells, i));
    bk_seer_follow(seer, &visit, state, thread->function + 1);
    share_if_any(seer, visit.result);
}

static void follow_post(bk_seer *seer, bk_id message) {
    uint32_t words = seer->code->symbols[message].words;
    uint64_t handles =
        bk_living(seer, anywhere(seer), UINT64_MAX, bk_owners_of(seer->code, message));
    for (bk_figure *figure; (figure = bk_next_figure(seer, &handles));) {
        bk_cells fields = bk_new_cells(seer->scratch, words);
        for (uint32_t i = 0; i < words; i++)
            bk_set_cell(seer->scratch, fields, i, bk_any_word_of(seer, message, i));
        share_if_any(seer, bk_seer_deliver(seer, NULL, figure, message, anywhere(seer), fields));
    }
}

/* These change nothing, but are code that may run. */
static void follow_conditions(bk_seer *seer) {
    const bk_program *program = seer->code->program;
    for (uint32_t i = 0; i <= program->winnable_count; i++) {
        uint32_t function = i ? program->winnable[i - 1] : seer->code->image->invariant;
        if (function)
            bk_seer_call(seer, NULL, &seer->nobody, function, anywhere(seer), (bk_cells){0});
    }
}

static void make_pass(bk_seer *seer, bk_cells world) {
    const bk_host *host = seer->host;
    seer->changed = false;
    seer->pass++;
    begin_fight(seer, world);
    if (!seer->common.used) return;
    follow_world(seer);
    for (uint32_t i = 0; i < seer->threads.count; i++) follow_thread(seer, seer->threads.items[i]);
    for (uint32_t i = 0; i < host->posts.count; i++) follow_post(seer, host->posts.items[i]);
    for (uint32_t i = 0; i < host->spawns.count; i++)
        share_if_any(seer, bk_seer_spawn_whole(seer, NULL, host->spawns.items[i], anywhere(seer)));
    if (seer->def.goal == BK_GOAL_NONE) follow_conditions(seer);
}

/* What the slice skips is not followed, and so cannot be ruled out. */
static void admit_skipped(const bk_seer *seer) {
    const bk_code *code = seer->code;
    for (uint32_t pc = 0; pc < code->count; pc++)
        seer->outlook.reachable[pc] |=
            !seer->slice->needed[pc] || bk_op_at(code, pc) == BK_OP_RETURN ||
            bk_op_at(code, pc) == BK_OP_END || !seer->slice->has_effect[code->function_of[pc]];
}

bk_outlook bk_look_ahead(bk_region *region, const bk_runner *runner, bk_outlook_def def) {
    const bk_model *model = runner->model;
    bk_seer seer = {.region = bk_subregion(region),
                    .runner = runner,
                    .code = model->code,
                    .slice = model->slice,
                    .host = model->host,
                    .def = def,
                    .outlook.decided = true};
    seer.scratch = bk_subregion(seer.region);
    BK_TAKE(region, seer.outlook.reachable, seer.code->count);
    BK_TAKE(region, seer.outlook.passed, seer.code->count);
    BK_TAKE(region, seer.outlook.interrupted, seer.code->count);
    if (def.goal == BK_GOAL_EXIT) seer.watched = runner->instances.items[def.instance];
    study_code(&seer);
    lay_out_figures(&seer);
    seer.common = bk_new_bound(&seer, seer.cell_count);
    bk_cells world = seer.done ? seer.common.cells : see_world(&seer);
    for (seer.changed = true; seer.changed && !seer.done;) {
        make_pass(&seer, world);
        if (seer.pass == MAX_PASSES) bk_seer_give_up(&seer);
    }
    seer.outlook.followed =
        bk_take_copy(region, seer.outlook.reachable, seer.code->count, sizeof(bool));
    admit_skipped(&seer);
    bk_region_close(seer.region);
    return seer.outlook;
}

bool bk_rules_out(bk_region *region, const bk_runner *runner, bk_goal goal, uint32_t instance) {
    bk_region *scratch = bk_subregion(region);
    bk_outlook outlook = bk_look_ahead(scratch, runner, (bk_outlook_def){goal, instance, false});
    bk_region_close(scratch);
    return outlook.decided && !outlook.reaches_goal;
}
