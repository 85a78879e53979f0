/* The checker copies small structs all the time, and emscripten's memcpy first lines up its
 * pointers a byte at a time, which WebAssembly has no need of: that is a sixth of a proof's time.
 */
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

typedef struct __attribute__((packed, may_alias)) loose_word {
    uint32_t value;
} loose_word;

/* NOLINTNEXTLINE(*-declaration-parameter-name) */
void *memcpy(void *restrict target, const void *restrict source, size_t size) {
    char *to = target;
    const char *from = source;
    /* In each case the last piece may overlap the one before. */
    if (size >= sizeof(v128_t)) {
        size_t last = size - sizeof(v128_t);
        for (size_t at = 0; at < last; at += sizeof(v128_t))
            wasm_v128_store(to + at, wasm_v128_load(from + at));
        wasm_v128_store(to + last, wasm_v128_load(from + last));
    } else if (size >= sizeof(loose_word)) {
        size_t last = size - sizeof(loose_word);
        for (size_t at = 0; at < last; at += sizeof(loose_word))
            ((loose_word *)(to + at))->value = ((const loose_word *)(from + at))->value;
        ((loose_word *)(to + last))->value = ((const loose_word *)(from + last))->value;
    } else {
        while (size--) to[size] = from[size];
    }
    return target;
}
