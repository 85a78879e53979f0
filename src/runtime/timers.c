#include "runtime/timers.h"

void bk_hold_timers(bk_machine *m, uint32_t actor) {
    const bk_actor_type *type = bk_type_of(m, actor);
    if (!type->timer_count) return;
    m->heap[actor + (uint32_t)m->constants[type->timers]] = true;
    m->holds_timers = true;
}

void bk_delay_held_timers(bk_machine *m) {
    m->holds_timers = false;
    for (uint32_t index = 0; index < m->type_count; index++) {
        const bk_actor_type *type = &m->types[index];
        const int32_t *offsets = m->constants + type->timers;
        for (uint32_t at = 0; type->timer_count && at < m->pools[index].used; at += type->words) {
            int32_t *record = m->heap + type->pool + at;
            if (!record[offsets[0]]) continue;
            record[offsets[0]] = false;
            for (uint32_t i = 1; i <= type->timer_count; i++) {
                int32_t *word = record + offsets[i];
                if (*word > m->world->now && *word < BK_NEVER) ++*word;
            }
        }
    }
}
