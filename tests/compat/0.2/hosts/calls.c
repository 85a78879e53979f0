/* A game written against this release, which makes the calls that it adds to bosskit.h, floats.h
 * and stage.h.
 *
 * usage: calls acts | bullets | floats | stage */
#include "show.h"

#include <bosskit/floats.h>
#include <bosskit/stage.h>
#include <bosskit/tools.h>
#include <stdlib.h>
#include <string.h>

static void show_note(void *fight, const bk_note *note) {
    if (note->kind == BK_NOTE_CANCEL_BULLETS)
        printf("note: cancel %s at %d %d within %d\n", name_of(fight, note->id),
               note->values[0] / 65536, note->values[1] / 65536, note->values[2] / 65536);
    if (note->call != BK_NO_CALL)
        printf("note %d: %s, call %u\n", (int)note->kind, name_of(fight, note->id), note->call);
}

static bk_live *open_script(const char *path, bool looks) {
    bk_def def = {.looks = looks};
    bk_live_error error;
    bk_live *live = bk_live_open(path, &def, &error);
    if (live) return live;
    fputs(error.text, stderr);
    exit(1);
}

/* A fight on the runtime alone, whose notes are printed. The caller frees the result. */
static void *start_observed(bk_fight *fight, const bk_live *live) {
    bk_def def = {.hooks = {.context = fight, .observe = show_note}};
    def.image = bk_live_image(live, &def.image_size);
    def.memory_size = bk_memory_size(&def);
    def.memory = malloc(def.memory_size);
    SHOW(bk_init(fight, &def));
    return def.memory;
}

/* ---- Calls of an extern act ---- */

static void show_events(bk_fight *fight) {
    for (bk_event event; bk_next_event(fight, &event);)
        printf("event %s, call %u\n", name_of(fight, event.id), bk_event_call(fight, &event));
}

static void use_acts(bk_live *live) {
    bk_fight world;
    bk_fight *fight = &world;
    void *memory = start_observed(fight, live);
    bk_id done = bk_find(fight, BK_MESSAGE, "swing.done");
    const int32_t yes = 1;
    SHOW(bk_step(fight));
    show_events(fight);
    bk_actor knight = bk_next_actor(fight, BK_NO_ID, BK_NO_ACTOR);
    SHOW(bk_end_call(fight, knight, done, 1, &yes, 0));
    SHOW(bk_end_call(fight, knight, done, 1, &yes, 1));
    SHOW(bk_step(fight));
    show_events(fight);
    fight->hooks.observe = NULL;
    SHOW(bk_end_call(fight, BK_NO_ACTOR, done, 1, &yes, 1));
    SHOW(bk_step(fight));
    SHOW(word_of(fight, "landed"));
    SHOW(bk_post(fight, knight, bk_find(fight, BK_MESSAGE, "stagger"), NULL, 0));
    SHOW(bk_step(fight));
    show_events(fight);
    SHOW(bk_end_call(fight, BK_NO_ACTOR, done, 2, &yes, 1));
    SHOW(word_of(fight, "landed"));

    fight->hooks.observe = show_note;
    SHOW(bk_cancel_bullets(fight, bk_find(fight, BK_BULLET_KIND, "Rock"), BK_NUM(240), BK_NUM(100),
                           BK_NUM(50), NULL));
    bk_def empty = {0};
    SHOW(bk_init(fight, &empty) != BK_OK);
    show_hash(fight);
    SHOW(bk_get_status(NULL));
    SHOW(bk_frame(NULL) + bk_bullet_kinds(NULL) + bk_next_actor(NULL, BK_NO_ID, BK_NO_ACTOR));
    free(memory);
}

/* ---- Bullets ---- */

static uint32_t index_of(const bk_fight *fight, const char *name) {
    uint32_t index = 0;
    for (bk_bullet_kind kind; bk_describe_bullets(fight, index, &kind); index++)
        if (strcmp(name_of(fight, kind.id), name) == 0) break;
    return index;
}

static void show_kind(const bk_fight *fight, const char *name) {
    bk_bullet_kind kind = {0};
    int32_t points[16];
    bk_describe_bullets(fight, index_of(fight, name), &kind);
    uint32_t count = bk_bullet_points(fight, index_of(fight, name), 0, points, 8);
    printf("%s: %u of %u, dropped %u, shape %d, points", name, kind.count, kind.capacity,
           kind.dropped, (int)kind.shape);
    for (size_t i = 0; i < count && i < 4; i++)
        printf(" (%g, %g)", points[2 * i] / 65536.0, points[2 * i + 1] / 65536.0);
    puts(count <= kind.most_points ? "" : ", which are too many");
}

