/* Gives variables their types and their places. */
#include "compiler/declare/constants.h"

#include <string.h>

const bk_type *bk_variable_type(bk_compiler *c, bk_entity *variable) {
    if (variable->resolved) return variable->type;
    const bk_node *node = variable->node;
    if (!bk_begin_definition(c, &variable->resolving, node)) return &bk_type_error;
    variable->type = &bk_type_error;
    if (node->type) {
        variable->type = bk_resolve_variable_type(c, variable->owner, node->type);
    } else if (node->a) {
        const bk_type *given = bk_type_of_initial_value(c, variable->owner, node->a);
        variable->type = bk_inferred_type(c, given, node->a);
    } else {
        bk_error(c->sources, BK_E_MISSING_DEFINITION, node->at, NULL,
                 "`%s` needs a type or a value", node->name);
    }
    variable->resolved = true;
    bk_end_definition(c, &variable->resolving);
    return variable->type;
}

/* Reserves words among the globals or in a kind, and gives their operand. Cosmetic state is stored
 * apart from the rules', except in a cosmetic actor, which has no other sort. */
static uint32_t take_words(bk_compiler *c, bk_kind *kind, bool cosmetic, uint32_t words,
                           bk_position at) {
    bool apart = cosmetic && !(kind && kind->realm == BK_REALM_LOOKS);
    uint32_t *used = kind ? (apart ? &kind->look_words : &kind->words)
                          : (apart ? &c->header.look_global_words : &c->header.global_words);
    bk_space space = kind ? (apart ? BK_SPACE_LOOK_SELF : BK_SPACE_SELF)
                          : (apart ? BK_SPACE_LOOK_GLOBAL : BK_SPACE_GLOBAL);
    uint32_t operand = BK_OPERAND(space, *used);
    if (*used + words > BK_MAX_SPACE_WORDS)
        bk_error(c->sources, BK_E_TOO_LARGE, at, NULL, "the variables take over %d words",
                 BK_MAX_SPACE_WORDS);
    else
        *used += words;
    return operand;
}

uint32_t bk_hidden_variable(bk_compiler *c, bk_kind *kind, bool cosmetic, const char *name,
                            const bk_type *type, bk_position at) {
    /* Like any variable, it has one place in the kind's whole family. */
    bk_kind **family = kind ? c->kinds + kind->index : NULL;
    for (uint32_t i = 1; kind && i < kind->family; i++) {
        if (family[i]->words > kind->words) kind->words = family[i]->words;
        if (family[i]->look_words > kind->look_words) kind->look_words = family[i]->look_words;
    }
    uint32_t operand = take_words(c, kind, cosmetic, type->words, at);
    for (uint32_t i = 1; kind && i < kind->family; i++) {
        family[i]->words = kind->words;
        family[i]->look_words = kind->look_words;
    }
    int32_t index = bk_add_variable(c, name, type, operand, at);
    c->program->variables[index].owner = kind ? (int32_t)kind->index : -1;
    return operand;
}

static bool holds_kind(const bk_type *type, bk_word_kind kind) {
    while (type->kind == BK_TYPE_ARRAY) type = type->element;
    for (uint32_t i = 0; i < type->words; i++)
        if (bk_shape_at(type, i).kind == kind) return true;
    return false;
}

static void check_variable(bk_compiler *c, const bk_entity *variable) {
    const bk_node *node = variable->node;
    if (variable->name == c->pos->name)
        bk_error(c->sources, BK_E_DUPLICATE_NAME, node->at,
                 "`pos: VALUE` in an actor gives its initial value",
                 "every actor already has `pos`");
    if (bk_is_saved_member(variable) &&
        (variable->owner->realm != BK_REALM_RULES || variable->cosmetic))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at, "move it to an actor of the rules",
                 "a bullet or looks cannot have a saved variable");
    bool of_bullet = variable->owner && variable->owner->realm == BK_REALM_BULLET;
    if (bk_holds_timers(variable->type) &&
        (of_bullet ||
         node->flags & (BK_FLAG_SAVED | BK_FLAG_PARAM | BK_FLAG_INPUT | BK_FLAG_COSMETIC)))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at,
                 of_bullet ? "a bullet has its `age`" : "keep the number of frames in an `int`",
                 "only a plain `var`, at top level or in an actor, can be a `timer`");
    if (node->flags & (BK_FLAG_SAVED | BK_FLAG_PARAM) && holds_kind(variable->type, BK_WORD_HANDLE))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at, "it is set before any actor exists",
                 "`%s` cannot hold an actor", node->name);
    if (node->flags & (BK_FLAG_SAVED | BK_FLAG_PARAM | BK_FLAG_INPUT) &&
        holds_kind(variable->type, BK_WORD_BULLET))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at, "only the rules can pick out a bullet",
                 "`%s` is set from outside, so it cannot hold a bullet", node->name);
}

