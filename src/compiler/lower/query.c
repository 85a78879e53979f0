/* A debugger's expression, compiled as one more function of the script. It is compiled as `draw`
 * is, so it can read everything and change nothing. It comes last, and only the looks' stack grows
 * for it, so the rest of a world is laid out as it is without it. */
#include "compiler/lower/lower.h"
#include "compiler/lower/passes.h"
#include "compiler/syntax/syntax.h"

#include <string.h>

/* Names are then looked up as they are in that file. */
static void move_to_file(bk_node *node, uint32_t file) {
    if (!node) return;
    node->at.file = file;
    bk_node *const children[] = {node->a, node->b, node->c, node->type, node->body};
    for (size_t i = 0; i < sizeof children / sizeof(bk_node *); i++)
        move_to_file(children[i], file);
    for (uint32_t i = 0; i < node->list.count; i++) move_to_file(node->list.items[i], file);
}

static bk_node *parse_query(bk_compiler *c, const bk_query *query) {
    bk_sources *sources = c->sources;
    const char *text = bk_format(sources, "const query = %s", query->text);
    uint32_t declarations = 1;
    for (uint32_t i = 0; i < sources->alias_count; i++) {
        if (sources->aliases[i].user != query->file) continue;
        text = bk_format(sources, "use \"a.boss\" as %s\n%s", sources->aliases[i].name, text);
        declarations++;
    }
    BK_PUSH(sources, sources->files, sources->file_count) =
        (bk_source_file){.path = "", .relative = "", .text = text, .length = strlen(text)};
    bk_nodes parsed = bk_parse_file(sources, sources->file_count - 1, BK_PARSE_TREE).declarations;
    if (sources->error_count) return NULL;
    bk_node *last = parsed.items[parsed.count - 1];
    if (parsed.count != declarations) {
        bk_error(sources, BK_E_SYNTAX, last->at, NULL, "expected one expression");
        return NULL;
    }
    sources->file_count--;
    move_to_file(last, query->file);
    return last;
}

static void generate_query(bk_coder *f) {
    bk_program *program = f->c->program;
    const bk_query *query = f->c->query;
    f->scope_kind = f->instance->kind;
    for (uint32_t i = 0; i < query->local_count; i++) {
        bk_variable local = bk_local_variable(program, query->locals[i]);
        bk_value value = local.constant ? bk_constant_words(local.type, local.constant)
                                        : bk_direct(local.type, local.operand);
        if (!local.constant) value.access = BK_ACCESS_FIXED;
        bk_name_local(f, local.name, value);
    }
    bk_value value = bk_load_value(f, bk_expression(f, f->instance->node->a, NULL), false);
    if (bk_failed(value)) return;
    uint32_t operand = bk_frame_space(f, value.type->words);
    bk_move(f, operand, value);
    program->answer.type = value.type;
    program->answer.offset = BK_OFFSET_OF(operand);
}

bk_instance *bk_compile_query(bk_compiler *c) {
    const bk_query *query = c->query;
    const bk_node *node = parse_query(c, query);
    if (!node) return NULL;
    uint32_t frame_words = 1;
    for (uint32_t i = 0; i < query->local_count; i++) {
        bk_variable local = bk_local_variable(c->program, query->locals[i]);
        uint32_t end = BK_OFFSET_OF(local.operand) + local.type->words;
        if (!local.constant && end > frame_words) frame_words = end;
    }
    bk_kind *kind = query->actor_type < 0 ? NULL : c->kinds[query->actor_type];
    uint32_t first = c->instances.count;
    bk_instance wanted = {.name = "(query)",
                          .node = node,
                          .generate = generate_query,
                          .kind = kind,
                          .realm = kind ? kind->realm : BK_REALM_COUNT,
                          .mode = BK_MODE_DRAW,
                          .argument_words = frame_words - 1,
                          .is_entry_point = true};
    bk_instance *instance = bk_new_instance(c, &wanted);
    for (uint32_t i = first; i < c->instances.count; i++)
        bk_compile_instance(c, c->instances.items[i]);
    return instance;
}
