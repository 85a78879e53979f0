/* One job's recipes (recipe.h), and when they are worth using.
 *
 * A world that a recipe leads to is packed: it is just its own recipe and the values of its blanks.
 */
#ifndef BK_CHECK_EXHAUSTIVE_RECIPE_BOOK_H
#define BK_CHECK_EXHAUSTIVE_RECIPE_BOOK_H

#include "check/exhaustive/recipe.h"

typedef enum bk_recipe_use {
    BK_RECIPES_THAT_PAY, /* so none in a small search */
    BK_NO_RECIPES,
    BK_ALL_RECIPES
} bk_recipe_use;

typedef struct bk_recipe_book bk_recipe_book;

/** Every move from one world, in the order of bk_next_move. */
typedef struct bk_known_moves {
    bk_numbers spans; /* of the world's active blocks */
    uint32_t count;
    const bk_recipe_outcome *outcomes[BK_MOST_RECIPE_MOVES];
} bk_known_moves;

/** The most words of a packed world. */
enum { BK_MOST_PACKED_WORDS = BK_MOST_BLANKS + 8 };

/** An empty book. It stays so if the model is one that recipes cannot follow. */
bk_recipe_book *bk_new_recipe_book(bk_region *region, const bk_model *model, bk_recipe_use use);

/** The memory that its recipes take. */
size_t bk_recipe_book_bytes(const bk_recipe_book *book);

/** The moves from a world, packed or not, until the next call; or NULL if the VM must make them. */
const bk_known_moves *bk_follow_recipe(bk_recipe_book *book, const bk_saved_world *world);

/** Packs the world that one of those moves leads to. Returns the values of its blanks. */
const int32_t *bk_pack_world(const bk_recipe_outcome *outcome, bk_saved_world *packed);

/** A world as a runner can load it, until the next call. It may be packed by any job's book. */
const bk_saved_world *bk_unpack_world(bk_recipe_book *book, const bk_saved_world *world);

#endif
