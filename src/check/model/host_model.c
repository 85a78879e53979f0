#include "check/model/host_model.h"

#include "playback/values/symbols.h"

#include <string.h>

bk_kinds bk_owners_of(const bk_code_facts *code, bk_id member) {
    bk_id owner = code->symbols[member].owner;
    return owner ? bk_family(code, code->symbols[owner].value) : (bk_kinds){0, code->type_count};
}

bk_id bk_input_at(const bk_code_facts *code, const bk_host_model *host, bk_space space,
                  uint32_t type, uint32_t offset) {
    if (space == BK_SPACE_GLOBAL) return host->global_inputs[offset];
    bool inside = space == BK_SPACE_SELF && offset < code->types[type].words;
    return inside ? host->field_inputs[type][offset] : BK_NO_ID;
}

static void add_input(bk_region *region, const bk_code_facts *code, bk_host_model *host, bk_id id) {
    const bk_symbol *symbol = &code->symbols[id];
    bk_space space = BK_SPACE_OF(symbol->value);
    bk_kinds owners = bk_owners_of(code, id);
    if (space != BK_SPACE_GLOBAL && space != BK_SPACE_SELF) return;
    BK_APPEND(region, host->inputs) = id;
    for (uint32_t i = 0, word = BK_OFFSET_OF(symbol->value); i < symbol->words; i++, word++) {
        if (space == BK_SPACE_GLOBAL) host->global_inputs[word] = id;
        for (uint32_t type = owners.first; space == BK_SPACE_SELF && bk_is_kind(owners, type);
             type++)
            host->field_inputs[type][word] = id;
    }
}

/* Whether a message is the one that ends an extern act, such as "land.done". Only these have a dot.
 */
static bool ends_extern_act(const bk_code_facts *code, bk_id message) {
    return strchr(bk_symbol_name(code->program, message), '.') != NULL;
}

static bool sets_input(const bk_code_facts *code, uint32_t first, uint32_t end, bk_id input,
                       int depth) {
    const bk_symbol *symbol = &code->symbols[input];
    bk_kinds owners = bk_owners_of(code, input);
    for (uint32_t pc = first; pc < end; pc++) {
        bk_opcode op = bk_op_at(code, pc);
        bk_words written = bk_written_at(code, pc);
        bk_kinds kinds = op == BK_OP_STORE ? code->accesses[pc].kinds : bk_kinds_at(code, pc);
        bool related =
            !symbol->owner || bk_is_kind(kinds, owners.first) || bk_is_kind(owners, kinds.first);
        if (written.count && related &&
            BK_SPACE_OF(written.operand) == BK_SPACE_OF(symbol->value) &&
            BK_OFFSET_OF(written.operand) - BK_OFFSET_OF(symbol->value) < symbol->words)
            return true;
        if ((op != BK_OP_CALL && op != BK_OP_INVOKE) || depth == BK_MAX_CALL_DEPTH) continue;
        const bk_function *callee = bk_function_of(code, code->at[pc].c);
        if (callee->realm == BK_REALM_BOT &&
            sets_input(code, callee->pc, callee->end_pc, input, depth + 1))
            return true;
    }
    return false;
}

/* A stand-in that sets an input says how the host sets it, so the search does not choose its value.
 */
static bool is_set_by_stand_in(const bk_code_facts *code, bk_id input) {
    for (uint32_t i = 0; code->stand_ins && i < code->program->span_count; i++) {
        const bk_span *span = &code->program->spans[i];
        if (span->kind == BK_SPAN_STAND_IN &&
            sets_input(code, span->first_pc, span->end_pc, input, 0))
            return true;
    }
    return false;
}

static bool is_spawned_by_rules(const bk_code_facts *code, uint32_t type) {
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == BK_OP_SPAWN && code->at[pc].c == type &&
            bk_function_of(code, pc)->realm != BK_REALM_BOT)
            return true;
    return false;
}

/* A kind that others extend is a base for them, unless a bot shows that the host creates it. */
static bool is_left_to_host(const bk_code_facts *code, uint32_t type) {
    if (bk_realm_at(code, type) != BK_REALM_RULES || !code->types[type].capacity) return false;
    if (is_spawned_by_rules(code, type)) return false;
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == BK_OP_SPAWN && code->at[pc].c == type) return true;
    bk_position at = code->program->symbol_positions[code->types[type].symbol];
    return code->types[type].family == 1 && !code->program->sources.files[at.file].standard;
}

bk_host_model *bk_describe_host(bk_region *region, const bk_code_facts *code, bk_id bot,
                                bool guided, uint32_t calls, const bool *pinned) {
    bk_host_model *host = bk_take(region, 1, sizeof *host);
    host->bot = bot;
    BK_TAKE(region, host->global_inputs, code->image->global_words);
    BK_TAKE(region, host->field_inputs, code->type_count);
    for (uint32_t type = 0; type < code->type_count; type++) {
        BK_TAKE(region, host->field_inputs[type], code->types[type].words);
        if (!bot && is_left_to_host(code, type)) BK_APPEND(region, host->spawns) = type;
    }
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const bk_symbol *symbol = &code->symbols[id];
        if (symbol->kind == BK_BOT && id != bot && guided) BK_APPEND(region, host->guides) = id;
        if (!(symbol->flags & BK_IS_INPUT)) continue;
        if (symbol->kind == BK_VARIABLE && !bot && !pinned[id] && !is_set_by_stand_in(code, id))
            add_input(region, code, host, id);
        if (symbol->kind == BK_MESSAGE && (ends_extern_act(code, id) ? !code->stand_ins : !bot))
            BK_APPEND(region, host->posts) = id;
    }
    host->calls = host->posts.count || host->spawns.count ? calls : 0;
    return host;
}
