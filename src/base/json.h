/* Builds JSON with jansson, and looks for a failed allocation just once, at the end. These are
 * inline so that only a part that uses them must link jansson. */
#ifndef BK_BASE_JSON_H
#define BK_BASE_JSON_H

#include "base/buffer.h"

#include <jansson.h>
#include <stdlib.h>

/** Each of these two takes over `value`. If that or the container is NULL, or memory runs out, the
 * container is freed and becomes NULL. */
static inline void bk_json_set(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) == 0) return;
    json_decref(*object);
    *object = NULL;
}

static inline void bk_json_append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) == 0) return;
    json_decref(*array);
    *array = NULL;
}

/** Adds a value as one line, and frees it. NULL makes the buffer fail. */
static inline void bk_add_json_line(bk_buffer *buffer, json_t *value) {
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    if (text)
        bk_buffer_print(buffer, "%s\n", text);
    else
        buffer->failed = true;
    free(text);
    json_decref(value);
}

#endif
