/* Entry points: the functions that the runtime itself calls. Compiling them makes an instance of
 * all that they call, so only code that can run gets into the image. */
#include "compiler/lower/lower.h"
#include "compiler/lower/passes.h"

static bk_instance *add_entry_point(bk_compiler *c, const char *name, bk_generator *generate,
                                    bk_mode mode, bk_kind *kind, const bk_node *node) {
    bk_instance wanted = {.name = name,
                          .node = node,
                          .generate = generate,
                          .kind = kind,
                          .mode = mode,
                          .realm = kind ? kind->realm : BK_REALM_COUNT,
                          .is_entry_point = true};
    return bk_new_instance(c, &wanted);
}

static bool has_member(const bk_kind *kind, bk_node_kind sort) {
    for (; kind; kind = kind->base)
        for (uint32_t i = 0; i < kind->members.count; i++)
            if (kind->members.items[i]->kind == sort) return true;
    return false;
}

static void generate_nothing(bk_coder *f) {
    (void)f;
}

static bool is_global(const bk_entity *entity, bool set_from_outside) {
    uint32_t outside = BK_FLAG_PARAM | BK_FLAG_INPUT | BK_FLAG_SAVED;
    return entity->node->kind == BK_NODE_VARIABLE && !entity->owner &&
           ((entity->node->flags & outside) != 0) == set_from_outside;
}

static void generate_defaults(bk_coder *f) {
    for (uint32_t i = 0; i < f->c->entities.count; i++) {
        bk_entity *variable = f->c->entities.items[i];
        if (bk_is_saved_member(variable)) bk_set_saved_defaults(f, variable);
        if (!is_global(variable, true)) continue;
        const bk_node *given = variable->node->a;
        bk_value value = given ? bk_constant_expression(f->c, NULL, given, variable->type)
                               : bk_default_value(f, variable->type);
        bk_set_initial_value(f, variable, NULL, &value);
    }
}

static void spawn_at_start(bk_coder *f, bk_kind *kind) {
    bk_node *node = bk_name_node(f->c, kind->name, kind->at);
    bk_supplied_variables nothing = {0};
    uint32_t top = f->top;
    bk_looks_block looks = {0};
    f->at = kind->at;
    if (kind->realm == BK_REALM_LOOKS) looks = bk_begin_looks(f, node);
    uint32_t handle = bk_frame_space(f, 1);
    bk_emit(f, BK_OP_SPAWN, handle, 0, kind->index);
    bk_initialise(f, kind, handle, &nothing, node);
    if (kind->realm == BK_REALM_LOOKS) bk_end_looks(f, looks);
    f->top = top;
}

static void generate_start(bk_coder *f) {
    bk_compiler *c = f->c;
    for (uint32_t i = 0; i < c->entities.count; i++)
        if (is_global(c->entities.items[i], false))
            bk_set_initial_value(f, c->entities.items[i], c->entities.items[i]->node->a, NULL);
    if (c->script->automatic) spawn_at_start(f, c->script);
    /* In the order written, and the looks last, since they may read the others. */
    for (bk_realm realm = BK_REALM_RULES; realm <= BK_REALM_LOOKS; realm++) {
        for (uint32_t i = 0; i < c->entities.count; i++) {
            bk_kind *kind = c->entities.items[i]->kind;
            if (kind && kind->automatic && kind->realm == realm) spawn_at_start(f, kind);
        }
    }
}

static void assert_all(bk_coder *f, bk_nodes nodes) {
    for (uint32_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->kind == BK_NODE_INVARIANT)
            bk_assertion(f, nodes.items[i], BK_FAULT_INVARIANT);
}

static void generate_own_invariants(bk_coder *f) {
    f->scope_kind = f->instance->kind;
    for (const bk_kind *kind = f->scope_kind; kind; kind = kind->base) assert_all(f, kind->members);
}

static void invoke_on(bk_coder *f, bk_value actor, const void *instance) {
    bk_emit(f, BK_OP_INVOKE, 0, actor.operand, ((const bk_instance *)instance)->index);
}

static void generate_invariants(bk_coder *f) {
    bk_compiler *c = f->c;
    assert_all(f, c->declarations);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        if (kind->abstract || !has_member(kind, BK_NODE_INVARIANT)) continue;
        bk_instance *own = add_entry_point(c, "invariant", generate_own_invariants,
                                           BK_MODE_INVARIANT, kind, kind->node);
        own->on_stack = true;
        bk_for_each(f, kind, bk_range(i, 1), kind->node, invoke_on, own);
    }
}

