/* The words of a type's values: what each starts as, and what it may hold. */
#include "compiler/declare/constants.h"

#include <assert.h>
#include <string.h>

static void default_fields(bk_compiler *c, const bk_field *fields, uint32_t count, int32_t *words) {
    for (const bk_field *field = fields; field && field < fields + count; field++) {
        const bk_node *given = field->declaration ? field->declaration->a : NULL;
        const int32_t *value = given ? bk_evaluate_constant(c, NULL, given, field->type) : NULL;
        if (!value)
            bk_default_words(c, field->type, words + field->offset);
        else
            memcpy(words + field->offset, value, field->type->words * sizeof *words);
    }
}

void bk_default_words(bk_compiler *c, const bk_type *type, int32_t *words) {
    if (!type->words) return;
    if (type->kind == BK_TYPE_INT)
        *words = type->low > 0 ? type->low : type->high < 0 ? type->high : 0;
    if (type->kind == BK_TYPE_STRUCT) default_fields(c, type->fields, type->field_count, words);
    if (type->kind == BK_TYPE_ENUM)
        default_fields(c, type->cases[0].fields, type->cases[0].field_count, words);
    if (type->kind != BK_TYPE_ARRAY) return;
    bk_default_words(c, type->element, words);
    for (uint32_t i = type->element->words; i < type->words; i++)
        words[i] = words[i - type->element->words];
}

static const bk_field *field_holding(const bk_field *fields, uint32_t count, uint32_t index) {
    /* Fields lie in order, so only the last that starts at or before `index` can hold it. */
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (fields[middle].offset <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low && index - fields[low - 1].offset < fields[low - 1].type->words ? &fields[low - 1]
                                                                               : NULL;
}

bk_word_shape bk_shape_at(const bk_type *type, uint32_t index) {
    assert(index < type->words);
    if (type->kind == BK_TYPE_ARRAY)
        return bk_shape_at(type->element, index % type->element->words);
    const bk_field *field = field_holding(type->fields, type->field_count, index);
    uint32_t cases = 0;
    for (; !field && cases < type->case_count; cases++)
        field = field_holding(type->cases[cases].fields, type->cases[cases].field_count, index);
    if (field) {
        bk_word_shape shape = bk_shape_at(field->type, index - field->offset);
        if (cases && !shape.case_back) {
            shape.case_back = index;
            shape.in_case = (int32_t)cases - 1;
        }
        return shape;
    }
    /* The only bullet that a host can give is `none`. */
    if (type->kind == BK_TYPE_BULLET) return (bk_word_shape){BK_WORD_BULLET, 0, 0, 0, 0};
    if (type->kind == BK_TYPE_TIMER) return (bk_word_shape){BK_WORD_TIMER, 0, INT32_MAX, 0, 0};
    if (type->kind == BK_TYPE_TEXT || type->kind == BK_TYPE_TABLE || type->kind == BK_TYPE_MESH)
        return (bk_word_shape){BK_WORD_REF, 0, INT32_MAX, 0, 0};
    return (bk_word_shape){type->kind == BK_TYPE_ACTOR ? BK_WORD_HANDLE : BK_WORD_PLAIN, type->low,
                           type->high, 0, 0};
}
