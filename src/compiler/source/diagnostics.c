/* Errors and warnings: recording them, and turning them into text. */
#include "base/characters.h"
#include "compiler/source/source_state.h"

#include <assert.h>
#include <string.h>

enum { SHOWN_BEFORE = 100, SHOWN_AFTER = 60, MAX_CASCADES = 200 };

static const struct {
    const char *name;
    bk_severity severity;
} codes[BK_DIAGNOSTIC_CODE_COUNT] = {
#define AS_ERROR(id, name) [BK_E_##id] = {name, BK_SEVERITY_ERROR},
#define AS_WARNING(id, name) [BK_W_##id] = {name, BK_SEVERITY_WARNING},
    BK_ERROR_CODES(AS_ERROR) BK_WARNING_CODES(AS_WARNING)};

const char *bk_diagnostic_name(bk_diagnostic_code code) {
    assert(code < BK_DIAGNOSTIC_CODE_COUNT);
    return codes[code].name;
}

/* The start of the line that a position is on, or NULL if there is none. */
static const char *find_line(const bk_sources *sources, bk_position at) {
    assert(at.file < sources->file_count);
    const char *text = at.line ? sources->files[at.file].text : NULL;
    for (uint32_t i = 1; text && i < at.line; i++) {
        text = strchr(text, '\n');
        if (text) text++;
    }
    return text;
}

void bk_render_excerpt(bk_buffer *lines, const bk_sources *sources, bk_position at) {
    const char *line = find_line(sources, at);
    if (!line) return;
    uint32_t column = at.column;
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
        memset(margin + margin_length, character == '\t' ? '\t' : ' ',
               bk_character_width(character));
        margin_length += bk_character_width(character);
    }
    bk_buffer_print(lines, "  %s%s%s\n  %s%s^\n", first > 1 ? "..." : "", shown,
                    *line && *line != '\n' ? "..." : "", first > 1 ? "   " : "", margin);
}

void bk_render_diagnostic(bk_buffer *lines, const bk_sources *sources,
                          const bk_diagnostic *diagnostic) {
    bk_position at = diagnostic->start;
    bk_buffer_add(lines, sources->files[at.file].path);
    if (at.line) bk_buffer_print(lines, ":%u:%u", at.line, at.column);
    bk_buffer_print(lines, ": %s: %s\n",
                    diagnostic->severity == BK_SEVERITY_ERROR ? "error" : "warning",
                    diagnostic->message);
    bk_render_excerpt(lines, sources, at);
    if (diagnostic->hint) bk_buffer_print(lines, "  hint: %s\n", diagnostic->hint);
}

