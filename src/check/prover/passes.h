/* The graph of summaries, built again each time that they are made more precise. */
#ifndef BK_CHECK_PROVER_PASSES_H
#define BK_CHECK_PROVER_PASSES_H

#include "check/prover/prover.h"
#include "check/prover/summary_graph.h"

typedef struct bk_refined {
    uint32_t number;
    bk_precision was;
    bool kept_credit;
} bk_refined;

typedef struct bk_passes {
    bk_prover_def def;
    bk_region *region, *pass_region;
    bk_quantities quantities;
    bk_summarizer *summarizer;
    bk_summary_graph *graph;
    uint32_t limit, most; /* of worlds in a graph: for now, and for the memory that there is */
    bool has_extras;      /* nothing has been forgotten for the graph's size, nor refined */
    uint64_t dice;
    uint64_t work_at_reading;    /* the summarizer's, when the clock was last read */
    uint32_t restart_at;         /* once the quantities have changed: how far this graph is taken */
    uint32_t most_unexpanded;    /* worlds that this graph has had waiting at one time */
    BK_LIST(bk_refined) refined; /* for this pass, and to be undone if it grows past the limit */
} bk_passes;

typedef enum bk_pass_status {
    BK_PASS_PAUSED,
    BK_PASS_BUILT,    /* the graph is ready to be judged, though it may be incomplete */
    BK_PASS_TOO_LARGE /* with nothing left to undo */
} bk_pass_status;

/** Begins the first pass, which is the roughest. */
bk_passes *bk_open_passes(bk_region *region, bk_prover_def def);

/** Goes on with the graph until the budget's clock reads `until`. */
bk_pass_status bk_build_pass(bk_passes *passes, double until);

/** Begins a pass with some quantities refined. With none, it allows larger graphs instead, if that
 * could help. False if there is nothing left to try. */
bool bk_begin_next_pass(bk_passes *passes, const bk_numbers *chosen);

#endif
