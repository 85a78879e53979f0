#include "deck/bindings.h"

#include "deck/buttons.h"
#include "playback/files/load.h"

#include <string.h>

const bk_type *bk_choice_type(const bk_program *program, bk_id id) {
    const bk_type *type = program->symbol_types[id];
    if (!type || bk_symbol_at(program, id)->kind != BK_MESSAGE) return type;
    return type->field_count == 1 ? type->fields[0].type : NULL;
}

int bk_count_choices(const bk_type *type) {
    if (!type || type->words != 1) return 0;
    int64_t count = type->kind == BK_TYPE_ENUM  ? type->case_count
                    : type->kind == BK_TYPE_INT ? (int64_t)type->high - type->low + 1
                                                : 0;
    return count <= BK_NUMBER_BUTTONS ? (int)count : 0;
}

int32_t bk_nth_choice(const bk_type *type, int index) {
    return type->kind == BK_TYPE_INT ? type->low + index : index;
}

bool bk_fill_fields(const bk_type *fields, int32_t words[BK_MOST_BOUND_WORDS]) {
    if (fields && fields->words > BK_MOST_BOUND_WORDS) return false;
    for (uint32_t i = 0; fields && i < fields->field_count; i++) {
        const bk_type *type = fields->fields[i].type;
        int32_t *word = &words[fields->fields[i].offset];
        if (type->kind == BK_TYPE_INT) {
            bool ranged = type->low > INT32_MIN || type->high < INT32_MAX;
            *word = ranged ? (int32_t)(((int64_t)type->low + type->high + 1) / 2) : 1;
        } else if (type->kind == BK_TYPE_NUM) {
            *word = BK_NUM(1);
        } else if (type->kind != BK_TYPE_BOOL) {
            return false;
        }
    }
    return true;
}

static bool claim(bk_controls *controls, bk_binding_kind kind, bk_id id, int button) {
    for (uint32_t i = 0; i < controls->binding_count; i++) {
        if (controls->bindings[i].button == button || controls->bindings[i].id == id) return false;
    }
    if (controls->binding_count == BK_MOST_BINDINGS) return false;
    controls->bindings[controls->binding_count++] = (bk_key_binding){kind, id, button};
    return true;
}

static void claim_action(bk_controls *controls, bk_binding_kind kind, bk_id id) {
    for (int i = 0; i < BK_ACTION_BUTTONS && !claim(controls, kind, id, BK_BUTTON_ACTION + i);) i++;
}

/* Inputs get their buttons in these passes, so those of an earlier pass get the handier ones. */
enum { NAMED_PASS, VARIABLE_PASS, MESSAGE_PASS, FIELDS_PASS, PASSES };

static void bind_variable(bk_controls *controls, const bk_program *program, bk_id id, int pass) {
    static const char *const arrows[] = {"left", "right", "up", "down"};
    const char *name = bk_symbol_name(program, id);
    const bk_type *type = program->symbol_types[id];
    bool is_vec2 = type->kind == BK_TYPE_VECTOR && type->words == 2;
    if (pass == NAMED_PASS) {
        if (is_vec2 && strcmp(name, "move") == 0)
            claim(controls, BK_BIND_DIRECTION, id, BK_BUTTON_MOVE);
        if (is_vec2 && strcmp(name, "look") == 0)
            claim(controls, BK_BIND_DIRECTION, id, BK_BUTTON_LOOK);
        if (type->kind == BK_TYPE_STRUCT && type->words <= BK_MOST_BOUND_WORDS &&
            strcmp(name, "shoulders") == 0) {
            claim(controls, BK_BIND_SHOULDERS, id, BK_BUTTON_SHOULDER);
        }
        for (int i = 0; i < 4 && type->kind == BK_TYPE_BOOL; i++) {
            if (strcmp(name, arrows[i]) == 0) claim(controls, BK_BIND_HELD, id, BK_BUTTON_MOVE + i);
        }
    } else if (pass == VARIABLE_PASS) {
        if (is_vec2 && strcmp(name, "player") == 0)
            claim(controls, BK_BIND_POSITION, id, BK_BUTTON_MOVE);
        if (type->kind == BK_TYPE_BOOL) claim_action(controls, BK_BIND_HELD, id);
        if (bk_count_choices(type) > 0) claim(controls, BK_BIND_NUMBERS, id, BK_BUTTON_NUMBER);
    }
}

static void bind_message(bk_controls *controls, const bk_program *program, bk_id id, int pass) {
    if (strchr(bk_symbol_name(program, id), '.')) return; /* the end of an extern act */
    if (pass != (bk_symbol_at(program, id)->words == 0 ? MESSAGE_PASS : FIELDS_PASS)) return;
    if (bk_count_choices(bk_choice_type(program, id)) > 0)
        claim(controls, BK_BIND_NUMBERS, id, BK_BUTTON_NUMBER);
    int32_t words[BK_MOST_BOUND_WORDS] = {0};
    if (bk_fill_fields(program->symbol_types[id], words))
        claim_action(controls, BK_BIND_MESSAGE, id);
}

void bk_bind_controls(bk_controls *controls, const bk_program *program) {
    controls->binding_count = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        for (bk_id id = 1; id < bk_symbol_count(program); id++) {
            const bk_symbol *symbol = bk_symbol_at(program, id);
            if (!(symbol->flags & BK_IS_INPUT)) continue;
            if (symbol->kind == BK_VARIABLE) bind_variable(controls, program, id, pass);
            if (symbol->kind == BK_MESSAGE) bind_message(controls, program, id, pass);
        }
    }
}

uint32_t bk_buttons_of(const bk_key_binding *binding, const bk_program *program) {
    int count = binding->kind == BK_BIND_NUMBERS
                    ? bk_count_choices(bk_choice_type(program, binding->id))
                : binding->kind <= BK_BIND_POSITION || binding->kind == BK_BIND_SHOULDERS ? 4
                                                                                          : 1;
    return ((1U << count) - 1) << binding->button;
}
