#include "deck/controls.h"

#include "deck/bindings.h"
#include "deck/buttons.h"
#include "playback/files/load.h"

#include <math.h>
#include <string.h>

static const float position_speed = 4;

bool bk_controls_active(const bk_controls *controls, const bk_program *program) {
    uint32_t down = bk_buttons_down(controls);
    for (uint32_t i = 0; i < controls->binding_count; i++) {
        if (down & bk_buttons_of(&controls->bindings[i], program)) return true;
    }
    return false;
}

static void steer(const bk_controls *controls, const bk_image *image, int32_t position[2]) {
    const int32_t field[2] = {image->field_width, image->field_height};
    float direction[2];
    bk_read_direction(controls, BK_BUTTON_MOVE, direction);
    for (int axis = 0; axis < 2; axis++) {
        int64_t step = lroundf(direction[axis] * position_speed * 65536);
        int64_t moved = position[axis] + step;
        if (step < 0 ? moved >= 0 : moved <= field[axis]) position[axis] = (int32_t)moved;
    }
}

/* A trigger runs through its field's range, and a button gives the middle. */
static void press_shoulders(const bk_controls *controls, const bk_type *type, int32_t *words) {
    static const char *const names[BK_SHOULDER_BUTTONS] = {"l1", "r1", "l2", "r2"};
    uint32_t down = bk_buttons_down(controls) >> BK_BUTTON_SHOULDER;
    for (const bk_field *field = type->fields; field < type->fields + type->field_count; field++) {
        int32_t full = field->type->kind == BK_TYPE_INT ? field->type->high : 1;
        for (int i = 0; i < BK_SHOULDER_BUTTONS; i++) {
            if (strcmp(field->name, names[i]) != 0) continue;
            float travel =
                i < BK_SHOULDER_L2 ? 0 : controls->axes[BK_TRIGGERS + i - BK_SHOULDER_L2];
            double pressure = travel > BK_DEAD_ZONE ? travel : (down >> i & 1) * 0.5;
            words[field->offset] = (int32_t)ceil(pressure * full);
        }
    }
}

/* Turns an input's present value into its next. False if there is nothing to give. */
static bool next_value(const bk_controls *controls, const bk_key_binding *binding,
                       const bk_program *program, int32_t words[BK_MOST_BOUND_WORDS]) {
    uint32_t pressed = (controls->pressed & bk_buttons_of(binding, program)) >> binding->button;
    float direction[2];
    switch (binding->kind) {
    case BK_BIND_DIRECTION:
        bk_read_direction(controls, binding->button, direction);
        for (int axis = 0; axis < 2; axis++) words[axis] = (int32_t)(direction[axis] * 65536);
        return true;
    case BK_BIND_POSITION: steer(controls, program->image, words); return true;
    case BK_BIND_HELD:
        words[0] = (int32_t)(bk_buttons_down(controls) >> binding->button & 1);
        break;
    case BK_BIND_MESSAGE:
        return pressed && bk_fill_fields(program->symbol_types[binding->id], words);
    case BK_BIND_SHOULDERS:
        press_shoulders(controls, program->symbol_types[binding->id], words);
        break;
    case BK_BIND_NUMBERS:
        if (!pressed) return false;
        words[0] = bk_nth_choice(bk_choice_type(program, binding->id), __builtin_ctz(pressed));
        break;
    }
    return true;
}

static void give(const bk_controls *controls, const bk_key_binding *binding, bk_session *session,
                 bk_actor actor) {
    const bk_symbol *symbol = bk_symbol_at(session->program, binding->id);
    int32_t before[BK_MOST_BOUND_WORDS] = {0};
    int32_t words[BK_MOST_BOUND_WORDS] = {0};
    if (symbol->kind == BK_VARIABLE) {
        if (bk_get(&session->fight, actor, binding->id, before, symbol->words) != BK_OK) return;
        memcpy(words, before, sizeof words);
    }
    if (!next_value(controls, binding, session->program, words)) return;
    if (symbol->kind == BK_MESSAGE) {
        bk_post(&session->fight, actor, binding->id, words, symbol->words);
    } else if (memcmp(words, before, sizeof words) != 0) {
        bk_set(&session->fight, actor, binding->id, words, symbol->words);
    }
}

void bk_claim_inputs(bk_controls *controls) {
    controls->used = UINT32_MAX;
}

void bk_apply_controls(bk_controls *controls, bk_session *session) {
    controls->used |= bk_buttons_down(controls);
    for (uint32_t i = 0; i < controls->binding_count; i++) {
        const bk_key_binding *binding = &controls->bindings[i];
        if (!(controls->used & bk_buttons_of(binding, session->program))) continue;
        const bk_symbol *symbol = bk_symbol_at(session->program, binding->id);
        if (symbol->owner == BK_NO_ID || symbol->kind == BK_MESSAGE) {
            give(controls, binding, session, BK_NO_ACTOR);
            continue;
        }
        bk_actor actor = BK_NO_ACTOR;
        while ((actor = bk_next_actor(&session->fight, symbol->owner, actor)) != BK_NO_ACTOR) {
            give(controls, binding, session, actor);
        }
    }
    controls->pressed = 0;
}
