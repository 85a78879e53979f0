/* Loops. */
#include "compiler/lower/lower.h"

#include <string.h>

static bk_exit_scope *open_loop(bk_coder *f) {
    bk_exit_scope *loop = bk_push_scope(f, BK_SCOPE_LOOP);
    loop->next = bk_new_label(f);
    loop->done = bk_new_label(f);
    return loop;
}

static bk_label label_here(bk_coder *f) {
    bk_label label = bk_new_label(f);
    bk_place_label(f, label);
    return label;
}

static void go_round(bk_coder *f, const bk_exit_scope *loop, bk_label head, const bk_node *node) {
    bk_place_label(f, loop->next);
    f->at = node->at;
    bk_emit(f, BK_OP_LOOP, 0, 0, head);
    bk_place_label(f, loop->done);
}

static void while_loop(bk_coder *f, const bk_node *node) {
    const bk_exit_scope *loop = open_loop(f);
    bk_label head = label_here(f);
    f->act_call = node->a;
    if (node->a) bk_jump_if(f, node->a, false, loop->done);
    bk_block(f, node->body);
    go_round(f, loop, head, node);
}

/* Counts from `first` up to `end`, which a range may include. With an array, the loop's name is for
 * its elements. */
static void counted_loop(bk_coder *f, const bk_node *node, bk_value first, bk_value end,
                         const bk_type *type, const bk_value *array) {
    if (bk_failed(first) || bk_failed(end)) first = end = bk_direct(&bk_type_int, 0);
    bool inclusive = node->a->kind == BK_NODE_RANGE && !(node->a->flags & BK_FLAG_EXCLUSIVE);
    if (inclusive && end.form == BK_FORM_CONSTANT && *end.words < INT32_MAX) {
        end = bk_constant(f, &bk_type_int, *end.words + 1);
        inclusive = false;
    }
    bool runs = !inclusive && first.form == BK_FORM_CONSTANT && end.form == BK_FORM_CONSTANT &&
                *first.words < *end.words;
    if (runs && type == &bk_type_int)
        type = bk_range_type(f->c, *first.words, *end.words - 1, false);
    uint32_t counter = bk_frame_space(f, 1);
    bk_move(f, counter, first);
    bk_frame_local(f, node->name && !array ? node->name : "(counter)", type, counter,
                   BK_ACCESS_FIXED);
    if (node->name && !array) bk_index_newest_local(f, node);
    bk_value index = f->locals->value;
    const bk_exit_scope *loop = open_loop(f);
    if (!runs)
        bk_emit(f, inclusive ? BK_OP_JUMP_LT : BK_OP_JUMP_LE, bk_operand(f, end), counter,
                loop->done);
    bk_label head = label_here(f);
    bk_block_mark mark = bk_open_scope(f);
    if (array) {
        bk_note_angle_stored(f, node, *array);
        bk_keep_local(f, node->name, bk_element(f, *array, index, node), mark.top, BK_ACCESS_FIXED);
        bk_index_newest_local(f, node);
    }
    bk_block(f, node->body);
    bk_close_scope(f, mark);
    bk_place_label(f, loop->next);
    f->at = node->at;
    if (inclusive) {
        bk_emit(f, BK_OP_JUMP_LE, bk_operand(f, end), counter, loop->done);
        bk_emit(f, BK_OP_ADD, counter, counter, bk_constant_operand(f, 1));
        bk_emit(f, BK_OP_LOOP, 0, 0, head);
    } else {
        bk_counted_loop count = {runs, runs ? *first.words : 0, runs ? *end.words : 0};
        bk_code_line *line = bk_emit(f, BK_OP_FOR, counter, bk_operand(f, end), head);
        line->fact = bk_state_fact(f, (bk_stated_fact){.loop = count});
    }
    bk_place_label(f, loop->done);
}

static bool is_steady(const bk_coder *f, bk_value value) {
    for (const bk_local *local = f->locals; local; local = local->outer)
        if (local->value.variable == value.variable) return local->value.access == BK_ACCESS_FIXED;
    return false;
}

/* A bound is worked out once. A local that cannot change needs no copy. */
static bk_value keep_bound(bk_coder *f, const char *name, bk_value value, uint32_t top) {
    bool steady = value.form == BK_FORM_DIRECT && value.variable >= 0 &&
                  BK_SPACE_OF(value.operand) == BK_SPACE_FRAME && f->top == top &&
                  is_steady(f, value);
    return steady ? value : bk_keep_local(f, name, value, top, BK_ACCESS_FIXED);
}

