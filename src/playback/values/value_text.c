/* Writes values as text and as JSON. */
#include "playback/values/value_text.h"

#include "base/decimal.h"
#include "base/text_file.h"
#include "playback/values/symbols.h"

typedef enum style { AS_SCRIPT, AS_JSON } style;

static void add_styled(bk_buffer *buffer, bk_typed_value value, style as);

void bk_add_num(bk_buffer *buffer, int32_t num) {
    bk_add_decimal(buffer, num, BK_STEPS_PER_NUM);
}

void bk_add_degrees(bk_buffer *buffer, int64_t turn) {
    bk_add_decimal(buffer, turn, BK_STEPS_PER_DEGREE);
}

void bk_add_json_string(bk_buffer *buffer, const char *text) {
    bk_buffer_add(buffer, "\"");
    for (const char *plain = text;; text++) {
        unsigned char c = (unsigned char)*text;
        if (c >= ' ' && c != '"' && c != '\\') continue;
        bk_add_valid_text(buffer, plain, (size_t)(text - plain));
        if (c == '\0') break;
        if (c == '\n' || c == '\t')
            bk_buffer_add(buffer, c == '\n' ? "\\n" : "\\t");
        else
            bk_buffer_print(buffer, c < ' ' ? "\\u%04x" : "\\%c", c);
        plain = text + 1;
    }
    bk_buffer_add(buffer, "\"");
}

bk_typed_value bk_field_of(bk_typed_value value, const bk_field *field) {
    value.type = field->type;
    value.words += field->offset;
    return value;
}

const char *bk_text_of(const bk_program *program, int32_t text) {
    const int32_t *constants = bk_program_section(program, BK_SECTION_CONSTANTS);
    const char *strings = bk_program_section(program, BK_SECTION_STRINGS);
    uint32_t constant_count = program->image->sections[BK_SECTION_CONSTANTS].count;
    if (text <= 0 || (uint32_t)text + BK_REF_CONTENT >= constant_count) return "";
    uint32_t offset = (uint32_t)constants[text + BK_REF_CONTENT];
    return offset / 4 < program->image->sections[BK_SECTION_STRINGS].count ? strings + offset : "";
}

static void add_separator(bk_buffer *buffer, style as) {
    bk_buffer_add(buffer, as == AS_JSON ? "," : ", ");
}

static void add_name(bk_buffer *buffer, const char *name, style as) {
    (as == AS_JSON ? bk_add_json_string : bk_buffer_add)(buffer, name);
}

static void add_fields(bk_buffer *buffer, bk_typed_value value, const bk_field *fields,
                       uint32_t count, style as) {
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) add_separator(buffer, as);
        if (value.type->kind != BK_TYPE_VECTOR) {
            add_name(buffer, fields[i].name, as);
            bk_buffer_add(buffer, as == AS_JSON ? ":" : ": ");
        }
        add_styled(buffer, bk_field_of(value, &fields[i]), as);
    }
}

static void add_record(bk_buffer *buffer, bk_typed_value value, style as) {
    bool vector = value.type->kind == BK_TYPE_VECTOR;
    const char *brackets = as == AS_SCRIPT ? "()" : vector ? "[]" : "{}";
    if (vector && as == AS_SCRIPT) bk_buffer_add(buffer, value.type->name);
    bk_buffer_add_bytes(buffer, brackets, 1);
    add_fields(buffer, value, value.type->fields, value.type->field_count, as);
    bk_buffer_add(buffer, brackets + 1);
}

static void add_case(bk_buffer *buffer, bk_typed_value value, style as) {
    if ((uint32_t)value.words[0] >= value.type->case_count) {
        bk_buffer_add_int(buffer, value.words[0]);
        return;
    }
    const bk_case *chosen = &value.type->cases[value.words[0]];
    if (chosen->field_count > 0 && as == AS_JSON) bk_buffer_add(buffer, "{\"case\":");
    add_name(buffer, chosen->name, as);
    if (chosen->field_count == 0) return;
    bk_buffer_add(buffer, as == AS_JSON ? "," : "(");
    add_fields(buffer, value, chosen->fields, chosen->field_count, as);
    bk_buffer_add(buffer, as == AS_JSON ? "}" : ")");
}

