/* Kinds of actor and bullet: their families and their members' names. */
#include "compiler/declare/tests.h"

#include <assert.h>
#include <string.h>

typedef struct kind_list {
    bk_kind **items;
    uint32_t count;
} kind_list;

static bk_kind *new_kind(bk_compiler *c, kind_list *all, const char *name, const bk_node *node,
                         bk_realm realm) {
    bk_kind *kind = BK_NEW(c, bk_kind);
    kind->name = name;
    kind->node = node;
    kind->at = node ? node->at : (bk_position){c->sources->main_file, 1, 1};
    kind->realm = realm;
    kind->abstract = node && node->flags & BK_FLAG_ABSTRACT;
    BK_ADD(c, *all) = kind;
    return kind;
}

static void add_members(bk_compiler *c, bk_kind *kind, const bk_node *node) {
    for (uint32_t i = 0; i < node->list.count; i++) BK_ADD(c, kind->members) = node->list.items[i];
}

static bk_kind *require_kind(bk_compiler *c, const bk_node *node) {
    const bk_entity *entity = bk_require(c, BK_NAMES_TYPE, NULL, node, "actor or bullet");
    bk_index_entity(c, node, entity);
    if (entity && !entity->kind)
        bk_error(c->sources, BK_E_WRONG_KIND_OF_NAME, node->at, NULL,
                 "`%s` is not an actor or a bullet", node->name);
    return entity ? entity->kind : NULL;
}

static void find_base(bk_compiler *c, bk_kind *kind) {
    static const char *const sorts[] = {"a bot", "an actor", "a bullet", "a cosmetic actor"};
    const bk_node *name =
        kind->node && kind->node->kind == BK_NODE_ACTOR ? bk_base_of(c, kind->node) : NULL;
    bk_kind *base = name ? require_kind(c, name) : NULL;
    if (!base) return;
    if (base->realm != kind->realm) {
        bk_error(c->sources, BK_E_BAD_EXTENDS, name->at, NULL, "%s cannot extend %s",
                 sorts[kind->realm], sorts[base->realm]);
        return;
    }
    for (const bk_kind *ancestor = base; ancestor; ancestor = ancestor->base) {
        if (ancestor != kind) continue;
        bk_error(c->sources, BK_E_BAD_EXTENDS, name->at, NULL, "`%s` extends itself", kind->name);
        return;
    }
    kind->base = base;
    base->extended = true;
}

/* Numbers a kind and then its descendants, so that "is one of this family" is a test of a range. */
static void number_family(bk_compiler *c, const kind_list *all, bk_kind *kind) {
    uint32_t first_bullet = c->bullet_count;
    kind->index = c->kind_count;
    BK_PUSH(c->sources, c->kinds, c->kind_count) = kind;
    if (kind->realm == BK_REALM_BULLET && !kind->abstract) c->bullet_count++;
    for (uint32_t i = 0; kind->extended && i < all->count; i++)
        if (all->items[i]->base == kind) number_family(c, all, all->items[i]);
    kind->family = c->kind_count - kind->index;
    kind->bullets = bk_range(first_bullet, c->bullet_count - first_bullet);
    kind->handle.kind = kind->realm == BK_REALM_BULLET ? BK_TYPE_BULLET : BK_TYPE_ACTOR;
    kind->handle.name = kind->name;
    kind->handle.words = 1;
    kind->handle.low = (int32_t)kind->index;
    kind->handle.high = (int32_t)c->kind_count - 1;
    kind->row = kind->handle;
    kind->row.kind = BK_TYPE_BULLET_ROW;
    if (c->bullet_count > BK_MAX_BULLET_KINDS && first_bullet <= BK_MAX_BULLET_KINDS)
        bk_error(c->sources, BK_E_TOO_LARGE, kind->at, NULL, "there are over %d kinds of bullet",
                 BK_MAX_BULLET_KINDS);
}

