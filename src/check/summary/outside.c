/* Bullets are not in a summary: no move fires one, and the adversary answers every question about
 * them. It also answers for a mesh, unless the question is exact. */
#include "check/summary/internal.h"

static const bk_bounds64 any_word = {INT32_MIN, INT32_MAX};

static bk_sum outside_value(bk_summarizer *s, uint32_t pc, bk_bounds64 bounds) {
    return bk_new_unknown(&s->run, BK_UNKNOWN_VAGUE, bounds,
                          bk_blame_quantity(bk_own_quantity(s, BK_QUANTITY_OUTSIDE, pc)));
}

static void give_away(bk_summarizer *s, const bk_trapped *at, bk_words words, bk_bounds64 bounds) {
    for (uint32_t i = 0; i < words.count; i++)
        bk_words_at(s, at, words.operand)[i] =
            bk_word_of_sum(&s->run, outside_value(s, at->pc, bounds));
}

void bk_answer_from_outside(bk_summarizer *s, const bk_trapped *at, bk_bounds64 bounds) {
    give_away(s, at, s->code->operands[at->pc].written, bounds);
}

/* Later answers may depend on these, so the player must not get to pick them afterwards. */
static void commit_operands(bk_summarizer *s, const bk_trapped *at) {
    for (int i = 0; i < 3; i++) {
        bk_words read = s->code->operands[at->pc].read[i];
        for (uint32_t k = 0; k < read.count; k++)
            bk_commit(&s->run, bk_sum_of_word(&s->run, bk_words_at(s, at, read.operand)[k]));
    }
}

const bk_instruction *bk_fire_on_sums(bk_summarizer *s, const bk_trapped *at) {
    bool has_act = BK_OPCODE_OF(at->in) == BK_OP_FIRE_ACT;
    if (has_act && !(s->traits[at->pc] & BK_TRAIT_HARMLESS))
        return bk_stop_at(s, BK_OBSTACLE_BULLET_CODE, at->pc);
    commit_operands(s, at);
    s->run.answers.count = 0;
    bk_answer_from_outside(s, at, any_word);
    if (has_act) bk_words_at(s, at, at->in->a)[1] = BK_NO_ACTOR;
    s->spends_unseen |= has_act;
    return bk_go_on();
}

/* A loop over bullets is run once or not at all, and all that it writes is the adversary's before
 * and after. That one pass stands for any of the real ones: the one that faults or breaks out. */
static const bk_instruction *step_through_bullets(bk_summarizer *s, const bk_trapped *at) {
    const bk_effects *effects = s->bullet_loops[at->pc];
    bk_sum last = bk_read_sum(s, at, at->in->b);
    bool begins = !last.count && last.constant < 0;
    if (effects->waits || effects->emits || effects->reaches_out)
        return bk_stop_at(s, BK_OBSTACLE_BULLET_CODE, at->pc);
    bk_commit_all(&s->run);
    s->inputs_given_away |= effects->reads_input;
    s->spends_unseen = true;
    s->run.answers.count = 0;
    for (uint32_t i = 0; i < effects->written.count; i++)
        give_away(s, at, effects->written.items[i], any_word);
    bk_blame blame = bk_blame_quantity(bk_own_quantity(s, BK_QUANTITY_OUTSIDE, at->pc));
    bool passes = begins && bk_take_fork(&s->run, false, 2, blame);
    bk_answer_from_outside(s, at, passes ? (bk_bounds64){0, INT32_MAX} : (bk_bounds64){-1, -1});
    return bk_go_on();
}

static const bk_instruction *ask_mesh(bk_summarizer *s, const bk_trapped *at, const bk_sum *sums) {
    bk_native native = (bk_native)BK_N_OF(at->in);
    int32_t arguments[BK_MOST_NATIVE_ARGUMENTS], results[BK_MAX_NATIVE_RESULT];
    for (uint32_t i = 0; i < bk_native_words[native][0]; i++)
        arguments[i] = (int32_t)sums[i].constant;
    if (bk_natives[native](s->machine, arguments, results) != BK_FAULT_NONE)
        return bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, at->pc);
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
        bk_words_at(s, at, at->in->a)[i] = bk_word_of_sum(&s->run, bk_constant_sum(results[i]));
    return bk_go_on();
}

static int64_t room_for_bullets(const bk_machine *m, const bk_sum *kinds) {
    int64_t room = 0;
    for (uint32_t kind = 0; kind < m->bullet_count; kind++)
        if (kinds->count || bk_in_range((uint32_t)kinds->constant, kind))
            room += m->bullet_types[kind].capacity;
    return room < INT32_MAX ? room : INT32_MAX;
}

const bk_instruction *bk_ask_outside(bk_summarizer *s, const bk_trapped *at) {
    bk_native native = (bk_native)BK_N_OF(at->in);
    uint32_t count = bk_native_words[native][0], varying = 0;
    bk_sum arguments[BK_MOST_NATIVE_ARGUMENTS], results[BK_MAX_NATIVE_RESULT];
    if (bk_steps_through_bullets(at->in)) return step_through_bullets(s, at);
    assert(count && count <= BK_MOST_NATIVE_ARGUMENTS);
    commit_operands(s, at);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = bk_sum_of_word(&s->run, bk_words_at(s, at, at->in->b)[i]);
        varying += arguments[i].count;
    }
    if (!bk_native_touches_bullets(native) && !varying) return ask_mesh(s, at, arguments);
    if (bk_native_changes_bullets(native)) s->run.answers.count = 0;
    if (!bk_recall_answer(&s->run, native, arguments, results)) {
        bk_bounds64 bounds = any_word;
        if (bk_native_counts_bullets(native))
            bounds = (bk_bounds64){0, room_for_bullets(s->machine, &arguments[count - 1])};
        for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
            results[i] = outside_value(s, at->pc, bounds);
        if (!bk_native_changes_bullets(native))
            bk_remember_answer(&s->run, native, arguments, results);
    }
    for (uint32_t i = 0; i < bk_native_words[native][1]; i++)
        bk_words_at(s, at, at->in->a)[i] = bk_word_of_sum(&s->run, results[i]);
    return bk_go_on();
}