bool bk_has_columns(const bk_compiler *c, const bk_entity *variable) {
    if (!variable->owner || variable->owner->realm != BK_REALM_BULLET) return false;
    const bk_source_file *file = &c->sources->files[variable->node->at.file];
    return !file->standard && !file->imported;
}

static void place_columns(bk_compiler *c, bk_entity *variable) {
    bk_kind *owner = variable->owner;
    variable->column = owner->extras.variable_words;
    if (variable->column + variable->type->words <= BK_MAX_SPACE_WORDS)
        owner->extras.variable_words += variable->type->words;
    bk_id id = bk_add_symbol(c, BK_BULLET_VARIABLE, variable->name, owner, variable->type,
                             variable->node->at);
    c->symbols[id].value = variable->column;
    c->symbols[id].owner = owner->symbol;
}

void bk_place_variable(bk_compiler *c, bk_entity *variable) {
    const bk_node *node = variable->node;
    const bk_type *type = bk_variable_type(c, variable);
    bk_kind *owner = variable->owner;
    check_variable(c, variable);
    variable->operand = take_words(c, owner, variable->cosmetic, type->words, node->at);
    variable->variable = bk_add_variable(c, variable->name, type, variable->operand, node->at);
    c->program->variables[variable->variable].owner = owner ? (int32_t)owner->index : -1;
    if (bk_has_columns(c, variable)) place_columns(c, variable);
    if (owner && (owner->realm == BK_REALM_BULLET || bk_is_saved_member(variable))) return;
    variable->symbol = bk_add_symbol(c, BK_VARIABLE, variable->name, owner, type, node->at);
    c->program->variables[variable->variable].symbol = variable->symbol;
    bk_symbol *symbol = &c->symbols[variable->symbol];
    symbol->value = variable->operand;
    if (node->flags & BK_FLAG_INPUT) symbol->flags |= BK_IS_INPUT;
    if (node->flags & BK_FLAG_PARAM) symbol->flags |= BK_IS_PARAM;
    if (node->flags & BK_FLAG_SAVED) symbol->flags |= BK_IS_SAVED;
    if (variable->cosmetic) symbol->flags |= BK_IS_COSMETIC;
}

bk_entity *bk_saved_copy(const bk_compiler *c, const bk_kind *kind, const bk_entity *member) {
    return bk_map_get(c, BK_SAVED_COPIES, (uintptr_t)kind, (uintptr_t)member);
}

static void add_saved_copy(bk_compiler *c, bk_kind *kind, const bk_entity *member) {
    if (kind->capacity > 1)
        bk_error(c->sources, BK_E_BAD_DECLARATION, kind->at,
                 "give it `capacity: 1`, or keep a saved array at top level",
                 "a save has one `%s.%s`, but there can be %d of `%s`", kind->name, member->name,
                 kind->capacity, kind->name);
    bk_entity *copy = BK_NEW(c, bk_entity);
    bk_position at = member->node->at;
    *copy = *member;
    copy->owner = NULL;
    copy->operand = take_words(c, NULL, false, copy->type->words, at);
    copy->symbol = bk_add_symbol(c, BK_VARIABLE, copy->name, kind, copy->type, at);
    c->symbols[copy->symbol].value = copy->operand;
    c->symbols[copy->symbol].flags = BK_IS_SAVED;
    const char *name = bk_format(c->sources, "%s.%s", kind->name, member->name);
    copy->variable = bk_add_variable(c, name, copy->type, copy->operand, at);
    c->program->variables[copy->variable].symbol = copy->symbol;
    *bk_map_slot(c, BK_SAVED_COPIES, (uintptr_t)kind, (uintptr_t)member) = copy;
}

void bk_add_saved_copies(bk_compiler *c, const bk_entity *member) {
    for (uint32_t i = 0; i < member->owner->family; i++) {
        bk_kind *kind = c->kinds[member->owner->index + i];
        if (!kind->abstract) add_saved_copy(c, kind, member);
    }
}

/* Every actor has `pos`; it is listed once for each family. */
void bk_define_pos(bk_compiler *c) {
    bk_entity *pos = c->pos;
    pos->symbol = bk_add_symbol(c, BK_VARIABLE, pos->name, NULL, pos->type, c->script->at);
    c->symbols[pos->symbol].value = pos->operand;
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        if (kind->base) {
            kind->pos_variable = kind->base->pos_variable;
            continue;
        }
        kind->pos_variable = bk_add_variable(c, pos->name, pos->type, pos->operand, kind->at);
        c->program->variables[kind->pos_variable].owner = (int32_t)i;
        c->program->variables[kind->pos_variable].symbol = pos->symbol;
    }
}
