/* Error messages, and guesses at what a misspelt name meant. */
#include "base/text_file.h"
#include "compiler/source/source_state.h"

#include <string.h>

enum { SHOWN_BEFORE = 100, SHOWN_AFTER = 60, LONGEST_GUESS = 64 };

static const char *find_line(const bk_source_file *file, uint32_t line) {
    const char *text = file->text;
    for (uint32_t i = 1; text && i < line; i++) {
        text = strchr(text, '\n');
        if (text) text++;
    }
    return text;
}

/* How many cells of a terminal a character takes, near enough to place a caret. */
static size_t width_of(uint32_t c) {
    if ((c >= 0x300 && c <= 0x36F) || (c >= 0x200B && c <= 0x200F) || c == 0xFEFF) return 0;
    bool wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xF900 && c <= 0xFAFF) ||
                (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
    return wide ? 2 : 1;
}

/* The line, cut short if it is very long, and under it a caret. */
static const char *excerpt(bk_sources *sources, const char *line, uint32_t column) {
    char shown[4 * (SHOWN_BEFORE + SHOWN_AFTER) + 1] = "";
    char margin[2 * SHOWN_BEFORE + 1] = "";
    size_t shown_length = 0;
    size_t margin_length = 0;
    uint32_t first = column > SHOWN_BEFORE ? column - SHOWN_BEFORE : 1;
    for (uint32_t i = 1; *line && *line != '\n' && i < column + SHOWN_AFTER; i++) {
        const char *start = line;
        uint32_t character = bk_next_character(&line);
        if (i < first) continue;
        bool is_control = (character < ' ' && character != '\t') || character == 0x7F;
        memcpy(shown + shown_length, is_control ? "?" : start, (size_t)(line - start));
        shown_length += (size_t)(line - start);
        if (i >= column) continue;
        memset(margin + margin_length, character == '\t' ? '\t' : ' ', width_of(character));
        margin_length += width_of(character);
    }
    return bk_format(sources, "  %s%s%s\n  %s%s^\n", first > 1 ? "..." : "", shown,
                     *line && *line != '\n' ? "..." : "", first > 1 ? "   " : "", margin);
}

static bool was_reported(const bk_sources *sources, bk_position at) {
    for (uint32_t i = 0; i < sources->error_count; i++) {
        bk_position other = sources->state->reported[i];
        if (other.file == at.file && other.line == at.line && other.column == at.column) {
            return true;
        }
    }
    return false;
}

void bk_error(bk_sources *sources, bk_position at, const char *hint, const char *format, ...) {
    if (sources->error_count >= BK_MAX_ERRORS || was_reported(sources, at)) return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = bk_format_list(sources, format, arguments);
    va_end(arguments);

    const bk_source_file *file = &sources->files[at.file];
    const char *line = at.line ? find_line(file, at.line) : NULL;
    const char *place = at.line ? bk_format(sources, ":%u:%u", at.line, at.column) : "";
    sources->diagnostics = (char *)bk_format(
        sources, "%s%s%s: error: %s\n%s%s", sources->diagnostics ? sources->diagnostics : "",
        file->path, place, message, line ? excerpt(sources, line, at.column) : "",
        hint ? bk_format(sources, "  hint: %s\n", hint) : "");
    sources->state->reported[sources->error_count++] = at;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* Insertions, deletions, changes and swaps of neighbours; capitals make no difference. */
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
    uint32_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void bk_suggest(bk_suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted);
    size_t length = strlen(candidate);
    if (wanted_length > LONGEST_GUESS || length > LONGEST_GUESS) return;
    if (strcmp(suggestion->wanted, candidate) == 0) return;
    uint32_t distance =
        edit_distance(suggestion->wanted, (uint32_t)wanted_length, candidate, (uint32_t)length);
    size_t longer = length > wanted_length ? length : wanted_length;
    if (distance > longer / 3) return;
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

const char *bk_suggestion_hint(bk_sources *sources, const bk_suggestion *suggestion) {
    return suggestion->best ? bk_format(sources, "did you mean `%s`?", suggestion->best) : NULL;
}
