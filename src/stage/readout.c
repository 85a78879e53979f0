#include "stage/readout.h"

#include "runtime/machine.h"
#include "stage/marks.h"

#include <stdio.h>

enum { ROW_HEIGHT = 15, MOST_WAITS = 64 };

#define INK 0xE8ECF8FFU
#define DIM_INK 0x8F9AC0FFU

/* Returns false, having added nothing, once the top third of the canvas is full. */
static bool add_row(bk_readout *panel, float indent, uint32_t color, const char *words) {
    float scale = bk_marker_scale(panel->stage);
    float y = (float)(panel->row + 1) * ROW_HEIGHT * scale;
    if (y > panel->stage->list.environment.canvas[1] / 3) return false;
    bk_add_label(panel->stage, (10 + indent) * scale, y, BK_ALIGN_LEFT, color, words);
    panel->row++;
    return true;
}

static void add_gauge(const bk_readout *panel, float fill) {
    float scale = bk_marker_scale(panel->stage);
    bk_bar_command bar = {
        .at = {BK_NUM(150 * scale), BK_NUM(((float)panel->row * ROW_HEIGHT - 3) * scale)},
        .size = {BK_NUM(90 * scale), BK_NUM(7 * scale)},
        .fill = BK_NUM(fill),
        .color = (bk_word)0xE04858FFU,
        .back = (bk_word)0xFFFFFF20U,
        .opacity = BK_NUM(1),
        .layer = BK_HUD_LAYER,
        .space = {.kind = BK_ON_SCREEN}};
    bk_do_bar(panel->stage, &bar);
}

/* Shows an actor's ranged ints, such as its hit points, as gauges. The image has each word's range
 * but not its type, so a variable is chosen by its range alone. */
static void add_gauges(bk_readout *panel, bk_actor actor) {
    const bk_fight *fight = panel->stage->fight;
    const bk_machine *machine = bk_const_machine_of(fight);
    const bk_word_shape *shapes = bk_section_of(machine->image, BK_SECTION_SHAPES);
    bk_name name;
    for (bk_id id = 1; bk_describe(fight, id, &name); id++) {
        if (name.kind != BK_VARIABLE || name.words != 1 || name.flags != 0 ||
            (name.owner == BK_NO_ID) != (actor == BK_NO_ACTOR))
            continue;
        const bk_word_shape *shape = &shapes[machine->symbols[id].shape];
        bk_word value;
        if (shape->kind != BK_WORD_PLAIN || shape->low != 0 || shape->high < 10 ||
            bk_get(fight, actor, id, &value, 1) != BK_OK)
            continue;
        char line[80];
        snprintf(line, sizeof line, "%.14s %ld", name.name, (long)value);
        if (add_row(panel, actor ? 10 : 0, DIM_INK, line))
            add_gauge(panel, (float)value / (float)shape->high);
    }
}

void bk_add_actor_row(bk_readout *panel, bk_actor actor, const char *name) {
    char line[160];
    size_t length = (size_t)snprintf(line, sizeof line, "%.40s", name);
    bk_id last = BK_NO_ID;
    for (uint32_t i = 0; i < panel->wait_count && length < 60; i++) {
        const bk_wait *wait = &panel->waits[i];
        if (wait->actor != actor || wait->act == last) continue;
        length += (size_t)snprintf(line + length, sizeof line - length, "%s %.40s",
                                   last ? "," : ":", bk_staged_name(panel->stage, wait->act));
        last = wait->act;
    }
    if (add_row(panel, 0, INK, line)) add_gauges(panel, actor);
}

bool bk_begin_readout(bk_readout *panel, bk_stage *stage) {
    bk_wait *waits = bk_pile_up(stage, &stage->waits, sizeof *waits, MOST_WAITS);
    if (!waits) return false;
    uint32_t count = bk_get_waits(stage->fight, waits, MOST_WAITS);
    *panel = (bk_readout){stage, waits, count < MOST_WAITS ? count : MOST_WAITS, 0};
    add_gauges(panel, BK_NO_ACTOR);
    return true;
}
