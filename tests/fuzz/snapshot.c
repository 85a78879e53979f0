/* A real snapshot with any changes: the first byte picks it, and the rest are edits. */
#include "support.h"

#include <stdlib.h>

enum { MOMENTS = 8, FRAMES_APART = 3, FRAMES = 12 };

typedef enum sample { FIGHT, FIGHT_WITH_LOOKS, CROWD, SAMPLES } sample;

static struct {
    void *words;
    size_t size;
} moments[SAMPLES][MOMENTS];

static const bk_program *crowd_program(void) {
    static const bk_program *program;
    bk_buffer errors = {0};
    if (!program) program = bk_load_program("tests/fuzz/crowd.boss", &errors);
    BK_REQUIRE(program, errors.text);
    return program;
}

static void *open_sample(bk_fight *fight, sample which) {
    const bk_program *program = which == CROWD ? crowd_program() : bk_sample_program();
    void *memory =
        bk_open_fight(fight, program->image, program->image_size, which == FIGHT_WITH_LOOKS);
    BK_REQUIRE(memory, NULL);
    return memory;
}

static void take_snapshots(sample which) {
    bk_fight fight;
    void *memory = open_sample(&fight, which);
    bk_start_bot(&fight, bk_find(&fight, BK_BOT, "hero"));
    for (int i = 0; i < MOMENTS; i++) {
        size_t size = moments[which][i].size = bk_snapshot_size(&fight);
        moments[which][i].words = malloc(size);
        BK_REQUIRE(bk_snapshot(&fight, moments[which][i].words, size, NULL) == BK_OK, NULL);
        for (int frame = 0; frame < FRAMES_APART; frame++)
            BK_REQUIRE(bk_step(&fight) == BK_OK, bk_get_fault(&fight).what);
    }
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    sample which = (sample)(data[0] % SAMPLES);
    int moment = data[0] / SAMPLES % MOMENTS;
    if (!moments[which][0].words) take_snapshots(which);
    size_t bytes = moments[which][moment].size;
    uint32_t *words = bk_exact_copy(moments[which][moment].words, bytes);
    bytes = bk_apply_edits(words, bytes / sizeof *words, data + 1, size - 1) * sizeof *words;
    void *snapshot = bk_exact_copy(words, bytes);

    bk_fight fight;
    void *memory = open_sample(&fight, which);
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
