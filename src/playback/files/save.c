#include "playback/files/save.h"

#include "base/atomic_file.h"
#include "base/characters.h"
#include "base/file_place.h"
#include "base/text_file.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 64 << 20 };

typedef struct entry {
    bk_id id;
    char *name; /* with its actor's, if it has one */
    int32_t *words;
    bool listed; /* the file has a line for it */
} entry;

/* One pass over a file. It gathers the values, or, given a fight, makes the text that replaces it.
 */
typedef struct save {
    const bk_program *program;
    const bk_fight *fight;
    bk_problem *problem;
    entry *entries; /* one for each saved variable */
    uint32_t count;
    const entry **by_name;
    bool begun, ended;
    bk_buffer text;
} save;

static const char blanks[] = " \t";

static const char *skip_blanks(const char *at) {
    return at + strspn(at, blanks);
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const entry *const *)a)->name, (*(const entry *const *)b)->name);
}

static bool list_variables(save *s) {
    if (!s->program->symbol_types)
        return bk_fail(s->problem, "an image has no types, so a save needs the script");
    s->entries = calloc(bk_symbol_count(s->program), sizeof *s->entries);
    s->by_name = (const entry **)calloc(bk_symbol_count(s->program), sizeof *s->by_name);
    if (!s->entries || !s->by_name) return bk_fail(s->problem, "out of memory");
    for (bk_id id = 1; id < bk_symbol_count(s->program); id++) {
        const bk_symbol *symbol = bk_symbol_at(s->program, id);
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & BK_IS_SAVED)) continue;
        int32_t *words = calloc(symbol->words + 1, sizeof *words);
        bk_buffer name = {0};
        bk_add_full_name(&name, s->program, id);
        s->by_name[s->count] = &s->entries[s->count];
        s->entries[s->count++] = (entry){.id = id, .name = name.text, .words = words};
        if (!words || name.failed) return bk_fail(s->problem, "out of memory");
    }
    qsort((void *)s->by_name, s->count, sizeof *s->by_name, compare_names);
    return true;
}

static void free_save(save *s) {
    for (uint32_t i = 0; i < s->count; i++) {
        free(s->entries[i].words);
        free(s->entries[i].name);
    }
    free(s->entries);
    free((void *)s->by_name);
    bk_buffer_free(&s->text);
}

/* ---- Writing ---- */

static void add_variable(save *s, const entry *variable) {
    const bk_type *type = bk_symbol_type(s->program, variable->id);
    bk_get(s->fight, BK_NO_ACTOR, variable->id, variable->words, type->words);
    bk_buffer_print(&s->text, "%s = ", variable->name);
    bk_add_value(&s->text, (bk_typed_value){s->program, s->fight, type, variable->words});
}

static void add_unlisted(save *s) {
    for (uint32_t i = 0; s->fight && i < s->count; i++) {
        if (s->entries[i].listed) continue;
        add_variable(s, &s->entries[i]);
        bk_buffer_add(&s->text, "\n");
    }
}

/* ---- Reading ---- */

static bool take_word(const char **at, const char *word) {
    size_t length = strcspn(*at, blanks);
    if (length != strlen(word) || memcmp(*at, word, length) != 0) return false;
    *at = skip_blanks(*at + length);
    return true;
}

static bool read_version(save *s, const char *at) {
    if (!take_word(&at, "bosskit") || !take_word(&at, "save"))
        return bk_fail(s->problem, "this is not a save, which starts with `bosskit save 1`");
    unsigned long version = strtoul(at, NULL, 10);
    if (version == 0 || at[strspn(at, "0123456789")] != '\0')
        return bk_fail_expecting(s->problem, "a version", at);
    s->begun = true;
    return version <= BK_SAVE_VERSION ||
           bk_fail(s->problem, "the save is of version %.20s, newer than this bosskit's %d", at,
                   BK_SAVE_VERSION);
}

