/* The code of a stripped image. Only what the rules can reach is optimised. The listing then keeps
 * a row only for each instruction that the runtime looks up by its pc, and pcs count those rows. */
#include "compiler/optimise/strip.h"

#include "compiler/optimise/optimise.h"
#include "runtime/batch.h"

#include <string.h>

void *bk_own_section(bk_stripper *s, bk_section section) {
    size_t size = (size_t)s->parts[section].count * bk_section_widths[section];
    void *copy = memcpy(bk_allocate(s->o->memory, size + 1), s->parts[section].items, size);
    s->parts[section].items = copy;
    return copy;
}

bool bk_type_is_kept(const bk_stripper *s, uint32_t type) {
    const bk_lane_type *lanes = s->parts[BK_SECTION_LANES].items;
    uint32_t realm = lanes[s->types[type].lane].realm;
    return realm == BK_REALM_RULES || realm == BK_REALM_BULLET;
}

/* Keeps each method that a message or a METHOD may call, and clears the others. */
static void keep_methods(bk_stripper *s, uint32_t *methods) {
    bk_optimiser *o = s->o;
    const uint32_t selectors = s->header.selectors;
    const bk_symbol *symbols = s->parts[BK_SECTION_SYMBOLS].items;
    bool *called = bk_allocate(o->memory, selectors + 1);
    for (bk_id id = 1; id < s->parts[BK_SECTION_SYMBOLS].count; id++)
        if (symbols[id].kind == BK_MESSAGE && symbols[id].value < selectors)
            called[symbols[id].value] = true;
    for (uint32_t seen = 0; seen < o->optimised_count;) {
        for (; seen < o->optimised_count; seen++) {
            const bk_instruction *in = &o->optimised[seen].fields;
            if (BK_OPCODE_OF(in) == BK_OP_METHOD || (uint32_t)BK_OPCODE_OF(in) == BK_OP_METHOD_LEAF)
                called[in->c] = true;
        }
        for (uint32_t i = 0; i < s->type_count * selectors; i++)
            if (called[i % selectors] && bk_type_is_kept(s, i / selectors))
                bk_keep_function(o, methods[i]);
    }
    for (uint32_t i = 0; i < s->type_count * selectors; i++)
        if (!called[i % selectors] || !bk_type_is_kept(s, i / selectors)) methods[i] = 0;
}

static void keep_rules(bk_stripper *s, uint32_t *methods) {
    const uint32_t roots[] = {0, s->header.defaults, s->header.start, s->header.invariant};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) bk_keep_function(s->o, roots[i]);
    s->header.draw = 0;
    for (uint32_t type = 0; type < s->type_count; type++) {
        s->types[type].draw = 0;
        if (!bk_type_is_kept(s, type)) s->types[type].init = s->types[type].capacity = 0;
        bk_keep_function(s->o, s->types[type].init);
    }
    keep_methods(s, methods);
    bk_close_code(s->o);
}

static bool has_stand_ins(const bk_optimiser *o) {
    for (uint32_t pc = 0; pc < o->code_count; pc++)
        if (BK_OPCODE_OF(&o->code[pc]) == BK_OP_STAND_IN) return true;
    return false;
}

/* ---- The listing ---- */

/* Whether the runtime reads this instruction from the listing. */
static bool is_looked_up(bk_opcode op) {
    return op == BK_OP_CALL || op == BK_OP_FILTER || op == BK_OP_FUNCTION ||
           (op != BK_OP_JOIN && bk_opcode_is(op, BK_OPCODE_WAITS));
}

/* By pc, whether it needs a row. An entry needs none if the next row is not an entry: the pc of
 * that row will do for both. */
static bool *choose_rows(const bk_optimiser *o) {
    bool *needed = bk_allocate(o->memory, o->code_count + 1);
    memcpy(needed, o->kept, o->code_count);
    for (const bk_optimised *at = o->optimised; at < o->optimised + o->optimised_count; at++) {
        bk_opcode op = BK_OPCODE_OF(&at->fields);
        if (op == BK_OP_JOIN) needed[at->pc - 1] = true;
        if (op == BK_OP_JOIN || is_looked_up(op) ||
            (bk_is_barrier(&at->fields) && o->sites[at->pc].cleanup >= BK_MAX_FILES))
            needed[at->pc] = true;
    }
    bool next_row_is_entry = false;
    for (uint32_t pc = o->code_count; pc--;) {
        if (o->entries[pc] && next_row_is_entry) needed[pc] = true;
        if (needed[pc] || o->entries[pc]) next_row_is_entry = o->entries[pc] != 0;
    }
    return needed;
}

