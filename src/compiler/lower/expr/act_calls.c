/* Where an expression may call an act, and `act() timeout N`. Only locals last across a wait, so an
 * act may be called only where no part of a value is yet in hand. */
#include "compiler/lower/lower.h"

/* How many of a node's operands, `a` and then `b`, are worked out with nothing in hand. */
static int clean_operands(const bk_node *node) {
    if (node->kind == BK_NODE_IS) return 1;
    if (node->kind != BK_NODE_UNARY && node->kind != BK_NODE_BINARY) return 0;
    if (node->op == BK_OPERATOR_AND || node->op == BK_OPERATOR_OR) return 2;
    return node->op >= BK_OPERATOR_NOT && node->op <= BK_OPERATOR_GE;
}

bool bk_may_call_act(const bk_node *whole, const bk_node *part) {
    if (!whole || whole == part) return whole != NULL;
    int count = clean_operands(whole);
    return (count > 0 && bk_may_call_act(whole->a, part)) ||
           (count > 1 && bk_may_call_act(whole->b, part));
}

static bool calls_act(bk_coder *f, const bk_node *node) {
    if (node->kind == BK_NODE_TIMEOUT) return true;
    if (node->kind == BK_NODE_CALL) return bk_is_act(bk_find_function(f, node->a, f->scope_kind));
    int count = clean_operands(node);
    return (count > 0 && calls_act(f, node->a)) || (count > 1 && calls_act(f, node->b));
}

bool bk_assigns_act(bk_coder *f, const bk_node *assignment) {
    const bk_node *value = assignment->b;
    if (!calls_act(f, value)) return false;
    if (value->kind != BK_NODE_CALL || value->a->kind != BK_NODE_NAME) return true;
    /* As in bk_call_value, an enum's case wins over an act of its name that gives another type. */
    const bk_type *wanted = bk_type_of_expression(f, assignment->a);
    bk_entity *act = bk_find_function(f, value->a, f->scope_kind);
    bk_resolve_signature(f->c, act);
    return act->result == wanted || bk_find_case(wanted, value->a->name) < 0;
}

static bk_node *new_node(bk_coder *f, bk_node_kind kind, const bk_node *like, const bk_node *a) {
    bk_node *node = BK_NEW(f->c, bk_node);
    *node = (bk_node){.kind = kind, .at = like->at, .a = (bk_node *)a};
    return node;
}

static void add_branch(bk_coder *f, bk_node *race, bk_node *statement) {
    bk_node *block = new_node(f, BK_NODE_BLOCK, statement, NULL);
    BK_ADD(f->c, block->list) = statement;
    BK_ADD(f->c, race->list) = block;
}

/* NULL after an error, or if the act is a parameter of code that is only being checked. */
static const bk_type *result_of_timed_act(bk_coder *f, const bk_node *node) {
    bk_entity *act = bk_find_function(f, node->a->a, f->scope_kind);
    if (!bk_may_call_act(f->act_call, node) || !bk_permit_waiting(f, node, "`timeout`"))
        return NULL;
    if (act == &f->c->unbound) return NULL;
    bool bound = act && act->node && bk_find_local(f, node->a->a->name);
    if (bk_is_act(act) || bound) {
        bk_resolve_signature(f->c, act);
        return act->result;
    }
    if (!bk_failed(bk_expression(f, node->a, NULL)))
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node,
                 "it follows a call of an act, an `until` or an `await`",
                 "this call does not wait, so it cannot have a `timeout`");
    return NULL;
}

/* It is `race { result = act(); wait limit }`, so the act wins a tie. */
bk_value bk_timed_call(bk_coder *f, const bk_node *node) {
    const bk_type *type = result_of_timed_act(f, node);
    if (!type) return bk_no_value();
    bk_node *result = bk_name_node(f->c, bk_intern_name(f->c, "(result)"), node->at);
    bk_node *limit = bk_name_node(f->c, bk_intern_name(f->c, "(limit)"), node->at);
    bk_block_mark mark = bk_open_scope(f);
    bk_value kept =
        bk_keep_local(f, result->name, bk_default_value(f, type), mark.top, BK_ACCESS_LOCAL);
    uint32_t top = f->top;
    bk_keep_local(f, limit->name, bk_frame_count(f, node->b, "`timeout`"), top, BK_ACCESS_FIXED);

    bk_node *race = new_node(f, BK_NODE_RACE, node, NULL);
    bk_node *call = new_node(f, BK_NODE_EXPRESSION, node->a, node->a);
    if (type->words)
        *call = (bk_node){.kind = BK_NODE_ASSIGN, .at = node->a->at, .a = result, .b = node->a};
    add_branch(f, race, call);
    add_branch(f, race, new_node(f, BK_NODE_WAIT, node, limit));
    bk_value winner = bk_branches(f, race);
    if (node->c && !bk_failed(winner)) {
        bk_label in_time = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_EQ, winner.operand, bk_constant_operand(f, 0), in_time);
        bk_block(f, node->c);
        bk_place_label(f, in_time);
    }
    bk_close_scope(f, mark);
    f->top = top;
    return bk_failed(kept) ? kept : bk_direct(type, kept.operand);
}
