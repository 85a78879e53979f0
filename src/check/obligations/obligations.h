/* obligations/ holds the table of all that must be shown for a fight to be `proved`: that each
 * place which could fault does not, that every frame ends, and that each goal stays within reach.
 *
 * Any method may settle any obligation, cheapest first. One that fails says why, and the report
 * prints the last such reason. The verdict is `proved` exactly when every obligation is.
 *
 * Each obligation is about all the runs that the host model allows from the check's start, up to
 * their first fault. So each can be proved alone: a block that is proved to end does so "short of a
 * fault", and a method may assume that no earlier instruction has faulted.
 */
#ifndef BK_CHECK_OBLIGATIONS_OBLIGATIONS_H
#define BK_CHECK_OBLIGATIONS_OBLIGATIONS_H

#include "check/check.h"
#include "check/model/code_facts.h"
#include "runtime/world.h"

/** A proof comes with a warning if a track can be shut in a must_end block for so many frames. */
enum { BK_LONG_FREEZE = 600 };

/** What an obligation of the kinds `fault` and `hang` rules out. */
typedef enum bk_hazard {
    BK_HAZARD_NONE,
    /* These belong to one instruction. */
    BK_HAZARD_DIVISION,
    BK_HAZARD_RANGE,
    BK_HAZARD_INDEX,
    BK_HAZARD_GONE,
    BK_HAZARD_ASSERT, /* an `assert`, an `invariant`, or a `random` whose range is empty */
    BK_HAZARD_NO_CHOICE,
    BK_HAZARD_POOL, /* a `spawn` finds its pool full */
    /* These belong to the whole script. */
    BK_HAZARD_BUDGET,
    BK_HAZARD_EVENTS,
    /* A handler is entered again, calls between actors go too deep, or a defer replaces its own
     * track. */
    BK_HAZARD_NESTING,
    BK_HAZARD_COUNT
} bk_hazard;

/** The compiler copies a function for each kind of actor that runs it, and each copy has its own
 * obligations. The report merges those of one place in the source. */
typedef struct bk_obligation {
    bk_obligation_kind kind;
    bk_hazard hazard;
    uint32_t pc;        /* the instruction that may fault, or a block's first; else 0 */
    uint32_t span;      /* for must_end: indexes the program's spans */
    uint32_t condition; /* for winnable: indexes the program's conditions */
    bk_position at;
    bk_obligation_status status;
    bk_proof_method method; /* that settled it, or that last tried */
    const char *reason;     /* what is in the way, or what failed; or NULL */
    const char *advice;     /* what the designer can do about it; or NULL */
} bk_obligation;

/** Whether it is about one instruction that may fault. */
static inline bool bk_is_place(const bk_obligation *obligation) {
    return obligation->hazard && obligation->pc;
}

/** Whether it is open. NULL is not. */
static inline bool bk_is_yet_to_prove(const bk_obligation *obligation) {
    return obligation && obligation->status == BK_OBLIGATION_OPEN;
}

typedef struct bk_obligations {
    bk_region *region;
    const bk_code_facts *code;
    BK_LIST(bk_obligation) all; /* never grows after bk_list_obligations */
    BK_LIST(const char *) premises;
    bool relies_on_rerolls; /* frames end only once a draw falls right, at whatever odds */
    uint32_t *place_of;     /* by pc: the index of its own obligation, plus 1; or 0 */
} bk_obligations;

/** Lists a program's obligations, all open. Looks have none, and nor has a bot other than `host`,
 * which may be BK_NO_ID. */
bk_obligations *bk_list_obligations(bk_region *region, const bk_code_facts *code, bk_id host);

/** A copy of the outcomes as they are now, to read while another thread settles more. */
bk_obligations *bk_copy_obligations(bk_region *region, const bk_obligations *table);

/** Runs the statement after it with `each` pointing to each obligation. */
#define BK_EACH_OBLIGATION(table, each)                                                            \
    for (bk_obligation * (each) = (table)->all.items;                                              \
         (each) < (table)->all.items + (table)->all.count; (each)++)

/* These find one obligation, and give NULL if the script has no such thing to prove. */

/** The instruction's own: not the budget's, the queue's or that of nesting. */
bk_obligation *bk_obligation_at(const bk_obligations *table, uint32_t pc);
/** BK_HAZARD_BUDGET, BK_HAZARD_EVENTS or BK_HAZARD_NESTING. */
bk_obligation *bk_limit_obligation(const bk_obligations *table, bk_hazard limit);
/** `which` is the span for must_end, the condition for winnable, and else 0. */
bk_obligation *bk_goal_obligation(const bk_obligations *table, bk_obligation_kind kind,
                                  uint32_t which);
/** The one that a fault breaks. */
bk_obligation *bk_obligation_broken_by(const bk_obligations *table, const bk_fault_record *fault);

/* These take NULL for an obligation, and then do nothing. Only a failure changes one that is
 * settled. Reasons and advice are clauses, with no capital or full stop, and are copied. */

/** `method` is for the report. */
void bk_mark_proved(bk_obligation *obligation, bk_proof_method method);
/** For a finding that is certain. It overrides a proof. */
void bk_mark_failed(bk_obligations *table, bk_obligation *obligation, const char *reason);
/** Says why a method could not settle it. `advice` may be NULL. */
void bk_leave_open(bk_obligations *table, bk_obligation *obligation, bk_proof_method method,
                   const char *reason, const char *advice);

/** Notes a sentence that some proof relies on. The same one twice counts once. */
void bk_use_premise(bk_obligations *table, const char *sentence);

/** Whether the verdict may be `proved`. */
bool bk_all_proved(const bk_obligations *table);

#endif
