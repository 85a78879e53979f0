#include "runtime/machine.h"

void bk_raise(bk_machine *m, bk_fault_kind kind, int32_t value) {
    BK_ASSERT(kind != BK_FAULT_NONE);
    if (m->halted) return;
    bk_fault_record *record = bk_in_looks(m) ? &m->world->look_fault : &m->world->fault;
    record->kind = kind;
    record->pc = m->pc;
    record->frame = (uint32_t)m->world->now;
    record->value = value;
    if (!bk_in_looks(m)) m->world->status = BK_FAULTED;
    m->halted = true;
}

void bk_tell(const bk_machine *m, bk_note_kind kind, bk_id id, bk_actor actor,
             const int32_t *values, uint32_t count) {
    if (!m->hooks.observe) return;
    bk_note note = {kind, id, actor, values, count, BK_NO_CALL};
    m->hooks.observe(m->hooks.context, &note);
}

const bk_symbol *bk_symbol_of(const bk_machine *m, bk_id id, bk_name_kind kind) {
    if (id == BK_NO_ID || id >= bk_count_of(m->image, BK_SECTION_SYMBOLS)) return NULL;
    return m->symbols[id].kind == (uint32_t)kind ? &m->symbols[id] : NULL;
}

uint32_t bk_family_of(const bk_machine *m, bk_id kind) {
    if (kind == BK_NO_ID) return bk_range(0, m->type_count);
    const bk_symbol *symbol = bk_symbol_of(m, kind, BK_ACTOR_KIND);
    return symbol ? bk_range(symbol->value, m->types[symbol->value].family) : 0;
}

bk_place bk_place_of(const bk_machine *m, uint32_t pc) {
    bk_place place = {"", 0, 0};
    if (pc >= m->code_count) return place;
    const bk_site *site = (const bk_site *)bk_section_of(m->image, BK_SECTION_SITES) + pc;
    const uint32_t *files = bk_section_of(m->image, BK_SECTION_FILES);
    place.file = bk_string(m->image, files[site->cleanup % BK_MAX_FILES]);
    place.line = site->position >> 12;
    place.column = site->position & 0xFFFU;
    return place;
}

bk_allowance bk_begin_work(bk_machine *m, bool looks) {
    bk_allowance outer = {m->budget, m->depth, m->nesting, m->stack_top, m->stack_end, m->in_looks};
    looks = !BK_IS_SMALL && looks;
    m->budget = m->image->budget;
    m->depth = 0;
    if (!m->running) m->nesting = 0;
    if (looks || !m->running) {
        m->stack_top = looks ? m->image->look_stack : m->image->stack;
        m->stack_end = looks ? m->image->heap_words : m->image->rule_words;
    }
    m->in_looks = looks;
    return outer;
}

void bk_end_work(bk_machine *m, const bk_allowance *outer) {
    if (bk_in_looks(m)) m->halted = false;
    m->budget = outer->budget;
    m->depth = outer->depth;
    m->nesting = outer->nesting;
    m->stack_top = outer->stack_top;
    m->stack_end = outer->stack_end;
    m->in_looks = outer->in_looks;
}
