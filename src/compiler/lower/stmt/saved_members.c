/* An actor's `saved var`, and the global that keeps it: see bk_saved_copy. */
#include "compiler/lower/lower.h"

void bk_set_saved_defaults(bk_coder *f, const bk_entity *member) {
    bk_compiler *c = f->c;
    for (uint32_t i = 0; i < member->owner->family; i++) {
        bk_kind *kind = c->kinds[member->owner->index + i];
        bk_entity *copy = bk_saved_copy(c, kind, member);
        if (!copy) continue;
        const bk_node *given = bk_initial_value_of(c, kind, member);
        bk_value value = given ? bk_constant_expression(c, kind, given, copy->type)
                               : bk_default_value(f, copy->type);
        bk_set_initial_value(f, copy, NULL, &value);
    }
}

void bk_restore_member(bk_coder *f, bk_entity *member) {
    bk_entity *copy = bk_saved_copy(f->c, f->instance->kind, member);
    f->at = member->node->at;
    if (copy) bk_store(f, bk_state_value(f, member), bk_state_value(f, copy));
}

void bk_save_member(bk_coder *f, const bk_entity *member, uint32_t holder) {
    for (uint32_t i = 0; i < member->owner->family; i++) {
        const bk_kind *kind = f->c->kinds[member->owner->index + i];
        bk_entity *copy = bk_saved_copy(f->c, kind, member);
        bk_value value = bk_state_value(f, (bk_entity *)member);
        if (!copy) continue;
        if (holder == BK_SELF(BK_ACTOR_HANDLE)) {
            if (kind == f->instance->kind) bk_store(f, bk_state_value(f, copy), value);
            continue;
        }
        bk_label other = bk_new_label(f);
        bk_value live =
            bk_live_handle(f, bk_direct(&bk_type_int, holder), bk_range(kind->index, 1));
        bk_emit(f, BK_OP_JUMP_EQ, live.operand, bk_constant_operand(f, 0), other);
        bk_store(f, bk_state_value(f, copy), bk_through_handle(f, value, live.operand));
        bk_place_label(f, other);
    }
}
