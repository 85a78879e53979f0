/* Gives variables their places, and everything that the host can name its symbol. */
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

static void place_variable(bk_compiler *c, bk_entity *variable) {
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

static void add_saved_copies(bk_compiler *c, const bk_entity *member) {
    for (uint32_t i = 0; i < member->owner->family; i++) {
        bk_kind *kind = c->kinds[member->owner->index + i];
        if (!kind->abstract) add_saved_copy(c, kind, member);
    }
}

/* Every actor has `pos`; it is listed once for each family. */
static void define_pos(bk_compiler *c) {
    bk_entity *pos = c->pos;
    pos->resolved = true;
    pos->type = &bk_type_vec2;
    pos->operand = BK_SELF(BK_ACTOR_POS);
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

static bk_id add_event(bk_compiler *c, const bk_entity *entity, const char *name,
                       const bk_type *fields) {
    static const char *const reserved[] = {"fire", "bullets", "enter", "finish", "print", "watch"};
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        if (!strcmp(name, reserved[i]))
            bk_error(c->sources, BK_E_RESERVED_NAME, entity->node->at,
                     "traces use it for their own lines", "the event name `%s` is reserved", name);
    for (const bk_field *field = fields->fields;
         field && field < fields->fields + fields->field_count; field++)
        if (!strcmp(field->name, "frame") || !strcmp(field->name, "event"))
            bk_error(c->sources, BK_E_RESERVED_NAME, field->declaration->at,
                     "every line of a trace has it already", "the field name `%s` is reserved",
                     field->name);
    return bk_add_symbol(c, BK_EVENT, name, entity->owner, fields, entity->node->at);
}

static bk_id add_message(bk_compiler *c, const bk_entity *entity, const char *name,
                         const bk_type *fields) {
    bk_id id = bk_add_symbol(c, BK_MESSAGE, name, entity->owner, fields, entity->node->at);
    c->symbols[id].value = c->header.selectors++;
    return id;
}

static void define_extern(bk_compiler *c, bk_entity *entity) {
    const bk_node *node = entity->node;
    if (!(node->flags & BK_FLAG_ACT)) {
        if (entity->result == &bk_type_void)
            bk_error(c->sources, BK_E_MISSING_DEFINITION, node->at,
                     "to tell the host something, declare an `event`",
                     "an `extern fn` is a question, and needs a result");
        entity->done_symbol =
            bk_add_symbol(c, BK_EXTERN_FN, entity->name, entity->owner, entity->result, node->at);
        return;
    }
    bk_type *done = BK_NEW(c, bk_type);
    done->kind = BK_TYPE_STRUCT;
    done->name = bk_format(c->sources, "%s.done", entity->name);
    const bk_type *nothing = bk_resolve_fields(c, NULL, entity->name, (bk_nodes){NULL, 0}, false);
    if (entity->result != &bk_type_void) {
        done->fields = BK_NEW(c, bk_field);
        *done->fields = (bk_field){bk_intern_name(c, "result"), entity->result, 0, NULL};
        done->field_count = 1;
        done->words = entity->result->words;
    }
    entity->begin_symbol = add_event(c, entity, entity->name, entity->type);
    entity->cancel_symbol =
        add_event(c, entity, bk_format(c->sources, "%s.cancel", entity->name), nothing);
    entity->done_symbol = add_message(c, entity, done->name, done);
    c->symbols[entity->done_symbol].flags = BK_IS_INPUT;
    c->symbols[entity->begin_symbol].value = BK_EVENT_BEGINS_CALL;
    c->symbols[entity->cancel_symbol].value = BK_EVENT_CANCELS_CALL;
}

static bool reads_the_same(const bk_compiler *c, const bk_node *a, const bk_node *b) {
    const bk_source_file *files = c->sources->files;
    return a->end - a->start == b->end - b->start &&
           memcmp(files[a->at.file].text + a->start, files[b->at.file].text + b->start,
                  a->end - a->start) == 0;
}

/* A call through a handle takes names and defaults from the handle's type, not the actor's own. */
static void warn_of_mismatched_parameters(bk_compiler *c, const bk_entity *entity) {
    const bk_type *own = entity->type, *old = entity->replaced->type;
    const char *hint = bk_format(
        c->sources, "so one call does different things through handles of type `%s` and `%s`",
        entity->replaced->owner->name, entity->owner->name);
    for (uint32_t i = 0; i < own->field_count; i++) {
        const bk_node *mine = own->fields[i].declaration, *theirs = old->fields[i].declaration;
        if (!mine || !theirs) continue;
        if (mine->name != theirs->name && bk_find_field(old->fields, old->field_count, mine->name))
            bk_warning(c->sources, BK_W_MISMATCHED_PARAMETER, mine->at, hint,
                       "`%s` is in another position in the `%s` that this replaces", mine->name,
                       entity->name);
        else if (mine->a && theirs->a && !(entity->node->flags & BK_FLAG_ACT) &&
                 !reads_the_same(c, mine->a, theirs->a))
            bk_warning(c->sources, BK_W_MISMATCHED_PARAMETER, mine->at, hint,
                       "`%s` has another default in the `%s` that this replaces", mine->name,
                       entity->name);
    }
}

static void check_replacement(bk_compiler *c, bk_entity *entity) {
    bk_entity *old = entity->replaced;
    bk_resolve_signature(c, old);
    const uint32_t sorts = BK_FLAG_ACT | BK_FLAG_COSMETIC;
    bool same = (old->node->flags & sorts) == (entity->node->flags & sorts) &&
                old->type->field_count == entity->type->field_count &&
                bk_same_type(old->result, entity->result);
    for (uint32_t i = 0; same && i < old->type->field_count; i++)
        same = bk_same_type(old->type->fields[i].type, entity->type->fields[i].type);
    if (same)
        warn_of_mismatched_parameters(c, entity);
    else
        bk_error(c->sources, BK_E_BAD_DECLARATION, entity->node->at,
                 bk_format(c->sources, "that one is at %s", bk_file_and_line(c, old->node->at)),
                 "`%s` must take and give the same types as the one that it replaces in `%s`",
                 entity->name, old->owner->name);
}

static void define_function(bk_compiler *c, bk_entity *entity) {
    const bk_node *node = entity->node;
    if (!node->body && !entity->owner && !(node->flags & (BK_FLAG_EXTERN | BK_FLAG_NATIVE)))
        bk_error(c->sources, BK_E_MISSING_DEFINITION, node->at, NULL, "`%s` needs a body",
                 entity->name);
    if (node->flags & BK_FLAG_NATIVE && !bk_is_standard(c, node))
        bk_error(c->sources, BK_E_BAD_DECLARATION, node->at, "to call the game, use `extern fn`",
                 "only the standard library can declare a `native fn`");
    if (!entity->replaced && !(node->flags & BK_FLAG_EXTERN)) return;
    bk_resolve_signature(c, entity);
    if (entity->replaced) check_replacement(c, entity);
    if (node->flags & BK_FLAG_EXTERN) define_extern(c, entity);
}

static bk_id add_stream(bk_compiler *c, const char *name, bk_position at) {
    if (c->header.streams == BK_MAX_TYPES)
        bk_error(c->sources, BK_E_TOO_LARGE, at, NULL, "there are over %d streams", BK_MAX_TYPES);
    bk_id id = bk_add_symbol(c, BK_STREAM, name, NULL, NULL, at);
    c->symbols[id].value = c->header.streams++;
    return id;
}

static void define_entity(bk_compiler *c, bk_entity *entity) {
    const bk_node *node = entity->node;
    switch (node->kind) {
    case BK_NODE_VARIABLE:
        if (!entity->owner) place_variable(c, entity);
        break;
    case BK_NODE_CONST:
        if (!entity->owner && !node->a)
            bk_error(c->sources, BK_E_MISSING_DEFINITION, node->at, NULL, "`%s` needs a value",
                     node->name);
        break;
    case BK_NODE_FUNCTION: define_function(c, entity); break;
    case BK_NODE_STREAM: entity->symbol = add_stream(c, entity->name, node->at); break;
    case BK_NODE_TRACK:
        entity->symbol = bk_add_symbol(c, BK_TRACK, entity->name, entity->owner, NULL, node->at);
        break;
    case BK_NODE_EVENT:
        bk_resolve_signature(c, entity);
        if (node->flags & BK_FLAG_EXTERN) {
            entity->symbol = c->draw_command_count;
            BK_PUSH(c->sources, c->draw_commands, c->draw_command_count) = entity;
        } else {
            entity->symbol = add_event(c, entity, entity->name, entity->type);
        }
        break;
    case BK_NODE_HANDLER:
        bk_resolve_signature(c, entity);
        if (entity->replaced) check_replacement(c, entity);
        entity->symbol = entity->replaced ? entity->replaced->symbol
                                          : add_message(c, entity, entity->name, entity->type);
        break;
    default: break;
    }
}

static void attach_listener(bk_compiler *c, bk_node *node) {
    bk_entity *event = bk_lookup(c, BK_NAMES_CODE, NULL, node);
    if (!event || !event->begin_symbol) event = bk_require(c, BK_NAMES_EVENT, NULL, node, "event");
    if (!event) return;
    bk_index_entity(c, node, event);
    if (node->list.count && node->list.count != event->type->field_count)
        bk_error(c->sources, BK_E_BAD_ARGUMENTS, node->at, "name all of them, or none",
                 "`%s` has %u fields, not %u", event->name, event->type->field_count,
                 node->list.count);
    else
        BK_ADD(c, event->listeners) = node;
}

void bk_define_names(bk_compiler *c) {
    static const char *const streams[] = {"(bot)", "(stand-in)", "(looks)", "(main)"};
    for (int i = 0; i <= BK_STREAM_MAIN; i++)
        c->streams[i] = add_stream(c, streams[i], c->script->at);
    c->header.global_words = BK_TRACK_WORDS;
    define_pos(c);
    for (uint32_t i = 0; i < c->entities.count; i++) define_entity(c, c->entities.items[i]);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        kind->words = kind->base ? kind->base->words : BK_ACTOR_HEADER;
        kind->look_words = kind->base ? kind->base->look_words : 0;
        kind->extras.variable_words = kind->base ? kind->base->extras.variable_words : 0;
        for (uint32_t k = 0; k < kind->variables.count; k++)
            place_variable(c, kind->variables.items[k]);
    }
    for (uint32_t i = 0; i < c->entities.count; i++)
        if (bk_is_saved_member(c->entities.items[i])) add_saved_copies(c, c->entities.items[i]);
    for (uint32_t i = 0; i < c->declarations.count; i++)
        if (c->declarations.items[i]->kind == BK_NODE_LISTENER)
            attach_listener(c, c->declarations.items[i]);
}