static void show_field(const bk_fight *fight, const char *kind, const char *name, int32_t field,
                       double unit) {
    int32_t words[4];
    uint32_t count = bk_read_bullets(fight, index_of(fight, kind), field, 0, 4, words);
    printf("%s %s:", kind, name);
    for (uint32_t i = 0; i < count; i++) printf(" %.10g", words[i] / unit);
    puts("");
}

#define SHOW_NUMS(kind, field) show_field(fight, kind, #field, field, 65536)
#define SHOW_INTS(kind, field) show_field(fight, kind, #field, field, 1)

static void show_fields(const bk_fight *fight) {
    SHOW_NUMS("Coin", BK_FIELD_X);
    SHOW_NUMS("Coin", BK_FIELD_Y);
    show_field(fight, "Coin", "BK_FIELD_ANGLE", BK_FIELD_ANGLE, 4294967296.0 / 360);
    SHOW_NUMS("Coin", BK_FIELD_SPEED);
    SHOW_NUMS("Dot", BK_FIELD_VELOCITY_X);
    SHOW_NUMS("Dot", BK_FIELD_VELOCITY_Y);
    SHOW_NUMS("Coin", BK_FIELD_RADIUS);
    SHOW_NUMS("Beam", BK_FIELD_LENGTH);
    SHOW_INTS("Coin", BK_FIELD_AGE);
    SHOW_INTS("Beam", BK_FIELD_WARN);
    SHOW_INTS("Coin", BK_FIELD_LIFE);
    SHOW_INTS("Coin", BK_FIELD_HARMFUL);
    SHOW_INTS("Beam", BK_FIELD_HARMFUL);
    SHOW_NUMS("Coin", BK_FIELD_PREVIOUS_X);
    SHOW_NUMS("Coin", BK_FIELD_PREVIOUS_Y);
    SHOW_NUMS("Dot", BK_FIELD_PREVIOUS_X);

    uint32_t coin = index_of(fight, "Coin");
    int32_t worth = bk_find_bullet_field(fight, coin, "worth");
    int32_t home = bk_find_bullet_field(fight, coin, "home");
    int32_t words[2] = {0};
    SHOW(worth >= BK_FIELD_VARIABLES);
    SHOW_INTS("Coin", worth);
    SHOW_NUMS("Coin", home + 1);
    SHOW(bk_find_bullet_field(fight, coin, "nothing"));
    SHOW(bk_read_bullets(fight, coin, BK_FIELD_COLOR, 0, 2, words));
    printf("colours %x %x\n", (unsigned)words[0], (unsigned)words[1]);
    SHOW(bk_read_bullets(fight, coin, BK_FIELD_X, 1, 2, words));
    SHOW(words[0] == bk_bullet_column(fight, coin, BK_FIELD_X)[1]);
    SHOW(bk_bullet_column(fight, coin, BK_NO_FIELD) == NULL);

    bk_name name = {.name = ""};
    SHOW(bk_describe(fight, bk_find(fight, BK_BULLET_VARIABLE, "home"), &name));
    printf("%s of %s, words %u\n", name.name, name_of(fight, name.owner), name.words);
}

static void use_bullets(bk_live *live) {
    bk_fight *fight = bk_live_fight(live);
    const char *kinds[] = {"Dot", "Coin", "Beam", "Slab", "Petal", "Snake", "Whip"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) show_kind(fight, kinds[i]);
    SHOW(index_of(fight, "past the last"));
    show_fields(fight);

    bk_bullet_ref hit = {0};
    bk_bullet_ref found = {0};
    int32_t id = 0;
    uint32_t count = 0;
    SHOW(bk_list_hits(fight, BK_NO_ID, BK_NUM(10), BK_NUM(20), BK_NUM(20), &hit, 1));
    SHOW(bk_list_hits(fight, BK_NO_ID, BK_NUM(100), BK_NUM(100), BK_NUM(9), &hit, 1));
    SHOW(hit.index == index_of(fight, "Coin"));
    SHOW(bk_read_bullets(fight, hit.index, BK_FIELD_ID, hit.row, 1, &id));
    SHOW(id > 0 && bk_find_bullet(fight, id, &found));
    SHOW(found.index == hit.index && found.row == hit.row);
    SHOW(bk_cancel_bullets(fight, bk_find(fight, BK_BULLET_KIND, "Coin"), BK_NUM(150), BK_NUM(100),
                           BK_NUM(200), &count));
    SHOW(count);
    SHOW(bk_find_bullet(fight, id, NULL));
    SHOW(bk_live_step(live));
    show_hash(fight);
    bk_live_error error;
    SHOW(bk_live_write_replay(live, "bomb.replay", &error));
}

