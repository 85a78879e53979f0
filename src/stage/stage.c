/* Collects a frame's commands, carries them out, and sorts the items. */
#include "runtime/machine.h"
#include "stage/builder.h"
#include "stage/bullet_shapes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct handler {
    const char *name;
    size_t size;
    bool settles_scene; /* a command for the environment, which runs before any item is added */
    void (*run)(bk_stage *stage, const bk_word *fields);
} handler;

typedef struct sort_key {
    int32_t layer;
    float order;
    uint32_t index;
} sort_key;

enum { COMMAND_ID, COMMAND_ACTOR, COMMAND_FIELDS };

#define RUNNER(name)                                                                               \
    static void run_##name(bk_stage *stage, const bk_word *fields) {                               \
        bk_##name##_command command;                                                               \
        memcpy(&command, fields, sizeof command);                                                  \
        bk_do_##name(stage, &command);                                                             \
    }
BK_ENVIRONMENT_COMMANDS(RUNNER)
BK_ITEM_COMMANDS(RUNNER)

static void run_end_group(bk_stage *stage, const bk_word *fields) {
    (void)fields;
    const bk_draw_group *outer = stage->outer_groups.entries;
    if (stage->outer_groups.count > 0) stage->group = outer[--stage->outer_groups.count];
}

#define ENVIRONMENT_HANDLER(name) {#name, sizeof(bk_##name##_command), true, run_##name},
#define ITEM_HANDLER(name) {#name, sizeof(bk_##name##_command), false, run_##name},
static const handler handlers[] = {{"end_group", 0, false, run_end_group},
                                   BK_ENVIRONMENT_COMMANDS(ENVIRONMENT_HANDLER)
                                       BK_ITEM_COMMANDS(ITEM_HANDLER)};

void bk_do_begin_group(bk_stage *stage, const bk_begin_group_command *command) {
    bk_draw_group *outer = bk_pile_up(stage, &stage->outer_groups, sizeof *outer, 1);
    if (!outer) return;
    *outer = stage->group;
    float scale = bk_float(command->scale);
    bk_transform own =
        bk_posed(bk_point_3d(command->at), bk_radians(command->yaw), bk_radians(command->pitch),
                 bk_radians(command->roll), (bk_point){scale, scale, scale});
    stage->group.transform = bk_combined(&outer->transform, &own);
    stage->group.opacity *= bk_fraction(bk_float(command->opacity));
    if (((uint32_t)command->tint & 0xFFU) > (outer->tint & 0xFFU))
        stage->group.tint = (uint32_t)command->tint;
    if (command->layer != BK_USUAL_LAYER) stage->group.layer = command->layer;
}

static void leave_groups(bk_stage *stage) {
    stage->outer_groups.count = 0;
    stage->group =
        (bk_draw_group){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}, 1, 0, BK_USUAL_LAYER};
}

void *bk_pile_up(bk_stage *stage, bk_pile *pile, size_t size, uint32_t count) {
    assert(size > 0 && pile->count <= pile->capacity);
    uint64_t needed = (uint64_t)pile->count + count;
    if (needed > pile->capacity || !pile->entries) {
        uint64_t capacity = needed * 2 + 64;
        bool fits = capacity <= UINT32_MAX && capacity <= SIZE_MAX / size;
        void *entries = fits ? realloc(pile->entries, (size_t)capacity * size) : NULL;
        if (!entries) {
            stage->out_of_memory = true;
            return NULL;
        }
        pile->entries = entries;
        pile->capacity = (uint32_t)capacity;
    }
    void *room = (char *)pile->entries + pile->count * size;
    pile->count += count;
    return room;
}

/* Axes are measured at each place, and so differ by their rounding. */
static bool differ_only_in_origin(const bk_shape_item *a, const bk_shape_item *b) {
    const float slack = 1e-3F * (fabsf(a->place.x_axis[0]) + fabsf(a->place.x_axis[1]));
    for (int i = 0; i < 2; i++)
        if (!(fabsf(a->place.x_axis[i] - b->place.x_axis[i]) <= slack) ||
            !(fabsf(a->place.y_axis[i] - b->place.y_axis[i]) <= slack) ||
            a->half_size[i] != b->half_size[i])
            return false;
    return a->corner == b->corner && a->outline == b->outline && a->glow == b->glow &&
           a->core == b->core;
}

static void add_origin(bk_stage *stage, const float origin[2]) {
    float *added = bk_pile_up(stage, &stage->origins, sizeof(float[2]), 1);
    if (added) memcpy(added, origin, sizeof(float[2]));
}

/* Makes a shape one more instance of the last item, if they are painted alike. Returns whether it
 * did. */
