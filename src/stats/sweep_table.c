/* A sweep from a CSV file. libcsv splits it into cells; the script's params say which row is the
 * header, and so which separator the file has.
 */
#include "stats/sweep.h"

#include "playback/values/symbols.h"
#include "stats/cell.h"

#include <csv.h>
#include <string.h>

typedef struct table {
    const bk_program *program;
    const char *path;
    char separator;
    bk_problem *problem;
    bool failed;

    /* The row in hand: tidy cells, each ended by a zero. */
    bk_buffer cells;
    size_t starts[BK_MOST_SWEEP_COLUMNS];
    uint32_t cell_count;
    uint32_t line; /* on which it ends */

    bool only_header;            /* just find it */
    uint32_t header_line, named; /* the row that names the most params, and how many */
    bk_id columns[BK_MOST_SWEEP_COLUMNS];
    uint32_t column_count; /* up to the header's last cell with text in it */
    int32_t label_column;
    bk_sweep rows;
    bk_buffer *warnings;
} table;

static const char *cell_at(const table *t, uint32_t column) {
    return column < t->cell_count ? t->cells.text + t->starts[column] : "";
}

/* Puts the place before the problem's text. */
static void fail_here(table *t) {
    t->failed = true;
    bk_fail(t->problem, "%s:%u: %s", t->path, t->line, t->problem->text);
}

static bool is_settable(const bk_program *program, bk_id id) {
    const bk_symbol *symbol = bk_symbol_at(program, id);
    return symbol->kind == BK_VARIABLE && symbol->flags & BK_SETTABLE && symbol->owner == BK_NO_ID;
}

static bk_id param_named(const bk_program *program, const char *cell) {
    bk_id found = BK_NO_ID;
    for (bk_id id = 1; *cell && id < bk_symbol_count(program); id++) {
        if (!is_settable(program, id)) continue;
        if (strcmp(cell, bk_symbol_name(program, id)) == 0) return id;
        if (bk_cell_spells(cell, bk_symbol_name(program, id))) found = id;
    }
    return found;
}

static uint32_t count_named_params(const table *t) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < t->cell_count; i++)
        count += param_named(t->program, cell_at(t, i)) != BK_NO_ID;
    return count;
}

/* ---- The header ---- */

static bool has_column(const table *t, bk_id param, uint32_t before) {
    for (uint32_t i = 0; i < before; i++)
        if (t->columns[i] == param) return true;
    return false;
}

/* A misspelt param would leave every row at its default, so that is an error and not a warning. */
static void explain_other_column(table *t, uint32_t column) {
    const char *name = cell_at(t, column);
    bk_suggestion suggestion = {.wanted = name};
    for (bk_id id = 1; id < bk_symbol_count(t->program); id++)
        if (is_settable(t->program, id) && !has_column(t, id, t->column_count))
            bk_suggest(&suggestion, bk_symbol_name(t->program, id));
    if ((int32_t)column == t->label_column && (!suggestion.best || bk_cell_spells(name, "name")))
        return;
    if (suggestion.best) {
        bk_fail(t->problem, "there is no param named `%s`; did you mean `%s`?", name,
                suggestion.best);
        fail_here(t);
    } else if (*name) {
        bk_buffer_print(t->warnings,
                        "%s:%u: warning: the column `%s` is no param, and is left out\n", t->path,
                        t->line, name);
    }
}

static void read_header(table *t) {
    t->label_column = -1;
    for (uint32_t i = 0; !t->failed && i < t->cell_count; i++) {
        const char *name = cell_at(t, i);
        t->columns[i] = param_named(t->program, name);
        if (*name) t->column_count = i + 1;
        if (t->columns[i] && has_column(t, t->columns[i], i)) {
            bk_fail(t->problem, "two columns are named `%s`", name);
            fail_here(t);
        }
        bool beats_label = t->label_column < 0 || bk_cell_spells(name, "name") ||
                           (*name && !*cell_at(t, (uint32_t)t->label_column));
        if (!t->columns[i] && beats_label) t->label_column = (int32_t)i;
    }
    if (t->label_column >= (int32_t)t->column_count) t->label_column = -1;
    for (uint32_t i = 0; !t->failed && i < t->column_count; i++)
        if (!t->columns[i]) explain_other_column(t, i);
}

/* ---- The rows ---- */

static bool add_cell(table *t, bk_sweep_row *row, uint32_t column) {
    const bk_type *type = bk_symbol_type(t->program, t->columns[column]);
    if (type->kind != BK_TYPE_TEXT && bk_is_formula_error(cell_at(t, column)))
        return bk_fail(t->problem,
                       "`%s` is `%s`, a spreadsheet's error; mend that cell and save again",
                       bk_symbol_name(t->program, t->columns[column]), cell_at(t, column));
    bk_buffer value = {0};
    bool ok = bk_add_cell_value(&value, cell_at(t, column), type, t->separator, t->problem) &&
              (!value.failed || bk_fail(t->problem, "out of memory")) &&
              bk_add_sweep_set(row, t->program, t->columns[column], value.text, t->problem);
    bk_buffer_free(&value);
    return ok;
}

/* As where one table was pasted under another. A label that spells a param is not enough. */
static bool repeats_header(const table *t) {
    for (uint32_t i = 0; i < t->column_count; i++)
        if (t->columns[i] &&
            !bk_cell_spells(cell_at(t, i), bk_symbol_name(t->program, t->columns[i])))
            return false;
    return true;
}

