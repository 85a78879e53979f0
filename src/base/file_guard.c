#include "base/file_guard.h"

#include "base/file_place.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1024 };

/* Paths are kept, not the files' numbers, since an editor's save gives a path a new file. */
typedef struct known_path {
    struct known_path *next;
    char path[];
} known_path;

/* Only ever grows, at its head, so threads can share it with no lock. */
typedef _Atomic(known_path *) path_list;

static bool guarding;
static atomic_bool out_of_memory;
static path_list inputs[BUCKETS], outputs;

void bk_guard_files(void) {
    guarding = true;
}

static void remember(path_list *list, const char *path) {
    for (const known_path *known = *list; known; known = known->next)
        if (strcmp(known->path, path) == 0) return;
    size_t size = strlen(path) + 1;
    known_path *added = malloc(sizeof *added + size);
    if (!added) {
        out_of_memory = true;
        return;
    }
    memcpy(added->path, path, size);
    added->next = *list;
    while (!atomic_compare_exchange_weak(list, &added->next, added)) {
    }
}

void bk_guard_input(const char *path) {
    if (!guarding) return;
    uint32_t hash = 0;
    for (const char *next = path; *next; next++) hash = hash * 31 + (uint8_t)*next;
    remember(&inputs[hash % BUCKETS], path);
}

static const char *find_same_file(path_list *list, const char *path) {
    for (const known_path *known = *list; known; known = known->next)
        if (bk_same_file(known->path, path)) return known->path;
    return NULL;
}

bool bk_guard_spares_inputs(const char *path, bk_problem *problem) {
    if (!guarding || !bk_is_regular_file(path)) return true;
    for (size_t i = 0; i < BUCKETS; i++) {
        const char *input = find_same_file(&inputs[i], path);
        if (input)
            return bk_fail(
                problem,
                "the output %s would replace %s, which is an input: give it a file of its own",
                path, input);
    }
    return !out_of_memory || bk_fail(problem, "out of memory");
}

bool bk_guard_output(const char *path, bool may_repeat, bk_problem *problem) {
    if (!guarding) return true;
    const char *other = may_repeat ? NULL : find_same_file(&outputs, path);
    if (other)
        return bk_fail(problem, "the output %s is also the output %s: give each a file of its own",
                       path, other);
    remember(&outputs, path);
    return !out_of_memory || bk_fail(problem, "out of memory");
}
