/* A stopped world as a tree: variables, their parts, actors and bullets. */
#include "dap/debugger.h"

#include "compiler/declare/declarations.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/timers.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SHOWN_WORDS = 32 }; /* on one line; a larger value has to be opened */

typedef struct walk {
    const bk_debugger *d;
    const bk_machine *m;
    const bk_view *parent;
    uint32_t to_skip;
    bk_view_visitor *visitor;
    void *context;
    bool is_over;
} walk;

static const int32_t *words_of(const bk_view *view) {
    return view->words ? view->words : view->own;
}

static void show(walk *w, bk_view child, const char *name) {
    if (!child.program) child.program = w->parent->program;
    snprintf(child.place.name, sizeof child.place.name, "%.*s", (int)sizeof child.place.name - 1,
             name);
    if (w->to_skip)
        w->to_skip--;
    else if (!w->is_over)
        w->is_over = !w->visitor(w->context, &child);
}

static void show_number(walk *w, const char *name, const bk_type *type, int32_t first,
                        int32_t second) {
    show(w, (bk_view){.place.type = type, .own = {first, second}}, name);
}

/* ---- Values ---- */

/* A table's elements, or NULL if the word is no table, as before its variable is given a value. */
static const int32_t *table_content(const bk_program *program, const bk_type *type, int32_t word,
                                    uint32_t *length) {
    const int32_t *constants = bk_section_of(program->image, BK_SECTION_CONSTANTS);
    uint64_t count = bk_count_of(program->image, BK_SECTION_CONSTANTS);
    uint64_t content = (uint64_t)(uint32_t)word + BK_REF_CONTENT;
    *length = content <= count ? (uint32_t)constants[word + BK_REF_LENGTH] : 0;
    if (content + (uint64_t)*length * type->element->words > count) *length = 0;
    return *length ? constants + content : NULL;
}

static bool is_printable(const bk_program *program, const bk_type *type, const int32_t *words) {
    if (type->words > MOST_SHOWN_WORDS || type->kind == BK_TYPE_TABLE ||
        type->kind == BK_TYPE_MESH || type->kind == BK_TYPE_BULLET ||
        type->kind == BK_TYPE_BULLET_ROW || type->kind == BK_TYPE_BULLETS ||
        bk_holds_timers(type) || type->length > MOST_SHOWN_WORDS)
        return false;
    const bk_field *fields = type->fields;
    uint32_t count = type->field_count;
    if (type->kind == BK_TYPE_ENUM) {
        if ((uint32_t)*words >= type->case_count) return false;
        fields = type->cases[*words].fields;
        count = type->cases[*words].field_count;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!is_printable(program, fields[i].type, words + fields[i].offset)) return false;
    for (uint32_t i = 0; type->kind == BK_TYPE_ARRAY && i < type->length; i++)
        if (!is_printable(program, type->element, words + (size_t)i * type->element->words))
            return false;
    return true;
}

void bk_add_debugged_value(bk_buffer *text, const bk_program *program, const bk_fight *fight,
                           const bk_type *type, const int32_t *words) {
    const bk_machine *m = bk_const_machine_of(fight);
    uint32_t actor = type->kind == BK_TYPE_ACTOR ? bk_record_of(m, (uint32_t)*words) : 0;
    if (actor)
        bk_add_actor_name(text, program, m, actor);
    else if (type->kind == BK_TYPE_TIMER)
        bk_buffer_add_int(text, bk_frames_left(m->world->now, *words));
    else if (type->words && is_printable(program, type, words))
        bk_add_value(text, (bk_typed_value){program, fight, type, words});
    else
        bk_buffer_add(text, type->name);
}

static void show_part(walk *w, const char *name, const bk_type *type, uint32_t offset) {
    bk_view part = *w->parent;
    part.place.type = type;
    if (part.place.address) part.place.address += offset;
    if (part.words)
        part.words += offset;
    else
        memmove(part.own, part.own + offset, type->words * sizeof *part.own);
    show(w, part, name);
}

static void show_elements(walk *w) {
    const bk_type *type = w->parent->place.type;
    uint32_t length = type->length, first = w->to_skip;
    const int32_t *table =
        type->kind == BK_TYPE_TABLE
            ? table_content(w->parent->program, type, *words_of(w->parent), &length)
            : NULL;
    w->to_skip = 0;
    for (uint32_t i = first; i < length && !w->is_over; i++) {
        char name[BK_VIEW_NAME_SIZE];
        if (type->index)
            snprintf(name, sizeof name, "[%s]", type->index->cases[i].name);
        else
            snprintf(name, sizeof name, "[%u]", i);
        uint32_t offset = i * type->element->words;
        if (table)
            show(w, (bk_view){.place.type = type->element, .words = table + offset}, name);
        else
            show_part(w, name, type->element, offset);
    }
}

/* ---- Variables ---- */

