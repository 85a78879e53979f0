/* Quick fixes. They are read from the compiler's hints, so the command line and the editor always
 * give the same advice. tests/lsp/features.c holds each hint below to its wording. */
#include "base/characters.h"
#include "lsp/server.h"

#include <string.h>

enum { LONGEST_WORDS = 1024 };

typedef enum action { REPLACE, PREFIX, SUFFIX, ADD_USE } action;

/* A hint that has `before`, some words, and then `after`. The fix is those words, or `instead`. */
typedef struct fix_rule {
    const char *before, *after;
    action action;
    const char *instead;
    const char *message; /* if set, the error's own must start with this */
} fix_rule;

static const fix_rule rules[] = {{"did you mean `", "`?", REPLACE, NULL, NULL},
                                 {"add `use ", "`", ADD_USE, NULL, NULL},
                                 {"call it: `", "`", REPLACE, NULL, NULL},
                                 {"has one: write `", "`", REPLACE, NULL, NULL},
                                 {"write `emit ", "(...)`", PREFIX, "emit ", NULL},
                                 {"write `send ", "(...)`", PREFIX, "send ", "`"},
                                 {"write `fire ", "(...)`", PREFIX, "fire ", NULL},
                                 {"write `spawn ", "(...)`", PREFIX, "spawn ", NULL},
                                 {"write `", "` to compare", REPLACE, NULL, NULL},
                                 {"write `not", "`", REPLACE, "not ", "there is no `!`"},
                                 {"write `+= 1", "`", REPLACE, " += 1", "there is no `++`"},
                                 {"write `-= 1", "`", REPLACE, " -= 1", "there is no `--`"},
                                 {"write `", "`", REPLACE, NULL, "there is no `"},
                                 {"write `", "`", REPLACE, NULL, "unexpected `"},
                                 {"write `", "`", REPLACE, NULL, "expected a call of an act"},
                                 {"write `else if", "`", REPLACE, "else if", NULL},
                                 {"write `fn", "`, or `act`", REPLACE, "fn", NULL},
                                 {"write `wait", "`, with", REPLACE, "wait", NULL},
                                 {"inside a function, write `", "`", REPLACE, NULL, NULL},
                                 {"outside a function, write `", "`", REPLACE, NULL, NULL},
                                 {"write a 0 before the point", ":", PREFIX, "0", NULL},
                                 {"give it a unit", ":", SUFFIX, "deg", NULL},
                                 {"type a plain `", "`", REPLACE, NULL, NULL},
                                 {"type an ordinary space", " in", REPLACE, " ", NULL},
                                 {"delete it", "", REPLACE, "", NULL}};

json_t *bk_edit_to_use(const char *text, const char *library) {
    /* Below the last `use`; or else below the comment that the file starts with, if a blank line
     * shows that it is not about the first declaration. */
    const char *place = text, *line = text;
    while (!strncmp(line, "//", 2) && strchr(line, '\n')) line = strchr(line, '\n') + 1;
    if (line > text && *line == '\n') place = line + 1;
    bool has_uses = false;
    for (line = text; strchr(line, '\n'); line = strchr(line, '\n') + 1) {
        if (strncmp(line, "use ", 4) != 0) continue;
        place = strchr(line, '\n') + 1;
        has_uses = true;
    }
    char added[LONGEST_WORDS];
    snprintf(added, sizeof added, "use %s\n%s", library, has_uses ? "" : "\n");
    uint32_t offset = (uint32_t)(place - text);
    return bk_json_edit(&(bk_ruler){.text = text}, offset, offset, added);
}

/* The end of the word, number or sign that an error points at. */
static uint32_t token_end(const char *text, uint32_t start, bool with_dots) {
    const char *end = text + start;
    while (bk_is_word_byte(*end) || (with_dots && *end == '.') ||
           (end > text + start && *end & 0x80))
        end++;
    if (end > text + start || !*end) return (uint32_t)(end - text);
    if (*end & 0x80) {
        bk_next_character(&end);
        return (uint32_t)(end - text);
    }
    while (*end == text[start]) end++;
    return (uint32_t)(end - text);
}

