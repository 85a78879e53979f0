/* Named tracks: `start` and `stop`. */
#include "compiler/lower/lower.h"

int32_t bk_track_index(bk_coder *f, const bk_node *node) {
    const bk_kind *kind = f->instance->kind;
    bk_suggestion suggestion = {node->name, NULL, 0};
    for (uint32_t i = 0; kind && i < kind->track_count; i++) {
        if (kind->tracks[i].entity->name == node->name && kind->realm != BK_REALM_BULLET &&
            kind->realm != BK_REALM_BOT) {
            bk_index_entity_use(f, node, kind->tracks[i].entity);
            return (int32_t)i;
        }
        bk_suggest(&suggestion, kind->tracks[i].entity->name);
    }
    const char *hint = bk_suggestion_hint(f->c->sources, &suggestion);
    if (f->mode != BK_MODE_TYPES_ONLY || (kind && !kind->abstract))
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node,
                 hint ? hint : BK_FORMAT(f, "declare it in the actor: `track %s`", node->name),
                 "this code's actor has no track named `%s`", node->name);
    return -1;
}

void bk_start_track(bk_coder *f, uint32_t track, const bk_node *call, bool next_frame) {
    bk_builder builder;
    bk_instance *act = bk_prepare_act(f, call, NULL, &builder, 0);
    if (!act || f->mode == BK_MODE_TYPES_ONLY) return;
    BK_ADD(f->c, f->instance->kind->tracks[track].acts) = act;
    if (builder.count > f->c->pushed_words) f->c->pushed_words = builder.count;
    uint32_t arguments = bk_built_operand(f, &builder);
    bk_emit_n(f, next_frame ? BK_OP_START_NEXT : BK_OP_START, builder.count, arguments, track,
              act->index);
}

void bk_track_statement(bk_coder *f, const bk_node *node) {
    int32_t track = bk_track_index(f, node);
    if (track < 0 && f->mode == BK_MODE_TYPES_ONLY && node->a) bk_start_track(f, 0, node->a, false);
    if (track < 0) return;
    bool looks = f->instance->realm == BK_REALM_LOOKS;
    if (!bk_permit(f, node, looks ? BK_MAY_CHANGE_LOOKS : BK_MAY_CHANGE_RULES,
                   "change this actor's tracks"))
        return;
    if (node->kind == BK_NODE_STOP)
        bk_emit(f, BK_OP_STOP, 0, (uint32_t)track, 0);
    else
        bk_start_track(f, (uint32_t)track, node->a, node->flags & BK_FLAG_NEXT_FRAME);
}
