/* Calls: of functions and acts, through handles, and of types' names. */
#include "compiler/lower/lower.h"

#include <string.h>

static bk_entity *replaced_function(bk_coder *f, const bk_node *callee) {
    const bk_entity *own = f->instance->entity;
    const bk_kind *owner = own ? own->owner : NULL;
    bk_namespace names = own && own->node->kind == BK_NODE_HANDLER && own->name == callee->name
                             ? BK_NAMES_MESSAGE
                             : BK_NAMES_CODE;
    return owner ? bk_member_for(f->c, names, owner->base, callee) : NULL;
}

bk_entity *bk_find_function(bk_coder *f, const bk_node *callee, bk_kind *scope) {
    if (callee->kind == BK_NODE_MEMBER && callee->a->kind == BK_NODE_SUPER)
        return replaced_function(f, callee);
    if (callee->kind == BK_NODE_MEMBER && callee->a->kind == BK_NODE_SELF)
        return bk_member_for(f->c, BK_NAMES_CODE, f->instance->kind, callee);
    if (callee->kind != BK_NODE_NAME) return NULL;
    const bk_local *local = bk_find_local(f, callee->name);
    if (local && local->bound && !local->bound->kind) return local->bound;
    return bk_lookup(f->c, BK_NAMES_CODE, scope, callee);
}

static void report_unknown(bk_coder *f, const bk_node *callee, bk_kind *scope, const char *what) {
    if (callee->kind == BK_NODE_MEMBER && callee->a->kind == BK_NODE_SUPER) {
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, callee, NULL, "no base of this actor has `%s`",
                 callee->name);
    } else if (callee->kind != BK_NODE_NAME) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, callee,
                 "an actor runs its own acts; another can ask it to, with a `fn` or a message",
                 "expected the name of %s", *what == 'a' ? "an act" : "a function");
    } else if (bk_lookup(f->c, BK_NAMES_EVENT, NULL, callee)) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, callee,
                 BK_FORMAT(f, "write `emit %s(...)`", callee->name), "`%s` is an event",
                 callee->name);
    } else if (bk_find_member(f->c, BK_NAMES_MESSAGE, scope, callee->name)) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, callee,
                 BK_FORMAT(f, "write `send %s(...)`", callee->name), "`%s` is a message",
                 callee->name);
    } else {
        bk_require_use(f, BK_NAMES_CODE, scope, callee, what);
    }
}

void bk_emit_call(bk_coder *f, bk_instance *instance, uint32_t frame, const bk_node *node) {
    if (f->mode == BK_MODE_TYPES_ONLY) return;
    uint32_t top = f->top;
    f->top = BK_OFFSET_OF(frame);
    bk_frame_space(f, bk_frame_words(f->c, instance, node));
    bk_nest_branches(f, instance->branches, node);
    f->top = top;
    f->at = node->at;
    bk_emit(f, BK_OP_CALL, BK_OFFSET_OF(frame), 0, instance->index);
}

static bool permit_call(bk_coder *f, const bk_node *node, const bk_entity *function) {
    const bk_node *declaration = function->node;
    if (function->cosmetic &&
        !bk_permit(f, node, BK_MAY_READ_LOOKS,
                   BK_FORMAT(f, "use `%s`, which is cosmetic", function->name)))
        return false;
    if (declaration->flags & BK_FLAG_EXTERN &&
        !bk_permit(f, node, BK_MAY_CHANGE_RULES, "call an `extern`"))
        return false;
    if (declaration->flags & BK_FLAG_EXTERN && bk_is_act(function) &&
        f->instance->realm == BK_REALM_BULLET) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node, NULL, "a bullet cannot call an `extern act`");
        return false;
    }
    if (declaration->body || declaration->flags & BK_FLAG_EXTERN ||
        declaration->kind == BK_NODE_HANDLER || node->a->kind != BK_NODE_MEMBER ||
        node->a->a->kind != BK_NODE_SUPER)
        return true;
    BK_ERROR(f, BK_E_MISSING_DEFINITION, node, NULL, "`%s` has no body in `%s`", function->name,
             function->owner->name);
    return false;
}

static bk_value call_now(bk_coder *f, const bk_node *node, bk_entity *function, bk_entities bound,
                         const int32_t *args) {
    if (!f->reachable) return bk_default_value(f, function->result);
    if (function->owner && f->scope_kind->abstract) {
        f->c->open_constants++;
        return bk_no_value();
    }
    bk_kind *kind = function->owner || bound.count ? f->scope_kind : NULL;
    bk_instance wanted = {.entity = function,
                          .kind = kind,
                          .realm = kind ? kind->realm : BK_REALM_COUNT,
                          .mode = BK_MODE_BUILD,
                          .bound = bound,
                          .caller = node};
    bk_evaluation run = bk_evaluate_now(f->c, bk_instance_of(f->c, &wanted), args, node);
    if (run.problem)
        BK_ERROR(f, BK_E_BUILD_FAULT, node,
                 BK_FORMAT(f, "the fault is at %s", bk_file_and_line(f->c, run.at)),
                 "`%s` faults while the script is built: %s", function->name, run.problem);
    return run.words ? bk_constant_words(function->result, run.words) : bk_no_value();
}

