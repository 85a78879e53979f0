#include "check/model/host_model.h"

#include "compiler/syntax/ast.h"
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

/* Whether a message ends an extern act, as "land.done" does. Only these have a dot. */
static bool ends_extern_act(const bk_code_facts *code, bk_id message) {
    return strchr(bk_symbol_name(code->program, message), '.') != NULL;
}

static void add_hosted_act(bk_region *region, const bk_code_facts *code, bk_host_model *host,
                           bk_id done) {
    const char *name = bk_symbol_name(code->program, done);
    size_t length = strcspn(name, ".");
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const char *event = bk_symbol_name(code->program, id);
        if (code->symbols[id].kind == BK_EVENT &&
            code->symbols[id].owner == code->symbols[done].owner && strlen(event) == length &&
            strncmp(event, name, length) == 0)
            BK_APPEND(region, host->hosted_acts) = (bk_hosted_act){id, done};
    }
}

bk_id bk_scene_progress_of(const bk_code_facts *code) {
    const bk_program *program = code->program;
    for (bk_id id = 1; id < code->symbol_count; id++)
        if (code->symbols[id].kind == BK_VARIABLE &&
            strcmp(bk_symbol_name(program, id), "scene_progress") == 0 &&
            program->sources.files[program->symbol_positions[id].file].standard)
            return id;
    return BK_NO_ID;
}

static bool runs_function(bk_opcode op) {
    return op == BK_OP_CALL || op == BK_OP_INVOKE || op == BK_OP_LOOP || op == BK_OP_START ||
           op == BK_OP_START_NEXT;
}

bool *bk_host_code_from(bk_region *region, const bk_code_facts *code, uint32_t first,
                        uint32_t end) {
    bool *marked = bk_take(region, code->count, sizeof *marked);
    bk_numbers pending = {0};
    for (uint32_t pc = first; pc < end; pc++) {
        marked[pc] = true;
        BK_APPEND(region, pending) = pc;
    }
    while (pending.count) {
        const bk_instruction *in = &code->at[pending.items[--pending.count]];
        if (!runs_function(BK_OPCODE_OF(in))) continue;
        const bk_function *callee = bk_function_of(code, in->c);
        if (callee->realm != BK_REALM_BOT) continue;
        for (uint32_t pc = callee->pc; pc < callee->end_pc; pc++) {
            if (!marked[pc]) BK_APPEND(region, pending) = pc;
            marked[pc] = true;
        }
    }
    return marked;
}

static bool sets_input(const bk_code_facts *code, const bool *runs, bk_id input) {
    const bk_symbol *symbol = &code->symbols[input];
    bk_kinds owners = bk_owners_of(code, input);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        if (!runs[pc]) continue;
        bk_words written = bk_written_at(code, pc);
        bk_kinds kinds =
            bk_op_at(code, pc) == BK_OP_STORE ? code->accesses[pc].kinds : bk_kinds_at(code, pc);
        bool related = !symbol->owner || bk_kinds_overlap(kinds, owners);
        if (written.count && related &&
            BK_SPACE_OF(written.operand) == BK_SPACE_OF(symbol->value) &&
            BK_OFFSET_OF(written.operand) - BK_OFFSET_OF(symbol->value) < symbol->words)
            return true;
    }
    return false;
}

/* By pc: the code of the stand-ins that play. */
static const bool *find_stand_in_code(bk_region *region, const bk_code_facts *code) {
    bool *all = bk_take(region, code->count, sizeof *all);
    for (uint32_t i = 0; i < code->program->span_count; i++) {
        const bk_span *span = &code->program->spans[i];
        if (span->kind != BK_SPAN_STAND_IN || bk_is_hosted(code, span->node->at)) continue;
        bk_region *scratch = bk_subregion(region);
        const bool *own = bk_host_code_from(scratch, code, span->first_pc, span->end_pc);
        for (uint32_t pc = 0; pc < code->count; pc++) all[pc] |= own[pc];
        bk_region_close(scratch);
    }
    return all;
}

static bool is_spawned_by_rules(const bk_code_facts *code, uint32_t type) {
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == BK_OP_SPAWN && code->at[pc].c == type &&
            bk_function_of(code, pc)->realm != BK_REALM_BOT)
            return true;
    return false;
}

