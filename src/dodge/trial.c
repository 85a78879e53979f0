#include "dodge/trial.h"

#include "bytecode/flow.h"
#include "playback/session/scene.h"
#include "playback/values/symbols.h"
#include "runtime/fixed.h"
#include "runtime/random.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_BETWEEN_READINGS = 1 << 20 };

bool bk_save_moment(bk_trial *trial, bk_stored_world *moment) {
    size_t size = bk_snapshot_size(trial->fight);
    trial->work += 100 + size / 8;
    if (!bk_reserve(&moment->snapshot, &moment->capacity, size, 1)) {
        trial->out_of_memory = true;
        return false;
    }
    return bk_snapshot(trial->fight, moment->snapshot, size, &moment->size) == BK_OK;
}

void bk_return_to(bk_trial *trial, const bk_stored_world *moment) {
    trial->work += 100 + moment->size / 8;
    bk_restore(trial->fight, moment->snapshot, moment->size);
}

static uint64_t count_bullets(const bk_fight *fight) {
    uint64_t count = 0;
    for (uint32_t kind = 0; kind < bk_bullet_kinds(fight); kind++)
        count += bk_get_bullets(fight, kind).count;
    return count;
}

bk_step_result bk_trial_step(bk_trial *trial, bk_spot player) {
    const int32_t words[] = {player.x, player.y};
    const bk_machine *m = bk_machine_of(trial->fight);
    bk_set(trial->fight, BK_NO_ACTOR, trial->input, words, 2);
    bk_status status = bk_step(trial->fight);
    uint64_t bullets = count_bullets(trial->fight);
    trial->work += 200 + 2 * bullets + 30 * (uint64_t)(m->image->budget - m->budget);
    trial->query_work = 30 + 20 * bk_bullet_kinds(trial->fight) + bullets / 4;
    if (status == BK_OK) return BK_STEP_GOES_ON;
    if (status == BK_FINISHED) {
        /* To be caught by a hit test of the script's own is no way out of a pattern. */
        bool caught = trial->watches_player && trial->lost != BK_NO_ID &&
                      bk_ending(trial->fight) == trial->lost;
        return caught ? BK_STEP_DEAD_END : BK_STEP_ENDS_FIGHT;
    }
    bk_fault fault = bk_get_fault(trial->fight);
    if (fault.frame >= trial->fault.frame) trial->fault = fault;
    return BK_STEP_DEAD_END;
}

bool bk_trial_touches(bk_trial *trial, bk_spot at, int32_t extra) {
    trial->work += trial->query_work;
    int32_t radius = bk_num_add(trial->def->radius, extra);
    return bk_hits(trial->fight, trial->bullets, at.x, at.y, radius) > 0;
}

bool bk_trial_must_stop(bk_trial *trial) {
    const bk_dodge_def *def = trial->def;
    if (trial->work >= trial->next_reading) {
        trial->next_reading = trial->work + WORK_BETWEEN_READINGS;
        if (def->progress)
            def->progress(def->context, trial->seed, trial->doing, bk_frame(trial->fight));
        if ((def->interrupted && *def->interrupted) ||
            (trial->deadline > 0 &&
             trial->platform->now(trial->platform->context) >= trial->deadline))
            trial->out_of_time = true;
    }
    return trial->out_of_time || trial->out_of_memory ||
           (trial->work_limit && trial->work >= trial->work_limit);
}

bool bk_has_drawn(const bk_fight *fight) {
    const bk_machine *m = bk_const_machine_of(fight);
    for (uint32_t stream = 0; stream < m->image->streams; stream++)
        if (bk_stream_used(m->streams + (size_t)stream * BK_STREAM_WORDS)) return true;
    return false;
}

bk_spot bk_clamp_to_field(const bk_trial *trial, int64_t x, int64_t y) {
    return (bk_spot){bk_clamp(bk_saturate(x), 0, trial->field.x),
                     bk_clamp(bk_saturate(y), 0, trial->field.y)};
}

uint64_t bk_distance_squared(bk_spot a, bk_spot b) {
    int64_t x = (int64_t)a.x - b.x, y = (int64_t)a.y - b.y;
    return (uint64_t)(x * x) + (uint64_t)(y * y);
}

/* ---- Does the script look at the player? ---- */

static bool overlaps_input(bk_words words, uint32_t input) {
    uint32_t first = BK_OFFSET_OF(words.operand);
    return words.count > 0 && BK_SPACE_OF(words.operand) == BK_SPACE_OF(input) &&
           first < BK_OFFSET_OF(input) + 2 && BK_OFFSET_OF(input) < first + words.count;
}