static void generate_own_draw(bk_coder *f) {
    f->scope_kind = f->instance->kind;
    bk_call_blocks(f, f->scope_kind, BK_NODE_DRAW);
}

static void draw_bullet(bk_coder *f, bk_value bullet, const void *unused) {
    (void)unused;
    f->bullet = bullet.operand;
    f->scope_kind = bk_kind_of(f, bullet.type);
    bk_call_blocks(f, f->scope_kind, BK_NODE_DRAW);
}

static void generate_draw(bk_coder *f) {
    bk_compiler *c = f->c;
    for (uint32_t i = 0; i < c->declarations.count; i++)
        if (c->declarations.items[i]->kind == BK_NODE_DRAW)
            bk_call_block(f, c->declarations.items[i]);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        if (kind->realm != BK_REALM_BULLET || kind->abstract || !has_member(kind, BK_NODE_DRAW))
            continue;
        kind->bullet.flags |= BK_BULLET_DRAWN;
        bk_for_each(f, kind, bk_range(BK_RANGE_FIRST(kind->bullets), 1), kind->node, draw_bullet,
                    NULL);
    }
}

static void generate_winnable(bk_coder *f) {
    bk_move(f, BK_OPERAND(BK_SPACE_FRAME, 1),
            bk_expression_as(f, f->instance->node->a, &bk_type_bool));
}

static void generate_assert(bk_coder *f) {
    f->scope_kind = f->instance->kind;
    bk_assertion(f, f->instance->node, BK_FAULT_ASSERT);
}

static void check_assert(bk_compiler *c, const bk_node *node, bk_kind *kind) {
    bk_evaluation run = bk_evaluate_now(
        c, add_entry_point(c, "assert", generate_assert, BK_MODE_BUILD, kind, node), NULL, node);
    if (run.problem && kind)
        bk_error(c->sources, BK_E_BUILD_FAULT, kind->at,
                 bk_format(c->sources, "the assert is at %s", bk_file_and_line(c, run.at)),
                 "`%s` fails an assert: %s", kind->name, run.problem);
    else if (run.problem)
        bk_error(c->sources, BK_E_BUILD_FAULT, run.at, NULL, "an assert fails: %s", run.problem);
}

static void add_declared_entry_points(bk_compiler *c, bk_nodes nodes, bk_kind *kind) {
    for (uint32_t i = 0; i < nodes.count; i++) {
        const bk_node *node = nodes.items[i];
        if (node->kind == BK_NODE_ASSERT) {
            check_assert(c, node, kind);
        } else if (node->kind == BK_NODE_WINNABLE) {
            bk_instance *test =
                add_entry_point(c, "winnable", generate_winnable, BK_MODE_INVARIANT, NULL, node);
            test->result_words = 1;
            BK_ADD(c, c->winnable) = test;
        } else if (node->kind == BK_NODE_HANDLER) {
            bk_entity *handler = bk_find_member(c, BK_NAMES_MESSAGE, kind, node->name);
            if (!handler) continue; /* it was refused, as a bullet's is */
            if (handler->type->words > c->pushed_words) c->pushed_words = handler->type->words;
            if (handler->node == node && node->body)
                bk_add_method(c, kind, c->symbols[handler->symbol].value,
                              bk_member_instance(c, handler, kind, bk_mode_of(kind), NULL));
        } else if (node->kind == BK_NODE_INVARIANT && !c->invariant) {
            c->invariant =
                add_entry_point(c, "invariant", generate_invariants, BK_MODE_INVARIANT, NULL, NULL);
        }
    }
}