/* Whether this code's bullet, which is not the running actor's, goes to a function that it calls.
 * Any rule that a bullet's code calls is that bullet's code too, as in its acts. */
static bool passes_bullet(const bk_coder *f, const bk_entity *function) {
    if (!f->bullet || f->bullet == BK_SELF(BK_ACTOR_BULLET) ||
        function->node->flags & BK_FLAG_EXTERN)
        return false;
    return function->owner || f->mode == BK_MODE_RULES;
}

static bk_value call_function(bk_coder *f, const bk_node *node, bk_entity *function) {
    bk_entities bound = {NULL, 0};
    bk_parameters parameters = bk_parameters_of(f, function, &bound);
    bool fine = permit_call(f, node, function);
    if (bk_is_act(function)) {
        fine &= bk_permit_waiting(f, node, BK_FORMAT(f, "the act `%s`", function->name));
        if (fine && !bk_may_call_act(f->act_call, node)) {
            BK_ERROR(f, BK_E_CANNOT_WAIT, node,
                     BK_FORMAT(f, "call it first: `let result = %s(...)`", node->a->name),
                     "an act cannot be called inside an expression like this");
            fine = false;
        }
    }
    if (fine && passes_bullet(f, function))
        return bk_call_with_bullet(f, node, function, f->bullet, f->instance->kind, true);
    uint32_t frame = bk_frame_space(f, 1 + function->result->words);
    bk_builder builder = bk_begin_building(f, function->type->words);
    bk_build_arguments(f, node, parameters, &builder, 0);
    if (f->constant && (builder.failed || !fine)) return bk_no_value();
    if (f->constant && builder.constant && !(function->node->flags & BK_FLAG_EXTERN))
        return call_now(f, node, function, bound, builder.words);
    bk_built_operand(f, &builder);
    if (fine && !builder.failed)
        bk_emit_call(f, bk_own_instance(f, function, bound, node), frame, node);
    f->top = BK_OFFSET_OF(frame) + 1 + function->result->words;
    return bk_direct(function->result, bk_operand_after(frame, 1));
}

bk_instance *bk_prepare_act(bk_coder *f, const bk_node *call, bk_kind *bullet, bk_builder *builder,
                            uint32_t offset) {
    bk_kind *scope = bullet ? bullet : f->scope_kind;
    bk_entity *act = bk_find_function(f, call->a, scope);
    if (!act) report_unknown(f, call->a, scope, "act");
    bk_index_entity_use(f, call->a, act);
    if (!act || act == &f->c->unbound) return NULL;
    if (!act->node || act->node->kind == BK_NODE_EVENT || act->node->flags & BK_FLAG_NATIVE ||
        (!bk_is_act(act) && (call->a->name == act->name || strchr(call->a->name, '.')))) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, call, NULL, "`%s` is not an act", act->name);
        return NULL;
    }
    if (act->owner && bullet && !bk_in_range(bk_types_of(&act->owner->handle), bullet->index)) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, call, NULL, "`%s` is an act of `%s`, not of `%s`",
                 act->name, act->owner->name, bullet->name);
        return NULL;
    }
    bk_entities bound = {NULL, 0};
    bk_parameters parameters = bk_parameters_of(f, act, &bound);
    bool fine = permit_call(f, call, act);
    *builder = bk_begin_building(f, offset + act->type->words);
    bk_build_arguments(f, call, parameters, builder, offset);
    if (!fine || builder->failed) return NULL;
    if (!bullet || f->mode == BK_MODE_TYPES_ONLY) return bk_own_instance(f, act, bound, call);
    bk_instance wanted = {
        .entity = act, .kind = bullet, .realm = BK_REALM_BULLET, .bound = bound, .caller = call};
    return bk_instance_of(f->c, &wanted);
}

void bk_add_method(bk_compiler *c, const bk_kind *kind, uint32_t selector, bk_instance *instance) {
    instance->on_stack = true;
    BK_PUSH(c->sources, c->methods, c->method_count) = (bk_method){kind->index, selector, instance};
}

