/* `choose`. A `for` among its options is written out, once for each element, so a choice over a
 * table has the code of one that lists its options by hand. */
#include "compiler/lower/lower.h"

/* PICK counts no weight as more than 1 << 24, which as a num is only 256. */
enum { WEIGHT_BITS = 24, SPARE_BITS = 31 - WEIGHT_BITS };
enum { WHOLE_BITS = 15, FRACTION_BITS = 16 }; /* of a num */

typedef struct option {
    const bk_node *node;
    bk_local *locals; /* with the names of the `for`s around it */
    bk_value weight;
    bk_value cooldown; /* its timer, if it has one */
} option;

typedef struct choice {
    const bk_node *node;
    option *options;
    uint32_t count;
    uint32_t picked, weights; /* operands */
    bk_id stream;
    bool fractional, too_many;
} choice;

static void gather_options(bk_coder *f, choice *all, bk_nodes nodes);

static void gather_for(bk_coder *f, choice *all, const bk_node *node, bk_value element) {
    bk_local *outer = f->locals;
    element.access = BK_ACCESS_FIXED;
    bk_enter_node(f, node);
    bk_name_local(f, node->name, element);
    bk_index_newest_local(f, node);
    gather_options(f, all, node->list);
    bk_leave_node(f, node, 0);
    f->locals = outer;
}

static void gather_each(bk_coder *f, choice *all, const bk_node *node) {
    const bk_type *named = bk_type_by_name(f, node->a);
    if (named && named->kind == BK_TYPE_ENUM && named->words == 1) {
        for (int32_t i = 0; i <= named->high && !all->too_many; i++)
            gather_for(f, all, node, bk_constant(f, named, i));
        return;
    }
    uint32_t top = f->top;
    bk_value array = bk_expression(f, node->a, NULL);
    bool in_place = array.type->kind == BK_TYPE_ARRAY && array.form == BK_FORM_DIRECT &&
                    array.access != BK_ACCESS_TEMPORARY && f->top == top;
    if (array.type->element && (array.form == BK_FORM_CONSTANT || in_place)) {
        int32_t length = *bk_length_of(f, array).words;
        for (int32_t i = 0; i < length && !all->too_many; i++)
            gather_for(f, all, node, bk_element(f, array, bk_constant(f, &bk_type_int, i), node));
    } else if (array.type->element && f->mode == BK_MODE_TYPES_ONLY) {
        /* It may be a constant that an abstract kind leaves open. */
        gather_for(f, all, node, bk_direct(array.type->element, 0));
    } else if (array.type->element) {
        BK_ERROR(f, BK_E_NOT_CONSTANT, node->a,
                 "name a `const`, or a variable of a fixed length, such as `[Attack; 4]`",
                 "a `choose` must know its options when the script is built");
    } else if (!bk_failed(array)) {
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node->a, "it takes an array, a constant table or an enum",
                 "the `for` of a `choose` cannot go through `%s`", array.type->name);
    }
}

static void gather_options(bk_coder *f, choice *all, bk_nodes nodes) {
    for (uint32_t i = 0; i < nodes.count; i++) {
        const bk_node *node = nodes.items[i];
        if (node->kind == BK_NODE_EACH_OPTION)
            gather_each(f, all, node);
        else if (!node->a && (nodes.items != all->node->list.items || i + 1 < nodes.count))
            BK_ERROR(f, BK_E_MISPLACED_ELSE, node, NULL, "`else` must be the last option");
        else if (node->a && all->count == BK_MAX_CHOOSE_OPTIONS)
            all->too_many = true;
        else if (node->a)
            BK_PUSH(f->c->sources, all->options, all->count) =
                (option){.node = node, .locals = f->locals};
    }
}

/* State that each actor has for this `choose`; `key` tells its parts apart. */
static uint32_t hidden_state(bk_coder *f, const choice *all, const void *key, const char *name,
                             const bk_type *type) {
    if (f->mode == BK_MODE_TYPES_ONLY) return 0;
    bk_kind *kind = f->instance->realm == BK_REALM_COUNT ? NULL : f->instance->kind;
    uintptr_t scope = (kind ? (uintptr_t)kind : 0) + f->mode;
    const uint32_t *known = bk_map_get(f->c, BK_CACHE_CHOICE, scope, (uintptr_t)key);
    if (known) return *known;
    uint32_t *operand = BK_NEW(f->c, uint32_t);
    *operand = bk_hidden_variable(f->c, kind, f->mode == BK_MODE_LOOKS, name, type, all->node->at);
    *bk_map_slot(f->c, BK_CACHE_CHOICE, scope, (uintptr_t)key) = operand;
    return *operand;
}