static entry *find_entry(const save *s, const char *name, size_t length) {
    for (uint32_t low = 0, high = s->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const char *known = s->by_name[middle]->name;
        int order = strncmp(known, name, length);
        if (order == 0 && !known[length]) return &s->entries[s->by_name[middle] - s->entries];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* An unknown name is kept, so one that merely looks like a known one must not pass for a name. */
static size_t name_length(const char *name) {
    const char *end = name;
    for (const char *next = name; *next; end = next) {
        char meant;
        uint32_t c = bk_next_character(&next);
        bool plain =
            c == '_' || c == '.' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
        if (!plain && (c < 0x80 || bk_describe_lookalike(c, &meant))) break;
    }
    return (size_t)(end - name);
}

static bool read_variable(save *s, const char *line, const entry **known) {
    size_t length = name_length(line);
    const char *equals = skip_blanks(line + length);
    if (length == 0 || *equals != '=' || !equals[1])
        return bk_fail_expecting(s->problem, "NAME = VALUE", line);
    entry *variable = find_entry(s, line, length);
    *known = variable;
    if (!variable) return true;

    const char *name = variable->name;
    const bk_type *type = bk_symbol_type(s->program, variable->id);
    if (variable->listed) return bk_fail(s->problem, "`%s` is given twice", name);
    variable->listed = true;
    return bk_parse_value(s->program, type, skip_blanks(equals + 1), variable->words, s->problem) ||
           bk_fail(s->problem, "cannot read `%s` (%s): %s", name, type->name, s->problem->text);
}

/* `line` is trimmed, and has no comment. */
static bool read_statement(save *s, const char *line, const entry **known) {
    if (!*line) return true;
    if (!s->begun) return read_version(s, line);
    if (s->ended) return bk_fail(s->problem, "there is more after the save's `end` line");
    if (strcmp(line, "end") != 0) return read_variable(s, line, known);
    s->ended = true;
    add_unlisted(s);
    return true;
}

/* How much of a line comes before its comment and its last blanks. */
static size_t statement_length(const char *line) {
    size_t length = 0;
    for (bool quoted = false; line[length]; length++) {
        if (!quoted && strncmp(line + length, "//", 2) == 0) break;
        if (line[length] == '"') quoted = !quoted;
        if (line[length] == '\\' && line[length + 1]) length++;
    }
    while (length > 0 && strchr(blanks, line[length - 1])) length--;
    return length;
}

static bool read_line(save *s, char *line) {
    char *rest = line + statement_length(line);
    char first_of_rest = *rest;
    const entry *known = NULL;
    *rest = '\0';
    if (!read_statement(s, skip_blanks(line), &known)) return false;
    *rest = first_of_rest;
    if (!s->fight) return true;
    if (known) add_variable(s, known);
    bk_buffer_print(&s->text, "%s\n", known ? rest : line);
    return true;
}

static bool read_lines(save *s, const char *path, char *text) {
    for (size_t number = 1; *text; number++) {
        char *line = text;
        text += strcspn(text, "\n");
        if (*text) *text++ = '\0';
        if (!read_line(s, line))
            return bk_fail(s->problem, "%s:%zu: %s", path, number, s->problem->text);
    }
    return s->ended || bk_fail(s->problem, "%s: %s", path,
                               s->begun ? "the save is cut short: it has no `end` line"
                                        : "this is not a save: the file is empty");
}

static bool read_text(save *s, const char *path, const bk_buffer *text) {
    char *copy = text->failed ? NULL : bk_copy_text(bk_buffer_text(text), text->length);
    bool ok = copy ? read_lines(s, path, copy) : bk_fail(s->problem, "out of memory");
    free(copy);
    return ok;
}

static bool is_absent(const char *path) {
    struct stat about;
    return stat(path, &about) != 0 && errno == ENOENT;
}

/* Replaces `text` with the file's, or with that of a save of nothing if there is no file. */
static bool load_text(const char *path, bk_buffer *text, bk_problem *problem) {
    bk_buffer_clear(text);
    if (is_absent(path)) {
        bk_buffer_print(text, "bosskit save %d\nend\n", BK_SAVE_VERSION);
        return true;
    }
    bk_text_file file;
    if (!bk_read_text(&file, path, MOST_BYTES))
        return bk_fail(problem, "cannot read the save %s: %s", path, file.problem);
    bk_buffer_add(text, file.text);
    free(file.text);
    return file.invalid_line == 0 ||
           bk_fail(problem, "%s:%u: the save has bytes that are not UTF-8", path,
                   file.invalid_line);
}

/* A mistyped folder is better found before the game than after it. */
static bool can_create(const char *path, bk_problem *problem) {
    bk_output output = {0};
    bool opened = bk_output_open_update(&output, path, problem);
    bk_output_discard(&output);
    return opened;
}

bool bk_restore_save(bk_fight *fight, const bk_program *program, const char *path, bk_buffer *seen,
                     bk_problem *problem) {
    save s = {.program = program, .problem = problem};
    bk_buffer own_text = {0}, *text = seen ? seen : &own_text;
    bool ok = list_variables(&s) && (!is_absent(path) || can_create(path, problem)) &&
              load_text(path, text, problem) && read_text(&s, path, text);
    bk_buffer_free(&own_text);
    for (uint32_t i = 0; ok && i < s.count; i++) {
        const entry *variable = &s.entries[i];
        if (!variable->listed) continue;
        const bk_type *type = bk_symbol_type(program, variable->id);
        bk_actors_to_handles(fight, type, variable->words);
        bk_status status = bk_set(fight, BK_NO_ACTOR, variable->id, variable->words, type->words);
        ok = status == BK_OK ||
             bk_fail(problem, "cannot use the save %s: %s", path, bk_status_text(status));
    }
    free_save(&s);
    return ok;
}

/* Sets `*changed` if two texts of a save differ in any of the program's variables. */
static bool compare_texts(const bk_program *program, const char *path, const bk_buffer *before,
                          const bk_buffer *now, bool *changed, bk_problem *problem) {
    if (strcmp(bk_buffer_text(before), bk_buffer_text(now)) == 0) return true;
    save a = {.program = program, .problem = problem}, b = a;
    bool ok = list_variables(&a) && list_variables(&b) && read_text(&a, path, before) &&
              read_text(&b, path, now);
    for (uint32_t i = 0; ok && i < a.count; i++) {
        size_t size = bk_symbol_at(program, a.entries[i].id)->words * sizeof(int32_t);
        *changed |=
            b.entries[i].listed &&
            (!a.entries[i].listed || memcmp(a.entries[i].words, b.entries[i].words, size) != 0);
    }
    free_save(&a);
    free_save(&b);
    return ok;
}

/* Two runs' values are never mixed, since no play of the game may lead to the mixture. */
static bool set_aside(const save *s, const char *path) {
    bk_buffer aside = {0};
    bk_buffer_print(&aside, "%s.conflict-%ld", path, (long)getpid());
    if (aside.failed)
        bk_fail(s->problem, "out of memory");
    else if (bk_update_file(aside.text, s->text.text, s->text.length, s->problem))
        bk_fail(s->problem,
                "something else changed the save %s during this run, so it is left as it is; this "
                "run's save is %s",
                path, aside.text);
    bk_buffer_free(&aside);
    return false;
}

bool bk_store_save(const bk_fight *fight, const bk_program *program, const char *path,
                   bk_buffer *seen, bk_problem *problem) {
    save s = {.program = program, .fight = fight, .problem = problem};
    bk_buffer now = {0};
    bool changed = false;
    int lock = bk_lock_folder_of(path);
    bool ok =
        list_variables(&s) && load_text(path, &now, problem) && read_text(&s, path, &now) &&
        (!s.text.failed || bk_fail(problem, "out of memory")) &&
        (!seen || compare_texts(program, path, seen, &now, &changed, problem)) &&
        (changed ? set_aside(&s, path) : bk_update_file(path, s.text.text, s.text.length, problem));
    bk_unlock_folder(lock);
    if (ok && seen) {
        bk_buffer_free(seen);
        *seen = s.text;
        s.text = (bk_buffer){0};
    }
    bk_buffer_free(&now);
    free_save(&s);
    return ok;
}
