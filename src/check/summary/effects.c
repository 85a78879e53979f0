/* What a stretch of code can do, for code that a move does not run as often as a game would. */
#include "check/summary/internal.h"

typedef struct effect_walk {
    const bk_summarizer *s;
    bk_region *region;
    bool *marks;
    bool *seen; /* by function and standpoint */
    bk_effects *effects;
} effect_walk;

/* Whose frame and variables the code in hand names. */
typedef enum standpoint { OWN_FRAME, CALLEE, OTHER_ACTOR, BULLET } standpoint;

static void walk_code(effect_walk *walk, uint32_t first, uint32_t end, standpoint from);

static void walk_function(effect_walk *walk, uint32_t pc, standpoint from) {
    const bk_code_facts *code = walk->s->code;
    bool *seen = &walk->seen[code->function_of[pc] * (BULLET + 1) + from];
    if (*seen) return;
    *seen = true;
    walk_code(walk, bk_function_of(code, pc)->pc + 1, bk_function_of(code, pc)->end_pc, from);
}

static bool is_bullets_actor(const bk_code_facts *code, bk_kinds kinds) {
    return bk_realm_at(code, kinds.first) == BK_REALM_BULLET &&
           bk_realm_at(code, kinds.first + kinds.count - 1) == BK_REALM_BULLET;
}

const bool *bk_find_messages_for_bullets(bk_region *region, const bk_code_facts *code) {
    bool *found = bk_take(region, code->symbol_count, sizeof *found);
    for (bk_id id = 1; id < code->symbol_count; id++) {
        found[id] = code->symbols[id].kind == BK_MESSAGE;
        for (uint32_t type = 0; found[id] && type < code->type_count; type++)
            found[id] = !bk_method_in(code, type, code->symbols[id].value);
    }
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == BK_OP_AWAIT && !is_bullets_actor(code, bk_kinds_at(code, pc)))
            found[code->at[pc].c] = false;
    return found;
}

bool bk_sends_to_each_bullet(const bk_summarizer *s, uint32_t pc) {
    const bk_code_facts *code = s->code;
    return bk_op_at(code, pc) == BK_OP_NEXT && pc + 3 < code->count &&
           bk_is_test(bk_op_at(code, pc + 1)) && bk_op_at(code, pc + 2) == BK_OP_SEND &&
           s->for_bullets[code->at[pc + 2].c] && bk_op_at(code, pc + 3) == BK_OP_LOOP &&
           code->at[pc + 3].c == pc;
}

static void add_write(effect_walk *walk, uint32_t pc, standpoint from) {
    const bk_code_facts *code = walk->s->code;
    bk_effects *effects = walk->effects;
    bk_words written = bk_written_at(code, pc);
    const bk_instruction *in = &code->at[pc];
    if (BK_OPCODE_OF(in) == BK_OP_CALL)
        written = (bk_words){BK_OPERAND(BK_SPACE_FRAME, in->a + 1), code->at[in->c].b};
    bk_space space = BK_SPACE_OF(written.operand);
    if (!written.count || (space == BK_SPACE_FRAME && from != OWN_FRAME)) return;
    if (BK_OPCODE_OF(in) == BK_OP_STORE && code->accesses[pc].through_handle) {
        effects->reaches_out |= !is_bullets_actor(code, code->accesses[pc].kinds);
        return;
    }
    if (space == BK_SPACE_SELF && from >= OTHER_ACTOR) {
        effects->reaches_out |= from == OTHER_ACTOR;
        return;
    }
    effects->writes_own_actor |= space == BK_SPACE_SELF;
    effects->writes_globals |= space == BK_SPACE_GLOBAL;
    BK_APPEND(walk->region, effects->written) = written;
}

static void add_control(effect_walk *walk, uint32_t pc, standpoint from) {
    const bk_code_facts *code = walk->s->code;
    const bk_instruction *in = &code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bk_effects *effects = walk->effects;
    standpoint of_callee = from == OWN_FRAME ? CALLEE : from;
    switch (op) {
    case BK_OP_LOOP:
        if (code->function_of[in->c] == code->function_of[pc]) break;
        effects->waits |= from != BULLET; /* a `become` */
        walk_function(walk, in->c, of_callee);
        break;
    case BK_OP_CALL: walk_function(walk, in->c, of_callee); break;
    case BK_OP_INVOKE:
        walk_function(walk, in->c,
                      is_bullets_actor(code, bk_kinds_at(code, in->c)) ? BULLET : OTHER_ACTOR);
        break;
    case BK_OP_FIRE_ACT: walk_function(walk, in->c, BULLET); break;
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP:
    case BK_OP_CANCEL:
        effects->waits |= from != BULLET;
        effects->reaches_out |= from == OTHER_ACTOR;
        if (op == BK_OP_START || op == BK_OP_START_NEXT) walk_function(walk, in->c, of_callee);
        break;
    case BK_OP_NATIVE: effects->visits_bullets |= bk_steps_through_bullets(in); break;
    case BK_OP_SEND: effects->reaches_out |= !walk->s->for_bullets[in->c]; break;
    case BK_OP_EMIT: effects->emits = true; break;
    case BK_OP_FAULT: effects->reaches_out |= in->a == BK_FAULT_ASSUMPTION; break;
    case BK_OP_FOR:
    case BK_OP_CHECK:
    case BK_OP_FIELD:
    case BK_OP_INDEX:
    case BK_OP_STORE:
    case BK_OP_RETURN:
    case BK_OP_END:
    case BK_OP_UNWIND:
    case BK_OP_FILTER:
    case BK_OP_FILTERED:
    case BK_OP_FIRE:
    case BK_OP_SHOOT: break;
    default:
        if (bk_opcode_is(op, BK_OPCODE_WAITS | BK_OPCODE_SETS_UP_WAIT))
            effects->waits |= from != BULLET;
        else
            effects->reaches_out |= !bk_opcode_is(op, BK_OPCODE_PURE);
    }
}

static void walk_code(effect_walk *walk, uint32_t first, uint32_t end, standpoint from) {
    const bk_model *model = walk->s->model;
    for (uint32_t pc = first; pc < end; pc++) {
        if (walk->marks) walk->marks[pc] = true;
        if (!model->slice->needed[pc]) continue;
        walk->effects->reads_input |= from != BULLET && model->traps[pc] & BK_TRAP_INPUT;
        add_write(walk, pc, from);
        add_control(walk, pc, from);
    }
}

void bk_add_effects(const bk_summarizer *s, bk_region *region, uint32_t first, uint32_t end,
                    bool *marks, bk_effects *effects) {
    bk_region *scratch = bk_subregion(region);
    effect_walk walk = {s, region, NULL, NULL, effects};
    walk.marks = marks;
    BK_TAKE(scratch, walk.seen, (size_t)s->code->program->function_count * (BULLET + 1));
    walk_code(&walk, first, end, OWN_FRAME);
    bk_region_close(scratch);
}
