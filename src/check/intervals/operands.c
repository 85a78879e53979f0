/* Reading, writing and narrowing the words that instructions name. */
#include "check/intervals/interpreter.h"

static bk_abstract_word or_anything(const bk_abstract_word *word) {
    return bk_interval_is_empty(word->set) ? bk_word_in(bk_interval_any()) : *word;
}

static bk_abstract_word read_one(bk_interpreter *interp, bk_abstract_words words, uint32_t index,
                                 bool named) {
    bk_abstract_word word = or_anything(bk_word_at(words, index));
    if (!named || word.name || word.use == BK_HOLDS_ADDRESS) return word;
    word.name = ++interp->last_name;
    bk_set_word(interp->scratch, words, index, word);
    return word;
}

static bk_abstract_word read_shared(const bk_abstract_step *s, uint32_t index, bool named) {
    bk_abstract_word word = read_one(s->interp, s->state->shared, index, named);
    word.home = index + 1;
    return word;
}

/* Whether a variable of an actor has a word to itself. If it does, that is `*index`. The running
 * actor is never put back for the sake of another. */
static bool find_own_word(const bk_abstract_step *s, bk_abstract_place place, uint32_t *index) {
    const bk_abstract_actor *owner = place.owner;
    *index = owner->first_word + place.offset;
    if (bk_is_single(owner, s->state)) return true;
    uint32_t self = bk_local_at(s->state, BK_FRAME_SELF)->name;
    if (place.name && (place.name == self || !bk_is_in_hand(owner, s->state, self)))
        bk_take_in_hand(s->interp, s->state, owner, place.name);
    if (!bk_is_in_hand(owner, s->state, place.name)) return false;
    *index = owner->first_in_hand + place.offset;
    return true;
}

static bool is_followed(const bk_interpreter *interp, bk_abstract_place place) {
    if (place.space == BK_SPACE_GLOBAL) return bk_bit(interp->slice->globals, place.offset);
    if (place.space != BK_SPACE_SELF || place.offset < BK_ACTOR_POS ||
        place.offset >= place.owner->words)
        return false;
    /* A bullet's position follows the bullet. */
    if (place.offset < BK_ACTOR_HEADER && place.owner->handles & interp->bullet_handles)
        return false;
    return bk_bit(interp->slice->fields[place.owner->type], place.offset);
}

bk_abstract_word bk_read_place(const bk_abstract_step *s, bk_abstract_place place, bool named) {
    bk_abstract_state *state = s->state;
    uint32_t index = place.offset;
    if (place.space == BK_SPACE_CONST)
        return bk_constant_word(s->interp, s->interp->code->constants[index]);
    if (place.space == BK_SPACE_FRAME)
        return read_one(s->interp, state->stack, state->frame + index, named);
    if (!is_followed(s->interp, place)) return bk_word_in(bk_interval_any());
    if (place.space == BK_SPACE_GLOBAL || find_own_word(s, place, &index))
        return read_shared(s, index, named);
    bk_abstract_word either =
        bk_join_words(bk_word_at(state->shared, index),
                      bk_word_at(state->shared, place.owner->first_in_hand + place.offset));
    return bk_unnamed(or_anything(&either));
}

static void write_one(bk_interpreter *interp, bk_abstract_words words, uint32_t index,
                      bk_abstract_word value, bool surely) {
    const bk_abstract_word *old = bk_word_at(words, index);
    /* An empty word may be that of no actor at all, so it cannot take a name. */
    if (!surely) value = bk_unnamed(bk_join_words(old, &value));
    bk_set_word(interp->scratch, words, index, value);
}

void bk_write_place(const bk_abstract_step *s, bk_abstract_place place, bk_abstract_word value,
                    bool surely) {
    bk_abstract_state *state = s->state;
    uint32_t index = place.offset;
    if (place.space == BK_SPACE_FRAME) {
        write_one(s->interp, state->stack, state->frame + index, value, surely);
        return;
    }
    if (!is_followed(s->interp, place)) return;
    uint32_t first = place.space == BK_SPACE_SELF ? place.owner->first_word : 0;
    if (s->visit->in_cleanup)
        bk_interp_raise(s->interp, &s->interp->written_by_defers[first + index]);
    if (place.space == BK_SPACE_SELF && !find_own_word(s, place, &index)) {
        surely = false;
        write_one(s->interp, state->shared, place.owner->first_in_hand + place.offset, value,
                  false);
    }
    write_one(s->interp, state->shared, index, value, surely);
}

