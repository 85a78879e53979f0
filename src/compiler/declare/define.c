/* The last pass of declare/: it checks each declaration against what it replaces, and gives
 * everything that the host can name its symbol. */
#include "compiler/declare/declarations.h"

#include <string.h>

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
        if (!entity->owner) bk_place_variable(c, entity);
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
    bk_define_pos(c);
    for (uint32_t i = 0; i < c->entities.count; i++) define_entity(c, c->entities.items[i]);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        kind->words = kind->base ? kind->base->words : BK_ACTOR_HEADER;
        kind->look_words = kind->base ? kind->base->look_words : 0;
        kind->extras.variable_words = kind->base ? kind->base->extras.variable_words : 0;
        for (uint32_t k = 0; k < kind->variables.count; k++)
            bk_place_variable(c, kind->variables.items[k]);
    }
    for (uint32_t i = 0; i < c->entities.count; i++)
        if (bk_is_saved_member(c->entities.items[i])) bk_add_saved_copies(c, c->entities.items[i]);
    for (uint32_t i = 0; i < c->declarations.count; i++)
        if (c->declarations.items[i]->kind == BK_NODE_LISTENER)
            attach_listener(c, c->declarations.items[i]);
}