/* Any mention counts, such as taking its address. Nothing else can reach a variable's words. */
static bool mentions_input(const bk_instruction *in, uint32_t input) {
    bk_operands operands = bk_operands_of(in);
    const uint32_t fields[] = {in->a, in->b, in->c};
    bool found = overlaps_input(operands.written, input);
    for (int i = 0; i < 3; i++)
        found |= overlaps_input(operands.read[i], input) ||
                 (bk_operand_roles[BK_OPCODE_OF(in)][i] != BK_ROLE_I &&
                  overlaps_input((bk_words){fields[i], 1}, input));
    return found;
}

static const bk_instruction *on_mention(void *context, bk_machine *m, uint32_t pc, uint32_t frame,
                                        uint32_t self) {
    (void)frame, (void)self;
    const bk_session *session = context;
    ((bk_trial *)session->hooks.context)->watches_player = true;
    return &m->listing[pc];
}

/* Runs the fight with a trap on each instruction that mentions the input, until one is sprung. */
static bool count_blind_frames(bk_trial *trial) {
    bk_machine *m = bk_machine_of(trial->fight);
    const bk_instruction *own_code = m->code;
    uint32_t input = m->symbols[trial->input].value;
    bk_instruction *trapped = malloc(m->code_count * sizeof *trapped);
    if (!trapped) return false;
    memcpy(trapped, m->listing, m->code_count * sizeof *trapped);
    for (uint32_t pc = 0; pc < m->code_count; pc++)
        if (mentions_input(&trapped[pc], input))
            trapped[pc].op = (trapped[pc].op & ~0xFFU) | BK_OP_TRAP;
    m->code = trapped;
    m->trap = on_mention;
    bk_step_result step = BK_STEP_GOES_ON;
    while (trial->blind_frames < trial->def->frames && !bk_trial_must_stop(trial)) {
        if (step == BK_STEP_GOES_ON) step = bk_trial_step(trial, trial->start);
        if (trial->watches_player) break;
        trial->blind_frames++;
    }
    trial->draws = bk_has_drawn(trial->fight);
    m->code = own_code;
    m->trap = NULL;
    free(trapped);
    return true;
}

/* ---- Opening ---- */

bk_session_def bk_trial_session_def(const bk_trial *trial) {
    return (bk_session_def){.seed = trial->seed,
                            .sets = trial->def->sets,
                            .set_count = trial->def->set_count,
                            .fixed_random = trial->def->fixed_random,
                            .random_fraction = trial->def->random_fraction};
}

static bool find_names(bk_trial *trial, bk_problem *problem) {
    const bk_program *program = trial->program;
    const char *input = trial->def->input, *bullets = trial->def->bullets;
    trial->input = bk_find_symbol(program, BK_VARIABLE, BK_IS_INPUT, "input", input, problem);
    if (trial->input == BK_NO_ID)
        return bk_fail(problem, "%s (the player is an `input NAME: vec2`, named by --input)",
                       problem->text);
    const bk_type *type = bk_symbol_type(program, trial->input);
    if (type->kind != BK_TYPE_VECTOR || type->words != 2)
        return bk_fail(problem, "the player must be a `vec2`, but `%s` has the type `%s`", input,
                       type->name);
    if (bk_symbol_at(program, trial->input)->owner != BK_NO_ID)
        return bk_fail(problem, "the player must be a top-level input, but `%s` is an actor's",
                       input);
    if (bullets)
        trial->bullets = bk_find_symbol(program, BK_BULLET_KIND, 0, "bullet", bullets, problem);
    trial->lost = bk_find(trial->fight, BK_ENDING, "lost");
    if (bk_session_has_scenes(trial->session))
        return bk_fail(problem, "this script plays scenes; give the script of one scene instead");
    return !bullets || trial->bullets != BK_NO_ID;
}

static bool find_start(bk_trial *trial, bk_problem *problem) {
    int32_t at[2];
    bk_get(trial->fight, BK_NO_ACTOR, trial->input, at, 2);
    trial->start = (bk_spot){at[0], at[1]};
    trial->field =
        (bk_spot){trial->program->image->field_width, trial->program->image->field_height};
    bk_spot inside = bk_clamp_to_field(trial, at[0], at[1]);
    return (inside.x == at[0] && inside.y == at[1]) ||
           bk_fail(problem, "`%s` starts outside the field; move it with --set %s=X,Y",
                   trial->def->input, trial->def->input);
}

bool bk_open_trial(bk_trial *trial, bk_problem *problem) {
    bk_session_def def = bk_trial_session_def(trial);
    def.hooks.context = trial;
    trial->doing = "reading the pattern";
    trial->session = bk_session_open(trial->program, &def, problem);
    if (!trial->session) return false;
    trial->fight = &trial->session->fight;
    if (!find_names(trial, problem) || !find_start(trial, problem)) return false;
    bk_start(trial->fight);
    return (bk_save_moment(trial, &trial->origin) && count_blind_frames(trial)) ||
           bk_fail(problem, "out of memory");
}

void bk_close_trial(bk_trial *trial) {
    bk_session_close(trial->session);
    free(trial->origin.snapshot);
}
