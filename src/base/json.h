/* Builds JSON with jansson, and looks for a failed allocation just once, at the end. These are
 * inline so that only a part that uses them must link jansson. */
#ifndef BK_BASE_JSON_H
#define BK_BASE_JSON_H

#include "base/buffer.h"
#include "base/text_file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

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

/* jansson overlooks some failed writes, so the buffer is left to remember them. */
static inline int bk_add_json_piece(const char *piece, size_t length, void *buffer) {
    bk_buffer_add_bytes(buffer, piece, length);
    return 0;
}

/** Adds a value as one line, and frees it. NULL makes the buffer fail. */
static inline void bk_add_json_line(bk_buffer *buffer, json_t *value) {
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(15);
    if (json_dump_callback(value, bk_add_json_piece, buffer, flags) != 0) buffer->failed = true;
    bk_buffer_add(buffer, "\n");
    json_decref(value);
}

/** A string of text that may quote a path that is not UTF-8, or be cut short in a character. */
static inline json_t *bk_json_message(const char *message) {
    bk_text_file decoded = {0};
    bk_decode_text_from(&decoded, "UTF-8", message, strlen(message));
    json_t *string = json_string(decoded.text);
    free(decoded.text);
    return string;
}

/** A member that is a string with no zero byte in it, or NULL. */
static inline const char *bk_json_text(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    const char *text = json_string_value(member);
    return text && strlen(text) == json_string_length(member) ? text : NULL;
}

#endif
