#include "viewer/gl/models.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each mix of these has a shader of its own: a software renderer pays for every branch in one. */
enum { TEXTURED = 1, CUT_OUT = 2, REFRACTS = 4, LAMP_STEP = 8, VARIANTS = 5 * LAMP_STEP };

/* A loop of fixed length is unrolled, and several times faster. Spare lamps are black. */
static const int lamp_counts[VARIANTS / LAMP_STEP] = {0, 1, 2, 4, BK_MAX_POINT_LIGHTS};

/* clang-format off */
#define UNIFORMS(X) \
    X(model) X(normals) X(camera) X(eye) X(color) X(uv_map) X(ripple) X(glow) X(rim) X(tint) \
    X(adds) X(sky) X(ground) X(sun_toward) X(sun) X(lamp_at) X(lamp_color) X(back_at) \
    X(fog_color) X(fog_range)
/* clang-format on */

typedef struct shader {
    GLuint program;
    bool tried;
#define LOCATION(name) GLint name;
    UNIFORMS(LOCATION)
} shader;

struct bk_models {
    bk_batch *batch;
    bk_assets *assets;
    shader shaders[VARIANTS];
};

/* One model on its way to the screen. */
typedef struct job {
    mat4 matrix, camera;
    mat3 normals;
    const bk_environment *environment;
    const bk_item *item;
    bk_geometry *geometry;
    GLuint frame_copy;
    GLint lamp_count;
    float lamp_at[BK_MAX_POINT_LIGHTS][4], lamp_color[BK_MAX_POINT_LIGHTS][3];
} job;

static const char vertex_source[] =
    "layout(location = 0) in vec3 at;\n"
    "layout(location = 1) in vec3 normal_in;\n"
    "layout(location = 2) in vec2 uv_in;\n"
    "layout(location = 3) in vec4 color_in;\n"
    "layout(location = 4) in vec3 emission;\n"
    "layout(location = 5) in vec3 refraction;\n"
    "uniform mat4 model, camera; uniform mat3 normals;\n"
    "uniform vec3 eye, ripple, sky, ground, sun_toward, sun;\n"
    "uniform vec4 color, uv_map, rim; uniform float glow, back_at;\n"
    "out vec3 world, normal, uv, albedo, sheen; out vec4 lit; out float depth;\n"
    "void main() {\n"
    "  world = (model * vec4(at, 1.0)).xyz;\n"
    "  vec2 wave = world.xy * ripple.y + ripple.z;\n"
    "  world.z += ripple.x * 0.5 * (sin(wave.x) + sin(wave.y));\n"
    "  normal = normalize(normals * normal_in);\n"
    "  normal = normalize(normal - vec3(ripple.x * 0.5 * ripple.y * cos(wave), 0.0));\n"
    "  float facing = dot(normal, normalize(eye - world));\n"
    "  if (facing < back_at) normal = -normal;\n"
    "  vec3 light = mix(ground, sky, normal.z * 0.5 + 0.5);\n"
    "  light += sun * max(dot(normal, sun_toward), 0.0);\n"
    "  vec4 own = color * color_in;\n"
    "  albedo = own.rgb * (1.0 - glow);\n"
    "  lit = vec4(own.rgb * mix(light, vec3(1.0), glow) + emission, own.a);\n"
    "  float graze = 1.0 - abs(facing);\n"
    "  sheen = rim.rgb * rim.a * graze * graze;\n"
    "#ifdef REFRACTS\n"
    "  uv = refraction;\n"
    "  lit = own;\n"
    "#else\n"
    "  uv = vec3(uv_map.xy + uv_in * uv_map.zw, 1.0);\n"
    "#endif\n"
    "  gl_Position = camera * vec4(world, 1.0);\n"
    "  depth = gl_Position.w;\n"
    "}\n";

