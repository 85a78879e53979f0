/* A fight as one search sees it: the script cut down to its slice, and a host. Threads share it. */
#ifndef BK_CHECK_MODEL_MODEL_H
#define BK_CHECK_MODEL_MODEL_H

#include "check/model/host_model.h"
#include "check/model/slice.h"

/** The words of the globals, of an actor or of a frame that go into a key. */
typedef struct bk_key_layout {
    const uint32_t *words; /* offset << 1 | whether it is a handle */
    uint32_t count;
    bool may_be_called; /* for a frame: else its act is always the first on its track */
    bk_numbers blocks;  /* for a frame: the spans of the must_end blocks that it is in */
} bk_key_layout;

/* Why an instruction is trapped. */
enum { BK_TRAP_INPUT = 1, BK_TRAP_BLOCKS = 2, BK_TRAP_UNREACHABLE = 4 };

/** Code for the machine, and what to run in place of its TRAPs. */
typedef struct bk_patched_code {
    const bk_instruction *trapped, *plain;
} bk_patched_code;

typedef struct bk_model {
    const bk_code_facts *code;
    const bk_host_model *host;
    const bk_slice *slice;
    bk_patched_code sliced, whole;
    uint8_t *traps; /* by pc */
    bk_key_layout globals;
    bk_key_layout *fields; /* by actor type */
    bk_key_layout *frames; /* by the pc that a track or a caller resumes at */
    bk_numbers numbers;    /* that the code compares with: good values to try for a wide input */
    /* The image to run the slice on. Calls that it leaves out spend nothing, so its budget is so
     * much lower that the script cannot spend its own without the slice doing so. That is a wall.
     */
    const bk_image *image;
    bool skips; /* nothing can happen in a frame on which no track is due */
} bk_model;

/** `reachable` is as for bk_slice_code. To run anything else is to hit a wall, and end a search. */
bk_model *bk_build_model(bk_region *region, const bk_code_facts *code, const bk_host_model *host,
                         const bool *reachable);

#endif
