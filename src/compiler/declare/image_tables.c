/* The image's tables as they grow: strings, constants, shapes and symbols. */
#include "compiler/declare/declarations.h"

#include "compiler/declare/content_hash.h"

#include <string.h>

static uint32_t *cached_offset(bk_compiler *c, bk_namespace cache, uintptr_t scope, uintptr_t key) {
    void **slot = bk_map_slot(c, cache, scope, key);
    if (!*slot) *slot = BK_NEW(c, uint32_t);
    return *slot;
}

void bk_begin_tables(bk_compiler *c) {
    BK_PUSH(c->sources, c->strings, c->string_size) = '\0';
    for (int i = 0; i <= BK_REF_CONTENT; i++)
        BK_PUSH(c->sources, c->constants, c->constant_count) = 0;
    bk_add_symbol(c, 0, "", NULL, NULL, (bk_position){0, 0, 0});
}

uint32_t bk_add_string(bk_compiler *c, const char *interned) {
    uint32_t *offset = cached_offset(c, BK_CACHE_STRING, 0, (uintptr_t)interned);
    if (*offset || !*interned) return *offset;
    *offset = c->string_size;
    do BK_PUSH(c->sources, c->strings, c->string_size) = *interned;
    while (*interned++);
    return *offset;
}

uint32_t bk_add_constant(bk_compiler *c, const int32_t *words, uint32_t count) {
    if (count == 0 || (count == 1 && *words == 0)) return 0;
    uint32_t hash = BK_CONTENT_HASH_START;
    for (uint32_t i = 0; i < count; i++) hash = bk_fold_content(hash, (uint32_t)words[i]);
    /* Equal tables must be one reference, so a clash of hashes moves on to another key. */
    for (uintptr_t attempt = 0;; attempt++) {
        uint32_t *offset = cached_offset(c, BK_CACHE_WORDS, hash + attempt, count);
        if (*offset && !memcmp(c->constants + *offset, words, count * sizeof *words))
            return *offset;
        if (*offset) continue;
        if (c->constant_count + count > BK_MAX_CONSTANT_WORDS) {
            bk_error(c->sources, BK_E_TOO_LARGE, c->latest, "tables and meshes count",
                     "the script has over %d words of constants", BK_MAX_CONSTANT_WORDS);
            return 0;
        }
        *offset = c->constant_count;
        BK_PUSH(c->sources, c->program->constant_runs, c->program->constant_run_count) = *offset;
        for (uint32_t i = 0; i < count; i++)
            BK_PUSH(c->sources, c->constants, c->constant_count) = words[i];
        return *offset;
    }
}

int32_t bk_text_ref(bk_compiler *c, const char *interned) {
    if (!*interned) return 0;
    int32_t words[] = {(int32_t)bk_hash_text(interned), 1, (int32_t)bk_add_string(c, interned)};
    int32_t ref = (int32_t)bk_add_constant(c, words, 3);
    return BK_PUSH(c->sources, c->program->texts, c->program->text_count) = ref;
}

int32_t bk_add_table(bk_compiler *c, const bk_type *element, const int32_t *words,
                     uint32_t length) {
    if (!length) return 0;
    uint32_t count = length * (element ? element->words : 1);
    int32_t *table = bk_allocate(c->sources, (count + BK_REF_CONTENT) * sizeof *table);
    uint32_t hash = bk_fold_content(BK_CONTENT_HASH_START, length);
    for (uint32_t i = 0; i < count; i++) {
        bool ref = element && bk_shape_at(element, i % element->words).kind == BK_WORD_REF;
        hash = bk_fold_content(hash,
                               (uint32_t)(ref ? c->constants[words[i] + BK_REF_HASH] : words[i]));
        table[BK_REF_CONTENT + i] = words[i];
    }
    table[BK_REF_HASH] = (int32_t)hash;
    table[BK_REF_LENGTH] = (int32_t)length;
    int32_t ref = (int32_t)bk_add_constant(c, table, count + BK_REF_CONTENT);
    return BK_PUSH(c->sources, c->program->tables, c->program->table_count) = ref;
}

static void add_shape(bk_compiler *c, const bk_type *type, bk_symbol *symbol) {
    symbol->words = type->words;
    while (type->kind == BK_TYPE_ARRAY) type = type->element;
    symbol->period = type->words;
    uint32_t *after = cached_offset(c, BK_CACHE_SHAPE, 0, (uintptr_t)type);
    if (!*after) {
        for (uint32_t i = 0; i < type->words; i++)
            BK_PUSH(c->sources, c->shapes, c->shape_count) = bk_shape_at(type, i);
        *after = c->shape_count;
    }
    symbol->shape = *after - type->words;
}

bk_id bk_add_symbol(bk_compiler *c, bk_name_kind kind, const char *name, const bk_kind *owner,
                    const bk_type *type, bk_position at) {
    bk_symbol symbol = {0};
    symbol.name = bk_add_string(c, bk_intern_name(c, name));
    symbol.name_hash = bk_hash_text(name);
    symbol.kind = kind;
    if (owner && c->symbols[owner->symbol].kind == BK_ACTOR_KIND) symbol.owner = owner->symbol;
    if (type) add_shape(c, type, &symbol);
    bk_program *program = c->program;
    uint32_t count = c->symbol_count;
    program->symbol_types =
        bk_grow(c->sources, (void *)program->symbol_types, count, sizeof(bk_type *));
    program->symbol_types[count] = type;
    BK_PUSH(c->sources, program->symbol_positions, count) = at;
    BK_PUSH(c->sources, c->symbols, c->symbol_count) = symbol;
    return c->symbol_count - 1;
}

int32_t bk_add_variable(bk_compiler *c, const char *name, const bk_type *type, uint32_t operand,
                        bk_position at) {
    bk_variable variable = {name, type, operand, BK_NO_ID, -1, -1, 0, 0, at, NULL};
    BK_PUSH(c->sources, c->program->variables, c->program->variable_count) = variable;
    return (int32_t)c->program->variable_count - 1;
}
