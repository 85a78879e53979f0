/* What this release adds to the headers: the value of each constant, and the type of each field and
 * function. It only has to compile. */
#include <bosskit/binding.h>
#include <bosskit/floats.h>
#include <bosskit/stage.h>

#define VALUE(name, value) _Static_assert((name) == (value), #name)
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be in parentheses.
#define HAS_TYPE(value, ...) _Static_assert(_Generic(value, __VA_ARGS__ : 1, default : 0), #value)
#define FIELD(owner, name, ...) HAS_TYPE(((owner *)0)->name, __VA_ARGS__)

/* These also hold a field in its place, for the structs that other languages declare again, or that
 * games fill in by position. */
#define FIRST(owner, name, ...)                                                                    \
    FIELD(owner, name, __VA_ARGS__);                                                               \
    VALUE(offsetof(owner, name), 0)
#define NEXT(owner, before, name, ...)                                                             \
    FIELD(owner, name, __VA_ARGS__);                                                               \
    VALUE(offsetof(owner, name), offsetof(owner, before) + sizeof(((owner *)0)->before))
// NOLINTEND(bugprone-macro-parentheses)

VALUE(BK_NO_CALL, 0);

VALUE(BK_NOTE_PICK, 13);
VALUE(BK_NOTE_CANCEL_BULLETS, 14);

VALUE(BK_BULLET_VARIABLE, 14);

VALUE(BK_SHAPE_CAPSULE, 0);
VALUE(BK_SHAPE_BOX, 1);
VALUE(BK_SHAPE_ELLIPSE, 2);
VALUE(BK_SHAPE_TRAIL, 3);
VALUE(BK_SHAPE_CURVE, 4);

VALUE(BK_NO_FIELD, -1);
VALUE(BK_FIELD_X, 0);
VALUE(BK_FIELD_Y, 1);
VALUE(BK_FIELD_ANGLE, 2);
VALUE(BK_FIELD_SPEED, 3);
VALUE(BK_FIELD_VELOCITY_X, 4);
VALUE(BK_FIELD_VELOCITY_Y, 5);
VALUE(BK_FIELD_RADIUS, 6);
VALUE(BK_FIELD_LENGTH, 7);
VALUE(BK_FIELD_AGE, 8);
VALUE(BK_FIELD_WARN, 9);
VALUE(BK_FIELD_LIFE, 10);
VALUE(BK_FIELD_HARMFUL, 11);
VALUE(BK_FIELD_COLOR, 12);
VALUE(BK_FIELD_ID, 13);
VALUE(BK_FIELD_PREVIOUS_X, 14);
VALUE(BK_FIELD_PREVIOUS_Y, 15);
VALUE(BK_FIELD_VARIABLES, 256);

VALUE(BK_FAULT_TOO_LONG, 16);

VALUE(BK_ROLE_PLAIN, 0);
VALUE(BK_ROLE_BEGINS_CALL, 1);
VALUE(BK_ROLE_CANCELS_CALL, 2);
VALUE(BK_ROLE_ENDS_CALL, 3);

VALUE(BK_HOLDS_OTHER, 0);
VALUE(BK_HOLDS_INT, 1);
VALUE(BK_HOLDS_NUM, 2);
VALUE(BK_HOLDS_ANGLE, 3);
VALUE(BK_HOLDS_BOOL, 4);
VALUE(BK_HOLDS_TEXT, 5);
VALUE(BK_HOLDS_ACTOR, 6);
VALUE(BK_HOLDS_VECTOR, 7);
VALUE(BK_HOLDS_STRUCT, 8);
VALUE(BK_HOLDS_ARRAY, 9);
VALUE(BK_HOLDS_ENUM, 10);

VALUE(BK_BOUT_RECORDS, 1);
VALUE(BK_BOUT_STAND_INS, 2);
VALUE(BK_BOUT_LOOKS, 4);

VALUE(BK_AS_NUM, 0);
VALUE(BK_AS_INT, 1);
VALUE(BK_AS_RADIANS, 2);
VALUE(BK_AS_COSINE, 3);
VALUE(BK_AS_SINE, 4);
VALUE(BK_AS_RED, 5);
VALUE(BK_AS_GREEN, 6);
VALUE(BK_AS_BLUE, 7);
VALUE(BK_AS_ALPHA, 8);

VALUE(BK_ITEM_SHAPES, 8);

VALUE(BK_STAGE_INSTANCES, 2);

FIELD(bk_note, call, bk_call_id);

FIRST(bk_bullet_kind, id, bk_id);
NEXT(bk_bullet_kind, id, count, uint32_t);
NEXT(bk_bullet_kind, count, capacity, uint32_t);
NEXT(bk_bullet_kind, capacity, dropped, uint32_t);
NEXT(bk_bullet_kind, dropped, shape, bk_bullet_shape);
NEXT(bk_bullet_kind, shape, most_points, uint32_t);

