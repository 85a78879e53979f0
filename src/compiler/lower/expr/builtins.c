/* The built-in functions that take several types, or need the compiler's knowledge. */
#include "base/path.h"
#include "compiler/lower/expr/collision_mesh.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/passes.h"

#include <string.h>

static const bk_node *argument(const bk_node *call, uint32_t index) {
    return call->list.items[index]->a;
}

/* Whether the arguments mix ints with nums, and so may be too large for a num. If not, settles
 * them. */
static bool stay_open(bk_coder *f, bk_value *v, uint32_t count) {
    bool numbers = true, mixed = false;
    for (uint32_t i = 0; i < count; i++) {
        numbers &= bk_is_number(v[i].type);
        mixed |= v[i].term || v[i].type->kind != v[0].type->kind;
    }
    for (uint32_t i = 0; i < count && !(numbers && mixed); i++) v[i] = bk_settle(f, v[i]);
    return numbers && mixed;
}

static bk_value min_or_max(bk_coder *f, const bk_node *call, int op) {
    bk_value v[2];
    if (!bk_open_arguments(f, call, v, 2)) return bk_no_value();
    if (stay_open(f, v, 2))
        return bk_open_value(f, op == BK_OP_MIN ? BK_WIDE_MIN : BK_WIDE_MAX, v[0], v[1]);
    const bk_type *type = bk_unify_ordered(f, v, 2, call);
    return type ? bk_operate(f, (bk_opcode)op, type, v[0], v[1]) : bk_no_value();
}

static bk_value clamp(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    bk_value v[3];
    if (!bk_open_arguments(f, call, v, 3)) return bk_no_value();
    if (stay_open(f, v, 3))
        return bk_open_value(f, BK_WIDE_MIN, bk_open_value(f, BK_WIDE_MAX, v[0], v[1]), v[2]);
    const bk_type *type = bk_unify_ordered(f, v, 3, call);
    return type ? bk_operate(f, BK_OP_MIN, type, bk_operate(f, BK_OP_MAX, type, v[0], v[1]), v[2])
                : bk_no_value();
}

static bk_value abs_or_sign(bk_coder *f, const bk_node *call, int sign) {
    bk_value x;
    if (!bk_open_arguments(f, call, &x, 1)) return bk_no_value();
    if (!sign && x.term && x.term->has_large_int && x.type == &bk_type_num)
        return bk_open_value(f, BK_WIDE_MAX, x,
                             bk_open_value(f, BK_WIDE_SUB, bk_constant(f, x.type, 0), x));
    x = bk_settle(f, x);
    const bk_type *type = bk_unify_ordered(f, &x, 1, call);
    if (!type) return bk_no_value();
    const bk_type *whole = &bk_type_int;
    if (sign)
        return bk_operate(f, BK_OP_MIN, whole,
                          bk_operate(f, BK_OP_MAX, whole, x, bk_constant(f, whole, -1)),
                          bk_constant(f, whole, 1));
    x = bk_load_value(f, x, false);
    return bk_operate(f, BK_OP_MAX, type, x,
                      bk_operate(f, BK_OP_NUM_SUB, type, bk_constant(f, type, 0), x));
}

static bk_value to_int(bk_coder *f, const bk_node *call, int raw) {
    bk_value x;
    if (!bk_open_arguments(f, call, &x, 1)) return bk_no_value();
    bk_type_kind kind = x.type->kind;
    if (kind == BK_TYPE_NUM && !raw) return bk_settle_as_int(f, x, BK_WIDE_AS_INT);
    x = bk_settle(f, x);
    if (kind == BK_TYPE_INT || (raw ? kind == BK_TYPE_NUM || kind == BK_TYPE_ANGLE
                                    : kind == BK_TYPE_BOOL || kind == BK_TYPE_ENUM))
        return bk_retype(bk_part(x, &bk_type_int, 0), &bk_type_int);
    BK_ERROR(f, BK_E_TYPE_MISMATCH, call,
             kind == BK_TYPE_ANGLE ? "`degrees(a)` gives a number" : NULL,
             "`%s` does not take `%s`", call->a->name, x.type->name);
    return bk_no_value();
}

static bk_value from_int(bk_coder *f, const bk_node *call, int kind) {
    if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
    if (kind == BK_TYPE_VOID) {
        bk_value number = bk_open_expression(f, argument(call, 0), &bk_type_num);
        f->at = call->at;
        if (number.type->kind == BK_TYPE_INT)
            return bk_open_value(f, BK_WIDE_MUL, bk_constant(f, &bk_type_num, BK_ONE), number);
        return bk_retype(bk_convert(f, number, &bk_type_num, argument(call, 0)), &bk_type_num);
    }
    bk_value x = bk_expression_as(f, argument(call, 0), &bk_type_int);
    return bk_retype(x, kind == BK_TYPE_ANGLE ? &bk_type_angle : &bk_type_num);
}

