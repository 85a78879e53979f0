/* What the headers of this release declare: the value of each constant, and the type of each field
 * and function. It only has to compile. */
#include <bosskit/stage.h>
#include <bosskit/tools.h>

#define VALUE(name, value) _Static_assert((name) == (value), #name)
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be in parentheses.
#define HAS_TYPE(value, ...) _Static_assert(_Generic(value, __VA_ARGS__ : 1, default : 0), #value)
#define FIELD(owner, name, ...) HAS_TYPE(((owner *)0)->name, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

VALUE(BK_NO_ID, 0);
VALUE(BK_NO_ACTOR, 0);
VALUE(BK_NUM(3), 196608);
VALUE(BK_MAX_POINT_LIGHTS >= 8, 1);
HAS_TYPE(BK_VERSION, char *);

VALUE(BK_OK, 0);
VALUE(BK_FINISHED, 1);
VALUE(BK_FAULTED, 2);
VALUE(BK_ERROR_NULL, 3);
VALUE(BK_ERROR_MISALIGNED, 4);
VALUE(BK_ERROR_TOO_SMALL, 5);
VALUE(BK_ERROR_NOT_AN_IMAGE, 6);
VALUE(BK_ERROR_IMAGE_VERSION, 7);
VALUE(BK_ERROR_IMAGE_DAMAGED, 8);
VALUE(BK_ERROR_UNSUPPORTED, 9);
VALUE(BK_ERROR_FOREIGN_SNAPSHOT, 10);
VALUE(BK_ERROR_SNAPSHOT_DAMAGED, 11);
VALUE(BK_ERROR_UNKNOWN_ID, 12);
VALUE(BK_ERROR_STALE_ACTOR, 13);
VALUE(BK_ERROR_WRONG_ACTOR, 14);
VALUE(BK_ERROR_WRONG_SIZE, 15);
VALUE(BK_ERROR_OUT_OF_RANGE, 16);
VALUE(BK_ERROR_NOT_AN_INPUT, 17);
VALUE(BK_ERROR_ALREADY_STARTED, 18);
VALUE(BK_ERROR_POOL_FULL, 19);
VALUE(BK_ERROR_EVENTS_FULL, 20);
VALUE(BK_ERROR_BUSY, 21);

VALUE(BK_KERNEL_BEST, 0);
VALUE(BK_KERNEL_SCALAR, 1);
VALUE(BK_KERNEL_AVX2, 2);
VALUE(BK_KERNEL_AVX512, 3);
VALUE(BK_KERNEL_NEON, 4);
VALUE(BK_KERNEL_SIMD128, 5);

VALUE(BK_NOTE_SET, 0);
VALUE(BK_NOTE_POST, 1);
VALUE(BK_NOTE_SPAWN, 2);
VALUE(BK_NOTE_DESPAWN, 3);
VALUE(BK_NOTE_PAUSE, 4);
VALUE(BK_NOTE_ABORT, 5);
VALUE(BK_NOTE_ANSWER, 6);
VALUE(BK_NOTE_EVENT, 7);
VALUE(BK_NOTE_ENTER, 8);
VALUE(BK_NOTE_FIRE, 9);
VALUE(BK_NOTE_PRINT, 10);
VALUE(BK_NOTE_FINISH, 11);
VALUE(BK_NOTE_START, 12);

VALUE(BK_VARIABLE, 1);
VALUE(BK_MESSAGE, 2);
VALUE(BK_EVENT, 3);
VALUE(BK_ACTOR_KIND, 4);
VALUE(BK_BULLET_KIND, 5);
VALUE(BK_ACT, 6);
VALUE(BK_TRACK, 7);
VALUE(BK_EXTERN_FN, 8);
VALUE(BK_DRAW_COMMAND, 9);
VALUE(BK_STREAM, 10);
VALUE(BK_ENDING, 11);
VALUE(BK_BOT, 12);
VALUE(BK_PRINT, 13);

VALUE(BK_IS_INPUT, 1);
VALUE(BK_IS_PARAM, 2);
VALUE(BK_IS_SAVED, 4);
VALUE(BK_IS_COSMETIC, 8);

