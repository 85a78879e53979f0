#include "playback/files/make_rule.h"

#include "base/path.h"

#include <string.h>

/* Some characters have no escape that make takes on both sides of a rule, so the wildcard `?`
 * stands for them. A last `&` would make a group of targets.
 */
static bool needs_wildcard(const char *at) {
    return (uint8_t)*at < ' ' || strchr(";|=%\\", *at) || (!at[1] && strchr("& ", *at));
}

static void add_path(bk_buffer *rule, const char *path) {
    for (; *path; path++) {
        if (bk_is_separator(*path))
            bk_buffer_add(rule, "/");
        else if (needs_wildcard(path))
            bk_buffer_add(rule, "?");
        else
            bk_buffer_print(rule, "%s%c",
                            *path == '$'           ? "$"
                            : strchr(" #:", *path) ? "\\"
                                                   : "",
                            *path);
    }
}

void bk_add_make_rule(bk_buffer *rule, const char *target, const bk_program *program) {
    const bk_sources *sources = &program->sources;
    add_path(rule, target);
    bk_buffer_add(rule, ":");
    for (uint32_t i = 0; i < sources->input_count; i++) {
        if (!sources->inputs[i].built_in) continue;
        bk_buffer_add(rule, " ");
        add_path(rule, sources->inputs[i].path);
    }
    bk_buffer_add(rule, "\n");
    /* With a rule of its own, a used file that has gone causes a rebuild and does not stop make.
     * The first input is the main script, which the user's own rule names. */
    for (uint32_t i = 1; i < sources->input_count; i++) {
        if (!sources->inputs[i].built_in) continue;
        add_path(rule, sources->inputs[i].path);
        bk_buffer_add(rule, ":\n");
    }
}
