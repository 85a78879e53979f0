/* Which words of the globals, of each actor and of each sleeping frame go into a key. */
#ifndef BK_CHECK_MODEL_KEY_LAYOUTS_H
#define BK_CHECK_MODEL_KEY_LAYOUTS_H

#include "check/model/model.h"

/** Fills in the `globals`, `fields` and `frames` of a model that has its slice and its host. */
void bk_lay_out_keys(bk_region *region, bk_model *model);

#endif
