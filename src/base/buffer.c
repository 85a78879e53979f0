#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool bk_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity) return true;
    if (wanted > SIZE_MAX / 2 / item_size) return false;
    size_t grown = wanted < 16 ? 32 : wanted * 2;
    void *array;
    memcpy(&array, items, sizeof array);
    array = realloc(array, grown * item_size);
    if (!array) return false;
    memcpy(items, &array, sizeof array);
    *capacity = grown;
    return true;
}

static bool make_room(bk_buffer *buffer, size_t length) {
    if (!bk_reserve(&buffer->text, &buffer->capacity, buffer->length + length + 1, 1))
        buffer->failed = true;
    return buffer->text && !buffer->failed;
}

void bk_buffer_add_bytes(bk_buffer *buffer, const char *bytes, size_t length) {
    if (!make_room(buffer, length)) return;
    memcpy(buffer->text + buffer->length, bytes, length);
    buffer->length += length;
    buffer->text[buffer->length] = '\0';
}

void bk_buffer_add(bk_buffer *buffer, const char *text) {
    bk_buffer_add_bytes(buffer, text, strlen(text));
}

/* Traces are mostly numbers, and printf would be most of their cost. */
void bk_buffer_add_int(bk_buffer *buffer, int64_t value) {
    char digits[24];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0) digits[--first] = '-';
    bk_buffer_add_bytes(buffer, digits + first, sizeof digits - first);
}

void bk_buffer_print(bk_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) buffer->failed = true;
    if (length < 0 || !make_room(buffer, (size_t)length)) return;
    va_start(arguments, format);
    vsnprintf(buffer->text + buffer->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}

const char *bk_buffer_text(const bk_buffer *buffer) {
    return buffer->length ? buffer->text : "";
}

void bk_buffer_clear(bk_buffer *buffer) {
    buffer->length = 0;
    if (buffer->text) buffer->text[0] = '\0';
}

void bk_buffer_free(bk_buffer *buffer) {
    free(buffer->text);
    *buffer = (bk_buffer){0};
}

char *bk_copy_text(const char *text, size_t length) {
    bk_buffer copy = {0};
    bk_buffer_add_bytes(&copy, text, length);
    return copy.text;
}

bool bk_fail(bk_problem *problem, const char *format, ...) {
    bk_problem fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *problem = fresh;
    return false;
}