FIRST(bk_bullet_ref, index, uint32_t);
NEXT(bk_bullet_ref, index, row, uint32_t);

FIRST(bk_script_diagnostic, code, const char *);
NEXT(bk_script_diagnostic, code, file, const char *);
NEXT(bk_script_diagnostic, file, message, const char *);
NEXT(bk_script_diagnostic, message, hint, const char *);
NEXT(bk_script_diagnostic, hint, line, uint32_t);
NEXT(bk_script_diagnostic, line, column, uint32_t);
NEXT(bk_script_diagnostic, column, end_line, uint32_t);
NEXT(bk_script_diagnostic, end_line, end_column, uint32_t);
NEXT(bk_script_diagnostic, end_column, is_error, uint32_t);

FIRST(bk_script_name, name, const char *);
NEXT(bk_script_name, name, type, const bk_value_type *);
NEXT(bk_script_name, type, arguments, const bk_value_type *);
NEXT(bk_script_name, arguments, kind, uint32_t);
NEXT(bk_script_name, kind, role, uint32_t);
NEXT(bk_script_name, role, owner, bk_id);
NEXT(bk_script_name, owner, flags, uint32_t);
NEXT(bk_script_name, flags, words, uint32_t);
NEXT(bk_script_name, words, argument_words, uint32_t);

FIRST(bk_type_info, name, const char *);
NEXT(bk_type_info, name, kind, uint32_t);
NEXT(bk_type_info, kind, words, uint32_t);
NEXT(bk_type_info, words, low, int32_t);
NEXT(bk_type_info, low, high, int32_t);
NEXT(bk_type_info, high, count, uint32_t);

FIRST(bk_type_part, name, const char *);
NEXT(bk_type_part, name, type, const bk_value_type *);
NEXT(bk_type_part, type, offset, uint32_t);

FIRST(bk_bout_call, arguments, const int32_t *);
NEXT(bk_bout_call, arguments, act, bk_id);
NEXT(bk_bout_call, act, actor, bk_actor);
NEXT(bk_bout_call, actor, call, bk_call_id);

FIRST(bk_float_column, field, int32_t);
NEXT(bk_float_column, field, unit, bk_float_unit);

FIELD(bk_shapes_item, shape, bk_shape_item);
FIELD(bk_shapes_item, first, uint32_t);
FIELD(bk_shapes_item, count, uint32_t);

FIELD(bk_item, as.shapes, bk_shapes_item);

FIELD(bk_draw_list, origins, const float (*)[2]);
FIELD(bk_draw_list, origin_count, uint32_t);

HAS_TYPE((bk_call_id *)0, uint32_t *);
HAS_TYPE((bk_file_reader *)0, void (*)(void *, bk_script *, const char *));
HAS_TYPE((bk_answerer *)0, bool (*)(void *, bk_id, bk_actor, const int32_t *, int32_t *));

HAS_TYPE(bk_end_call,
         bk_status (*)(bk_fight *, bk_actor, bk_id, bk_call_id, const int32_t *, uint32_t));
HAS_TYPE(bk_event_call, bk_call_id (*)(const bk_fight *, const bk_event *));
HAS_TYPE(bk_describe_bullets, bool (*)(const bk_fight *, uint32_t, bk_bullet_kind *));
HAS_TYPE(bk_find_bullet_field, int32_t (*)(const bk_fight *, uint32_t, const char *));
HAS_TYPE(bk_read_bullets,
         uint32_t (*)(const bk_fight *, uint32_t, int32_t, uint32_t, uint32_t, int32_t *));
HAS_TYPE(bk_bullet_column, const int32_t *(*)(const bk_fight *, uint32_t, int32_t));
HAS_TYPE(bk_bullet_points, uint32_t (*)(const bk_fight *, uint32_t, uint32_t, int32_t *, uint32_t));
HAS_TYPE(bk_list_hits, uint32_t (*)(const bk_fight *, bk_id, int32_t, int32_t, int32_t,
                                    bk_bullet_ref *, uint32_t));
HAS_TYPE(bk_find_bullet, bool (*)(const bk_fight *, int32_t, bk_bullet_ref *));
HAS_TYPE(bk_cancel_bullets,
         bk_status (*)(bk_fight *, bk_id, int32_t, int32_t, int32_t, uint32_t *));
