/* What the fuzz targets share. They run in the root of the checkout. */
#ifndef BK_TESTS_FUZZ_SUPPORT_H
#define BK_TESTS_FUZZ_SUPPORT_H

#include "playback/files/load.h"

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/** Stops the fuzzer with a finding. */
_Noreturn void bk_found(const char *what, const char *detail);
#define BK_REQUIRE(condition, detail) ((condition) ? (void)0 : bk_found(#condition, detail))

/** Exactly `size` bytes, so that the sanitizer sees a step past them. */
void *bk_exact_copy(const void *data, size_t size);

/** Writes a file in a temporary folder. The path lasts until the next call. */
const char *bk_input_file(const char *name, const void *data, size_t size);

/** Whether an input might name a file outside that folder. */
bool bk_may_leave_folder(const uint8_t *data, size_t size);

/** tests/fuzz/fight.boss, compiled once. */
const bk_program *bk_sample_program(void);

/** Reads `data` as changes to `words`, eight bytes each. Returns how many words are left. */
size_t bk_apply_edits(uint32_t *words, size_t count, const uint8_t *data, size_t size);

/** Makes a fight in exactly the memory that it asks for, to free; NULL if that is a lot, or if the
 * image is refused. */
void *bk_open_fight(bk_fight *fight, const void *image, size_t size, bool looks);

/** Plays the host for some frames, with every call of the API. Returns a hash of all it saw of the
 * rules. */
uint64_t bk_exercise(bk_fight *fight, uint32_t frames);

/** Requires a program to have either errors, or an image whose rules play the same with and without
 * looks. */
void bk_check_program(const bk_program *program);

#endif
