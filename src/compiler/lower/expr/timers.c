/* A timer is read and written as an int: the frames that it has left. */
#include "compiler/lower/lower.h"

bk_value bk_read_owner(bk_coder *f, const bk_node *member) {
    bk_value owner = bk_place_expression(f, member->a, NULL);
    if (!bk_holds_timers(owner.type)) return owner;
    BK_ERROR(f, BK_E_UNKNOWN_MEMBER, member,
             "assign to it to start it, as in `t = 2s`; it has run out when `t == 0`",
             "a timer has no `%s`", member->name);
    return bk_no_value();
}

bk_value bk_read_timers(bk_coder *f, bk_value place) {
    if (!bk_holds_timers(place.type)) return place;
    uint32_t words = bk_operand(f, place);
    bk_value left = bk_temporary(f, bk_counted_type(f->c, place.type));
    for (uint32_t i = 0; i < place.type->words; i++)
        bk_emit(f, BK_OP_TIMER_LEFT, bk_operand_after(left.operand, i), bk_operand_after(words, i),
                0);
    return left;
}

void bk_start_timers(bk_coder *f, bk_value place, bk_value frames) {
    uint32_t from = bk_operand(f, frames);
    bool direct = place.form == BK_FORM_DIRECT;
    bk_value words = direct ? place : bk_temporary(f, place.type);
    f->c->starts_timers = true;
    for (uint32_t i = 0; i < place.type->words; i++)
        bk_emit(f, BK_OP_TIMER_START, bk_operand_after(words.operand, i), bk_operand_after(from, i),
                0);
    if (!direct) bk_store(f, bk_part(place, bk_counted_type(f->c, place.type), 0), words);
}
