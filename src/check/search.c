/* Threads take batches of worlds from one queue, and put the new worlds that they find at its end.
 * Only the keys and edges are kept of a world that has been expanded.
 */
#include "check/search.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_WORDS = 16 * 1024,
    EDGE_CHUNK_WORDS = 64 * 1024,
    RECENT_EDGES = 32,    /* an edge like one of these is dropped */
    MOVES_PER_LOOK = 512, /* at the clock and the other threads */
    JUDGING_BYTES = 16    /* for each world */
};

/* Worlds, each after its number; or the edges of worlds. */
typedef struct batch {
    struct batch *next;
    uint32_t start, used, size;
    uint32_t words[];
} batch;

typedef struct worker {
    bk_search *search;
    pthread_t thread;
    jmp_buf out_of_memory;
    bk_region *region;
    bk_runner *runner;
    bk_moves *moves;
    bk_store_writer writer;
    batch *input, *output, *edges;
    bk_numbers targets;
    BK_LIST(uint8_t) fates;
    uint32_t moves_made, states_found; /* since it last looked up */
    uint64_t expanded;
    bool partial;
} worker;

typedef struct bk_search_state {
    bk_region *region;
    bk_budget *budget;
    worker *workers[BK_MAX_JOBS];
    pthread_mutex_t lock;
    pthread_cond_t changed;
    batch *first, *last;
    uint32_t busy;
    _Atomic size_t bytes; /* of the batches */
    double deadline;
    _Atomic uint64_t states;
    atomic_bool halt, store_full;
} search_state;

static batch *new_batch(worker *w, uint32_t words) {
    batch *fresh = malloc(sizeof *fresh + words * sizeof *fresh->words);
    if (!fresh) longjmp(w->out_of_memory, 1);
    *fresh = (batch){.size = words};
    w->search->state->bytes += words * sizeof *fresh->words;
    return fresh;
}

static void free_batches(search_state *state, batch *first) {
    for (batch *next; first; first = next) {
        next = first->next;
        state->bytes -= first->size * sizeof *first->words;
        free(first);
    }
}

/* These three need the lock. */

static void enqueue(search_state *state, batch **taken, bool at_front) {
    batch *item = *taken;
    *taken = NULL;
    if (!item || item->start == item->used) {
        free_batches(state, item);
        return;
    }
    if (!state->first) {
        state->first = state->last = item;
    } else if (at_front) {
        item->next = state->first;
        state->first = item;
    } else {
        state->last = state->last->next = item;
    }
    pthread_cond_signal(&state->changed);
}

static void halt(search_state *state) {
    state->halt = true;
    pthread_cond_broadcast(&state->changed);
}

static void settle(bk_search *search, bk_search_status status, uint32_t faulty) {
    if (search->status == BK_SEARCH_PAUSED) {
        search->status = status;
        search->faulty = faulty;
    }
    halt(search->state);
}

static void stop_all(bk_search *search, bk_search_status status, uint32_t faulty) {
    pthread_mutex_lock(&search->state->lock);
    settle(search, status, faulty);
    pthread_mutex_unlock(&search->state->lock);
}

static bool take_batch(worker *w) {
    search_state *state = w->search->state;
    free_batches(state, w->input);
    w->input = NULL;
    pthread_mutex_lock(&state->lock);
    if (!state->first) enqueue(state, &w->output, false);
    state->busy--;
    while (!state->first && !state->halt) {
        if (state->busy)
            pthread_cond_wait(&state->changed, &state->lock);
        else
            settle(w->search, BK_SEARCH_DONE, 0);
    }
    state->busy++;
    if (!state->halt) {
        w->input = state->first;
        state->first = w->input->next;
        w->input->next = NULL;
    }
    pthread_mutex_unlock(&state->lock);
    return w->input != NULL;
}

static void keep_world(worker *w, uint32_t number) {
    search_state *state = w->search->state;
    uint32_t words = 1 + bk_saved_words(w->runner);
    if (w->output && w->output->size - w->output->used < words) {
        pthread_mutex_lock(&state->lock);
        enqueue(state, &w->output, false);
        pthread_mutex_unlock(&state->lock);
    }
    if (!w->output) w->output = new_batch(w, words > BATCH_WORDS ? words : BATCH_WORDS);
    uint32_t *place = w->output->words + w->output->used;
    bk_saved *saved = (bk_saved *)(void *)(place + 1);
    *place = number;
    bk_save_into(w->runner, saved);
    w->output->used += 1 + saved->words;
    w->states_found++;
}

