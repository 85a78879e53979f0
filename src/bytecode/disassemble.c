#include "bytecode/disassemble.h"

#include "bytecode/flow.h"
#include "bytecode/names.h"
#include "runtime/natives.h"

/* A longer constant is cut short, to keep an instruction on one line. */
enum { MOST_CONSTANT_WORDS = 6 };

typedef struct disassembler {
    bk_buffer *text;
    const bk_image *image;
    const bk_code_names *names;
    uint32_t pc;
} disassembler;

static void add_constant(const disassembler *d, uint32_t offset, uint32_t count) {
    const int32_t *constants = bk_section_of(d->image, BK_SECTION_CONSTANTS);
    bk_buffer_add(d->text, count > 1 ? "#(" : "#");
    for (uint32_t i = 0; i < count && i < MOST_CONSTANT_WORDS; i++)
        bk_buffer_print(d->text, "%s%d", i ? " " : "", constants[offset + i]);
    if (count > MOST_CONSTANT_WORDS) bk_buffer_add(d->text, " ...");
    if (count > 1) bk_buffer_add(d->text, ")");
}

static void add_operand(const disassembler *d, uint32_t operand, uint32_t count) {
    static const char *const spaces[BK_SPACE_COUNT] = {[BK_SPACE_FRAME] = "frame",
                                                       [BK_SPACE_SELF] = "self",
                                                       [BK_SPACE_GLOBAL] = "global",
                                                       [BK_SPACE_LOOK_SELF] = "look_self",
                                                       [BK_SPACE_LOOK_GLOBAL] = "look_global"};
    if (!count)
        bk_buffer_add(d->text, "-");
    else if (BK_SPACE_OF(operand) == BK_SPACE_CONST)
        add_constant(d, BK_OFFSET_OF(operand), count);
    else if (!d->names || !d->names->add_variable(d->names->context, d->text, d->pc, operand))
        bk_buffer_print(d->text, "%s[%u]", spaces[BK_SPACE_OF(operand)], BK_OFFSET_OF(operand));
}

static void add_symbol(const disassembler *d, bk_id id) {
    const bk_symbol *symbols = bk_section_of(d->image, BK_SECTION_SYMBOLS);
    const char *name = bk_string(d->image, symbols[id].name);
    /* A `print` has its format for a name, which could break the line. */
    if (*name && symbols[id].kind != BK_PRINT)
        bk_buffer_add(d->text, name);
    else
        bk_buffer_print(d->text, "symbol[%u]", id);
}

static void add_types(const disassembler *d, uint32_t first, uint32_t count) {
    const bk_actor_type *types = bk_section_of(d->image, BK_SECTION_TYPES);
    add_symbol(d, types[first].symbol);
    if (count < 2) return;
    bk_buffer_add(d->text, "..");
    add_symbol(d, types[first + count - 1].symbol);
}

/* `count` is the field's length in words, if it is an operand. */
static void add_field(const disassembler *d, bk_operand_role role, uint32_t value, uint32_t count) {
    switch (role) {
    case BK_ROLE_I: bk_buffer_add_int(d->text, (int32_t)value); break;
    case BK_ROLE_AHEAD:
    case BK_ROLE_PC: bk_buffer_print(d->text, "@%u", value); break;
    case BK_ROLE_FN:
        if (d->names && d->names->add_function(d->names->context, d->text, value))
            bk_buffer_add(d->text, " ");
        bk_buffer_print(d->text, "@%u", value);
        break;
    case BK_ROLE_ID: add_symbol(d, value); break;
    case BK_ROLE_TYPE: add_types(d, value, 1); break;
    case BK_ROLE_TYPES: add_types(d, BK_RANGE_FIRST(value), BK_RANGE_COUNT(value)); break;
    default: add_operand(d, value, count); break;
    }
}

static void add_n(const disassembler *d, const bk_instruction *in) {
    const bk_bullet_type *bullets = bk_section_of(d->image, BK_SECTION_BULLETS);
    if (BK_OPCODE_OF(in) == BK_OP_NATIVE) {
        bk_buffer_print(d->text, " (%s)", bk_native_names[BK_N_OF(in)]);
    } else if (BK_OPCODE_OF(in) == BK_OP_SHOOT) {
        bk_buffer_add(d->text, " (");
        add_symbol(d, bullets[BK_N_OF(in)].symbol);
        bk_buffer_add(d->text, ")");
    } else if (BK_N_OF(in)) {
        bk_buffer_print(d->text, " (n=%u)", BK_N_OF(in));
    }
}

void bk_disassemble(bk_buffer *text, const bk_image *image, uint32_t pc,
                    const bk_code_names *names) {
    const disassembler d = {text, image, names, pc};
    const bk_instruction *in = (const bk_instruction *)bk_section_of(image, BK_SECTION_CODE) + pc;
    const uint32_t fields[3] = {in->a, in->b, in->c};
    const bk_operands operands = bk_operands_of(in);
    const char *separator = " ";
    bk_buffer_add(text, bk_opcode_names[BK_OPCODE_OF(in)]);
    for (int i = 0; i < 3; i++) {
        bk_operand_role role = (bk_operand_role)bk_operand_roles[BK_OPCODE_OF(in)][i];
        if (role == BK_ROLE_NO) continue;
        uint32_t count = operands.read[i].count;
        if (i == 0 && !count) count = operands.written.count;
        /* These name a place without reading or writing it. */
        if (role == BK_ROLE_TRACKS || BK_OPCODE_OF(in) == BK_OP_ADDRESS) count = 1;
        bk_buffer_add(text, separator);
        add_field(&d, role, fields[i], count);
        separator = ", ";
    }
    add_n(&d, in);
}
