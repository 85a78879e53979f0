#include "compiler/link_bullets.h"

#include "bytecode/flow.h"
#include "runtime/columns.h"
#include "runtime/grid.h"
#include "runtime/natives.h"

bool bk_has_modest_field(const bk_image *header) {
    const int32_t most = BK_MODEST_FIELD;
    return header->margin >= 0 && header->margin < most && header->field_width < most &&
           header->field_height < most;
}

static bool needs_extras(const bk_extras *extras) {
    return extras->wanted || extras->flags & ~(uint32_t)BK_EXTRAS_OUTLIVES_PARENT ||
           extras->shape != BK_SHAPE_CAPSULE || extras->initial[BK_EXTRA_COLOR] ||
           extras->initial[BK_EXTRA_BOUNCES] != BK_FOREVER;
}

/* Returns the size of the kind's pool. */
static uint32_t lay_out_extras(bk_compiler *c, bk_bullet_tables *tables, const bk_kind *kind,
                               bk_bullet_type *type) {
    const uint32_t settled = BK_EXTRA_BIT(BK_EXTRA_PARENT) | BK_EXTRA_BIT(BK_EXTRA_TARGET) |
                             BK_EXTRA_BIT(BK_EXTRA_PREVIOUS);
    bk_extras extras = kind->extras;
    if (c->notes_origins)
        extras.wanted |= BK_EXTRA_BIT(BK_EXTRA_ORIGIN) | BK_EXTRA_BIT(BK_EXTRA_ID);
    if (!needs_extras(&extras)) return bk_own_pool_words(type);
    extras.kind = BK_RANGE_FIRST(kind->bullets);
    extras.id_shift = bk_id_shift(c->bullet_count);
    if (extras.wanted & BK_EXTRA_BIT(BK_EXTRA_LIFE)) type->life = 0;
    if (!bk_lay_out_extras(type, &extras)) return UINT32_MAX;
    if (extras.wanted & settled || extras.flags & BK_EXTRAS_TIMED)
        c->header.features |= BK_FEATURE_SETTLES;
    bool only_for_hosts = !(extras.wanted & ~BK_EXTRA_BIT(BK_EXTRA_VARIABLES)) && !extras.flags;
    if (type->flags & BK_BULLET_PLAIN)
        type->flags ^= BK_BULLET_PLAIN | (only_for_hosts ? BK_BULLET_NEARLY_PLAIN : 0U);
    size_t bytes =
        (c->bullet_count - extras.kind) * sizeof *type + tables->extras_count * sizeof extras;
    type->extras = (int32_t)(bytes / sizeof(int32_t));
    BK_PUSH(c->sources, tables->extras, tables->extras_count) = extras;
    return extras.end;
}

/* Whether the query at `pc` may be asked again before its act has waited. A loop over what it finds
 * goes back to the query itself, and that does not count. */
static bool repeats_in_a_turn(const bk_instruction *code, const bk_function *function,
                              uint32_t pc) {
    const uint32_t start = pc - (BK_N_OF(&code[pc]) == BK_NATIVE_next_touching);
    uint32_t last_wait = pc;
    while (last_wait > function->pc &&
           !bk_opcode_is(BK_OPCODE_OF(&code[last_wait]), BK_OPCODE_WAITS))
        last_wait--;
    for (uint32_t later = pc; later < function->end_pc; later++) {
        const bk_instruction *in = &code[later];
        if (bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_WAITS)) break;
        if (bk_operand_roles[BK_OPCODE_OF(in)][2] == BK_ROLE_PC && in->c > last_wait &&
            in->c <= start)
            return true;
    }
    return false;
}

/* Whether the script may ask which bullets touch something many times in one frame. */
static bool asks_often(const bk_program *program, const bk_instruction *code,
                       const bk_actor_type *actors) {
    for (uint32_t i = 0; i < program->function_count; i++) {
        const bk_function *function = &program->functions[i];
        bool in_crowd = function->actor_type >= 0 && actors[function->actor_type].capacity > 1;
        for (uint32_t pc = function->pc; pc < function->end_pc; pc++) {
            uint32_t native = BK_OPCODE_OF(&code[pc]) == BK_OP_NATIVE ? BK_N_OF(&code[pc]) : 0;
            if (native != BK_NATIVE_hits && native != BK_NATIVE_absorb &&
                native != BK_NATIVE_grazes && native != BK_NATIVE_next_touching)
                continue;
            if (!function->is_act || in_crowd || repeats_in_a_turn(code, function, pc)) return true;
        }
    }
    return false;
}

bk_bullet_tables bk_lay_out_bullets(bk_compiler *c, const bk_instruction *code,
                                    const bk_actor_type *actors) {
    bk_bullet_tables tables = {0};
    const bool wants_grids = asks_often(c->program, code, actors);
    tables.types = bk_allocate(c->sources, c->bullet_count * sizeof *tables.types);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        const bk_kind *kind = c->kinds[i];
        if (kind->realm != BK_REALM_BULLET || kind->abstract) continue;
        bk_bullet_type *type = &tables.types[BK_RANGE_FIRST(kind->bullets)];
        *type = kind->bullet;
        type->symbol = kind->symbol;
        type->capacity = (uint32_t)kind->capacity;
        type->actor_type = i;
        type->offset = (uint32_t)tables.pool_words;
        if (bk_is_plain(type) && bk_has_modest_field(&c->header)) type->flags |= BK_BULLET_PLAIN;
        if (wants_grids && type->capacity >= BK_GRIDDED_ROWS) type->flags |= BK_BULLET_GRIDDED;
        tables.pool_words += lay_out_extras(c, &tables, kind, type);
    }
    c->header.bullet_words = (uint32_t)tables.pool_words;
    return tables;
}