static bk_instruction row_for(const bk_optimiser *o, uint32_t pc, const uint32_t *rows) {
    bk_instruction in = o->code[pc];
    bk_opcode op = BK_OPCODE_OF(&in);
    if (op == BK_OP_CALL && o->functions[in.c].inlines) op = BK_OP_NOP;
    if (!is_looked_up(op)) return (bk_instruction){BK_OP_NOP, 0, 0, 0};
    if (op == BK_OP_CALL) in.c = rows[in.c];
    if (op == BK_OP_FILTER) in.c = rows[pc] + 1;
    /* Its length is only read by the optimised code. */
    if (op == BK_OP_WAIT) in.a = 0;
    if (op == BK_OP_AWAIT) in.b = 0;
    return in;
}

static void renumber_code(bk_optimiser *o, const bool *needed, const uint32_t *rows) {
    uint32_t *heads = bk_allocate(o->memory, o->code_count * sizeof *heads);
    for (uint32_t pc = 1; pc < o->code_count; pc++) heads[pc] = o->kept[pc] ? pc : heads[pc - 1];
    for (bk_optimised *at = o->optimised; at < o->optimised + o->optimised_count; at++) {
        bk_opcode op = BK_OPCODE_OF(&at->fields);
        if (op == BK_OP_BRANCH || bk_operand_roles[op][2] == BK_ROLE_FN)
            at->fields.c = rows[at->fields.c];
        /* A head stands for any instruction that has no defers pending and does not wait. */
        at->pc = rows[needed[at->pc] && bk_is_barrier(&at->fields) ? at->pc : heads[at->pc]];
    }
}

static void renumber_batches(bk_stripper *s, const uint32_t *rows) {
    bk_optimiser *o = s->o;
    for (uint32_t i = 0; i < o->batch_count; i++) {
        bk_instruction *step = &o->batches[i];
        if (BK_BATCH_OP_OF(step) == BK_BATCH_HEAD) step->a = rows[step->a];
        if (BK_BATCH_OP_OF(step) == BK_BATCH_SLEEP) step->b = rows[step->b];
    }
    s->parts[BK_SECTION_BATCHES] = (bk_section_part){o->batches, o->batch_count};
}

/* Returns each pc's new number. */
static const uint32_t *thin_listing(bk_stripper *s) {
    bk_optimiser *o = s->o;
    const bool *needed = choose_rows(o);
    uint32_t *rows = bk_allocate(o->memory, o->code_count * sizeof *rows), count = 0;
    for (uint32_t pc = 0; pc < o->code_count; count += needed[pc++]) rows[pc] = count;
    s->listing_count = count + 1;
    s->listing = bk_allocate(o->memory, s->listing_count * sizeof *s->listing);
    bk_site *sites = bk_allocate(o->memory, s->listing_count * sizeof *sites);
    uint32_t *entries = bk_allocate(o->memory, s->listing_count * sizeof *entries);
    for (uint32_t pc = 0; pc < o->code_count; pc++) {
        uint32_t cleanup = o->sites[pc].cleanup / BK_MAX_FILES;
        if (o->entries[pc]) entries[rows[pc]] = o->entries[pc];
        if (!needed[pc]) continue;
        s->listing[rows[pc]] = row_for(o, pc, rows);
        if (o->entries[cleanup]) sites[rows[pc]].cleanup = rows[cleanup] * BK_MAX_FILES;
    }
    s->listing[count].op = BK_OP_RETURN;
    renumber_code(o, needed, rows);
    renumber_batches(s, rows);
    s->parts[BK_SECTION_CODE] = (bk_section_part){s->listing, s->listing_count};
    s->parts[BK_SECTION_SITES] = (bk_section_part){sites, s->listing_count};
    s->parts[BK_SECTION_ENTRIES] = (bk_section_part){entries, s->listing_count};
    s->parts[BK_SECTION_OPTIMISED] = (bk_section_part){o->optimised, o->optimised_count};
    return rows;
}

static const bk_image *strip(bk_optimiser *o, bk_program *program) {
    bk_stripper s = {.o = o, .header = *o->image};
    bk_take_apart(o->image, s.parts);
    s.types = bk_own_section(&s, BK_SECTION_TYPES);
    s.type_count = s.parts[BK_SECTION_TYPES].count;
    uint32_t *methods = bk_own_section(&s, BK_SECTION_METHODS);
    keep_rules(&s, methods);
    const uint32_t *rows = thin_listing(&s);
    for (uint32_t i = 0; i < s.parts[BK_SECTION_METHODS].count; i++) methods[i] = rows[methods[i]];
    for (uint32_t i = 0; i < s.type_count; i++) s.types[i].init = rows[s.types[i].init];
    s.header.defaults = rows[s.header.defaults];
    s.header.start = rows[s.header.start];
    s.header.invariant = rows[s.header.invariant];
    s.parts[BK_SECTION_LANES].items = o->lanes;
    s.header.dozer_words = o->dozer_words;
    if (has_stand_ins(o)) s.header.features |= BK_FEATURE_LOST_STAND_INS;
    bk_strip_tables(&s);
    return bk_put_together(program, &s.header, s.parts);
}

const bk_image *bk_strip(bk_program *program) {
    return bk_with_optimiser(program, true, strip);
}
