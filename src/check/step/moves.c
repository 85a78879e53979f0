/* Moves are counted through like an odometer: each is run afresh with the choices of the last, but
 * for the last choice that has another option. A draw that is made over and over would make that
 * endless, so it is a node of a small graph, keyed by all that the machine holds at that moment.
 */
#include "check/step/moves.h"

#include "check/support/graph.h"

#include <assert.h>
#include <string.h>

enum { MAX_RUNS = 1 << 17, KEYED_DEPTH = 6, BUCKETS = 4096, SAMPLES = 4, MAX_NODE_BYTES = 1 << 26 };

typedef struct draw_node {
    bk_key key;
    uint32_t budget;  /* that was left on coming to it */
    uint32_t next;    /* in its bucket, plus 1 */
    bk_numbers edges; /* as a graph wants them */
    bk_tape choices;  /* that first led to it */
    bool ends;        /* a run went straight from it to the end of the move */
} draw_node;

struct bk_moves {
    bk_runner *runner;
    const bk_saved_world *from;
    uint32_t runs;
    bool partial;
    bool abandoned;    /* the last run came to a draw that another had tried */
    bk_region *region; /* of the nodes */
    BK_LIST(draw_node) nodes;
    uint32_t *buckets;
    bk_numbers words; /* of the key in hand */
};

static void tape_choices(bk_region *region, bk_tape *tape, const bk_runner *runner,
                         uint32_t count) {
    BK_APPEND(region, *tape) = count;
    for (uint32_t i = 0; i < count; i++) BK_APPEND(region, *tape) = runner->choices.items[i].value;
}

void bk_tape_move(bk_region *region, bk_tape *tape, const bk_runner *runner) {
    tape_choices(region, tape, runner, runner->choices.count);
}

uint32_t bk_load_move(bk_runner *runner, const bk_tape *tape, uint32_t place) {
    assert(place < tape->count && tape->items[place] < tape->count - place);
    runner->choices.count = 0;
    for (uint32_t count = tape->items[place++]; count; count--)
        BK_APPEND(runner->region, runner->choices) = (bk_choice){.value = tape->items[place++]};
    return place;
}

static void add_words(bk_moves *moves, const void *words, size_t count) {
    BK_RESERVE(moves->runner->region, moves->words, moves->words.count + count);
    if (count) memcpy(moves->words.items + moves->words.count, words, count * sizeof(uint32_t));
    moves->words.count += (uint32_t)count;
}

/* What is to follow a cancelled track's defers, such as the act that replaces it, is known only to
 * the C code that runs them. It is the same for runs that chose alike until those defers began. */
static void add_cause_of_cleanup(bk_moves *moves) {
    const bk_runner *runner = moves->runner;
    BK_APPEND(runner->region, moves->words) = runner->cleanup_began;
    for (uint32_t i = 0; i < runner->cleanup_began; i++)
        BK_APPEND(runner->region, moves->words) = runner->choices.items[i].value;
}

/* Makes a key of the machine in the middle of a frame. The random streams are left out, since the
 * draws are chosen; and so is the budget, which find_node looks at. */
static void key_moment(bk_moves *moves) {
    bk_runner *runner = moves->runner;
    bk_machine *m = runner->machine;
    bool cleans_up = false;
    moves->words.count = 0;
    for (const bk_activation *running = m->running; running; running = running->outer) {
        uint32_t words[] = {running->self, running->track, running->function, running->cancelled,
                            running->release_self};
        add_words(moves, words, sizeof words / sizeof *words);
        cleans_up |= running->function == BK_CLEANUP;
    }
    if (cleans_up) add_cause_of_cleanup(moves);
    uint32_t words[] = {m->pc,
                        m->lane,
                        m->lane_cursor,
                        m->turn && m->woke_itself,
                        runner->guide_calls,
                        runner->inputs_set.count};
    add_words(moves, words, sizeof words / sizeof *words);
    add_words(moves, runner->inputs_set.items, runner->inputs_set.count);
    for (uint32_t i = 0; i < runner->active_blocks.count; i++)
        BK_APPEND(runner->region, moves->words) = runner->fates[i];
    add_words(moves, m->heap + m->image->stack, m->stack_top - m->image->stack);

    bool busy = m->busy;
    m->busy = false;
    BK_RESERVE(runner->region, moves->words, moves->words.count + bk_saved_words(runner));
    bk_saved_world *saved = (bk_saved_world *)(void *)(moves->words.items + moves->words.count);
    bk_save_into(runner, saved);
    m->busy = busy;
    memset(saved->world + ((int32_t *)m->streams - (int32_t *)m->world), 0,
           m->image->streams * BK_STREAM_WORDS * sizeof *m->streams);
    moves->words.count += saved->words;
}