VALUE(BK_FAULT_NONE, 0);
VALUE(BK_FAULT_DIVISION, 1);
VALUE(BK_FAULT_RANGE, 2);
VALUE(BK_FAULT_INDEX, 3);
VALUE(BK_FAULT_GONE, 4);
VALUE(BK_FAULT_ASSERT, 5);
VALUE(BK_FAULT_INVARIANT, 6);
VALUE(BK_FAULT_POOL_FULL, 7);
VALUE(BK_FAULT_EVENTS_FULL, 8);
VALUE(BK_FAULT_REENTERED, 9);
VALUE(BK_FAULT_TOO_DEEP, 10);
VALUE(BK_FAULT_NO_CHOICE, 11);
VALUE(BK_FAULT_DEFER, 12);
VALUE(BK_FAULT_BUDGET, 13);
VALUE(BK_FAULT_ASSUMPTION, 14);
VALUE(BK_FAULT_CORRUPT, 15);

VALUE(BK_WAIT_TURN, 0);
VALUE(BK_WAIT_FRAMES, 1);
VALUE(BK_WAIT_FOREVER, 2);
VALUE(BK_WAIT_UNTIL, 3);
VALUE(BK_WAIT_MESSAGE, 4);

VALUE(BK_BLEND_NORMAL, 0);
VALUE(BK_BLEND_ADD, 1);
VALUE(BK_BLEND_MULTIPLY, 2);

VALUE(BK_DEPTH_SOLID, 1);
VALUE(BK_DEPTH_TESTED, 2);
VALUE(BK_DEPTH_IGNORED, 3);

VALUE(BK_ALIGN_LEFT, 0);
VALUE(BK_ALIGN_CENTER, 1);
VALUE(BK_ALIGN_RIGHT, 2);

VALUE(BK_ITEM_SPRITE, 0);
VALUE(BK_ITEM_SHAPE, 1);
VALUE(BK_ITEM_TEXT, 2);
VALUE(BK_ITEM_TRIANGLES, 3);
VALUE(BK_ITEM_MODEL, 4);
VALUE(BK_ITEM_INVERT, 5);
VALUE(BK_ITEM_BLUR, 6);
VALUE(BK_ITEM_COPY_FRAME, 7);

VALUE(BK_STAGE_HIT_SHAPES, 1);

FIELD(bk_note, kind, bk_note_kind);
FIELD(bk_note, id, bk_id);
FIELD(bk_note, actor, bk_actor);
FIELD(bk_note, values, const int32_t *);
FIELD(bk_note, count, uint32_t);

FIELD(bk_random_draw, stream, bk_id);
FIELD(bk_random_draw, last, uint32_t);
FIELD(bk_random_draw, weights, const int32_t *);

FIELD(bk_hooks, context, void *);
FIELD(bk_hooks, answer,
      void (*)(void *context, bk_id id, bk_actor actor, const int32_t *args, int32_t *result));
FIELD(bk_hooks, observe, void (*)(void *context, const bk_note *note));
FIELD(bk_hooks, decide, void (*)(void *context, const bk_random_draw *draw, uint32_t *result));

FIELD(bk_def, image, const void *);
FIELD(bk_def, image_size, size_t);
FIELD(bk_def, memory, void *);
FIELD(bk_def, memory_size, size_t);
FIELD(bk_def, seed, uint32_t);
FIELD(bk_def, looks, bool);
FIELD(bk_def, stand_ins, bool);
FIELD(bk_def, kernel, bk_kernel);
FIELD(bk_def, hooks, bk_hooks);

FIELD(bk_fight, hooks, bk_hooks);

FIELD(bk_name, name, const char *);
FIELD(bk_name, kind, bk_name_kind);
FIELD(bk_name, owner, bk_id);
FIELD(bk_name, flags, uint32_t);
FIELD(bk_name, words, uint32_t);

FIELD(bk_event, id, bk_id);
FIELD(bk_event, actor, bk_actor);
FIELD(bk_event, values, const int32_t *);
FIELD(bk_event, count, uint32_t);

