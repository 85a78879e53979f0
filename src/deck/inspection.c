#include "deck/inspection.h"

#include "base/path.h"
#include "playback/files/load.h"
#include "playback/values/value_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool bk_reserve_value(bk_inspected *value, const bk_type *type) {
    return bk_reserve(&value->words, &value->capacity, type->words + 1, sizeof *value->words);
}

static bool read_variable(bk_inspected *value, const bk_session *session, bk_actor actor,
                          bk_id id) {
    const bk_type *type = session->program->symbol_types[id];
    if (!bk_reserve_value(value, type) ||
        bk_get(&session->fight, actor, id, value->words, type->words) != BK_OK) {
        return false;
    }
    bk_buffer_clear(&value->text);
    bk_add_value(&value->text,
                 (bk_typed_value){session->program, &session->fight, type, value->words});
    return true;
}

/* It tries every variable: reading one that belongs to another kind of actor fails. */
bk_id bk_inspect_next_variable(bk_inspected *value, const bk_session *session, bk_actor actor,
                               bk_id id) {
    while (++id < bk_symbol_count(session->program)) {
        const bk_symbol *symbol = bk_symbol_at(session->program, id);
        if (symbol->kind != BK_VARIABLE || (symbol->flags & (BK_IS_PARAM | BK_IS_COSMETIC)))
            continue;
        bool global = BK_SPACE_OF(symbol->value) == BK_SPACE_GLOBAL;
        if (global == (actor == BK_NO_ACTOR) && read_variable(value, session, actor, id)) return id;
    }
    return BK_NO_ID;
}

bk_id bk_inspect_next_param(bk_inspected *value, const bk_session *session, bk_id id) {
    while (++id < bk_symbol_count(session->program)) {
        const bk_symbol *symbol = bk_symbol_at(session->program, id);
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & BK_IS_PARAM)) continue;
        if (read_variable(value, session, BK_NO_ACTOR, id)) return id;
    }
    return BK_NO_ID;
}

void bk_free_inspected(bk_inspected *value) {
    free(value->words);
    bk_buffer_free(&value->text);
}

static const char *file_name(const char *path) {
    return path + bk_folder_length(path);
}

bool bk_is_stuck(const bk_deck *deck, const bk_wait *wait) {
    const bk_replay_finding *finding = &deck->finding;
    if (!bk_deck_parked(deck)) return false;
    char place[sizeof finding->place];
    int length = snprintf(place, sizeof place, "%s:%u:", file_name(wait->place.file),
                          (unsigned)wait->place.line);
    return strncmp(file_name(finding->place), place, (size_t)length) == 0;
}

/* The script's text from the start of a place's line to the end of the file; "" if there is no such
 * line. */
static const char *source_line(const bk_program *program, bk_place place) {
    for (uint32_t i = 0; i < program->sources.file_count; i++) {
        const bk_source_file *file = &program->sources.files[i];
        if (strcmp(file->relative, place.file) != 0) continue;
        const char *text = file->text;
        for (uint32_t line = 1; text && line < place.line; line++) {
            text = strchr(text, '\n');
            text += text != NULL;
        }
        if (text) return text;
    }
    return "";
}

void bk_quote_statement(char quote[BK_PHRASE_SIZE], const bk_program *program, bk_place place) {
    const char *start = source_line(program, place);
    const char *next = start;
    for (uint32_t column = 1; *next && column < place.column;) {
        if (*next == ';' || *next == '{') start = next + 1;
        column += (*++next & 0xC0) != 0x80;
    }
    start += strspn(start, " \t");
    snprintf(quote, BK_PHRASE_SIZE, "%.*s", (int)strcspn(start, ";{}\n"), start);
    char *comment = strstr(quote, " //");
    size_t length = comment ? (size_t)(comment - quote) : strlen(quote);
    while (length > 0 && quote[length - 1] == ' ') length--;
    quote[length] = '\0';
}

void bk_describe_wait(bk_wait_words *words, const bk_program *program, const bk_wait *wait) {
    const char *track = bk_symbol_name(program, wait->track);
    const char *act = bk_symbol_name(program, wait->act);
    snprintf(words->name, sizeof words->name, strcmp(track, act) == 0 ? "%s" : "%s: %s", track,
             act);
    snprintf(words->time, sizeof words->time, wait->left > 0 ? "%u left" : "for %u",
             (unsigned)(wait->left > 0 ? wait->left : wait->waited));
    bk_quote_statement(words->statement, program, wait->own_place);
}