/* ---- floats.h ---- */

static void use_floats(bk_live *live) {
    const bk_fight *fight = bk_live_fight(live);
    uint32_t coin = index_of(fight, "Coin");
    const bk_float_column columns[] = {
        {BK_FIELD_X, BK_AS_NUM},      {BK_FIELD_Y, BK_AS_NUM},
        {BK_FIELD_AGE, BK_AS_INT},    {BK_FIELD_ANGLE, BK_AS_RADIANS},
        {BK_FIELD_ANGLE, BK_AS_SINE}, {BK_NO_FIELD, BK_AS_NUM},
        {BK_FIELD_COLOR, BK_AS_RED},  {BK_FIELD_COLOR, BK_AS_GREEN},
        {BK_FIELD_COLOR, BK_AS_BLUE}, {BK_FIELD_COLOR, BK_AS_ALPHA}};
    float floats[24] = {[5] = 99};
    SHOW(bk_copy_bullets(fight, coin, columns, 10, 1.0F, floats, 12, 2));
    for (size_t i = 0; i < 10; i++) printf("%.2f%s", floats[i], i < 9 ? " " : "\n");
    printf("the second is at %.2f\n", floats[12]);
    SHOW(bk_copy_bullets(fight, coin, columns, 2, 0.25F, floats, 2, 1));
    printf("between frames: %.2f %.2f\n", floats[0], floats[1]);
    printf("cosine %.2f\n", bk_word_as_float(INT32_MIN, BK_AS_COSINE));
}

/* ---- stage.h ---- */

static uint32_t count_shapes(const bk_draw_list *list, uint32_t *instanced) {
    uint32_t single = 0;
    *instanced = 0;
    for (uint32_t i = 0; i < list->item_count; i++) {
        if (list->items[i].kind == BK_ITEM_SHAPE) single++;
        if (list->items[i].kind == BK_ITEM_SHAPES) *instanced += list->items[i].as.shapes.count;
    }
    return single + *instanced;
}

static void use_stage(bk_live *live) {
    bk_stage *stage = bk_create_stage();
    uint32_t instanced = 0;
    uint32_t all = count_shapes(bk_stage_draw(stage, bk_live_fight(live), 0), &instanced);
    SHOW(instanced);
    const bk_draw_list *list = bk_stage_draw(stage, bk_live_fight(live), BK_STAGE_INSTANCES);
    SHOW(count_shapes(list, &instanced) == all);
    for (uint32_t i = 0; i < list->item_count; i++) {
        if (list->items[i].kind != BK_ITEM_SHAPES) continue;
        const bk_shapes_item *row = &list->items[i].as.shapes;
        if (row->shape.half_size[0] != 11) continue; /* the default looks may change */
        for (uint32_t k = row->first; k < row->first + row->count && k < list->origin_count; k++)
            printf("radius %g at %g %g\n", row->shape.half_size[0], list->origins[k][0],
                   list->origins[k][1]);
    }
    bk_destroy_stage(stage);
}

int main(int argc, char **argv) {
    const char *part = argc == 2 ? argv[1] : "";
    bool acts = strcmp(part, "acts") == 0;
    bk_live *live = open_script(acts ? "knight.boss" : "volley.boss", strcmp(part, "stage") == 0);
    for (int frame = 0; !acts && frame < 3; frame++) bk_live_step(live);
    if (acts) use_acts(live);
    if (strcmp(part, "bullets") == 0) use_bullets(live);
    if (strcmp(part, "floats") == 0) use_floats(live);
    if (strcmp(part, "stage") == 0) use_stage(live);
    bk_live_close(live);
    return 0;
}
