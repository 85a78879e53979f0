#include "check/model/input_classes.h"

#include "runtime/fixed.h"

enum { MOST_CLASSES = 256 };

typedef struct classifier {
    bk_region *region;
    const bk_code_facts *code;
    uint32_t operand; /* of the input */
    bk_kinds owners;
    int32_t low, high;
    bk_numbers values;
} classifier;

static void add_value(classifier *c, int64_t value) {
    if (value >= c->low && value <= c->high)
        bk_include_number(c->region, &c->values, (uint32_t)value);
}

static bool covers_input(const classifier *c, bk_words words, bk_kinds kinds) {
    return BK_SPACE_OF(words.operand) == BK_SPACE_OF(c->operand) &&
           BK_OFFSET_OF(c->operand) - BK_OFFSET_OF(words.operand) < words.count &&
           (bk_kinds_overlap(kinds, c->owners) || BK_SPACE_OF(c->operand) == BK_SPACE_GLOBAL);
}

static bool reads_input(const classifier *c, uint32_t pc) {
    const bk_code_facts *code = c->code;
    if (bk_op_at(code, pc) == BK_OP_LOAD)
        return covers_input(c, bk_loaded_at(code, pc), code->accesses[pc].kinds);
    for (int i = 0; i < 3; i++)
        if (covers_input(c, code->operands[pc].read[i], bk_kinds_at(code, pc))) return true;
    return false;
}

/* False if the instruction does more with the input than compare it with a constant. */
static bool split_at_test(classifier *c, uint32_t pc) {
    const bk_instruction *in = &c->code->at[pc];
    uint32_t other = in->a == c->operand ? in->b : in->a;
    if (!bk_is_test(BK_OPCODE_OF(in)) || BK_SPACE_OF(other) != BK_SPACE_CONST) return false;
    for (int offset = -1; offset <= 1; offset++)
        add_value(c, (int64_t)c->code->constants[BK_OFFSET_OF(other)] + offset);
    return c->values.count <= MOST_CLASSES;
}

bk_numbers *bk_find_input_classes(bk_region *region, const bk_code_facts *code,
                                  const bk_host_model *host, const bk_slice *slice,
                                  const bool *reachable) {
    bk_numbers *classes = bk_take(region, code->symbol_count, sizeof *classes);
    for (uint32_t i = 0; i < host->inputs.count; i++) {
        bk_id id = host->inputs.items[i];
        const bk_type *type = code->program->symbol_types[id];
        bool is_int = type->kind == BK_TYPE_INT, only_tested = is_int || type->kind == BK_TYPE_NUM;
        classifier c = {.region = region,
                        .code = code,
                        .operand = code->symbols[id].value,
                        .owners = bk_owners_of(code, id),
                        .low = is_int ? type->low : INT32_MIN,
                        .high = is_int ? type->high : INT32_MAX};
        add_value(&c, bk_clamp(0, c.low, c.high));
        for (uint32_t pc = 0; pc < code->count && only_tested; pc++)
            if (slice->needed[pc] && (!reachable || reachable[pc]) && reads_input(&c, pc))
                only_tested = split_at_test(&c, pc);
        if (only_tested) classes[id] = c.values;
    }
    return classes;
}
