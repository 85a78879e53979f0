/* Paints lit meshes. */
#ifndef BK_VIEWER_GL_MODELS_H
#define BK_VIEWER_GL_MODELS_H

#include "viewer/gl/assets.h"
#include "viewer/gl/batch.h"

typedef struct bk_models bk_models;

bk_models *bk_create_models(bk_batch *batch, bk_assets *assets);
void bk_destroy_models(bk_models *models);

/** `frame_copy` is the texture that a refracting model shows, or 0 if there is none yet. */
void bk_paint_model(bk_models *models, const bk_environment *environment, const bk_item *item,
                    GLuint frame_copy);

#endif
