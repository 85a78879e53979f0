/* `match`. */
#include "compiler/lower/lower.h"

/* The node that names a case in a pattern: `dash`, `dash(d)`, `Word.dash` or `Word.dash(d)`. */
static int32_t case_of_pattern(bk_coder *f, const bk_type *type, const bk_node *pattern) {
    const bk_node *name = pattern->kind == BK_NODE_CALL ? pattern->a : pattern;
    if (name->kind == BK_NODE_NAME ||
        (name->kind == BK_NODE_MEMBER && bk_type_by_name(f, name->a) == type))
        return bk_require_case(f, type, name);
    BK_ERROR(f, BK_E_BAD_PATTERN, pattern, NULL, "expected a case of `%s`", type->name);
    return -1;
}

static void bind_fields(bk_coder *f, bk_value subject, const bk_case *chosen,
                        const bk_node *pattern) {
    if (pattern->list.count != chosen->field_count) {
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, pattern, "name all of them, or leave out the brackets",
                 "`%s` has %u field%s", chosen->name, chosen->field_count,
                 chosen->field_count == 1 ? "" : "s");
    }
    for (uint32_t i = 0; i < pattern->list.count; i++) {
        const bk_node *argument = pattern->list.items[i];
        if (argument->name || argument->a->kind != BK_NODE_NAME) {
            BK_ERROR(f, BK_E_BAD_PATTERN, argument, "test its value with an `if` in the arm",
                     "expected a name for this field");
            continue;
        }
        const bk_field *field = i < chosen->field_count ? &chosen->fields[i] : NULL;
        bk_name_local(f, argument->a->name,
                      field ? bk_part(subject, field->type, field->offset) : bk_no_value());
        bk_index_newest_local(f, argument->a);
    }
}

static void test_range(bk_coder *f, bk_value subject, const bk_node *range, bk_label taken) {
    bk_value v[3] = {subject, bk_constant_expression(f->c, f->scope_kind, range->a, NULL),
                     bk_constant_expression(f->c, f->scope_kind, range->b, NULL)};
    if (!bk_unify_ordered(f, v, 3, range)) return;
    bk_label below = bk_new_label(f);
    bk_emit(f, BK_OP_JUMP_LT, bk_operand(f, v[0]), bk_operand(f, v[1]), below);
    bk_emit(f, range->flags & BK_FLAG_EXCLUSIVE ? BK_OP_JUMP_LT : BK_OP_JUMP_LE,
            bk_operand(f, v[0]), bk_operand(f, v[2]), taken);
    bk_place_label(f, below);
}

static void test_pattern(bk_coder *f, bk_value subject, const bk_node *arm, const bk_node *pattern,
                         bool *covered, bk_label taken) {
    const bk_type *type = subject.type;
    if (pattern->kind == BK_NODE_RANGE) {
        test_range(f, subject, pattern, taken);
    } else if (type->kind != BK_TYPE_ENUM) {
        bk_value value = bk_constant_expression(f->c, f->scope_kind, pattern,
                                                type->kind == BK_TYPE_INT ? &bk_type_int : type);
        if (bk_failed(value)) return;
        if (type == &bk_type_bool) covered[*value.words] = true;
        bk_jump_if_equal(f, subject, value, taken);
    } else {
        int32_t index = case_of_pattern(f, type, pattern);
        if (index < 0) return;
        if (covered[index])
            BK_ERROR(f, BK_E_BAD_PATTERN, pattern, NULL, "`%s` is matched twice",
                     type->cases[index].name);
        covered[index] = true;
        bk_jump_if_equal(f, bk_part(subject, &bk_type_int, 0), bk_constant(f, &bk_type_int, index),
                         taken);
        if (pattern->kind != BK_NODE_CALL) return;
        if (arm->list.count > 1)
            BK_ERROR(f, BK_E_BAD_PATTERN, pattern, NULL, "an arm that names fields takes one case");
        bind_fields(f, subject, &type->cases[index], pattern);
    }
}

static void check_covered(bk_coder *f, const bk_node *node, const bk_type *type,
                          const bool *covered) {
    for (uint32_t i = 0; i < type->case_count; i++)
        if (!covered[i])
            BK_ERROR(f, BK_E_INCOMPLETE_MATCH, node, "add an arm for it, or `else`",
                     "this `match` leaves out `%s`", type->cases[i].name);
}

void bk_match(bk_coder *f, const bk_node *node) {
    bk_block_mark outer = bk_open_scope(f);
    f->act_call = node->a;
    bk_value subject = bk_expression(f, node->a, NULL);
    if (bk_failed(subject) || bk_inferred_type(f->c, subject.type, node->a) == &bk_type_error) {
        f->reachable = false;
        return;
    }
    subject = bk_keep_local(f, "(matched)", subject, outer.top, BK_ACCESS_FIXED);
    const bk_type *type = subject.type;
    bool *covered = bk_allocate(f->c->sources, type->case_count + 2);
    bk_label end = bk_new_label(f);
    uint32_t errors = f->c->sources->error_count;
    bool open = true;
    for (uint32_t i = 0; i < node->list.count; i++) {
        const bk_node *arm = node->list.items[i];
        if (!open) BK_ERROR(f, BK_E_MISPLACED_ELSE, arm, NULL, "`else` must be the last arm");
        bk_block_mark mark = bk_open_scope(f);
        bk_label taken = bk_new_label(f);
        bk_label next = bk_new_label(f);
        f->at = arm->at;
        for (uint32_t k = 0; k < arm->list.count; k++)
            test_pattern(f, subject, arm, arm->list.items[k], covered, taken);
        open &= arm->list.count > 0;
        if (open) bk_emit_jump(f, next);
        bk_place_label(f, taken);
        bk_block(f, arm->body);
        bk_close_scope(f, mark);
        bk_emit_jump(f, end);
        bk_place_label(f, next);
    }
    if (open && errors == f->c->sources->error_count) check_covered(f, node, type, covered);
    if (type->kind == BK_TYPE_ENUM || (type == &bk_type_bool && covered[0] && covered[1]))
        bk_emit(f, BK_OP_FAULT, BK_FAULT_CORRUPT, 0, 0);
    bk_place_label(f, end);
    bk_close_scope(f, outer);
}
