/* A real snapshot with any changes: the first byte picks it, and the rest are edits. */
#include "support.h"

#include <stdlib.h>

enum { MOMENTS = 8, FRAMES_APART = 3, FRAMES = 12 };

static struct {
    void *words;
    size_t size;
} moments[2][MOMENTS];

static void *open_sample(bk_fight *fight, bool looks) {
    const bk_program *program = bk_sample_program();
    void *memory = bk_open_fight(fight, program->image, program->image_size, looks);
    BK_REQUIRE(memory, NULL);
    return memory;
}

static void take_snapshots(bool looks) {
    bk_fight fight;
    void *memory = open_sample(&fight, looks);
    bk_start_bot(&fight, bk_find(&fight, BK_BOT, "hero"));
    for (int i = 0; i < MOMENTS; i++) {
        size_t size = moments[looks][i].size = bk_snapshot_size(&fight);
        moments[looks][i].words = malloc(size);
        BK_REQUIRE(bk_snapshot(&fight, moments[looks][i].words, size, NULL) == BK_OK, NULL);
        for (int frame = 0; frame < FRAMES_APART; frame++)
            BK_REQUIRE(bk_step(&fight) == BK_OK, bk_get_fault(&fight).what);
    }
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    bool looks = data[0] & 1;
    int moment = data[0] / 2 % MOMENTS;
    if (!moments[looks][0].words) take_snapshots(looks);
    size_t bytes = moments[looks][moment].size;
    uint32_t *words = bk_exact_copy(moments[looks][moment].words, bytes);
    bytes = bk_apply_edits(words, bytes / sizeof *words, data + 1, size - 1) * sizeof *words;
    void *snapshot = bk_exact_copy(words, bytes);

    bk_fight fight;
    void *memory = open_sample(&fight, looks);
    uint64_t before = bk_hash(&fight);
    if (bk_restore(&fight, snapshot, bytes) == BK_OK)
        bk_exercise(&fight, FRAMES);
    else
        BK_REQUIRE(bk_hash(&fight) == before, "a refused snapshot changed the fight");
    free(memory);
    free(snapshot);
    free(words);
    return 0;
}
