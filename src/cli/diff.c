/* bosskit diff */
#include "base/buffer.h"
#include "base/characters.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRACE_BYTES = 1 << 30 };

typedef struct filter {
    bk_option_list only, ignored;
    double tolerance;
} filter;

typedef struct trace {
    const char *path;
    bk_text_file file;
    char *rest;
    size_t line_number;
    const char *line;
    json_t *entry; /* NULL after the last */
} trace;

/* Where two entries differ. A value that is not there is NULL. */
typedef struct difference {
    bk_buffer field;
    const json_t *values[2];
} difference;

/* jansson reports some failed allocations as bad JSON. There is no output file to lose by leaving.
 */
static void *allocate_or_exit(size_t size) {
    void *memory = malloc(size);
    if (!memory) exit(bk_complain("out of memory"));
    return memory;
}

static bool lists(const bk_option_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], name) == 0) return true;
    return false;
}

static const char *event_of(const json_t *entry) {
    return json_string_value(json_object_get(entry, "event"));
}

static double frame_of(const json_t *entry) {
    return entry ? json_number_value(json_object_get(entry, "frame")) : INFINITY;
}

static bool parse_line(trace *in) {
    json_error_t error;
    in->entry = json_loads(in->line, JSON_DECODE_INT_AS_REAL, &error);
    if (event_of(in->entry) && json_is_number(json_object_get(in->entry, "frame"))) return true;
    bk_complain("%s:%zu: not a line of a trace: %s", in->path, in->line_number,
                in->entry ? "it needs a \"frame\" and an \"event\"" : error.text);
    return false;
}

static bool advance(trace *in, const filter *wanted) {
    for (;;) {
        json_decref(in->entry);
        in->entry = NULL;
        if (!*in->rest) return true;
        in->line = in->rest;
        in->line_number++;
        in->rest += strcspn(in->rest, "\n");
        if (*in->rest) *in->rest++ = '\0';
        if (!in->line[strspn(in->line, " \t")]) continue;
        if (!parse_line(in)) return false;
        const char *event = event_of(in->entry);
        if (!lists(&wanted->ignored, event) && (!wanted->only.count || lists(&wanted->only, event)))
            return true;
    }
}

static bool differ(json_t *a, json_t *b, double tolerance, difference *found);

static bool members_differ(json_t *a, json_t *b, const char *key, double tolerance,
                           difference *found) {
    size_t length = found->field.length;
    bk_buffer_print(&found->field, "%s%s", length ? "." : "", key);
    if (differ(json_object_get(a, key), json_object_get(b, key), tolerance, found)) return true;
    found->field.length = length;
    return false;
}

static bool objects_differ(json_t *a, json_t *b, double tolerance, difference *found) {
    const char *key;
    json_t *member;
    json_object_foreach (a, key, member) {
        if (members_differ(a, b, key, tolerance, found)) return true;
    }
    json_object_foreach (b, key, member) {
        if (!json_object_get(a, key)) return members_differ(a, b, key, tolerance, found);
    }
    return false;
}

static bool arrays_differ(json_t *a, json_t *b, double tolerance, difference *found) {
    size_t length = found->field.length;
    for (size_t i = 0; i < json_array_size(a) || i < json_array_size(b); i++) {
        bk_buffer_print(&found->field, "[%zu]", i);
        if (differ(json_array_get(a, i), json_array_get(b, i), tolerance, found)) return true;
        found->field.length = length;
    }
    return false;
}

static bool differ(json_t *a, json_t *b, double tolerance, difference *found) {
    if (json_is_object(a) && json_is_object(b)) return objects_differ(a, b, tolerance, found);
    if (json_is_array(a) && json_is_array(b)) return arrays_differ(a, b, tolerance, found);
    found->values[0] = a;
    found->values[1] = b;
    if (json_is_number(a) && json_is_number(b))
        return fabs(json_number_value(a) - json_number_value(b)) > tolerance;
    return !json_equal(a, b);
}

static void print_value(const json_t *value) {
    if (json_is_number(value))
        printf("%.15g", json_number_value(value));
    else if (value)
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    else
        fputs("nothing", stdout);
}

static void print_line(const trace *in) {
    enum { SHOWN = 200 };
    const char *end = in->line;
    for (int i = 0; in->entry && i < SHOWN && *end; i++) bk_next_character(&end);
    if (in->entry)
        printf("  %s:%zu: %.*s%s\n", in->path, in->line_number, (int)(end - in->line), in->line,
               *end ? "..." : "");
    else
        printf("  %s has ended\n", in->path);
}

/* Prints the difference between the two traces' current entries, if there is one. */
static bool entries_differ(const trace *a, const trace *b, double tolerance) {
    difference found = {0};
    bool differs = true;
    if (frame_of(a->entry) != frame_of(b->entry)) {
        const trace *first = frame_of(a->entry) < frame_of(b->entry) ? a : b;
        printf("frame %.15g: only %s has this `%s`\n", frame_of(first->entry), first->path,
               event_of(first->entry));
    } else if (members_differ(a->entry, b->entry, "event", 0, &found) ||
               objects_differ(a->entry, b->entry, tolerance, &found)) {
        printf("frame %.15g: `%s` differs in `%s`: ", frame_of(a->entry), event_of(a->entry),
               bk_buffer_text(&found.field));
        print_value(found.values[0]);
        fputs(" against ", stdout);
        print_value(found.values[1]);
        fputc('\n', stdout);
    } else {
        differs = false;
    }
    if (found.field.failed) exit(bk_complain("out of memory"));
    bk_buffer_free(&found.field);
    return differs;
}

static bool open_trace(trace *in) {
    if (!bk_read_text(&in->file, in->path, MOST_TRACE_BYTES)) {
        bk_complain("cannot read the trace %s: %s", in->path, in->file.problem);
        return false;
    }
    in->rest = in->file.text;
    return true;
}

static int compare(trace *a, trace *b, const filter *wanted) {
    for (size_t count = 0;; count++) {
        if (!advance(a, wanted) || !advance(b, wanted)) return BK_EXIT_USAGE;
        if (!a->entry && !b->entry) {
            printf("the traces are the same: %zu line%s\n", count, count == 1 ? "" : "s");
            return BK_EXIT_OK;
        }
        if (entries_differ(a, b, wanted->tolerance)) break;
    }
    print_line(a);
    print_line(b);
    return BK_EXIT_FAULT;
}

int bk_diff_command(int argc, char **argv) {
    const char *paths[2];
    filter wanted = {0};
    const bk_option options[] = {
        {"--tolerance", "X", "let numbers differ by up to X", .number = &wanted.tolerance},
        {"--only", "EVENT", "compare only the events named this way", .list = &wanted.only},
        {"--ignore", "EVENT", "leave out the events named this way", .list = &wanted.ignored},
        {0}};
    bk_usage usage = {.command = "diff",
                      .synopsis = "A B",
                      .summary = "Shows the first frame and field in which two traces differ, and "
                                 "then exits with 1.",
                      .operands = paths,
                      .operand_count = 2,
                      .options = {options}};
    int status;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    json_set_alloc_funcs(allocate_or_exit, free);
    trace traces[2] = {{.path = paths[0]}, {.path = paths[1]}};
    status = open_trace(&traces[0]) && open_trace(&traces[1])
                 ? compare(&traces[0], &traces[1], &wanted)
                 : BK_EXIT_USAGE;
    for (int i = 0; i < 2; i++) {
        json_decref(traces[i].entry);
        free(traces[i].file.text);
    }
    return status;
}
