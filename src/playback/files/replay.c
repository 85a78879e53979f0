/* Replays in memory. */
#include "playback/files/replay.h"

#include <stdlib.h>
#include <string.h>

bool bk_replay_add(bk_replay *replay, bk_input input, const int32_t *values) {
    if (!bk_reserve(&replay->inputs, &replay->input_capacity, replay->input_count + 1,
                    sizeof input) ||
        !bk_reserve(&replay->words, &replay->word_capacity, replay->word_count + input.count + 1,
                    sizeof *values))
        return false;
    input.first = replay->word_count;
    if (input.count) memcpy(replay->words + input.first, values, input.count * sizeof *values);
    replay->word_count += input.count;
    replay->inputs[replay->input_count++] = input;
    return true;
}

bool bk_replay_add_from(bk_replay *replay, const bk_replay *other, size_t index) {
    return bk_replay_add(replay, other->inputs[index], other->words + other->inputs[index].first);
}

bool bk_replay_add_scene_line(bk_replay *replay, uint32_t frame, const char *line, size_t length) {
    bk_input input = {.frame = frame, .kind = BK_INPUT_SCENE, .count = (uint32_t)(length / 4 + 1)};
    int32_t *words = calloc(input.count, sizeof *words);
    bool ok = words && bk_replay_add(replay, input, memcpy(words, line, length));
    free(words);
    return ok;
}

bool bk_replay_add_hash(bk_replay *replay, uint32_t frame, uint64_t hash) {
    if (!bk_reserve(&replay->hashes, &replay->hash_capacity, replay->hash_count + 1,
                    sizeof *replay->hashes))
        return false;
    replay->hashes[replay->hash_count++] = (bk_frame_hash){frame, hash, hash};
    return true;
}

bool bk_replay_copy_frames(bk_replay *copy, const bk_replay *replay) {
    *copy = (bk_replay){.script_hash = replay->script_hash,
                        .seed = replay->seed,
                        .stand_ins = replay->stand_ins,
                        .fixed_random = replay->fixed_random,
                        .random_fraction = replay->random_fraction,
                        .frames = replay->frames,
                        .finding = replay->finding};
    if (!bk_reserve(&copy->hashes, &copy->hash_capacity, replay->hash_count, sizeof *copy->hashes))
        return false;
    for (size_t i = 0; i < replay->hash_count; i++)
        copy->hashes[copy->hash_count++] = replay->hashes[i];
    return true;
}

void bk_replay_accept_hashes(bk_replay *replay) {
    for (size_t i = 0; i < replay->hash_count; i++)
        replay->hashes[i].hash = replay->hashes[i].played;
}

bool bk_replay_copy(bk_replay *copy, const bk_replay *replay) {
    bool ok = bk_replay_copy_frames(copy, replay);
    for (size_t i = 0; ok && i < replay->input_count; i++) ok = bk_replay_add_from(copy, replay, i);
    if (!ok) bk_replay_free(copy);
    return ok;
}

size_t bk_replay_inputs_before(const bk_replay *replay, uint32_t frame) {
    size_t count = replay->input_count;
    while (count > 0 && replay->inputs[count - 1].frame >= frame) count--;
    return count;
}

void bk_replay_cut_hashes(bk_replay *replay, uint32_t frames) {
    while (replay->hash_count > 0 && replay->hashes[replay->hash_count - 1].frame > frames)
        replay->hash_count--;
}

void bk_replay_cut(bk_replay *replay, uint32_t frames, size_t input_count) {
    if (frames < replay->frames) replay->finding = (bk_replay_finding){0};
    replay->frames = frames;
    if (input_count < replay->input_count) {
        replay->word_count = replay->inputs[input_count].first;
        replay->input_count = input_count;
    }
    bk_replay_cut_hashes(replay, frames);
}

void bk_replay_free(bk_replay *replay) {
    free(replay->inputs);
    free(replay->words);
    free(replay->hashes);
    *replay = (bk_replay){0};
}