/* Links a member to the one of its name in a base, where that may be replaced. */
static void inherit(bk_compiler *c, bk_namespace names, bk_entity *member) {
    const bk_node *node = member->node;
    if (node->flags & BK_FLAG_PRIVATE && node->flags & BK_FLAG_ACT && !strcmp(node->name, "main"))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at, "it starts by itself, from anywhere",
                 "an actor's `main` cannot be `private`");
    bk_entity *old = bk_member_for(c, names, member->owner->base, node);
    if (!old) return;
    if ((node->flags ^ old->node->flags) & BK_FLAG_PRIVATE) {
        bk_error(c->sources, BK_E_DUPLICATE_NAME, node->at,
                 "to replace it, make both `private` or neither; or pick another name",
                 "`%s` already has `%s`, from `%s`", member->owner->name, member->name,
                 old->owner->name);
        return;
    }
    if (node->kind == BK_NODE_VARIABLE || old->node->kind == BK_NODE_VARIABLE ||
        node->kind == BK_NODE_TRACK) {
        const char *hint =
            old->node->kind == BK_NODE_VARIABLE
                ? bk_format(c->sources, "`%s: VALUE` gives it another initial value", old->name)
                : NULL;
        bk_error(c->sources, BK_E_DUPLICATE_NAME, node->at, hint,
                 "`%s` already has `%s`, from `%s`", member->owner->name, member->name,
                 old->owner->name);
        return;
    }
    member->replaced = old;
}

static bool suits_bullet(const bk_node *node) {
    switch (node->kind) {
    case BK_NODE_HANDLER: return !node->body && !(node->flags & BK_FLAG_INPUT);
    case BK_NODE_TRACK:
    case BK_NODE_INVARIANT:
    case BK_NODE_INIT: return false;
    case BK_NODE_VARIABLE: return !(node->flags & (BK_FLAG_INPUT | BK_FLAG_COSMETIC));
    default: return !(node->flags & BK_FLAG_EXTERN);
    }
}

static void declare_member(bk_compiler *c, bk_kind *kind, const bk_node *node) {
    if (kind->realm == BK_REALM_BULLET && !suits_bullet(node)) {
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at,
                 node->kind == BK_NODE_HANDLER && node->body
                     ? "a bullet takes a message with `await`, in one of its acts"
                     : "a bullet has properties, `var`, `const`, `fn`, `act`, `message`, `assert` "
                       "and `draw`",
                 "a bullet cannot have this");
        return;
    }
    if (kind->realm == BK_REALM_LOOKS &&
        (node->kind == BK_NODE_INVARIANT || node->flags & (BK_FLAG_INPUT | BK_FLAG_EXTERN)))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at, "that belongs to the rules",
                 "a cosmetic actor cannot have this");
    bk_namespace names = BK_NAMES_VALUE;
    switch (node->kind) {
    case BK_NODE_PROPERTY:
        /* An `extend` may set a property again. */
        *bk_map_slot(c, BK_NAMES_PROPERTY, (uintptr_t)kind, (uintptr_t)node->name) = (void *)node;
        return;
    case BK_NODE_CONST:
    case BK_NODE_VARIABLE: break;
    case BK_NODE_FUNCTION: names = BK_NAMES_CODE; break;
    case BK_NODE_HANDLER: names = BK_NAMES_MESSAGE; break;
    case BK_NODE_TRACK: names = BK_NAMES_TRACK; break;
    default: return;
    }
    bk_entity *member = bk_declare(c, names, kind, node);
    inherit(c, names, member);
    if (node->kind == BK_NODE_VARIABLE) BK_ADD(c, kind->variables) = member;
}

/* Notes two things that must be known before any body is compiled: which kinds are spawned, and
 * whether a top-level `fn` depends on the kind of actor that calls it. */
static void scan_for_spawns_and_self(bk_compiler *c, const bk_node *node, bool in_fn) {
    if (in_fn && (node->kind == BK_NODE_SELF || node->flags & BK_FLAG_NO_REPEAT ||
                  (node->kind == BK_NODE_OPTION && node->c)))
        c->fns_need_kind = true;
    if (node->kind == BK_NODE_SPAWN) {
        const bk_entity *entity = bk_lookup(c, BK_NAMES_TYPE, NULL, node);
        if (entity && entity->kind) entity->kind->spawned = true;
    }
    const bk_node *const children[] = {node->a, node->b, node->c, node->body};
    for (int i = 0; i < 4; i++)
        if (children[i]) scan_for_spawns_and_self(c, children[i], in_fn);
    for (uint32_t i = 0; i < node->list.count; i++)
        scan_for_spawns_and_self(c, node->list.items[i], in_fn);
}

