/* A script as the language server knows it: compiled, errors and all, with what each name means. */
#ifndef BK_LSP_ANALYSIS_H
#define BK_LSP_ANALYSIS_H

#include "compiler/declare/declarations.h"
#include "compiler/syntax/syntax.h"

typedef struct bk_analysis {
    bk_program *program;
    bk_name_use *names;
    size_t name_count, name_capacity;
    bk_expression_use *expressions;
    size_t expression_count, expression_capacity;
    bool out_of_memory;
} bk_analysis;

/** Compiles a script; with `text`, that is its content. NULL if out of memory. Nothing reads
 * `files` afterwards. */
bk_analysis *bk_analyse(const bk_files *files, const char *path, const char *text);

void bk_free_analysis(bk_analysis *analysis);

/** The script's own file with that tidy path, or -1. */
int32_t bk_find_file(const bk_program *program, const char *path);

/** The name that a byte is in, or is just after; or NULL. */
const bk_name_use *bk_name_at(const bk_analysis *analysis, uint32_t file, uint32_t offset);

/** How an expression was compiled, or NULL if it never was. */
const bk_expression_use *bk_use_of_expression(const bk_analysis *analysis, const bk_node *node);

/** The entity that a node declares, or NULL. */
const bk_entity *bk_entity_of(const bk_analysis *analysis, const bk_node *declaration);

/** The kind of actor or bullet that a type is a handle to, or NULL. */
const bk_kind *bk_kind_of_handle(const bk_analysis *analysis, const bk_type *type);

/** Whether a node has a name that is written in its file. */
bool bk_has_written_name(const bk_node *node);

/* A node, and those around it. */
typedef struct bk_node_path {
    const bk_node *node;
    const struct bk_node_path *outer; /* NULL for a declaration at top level */
} bk_node_path;

/** Returns whether to stop. */
typedef bool bk_node_visitor(void *context, const bk_node_path *path);

/** Shows each node of a file, an outer one first. Returns whether the visitor stopped. */
bool bk_visit_nodes(const bk_analysis *analysis, uint32_t file, bk_node_visitor *visitor,
                    void *context);

/* One file, parsed on its own, for what needs no names or types. */
typedef struct bk_lone_file {
    bk_sources sources;
    bk_parsed_file parsed;
    const char *text; /* as decoded */
} bk_lone_file;

/** False if the bytes are no script's text, or out of memory. Close the file in either case. */
bool bk_open_lone_file(bk_lone_file *file, const char *bytes, size_t length,
                       bk_parse_detail detail);

void bk_close_lone_file(bk_lone_file *file);

#endif
