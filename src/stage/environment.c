/* The canvas, the cameras, the lights and the fog. */
#include "runtime/world.h"
#include "stage/builder.h"

enum { OVERLAY_WIDTH = 512, OVERLAY_HEIGHT = 384 };

static void store_light(float light[3], bk_word color, bk_word intensity) {
    for (uint32_t i = 0; i < 3; i++)
        light[i] = (float)((uint32_t)color >> (24 - 8 * i) & 0xFFU) / 255 * bk_float(intensity);
}

void bk_begin_environment(bk_stage *stage) {
    stage->list.environment = (bk_environment){.background = 0x0B0D17FFU,
                                               .sky_light = {0.55F, 0.55F, 0.6F},
                                               .ground_light = {0.3F, 0.28F, 0.28F},
                                               .distant_toward = {0.36F, 0.48F, 0.8F},
                                               .distant_light = {0.6F, 0.58F, 0.52F}};
    stage->has_canvas = stage->has_background = false;
    stage->has_camera_2d = stage->has_default_looks = false;
}

void bk_do_canvas(bk_stage *stage, const bk_canvas_command *command) {
    for (int i = 0; i < 2; i++)
        stage->list.environment.canvas[i] = fmaxf(bk_float(command->size[i]), 1);
    stage->has_canvas = true;
}

void bk_do_background(bk_stage *stage, const bk_background_command *command) {
    stage->list.environment.background = (uint32_t)command->color | 0xFFU;
    stage->has_background = true;
}

void bk_do_camera_2d(bk_stage *stage, const bk_camera_2d_command *command) {
    stage->camera_2d = *command;
    stage->has_camera_2d = true;
}

void bk_do_camera_3d(bk_stage *stage, const bk_camera_3d_command *command) {
    stage->camera_3d = *command;
    stage->list.environment.has_camera_3d = true;
}

void bk_do_fog(bk_stage *stage, const bk_fog_command *command) {
    bk_environment *environment = &stage->list.environment;
    environment->fog_color = (uint32_t)command->color | 0xFFU;
    environment->fog_near = bk_float(command->near);
    environment->fog_far = fmaxf(bk_float(command->far), environment->fog_near + 0.01F);
    environment->fog_most = bk_fraction(bk_float(command->most));
}

void bk_do_ambient_light(bk_stage *stage, const bk_ambient_light_command *command) {
    bk_environment *environment = &stage->list.environment;
    store_light(environment->sky_light, command->color, BK_NUM(1));
    store_light(environment->ground_light, command->ground ? command->ground : command->color,
                BK_NUM(1));
}

void bk_do_distant_light(bk_stage *stage, const bk_distant_light_command *command) {
    bk_environment *environment = &stage->list.environment;
    bk_point toward = bk_unit(bk_point_3d(command->toward), (bk_point){0, 0, 1});
    bk_store_point(environment->distant_toward, toward);
    store_light(environment->distant_light, command->color, command->intensity);
}

void bk_do_point_light(bk_stage *stage, const bk_point_light_command *command) {
    bk_environment *environment = &stage->list.environment;
    if (environment->light_count == BK_MAX_POINT_LIGHTS || command->intensity <= 0) return;
    bk_point_light *light = &environment->lights[environment->light_count++];
    bk_store_point(light->at, bk_moved(&stage->group.transform, bk_point_3d(command->at)));
    store_light(light->color, command->color, command->intensity);
    light->range = fmaxf(bk_float(command->range), 0);
    light->lowest_layer = command->lowest_layer;
}

void bk_do_default_looks(bk_stage *stage, const bk_default_looks_command *command) {
    stage->default_looks = *command;
    stage->has_default_looks = true;
}

void bk_do_bind_sound(bk_stage *stage, const bk_bind_sound_command *command) {
    bk_sound_binding *sound = bk_pile_up(stage, &stage->sounds, sizeof *sound, 1);
    if (!sound) return;
    *sound = (bk_sound_binding){bk_text(stage->fight, command->event),
                                bk_text(stage->fight, command->wav), command->cue,
                                bk_float(command->volume)};
}

