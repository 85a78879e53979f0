/* A script's names and types. A bk_value_type is the compiler's bk_type under an opaque name. */
#include "binding/objects.h"

#include "compiler/declare/content_hash.h"
#include "compiler/declare/declarations.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

#include <string.h>

static const bk_value_type *opaque(const bk_type *type) {
    return (const bk_value_type *)type;
}

static const bk_type *inside(const bk_value_type *type) {
    return (const bk_type *)type;
}

static bk_name_role role_of(const bk_program *program, bk_id id) {
    const bk_symbol *symbol = bk_symbol_at(program, id);
    if (bk_ends_call(bk_symbol_at(program, BK_NO_ID), id)) return BK_ROLE_ENDS_CALL;
    if (symbol->kind != BK_EVENT || symbol->value == BK_EVENT_PLAIN) return BK_ROLE_PLAIN;
    return symbol->value == BK_EVENT_BEGINS_CALL ? BK_ROLE_BEGINS_CALL : BK_ROLE_CANCELS_CALL;
}

static const bk_type *arguments_of(const bk_program *program, bk_id id) {
    if (!program->compiler || bk_symbol_at(program, id)->kind != BK_EXTERN_FN) return NULL;
    const bk_entities *entities = &program->compiler->entities;
    for (uint32_t i = 0; i < entities->count; i++)
        if (entities->items[i]->done_symbol == id) return entities->items[i]->type;
    return NULL;
}

/* An ASK's words are the result and then the arguments. A function that nothing calls has none. */
static uint32_t count_argument_words(const bk_program *program, bk_id id) {
    const bk_type *arguments = arguments_of(program, id);
    if (arguments) return arguments->words;
    if (bk_symbol_at(program, id)->kind != BK_EXTERN_FN) return 0;
    const bk_instruction *code = bk_program_section(program, BK_SECTION_CODE);
    for (uint32_t pc = 0; pc < bk_count_of(program->image, BK_SECTION_CODE); pc++)
        if (BK_OPCODE_OF(&code[pc]) == BK_OP_ASK && code[pc].c == id)
            return BK_N_OF(&code[pc]) - code[pc].b;
    return 0;
}

bool bk_script_describe(const bk_script *script, bk_id id, bk_script_name *name) {
    const bk_program *program = bk_runnable_program(script);
    if (!program || !name || id == BK_NO_ID || id >= bk_symbol_count(program)) return false;
    const bk_symbol *symbol = bk_symbol_at(program, id);
    *name = (bk_script_name){.name = bk_symbol_name(program, id),
                             .type = opaque(bk_symbol_type(program, id)),
                             .arguments = opaque(arguments_of(program, id)),
                             .kind = symbol->kind,
                             .role = role_of(program, id),
                             .owner = symbol->owner,
                             .flags = symbol->flags &
                                      (BK_IS_INPUT | BK_IS_PARAM | BK_IS_SAVED | BK_IS_COSMETIC),
                             .words = symbol->words,
                             .argument_words = count_argument_words(program, id)};
    return true;
}

static bk_value_kind kind_of(const bk_type *type) {
    switch (type->kind) {
    case BK_TYPE_INT:
    case BK_TYPE_TIMER: return BK_HOLDS_INT;
    case BK_TYPE_NUM: return BK_HOLDS_NUM;
    case BK_TYPE_ANGLE: return BK_HOLDS_ANGLE;
    case BK_TYPE_BOOL: return BK_HOLDS_BOOL;
    case BK_TYPE_TEXT: return BK_HOLDS_TEXT;
    case BK_TYPE_ACTOR: return BK_HOLDS_ACTOR;
    case BK_TYPE_VECTOR: return BK_HOLDS_VECTOR;
    case BK_TYPE_STRUCT: return BK_HOLDS_STRUCT;
    case BK_TYPE_ARRAY: return BK_HOLDS_ARRAY;
    case BK_TYPE_ENUM: return BK_HOLDS_ENUM;
    default: return BK_HOLDS_OTHER;
    }
}

static uint32_t count_parts(const bk_type *type) {
    switch (type->kind) {
    case BK_TYPE_VECTOR:
    case BK_TYPE_STRUCT: return type->field_count;
    case BK_TYPE_ARRAY: return type->length;
    default: return 0;
    }
}

bool bk_describe_type(const bk_value_type *type, bk_type_info *info) {
    const bk_type *own = inside(type);
    if (!own || !info) return false;
    *info = (bk_type_info){.name = own->name,
                           .kind = kind_of(own),
                           .words = own->words,
                           .low = own->kind == BK_TYPE_INT ? own->low : INT32_MIN,
                           .high = own->kind == BK_TYPE_INT ? own->high : INT32_MAX,
                           .count = own->kind == BK_TYPE_ENUM ? own->case_count : count_parts(own)};
    return true;
}

static bk_type_part part_of_field(const bk_field *field) {
    return (bk_type_part){field->name, opaque(field->type), field->offset};
}

bool bk_describe_part(const bk_value_type *type, uint32_t index, bk_type_part *part) {
    const bk_type *own = inside(type);
    if (!own || !part || index >= count_parts(own)) return false;
    if (own->kind == BK_TYPE_ARRAY)
        *part = (bk_type_part){own->index ? own->index->cases[index].name : "",
                               opaque(own->element), index * own->element->words};
    else
        *part = part_of_field(&own->fields[index]);
    return true;
}

static const bk_case *case_of(const bk_type *type, uint32_t which) {
    return type && type->kind == BK_TYPE_ENUM && which < type->case_count ? &type->cases[which]
                                                                          : NULL;
}

const char *bk_case_name(const bk_value_type *type, uint32_t which) {
    const bk_case *option = case_of(inside(type), which);
    return option ? option->name : NULL;
}

bool bk_describe_case_part(const bk_value_type *type, uint32_t which, uint32_t index,
                           bk_type_part *part) {
    const bk_case *option = case_of(inside(type), which);
    if (!option || !part || index >= option->field_count) return false;
    *part = part_of_field(&option->fields[index]);
    return true;
}

bool bk_script_find_text(const bk_script *script, const char *string, int32_t *text) {
    const bk_program *program = bk_runnable_program(script);
    if (!program || !string || !text) return false;
    if (!*string) {
        *text = 0;
        return true;
    }
    /* A loaded image has no list of its texts, so this looks for the constant by its hash. */
    const int32_t *constants = bk_program_section(program, BK_SECTION_CONSTANTS);
    const uint32_t count = program->image->sections[BK_SECTION_CONSTANTS].count;
    const uint32_t hash = bk_hash_text(string);
    for (uint32_t at = 1; at + BK_REF_CONTENT < count; at++) {
        if ((uint32_t)constants[at + BK_REF_HASH] != hash || constants[at + BK_REF_LENGTH] != 1 ||
            strcmp(bk_text_of(program, (int32_t)at), string) != 0)
            continue;
        *text = (int32_t)at;
        return true;
    }
    return false;
}
