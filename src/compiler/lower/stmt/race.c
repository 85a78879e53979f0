/* `race`, `all` and `with`. Each branch is a track that shares the act's locals, and has a stretch
 * of the frame to itself. */
#include "compiler/lower/lower.h"

void bk_nest_branches(bk_coder *f, uint32_t more, const bk_node *node) {
    uint32_t depth = f->branches + more;
    if (depth > BK_MAX_BRANCH_NESTING)
        bk_give_up(f->c, node->at, "those in the acts that are called count too",
                   BK_FORMAT(f, "`race`, `all` and `with` are nested over %d deep",
                             BK_MAX_BRANCH_NESTING));
    if (depth > f->instance->own_branches) f->instance->own_branches = depth;
}

static void run_companion(bk_coder *f, const bk_node *call) {
    f->act_call = call;
    bk_expression(f, call, NULL);
    bk_emit(f, BK_OP_WAIT_FOREVER, 0, 0, 0);
}

/* Returns whether the branch can reach its end. */
static bool compile_branch(bk_coder *f, const bk_node *node, const bk_node *branch, uint32_t index,
                           bk_branch_group *group, bk_label entry) {
    uint32_t first = bk_next_line(f);
    f->at = branch->at;
    /* A branch that has not begun counts as waiting here, so cancelling it does nothing. */
    f->cleanup = bk_entry_label(f);
    bk_emit(f, BK_OP_END, 0, 0, 0);
    bk_place_label(f, entry);
    bk_block_mark mark = bk_open_scope(f);
    bk_push_scope(f, BK_SCOPE_BRANCH)->group = group;
    if (branch->kind == BK_NODE_BLOCK)
        bk_block(f, branch);
    else
        run_companion(f, branch);
    bk_close_scope(f, mark);
    bool ends = f->reachable;
    if (node->kind == BK_NODE_RACE && index)
        bk_emit_copy(f, group->outcome, bk_constant_operand(f, (int32_t)index), 1);
    bk_emit_n(f, BK_OP_END, node->kind != BK_NODE_ALL, 0, 0, 0);
    bk_add_span(f, BK_SPAN_BRANCH, first, branch);
    return ends;
}

static void join(bk_coder *f, uint32_t tracks, uint32_t count, bk_label joining) {
    bk_label outer = f->cleanup;
    bk_label cleanup = bk_entry_label(f);
    bk_emit_n(f, BK_OP_CANCEL, count, tracks, 0, 0);
    bk_emit_unwind(f, outer);
    bk_place_label(f, joining);
    f->cleanup = cleanup;
    bk_emit_n(f, BK_OP_GROUP, count, tracks, 0, 0);
    bk_emit_n(f, BK_OP_JOIN, count, tracks, 0, 0);
    f->cleanup = outer;
}

static void take_exits(bk_coder *f, const bk_branch_group *group) {
    for (uint32_t i = 0; i < group->exit_count; i++) {
        bk_label other = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_NE, group->outcome, bk_constant_operand(f, -1 - (int32_t)i), other);
        bk_leave(f, group->exits[i]);
        bk_place_label(f, other);
    }
}

bk_value bk_branches(bk_coder *f, const bk_node *node) {
    bool with = node->kind == BK_NODE_WITH;
    const char *what = with ? "`with`" : node->kind == BK_NODE_ALL ? "`all`" : "`race`";
    uint32_t count = node->list.count + with;
    if (!bk_permit_waiting(f, node, what)) return bk_no_value();
    if (!count) {
        BK_ERROR(f, BK_E_MISSING_DEFINITION, node, NULL, "%s needs a branch", what);
        return bk_no_value();
    }
    bk_warn_of_instant_branches(f, node);
    bk_branch_group group = {bk_frame_space(f, 1), NULL, 0};
    bk_block_mark mark = bk_open_scope(f);
    bk_emit_copy(f, group.outcome, bk_constant_operand(f, 0), 1);
    bk_frame_local(f, "(outcome)", &bk_type_int, group.outcome, BK_ACCESS_FIXED);
    uint32_t tracks = bk_frame_space(f, count * BK_TRACK_WORDS);
    bk_label *entries = bk_allocate(f->c->sources, count * sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = bk_new_label(f);
        bk_emit_n(f, BK_OP_BRANCH, 1, bk_operand_after(tracks, i * BK_TRACK_WORDS), 0, entries[i]);
    }
    bk_label joining = bk_new_label(f);
    bk_emit_jump(f, joining);

    bk_label cleanup = f->cleanup;
    uint32_t high = f->high;
    uint32_t ending = 0;
    bk_nest_branches(f, 1, node);
    f->branches++;
    for (uint32_t i = 0; i < count; i++) {
        f->high = f->top;
        ending += compile_branch(f, node, with && i == 0 ? node->body : node->list.items[i - with],
                                 i, &group, entries[i]);
        f->top = f->high;
    }
    f->branches--;
    if (high > f->high) f->high = high;
    f->cleanup = cleanup;
    f->at = node->at;
    join(f, tracks, count, joining);
    take_exits(f, &group);
    if (node->kind == BK_NODE_ALL ? ending < count : ending == 0)
        bk_emit(f, BK_OP_FAULT, BK_FAULT_CORRUPT, 0, 0);
    bk_close_scope(f, mark);
    return bk_direct(bk_range_type(f->c, 0, (int32_t)count - 1, false), group.outcome);
}