static void settle_camera_2d(bk_stage *stage, bk_point field) {
    bk_environment *environment = &stage->list.environment;
    bk_point center = bk_times(field, 0.5F);
    float zoom = fminf(environment->canvas[0] / field.x, environment->canvas[1] / field.y);
    float turn = 0;
    if (stage->has_camera_2d) {
        center = bk_point_2d(stage->camera_2d.center);
        zoom = bk_float(stage->camera_2d.zoom);
        turn = -bk_radians(stage->camera_2d.turn);
    }
    float c = zoom * cosf(turn);
    float s = zoom * sinf(turn);
    environment->field = (bk_placement){{environment->canvas[0] / 2 - c * center.x + s * center.y,
                                         environment->canvas[1] / 2 - s * center.x - c * center.y},
                                        {c, s},
                                        {-s, c}};
}

static void settle_camera_3d(bk_stage *stage) {
    bk_environment *environment = &stage->list.environment;
    const bk_camera_3d_command *camera = &stage->camera_3d;
    bk_point eye = bk_point_3d(camera->eye);
    bk_point target = bk_point_3d(camera->target);
    bk_store_point(environment->eye, eye);
    bk_store_point(environment->target, target);

    bk_point back = bk_unit(bk_minus(eye, target), (bk_point){0, -1, 0});
    bk_point level = bk_unit(bk_across((bk_point){0, 0, 1}, back), (bk_point){1, 0, 0});
    float roll = bk_radians(camera->roll);
    bk_point right =
        bk_plus(bk_times(level, cosf(roll)), bk_times(bk_across(back, level), sinf(roll)));
    bk_point up = bk_across(back, right);
    stage->view = (bk_transform){right, up, back, eye};
    bk_transform inverse = {{right.x, up.x, back.x},
                            {right.y, up.y, back.y},
                            {right.z, up.z, back.z},
                            {-bk_along(right, eye), -bk_along(up, eye), -bk_along(back, eye)}};
    bk_store_matrix(environment->view, &inverse);

    float focal = 1 / tanf(fminf(fmaxf(fabsf(bk_radians(camera->fov)), 0.01F), 3.1F) / 2);
    environment->projection[0] = focal * environment->canvas[1] / environment->canvas[0];
    environment->projection[5] = focal;
    environment->projection[10] = environment->projection[11] = -1;
    environment->projection[14] = -2 * fmaxf(bk_float(camera->near), 0.01F);
}

void bk_settle_environment(bk_stage *stage) {
    bk_environment *environment = &stage->list.environment;
    const bk_image *image = bk_machine_of(stage->fight)->image;
    bk_point field = {fmaxf(bk_float(image->field_width), 1),
                      fmaxf(bk_float(image->field_height), 1), 0};
    if (!stage->has_canvas) {
        environment->canvas[0] = environment->has_camera_3d ? OVERLAY_WIDTH : field.x;
        environment->canvas[1] = environment->has_camera_3d ? OVERLAY_HEIGHT : field.y;
    }
    settle_camera_2d(stage, field);
    if (!environment->has_camera_3d) {
        /* So that a first model shows before its script has a camera. */
        stage->camera_3d = (bk_camera_3d_command){
            .eye = {0, BK_NUM(-800), BK_NUM(400)}, .fov = 1 << 29, .near = BK_NUM(20)};
    }
    settle_camera_3d(stage);
}

static bk_point in_view(const bk_environment *environment, bk_point point) {
    const float *m = environment->view;
    bk_transform view = {bk_point_from(m), bk_point_from(m + 4), bk_point_from(m + 8),
                         bk_point_from(m + 12)};
    return bk_moved(&view, point);
}

bool bk_project(const bk_environment *environment, const float point[3], float on_canvas[2]) {
    if (!environment || !point || !on_canvas) return false;
    bk_point seen = in_view(environment, bk_point_from(point));
    if (seen.z > -1e-3F) return false;
    on_canvas[0] = environment->canvas[0] / 2 * (1 - environment->projection[0] * seen.x / seen.z);
    on_canvas[1] = environment->canvas[1] / 2 * (1 + environment->projection[5] * seen.y / seen.z);
    return true;
}

static bool unproject_to_ground(const bk_environment *environment, const float on_canvas[2],
                                float ground[2]) {
    bk_point seen = {(2 * on_canvas[0] / environment->canvas[0] - 1) / environment->projection[0],
                     (1 - 2 * on_canvas[1] / environment->canvas[1]) / environment->projection[5],
                     -1};
    float ray[3];
    for (size_t i = 0; i < 3; i++)
        ray[i] = bk_along(bk_point_from(environment->view + 4 * i), seen);
    if (ray[2] * environment->eye[2] >= 0) return false;
    for (int i = 0; i < 2; i++)
        ground[i] = environment->eye[i] - ray[i] * environment->eye[2] / ray[2];
    return true;
}

