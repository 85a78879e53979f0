/* Declarations and built-ins in words, for hover, completion and signature help. */
#ifndef BK_LSP_DESCRIBE_H
#define BK_LSP_DESCRIBE_H

#include "lsp/analysis.h"

#include <jansson.h>

/** Adds some source on one line, without its comments. Long text is cut short. */
void bk_add_source(bk_buffer *line, const char *text, uint32_t start, uint32_t end);

/** Adds a declaration's heading, such as `var hp: int`. `text` is its file's; `type` may be NULL.
 */
void bk_add_heading(bk_buffer *line, const char *text, const bk_node *node, const bk_type *type);

/** Adds the comment that is above a declaration, or else at the end of its line. */
void bk_add_comment(bk_buffer *words, const char *text, const bk_node *node);

/* The protocol's CompletionItemKind. */
enum {
    BK_ICON_FUNCTION = 3,
    BK_ICON_FIELD = 5,
    BK_ICON_VARIABLE = 6,
    BK_ICON_CLASS = 7,
    BK_ICON_MODULE = 9,
    BK_ICON_PROPERTY = 10,
    BK_ICON_VALUE = 12,
    BK_ICON_ENUM = 13,
    BK_ICON_KEYWORD = 14,
    BK_ICON_CASE = 20,
    BK_ICON_CONSTANT = 21,
    BK_ICON_STRUCT = 22,
    BK_ICON_EVENT = 23
};

/* The icon of a sort of thing: in an outline, as the protocol's SymbolKind, and in completion. */
typedef struct bk_icons {
    int symbol, completion;
} bk_icons;

bk_icons bk_icons_of(const bk_node *declaration);

/* Where something that has no declaration can be named. */
typedef enum bk_builtin_place {
    BK_IN_CALL = 1,        /* a function */
    BK_IN_ACTOR = 2,       /* a value that each actor has */
    BK_IN_BULLET = 4,      /* a bullet's value or function */
    BK_IN_STREAM = 8,      /* after `STREAM.` */
    BK_IN_FIRE = 16,       /* an argument of `fire` */
    BK_OF_ACTOR_KIND = 32, /* a property */
    BK_OF_BULLET_KIND = 64,
    BK_IN_SETTINGS = 128,
    BK_IN_TYPE = 256,
    BK_IN_TEST = 512 /* a function that only a test can call */
} bk_builtin_place;

typedef struct bk_builtin_help {
    const char *heading; /* starts with its name */
    unsigned places;
    const char *words;
} bk_builtin_help;

/** Ends with a NULL heading. */
extern const bk_builtin_help bk_builtin_helps[];

/** The length of the name that its heading starts with. */
size_t bk_builtin_name_length(const bk_builtin_help *help);

/** The help for a name in any of those places, or NULL. */
const bk_builtin_help *bk_find_builtin_help(const char *name, size_t length, unsigned places);

/* The call whose brackets the cursor is in. */
typedef struct bk_enclosing_call {
    json_t *parameters; /* each has a `name`, if it can be given by name, and a `label` */
    json_t *given;      /* the names of the arguments before the cursor's, as keys */
    bk_buffer name, result, words;
    uint32_t active;      /* the parameter that the cursor is at */
    uint32_t by_position; /* how many arguments before the cursor's have no name */
} bk_enclosing_call;

/** False if there is none. Free it in either case. */
bool bk_find_open_call(bk_enclosing_call *call, const bk_analysis *analysis, uint32_t file,
                       uint32_t offset);

void bk_free_open_call(bk_enclosing_call *call);

#endif