static uint32_t address_of(const bk_machine *m, uint32_t operand, uint32_t frame, uint32_t actor) {
    uint32_t offset = BK_OFFSET_OF(operand);
    switch (BK_SPACE_OF(operand)) {
    case BK_SPACE_FRAME: return frame + offset;
    case BK_SPACE_SELF: return actor + offset;
    case BK_SPACE_LOOK_SELF: return bk_looks_of(m, actor) + offset;
    case BK_SPACE_LOOK_GLOBAL: return m->image->rule_words + offset;
    default: return offset;
    }
}

static void show_variable(walk *w, const bk_variable *variable, uint32_t frame, uint32_t actor) {
    uint32_t address = address_of(w->m, variable->operand, frame, actor);
    bk_view view = {.program = w->d->program,
                    .place = {.type = variable->type,
                              .address = address,
                              .actor = actor,
                              .handle = bk_handle_of(w->m, actor),
                              .local = variable->function >= 0 ? variable : NULL},
                    .words = w->m->heap + address};
    show(w, view, variable->name);
}

static void show_locals(walk *w, const bk_stack_call *call) {
    const bk_program *program = w->d->program;
    uint32_t locals[BK_MAX_LOCALS], count = bk_list_locals(program, call->pc, locals);
    for (uint32_t i = 0; i < count; i++) {
        bk_variable local = bk_local_variable(program, locals[i]);
        bool is_hidden = false;
        for (uint32_t later = i + 1; later < count; later++)
            is_hidden |= bk_local_variable(program, locals[later]).name == local.name;
        if (is_hidden) continue;
        if (local.constant)
            show(w, (bk_view){.place.type = local.type, .words = local.constant}, local.name);
        else
            show_variable(w, &program->variables[locals[i]], call->frame, call->self);
    }
}

/* An actor's variables, or with 0 those at top level. The script's own come before the library's.
 */
static void show_state(walk *w, uint32_t actor) {
    const bk_program *program = w->d->program;
    for (int standard = 0; standard < 2; standard++) {
        for (uint32_t i = 0; i < program->variable_count; i++) {
            const bk_variable *variable = &program->variables[i];
            bool is_own = variable->owner < 0
                              ? !actor && variable->function < 0
                              : actor && bk_in_range(bk_range((uint32_t)variable->owner,
                                                              w->m->types[variable->owner].family),
                                                     bk_type_index_of(w->m, actor));
            if (is_own && variable->name[0] != '(' &&
                program->sources.files[variable->at.file].standard == standard)
                show_variable(w, variable, 0, actor);
        }
    }
}

static void show_actors(walk *w) {
    static const bk_realm realms[] = {BK_REALM_RULES, BK_REALM_LOOKS};
    for (size_t i = 0; i < sizeof realms / sizeof *realms; i++) {
        bk_actor_cursor cursor = {0, 0};
        for (uint32_t actor;
             !w->is_over &&
             (actor = bk_next_of(w->m, realms[i], bk_family_of(w->m, BK_NO_ID), &cursor));) {
            bk_buffer name = {0};
            bk_add_actor_name(&name, w->d->program, w->m, actor);
            show(w, (bk_view){.sort = BK_VIEW_ACTOR, .place.actor = actor}, bk_buffer_text(&name));
            bk_buffer_free(&name);
        }
    }
}

/* ---- Bullets ---- */

/* A bullet's variables are columns of its pool, so their words are copied. */
static void show_columns(walk *w, const bk_kind *owner, uint32_t kind, uint32_t row) {
    if (owner->base) show_columns(w, owner->base, kind, row);
    for (uint32_t i = 0; i < owner->variables.count; i++) {
        const bk_entity *variable = owner->variables.items[i];
        int32_t field = bk_find_bullet_field(&w->d->world, kind, variable->name);
        if (field == BK_NO_FIELD || variable->type->words > BK_MAX_COPIED_WORDS) continue;
        bk_view view = {.program = w->d->program, .place.type = variable->type};
        for (uint32_t word = 0; word < variable->type->words; word++)
            bk_read_bullets(&w->d->world, kind, field + (int32_t)word, row, 1, &view.own[word]);
        show(w, view, variable->name);
    }
}

static void show_bullet(walk *w, uint32_t kind, uint32_t row) {
    if (kind >= bk_bullet_kinds(&w->d->world)) return;
    bk_bullets bullets = bk_get_bullets(&w->d->world, kind);
    if (row >= bullets.count) return;
    show_number(w, "pos", &bk_type_vec2, bullets.x[row], bullets.y[row]);
    show_number(w, "angle", &bk_type_angle, bullets.angle[row], 0);
    show_number(w, "speed", &bk_type_num, bullets.speed[row], 0);
    int32_t age = 0;
    bk_read_bullets(&w->d->world, kind, BK_FIELD_AGE, row, 1, &age);
    show_number(w, "age", &bk_type_int, age, 0);
    show_columns(w, w->d->program->compiler->kinds[w->m->bullet_types[kind].actor_type], kind, row);
}

