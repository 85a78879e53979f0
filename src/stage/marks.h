/* The pieces of what the stage draws by itself: the default looks, the readout and the hit shapes.
 */
#ifndef BK_STAGE_MARKS_H
#define BK_STAGE_MARKS_H

#include "stage/builder.h"

extern const bk_space_field bk_in_world;

/** An item for a shape that ignores depth. */
bk_item bk_flat_shape(int32_t layer, uint32_t color, bk_shape_item shape);

/** A place on the canvas that is neither turned nor scaled. */
bk_placement bk_upright(float x, float y);

/** Markers and words are sized for a canvas 640 high or wide. This scales them to the real one. */
float bk_marker_scale(const bk_stage *stage);

/** Small outlined words at a place on the canvas. */
void bk_add_label(bk_stage *stage, float x, float y, bk_align align, uint32_t color,
                  const char *words);

/** Makes `shape` a bullet's circle or capsule. Returns false if it is out of sight. */
bool bk_locate_bullet_shape(const bk_stage *stage, const bk_bullets *bullets, uint32_t row,
                            float radius, bk_shape_item *shape);

/** Whether a bullet is still in its `warn` frames. */
bool bk_bullet_is_warning(const bk_stage *stage, const bk_bullets *bullets, uint32_t row);

/** An actor's `pos`. */
bk_point bk_actor_point(const bk_stage *stage, bk_actor actor);

/** The name of an id of the fight, or "". */
const char *bk_staged_name(const bk_stage *stage, bk_id id);

#endif