/* Axis by axis, for nums or vectors. */
static bk_value lerp_numbers(bk_coder *f, bk_value v[3]) {
    const bk_type *type = v[0].type, *num = &bk_type_num;
    if (bk_failed(v[1]) || bk_failed(v[2])) return bk_no_value();
    for (int i = 0; i < 3; i++) {
        v[i] = bk_load_value(f, v[i], false);
        v[i].access = BK_ACCESS_FIXED;
    }
    if (type == num) return bk_call_native(f, BK_NATIVE_lerp, num, v, 3);
    bk_builder builder = bk_begin_building(f, type->words);
    for (uint32_t i = 0, top = f->top; i < type->words; i++, f->top = top) {
        bk_value axis[] = {bk_part(v[0], num, i), bk_part(v[1], num, i), v[2]};
        bk_build_part(f, &builder, i, bk_call_native(f, BK_NATIVE_lerp, num, axis, 3));
    }
    return bk_built_value(f, &builder, type);
}

static bool is_large(bk_coder *f, bk_value number) {
    return !bk_fits_word(bk_term_of(f, number)->possible) && bk_term_of(f, number)->has_large_int;
}

static bk_value lerp(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    bk_value v[3];
    if (!bk_open_arguments(f, call, v, 3)) return bk_no_value();
    v[2] = bk_convert(f, bk_settle(f, v[2]), &bk_type_num, argument(call, 2));
    if (bk_is_number(v[0].type) && bk_is_number(v[1].type) && !bk_failed(v[2]) &&
        (is_large(f, v[0]) || is_large(f, v[1]))) {
        bk_value span = bk_open_value(f, BK_WIDE_SUB, v[1], v[0]);
        return bk_open_value(f, BK_WIDE_ADD, v[0], bk_open_value(f, BK_WIDE_MUL, span, v[2]));
    }
    for (uint32_t i = 0; i < 2; i++) {
        v[i] = bk_settle(f, v[i]);
        if (v[i].type->kind == BK_TYPE_INT)
            v[i] = bk_convert(f, v[i], &bk_type_num, argument(call, i));
    }
    if (v[0].type->kind == BK_TYPE_NUM || v[0].type->kind == BK_TYPE_VECTOR) {
        v[1] = bk_convert(f, v[1], v[0].type, argument(call, 1));
        return lerp_numbers(f, v);
    }
    v[0] = bk_load_value(f, v[0], false);
    v[0].access = BK_ACCESS_FIXED;
    bk_value span =
        bk_apply(f, BK_OPERATOR_SUB, bk_convert(f, v[1], v[0].type, argument(call, 1)), v[0], call);
    return bk_apply(f, BK_OPERATOR_ADD, v[0], bk_apply(f, BK_OPERATOR_MUL, span, v[2], call), call);
}

static bk_value make_vector(bk_coder *f, const bk_node *call, int size) {
    const bk_type *type = size == 2 ? &bk_type_vec2 : &bk_type_vec3;
    static const bk_field raised[] = {{"xy", &bk_type_vec2, 0, NULL}, {"z", &bk_type_num, 2, NULL}};
    bool from_plane = size == 3 && call->list.count == 2;
    bk_builder builder = bk_begin_building(f, type->words);
    bk_parameters parameters = {type->name, from_plane ? raised : type->fields,
                                from_plane ? 2 : type->field_count, NULL, NULL};
    bk_build_arguments(f, call, parameters, &builder, 0);
    return bk_built_value(f, &builder, type);
}

typedef enum measure { LENGTH, NORMALIZE, DISTANCE, DOT, WITHIN } measure;

static bk_value measure_vectors(bk_coder *f, const bk_node *call, int which) {
    bk_value v[3];
    uint32_t vectors = which >= DISTANCE ? 2 : 1;
    if (!bk_plain_arguments(f, call, v, vectors + (which == WITHIN))) return bk_no_value();
    const bk_type *type = v[0].type == &bk_type_vec3 ? &bk_type_vec3 : &bk_type_vec2;
    for (uint32_t i = 0; i < vectors; i++) v[i] = bk_convert(f, v[i], type, argument(call, i));
    if (which == WITHIN) v[2] = bk_convert(f, v[2], &bk_type_num, argument(call, 2));
    if (which == DISTANCE || which == WITHIN)
        v[0] = bk_operate_on_axes(f, BK_OP_NUM_SUB, v[0], v[1]);
    bk_native native = which == NORMALIZE ? BK_NATIVE_normalize
                       : which == DOT     ? BK_NATIVE_dot
                       : which == WITHIN  ? BK_NATIVE_shorter
                                          : BK_NATIVE_length;
    bk_builder builder = bk_begin_building(f, bk_native_words[native][0]);
    bk_build_part(f, &builder, 0, v[0]);
    if (which == DOT || which == WITHIN) bk_build_part(f, &builder, 3, v[which == DOT ? 1 : 2]);
    return bk_built_native(f, &builder, native,
                           which == NORMALIZE ? type
                           : which == WITHIN  ? &bk_type_bool
                                              : &bk_type_num);
}

