/* Cuts the code of the background into the stretches that may change a sketch. */
#include "check/focus/sketch.h"

bool bk_ends_stretch(const bk_sketcher *k, uint32_t pc) {
    bk_opcode op = bk_op_at(k->code, pc);
    /* A `spawn` stays with the call that gives the new actor its values. */
    bool calls = op == BK_OP_CALL || (op != BK_OP_SPAWN && bk_opcode_is(op, BK_OPCODE_REACHES_OUT));
    return calls && bk_may_change_sketch(k, pc);
}

static void add_stretch(bk_sketcher *k, bk_stretch stretch) {
    if (!(k->doings[stretch.pc] & BK_CHANGES_SKETCH)) return;
    for (uint32_t i = 0; i < k->stretches.count; i++)
        if (k->stretches.items[i].type == stretch.type && k->stretches.items[i].pc == stretch.pc &&
            k->stretches.items[i].by_host == stretch.by_host)
            return;
    stretch.recall =
        bk_new_recall(k, stretch.type, !stretch.by_host, (bk_numbers){&stretch.pc, 1, 1});
    BK_APPEND(k->region, k->stretches) = stretch;
}

/* A stretch begins wherever a strand does, and wherever one goes on after it may have slept or
 * called something that changes the sketch. The defers of the background may run in the middle of
 * anyone's turn, so they must change nothing. */
static void list_stretches_of(bk_sketcher *k, uint32_t type, uint32_t start, bool *seen) {
    bk_numbers pending = {0};
    BK_APPEND(k->scratch, pending) = start;
    add_stretch(k, (bk_stretch){type, start, .by_host = false});
    while (pending.count) {
        uint32_t pc = pending.items[--pending.count], next[2];
        if (seen[pc]) continue;
        seen[pc] = true;
        bool sleeps = bk_may_sleep(k->live, pc), calls = bk_op_at(k->code, pc) == BK_OP_CALL;
        bool ends_stretch = bk_ends_stretch(k, pc);
        k->has_failed |= k->doings[bk_cleanup_at(k->code, pc)] & BK_CHANGES_SKETCH;
        for (uint32_t count = bk_live_successors(k->live, pc, next); count--;) {
            BK_APPEND(k->scratch, pending) = next[count];
            if (sleeps || ends_stretch)
                add_stretch(k, (bk_stretch){type, next[count], .by_host = false});
        }
        for (uint32_t i = 0; (sleeps || calls) && i < k->live->inner[pc].count; i++) {
            BK_APPEND(k->scratch, pending) = k->live->inner[pc].items[i];
            if (sleeps)
                add_stretch(k, (bk_stretch){type, k->live->inner[pc].items[i], .by_host = false});
        }
    }
}

static void add_host_call(bk_sketcher *k, uint32_t type, uint32_t function) {
    if (function) add_stretch(k, (bk_stretch){type, function + 1, .by_host = true});
}

void bk_list_stretches(bk_sketcher *k) {
    const bk_code_facts *code = k->code;
    const bk_host_model *host = k->live->host;
    for (uint32_t type = 0; type < code->type_count; type++) {
        const bk_actor_type *kind = &code->types[type];
        if (!k->live->found->most_alive[type]) continue;
        bool *seen = bk_take(k->scratch, code->count, sizeof *seen);
        for (uint32_t i = 0; k->plan->roles[type] != BK_FOLLOWED && i < k->live->acts.count; i++)
            if (k->live->acts.items[i].track - kind->first_track < kind->track_count)
                list_stretches_of(k, type, k->live->acts.items[i].start, seen);
        for (uint32_t i = 0; i < host->posts.count; i++)
            add_host_call(k, type,
                          bk_method_in(code, type, code->symbols[host->posts.items[i]].value));
    }
    for (uint32_t i = 0; i <= host->spawns.count; i++) {
        if (i == host->spawns.count && !host->bot) break;
        uint32_t type =
            i < host->spawns.count ? host->spawns.items[i] : code->symbols[host->bot].value;
        k->has_failed |= k->plan->roles[type] != BK_IN_BACKGROUND;
        add_host_call(k, type, code->types[type].init);
    }
}
