/* All that one check works on: check.c fills it in, strategy.c searches, report/ reads it. */
#ifndef BK_CHECK_CONTEXT_H
#define BK_CHECK_CONTEXT_H

#include "check/exhaustive/search.h"
#include "check/guided/explore.h"
#include "check/guided/premises.h"
#include "check/obligations/obligations.h"
#include "check/prover/prover.h"

typedef struct bk_check_context {
    bk_region region;
    bk_region proof_region; /* for the obligations and for provers.h, which may have a thread */
    jmp_buf out_of_memory;
    const bk_check_def *def;
    bk_check_result *result;
    bk_budget budget;
    bk_session *session; /* stands where the check starts */
    const bk_code_facts *code;
    const bk_saved_world *root; /* the world that it starts from */
    const bk_host_model *host;  /* with no guides and no restarts */
    const bk_model *guided;     /* of all the code, with both */
    bool is_new_game;           /* that world has not started */
    bk_obligations *obligations;
    bk_prover *prover;               /* NULL until its first turn */
    bk_search *search;               /* the exhaustive one */
    bk_guided_search *guided_search; /* NULL until its first turn */
    bool unexplained;                /* something was found, and its replay did not show it */
    bool has_no_run;                 /* every play breaks an `assume` */
    const char *gave_up;             /* why the searches stopped before any limit, or NULL */
    bk_numbers lucky;                /* the spans of the stand-ins whose luck a way out needs */
} bk_check_context;

/** Runs the searches in turn until there is a verdict or the budget is spent. */
void bk_run_searches(bk_check_context *context);

/** Warns of what a proof allows, though a designer may not want it. */
void bk_add_caveats(bk_check_context *context);

/** Warns of each premise that real play has not borne out. */
void bk_warn_of_premises(bk_check_context *context, const bk_tested_premises *tested);

#endif
