/* Types: the built-in ones, and those that a script spells out. */
#include "compiler/declare/constants.h"

#include <assert.h>
#include <string.h>

#define SCALAR(type_kind, type_name)                                                               \
    { .kind = (type_kind), .name = (type_name), .words = 1, .low = INT32_MIN, .high = INT32_MAX }

const bk_type bk_type_error = {.kind = BK_TYPE_ERROR, .name = "?", .words = 1};
const bk_type bk_type_void = {.kind = BK_TYPE_VOID, .name = "nothing"};
const bk_type bk_type_int = SCALAR(BK_TYPE_INT, "int");
const bk_type bk_type_num = SCALAR(BK_TYPE_NUM, "num");
const bk_type bk_type_angle = SCALAR(BK_TYPE_ANGLE, "angle");
const bk_type bk_type_text = SCALAR(BK_TYPE_TEXT, "text");
const bk_type bk_type_mesh = SCALAR(BK_TYPE_MESH, "mesh");
const bk_type bk_type_bullets = SCALAR(BK_TYPE_BULLETS, "bullets");
const bk_type bk_type_bool = {.kind = BK_TYPE_BOOL, .name = "bool", .words = 1, .high = 1};
const bk_type bk_type_timer = {
    .kind = BK_TYPE_TIMER, .name = "timer", .words = 1, .high = INT32_MAX};
const bk_type bk_type_none = {.kind = BK_TYPE_ACTOR, .name = "none", .words = 1, .high = -1};
const bk_type bk_type_act = {.kind = BK_TYPE_CODE, .name = "act"};
const bk_type bk_type_fn = {.kind = BK_TYPE_CODE, .name = "fn"};
const bk_type bk_type_bullet_kind = {.kind = BK_TYPE_CODE, .name = "bullet"};

static const bk_field axes[] = {
    {"x", &bk_type_num, 0, NULL}, {"y", &bk_type_num, 1, NULL}, {"z", &bk_type_num, 2, NULL}};
const bk_type bk_type_vec2 = {.kind = BK_TYPE_VECTOR,
                              .name = "vec2",
                              .words = 2,
                              .fields = (bk_field *)axes,
                              .field_count = 2};
const bk_type bk_type_vec3 = {.kind = BK_TYPE_VECTOR,
                              .name = "vec3",
                              .words = 3,
                              .fields = (bk_field *)axes,
                              .field_count = 3};

void bk_declare_builtin_types(bk_compiler *c) {
    static const bk_type *const types[] = {
        &bk_type_int,     &bk_type_num,         &bk_type_angle, &bk_type_bool, &bk_type_text,
        &bk_type_vec2,    &bk_type_vec3,        &bk_type_mesh,  &bk_type_act,  &bk_type_fn,
        &bk_type_bullets, &bk_type_bullet_kind, &bk_type_timer};
    for (size_t i = 0; i < sizeof types / sizeof(bk_type *); i++)
        bk_declare_builtin(c, BK_NAMES_TYPE, types[i]->name)->type = types[i];
}

bool bk_begin_definition(bk_compiler *c, bool *busy, const bk_node *node) {
    if (*busy) {
        bk_error(c->sources, BK_E_CYCLE, node->at, NULL, "`%s` depends on itself", node->name);
        return false;
    }
    if (c->chain >= BK_MAX_CALL_CHAIN) {
        bk_error(c->sources, BK_E_TOO_LARGE, node->at, NULL,
                 "calls and definitions are chained over %d deep", BK_MAX_CALL_CHAIN);
        return false;
    }
    c->chain++;
    *busy = true;
    return true;
}

void bk_end_definition(bk_compiler *c, bool *busy) {
    assert(*busy && c->chain > 0);
    c->chain--;
    *busy = false;
}

const bk_type *bk_range_type(bk_compiler *c, int32_t low, int32_t high, bool saturating) {
    assert(low <= high);
    bk_type *type = BK_NEW(c, bk_type);
    *type = bk_type_int;
    type->name = bk_format(c->sources, "%d..%d%s", low, high, saturating ? " saturating" : "");
    type->low = low;
    type->high = high;
    type->saturating = saturating;
    return type;
}

static bool fits_a_value(bk_compiler *c, uint64_t words, bk_position at) {
    if (words <= BK_MAX_TYPE_WORDS) return true;
    bk_error(c->sources, BK_E_TOO_LARGE, at, NULL, "this value is too large: the limit is %d words",
             BK_MAX_TYPE_WORDS);
    return false;
}

static const bk_type *indexed_array_type(bk_compiler *c, const bk_type *element, uint32_t length,
                                         const bk_type *index, bk_position at) {
    if (element->kind == BK_TYPE_ERROR || !fits_a_value(c, (uint64_t)element->words * length, at) ||
        !fits_a_value(c, length, at))
        return &bk_type_error;
    bk_type *type = BK_NEW(c, bk_type);
    type->kind = BK_TYPE_ARRAY;
    type->name = index ? bk_format(c->sources, "[%s; %s]", element->name, index->name)
                       : bk_format(c->sources, "[%s; %u]", element->name, length);
    type->words = element->words * length;
    type->element = element;
    type->index = index;
    type->length = length;
    return type;
}

