/* src/binding is bosskit/binding.h: a thin public face on the compiler, a session and the checker.
 * Start here, with the objects that its files share. */
#ifndef BK_BINDING_OBJECTS_H
#define BK_BINDING_OBJECTS_H

#include <bosskit/binding.h>

#include "playback/session/session.h"

#include <stdatomic.h>

struct bk_script {
    atomic_uint users; /* its owner and its bouts, which a garbage collector frees in any order */
    char *path;
    bk_memory_file *held;
    size_t held_count, held_capacity;
    bk_file_reader *reader;
    void *context;
    bk_files files;
    bk_program *program; /* NULL until it is compiled; with errors, it has no image */
    bk_buffer messages;
};

struct bk_bout {
    bk_script *script;
    bk_session *session; /* NULL if it could not be opened */
    bk_answerer *answerer;
    void *context;
    bk_buffer text;
    bk_problem problem;
};

/** A script's program, or NULL if it cannot be run. */
static inline const bk_program *bk_runnable_program(const bk_script *script) {
    return script && script->program && script->program->image ? script->program : NULL;
}

/** Whether a bout may be changed now: BK_OK, or why not. */
bk_status bk_admit_bout(const bk_bout *bout);

#endif
