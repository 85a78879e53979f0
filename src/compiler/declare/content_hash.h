/* The hashes that an image keeps of its names, texts and tables. They are FNV-1a. Replays hold
 * hashes that are made from these, so they never change. */
#ifndef BK_COMPILER_DECLARE_CONTENT_HASH_H
#define BK_COMPILER_DECLARE_CONTENT_HASH_H

#include <stdint.h>

#define BK_CONTENT_HASH_START 2166136261U

/** The hash of some content with one more item at its end. */
static inline uint32_t bk_fold_content(uint32_t hash, uint32_t item) {
    return (hash ^ item) * 16777619U;
}

/** The hash of a name, or of a text's bytes. */
static inline uint32_t bk_hash_text(const char *text) {
    uint32_t hash = BK_CONTENT_HASH_START;
    while (*text) hash = bk_fold_content(hash, (unsigned char)*text++);
    return hash;
}

#endif