/* The selector of a fn that the kinds of a family may each have their own of. */
static uint32_t selector_for(bk_coder *f, const bk_kind *family, const bk_node *node) {
    bk_compiler *c = f->c;
    uintptr_t scope = (uintptr_t)family + f->mode;
    uintptr_t key = (uintptr_t)bk_member_for(c, BK_NAMES_CODE, family, node->a);
    const uint32_t *known = bk_map_get(c, BK_CACHE_SELECTOR, scope, key);
    if (known) return *known;
    uint32_t *selector = BK_NEW(c, uint32_t);
    *selector = c->header.selectors++;
    *bk_map_slot(c, BK_CACHE_SELECTOR, scope, key) = selector;
    for (uint32_t i = family->index; i < family->index + family->family; i++) {
        bk_kind *kind = c->kinds[i];
        bk_entity *function = bk_member_for(c, BK_NAMES_CODE, kind, node->a);
        if (!kind->abstract)
            bk_add_method(c, kind, *selector, bk_member_instance(c, function, kind, f->mode, node));
    }
    return *selector;
}

static bk_entity *find_method(bk_coder *f, const bk_node *callee, const bk_kind *kind) {
    bk_entity *function = bk_member_for(f->c, BK_NAMES_CODE, kind, callee);
    if (function && !bk_is_act(function)) return function;
    bk_suggestion suggestion = {callee->name, NULL, 0};
    bk_suggest_names(f->c, &suggestion, BK_NAMES_CODE, kind, true);
    const char *hint = bk_visibility_hint(f->c, callee);
    if (!hint) hint = bk_suggestion_hint(f->c->sources, &suggestion);
    if (function)
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, callee, "give it a `fn` or a handler that does `start`",
                 "only `%s` itself can run its act `%s`", kind->name, callee->name);
    else if (bk_find_member(f->c, BK_NAMES_MESSAGE, kind, callee->name))
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, callee, "put `send` before it", "`%s` is a message",
                 callee->name);
    else
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, callee, hint, "`%s` has no `fn` named `%s`", kind->name,
                 callee->name);
    return NULL;
}

static bk_value call_method(bk_coder *f, const bk_node *node, bk_value target, bk_kind *kind) {
    bk_entity *function = find_method(f, node->a, kind);
    if (!function) return bk_no_value();
    function->used = true;
    uint32_t handle = bk_operand(f, bk_left_operand(f, target, node));
    bk_entities bound = {NULL, 0};
    bk_parameters parameters = bk_parameters_of(f, function, &bound);
    bk_index_entity_use(f, node->a, function);
    bk_value result = bk_temporary(f, function->result);
    bk_builder builder = bk_begin_building(f, function->type->words);
    bk_build_arguments(f, node, parameters, &builder, 0);
    bk_built_operand(f, &builder);
    uint32_t words = function->result->words + function->type->words;
    if (bound.count) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node, NULL,
                 "a `fn` that takes an `act`, `fn` or `bullet` cannot be called through a handle");
    } else if (!permit_call(f, node, function) || f->mode == BK_MODE_TYPES_ONLY) {
        return result;
    } else if (kind->family > 1 || kind->abstract) {
        bk_emit_n(f, BK_OP_METHOD, words, result.operand, handle, selector_for(f, kind, node));
    } else {
        bk_instance *instance = bk_member_instance(f->c, function, kind, f->mode, node);
        instance->on_stack = true;
        bk_emit_n(f, BK_OP_INVOKE, words, result.operand, handle, instance->index);
    }
    f->top = BK_OFFSET_OF(result.operand) + function->result->words;
    return result;
}

/* A value or a kind of the same name may have a `fn` of its own called `force`. */
static bool names_only_a_stream(bk_coder *f, const bk_node *name) {
    return !bk_find_local(f, name->name) && !bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, name) &&
           !bk_type_by_name(f, name);
}

static bk_value call_member(bk_coder *f, const bk_node *node) {
    const bk_node *callee = node->a;
    const bk_entity *stream =
        callee->a->kind == BK_NODE_NAME ? bk_lookup(f->c, BK_NAMES_STREAM, NULL, callee->a) : NULL;
    if (stream && !strcmp(callee->name, "force") && names_only_a_stream(f, callee->a)) {
        bk_index_entity_use(f, callee->a, stream);
        return bk_force(f, node, stream);
    }
    bool rolls = !strcmp(callee->name, "random") || !strcmp(callee->name, "chance");
    if (rolls && !stream && callee->a->kind == BK_NODE_NAME && !bk_find_local(f, callee->a->name) &&
        !bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, callee->a) &&
        !bk_kind_by_name(f, callee->a)) {
        bk_require_use(f, BK_NAMES_STREAM, NULL, callee->a, "stream");
        return bk_no_value();
    }
    if (rolls && stream) {
        bk_index_entity_use(f, callee->a, stream);
        bk_index_use(f, callee, NULL, NULL);
        return bk_random_call(f, node, stream);
    }
    const bk_type *named = bk_type_by_name(f, callee->a);
    if (named && named->kind == BK_TYPE_ENUM) {
        int32_t index = bk_require_case(f, named, callee);
        return index < 0 ? bk_no_value() : bk_case_value(f, named, index, node);
    }
    bk_value target = bk_read_owner(f, callee);
    if (bk_failed(target)) return target;
    bk_kind *kind = bk_kind_of(f, target.type);
    if (kind && kind->realm == BK_REALM_BULLET) return bk_call_on_bullet(f, node, target);
    if (kind) return call_method(f, node, target, kind);
    BK_ERROR(f, BK_E_UNKNOWN_MEMBER, callee,
             BK_FORMAT(f, "functions take the value first: `%s(x, ...)`", callee->name),
             "`%s` has no functions of its own", target.type->name);
    return bk_no_value();
}

