#include "check/report/input_history.h"

#include "check/report/source_names.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/fixed.h"

#include <string.h>

enum { MAX_LINES = 12 };

static void add_draw(bk_buffer *lines, const bk_code_facts *code, uint32_t pc, int32_t result) {
    const bk_instruction *draw = &code->at[pc];
    const bk_draw_source *source = &bk_fact_at(code, pc)->draw;
    bool is_chance = source->form == BK_WROTE_CHANCE, is_choose = source->form == BK_WROTE_CHOOSE;
    bool fixed = BK_SPACE_OF(draw->b) == BK_SPACE_CONST;
    uint32_t last = fixed ? (uint32_t)code->constants[BK_OFFSET_OF(draw->b)] : 0;
    bk_buffer_add(lines, is_chance   ? "the `chance` at "
                         : is_choose ? "the `choose` at "
                                     : "the `random` at ");
    bk_add_position(lines, code->program, bk_position_of(code->program, pc));
    if (is_chance)
        bk_buffer_add(lines, result ? " is false" : " is true");
    else if (is_choose)
        bk_buffer_print(lines, " takes option %d", result + 1);
    else if (last >= BK_MAX_TRIED_OPTIONS) /* it may be a num or an angle */
        bk_buffer_print(lines, " lands %u%% of the way up",
                        (uint32_t)((uint64_t)(uint32_t)result * 100 / last));
    else if (!fixed || !source->fixed_low)
        bk_buffer_print(lines, " lands %d steps above its least", result);
    else
        bk_buffer_print(lines, " gives %d", bk_wrap_add(result, source->low));
}

static void add_call(bk_buffer *lines, const bk_code_facts *code, const bk_history_entry *call) {
    static const char *const verbs[] = {[BK_INPUT_SET] = "set ",
                                        [BK_INPUT_POST] = "post ",
                                        [BK_INPUT_SPAWN] = "spawn ",
                                        [BK_INPUT_DESPAWN] = "despawn",
                                        [BK_INPUT_PAUSE] = "pause",
                                        [BK_INPUT_ABORT] = "quit, and start again from the save",
                                        [BK_INPUT_ANSWER] = "answer ",
                                        [BK_INPUT_DELAY] = "a call's `done` is put off",
                                        [BK_INPUT_LOSE] = "a call's `done` is lost",
                                        [BK_INPUT_CUT] = "a stray `done` ends a call"};
    const bk_input *input = &call->input;
    const bk_type *type = code->program->symbol_types[input->id];
    bk_id owner = code->symbols[input->id].owner;
    bk_buffer_add(lines, verbs[input->kind]);
    if (input->id) bk_add_full_name(lines, code->program, input->id);
    if (input->kind == BK_INPUT_SET || input->kind == BK_INPUT_ANSWER) bk_buffer_add(lines, " = ");
    if (input->count && type)
        bk_add_value(lines, (bk_typed_value){code->program, NULL, type, call->values});
    if (input->kind == BK_INPUT_DELAY || input->kind == BK_INPUT_PAUSE)
        bk_buffer_print(lines, " for %d frames", call->values[0]);
    if (input->actor && (owner || input->kind != BK_INPUT_ANSWER) &&
        (!owner || code->types[code->symbols[owner].value].capacity != 1))
        bk_buffer_print(lines, " (actor #%u)", input->actor);
}

static bool is_repeat(const bk_history_entry *a, const bk_history_entry *b) {
    if (a->input.kind != b->input.kind || a->input.id != b->input.id ||
        a->input.actor != b->input.actor)
        return false;
    if (a->input.kind == BK_INPUT_DRAW && a->pc != b->pc) return false;
    return !a->input.count || memcmp(a->values, b->values, a->input.count * sizeof *a->values) == 0;
}

/* A run of the same thing takes one line. */
static void add_run(bk_buffer *lines, const bk_code_facts *code, const bk_history_entry *first,
                    uint32_t count) {
    uint32_t last_frame = first[count - 1].input.frame;
    if (last_frame == first->input.frame)
        bk_buffer_print(lines, "  frame %u: ", last_frame);
    else
        bk_buffer_print(lines, "  frames %u to %u: ", first->input.frame, last_frame);
    if (first->input.kind == BK_INPUT_DRAW)
        add_draw(lines, code, first->pc, first->values[0]);
    else
        add_call(lines, code, first);
    if (count > 1) bk_buffer_print(lines, ", %u times", count);
    bk_buffer_add(lines, "\n");
}

static void add_latest(bk_buffer *lines, const bk_code_facts *code, const bk_history *entries,
                       const char *of_the_rest) {
    const bk_history_entry *history = entries->items;
    uint32_t count = entries->count, first = count;
    for (uint32_t runs = 0; first && runs < MAX_LINES; runs++)
        for (first--; first && is_repeat(&history[first - 1], &history[first]);) first--;
    if (first) bk_buffer_print(lines, "  (%u more before these%s)\n", first, of_the_rest);
    for (uint32_t end = first; first < count; first = end) {
        while (end < count && is_repeat(&history[first], &history[end])) end++;
        add_run(lines, code, &history[first], end - first);
    }
}

void bk_add_input_history(bk_buffer *lines, const bk_code_facts *code,
                          const bk_replayed_finding *replayed) {
    if (replayed->before_save.count) {
        bk_buffer_add(lines, "\nIt starts from a save. How that save came about:\n");
        add_latest(lines, code, &replayed->before_save, "");
    }
    bk_buffer_add(lines, replayed->history.count ? "\nHow to get there:\n"
                                                 : "\nIt takes no input to get there.\n");
    add_latest(lines, code, &replayed->history, ": --record keeps them all");
}
