#include "lsp/analysis.h"

#include "bulletml/import.h"

#include <stdlib.h>
#include <string.h>

static void keep_name(void *context, const bk_name_use *use) {
    bk_analysis *a = context;
    a->out_of_memory |= !bk_reserve(&a->names, &a->name_capacity, a->name_count + 1, sizeof *use);
    if (!a->out_of_memory) a->names[a->name_count++] = *use;
}

static void keep_expression(void *context, const bk_expression_use *use) {
    bk_analysis *a = context;
    a->out_of_memory |=
        !bk_reserve(&a->expressions, &a->expression_capacity, a->expression_count + 1, sizeof *use);
    if (!a->out_of_memory) a->expressions[a->expression_count++] = *use;
}

bk_analysis *bk_analyse(const bk_files *files, const char *path, const char *text) {
    bk_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis) return NULL;
    bk_name_sink sink = {
        .record = keep_name, .record_expression = keep_expression, .context = analysis};
    analysis->program = bk_compile(&(bk_compile_def){.path = path,
                                                     .text = text,
                                                     .files = files,
                                                     .importer = bk_import_bulletml,
                                                     .names = &sink,
                                                     .tests = true});
    if (analysis->program && !analysis->out_of_memory) return analysis;
    bk_free_analysis(analysis);
    return NULL;
}

void bk_free_analysis(bk_analysis *analysis) {
    if (!analysis) return;
    bk_free_program(analysis->program);
    free(analysis->names);
    free(analysis->expressions);
    free(analysis);
}

int32_t bk_find_file(const bk_program *program, const char *path) {
    for (uint32_t i = 0; i < program->sources.file_count; i++) {
        const bk_source_file *file = &program->sources.files[i];
        if (!file->standard && !strcmp(file->path, path)) return (int32_t)i;
    }
    return -1;
}

const bk_name_use *bk_name_at(const bk_analysis *analysis, uint32_t file, uint32_t offset) {
    const bk_name_use *found = NULL;
    for (size_t i = 0; i < analysis->name_count; i++) {
        const bk_name_use *use = &analysis->names[i];
        if (use->file != file || offset < use->start || offset > use->end) continue;
        /* A name may first be heard of before its type is known. */
        if (!found || (!found->type && use->type && use->declaration == found->declaration))
            found = use;
    }
    return found;
}

const bk_expression_use *bk_use_of_expression(const bk_analysis *analysis, const bk_node *node) {
    const bk_expression_use *found = NULL;
    for (size_t i = 0; i < analysis->expression_count; i++) {
        const bk_expression_use *use = &analysis->expressions[i];
        if (use->node != node) continue;
        if (!found || (!found->type && use->type) || (!found->wanted && use->wanted)) found = use;
    }
    return found;
}

const bk_entity *bk_entity_of(const bk_analysis *analysis, const bk_node *declaration) {
    const bk_entities *all = &analysis->program->compiler->entities;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i]->node == declaration) return all->items[i];
    return NULL;
}

const bk_kind *bk_kind_of_handle(const bk_analysis *analysis, const bk_type *type) {
    const bk_compiler *c = analysis->program->compiler;
    bool is_handle = type && (type->kind == BK_TYPE_ACTOR || type->kind == BK_TYPE_BULLET ||
                              type->kind == BK_TYPE_BULLET_ROW);
    return is_handle && type != &bk_type_none && (uint32_t)type->low < c->kind_count
               ? c->kinds[type->low]
               : NULL;
}

bool bk_has_written_name(const bk_node *node) {
    return node->name && node->end && node->kind != BK_NODE_TEXT &&
           !strstr(node->name, BK_MISSING_NAME);
}

static bool visit(const bk_node *node, const bk_node_path *outer, bk_node_visitor *visitor,
                  void *context) {
    if (!node) return false;
    bk_node_path path = {node, outer};
    if (visitor(context, &path)) return true;
    const bk_node *const children[] = {node->type, node->a, node->b, node->c, node->body};
    for (size_t i = 0; i < sizeof children / sizeof(bk_node *); i++)
        if (visit(children[i], &path, visitor, context)) return true;
    for (uint32_t i = 0; i < node->list.count; i++)
        if (visit(node->list.items[i], &path, visitor, context)) return true;
    return false;
}

bool bk_visit_nodes(const bk_analysis *analysis, uint32_t file, bk_node_visitor *visitor,
                    void *context) {
    const bk_nodes *all = &analysis->program->compiler->declarations;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i]->at.file == file && visit(all->items[i], NULL, visitor, context))
            return true;
    return false;
}

static bool parse_within_memory(bk_lone_file *file, bk_text_file *decoded, bk_parse_detail detail) {
    bk_sources *sources = &file->sources;
    jmp_buf out_of_memory;
    sources->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) {
        sources->out_of_memory = NULL;
        return false;
    }
    size_t length = decoded->length;
    file->text = bk_adopt_text(sources, decoded);
    BK_PUSH(sources, sources->files, sources->file_count) =
        (bk_source_file){.path = "", .relative = "", .text = file->text, .length = length};
    file->parsed = bk_parse_file(sources, 0, detail);
    sources->out_of_memory = NULL;
    return true;
}

bool bk_open_lone_file(bk_lone_file *file, const char *bytes, size_t length,
                       bk_parse_detail detail) {
    *file = (bk_lone_file){.sources.keeps_broken_code = true};
    bk_text_file decoded = {0};
    return length <= BK_MAX_SOURCE_BYTES && bk_decode_text(&decoded, bytes, length) &&
           parse_within_memory(file, &decoded, detail);
}

void bk_close_lone_file(bk_lone_file *file) {
    bk_sources_free(&file->sources);
}
