/* A game written against this release, which makes the calls that host.c leaves out. It is built
 * with no typed header, and goes by name.
 *
 * usage: calls runtime | tools | stage | commands */
#include <bosskit/stage.h>
#include <bosskit/tools.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints a call as it is written, and what it gives. */
#define SHOW(call) printf("%s = %lld\n", #call, (long long)(call))

static const char *name_of(const bk_fight *fight, bk_id id) {
    bk_name name;
    return bk_describe(fight, id, &name) ? name.name : "nothing";
}

static void show_hash(const bk_fight *fight) {
    printf("frame %u: %016llx\n", bk_frame(fight), (unsigned long long)bk_hash(fight));
}

static int32_t word_of(const bk_fight *fight, bk_actor actor, const char *variable) {
    int32_t word = -1;
    bk_get(fight, actor, bk_find(fight, BK_VARIABLE, variable), &word, 1);
    return word;
}

static bk_status set_word(bk_fight *fight, bk_actor actor, const char *variable, int32_t word) {
    return bk_set(fight, actor, bk_find(fight, BK_VARIABLE, variable), &word, 1);
}

static bk_live *open_script(const char *path) {
    bk_def def = {.looks = true, .stand_ins = true};
    bk_live_error error;
    bk_live *live = bk_live_open(path, &def, &error);
    if (live) return live;
    fputs(error.text, stderr);
    exit(1);
}

/* ---- bosskit.h ---- */

static void count_note(void *counts, const bk_note *note) {
    if (note->kind <= BK_NOTE_START) ((int *)counts)[note->kind]++;
}

static void draw_highest(void *context, const bk_random_draw *draw, uint32_t *result) {
    (void)context;
    *result = draw->last;
}

static void double_it(void *context, bk_id id, bk_actor actor, const int32_t *args,
                      int32_t *result) {
    (void)context, (void)id, (void)actor;
    *result = args[0] * 2;
}

static void ignore_command(void *context, const bk_event *command) {
    (void)context, (void)command;
}

static void describe(const bk_fight *fight, bk_name_kind kind, const char *wanted) {
    bk_name name = {0};
    if (!bk_describe(fight, bk_find(fight, kind, wanted), &name)) return;
    printf("%s: kind %d of %s, flags %u, words %u\n", name.name, (int)name.kind,
           name_of(fight, name.owner), name.flags, name.words);
}