FIELD(bk_bullets, kind, bk_id);
FIELD(bk_bullets, count, uint32_t);
FIELD(bk_bullets, dropped, uint32_t);
FIELD(bk_bullets, radius, int32_t);
FIELD(bk_bullets, length, int32_t);
FIELD(bk_bullets, warn, int32_t);
FIELD(bk_bullets, x, const int32_t *);
FIELD(bk_bullets, y, const int32_t *);
FIELD(bk_bullets, angle, const int32_t *);
FIELD(bk_bullets, speed, const int32_t *);
FIELD(bk_bullets, born, const int32_t *);

FIELD(bk_place, file, const char *);
FIELD(bk_place, line, uint32_t);
FIELD(bk_place, column, uint32_t);

FIELD(bk_fault, kind, bk_fault_kind);
FIELD(bk_fault, what, const char *);
FIELD(bk_fault, why, const char *);
FIELD(bk_fault, place, bk_place);
FIELD(bk_fault, frame, uint32_t);
FIELD(bk_fault, value, int32_t);

FIELD(bk_wait, actor, bk_actor);
FIELD(bk_wait, track, bk_id);
FIELD(bk_wait, act, bk_id);
FIELD(bk_wait, kind, bk_wait_kind);
FIELD(bk_wait, on, const char *);
FIELD(bk_wait, place, bk_place);
FIELD(bk_wait, own_place, bk_place);
FIELD(bk_wait, waited, uint32_t);
FIELD(bk_wait, left, uint32_t);

FIELD(bk_live_error, text, char *);

FIELD(bk_placement, origin, float *);
FIELD(bk_placement, x_axis, float *);
FIELD(bk_placement, y_axis, float *);

FIELD(bk_sprite_item, place, bk_placement);
FIELD(bk_sprite_item, size, float *);
FIELD(bk_sprite_item, uv, float *);
FIELD(bk_sprite_item, smooth, bool);

FIELD(bk_shape_item, place, bk_placement);
FIELD(bk_shape_item, half_size, float *);
FIELD(bk_shape_item, corner, float);
FIELD(bk_shape_item, outline, float);
FIELD(bk_shape_item, glow, float);
FIELD(bk_shape_item, core, float);

FIELD(bk_text_item, place, bk_placement);
FIELD(bk_text_item, start, uint32_t);
FIELD(bk_text_item, size, float);
FIELD(bk_text_item, align, bk_align);
FIELD(bk_text_item, shadow, uint32_t);

FIELD(bk_vertex, at, float *);
FIELD(bk_vertex, uv, float *);
FIELD(bk_vertex, color, uint32_t);

FIELD(bk_triangles_item, first, uint32_t);
FIELD(bk_triangles_item, count, uint32_t);
FIELD(bk_triangles_item, in_3d, bool);
FIELD(bk_triangles_item, fogged, bool);

FIELD(bk_model_item, shape, const char *);
FIELD(bk_model_item, part, const char *);
FIELD(bk_model_item, optional, bool);
FIELD(bk_model_item, matrix, float *);
FIELD(bk_model_item, uv, float *);
FIELD(bk_model_item, glow, float);
FIELD(bk_model_item, rim, uint32_t);
FIELD(bk_model_item, tint, uint32_t);
FIELD(bk_model_item, fogged, bool);
FIELD(bk_model_item, refract, bool);
FIELD(bk_model_item, refract_reach, float);
FIELD(bk_model_item, ripple, float);
FIELD(bk_model_item, ripple_length, float);
FIELD(bk_model_item, ripple_phase, float);

FIELD(bk_blur_item, scale, float);
FIELD(bk_blur_item, turn, float);

FIELD(bk_item, kind, bk_item_kind);
FIELD(bk_item, layer, int32_t);
FIELD(bk_item, blend, bk_blend);
FIELD(bk_item, depth, bk_depth);
FIELD(bk_item, color, uint32_t);
FIELD(bk_item, image, const char *);
FIELD(bk_item, as.sprite, bk_sprite_item);
FIELD(bk_item, as.shape, bk_shape_item);
FIELD(bk_item, as.text, bk_text_item);
FIELD(bk_item, as.triangles, bk_triangles_item);
FIELD(bk_item, as.model, bk_model_item);
FIELD(bk_item, as.blur, bk_blur_item);
FIELD(bk_item, as.copy_size, uint32_t);

