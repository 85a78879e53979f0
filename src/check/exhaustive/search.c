/* Jobs take batches of worlds from one queue, and put the new worlds that they find at its end.
 * Only the key and the edges are kept of a world that has been expanded. A look-up in the set
 * misses the cache twice, so the results of moves wait in a short line while that memory is
 * fetched.
 */
#include "check/exhaustive/search.h"

#include "check/exhaustive/queue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_WORDS = 16 * 1024,
    BATCH_WORLDS = 256, /* or a narrow search of packed worlds would have too few to share out */
    EDGE_BATCH_WORDS = 64 * 1024,
    LINE_LENGTH = 64,
    RECENT_EDGES = 32,           /* an edge like one of these is dropped */
    MOVES_PER_LIMIT_CHECK = 256, /* at the clock and the memory */
    JUDGING_BYTES = 24,          /* for each world, at worst */
    RESTART_BYTES = 40           /* to keep one, and to judge it */
};

/* An entry in a worker's line: the result of a move; or, if it has an `input_end`, a mark that all
 * of a world's moves have been made. `facts` are the flags of search.h. */
typedef struct waiting {
    uint32_t node;                               /* the target if it is known, or the source */
    uint32_t hash, key, key_words, world, fates; /* places are in the worker's `held` */
    uint32_t slot;                               /* of the set, to look from */
    uint32_t facts, input_end;
    uint32_t spans; /* for a mark: the place of its world's active blocks */
    bool restarts;
} waiting;

typedef struct worker {
    bk_search *search;
    const bk_monitor *monitor; /* of the run in hand */
    jmp_buf out_of_memory;
    bk_region *region;
    bk_runner *runner;
    bk_moves *moves;
    bk_recipe_book *book;
    size_t book_bytes; /* that it has counted */
    uint64_t by_recipe;
    bk_state_set_writer writer;
    bk_world_batch *input, *output, *edges;
    waiting line[LINE_LENGTH];
    uint32_t line_length;
    bk_numbers held;
    /* The edges so far of the first world in the input. */
    bk_numbers targets;
    BK_LIST(uint8_t) fates;
    uint32_t active_blocks;
    BK_LIST(bk_restart) restarts;                /* that the search has not been told of */
    uint32_t moves_made, states_found, expanded; /* since it last looked up */
    bool partial;
} worker;

typedef struct bk_search_state {
    bk_region *region;
    bk_budget *budget;
    double deadline;
    worker *workers[BK_MAX_JOBS];
    bk_queue queue;
    _Atomic uint32_t faulty;
    _Atomic uint64_t states, expanded;
    _Atomic size_t book_bytes;
    atomic_bool set_full, memory_full;
} search_state;

/* Stops all workers. Returns false, for its caller to pass on. */
static bool halt(const worker *w, atomic_bool *reason) {
    if (reason) *reason = true;
    bk_halt_queue(&w->search->state->queue, w->monitor);
    return false;
}

static bk_world_batch *new_batch(worker *w, uint32_t words, uint32_t usual) {
    bk_world_batch *batch = bk_new_batch(&w->search->state->queue, words > usual ? words : usual);
    if (!batch) longjmp(w->out_of_memory, 1);
    return batch;
}

static bk_saved_world *held_world(const worker *w, uint32_t place) {
    return (bk_saved_world *)(void *)(w->held.items + place);
}

static void keep_world(worker *w, uint32_t number, const bk_saved_world *world) {
    uint32_t words = 1 + world->words;
    if (w->output && w->output->size - w->output->used < words)
        bk_enqueue(&w->search->state->queue, w->monitor, &w->output, false);
    uint32_t usual = words < BATCH_WORDS / BATCH_WORLDS ? words * BATCH_WORLDS : BATCH_WORDS;
    if (!w->output) w->output = new_batch(w, words, usual);
    w->output->words[w->output->used] = number;
    memcpy(w->output->words + w->output->used + 1, world, world->words * sizeof(uint32_t));
    w->output->used += words;
    w->states_found++;
}

