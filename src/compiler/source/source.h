/* What every pass of the compiler shares: the files of one compilation, the memory that lives as
 * long as it does (arena.c), and its errors and warnings (diagnostics.c). Start at bk_sources. */
#ifndef BK_COMPILER_SOURCE_SOURCE_H
#define BK_COMPILER_SOURCE_SOURCE_H

#include "base/buffer.h"
#include "base/files.h"
#include "compiler/source/diagnostic_codes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BK_MAX_SOURCE_BYTES = 4 << 20, /* of one file */
    BK_MAX_SOURCE_NESTING = 200,   /* of blocks, brackets and operators together */
    BK_MAX_USE_DEPTH = 64,         /* of files that use files, below the main script */
    BK_MAX_ERRORS = 20,
    BK_MAX_WARNINGS = 100
};

typedef struct bk_position {
    uint32_t file;         /* indexes the sources' files */
    uint32_t line, column; /* from 1; the column counts characters. Line 0: the whole file */
} bk_position;

/** Whether they have the same file and line. */
static inline bool bk_same_line(bk_position a, bk_position b) {
    return a.file == b.file && a.line == b.line;
}

/** Whether they have the same column too. */
static inline bool bk_same_position(bk_position a, bk_position b) {
    return bk_same_line(a, b) && a.column == b.column;
}

typedef struct bk_source_file {
    const char *path;     /* as messages show it, and as it can be opened unless `standard` */
    const char *relative; /* from the main script's folder: what goes into an image */
    const char *text;     /* UTF-8 with \n line ends. For BulletML, the script that it became */
    size_t length;
    bool standard; /* from std/ */
    bool imported; /* from BulletML */
    bool apart;    /* every `use` of it has an `as`, so other files do not share its names */
} bk_source_file;

/* What `use "f.boss" as name` says. */
typedef struct bk_file_alias {
    const char *name;    /* interned */
    uint32_t user, file; /* the file that says it, and the one that it names */
    const struct bk_node *use;
} bk_file_alias;

/* One of the user's files that a script needs: itself, a file that it uses, a mesh or a `file()`.
 */
typedef struct bk_input_path {
    const char *path; /* as it can be opened */
    bool built_in;    /* the image is made from it; otherwise it is read as the fight runs */
} bk_input_path;

typedef enum bk_severity { BK_SEVERITY_ERROR, BK_SEVERITY_WARNING } bk_severity;

/* One error or warning. */
typedef struct bk_diagnostic {
    bk_severity severity;
    bk_diagnostic_code code;
    bk_position start, end; /* in one file; `end` is just past the last character */
    const char *message;
    const char *hint; /* what to do about it, or NULL */
} bk_diagnostic;

/* Text that the parser could not make sense of. */
typedef struct bk_damage {
    uint32_t file, first_line, last_line;
    uint32_t start, end; /* in bytes */
} bk_damage;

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
    bk_file_alias *aliases;
    uint32_t alias_count;

    /* The main script first, and even those that could not be read. This one list serves the guard
     * on outputs, the depfile and reloading. */
    bk_input_path *inputs;
    uint32_t input_count;
    bk_diagnostic *records; /* the errors and warnings, in the order they were found */
    uint32_t record_count, error_count;
    const char *diagnostics;     /* the errors among them, ready to print; NULL if there is none */
    const char *warnings;        /* the same for the warnings */
    jmp_buf *out_of_memory;      /* where a failed allocation goes */
    bk_importer *importer;       /* NULL if BulletML is not wanted */
    const bk_files *file_system; /* where files are read from; NULL for the disk */
    /* For editors: broken code stays in the tree, and the later passes run on it. They report
     * nothing that the `damage` may have caused, and nothing at all if `muted`. */
    bool keeps_broken_code, muted;
    bk_damage *damage;
    uint32_t damage_count;
    uint32_t complaints; /* counts each error or warning, also those that are dropped */
    struct bk_sources_state *state;
};

/** Frees all that belongs to the sources. They start out zeroed, but for `out_of_memory`,
 * `importer` and `file_system`. */
void bk_sources_free(bk_sources *sources);

/** Zeroed memory that lives until bk_sources_free. Never returns NULL. */
void *bk_allocate(bk_sources *sources, size_t size);

/** Makes room for item `count` of an array that began as NULL and has only grown by this call. */
void *bk_grow(bk_sources *sources, void *items, size_t count, size_t item_size);
#define BK_PUSH(sources, items, count)                                                             \
    (*((items) = bk_grow(sources, items, count, sizeof(__typeof__(*(items))[1])),                  \
       &(items)[(count)++]))

/** Moves what `file` holds into the sources' memory. NULL if it holds nothing. */
const char *bk_adopt_text(bk_sources *sources, bk_text_file *file);

/** Adds a path to the inputs. */
void bk_note_input(bk_sources *sources, const char *path, bool built_in);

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

/** Records an error or a warning, as `code` says, about the text from `at` up to the byte offset
 * `end`. With an `end` of 0 it is about the word at `at`. `hint` may be NULL.
 *
 * A function may be compiled many times, so repeats are dropped: a second error at one position,
 * or a second warning of one code there. So is all past BK_MAX_ERRORS or BK_MAX_WARNINGS, and any
 * warning about the standard library, which the user cannot change. */
__attribute__((format(printf, 6, 7))) void bk_diagnose(bk_sources *sources, bk_diagnostic_code code,
                                                       bk_position at, uint32_t end,
                                                       const char *hint, const char *format, ...);

/** bk_diagnose for the word at `at`. */
__attribute__((format(printf, 5, 6))) void bk_error(bk_sources *sources, bk_diagnostic_code code,
                                                    bk_position at, const char *hint,
                                                    const char *format, ...);
#define bk_warning bk_error /* the code gives the severity */

/** Turns every error so far into a warning with this code. */
void bk_demote_errors(bk_sources *sources, bk_diagnostic_code code);

/** A record that is not added to the sources, for tools that find faults in a finished program. */
bk_diagnostic bk_make_diagnostic(const bk_sources *sources, bk_diagnostic_code code, bk_position at,
                                 uint32_t end, const char *hint, const char *message);

/** The name of a code, such as "unknown-name". It is the same in every release. */
const char *bk_diagnostic_name(bk_diagnostic_code code);

/** Adds `file:line:column: error: message`, the line of source, a caret and the hint. */
void bk_render_diagnostic(bk_buffer *lines, const bk_sources *sources,
                          const bk_diagnostic *diagnostic);

/** Adds only the line of source and the caret; nothing if the file has no such line. */
void bk_render_excerpt(bk_buffer *lines, const bk_sources *sources, bk_position at);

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
