#include "check/summary/quantities.h"

#include <stdlib.h>
#include <string.h>

enum {
    FREE_GROWTHS = 3,
    SMALL_RANGE = 9, /* a variable declared with no more values than this is always exact */
    MOST_GAPS = 12
};

static const bk_bounds64 no_values = {INT32_MAX, INT32_MIN};

static const bk_type *type_of_word(const bk_type *type, uint32_t word);

static const bk_type *type_in_fields(const bk_field *fields, uint32_t count, uint32_t word) {
    for (uint32_t i = 0; i < count; i++)
        if (word - fields[i].offset < fields[i].type->words)
            return type_of_word(fields[i].type, word - fields[i].offset);
    return NULL;
}

/* The innermost type that holds a word of a value. */
static const bk_type *type_of_word(const bk_type *type, uint32_t word) {
    if (type->kind == BK_TYPE_ARRAY)
        return type_of_word(type->element, word % type->element->words);
    const bk_type *inner = type_in_fields(type->fields, type->field_count, word);
    for (uint32_t i = 0; !inner && word && i < type->case_count; i++)
        inner = type_in_fields(type->cases[i].fields, type->cases[i].field_count, word);
    return inner ? inner : type;
}

static void describe_variable(const bk_code_facts *code, bk_quantity *quantity) {
    const bk_variable *variable = &code->program->variables[quantity->owner];
    quantity->is_input = code->symbols[variable->symbol].flags & BK_IS_INPUT;
    const bk_type *type = type_of_word(variable->type, quantity->part);
    quantity->is_fractional = type->kind == BK_TYPE_NUM || type->kind == BK_TYPE_ANGLE;
    quantity->is_name =
        !quantity->is_fractional && type->kind != BK_TYPE_INT && type->kind != BK_TYPE_TIMER;
    quantity->precision = quantity->is_name ? BK_EXACT : BK_EXACT_WHILE_FEW;
    if (type->kind == BK_TYPE_INT && (type->low != INT32_MIN || type->high != INT32_MAX)) {
        quantity->declared = (bk_bounds64){type->low, type->high};
        if ((int64_t)type->high - type->low < SMALL_RANGE) quantity->precision = BK_EXACT;
    }
    /* It rarely decides anything, and each `choose` would multiply the worlds by its options. */
    if (strcmp(variable->name, "(last pick)") == 0) quantity->precision = BK_FORGOTTEN;
}

uint32_t bk_number_quantity(bk_quantities *quantities, bk_quantity_kind kind, uint32_t owner,
                            uint32_t part) {
    quantities->numbers.region = quantities->region;
    uint32_t number = bk_number_words(&quantities->numbers, (uint32_t[]){kind, owner, part}, 3);
    if (number < quantities->all.count) return number;
    bk_quantity quantity = {.kind = kind,
                            .owner = owner,
                            .part = part,
                            .precision = BK_FORGOTTEN,
                            .declared = {INT32_MIN, INT32_MAX},
                            .seen = no_values,
                            .plain = no_values};
    if (kind == BK_QUANTITY_VARIABLE) describe_variable(quantities->code, &quantity);
    if (kind == BK_QUANTITY_TEMPORARY) quantity.precision = BK_EXACT_WHILE_FEW;
    if (kind == BK_QUANTITY_WAIT || kind == BK_QUANTITY_PAUSE) quantity.precision = BK_IN_REGIONS;
    if (kind == BK_QUANTITY_PAUSE) quantity.cuts[quantity.cut_count++] = 1;
    if (quantities->starts_rough && kind == BK_QUANTITY_VARIABLE && !quantity.is_name)
        quantity.precision = BK_FORGOTTEN;
    BK_APPEND(quantities->region, quantities->all) = quantity;
    return number;
}

void bk_set_precision(bk_quantities *quantities, bk_quantity *quantity, bk_precision precision) {
    quantities->changed |= quantity->precision != precision;
    quantity->precision = precision;
}

bool bk_forget_extras(bk_quantities *quantities) {
    bool any = false;
    for (uint32_t i = 0; i < quantities->all.count; i++) {
        bk_quantity *quantity = &quantities->all.items[i];
        bool is_extra = quantity->precision == BK_EXACT_WHILE_FEW ||
                        (quantity->precision == BK_EXACT && quantity->is_input) ||
                        (quantity->precision == BK_IN_REGIONS && quantity->is_fractional);
        if (!is_extra || quantity->seen.low >= quantity->seen.high) continue;
        quantity->if_needed = quantity->precision;
        bk_set_precision(quantities, quantity, BK_FORGOTTEN);
        quantity->is_extra = any = true;
    }
    return any;
}

void bk_unlearn_values(bk_quantities *quantities) {
    for (uint32_t i = 0; i < quantities->all.count; i++) {
        bk_quantity *quantity = &quantities->all.items[i];
        if (quantity->kind != BK_QUANTITY_VARIABLE && quantity->kind != BK_QUANTITY_TEMPORARY)
            continue;
        quantity->seen = quantity->plain = no_values;
        quantity->growths[0] = quantity->growths[1] = quantity->cut_count = 0;
        quantity->times_cut = 0;
    }
    quantities->gaps.count = 0;
}