/* A library's kind that the script has no use for is left out, unless a bot spawns it. */
static bool is_left_to_host(const bk_code_facts *code, uint32_t type) {
    if (bk_realm_at(code, type) != BK_REALM_RULES || !code->types[type].capacity) return false;
    if (is_spawned_by_rules(code, type)) return false;
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == BK_OP_SPAWN && code->at[pc].c == type) return true;
    bk_position at = code->program->symbol_positions[code->types[type].symbol];
    return !code->program->sources.files[at.file].standard;
}

static bool is_input(const bk_code_facts *code, bk_id id) {
    return code->symbols[id].kind == BK_VARIABLE && code->symbols[id].flags & BK_IS_INPUT;
}

/* Whether a bot does only what the host may. How often it posts and spawns is held as it runs. */
static bool stays_within(bk_region *scratch, const bk_code_facts *code, const bk_host_model *host,
                         bk_id bot) {
    const bk_function *init = bk_function_of(code, code->types[code->symbols[bot].value].init);
    const bool *runs = bk_host_code_from(scratch, code, init->pc, init->end_pc);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = runs[pc] ? bk_op_at(code, pc) : BK_OP_NOP;
        if (op == BK_OP_DESPAWN || op == BK_OP_PAUSE ||
            (op == BK_OP_SPAWN && !bk_has_number(&host->spawns, code->at[pc].c)) ||
            (op == BK_OP_POST && !bk_has_number(&host->posts, code->at[pc].c)))
            return false;
    }
    for (bk_id id = 1; id < code->symbol_count; id++)
        if (is_input(code, id) && !bk_has_number(&host->inputs, id) && sets_input(code, runs, id))
            return false;
    return true;
}

static void add_players(bk_region *region, const bk_code_facts *code, bk_host_model *host,
                        bool guided) {
    for (bk_id id = 1; id < code->symbol_count; id++) {
        if (code->symbols[id].kind != BK_BOT || id == host->bot) continue;
        BK_APPEND(region, host->players) = id;
        /* What the host's own bot could do can only be told by running it, so it has no guides. */
        bk_region *scratch = bk_subregion(region);
        if (guided && !host->bot && stays_within(scratch, code, host, id))
            BK_APPEND(region, host->guides) = id;
        bk_region_close(scratch);
    }
}

static void add_inputs(bk_region *region, const bk_code_facts *code, bk_host_model *host,
                       const bool *pinned) {
    bk_region *scratch = bk_subregion(region);
    const bool *stand_ins = find_stand_in_code(scratch, code);
    for (bk_id id = 1; id < code->symbol_count; id++) {
        if (!is_input(code, id) || pinned[id] || host->bot) continue;
        /* A stand-in that sets an input says how the host sets it. */
        if (sets_input(code, stand_ins, id))
            BK_APPEND(region, host->stand_in_inputs) = id;
        else
            add_input(region, code, host, id);
    }
    bk_region_close(scratch);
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
    add_inputs(region, code, host, pinned);
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const bk_symbol *symbol = &code->symbols[id];
        bk_position at = code->program->symbol_positions[id];
        if (symbol->kind == BK_VARIABLE && symbol->flags & BK_IS_SAVED)
            BK_APPEND(region, host->saves) = id;
        if (symbol->kind == BK_EXTERN_FN && bk_is_hosted(code, at))
            BK_APPEND(region, host->hosted_fns) = id;
        if (symbol->kind != BK_MESSAGE || !(symbol->flags & BK_IS_INPUT)) continue;
        if (ends_extern_act(code, id) && bk_is_hosted(code, at))
            add_hosted_act(region, code, host, id);
        if (!ends_extern_act(code, id) && !bot) BK_APPEND(region, host->posts) = id;
    }
    host->calls = host->posts.count || host->spawns.count ? calls : 0;
    add_players(region, code, host, guided);
    return host;
}

const bk_host_model *bk_with_restarts(bk_region *region, const bk_host_model *host,
                                      const struct bk_saved_world *new_game) {
    if (!host->saves.count) return host;
    bk_host_model *copy = bk_take_copy(region, host, 1, sizeof *host);
    copy->new_game = new_game;
    return copy;
}