FIELD(bk_point_light, at, float *);
FIELD(bk_point_light, color, float *);
FIELD(bk_point_light, range, float);
FIELD(bk_point_light, lowest_layer, int32_t);

FIELD(bk_environment, canvas, float *);
FIELD(bk_environment, background, uint32_t);
FIELD(bk_environment, field, bk_placement);
FIELD(bk_environment, has_camera_3d, bool);
FIELD(bk_environment, eye, float *);
FIELD(bk_environment, target, float *);
FIELD(bk_environment, view, float *);
FIELD(bk_environment, projection, float *);
FIELD(bk_environment, fog_color, uint32_t);
FIELD(bk_environment, fog_near, float);
FIELD(bk_environment, fog_far, float);
FIELD(bk_environment, fog_most, float);
FIELD(bk_environment, sky_light, float *);
FIELD(bk_environment, ground_light, float *);
FIELD(bk_environment, distant_toward, float *);
FIELD(bk_environment, distant_light, float *);
FIELD(bk_environment, lights, bk_point_light *);
FIELD(bk_environment, light_count, uint32_t);

FIELD(bk_sound_binding, event, const char *);
FIELD(bk_sound_binding, wav, const char *);
FIELD(bk_sound_binding, cue, int32_t);
FIELD(bk_sound_binding, volume, float);

FIELD(bk_draw_list, frame, uint32_t);
FIELD(bk_draw_list, environment, bk_environment);
FIELD(bk_draw_list, items, const bk_item *);
FIELD(bk_draw_list, item_count, uint32_t);
FIELD(bk_draw_list, vertices, const bk_vertex *);
FIELD(bk_draw_list, vertex_count, uint32_t);
FIELD(bk_draw_list, strings, const char *);
FIELD(bk_draw_list, sounds, const bk_sound_binding *);
FIELD(bk_draw_list, sound_count, uint32_t);

HAS_TYPE(bk_status_text, const char *(*)(bk_status status));
HAS_TYPE(bk_memory_size, size_t (*)(const bk_def *def));
HAS_TYPE(bk_init, bk_status (*)(bk_fight *fight, const bk_def *def));
HAS_TYPE(bk_has_kernel, bool (*)(bk_kernel kernel));
HAS_TYPE(bk_find, bk_id (*)(const bk_fight *fight, bk_name_kind kind, const char *name));
HAS_TYPE(bk_describe, bool (*)(const bk_fight *fight, bk_id id, bk_name *name));
HAS_TYPE(bk_text, const char *(*)(const bk_fight *fight, int32_t text));
HAS_TYPE(bk_set, bk_status (*)(bk_fight *fight, bk_actor actor, bk_id variable,
                               const int32_t *values, uint32_t count));
HAS_TYPE(bk_get, bk_status (*)(const bk_fight *fight, bk_actor actor, bk_id variable,
                               int32_t *values, uint32_t count));
HAS_TYPE(bk_start, bk_status (*)(bk_fight *fight));
HAS_TYPE(bk_start_bot, bk_status (*)(bk_fight *fight, bk_id bot));
HAS_TYPE(bk_post, bk_status (*)(bk_fight *fight, bk_actor actor, bk_id message,
                                const int32_t *values, uint32_t count));
