#include "playback/files/c_native.h"

#include "bytecode/flow.h"
#include "bytecode/names.h"
#include "runtime/meanings.h"

#include <stdlib.h>
#include <string.h>

/* Each meaning as text, to see whether it comes down to BK_PERFORM. */
#define QUOTE(...) #__VA_ARGS__
#define EXPAND_AND_QUOTE(...) QUOTE(__VA_ARGS__)
#define MEANING_TEXT(name, role_a, role_b, role_c, flags)                                          \
    EXPAND_AND_QUOTE(BK_DO_##name(a, b, c, n)),
#define BK_DO_TRAP BK_DO_FUNCTION
static const char *const meanings[] = {BK_OPCODES(MEANING_TEXT) BK_FUSED_OPCODES(MEANING_TEXT)};

/* What is known of a place in the optimised code. */
typedef struct place_facts {
    uint32_t head; /* the pc of its function */
    uint32_t pc;   /* a pc whose entry it is, or 0 */
    bool labelled;
} place_facts;

typedef struct writer {
    bk_buffer *out;
    const char *prefix;
    const bk_instruction *listing;
    const bk_optimised *code;
    const uint32_t *entries;
    uint32_t pc_count, count, constants_offset;
    place_facts *places;
    bool *has_relay; /* by the pc of a function's head */
} writer;

static bool is_head(const writer *w, uint32_t pc) {
    return pc + 1 < w->pc_count && BK_OPCODE_OF(&w->listing[pc]) == BK_OP_FUNCTION;
}

static bool jumps(const bk_instruction *in) {
    bk_operand_role role = (bk_operand_role)bk_operand_roles[BK_OPCODE_OF(in)][2];
    return (role == BK_ROLE_AHEAD || role == BK_ROLE_PC) && BK_OPCODE_OF(in) != BK_OP_BRANCH;
}

/* A function's code runs from the entry of its first pc to where another's starts. */
static void survey(const writer *w) {
    for (uint32_t pc = 1; pc < w->pc_count; pc++) {
        place_facts *place = &w->places[w->entries[pc]];
        place->labelled = true;
        if (is_head(w, pc - 1)) place->pc = pc;
    }
    for (uint32_t i = 1; i < w->count; i++)
        w->places[i].head = w->places[i].pc ? w->places[i].pc - 1 : w->places[i - 1].head;
    for (uint32_t i = 1; i < w->count; i++)
        if (jumps(&w->code[i].fields)) w->places[w->code[i].fields.c].labelled = true;
}

static void add_operand(const writer *w, uint32_t operand) {
    static const char *const spaces[] = {"frame",     "self",      "global",
                                         "constants", "look_self", "look_global"};
    bk_buffer_print(w->out, "%s[%u]", spaces[BK_SPACE_OF(operand)], BK_OFFSET_OF(operand));
}

static void add_field(const writer *w, uint32_t place, int field) {
    const bk_instruction *in = &w->code[place].fields;
    uint32_t value = field == 0 ? in->a : field == 1 ? in->b : in->c;
    if (bk_names_operand(in, field))
        add_operand(w, value);
    else if (field == 2 && BK_OPCODE_OF(in) == BK_OP_CALL)
        bk_buffer_print(w->out, "BK_CALLEE(%s_%u, %u)", w->prefix, value, value + 1);
    else if (field < 2 || !jumps(in))
        bk_buffer_print(w->out, "%uU", value);
    else if (w->places[value].head == w->places[place].head)
        bk_buffer_print(w->out, "goto at_%u", value);
    else
        bk_buffer_print(w->out, "BK_BECOME(%uU)", w->places[value].pc);
}

static void add_fields(const writer *w, const bk_instruction *in) {
    bk_buffer_print(w->out, "BK_FIELDS(0x%XU, 0x%XU, 0x%XU", in->op, in->b, in->c);
    for (int field = 0; field < 2; field++) {
        bk_buffer_add(w->out, bk_names_operand(in, field) ? ", &" : ", NULL");
        if (bk_names_operand(in, field)) add_operand(w, field ? in->b : in->a);
    }
    bk_buffer_add(w->out, ") ");
}

/* Whether an instruction can run while the machine does not know whose turn it is. */
static bool needs_no_turn(const writer *w, uint32_t place) {
    const bk_instruction *in = &w->code[place].fields;
    switch ((uint32_t)BK_OPCODE_OF(in)) {
    case BK_OP_WAIT:
    case BK_OP_NOW: return true;
    case BK_OP_BATCH: return false;
    case BK_OP_NATIVE: return BK_N_OF(in) < BK_FIRST_BULLET_NATIVE;
    case BK_OP_LOOP: return w->places[in->c].head == w->places[place].head;
    default: return !bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_CANCELS);
    }
}

