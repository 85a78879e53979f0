#include "check/guided/progress.h"

#include "runtime/tracks.h"

#include <string.h>

typedef struct extremes {
    int32_t low, high;
    bool seen;
} extremes;

struct bk_progress {
    const bk_runner *runner;
    extremes *words; /* by address */
    bool *waits;     /* by pc: a track has been seen to wait there */
    /* By offset, among the globals and in any actor: the most that the word is compared with. */
    int32_t *global_goals, *field_goals;
    int32_t until;
};

static void note_comparison(const bk_progress *progress, uint32_t operand, uint32_t other) {
    const bk_code_facts *code = progress->runner->model->code;
    bk_space space = BK_SPACE_OF(operand);
    if (space != BK_SPACE_GLOBAL && space != BK_SPACE_SELF) return;
    int32_t *goals = space == BK_SPACE_GLOBAL ? progress->global_goals : progress->field_goals;
    int32_t goal =
        BK_SPACE_OF(other) == BK_SPACE_CONST ? code->constants[BK_OFFSET_OF(other)] : INT32_MAX;
    if (goal > goals[BK_OFFSET_OF(operand)]) goals[BK_OFFSET_OF(operand)] = goal;
}

bk_progress *bk_new_progress(const bk_runner *runner) {
    const bk_code_facts *code = runner->model->code;
    bk_progress *progress = bk_take(runner->region, 1, sizeof *progress);
    uint32_t largest = 0;
    for (uint32_t type = 0; type < code->type_count; type++)
        if (code->types[type].words > largest) largest = code->types[type].words;
    progress->runner = runner;
    BK_TAKE(runner->region, progress->words, code->image->stack);
    BK_TAKE(runner->region, progress->waits, code->count);
    BK_TAKE(runner->region, progress->global_goals, code->image->global_words);
    BK_TAKE(runner->region, progress->field_goals, largest);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        if (!bk_is_test(bk_op_at(code, pc)) || !runner->model->slice->needed[pc]) continue;
        note_comparison(progress, code->at[pc].a, code->at[pc].b);
        note_comparison(progress, code->at[pc].b, code->at[pc].a);
    }
    return progress;
}

void bk_forget_progress(bk_progress *progress) {
    const bk_code_facts *code = progress->runner->model->code;
    memset(progress->words, 0, code->image->stack * sizeof *progress->words);
    memset(progress->waits, 0, code->count * sizeof *progress->waits);
    progress->until = progress->runner->machine->world->now;
}

static void extend(bk_progress *progress, int32_t frame) {
    if (frame > progress->until) progress->until = frame;
}

static void see_words(bk_progress *progress, const bk_key_layout *layout, uint32_t base,
                      const int32_t *goals) {
    const bk_machine *m = progress->runner->machine;
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->words[i] & 1) continue; /* a handle */
        uint32_t offset = layout->words[i] >> 1;
        int32_t value = bk_laid_out_word(layout, i, m->heap + base, m->world->now);
        extremes *word = &progress->words[base + offset];
        if (!word->seen) *word = (extremes){value, value, true};
        if ((value < word->low && value >= 0) || (value > word->high && value <= goals[offset]))
            extend(progress, m->world->now);
        if (value < word->low) word->low = value;
        if (value > word->high) word->high = value;
    }
}

static int32_t see_wait(void *context, const bk_machine *m, const bk_track_visit *visit) {
    bk_progress *progress = context;
    const int32_t *track = m->heap + visit->track;
    bool *seen = &progress->waits[visit->wait - m->listing];
    int32_t end = track[BK_TRACK_WAKE];
    if (BK_OPCODE_OF(visit->wait) == BK_OP_POLL && BK_N_OF(visit->wait)) {
        uint32_t left =
            bk_address_at(visit->wait->a, (uint32_t)track[BK_TRACK_FRAME], visit->actor);
        if (left != UINT32_MAX && m->heap[left] > 0) end = bk_later(m, m->heap[left]);
    }
    if (!*seen) extend(progress, end == BK_NEVER ? m->world->now : end);
    *seen = true;
    return 0;
}

int32_t bk_progress_until(bk_progress *progress) {
    const bk_model *model = progress->runner->model;
    const bk_machine *m = progress->runner->machine;
    see_words(progress, &model->globals, 0, progress->global_goals);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        if (bk_realm_at(model->code, type) != BK_REALM_RULES) continue;
        see_words(progress, &model->fields[type], actor, progress->field_goals);
        bk_walk_tracks(m, actor, see_wait, progress);
    }
    return progress->until;
}
