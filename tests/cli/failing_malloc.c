/* A library to preload, which fails allocation number $FAIL_ALLOCATION. If the program makes fewer,
 * it creates the file $ALLOCATIONS_ENDED on the way out. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_long left;

__attribute__((constructor)) static void begin(void) {
    const char *number = getenv("FAIL_ALLOCATION");
    left = number ? strtol(number, NULL, 10) : 0;
}

__attribute__((destructor)) static void end(void) {
    const char *path = getenv("ALLOCATIONS_ENDED");
    if (path && left > 0) close(creat(path, 0600));
}

static bool fails(void) {
    if (atomic_fetch_sub(&left, 1) != 1) return false;
    errno = ENOMEM;
    return true;
}

static void find_next(void *function, const char *name) {
    void *address = dlsym(RTLD_NEXT, name);
    memcpy(function, &address, sizeof address);
}

void *realloc(void *ptr, size_t size) {
    static void *(*next)(void *, size_t);
    if (!next) find_next(&next, "realloc");
    return fails() ? NULL : next(ptr, size);
}

void *malloc(size_t size) {
    static void *(*next)(size_t);
    if (!next) find_next(&next, "malloc");
    return fails() ? NULL : next(size);
}

void *calloc(size_t nmemb, size_t size) {
    static void *(*next)(size_t, size_t);
    if (!next) find_next(&next, "calloc");
    return fails() ? NULL : next(nmemb, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    static void *(*next)(size_t, size_t);
    if (!next) find_next(&next, "aligned_alloc");
    return fails() ? NULL : next(alignment, size);
}