/* `word` is kind << 24 | row. */
static void show_bullet_at(walk *w, uint32_t word) {
    show_bullet(w, word >> BK_ROW_BITS, word & ((1U << BK_ROW_BITS) - 1));
}

/* The actor that runs a bullet's act stands for that bullet. */
static void show_actor(walk *w, uint32_t actor) {
    if (w->d->program->compiler->kinds[bk_type_index_of(w->m, actor)]->realm == BK_REALM_BULLET)
        show_bullet_at(w, (uint32_t)w->m->heap[actor + BK_ACTOR_BULLET]);
    else
        show_state(w, actor);
}

static void show_bullets(walk *w, uint32_t kind) {
    uint32_t count = bk_get_bullets(&w->d->world, kind).count, first = w->to_skip;
    w->to_skip = 0;
    for (uint32_t row = first; row < count && !w->is_over; row++) {
        char name[BK_VIEW_NAME_SIZE];
        snprintf(name, sizeof name, "[%u]", row);
        show(w, (bk_view){.sort = BK_VIEW_BULLET, .kind = kind, .row = row}, name);
    }
}

static void show_parts(walk *w) {
    const bk_type *type = w->parent->place.type;
    if (!type->words) return;
    uint32_t first = (uint32_t)*words_of(w->parent);
    if (type->element) show_elements(w);
    if (type->kind == BK_TYPE_ACTOR && bk_record_of(w->m, first))
        show_state(w, bk_record_of(w->m, first));
    if (type->kind == BK_TYPE_BULLET_ROW) show_bullet_at(w, first);
    bk_bullet_ref bullet;
    if (type->kind == BK_TYPE_BULLET && bk_find_bullet(&w->d->world, (int32_t)first, &bullet))
        show_bullet(w, bullet.index, bullet.row);
    const bk_case *chosen =
        type->kind == BK_TYPE_ENUM && first < type->case_count ? &type->cases[first] : NULL;
    const bk_field *fields = chosen ? chosen->fields : type->fields;
    for (uint32_t i = 0; i < (chosen ? chosen->field_count : type->field_count); i++)
        show_part(w, fields[i].name, fields[i].type, fields[i].offset);
}

void bk_visit_children(const bk_debugger *d, const bk_view *view, uint32_t first,
                       bk_view_visitor *visitor, void *context) {
    walk w = {d, bk_const_machine_of(&d->world), view, first, visitor, context, false};
    switch (view->sort) {
    case BK_VIEW_VALUE: show_parts(&w); break;
    case BK_VIEW_LOCALS: show_locals(&w, &view->call); break;
    case BK_VIEW_ACTOR: show_actor(&w, view->place.actor); break;
    case BK_VIEW_GLOBALS:
        show_number(&w, "now()", &bk_type_int, (int32_t)d->search.halt.moment.frame, 0);
        show_state(&w, 0);
        break;
    case BK_VIEW_ACTORS: show_actors(&w); break;
    case BK_VIEW_BULLET_KINDS:
        for (uint32_t kind = 0; kind < bk_bullet_kinds(&d->world); kind++)
            show(&w, (bk_view){.sort = BK_VIEW_BULLETS, .kind = kind},
                 bk_symbol_name(d->program, bk_get_bullets(&d->world, kind).kind));
        break;
    case BK_VIEW_BULLETS: show_bullets(&w, view->kind); break;
    case BK_VIEW_BULLET: show_bullet(&w, view->kind, view->row); break;
    }
}

uint32_t bk_count_elements(const bk_debugger *d, const bk_view *view) {
    if (view->sort == BK_VIEW_BULLETS) return bk_get_bullets(&d->world, view->kind).count;
    const bk_type *type = view->sort == BK_VIEW_VALUE ? view->place.type : NULL;
    uint32_t length = type && type->kind == BK_TYPE_ARRAY ? type->length : 0;
    if (type && type->kind == BK_TYPE_TABLE)
        table_content(view->program, type, *words_of(view), &length);
    return length;
}

void bk_add_view(bk_buffer *text, const bk_debugger *d, const bk_view *view) {
    const int32_t *heap = bk_const_machine_of(&d->world)->heap;
    if (view->sort == BK_VIEW_VALUE) {
        bk_add_debugged_value(text, view->program, &d->world, view->place.type, words_of(view));
    } else if (view->sort == BK_VIEW_BULLETS) {
        bk_buffer_print(text, "%u live", bk_count_elements(d, view));
    } else if (view->sort == BK_VIEW_BULLET) {
        bk_bullets bullets = bk_get_bullets(&d->world, view->kind);
        const int32_t pos[] = {bullets.x[view->row], bullets.y[view->row]};
        bk_buffer_add(text, "at ");
        bk_add_debugged_value(text, d->program, &d->world, &bk_type_vec2, pos);
    } else if (view->sort == BK_VIEW_ACTOR) {
        bk_buffer_add(text, "at ");
        bk_add_debugged_value(text, d->program, &d->world, &bk_type_vec2,
                              heap + view->place.actor + BK_ACTOR_POS);
    }
}
