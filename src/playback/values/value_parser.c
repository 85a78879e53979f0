/* Reads values from text. */
#include "playback/values/value_text.h"

#include "base/characters.h"
#include "base/decimal.h"
#include "base/text_file.h"
#include "playback/values/symbols.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const bk_program *program;
    const char *at;
    bk_problem *problem;
} reader;

static const char hex_digits[] = "0123456789abcdefABCDEF";

static bool read_value(reader *in, const bk_type *type, int32_t *words);

static void skip_spaces(reader *in) {
    in->at += strspn(in->at, " \t");
}

static bool take(reader *in, const char *text) {
    skip_spaces(in);
    if (strncmp(in->at, text, strlen(text)) != 0) return false;
    in->at += strlen(text);
    return true;
}

static size_t name_length(const char *at) {
    size_t length = 0;
    for (unsigned char c; (c = (unsigned char)at[length]); length++) {
        bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c >= 0x80;
        if (!letter && c != '_' && (c < '0' || c > '9')) break;
    }
    return length;
}

static bool take_name(reader *in, const char *name) {
    skip_spaces(in);
    return name && *name && name_length(in->at) == strlen(name) && take(in, name);
}

bool bk_fail_expecting(bk_problem *problem, const char *wanted, const char *found) {
    enum { SHOWN = 40 };
    if (!*found) return bk_fail(problem, "expected %s, but nothing follows", wanted);
    const char *end = found, *lookalike = NULL;
    for (int i = 0; i < SHOWN && *end; i++) {
        char meant;
        const char *what = bk_describe_lookalike(bk_next_character(&end), &meant);
        if (!lookalike) lookalike = what;
    }
    if (found[0] == ',' && found[1] >= '0' && found[1] <= '9')
        lookalike = "a decimal comma in place of a point";
    return bk_fail(problem, "expected %s, found `%.*s`%s%s", wanted, (int)(end - found), found,
                   lookalike ? ", which has " : "", lookalike ? lookalike : "");
}

static bool expected(reader *in, const char *what) {
    skip_spaces(in);
    return bk_fail_expecting(in->problem, what, in->at);
}

static bool read_number(reader *in, const char *what, double *number) {
    skip_spaces(in);
    return bk_read_decimal(&in->at, number) || expected(in, what);
}

static bool read_hex(reader *in, bool colour, double *number) {
    size_t length = strspn(in->at, hex_digits);
    if (colour ? length != 6 && length != 8 : length == 0 || length > 8)
        return expected(in, colour ? "6 or 8 hex digits" : "1 to 8 hex digits");
    uint32_t bits = (uint32_t)strtoul(in->at, NULL, 16);
    *number = (int32_t)(colour && length == 6 ? bits << 8 | 0xFF : bits);
    in->at += length;
    return true;
}

static bool read_int(reader *in, int32_t low, int32_t high, int32_t *word) {
    bool colour = take(in, "#");
    const char *start = in->at;
    double number = 0;
    if (colour || take(in, "0x")) {
        if (!read_hex(in, colour, &number)) return false;
    } else {
        if (!read_number(in, "a whole number", &number)) return false;
        if (take_name(in, "s")) number = round(number * in->program->image->rate);
    }
    int length = (int)(in->at - start);
    if (number != floor(number))
        return bk_fail(in->problem, "%.*s is not a whole number", length, start);
    if (number < low || number > high)
        return bk_fail(in->problem, "%.*s is outside %d..%d", length, start, low, high);
    *word = (int32_t)number;
    return true;
}

static bool read_num(reader *in, int32_t *word) {
    double number;
    if (!read_number(in, "a number", &number)) return false;
    number = round(number * BK_STEPS_PER_NUM);
    if (number < INT32_MIN || number > INT32_MAX)
        return bk_fail(in->problem, "a num must be from -32768 to just under 32768");
    *word = (int32_t)number;
    return true;
}

static bool read_angle(reader *in, int32_t *word) {
    double number;
    if (!read_number(in, "an angle such as 45deg", &number)) return false;
    if (take_name(in, "turn"))
        number = fmod(number, 1) * 360;
    else
        take_name(in, "deg");
    *word = (int32_t)(uint32_t)llround(fmod(number, 360) * BK_STEPS_PER_DEGREE);
    return true;
}

