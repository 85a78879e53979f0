/* How the C that `bosskit build --native` writes comes to bk_init, in the place of an image. */
#ifndef BK_RUNTIME_NATIVE_FIGHT_H
#define BK_RUNTIME_NATIVE_FIGHT_H

#include "runtime/machine.h"

#define BK_NATIVE_MAGIC 0x544E4B42U

typedef struct bk_native_code {
    const void *image; /* without its optimised code and entries, but with the stamp that it had */
    bk_code_runner *run;
    void (*run_frame)(bk_machine *m);
    uint32_t machine_size; /* to tell code that was written for another runtime */
    bool small;            /* it was compiled with BK_SMALL, and so relies on that */
} bk_native_code;

/* The game's header declares a struct like this under the image's name. Code cannot be verified, so
 * it must not be possible to pass off a file's bytes as one: `self` is the struct's own address. */
typedef struct BK_MAY_ALIAS bk_native_fight {
    uint32_t magic, version;
    const void *self, *code;
} bk_native_fight;

/** Whether an address is aligned for one. */
static inline bool bk_can_be_native(const void *address) {
    typedef struct {
        char before;
        bk_native_fight fight;
    } padded;
    return (uintptr_t)address % offsetof(padded, fight) == 0;
}

#endif
