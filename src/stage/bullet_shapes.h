/* The default look and the hit shapes of kinds whose bullets differ from one another, or are not
 * capsules; and the marks that the viewer lays over bullets. */
#ifndef BK_STAGE_BULLET_SHAPES_H
#define BK_STAGE_BULLET_SHAPES_H

#include <bosskit/stage.h>

/** Whether the host has asked for instances, and the field lies flat on the canvas. */
bool bk_takes_instances(const bk_stage *stage);

/** Adds one item for circles at `count` places in the field, all painted as `item` is. */
void bk_add_instances(bk_stage *stage, bk_item item, float radius, const int32_t *x,
                      const int32_t *y, uint32_t count);

/** Adds each bullet of the kind at `index`, in `color` unless it has its own. `thinnest` is the
 * least radius that can be seen. */
void bk_add_bullet_shapes(bk_stage *stage, uint32_t index, int32_t layer, uint32_t color,
                          float thinnest);

/** Adds the outline of each, as the queries see it. */
void bk_add_bullet_outlines(bk_stage *stage, uint32_t index, int32_t layer, uint32_t color);

/** A dot or a ring in the field. */
typedef struct bk_field_mark {
    float x, y, radius;
    float outline; /* 0 for a dot, which goes under the bullets */
    uint32_t color;
} bk_field_mark;

/** From now on the stage's lists have these marks, which are not copied. */
void bk_stage_set_marks(bk_stage *stage, const bk_field_mark *marks, size_t count);

/** Adds them to the list that is being built. */
void bk_add_marks(bk_stage *stage);

#endif