static bool is_in_word(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* The position of the byte offset `end` if that is after `at`; else the end of the word, or of the
 * one character, at `at`. */
static bk_position find_end(const bk_sources *sources, bk_position at, uint32_t end) {
    const char *next = find_line(sources, at);
    if (!next) return at;
    for (uint32_t i = 1; i < at.column && *next && *next != '\n'; i++) bk_next_character(&next);
    const bk_source_file *file = &sources->files[at.file];
    const char *stop = end <= file->length ? file->text + end : next;
    if (stop <= next) {
        for (stop = next; is_in_word(*stop);) stop++;
        if (stop == next && *next && *next != '\n') stop++;
    }
    while (next < stop) {
        bool ends_line = bk_next_character(&next) == '\n';
        at.line += ends_line;
        at.column = ends_line ? 1 : at.column + 1;
    }
    return at;
}

bk_diagnostic bk_make_diagnostic(const bk_sources *sources, bk_diagnostic_code code, bk_position at,
                                 uint32_t end, const char *hint, const char *message) {
    assert(code < BK_DIAGNOSTIC_CODE_COUNT);
    return (bk_diagnostic){codes[code].severity,       code,    at,
                           find_end(sources, at, end), message, hint};
}

/* Whether damaged text has this word, and so may have been meant to declare it. */
static bool mentions(const bk_sources *sources, const bk_damage *damage, const char *word,
                     size_t length) {
    enum { SEARCHED_BYTES = 2000 };
    const char *text = sources->files[damage->file].text;
    for (size_t i = damage->start; i < damage->end && i < damage->start + SEARCHED_BYTES; i++) {
        if (!strncmp(text + i, word, length) && !is_in_word(text[i + length]) &&
            (i == 0 || !is_in_word(text[i - 1])))
            return true;
    }
    return false;
}

/* Whether a message would only repeat, in more puzzling words, that there is a syntax error. */
static bool follows_from_damage(const bk_sources *sources, bk_diagnostic_code code,
                                bk_position at) {
    if (!sources->damage_count || code == BK_E_SYNTAX || code == BK_E_UNCLOSED_BLOCK) return false;
    if (codes[code].severity == BK_SEVERITY_WARNING) return true;
    const char *word = find_line(sources, at);
    if (!word) return false;
    for (uint32_t i = 1; i < at.column && *word; i++) bk_next_character(&word);
    size_t length = 0;
    while (is_in_word(word[length]) || word[length] & 0x80) length++;
    for (uint32_t i = 0; i < sources->damage_count; i++) {
        const bk_damage *damage = &sources->damage[i];
        if (damage->file == at.file && at.line >= damage->first_line &&
            at.line <= damage->last_line)
            return true;
        if (length && mentions(sources, damage, word, length)) return true;
    }
    return false;
}

static bool is_dropped(const bk_sources *sources, bk_diagnostic_code code, bk_position at) {
    bool is_error = codes[code].severity == BK_SEVERITY_ERROR;
    if (is_error && sources->error_count >= BK_MAX_ERRORS) return true;
    if (!is_error && (sources->files[at.file].standard ||
                      sources->record_count - sources->error_count >= BK_MAX_WARNINGS))
        return true;
    for (uint32_t i = 0; i < sources->record_count; i++) {
        const bk_diagnostic *other = &sources->records[i];
        bool alike = is_error ? other->severity == BK_SEVERITY_ERROR : other->code == code;
        if (alike && bk_same_position(other->start, at)) return true;
    }
    return false;
}

__attribute__((format(printf, 6, 0))) static void
add_record(bk_sources *sources, bk_diagnostic_code code, bk_position at, uint32_t end,
           const char *hint, const char *format, va_list arguments) {
    sources->complaints++;
    if (sources->muted || is_dropped(sources, code, at)) return;
    if (follows_from_damage(sources, code, at)) {
        /* Each takes a search of the text, so there must be an end to them. */
        sources->muted = ++sources->state->cascades == MAX_CASCADES;
        return;
    }
    const char *message = bk_format_list(sources, format, arguments);
    if (hint) hint = bk_format(sources, "%s", hint); /* the caller's may be on its stack */
    bk_diagnostic record = bk_make_diagnostic(sources, code, at, end, hint, message);
    BK_PUSH(sources, sources->records, sources->record_count) = record;

    /* Rendered at once, because a BulletML file's text is replaced when it has been imported. */
    bool is_error = record.severity == BK_SEVERITY_ERROR;
    bk_buffer *text = is_error ? &sources->state->error_text : &sources->state->warning_text;
    bk_render_diagnostic(text, sources, &record);
    if (text->failed) longjmp(*sources->out_of_memory, 1);
    *(is_error ? &sources->diagnostics : &sources->warnings) = bk_buffer_text(text);
    sources->error_count += is_error;
}

void bk_diagnose(bk_sources *sources, bk_diagnostic_code code, bk_position at, uint32_t end,
                 const char *hint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_record(sources, code, at, end, hint, format, arguments);
    va_end(arguments);
}

void bk_error(bk_sources *sources, bk_diagnostic_code code, bk_position at, const char *hint,
              const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_record(sources, code, at, 0, hint, format, arguments);
    va_end(arguments);
}

void bk_demote_errors(bk_sources *sources, bk_diagnostic_code code) {
    for (uint32_t i = 0; i < sources->record_count; i++) {
        bk_diagnostic *record = &sources->records[i];
        if (record->severity != BK_SEVERITY_ERROR) continue;
        record->severity = BK_SEVERITY_WARNING;
        record->code = code;
        bk_render_diagnostic(&sources->state->warning_text, sources, record);
        if (sources->state->warning_text.failed) longjmp(*sources->out_of_memory, 1);
        sources->warnings = bk_buffer_text(&sources->state->warning_text);
    }
    sources->error_count = 0;
    sources->diagnostics = NULL;
}
