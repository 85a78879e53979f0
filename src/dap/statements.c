/* Which statement each instruction belongs to. An instruction has the position of some node, and
 * the tree says which statement that node is in. */
#include "dap/debugger.h"

#include "compiler/declare/declarations.h"

#include <stdlib.h>
#include <string.h>

typedef struct owned_position {
    bk_position at;
    int32_t statement;
} owned_position;

typedef struct mapper {
    bk_statement_map *map;
    const bk_program *program;
    owned_position *positions;
    size_t count, capacity;
    bool failed;
} mapper;

static int32_t add_statement(mapper *w, const bk_node *node, int32_t outer, bool is_copied) {
    bk_statement_map *map = w->map;
    w->failed |=
        !bk_reserve(&map->statements, &map->capacity, map->count + 1, sizeof(bk_statement));
    if (w->failed) return -1;
    map->statements[map->count] = (bk_statement){.file = node->at.file,
                                                 .line = node->at.line,
                                                 .start = node->start,
                                                 .outer = outer,
                                                 .is_copied = is_copied};
    return (int32_t)map->count++;
}

static bool is_statement(const bk_node *node, const bk_node *parent) {
    if (node->kind == BK_NODE_BLOCK) return false;
    return (parent && parent->kind == BK_NODE_BLOCK) || node->kind == BK_NODE_IF ||
           node->kind == BK_NODE_VARIABLE || node->kind == BK_NODE_PROPERTY ||
           node->kind == BK_NODE_INVARIANT;
}

static void map_node(mapper *w, const bk_node *node, const bk_node *parent, int32_t statement,
                     bool is_copied) {
    if (!node) return;
    if (is_statement(node, parent)) statement = add_statement(w, node, statement, is_copied);
    w->failed |= !bk_reserve(&w->positions, &w->capacity, w->count + 1, sizeof *w->positions);
    if (w->failed) return;
    /* A block of one statement starts where that does. */
    if (statement >= 0 && node->kind != BK_NODE_BLOCK) {
        w->positions[w->count++] = (owned_position){node->at, statement};
        bk_statement *own = &w->map->statements[statement];
        if (node->at.line < own->line) own->line = node->at.line;
    }
    is_copied |= node->kind == BK_NODE_DEFER || node->kind == BK_NODE_EACH_OPTION;
    for (uint32_t i = 0; i < node->list.count; i++)
        map_node(w, node->list.items[i], node, statement, is_copied);
    const bk_node *const children[] = {node->a, node->b, node->c, node->body};
    for (size_t i = 0; i < sizeof children / sizeof(bk_node *); i++)
        map_node(w, children[i], node, statement, is_copied);
}

static int by_position(const void *left, const void *right) {
    const bk_position *a = left, *b = right;
    if (a->file != b->file) return a->file < b->file ? -1 : 1;
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static bool is_within(const bk_statement_map *map, int32_t inner, int32_t outer) {
    while (inner >= 0 && inner != outer) inner = map->statements[inner].outer;
    return inner == outer;
}

static void find_starts(const mapper *w, uint32_t index) {
    bk_statement_map *map = w->map;
    const bk_function *function = &w->program->functions[index];
    const bk_instruction *code = bk_section_of(w->program->image, BK_SECTION_CODE);
    int32_t before = map->of_pc[function->pc] = -1;
    for (uint32_t pc = function->pc + 1; pc < function->end_pc; pc++) {
        bk_position at = bk_position_of(w->program, pc);
        const owned_position *found =
            w->count ? bsearch(&at, w->positions, w->count, sizeof *found, by_position) : NULL;
        int32_t own = map->of_pc[pc] = found ? found->statement : -1;
        /* LOOKS only leads into cosmetic code, and an END before a branch is for cancelling it. */
        bk_opcode op = BK_OPCODE_OF(&code[pc]);
        if (own < 0 || op == BK_OP_LOOKS || op == BK_OP_END) continue;
        bk_statement *statement = &map->statements[own];
        map->starts[pc] = statement->last_function != index + 1 ||
                          (statement->is_copied && !is_within(map, before, own));
        statement->has_code |= map->starts[pc];
        /* The jump that ends a `loop` does not start it. */
        for (int32_t around = own; around >= 0; around = map->statements[around].outer)
            map->statements[around].last_function = index + 1;
        before = own;
    }
}

bool bk_map_statements(bk_statement_map *map, const bk_program *program) {
    uint32_t code_count = bk_count_of(program->image, BK_SECTION_CODE);
    *map = (bk_statement_map){.of_pc = calloc(code_count, sizeof *map->of_pc),
                              .starts = calloc(code_count, sizeof *map->starts)};
    mapper w = {.map = map, .program = program, .failed = !map->of_pc || !map->starts};
    const bk_nodes *declarations = &program->compiler->declarations;
    for (uint32_t i = 0; i < declarations->count; i++)
        map_node(&w, declarations->items[i], NULL, -1, false);
    if (w.count) qsort(w.positions, w.count, sizeof *w.positions, by_position);
    for (uint32_t i = 0; !w.failed && i < program->function_count; i++) find_starts(&w, i);
    free(w.positions);
    return !w.failed;
}

void bk_free_statement_map(bk_statement_map *map) {
    free(map->statements);
    free(map->of_pc);
    free(map->starts);
    *map = (bk_statement_map){0};
}

bk_position bk_statement_position(const bk_program *program, const bk_statement *statement) {
    const char *text = program->sources.files[statement->file].text;
    bk_position at = {statement->file, statement->line, 1};
    for (uint32_t i = statement->start; i > 0 && text[i - 1] != '\n'; i--)
        at.column += ((text[i - 1] & 0xC0) != 0x80 ? 1U : 0U) + ((text[i - 1] & 0xF8) == 0xF0);
    return at;
}

static int holds_pc(const void *pc, const void *function) {
    const bk_function *f = function;
    return *(const uint32_t *)pc < f->pc ? -1 : *(const uint32_t *)pc >= f->end_pc;
}

const bk_function *bk_function_around(const bk_program *program, uint32_t pc) {
    return bsearch(&pc, program->functions, program->function_count, sizeof(bk_function), holds_pc);
}
