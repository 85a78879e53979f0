#include "check/report/costly_values.h"

#include "check/guided/random_player.h"
#include "check/report/source_names.h"
#include "runtime/fixed.h"
#include "runtime/tracks.h"

enum {
    PLAYS = 6,
    MOVES = 1500, /* of each */
    MOST_WORDS =
        300000, /* that are looked at in one play, which bounds the time for a large world */
    SEEN_BITS = 1 << 22,
    FEW_VALUES = 8 /* which are not worth naming */
};

typedef struct tally {
    bk_runner *runner;
    const bk_code_facts *code;
    /* Two values may share a bit, so each count is a least. */
    uint64_t *seen;
    uint32_t *of_global, **of_field; /* by word, and by actor type and word */
    uint32_t *of_wait;               /* by pc: the time left to it */
    uint32_t **of_local;             /* by pc of a wait and word of its frame */
    uint32_t words;
} tally;

static void count_value(tally *t, uint32_t *count, uint32_t place, int32_t value) {
    uint32_t bit =
        (uint32_t)(bk_hash_word(bk_hash_word(1, place), (uint32_t)value) >> 32) % SEEN_BITS;
    *count += !bk_bit(t->seen, bit);
    bk_set_bit(t->seen, bit);
    t->words++;
}

static void count_words(tally *t, const bk_key_layout *layout, uint32_t base, uint32_t *counts,
                        uint32_t owner) {
    const bk_machine *m = t->runner->machine;
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = layout->words[i] >> 1;
        bool is_handle = layout->words[i] & 1;
        if (!is_handle)
            count_value(t, &counts[word], owner * BK_MAX_TYPES + word,
                        bk_laid_out_word(layout, i, m->heap + base, m->world->now));
    }
}

static int32_t count_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    tally *t = context;
    const int32_t *track = m->heap + visit->track;
    uint32_t pc = (uint32_t)track[BK_TRACK_PC] - 1, owner = 1 + t->code->type_count + 2 * pc;
    if (BK_OPCODE_OF(visit->wait) == BK_OP_GROUP) return 0;
    if (track[BK_TRACK_WAKE] != BK_NEVER)
        count_value(t, &t->of_wait[pc], owner * BK_MAX_TYPES, track[BK_TRACK_WAKE] - m->world->now);
    if (!t->of_local[pc])
        BK_TAKE(t->runner->region, t->of_local[pc], bk_frame_words_at(t->code, pc));
    count_words(t, &t->runner->model->frames[pc + 1], (uint32_t)track[BK_TRACK_FRAME],
                t->of_local[pc], owner + 1);
    return 0;
}

static void count_world(tally *t) {
    const bk_machine *m = t->runner->machine;
    count_words(t, &t->runner->model->globals, 0, t->of_global, 0);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        count_words(t, &t->runner->model->fields[type], actor, t->of_field[type], 1 + type);
        bk_walk_tracks(m, actor, count_track, t);
    }
}

static void offer(bk_costly_values *costly, bk_costly_value offered) {
    if (offered.values <= FEW_VALUES) return;
    uint32_t place = 0;
    while (place < costly->count && !bk_same_position(costly->items[place].at, offered.at)) place++;
    if (place == BK_MOST_COSTLY_VALUES) place--;
    if (place < costly->count && costly->items[place].values >= offered.values) return;
    if (place == costly->count) costly->count++;
    for (; place && costly->items[place - 1].values < offered.values; place--)
        costly->items[place] = costly->items[place - 1];
    costly->items[place] = offered;
}

static void offer_words(bk_costly_values *costly, const bk_code_facts *code, uint32_t pc,
                        bk_space space, uint32_t type, const uint32_t *counts, uint32_t words) {
    for (uint32_t word = 0; counts && word < words; word++) {
        if (counts[word] <= FEW_VALUES) continue;
        const bk_variable *variable = bk_variable_at(code, pc, space, (bk_kinds){type, 1}, word);
        /* A local with no name counts the passes of a loop or the frames of a timeout. */
        if (variable || space == BK_SPACE_FRAME)
            offer(costly, (bk_costly_value){
                              variable, variable ? variable->at : bk_position_of(code->program, pc),
                              counts[word]});
    }
}

static bk_costly_values rank(const tally *t) {
    const bk_code_facts *code = t->code;
    bk_costly_values costly = {.bullets = t->runner->model->slice->bullets};
    offer_words(&costly, code, 0, BK_SPACE_GLOBAL, 0, t->of_global, code->image->global_words);
    for (uint32_t type = 0; type < code->type_count; type++)
        offer_words(&costly, code, 0, BK_SPACE_SELF, type, t->of_field[type],
                    code->types[type].words);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        offer(&costly, (bk_costly_value){NULL, bk_position_of(code->program, pc), t->of_wait[pc]});
        offer_words(&costly, code, pc, BK_SPACE_FRAME, 0, t->of_local[pc],
                    bk_frame_words_at(code, pc));
    }
    return costly;
}

bk_costly_values bk_find_costly_values(bk_region *region, const bk_search *search) {
    bk_region *scratch = bk_subregion(region);
    const bk_code_facts *code = search->model->code;
    tally t = {.runner = bk_new_runner(scratch, search->model, false), .code = code};
    bk_random_player player;
    BK_TAKE(scratch, t.seen, SEEN_BITS / 64);
    BK_TAKE(scratch, t.of_global, code->image->global_words);
    BK_TAKE(scratch, t.of_field, code->type_count);
    for (uint32_t type = 0; type < code->type_count; type++)
        BK_TAKE(scratch, t.of_field[type], code->types[type].words);
    BK_TAKE(scratch, t.of_wait, code->count);
    BK_TAKE(scratch, t.of_local, code->count);
    for (uint32_t play = 0; play < PLAYS; play++) {
        bk_load_world(t.runner, search->root);
        bk_play_randomly(&player, t.runner, play + 1);
        t.words = 0;
        for (uint32_t move = 0;
             move < MOVES && t.words < MOST_WORDS && bk_play_move(t.runner) == BK_MOVED; move++)
            count_world(&t);
    }
    bk_costly_values costly = rank(&t);
    bk_region_close(scratch);
    return costly;
}

static void add_costly_value(bk_buffer *line, const bk_program *program,
                             const bk_costly_value *value) {
    if (value->variable)
        bk_buffer_print(line, "`%s`", value->variable->name);
    else
        bk_buffer_print(line, "the wait at %s:%u", program->sources.files[value->at.file].path,
                        value->at.line);
}

void bk_add_costly_values(bk_buffer *reason, bk_buffer *advice, const bk_program *program,
                          const bk_costly_values *costly) {
    if (costly->bullets) bk_buffer_add(reason, "; the rules depend on where each bullet is");
    if (!costly->count) return;
    bk_buffer_add(reason, "; what costs most is ");
    for (uint32_t i = 0; i < costly->count; i++) {
        if (i) bk_buffer_add(reason, i == 1 ? ", then " : " and ");
        add_costly_value(reason, program, &costly->items[i]);
        bk_buffer_print(reason, i ? " (%u)" : " (at least %u values)", costly->items[i].values);
    }
    bk_buffer_add(advice, "allow more --seconds, or check a smaller fight, with a `param` for ");
    add_costly_value(advice, program, &costly->items[0]);
}
