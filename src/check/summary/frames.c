/* A frame, as runtime/frame.h runs it, but a turn at a time and with time as counters. Every
 * actor gets a turn, since the wakes in the lanes do not know of the counters. */
#include "check/summary/internal.h"

#include "runtime/tracks.h"

static int32_t delay_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    (void)context;
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    return wake == BK_NEVER || bk_is_timed(wake) ? wake : wake + 1;
}

static int32_t count_down(void *context, const bk_machine *m, const bk_track_visit *visit) {
    bk_run *run = context;
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    if (!bk_is_timed(wake)) return wake;
    bk_sum left = bk_turns_left(run, wake);
    left.constant--;
    return bk_at_most(run, left, 0) ? m->world->now : bk_timed_wake(run, left);
}

static void run_tracks(bk_machine *m, uint32_t actor) {
    const bk_actor_type *type = bk_type_of(m, actor);
    m->turn = actor;
    do {
        m->woke_itself = false;
        for (uint32_t i = 0; i < type->track_count; i++) {
            uint32_t track = actor + m->track_slots[type->first_track + i].offset;
            if (m->heap[track + BK_TRACK_WAKE] > m->world->now) continue;
            bk_resume(m, actor, track);
            if (m->halted || !m->heap[actor + BK_ACTOR_HANDLE]) return;
        }
    } while (m->woke_itself && bk_spend(m));
}

static void take_turn(bk_summarizer *s, uint32_t actor) {
    bk_machine *m = s->machine;
    bk_sum pause = bk_sum_of_word(&s->run, m->heap[actor + BK_ACTOR_PAUSE]);
    if (bk_at_most(&s->run, pause, 0)) {
        bk_retime_tracks(m, actor, count_down, &s->run);
        run_tracks(m, actor);
        m->turn = 0;
    } else {
        pause.constant--;
        m->heap[actor + BK_ACTOR_PAUSE] = bk_word_of_sum(&s->run, pause);
        bk_retime_tracks(m, actor, delay_track, NULL);
        BK_APPEND(s->region, s->sat_out) = bk_handle_of(m, actor);
    }
}

bk_sum bk_timer_frames(bk_run *run, bk_sum frames) {
    if (bk_at_most(run, frames, BK_LONGEST_TIMED_WAIT))
        return bk_operate_on_sums(run, BK_OP_MAX, frames, bk_constant_sum(0));
    return bk_vague_result(run, (bk_bounds64){BK_LONGEST_TIMED_WAIT, BK_NEVER}, &frames, 1);
}

typedef void timer_visitor(bk_summarizer *s, int32_t *word, const bk_quantity *quantity);

static void visit_timers(bk_summarizer *s, const bk_key_layout *layout, const uint32_t *quantities,
                         uint32_t base, timer_visitor *visit) {
    for (uint32_t i = layout->count - layout->timers; i < layout->count; i++)
        visit(s, &s->machine->heap[base + (layout->words[i] >> 1)],
              bk_quantity_at(s, quantities[i]));
}

static void visit_running_timers(bk_summarizer *s, timer_visitor *visit) {
    const bk_machine *m = s->machine;
    visit_timers(s, &s->model->globals, s->global_quantities, 0, visit);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        bool runs = bk_realm_of_type(m, type) <= BK_REALM_RULES;
        for (uint32_t i = 0; i < s->sat_out.count; i++)
            runs &= s->sat_out.items[i] != bk_handle_of(m, actor);
        if (runs) visit_timers(s, &s->model->fields[type], s->field_quantities[type], actor, visit);
    }
}

static void run_timer_down(bk_summarizer *s, int32_t *word, const bk_quantity *quantity) {
    /* It is about to stand for everything from 0 up to what it has now. */
    if (quantity->precision == BK_FORGOTTEN && quantity->seen.low == 0) return;
    bk_sum left = bk_sum_of_word(&s->run, *word);
    left.constant--;
    *word = bk_word_of_sum(&s->run, bk_timer_frames(&s->run, left));
}

/* Cutting lets equal worlds merge, so that one actor's forks do not multiply the next one's. But an
 * input has one value for the whole frame, a new actor's inputs are not yet the host's, a key does
 * not say whose timers are held, and the host cannot quit with half of a frame's changes saved. */