/* The host may post a message that is marked `input`, or that has a handler and no sender. */
static void mark_host_messages(bk_compiler *c) {
    for (uint32_t i = 0; i < c->entities.count; i++) {
        const bk_entity *handler = c->entities.items[i];
        const bk_entity *first = handler;
        while (first->replaced) first = first->replaced;
        if (handler->node->kind == BK_NODE_HANDLER && !handler->cosmetic &&
            (handler->node->flags & BK_FLAG_INPUT || (handler->node->body && !first->used)))
            c->symbols[handler->symbol].flags |= BK_IS_INPUT;
    }
    for (uint32_t i = 0; i < c->entities.count; i++) {
        const bk_entity *message = c->entities.items[i];
        if (message->posted && !(c->symbols[message->symbol].flags & BK_IS_INPUT))
            bk_error(c->sources, BK_E_NOT_ALLOWED_HERE, message->posted->at,
                     bk_format(c->sources, "put `input` before its declaration at %s",
                               bk_file_and_line(c, message->node->at)),
                     "the host cannot post `%s`, so neither can a bot or a stand-in",
                     message->name);
    }
}

void bk_compile_entry_points(bk_compiler *c) {
    /* In an image, function 0 stands for none. */
    add_entry_point(c, "(nothing)", generate_nothing, BK_MODE_RULES, NULL, NULL);
    c->defaults = add_entry_point(c, "(defaults)", generate_defaults, BK_MODE_RULES, NULL, NULL);
    c->start = add_entry_point(c, "(start)", generate_start, BK_MODE_RULES, NULL, NULL);
    c->draw = add_entry_point(c, "draw", generate_draw, BK_MODE_DRAW, NULL, NULL);
    add_declared_entry_points(c, c->declarations, NULL);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        if (kind->abstract) continue;
        for (const bk_kind *from = kind; from; from = from->base)
            add_declared_entry_points(c, from->members, kind);
        if (kind->realm == BK_REALM_BULLET) continue;
        bk_init_of(c, kind, NULL);
        if (has_member(kind, BK_NODE_DRAW))
            kind->draw =
                add_entry_point(c, "draw", generate_own_draw, BK_MODE_DRAW, kind, kind->node);
    }
    for (uint32_t i = 0; i < c->instances.count; i++) bk_compile_instance(c, c->instances.items[i]);
    bk_finish_bullets(c);
    mark_host_messages(c);
}

static void check_function(bk_compiler *c, bk_entity *function) {
    bk_kind *kind = function->owner;
    bk_instance wanted = {.entity = function,
                          .kind = kind,
                          .realm = kind ? kind->realm : BK_REALM_RULES,
                          .mode = BK_MODE_TYPES_ONLY};
    bk_compile_instance(c, bk_instance_of(c, &wanted));
}

static void check_listeners(bk_compiler *c, bk_entity *event) {
    for (uint32_t i = 0; i < event->listeners.count; i++) {
        const bk_node *node = event->listeners.items[i];
        if (bk_is_standard(c, node) || bk_map_get(c, BK_CACHE_INSTANCE, 0, (uintptr_t)node))
            continue;
        bk_instance wanted = {.name = event->name,
                              .node = node,
                              .generate = bk_generate_listener,
                              .entity = event,
                              .realm = BK_REALM_COUNT,
                              .mode = BK_MODE_TYPES_ONLY};
        bk_compile_instance(c, bk_new_instance(c, &wanted));
    }
}

void bk_check_unused(bk_compiler *c) {
    bk_program *program = c->program;
    bk_entities unused = {NULL, 0};
    for (uint32_t i = 0; i < c->entities.count; i++) {
        bk_entity *entity = c->entities.items[i];
        const bk_node *node = entity->node;
        check_listeners(c, entity);
        if (bk_is_standard(c, node)) continue;
        if (node->kind == BK_NODE_CONST && node->a) bk_constant_of(c, entity, entity->owner);
        if (node->kind == BK_NODE_STRUCT || node->kind == BK_NODE_ENUM) {
            const bk_type *type = bk_type_named(c, entity);
            bk_default_words(c, type, bk_allocate(c->sources, type->words * sizeof(int32_t)));
        }
        if ((node->kind == BK_NODE_FUNCTION || node->kind == BK_NODE_HANDLER) && node->body &&
            !entity->compiled)
            BK_ADD(c, unused) = entity;
        if (entity->replaced) entity->replaced->used = true;
    }
    for (uint32_t i = 0; i < unused.count; i++) {
        const bk_node *node = unused.items[i]->node;
        if (node->flags & BK_FLAG_ACT && !unused.items[i]->used)
            BK_PUSH(c->sources, program->unused_acts, program->unused_act_count) = node;
    }
    for (uint32_t i = 0; i < unused.count; i++) check_function(c, unused.items[i]);
}