bool bk_unproject(const bk_environment *environment, const float on_canvas[2], float in_field[2]) {
    if (!environment || !on_canvas || !in_field) return false;
    if (environment->has_camera_3d) return unproject_to_ground(environment, on_canvas, in_field);
    const bk_placement *field = &environment->field;
    float area = field->x_axis[0] * field->y_axis[1] - field->x_axis[1] * field->y_axis[0];
    if (area == 0) return false;
    float x = on_canvas[0] - field->origin[0];
    float y = on_canvas[1] - field->origin[1];
    in_field[0] = (x * field->y_axis[1] - y * field->y_axis[0]) / area;
    in_field[1] = (y * field->x_axis[0] - x * field->x_axis[1]) / area;
    return true;
}

float bk_fog_at(const bk_environment *environment, float depth) {
    if (!environment || environment->fog_most <= 0) return 0;
    return environment->fog_most * bk_fraction((depth - environment->fog_near) /
                                               (environment->fog_far - environment->fog_near));
}

void bk_refraction_uv(const float on_screen[2], int32_t uv[2]) {
    static const int32_t pixels[2] = {512, 448};
    for (int i = 0; on_screen && uv && i < 2; i++) {
        float pixel = fminf(fmaxf(on_screen[i], 0), 4096) * (float)pixels[i];
        uv[i] = 256 * (int32_t)pixel / pixels[i];
    }
}

/* The canvas point of a point that the current group has already moved. */
static bool to_canvas(const bk_environment *environment, bk_word space, bk_point point,
                      float on_canvas[2]) {
    if (space == BK_IN_WORLD && environment->has_camera_3d)
        return bk_project(environment, (float[3]){point.x, point.y, point.z}, on_canvas);
    bk_placement frame = {{0, 0}, {1, 0}, {0, 1}};
    if (space == BK_IN_WORLD) frame = environment->field;
    if (space == BK_ON_OVERLAY) {
        frame.x_axis[0] = environment->canvas[0] / OVERLAY_WIDTH;
        frame.y_axis[1] = environment->canvas[1] / OVERLAY_HEIGHT;
    }
    for (int i = 0; i < 2; i++)
        on_canvas[i] = frame.origin[i] + point.x * frame.x_axis[i] + point.y * frame.y_axis[i];
    return true;
}

static bool locate_pinned(const bk_stage *stage, bk_point pin, bk_point at, bk_point x_axis,
                          bk_placement *place) {
    *place = (bk_placement){{0, 0}, {x_axis.x, x_axis.y}, {-x_axis.y, x_axis.x}};
    pin = bk_moved(&stage->group.transform, pin);
    if (!to_canvas(&stage->list.environment, BK_IN_WORLD, pin, place->origin)) return false;
    place->origin[0] += at.x;
    place->origin[1] += at.y;
    return true;
}

bool bk_locate(const bk_stage *stage, const bk_space_field *space, bk_point at, float turn,
               bk_placement *place) {
    bk_point x_axis = {cosf(turn), sinf(turn), 0};
    if (space->kind == BK_PINNED)
        return locate_pinned(stage, bk_point_3d(space->pin), at, x_axis, place);

    /* Axes are measured over a few units, where floats still tell the two ends apart. */
    const float reach = 8;
    bk_point y_axis = {-x_axis.y, x_axis.x, 0};
    bk_point points[3] = {at, bk_plus(at, bk_times(x_axis, reach)),
                          bk_plus(at, bk_times(y_axis, reach))};
    float seen[3][2];
    for (int i = 0; i < 3; i++)
        if (!to_canvas(&stage->list.environment, space->kind,
                       bk_moved(&stage->group.transform, points[i]), seen[i]))
            return false;
    for (int i = 0; i < 2; i++) {
        place->origin[i] = seen[0][i];
        place->x_axis[i] = (seen[1][i] - seen[0][i]) / reach;
        place->y_axis[i] = (seen[2][i] - seen[0][i]) / reach;
    }
    return true;
}
