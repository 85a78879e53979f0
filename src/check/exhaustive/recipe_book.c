#include "check/exhaustive/recipe_book.h"

#include "runtime/arithmetic.h"

#include <assert.h>
#include <string.h>

enum { BUCKETS = 1 << 14, MOST_BYTES = 8 << 20 };

/* Recipes cost time where outlines seldom come again. So a book keeps an account, in which making a
 * world's moves on the VM is worth 64. Each world earns 1, which bounds the loss; and a book that
 * has run out of credit rests until it has enough for a fair trial. */
enum {
    EARNED_BY_WORLD = 1,
    EARNED_BY_USE = 32,
    COST_OF_LOOKING = 8,
    COST_OF_RECORDING = 256,
    CREDIT_FOR_TRIAL = 1 << 14,
    MOST_CREDIT = 1 << 20
};

/* A packed world's words: the address of its recipe, and then the values. */
enum { RECIPE_WORDS = sizeof(bk_recipe *) / sizeof(int32_t) };

struct bk_recipe_book {
    bk_region *region;
    bk_region *pages; /* for the recipes */
    const bk_model *model;
    bk_recipe_use use;
    int32_t credit;
    bool rests;
    bk_runner *runner; /* NULL until it is needed, as are the next two */
    bk_recorder *recorder;
    bk_recipe **buckets;
    bk_outline found;
    bk_numbers unpacked;
    int32_t blanks[BK_MOST_BLANKS];
    bk_known_moves known;
};

/* Whether C code reads the script's numbers where no instruction shows it, or no outline would come
 * twice. */
static bool defeats_recipes(const bk_model *model) {
    const bk_host_model *host = model->host;
    return model->slice->bullets || model->slice->clock || host->new_game || host->faults ||
           host->guides.count || host->hosted_acts.count;
}

bk_recipe_book *bk_new_recipe_book(bk_region *region, const bk_model *model, bk_recipe_use use) {
    bk_recipe_book *book = bk_take(region, 1, sizeof *book);
    book->region = region;
    book->pages = bk_subregion(region);
    book->model = model;
    book->use = defeats_recipes(model) ? BK_NO_RECIPES : use;
    book->rests = true;
    return book;
}

size_t bk_recipe_book_bytes(const bk_recipe_book *book) {
    return book->pages->bytes;
}

static bool is_full(const bk_recipe_book *book) {
    return book->pages->bytes >= MOST_BYTES;
}

static bk_recipe *look_up(const bk_recipe_book *book, bk_key key) {
    bk_recipe *recipe = book->buckets[key.hash % BUCKETS];
    for (; recipe; recipe = recipe->next) {
        bk_key known = recipe->outline.key;
        if (known.hash == key.hash && known.count == key.count &&
            !memcmp(known.words, key.words, key.count * sizeof *key.words))
            break;
    }
    return recipe;
}

static bk_recipe *add_recipe(bk_recipe_book *book, const bk_outline *outline,
                             const bk_saved_world *world, bk_numbers spans) {
    bk_recipe **bucket = &book->buckets[outline->key.hash % BUCKETS];
    bk_recipe recipe = {*outline, world, spans, book, *bucket, NULL};
    return *bucket = bk_take_copy(book->pages, &recipe, 1, sizeof recipe);
}

static bk_recipe *recipe_of_runner(void *context) {
    bk_recipe_book *book = context;
    const bk_runner *runner = book->runner;
    const bk_outline *found = &book->found;
    if (!bk_find_outline(book->runner, &book->found) || found->blanks.count > BK_MOST_BLANKS)
        return NULL;
    bk_recipe *recipe = look_up(book, found->key);
    if (recipe || is_full(book)) return recipe;
    bk_outline kept = {.key = found->key, .length = found->length};
    kept.key.words = bk_take_copy(book->pages, kept.key.words, kept.key.count, sizeof(uint32_t));
    kept.blanks.count = found->blanks.count;
    kept.blanks.items =
        bk_take_copy(book->pages, found->blanks.items, kept.blanks.count, sizeof(bk_blank));
    bk_numbers spans = {0};
    for (uint32_t i = 0; i < runner->active_blocks.count; i++)
        BK_APPEND(book->pages, spans) = runner->active_blocks.items[i].span;
    return add_recipe(book, &kept, bk_save_world(book->pages, runner), spans);
}

static void open_book(bk_recipe_book *book) {
    if (book->runner) return;
    book->runner = bk_new_runner(book->region, book->model, false);
    book->recorder = bk_new_recorder((bk_recorder_def){book->pages, book->runner, book->blanks,
                                                       recipe_of_runner, &book->found, book});
    BK_TAKE(book->pages, book->buckets, BUCKETS);
}

static const bk_recipe *recipe_in(const bk_saved_world *packed) {
    const bk_recipe *recipe = NULL;
    memcpy((void *)&recipe, packed->world, sizeof(bk_recipe *));
    return recipe;
}

