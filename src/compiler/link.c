/* Lays out the code and the world, and writes the image. */
#include "compiler/link.h"
#include "compiler/image_parts.h"
#include "compiler/link_bullets.h"
#include "compiler/lower/lower.h"
#include "runtime/actors.h"

#include <stdlib.h>
#include <string.h>

typedef struct linker {
    bk_compiler *c;
    bk_instruction *code;
    bk_site *sites;
    uint32_t code_count;
    bk_actor_type *types;
    bk_track_slot *tracks;
    uint32_t track_count;
    bk_lane_type *lanes;
    uint32_t lane_count;
    bk_bullet_tables bullets;
    uint64_t heap; /* the next free address */
    bk_id first_draw_command;
} linker;

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static uint32_t pc_of(const bk_instance *instance) {
    return instance ? instance->pc : 0;
}

static void link_line(linker *l, const bk_instance *instance, uint32_t index) {
    bk_compiler *c = l->c;
    const bk_code_line *line = &instance->lines[index];
    uint32_t pc = instance->pc + index;
    l->code[pc] = bk_link_instruction(instance, index, c->instances);
    if (BK_OPCODE_OF(&l->code[pc]) == BK_OP_DRAW) l->code[pc].c += l->first_draw_command;
    uint32_t cleanup = line->cleanup ? instance->pc + instance->labels[line->cleanup] : 0;
    l->sites[pc].position = (line->at.line > 0xFFFFFU ? 0xFFFFFU : line->at.line) << 12 |
                            (line->at.column > 0xFFFU ? 0xFFFU : line->at.column);
    l->sites[pc].cleanup = cleanup * BK_MAX_FILES + line->at.file;
    c->program->accessed[pc] = line->accessed;
    c->program->facts[pc] = line->fact;
}

static void link_instance(linker *l, bk_instance *instance) {
    bk_compiler *c = l->c;
    bk_program *program = c->program;
    c->header.reach = larger(c->header.reach, bk_frame_words(c, instance, instance->node));
    for (uint32_t i = 0; i < instance->line_count; i++) link_line(l, instance, i);
    bool host = instance->mode == BK_MODE_BOT || instance->mode == BK_MODE_STAND_IN;
    bool looks = instance->mode == BK_MODE_LOOKS || instance->mode == BK_MODE_DRAW;
    BK_PUSH(c->sources, program->functions, program->function_count) = (bk_function){
        instance->name,
        instance->pc,
        instance->pc + instance->line_count,
        instance->kind && !instance->given_bullet ? (int32_t)instance->kind->index : -1,
        host    ? BK_REALM_BOT
        : looks ? BK_REALM_LOOKS
                : BK_REALM_RULES,
        instance->is_act,
        instance->lines[0].at};
    for (uint32_t i = 0; i < instance->span_count; i++) {
        bk_span span = instance->spans[i];
        span.first_pc += instance->pc;
        span.end_pc += instance->pc;
        BK_PUSH(c->sources, program->spans, program->span_count) = span;
    }
}

static void link_code(linker *l) {
    bk_compiler *c = l->c;
    bk_program *program = c->program;
    for (uint32_t i = 0; i < c->instances.count; i++) {
        c->instances.items[i]->pc = l->code_count;
        l->code_count += c->instances.items[i]->line_count;
    }
    l->code = bk_allocate(c->sources, l->code_count * sizeof *l->code);
    l->sites = bk_allocate(c->sources, l->code_count * sizeof *l->sites);
    program->accessed = bk_allocate(c->sources, l->code_count * sizeof *program->accessed);
    program->facts = bk_allocate(c->sources, l->code_count * sizeof(bk_stated_fact *));
    for (uint32_t i = 0; i < c->instances.count; i++) link_instance(l, c->instances.items[i]);
    for (bk_variable *local = program->variables;
         local && local < program->variables + program->variable_count; local++) {
        if (local->function < 0) continue;
        local->first_pc += c->instances.items[local->function]->pc;
        local->end_pc += c->instances.items[local->function]->pc;
    }
    for (uint32_t i = 0; i < program->fixed_local_count; i++) {
        bk_variable *local = &program->fixed_locals[i];
        local->first_pc += c->instances.items[local->function]->pc;
        local->end_pc += c->instances.items[local->function]->pc;
    }
    for (uint32_t i = 0; i < c->winnable.count; i++)
        BK_PUSH(c->sources, program->winnable, program->winnable_count) = c->winnable.items[i]->pc;
    c->header.defaults = pc_of(c->defaults);
    c->header.start = pc_of(c->start);
    c->header.invariant = pc_of(c->invariant);
    c->header.draw = pc_of(c->draw);
}

