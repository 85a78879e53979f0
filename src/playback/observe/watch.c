#include "playback/observe/watch.h"

#include "playback/values/symbols.h"

#include <stdlib.h>
#include <string.h>

/* Takes a leading actor kind into `watch->kind`, and returns the rest. */
static const char *take_kind(bk_watch *watch, const char *name) {
    for (bk_id id = 1; id < bk_symbol_count(watch->program); id++) {
        const char *kind = bk_symbol_name(watch->program, id);
        if (bk_symbol_at(watch->program, id)->kind != BK_ACTOR_KIND ||
            strncmp(name, kind, strlen(kind)) != 0 || name[strlen(kind)] != '.')
            continue;
        watch->kind = id;
        return name + strlen(kind) + 1;
    }
    return name;
}

static bool belongs_to_actors(const bk_symbol *symbol) {
    bk_space space = BK_SPACE_OF(symbol->value);
    return space == BK_SPACE_SELF || space == BK_SPACE_LOOK_SELF;
}

static bool find_variable(bk_watch *watch, const char *name, bk_problem *problem) {
    const bk_program *program = watch->program;
    const char *own = take_kind(watch, name);
    watch->part = own + strcspn(own, ".[");
    char *whole = bk_copy_text(name, (size_t)(watch->part - name));
    if (!whole) return bk_fail(problem, "out of memory");
    watch->variable = bk_find_symbol(program, BK_VARIABLE, 0, "variable", whole, problem);
    /* What every actor has, such as `pos`, has no owner to be named by. */
    for (bk_id id = 1; watch->variable == BK_NO_ID && id < bk_symbol_count(program); id++) {
        const bk_symbol *symbol = bk_symbol_at(program, id);
        if (symbol->kind == BK_VARIABLE && belongs_to_actors(symbol) &&
            bk_has_full_name(program, id, whole + (own - name)))
            watch->variable = id;
    }
    free(whole);
    return watch->variable != BK_NO_ID;
}

static bool is_named(const char *name, const char *text, size_t length) {
    return strncmp(name, text, length) == 0 && name[length] == '\0';
}

static bool take_field(bk_watch *watch, const char *name, size_t length) {
    for (uint32_t i = 0; i < watch->type->field_count; i++) {
        const bk_field *field = &watch->type->fields[i];
        if (!is_named(field->name, name, length)) continue;
        watch->offset += field->offset;
        watch->type = field->type;
        return true;
    }
    return false;
}

static bool take_element(bk_watch *watch, const char *text, size_t length) {
    const bk_type *array = watch->type;
    if (array->kind != BK_TYPE_ARRAY || length < 2 || text[--length] != ']') return false;
    unsigned long index =
        strspn(text, "0123456789") == length ? strtoul(text, NULL, 10) : array->length;
    for (uint32_t i = 0; array->index && i < array->index->case_count; i++)
        if (is_named(array->index->cases[i].name, text, length)) index = i;
    if (index >= array->length) return false;
    watch->offset += (uint32_t)index * array->element->words;
    watch->type = array->element;
    return true;
}

bool bk_watch_open(bk_watch *watch, const bk_program *program, const char *name,
                   bk_problem *problem) {
    *watch = (bk_watch){.program = program};
    if (!find_variable(watch, name, problem)) return false;
    const bk_symbol *symbol = bk_symbol_at(program, watch->variable);
    watch->per_actor = belongs_to_actors(symbol);
    if (watch->kind == BK_NO_ID) watch->kind = symbol->owner;
    watch->type = bk_symbol_type(program, watch->variable);
    for (const char *part = watch->part; *part;) {
        size_t length = strcspn(part + 1, ".[");
        if (!(*part == '.' ? take_field : take_element)(watch, part + 1, length))
            return bk_fail(problem, "cannot watch `%s`: a %s has no `%.*s`", name,
                           watch->type->name, (int)length + 1, part);
        part += length + 1;
    }
    watch->words = calloc(symbol->words + 1, sizeof *watch->words);
    return watch->words || bk_fail(problem, "out of memory");
}

void bk_watch_close(bk_watch *watch) {
    free(watch->words);
    free(watch->rows);
    free(watch->new_rows);
    *watch = (bk_watch){0};
}

/* The search starts at `guess`, as actors mostly keep their places. */
static bool was_seen(const bk_watch *watch, const int32_t *row, size_t guess) {
    size_t width = watch->type->words + 1;
    for (size_t i = 0; i < watch->row_count; i++) {
        const int32_t *old = watch->rows + (guess + i) % watch->row_count * width;
        if (old[0] == row[0]) return memcmp(old, row, width * sizeof *row) == 0;
    }
    return false;
}

static bool tell(const bk_watch *watch, bk_id kind, const int32_t *row, bk_watcher *watcher,
                 void *context) {
    bk_buffer name = {0};
    if (watch->per_actor)
        bk_buffer_print(&name, "%s#%d.", bk_symbol_name(watch->program, kind), row[0]);
    bk_buffer_print(&name, "%s%s", bk_symbol_name(watch->program, watch->variable), watch->part);
    bool ok = !name.failed;
    if (ok)
        watcher(context, name.text, (bk_typed_value){watch->program, NULL, watch->type, row + 1});
    bk_buffer_free(&name);
    return ok;
}

static void keep_new_rows(bk_watch *watch, size_t count) {
    bk_watch old = *watch;
    watch->rows = old.new_rows;
    watch->capacity = old.new_capacity;
    watch->new_rows = old.rows;
    watch->new_capacity = old.capacity;
    watch->row_count = count;
}

bool bk_watch_look(bk_watch *watch, const bk_fight *fight, bk_watcher *watcher, void *context) {
    size_t width = watch->type->words + 1, count = 0;
    uint32_t words = bk_symbol_at(watch->program, watch->variable)->words;
    bk_actor actor = BK_NO_ACTOR;
    do {
        if (watch->per_actor && !(actor = bk_next_actor(fight, watch->kind, actor))) break;
        if (bk_get(fight, actor, watch->variable, watch->words, words) != BK_OK) continue;
        if (!bk_reserve(&watch->new_rows, &watch->new_capacity, (count + 1) * width,
                        sizeof(int32_t)))
            return false;
        int32_t *row = watch->new_rows + count * width;
        row[0] = (int32_t)bk_actor_number(fight, actor);
        memcpy(row + 1, watch->words + watch->offset, (width - 1) * sizeof *row);
        bk_actors_to_numbers(fight, watch->type, row + 1);
        if (!was_seen(watch, row, count++) &&
            !tell(watch, bk_actor_kind(fight, actor), row, watcher, context))
            return false;
    } while (watch->per_actor);
    keep_new_rows(watch, count);
    return true;
}
