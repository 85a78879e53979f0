/* What the host (the game around the script) is assumed to be able to do. */
#ifndef BK_CHECK_MODEL_HOST_MODEL_H
#define BK_CHECK_MODEL_HOST_MODEL_H

#include "check/model/code_facts.h"

typedef struct bk_host_model {
    bk_id bot;            /* if set, this bot is the whole of the host */
    bk_numbers inputs;    /* ids of the inputs that it may set to any value */
    bk_numbers posts;     /* ids of the messages that it may post */
    bk_numbers spawns;    /* actor types that only it can create */
    uint32_t calls;       /* how many posts and spawns may come between two frames */
    bk_numbers guides;    /* ids of the other bots, which may lead a search deep into the fight */
    bk_id *global_inputs; /* by word: the one of `inputs` that it belongs to, or BK_NO_ID */
    bk_id **field_inputs; /* the same, by actor type */
} bk_host_model;

/** `pinned`, by id, marks the inputs that keep their values. With `guided`, other bots guide. */
bk_host_model *bk_describe_host(bk_region *region, const bk_code_facts *code, bk_id bot,
                                bool guided, uint32_t calls, const bool *pinned);

/** The input that a word of an actor type or of the globals belongs to, or BK_NO_ID. */
bk_id bk_input_at(const bk_code_facts *code, const bk_host_model *host, bk_space space,
                  uint32_t type, uint32_t offset);

/** The actor types that have a variable or take a message. */
bk_kinds bk_owners_of(const bk_code_facts *code, bk_id member);

#endif