HAS_TYPE(bk_spawn, bk_status (*)(bk_fight *fight, bk_id kind, bk_actor *actor));
HAS_TYPE(bk_despawn, bk_status (*)(bk_fight *fight, bk_actor actor));
HAS_TYPE(bk_pause, bk_status (*)(bk_fight *fight, bk_actor actor, int32_t frames));
HAS_TYPE(bk_step, bk_status (*)(bk_fight *fight));
HAS_TYPE(bk_abort, bk_status (*)(bk_fight *fight));
HAS_TYPE(bk_next_event, bool (*)(bk_fight *fight, bk_event *event));
HAS_TYPE(bk_get_status, bk_status (*)(const bk_fight *fight));
HAS_TYPE(bk_frame, uint32_t (*)(const bk_fight *fight));
HAS_TYPE(bk_ending, bk_id (*)(const bk_fight *fight));
HAS_TYPE(bk_next_actor, bk_actor (*)(const bk_fight *fight, bk_id kind, bk_actor after));
HAS_TYPE(bk_actor_kind, bk_id (*)(const bk_fight *fight, bk_actor actor));
HAS_TYPE(bk_actor_number, uint32_t (*)(const bk_fight *fight, bk_actor actor));
HAS_TYPE(bk_bullet_kinds, uint32_t (*)(const bk_fight *fight));
HAS_TYPE(bk_get_bullets, bk_bullets (*)(const bk_fight *fight, uint32_t index));
HAS_TYPE(bk_hits,
         uint32_t (*)(const bk_fight *fight, bk_id kind, int32_t x, int32_t y, int32_t radius));
HAS_TYPE(bk_draw,
         bk_status (*)(bk_fight *fight, void (*command)(void *context, const bk_event *command),
                       void *context));
HAS_TYPE(bk_get_fault, bk_fault (*)(const bk_fight *fight));
HAS_TYPE(bk_get_look_fault, bk_fault (*)(const bk_fight *fight));
HAS_TYPE(bk_get_waits, uint32_t (*)(const bk_fight *fight, bk_wait *waits, uint32_t capacity));
HAS_TYPE(bk_snapshot_size, size_t (*)(const bk_fight *fight));
HAS_TYPE(bk_snapshot,
         bk_status (*)(const bk_fight *fight, void *buffer, size_t size, size_t *written));
HAS_TYPE(bk_restore, bk_status (*)(bk_fight *fight, const void *snapshot, size_t size));
HAS_TYPE(bk_hash, uint64_t (*)(const bk_fight *fight));
HAS_TYPE(bk_live_open, bk_live *(*)(const char *path, const bk_def *def, bk_live_error *error));
HAS_TYPE(bk_live_close, void (*)(bk_live *live));
HAS_TYPE(bk_live_fight, bk_fight *(*)(bk_live *live));
HAS_TYPE(bk_live_step, bk_status (*)(bk_live *live));
HAS_TYPE(bk_live_start_bot, bk_status (*)(bk_live *live, bk_id bot));
HAS_TYPE(bk_live_rewind, bk_status (*)(bk_live *live, uint32_t frame));
HAS_TYPE(bk_live_changed, bool (*)(const bk_live *live));
HAS_TYPE(bk_live_reload, bool (*)(bk_live *live, bk_live_error *error));
HAS_TYPE(bk_live_actor, bk_actor (*)(const bk_live *live, uint32_t number));
HAS_TYPE(bk_live_image, const void *(*)(const bk_live *live, size_t *size));
HAS_TYPE(bk_live_write_replay,
         bool (*)(const bk_live *live, const char *path, bk_live_error *error));
HAS_TYPE(bk_live_read_save, bool (*)(bk_live *live, const char *path, bk_live_error *error));
HAS_TYPE(bk_live_write_save, bool (*)(const bk_live *live, const char *path, bk_live_error *error));
HAS_TYPE(bk_create_stage, bk_stage *(*)(void));
HAS_TYPE(bk_destroy_stage, void (*)(bk_stage *stage));
HAS_TYPE(bk_stage_draw, const bk_draw_list *(*)(bk_stage *stage, bk_fight *fight, uint32_t flags));
HAS_TYPE(bk_project,
         bool (*)(const bk_environment *environment, const float point[3], float on_canvas[2]));
HAS_TYPE(bk_unproject,
         bool (*)(const bk_environment *environment, const float on_canvas[2], float in_field[2]));
HAS_TYPE(bk_fog_at, float (*)(const bk_environment *environment, float depth));
HAS_TYPE(bk_refraction_uv, void (*)(const float on_screen[2], int32_t uv[2]));
