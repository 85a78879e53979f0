/* Blocks: their locals and defers, and the ways out of them. */
#include "compiler/lower/lower.h"

#include <assert.h>

bk_block_mark bk_open_scope(const bk_coder *f) {
    return (bk_block_mark){f->locals, f->scopes, f->top};
}

bk_exit_scope *bk_push_scope(bk_coder *f, bk_exit_scope_kind kind) {
    bk_exit_scope *scope = BK_NEW(f->c, bk_exit_scope);
    scope->outer = f->scopes;
    scope->kind = kind;
    return f->scopes = scope;
}

bk_local *bk_name_local(bk_coder *f, const char *name, bk_value value) {
    bk_local *local = BK_NEW(f->c, bk_local);
    *local = (bk_local){.outer = f->locals, .name = name, .value = value};
    return f->locals = local;
}

int32_t bk_frame_variable(bk_coder *f, const char *name, const bk_type *type, uint32_t operand) {
    if (f->mode == BK_MODE_TYPES_ONLY || f->mode == BK_MODE_BUILD) return -1;
    int32_t index = bk_add_variable(f->c, name, type, operand, f->at);
    bk_variable *variable = &f->c->program->variables[index];
    variable->function = (int32_t)f->instance->index;
    variable->first_pc = variable->end_pc = bk_next_line(f);
    return index;
}

bk_value bk_frame_local(bk_coder *f, const char *name, const bk_type *type, uint32_t operand,
                        bk_value_access access) {
    bk_value value = bk_direct(type, operand);
    value.access = access;
    value.mode = f->mode;
    value.variable = bk_frame_variable(f, name, type, operand);
    bk_name_local(f, name, value)->owns_variable = value.variable >= 0;
    return value;
}

static void note_fixed_local(bk_coder *f, bk_local *local) {
    bk_program *program = f->c->program;
    bk_mode mode = f->instance->mode;
    if (bk_failed(local->value) || mode == BK_MODE_TYPES_ONLY || mode == BK_MODE_BUILD) return;
    BK_PUSH(f->c->sources, program->fixed_locals, program->fixed_local_count) =
        (bk_variable){.name = local->name,
                      .type = local->value.type,
                      .owner = -1,
                      .function = (int32_t)f->instance->index,
                      .first_pc = f->instance->line_count,
                      .at = f->at,
                      .constant = local->value.words};
    local->fixed_local = program->fixed_local_count;
}

bk_value bk_keep_local(bk_coder *f, const char *name, bk_value value, uint32_t top,
                       bk_value_access access) {
    if (bk_failed(value) || (value.form == BK_FORM_CONSTANT && access == BK_ACCESS_FIXED)) {
        f->top = top;
        note_fixed_local(f, bk_name_local(f, name, value));
        return value;
    }
    if (value.form == BK_FORM_OF_BULLET) value = bk_load_value(f, value, false);
    f->top = top;
    uint32_t operand = bk_frame_space(f, value.type->words);
    bk_move(f, operand, value);
    return bk_frame_local(f, name, value.type, operand, access);
}

/* One copy of a defer's code, which sees the names that were in scope where it was written. */
static void run_defer(bk_coder *f, const bk_exit_scope *defer) {
    bk_coder outer = *f;
    uint32_t first = bk_next_line(f);
    f->locals = defer->locals;
    f->cleanup = defer->outer_cleanup;
    f->no_waiting = "in a `defer`";
    f->scopes = NULL;
    bk_push_scope(f, BK_SCOPE_BARRIER)->barrier = "a `defer`";
    f->defers++;
    bk_block(f, defer->body);
    f->defers--;
    bk_add_span(f, BK_SPAN_DEFER, first, defer->body);
    f->locals = outer.locals;
    f->no_waiting = outer.no_waiting;
    f->scopes = outer.scopes;
    f->at = outer.at;
}

void bk_close_scope(bk_coder *f, bk_block_mark mark) {
    for (; f->scopes != mark.scopes; f->scopes = f->scopes->outer) {
        assert(f->scopes); /* scopes close in the reverse of the order in which they opened */
        if (f->scopes->kind != BK_SCOPE_DEFER) continue;
        if (f->reachable) run_defer(f, f->scopes);
        f->cleanup = f->scopes->outer_cleanup;
    }
    for (; f->locals != mark.locals; f->locals = f->locals->outer) {
        if (f->locals->owns_variable)
            f->c->program->variables[f->locals->value.variable].end_pc = bk_next_line(f);
        if (f->locals->fixed_local)
            f->c->program->fixed_locals[f->locals->fixed_local - 1].end_pc =
                f->instance->line_count;
    }
    f->top = mark.top;
}