const int32_t *bk_pack_world(const bk_recipe_outcome *outcome, bk_saved_world *packed) {
    uint32_t count = outcome->recipe->outline.blanks.count;
    int32_t *values = packed->world + RECIPE_WORDS;
    packed->words = (uint32_t)(sizeof *packed / sizeof(int32_t)) + RECIPE_WORDS + count;
    packed->phase = outcome->recipe->world->phase;
    packed->form = BK_SAVED_PACKED;
    memcpy(packed->world, (const void *)&outcome->recipe, sizeof(bk_recipe *));
    for (uint32_t i = 0; i < count; i++) values[i] = *outcome->values[i];
    return values;
}

const bk_saved_world *bk_unpack_world(bk_recipe_book *book, const bk_saved_world *world) {
    if (world->form != BK_SAVED_PACKED) return world;
    open_book(book);
    bk_load_filled(book->runner, recipe_in(world), world->world + RECIPE_WORDS);
    BK_RESERVE(book->region, book->unpacked, bk_saved_words(book->runner));
    bk_saved_world *unpacked = (bk_saved_world *)(void *)book->unpacked.items;
    bk_save_into(book->runner, unpacked);
    return unpacked;
}

/* This book's recipe for a world, whose values it puts in `blanks`; or NULL. */
static bk_recipe *recipe_for(bk_recipe_book *book, const bk_saved_world *world) {
    if (world->form == BK_SAVED_PACKED) {
        const bk_recipe *packer = recipe_in(world);
        memcpy(book->blanks, world->world + RECIPE_WORDS,
               packer->outline.blanks.count * sizeof(int32_t));
        if (packer->book == book) return (bk_recipe *)packer;
        bk_recipe *own = look_up(book, packer->outline.key);
        return own || is_full(book)
                   ? own
                   : add_recipe(book, &packer->outline, packer->world, packer->spans);
    }
    if (!world->phase.begun) return NULL;
    book->credit -= COST_OF_LOOKING;
    book->runner->sampled = false;
    bk_load_world(book->runner, world);
    bk_recipe *recipe = book->runner->sampled ? NULL : recipe_of_runner(book);
    for (uint32_t i = 0; recipe && i < book->found.blanks.count; i++)
        book->blanks[i] = book->runner->machine->heap[book->found.blanks.items[i].address];
    return recipe;
}

typedef enum progress { FOLLOWED, UNRECORDED, GAVE_UP } progress;

#define CALCULATE(name, expression)                                                                \
    case BK_OP_##name:                                                                             \
        step->result = bk_calculate(BK_OP_##name, b, c);                                           \
        step = step->next;                                                                         \
        continue;

static progress follow(bk_recipe_step *step, bk_known_moves *known) {
    bk_recipe_step *untried[BK_MOST_RECIPE_CHOICES];
    uint32_t untried_count = 0;
    known->count = 0;
    while (step) {
        const int32_t b = *step->b, c = *step->c;
        switch (step->kind) {
            BK_TOTAL_ARITHMETIC(CALCULATE)
            BK_DIVISIONS(CALCULATE)
        case BK_STEP_EQUAL: step = b == c ? step->next : step->other; continue;
        case BK_STEP_LESS: step = b < c ? step->next : step->other; continue;
        case BK_STEP_WITHIN:
            step = b >= step->constants[0] && b <= c ? step->next : step->other;
            continue;
        case BK_STEP_CHOICE:
            assert(untried_count < BK_MOST_RECIPE_CHOICES);
            untried[untried_count++] = step->other;
            step = step->next;
            continue;
        case BK_STEP_OUTCOME:
            if (known->count == BK_MOST_RECIPE_MOVES) return GAVE_UP;
            known->outcomes[known->count++] = step->outcome;
            break;
        case BK_STEP_NO_MOVE: break;
        default: return GAVE_UP;
        }
        if (!untried_count) return FOLLOWED;
        step = untried[--untried_count];
    }
    return UNRECORDED;
}

static bool is_worth_trying(bk_recipe_book *book) {
    if (book->use != BK_RECIPES_THAT_PAY) {
        book->credit = 0;
        return book->use == BK_ALL_RECIPES;
    }
    book->credit = book->credit < MOST_CREDIT ? book->credit + EARNED_BY_WORLD : MOST_CREDIT;
    book->rests = book->credit < (book->rests ? CREDIT_FOR_TRIAL : 0);
    return !book->rests;
}

const bk_known_moves *bk_follow_recipe(bk_recipe_book *book, const bk_saved_world *world) {
    if (!is_worth_trying(book)) return NULL;
    open_book(book);
    bk_recipe *recipe = recipe_for(book, world);
    progress made = recipe ? follow(recipe->first, &book->known) : GAVE_UP;
    if (made == UNRECORDED && !is_full(book)) {
        book->credit -= COST_OF_RECORDING;
        bk_record_moves(book->recorder, recipe);
        made = follow(recipe->first, &book->known);
        assert(made != UNRECORDED);
    }
    book->credit += made == FOLLOWED ? EARNED_BY_USE : -COST_OF_LOOKING;
    if (made != FOLLOWED) return NULL;
    book->known.spans = recipe->spans;
    return &book->known;
}