static json_t *edit_for(const char *text, const bk_diagnostic *record, action what,
                        const char *words, bk_buffer *title) {
    uint32_t start = bk_offset_of(text, record->start);
    bool is_number = bk_is_digit(text[start]);
    uint32_t end = token_end(text, start, is_number || record->code == BK_E_BAD_USE);
    /* A misspelt name may itself start with a letter of another alphabet. */
    while (record->code != BK_E_SYNTAX && bk_is_name_byte(text[end])) end++;
    bk_ruler ruler = {.text = text};
    switch (what) {
    case ADD_USE: bk_buffer_print(title, "Add `use %s`", words); return bk_edit_to_use(text, words);
    case PREFIX:
        bk_buffer_print(title, "Put `%s` before it", words);
        return bk_json_edit(&ruler, start, start, words);
    case SUFFIX:
        bk_buffer_print(title, "Add `%s`", words);
        return is_number && end == bk_offset_of(text, record->end)
                   ? bk_json_edit(&ruler, end, end, words)
                   : NULL;
    default:
        if (*words)
            bk_buffer_print(title, "Change it to `%s`", words);
        else
            bk_buffer_print(title, "Delete it");
        return bk_json_edit(&ruler, start, end, words);
    }
}

/* The edit that a record's hint asks for, or NULL. */
static json_t *find_fix(const char *text, const bk_diagnostic *record, bk_buffer *title) {
    for (const fix_rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++) {
        const char *start = strstr(record->hint, rule->before);
        const char *end = start ? strstr(start += strlen(rule->before), rule->after) : NULL;
        if (!end ||
            (rule->message && strncmp(record->message, rule->message, strlen(rule->message)) != 0))
            continue;
        char words[LONGEST_WORDS];
        snprintf(words, sizeof words, "%.*s", (int)(end - start), start);
        return edit_for(text, record, rule->action, rule->instead ? rule->instead : words, title);
    }
    return NULL;
}

static bool touches(const bk_request *request, const json_t *diagnostic) {
    const json_t *asked = json_object_get(request->params, "range");
    const json_t *range = json_object_get(diagnostic, "range");
    json_int_t lines[3];
    const json_t *const positions[] = {json_object_get(asked, "start"),
                                       json_object_get(range, "start"),
                                       json_object_get(asked, "end")};
    for (int i = 0; i < 3; i++)
        lines[i] = json_integer_value(json_object_get(positions[i], "line"));
    return lines[0] <= lines[1] && lines[1] <= lines[2];
}

static void add_fix(const bk_request *request, json_t *actions, const bk_diagnostic *record) {
    json_t *map = json_object();
    json_t *diagnostic =
        bk_add_diagnostic(request->server, map, request->analysis->program, record);
    bk_buffer title = {0};
    json_t *edit = touches(request, diagnostic) ? find_fix(request->text, record, &title) : NULL;
    if (edit)
        json_array_append_new(actions, json_pack("{ss ss sb s[O] s{s{s[o]}}}", "title",
                                                 bk_buffer_text(&title), "kind", "quickfix",
                                                 "isPreferred", true, "diagnostics", diagnostic,
                                                 "edit", "changes", request->document->uri, edit));
    bk_buffer_free(&title);
    json_decref(map);
}

json_t *bk_code_actions(bk_request *request) {
    const bk_sources *sources = &request->analysis->program->sources;
    json_t *actions = json_array();
    for (uint32_t i = 0; i < sources->record_count && !request->document->library; i++) {
        const bk_diagnostic *record = &sources->records[i];
        if (record->hint && record->start.file == request->file) add_fix(request, actions, record);
    }
    const json_t *shown = json_object_get(request->server->published, request->document->uri);
    for (size_t i = 0; i < json_array_size(shown); i++) {
        json_t *diagnostic = json_array_get(shown, i), *commands = json_array();
        if (touches(request, diagnostic)) bk_add_replay_commands(commands, diagnostic);
        for (size_t k = 0; k < json_array_size(commands); k++) {
            json_t *command = json_array_get(commands, k);
            json_array_append_new(actions,
                                  json_pack("{sO ss s[O] sO}", "title",
                                            json_object_get(command, "title"), "kind", "quickfix",
                                            "diagnostics", diagnostic, "command", command));
        }
        json_decref(commands);
    }
    return actions;
}
