#include "compiler/lower/warnings.h"

#include "compiler/lower/lower.h"

#include <string.h>

/* ---- Branches ---- */

static bool may_wait(bk_coder *f, const bk_node *node) {
    if (!node) return false;
    switch (node->kind) {
    case BK_NODE_WAIT:
    case BK_NODE_UNTIL:
    case BK_NODE_AWAIT:
    case BK_NODE_BECOME: return true;
    case BK_NODE_START: return false;
    case BK_NODE_CALL: {
        const bk_entity *callee = bk_find_function(f, node->a, f->scope_kind);
        if (callee == &f->c->unbound || bk_is_act(callee)) return true;
        break;
    }
    default: break;
    }
    for (uint32_t i = 0; i < node->list.count; i++)
        if (may_wait(f, node->list.items[i])) return true;
    return may_wait(f, node->a) || may_wait(f, node->b) || may_wait(f, node->c) ||
           may_wait(f, node->body);
}

void bk_warn_of_instant_branches(bk_coder *f, const bk_node *group) {
    if (group->kind == BK_NODE_WITH || group->list.count < 2) return;
    bool is_race = group->kind == BK_NODE_RACE;
    for (uint32_t i = 0; i < group->list.count; i++) {
        const bk_node *branch = group->list.items[i];
        bool follows = i > 0 && group->list.items[i - 1]->at.line == branch->at.line;
        if ((!is_race && !follows) || may_wait(f, branch)) continue;
        BK_WARNING(f, BK_W_INSTANT_BRANCH, branch,
                   "each statement here is a track of its own; to run several in turn, put `{ }` "
                   "round them",
                   is_race ? "this branch never waits, so the race ends at once"
                           : "this branch runs at once, not after the one before it");
    }
}

/* ---- Initial values ---- */

static bool starts_as_zero(bk_coder *f, const bk_entity *variable) {
    const bk_node *given = variable->owner ? bk_initial_value_of(f->c, f->instance->kind, variable)
                                           : variable->node->a;
    if (given)
        return given->kind == BK_NODE_NONE ||
               (!given->value && (given->kind == BK_NODE_INT || given->kind == BK_NODE_NUM ||
                                  given->kind == BK_NODE_BOOL || given->kind == BK_NODE_ANGLE));
    bk_value fallback = bk_default_value(f, variable->type);
    for (uint32_t i = 0; i < variable->type->words; i++)
        if (fallback.words[i]) return false;
    return true;
}

static bool is_unset(bk_coder *f, const bk_entity *variable) {
    const bk_instance *setter = f->instance;
    uint32_t set_first = BK_FLAG_SAVED | (variable->owner ? 0 : BK_FLAG_PARAM | BK_FLAG_INPUT);
    bool is_its_to_set = variable->owner ? setter->kind != NULL : setter == f->c->start;
    return is_its_to_set && variable->set_by != setter && !(variable->node->flags & set_first) &&
           !starts_as_zero(f, variable);
}

static const bk_entity *find_unset(bk_coder *f, const bk_instance *user, uint32_t line,
                                   uint32_t mention) {
    for (; mention < user->mentions.count; mention++)
        if (is_unset(f, user->mentions.items[mention])) return user->mentions.items[mention];
    for (; line < user->line_count; line++) {
        const bk_instruction *in = &user->lines[line].code;
        bk_instance *callee = BK_OPCODE_OF(in) == BK_OP_CALL && in->c < f->c->instances.count
                                  ? f->c->instances.items[in->c]
                                  : NULL;
        /* Fewer variables are unset each time, so one look at a function is enough. */
        if (!callee || callee->searched_by == f->instance) continue;
        callee->searched_by = f->instance;
        const bk_entity *found = find_unset(f, callee, 0, 0);
        if (found) return found;
    }
    return NULL;
}

void bk_warn_of_early_uses(bk_coder *f, const bk_node *initial, uint32_t first_line,
                           uint32_t first_mention) {
    const bk_entity *unset =
        f->c->sources->error_count ? NULL : find_unset(f, f->instance, first_line, first_mention);
    if (unset)
        BK_WARNING(f, BK_W_USED_BEFORE_SET, initial,
                   BK_FORMAT(f, "initial values are set in the order written: declare `%s` first",
                             unset->name),
                   "this uses `%s` before it has its initial value, and so finds zero",
                   unset->name);
}

/* ---- Abstract kinds ---- */

static void check_member(bk_coder *f) {
    const bk_node *node = f->instance->node;
    bk_kind *kind = f->scope_kind = f->instance->kind;
    if (node->kind == BK_NODE_INIT || node->kind == BK_NODE_DRAW) {
        bk_generate_block(f);
    } else if (node->kind == BK_NODE_INVARIANT || node->kind == BK_NODE_ASSERT) {
        bk_assertion(f, node, BK_FAULT_ASSERT);
    } else if (node->kind == BK_NODE_TRACK && node->a) {
        bk_start_track(f, 0, node->a, false);
    } else if ((node->kind == BK_NODE_VARIABLE || node->kind == BK_NODE_PROPERTY) && node->a) {
        if (kind->realm == BK_REALM_BULLET) f->bullet = BK_SELF(BK_ACTOR_BULLET);
        bk_entity *variable = bk_member_for(f->c, BK_NAMES_VALUE, kind, node);
        if (variable && variable->node->kind == BK_NODE_VARIABLE &&
            (variable->node == node || !bk_is_builtin_property(kind, node->name)))
            bk_expression_as(f, node->a, bk_variable_type(f->c, variable));
        else if (node->name == f->c->pos->name || strcmp(node->name, "capacity") == 0)
            bk_expression(f, node->a, NULL);
    }
}

static bool has_concrete_heir(const bk_compiler *c, const bk_kind *kind) {
    for (uint32_t i = 0; i < kind->family; i++)
        if (!c->kinds[kind->index + i]->abstract) return true;
    return false;
}

static void check_kinds(bk_compiler *c) {
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        if (has_concrete_heir(c, kind)) continue;
        for (uint32_t k = 0; k < kind->members.count; k++) {
            const bk_node *node = kind->members.items[k];
            if (bk_is_standard(c, node)) continue;
            bk_instance wanted = {.name = kind->name,
                                  .node = node,
                                  .generate = check_member,
                                  .kind = kind,
                                  .realm = kind->realm,
                                  .mode = BK_MODE_TYPES_ONLY,
                                  .argument_words =
                                      kind->realm == BK_REALM_BULLET && node->kind == BK_NODE_DRAW};
            bk_compile_instance(c, bk_new_instance(c, &wanted));
        }
    }
}

void bk_check_unused_kinds(bk_compiler *c) {
    /* The program's lists must go on describing the image, whatever is added to them here. */
    bk_program *linked = BK_NEW(c, bk_program);
    *linked = *c->program;
    if (setjmp(c->too_large) == 0) check_kinds(c);
    bk_demote_errors(c->sources, BK_W_BROKEN_UNUSED_CODE);
    linked->sources = c->program->sources;
    *c->program = *linked;
}