/* See bk_actor_type.timers. It adds a word to the record, so it comes before the tracks. */
static void list_timers(bk_compiler *c, const bk_kind *kind, bk_actor_type *type) {
    int32_t *offsets = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->program->variable_count; i++) {
        const bk_variable *variable = &c->program->variables[i];
        if (variable->owner < 0 || !bk_holds_timers(variable->type) ||
            !bk_in_range(bk_types_of(&c->kinds[variable->owner]->handle), kind->index))
            continue;
        if (!count) BK_PUSH(c->sources, offsets, count) = (int32_t)type->words++;
        for (uint32_t word = 0; word < variable->type->words; word++)
            BK_PUSH(c->sources, offsets, count) = (int32_t)(BK_OFFSET_OF(variable->operand) + word);
    }
    type->timers = bk_add_constant(c, offsets, count);
    type->timer_count = count ? count - 1 : 0;
    if (count) c->header.features |= BK_FEATURE_TIMERS;
}

static void describe_type(linker *l, const bk_kind *kind) {
    bk_compiler *c = l->c;
    bk_actor_type *type = &l->types[kind->index];
    bool runs = kind->realm != BK_REALM_BULLET || kind->bullet.flags & BK_BULLET_OWNED;
    *type = (bk_actor_type){.symbol = kind->symbol,
                            .family = kind->family,
                            .capacity = runs ? (uint32_t)kind->capacity : 0,
                            .words = kind->words,
                            .look_words = kind->look_words,
                            .first_track = l->track_count,
                            .track_count = kind->track_count,
                            .init = pc_of(kind->init),
                            .draw = pc_of(kind->draw)};
    if (c->starts_timers) list_timers(c, kind, type);
    for (const bk_named_track *track = kind->tracks;
         track && track < kind->tracks + kind->track_count; track++) {
        uint32_t frame = 0;
        for (uint32_t i = 0; i < track->acts.count; i++)
            frame = larger(frame, track->acts.items[i]->frame_words);
        BK_PUSH(c->sources, l->tracks, l->track_count) =
            (bk_track_slot){track->entity->symbol, type->words};
        if (type->words <= BK_MAX_HEAP_WORDS) type->words += BK_TRACK_WORDS + frame;
    }
    c->header.reach = larger(c->header.reach, larger(type->words, type->look_words));
}

static int by_running_order(const void *a, const void *b) {
    const bk_kind *x = *(bk_kind *const *)a;
    const bk_kind *y = *(bk_kind *const *)b;
    if (x->realm != y->realm) return x->realm < y->realm ? -1 : 1;
    return (x->priority > y->priority) - (x->priority < y->priority);
}

static void lay_out_lanes(linker *l) {
    bk_compiler *c = l->c;
    bk_kind **order = bk_allocate(c->sources, c->kind_count * sizeof(bk_kind *));
    memcpy((void *)order, (const void *)c->kinds, c->kind_count * sizeof(bk_kind *));
    qsort((void *)order, c->kind_count, sizeof(bk_kind *), by_running_order);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        if (i == 0 || by_running_order(&order[i - 1], &order[i]))
            BK_PUSH(c->sources, l->lanes, l->lane_count) = (bk_lane_type){.realm = order[i]->realm};
        bk_lane_type *lane = &l->lanes[l->lane_count - 1];
        l->types[order[i]->index].lane = l->lane_count - 1;
        lane->capacity += l->types[order[i]->index].capacity;
        if (lane->capacity > BK_MAX_ACTORS) {
            bk_error(c->sources, BK_E_TOO_LARGE, order[i]->at, NULL,
                     "there is room for %d actors of one priority", BK_MAX_ACTORS);
            lane->capacity = 0;
        }
    }
    for (bk_lane_type *lane = l->lanes; lane && lane < l->lanes + l->lane_count; lane++) {
        /* The spare entries let a full lane go some time between packings. */
        lane->capacity += lane->capacity / 8;
        lane->offset = c->header.lane_words;
        if (c->header.lane_words <= BK_MAX_HEAP_WORDS)
            c->header.lane_words += 2 * lane->capacity + bk_lane_blocks(lane->capacity);
        if (lane->realm != BK_REALM_LOOKS) c->header.rule_lane_words = c->header.lane_words;
    }
}

