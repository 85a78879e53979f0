#include "check/report/source_names.h"

#include "compiler/syntax/ast.h"
#include "playback/values/value_text.h"

#include <string.h>

enum { LONGEST_STATEMENT = 80 };

bk_place bk_place_at(const bk_program *program, bk_position at) {
    return (bk_place){program->sources.files[at.file].path, at.line, at.column};
}

void bk_add_position(bk_buffer *buffer, const bk_program *program, bk_position at) {
    bk_buffer_print(buffer, "%s:%u:%u", program->sources.files[at.file].path, at.line, at.column);
}

void bk_add_json_place(bk_buffer *line, const char *key, const bk_place *at) {
    bk_buffer_print(line, ",\"%s\":{\"file\":", key);
    bk_add_json_string(line, at->file);
    bk_buffer_print(line, ",\"line\":%u,\"column\":%u}", at->line, at->column);
}

void bk_add_statement(bk_buffer *buffer, const bk_program *program, const bk_span *span) {
    const bk_node *node = span->node;
    const char *text = program->sources.files[node->at.file].text + node->start;
    size_t whole = node->end - node->start, length = strcspn(text, "\n");
    if (length > whole) length = whole;
    if (length > LONGEST_STATEMENT) length = LONGEST_STATEMENT;
    while (length < whole && (text[length] & 0xC0) == 0x80) length--;
    bk_buffer_print(buffer, "`%.*s%s`", (int)length, text, length < whole ? " ..." : "");
}

bool bk_is_own_code(const bk_program *program, uint32_t pc) {
    return !program->sources.files[bk_position_of(program, pc).file].standard;
}

const bk_variable *bk_variable_at(const bk_code_facts *code, uint32_t pc, bk_space space,
                                  bk_kinds kinds, uint32_t offset) {
    for (uint32_t i = 0; i < code->program->variable_count; i++) {
        const bk_variable *variable = &code->program->variables[i];
        if (BK_SPACE_OF(variable->operand) != space || variable->name[0] == '(') continue;
        if (offset - BK_OFFSET_OF(variable->operand) >= variable->type->words) continue;
        if (space == BK_SPACE_FRAME && (pc < variable->first_pc || pc >= variable->end_pc))
            continue;
        if (variable->owner < 0 ||
            bk_is_kind(bk_family(code, (uint32_t)variable->owner), kinds.first))
            return variable;
    }
    return NULL;
}