static void give_cooldowns(bk_coder *f, const choice *all) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++) count += all->options[i].node->c != NULL;
    if (!count) return;
    if (f->instance->realm == BK_REALM_BULLET ||
        (f->mode == BK_MODE_LOOKS && f->instance->realm != BK_REALM_LOOKS))
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, all->node, "each actor keeps its own timer for one",
                 "a `cooldown` cannot be in a bullet's code or a `cosmetic` statement");
    uint32_t timer = hidden_state(f, all, &all->node->list, "(cooldowns)",
                                  bk_array_type(f->c, &bk_type_timer, count, all->node->at));
    for (uint32_t i = 0; i < all->count; i++) {
        if (!all->options[i].node->c) continue;
        all->options[i].cooldown = bk_direct(&bk_type_timer, timer);
        timer = bk_operand_after(timer, 1);
    }
}

/* True if the weight is a `num`. */
static bool weigh_option(bk_coder *f, option *each, uint32_t weight) {
    const bk_node *node = each->node;
    uint32_t top = f->top;
    bk_label closed = bk_new_label(f);
    if (node->b || node->c) bk_emit_copy(f, weight, bk_constant_operand(f, 0), 1);
    if (node->c) {
        f->at = node->c->at;
        bk_emit(f, BK_OP_JUMP_NE, bk_read_timers(f, each->cooldown).operand,
                bk_constant_operand(f, 0), closed);
        f->top = top;
    }
    if (node->b) bk_jump_if(f, node->b, false, closed);
    bk_value value = bk_expression(f, node->a, &bk_type_int);
    f->at = node->a->at;
    bool fractional = value.type->kind == BK_TYPE_NUM;
    each->weight = fractional ? value : bk_convert(f, value, &bk_type_int, node->a);
    bk_move(f, weight, each->weight);
    bk_place_label(f, closed);
    f->top = top;
    return fractional;
}

static bool is_whole(const option *each) {
    return each->weight.type->kind == BK_TYPE_INT;
}

/* Gives an operand that holds `shift` if one of the weights needs more than `bits`, and else 0. */
static uint32_t shift_if_over(bk_coder *f, const choice *all, bool only_ints, int32_t bits,
                              int32_t shift) {
    uint32_t result = bk_frame_space(f, 1), one = bk_constant_operand(f, 1);
    bk_emit_copy(f, result, one, 1);
    for (uint32_t i = 0; i < all->count; i++)
        if (!only_ints || is_whole(&all->options[i]))
            bk_emit(f, BK_OP_MAX, result, result, bk_operand_after(all->weights, i));
    bk_emit(f, BK_OP_SHR, result, result, bk_constant_operand(f, bits));
    bk_emit(f, BK_OP_MIN, result, result, one);
    bk_emit(f, BK_OP_MUL, result, result, bk_constant_operand(f, shift));
    return result;
}

/* A weight that was positive stays so. */
static void scale_down(bk_coder *f, uint32_t weight, uint32_t shift) {
    uint32_t top = f->top, least = bk_frame_space(f, 1);
    bk_emit(f, BK_OP_MIN, least, weight, bk_constant_operand(f, 1));
    bk_emit(f, BK_OP_SHR, weight, weight, shift);
    bk_emit(f, BK_OP_MAX, weight, weight, least);
    f->top = top;
}

/* Gives an operand with what an int weight of 1 becomes. If an int is too great for a num, the ints
 * stay as they are, and the nums are brought down to them. */
static uint32_t choose_unit(bk_coder *f, const choice *all) {
    uint32_t one = bk_constant_operand(f, BK_NUM(1));
    bool may_saturate = false;
    for (uint32_t i = 0; i < all->count; i++)
        may_saturate |= bk_term_of(f, all->options[i].weight)->possible.high > INT32_MAX;
    if (!may_saturate) return one;
    uint32_t shift = shift_if_over(f, all, true, WHOLE_BITS, FRACTION_BITS);
    for (uint32_t i = 0; i < all->count; i++)
        if (!is_whole(&all->options[i])) scale_down(f, bk_operand_after(all->weights, i), shift);
    bk_emit(f, BK_OP_SHR, shift, one, shift);
    return shift;
}