static uint32_t take_heap(linker *l, uint64_t words) {
    uint32_t address = (uint32_t)l->heap;
    l->heap += words;
    return address;
}

/* Room for the deepest calls between actors that are allowed, under the largest entry point, and
 * for cancelling the deepest tracks from there. */
static uint64_t stack_words(const bk_compiler *c, bool looks) {
    uint32_t root = 0;
    uint32_t call = 0;
    uint32_t branches = 0;
    for (uint32_t i = 0; i < c->instances.count; i++) {
        const bk_instance *instance = c->instances.items[i];
        if ((instance->mode == BK_MODE_LOOKS || instance->mode == BK_MODE_DRAW) != looks) continue;
        if (instance->is_entry_point) root = larger(root, instance->frame_words);
        if (instance->on_stack) call = larger(call, instance->frame_words);
        branches = larger(branches, instance->branches);
    }
    return root + (branches + 1) * BK_TRACK_WORDS +
           (uint64_t)(BK_MAX_CALL_DEPTH + 1) * (BK_TRACK_WORDS + call + c->pushed_words);
}

static void lay_out_heap(linker *l) {
    bk_compiler *c = l->c;
    bk_image *header = &c->header;
    l->heap = header->global_words;
    for (uint32_t i = 0; i < c->kind_count; i++)
        if (c->kinds[i]->realm != BK_REALM_LOOKS)
            l->types[i].pool = take_heap(l, (uint64_t)l->types[i].capacity * l->types[i].words);
    header->stack = take_heap(l, stack_words(c, false));
    header->rule_words = take_heap(l, header->look_global_words);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_actor_type *type = &l->types[i];
        if (c->kinds[i]->realm == BK_REALM_LOOKS)
            type->pool = take_heap(l, (uint64_t)type->capacity * type->words);
        type->look_pool = take_heap(l, (uint64_t)type->capacity * type->look_words);
    }
    header->look_stack = take_heap(l, stack_words(c, true));
    header->heap_words = (uint32_t)l->heap;
    header->reach = larger(header->reach, header->look_global_words);
}

/* Whether the hash of an actor of a type takes in a symbol. The type -1 is the top level. */
static bool is_hashed(const linker *l, const bk_symbol *symbol, int32_t type) {
    if (symbol->kind == BK_STREAM) return type < 0 && symbol->value >= BK_STREAM_MAIN;
    if (symbol->kind != BK_VARIABLE) return false;
    if (BK_SPACE_OF(symbol->value) != (type < 0 ? BK_SPACE_GLOBAL : BK_SPACE_SELF)) return false;
    if (type < 0 || !symbol->owner) return true;
    uint32_t owner = l->c->symbols[symbol->owner].value;
    return (uint32_t)type - owner < l->types[owner].family;
}

/* See runtime/hash.c. */
static uint32_t *list_hashed(const linker *l, uint32_t *count) {
    bk_compiler *c = l->c;
    uint32_t *items = NULL;
    do {
        BK_PUSH(c->sources, items, *count) = 0;
    } while (*count < c->kind_count + 2);
    for (int32_t type = -1; type < (int32_t)c->kind_count; type++) {
        items[type + 1] = *count;
        for (bk_id id = 1; id < c->symbol_count; id++) {
            const bk_symbol *symbol = &c->symbols[id];
            if ((type >= 0 && c->kinds[type]->realm != BK_REALM_RULES) ||
                !is_hashed(l, symbol, type))
                continue;
            bool plain = symbol->kind == BK_VARIABLE;
            for (uint32_t i = 0; i < symbol->period; i++)
                plain = plain && c->shapes[symbol->shape + i].kind == BK_WORD_PLAIN;
            BK_PUSH(c->sources, items, *count) = 2 * id + plain;
        }
    }
    items[c->kind_count + 1] = *count;
    return items;
}

