#include "check/report/cause.h"

#include "check/guided/playouts.h"
#include "check/report/source_names.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PLAY = 12000,           /* frames */
    WATCHED_FRAMES = 1500,          /* in which a variable that does not change is taken never to */
    FEWEST_FRAMES = 3,              /* a goal that comes sooner was handed over, not played for */
    MOST_WORK = 1000 * 1000 * 1000, /* moves, times the words of the world */
    MOST_BLOCKERS = 3,
    MOST_READS = 12
};

typedef struct candidate {
    bk_reading reading;
    uint32_t address;
    uint64_t rank;
} candidate;

typedef struct experiment {
    bk_playout_runner playouts;
    bk_region *region;
    const bk_code_facts *code;
    const bk_last_writes *writes;
    const bk_saved_world *lost;
    const int32_t *lost_heap;
    bk_goal goal;
    bk_numbers players;   /* bots, and BK_NO_ID for the host */
    bool *read, *changed; /* by address: in play from the lost world */
    /* While every instruction is trapped: */
    const bk_instruction *trapped;
    const bk_instruction *(*runners_trap)(void *, bk_machine *, uint32_t, uint32_t, uint32_t);
    const candidate *tried;
    bk_numbers reads;           /* of it, in a play that gets to the goal */
    const bk_position *blocked; /* the line that is given the lost value; or NULL */
    int32_t *kept;              /* the true value meanwhile */
    bool is_swapped;
} experiment;

/* The runner is the context of the machine's hooks, so the trap finds the experiment by this. */
static _Thread_local experiment *running_experiment;

static void note_read_of_tried(experiment *x, bk_machine *m, uint32_t pc) {
    const bk_program *program = x->code->program;
    size_t size = x->tried->reading.variable->type->words * sizeof *x->kept;
    bk_position at = bk_position_of(program, pc);
    if (x->blocked) {
        if (!bk_same_line(at, *x->blocked) || x->is_swapped) return;
        memcpy(x->kept, m->heap + x->tried->address, size);
        memcpy(m->heap + x->tried->address, x->lost_heap + x->tried->address, size);
        x->is_swapped = true;
        return;
    }
    for (uint32_t i = 0; i < x->reads.count; i++)
        if (bk_same_line(bk_position_of(program, x->reads.items[i]), at)) return;
    if (x->reads.count < MOST_READS) BK_APPEND(x->region, x->reads) = pc;
}

static void note_read(experiment *x, bk_machine *m, uint32_t pc, uint32_t address, uint32_t count) {
    for (; count && address < m->image->stack; address++, count--) {
        if (!x->tried)
            x->read[address] = true;
        else if (address - x->tried->address < x->tried->reading.variable->type->words)
            note_read_of_tried(x, m, pc);
        if (!x->tried) x->changed[address] |= m->heap[address] != x->lost_heap[address];
    }
}

static const bk_instruction *trap(void *context, bk_machine *m, uint32_t pc, uint32_t frame,
                                  uint32_t self) {
    experiment *x = running_experiment;
    const bk_instruction *in = &x->code->at[pc],
                         *to_run = x->runners_trap(context, m, pc, frame, self);
    if (x->is_swapped)
        memcpy(m->heap + x->tried->address, x->kept,
               x->tried->reading.variable->type->words * sizeof *x->kept);
    x->is_swapped = false;
    if (!x->playouts.runner->model->slice->needed[pc]) return to_run;
    if (BK_OPCODE_OF(in) == BK_OP_LOAD)
        note_read(x, m, pc, (uint32_t)m->heap[bk_address_at(in->b, frame, self)] + in->c,
                  BK_N_OF(in));
    for (int i = 0; i < 3; i++) {
        bk_words read = x->code->operands[pc].read[i];
        note_read(x, m, pc, bk_address_at(read.operand, frame, self), read.count);
    }
    return to_run;
}

