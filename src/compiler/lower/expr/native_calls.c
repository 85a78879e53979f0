/* Calls of a `native fn`, which the standard library declares and the runtime carries out. */
#include "bytecode/names.h"
#include "compiler/lower/lower.h"

#include <string.h>

/* The argument need not fit a num, as long as the result fits an int. */
static bk_value round_to_int(bk_coder *f, const bk_node *argument, bk_native native) {
    bk_value x = bk_open_expression(f, argument, &bk_type_num);
    if (x.type->kind == BK_TYPE_INT) return bk_retype(x, &bk_type_int);
    x = bk_convert(f, x, &bk_type_num, argument);
    return bk_settle_as_int(f, x,
                            native == BK_NATIVE_floor  ? BK_WIDE_AS_FLOOR
                            : native == BK_NATIVE_ceil ? BK_WIDE_AS_CEILING
                                                       : BK_WIDE_AS_ROUNDED);
}

/* Readies the kinds that a native's last argument may name: to be grazed, or else for their time
 * to be scaled. */
static void prepare_kinds(bk_coder *f, const bk_builder *arguments, bool grazes) {
    uint32_t last = arguments->count - 1;
    for (uint32_t i = 0; i < f->c->kind_count; i++) {
        const bk_kind *kind = f->c->kinds[i];
        if (kind->realm != BK_REALM_BULLET || kind->abstract ||
            (!arguments->computed[last] &&
             !bk_in_range((uint32_t)arguments->words[last], BK_RANGE_FIRST(kind->bullets))))
            continue;
        if (grazes)
            bk_need_columns(f, kind, BK_BULLET_GRAZED);
        else
            bk_need_extras(f, kind, 0, BK_EXTRAS_TIMED);
    }
}

bk_value bk_native_fn_call(bk_coder *f, const bk_node *node, bk_entity *function) {
    int native = 0;
    while (native < BK_NATIVE_COUNT && strcmp(bk_native_names[native], function->name) != 0)
        native++;
    bk_parameters parameters = bk_parameters_of(f, function, NULL);
    if (native == BK_NATIVE_COUNT || function->type->words != bk_native_words[native][0] ||
        function->result->words != bk_native_words[native][1]) {
        BK_ERROR(f, BK_E_UNKNOWN_NAME, function->node, NULL,
                 "the runtime has no such native function");
        return bk_no_value();
    }
    bool rounds =
        native == BK_NATIVE_floor || native == BK_NATIVE_ceil || native == BK_NATIVE_round;
    if (rounds && node->list.count == 1 && !node->list.items[0]->name &&
        bk_is_standard(f->c, function->node))
        return round_to_int(f, node->list.items[0]->a, (bk_native)native);
    bk_builder builder = bk_begin_building(f, function->type->words);
    bk_build_arguments(f, node, parameters, &builder, 0);
    if (native >= BK_FIRST_MESH_NATIVE) {
        if (f->mode != BK_MODE_TYPES_ONLY) {
            f->c->header.features |= BK_FEATURE_MESH;
            if (!f->c->large_calls[native].line) f->c->large_calls[native] = node->at;
        }
    } else if (native >= BK_FIRST_BULLET_NATIVE) {
        bk_permit(f, node, native == BK_NATIVE_hits ? BK_MAY_READ : BK_MAY_CHANGE_RULES,
                  BK_FORMAT(f, "call `%s`", function->name));
    }
    if (native == BK_NATIVE_grazes || native == BK_NATIVE_time_scale)
        prepare_kinds(f, &builder, native == BK_NATIVE_grazes);
    return bk_built_native(f, &builder, (bk_native)native, function->result);
}