static bk_value aim(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
    bk_value target = bk_expression_as(f, argument(call, 0), &bk_type_vec2);
    bk_value offset = bk_operate_on_axes(f, BK_OP_NUM_SUB, target, bk_own_pos(f, call));
    return bk_call_native(f, BK_NATIVE_direction, &bk_type_angle, &offset, 1);
}

static bk_value length_of(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
    const bk_type *named = bk_type_by_name(f, argument(call, 0));
    if (named && named->kind == BK_TYPE_ENUM)
        return bk_constant(f, &bk_type_int, (int32_t)named->case_count);
    bk_value array = bk_place_expression(f, argument(call, 0), NULL);
    if (array.type->element) return bk_length_of(f, array);
    if (!bk_failed(array))
        BK_ERROR(f, BK_E_TYPE_MISMATCH, call,
                 array.type->kind == BK_TYPE_VECTOR ? "`length(v)` measures a vector" : NULL,
                 "`%s` is not an array", array.type->name);
    return bk_no_value();
}

static bk_value now(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (!bk_check_argument_count(f, call, 0) || !bk_permit(f, call, BK_MAY_READ, "call `now`"))
        return bk_no_value();
    bk_value frame = bk_temporary(f, &bk_type_int);
    bk_emit(f, BK_OP_NOW, frame.operand, 0, 0);
    return frame;
}

static bk_value field(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    int32_t *size = bk_allocate(f->c->sources, 2 * sizeof *size);
    size[0] = f->c->header.field_width;
    size[1] = f->c->header.field_height;
    return bk_check_argument_count(f, call, 0) ? bk_constant_words(&bk_type_vec2, size)
                                               : bk_no_value();
}

static const char *beside(bk_coder *f, const char *file, const char *path) {
    if (bk_is_absolute_path(path)) return path;
    return BK_FORMAT(f, "%.*s%s", (int)bk_folder_length(file), file, path);
}

static bk_value named_file(bk_coder *f, const bk_node *call, int is_mesh) {
    bk_compiler *c = f->c;
    if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
    bk_value text = bk_constant_expression(c, f->scope_kind, argument(call, 0), &bk_type_text);
    if (bk_failed(text)) return text;
    const char *path = bk_intern_name(
        c, c->strings + (*text.words ? c->constants[*text.words + BK_REF_CONTENT] : 0));
    const bk_source_file *file = &c->sources->files[call->at.file];
    if (!file->standard) bk_note_input(c->sources, beside(f, file->path, path), is_mesh);
    if (!is_mesh)
        return bk_constant(f, &bk_type_text,
                           bk_text_ref(c, bk_intern_name(c, beside(f, file->relative, path))));
    const bk_value *known = bk_map_get(c, BK_CACHE_CONSTANT, 0, (uintptr_t)call);
    if (known) return *known;
    uint32_t count = 0;
    const int32_t *words =
        bk_build_mesh(c->sources, beside(f, file->path, path), argument(call, 0)->at, &count);
    bk_value *mesh = BK_NEW(c, bk_value);
    *mesh =
        words ? bk_constant(f, &bk_type_mesh, bk_add_table(c, NULL, words, count)) : bk_no_value();
    *bk_map_slot(c, BK_CACHE_CONSTANT, 0, (uintptr_t)call) = mesh;
    return *mesh;
}

static bk_value count(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (!bk_check_argument_count(f, call, 1) || !bk_permit(f, call, BK_MAY_READ, "call `count`"))
        return bk_no_value();
    const bk_kind *kind = bk_kind_by_name(f, argument(call, 0));
    if (!kind || kind->realm == BK_REALM_BULLET) {
        bk_value kinds = bk_expression(f, argument(call, 0), NULL);
        if (kinds.type == &bk_type_bullets)
            return bk_call_native(f, BK_NATIVE_count_bullets, &bk_type_int, &kinds, 1);
        if (!bk_failed(kinds))
            BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, call,
                     kinds.type->element ? "`len` is an array's length" : NULL,
                     "`count` takes a kind of actor or bullet");
        return bk_no_value();
    }
    if (kind->realm == BK_REALM_LOOKS)
        bk_permit(f, call, BK_MAY_READ_LOOKS, "count cosmetic actors");
    bk_value total = bk_temporary(f, &bk_type_int);
    bk_emit(f, BK_OP_COUNT, total.operand, 0, bk_types_of(&kind->handle));
    return total;
}