static bool add_as_instance(bk_stage *stage, const bk_item *item, float order) {
    if (item->kind != BK_ITEM_SHAPE || stage->items.count == 0 || stage->out_of_memory)
        return false;
    bk_item *last = (bk_item *)stage->items.entries + stage->items.count - 1;
    const sort_key *key = (const sort_key *)stage->keys.entries + stage->keys.count - 1;
    if ((last->kind != BK_ITEM_SHAPE && last->kind != BK_ITEM_SHAPES) ||
        last->layer != item->layer || key->order != order || last->blend != item->blend ||
        last->depth != item->depth || last->color != item->color ||
        !differ_only_in_origin(&last->as.shapes.shape, &item->as.shape))
        return false;
    if (last->kind == BK_ITEM_SHAPE) {
        last->kind = BK_ITEM_SHAPES;
        last->as.shapes.first = stage->origins.count;
        last->as.shapes.count = 1;
        add_origin(stage, last->as.shapes.shape.place.origin);
    }
    add_origin(stage, item->as.shape.place.origin);
    last->as.shapes.count++;
    return true;
}

void bk_add_item(bk_stage *stage, const bk_item *item, float order) {
    if ((item->color & 0xFFU) == 0 || (stage->instances && add_as_instance(stage, item, order)))
        return;
    sort_key *key = bk_pile_up(stage, &stage->keys, sizeof *key, 1);
    bk_item *added = bk_pile_up(stage, &stage->items, sizeof *added, 1);
    if (!key || !added) return;
    *key = (sort_key){item->layer, order, stage->items.count - 1};
    *added = *item;
    if (!added->image) added->image = "";
}

/* Joins triangles to the last item if they are painted alike, so that a thousand particles make
 * one item. Returns whether it did. */
static bool extend_last_item(bk_stage *stage, const bk_item *item, float order) {
    if (stage->items.count == 0 || stage->out_of_memory) return false;
    assert(stage->keys.count == stage->items.count);
    bk_item *last = (bk_item *)stage->items.entries + stage->items.count - 1;
    const sort_key *key = (const sort_key *)stage->keys.entries + stage->keys.count - 1;
    bk_triangles_item *old = &last->as.triangles;
    const bk_triangles_item *more = &item->as.triangles;
    if (last->kind != BK_ITEM_TRIANGLES || last->layer != item->layer || key->order != order ||
        last->blend != item->blend || last->depth != item->depth || last->image != item->image ||
        old->in_3d != more->in_3d || old->fogged != more->fogged)
        return false;
    old->count += more->count;
    return true;
}

void bk_add_triangles(bk_stage *stage, bk_item item, const bk_vertex *vertices, uint32_t count,
                      float order) {
    assert(count % 3 == 0);
    item.color = UINT32_MAX;
    item.as.triangles.first = stage->vertices.count;
    item.as.triangles.count = count;
    bk_vertex *added = bk_pile_up(stage, &stage->vertices, sizeof *added, count);
    if (!added) return;
    memcpy(added, vertices, count * sizeof *added);
    if (!extend_last_item(stage, &item, order)) bk_add_item(stage, &item, order);
}

void bk_add_picture(bk_stage *stage, const bk_item *item, bk_point center, bk_point right,
                    bk_point down, const float uv[4], uint32_t color) {
    static const float corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    if ((color & 0xFFU) == 0) return;
    bk_vertex vertices[6];
    for (int i = 0; i < 6; i++) {
        float x = corners[i][0];
        float y = corners[i][1];
        bk_point at = bk_plus(center, bk_plus(bk_times(right, x - 0.5F), bk_times(down, y - 0.5F)));
        vertices[i] =
            (bk_vertex){{at.x, at.y, at.z}, {uv[0] + x * uv[2], uv[1] + y * uv[3]}, color};
    }
    bk_add_triangles(stage, *item, vertices, 6, 0);
}

void bk_add_text(bk_stage *stage, bk_item item, const char *text) {
    size_t size = strlen(text) + 1;
    item.as.text.start = stage->strings.count;
    char *added = bk_pile_up(stage, &stage->strings, 1, (uint32_t)size);
    if (!added) return;
    memcpy(added, text, size);
    bk_add_item(stage, &item, 0);
}

uint32_t bk_group_color(const bk_stage *stage, bk_word color, bk_word opacity) {
    uint32_t own = (uint32_t)color;
    uint32_t tint = stage->group.tint;
    if (tint) own = bk_mixed(own, (tint & ~0xFFU) | (own & 0xFFU), (float)(tint & 0xFFU) / 255);
    return bk_faded(own, bk_fraction(bk_float(opacity)) * stage->group.opacity);
}

int32_t bk_group_layer(const bk_stage *stage, bk_word layer, int32_t usual) {
    if (layer != BK_USUAL_LAYER) return layer;
    return stage->group.layer != BK_USUAL_LAYER ? stage->group.layer : usual;
}

/* A script's own command of the same name but another size is not ours. */
static const handler *find_handler(const bk_name *name) {
    if (name->kind != BK_DRAW_COMMAND) return NULL;
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++)
        if (handlers[i].size == name->words * sizeof(bk_word) &&
            strcmp(handlers[i].name, name->name) == 0)
            return &handlers[i];
    return NULL;
}