static void add_edge(worker *w, uint32_t target, const uint8_t *fates) {
    uint32_t count = w->targets.count;
    for (uint32_t i = count > RECENT_EDGES ? count - RECENT_EDGES : 0; i < count; i++)
        if (w->targets.items[i] == target &&
            (!w->active_blocks ||
             !memcmp(w->fates.items + i * w->active_blocks, fates, w->active_blocks)))
            return;
    BK_APPEND(w->region, w->targets) = target;
    for (uint32_t i = 0; i < w->active_blocks; i++) BK_APPEND(w->region, w->fates) = fates[i];
}

static void add_restart(worker *w, uint32_t source, uint32_t target) {
    for (uint32_t i = w->restarts.count; i-- && w->restarts.count - i <= RECENT_EDGES;)
        if (w->restarts.items[i].from == source && w->restarts.items[i].to == target) return;
    BK_APPEND(w->region, w->restarts) = (bk_restart){source, target};
}

static void keep_edges(worker *w, uint32_t source, uint32_t facts, const uint32_t *spans) {
    uint32_t count = w->targets.count, blocks = facts >> BK_ACTIVE_BLOCKS_SHIFT;
    uint32_t words = 1 + count + blocks + (w->fates.count + 3) / 4;
    if (!w->edges || w->edges->size - w->edges->used < words) {
        bk_world_batch *fresh = new_batch(w, words, EDGE_BATCH_WORDS);
        fresh->next = w->edges;
        w->edges = fresh;
    }
    uint32_t *edges = w->edges->words + w->edges->used;
    assert(count < 1U << BK_DEGREE_BITS && !bk_degree(&facts));
    assert(source >= BK_NODE_ROOT && source < w->search->seen.numbers);
    edges[0] = count | facts;
    for (uint32_t i = 0; i < count; i++) edges[1 + i] = w->targets.items[i];
    for (uint32_t i = 0; i < blocks; i++) edges[1 + count + i] = spans ? spans[i] : UINT32_MAX;
    if (w->fates.count) memcpy(edges + 1 + count + blocks, w->fates.items, w->fates.count);
    w->edges->used += words;
    w->search->graph.edges[source] = edges;
    w->targets.count = w->fates.count = 0;
}

/* Takes one entry out of the line and into the graph. False if the set is full. */
static bool serve(worker *w, const waiting *next) {
    uint32_t node = next->node;
    if (next->input_end && w->input) {
        keep_edges(w, node, next->facts, w->held.items + next->spans);
        w->input->start = next->input_end;
        w->expanded++;
        return true;
    }
    if (next->key_words) {
        bk_key key = {w->held.items + next->key, next->key_words, next->hash};
        bool added = false;
        node = bk_state_set_add(&w->search->seen, &w->writer, key, next->slot, &added);
        if (node == BK_NO_STATE) return halt(w, &w->search->state->set_full);
        if (added) keep_world(w, node, held_world(w, next->world));
        if (next->restarts && w->input) add_restart(w, w->input->words[w->input->start], node);
        if (next->restarts) return true;
    }
    w->active_blocks = next->facts >> BK_ACTIVE_BLOCKS_SHIFT;
    add_edge(w, node, (const uint8_t *)(w->held.items + next->fates));
    return true;
}

/* False if the set is full. Fetches that are asked for together overlap, even in the TLB. */
static bool serve_line(worker *w) {
    const bk_state_set *seen = &w->search->seen;
    waiting *const end = w->line + w->line_length;
    bool served = true;
    for (waiting *next = w->line; next < end; next++)
        if (next->key_words) next->hash = bk_hash_key(w->held.items + next->key, next->key_words);
    for (const waiting *next = w->line; next < end; next++)
        if (next->key_words) bk_state_set_expect_slot(seen, next->hash);
    for (waiting *next = w->line; next < end; next++)
        if (next->key_words) next->slot = bk_state_set_expect_record(seen, next->hash);
    for (const waiting *next = w->line; next < end && served; next++) served = serve(w, next);
    w->line_length = w->held.count = 0;
    return served;
}

/* Adds the entry that has been filled in at the end of the line. */
static bool join_line(worker *w) {
    return ++w->line_length < LINE_LENGTH || serve_line(w);
}

/* Always leaves room for a packed world and a key to be written after what is held. */
static inline uint32_t hold(worker *w, uint32_t words) {
    BK_RESERVE(w->region, w->held,
               (size_t)w->held.count + words + BK_MOST_PACKED_WORDS + BK_MAX_KEY_WORDS);
    w->held.count += words;
    return w->held.count - words;
}

