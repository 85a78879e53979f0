/* Any bytes as an image, stamped as an attacker would stamp them. */
#include "runtime/machine.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BUDGET = 1000, FRAMES = 12, HEADER_WORDS = sizeof(bk_image) / sizeof(uint32_t) };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bk_image *image = bk_exact_copy(data, size);
    if (bk_verify_header(image, size) == BK_OK) {
        if (image->budget > MOST_BUDGET) image->budget = MOST_BUDGET;
        image->stamp = bk_image_stamp(image);
        bk_fight fight;
        void *memory = bk_open_fight(&fight, image, size, image->rate % 4 == 0);
        if (memory) bk_exercise(&fight, FRAMES);
        free(memory);
    }
    free(image);
    return 0;
}

/* A word of the header or of one section, each as likely as the next, but code above all. */
static size_t pick_word(const bk_image *image, uint64_t random) {
    uint32_t section = (uint32_t)(random % ((uint64_t)3 * BK_SECTION_COUNT));
    if (section == BK_SECTION_COUNT) return (random >> 8) % HEADER_WORDS;
    if (section > BK_SECTION_COUNT) section = BK_SECTION_CODE;
    uint32_t first = image->sections[section].offset;
    uint32_t end = section + 1 < BK_SECTION_COUNT ? image->sections[section + 1].offset : 0;
    return end > first ? first + (random >> 8) % (end - first) : 0;
}

/* Bytes put in or taken out would only break the table of sections, so this changes words. */
/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    (void)most;
    bk_image *image = bk_exact_copy(data, size);
    uint64_t random = seed;
    if (bk_verify_header(image, size) == BK_OK) {
        uint32_t draws[4];
        for (int i = 0; i < 4; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            draws[i] = (uint32_t)(random >> 32);
        }
        size_t to = pick_word(image, draws[0]) % image->words;
        uint32_t edit[2] = {(draws[1] & 0xFFFF0000U) | (uint16_t)to, draws[2]};
        bk_instruction *code = (bk_instruction *)bk_section_of(image, BK_SECTION_CODE);
        uint32_t count = bk_count_of(image, BK_SECTION_CODE);
        if (draws[3] % 4 == 0)
            code[draws[1] % count] = code[draws[2] % count];
        else
            bk_apply_edits((uint32_t *)image, image->words, (const uint8_t *)edit, sizeof edit);
        memcpy(data, image, size);
    }
    free(image);
    return size;
}
