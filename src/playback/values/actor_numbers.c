/* Between an actor's handle, which holds in one world, and its number, which text can carry. */
#include "playback/values/value_text.h"

bk_actor bk_actor_by_number(const bk_fight *fight, uint32_t number) {
    bk_actor actor = number ? bk_next_actor(fight, BK_NO_ID, BK_NO_ACTOR) : BK_NO_ACTOR;
    while (actor != BK_NO_ACTOR && bk_actor_number(fight, actor) != number)
        actor = bk_next_actor(fight, BK_NO_ID, actor);
    return actor;
}

typedef uint32_t actor_map(const bk_fight *fight, uint32_t actor);

static void map_actors(const bk_fight *fight, const bk_type *type, int32_t *words, actor_map *map) {
    const bk_field *fields = type->fields;
    uint32_t count = type->kind == BK_TYPE_STRUCT ? type->field_count : 0;
    if (type->kind == BK_TYPE_ACTOR) words[0] = (int32_t)map(fight, (uint32_t)words[0]);
    if (type->kind == BK_TYPE_ENUM && (uint32_t)words[0] < type->case_count) {
        fields = type->cases[words[0]].fields;
        count = type->cases[words[0]].field_count;
    }
    for (uint32_t i = 0; i < count; i++)
        map_actors(fight, fields[i].type, words + fields[i].offset, map);
    for (uint32_t i = 0; type->kind == BK_TYPE_ARRAY && i < type->length; i++)
        map_actors(fight, type->element, words + i * type->element->words, map);
}

void bk_actors_to_numbers(const bk_fight *fight, const bk_type *type, int32_t *words) {
    map_actors(fight, type, words, bk_actor_number);
}

void bk_actors_to_handles(const bk_fight *fight, const bk_type *type, int32_t *words) {
    map_actors(fight, type, words, bk_actor_by_number);
}