static void add_instruction(const writer *w, uint32_t place, bool in_relay) {
    const bk_instruction *in = &w->code[place].fields;
    bk_opcode op = BK_OPCODE_OF(in);
    if (w->places[place].labelled) bk_buffer_print(w->out, "at_%u:\n", place);
    if (in_relay && !needs_no_turn(w, place)) bk_buffer_add(w->out, "    BK_OWN_TURN();\n");
    bk_buffer_print(w->out, "    BK_AT(%u, ", w->code[place].pc);
    if (strstr(meanings[op], "BK_PERFORM(")) add_fields(w, in);
    if ((uint32_t)op == BK_OP_INVOKE_LEAF)
        bk_buffer_print(w->out, "BK_LEAF(%s_%u) ", w->prefix, in->c);
    if ((uint32_t)op == BK_OP_METHOD_LEAF) bk_buffer_print(w->out, "BK_LEAF(%s_run) ", w->prefix);
    bk_buffer_print(w->out, "BK_DO_%s(", bk_opcode_names[op]);
    for (int field = 0; field < 3; field++) {
        add_field(w, place, field);
        bk_buffer_add(w->out, ", ");
    }
    if (op == BK_OP_NATIVE && (BK_N_OF(in) == BK_NATIVE_hits || BK_N_OF(in) == BK_NATIVE_absorb))
        bk_buffer_print(w->out, "%s_%s))\n", w->prefix, bk_native_names[BK_N_OF(in)]);
    else if (op == BK_OP_NATIVE)
        bk_buffer_print(w->out, "bk_native_%s))\n", bk_native_names[BK_N_OF(in)]);
    else
        bk_buffer_print(w->out, "%uU))\n", BK_N_OF(in));
}

/* One bit for each space that the code of a function names. */
static uint32_t spaces_of(const writer *w, uint32_t first, uint32_t end) {
    uint32_t spaces = 0;
    for (const bk_optimised *at = w->code + first; at < w->code + end; at++) {
        const uint32_t fields[3] = {at->fields.a, at->fields.b, at->fields.c};
        for (int i = 0; i < 3; i++)
            if (bk_names_operand(&at->fields, i)) spaces |= 1U << BK_SPACE_OF(fields[i]);
    }
    return spaces;
}

/* The next pc after `pc` that is an entry of the function at `head`, or 0. */
static uint32_t next_entry(const writer *w, uint32_t head, uint32_t pc) {
    while (++pc < w->pc_count && (pc == head + 1 || !is_head(w, pc - 1)))
        if (w->entries[pc]) return pc;
    return 0;
}

/* The place after the last of the function at `head`. */
static uint32_t end_of(const writer *w, uint32_t head) {
    uint32_t end = w->entries[head + 1] + 1;
    while (end < w->count && w->places[end].head == head) end++;
    return end;
}

/* The spaces that BK_BEGIN leaves out. */
static void add_spaces(const writer *w, uint32_t head) {
    uint32_t spaces = spaces_of(w, w->entries[head + 1], end_of(w, head));
    if (spaces & 1U << BK_SPACE_CONST)
        bk_buffer_print(w->out,
                        "    const int32_t *const constants = (const int32_t *)%s_words + %u;\n"
                        "    (void)constants;\n",
                        w->prefix, w->constants_offset);
    if (spaces >= 1U << BK_SPACE_LOOK_SELF) bk_buffer_add(w->out, "    BK_FIND_LOOKS();\n");
}

static void add_function(const writer *w, uint32_t head) {
    const uint32_t first = w->entries[head + 1], end = end_of(w, head);
    bk_buffer_print(w->out, "\nBK_FUNCTION(%s_%u) {\n    BK_BEGIN();\n", w->prefix, head);
    add_spaces(w, head);
    bk_buffer_add(w->out, "    switch (pc) {\n");
    for (uint32_t pc = head + 1; (pc = next_entry(w, head, pc));)
        bk_buffer_print(w->out, "    case %u: goto at_%u;\n", pc, w->entries[pc]);
    bk_buffer_print(w->out, "    default: goto at_%u;\n    }\n", first);
    for (uint32_t place = first; place < end; place++) add_instruction(w, place, false);
    bk_buffer_add(w->out, "    BK_END();\n}\n");
}

/* ---- Relays: see runtime/relay.h ---- */

/* The acts that have a batch program for a wait. */
static void choose_relays(const writer *w, const bk_image *image) {
    const bk_instruction *batches = bk_section_of(image, BK_SECTION_BATCHES);
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_BATCHES); i += batches[i].b + 1)
        if (batches[i].a && !batches[i].c)
            w->has_relay[w->places[w->entries[batches[i].a]].head] = true;
}

static bool follows_wait(const writer *w, uint32_t pc) {
    return BK_OPCODE_OF(&w->listing[pc - 1]) == BK_OP_WAIT;
}

