/* What the host (the game around the script) is assumed to be able to do. This is the only
 * description of it: every search and analysis takes the host's moves from here, and the report
 * prints it.
 */
#ifndef BK_CHECK_MODEL_HOST_MODEL_H
#define BK_CHECK_MODEL_HOST_MODEL_H

#include "check/model/code_facts.h"

/** An extern act that the host does itself. Each call is open until the host ends it, with any
 * result. That may take any time, but not for ever. */
typedef struct bk_hosted_act {
    bk_id begin, done; /* its event, and the message that ends it */
} bk_hosted_act;

/** Holds the draws of one stand-in still, to ask what a way out owes to luck. */
typedef struct bk_held_draws {
    const bool *at;  /* by pc; NULL if no draw is held */
    uint32_t halves; /* each gives its first option with 0, its middle with 1 and its last with 2 */
} bk_held_draws;

typedef struct bk_host_model {
    bk_id bot;         /* if set, this bot does all the host's setting, posting and spawning */
    bk_numbers inputs; /* ids of the inputs that it may set to any value */
    bk_numbers posts;  /* ids of the messages that it may post */
    bk_numbers spawns; /* actor types that only it can create */
    uint32_t calls;    /* how many posts and spawns may come between two frames */
    BK_LIST(bk_hosted_act) hosted_acts;
    bk_numbers hosted_fns;      /* ids of the extern fns that it may answer with any value */
    bk_numbers stand_in_inputs; /* ids of the inputs that it sets only as the stand-ins do */
    bk_held_draws held;
    /* Ids of the saved variables. It may quit at any moment, or after the ending, and start again
     * with the values that they then have. So each such save is a start to check, and no way out.
     */
    bk_numbers saves;
    /* Set by bk_with_restarts: a move may then end with such a restart. */
    const struct bk_saved_world *new_game;
    /* Ids of the other bots. A win by any of them clears a world of suspicion. Only the guides,
     * which do nothing that this host could not, may play a part of a finding. */
    bk_numbers players, guides;
    /* As in bk_check_def. While a world's host has yet to make its one fault, only bk_make_move
     * knows what can happen: the intervals, and any other summary, must give up. */
    uint32_t faults, spared_count;
    const struct bk_mishap *spared;
    bk_id *global_inputs; /* by word: the one of `inputs` that it belongs to, or BK_NO_ID */
    bk_id **field_inputs; /* the same, by actor type */
} bk_host_model;

/** What the host may do: all that `bot` does, or with BK_NO_ID all that a game can. `pinned`, by
 * id, marks the inputs that keep their values. With `guided`, other bots may guide. */
bk_host_model *bk_describe_host(bk_region *region, const bk_code_facts *code, bk_id bot,
                                bool guided, uint32_t calls, const bool *pinned);

/** A copy of a host whose moves include restarting, if the script saves anything. `new_game` is a
 * fight that has its params and has not started. */
const bk_host_model *bk_with_restarts(bk_region *region, const bk_host_model *host,
                                      const struct bk_saved_world *new_game);

/** The input that a word of an actor type or of the globals belongs to, or BK_NO_ID. */
bk_id bk_input_at(const bk_code_facts *code, const bk_host_model *host, bk_space space,
                  uint32_t type, uint32_t offset);

/** The actor types that have a variable or take a message. */
bk_kinds bk_owners_of(const bk_code_facts *code, bk_id member);

/** The input through which the tools tell a scene's stand-in how it is going; or BK_NO_ID. */
bk_id bk_scene_progress_of(const bk_code_facts *code);

/** By pc: whether it is code of a bot or a stand-in that the instructions from `first` to just
 * below `end` are, or may call or start. */
bool *bk_host_code_from(bk_region *region, const bk_code_facts *code, uint32_t first, uint32_t end);

#endif