void bk_emit_unwind(bk_coder *f, bk_label outer) {
    bk_emit(f, outer ? BK_OP_LOOP : BK_OP_UNWIND, 0, 0, outer);
}

void bk_defer(bk_coder *f, const bk_node *node) {
    if (f->defers == BK_MAX_DEFER_NESTING) {
        BK_ERROR(f, BK_E_TOO_LARGE, node, "move the inner ones into a `fn`",
                 "`defer`s are nested over %d deep", BK_MAX_DEFER_NESTING);
        return;
    }
    bk_exit_scope *defer = bk_push_scope(f, BK_SCOPE_DEFER);
    defer->body = node->body;
    defer->locals = f->locals;
    defer->outer_cleanup = f->cleanup;
    bk_label after = bk_new_label(f);
    bk_emit_jump(f, after);
    bk_label cleanup = bk_entry_label(f);
    run_defer(f, defer);
    bk_emit_unwind(f, defer->outer_cleanup);
    bk_place_label(f, after);
    f->cleanup = cleanup;
}

static void leave_function(bk_coder *f, bk_exit exit) {
    if (exit.kind == BK_EXIT_RETURN) {
        bk_emit(f, BK_OP_RETURN, 0, 0, 0);
    } else if (exit.kind == BK_EXIT_BECOME) {
        bk_emit_copy(f, BK_OPERAND(BK_SPACE_FRAME, 1 + exit.target->result_words), exit.arguments,
                     exit.target->argument_words);
        bk_emit(f, BK_OP_LOOP, 0, 0, exit.target->index)->becomes = true;
    } else {
        BK_ERROR(f, BK_E_BAD_JUMP, exit.node, NULL, "`%s` is not in a loop",
                 exit.kind == BK_EXIT_BREAK ? "break" : "continue");
    }
}

/* Returns whether the exit ends at this scope. */
static bool pass_scope(bk_coder *f, const bk_exit_scope *scope, bk_exit exit) {
    switch (scope->kind) {
    case BK_SCOPE_DEFER:
        if (f->reachable) run_defer(f, scope);
        return false;
    case BK_SCOPE_LOOP:
        if (exit.kind > BK_EXIT_CONTINUE) return false;
        bk_emit_jump(f, exit.kind == BK_EXIT_BREAK ? scope->done : scope->next);
        return true;
    case BK_SCOPE_BRANCH: {
        bk_branch_group *group = scope->group;
        BK_PUSH(f->c->sources, group->exits, group->exit_count) = exit;
        bk_emit_copy(f, group->outcome, bk_constant_operand(f, -(int32_t)group->exit_count), 1);
        bk_emit_n(f, BK_OP_END, 1, 0, 0, 0);
        return true;
    }
    default:
        BK_ERROR(f, BK_E_BAD_JUMP, exit.node, NULL, "this cannot leave %s", scope->barrier);
        return true;
    }
}

void bk_leave(bk_coder *f, bk_exit exit) {
    bk_label cleanup = f->cleanup;
    const bk_exit_scope *scope = f->scopes;
    while (scope && !pass_scope(f, scope, exit)) scope = scope->outer;
    if (!scope) leave_function(f, exit);
    f->cleanup = cleanup;
}

bk_looks_block bk_begin_looks(bk_coder *f, const bk_node *node) {
    bk_looks_block looks = {0, f->mode, f->no_waiting, bk_open_scope(f)};
    f->no_waiting = "in a `cosmetic` statement";
    bk_push_scope(f, BK_SCOPE_BARRIER)->barrier = "a `cosmetic` statement";
    if (f->mode == BK_MODE_RULES) {
        looks.after = bk_new_label(f);
        bk_emit(f, BK_OP_LOOKS, 0, 0, looks.after);
        f->mode = BK_MODE_LOOKS;
    } else if (f->mode != BK_MODE_DRAW) {
        bk_permit(f, node, BK_MAY_CHANGE_LOOKS, "change looks");
    }
    return looks;
}

void bk_end_looks(bk_coder *f, bk_looks_block looks) {
    bk_close_scope(f, looks.mark);
    if (looks.after) {
        bk_emit(f, BK_OP_END, 0, 0, 0);
        bk_place_label(f, looks.after);
    }
    f->mode = looks.mode;
    f->no_waiting = looks.no_waiting;
}