static const char fragment_source[] = BK_FOG_SOURCE
    "uniform sampler2D image;\n"
    "uniform vec4 tint, lamp_at[8]; uniform vec3 lamp_color[8];\n"
    "uniform float adds;\n"
    "in vec3 world, normal, uv, albedo, sheen; in vec4 lit; in float depth;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "  vec4 own = lit;\n"
    "  for (int i = 0; i < LAMPS; i++) {\n"
    "    vec3 toward = lamp_at[i].xyz - world;\n"
    "    float nearness = inversesqrt(dot(toward, toward) + 1e-4);\n"
    "    float reach = max(nearness - lamp_at[i].w, 0.0);\n"
    "    own.rgb += albedo * lamp_color[i] * (max(dot(normal, toward), 0.0) * reach);\n"
    "  }\n"
    "  own.rgb *= own.a;\n"
    "#ifdef REFRACTS\n"
    "  own *= texture(image, vec2(uv.x / uv.z, 1.0 - uv.y / uv.z));\n"
    "#elif defined(TEXTURED)\n"
    "  own *= texture(image, uv.xy);\n"
    "#endif\n"
    "#ifdef CUT_OUT\n"
    "  if (own.a < 0.1) discard;\n"
    "#endif\n"
    "  own.rgb = mix(min(own.rgb + sheen * own.a, own.aaa), tint.rgb * own.a, tint.a);\n"
    "  result = fogged(own, depth, adds);\n"
    "}\n";

bk_models *bk_create_models(bk_batch *batch, bk_assets *assets) {
    bk_models *models = calloc(1, sizeof *models);
    if (!models) return NULL;
    models->batch = batch;
    models->assets = assets;
    return models;
}

void bk_destroy_models(bk_models *models) {
    if (!models) return;
    for (int i = 0; i < VARIANTS; i++) glDeleteProgram(models->shaders[i].program);
    free(models);
}

static const shader *shader_for(bk_models *models, int variant) {
    shader *found = &models->shaders[variant];
    if (!found->tried) {
        char defines[128];
        snprintf(defines, sizeof defines, "%s%s%s#define LAMPS %d\n",
                 variant & TEXTURED ? "#define TEXTURED\n" : "",
                 variant & CUT_OUT ? "#define CUT_OUT\n" : "",
                 variant & REFRACTS ? "#define REFRACTS\n" : "", lamp_counts[variant / LAMP_STEP]);
        found->tried = true;
        found->program = bk_link_shaders(defines, vertex_source, fragment_source);
        if (!found->program) return NULL;
#define LOCATE(name) found->name = glGetUniformLocation(found->program, #name);
        UNIFORMS(LOCATE)
    }
    return found->program ? found : NULL;
}

static void set_color(GLint location, uint32_t color) {
    glUniform4f(location, bk_color_channel(color, 0), bk_color_channel(color, 1),
                bk_color_channel(color, 2), bk_color_channel(color, 3));
}

static void set_uniforms(const shader *using, const job *work) {
    const bk_environment *environment = work->environment;
    const bk_model_item *model = &work->item->as.model;
    glUseProgram(using->program);
    glUniformMatrix4fv(using->model, 1, GL_FALSE, work->matrix[0]);
    glUniformMatrix4fv(using->camera, 1, GL_FALSE, work->camera[0]);
    glUniformMatrix3fv(using->normals, 1, GL_FALSE, work->normals[0]);
    glUniform3fv(using->eye, 1, environment->eye);
    glUniform3fv(using->sky, 1, environment->sky_light);
    glUniform3fv(using->ground, 1, environment->ground_light);
    glUniform3fv(using->sun_toward, 1, environment->distant_toward);
    glUniform3fv(using->sun, 1, environment->distant_light);
    glUniform4fv(using->lamp_at, BK_MAX_POINT_LIGHTS, work->lamp_at[0]);
    glUniform3fv(using->lamp_color, BK_MAX_POINT_LIGHTS, work->lamp_color[0]);
    set_color(using->color, work->item->color);
    set_color(using->tint, model->tint);
    set_color(using->rim, model->rim);
    /* A face seen from behind is lit as its back; a smooth surface's outline is not one. */
    glUniform1f(using->back_at, work->geometry->smooth ? -0.5F : 0);
    glUniform4fv(using->uv_map, 1, model->uv);
    glUniform3f(using->ripple, model->ripple,
                model->ripple_length > 0 ? BK_TURN / model->ripple_length : 0, model->ripple_phase);
    glUniform1f(using->glow, model->glow);
    glUniform1f(using->adds, work->item->blend == BK_BLEND_ADD ? 1 : 0);
    bk_set_fog(using->fog_color, using->fog_range, environment, model->fogged);
}