/* Whether the run in hand came to a node before its latest draw. */
static bool has_passed(const bk_runner *runner, uint32_t node) {
    for (uint32_t i = 0; i + 1 < runner->chosen; i++)
        if (runner->choices.items[i].node == node) return true;
    return false;
}

/* Whether the runs from a node stand for those of the run in hand, which has its key. They do not
 * if this one has much less budget left, unless it has come round to its own node: that is a
 * reroll, which a hang is judged by. */
static bool stands_for_run(const bk_moves *moves, uint32_t node) {
    const bk_runner *runner = moves->runner;
    uint64_t budget = (uint64_t)runner->machine->budget + runner->model->budget_slack;
    if (moves->nodes.items[node - 1].budget <= budget) return true;
    return has_passed(runner, node);
}

/* The node of the key in hand, plus 1. */
static uint32_t find_node(bk_moves *moves, bool *added) {
    bk_key key = {moves->words.items, moves->words.count, 0};
    key.hash = bk_hash_key(key.words, key.count);
    if (!moves->buckets) BK_TAKE(moves->region, moves->buckets, BUCKETS);
    uint32_t *bucket = &moves->buckets[key.hash % BUCKETS];
    for (uint32_t node = *bucket; node; node = moves->nodes.items[node - 1].next) {
        bk_key known = moves->nodes.items[node - 1].key;
        if (known.hash == key.hash && known.count == key.count &&
            memcmp(known.words, key.words, key.count * sizeof *key.words) == 0 &&
            stands_for_run(moves, node))
            return node;
    }
    key.words = bk_take_copy(moves->region, key.words, key.count, sizeof *key.words);
    draw_node node = {.key = key, .budget = moves->runner->machine->budget, .next = *bucket};
    BK_APPEND(moves->region, node.edges) = 0;
    tape_choices(moves->region, &node.choices, moves->runner, moves->runner->chosen - 1);
    BK_APPEND(moves->region, moves->nodes) = node;
    *added = true;
    return *bucket = moves->nodes.count;
}

/* The last node that this run has passed, among its first `count` choices. */
static draw_node *latest_node(const bk_moves *moves, uint32_t count) {
    while (moves->nodes.count && count--) {
        uint32_t node = moves->runner->choices.items[count].node;
        if (node) return &moves->nodes.items[node - 1];
    }
    return NULL;
}

static bool is_worth_keying(const bk_runner *runner, const bk_choice *choice) {
    for (const bk_choice *each = runner->choices.items; each < choice; each++)
        if (each->site == choice->site) return true;
    return runner->chosen > KEYED_DEPTH;
}

/* Abandons a run that comes to a draw in the same state as an earlier run did: that one has all the
 * same moves ahead of it. */
static uint32_t choose(void *context, bk_choice_kind kind, bk_choice *choice, uint32_t natural) {
    (void)natural;
    bk_moves *moves = context;
    bk_runner *runner = moves->runner;
    if (kind != BK_CHOOSE_DRAW || !is_worth_keying(runner, choice)) return 0;
    key_moment(moves);
    bool added = false;
    uint32_t node = find_node(moves, &added);
    draw_node *before = latest_node(moves, runner->chosen - 1);
    if (before) {
        BK_APPEND(moves->region, before->edges) = node - 1;
        before->edges.items[0]++;
    }
    if (added) {
        choice->node = node;
    } else {
        choice->last = 0;
        moves->abandoned = true;
        runner->rerolled |= has_passed(runner, node);
        bk_raise(runner->machine, BK_FAULT_ASSUMPTION, 0);
    }
    return 0;
}

