/* The tables of a stripped image. Ids stay as they are, so a symbol that goes leaves a blank,
 * unless it is among the last. */
#include "compiler/optimise/strip.h"
#include "runtime/machine.h"

#include <string.h>

/* The new constants. A value of the script can be the offset of a text, a table or an array, and
 * nothing tells it from a number. So a run of constants whose offset is any value in use is pinned
 * where it is. What only instructions name is then packed into the gaps. */
typedef struct packer {
    const bk_optimiser *o;
    uint32_t old_count;
    uint32_t *run_lengths; /* by old offset: of the run that a value could point to there, or 0 */
    bool *is_text, *pinned;
    uint32_t *moved_to, *moved_count; /* by old offset */
    int32_t *words;
    uint32_t next, count;
    char *strings;
    uint32_t string_size;
} packer;

typedef void instruction_visitor(packer *p, bk_instruction *in);

static void visit_code(bk_stripper *s, packer *p, instruction_visitor *visit) {
    for (uint32_t i = 0; i < s->o->optimised_count; i++) visit(p, &s->o->optimised[i].fields);
    for (uint32_t i = 0; i < s->listing_count; i++) visit(p, &s->listing[i]);
}

static uint32_t keep_string(packer *p, uint32_t offset) {
    const char *text = bk_string(p->o->image, offset);
    uint32_t kept = *text ? p->string_size : 0;
    for (size_t i = 0, size = kept ? strlen(text) + 1 : 0; i < size; i++)
        BK_PUSH(p->o->memory, p->strings, p->string_size) = text[i];
    return kept;
}

static void copy_run(packer *p, uint32_t to, uint32_t from, uint32_t count) {
    memcpy(p->words + to, p->o->constants + from, count * sizeof *p->words);
    if (p->is_text[from] && count > BK_REF_CONTENT)
        p->words[to + BK_REF_CONTENT] =
            (int32_t)keep_string(p, (uint32_t)p->words[to + BK_REF_CONTENT]);
    if (to + count > p->count) p->count = to + count;
}

static void pin(packer *p, uint32_t value) {
    if (value >= p->old_count || !p->run_lengths[value] || p->pinned[value]) return;
    uint32_t count = p->run_lengths[value];
    memset(p->pinned + value, true, count);
    copy_run(p, value, value, count);
    for (uint32_t i = 0; i < count && !p->is_text[value]; i++)
        pin(p, (uint32_t)p->o->constants[value + i]);
}

static void pin_values(packer *p, bk_instruction *in) {
    bk_operands operands = bk_operands_of(in);
    for (int field = 0; field < 3; field++) {
        bk_words words = operands.read[field];
        for (uint32_t i = 0; i < words.count && bk_is_in(words.operand, BK_SPACE_CONST); i++)
            pin(p, (uint32_t)p->o->constants[BK_OFFSET_OF(words.operand) + i]);
    }
    if ((uint32_t)BK_OPCODE_OF(in) == BK_OP_MOVE_K) pin(p, in->b);
}

static uint32_t pack(packer *p, uint32_t from, uint32_t count) {
    if (!count) return 0;
    if (p->pinned[from] && p->pinned[from + count - 1]) return from;
    if (p->moved_count[from] >= count) return p->moved_to[from];
    for (uint32_t i = 0; i < count; i++) {
        if (p->next + i >= p->old_count || !p->pinned[p->next + i]) continue;
        p->next += i + 1;
        i = UINT32_MAX;
    }
    copy_run(p, p->next, from, count);
    p->moved_count[from] = count;
    p->moved_to[from] = p->next;
    p->next += count;
    return p->moved_to[from];
}

static bool has_text(const bk_instruction *in) {
    return BK_OPCODE_OF(in) == BK_OP_POLL ||
           (BK_OPCODE_OF(in) == BK_OP_FAULT &&
            (in->a == BK_FAULT_ASSERT || in->a == BK_FAULT_INVARIANT));
}

