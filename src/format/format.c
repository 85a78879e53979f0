#include "format/format.h"

#include "format/page.h"

#include <stdlib.h>
#include <string.h>

/* Dropping stray spaces can bring other tokens into line, or out of it, so the text is formatted
 * again until it stays as it is. Most need one round, and a second to see that. */
enum { MOST_ROUNDS = 8 };

typedef struct formatter {
    bk_sources sources;
    bk_text_file original;
    bk_buffer text;
} formatter;

static bool same_lists(bk_nodes a, bk_nodes b);

static bool same_trees(const bk_node *a, const bk_node *b) {
    if (!a || !b) return a == b;
    bool holds_offset = a->name && strchr(a->name, '.'); /* of the `x` in a name such as `x.y` */
    return a->kind == b->kind && a->op == b->op && a->flags == b->flags &&
           (holds_offset || a->value == b->value) &&
           (a->name == b->name || (a->name && b->name && !strcmp(a->name, b->name))) &&
           same_trees(a->a, b->a) && same_trees(a->b, b->b) && same_trees(a->c, b->c) &&
           same_trees(a->type, b->type) && same_trees(a->body, b->body) &&
           same_lists(a->list, b->list);
}

static bool same_lists(bk_nodes a, bk_nodes b) {
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++)
        if (!same_trees(a.items[i], b.items[i])) return false;
    return a.count == b.count;
}

static bk_parsed_file parse_text(bk_sources *sources, const char *path, const char *text,
                                 size_t length) {
    char *kept = memcpy(bk_allocate(sources, length + 1), text, length);
    BK_PUSH(sources, sources->files, sources->file_count) =
        (bk_source_file){.path = path, .relative = path, .text = kept, .length = length};
    return bk_parse_file(sources, sources->file_count - 1, BK_PARSE_TREE_AND_TOKENS);
}

static bool refuse(bk_buffer *errors, const char *path, const char *why) {
    bk_buffer_print(errors, "%s: error: cannot format it: %s\n", path, why);
    return false;
}

static bool format_text(formatter *f, const char *path, bk_buffer *errors) {
    bk_sources *sources = &f->sources;
    const bk_parsed_file original = parse_text(sources, path, f->original.text, f->original.length);
    if (sources->error_count) {
        bk_buffer_add(errors, sources->diagnostics);
        return false;
    }
    bk_parsed_file parsed = original;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bk_page page = bk_space_page(sources, sources->file_count - 1, &parsed);
        bk_find_columns(&page);
        bk_buffer_clear(&f->text);
        bk_lay_out(&page, &f->text);
        if (f->text.failed) return refuse(errors, path, "out of memory");
        if (f->text.length > BK_MAX_SOURCE_BYTES)
            return refuse(errors, path, "it would be too long for a script");
        if (!strcmp(bk_buffer_text(&f->text), page.text)) break;
        parsed = parse_text(sources, path, bk_buffer_text(&f->text), f->text.length);
        if (sources->error_count || parsed.tokens.count != original.tokens.count ||
            !same_lists(parsed.declarations, original.declarations))
            return refuse(errors, path, "its meaning would change");
    }
    return true;
}

static bool format_within_memory(formatter *f, const char *path, bk_buffer *errors) {
    jmp_buf out_of_memory;
    f->sources.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) {
        f->sources.out_of_memory = NULL;
        return refuse(errors, path, "out of memory");
    }
    bool done = format_text(f, path, errors);
    f->sources.out_of_memory = NULL;
    return done;
}

bool bk_format_script(const char *path, const char *bytes, size_t length, bk_buffer *formatted,
                      bk_buffer *errors) {
    formatter f = {0};
    bool done = false;
    if (!bk_check_length(&f.original, length, BK_MAX_SOURCE_BYTES) ||
        !bk_decode_text(&f.original, bytes, length))
        refuse(errors, path, f.original.problem);
    else if (f.original.invalid_line)
        bk_buffer_print(errors,
                        "%s:%u:1: error: formatting would lose what is not UTF-8 on this "
                        "line\n  hint: save the file as UTF-8\n",
                        path, f.original.invalid_line);
    else
        done = format_within_memory(&f, path, errors);
    if (done) bk_buffer_add_bytes(formatted, bk_buffer_text(&f.text), f.text.length);
    bk_sources_free(&f.sources);
    bk_buffer_free(&f.text);
    free(f.original.text);
    return done && (!formatted->failed || refuse(errors, path, "out of memory"));
}