HAS_TYPE(bk_version, const char *(*)(void));
HAS_TYPE(bk_fight_size, size_t (*)(void));
HAS_TYPE(bk_def_size, size_t (*)(void));
HAS_TYPE(bk_get_bullets_into, void (*)(const bk_fight *, uint32_t, bk_bullets *));
HAS_TYPE(bk_get_fault_into, void (*)(const bk_fight *, bk_fault *));
HAS_TYPE(bk_script_new, bk_script *(*)(const char *));
HAS_TYPE(bk_script_free, void (*)(bk_script *));
HAS_TYPE(bk_script_add_file, bool (*)(bk_script *, const char *, const void *, size_t));
HAS_TYPE(bk_script_set_reader, void (*)(bk_script *, bk_file_reader *, void *));
HAS_TYPE(bk_script_compile, bool (*)(bk_script *));
HAS_TYPE(bk_script_load_image, bool (*)(bk_script *, const void *, size_t));
HAS_TYPE(bk_script_image, const void *(*)(const bk_script *, size_t *));
HAS_TYPE(bk_script_rate, uint32_t (*)(const bk_script *));
HAS_TYPE(bk_script_file, const char *(*)(const bk_script *, uint32_t));
HAS_TYPE(bk_script_report, const char *(*)(const bk_script *));
HAS_TYPE(bk_script_get_diagnostic, bool (*)(const bk_script *, uint32_t, bk_script_diagnostic *));
HAS_TYPE(bk_script_describe, bool (*)(const bk_script *, bk_id, bk_script_name *));
HAS_TYPE(bk_describe_type, bool (*)(const bk_value_type *, bk_type_info *));
HAS_TYPE(bk_describe_part, bool (*)(const bk_value_type *, uint32_t, bk_type_part *));
HAS_TYPE(bk_case_name, const char *(*)(const bk_value_type *, uint32_t));
HAS_TYPE(bk_describe_case_part,
         bool (*)(const bk_value_type *, uint32_t, uint32_t, bk_type_part *));
HAS_TYPE(bk_script_find_text, bool (*)(const bk_script *, const char *, int32_t *));
HAS_TYPE(bk_num_from_double, bool (*)(double, int32_t *));
HAS_TYPE(bk_angle_from_radians, bool (*)(double, int32_t *));
HAS_TYPE(bk_bout_open, bk_bout *(*)(bk_script *, uint32_t, uint32_t));
HAS_TYPE(bk_bout_close, void (*)(bk_bout *));
HAS_TYPE(bk_bout_fight, bk_fight *(*)(bk_bout *));
HAS_TYPE(bk_bout_problem, const char *(*)(const bk_bout *));
HAS_TYPE(bk_bout_find, bk_id (*)(bk_bout *, bk_name_kind, const char *));
HAS_TYPE(bk_bout_step, bk_status (*)(bk_bout *));
HAS_TYPE(bk_bout_start_bot, bk_status (*)(bk_bout *, bk_id));
HAS_TYPE(bk_bout_actor, bk_actor (*)(const bk_bout *, uint32_t));
HAS_TYPE(bk_bout_set_answerer, void (*)(bk_bout *, bk_answerer *, void *));
HAS_TYPE(bk_bout_list_calls, uint32_t (*)(const bk_bout *, bk_bout_call *, uint32_t));
HAS_TYPE(bk_bout_fault_report, const char *(*)(bk_bout *));
HAS_TYPE(bk_bout_wait_report, const char *(*)(bk_bout *));
HAS_TYPE(bk_bout_replay, const char *(*)(bk_bout *));
HAS_TYPE(bk_bout_reload, bool (*)(bk_bout *, bk_script *));
HAS_TYPE(bk_bout_snapshot, size_t (*)(const bk_bout *, void *, size_t));
HAS_TYPE(bk_bout_restore, bk_status (*)(bk_bout *, const void *, size_t));
HAS_TYPE(bk_script_check, bk_findings *(*)(bk_script *, const char *, const char *, uint32_t));
HAS_TYPE(bk_findings_free, void (*)(bk_findings *));
HAS_TYPE(bk_findings_verdict, const char *(*)(const bk_findings *));
HAS_TYPE(bk_findings_report, const char *(*)(const bk_findings *));
HAS_TYPE(bk_findings_json, const char *(*)(const bk_findings *));
HAS_TYPE(bk_findings_replay, const char *(*)(const bk_findings *));
HAS_TYPE(bk_word_as_float, float (*)(int32_t, bk_float_unit));
HAS_TYPE(bk_copy_bullets, uint32_t (*)(const bk_fight *, uint32_t, const bk_float_column *,
                                       uint32_t, float, float *, uint32_t, uint32_t));

/* The enums that no field or function above names. */
HAS_TYPE((bk_bullet_field *)0, enum bk_bullet_field *);
HAS_TYPE((bk_name_role *)0, enum bk_name_role *);
HAS_TYPE((bk_value_kind *)0, enum bk_value_kind *);