const bk_type *bk_array_type(bk_compiler *c, const bk_type *element, uint32_t length,
                             bk_position at) {
    return indexed_array_type(c, element, length, NULL, at);
}

static const bk_type *resolve_range(bk_compiler *c, bk_kind *scope, const bk_node *node) {
    const int32_t *low = bk_evaluate_constant(c, scope, node->a, &bk_type_int);
    const int32_t *high = bk_evaluate_constant(c, scope, node->b, &bk_type_int);
    if (!low || !high) return &bk_type_error;
    int64_t last = (int64_t)*high - ((node->flags & BK_FLAG_EXCLUSIVE) != 0);
    if (*low <= last)
        return bk_range_type(c, *low, (int32_t)last, node->flags & BK_FLAG_SATURATING);
    bk_error(c->sources, BK_E_EMPTY_RANGE, node->at, "the low end comes first",
             "this range is empty");
    return &bk_type_error;
}

static const bk_type *resolve_array(bk_compiler *c, bk_kind *scope, const bk_node *node) {
    const bk_type *element = node->b ? bk_resolve_variable_type(c, scope, node->a)
                                     : bk_resolve_stored_type(c, scope, node->a);
    if (element->kind == BK_TYPE_ERROR) return element;
    if (!node->b) {
        bk_type *table = BK_NEW(c, bk_type);
        table->kind = BK_TYPE_TABLE;
        table->name = bk_format(c->sources, "[%s]", element->name);
        table->words = 1;
        table->element = element;
        return table;
    }
    return bk_sized_array_type(c, scope, element, node->b);
}

const bk_type *bk_sized_array_type(bk_compiler *c, bk_kind *scope, const bk_type *element,
                                   const bk_node *size) {
    const bk_type *index = bk_type_named_by_size(c, scope, size);
    if (index && index->kind == BK_TYPE_ENUM && index->words == 1)
        return indexed_array_type(c, element, index->case_count, index, size->at);
    const int32_t *length = bk_evaluate_constant(c, scope, size, &bk_type_int);
    if (!length) return &bk_type_error;
    if (*length >= 0) return bk_array_type(c, element, (uint32_t)*length, size->at);
    bk_error(c->sources, BK_E_OUT_OF_RANGE, size->at, NULL, "an array's length cannot be negative");
    return &bk_type_error;
}

static const bk_type *resolve_type(bk_compiler *c, bk_kind *scope, const bk_node *node) {
    if (node->kind == BK_NODE_RANGE) return resolve_range(c, scope, node);
    if (node->kind == BK_NODE_ARRAY_TYPE) return resolve_array(c, scope, node);
    bk_entity *entity = bk_require(c, BK_NAMES_TYPE, NULL, node, "type");
    const bk_type *type = entity ? bk_type_named(c, entity) : &bk_type_error;
    bk_index_entity(c, node, entity);
    return type;
}

static const bk_type *refuse_timers(bk_compiler *c, const bk_type *type, const bk_node *node) {
    if (!bk_holds_timers(type)) return type;
    bk_error(c->sources, BK_E_BAD_DECLARATION, node->at,
             "a timer reads as the frames that it has left, so pass or keep an `int`",
             "only a `var` at top level or in an actor can be a `timer`");
    return &bk_type_error;
}

const bk_type *bk_resolve_stored_type(bk_compiler *c, bk_kind *scope, const bk_node *node) {
    return refuse_timers(c, bk_resolve_variable_type(c, scope, node), node);
}

const bk_type *bk_counted_type(bk_compiler *c, const bk_type *type) {
    if (!bk_holds_timers(type)) return type;
    if (type->kind == BK_TYPE_TIMER) return &bk_type_int;
    return indexed_array_type(c, bk_counted_type(c, type->element), type->length, type->index,
                              c->script->at);
}

const bk_type *bk_resolve_variable_type(bk_compiler *c, bk_kind *scope, const bk_node *node) {
    const bk_type *type = resolve_type(c, scope, node);
    if (type->kind != BK_TYPE_CODE) return type;
    bk_error(c->sources, BK_E_BAD_DECLARATION, node->at,
             "to choose while the fight runs, `match` on an enum",
             "only a function's parameter can be of type `%s`", type->name);
    return &bk_type_error;
}

const bk_field *bk_find_field(const bk_field *fields, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (fields[i].name == name || (!fields[i].declaration && !strcmp(fields[i].name, name)))
            return &fields[i];
    return NULL;
}

int32_t bk_find_case(const bk_type *type, const char *name) {
    for (uint32_t i = 0; type && i < type->case_count; i++)
        if (type->cases[i].name == name) return (int32_t)i;
    return -1;
}

/* Notes a name in a list of fields or cases, and says whether it was there already. */
static bool is_repeated(bk_compiler *c, void *list, const char *name) {
    void **slot = bk_map_slot(c, BK_CACHE_MEMBERS, (uintptr_t)list, (uintptr_t)name);
    bool repeated = *slot != NULL;
    *slot = list;
    return repeated;
}

