/* The commands of std/draw.boss: each struct is one's fields, word for word. */
#ifndef BK_STAGE_COMMANDS_H
#define BK_STAGE_COMMANDS_H

#include "stage/maths.h"

typedef int32_t bk_word;

typedef struct bk_space_field {
    bk_word kind, pin[3];
} bk_space_field;

enum { BK_IN_WORLD, BK_ON_SCREEN, BK_ON_OVERLAY, BK_PINNED };
enum { BK_USUAL_DEPTH = 0, BK_USUAL_LAYER = -32768 };
enum { BK_BACKDROP_LAYER = -1000, BK_CHARACTER_LAYER = 10, BK_HUD_LAYER = 220 };

/* The fields that end most flat commands. */
typedef struct bk_flat_style {
    bk_word opacity, blend, layer;
    bk_space_field space;
} bk_flat_style;

/* The fields that end most 3D commands. */
typedef struct bk_solid_style {
    bk_word opacity, blend, depth, layer;
} bk_solid_style;

typedef struct bk_canvas_command {
    bk_word size[2];
} bk_canvas_command;

typedef struct bk_background_command {
    bk_word color;
} bk_background_command;

typedef struct bk_camera_2d_command {
    bk_word center[2], zoom, turn;
} bk_camera_2d_command;

typedef struct bk_camera_3d_command {
    bk_word eye[3], target[3], fov, near, roll;
} bk_camera_3d_command;

typedef struct bk_fog_command {
    bk_word color, near, far, most;
} bk_fog_command;

typedef struct bk_ambient_light_command {
    bk_word color, ground;
} bk_ambient_light_command;

typedef struct bk_distant_light_command {
    bk_word toward[3], color, intensity;
} bk_distant_light_command;

typedef struct bk_point_light_command {
    bk_word at[3], color, range, intensity, lowest_layer;
} bk_point_light_command;

typedef struct bk_default_looks_command {
    bk_word bullets, actors, inputs;
} bk_default_looks_command;

typedef struct bk_bind_sound_command {
    bk_word event, wav, cue, volume;
} bk_bind_sound_command;

typedef struct bk_begin_group_command {
    bk_word at[3], yaw, pitch, roll, scale, opacity, tint, layer;
} bk_begin_group_command;

typedef struct bk_sprite_command {
    bk_word image, at[2], size[2], scale, turn, frame, columns, rows, flip, smooth;
    bk_word uv[2], uv_size[2], color;
    bk_flat_style style;
} bk_sprite_command;

typedef struct bk_circle_command {
    bk_word at[2], radius, color, outline, glow;
    bk_flat_style style;
} bk_circle_command;

typedef struct bk_rect_command {
    bk_word at[2], size[2], color, turn, corner, outline, glow;
    bk_flat_style style;
} bk_rect_command;

typedef struct bk_line_command {
    bk_word from[2], to[2], color, width, glow;
    bk_flat_style style;
} bk_line_command;

typedef struct bk_triangle_command {
    bk_word corners[3][2], color;
    bk_flat_style style;
} bk_triangle_command;

typedef struct bk_label_command {
    bk_word words, at[2], values[3], size, color, align, shadow, opacity, layer;
    bk_space_field space;
} bk_label_command;

typedef struct bk_bar_command {
    bk_word at[2], size[2], fill, color, back, opacity, layer;
    bk_space_field space;
} bk_bar_command;

/* The fields that particles have, flat or not. */
typedef struct bk_emission {
    bk_word age, count, life, over, seed, speed;
} bk_emission;

typedef struct bk_particle_look {
    bk_word drag, radius, size, end_size, color, end_color, image;
} bk_particle_look;

typedef struct bk_sparks_command {
    bk_word at[2];
    bk_emission emission;
    bk_word toward, spread, gravity[2];
    bk_particle_look look;
    bk_flat_style style;
} bk_sparks_command;

typedef struct bk_particles_command {
    bk_word at[3];
    bk_emission emission;
    bk_word toward[3], spread, gravity[3];
    bk_particle_look look;
    bk_solid_style style;
} bk_particles_command;

typedef struct bk_model_command {
    bk_word shape, at[3], size[3], color, yaw, pitch, roll, part, image, uv[2], uv_size[2];
    bk_word glow, rim, fogged, ripple, ripple_length, ripple_phase, refract, refract_reach;
    bk_solid_style style;
    bk_word optional;
} bk_model_command;

typedef struct bk_rod_command {
    bk_word from[3], to[3], width, color, shape, thickness, glow, rim;
    bk_solid_style style;
} bk_rod_command;

typedef struct bk_billboard_command {
    bk_word image, at[3], size[2], color, turn, frame, columns, rows, fogged;
    bk_solid_style style;
} bk_billboard_command;

typedef struct bk_strip_command {
    bk_word corners[4][3], color, opacity, end_opacity, image, order, guarded, blend, depth, layer;
} bk_strip_command;

typedef struct bk_sheet_command {
    bk_word color, bottom, opacity, blend, layer;
} bk_sheet_command;

typedef struct bk_invert_command {
    bk_word layer;
} bk_invert_command;

typedef struct bk_blur_command {
    bk_word opacity, scale, turn, layer;
} bk_blur_command;

typedef struct bk_copy_frame_command {
    bk_word size, layer;
} bk_copy_frame_command;

/* These settle the environment, which the rest need: they are carried out first. */
/* clang-format off */
#define BK_ENVIRONMENT_COMMANDS(X) \
    X(canvas) X(background) X(camera_2d) X(camera_3d) X(fog) X(ambient_light) X(distant_light) \
    X(default_looks) X(bind_sound)
/* clang-format on */

/* clang-format off */
#define BK_ITEM_COMMANDS(X) \
    X(point_light) X(begin_group) X(sprite) X(circle) X(rect) X(line) X(triangle) X(label) \
    X(bar) X(sparks) X(model) X(rod) X(billboard) X(strip) X(particles) X(sheet) X(invert) \
    X(blur) X(copy_frame)
/* clang-format on */

struct bk_stage;

#define BK_DECLARE_COMMAND(name)                                                                   \
    void bk_do_##name(struct bk_stage *stage, const bk_##name##_command *command);
BK_ENVIRONMENT_COMMANDS(BK_DECLARE_COMMAND)
BK_ITEM_COMMANDS(BK_DECLARE_COMMAND)
#undef BK_DECLARE_COMMAND

static inline float bk_float(bk_word num) {
    return (float)num / 65536;
}

static inline float bk_radians(bk_word angle) {
    return (float)angle * (BK_TURN / 4294967296.0F);
}

static inline bk_point bk_point_2d(const bk_word vector[2]) {
    return (bk_point){bk_float(vector[0]), bk_float(vector[1]), 0};
}

static inline bk_point bk_point_3d(const bk_word vector[3]) {
    return (bk_point){bk_float(vector[0]), bk_float(vector[1]), bk_float(vector[2])};
}

#endif