static bk_value call_type(bk_coder *f, const bk_node *node, const bk_type *type) {
    if (type->kind == BK_TYPE_STRUCT) {
        bk_builder builder = bk_begin_building(f, type->words);
        bk_build_arguments(f, node,
                           (bk_parameters){type->name, type->fields, type->field_count, NULL, NULL},
                           &builder, 0);
        return bk_built_value(f, &builder, type);
    }
    bk_value value;
    if (type->kind == BK_TYPE_ERROR) return bk_no_value();
    bool named = node->list.count != 1 || node->list.items[0]->name;
    if (type->kind == BK_TYPE_BULLET && !named &&
        bk_is_bullet(bk_type_of_expression(f, node->list.items[0]->a)))
        return bk_cast_bullet(f, bk_expression(f, node->list.items[0]->a, NULL),
                              bk_kind_of(f, type), node);
    if (type->kind == BK_TYPE_BULLET || (type->kind == BK_TYPE_ACTOR && named)) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node,
                 BK_FORMAT(f, "write `%s %s(...)`", type->kind == BK_TYPE_BULLET ? "fire" : "spawn",
                           type->name),
                 "`%s` is not a function", type->name);
        return bk_no_value();
    }
    if (!bk_plain_arguments(f, node, &value, 1)) return bk_no_value();
    if (type->kind == BK_TYPE_ACTOR && value.type->kind == BK_TYPE_ACTOR)
        return bk_retype(bk_live_handle(f, value, bk_types_of(type)), type);
    if (type->kind == BK_TYPE_ENUM && type->words == 1)
        return bk_retype(
            bk_convert(f, value, bk_range_type(f->c, 0, type->high, false), node->list.items[0]),
            type);
    BK_ERROR(f, BK_E_TYPE_MISMATCH, node,
             type == &bk_type_angle   ? "write `x * 1deg`"
             : type == &bk_type_timer ? "write `var name: timer = 5s`"
                                      : NULL,
             "`%s` cannot be made from `%s`", type->name, value.type->name);
    return bk_no_value();
}

static bk_value call_entity(bk_coder *f, const bk_node *node, bk_entity *function) {
    if (function->builtin) return function->builtin(f, node, function->variant);
    if (function->node->flags & BK_FLAG_NATIVE) return bk_native_fn_call(f, node, function);
    if (function->node->kind != BK_NODE_EVENT) return call_function(f, node, function);
    uint32_t fields = bk_entity_arguments(f, node, function);
    if (bk_permit(f, node, BK_MAY_DRAW, BK_FORMAT(f, "draw with `%s`", function->name)))
        bk_emit_n(f, BK_OP_DRAW, function->type->words, fields, 0, function->symbol);
    return bk_void_value();
}

bk_value bk_call_value(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    const bk_node *callee = node->a;
    bk_entity *function = bk_find_function(f, callee, f->scope_kind);
    if (function == &f->c->unbound) {
        bk_index_entity_use(f, callee, function);
        return bk_no_value();
    }
    int32_t as_case = callee->kind == BK_NODE_NAME ? bk_find_case(wanted, callee->name) : -1;
    if (as_case >= 0 && function && function->node) {
        bk_resolve_signature(f->c, function);
        if (function->result == wanted) as_case = -1;
    }
    if (as_case >= 0) {
        bk_index_use(f, callee, wanted->cases[as_case].declaration, wanted);
        return bk_case_value(f, wanted, as_case, node);
    }
    bk_entity *type =
        callee->kind == BK_NODE_NAME ? bk_lookup(f->c, BK_NAMES_TYPE, NULL, callee) : NULL;
    f->at = node->at;
    if (type && (!function || (type->node && !function->node))) {
        const bk_type *named = bk_type_named(f->c, type);
        bk_index_entity_use(f, callee, type);
        return call_type(f, node, named);
    }
    if (!function && callee->kind == BK_NODE_MEMBER && callee->a->kind != BK_NODE_SUPER)
        return call_member(f, node);
    if (!function) {
        report_unknown(f, callee, f->scope_kind, "function");
        return bk_no_value();
    }
    bk_value result = call_entity(f, node, function);
    /* Only now has the call worked out the function's parameters. */
    bk_index_entity_use(f, callee, function);
    return result;
}
