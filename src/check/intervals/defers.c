/* The defers of cancelled tracks. Whoever cancels a track adds the variables to a bound. Its defers
 * are then followed from each place where it may stand, starting from that bound and adding to it.
 * A `race` and a lost bullet cancel only between turns, so they use the common bound.
 */
#include "check/intervals/interpreter.h"

void bk_share_locals(bk_interpreter *interp, bk_abstract_state *state, uint32_t pc) {
    uint32_t function = interp->code->function_of[pc], words = bk_frame_words_at(interp->code, pc);
    const uint64_t *shared = interp->shared_locals[function];
    if (!shared) return;
    bk_bound *bound = &interp->locals[function];
    bk_abstract_words own = bk_new_words(interp->scratch, words);
    /* An address is left over from another scope, and would hide that the word can be a handle. */
    for (uint32_t word = 0; word < words; word++)
        if (bk_bit(shared, word) && bk_local_at(state, word)->use != BK_HOLDS_ADDRESS)
            bk_set_word(interp->scratch, own, word, *bk_local_at(state, word));
    bk_raise_bound(interp, bound, own);
    for (uint32_t word = 0; word < words; word++)
        if (bk_bit(shared, word))
            bk_set_local(interp, state, word,
                         bk_after_a_while(interp, state, *bk_word_at(bound->words, word)));
}

static void run_cleanup(bk_interpreter *interp, bk_visit *of, bk_bound *bound) {
    uint32_t cleanup = bk_cleanup_at(interp->code, of->pc);
    if (!cleanup || of->unwinding || !bound->used) return;
    bk_bound *outer_bound = interp->bound;
    bk_visit visit = {.outer = of,
                      .self = of->self,
                      .in_cleanup = true,
                      .inside = of->inside || (of->facts && of->facts->cancelled_from_inside)};
    bool among_branches = of->is_branch || bk_op_at(interp->code, of->pc) == BK_OP_GROUP;
    of->place.shared = bound->words;
    bk_abstract_state *state = bk_fork_state(interp, &of->place);
    interp->bound = bound;
    of->unwinding = true;
    bk_interp_share(interp, state); /* for the sake of the handles on its stack */
    if (among_branches) bk_share_locals(interp, state, of->pc);
    bk_interp_follow(interp, &visit, state, cleanup);
    for (uint32_t i = 0; i < visit.results.count; i++) {
        bk_interp_share(interp, visit.results.items[i]);
        if (among_branches) bk_share_locals(interp, visit.results.items[i], of->pc);
    }
    of->unwinding = false;
    interp->bound = outer_bound;
}

static void note_defers(bk_interpreter *interp, const bk_visit *visit) {
    if (visit->facts && bk_cleanup_at(interp->code, visit->pc))
        bk_interp_raise(interp, &visit->facts->has_defers);
}

void bk_unwind_sleeper(bk_interpreter *interp, bk_visit *visit) {
    for (bk_visit *each = visit; each; each = each->outer) {
        bool between_turns = each->cancellable || each->self->handles & interp->bullet_handles;
        note_defers(interp, each);
        interp->reachability.interrupted[each->pc] |= between_turns || each->facts->cancelled;
        if (between_turns) run_cleanup(interp, each, &interp->common);
        if (each->facts->cancelled) run_cleanup(interp, each, &interp->cancelling);
        run_cleanup(interp, each, &interp->finished);
    }
}

static void unwind_all(bk_interpreter *interp, bk_visit *visit) {
    for (bk_visit *each = visit; each; each = each->outer)
        run_cleanup(interp, each, &interp->finished);
}

static void take_word(bk_interpreter *interp, bk_abstract_state *state, uint32_t index,
                      const bk_abstract_word *written) {
    const bk_abstract_word *old = bk_word_at(state->shared, index);
    if (!bk_interval_is_empty(old->set))
        bk_set_word(interp->scratch, state->shared, index, bk_unnamed(bk_join_words(old, written)));
}

/* Defers that only write variables leave the others as they were. */
static void take_writes_of_defers(bk_interpreter *interp, bk_abstract_state *state) {
    bk_abstract_words after = interp->cancelling.words;
    for (uint32_t i = 0; i < interp->shared_words; i++)
        if (interp->written_by_defers[i]) take_word(interp, state, i, bk_word_at(after, i));
    uint64_t all = UINT64_MAX;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &all));)
        for (uint32_t word = 0; !bk_is_single(abstract, state) && word < abstract->words; word++)
            if (interp->written_by_defers[abstract->first_word + word])
                take_word(interp, state, abstract->first_in_hand + word,
                          bk_word_at(after, abstract->first_word + word));
}

void bk_cancel_track(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                     bk_track_facts *track) {
    bk_bound *bound = interp->bound == &interp->finished ? interp->bound : &interp->cancelling;
    bk_interp_raise(interp, &track->cancelled);
    if (visit->inside || visit->watched) bk_interp_raise(interp, &track->cancelled_from_inside);
    if (visit->in_cleanup) bk_interp_raise(interp, &interp->defers_interrupt);
    for (bk_visit *running = visit; running; running = running->outer) note_defers(interp, running);
    /* Its defers may in turn cancel the track that is running now, or finish the fight. */
    bool spreads = track->has_defers && interp->defers_interrupt;
    if (track->has_defers)
        bk_share_with(interp, spreads ? state : bk_fork_state(interp, state), bound);
    if (track->has_defers && !spreads) take_writes_of_defers(interp, state);
    for (bk_visit *running = visit; running; running = running->outer) {
        if (running->facts != track && !(spreads && running->facts && running->facts->cancelled))
            continue;
        running->may_be_cut = true;
        run_cleanup(interp, running, bound);
    }
    if (spreads) unwind_all(interp, visit);
}

void bk_unwind_at_finish(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state) {
    /* A second ending stops only the call that gave it, and its caller goes on with no result. */
    if (interp->bound == &interp->finished && visit->depth) bk_interp_give_up(interp);
    if (visit->in_cleanup) bk_interp_raise(interp, &interp->defers_interrupt);
    bk_share_with(interp, state, &interp->finished);
    unwind_all(interp, visit);
}
