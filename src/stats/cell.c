#include "stats/cell.h"

#include "base/characters.h"

#include <ctype.h>
#include <string.h>

enum { EMOJI_JOINER = 0x200D };

static const char digits[] = "0123456789";

void bk_add_tidy_cell(bk_buffer *tidy, const char *cell) {
    bool begun = false, gap = false;
    while (*cell) {
        const char *start = cell;
        uint32_t character = bk_next_character(&cell);
        char meant;
        bool is_lookalike = bk_describe_lookalike(character, &meant) != NULL;
        if (character <= ' ' || character == 0x7F || (is_lookalike && meant == ' ')) {
            gap = begun;
        } else if (!is_lookalike || meant || character == EMOJI_JOINER) {
            if (gap) bk_buffer_add(tidy, " ");
            bk_buffer_add_bytes(tidy, start, (size_t)(cell - start));
            begun = true;
            gap = false;
        }
    }
}

static int folded(char c) {
    return c == ' ' || c == '-' ? '_' : (unsigned char)c < 0x80 ? tolower(c) : c;
}

bool bk_cell_spells(const char *cell, const char *name) {
    while (*cell && folded(*cell) == folded(*name)) cell++, name++;
    return !*cell && !*name;
}

/* The words differ with the spreadsheet's language, but their form does not. */
bool bk_is_formula_error(const char *cell) {
    if (strncmp(cell, "Err:", 4) == 0) return isdigit((unsigned char)cell[4]);
    if (*cell != '#' || !cell[1]) return false;
    return strchr("!?#", cell[strlen(cell) - 1]) || strncmp(cell, "#N", 2) == 0;
}

/* Whether the `length` characters at `text` are digits with one `mark` before each three. */
static bool is_grouped(const char *text, size_t length, char mark) {
    size_t head = strspn(text, digits);
    if (head == 0 || head > 3 || head >= length || text[0] == '0') return false;
    for (size_t at = head; at < length; at += 4)
        if (text[at] != mark || strspn(text + at + 1, digits) != 3) return false;
    return true;
}

/* Where the decimal mark of a number is, or its length if it has none. `*sure` becomes false for
 * such as 1,234, whose mark is taken to be what it usually is in a file with that separator. */
static size_t find_decimal_mark(const char *number, size_t length, char separator, bool *sure) {
    size_t last = length, marks = 0;
    for (size_t i = 0; i < length; i++) {
        if (strchr(digits, number[i])) continue;
        last = i;
        marks++;
    }
    if (last == length || (number[last] != '.' && number[last] != ',')) return length;
    if (!is_grouped(number, length, number[last])) return last;
    if (marks > 1) return length;
    /* Where commas part the cells, the decimal mark is a point. */
    *sure = separator == ',';
    return number[last] == '.' ? last : length;
}

static bool add_number(bk_buffer *value, const char *cell, char separator, bk_problem *problem) {
    static const char minus_sign[] = "\xE2\x88\x92";
    size_t sign = strncmp(cell, minus_sign, 3) == 0 ? 3 : *cell == '-' || *cell == '+';
    const char *number = cell + sign;
    size_t length = strspn(number, "0123456789.,' ");
    const char *rest = number + length;
    while (length > 0 && number[length - 1] == ' ') length--;
    bool sure = true;
    size_t mark = find_decimal_mark(number, length, separator, &sure);
    size_t head = strspn(number, digits);
    if (length == 0 || (head < mark && !is_grouped(number, mark, number[head]))) {
        bk_buffer_add(value, cell);
        return true;
    }
    if (!sure)
        return bk_fail(problem,
                       "the `%c` of `%s` could mark decimals or thousands; write it with no "
                       "thousands mark, or with other than three decimals",
                       number[head], cell);
    if (sign && *cell != '+') bk_buffer_add(value, "-");
    if (mark == 0) bk_buffer_add(value, "0");
    for (size_t i = 0; i < length; i++)
        if (i == mark || strchr(digits, number[i]))
            bk_buffer_add_bytes(value, i == mark ? "." : number + i, 1);
    bk_buffer_add(value, strcmp(rest, "%") == 0 ? "e-2" : rest);
    return true;
}

static const char *spelt_bool(const char *cell) {
    if (bk_cell_spells(cell, "true") || bk_cell_spells(cell, "yes")) return "true";
    return bk_cell_spells(cell, "false") || bk_cell_spells(cell, "no") ? "false" : cell;
}

static const char *spelt_case(const char *cell, const bk_type *type) {
    const char *found = cell;
    for (uint32_t i = 0; i < type->case_count; i++) {
        if (strcmp(cell, type->cases[i].name) == 0) return cell;
        if (bk_cell_spells(cell, type->cases[i].name)) found = type->cases[i].name;
    }
    return found;
}

bool bk_add_cell_value(bk_buffer *value, const char *cell, const bk_type *type, char separator,
                       bk_problem *problem) {
    if (type->kind == BK_TYPE_INT || type->kind == BK_TYPE_NUM || type->kind == BK_TYPE_ANGLE)
        return add_number(value, cell, separator, problem);
    bk_buffer_add(value, type->kind == BK_TYPE_BOOL   ? spelt_bool(cell)
                         : type->kind == BK_TYPE_ENUM ? spelt_case(cell, type)
                                                      : cell);
    return true;
}
