/* src/check/model turns a compiled script into the smaller problem that a search explores. Nothing
 * here runs the script. Start with bk_build_model, which puts together:
 *
 *   code_facts     what each instruction reads and writes, and where it leads
 *   slice          which instructions and words can affect a wait, an ending or a fault
 *   key_layouts    which words tell one world from another
 *   idle_loops     which tracks will never do anything that matters again
 *   input_classes  which few values of a wide input stand for all
 *   host_model     what the game around the script is assumed to be able to do
 *
 * A model is never changed once built, so threads share it.
 */
#ifndef BK_CHECK_MODEL_MODEL_H
#define BK_CHECK_MODEL_MODEL_H

#include "check/model/host_model.h"
#include "check/model/slice.h"
#include "runtime/timers.h"

/** The most choices in one move. Draws after that are left to their streams. */
enum { BK_MAX_CHOICES = 2048 };

/** The words of the globals, of an actor or of a frame that go into a key: the string of words
 * by which a search knows a state that it has seen before. */
typedef struct bk_key_layout {
    const uint32_t *words; /* offset << 1 | whether it is a handle */
    uint32_t count;
    bool may_be_called;  /* for a frame: else its act is always the first on its track */
    bk_numbers blocks;   /* for a frame: the spans of the must_end blocks that it is in */
    uint32_t timers;     /* how many of the words, at the end, are timers */
    const bool *bullets; /* by offset: it is a handle to a bullet. NULL if none is */
    const bool *blanks;  /* by offset: it is a number in a variable that the script has named */
    bool is_plain;       /* none of its words is a handle or a timer */
} bk_key_layout;

/** The value of a layout's word `index` on the frame `now`: for a timer, the frames left. */
static inline int32_t bk_laid_out_word(const bk_key_layout *layout, uint32_t index,
                                       const int32_t *base, int32_t now) {
    int32_t word = base[layout->words[index] >> 1];
    return index < layout->count - layout->timers ? word : bk_frames_left(now, word);
}

/* Why an instruction is replaced by a TRAP, which hands control to the search before it runs. */
enum {
    BK_TRAP_INPUT = 1,       /* it reads an input, whose value the search must choose */
    BK_TRAP_BLOCKS = 2,      /* it may end a must_end block, or change which tracks are in one */
    BK_TRAP_UNREACHABLE = 4, /* the model was built on the belief that it never runs */
    BK_TRAP_ANSWER = 8,      /* it asks a hosted extern fn, whose answer the search must choose */
    BK_TRAP_GUIDE = 16,      /* a guide may post or spawn here, and no more often than the host */
    BK_TRAP_CLEANUP = 32,    /* the defers of a cancelled track may begin here */
    BK_TRAP_PREMISE = 64,    /* a premise is tested, or is found false */
    BK_TRAP_LOOP_BACK = 128, /* it loops to the first instruction of such defers */
    BK_TRAP_CALL = 256       /* it begins or ends a call that a faulty host could mishandle */
};

/** Code for the machine, and what to run in place of its TRAPs. */
typedef struct bk_patched_code {
    const bk_instruction *trapped, *plain;
} bk_patched_code;

typedef struct bk_model {
    const bk_code_facts *code;
    const bk_host_model *host;
    const bk_slice *slice;
    bk_patched_code sliced, whole; /* with jumps over what is not needed, and without */
    uint16_t *traps;               /* by pc */
    bk_id *lone_inputs; /* by pc: the global input that it reads, if it can read no other */
    bk_key_layout globals;
    bk_key_layout *fields; /* by actor type */
    bk_key_layout *frames; /* by the pc that a track or a caller resumes at */
    bk_numbers numbers;    /* that the code compares with: good values to try for a wide input */
    bk_numbers *classes;   /* by id: see bk_find_input_classes */
    /* The image to run the slice on. It has a lower budget, to allow for what a search does not
     * run: whenever the whole script would run out, the slice does. If the slice runs out, the
     * model no longer stands for the script, and the search can conclude nothing. */
    const bk_image *image;
    /* Two runs of one move that differ only by this much of that budget may be taken as one. */
    uint32_t budget_slack;
    bool skips; /* nothing can happen in a frame on which no track is due, so it may be skipped */
} bk_model;

/** `reachable` is as for bk_slice_code. The sliced code traps every other instruction with
 * BK_TRAP_UNREACHABLE: a search that comes to one has left the model, and must stop. */
bk_model *bk_build_model(bk_region *region, const bk_code_facts *code, const bk_host_model *host,
                         const bool *reachable);

#endif
