/* The memory of one compilation, and its strings. */
#include "compiler/source/source_state.h"

#include "base/file_guard.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16, ALIGNMENT = _Alignof(max_align_t), FIRST_STRING_CAPACITY = 512 };

typedef union bk_chunk {
    union bk_chunk *next;
    char padding[ALIGNMENT];
} chunk;

/* bk_grow keeps an array's capacity just before its first item. */
typedef union array_header {
    size_t capacity;
    char padding[ALIGNMENT];
} array_header;

static _Noreturn void give_up(bk_sources *sources) {
    assert(sources->out_of_memory && "a finished program's sources cannot allocate");
    longjmp(*sources->out_of_memory, 1);
}

static struct bk_sources_state *state_of(bk_sources *sources) {
    if (!sources->state) sources->state = calloc(1, sizeof *sources->state);
    if (!sources->state) give_up(sources);
    return sources->state;
}

void bk_sources_free(bk_sources *sources) {
    for (chunk *next = sources->state ? sources->state->chunks : NULL; next;) {
        chunk *freed = next;
        next = freed->next;
        free(freed);
    }
    if (sources->state) {
        bk_buffer_free(&sources->state->error_text);
        bk_buffer_free(&sources->state->warning_text);
    }
    free(sources->state);
    *sources = (bk_sources){.out_of_memory = sources->out_of_memory,
                            .importer = sources->importer,
                            .file_system = sources->file_system};
}

static char *add_chunk(bk_sources *sources, size_t size) {
    chunk *added = calloc(1, sizeof *added + size);
    if (!added) give_up(sources);
    added->next = sources->state->chunks;
    sources->state->chunks = added;
    return (char *)(added + 1);
}

void *bk_allocate(bk_sources *sources, size_t size) {
    struct bk_sources_state *state = state_of(sources);
    if (size > SIZE_MAX / 4) give_up(sources);
    if (size > CHUNK_SIZE / 4) return add_chunk(sources, size);
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (size > state->unused_size) {
        state->unused = add_chunk(sources, CHUNK_SIZE);
        state->unused_size = CHUNK_SIZE;
    }
    void *memory = state->unused;
    state->unused += size;
    state->unused_size -= size;
    return memory;
}

void *bk_grow(bk_sources *sources, void *items, size_t count, size_t item_size) {
    size_t capacity = items ? ((array_header *)items)[-1].capacity : 0;
    if (count < capacity) return items;
    assert(count == capacity);
    size_t wanted = count ? 2 * count : 2;
    size_t size = 0;
    if (__builtin_mul_overflow(wanted, item_size, &size) || size > SIZE_MAX / 4) give_up(sources);
    array_header *header = bk_allocate(sources, sizeof *header + size);
    header->capacity = wanted;
    if (items) memcpy(header + 1, items, capacity * item_size);
    return header + 1;
}

const char *bk_adopt_text(bk_sources *sources, bk_text_file *file) {
    if (file->out_of_memory) give_up(sources);
    if (!file->text) return NULL;
    jmp_buf *outer = sources->out_of_memory;
    jmp_buf failure;
    sources->out_of_memory = &failure;
    if (setjmp(failure)) {
        sources->out_of_memory = outer;
        free(file->text);
        give_up(sources);
    }
    char *text = bk_allocate(sources, file->length + 1);
    sources->out_of_memory = outer;
    memcpy(text, file->text, file->length + 1);
    free(file->text);
    file->text = NULL;
    return text;
}

static void grow_strings(bk_sources *sources) {
    struct bk_sources_state *state = sources->state;
    uint32_t capacity = state->string_capacity ? 2 * state->string_capacity : FIRST_STRING_CAPACITY;
    bk_interned *strings = bk_allocate(sources, capacity * sizeof *strings);
    for (uint32_t i = 0; i < state->string_capacity; i++) {
        if (!state->strings[i].text) continue;
        uint32_t slot = state->strings[i].hash & (capacity - 1);
        while (strings[slot].text) slot = (slot + 1) & (capacity - 1);
        strings[slot] = state->strings[i];
    }
    state->strings = strings;
    state->string_capacity = capacity;
}

const char *bk_intern(bk_sources *sources, const char *text, size_t length) {
    struct bk_sources_state *state = state_of(sources);
    if (2 * state->string_count >= state->string_capacity) grow_strings(sources);
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)text[i]) * 16777619U;
    uint32_t mask = state->string_capacity - 1;
    assert((state->string_capacity & mask) == 0 && state->string_count < mask);
    uint32_t slot = hash & mask;
    for (; state->strings[slot].text; slot = (slot + 1) & mask) {
        const bk_interned *known = &state->strings[slot];
        if (known->hash == hash && known->length == length &&
            memcmp(known->text, text, length) == 0) {
            return known->text;
        }
    }
    char *copy = (char *)bk_allocate(sources, length + 2) + 1; /* the byte before is bk_set_tag's */
    memcpy(copy, text, length);
    state->strings[slot] = (bk_interned){copy, (uint32_t)length, hash};
    state->string_count++;
    return copy;
}

void bk_set_tag(const char *interned, uint8_t tag) {
    ((char *)interned)[-1] = (char)tag;
}

const char *bk_format_list(bk_sources *sources, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) give_up(sources);
    char *text = bk_allocate(sources, (size_t)length + 1);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *bk_format(bk_sources *sources, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = bk_format_list(sources, format, arguments);
    va_end(arguments);
    return text;
}

void bk_note_input(bk_sources *sources, const char *path, bool built_in) {
    /* The tag of this key, which no word of a script can equal, marks the paths that are listed. */
    const char *text = bk_format(sources, "%c %s", built_in ? '+' : '-', path);
    const char *key = bk_intern(sources, text, strlen(text));
    if (bk_tag_of(key)) return;
    bk_set_tag(key, 1);
    bk_guard_input(path);
    BK_PUSH(sources, sources->inputs, sources->input_count) = (bk_input_path){key + 2, built_in};
}
