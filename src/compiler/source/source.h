/* The files of one compilation, the memory that lives as long as it, and its diagnostics. */
#ifndef BK_COMPILER_SOURCE_SOURCE_H
#define BK_COMPILER_SOURCE_SOURCE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BK_MAX_SOURCE_BYTES = 4 << 20, /* of one file */
    BK_MAX_SOURCE_NESTING = 200,   /* of blocks, brackets and operators together */
    BK_MAX_USE_DEPTH = 64,         /* of files that use files, below the main script */
    BK_MAX_ERRORS = 20
};

typedef struct bk_position {
    uint32_t file;         /* indexes the sources' files */
    uint32_t line, column; /* from 1; the column counts characters. Line 0: the whole file */
} bk_position;

typedef struct bk_source_file {
    const char *path;     /* as messages show it, and as it can be opened unless `standard` */
    const char *relative; /* from the main script's folder: what goes into an image */
    const char *text;     /* UTF-8 with \n line ends. For BulletML, the script that it became */
    size_t length;
    bool standard; /* from std/ */
    bool imported; /* from BulletML */
} bk_source_file;

typedef struct bk_sources bk_sources;

/** Turns the bytes of the BulletML file `sources->files[file]` into a script that declares an actor
 * called `name`, or a whole fight if `name` is NULL. Returns that script, as UTF-8 in the sources'
 * memory, or NULL after bk_error. During the call the file's `text` is the XML. */
typedef const char *bk_importer(bk_sources *sources, uint32_t file, const char *bytes,
                                size_t length, const char *name);

struct bk_sources {
    bk_source_file *files;
    uint32_t file_count;
    uint32_t main_file;
    uint32_t error_count;
    char *diagnostics;      /* every message so far, ready to print; NULL if there is none */
    jmp_buf *out_of_memory; /* where a failed allocation goes */
    bk_importer *importer;  /* NULL if BulletML is not wanted */
    struct bk_sources_state *state;
};

/** Frees all that belongs to the sources. They start out zeroed, but for `out_of_memory` and
 * `importer`. */
void bk_sources_free(bk_sources *sources);

/** Zeroed memory that lives until bk_sources_free. Never returns NULL. */
void *bk_allocate(bk_sources *sources, size_t size);

/** Makes room for item `count` of an array that began as NULL and has only grown by this call. */
void *bk_grow(bk_sources *sources, void *items, size_t count, size_t item_size);
#define BK_PUSH(sources, items, count)                                                             \
    (*((items) = bk_grow(sources, items, count, sizeof(__typeof__(*(items))[1])),                  \
       &(items)[(count)++]))

/** The one copy of a string. */
const char *bk_intern(bk_sources *sources, const char *text, size_t length);

/** Gives an interned string a small number, by which the lexer knows a keyword. It starts as 0. */
void bk_set_tag(const char *interned, uint8_t tag);

static inline uint8_t bk_tag_of(const char *interned) {
    return (uint8_t)interned[-1];
}

/** printf into the sources' memory. */
__attribute__((format(printf, 2, 3))) const char *bk_format(bk_sources *sources, const char *format,
                                                            ...);

__attribute__((format(printf, 2, 0))) const char *
bk_format_list(bk_sources *sources, const char *format, va_list arguments);

/** Reports `file:line:column: error: ...`, the line, a caret and the hint, which may be NULL. A
 * second error at one position is dropped, and so are all after the twentieth. */
__attribute__((format(printf, 4, 5))) void bk_error(bk_sources *sources, bk_position at,
                                                    const char *hint, const char *format, ...);

/** Finds the candidate nearest to a misspelt name: zero it, set `wanted`, offer each candidate. */
typedef struct bk_suggestion {
    const char *wanted;
    const char *best; /* NULL while none is near enough */
    uint32_t distance;
} bk_suggestion;

void bk_suggest(bk_suggestion *suggestion, const char *candidate);

/** "did you mean `best`?", or NULL. */
const char *bk_suggestion_hint(bk_sources *sources, const bk_suggestion *suggestion);

#endif