static void use_names(const bk_fight *fight) {
    const char *variables[] = {"rank", "visits", "player", "total", "divisor", "Imp.push"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        describe(fight, BK_VARIABLE, variables[i]);
    describe(fight, BK_MESSAGE, "Imp.hit");
    describe(fight, BK_MESSAGE, "swing.done");
    describe(fight, BK_EVENT, "said");
    describe(fight, BK_ACTOR_KIND, "Imp");
    describe(fight, BK_BULLET_KIND, "Rock");
    describe(fight, BK_EXTERN_FN, "ground");
    describe(fight, BK_DRAW_COMMAND, "mark");
    describe(fight, BK_STREAM, "tricks");
    describe(fight, BK_ENDING, "won");
    describe(fight, BK_BOT, "hero");
    SHOW(bk_find(fight, BK_VARIABLE, "nobody") == BK_NO_ID);
}

static void use_actors(bk_fight *fight) {
    bk_id kind = bk_find(fight, BK_ACTOR_KIND, "Imp");
    bk_id hit = bk_find(fight, BK_MESSAGE, "Imp.hit");
    bk_actor imp = BK_NO_ACTOR;
    const int32_t damage[2] = {5, 5};
    SHOW(bk_spawn(fight, kind, &imp));
    SHOW(bk_actor_kind(fight, imp) == kind);
    SHOW(bk_actor_number(fight, imp));
    SHOW(set_word(fight, imp, "Imp.push", 3));
    SHOW(bk_post(fight, imp, hit, damage, 1));
    SHOW(bk_post(fight, imp, hit, damage, 2));
    SHOW(bk_pause(fight, imp, 2));
    for (int frame = 0; frame < 5; frame++) bk_step(fight);
    SHOW(word_of(fight, imp, "Imp.age"));
    SHOW(word_of(fight, imp, "Imp.hp"));
    SHOW(bk_despawn(fight, imp));
    SHOW(bk_despawn(fight, imp));
    SHOW(bk_actor_number(fight, imp));
    for (int i = 0; i < 4; i++) SHOW(bk_spawn(fight, kind, NULL));
}

static void use_bullets(const bk_fight *fight) {
    SHOW(bk_bullet_kinds(fight));
    for (uint32_t kind = 0; kind < bk_bullet_kinds(fight); kind++) {
        bk_bullets all = bk_get_bullets(fight, kind);
        printf("%s: %u dropped, radius %d, length %d, warn %d\n", name_of(fight, all.kind),
               all.dropped, all.radius, all.length, all.warn);
        for (uint32_t i = 0; i < all.count; i++)
            printf("at %d %d, angle %d, speed %d, born %d\n", all.x[i], all.y[i], all.angle[i],
                   all.speed[i], all.born[i]);
    }
}

static void use_waits(const bk_fight *fight) {
    bk_wait waits[16];
    uint32_t count = bk_get_waits(fight, waits, 16);
    for (uint32_t i = 0; i < count && i < 16; i++)
        printf("#%u %s: kind %d on `%s`, line %u, waited %u, left %u\n",
               bk_actor_number(fight, waits[i].actor), name_of(fight, waits[i].track),
               (int)waits[i].kind, waits[i].on, waits[i].own_place.line, waits[i].waited,
               waits[i].left);
}

static void use_faults(bk_fight *fight) {
    SHOW(bk_get_fault(fight).kind);
    set_word(fight, BK_NO_ACTOR, "sabotage", 1);
    bk_step(fight);
    bk_draw(fight, ignore_command, NULL);
    SHOW(bk_get_look_fault(fight).kind);
    SHOW(bk_step(fight));
    SHOW(bk_step(fight));
    SHOW(bk_get_status(fight));
    bk_fault fault = bk_get_fault(fight);
    printf("fault %d, `%s`, at %s:%u:%u on frame %u\n", (int)fault.kind, fault.why,
           fault.place.file, fault.place.line, fault.place.column, fault.frame);
    SHOW(fault.what[0] != 0);
}

static void use_snapshots(bk_fight *fight) {
    size_t size = bk_snapshot_size(fight);
    size_t written = 0;
    void *snapshot = malloc(size);
    SHOW(bk_snapshot(fight, snapshot, size - 4, NULL));
    SHOW(bk_snapshot(fight, snapshot, size, &written));
    SHOW(written == size);
    use_faults(fight);
    SHOW(bk_restore(fight, snapshot, size));
    show_hash(fight);
    free(snapshot);
}

static void use_runtime(void) {
    bk_live *live = open_script("hosted.boss");
    int notes[BK_NOTE_START + 1] = {0};
    bk_def def = {.seed = 4, .looks = true, .kernel = BK_KERNEL_SCALAR};
    def.hooks = (bk_hooks){notes, double_it, count_note, draw_highest};
    def.image = bk_live_image(live, &def.image_size);
    def.memory = malloc(bk_memory_size(&def));
    bk_fight world;
    bk_fight *fight = &world;
    SHOW(bk_has_kernel(BK_KERNEL_SCALAR) && bk_has_kernel(BK_KERNEL_BEST));
    SHOW(bk_status_text(BK_ERROR_TOO_SMALL)[0] != 0);
    SHOW(bk_init(fight, &def));
    def.memory_size = bk_memory_size(&def);
    SHOW(bk_init(fight, &def));
    use_names(fight);
    SHOW(set_word(fight, BK_NO_ACTOR, "rank", 10));
    SHOW(set_word(fight, BK_NO_ACTOR, "rank", 6));
    SHOW(set_word(fight, BK_NO_ACTOR, "total", 6));
    SHOW(bk_start(fight));
    SHOW(set_word(fight, BK_NO_ACTOR, "rank", 7));
    SHOW(word_of(fight, BK_NO_ACTOR, "rank_at_start"));
    use_actors(fight);
    bk_step(fight);
    use_bullets(fight);
    use_waits(fight);
    show_hash(fight);
    use_snapshots(fight);
    SHOW(bk_abort(fight));
    SHOW(bk_ending(fight) == BK_NO_ID);
    for (int kind = 0; kind <= BK_NOTE_START; kind++) printf("note %d: %d\n", kind, notes[kind]);

    def.hooks = (bk_hooks){0};
    def.stand_ins = true;
    SHOW(bk_init(fight, &def));
    SHOW(bk_start_bot(fight, bk_find(fight, BK_BOT, "hero")));
    for (int frame = 0; frame < 99; frame++) bk_step(fight);
    puts(name_of(fight, bk_ending(fight)));
    show_hash(fight);
    free(def.memory);
    bk_live_close(live);
}

/* ---- tools.h ---- */

static void append(const char *path, const char *line) {
    FILE *file = fopen(path, "a");
    if (!file) exit(1);
    fputs(line, file);
    fclose(file);
}

static void use_tools(void) {
    bk_live_error error = {{0}};
    SHOW(bk_live_open("absent.boss", NULL, &error) == NULL && error.text[0]);
    append("edited.boss", "use \"hosted.boss\"\n");
    bk_live *live = open_script("edited.boss");
    bk_fight *fight = bk_live_fight(live);
    SHOW(bk_live_read_save(live, "new.save", &error));
    bk_spawn(fight, bk_find(fight, BK_ACTOR_KIND, "Imp"), NULL);
    for (int frame = 0; frame < 20; frame++) bk_live_step(live);
    SHOW(word_of(fight, bk_live_actor(live, 3), "Imp.age"));
    SHOW(bk_live_actor(live, 4) == BK_NO_ACTOR);
    SHOW(bk_live_changed(live));

    append("edited.boss", "var added = 12\n");
    SHOW(bk_live_changed(live));
    SHOW(bk_live_reload(live, &error));
    SHOW(word_of(fight, BK_NO_ACTOR, "added"));
    SHOW(word_of(fight, bk_live_actor(live, 3), "Imp.age"));
    show_hash(fight);

    append("edited.boss", "/* not closed\n");
    SHOW(bk_live_reload(live, NULL));
    append("edited.boss", "*/\n");
    SHOW(bk_live_step(live));
    show_hash(fight);
    SHOW(bk_live_write_replay(live, "edited.replay", &error));
    SHOW(bk_live_write_save(live, "new.save", &error));
    bk_live_close(live);
    bk_live_close(NULL);
}

/* ---- stage.h ---- */

static void show_item(const bk_draw_list *list, const bk_item *item) {
    printf("layer %d, kind %d, blend %d:", item->layer, (int)item->kind, (int)item->blend);
    if (item->kind == BK_ITEM_SPRITE) {
        const bk_sprite_item *it = &item->as.sprite;
        printf(" %s at %g %g, %g x %g", item->image, it->place.origin[0], it->place.origin[1],
               it->size[0], it->size[1]);
    } else if (item->kind == BK_ITEM_SHAPE) {
        const bk_shape_item *it = &item->as.shape;
        printf(" %08x, %g x %g, %g %g", item->color, it->half_size[0], it->half_size[1], it->corner,
               it->outline);
    } else if (item->kind == BK_ITEM_TEXT) {
        const bk_text_item *it = &item->as.text;
        printf(" `%s`, %g, %d", list->strings + it->start, it->size, (int)it->align);
    } else if (item->kind == BK_ITEM_TRIANGLES) {
        const bk_triangles_item *it = &item->as.triangles;
        printf(" %u, %d, %g", it->count, it->in_3d, list->vertices[it->first + 1].at[0]);
    } else if (item->kind == BK_ITEM_MODEL) {
        const bk_model_item *it = &item->as.model;
        printf(" %s %s at %g %g %g, depth %d", it->shape, it->part, it->matrix[12], it->matrix[13],
               it->matrix[14], (int)item->depth);
    } else if (item->kind == BK_ITEM_BLUR) {
        printf(" %g", item->as.blur.scale);
    } else if (item->kind == BK_ITEM_COPY_FRAME) {
        printf(" %u", item->as.copy_size);
    }
    puts(".");
}

static void use_environment(const bk_environment *around) {
    printf("canvas %g x %g, %08x, %u lights\n", around->canvas[0], around->canvas[1],
           around->background, around->light_count);
    const float point[3] = {100, 50, 0};
    const float behind[3] = {0, -900, 900};
    float on_canvas[2] = {0};
    float in_field[2] = {0};
    SHOW(bk_project(around, behind, on_canvas));
    SHOW(bk_project(around, point, on_canvas));
    SHOW(bk_unproject(around, on_canvas, in_field));
    printf("%.0f %.0f shows %.0f %.0f\n", on_canvas[0], on_canvas[1], in_field[0], in_field[1]);
    printf("fog %.2f %.2f %.2f\n", bk_fog_at(around, 50), bk_fog_at(around, 500),
           bk_fog_at(around, 5000));
    const float on_screen[2] = {0.3F, 0.7F};
    int32_t uv[2] = {0};
    bk_refraction_uv(on_screen, uv);
    printf("refracts at %d %d\n", uv[0], uv[1]);
}

static void use_stage(void) {
    bk_live *live = open_script("staged.boss");
    bk_stage *stage = bk_create_stage();
    bk_live_step(live);
    const bk_draw_list *list = stage ? bk_stage_draw(stage, bk_live_fight(live), 0) : NULL;
    if (!list) exit(1);
    uint32_t plain_count = list->item_count;
    printf("frame %u, %u items\n", list->frame, plain_count);
    for (uint32_t i = 0; i < plain_count; i++) show_item(list, &list->items[i]);
    for (uint32_t i = 0; i < list->sound_count; i++)
        printf("%s plays %s, cue %d, volume %g\n", list->sounds[i].event, list->sounds[i].wav,
               list->sounds[i].cue, list->sounds[i].volume);
    use_environment(&list->environment);
    list = bk_stage_draw(stage, bk_live_fight(live), BK_STAGE_HIT_SHAPES);
    SHOW(list && list->item_count > plain_count);
    bk_destroy_stage(stage);
    bk_live_close(live);
}

/* ---- The words of the standard drawing commands ---- */

typedef struct command_reader {
    const bk_fight *fight;
    const char *layout; /* See std/commands.boss. It leaves out the fields of later releases. */
} command_reader;

static void show_command(void *context, const bk_event *command) {
    command_reader *reader = context;
    const char *name = name_of(reader->fight, command->id);
    if (strcmp(name, "layout") == 0) {
        reader->layout = bk_text(reader->fight, command->values[0]);
        return;
    }
    printf("%s", name);
    for (uint32_t i = 0; i < command->count && reader->layout[i]; i++) {
        if (reader->layout[i] == 't')
            printf(" \"%s\"", bk_text(reader->fight, command->values[i]));
        else
            printf(" %x", (unsigned)command->values[i]);
    }
    puts("");
}

static void use_commands(void) {
    bk_live *live = open_script("std/commands.boss");
    command_reader reader = {bk_live_fight(live), ""};
    bk_live_step(live);
    bk_draw(bk_live_fight(live), show_command, &reader);
    bk_live_close(live);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (strcmp(argv[1], "runtime") == 0) use_runtime();
    if (strcmp(argv[1], "tools") == 0) use_tools();
    if (strcmp(argv[1], "stage") == 0) use_stage();
    if (strcmp(argv[1], "commands") == 0) use_commands();
    return 0;
}