/* Fills in all of the line's next entry but its key and its world. */
static inline waiting *begin_entry(worker *w, bk_move_result result, const uint8_t *fates,
                                   uint32_t active_blocks) {
    waiting *next = &w->line[w->line_length];
    next->node = result == BK_MOVE_WON ? BK_NODE_WON : BK_NODE_ENDED;
    next->facts = active_blocks << BK_ACTIVE_BLOCKS_SHIFT;
    next->input_end = next->key_words = next->fates = 0;
    next->restarts = false;
    if (!active_blocks) return next;
    next->fates = hold(w, (active_blocks + 3) / 4);
    memcpy(w->held.items + next->fates, fates, active_blocks);
    return next;
}

static bool line_up_move(worker *w, bk_move_result result) {
    bk_runner *runner = w->runner;
    waiting *next = begin_entry(w, result, runner->fates, runner->before.count);
    next->restarts = runner->restarted;
    if (result == BK_MOVE_ENDED && bk_has_lost_with_saves(runner)) next->node = BK_NODE_LOST;
    if (result == BK_MOVED) {
        uint32_t words = bk_write_key(runner, w->held.items + w->held.count);
        runner->sampled |= !words;
        if (!words) return true;
        next->key_words = words;
        next->key = hold(w, words + bk_saved_words(runner));
        next->world = next->key + words;
        bk_save_into(runner, held_world(w, next->world));
    }
    return join_line(w);
}

static bool line_up_outcome(worker *w, const bk_recipe_outcome *outcome, uint32_t active_blocks) {
    waiting *next = begin_entry(w, outcome->result, outcome->fates, active_blocks);
    if (outcome->result == BK_MOVED) {
        bk_saved_world *packed = held_world(w, next->world = w->held.count);
        const int32_t *values = bk_pack_world(outcome, packed);
        next->key = next->world + packed->words;
        next->key_words =
            bk_fill_outline(&outcome->recipe->outline, values, w->held.items + next->key);
        hold(w, packed->words + next->key_words);
    }
    return join_line(w);
}

static size_t bytes_of(const bk_search *search) {
    return search->state->queue.bytes + search->state->book_bytes +
           bk_state_set_bytes(&search->seen) + (size_t)search->seen.numbers * JUDGING_BYTES +
           (size_t)search->restarts.count * RESTART_BYTES;
}

static void count_work(worker *w) {
    search_state *state = w->search->state;
    state->states += w->states_found;
    state->budget->states += w->states_found;
    state->expanded += w->expanded;
    size_t book_bytes = w->book ? bk_recipe_book_bytes(w->book) : 0;
    if (book_bytes != w->book_bytes) state->book_bytes += book_bytes - w->book_bytes;
    w->book_bytes = book_bytes;
    w->moves_made = w->states_found = w->expanded = 0;
}

static void check_limits(worker *w) {
    search_state *state = w->search->state;
    size_t most = state->budget->def->bytes;
    count_work(w);
    double seconds = bk_seconds_spent(state->budget);
    if (w == state->workers[0]) bk_show_progress(state->budget, seconds);
    if (most && bytes_of(w->search) > most) halt(w, &state->memory_full);
    if (bk_must_stop(state->budget) || seconds > state->deadline) halt(w, NULL);
}

static bool find_faulty(worker *w, uint32_t source) {
    uint32_t none = 0;
    atomic_compare_exchange_strong(&w->search->state->faulty, &none, source);
    return halt(w, NULL);
}

/* These return false if the search has halted. */

static bool count_move(worker *w) {
    if (++w->moves_made == MOVES_PER_LIMIT_CHECK) check_limits(w);
    return !atomic_load_explicit(&w->search->state->queue.halted, memory_order_relaxed);
}