static void pack_operands(packer *p, bk_instruction *in) {
    bk_operands operands = bk_operands_of(in);
    uint32_t *fields[3] = {&in->a, &in->b, &in->c};
    for (int i = 0; i < 3; i++)
        if (bk_names_operand(in, i) && bk_is_in(*fields[i], BK_SPACE_CONST))
            *fields[i] = BK_OPERAND(BK_SPACE_CONST,
                                    pack(p, BK_OFFSET_OF(*fields[i]), operands.read[i].count));
    if (has_text(in)) in->b = pack(p, in->b, BK_REF_CONTENT + 1);
}

static void measure_instruction(packer *p, bk_instruction *in) {
    bk_operands operands = bk_operands_of(in);
    p->count += BK_REF_CONTENT + 1;
    for (int i = 0; i < 3; i++)
        if (bk_is_in(operands.read[i].operand, BK_SPACE_CONST)) p->count += operands.read[i].count;
}

/* An array is only pointed to by code that goes on to LOAD_CONST. */
static void find_runs(packer *p) {
    const bk_program *program = p->o->program;
    bool indexes = false;
    for (uint32_t i = 0; i < p->o->optimised_count; i++)
        indexes |= BK_OPCODE_OF(&p->o->optimised[i].fields) == BK_OP_LOAD_CONST;
    for (uint32_t i = 0; i < program->text_count; i++) p->is_text[program->texts[i]] = true;
    for (uint32_t i = 0; i < program->table_count; i++) p->run_lengths[program->tables[i]] = 1;
    for (uint32_t i = 0; i < program->constant_run_count; i++) {
        uint32_t start = program->constant_runs[i];
        uint32_t end =
            i + 1 < program->constant_run_count ? program->constant_runs[i + 1] : p->old_count;
        if (indexes || p->is_text[start] || p->run_lengths[start])
            p->run_lengths[start] = end - start;
    }
    p->run_lengths[0] = BK_REF_CONTENT + 1;
}

/* Whether the host can give the fight a text, which may then be any that the script has. */
static bool takes_text(const bk_stripper *s) {
    const bk_symbol *symbols = s->parts[BK_SECTION_SYMBOLS].items;
    const bk_word_shape *shapes = s->parts[BK_SECTION_SHAPES].items;
    for (bk_id id = 1; id < s->parts[BK_SECTION_SYMBOLS].count; id++) {
        const bk_symbol *symbol = &symbols[id];
        bool is_given = symbol->kind == BK_EXTERN_FN ||
                        symbol->flags & (BK_IS_INPUT | BK_IS_PARAM | BK_IS_SAVED);
        for (uint32_t i = 0; is_given && i < symbol->period; i++)
            if (shapes[symbol->shape + i].kind == BK_WORD_REF) return true;
    }
    return false;
}

static void strip_constants(bk_stripper *s, packer *p) {
    bk_sources *memory = s->o->memory;
    p->count = p->old_count = s->parts[BK_SECTION_CONSTANTS].count;
    visit_code(s, p, measure_instruction);
    p->words = bk_allocate(memory, ((size_t)p->count + 2 * p->old_count) * sizeof *p->words);
    p->count = 0;
    p->run_lengths = bk_allocate(memory, p->old_count * sizeof(uint32_t));
    p->moved_to = bk_allocate(memory, p->old_count * sizeof(uint32_t));
    p->moved_count = bk_allocate(memory, p->old_count * sizeof(uint32_t));
    p->is_text = bk_allocate(memory, p->old_count);
    p->pinned = bk_allocate(memory, p->old_count);
    find_runs(p);
    pin(p, 0);
    const bk_program *program = s->o->program;
    uint32_t offered = takes_text(s) ? program->text_count : 0;
    for (uint32_t i = 0; i < offered; i++) pin(p, (uint32_t)program->texts[i]);
    visit_code(s, p, pin_values);
    visit_code(s, p, pack_operands);
    for (bk_actor_type *type = s->types; type < s->types + s->type_count; type++)
        if (type->timer_count) type->timers = pack(p, type->timers, type->timer_count + 1);
    s->parts[BK_SECTION_CONSTANTS] = (bk_section_part){p->words, p->count};
}

