#include "tape.h"

static bk_status apply(bk_fight *fight, const int32_t *entry) {
    bk_id id = (bk_id)entry[1];
    bk_actor actor = (bk_actor)entry[2];
    const int32_t *values = entry + TAPE_ENTRY_WORDS;
    switch (entry[0]) {
    case BK_NOTE_START: return bk_start(fight);
    case BK_NOTE_SET: return bk_set(fight, actor, id, values, (uint32_t)entry[3]);
    case BK_NOTE_POST: return bk_post(fight, actor, id, values, (uint32_t)entry[3]);
    case BK_NOTE_SPAWN: return bk_spawn(fight, id, NULL);
    case BK_NOTE_DESPAWN: return bk_despawn(fight, actor);
    default: return bk_pause(fight, actor, *values);
    }
}

static bk_status go_through_snapshot(bk_fight *fight, const bk_def *def, void *spare, size_t size) {
    bk_status status = bk_snapshot(fight, spare, size, &size);
    if (status == BK_OK) status = bk_init(fight, def);
    return status == BK_OK ? bk_restore(fight, spare, size) : status;
}

tape_result play_tape(bk_kernel kernel, bk_status (*step)(bk_fight *fight), void *spare,
                      size_t spare_size) {
    tape_result result = {NULL, 0, 0, 0};
    bk_def def = {.image = recorded.image,
                  .image_size = recorded.image_size,
                  .memory = recorded.memory,
                  .memory_size = recorded.memory_size,
                  .seed = 1,
                  .stand_ins = true,
                  .kernel = kernel};
    bk_fight fight;
    bk_status status = bk_init(&fight, &def);
    for (const int32_t *entry = recorded.entries; status <= BK_FINISHED && *entry != TAPE_END;
         entry += TAPE_ENTRY_WORDS + entry[3]) {
        if (*entry == TAPE_STEPS) {
            for (int32_t i = 0; i < entry[1]; i++) status = step(&fight);
        } else if (*entry == TAPE_HASH) {
            result.frames = bk_frame(&fight);
            result.hash = bk_hash(&fight);
            result.hashes++;
            if (result.hash != ((uint64_t)(uint32_t)entry[1] << 32 | (uint32_t)entry[2])) {
                result.problem = "the hash differs";
                return result;
            }
            if (spare && result.hashes % 8 == 1)
                status = go_through_snapshot(&fight, &def, spare, spare_size);
        } else {
            status = apply(&fight, entry);
        }
    }
    if (status > BK_FINISHED) result.problem = bk_status_text(status);
    return result;
}
