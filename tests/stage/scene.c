#include "stage/scene.h"

#include "compiler/program.h"

#include <stdlib.h>

static bk_program *program;
static bk_fight fight;
static void *memory;
static bk_stage *stage;

int close_script(void **state) {
    (void)state;
    bk_destroy_stage(stage);
    if (program) bk_free_program(program);
    free(memory);
    stage = NULL;
    program = NULL;
    memory = NULL;
    return 0;
}

bk_fight *open_script(const char *text) {
    close_script(NULL);
    program = bk_compile_program("tests/stage/test.boss", text, NULL);
    stage = bk_create_stage();
    if (!program || !stage) abort();
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    bk_def def = {.image = program->image, .image_size = program->image_size, .looks = true};
    def.memory_size = bk_memory_size(&def);
    def.memory = memory = malloc(def.memory_size);
    assert_int_equal(bk_init(&fight, &def), BK_OK);
    return &fight;
}

const bk_draw_list *draw_now(uint32_t flags) {
    const bk_draw_list *list = bk_stage_draw(stage, &fight, flags);
    assert_non_null(list);
    bk_fault fault = bk_get_look_fault(&fight);
    if (fault.kind != BK_FAULT_NONE)
        fail_msg("%s:%u: %s", fault.place.file, fault.place.line, fault.what);
    return list;
}

const bk_draw_list *draw_frame(uint32_t frame) {
    while (bk_frame(&fight) <= frame) assert_int_equal(bk_step(&fight), BK_OK);
    return draw_now(0);
}

const bk_item *find_item(const bk_draw_list *list, bk_item_kind kind, int32_t layer,
                         uint32_t index) {
    for (const bk_item *item = list->items; item < list->items + list->item_count; item++)
        if (item->kind == kind && item->layer == layer && index-- == 0) return item;
    return NULL;
}

uint32_t count_items(const bk_draw_list *list, bk_item_kind kind, int32_t layer) {
    uint32_t count = 0;
    while (find_item(list, kind, layer, count)) count++;
    return count;
}