static bk_value pause_actor(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (!bk_check_argument_count(f, call, call->list.count < 2 ? 1 : 2)) return bk_no_value();
    const bk_node *other = call->list.count == 2 ? argument(call, 1) : NULL;
    uint32_t frames = bk_operand(
        f, bk_left_operand(f, bk_expression_as(f, argument(call, 0), &bk_type_int), other));
    uint32_t handle = 0;
    bk_kind *kind = NULL;
    if (!other && f->bullet)
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, call, NULL, "a bullet cannot be paused");
    if (bk_target(f, other, call, &handle, &kind) && bk_permit_controlling(f, call, kind, "pause"))
        bk_emit_n(f, BK_OP_PAUSE, f->mode == BK_MODE_BOT, handle, frames, 0);
    return bk_void_value();
}

static bk_value running(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (!bk_check_argument_count(f, call, 1) || !bk_permit(f, call, BK_MAY_READ, "call `running`"))
        return bk_no_value();
    if (argument(call, 0)->kind != BK_NODE_NAME) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, call, NULL,
                 "`running` takes the name of one of this actor's tracks");
        return bk_no_value();
    }
    int32_t track = bk_track_index(f, argument(call, 0));
    bk_value answer = bk_temporary(f, &bk_type_bool);
    if (track >= 0) bk_emit(f, BK_OP_RUNNING, answer.operand, (uint32_t)track, 0);
    return answer;
}

static bk_value roll(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    return bk_random_call(f, call, NULL);
}

static bk_value steer_own_bullet(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    if (f->bullet) return bk_steer(f, call, call->a->name, f->bullet, f->instance->kind);
    if (f->mode != BK_MODE_TYPES_ONLY || f->instance->kind)
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, call,
                 BK_FORMAT(f, "use it in a bullet's act, or as `b.%s(...)` in `for b in KIND`",
                           call->a->name),
                 "`%s` needs a bullet", call->a->name);
    return bk_no_value();
}

void bk_declare_builtins(bk_compiler *c) {
    static const struct {
        const char *name;
        bk_builtin *builtin;
        int variant;
    } builtins[] = {{"min", min_or_max, BK_OP_MIN},
                    {"max", min_or_max, BK_OP_MAX},
                    {"clamp", clamp, 0},
                    {"abs", abs_or_sign, false},
                    {"sign", abs_or_sign, true},
                    {"int", to_int, false},
                    {"bits", to_int, true},
                    {"num", from_int, BK_TYPE_VOID},
                    {"num_from_bits", from_int, BK_TYPE_NUM},
                    {"angle_from_bits", from_int, BK_TYPE_ANGLE},
                    {"lerp", lerp, 0},
                    {"vec2", make_vector, 2},
                    {"vec3", make_vector, 3},
                    {"length", measure_vectors, LENGTH},
                    {"normalize", measure_vectors, NORMALIZE},
                    {"distance", measure_vectors, DISTANCE},
                    {"dot", measure_vectors, DOT},
                    {"within", measure_vectors, WITHIN},
                    {"aim", aim, 0},
                    {"len", length_of, 0},
                    {"now", now, 0},
                    {"field", field, 0},
                    {"file", named_file, false},
                    {"mesh", named_file, true},
                    {"count", count, 0},
                    {"pause", pause_actor, 0},
                    {"running", running, 0},
                    {"random", roll, 0},
                    {"chance", roll, 0},
                    {"turn_to", steer_own_bullet, 0},
                    {"spin", steer_own_bullet, 0},
                    {"speed_to", steer_own_bullet, 0},
                    {"accelerate", steer_own_bullet, 0},
                    {"drift_x_to", steer_own_bullet, 0},
                    {"drift_y_to", steer_own_bullet, 0},
                    {"drift_to", steer_own_bullet, 0},
                    {"radius_to", steer_own_bullet, 0},
                    {"length_to", steer_own_bullet, 0},
                    {"point_at", steer_own_bullet, 0},
                    {"home_on", steer_own_bullet, 0},
                    {"detach", steer_own_bullet, 0},
                    {"vanish", steer_own_bullet, 0}};
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        bk_entity *entity = bk_declare_builtin(c, BK_NAMES_CODE, builtins[i].name);
        entity->builtin = builtins[i].builtin;
        entity->variant = builtins[i].variant;
    }
}