/* The same player from the same world always plays the same way. */
static bool reaches_goal(experiment *x, const bk_saved_world *from, bk_id player, int32_t frames,
                         bool traps) {
    bk_machine *m = x->playouts.runner->machine;
    const bk_instruction *untrapped = m->code;
    int32_t taken = 0;
    running_experiment = x;
    m->trap = traps ? trap : x->runners_trap;
    if (traps) m->code = x->trapped;
    x->playouts.random = 1;
    bk_playout playout = {.from = from, .goal = x->goal, .guide = player, .frames = frames};
    bk_playout_end end = bk_run_playout(&x->playouts, playout, &taken);
    m->code = untrapped;
    x->is_swapped = false;
    running_experiment = NULL;
    return end == BK_PLAYOUT_REACHED && taken > FEWEST_FRAMES;
}

static bool has_time(const experiment *x) {
    return x->playouts.moves * x->lost->words < MOST_WORK && !bk_is_interrupted(x->playouts.budget);
}

static bool is_noted(const bk_last_writes *writes, bk_reading reading) {
    for (uint32_t i = 0; i < writes->readings.count; i++)
        if (writes->readings.items[i].variable == reading.variable &&
            writes->readings.items[i].base == reading.base)
            return true;
    return false;
}

/* Flags come before numbers, what play has set before initial values, and then the latest first. 0
 * if the variable is not worth a try. */
static uint64_t rank_of(const experiment *x, const bk_variable *variable, uint32_t address) {
    bk_type_kind kind = variable->type->kind;
    bool is_flag = kind == BK_TYPE_BOOL || kind == BK_TYPE_ENUM, is_read = false;
    bk_last_change last = bk_last_change_of(x->writes, variable, address);
    for (uint32_t i = 0; i < variable->type->words; i++) {
        if (x->changed[address + i]) return 0;
        is_read |= x->read[address + i];
    }
    if (!is_read || !last.pc || x->code->symbols[variable->symbol].flags & BK_IS_INPUT) return 0;
    bool is_initial = bk_is_constructor(x->code, last.pc) ||
                      bk_function_of(x->code, last.pc)->pc == x->code->image->start;
    if (is_initial && kind != BK_TYPE_BOOL) return 0;
    return (uint64_t)(is_initial ? 2 : is_flag ? 3 : 1) << 32 | last.order;
}

typedef BK_LIST(candidate) candidates;

static void add_candidates(const experiment *x, candidates *list, uint32_t base, uint32_t type) {
    const bk_program *program = x->code->program;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const bk_variable *variable = &program->variables[i];
        candidate each = {{variable, base}, base + BK_OFFSET_OF(variable->operand), 0};
        if (BK_SPACE_OF(variable->operand) != (base ? BK_SPACE_SELF : BK_SPACE_GLOBAL) ||
            variable->name[0] == '(' || is_noted(x->writes, each.reading))
            continue;
        if (base && variable->owner >= 0 &&
            !bk_is_kind(bk_family(x->code, (uint32_t)variable->owner), type))
            continue;
        each.rank = rank_of(x, variable, each.address);
        if (each.rank) BK_APPEND(x->region, *list) = each;
    }
}

static int compare_ranks(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank)
                              : (a->address > b->address) - (a->address < b->address);
}

static candidates list_candidates(const experiment *x, const bk_machine *lost) {
    candidates list = {0};
    add_candidates(x, &list, 0, 0);
    BK_EACH_ACTOR(lost, actor) {
        uint32_t type = bk_type_index_of(lost, actor);
        if (bk_realm_at(x->code, type) == BK_REALM_RULES) add_candidates(x, &list, actor, type);
    }
    if (list.count) qsort(list.items, list.count, sizeof *list.items, compare_ranks);
    return list;
}

