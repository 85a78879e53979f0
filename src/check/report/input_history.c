#include "check/report/input_history.h"

#include "check/report/source_names.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/fixed.h"

#include <string.h>

enum { FEW_LINES = 12, MOST_LINES = 24 };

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

/* Whether two are the same post, input or draw, whatever their values. */
static bool is_same_sort(const bk_history_entry *a, const bk_history_entry *b) {
    return a->input.kind == b->input.kind && a->input.id == b->input.id &&
           a->input.actor == b->input.actor && (a->input.kind != BK_INPUT_DRAW || a->pc == b->pc);
}

static bool is_repeat(const bk_history_entry *a, const bk_history_entry *b) {
    return is_same_sort(a, b) &&
           (!a->input.count ||
            memcmp(a->values, b->values, a->input.count * sizeof *a->values) == 0);
}

/* Entries that take one line: a run of the same thing, or all but the last of a common sort. */
typedef struct group {
    const bk_history_entry *first, *last;
    uint32_t count;
    uint32_t sort; /* the first group of that sort */
    uint32_t runs; /* in that one: how many groups the sort has */
    bool varies, is_merged;
} group;

typedef BK_LIST(group) groups;

static void add_group(bk_buffer *lines, const bk_code_facts *code, const group *g) {
    if (g->last->input.frame == g->first->input.frame)
        bk_buffer_print(lines, "  frame %u: ", g->last->input.frame);
    else
        bk_buffer_print(lines, "  frames %u to %u: ", g->first->input.frame, g->last->input.frame);
    if (g->first->input.kind == BK_INPUT_DRAW)
        add_draw(lines, code, g->first->pc, g->first->values[0]);
    else
        add_call(lines, code, g->first);
    if (g->count > 1)
        bk_buffer_print(lines, g->varies ? ", and %u more with other values" : ", %u times",
                        g->count - g->varies);
    bk_buffer_add(lines, "\n");
}

static groups group_runs(bk_region *region, const bk_history *history) {
    groups all = {0};
    bk_numbers sorts = {0};
    for (uint32_t i = 0; i < history->count; i++) {
        const bk_history_entry *entry = &history->items[i];
        if (i && is_repeat(entry - 1, entry)) {
            all.items[all.count - 1].last = entry;
            all.items[all.count - 1].count++;
            continue;
        }
        uint32_t known = 0;
        while (known < sorts.count && !is_same_sort(all.items[sorts.items[known]].first, entry))
            known++;
        if (known == sorts.count) BK_APPEND(region, sorts) = all.count;
        BK_APPEND(region, all) = (group){entry, entry, 1, .sort = sorts.items[known]};
        all.items[sorts.items[known]].runs++;
    }
    return all;
}

/* Returns how many lines that saves; 0 once no sort is common. */
static uint32_t merge_commonest(groups all) {
    group *into = all.items;
    for (uint32_t i = 1; i < all.count; i++)
        if (all.items[i].runs > into->runs) into = &all.items[i];
    if (into->runs <= 2) return 0;
    uint32_t saved = into->runs - 2, left = saved;
    for (group *each = into + 1; left; each++) {
        if (each->sort != into->sort) continue;
        into->varies |= !is_repeat(into->first, each->first);
        into->last = each->last;
        into->count += each->count;
        each->is_merged = true;
        left--;
    }
    into->runs = 2;
    return saved;
}

/* What happens seldom says most, so it is what is common that gives up its lines. */
static void add_entries(bk_region *region, bk_buffer *lines, const bk_code_facts *code,
                        const bk_history *history, const char *of_the_rest) {
    groups all = group_runs(region, history);
    uint32_t count = all.count, first = 0, left_out = 0;
    for (uint32_t saved = 1; count > FEW_LINES && saved; count -= saved)
        saved = merge_commonest(all);
    for (; count > MOST_LINES; first++) {
        if (all.items[first].is_merged) continue;
        left_out += all.items[first].count;
        count--;
    }
    if (left_out) bk_buffer_print(lines, "  (%u more before these%s)\n", left_out, of_the_rest);
    for (uint32_t i = first; i < all.count; i++)
        if (!all.items[i].is_merged) add_group(lines, code, &all.items[i]);
}

void bk_add_input_history(bk_region *region, bk_buffer *lines, const bk_code_facts *code,
                          const bk_replayed_finding *replayed) {
    if (replayed->before_save.count) {
        bk_buffer_add(lines, "\nIt starts from a save. How that save came about:\n");
        add_entries(region, lines, code, &replayed->before_save, "");
    }
    bk_buffer_add(lines, replayed->history.count ? "\nHow to get there:\n"
                                                 : "\nIt takes no input to get there.\n");
    add_entries(region, lines, code, &replayed->history, ": --record keeps them all");
}