static bool read_bool(reader *in, int32_t *word) {
    *word = take_name(in, "true") || take_name(in, "1");
    return *word || take_name(in, "false") || take_name(in, "0") || expected(in, "true or false");
}

static bool read_actor(reader *in, int32_t *word) {
    if (take_name(in, "none")) return true;
    if (!take(in, "#")) return expected(in, "an actor such as #1, or none");
    return read_int(in, 1, INT32_MAX, word);
}

/* A text is a constant, so it can only be one that the script has. */
static bool find_text(reader *in, const char *text, int32_t *word) {
    *word = 0;
    if (!*text) return true;
    for (uint32_t i = 0; i < in->program->text_count; i++) {
        *word = in->program->texts[i];
        if (strcmp(bk_text_of(in->program, *word), text) == 0) return true;
    }
    return bk_fail(in->problem, "a text must be one that the script has, and \"%s\" is not", text);
}

/* The escapes that bk_add_json_string writes. */
static bool read_escape(reader *in, char *c) {
    if (strncmp(in->at, "u00", 3) == 0 && strspn(in->at + 3, hex_digits) >= 2) {
        char digits[] = {in->at[3], in->at[4], '\0'};
        *c = (char)strtoul(digits, NULL, 16);
        in->at += 5;
        return true;
    }
    if (!*in->at || !strchr("nt\"\\", *in->at)) return expected(in, "n, t, \" or \\ after \\");
    *c = *in->at++;
    if (*c == 'n') *c = '\n';
    if (*c == 't') *c = '\t';
    return true;
}

static bool read_text(reader *in, int32_t *word) {
    if (!take(in, "\"")) return expected(in, "text in quotes");
    bk_buffer text = {0};
    bool ok = true;
    while (ok && *in->at && *in->at != '"') {
        char c = *in->at++;
        ok = c != '\\' || read_escape(in, &c);
        bk_buffer_add_bytes(&text, &c, 1);
    }
    ok = ok && (take(in, "\"") || expected(in, "a closing quote")) &&
         (!text.failed || bk_fail(in->problem, "out of memory")) &&
         find_text(in, bk_buffer_text(&text), word);
    bk_buffer_free(&text);
    return ok;
}

static bool take_label(reader *in, const char *name) {
    reader ahead = *in;
    if (!take_name(&ahead, name) || !take(&ahead, ":")) return false;
    *in = ahead;
    return true;
}

/* Every field, by position or by name. */
static bool read_fields(reader *in, const bk_field *fields, uint32_t count, int32_t *words) {
    bool *seen = calloc(count + 1, sizeof *seen);
    bool ok = seen || bk_fail(in->problem, "out of memory");
    for (uint32_t done = 0, next = 0; seen && ok && done < count; done++) {
        while (seen[next]) next++;
        if (done > 0 && !take(in, ",")) {
            ok = bk_fail(in->problem, "`%s` is missing", fields[next].name);
            break;
        }
        uint32_t i = next;
        while (i < count && (seen[i] || !take_label(in, fields[i].name))) i++;
        if (i == count) i = next;
        seen[i] = true;
        ok = read_value(in, fields[i].type, words + fields[i].offset);
    }
    free(seen);
    return ok;
}

static bool read_arguments(reader *in, const bk_field *fields, uint32_t count, int32_t *words) {
    return (take(in, "(") || expected(in, "`(`")) && read_fields(in, fields, count, words) &&
           (take(in, ")") || expected(in, "`)`"));
}

static bool read_case(reader *in, const bk_type *type, int32_t *words) {
    reader qualified = *in;
    if (take_name(&qualified, type->name) && take(&qualified, ".")) *in = qualified;
    for (uint32_t i = 0; i < type->case_count; i++) {
        const bk_case *option = &type->cases[i];
        if (!take_name(in, option->name)) continue;
        words[0] = (int32_t)i;
        return option->field_count == 0 ||
               read_arguments(in, option->fields, option->field_count, words);
    }
    bk_buffer names = {0};
    for (uint32_t i = 0; i < type->case_count; i++)
        bk_buffer_print(&names, "%s%s", i == 0 ? "one of " : ", ", type->cases[i].name);
    expected(in, bk_buffer_text(&names));
    bk_buffer_free(&names);
    return false;
}