/* The number of the runner's world; BK_NO_STATE if it cannot have one. */
static uint32_t number_world(worker *w) {
    bk_key key = bk_key_of(w->runner);
    if (!key.count) {
        w->runner->sampled = true;
        return BK_NO_STATE;
    }
    bool added = false;
    uint32_t number = bk_store_add(&w->search->store, &w->writer, key, &added);
    if (added) keep_world(w, number);
    if (number == BK_NO_STATE) {
        w->search->state->store_full = true;
        stop_all(w->search, BK_SEARCH_PAUSED, 0);
    }
    return number;
}

static void add_edge(worker *w, uint32_t target) {
    const bk_runner *runner = w->runner;
    uint32_t instances = runner->before.count, count = w->targets.count;
    for (uint32_t i = count > RECENT_EDGES ? count - RECENT_EDGES : 0; i < count; i++)
        if (w->targets.items[i] == target &&
            (!instances || !memcmp(w->fates.items + i * instances, runner->fates, instances)))
            return;
    BK_APPEND(w->region, w->targets) = target;
    for (uint32_t i = 0; i < instances; i++) BK_APPEND(w->region, w->fates) = runner->fates[i];
}

static uint32_t edge_words(uint32_t edges, uint32_t instances) {
    return BK_EDGES_HEADER + 1 + edges + (edges * instances + 3) / 4;
}

static void keep_edges(worker *w, uint32_t source, uint32_t facts) {
    uint32_t count = w->targets.count, words = edge_words(count, w->runner->before.count);
    if (!w->edges || w->edges->size - w->edges->used < words) {
        batch *fresh = new_batch(w, words > EDGE_CHUNK_WORDS ? words : EDGE_CHUNK_WORDS);
        fresh->next = w->edges;
        w->edges = fresh;
    }
    uint32_t *edges = w->edges->words + w->edges->used + BK_EDGES_HEADER;
    edges[BK_EDGES_SOURCE] = source;
    edges[BK_EDGES_FACTS] = facts;
    edges[0] = count;
    for (uint32_t i = 0; i < count; i++) edges[1 + i] = w->targets.items[i];
    if (w->fates.count) memcpy(edges + 1 + count, w->fates.items, w->fates.count);
    w->edges->used += words;
}

static size_t bytes_of(const bk_search *search) {
    return search->state->bytes + bk_store_bytes(&search->store) +
           (size_t)search->store.numbers * JUDGING_BYTES;
}

static void look_up(worker *w) {
    search_state *state = w->search->state;
    size_t most = state->budget->def->bytes;
    state->states += w->states_found;
    state->budget->states += w->states_found;
    w->moves_made = w->states_found = 0;
    if (w == state->workers[0]) bk_show_progress(state->budget);
    if (most && bytes_of(w->search) > most) stop_all(w->search, BK_SEARCH_FULL, 0);
    if (bk_must_stop(state->budget) || bk_seconds_spent(state->budget) > state->deadline)
        stop_all(w->search, BK_SEARCH_PAUSED, 0);
}

/* False if it has to be done again. */
static bool expand(worker *w, uint32_t source, const bk_saved *world) {
    search_state *state = w->search->state;
    w->targets.count = w->fates.count = 0;
    bk_begin_moves(w->moves, world);
    for (bk_move_result result; bk_next_move(w->moves, &result);) {
        if (result == BK_MOVE_FAULTED) {
            stop_all(w->search, BK_SEARCH_FOUND, source);
            return false;
        }
        uint32_t target = result == BK_MOVED      ? number_world(w)
                          : result == BK_MOVE_WON ? BK_NODE_WON
                                                  : BK_NODE_ENDED;
        if (target != BK_NO_STATE) add_edge(w, target);
        if (++w->moves_made >= MOVES_PER_LOOK) look_up(w);
        if (atomic_load_explicit(&state->halt, memory_order_relaxed)) return false;
    }
    if (bk_moves_hang(w->moves)) {
        stop_all(w->search, BK_SEARCH_FOUND, source);
        return false;
    }
    bool partial = bk_moves_are_partial(w->moves);
    uint32_t condition = bk_winnable_condition(w->moves, world);
    w->partial |= partial || bk_moves_are_partial(w->moves);
    keep_edges(w, source, bk_make_facts(partial, w->runner->before.count, condition));
    return true;
}

static void add_root(worker *w) {
    bk_load_world(w->runner, w->search->root);
    if (number_world(w) == BK_NO_STATE) stop_all(w->search, BK_SEARCH_FULL, 0);
}

static void expand_all(worker *w) {
    search_state *state = w->search->state;
    if (!w->moves) {
        w->runner = bk_new_runner(w->region, w->search->model, false);
        w->moves = bk_new_moves(w->runner);
        if (w == state->workers[0]) add_root(w);
    }
    while (take_batch(w)) {
        for (batch *input = w->input; input->start < input->used;) {
            const bk_saved *world =
                (const bk_saved *)(const void *)(input->words + input->start + 1);
            if (!expand(w, input->words[input->start], world)) return;
            input->start += 1 + world->words;
            w->expanded++;
        }
    }
}

