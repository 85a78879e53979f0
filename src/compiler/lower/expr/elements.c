/* The elements of arrays and tables, as places, and their lengths. */
#include "compiler/lower/lower.h"

#include <string.h>

bk_value bk_length_of(bk_coder *f, bk_value array) {
    if (array.type->kind == BK_TYPE_ARRAY)
        return bk_constant(f, &bk_type_int, (int32_t)array.type->length);
    if (array.form == BK_FORM_CONSTANT)
        return bk_constant(f, &bk_type_int, f->c->constants[*array.words + BK_REF_LENGTH]);
    uint32_t table = bk_operand(f, array);
    bk_value length = bk_temporary(f, &bk_type_int);
    bk_emit_n(f, BK_OP_LOAD_CONST, 1, length.operand, table, BK_REF_LENGTH);
    return length;
}

/* The array as an address in a temporary, which an index can be added to. */
static bk_value addressed(bk_coder *f, bk_value array) {
    if (array.form == BK_FORM_IN_HEAP || array.form == BK_FORM_IN_TABLE) return array;
    uint32_t whole = bk_operand(f, array);
    uint32_t address = bk_frame_space(f, 1);
    if (array.form == BK_FORM_CONSTANT) {
        bk_emit_copy(f, address, bk_constant_operand(f, (int32_t)BK_OFFSET_OF(whole)), 1);
        array.form = BK_FORM_IN_TABLE;
    } else {
        if (array.variable < 0) array.variable = bk_frame_variable(f, "(array)", array.type, whole);
        bk_emit(f, BK_OP_ADDRESS, address, whole, 0)->accessed = array.variable;
        array.where = bk_state_fact(f, (bk_stated_fact){.extent = {.first = whole}});
        array.form = BK_FORM_IN_HEAP;
    }
    array.operand = address;
    array.offset = 0;
    return array;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

/* The extent of an address in `array`, once any index may have been added to it. */
static const bk_stated_fact *indexed_extent(bk_coder *f, bk_value array) {
    bk_extent extent = array.where->extent;
    extent.reach += array.type->element->words * (array.type->length - 1);
    extent.stride = common_divisor(extent.stride, array.type->element->words);
    return bk_state_fact(f, (bk_stated_fact){.extent = extent});
}

static bk_value table_content(bk_coder *f, bk_value table) {
    bk_value content = bk_temporary(f, &bk_type_int);
    bk_emit_copy(f, content.operand, bk_operand(f, table), 1);
    content.form = BK_FORM_IN_TABLE;
    content.offset = BK_REF_CONTENT;
    return content;
}

bk_value bk_element(bk_coder *f, bk_value array, bk_value index, const bk_node *node) {
    const bk_type *element = array.type->element;
    bool table = array.type->kind == BK_TYPE_TABLE;
    if (table) array = bk_load_value(f, array, false);
    bk_value length = bk_length_of(f, array);
    if (index.form == BK_FORM_CONSTANT && length.form == BK_FORM_CONSTANT) {
        uint32_t at = (uint32_t)*index.words;
        if (at >= (uint32_t)*length.words) {
            BK_ERROR(f, BK_E_OUT_OF_RANGE, node, NULL, "index %d is outside an array of %d",
                     *index.words, *length.words);
            return bk_no_value();
        }
        if (!table) return bk_part(array, element, at * element->words);
        int32_t *words = bk_allocate(f->c->sources, element->words * sizeof *words);
        memcpy(words, f->c->constants + *array.words + BK_REF_CONTENT + (size_t)at * element->words,
               element->words * sizeof *words);
        return bk_constant_words(element, words);
    }
    uint32_t position = bk_operand(f, index);
    if (array.form == BK_FORM_OF_BULLET) {
        uint32_t words = bk_frame_space(f, 1);
        bk_emit_copy(f, words, array.moved_on ? array.moved_on : bk_constant_operand(f, 0), 1);
        f->at = node->at;
        bk_emit_n(f, BK_OP_INDEX, element->words, words, position, bk_operand(f, length));
        array.moved_on = words;
        return bk_part(array, element, 0);
    }
    bk_value place = table ? table_content(f, array) : addressed(f, array);
    f->at = node->at;
    bk_emit_n(f, BK_OP_INDEX, element->words, place.operand, position, bk_operand(f, length));
    if (place.form == BK_FORM_IN_HEAP) place.where = indexed_extent(f, place);
    return bk_part(place, element, 0);
}
