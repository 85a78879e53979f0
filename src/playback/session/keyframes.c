#include "playback/session/keyframes.h"

#include "base/buffer.h"

#include <stdlib.h>

enum { FIRST_SPACING = 16, MOST_THINNINGS = 26, MOST_BYTES = 256 << 20 };

static bool is_due(const bk_keyframes *keyframes, uint32_t frame) {
    return frame % ((uint32_t)FIRST_SPACING << keyframes->thinnings) == 0;
}

static void drop(bk_keyframes *keyframes, const bk_keyframe *keyframe) {
    keyframes->bytes -= keyframe->size;
    free(keyframe->snapshot);
}

static void thin(bk_keyframes *keyframes) {
    keyframes->thinnings++;
    size_t kept = 0;
    for (size_t i = 0; i < keyframes->count; i++) {
        if (is_due(keyframes, keyframes->items[i].frame))
            keyframes->items[kept++] = keyframes->items[i];
        else
            drop(keyframes, &keyframes->items[i]);
    }
    keyframes->count = kept;
}

bool bk_keyframes_offer(bk_keyframes *keyframes, const bk_fight *fight, bk_keyframe keyframe) {
    if (!is_due(keyframes, keyframe.frame)) return true;
    if (keyframes->count && keyframes->items[keyframes->count - 1].frame >= keyframe.frame)
        return true;
    if (!bk_reserve(&keyframes->items, &keyframes->capacity, keyframes->count + 1, sizeof keyframe))
        return false;
    keyframe.size = bk_snapshot_size(fight);
    keyframe.snapshot = malloc(keyframe.size);
    if (!keyframe.snapshot || bk_snapshot(fight, keyframe.snapshot, keyframe.size, NULL) != BK_OK) {
        free(keyframe.snapshot);
        return false;
    }
    keyframes->items[keyframes->count++] = keyframe;
    keyframes->bytes += keyframe.size;
    if (keyframes->bytes > MOST_BYTES && keyframes->thinnings < MOST_THINNINGS) thin(keyframes);
    return true;
}

const bk_keyframe *bk_keyframe_before(const bk_keyframes *keyframes, uint32_t frame) {
    size_t count = keyframes->count;
    while (count > 0 && keyframes->items[count - 1].frame > frame) count--;
    return count ? &keyframes->items[count - 1] : NULL;
}

void bk_keyframes_cut(bk_keyframes *keyframes, uint32_t frame) {
    while (keyframes->count > 0 && keyframes->items[keyframes->count - 1].frame > frame)
        drop(keyframes, &keyframes->items[--keyframes->count]);
}

void bk_keyframes_free(bk_keyframes *keyframes) {
    for (size_t i = 0; i < keyframes->count; i++) free(keyframes->items[i].snapshot);
    free(keyframes->items);
    *keyframes = (bk_keyframes){0};
}
