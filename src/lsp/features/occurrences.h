/* All the places that name one thing, in every script that shares the files concerned.
 *
 * Those are more than the uses of one declaration. In an act that two kinds share, `self.hp` means
 * the `hp` of each, and a `fn` that replaces another must keep its name. So each such pair is
 * linked, and the occurrences are all that can be reached by links. */
#ifndef BK_LSP_OCCURRENCES_H
#define BK_LSP_OCCURRENCES_H

#include "lsp/server.h"

typedef struct bk_occurrences {
    /* By path, each file has its `uri`, its `text`, and its `spans`. Those map each offset, as a
     * string, to whether it is a declaration. */
    json_t *files;
    size_t count;
    uint32_t error_count; /* of all the scripts */
    uint64_t code;        /* a hash of their opcodes, which no name has a part in */
    bool in_library;      /* one is in a file that the user cannot change */
    /* In a script with errors: "FILE:LINE" where the name stands with no known meaning, or "". */
    bk_problem unexplained;
} bk_occurrences;

/** Finds those of the name at a byte of a file, in the scripts that are the keys of `scripts`.
 * It adds any other script that shares a declaration.
 * False if out of memory. Free them in either case. */
bool bk_find_occurrences(bk_occurrences *found, const bk_lsp *server, const bk_files *files,
                         json_t *scripts, const char *path, uint32_t start, const char *name);

void bk_free_occurrences(bk_occurrences *found);

/** Each takes one of `files`. A span that is added twice is there once. */
void bk_note_span(json_t *file, uint32_t offset, bool declares);
bool bk_span_declares(const json_t *file, uint32_t offset);

/** The offsets of a file's spans, in order, to free. NULL if out of memory. */
uint32_t *bk_sorted_spans(const json_t *file, size_t *count);

/** The scripts to start with, for what a use means, as keys. */
json_t *bk_scripts_that_see(const bk_request *request, const bk_name_use *use);

#endif
