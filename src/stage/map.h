/* A picture laid over the field, under the actors and bullets. The viewer shows the maps of
 * `bosskit dodge` this way. */
#ifndef BK_STAGE_MAP_H
#define BK_STAGE_MAP_H

#include <bosskit/stage.h>

/** From now on the stage's lists have this image, or with NULL none. The name is not copied. */
void bk_stage_set_map(bk_stage *stage, const char *image);

#endif
