#include "playback/values/symbols.h"

#include <string.h>

const void *bk_program_section(const bk_program *program, bk_section section) {
    return (const uint32_t *)program->image + program->image->sections[section].offset;
}

uint32_t bk_symbol_count(const bk_program *program) {
    return program->image->sections[BK_SECTION_SYMBOLS].count;
}

const bk_symbol *bk_symbol_at(const bk_program *program, bk_id id) {
    const bk_symbol *symbols = bk_program_section(program, BK_SECTION_SYMBOLS);
    return &symbols[id < bk_symbol_count(program) ? id : BK_NO_ID];
}

const char *bk_symbol_name(const bk_program *program, bk_id id) {
    const char *strings = bk_program_section(program, BK_SECTION_STRINGS);
    return id == BK_NO_ID ? "" : strings + bk_symbol_at(program, id)->name;
}

const bk_type *bk_symbol_type(const bk_program *program, bk_id id) {
    return program->symbol_types ? program->symbol_types[id] : NULL;
}

static const bk_actor_type *actor_type(const bk_program *program, bk_id kind) {
    const bk_actor_type *types = bk_program_section(program, BK_SECTION_TYPES);
    const bk_symbol *symbol = bk_symbol_at(program, kind);
    return symbol->kind == BK_ACTOR_KIND || symbol->kind == BK_BOT ? &types[symbol->value] : NULL;
}

bk_realm bk_realm_of(const bk_program *program, bk_id kind) {
    const bk_lane_type *lanes = bk_program_section(program, BK_SECTION_LANES);
    const bk_actor_type *type = actor_type(program, kind);
    return type ? (bk_realm)lanes[type->lane].realm : BK_REALM_BULLET;
}

void bk_add_full_name(bk_buffer *buffer, const bk_program *program, bk_id id) {
    bk_id owner = bk_symbol_at(program, id)->owner;
    if (owner != BK_NO_ID) {
        bk_buffer_add(buffer, bk_symbol_name(program, owner));
        bk_buffer_add(buffer, ".");
    }
    bk_buffer_add(buffer, bk_symbol_name(program, id));
}

static bool starts_with_kind(const bk_program *program, bk_id kind, const char *name,
                             size_t length) {
    const char *kind_name = bk_symbol_name(program, kind);
    return strncmp(kind_name, name, length) == 0 && kind_name[length] == '\0';
}

bool bk_has_full_name(const bk_program *program, bk_id id, const char *name) {
    bk_id owner = bk_symbol_at(program, id)->owner;
    if (owner == BK_NO_ID) return strcmp(bk_symbol_name(program, id), name) == 0;
    const char *dot = strchr(name, '.');
    if (!dot || strcmp(bk_symbol_name(program, id), dot + 1) != 0) return false;
    /* Each kind has a saved variable of its own. */
    bool inherited = !(bk_symbol_at(program, id)->flags & BK_IS_SAVED);
    const bk_actor_type *type = inherited ? actor_type(program, owner) : NULL;
    for (uint32_t i = 1; type && i < type->family; i++)
        if (starts_with_kind(program, type[i].symbol, name, (size_t)(dot - name))) return true;
    return starts_with_kind(program, owner, name, (size_t)(dot - name));
}

bool bk_is_declared_as(const bk_program *program, bk_id id, const char *name) {
    bk_id owner = bk_symbol_at(program, id)->owner;
    return bk_has_full_name(program, id, name) &&
           (owner == BK_NO_ID || starts_with_kind(program, owner, name, strcspn(name, ".")));
}

typedef struct wanted_symbol {
    const bk_program *program;
    bk_name_kind kind;
    uint32_t flags;
} wanted_symbol;

static bool qualifies(const wanted_symbol *wanted, bk_id id) {
    const bk_symbol *symbol = bk_symbol_at(wanted->program, id);
    return symbol->kind == wanted->kind && (!wanted->flags || symbol->flags & wanted->flags);
}

/* Those that qualify; with `name`, only those of that name. */
static uint32_t list_symbols(bk_buffer *list, const wanted_symbol *wanted, const char *name) {
    enum { MOST_LISTED = 12 };
    uint32_t count = 0;
    for (bk_id id = 1; id < bk_symbol_count(wanted->program); id++) {
        if (!qualifies(wanted, id)) continue;
        if (name && strcmp(bk_symbol_name(wanted->program, id), name) != 0) continue;
        if (count > 0 && count <= MOST_LISTED) bk_buffer_add(list, ", ");
        if (count < MOST_LISTED) bk_add_full_name(list, wanted->program, id);
        if (count++ == MOST_LISTED) bk_buffer_add(list, "...");
    }
    return count;
}

static void explain_missing(const wanted_symbol *wanted, const char *noun, const char *name,
                            bool shared, bk_problem *problem) {
    const char *dot = strchr(name, '.');
    bk_suggestion suggestion = {.wanted = dot ? dot + 1 : name};
    for (bk_id id = 1; id < bk_symbol_count(wanted->program); id++)
        if (qualifies(wanted, id)) bk_suggest(&suggestion, bk_symbol_name(wanted->program, id));

    bk_buffer list = {0};
    uint32_t listed = list_symbols(&list, wanted, shared ? name : suggestion.best);
    bk_fail(problem, "the script has no %s named `%s`", noun, name);
    if (shared)
        bk_fail(problem, "`%s` could be any of: %s", name, bk_buffer_text(&list));
    else if (listed == 0)
        bk_fail(problem, "%s; it has no %s at all", problem->text, noun);
    else if (suggestion.best)
        bk_fail(problem, "%s; did you mean `%s`?", problem->text, bk_buffer_text(&list));
    else
        bk_fail(problem, "%s; it has: %s", problem->text, bk_buffer_text(&list));
    bk_buffer_free(&list);
}

/* A kind's types lie after its base's, so the later owner is the one that replaced the member. */
static bool replaces(const bk_program *program, bk_id id, bk_id inherited) {
    return bk_symbol_at(program, bk_symbol_at(program, id)->owner)->value >
           bk_symbol_at(program, bk_symbol_at(program, inherited)->owner)->value;
}

bk_id bk_find_symbol(const bk_program *program, bk_name_kind kind, uint32_t flags, const char *noun,
                     const char *name, bk_problem *problem) {
    wanted_symbol wanted = {program, kind, flags};
    bk_id found = BK_NO_ID, in_full = BK_NO_ID;
    uint32_t matches = 0;
    for (bk_id id = 1; id < bk_symbol_count(program); id++) {
        if (!qualifies(&wanted, id)) continue;
        if (bk_has_full_name(program, id, name) && (!in_full || replaces(program, id, in_full)))
            in_full = id;
        if (strcmp(bk_symbol_name(program, id), name) != 0) continue;
        found = id;
        matches++;
    }
    if (in_full) return in_full;
    if (matches == 1) return found;
    explain_missing(&wanted, noun, name, matches > 1, problem);
    return BK_NO_ID;
}
