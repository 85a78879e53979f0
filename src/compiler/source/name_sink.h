/* The name index: what each name in a script means, for tools such as an editor. */
#ifndef BK_COMPILER_SOURCE_NAME_SINK_H
#define BK_COMPILER_SOURCE_NAME_SINK_H

#include <stdbool.h>
#include <stdint.h>

/* One name, as written. The pointers live as long as the program. */
typedef struct bk_name_use {
    uint32_t file, start, end; /* the bytes of the name */
    /* The node that declares it, or NULL if it is built in. A local's is its LOCAL, FIELD or FOR,
     * or its NAME in an `await` or a pattern. Its `name_start` is where the name stands. */
    const struct bk_node *declaration;
    bool declares; /* this is that declaration's own name */
    /* A value's type, or the type that is named; or, as a struct, a function's parameters or the
     * fields of an event or message. NULL if it has none, or if that is not known yet. */
    const struct bk_type *type;
    /* The instance: a body is compiled once for each kind of actor that runs it, and a name in it
     * may mean something else each time. */
    const char *actor; /* the name of that kind, or NULL */
    int32_t function;  /* indexes a finished program's `functions`; -1 if no code is kept */
} bk_name_use;

/* Hears of each name as it resolves, in no set order and perhaps several times. It hears nothing of
 * a script with syntax errors, or of the bodies in std/ that the script does not use. */
typedef struct bk_name_sink {
    void (*record)(void *context, const bk_name_use *use);
    void *context;
} bk_name_sink;

#endif