static void *work(void *context) {
    worker *w = context;
    search_state *state = w->search->state;
    if (setjmp(w->out_of_memory) == 0)
        expand_all(w);
    else
        stop_all(w->search, BK_SEARCH_FULL, 0);
    pthread_mutex_lock(&state->lock);
    enqueue(state, &w->input, true);
    enqueue(state, &w->output, false);
    state->states += w->states_found;
    state->budget->states += w->states_found;
    w->search->expanded += w->expanded;
    w->expanded = w->states_found = 0;
    w->search->partial |= w->partial;
    w->search->walled |= w->runner && w->runner->walled;
    if (w->runner && w->runner->sampled_input) w->search->sampled_input = w->runner->sampled_input;
    pthread_mutex_unlock(&state->lock);
    return NULL;
}

static void run_workers(bk_search *search, uint32_t jobs) {
    search_state *state = search->state;
    for (uint32_t i = 0; i < jobs; i++) {
        if (state->workers[i]) continue;
        /* Its own region keeps it off the cache lines of the others. */
        bk_region *region = bk_subregion(state->region);
        worker *w = state->workers[i] = bk_take(region, 1, sizeof *w);
        w->search = search;
        w->region = region;
        region->out_of_memory = &w->out_of_memory;
    }
    state->halt = state->store_full = false;
    state->busy = 1;
    uint32_t started = 1;
    pthread_mutex_lock(&state->lock);
    for (; started < jobs; started++, state->busy++)
        if (pthread_create(&state->workers[started]->thread, NULL, work, state->workers[started]))
            break;
    pthread_mutex_unlock(&state->lock);
    work(state->workers[0]);
    while (--started) pthread_join(state->workers[started]->thread, NULL);
}

static bool grow_store(bk_search *search) {
    size_t most = search->state->budget->def->bytes;
    size_t slots = ((size_t)search->store.mask + 1) * sizeof *search->store.slots;
    return (!most || bytes_of(search) + 2 * slots <= most) && bk_store_grow(&search->store);
}

bk_search_status bk_run_search(bk_search *search, double seconds) {
    /* A small search is quicker on one thread, and then always finds the same fault first. */
    enum { SMALL = 20000 };
    search_state *state = search->state;
    state->deadline = bk_seconds_spent(state->budget) + seconds;
    while (search->status == BK_SEARCH_PAUSED) {
        run_workers(search, state->states < SMALL ? 1 : bk_jobs_of(state->budget));
        if (!state->store_full || search->status != BK_SEARCH_PAUSED) break;
        if (!grow_store(search)) search->status = BK_SEARCH_FULL;
    }
    search->states = state->states;
    return search->status;
}

static void close_search(void *owned) {
    bk_search *search = owned;
    search_state *state = search->state;
    free_batches(state, state->first);
    for (uint32_t i = 0; i < BK_MAX_JOBS && state->workers[i]; i++)
        free_batches(state, state->workers[i]->edges);
    bk_store_close(&search->store);
    pthread_cond_destroy(&state->changed);
    pthread_mutex_destroy(&state->lock);
}

bk_search *bk_open_search(bk_region *region, const bk_model *model, const bk_saved *root,
                          bk_budget *budget) {
    region = bk_subregion(region);
    bk_search *search = bk_take(region, 1, sizeof *search);
    search_state *state = search->state = bk_take(region, 1, sizeof *state);
    search->model = model;
    search->root = root;
    state->region = region;
    state->budget = budget;
    pthread_mutex_init(&state->lock, NULL);
    pthread_cond_init(&state->changed, NULL);
    region->release = close_search;
    region->owned = search;
    if (!bk_store_open(&search->store, BK_NODE_ROOT)) longjmp(*region->out_of_memory, 1);
    return search;
}

bk_graph bk_graph_of_search(bk_region *region, const bk_search *search) {
    bk_graph graph = {.count = search->store.numbers};
    BK_TAKE(region, graph.edges, graph.count);
    for (uint32_t i = 0; i < BK_MAX_JOBS && search->state->workers[i]; i++) {
        for (const batch *chunk = search->state->workers[i]->edges; chunk; chunk = chunk->next) {
            for (uint32_t at = 0; at < chunk->used;) {
                const uint32_t *edges = chunk->words + at + BK_EDGES_HEADER;
                graph.edges[edges[BK_EDGES_SOURCE]] = edges;
                at += edge_words(edges[0], bk_instances_at(edges));
            }
        }
    }
    return graph;
}