/* ---- Symbols ---- */

static void note_name(bool *named, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    if (op == BK_OP_FUNCTION || bk_operand_roles[op][2] == BK_ROLE_ID) named[in->c] = true;
}

static bool owner_is_gone(const bk_stripper *s, const bk_symbol *symbols, bk_id owner) {
    return symbols[owner].kind == BK_ACTOR_KIND && !bk_type_is_kept(s, symbols[owner].value);
}

static bool is_of_rules(const bk_stripper *s, const bk_symbol *symbols, const bk_symbol *symbol) {
    if (owner_is_gone(s, symbols, symbol->owner)) return false;
    switch (symbol->kind) {
    case BK_ACTOR_KIND: return bk_type_is_kept(s, symbol->value);
    case BK_VARIABLE:
        return bk_is_in(symbol->value, BK_SPACE_GLOBAL) || bk_is_in(symbol->value, BK_SPACE_SELF);
    case BK_ACT:
    case BK_BOT:
    case BK_DRAW_COMMAND:
    case BK_PRINT: return false;
    default: return true;
    }
}

static void strip_symbols(bk_stripper *s, packer *p) {
    const bk_symbol *old = s->parts[BK_SECTION_SYMBOLS].items;
    const bk_word_shape *old_shapes = s->parts[BK_SECTION_SHAPES].items;
    uint32_t count = s->parts[BK_SECTION_SYMBOLS].count, shape_count = 0;
    bk_symbol *symbols = bk_own_section(s, BK_SECTION_SYMBOLS);
    bk_word_shape *shapes = NULL;
    uint32_t *shape_ends =
        bk_allocate(s->o->memory, (s->parts[BK_SECTION_SHAPES].count + 1) * sizeof(uint32_t));
    bool *named = bk_allocate(s->o->memory, count);
    for (uint32_t i = 0; i < s->o->optimised_count; i++)
        note_name(named, &s->o->optimised[i].fields);
    for (uint32_t i = 0; i < s->listing_count; i++) note_name(named, &s->listing[i]);
    for (bk_id id = 1; id < count; id++) {
        bk_symbol *symbol = &symbols[id];
        if (!named[id] && !is_of_rules(s, old, symbol)) *symbol = (bk_symbol){0};
        if (owner_is_gone(s, old, symbol->owner)) symbol->owner = 0;
        symbol->name = keep_string(p, symbol->name);
        uint32_t *end = &shape_ends[symbol->shape];
        if (symbol->period && !*end) {
            for (uint32_t i = 0; i < symbol->period; i++)
                BK_PUSH(s->o->memory, shapes, shape_count) = old_shapes[symbol->shape + i];
            *end = shape_count;
        }
        symbol->shape = symbol->period ? *end - symbol->period : 0;
    }
    while (count > 1 && !symbols[count - 1].kind) count--;
    s->parts[BK_SECTION_SYMBOLS].count = count;
    s->parts[BK_SECTION_SHAPES] = (bk_section_part){shapes, shape_count};
}

void bk_strip_tables(bk_stripper *s) {
    static const uint32_t nameless_file = 0;
    packer p = {.o = s->o};
    BK_PUSH(s->o->memory, p.strings, p.string_size) = '\0';
    strip_constants(s, &p);
    strip_symbols(s, &p);
    while (p.string_size % 4) BK_PUSH(s->o->memory, p.strings, p.string_size) = '\0';
    s->parts[BK_SECTION_STRINGS] = (bk_section_part){p.strings, p.string_size / 4};
    s->parts[BK_SECTION_FILES] = (bk_section_part){&nameless_file, 1};
    bk_bullet_type *bullets = bk_own_section(s, BK_SECTION_BULLETS);
    for (uint32_t i = 0; i < s->parts[BK_SECTION_BULLETS].count; i++)
        bullets[i].flags &= ~(uint32_t)BK_BULLET_DRAWN;
}