/* `mark` is given the world's active blocks. */
static bool move_on_vm(worker *w, const bk_saved_world *world, waiting *mark) {
    bk_begin_moves(w->moves, world);
    for (bk_move_result result; bk_next_move(w->moves, &result);) {
        if (result == BK_MOVE_FAULTED) return find_faulty(w, mark->node);
        if (!line_up_move(w, result) || !count_move(w)) return false;
    }
    if (w->runner->left_model) return halt(w, NULL);
    if (bk_moves_hang(w->moves)) return find_faulty(w, mark->node);
    const bk_active_blocks *active = &w->runner->before;
    mark->facts = active->count << BK_ACTIVE_BLOCKS_SHIFT;
    mark->spans = hold(w, active->count);
    for (uint32_t i = 0; i < active->count; i++)
        w->held.items[mark->spans + i] = active->items[i].span;
    if (bk_moves_are_partial(w->moves)) mark->facts |= BK_WORLD_IS_OPEN;
    w->partial |= bk_moves_are_partial(w->moves);
    return true;
}

static bool move_by_recipe(worker *w, const bk_known_moves *known, waiting *mark) {
    const bk_numbers *spans = &known->spans;
    for (uint32_t i = 0; i < known->count; i++)
        if (!line_up_outcome(w, known->outcomes[i], spans->count) || !count_move(w)) return false;
    mark->facts = spans->count << BK_ACTIVE_BLOCKS_SHIFT;
    mark->spans = hold(w, spans->count);
    for (uint32_t i = 0; i < spans->count; i++) w->held.items[mark->spans + i] = spans->items[i];
    w->by_recipe++;
    return true;
}

static bool expand(worker *w, uint32_t source, const bk_saved_world *world, uint32_t input_end) {
    waiting mark = {.node = source, .input_end = input_end};
    bool has_conditions = w->search->model->code->program->winnable_count;
    const bk_known_moves *known = bk_follow_recipe(w->book, world);
    if (!known || has_conditions) world = bk_unpack_world(w->book, world);
    if (!(known ? move_by_recipe(w, known, &mark) : move_on_vm(w, world, &mark))) return false;
    if (world->phase.delays) mark.facts |= BK_WORLD_DELAYS;
    if (has_conditions) {
        bk_begin_moves(w->moves, world);
        if (bk_winnable_condition(w->moves, world)) mark.facts |= BK_WORLD_MUST_BE_WINNABLE;
        w->partial |= bk_moves_are_partial(w->moves);
    }
    w->line[w->line_length] = mark;
    return join_line(w);
}

static bool expand_input(worker *w) {
    const bk_world_batch *input = w->input;
    bool going = true;
    for (uint32_t at = input->start; at < input->used && going;) {
        const bk_saved_world *world = (const bk_saved_world *)(const void *)(input->words + at + 1);
        going = expand(w, input->words[at], world, at + 1 + world->words);
        at += 1 + world->words;
    }
    going &= serve_line(w);
    /* The worlds that it has found must be within reach, even if this one is not taken up again. */
    if (w->targets.count)
        keep_edges(w, input->words[input->start],
                   BK_WORLD_IS_OPEN | w->active_blocks << BK_ACTIVE_BLOCKS_SHIFT, NULL);
    return going;
}

static void add_root(worker *w) {
    bk_load_world(w->runner, w->search->root);
    line_up_move(w, BK_MOVED);
    serve_line(w);
    if (!w->targets.count) halt(w, &w->search->state->memory_full);
    w->targets.count = 0;
}

static void expand_all(worker *w) {
    search_state *state = w->search->state;
    if (!w->moves) {
        w->runner = bk_new_runner(w->region, w->search->model, false);
        w->book = bk_new_recipe_book(w->region, w->search->model, w->search->recipe_use);
        w->moves = bk_new_moves(w->runner);
        hold(w, 0);
        if (w == state->workers[0]) add_root(w);
    }
    while ((w->input = bk_dequeue(&state->queue, w->monitor, &w->output)) && expand_input(w))
        bk_free_batches(&state->queue, w->input);
}

static void work(void *argument, uint32_t index, const bk_monitor *monitor) {
    search_state *state = argument;
    worker *w = state->workers[index];
    w->monitor = monitor;
    bk_join_queue(&state->queue, monitor);
    if (setjmp(w->out_of_memory) == 0)
        expand_all(w);
    else
        halt(w, &state->memory_full);
    bk_enqueue(&state->queue, w->monitor, &w->input, true);
    bk_enqueue(&state->queue, w->monitor, &w->output, false);
    count_work(w);
}