static void write_image(linker *l) {
    bk_compiler *c = l->c;
    bk_sources *sources = c->sources;
    size_t method_count = (size_t)c->kind_count * c->header.selectors;
    uint32_t *methods = bk_allocate(sources, method_count * sizeof *methods);
    for (const bk_method *method = c->methods; method && method < c->methods + c->method_count;
         method++)
        methods[method->type * c->header.selectors + method->selector] = method->instance->pc;
    uint32_t *files = bk_allocate(sources, sources->file_count * sizeof *files);
    for (uint32_t i = 0; i < sources->file_count; i++)
        files[i] = bk_add_string(c, bk_intern_name(c, sources->files[i].relative));
    while (c->string_size % 4) BK_PUSH(sources, c->strings, c->string_size) = '\0';

    uint32_t hashed_count = 0;
    const uint32_t *hashed = list_hashed(l, &hashed_count);
    const uint32_t words_per_extras = sizeof(bk_extras) / sizeof(int32_t);
    const bk_section_part parts[BK_SECTION_COUNT] = {
        [BK_SECTION_CODE] = {l->code, l->code_count},
        [BK_SECTION_SITES] = {l->sites, l->code_count},
        [BK_SECTION_CONSTANTS] = {c->constants, c->constant_count},
        [BK_SECTION_SYMBOLS] = {c->symbols, c->symbol_count},
        [BK_SECTION_SHAPES] = {c->shapes, c->shape_count},
        [BK_SECTION_TYPES] = {l->types, c->kind_count},
        [BK_SECTION_TRACKS] = {l->tracks, l->track_count},
        [BK_SECTION_METHODS] = {methods, (uint32_t)method_count},
        [BK_SECTION_LANES] = {l->lanes, l->lane_count},
        [BK_SECTION_BULLETS] = {l->bullets.types, c->bullet_count},
        [BK_SECTION_EXTRAS] = {l->bullets.extras, l->bullets.extras_count * words_per_extras},
        [BK_SECTION_FILES] = {files, sources->file_count},
        [BK_SECTION_HASHED] = {hashed, hashed_count},
        [BK_SECTION_STRINGS] = {c->strings, c->string_size / 4}};
    c->header.magic = BK_IMAGE_MAGIC;
    c->header.version = BK_IMAGE_VERSION;
    c->program->image = bk_put_together(c->program, &c->header, parts);
    c->program->image_size = c->program->image->words * sizeof(uint32_t);
}

static void name_draw_commands(linker *l) {
    bk_compiler *c = l->c;
    l->first_draw_command = c->symbol_count;
    for (uint32_t i = 0; i < c->draw_command_count; i++) {
        const bk_entity *command = c->draw_commands[i];
        bk_add_symbol(c, BK_DRAW_COMMAND, command->name, NULL, command->type, command->node->at);
    }
}

void bk_link(bk_compiler *c) {
    enum { MAX_BULLET_WORDS = 1 << 28 };
    linker l = {.c = c};
    bk_position whole = {c->sources->main_file, 0, 0};
    name_draw_commands(&l);
    link_code(&l);
    l.types = bk_allocate(c->sources, c->kind_count * sizeof *l.types);
    for (uint32_t i = 0; i < c->kind_count; i++) describe_type(&l, c->kinds[i]);
    lay_out_lanes(&l);
    lay_out_heap(&l);
    if (l.heap > BK_MAX_HEAP_WORDS || c->header.lane_words > BK_MAX_HEAP_WORDS ||
        c->header.reach > BK_MAX_HEAP_WORDS)
        bk_error(c->sources, BK_E_TOO_LARGE, whole, "lower a `capacity`, or shorten an array",
                 "the actors and variables need over %d MB", BK_MAX_HEAP_WORDS >> 18);
    l.bullets = bk_lay_out_bullets(c, l.code, l.types);
    if (l.bullets.pool_words > MAX_BULLET_WORDS)
        bk_error(c->sources, BK_E_TOO_LARGE, whole, "lower a `capacity`",
                 "the bullets need over %d MB", MAX_BULLET_WORDS >> 18);
    if (c->sources->file_count > BK_MAX_FILES)
        bk_error(c->sources, BK_E_TOO_LARGE, whole, NULL, "the script has over %d files",
                 BK_MAX_FILES);
    if (!c->sources->error_count) write_image(&l);
}