static bk_field *lay_out_fields(bk_compiler *c, bk_kind *scope, bk_nodes nodes, bool parameters,
                                uint32_t *words) {
    bk_field *fields = bk_allocate(c->sources, nodes.count * sizeof *fields);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const bk_node *node = nodes.items[i];
        if (is_repeated(c, fields, node->name))
            bk_error(c->sources, BK_E_DUPLICATE_NAME, node->at, NULL, "`%s` is declared twice",
                     node->name);
        const bk_type *type = parameters
                                  ? refuse_timers(c, resolve_type(c, scope, node->type), node->type)
                                  : bk_resolve_stored_type(c, scope, node->type);
        if (!fits_a_value(c, *words + type->words, node->at)) type = &bk_type_error;
        fields[i] = (bk_field){node->name, type, *words, node};
        bk_index_name(c, node, node, type);
        *words += type->words;
    }
    return fields;
}

const bk_type *bk_resolve_fields(bk_compiler *c, bk_kind *scope, const char *name, bk_nodes fields,
                                 bool parameters) {
    bk_type *type = BK_NEW(c, bk_type);
    type->kind = BK_TYPE_STRUCT;
    type->name = name;
    type->fields = lay_out_fields(c, scope, fields, parameters, &type->words);
    type->field_count = fields.count;
    return type;
}

static const bk_type *resolve_enum(bk_compiler *c, const bk_node *node) {
    bk_nodes cases = bk_cases_of(c, node);
    if (!cases.count) {
        bk_error(c->sources, BK_E_MISSING_DEFINITION, node->at, NULL, "an enum needs a case");
        return &bk_type_error;
    }
    bk_type *type = BK_NEW(c, bk_type);
    type->kind = BK_TYPE_ENUM;
    type->name = node->name;
    type->words = 1;
    type->high = (int32_t)cases.count - 1;
    type->cases = bk_allocate(c->sources, cases.count * sizeof *type->cases);
    for (uint32_t i = 0; i < cases.count; i++) {
        const bk_node *item = cases.items[i];
        if (is_repeated(c, type->cases, item->name))
            bk_error(c->sources, BK_E_DUPLICATE_NAME, item->at, NULL, "`%s` is declared twice",
                     item->name);
        bk_field *fields = lay_out_fields(c, NULL, item->list, false, &type->words);
        type->cases[type->case_count++] = (bk_case){item->name, fields, item->list.count, item};
        bk_index_name(c, item, item, type);
    }
    return type;
}

const bk_type *bk_prelude_type(bk_compiler *c, const char *name) {
    bk_entity *entity = bk_map_get(c, BK_NAMES_TYPE, (uintptr_t)&c->library_names,
                                   (uintptr_t)bk_intern_name(c, name));
    return entity ? bk_type_named(c, entity) : &bk_type_error;
}

const bk_type *bk_type_named(bk_compiler *c, bk_entity *entity) {
    if (entity->kind) return &entity->kind->handle;
    if (entity->resolved) return entity->type;
    const bk_node *node = entity->node;
    if (!bk_begin_definition(c, &entity->resolving, node)) return &bk_type_error;
    entity->type = node->kind == BK_NODE_ENUM
                       ? resolve_enum(c, node)
                       : bk_resolve_fields(c, NULL, node->name, node->list, false);
    entity->resolved = true;
    bk_end_definition(c, &entity->resolving);
    return entity->type;
}

void bk_resolve_signature(bk_compiler *c, bk_entity *entity) {
    if (entity->resolved) return;
    const bk_node *node = entity->node;
    entity->resolved = true;
    entity->type = &bk_type_void;
    entity->result = &bk_type_error;
    bool takes_code = node->kind == BK_NODE_FUNCTION && !(node->flags & BK_FLAG_EXTERN);
    entity->type = bk_resolve_fields(c, entity->owner, node->name, node->list, takes_code);
    entity->result =
        node->type ? bk_resolve_stored_type(c, entity->owner, node->type) : &bk_type_void;
}

bool bk_same_type(const bk_type *a, const bk_type *b) {
    if (a == b || a->kind == BK_TYPE_ERROR || b->kind == BK_TYPE_ERROR) return true;
    if (a->kind != b->kind) return false;
    if (a->kind == BK_TYPE_INT) return a->low == b->low && a->high == b->high;
    return a->element && a->length == b->length && bk_same_type(a->element, b->element);
}

const bk_type *bk_inferred_type(bk_compiler *c, const bk_type *type, const bk_node *at) {
    if (type->kind == BK_TYPE_INT) return &bk_type_int;
    if (type->kind == BK_TYPE_BULLET_ROW) return &c->kinds[type->low]->handle;
    if (type != &bk_type_none && type != &bk_type_void) return type;
    if (type == &bk_type_void)
        bk_error(c->sources, BK_E_NO_VALUE, at->at, NULL, "this gives no value");
    else
        bk_error(c->sources, BK_E_CANNOT_INFER_TYPE, at->at,
                 "give a type, as in `var target: Golem = none`",
                 "`none` does not say which kind of actor");
    return &bk_type_error;
}
