/* Hears a test's cues, and answers them. */
#include "testing/test_run.h"

#include "playback/observe/trace.h"
#include "playback/values/symbols.h"
#include "runtime/machine.h"

#include <stdlib.h>
#include <string.h>

/* ---- Events ---- */

static void keep_event(bk_test_run *run, const bk_note *note) {
    if (!bk_reserve(&run->events, &run->event_capacity, run->event_count + 1,
                    sizeof *run->events) ||
        !bk_reserve(&run->event_words, &run->word_capacity, run->word_count + note->count + 1,
                    sizeof *run->event_words)) {
        run->out_of_memory = true;
        return;
    }
    run->events[run->event_count++] = (bk_kept_event){note->id, run->frame, false, run->word_count};
    for (uint32_t i = 0; i < note->count; i++)
        run->event_words[run->word_count++] = note->values[i];
}

void bk_forget_old_events(bk_test_run *run) {
    size_t old = 0;
    while (old < run->event_count && run->events[old].frame + 1 < run->frame) old++;
    if (old == 0) return;
    size_t old_words = old < run->event_count ? run->events[old].first : run->word_count;
    run->event_count -= old;
    run->word_count -= old_words;
    memmove(run->events, run->events + old, run->event_count * sizeof *run->events);
    memmove(run->event_words, run->event_words + old_words, run->word_count * sizeof(int32_t));
    for (size_t i = 0; i < run->event_count; i++) run->events[i].first -= old_words;
}

static void give_answer(bk_test_run *run, int32_t answer) {
    run->answer = answer;
    run->answers_left = 1;
    run->answer_given = false;
}

static void take_event(bk_test_run *run, bk_id id, size_t first) {
    give_answer(run, false);
    for (size_t i = first; i < run->event_count; i++) {
        bk_kept_event *event = &run->events[i];
        if (event->id != id || event->taken) continue;
        event->taken = true;
        run->last_taken = i;
        run->answer = true;
        run->answers_left += bk_symbol_at(run->program, id)->words;
        run->next_word = event->first;
        return;
    }
}

/* Several kinds of actor may each have an act of one name, and all of those count. */
static int32_t count_by_name(const bk_test_run *run, const bk_cue *cue) {
    uint64_t count = 0;
    for (bk_id id = 1; id < bk_symbol_count(run->program); id++)
        if (run->counts[id] &&
            bk_symbol_at(run->program, id)->kind == (uint32_t)bk_kind_asked_about(cue->kind) &&
            strcmp(bk_symbol_name(run->program, id), cue->text) == 0)
            count += run->counts[id];
    return count > INT32_MAX ? INT32_MAX : (int32_t)count;
}

static bool has_ended(const bk_test_run *run, const char *ending) {
    const bk_fight *fight = &run->session->fight;
    return bk_get_status(fight) == BK_FINISHED &&
           (!ending || strcmp(bk_symbol_name(run->program, bk_ending(fight)), ending) == 0);
}

/* ---- Notes ---- */

static void keep_value(bk_test_run *run, bk_heard_cue *heard, const bk_note *note) {
    if (!heard->words) heard->words = calloc(note->count + 1, sizeof *heard->words);
    if (heard->words)
        memcpy(heard->words, note->values, note->count * sizeof *heard->words);
    else
        run->out_of_memory = true;
}

static void hear_cue(bk_test_run *run, uint32_t index, const bk_note *note) {
    const bk_cue *cue = &run->program->cues[index];
    run->heard[index].serial = ++run->serial;
    switch (cue->kind) {
    case BK_CUE_CHECK: break;
    case BK_CUE_VALUE: keep_value(run, &run->heard[index], note); break;
    case BK_CUE_DRAW:
        run->draw = cue;
        run->low = note->values[0];
        break;
    case BK_CUE_FORCE:
        if (bk_reserve(&run->forces, &run->force_capacity, run->force_count + 1,
                       sizeof *run->forces))
            run->forces[run->force_count++] = (bk_forced_draw){cue, note->values[0]};
        else
            run->out_of_memory = true;
        break;
    case BK_CUE_TAKE_EVENT: take_event(run, cue->subject, 0); break;
    case BK_CUE_NEXT_EVENT:
        run->events[run->last_taken].taken = false;
        take_event(run, cue->subject, run->last_taken + 1);
        break;
    case BK_CUE_EMITTED:
    case BK_CUE_ENTERED: give_answer(run, count_by_name(run, cue)); break;
    case BK_CUE_ENDED: give_answer(run, has_ended(run, cue->text)); break;
    }
}

static void on_note(void *context, const bk_note *note) {
    bk_test_run *run = context;
    if (note->kind == BK_NOTE_EVENT) keep_event(run, note);
    if (note->kind == BK_NOTE_EVENT || note->kind == BK_NOTE_ENTER) run->counts[note->id]++;
    if (note->kind != BK_NOTE_PRINT) return;
    uint32_t cue_number = bk_symbol_at(run->program, note->id)->value;
    if (cue_number)
        hear_cue(run, cue_number - 1, note);
    else
        bk_add_print_line(&run->result->prints, run->session, run->frame, note);
}

/* ---- Draws ---- */

/* The type of value that forces this draw. */
static bk_type_kind type_of_draw(const bk_test_run *run, const bk_random_draw *draw) {
    if (!draw->weights) return run->draw ? run->draw->type->kind : BK_TYPE_VOID;
    const bk_stated_fact *fact = run->program->facts[bk_machine_of(&run->session->fight)->pc];
    return fact && fact->draw.form == BK_WROTE_CHANCE ? BK_TYPE_BOOL : BK_TYPE_INT;
}

static void apply_force(bk_test_run *run, const bk_forced_draw *force, const bk_random_draw *draw,
                        uint32_t *result) {
    uint32_t wanted = force->cue->type->kind == BK_TYPE_BOOL ? !force->value /* true comes first */
                      : draw->weights                        ? (uint32_t)force->value
                                      : (uint32_t)force->value - (uint32_t)run->low;
    if (wanted > draw->last || (draw->weights && draw->weights[wanted] <= 0)) {
        bk_position at = bk_position_of(run->program, bk_machine_of(&run->session->fight)->pc);
        bk_problem why;
        bk_fail(&why, "the draw at %s:%u cannot give that now",
                run->program->sources.files[at.file].path, at.line);
        bk_fail_with_force(run, force, why.text);
        return;
    }
    *result = wanted;
    if (bk_reserve(&run->forced_frames, &run->forced_capacity, run->forced_count + 1,
                   sizeof *run->forced_frames))
        run->forced_frames[run->forced_count++] = run->frame;
    else
        run->out_of_memory = true;
}

static void on_draw(void *context, const bk_random_draw *draw, uint32_t *result) {
    bk_test_run *run = context;
    if (run->answers_left) {
        run->answers_left--;
        *result = (uint32_t)(run->answer_given ? run->event_words[run->next_word++] : run->answer);
        run->answer_given = true;
        return;
    }
    bk_type_kind type = type_of_draw(run, draw);
    run->draw = NULL;
    for (size_t i = 0; i < run->force_count; i++) {
        bk_forced_draw force = run->forces[i];
        if (force.cue->subject != draw->stream || force.cue->type->kind != type) continue;
        memmove(run->forces + i, run->forces + i + 1, (--run->force_count - i) * sizeof force);
        apply_force(run, &force, draw, result);
        return;
    }
}

bk_hooks bk_test_hooks(bk_test_run *run) {
    return (bk_hooks){.context = run, .observe = on_note, .decide = on_draw};
}