static void range_loop(bk_coder *f, const bk_node *node) {
    const bk_node *range = node->a;
    bk_value first = bk_load_value(f, bk_expression_as(f, range->a, &bk_type_int), true);
    uint32_t top = f->top;
    bk_value end = bk_expression_as(f, range->b, &bk_type_int);
    counted_loop(f, node, first, keep_bound(f, "(end)", end, top), &bk_type_int, NULL);
}

static void array_loop(bk_coder *f, const bk_node *node, bk_value array, uint32_t top) {
    bool in_place = array.type->kind == BK_TYPE_ARRAY && array.form == BK_FORM_DIRECT &&
                    array.access != BK_ACCESS_TEMPORARY && f->top == top;
    const bk_node *origin = array.origin;
    if (!in_place) array = bk_keep_local(f, "(array)", array, top, BK_ACCESS_FIXED);
    array.origin = origin;
    top = f->top;
    bk_value end = bk_keep_local(f, "(end)", bk_length_of(f, array), top, BK_ACCESS_FIXED);
    counted_loop(f, node, bk_constant(f, &bk_type_int, 0), end, &bk_type_int, &array);
}

void bk_for_each(bk_coder *f, bk_kind *kind, uint32_t range, const bk_node *node,
                 void (*body)(bk_coder *f, bk_value each, const void *context),
                 const void *context) {
    bk_block_mark mark = bk_open_scope(f);
    bool bullets = kind->realm == BK_REALM_BULLET;
    const int32_t start[3] = {bullets ? -1 : 0, 0, bullets ? (int32_t)range : 0};
    uint32_t cursor = bk_frame_space(f, 3);
    bk_move(f, cursor, bk_constant_words(&bk_type_vec3, start));
    const char *no_waiting = f->no_waiting;
    f->no_waiting = bullets ? "in a loop over bullets" : "in a loop over actors";
    const bk_exit_scope *loop = open_loop(f);
    bk_label head = label_here(f);
    if (bullets) {
        bk_emit_n(f, BK_OP_NATIVE, BK_NATIVE_next_bullet, cursor, cursor, 0);
        bk_emit(f, BK_OP_JUMP_LT, cursor, bk_constant_operand(f, 0), loop->done);
    } else {
        bk_emit_n(f, BK_OP_NEXT, 3, cursor, 0, range);
        bk_emit(f, BK_OP_JUMP_EQ, cursor, bk_constant_operand(f, 0), loop->done);
    }
    bool named = node->kind == BK_NODE_FOR;
    bk_value each = bk_frame_local(f, named ? node->name : "(each)",
                                   bullets ? &kind->row : &kind->handle, cursor, BK_ACCESS_FIXED);
    if (named) bk_index_newest_local(f, node);
    body(f, each, context);
    go_round(f, loop, head, node);
    f->no_waiting = no_waiting;
    bk_close_scope(f, mark);
}

static void run_body(bk_coder *f, bk_value each, const void *body) {
    (void)each;
    bk_block(f, body);
}

/* The bk_touch of the query that a `for` goes through, as in `for b in hits(...)`; else -1. */
static int query_of_loop(bk_coder *f, const bk_node *call, bk_entity **query) {
    static const char *const names[] = {"hits", "absorb", "grazes"};
    *query = call->kind == BK_NODE_CALL ? bk_find_function(f, call->a, f->scope_kind) : NULL;
    if (!*query || !(*query)->node || !((*query)->node->flags & BK_FLAG_NATIVE)) return -1;
    for (int how = BK_TOUCH_COUNT; how <= BK_TOUCH_GRAZE; how++)
        if (!strcmp((*query)->name, names[how])) return how;
    return -1;
}

static bk_kind *kind_of_query(bk_coder *f, const bk_node *call) {
    for (uint32_t i = 0; i < call->list.count; i++) {
        const bk_node *argument = call->list.items[i];
        if (argument->name ? strcmp(argument->name, "kind") != 0 : i != 2) continue;
        bk_kind *kind = bk_kind_by_name(f, argument->a);
        if (kind && kind->realm == BK_REALM_BULLET) return kind;
        if (bk_failed(bk_expression(f, argument->a, NULL))) return NULL;
    }
    BK_ERROR(f, BK_E_CANNOT_INFER_TYPE, call,
             "for several kinds, have them extend one `abstract bullet`",
             "a loop over `%s` needs the name of a kind of bullet", call->a->name);
    return NULL;
}