/* It resumes only after a WAIT, but names every entry so that each label is used. */
static void add_relay(const writer *w, uint32_t head) {
    const uint32_t first = w->entries[head + 1], end = end_of(w, head);
    bk_buffer_print(w->out, "\nBK_RELAY(%s_relay_%u) {\n    BK_BEGIN_RELAY();\n", w->prefix, head);
    add_spaces(w, head);
    bk_buffer_add(w->out, "    BK_RESUME_NEXT();\n");
    for (uint32_t pc = head; (pc = next_entry(w, head, pc));) {
        if (follows_wait(w, pc))
            bk_buffer_print(w->out, "    if (pc == %u) goto at_%u;\n", pc, w->entries[pc]);
        else
            bk_buffer_print(w->out, "    if (0) goto at_%u;\n", w->entries[pc]);
    }
    bk_buffer_add(w->out, "    goto relay_over;\n");
    for (uint32_t place = first; place < end; place++) add_instruction(w, place, true);
    bk_buffer_add(w->out, "    BK_END_RELAY();\n}\n");
}

/* PREFIX_relay is the bk_relay_runner, or NULL. */
static void add_relays(const writer *w) {
    uint32_t count = 0;
    for (uint32_t head = 0; head < w->pc_count; head++) {
        if (w->has_relay[head]) add_relay(w, head);
        count += w->has_relay[head];
    }
    if (!count) {
        bk_buffer_print(w->out, "\n#define %s_relay NULL\n", w->prefix);
        return;
    }
    bk_buffer_print(w->out, "\nBK_RELAY(%s_relay) {\n    switch (pc) {\n", w->prefix);
    for (uint32_t head = 0; head < w->pc_count; head++) {
        for (uint32_t pc = head; w->has_relay[head] && (pc = next_entry(w, head, pc));)
            if (follows_wait(w, pc))
                bk_buffer_print(w->out, "    case %u: return %s_relay_%u(m, pc, shared);\n", pc,
                                w->prefix, head);
    }
    bk_buffer_add(w->out, "    default: return (void)m, (void)shared, BK_WAITS;\n    }\n}\n");
}

/* ---- The whole ---- */

/* PREFIX_run runs the function to which a pc belongs, by way of two tables. */
static void add_finder(const writer *w) {
    uint32_t functions = 0;
    bk_buffer_print(w->out, "\nstatic bk_code_runner *const %s_functions[] = {bk_run_nothing",
                    w->prefix);
    for (uint32_t head = 0; head < w->pc_count; head++)
        if (is_head(w, head))
            bk_buffer_print(w->out, ",%s%s_%u", functions++ % 4 ? " " : "\n    ", w->prefix, head);
    bk_buffer_print(w->out, "};\n\nstatic const uint%d_t %s_owners[%u] = {0",
                    functions <= UINT8_MAX    ? 8
                    : functions <= UINT16_MAX ? 16
                                              : 32,
                    w->prefix, w->pc_count);
    for (uint32_t pc = 1, owner = 0; pc < w->pc_count; pc++) {
        owner += is_head(w, pc - 1);
        bk_buffer_print(w->out, ",%s%u", pc % 24 ? " " : "\n    ", w->entries[pc] ? owner : 0);
    }
    bk_buffer_print(w->out,
                    "};\n\nBK_FUNCTION(%s_run) {\n"
                    "    return %s_functions[%s_owners[pc]](m, pc, frame, self);\n}\n",
                    w->prefix, w->prefix, w->prefix);
}

static void add_all(const writer *w) {
    for (uint32_t head = 0; head < w->pc_count; head++)
        if (is_head(w, head)) bk_buffer_print(w->out, "BK_FUNCTION(%s_%u);\n", w->prefix, head);
    add_finder(w);
    for (uint32_t head = 0; head < w->pc_count; head++)
        if (is_head(w, head)) add_function(w, head);
    add_relays(w);
}

void bk_add_native_code(bk_buffer *source, const bk_image *image, const char *prefix,
                        const bk_image *header) {
    /* The last instruction is only there for the verifier. */
    writer w = {.out = source,
                .prefix = prefix,
                .listing = bk_section_of(image, BK_SECTION_CODE),
                .code = bk_section_of(image, BK_SECTION_OPTIMISED),
                .entries = bk_section_of(image, BK_SECTION_ENTRIES),
                .pc_count = bk_count_of(image, BK_SECTION_CODE),
                .count = bk_count_of(image, BK_SECTION_OPTIMISED) - 1,
                .constants_offset = header->sections[BK_SECTION_CONSTANTS].offset};
    w.places = calloc(w.count, sizeof *w.places);
    w.has_relay = calloc(w.pc_count, sizeof *w.has_relay);
    source->failed |= !w.places || !w.has_relay;
    if (w.places && w.has_relay) {
        survey(&w);
        choose_relays(&w, image);
        add_all(&w);
    }
    free(w.places);
    free(w.has_relay);
}
