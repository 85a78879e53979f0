/* A list of completions, and the sorts of thing that can go into it. completion.c picks the sorts.
 */
#ifndef BK_LSP_OFFERS_H
#define BK_LSP_OFFERS_H

#include "lsp/features/describe.h"
#include "lsp/server.h"

/* Nearer things come first in the list. */
typedef enum bk_nearness {
    BK_NEAR_WANTED, /* what this very place asks for */
    BK_NEAR_LOCAL,
    BK_NEAR_MEMBER,
    BK_NEAR_SCRIPT,
    BK_NEAR_LIBRARY,
    BK_NEAR_KEYWORD,
    BK_NEAR_UNUSED_LIBRARY
} bk_nearness;

typedef struct bk_offers {
    bk_lsp *server;
    const bk_analysis *analysis;
    uint32_t file;
    const char *alias; /* if the cursor is after `NAME.`, where NAME is a file's: those bytes */
    size_t alias_length;
    json_t *items; /* by label and icon, so that a nearer name hides a further one */
} bk_offers;

/** Says whether an entity suits the place. */
typedef bool bk_entity_filter(const bk_entity *entity);

/** Returns the CompletionItem, or NULL if the list has such a one already. */
json_t *bk_offer(bk_offers *offers, const char *label, size_t length, int icon, bk_nearness near);

/** Offers a name with its heading and comment. `node` and `type` may each be NULL. */
void bk_offer_declaration(bk_offers *offers, const char *name, const bk_node *node,
                          const bk_type *type, bk_nearness near);

/** Words with a space between each two. */
void bk_offer_keywords(bk_offers *offers, const char *words);

/** The built-in names of any of those bk_builtin_places. */
void bk_offer_builtins(bk_offers *offers, unsigned places);

/** An enum's cases. Any other type, or NULL, has none. */
void bk_offer_cases(bk_offers *offers, const bk_type *type);

/** The members of a kind that this file can see. `suits` may be NULL, here and below. */
void bk_offer_members(bk_offers *offers, bk_namespace names, const bk_kind *kind,
                      bk_entity_filter *suits);

/** All that a name can mean inside a kind, or with NULL at top level. */
void bk_offer_visible(bk_offers *offers, bk_namespace names, const bk_kind *kind,
                      bk_entity_filter *suits);

/** What the standard library has in files that are not used yet. Each item adds its `use`. */
void bk_offer_unused_library(bk_offers *offers, bk_namespace names, bool only_kinds);

#endif