static bool read_array(reader *in, const bk_type *type, int32_t *words) {
    if (!take(in, "[")) return expected(in, "`[`");
    for (uint32_t i = 0; i < type->length; i++) {
        if (i > 0 && !take(in, ","))
            return bk_fail(in->problem, "expected %u values, found %u", type->length, i);
        if (!read_value(in, type->element, words + i * type->element->words)) return false;
    }
    return take(in, "]") || expected(in, "`]`");
}

/* A table is a constant too. */
static bool find_table(reader *in, const int32_t *content, size_t length, size_t size,
                       int32_t *word) {
    const int32_t *constants = bk_program_section(in->program, BK_SECTION_CONSTANTS);
    size_t count = in->program->image->sections[BK_SECTION_CONSTANTS].count;
    *word = 0;
    if (!content) return true;
    for (uint32_t i = 0; i < in->program->table_count; i++) {
        *word = in->program->tables[i];
        if ((size_t)constants[*word + BK_REF_LENGTH] == length &&
            (size_t)*word + BK_REF_CONTENT + size <= count &&
            memcmp(constants + *word + BK_REF_CONTENT, content, size * sizeof *content) == 0)
            return true;
    }
    return bk_fail(in->problem, "a table must be one of the script's constants");
}

static bool read_table(reader *in, const bk_type *element, int32_t *word) {
    int32_t *content = NULL;
    size_t capacity = 0, length = 0;
    bool ok = take(in, "[") || expected(in, "`[`");
    for (; ok && !take(in, "]"); length++) {
        size_t used = length * element->words;
        ok = (length == 0 || take(in, ",") || expected(in, "`,` or `]`")) &&
             (bk_reserve(&content, &capacity, used + element->words + 1, sizeof *content) ||
              bk_fail(in->problem, "out of memory")) &&
             read_value(in, element, content + used);
    }
    ok = ok && find_table(in, content, length, length * element->words, word);
    free(content);
    return ok;
}

static bool read_value(reader *in, const bk_type *type, int32_t *words) {
    for (uint32_t i = 0; i < type->words; i++) words[i] = 0;
    switch (type->kind) {
    case BK_TYPE_INT: return read_int(in, type->low, type->high, words);
    case BK_TYPE_NUM: return read_num(in, words);
    case BK_TYPE_ANGLE: return read_angle(in, words);
    case BK_TYPE_BOOL: return read_bool(in, words);
    case BK_TYPE_TEXT: return read_text(in, words);
    case BK_TYPE_ENUM: return read_case(in, type, words);
    case BK_TYPE_ARRAY: return read_array(in, type, words);
    case BK_TYPE_TABLE: return read_table(in, type->element, words);
    case BK_TYPE_BULLET: /* of which the runtime accepts only `none` */
    case BK_TYPE_ACTOR: return read_actor(in, words);
    case BK_TYPE_VECTOR:
    case BK_TYPE_STRUCT:
        take_name(in, type->name);
        return read_arguments(in, type->fields, type->field_count, words);
    default:
        return type->words ? read_int(in, INT32_MIN, INT32_MAX, words)
                           : read_arguments(in, NULL, 0, words);
    }
}

static bool read_whole_value(reader *in, const bk_type *type, int32_t *words) {
    /* Quotes and brackets are a nuisance in a shell. */
    if (type->kind == BK_TYPE_TEXT && *in->at != '"') return find_text(in, in->at, words);
    bool ok = type->kind == BK_TYPE_VECTOR && !strchr(in->at, '(')
                  ? read_fields(in, type->fields, type->field_count, words)
                  : read_value(in, type, words);
    skip_spaces(in);
    return ok && (!*in->at || expected(in, "the end of the value"));
}

bool bk_parse_value(const bk_program *program, const bk_type *type, const char *text,
                    int32_t *words, bk_problem *problem) {
    /* A command line may hold any bytes. */
    bk_text_file decoded;
    if (!bk_decode_text(&decoded, text, strlen(text)))
        return bk_fail(problem, "%s", decoded.problem);
    reader in = {program, decoded.text, problem};
    bool ok = read_whole_value(&in, type, words);
    free(decoded.text);
    return ok;
}