static void query_loop(bk_coder *f, const bk_node *node, bk_entity *query, int how) {
    enum { KINDS = 2, CIRCLE, HOW = CIRCLE + 3, WORDS }; /* the arguments of next_touching */
    const bk_node *call = node->a;
    bk_kind *kind = kind_of_query(f, call);
    if (!kind) return;
    bk_index_entity_use(f, call->a, query);
    bk_permit(f, call, how == BK_TOUCH_COUNT ? BK_MAY_READ : BK_MAY_CHANGE_RULES,
              BK_FORMAT(f, "call `%s`", query->name));
    if (how == BK_TOUCH_GRAZE) bk_need_columns(f, kind, BK_BULLET_GRAZED);
    bk_builder builder = bk_begin_building(f, WORDS);
    bk_build_arguments(f, call, bk_parameters_of(f, query, NULL), &builder, CIRCLE);
    builder.words[0] = -1;
    builder.words[KINDS] = (int32_t)kind->bullets;
    builder.words[HOW] = how; /* over the kinds, which came last */
    uint32_t cursor = bk_built_operand(f, &builder);
    const char *no_waiting = f->no_waiting;
    f->no_waiting = "in a loop over bullets";
    const bk_exit_scope *loop = open_loop(f);
    bk_label head = label_here(f);
    bk_emit_n(f, BK_OP_NATIVE, BK_NATIVE_next_touching, cursor, cursor, 0);
    bk_note_native(f, BK_NATIVE_next_touching);
    bk_emit(f, BK_OP_JUMP_LT, cursor, bk_constant_operand(f, 0), loop->done);
    bk_frame_local(f, node->name, &kind->row, cursor, BK_ACCESS_FIXED);
    bk_index_newest_local(f, node);
    bk_block(f, node->body);
    go_round(f, loop, head, node);
    f->no_waiting = no_waiting;
}

static void for_loop(bk_coder *f, const bk_node *node) {
    bk_entity *query = NULL;
    int how = query_of_loop(f, node->a, &query);
    if (how >= 0) {
        query_loop(f, node, query, how);
        return;
    }
    if (node->a->kind == BK_NODE_RANGE) {
        range_loop(f, node);
        return;
    }
    const bk_type *named = bk_type_by_name(f, node->a);
    bk_kind *kind = named ? bk_kind_of(f, named) : NULL;
    if (kind) {
        bool looks = kind->realm == BK_REALM_LOOKS;
        bk_permit(f, node->a, looks ? BK_MAY_READ_LOOKS : BK_MAY_READ,
                  looks ? "visit cosmetic actors" : "visit actors or bullets");
        bk_for_each(f, kind, kind->realm == BK_REALM_BULLET ? kind->bullets : bk_types_of(named),
                    node, run_body, node->body);
        return;
    }
    if (named && named->kind == BK_TYPE_ENUM && named->words == 1) {
        counted_loop(f, node, bk_constant(f, &bk_type_int, 0),
                     bk_constant(f, &bk_type_int, named->high + 1), named, NULL);
        return;
    }
    uint32_t top = f->top;
    bk_value array = bk_expression(f, node->a, NULL);
    if (array.type->element)
        array_loop(f, node, array, top);
    else if (!bk_failed(array))
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node->a,
                 array.type->kind == BK_TYPE_INT ? "to count, write a range: `0..<n`" : NULL,
                 "`for` cannot go through `%s`", array.type->name);
}

void bk_loop_statement(bk_coder *f, const bk_node *node) {
    bk_block_mark mark = bk_open_scope(f);
    uint32_t first = bk_next_line(f);
    if (node->kind == BK_NODE_FOR) {
        for_loop(f, node);
    } else if (node->kind == BK_NODE_REPEAT) {
        bk_value end = keep_bound(f, "(end)", bk_expression_as(f, node->a, &bk_type_int), mark.top);
        counted_loop(f, node, bk_constant(f, &bk_type_int, 0), end, &bk_type_int, NULL);
    } else {
        while_loop(f, node);
    }
    bk_close_scope(f, mark);
    bk_add_span(f, BK_SPAN_LOOP, first, node);
}