bk_moves *bk_new_moves(bk_runner *runner) {
    bk_moves *moves = bk_take(runner->region, 1, sizeof *moves);
    moves->runner = runner;
    moves->region = bk_subregion(runner->region);
    bk_drive(runner, (bk_driver){.context = moves, .choose = choose});
    return moves;
}

void bk_begin_moves(bk_moves *moves, const bk_saved_world *from) {
    if (moves->buckets) {
        bk_region_rewind(moves->region);
        moves->buckets = NULL;
        memset(&moves->nodes, 0, sizeof moves->nodes);
    }
    moves->from = from;
    moves->runs = 0;
    moves->partial = moves->runner->sampled = false;
    moves->runner->choices.count = 0;
}

bool bk_turn_odometer(bk_runner *runner) {
    for (; runner->choices.count; runner->choices.count--) {
        bk_choice *choice = &runner->choices.items[runner->choices.count - 1];
        if (choice->value >= choice->last) continue;
        uint32_t stride = choice->last < BK_MAX_TRIED_OPTIONS ? 1 : choice->last / SAMPLES + 1;
        choice->value =
            choice->last - choice->value > stride ? choice->value + stride : choice->last;
        return true;
    }
    return false;
}

static bool prepare_run(bk_moves *moves) {
    if (moves->runs && !bk_turn_odometer(moves->runner)) return false;
    if (moves->runs++ == MAX_RUNS || moves->region->bytes > MAX_NODE_BYTES) {
        moves->partial = true;
        return false;
    }
    return true;
}

bool bk_next_move(bk_moves *moves, bk_move_result *result) {
    assert(moves->from);
    while (prepare_run(moves)) {
        (moves->runs == 1 ? bk_load_world : bk_undo_move)(moves->runner, moves->from);
        moves->abandoned = false;
        *result = bk_make_move(moves->runner);
        if (moves->abandoned) continue;
        /* A run that goes on to break an `assume` is no move, but it has got out of its loops. */
        draw_node *node = latest_node(moves, moves->runner->choices.count);
        if (node) node->ends = true;
        if (*result != BK_MOVE_VOID) return true;
    }
    return false;
}

bool bk_moves_are_partial(const bk_moves *moves) {
    return moves->partial || moves->runner->sampled || moves->runner->left_model;
}

bool bk_moves_hang(bk_moves *moves) {
    if (!moves->nodes.count || bk_moves_are_partial(moves)) return false;
    bk_graph graph = {.count = moves->nodes.count};
    bool *set;
    BK_TAKE(moves->region, graph.edges, graph.count);
    BK_TAKE(moves->region, set, graph.count);
    for (uint32_t i = 0; i < graph.count; i++) {
        graph.edges[i] = moves->nodes.items[i].edges.items;
        set[i] = moves->nodes.items[i].ends;
    }
    bk_graph_spread(moves->region, &graph, set);
    for (uint32_t i = 0; i < graph.count; i++) set[i] = !set[i];
    bk_graph_keep_lasting(moves->region, &graph, set);
    for (uint32_t i = 0; i < graph.count; i++) {
        if (!set[i]) continue;
        bk_load_move(moves->runner, &moves->nodes.items[i].choices, 0);
        return true;
    }
    return false;
}

uint32_t bk_winnable_condition(bk_moves *moves, const bk_saved_world *world) {
    if (!world->phase.begun || world->phase.calls) return 0;
    uint32_t count = moves->runner->model->code->program->winnable_count;
    bool partial = bk_moves_are_partial(moves);
    for (uint32_t i = 0; i < count; i++) {
        bk_begin_moves(moves, world);
        moves->partial = partial;
        while (prepare_run(moves)) {
            bk_load_world(moves->runner, world);
            if (bk_holds(moves->runner, i)) return i + 1;
        }
        partial = bk_moves_are_partial(moves);
    }
    return 0;
}