static bool read_row(table *t) {
    const char *label = t->label_column < 0 ? "" : cell_at(t, (uint32_t)t->label_column);
    bool has_value = false;
    for (uint32_t i = 0; i < t->cell_count; i++) {
        if (!*cell_at(t, i)) continue;
        if (i >= t->column_count)
            return bk_fail(t->problem,
                           "`%s` is in no column; put quotes round a cell that has a `%c`",
                           cell_at(t, i), t->separator);
        has_value |= t->columns[i] != BK_NO_ID;
    }
    bool is_total = bk_cell_spells(label, "total") || bk_cell_spells(label, "totals") ||
                    bk_cell_spells(label, "sum") || bk_cell_spells(label, "grand_total");
    if (is_total || (!has_value && *label))
        bk_buffer_print(t->warnings, "%s:%u: warning: the row `%s` %s, and is left out\n", t->path,
                        t->line, label, is_total ? "looks like a total" : "sets nothing");
    if (!has_value || is_total || repeats_header(t)) return true;
    bk_sweep_row *row = bk_add_sweep_row(&t->rows, label, t->problem);
    bool ok = row != NULL;
    for (uint32_t i = 0; ok && i < t->column_count; i++)
        if (t->columns[i] && *cell_at(t, i)) ok = add_cell(t, row, i);
    return ok && (*label || bk_label_by_sets(row, t->problem));
}

static void on_cell(void *text, size_t length, void *context) {
    table *t = context;
    if (t->failed || (t->cell_count == BK_MOST_SWEEP_COLUMNS && length == 0)) return;
    if (t->cell_count == BK_MOST_SWEEP_COLUMNS) {
        bk_fail(t->problem, "a table can have at most %d columns", BK_MOST_SWEEP_COLUMNS);
        fail_here(t);
        return;
    }
    t->starts[t->cell_count++] = t->cells.length;
    if (length > 0) bk_add_tidy_cell(&t->cells, text);
    bk_buffer_add_bytes(&t->cells, "", 1);
    if (t->cells.failed) t->failed = !bk_fail(t->problem, "out of memory");
}

static void on_row(int ender, void *context) {
    (void)ender;
    table *t = context;
    if (t->failed) return;
    if (t->only_header) {
        uint32_t named = count_named_params(t);
        if (named > t->named) {
            t->header_line = t->line;
            t->named = named;
        }
    } else if (t->line == t->header_line) {
        read_header(t);
    } else if (t->line > t->header_line && !read_row(t)) {
        fail_here(t);
    }
    t->cell_count = 0;
    bk_buffer_clear(&t->cells);
}

/* Only spaces may be trimmed, since a tab may be the separator. */
static int is_space(unsigned char c) {
    return c == ' ';
}

/* Feeds it a line at a time, so that messages can name the line. */
static void split(table *t, const char *text, uint32_t most_lines) {
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_STRICT_FINI | (t->only_header ? 0 : CSV_STRICT));
    csv_set_delim(&parser, (unsigned char)t->separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, 1 << 16);
    bool parsed = true;
    for (t->line = 0, t->cell_count = 0; *text && parsed && !t->failed && t->line < most_lines;) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        /* A title above the header need not be well-formed. */
        if (++t->line >= t->header_line || t->only_header || strcspn(text, "\"") >= length)
            parsed = csv_parse(&parser, text, length, on_cell, on_row, t) == length;
        text += length;
    }
    parsed = parsed && csv_fini(&parser, on_cell, on_row, t) == 0;
    if (!parsed && !t->failed && !t->only_header) {
        bk_fail(t->problem,
                csv_error(&parser) == CSV_EPARSE
                    ? "a quote is out of place or not closed; inside a quoted cell, write it twice"
                    : "out of memory");
        fail_here(t);
    }
    csv_free(&parser);
    bk_buffer_free(&t->cells);
}

static void find_header(table *t, const char *text) {
    enum { MOST_LINES_ABOVE = 50 };
    char best = ',';
    t->only_header = true;
    for (const char *separator = ",;\t|"; *separator && !t->failed; separator++) {
        uint32_t named = t->named;
        t->separator = *separator;
        split(t, text, MOST_LINES_ABOVE + 1);
        if (t->named > named) best = *separator;
    }
    t->separator = best;
    t->only_header = false;
}

bool bk_sweep_table(bk_sweep *sweep, const bk_program *program, const char *path, const char *text,
                    bk_buffer *warnings, bk_problem *problem) {
    table *t = malloc(sizeof *t);
    if (!t) return bk_fail(problem, "out of memory");
    *t = (table){.program = program, .path = path, .problem = problem, .warnings = warnings};
    find_header(t, text);
    if (!t->failed && !t->named)
        t->failed =
            !bk_fail(problem, "%s has no header: a row that names the script's params", path);
    if (!t->failed) split(t, text, UINT32_MAX);
    if (!t->failed && t->rows.count == 0)
        t->failed = !bk_fail(problem, "%s has no values under its header", path);
    bool ok = !t->failed && bk_cross_sweeps(sweep, &t->rows, problem);
    bk_free_sweep(&t->rows);
    free(t);
    return ok;
}