static worker *worker_at(bk_search *search, uint32_t index) {
    search_state *state = search->state;
    if (state->workers[index]) return state->workers[index];
    /* Its own region keeps it off the cache lines of the others. */
    bk_region *region = bk_subregion(state->region);
    worker *w = bk_take(region, 1, sizeof *w);
    w->search = search;
    w->region = region;
    region->out_of_memory = &w->out_of_memory;
    return state->workers[index] = w;
}

static void run_workers(bk_search *search, uint32_t jobs) {
    search_state *state = search->state;
    assert(jobs >= 1 && jobs <= BK_MAX_JOBS);
    for (uint32_t i = 0; i < jobs; i++) worker_at(search, i);
    state->queue.halted = state->set_full = false;
    state->queue.busy = 0;
    bk_run_jobs(&state->budget->platform, jobs, work, state);
    for (uint32_t i = 0; i < jobs; i++) {
        worker *w = state->workers[i];
        for (uint32_t k = 0; k < w->restarts.count; k++)
            BK_APPEND(state->region, search->restarts) = w->restarts.items[k];
        w->restarts.count = 0;
        search->partial |= w->partial;
        search->by_recipe += w->by_recipe;
        w->by_recipe = 0;
        search->left_model |= w->runner && w->runner->left_model;
        search->rerolls |= w->runner && w->runner->rerolled;
        if (w->runner && w->runner->sampled_input) search->sampled_input = w->runner->sampled_input;
        if (w->runner && w->runner->instant_call) search->instant_call = w->runner->instant_call;
    }
}

/* Gives the graph room for every number that the set may hand out. */
static bool fit_graph(bk_search *search) {
    const uint32_t **edges = calloc(bk_state_set_room(&search->seen), sizeof *edges);
    if (!edges) return false;
    if (search->graph.edges)
        memcpy(edges, search->graph.edges, search->seen.numbers * sizeof *edges);
    free(search->graph.edges);
    search->graph.edges = edges;
    return true;
}

static bool grow(bk_search *search) {
    size_t most = search->state->budget->def->bytes;
    size_t slots = ((size_t)search->seen.mask + 1) * sizeof *search->seen.slots;
    return (!most || bytes_of(search) + 2 * slots <= most) &&
           bk_state_set_grow(&search->seen, search->state->budget) && fit_graph(search);
}

bk_search_status bk_run_search(bk_search *search, double seconds) {
    /* A small search is quicker on one thread, and then always finds the same fault first. */
    enum { SMALL = 20000 };
    search_state *state = search->state;
    state->deadline = bk_seconds_spent(state->budget) + seconds;
    while (search->status == BK_SEARCH_PAUSED) {
        run_workers(search, state->states < SMALL ? 1 : bk_jobs_of(state->budget));
        if (state->faulty)
            search->status = BK_SEARCH_FOUND;
        else if (state->memory_full || (state->set_full && !grow(search)))
            search->status = BK_SEARCH_FULL;
        else if (state->queue.drained)
            search->status = BK_SEARCH_DONE;
        if (!state->set_full) break;
    }
    search->faulty = state->faulty;
    search->states = state->states;
    search->expanded = state->expanded;
    search->graph.count = search->seen.numbers;
    return search->status;
}

static void close_search(void *owned) {
    bk_search *search = owned;
    search_state *state = search->state;
    for (uint32_t i = 0; i < BK_MAX_JOBS && state->workers[i]; i++)
        bk_free_batches(&state->queue, state->workers[i]->edges);
    bk_close_queue(&state->queue);
    bk_state_set_close(&search->seen);
    free(search->graph.edges);
}

bk_search *bk_open_search(bk_region *region, const bk_model *model, const bk_saved_world *root,
                          bk_budget *budget) {
    region = bk_subregion(region);
    bk_search *search = bk_take(region, 1, sizeof *search);
    search_state *state = search->state = bk_take(region, 1, sizeof *state);
    search->model = model;
    search->root = root;
    search->graph.budget = budget;
    state->region = region;
    state->budget = budget;
    region->release = close_search;
    region->owned = search;
    if (!bk_state_set_open(&search->seen, BK_NODE_ROOT) || !fit_graph(search))
        longjmp(*region->out_of_memory, 1);
    return search;
}