void bk_count_value(bk_quantities *quantities, bk_quantity *quantity, int32_t value) {
    /* A large value that is one below another belongs to a countdown. It has many more values, but
     * waiting for them to show would waste a deep graph. */
    bool counts_down = false;
    for (uint32_t i = 0; i < quantity->value_count; i++) {
        if (quantity->values[i] == value) return;
        counts_down |= value > SMALL_RANGE && quantity->values[i] - 1LL == value;
    }
    if (counts_down || quantity->value_count == BK_FEW_VALUES)
        bk_set_precision(quantities, quantity, BK_FORGOTTEN);
    else
        quantity->values[quantity->value_count++] = value;
}

/* The nearest likely resting place at or beyond a value. Half of a word's range comes before the
 * whole, so that a counter which a test holds back is not taken to be about to wrap. */
static int64_t stop_beyond(const bk_quantity *quantity, int64_t value, bool upward) {
    int64_t sign = upward ? 1 : -1, best = upward ? INT32_MAX : INT32_MIN;
    int64_t stops[BK_MOST_CUTS + 3] = {0, sign * BK_LONGEST_TIMED_WAIT,
                                       upward ? quantity->declared.high : quantity->declared.low};
    for (uint32_t i = 0; i < quantity->cut_count; i++)
        stops[3 + i] = (int64_t)quantity->cuts[i] - upward;
    for (uint32_t i = 0; i < 3 + quantity->cut_count; i++)
        if (sign * stops[i] >= sign * value && sign * stops[i] < sign * best) best = stops[i];
    return best;
}

void bk_see_values(bk_quantities *quantities, bk_quantity *quantity, bk_bounds64 values) {
    bk_bounds64 *seen = &quantity->seen, *plain = &quantity->plain;
    if (values.low == values.high && llabs(values.low) < BK_LONGEST_TIMED_WAIT) {
        if (values.low < plain->low) plain->low = values.low;
        if (values.low > plain->high) plain->high = values.low;
    }
    if (values.low >= seen->low && values.high <= seen->high) return;
    bool is_first = seen->low > seen->high;
    /* A new end matters only to a summary that is made from `seen`. */
    bool in_use = quantity->precision == BK_FORGOTTEN || quantity->precision == BK_IN_REGIONS ||
                  values.low != values.high;
    bool widens = in_use && !is_first && quantity->kind != BK_QUANTITY_WAIT;
    quantities->changed |= widens;
    if (values.low < seen->low)
        seen->low = widens && quantity->growths[0]++ >= FREE_GROWTHS
                        ? stop_beyond(quantity, values.low, false)
                        : values.low;
    if (values.high > seen->high)
        seen->high = widens && quantity->growths[1]++ >= FREE_GROWTHS
                         ? stop_beyond(quantity, values.high, true)
                         : values.high;
}

void bk_add_cut(bk_quantities *quantities, bk_quantity *quantity, int64_t value) {
    if (value <= INT32_MIN || value > INT32_MAX || quantity->cut_count == BK_MOST_CUTS) return;
    /* Near the ends of a num, a distance saturates, and each step there would make one more cut. */
    if (quantity->is_fractional && llabs(value) > INT32_MAX / 2 && llabs(value) < INT32_MAX) return;
    uint32_t place = 0;
    while (place < quantity->cut_count && quantity->cuts[place] < value) place++;
    if (place < quantity->cut_count && quantity->cuts[place] == value) return;
    memmove(quantity->cuts + place + 1, quantity->cuts + place,
            (quantity->cut_count++ - place) * sizeof *quantity->cuts);
    quantity->cuts[place] = (int32_t)value;
    quantities->changed = true;
}

void bk_note_threshold(bk_quantity *quantity, int32_t value) {
    for (uint32_t i = 0; i < quantity->threshold_count; i++)
        if (quantity->thresholds[i] == value) return;
    if (quantity->threshold_count < BK_MOST_THRESHOLDS)
        quantity->thresholds[quantity->threshold_count++] = value;
}

void bk_cut_at_thresholds(bk_quantities *quantities, bk_quantity *quantity) {
    for (uint32_t i = 0; i < quantity->threshold_count; i++)
        bk_add_cut(quantities, quantity, quantity->thresholds[i]);
    quantity->times_cut++;
}

void bk_add_gap(bk_quantities *quantities, bk_gap gap) {
    for (uint32_t i = 0; i < quantities->gaps.count; i++)
        if (memcmp(&quantities->gaps.items[i], &gap, sizeof gap) == 0) return;
    if (quantities->gaps.count == MOST_GAPS) return;
    BK_APPEND(quantities->region, quantities->gaps) = gap;
    quantities->changed = true;
}
