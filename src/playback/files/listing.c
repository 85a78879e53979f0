#include "playback/files/listing.h"

#include "bytecode/disassemble.h"
#include "playback/values/symbols.h"

#include <stdlib.h>
#include <string.h>

/* A source line is quoted again after each instruction from another, so a long one is cut. */
enum { MOST_QUOTED_BYTES = 120 };

/* Where each line of a source file starts. */
typedef struct line_index {
    const char **starts;
    size_t count, capacity;
} line_index;

typedef struct lister {
    const bk_program *program;
    line_index *files;
    const bk_function *function; /* the one being listed */
    uint32_t *visible;           /* indexes the variables that it can name */
    uint32_t visible_count;
} lister;

static bool index_lines(line_index *index, const char *text) {
    while (text) {
        if (!bk_reserve((void *)&index->starts, &index->capacity, index->count + 1,
                        sizeof *index->starts))
            return false;
        index->starts[index->count++] = text;
        text = strchr(text, '\n');
        if (text) text++;
    }
    return true;
}

static bool can_name(const lister *l, const bk_variable *variable) {
    const bk_actor_type *types = bk_program_section(l->program, BK_SECTION_TYPES);
    int32_t type = l->function->actor_type;
    if (variable->function >= 0) return &l->program->functions[variable->function] == l->function;
    return variable->owner < 0 || (type >= variable->owner && (uint32_t)(type - variable->owner) <
                                                                  types[variable->owner].family);
}

static bool add_variable(const void *context, bk_buffer *text, uint32_t pc, uint32_t operand) {
    const lister *l = context;
    for (uint32_t i = l->visible_count; i--;) {
        const bk_variable *variable = &l->program->variables[l->visible[i]];
        uint32_t word = BK_OFFSET_OF(operand) - BK_OFFSET_OF(variable->operand);
        if (BK_SPACE_OF(operand) != BK_SPACE_OF(variable->operand) || word >= variable->type->words)
            continue;
        if (variable->function >= 0 && (pc < variable->first_pc || pc >= variable->end_pc))
            continue;
        bk_buffer_add(text, variable->name);
        if (word) bk_buffer_print(text, "+%u", word);
        return true;
    }
    return false;
}

static void add_function_name(bk_buffer *text, const bk_program *program,
                              const bk_function *function) {
    const bk_actor_type *types = bk_program_section(program, BK_SECTION_TYPES);
    const char *owner =
        function->actor_type < 0 ? "" : bk_symbol_name(program, types[function->actor_type].symbol);
    bk_buffer_print(text, "%s%s%s", owner, *owner ? "." : "", function->name);
}

static int by_pc(const void *pc, const void *function) {
    uint32_t wanted = *(const uint32_t *)pc, found = ((const bk_function *)function)->pc;
    return (wanted > found) - (wanted < found);
}

static bool add_function(const void *context, bk_buffer *text, uint32_t pc) {
    const bk_program *program = ((const lister *)context)->program;
    const bk_function *function =
        bsearch(&pc, program->functions, program->function_count, sizeof *function, by_pc);
    if (function) add_function_name(text, program, function);
    return function != NULL;
}

static void add_source_line(bk_buffer *text, const lister *l, bk_position at) {
    if (!at.line || at.line > l->files[at.file].count) return;
    const char *line = l->files[at.file].starts[at.line - 1];
    line += strspn(line, " \t");
    int length = 0;
    while (line[length] && line[length] != '\n' &&
           (length < MOST_QUOTED_BYTES || ((unsigned char)line[length] & 0xC0U) == 0x80U))
        length++; /* never stopping inside a UTF-8 character */
    bk_buffer_print(text, "  ; %s:%u: %.*s%s\n", l->program->sources.files[at.file].relative,
                    at.line, length, line, line[length] && line[length] != '\n' ? "..." : "");
}

static void list_function(bk_buffer *text, lister *l, const bk_function *function) {
    const bk_code_names names = {add_variable, add_function, l};
    l->function = function;
    l->visible_count = 0;
    for (uint32_t i = 0; i < l->program->variable_count; i++)
        if (can_name(l, &l->program->variables[i])) l->visible[l->visible_count++] = i;

    bk_buffer_add(text, function->is_act ? "act " : "fn ");
    add_function_name(text, l->program, function);
    bk_buffer_add(text, "\n");
    bk_position quoted = {0};
    for (uint32_t pc = function->pc; pc < function->end_pc; pc++) {
        bk_position at = bk_position_of(l->program, pc);
        if (at.file != quoted.file || at.line != quoted.line) add_source_line(text, l, at);
        quoted = at;
        bk_buffer_print(text, "%7u  ", pc);
        bk_disassemble(text, l->program->image, pc, &names);
        bk_buffer_add(text, "\n");
    }
}

void bk_add_listing(bk_buffer *text, const bk_program *program) {
    const bk_sources *sources = &program->sources;
    lister l = {.program = program,
                .files = calloc(sources->file_count, sizeof *l.files),
                .visible = calloc(program->variable_count + 1, sizeof *l.visible)};
    bool ok = l.files && l.visible;
    for (uint32_t i = 0; ok && i < sources->file_count; i++)
        ok = index_lines(&l.files[i], sources->files[i].text);
    for (uint32_t i = 0; ok && i < program->function_count; i++) {
        if (i) bk_buffer_add(text, "\n");
        list_function(text, &l, &program->functions[i]);
    }
    if (!ok) text->failed = true;
    for (uint32_t i = 0; l.files && i < sources->file_count; i++) free((void *)l.files[i].starts);
    free(l.files);
    free(l.visible);
}
