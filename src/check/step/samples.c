#include "check/step/samples.h"

#include "runtime/actors.h"
#include "runtime/fixed.h"

/* Half are numbers that the script compares with, or next to one; the rest are of any size up to
 * `usual`. A field, such as damage, is negative only if the script itself suggests it. */
int32_t bk_sample_number(const bk_runner *runner, bk_id id, uint32_t seed, uint32_t usual,
                         bool evenly) {
    const bk_numbers *numbers = &runner->model->numbers;
    if (!seed) return 0;
    uint64_t bits = bk_hash_word(bk_hash_word(1, seed), seed);
    uint32_t high = (uint32_t)(bits >> 32);
    bool is_input = runner->model->code->symbols[id].kind != BK_MESSAGE;
    if (is_input && !evenly && high % 32 == 0) return -1;
    if (bits & 1 && numbers->count) {
        int32_t number = (int32_t)numbers->items[high % numbers->count];
        int32_t near = bk_wrap_add(number, (int32_t)((bits >> 1 & 0xFF) % 3) - (number != 0));
        bool is_usual = near >= -(int64_t)usual && near <= (int64_t)usual;
        if (is_usual || (!evenly && bits >> 16 & 1 && (is_input || near > 0))) return near;
    }
    return (int32_t)((high % ((uint64_t)usual + 1)) >> (evenly ? 0 : (bits >> 1 & 0xFF) % 11));
}

/* The position of one of the actors that have been given one, or NULL. */
static const int32_t *pick_position(const bk_machine *m, uint32_t bits) {
    const int32_t *picked = NULL;
    uint32_t count = 0;
    for (uint32_t pass = 0; pass < 2 && (!pass || count); pass++) {
        uint32_t wanted_one = pass ? bits % count : UINT32_MAX;
        count = 0;
        BK_EACH_ACTOR(m, actor) {
            const int32_t *pos = m->heap + actor + BK_ACTOR_POS;
            if ((pos[0] || pos[1]) && count++ == wanted_one) picked = pos;
        }
    }
    return picked;
}

/* A vector is taken to be a position or a stick. One seed gives all of it, and a seed that stands
 * for a place by an actor goes on doing so as the actor moves. */
void bk_sample_vector(const bk_runner *runner, bk_id id, uint32_t seed, int32_t *vector,
                      uint32_t axes) {
    enum { ANYWHERE = 3, STICK, ON_AN_ACTOR, WAYS = 8, FURTHEST_BITS = 9 };
    const bk_machine *m = runner->machine;
    uint32_t way = seed % WAYS;
    for (uint32_t i = 0; i < axes; i++) {
        int32_t size = i == 0 ? m->image->field_width : m->image->field_height;
        vector[i] =
            bk_sample_number(runner, id, seed ? seed * (i + 1) + i : 0, (uint32_t)size, true);
    }
    if (way <= ANYWHERE) return;
    uint64_t bits = bk_hash_word(bk_hash_word(2, seed), seed);
    const int32_t *pos = way == STICK ? NULL : pick_position(m, (uint32_t)(bits >> 48));
    uint32_t scale = (uint32_t)(bits >> 40 & 0xFF) % FURTHEST_BITS;
    for (uint32_t i = 0; i < axes; i++) {
        /* From -1 to 1, and often just one of those or 0. */
        int32_t part = (int32_t)(bits >> 12 * i & 0xFFF);
        int32_t unit = part % 2 ? (part / 2 % 3 - 1) * BK_ONE : (part - 0x800) * (BK_ONE / 0x800);
        int32_t offset = !pos ? unit : way == ON_AN_ACTOR ? 0 : unit * (1 << scale);
        vector[i] = bk_num_add(pos && i < 2 ? pos[i] : 0, offset);
    }
}
