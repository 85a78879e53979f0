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

/* One expression, in one instance: what completion needs to know of its surroundings. */
typedef struct bk_expression_use {
    const struct bk_node *node;
    const struct bk_type *type;    /* NULL if it has an error */
    const int32_t *constant;       /* its words, if they are known when the script is built */
    const struct bk_type *wanted;  /* what its place asks for, or NULL */
    const struct bk_local *locals; /* the newest of those in scope */
    const struct bk_kind *scope;   /* whose members are in scope, or NULL */
} bk_expression_use;

/* Hears of each name as it resolves, in no set order and perhaps several times. It hears nothing of
 * the bodies in std/ that the script does not use. */
typedef struct bk_name_sink {
    void (*record)(void *context, const bk_name_use *use);
    void *context;
    void (*record_expression)(void *context, const bk_expression_use *use); /* optional */
} bk_name_sink;

#endif
