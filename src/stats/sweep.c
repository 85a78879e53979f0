#include "stats/sweep.h"

#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

#include <string.h>

bk_sweep_row *bk_add_sweep_row(bk_sweep *sweep, const char *label, bk_problem *problem) {
    if (sweep->count == BK_MOST_SWEEP_ROWS) {
        bk_fail(problem, "a sweep can have at most %d rows", BK_MOST_SWEEP_ROWS);
        return NULL;
    }
    char *copy = bk_copy_text(label, strlen(label));
    if (!copy ||
        !bk_reserve(&sweep->rows, &sweep->capacity, sweep->count + 1, sizeof *sweep->rows)) {
        free(copy);
        bk_fail(problem, "out of memory");
        return NULL;
    }
    sweep->rows[sweep->count] = (bk_sweep_row){.label = copy};
    return &sweep->rows[sweep->count++];
}

static bool add_set(bk_sweep_row *row, const char *set, bk_problem *problem) {
    size_t name = strcspn(set, "=");
    for (uint32_t i = 0; i < row->set_count; i++)
        if (strncmp(row->sets[i], set, name + 1) == 0)
            return bk_fail(problem, "`%.*s` is swept twice", (int)name, set);
    char *copy = bk_copy_text(set, strlen(set));
    if (!copy ||
        !bk_reserve(&row->sets, &row->set_capacity, row->set_count + 1, sizeof *row->sets)) {
        free(copy);
        return bk_fail(problem, "out of memory");
    }
    row->sets[row->set_count++] = copy;
    return true;
}

bool bk_add_sweep_set(bk_sweep_row *row, const bk_program *program, bk_id variable,
                      const char *value, bk_problem *problem) {
    const char *name = bk_symbol_name(program, variable);
    const bk_type *type = bk_symbol_type(program, variable);
    int32_t *words = calloc(type->words + 1, sizeof *words);
    if (!words) return bk_fail(problem, "out of memory");
    bool ok = bk_parse_value(program, type, value, words, problem) ||
              bk_fail(problem, "cannot set `%s` (%s) to `%s`: %s", name, type->name, value,
                      problem->text);
    if (ok) {
        bk_buffer set = {0};
        bk_buffer_print(&set, "%s=", name);
        bk_add_value(&set, (bk_typed_value){program, NULL, type, words});
        ok = set.failed ? bk_fail(problem, "out of memory") : add_set(row, set.text, problem);
        bk_buffer_free(&set);
    }
    free(words);
    return ok;
}

bool bk_label_by_sets(bk_sweep_row *row, bk_problem *problem) {
    bk_buffer label = {0};
    for (uint32_t i = 0; i < row->set_count; i++)
        bk_buffer_print(&label, "%s%s", i ? " " : "", row->sets[i]);
    free(row->label);
    row->label = label.text;
    return !label.failed || bk_fail(problem, "out of memory");
}

static bool add_pair(bk_sweep *pairs, const bk_sweep_row *a, const bk_sweep_row *b,
                     bk_problem *problem) {
    bk_buffer label = {0};
    bk_buffer_print(&label, "%s%s%s", a->label, *a->label ? " " : "", b->label);
    bk_sweep_row *row =
        label.failed ? NULL : bk_add_sweep_row(pairs, bk_buffer_text(&label), problem);
    if (label.failed) bk_fail(problem, "out of memory");
    bk_buffer_free(&label);
    bool ok = row != NULL;
    for (uint32_t i = 0; ok && i < a->set_count + b->set_count; i++)
        ok = add_set(row, i < a->set_count ? a->sets[i] : b->sets[i - a->set_count], problem);
    return ok;
}

bool bk_cross_sweeps(bk_sweep *sweep, bk_sweep *more, bk_problem *problem) {
    char no_label[] = "";
    const bk_sweep_row blank = {.label = no_label};
    bk_sweep pairs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < (sweep->count ? sweep->count : 1); i++)
        for (size_t k = 0; ok && k < more->count; k++)
            ok = add_pair(&pairs, sweep->count ? &sweep->rows[i] : &blank, &more->rows[k], problem);
    bk_free_sweep(more);
    bk_free_sweep(ok ? sweep : &pairs);
    if (ok) *sweep = pairs;
    return ok;
}

/* Up to the first comma that is in no brackets or quotes. */
static size_t length_of_value(const char *text) {
    size_t length = 0;
    int depth = 0;
    for (bool quoted = false; text[length] && (quoted || depth > 0 || text[length] != ',');
         length++) {
        char c = text[length];
        if (quoted && c == '\\' && text[length + 1]) length++;
        if (c == '"') quoted = !quoted;
        if (!quoted) depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    }
    return length;
}

static bool add_listed_value(bk_sweep *values, const bk_program *program, bk_id variable,
                             const char *text, size_t length, bk_problem *problem) {
    char *value = bk_copy_text(text, length);
    if (!value) return bk_fail(problem, "out of memory");
    bk_sweep_row *row = bk_add_sweep_row(values, "", problem);
    bool ok = row && bk_add_sweep_set(row, program, variable, value, problem);
    free(value);
    return ok && bk_label_by_sets(row, problem);
}

bool bk_sweep_list(bk_sweep *sweep, const bk_program *program, const char *list,
                   bk_problem *problem) {
    const char *at = strchr(list, '=');
    if (!at) return bk_fail(problem, "expected NAME=A,B,C, found `%s`", list);
    char *name = bk_copy_text(list, strcspn(list, " ="));
    if (!name) return bk_fail(problem, "out of memory");
    bk_id variable = bk_find_symbol(program, BK_VARIABLE, BK_SETTABLE, "param", name, problem);
    free(name);
    bk_sweep values = {0};
    bool ok = variable != BK_NO_ID;
    for (size_t length; ok && *at; at += length) {
        length = length_of_value(++at);
        ok = add_listed_value(&values, program, variable, at, length, problem);
    }
    if (ok) return bk_cross_sweeps(sweep, &values, problem);
    bk_free_sweep(&values);
    return false;
}

void bk_free_sweep(bk_sweep *sweep) {
    for (size_t i = 0; i < sweep->count; i++) {
        for (uint32_t k = 0; k < sweep->rows[i].set_count; k++) free(sweep->rows[i].sets[k]);
        free(sweep->rows[i].sets);
        free(sweep->rows[i].label);
    }
    free(sweep->rows);
    *sweep = (bk_sweep){0};
}