static bk_abstract_place place_of(const bk_abstract_step *s, uint32_t operand, uint32_t word) {
    bk_abstract_place place = {BK_SPACE_OF(operand), BK_OFFSET_OF(operand) + word, s->visit->self,
                               0};
    if (place.space != BK_SPACE_SELF) return place;
    if (place.offset == BK_ACTOR_HANDLE)
        return (bk_abstract_place){.space = BK_SPACE_FRAME, .offset = BK_FRAME_SELF};
    place.name = bk_local_at(s->state, BK_FRAME_SELF)->name;
    return place;
}

bk_abstract_word bk_read_named(const bk_abstract_step *s, uint32_t operand, uint32_t word) {
    return bk_read_place(s, place_of(s, operand, word), true);
}

bk_interval bk_read_set(const bk_abstract_step *s, uint32_t operand, uint32_t word) {
    return bk_read_place(s, place_of(s, operand, word), false).set;
}

bk_abstract_word bk_read_handle(const bk_abstract_step *s, uint32_t operand) {
    bk_abstract_word word = bk_read_named(s, operand, 0);
    uint64_t all = word.set.small;
    uint64_t living =
        bk_living(s->interp, s->state, all, (bk_kinds){0, s->interp->code->type_count});
    bk_abstract_word handle = bk_handle_in(living | (all & 1) | !living);
    handle.name = word.name ? word.name : ++s->interp->last_name;
    handle.home = word.home;
    return handle;
}

bk_abstract_words bk_read_words(const bk_abstract_step *s, uint32_t operand, uint32_t first,
                                uint32_t count) {
    bk_abstract_words words = bk_new_words(s->interp->scratch, count);
    for (uint32_t i = 0; i < count; i++)
        bk_set_word(s->interp->scratch, words, i, bk_read_named(s, operand, first + i));
    return words;
}

static void note_move(const bk_abstract_step *s, bk_instruction_effects *effects,
                      bk_abstract_place place, const bk_abstract_word *value) {
    uint32_t old = bk_read_place(s, place, false).name;
    int64_t least = -(int64_t)UINT32_MAX, most = UINT32_MAX;
    if (old && value->name == old) {
        least = most = 0;
    } else if (old && value->origin == old) {
        least = value->least_move;
        most = value->most_move;
    }
    bool first = bk_interval_is_empty(effects->written);
    if (first || least < effects->least_move) effects->least_move = least;
    if (first || most > effects->most_move) effects->most_move = most;
    effects->written = bk_interval_join(effects->written, value->set);
}

void bk_write_operand(const bk_abstract_step *s, uint32_t operand, uint32_t word,
                      bk_abstract_word value) {
    bk_abstract_place place = place_of(s, operand, word);
    bk_instruction_effects *effects = bk_effects_at(s->interp, s->pc);
    if (effects && s->interp->code->operands[s->pc].written.count == 1)
        note_move(s, effects, place, &value);
    bk_write_place(s, place, value, true);
}

static void narrow_one(bk_interpreter *interp, bk_abstract_words words, uint32_t index,
                       const bk_abstract_word *to) {
    const bk_abstract_word *old = bk_word_at(words, index);
    if (old->name != to->name || old->use == BK_HOLDS_ADDRESS) return;
    bk_abstract_word word = *old;
    word.set = to->set;
    word.tables = to->tables;
    word.use = to->use;
    word.floor = to->floor;
    word.ceiling = to->ceiling;
    bk_set_word(interp->scratch, words, index, word);
}

void bk_narrow(bk_interpreter *interp, bk_abstract_state *state, bk_abstract_word word) {
    if (!word.name) return;
    if (word.home) narrow_one(interp, state->shared, word.home - 1, &word);
    for (uint32_t chunk = 0; chunk < state->stack.chunk_count; chunk++)
        for (uint32_t i = 0; state->stack.chunks[chunk] && i < BK_CHUNK_WORDS; i++)
            narrow_one(interp, state->stack, chunk * BK_CHUNK_WORDS + i, &word);
}

bk_abstract_word bk_narrow_handle(const bk_abstract_step *s, bk_abstract_word handle,
                                  uint64_t actors) {
    handle.set = bk_interval_of_set(actors);
    bk_narrow(s->interp, s->state, handle);
    return handle;
}

bk_abstract_step bk_fork_step(const bk_abstract_step *s) {
    bk_abstract_step copy = *s;
    copy.state = bk_fork_state(s->interp, s->state);
    return copy;
}

void bk_note_operand(const bk_abstract_step *s, bk_interval operand, bool may_fail) {
    bk_instruction_effects *effects = bk_effects_at(s->interp, s->pc);
    if (!effects) return;
    effects->operand = bk_interval_join(effects->operand, operand);
    effects->may_fail |= may_fail;
}