/* Where the mesh is in the world, as a sphere: x, y, z and radius. */
static void find_bounds(job *work, vec4 bounds) {
    const bk_geometry *geometry = work->geometry;
    vec3 center = {geometry->center.x, geometry->center.y, geometry->center.z};
    vec3 scales;
    glm_mat4_mulv3(work->matrix, center, 1, bounds);
    glm_decompose_scalev(work->matrix, scales);
    bounds[3] = geometry->radius * glm_vec3_max(scales) + fabsf(work->item->as.model.ripple);
}

static bool in_sight(job *work, vec4 bounds) {
    vec4 planes[6];
    glm_frustum_planes(work->camera, planes);
    for (int i = 0; i < GLM_FAR; i++)
        if (glm_vec3_dot(planes[i], bounds) + planes[i][3] < -bounds[3]) return false;
    return true;
}

static void pick_lamps(job *work, vec4 bounds) {
    if (work->item->as.model.glow >= 1 || work->frame_copy) return;
    for (uint32_t i = 0; i < work->environment->light_count; i++) {
        bk_point_light light = work->environment->lights[i];
        if (work->item->layer < light.lowest_layer ||
            (light.range > 0 && glm_vec3_distance(light.at, bounds) > light.range + bounds[3]))
            continue;
        memcpy(work->lamp_at[work->lamp_count], light.at, sizeof light.at);
        work->lamp_at[work->lamp_count][3] = light.range > 0 ? 1 / light.range : 0;
        memcpy(work->lamp_color[work->lamp_count++], light.color, sizeof light.color);
    }
}

/* Normals go by the cofactors, which unlike the inverse exist for a model squashed flat. */
static void set_facing(job *work) {
    for (int i = 0; i < 3; i++)
        glm_vec3_cross(work->matrix[(i + 1) % 3], work->matrix[(i + 2) % 3], work->normals[i]);
    float volume = glm_vec3_dot(work->normals[0], work->matrix[0]);
    if (volume < 0) glm_mat3_scale(work->normals, -1);

    bool outside = false;
    for (int i = 0; i < 3; i++) {
        float along = 0;
        for (int k = 0; k < 3; k++)
            along += work->normals[i][k] * (work->environment->eye[k] - work->matrix[3][k]);
        outside |= fabsf(along) > fabsf(volume) / 2;
    }
    glFrontFace(volume < 0 ? GL_CW : GL_CCW);
    if (work->geometry->closed && outside)
        glEnable(GL_CULL_FACE);
    else
        glDisable(GL_CULL_FACE);
}

/* Each vertex gets (u, v, 1) times its depth, which comes through clipping unharmed. */
static void project_refraction(job *work) {
    bk_geometry *geometry = work->geometry;
    float reach = work->item->as.model.refract_reach;
    if (geometry->refraction_buffer && reach > 0 &&
        hypotf(work->environment->eye[0], work->environment->eye[1]) > reach)
        return;
    vec3 *coordinates = malloc(geometry->vertex_count * sizeof *coordinates);
    if (!coordinates) return;
    mat4 to_clip;
    glm_mat4_mul(work->camera, work->matrix, to_clip);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        bk_point at = geometry->vertices[i].at;
        vec4 clip;
        glm_mat4_mulv(to_clip, (vec4){at.x, at.y, at.z, 1}, clip);
        float depth = clip[3];
        glm_vec3_copy((vec3){(depth + clip[0]) / 2, (depth - clip[1]) / 2, depth}, coordinates[i]);
        if (depth < 1) continue;
        int32_t uv[2];
        bk_refraction_uv((vec2){coordinates[i][0] / depth, coordinates[i][1] / depth}, uv);
        for (int k = 0; k < 2; k++) coordinates[i][k] = (float)uv[k] / 256 * depth;
    }
    if (!geometry->refraction_buffer) glGenBuffers(1, &geometry->refraction_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, geometry->refraction_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(geometry->vertex_count * sizeof *coordinates),
                 coordinates, GL_STREAM_DRAW);
    bk_set_attribute(5, 3, GL_FLOAT, sizeof *coordinates, 0);
    free(coordinates);
}