/* If any is then too great for PICK, all are scaled down. */
static void make_weights_nums(bk_coder *f, const choice *all) {
    uint32_t unit = choose_unit(f, all);
    bool may_be_great = false;
    for (uint32_t i = 0; i < all->count; i++) {
        uint32_t weight = bk_operand_after(all->weights, i);
        if (is_whole(&all->options[i])) bk_emit(f, BK_OP_NUM_SCALE, weight, unit, weight);
        may_be_great |= bk_term_of(f, all->options[i].weight)->possible.high > 1 << WEIGHT_BITS;
    }
    if (!may_be_great) return;
    uint32_t shift = shift_if_over(f, all, false, WEIGHT_BITS, SPARE_BITS);
    for (uint32_t i = 0; i < all->count; i++)
        scale_down(f, bk_operand_after(all->weights, i), shift);
}

static void pick(bk_coder *f, const choice *all, uint32_t weights, bool tentative) {
    bk_draw_source source = {
        .form = BK_WROTE_CHOOSE, .fractional = all->fractional, .tentative = tentative};
    const bk_stated_fact *fact = bk_state_fact(f, (bk_stated_fact){.draw = source});
    bk_emit_n(f, BK_OP_PICK, all->count, all->picked, weights, all->stream)->fact = fact;
}

/* The last pick is kept as its position + 1. */
static void pick_without_repeat(bk_coder *f, const choice *all) {
    uint32_t last = hidden_state(f, all, all->node, "(last pick)",
                                 bk_range_type(f->c, 0, (int32_t)all->count, false));
    uint32_t fresh = bk_frame_space(f, all->count);
    bk_emit_copy(f, fresh, all->weights, all->count);
    for (uint32_t i = 0; i < all->count; i++) {
        bk_label other = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_NE, last, bk_constant_operand(f, (int32_t)i + 1), other);
        bk_emit_copy(f, bk_operand_after(fresh, i), bk_constant_operand(f, 0), 1);
        bk_place_label(f, other);
    }
    bk_label done = bk_new_label(f);
    pick(f, all, fresh, true);
    bk_emit(f, BK_OP_JUMP_LE, bk_constant_operand(f, 0), all->picked, done);
    pick(f, all, all->weights, false);
    bk_place_label(f, done);
    bk_emit(f, BK_OP_ADD, last, all->picked, bk_constant_operand(f, 1));
}

static void weigh_and_pick(bk_coder *f, choice *all) {
    bk_local *outer = f->locals;
    all->picked = bk_frame_space(f, 1);
    all->weights = bk_frame_space(f, all->count);
    for (uint32_t i = 0; i < all->count; i++) {
        f->locals = all->options[i].locals;
        all->fractional |= weigh_option(f, &all->options[i], bk_operand_after(all->weights, i));
    }
    f->locals = outer;
    f->at = all->node->at;
    if (all->fractional) make_weights_nums(f, all);
    if (all->node->flags & BK_FLAG_NO_REPEAT)
        pick_without_repeat(f, all);
    else
        pick(f, all, all->weights, false);
}

static void run_option(bk_coder *f, const option *each) {
    bk_local *outer = f->locals;
    uint32_t top = f->top;
    f->locals = each->locals;
    if (each->node->c) bk_store(f, each->cooldown, bk_frame_count(f, each->node->c, "`cooldown`"));
    f->top = top;
    bk_block(f, each->node->body);
    f->locals = outer;
}

void bk_choose(bk_coder *f, const bk_node *node) {
    const bk_entity *named =
        node->name ? bk_require_use(f, BK_NAMES_STREAM, NULL, node, "stream") : NULL;
    choice all = {.node = node, .stream = bk_stream_for(f, node, named)};
    uint32_t top = f->top;
    gather_options(f, &all, node->list);
    if (all.too_many)
        BK_ERROR(f, BK_E_TOO_LARGE, node, NULL, "a `choose` has at most %d options",
                 BK_MAX_CHOOSE_OPTIONS);
    give_cooldowns(f, &all);
    weigh_and_pick(f, &all);
    bk_label *labels = bk_allocate(f->c->sources, all.count * sizeof *labels);
    for (uint32_t i = 0; i < all.count; i++) {
        labels[i] = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_EQ, all.picked, bk_constant_operand(f, (int32_t)i), labels[i]);
    }
    f->top = top;
    const bk_node *last = node->list.count ? node->list.items[node->list.count - 1] : NULL;
    if (last && !last->a)
        bk_block(f, last->body);
    else
        bk_emit(f, BK_OP_FAULT, BK_FAULT_NO_CHOICE, 0, 0);
    bk_label end = bk_new_label(f);
    for (uint32_t i = 0; i < all.count; i++) {
        bk_emit_jump(f, end);
        bk_place_label(f, labels[i]);
        run_option(f, &all.options[i]);
    }
    bk_place_label(f, end);
}