static bool is_worth_cutting(const bk_summarizer *s, uint32_t forks_before) {
    return s->run.forks_used > forks_before && !s->runner->inputs_set.count &&
           !s->inputs_given_away && !(s->sat_out.count && s->model->slice->timers) &&
           !(s->model->host->new_game && bk_save_has_changed(s->runner)) &&
           s->machine->world->created[BK_REALM_RULES] == s->runner->old_actors;
}

/* False if it stops at a cut. */
static bool run_lanes(bk_summarizer *s) {
    bk_machine *m = s->machine;
    uint32_t first = s->next_actor, forks_before = s->run.forks_used;
    m->lane = first ? bk_type_of(m, first)->lane : 0;
    m->lane_cursor = first ? (uint32_t)m->heap[first + BK_ACTOR_PLACE] >> BK_TYPE_BITS : 0;
    for (; m->lane < m->lane_count && m->lane_types[m->lane].realm <= BK_REALM_RULES; m->lane++) {
        while (m->lane_cursor < m->lanes[m->lane].count && !m->halted) {
            s->next_actor = bk_actor_at(m, m->lane, m->lane_cursor++);
            if (!s->next_actor) continue;
            if (is_worth_cutting(s, forks_before)) return false;
            take_turn(s, s->next_actor);
        }
        m->lane_cursor = 0;
    }
    s->next_actor = 0;
    return true;
}

bk_status bk_run_turns(bk_summarizer *s) {
    bk_machine *m = s->machine;
    bk_world *world = m->world;
    m->halted = false;
    bk_begin_work(m, false);
    bool whole = run_lanes(s);
    m->lane = BK_NO_LANE;
    if (whole) {
        s->run.answers.count = 0; /* the bullets have moved, so an invariant gets new answers */
        if (m->image->invariant && !m->halted) bk_call(m, 0, m->image->invariant, NULL, 0, NULL);
        if (s->model->slice->timers && !m->halted) visit_running_timers(s, run_timer_down);
        world->event_end = world->event_next = world->event_step_end = world->queued_calls = 0;
        world->now++;
    }
    s->work += (m->image->budget - m->budget) / 4;
    if (m->image->budget - m->budget > s->most_spent) s->most_spent = m->image->budget - m->budget;
    return (bk_status)world->status;
}

static int32_t count_from_now(void *context, const bk_machine *m, const bk_track_visit *visit) {
    bk_summarizer *s = context;
    const int32_t *track = m->heap + visit->track;
    int32_t wake = track[BK_TRACK_WAKE];
    if (wake == BK_NEVER || wake <= m->world->now + 1) return wake;
    uint32_t pc = (uint32_t)track[BK_TRACK_PC] - 1;
    int64_t turns = (int64_t)wake - m->world->now + 1;
    if (turns > BK_LONGEST_TIMED_WAIT) bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, pc);
    bk_quantity *wait = bk_quantity_at(s, bk_own_quantity(s, BK_QUANTITY_WAIT, pc));
    bk_see_values(s->quantities, wait, (bk_bounds64){turns, turns});
    return wait->precision == BK_EXACT ? wake : bk_timed_wake(&s->run, bk_constant_sum(turns));
}

static void count_timer_from_now(bk_summarizer *s, int32_t *word, const bk_quantity *quantity) {
    (void)quantity;
    *word = bk_frames_left(s->machine->world->now, *word);
}

/* Such an actor gets no turn, which is right only if the rules cannot notice any bullet's act. */
static void pass_over_bullets_actor(bk_summarizer *s) {
    s->spends_unseen = true;
    for (uint32_t pc = 0; pc < s->code->count; pc++)
        if (bk_op_at(s->code, pc) == BK_OP_FIRE_ACT && !(s->traits[pc] & BK_TRAIT_HARMLESS))
            bk_stop_at(s, BK_OBSTACLE_BULLET_CODE, pc);
}

void bk_start_counting_time(bk_summarizer *s) {
    enum { OLDEST_FIGHT = 1 << 29 }; /* so that no exact wake looks like a timed one */
    bk_machine *m = s->machine;
    if (m->world->now > OLDEST_FIGHT) bk_stop_at(s, BK_OBSTACLE_UNSUPPORTED, 0);
    BK_EACH_ACTOR(m, actor) {
        if (bk_realm_of_type(m, bk_type_index_of(m, actor)) <= BK_REALM_RULES)
            bk_retime_tracks(m, actor, count_from_now, s);
        else
            pass_over_bullets_actor(s);
    }
    visit_running_timers(s, count_timer_from_now);
}