static void paint_run(bk_models *models, const job *work, const bk_geometry_run *run) {
    const bk_item *item = work->item;
    const bk_texture *texture = NULL;
    if (!item->image || item->image[0])
        texture = bk_find_image(models->assets, item->image);
    else if (run->texture)
        texture = bk_find_image_file(models->assets, run->texture);

    int variant = 0;
    while (lamp_counts[variant / LAMP_STEP] < work->lamp_count) variant += LAMP_STEP;
    if (work->frame_copy) {
        variant = REFRACTS;
        bk_bind_texture(models->batch, work->frame_copy, BK_SAMPLE_SMOOTH);
    } else if (texture) {
        variant |= TEXTURED | (texture->has_holes && item->depth == BK_DEPTH_SOLID ? CUT_OUT : 0);
        bk_bind_texture(models->batch, texture->name, BK_SAMPLE_SMOOTH_TILES);
    }
    const shader *using = shader_for(models, variant);
    if (!using) return;
    set_uniforms(using, work);
    bk_set_mixing(item->blend, item->depth);
    if (item->blend == BK_BLEND_NORMAL && (item->color & 0xFFU) == 0xFFU &&
        !work->geometry->translucent && !(texture && texture->has_holes))
        glDisable(GL_BLEND);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    const void *offset = (const void *)(run->first * sizeof(uint32_t));
    glDrawElements(GL_TRIANGLES, (GLsizei)run->count, GL_UNSIGNED_INT, offset);
}

static void paint_runs(bk_models *models, const job *work) {
    const bk_geometry *geometry = work->geometry;
    const bk_model_item *model = &work->item->as.model;
    uint32_t part = model->part[0] ? bk_obj_find_part(&geometry->source, model->part) : BK_OBJ_NONE;
    if (model->part[0] && part == BK_OBJ_NONE) {
        char problem[BK_LONGEST_PATH + 512];
        snprintf(problem, sizeof problem, "%s%s: it has no part named \"%s\"",
                 strchr("@/", model->shape[0]) ? "" : models->assets->folder, model->shape,
                 model->part);
        if (!model->optional) bk_note_problem(models->assets, problem);
        return;
    }
    bk_geometry_run joined = {0};
    for (uint32_t i = 0; i < geometry->run_count; i++) {
        const bk_geometry_run *run = &geometry->runs[i];
        if (part != BK_OBJ_NONE && run->object != part && run->group != part) continue;
        if (run->first == joined.first + joined.count && run->texture == joined.texture) {
            joined.count += run->count;
            continue;
        }
        if (joined.count > 0) paint_run(models, work, &joined);
        joined = *run;
    }
    if (joined.count > 0) paint_run(models, work, &joined);
}

/* A chequered box that is the same size on screen wherever it is. */
static bk_item placeholder_for(const bk_environment *environment, const bk_item *item) {
    bk_point at = bk_point_from(item->as.model.matrix + 12);
    float size = bk_size_of(bk_minus(at, bk_point_from(environment->eye))) / 10;
    bk_item box = {.kind = BK_ITEM_MODEL, .depth = BK_DEPTH_IGNORED, .color = UINT32_MAX};
    box.as.model = (bk_model_item){.shape = "@box", .part = "", .uv = {0, 0, 1, 1}, .glow = 0.8F};
    bk_transform pose = bk_posed(at, 0.5F, 0, 0, (bk_point){size, size, size});
    bk_store_matrix(box.as.model.matrix, &pose);
    return box;
}

void bk_paint_model(bk_models *models, const bk_environment *environment, const bk_item *item,
                    GLuint frame_copy) {
    job work = {.environment = environment, .item = item};
    bk_item placeholder;
    work.geometry = bk_find_geometry(models->assets, item->as.model.shape);
    if (!work.geometry) {
        placeholder = placeholder_for(environment, item);
        work.item = &placeholder;
        work.geometry = bk_find_geometry(models->assets, "@box");
        if (!work.geometry) return;
    }
    if (work.item->as.model.refract) {
        if (!frame_copy) {
            bk_note_problem(models->assets,
                            "a model refracts, but no copy_frame() comes before it");
            return;
        }
        work.frame_copy = frame_copy;
    }
    mat4 view;
    memcpy(view, environment->view, sizeof view);
    memcpy(work.camera, environment->projection, sizeof work.camera);
    glm_mat4_mul(work.camera, view, work.camera);
    memcpy(work.matrix, work.item->as.model.matrix, sizeof work.matrix);

    vec4 bounds;
    find_bounds(&work, bounds);
    if (!in_sight(&work, bounds)) return;
    pick_lamps(&work, bounds);
    set_facing(&work);
    glBindVertexArray(work.geometry->array);
    if (work.frame_copy) project_refraction(&work);
    paint_runs(models, &work);
}
