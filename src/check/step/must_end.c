/* Follows each track that is in a must_end block from one move to the next. */
#include "check/step/runner.h"

#include <assert.h>

/* `base` is the frame that the track began in: any callers past it are its parent's. */
static void list_track(bk_runner *runner, uint32_t actor, uint32_t root, uint32_t track,
                       uint32_t base) {
    const bk_code_facts *code = runner->model->code;
    const int32_t *heap = runner->machine->heap;
    uint32_t pc = (uint32_t)heap[track + BK_TRACK_PC],
             innermost = (uint32_t)heap[track + BK_TRACK_FRAME];
    if (!pc) return;
    for (uint32_t resume = pc, frame = innermost; resume;) {
        const bk_numbers *blocks = &runner->model->frames[resume].blocks;
        for (uint32_t i = 0; i < blocks->count; i++) {
            if (runner->active_blocks.count == BK_MAX_ACTIVE_BLOCKS)
                runner->sampled = true;
            else
                BK_APPEND(runner->region, runner->active_blocks) =
                    (bk_active_block){blocks->items[i], actor, root, track, frame};
        }
        resume = frame == base ? 0 : (uint32_t)heap[frame];
        if (resume) frame -= code->at[resume - 1].a;
    }
    const bk_instruction *wait = &code->at[pc - 1];
    for (uint32_t i = 0; BK_OPCODE_OF(wait) == BK_OP_GROUP && i < BK_N_OF(wait); i++)
        list_track(runner, actor, root, innermost + BK_OFFSET_OF(wait->a) + i * BK_TRACK_WORDS,
                   innermost);
}

void bk_list_active_blocks(bk_runner *runner) {
    const bk_machine *m = runner->machine;
    runner->active_blocks.count = 0;
    if (m->world->status != BK_OK) return;
    BK_EACH_ACTOR(m, actor) {
        const bk_actor_type *type = bk_type_of(m, actor);
        for (uint32_t i = 0; i < type->track_count; i++) {
            uint32_t track = actor + m->track_slots[type->first_track + i].offset;
            list_track(runner, actor, track, track, track + BK_TRACK_WORDS);
        }
    }
}

/* Whether the code that is running was called, in the end, from inside the block. What a stand-in
 * sends comes from the host, wherever the stand-in runs. */
static bool runs_inside(const bk_runner *runner, const bk_active_block *active_block) {
    const bk_machine *m = runner->machine;
    for (const bk_activation *running = m->running; running; running = running->outer) {
        uint32_t resume = (uint32_t)m->heap[running->track + BK_TRACK_PC];
        if (resume && runner->model->code->stand_in_sends[resume - 1]) return false;
        if (running->track == active_block->track) return true;
    }
    return false;
}

static bool ends_track(const bk_runner *runner, const bk_active_block *active_block, uint32_t pc,
                       uint32_t frame, uint32_t self) {
    const bk_machine *m = runner->machine;
    const bk_instruction *in = &runner->model->code->at[pc];
    uint32_t address = bk_address_at(in->a, frame, self);
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP:
        return active_block->root ==
               self + m->track_slots[bk_type_of(m, self)->first_track + in->b].offset;
    case BK_OP_DESPAWN:
        return address != UINT32_MAX &&
               bk_record_of(m, (bk_actor)m->heap[address]) == active_block->actor;
    case BK_OP_BRANCH: return address == active_block->track;
    case BK_OP_FINISH: return true;
    default: return false;
    }
}

static bool leaves_block(const bk_runner *runner, const bk_active_block *active_block, uint32_t pc,
                         uint32_t frame) {
    const bk_code_facts *code = runner->model->code;
    if (runner->machine->running->track != active_block->track || frame != active_block->frame)
        return false;
    return !bk_span_holds(&code->program->spans[active_block->span], pc) ||
           bk_op_at(code, pc) == BK_OP_RETURN || bk_op_at(code, pc) == BK_OP_END;
}

void bk_watch_active_blocks(bk_runner *runner, uint32_t pc, uint32_t frame, uint32_t self) {
    for (uint32_t i = 0; i < runner->active_blocks.count; i++) {
        const bk_active_block *active_block = &runner->active_blocks.items[i];
        if (runner->fates[i] != BK_FATE_OPEN) continue;
        if (leaves_block(runner, active_block, pc, frame))
            runner->fates[i] = BK_FATE_LEFT;
        else if (ends_track(runner, active_block, pc, frame, self))
            runner->fates[i] = runs_inside(runner, active_block) ? BK_FATE_LEFT : BK_FATE_CANCELLED;
    }
}

static uint8_t place_among(const bk_active_blocks *active_blocks, const bk_active_block *wanted) {
    for (uint32_t i = 0; i < active_blocks->count; i++) {
        const bk_active_block *each = &active_blocks->items[i];
        if (each->track == wanted->track && each->frame == wanted->frame &&
            each->span == wanted->span)
            return (uint8_t)i;
    }
    return BK_FATE_CANCELLED;
}

void bk_follow_active_blocks(bk_runner *runner) {
    bk_active_blocks spare = runner->before;
    runner->before = runner->active_blocks;
    runner->active_blocks = spare;
    bk_list_active_blocks(runner);
    assert(runner->before.count <= BK_MAX_ACTIVE_BLOCKS);
    for (uint32_t i = 0; i < runner->before.count; i++)
        if (runner->fates[i] == BK_FATE_OPEN)
            runner->fates[i] = place_among(&runner->active_blocks, &runner->before.items[i]);
}