static void add_elements(bk_buffer *buffer, bk_typed_value value, uint32_t length, style as) {
    value.type = value.type->element;
    bk_buffer_add(buffer, "[");
    for (uint32_t i = 0; i < length; i++, value.words += value.type->words) {
        if (i > 0) add_separator(buffer, as);
        add_styled(buffer, value, as);
    }
    bk_buffer_add(buffer, "]");
}

static void add_table(bk_buffer *buffer, bk_typed_value value, style as) {
    const int32_t *constants = bk_program_section(value.program, BK_SECTION_CONSTANTS);
    uint64_t count = value.program->image->sections[BK_SECTION_CONSTANTS].count;
    /* A host can pass any word for a table. */
    uint64_t content = (uint64_t)(uint32_t)value.words[0] + BK_REF_CONTENT;
    const int32_t *table = constants + (content <= count ? value.words[0] : 0);
    if (content + (uint64_t)(uint32_t)table[BK_REF_LENGTH] * value.type->element->words > count)
        table = constants;
    value.words = table + BK_REF_CONTENT;
    add_elements(buffer, value, (uint32_t)table[BK_REF_LENGTH], as);
}

static void add_actor(bk_buffer *buffer, bk_typed_value value, style as) {
    uint32_t number = (uint32_t)value.words[0];
    if (value.fight) number = bk_actor_number(value.fight, number);
    if (number == 0) {
        bk_buffer_add(buffer, as == AS_JSON ? "null" : "none");
        return;
    }
    if (as == AS_SCRIPT) bk_buffer_add(buffer, "#");
    bk_buffer_add_int(buffer, number);
}

/* A bullet shows as its id, which a host can look up. */
static void add_bullet(bk_buffer *buffer, bk_typed_value value, style as) {
    int32_t id = value.words[0];
    if (id == 0 || (value.fight && !bk_find_bullet(value.fight, id, NULL)))
        bk_buffer_add(buffer, as == AS_JSON ? "null" : "none");
    else
        bk_buffer_print(buffer, as == AS_JSON ? "%ld" : "bullet %ld", (long)id);
}

static void add_styled(bk_buffer *buffer, bk_typed_value value, style as) {
    switch (value.type->kind) {
    case BK_TYPE_NUM: bk_add_num(buffer, value.words[0]); break;
    case BK_TYPE_ANGLE:
        bk_add_degrees(buffer, value.words[0]);
        if (as == AS_SCRIPT) bk_buffer_add(buffer, "deg");
        break;
    case BK_TYPE_BOOL: bk_buffer_add(buffer, value.words[0] ? "true" : "false"); break;
    case BK_TYPE_TEXT: bk_add_json_string(buffer, bk_text_of(value.program, value.words[0])); break;
    case BK_TYPE_VECTOR:
    case BK_TYPE_STRUCT: add_record(buffer, value, as); break;
    case BK_TYPE_ENUM: add_case(buffer, value, as); break;
    case BK_TYPE_ARRAY: add_elements(buffer, value, value.type->length, as); break;
    case BK_TYPE_TABLE: add_table(buffer, value, as); break;
    case BK_TYPE_ACTOR: add_actor(buffer, value, as); break;
    case BK_TYPE_BULLET: add_bullet(buffer, value, as); break;
    default:
        if (value.type->words > 0)
            bk_buffer_add_int(buffer, value.words[0]);
        else
            bk_buffer_add(buffer, as == AS_JSON ? "null" : "()");
    }
}

void bk_add_value(bk_buffer *buffer, bk_typed_value value) {
    add_styled(buffer, value, AS_SCRIPT);
}

void bk_add_json(bk_buffer *buffer, bk_typed_value value) {
    add_styled(buffer, value, AS_JSON);
}

void bk_add_printed(bk_buffer *buffer, bk_typed_value fields) {
    for (uint32_t i = 0; i < fields.type->field_count; i++) {
        bk_typed_value value = bk_field_of(fields, &fields.type->fields[i]);
        if (i > 0) bk_buffer_add(buffer, " ");
        if (value.type->kind == BK_TYPE_TEXT)
            bk_buffer_add(buffer, bk_text_of(value.program, value.words[0]));
        else
            bk_add_value(buffer, value);
    }
}
