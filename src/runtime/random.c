#include "runtime/random.h"

enum { WARM_UP = 12, MAX_WEIGHT = 1 << 24 };

static uint32_t next_bits(uint32_t *state) {
    uint32_t result = state[0] + state[1] + ++state[3];
    state[0] = state[1] ^ state[1] >> 9;
    state[1] = state[2] + (state[2] << 3);
    state[2] = (state[2] << 21 | state[2] >> 11) + result;
    return result;
}

void bk_seed_streams(bk_machine *m, uint32_t seed) {
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *symbol = bk_symbol_of(m, id, BK_STREAM);
        if (!symbol) continue;
        uint32_t *state = m->streams + (size_t)symbol->value * BK_STREAM_WORDS;
        state[1] = seed;
        state[2] = symbol->name_hash;
        for (int i = 0; i < WARM_UP; i++) next_bits(state);
    }
}

bool bk_stream_used(const uint32_t *state) {
    return state[3] != WARM_UP;
}

static uint32_t draw_up_to(bk_machine *m, bk_id stream, uint32_t last) {
    uint32_t bits = next_bits(m->streams + (size_t)m->symbols[stream].value * BK_STREAM_WORDS);
    return last == UINT32_MAX ? bits : (uint32_t)((uint64_t)bits * (last + 1) >> 32);
}

static uint32_t let_host_decide(bk_machine *m, const bk_random_draw *draw, uint32_t drawn) {
    if (!m->hooks.decide) return drawn;
    uint32_t result = drawn;
    m->hooks.decide(m->hooks.context, draw, &result);
    bool possible = result <= draw->last && (!draw->weights || draw->weights[result] > 0);
    return possible ? result : drawn;
}

uint32_t bk_random(bk_machine *m, bk_id stream, uint32_t last) {
    bk_random_draw draw = {stream, last, NULL};
    return let_host_decide(m, &draw, draw_up_to(m, stream, last));
}

static uint32_t share_of(int32_t weight) {
    return weight < 0 ? 0 : weight > MAX_WEIGHT ? MAX_WEIGHT : (uint32_t)weight;
}

int32_t bk_pick(bk_machine *m, bk_id stream, const int32_t *weights, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += share_of(weights[i]);
    if (total == 0) return -1;
    uint32_t point = draw_up_to(m, stream, total - 1);
    BK_ASSERT(point < total);
    uint32_t picked = 0;
    while (point >= share_of(weights[picked])) point -= share_of(weights[picked++]);
    bk_random_draw draw = {stream, count - 1, weights};
    return (int32_t)let_host_decide(m, &draw, picked);
}