static const int32_t *value_before(const experiment *x, const candidate *c) {
    uint32_t words = c->reading.variable->type->words;
    int32_t *was = bk_take_copy(x->region, x->lost_heap + c->address, words, sizeof *was);
    bk_last_change last = bk_last_change_of(x->writes, c->reading.variable, c->address);
    for (uint32_t i = 0; i < words; i++) {
        const bk_last_change *own = &x->writes->changes[c->address + i];
        if (own->pc && own->order == last.order) was[i] = own->old;
    }
    return was;
}

static bk_numbers find_blockers(experiment *x, const bk_saved_world *mended, bk_id player) {
    bk_numbers blockers = {0};
    BK_TAKE(x->region, x->kept, x->tried->reading.variable->type->words);
    reaches_goal(x, mended, player, LONGEST_PLAY, true);
    /* The reads that come late are nearest to the goal. */
    for (uint32_t i = x->reads.count; i-- && blockers.count < MOST_BLOCKERS && has_time(x);) {
        bk_position line = bk_position_of(x->code->program, x->reads.items[i]);
        x->blocked = &line;
        if (!reaches_goal(x, mended, player, LONGEST_PLAY, true))
            BK_APPEND(x->region, blockers) = x->reads.items[i];
        x->blocked = NULL;
    }
    return blockers;
}

static bool try_candidate(experiment *x, const candidate *c, bk_cause *cause) {
    bk_runner *runner = x->playouts.runner;
    const int32_t *was = value_before(x, c);
    bk_load_world(runner, x->lost);
    memcpy(runner->machine->heap + c->address, was, c->reading.variable->type->words * sizeof *was);
    const bk_saved_world *mended = bk_save_world(x->region, runner);
    for (uint32_t i = 0; i < x->players.count; i++) {
        bk_id player = x->players.items[i];
        if (!reaches_goal(x, mended, player, LONGEST_PLAY, false)) continue;
        /* Of a mere suspicion, that player may get there as things are. */
        if (reaches_goal(x, x->lost, player, LONGEST_PLAY, false)) return false;
        x->tried = c;
        *cause = (bk_cause){c->reading, was, find_blockers(x, mended, player)};
        return true;
    }
    return false;
}

static void set_up(experiment *x, const bk_model *model) {
    const bk_code_facts *code = x->code;
    bk_instruction *trapped = bk_take_copy(x->region, code->at, code->count, sizeof *trapped);
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (model->slice->needed[pc] || model->traps[pc])
            trapped[pc].op = BK_OP_TRAP;
        else
            trapped[pc] = model->sliced.trapped[pc];
    x->trapped = trapped;
    x->playouts.runner = bk_new_runner(x->region, model, false);
    x->runners_trap = x->playouts.runner->machine->trap;
    BK_TAKE(x->region, x->read, code->image->stack);
    BK_TAKE(x->region, x->changed, code->image->stack);
    for (uint32_t i = 0; i < model->host->players.count; i++)
        BK_APPEND(x->region, x->players) = model->host->players.items[i];
    BK_APPEND(x->region, x->players) = BK_NO_ID;
}

bk_cause bk_find_cause(bk_region *region, bk_check_context *context, const bk_runner *lost,
                       const bk_last_writes *writes, bk_goal goal) {
    experiment *x = bk_take(region, 1, sizeof *x);
    bk_cause cause = {0};
    *x = (experiment){.playouts.budget = &context->budget,
                      .region = region,
                      .code = context->code,
                      .writes = writes,
                      .lost = bk_save_world(region, lost),
                      .lost_heap = lost->machine->heap,
                      .goal = goal};
    set_up(x, context->guided);
    for (uint32_t i = 0; i < x->players.count; i++)
        reaches_goal(x, x->lost, x->players.items[i], WATCHED_FRAMES, true);
    candidates list = list_candidates(x, lost->machine);
    for (uint32_t i = 0; i < list.count && has_time(x); i++)
        if (try_candidate(x, &list.items[i], &cause)) break;
    return cause;
}
