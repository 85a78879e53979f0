/* An instruction as a line of text, such as `ADD hp, hp, #1`. */
#ifndef BK_BYTECODE_DISASSEMBLE_H
#define BK_BYTECODE_DISASSEMBLE_H

#include "base/buffer.h"
#include "runtime/image.h"

/** Names that an image does not hold, from someone who has the script. Each function adds a name to
 * `text` and returns true, or adds nothing and returns false. */
typedef struct bk_code_names {
    /** The variable that holds an operand, as the instruction at `pc` sees it. */
    bool (*add_variable)(const void *context, bk_buffer *text, uint32_t pc, uint32_t operand);
    /** The function whose FUNCTION instruction is at `pc`. */
    bool (*add_function)(const void *context, bk_buffer *text, uint32_t pc);
    const void *context;
} bk_code_names;

/** Adds the instruction at `pc` of a verified image, with no line end. `names` may be NULL. */
void bk_disassemble(bk_buffer *text, const bk_image *image, uint32_t pc,
                    const bk_code_names *names);

#endif
