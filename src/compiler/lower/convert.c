/* Converting a value to the type that is wanted, or saying why it cannot be. */
#include "compiler/lower/lower.h"

#include <string.h>

static bk_value fit_range(bk_coder *f, bk_value value, const bk_type *type, const bk_node *node) {
    if (value.type->low >= type->low && value.type->high <= type->high)
        return bk_retype(value, type);
    if (type->saturating) {
        value = bk_operate(f, BK_OP_MAX, type, value, bk_constant(f, type, type->low));
        return bk_operate(f, BK_OP_MIN, type, value, bk_constant(f, type, type->high));
    }
    if (value.form != BK_FORM_CONSTANT) {
        value = bk_load_value(f, value, false);
        bk_code_line *check =
            bk_emit(f, BK_OP_CHECK, value.operand, (uint32_t)type->low, (uint32_t)type->high);
        check->accessed = f->assigned;
    } else if (*value.words < type->low || *value.words > type->high) {
        BK_ERROR(f, BK_E_OUT_OF_RANGE, node, NULL, "%d does not fit the range %s", *value.words,
                 type->name);
        return bk_no_value();
    }
    return bk_retype(value, type);
}

static bk_value int_as_num(bk_coder *f, bk_value value, const bk_node *node) {
    if (value.form == BK_FORM_CONSTANT && (*value.words < INT16_MIN || *value.words > INT16_MAX)) {
        BK_ERROR(f, BK_E_OUT_OF_RANGE, node, "a `num` is from -32768 up to 32768",
                 "%d does not fit a `num`", *value.words);
        return bk_no_value();
    }
    bk_warn_if_saturating(f, bk_term_of(f, value));
    return bk_operate(f, BK_OP_NUM_SCALE, &bk_type_num, bk_constant(f, &bk_type_num, BK_NUM(1)),
                      value);
}

/* A constant array may become one of another element type, or a table. */
static bk_value convert_elements(bk_coder *f, bk_value array, const bk_type *type,
                                 const bk_node *node) {
    const bk_type *from = array.type->element;
    const bk_type *to = type->element;
    uint32_t length = array.type->length;
    if (bk_array_type(f->c, to, length, node->at) == &bk_type_error) return bk_no_value();
    int32_t *words = bk_allocate(f->c->sources, (size_t)length * to->words * sizeof *words);
    for (uint32_t i = 0; i < length; i++) {
        bk_value element = bk_convert(f, bk_part(array, from, i * from->words), to, node);
        if (!element.words) return bk_no_value();
        memcpy(words + (size_t)i * to->words, element.words, to->words * sizeof *words);
    }
    bk_value converted = type->kind == BK_TYPE_ARRAY
                             ? bk_constant_words(type, words)
                             : bk_constant(f, type, bk_add_table(f->c, to, words, length));
    converted.origin = array.origin;
    return converted;
}

static const char *conversion_hint(bk_coder *f, const bk_type *from, const bk_type *to) {
    bool number = from->kind == BK_TYPE_INT || from->kind == BK_TYPE_NUM;
    if (from->kind == BK_TYPE_NUM && to->kind == BK_TYPE_INT)
        return "`int(x)` truncates; there are also `round`, `floor` and `ceil`";
    if (number && to->kind == BK_TYPE_ANGLE) return "give it a unit: `90deg`, or `x * 1deg`";
    if (number && to->kind == BK_TYPE_BOOL) return "compare it, as in `x != 0`";
    if (from->kind == BK_TYPE_ANGLE && to->kind == BK_TYPE_NUM)
        return "`degrees(a)` gives a number";
    if (from == &bk_type_vec3 && to == &bk_type_vec2) return "`.xy` leaves out z";
    if (from == &bk_type_vec2 && to == &bk_type_vec3) return "`vec3(v, 0)` adds z";
    if (from == &bk_type_bullets && to->kind == BK_TYPE_BULLET)
        return "that is a kind; `fire` gives one bullet of it";
    if (bk_is_bullet(from) && to->kind == BK_TYPE_BULLET && to->low >= from->low &&
        to->high <= from->high)
        return BK_FORMAT(f, "`%s(x)` is the same bullet as a `%s`, or `none`", to->name, to->name);
    if ((from->kind == BK_TYPE_ACTOR || bk_is_bullet(from)) && to->kind == BK_TYPE_BOOL)
        return "compare it: `x != none`";
    if (from->kind == BK_TYPE_ARRAY && to->kind == BK_TYPE_TABLE)
        return "only a constant array can be a table";
    if (from->kind == BK_TYPE_ACTOR && to->kind == BK_TYPE_ACTOR && to->low >= from->low &&
        to->high <= from->high)
        return BK_FORMAT(f, "`%s(x)` is the same actor as a `%s`, or `none`", to->name, to->name);
    return NULL;
}

bk_value bk_convert(bk_coder *f, bk_value value, const bk_type *type, const bk_node *node) {
    const bk_type *from = value.type;
    if (bk_failed(value) || type->kind == BK_TYPE_ERROR) return bk_no_value();
    if (from == type) return value;
    if (from->kind == BK_TYPE_INT && type->kind == BK_TYPE_INT)
        return fit_range(f, value, type, node);
    if (from->kind == BK_TYPE_INT && type->kind == BK_TYPE_NUM) return int_as_num(f, value, node);
    if (bk_same_type(from, type)) return bk_retype(value, type);
    if (from->kind == BK_TYPE_ACTOR && type->kind == BK_TYPE_ACTOR &&
        (from == &bk_type_none || (from->low >= type->low && from->high <= type->high)))
        return bk_retype(value, type);
    if (type->kind == BK_TYPE_BULLET &&
        (from == &bk_type_none ||
         (bk_is_bullet(from) && from->low >= type->low && from->high <= type->high)))
        return bk_retype(from->kind == BK_TYPE_BULLET_ROW ? bk_handle_of_row(f, value) : value,
                         type);
    if (from->kind == BK_TYPE_ARRAY && value.form == BK_FORM_CONSTANT &&
        (type->kind == BK_TYPE_TABLE ||
         (type->kind == BK_TYPE_ARRAY && type->length == from->length)))
        return convert_elements(f, value, type, node);
    if (from == &bk_type_void)
        BK_ERROR(f, BK_E_NO_VALUE, node, NULL, "expected `%s`, but this gives no value",
                 type->name);
    else
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node, conversion_hint(f, from, type),
                 "expected `%s`, found `%s`", type->name, from->name);
    return bk_no_value();
}