typedef struct binding {
    const handler *handler;
} binding;

static void bind_handlers(bk_stage *stage) {
    bk_name name = {0};
    for (bk_id id = 0; id == 0 || bk_describe(stage->fight, id, &name); id++) {
        binding *added = bk_pile_up(stage, &stage->handlers, sizeof *added, 1);
        if (!added) return;
        added->handler = find_handler(&name);
    }
}

static const handler *handler_of(const bk_stage *stage, bk_id id) {
    const binding *bindings = stage->handlers.entries;
    return id < stage->handlers.count ? bindings[id].handler : NULL;
}

static void take_command(void *context, const bk_event *command) {
    bk_stage *stage = context;
    const handler *handling = handler_of(stage, command->id);
    if (!handling || handling->size != command->count * sizeof(bk_word)) return;
    if (handling->settles_scene) {
        handling->run(stage, command->values);
        return;
    }
    bk_word *words =
        bk_pile_up(stage, &stage->commands, sizeof *words, COMMAND_FIELDS + command->count);
    if (!words) return;
    words[COMMAND_ID] = (bk_word)command->id;
    words[COMMAND_ACTOR] = (bk_word)command->actor;
    if (command->count > 0) memcpy(words + COMMAND_FIELDS, command->values, handling->size);
}

static void run_commands(bk_stage *stage) {
    bk_word actor = 0;
    for (size_t at = 0; at < stage->commands.count;) {
        const bk_word *words = (const bk_word *)stage->commands.entries + at;
        const handler *handling = handler_of(stage, (bk_id)words[COMMAND_ID]);
        assert(handling && !handling->settles_scene); /* take_command holds back no others */
        /* A group that one actor left open must not apply to the next actor's commands. */
        if (words[COMMAND_ACTOR] != actor) leave_groups(stage);
        actor = words[COMMAND_ACTOR];
        handling->run(stage, words + COMMAND_FIELDS);
        at += COMMAND_FIELDS + handling->size / sizeof *words;
    }
    leave_groups(stage);
}

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first;
    const sort_key *b = second;
    if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static bool finish_list(bk_stage *stage) {
    uint32_t count = stage->items.count;
    bk_item *sorted = bk_pile_up(stage, &stage->sorted, sizeof *sorted, count);
    if (!sorted || stage->out_of_memory) return false;
    assert(stage->keys.count == count);
    sort_key *keys = stage->keys.entries;
    const bk_item *items = stage->items.entries;
    if (count > 0) qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < count; i++) sorted[i] = items[keys[i].index];

    bk_draw_list *list = &stage->list;
    list->frame = bk_frame(stage->fight);
    list->items = sorted;
    list->item_count = count;
    list->vertices = stage->vertices.entries;
    list->vertex_count = stage->vertices.count;
    list->origins = (const float(*)[2])stage->origins.entries;
    list->origin_count = stage->origins.count;
    list->strings = stage->strings.entries;
    list->sounds = stage->sounds.entries;
    list->sound_count = stage->sounds.count;
    return true;
}

static void visit_piles(bk_stage *stage, void (*visit)(bk_pile *pile)) {
    bk_pile *piles[] = {&stage->handlers, &stage->commands, &stage->items,        &stage->keys,
                        &stage->sorted,   &stage->vertices, &stage->strings,      &stage->sounds,
                        &stage->waits,    &stage->origins,  &stage->outer_groups, NULL};
    for (bk_pile **pile = piles; *pile; pile++) visit(*pile);
}

static void empty_pile(bk_pile *pile) {
    pile->count = 0;
}

static void free_pile(bk_pile *pile) {
    free(pile->entries);
}

const bk_draw_list *bk_stage_draw(bk_stage *stage, bk_fight *fight, uint32_t flags) {
    if (!stage || !bk_is_set_up(fight)) return NULL;
    stage->fight = fight;
    stage->out_of_memory = false;
    stage->instances = flags & BK_STAGE_INSTANCES;
    visit_piles(stage, empty_pile);
    leave_groups(stage);
    bind_handlers(stage);
    bk_begin_environment(stage);
    /* A fight that cannot draw, or has faulted, still shows its default looks. */
    (void)bk_draw(fight, take_command, stage);
    bk_settle_environment(stage);
    run_commands(stage);
    if (stage->map) bk_add_map(stage);
    bk_add_default_looks(stage);
    bk_add_marks(stage);
    if (flags & BK_STAGE_HIT_SHAPES) bk_add_hit_shapes(stage);
    return finish_list(stage) ? &stage->list : NULL;
}

bk_stage *bk_create_stage(void) {
    return calloc(1, sizeof(bk_stage));
}

void bk_destroy_stage(bk_stage *stage) {
    if (!stage) return;
    visit_piles(stage, free_pile);
    free(stage);
}