/* Whether a node only says which bullets to look at, as in `hits(at, 2, Ball)`. */
static bool is_query(const bk_compiler *c, const bk_node *node) {
    static const char *const queries[] = {"hits",  "absorb", "grazes",
                                          "clear", "count",  "time_scale"};
    if (node->kind != BK_NODE_CALL || node->a->kind != BK_NODE_NAME) return false;
    const bk_entity *callee = bk_lookup(c, BK_NAMES_CODE, NULL, node->a);
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        if (!strcmp(node->a->name, queries[i]))
            return !callee || !callee->node || bk_is_standard(c, callee->node);
    return false;
}

/* Notes the kinds of bullet that may end up in a variable, for a `fire` of one. A kind that is
 * only looked at, looped over or extended cannot. */
static void scan_for_kinds_as_values(bk_compiler *c, const bk_node *node, bool only_named) {
    if (node->kind == BK_NODE_NAME && !only_named) {
        const bk_entity *entity = bk_lookup(c, BK_NAMES_TYPE, NULL, node);
        if (entity && entity->kind && entity->kind->realm == BK_REALM_BULLET)
            entity->kind->is_value = true;
    }
    bool names_a = node->kind == BK_NODE_FOR || node->kind == BK_NODE_MEMBER ||
                   node->kind == BK_NODE_CALL || node->kind == BK_NODE_SEND ||
                   node->kind == BK_NODE_ACTOR || (node->kind == BK_NODE_ARGUMENT && only_named);
    const bk_node *const children[] = {node->a, node->b, node->c, node->body};
    for (int i = 0; i < 4; i++)
        if (children[i]) scan_for_kinds_as_values(c, children[i], i == 0 && names_a);
    for (uint32_t i = 0; i < node->list.count; i++)
        scan_for_kinds_as_values(c, node->list.items[i], is_query(c, node));
}

void bk_find_kinds_used_as_values(bk_compiler *c) {
    for (uint32_t i = 0; !c->found_kind_values && i < c->declarations.count; i++)
        scan_for_kinds_as_values(c, c->declarations.items[i], false);
    c->found_kind_values = true;
}

static void create_kind(bk_compiler *c, kind_list *all, const bk_node *node) {
    if (all->count == BK_MAX_TYPES) {
        bk_error(c->sources, BK_E_TOO_LARGE, node->at, NULL,
                 "there are over %d kinds of actor, bullet and bot", BK_MAX_TYPES - 1);
    } else if (node->kind == BK_NODE_BOT) {
        bk_declare(c, BK_NAMES_BOT, NULL, node)->kind =
            new_kind(c, all, node->name, node, BK_REALM_BOT);
    } else {
        bk_realm realm = node->flags & BK_FLAG_BULLET     ? BK_REALM_BULLET
                         : node->flags & BK_FLAG_COSMETIC ? BK_REALM_LOOKS
                                                          : BK_REALM_RULES;
        bk_kind *kind = new_kind(c, all, node->name, node, realm);
        bk_declare(c, BK_NAMES_TYPE, NULL, node)->kind = kind;
        add_members(c, kind, node);
    }
}

void bk_declare_kinds(bk_compiler *c) {
    kind_list all = {NULL, 0};
    c->script = new_kind(c, &all, bk_intern_name(c, "Script"), NULL, BK_REALM_RULES);
    bk_nodes nodes = c->declarations;
    for (uint32_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->kind == BK_NODE_ACTOR || nodes.items[i]->kind == BK_NODE_BOT)
            create_kind(c, &all, nodes.items[i]);
    for (uint32_t i = 0; i < nodes.count; i++) {
        bk_kind *kind =
            nodes.items[i]->kind == BK_NODE_EXTEND ? require_kind(c, nodes.items[i]) : NULL;
        if (kind) add_members(c, kind, nodes.items[i]);
        if (bk_is_test_bot(nodes.items[i])) continue; /* it must not change the rules */
        scan_for_spawns_and_self(c, nodes.items[i],
                                 nodes.items[i]->kind == BK_NODE_FUNCTION &&
                                     !(nodes.items[i]->flags & BK_FLAG_ACT));
    }
    for (uint32_t i = 0; i < all.count; i++) find_base(c, all.items[i]);
    for (uint32_t i = 0; i < all.count; i++)
        if (!all.items[i]->base) number_family(c, &all, all.items[i]);
    assert(c->kind_count == all.count); /* find_base refuses cycles, so each has a topmost base */
    for (uint32_t i = 0; i < c->kind_count; i++)
        for (uint32_t k = 0; k < c->kinds[i]->members.count; k++)
            declare_member(c, c->kinds[i], c->kinds[i]->members.items[k]);
}
