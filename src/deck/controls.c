#include "deck/controls.h"

#include "playback/files/load.h"
#include "playback/values/value_text.h"

#include <math.h>
#include <string.h>

enum { LEFT, RIGHT, UP, DOWN };
enum { MOVE = 0, LOOK = 4, ACTION = 8, ACTIONS = 7, NUMBER = 15, NUMBERS = 9, SLOW = 24 };
enum { SHOULDER = 25, L1 = 0, R1, L2, R2, SHOULDERS };
enum { MOST_FIELDS = 8 };

static const float dead_zone = 0.2F;
static const float position_speed = 4;

static const struct source {
    int button;
    bk_keycode key;
    bk_pad_button pad;
} sources[] = {
    {MOVE + LEFT, BK_KEY_LEFT, BK_PAD_LEFT},
    {MOVE + RIGHT, BK_KEY_RIGHT, BK_PAD_RIGHT},
    {MOVE + UP, BK_KEY_UP, BK_PAD_UP},
    {MOVE + DOWN, BK_KEY_DOWN, BK_PAD_DOWN},
    {MOVE + LEFT, BK_KEY_A, BK_NO_BUTTON},
    {MOVE + RIGHT, BK_KEY_D, BK_NO_BUTTON},
    {MOVE + UP, BK_KEY_W, BK_NO_BUTTON},
    {MOVE + DOWN, BK_KEY_S, BK_NO_BUTTON},
    {LOOK + LEFT, BK_KEY_J, BK_NO_BUTTON},
    {LOOK + RIGHT, BK_KEY_L, BK_NO_BUTTON},
    {LOOK + UP, BK_KEY_I, BK_NO_BUTTON},
    {LOOK + DOWN, BK_KEY_K, BK_NO_BUTTON},
    {ACTION + 0, BK_KEY_Z, BK_PAD_A},
    {ACTION + 1, BK_KEY_X, BK_PAD_B},
    {ACTION + 2, BK_KEY_C, BK_PAD_X},
    {ACTION + 3, BK_KEY_V, BK_PAD_Y},
    {ACTION + 4, BK_KEY_B, BK_PAD_LEFTSHOULDER},
    {ACTION + 5, BK_KEY_N, BK_PAD_RIGHTSHOULDER},
    {ACTION + 6, BK_KEY_M, BK_PAD_RIGHTSTICK},
    {NUMBER + 0, BK_KEY_1, BK_NO_BUTTON},
    {NUMBER + 1, BK_KEY_2, BK_NO_BUTTON},
    {NUMBER + 2, BK_KEY_3, BK_NO_BUTTON},
    {NUMBER + 3, BK_KEY_4, BK_NO_BUTTON},
    {NUMBER + 4, BK_KEY_5, BK_NO_BUTTON},
    {NUMBER + 5, BK_KEY_6, BK_NO_BUTTON},
    {NUMBER + 6, BK_KEY_7, BK_NO_BUTTON},
    {NUMBER + 7, BK_KEY_8, BK_NO_BUTTON},
    {NUMBER + 8, BK_KEY_9, BK_NO_BUTTON},
    {SHOULDER + L1, BK_KEY_Q, BK_PAD_LEFTSHOULDER},
    {SHOULDER + R1, BK_KEY_E, BK_PAD_RIGHTSHOULDER},
    {SHOULDER + L2, BK_KEY_F, BK_NO_BUTTON},
    {SHOULDER + R2, BK_KEY_G, BK_NO_BUTTON},
    {SLOW, BK_KEY_LSHIFT, BK_PAD_LEFTSTICK},
    {SLOW, BK_KEY_RSHIFT, BK_NO_BUTTON},
};
enum { SOURCES = sizeof sources / sizeof *sources };
_Static_assert(SOURCES <= 64, "`held` has a bit for each");

/* ---- Choosing bindings ---- */

/* What the number keys choose among: a variable's type, or a message's only field's. */
static const bk_type *choice_type(const bk_program *program, bk_id id) {
    const bk_type *type = program->symbol_types[id];
    if (!type || bk_symbol_at(program, id)->kind != BK_MESSAGE) return type;
    return type->field_count == 1 ? type->fields[0].type : NULL;
}

/* How many values a type has, or 0 if the number keys cannot choose among them. */
static int count_choices(const bk_type *type) {
    if (!type || type->words != 1) return 0;
    int64_t count = type->kind == BK_TYPE_ENUM  ? type->case_count
                    : type->kind == BK_TYPE_INT ? (int64_t)type->high - type->low + 1
                                                : 0;
    return count <= NUMBERS ? (int)count : 0;
}

static int32_t nth_choice(const bk_type *type, int index) {
    return type->kind == BK_TYPE_INT ? type->low + index : index;
}

/* What a key sends in a message's fields. False if there is no sensible value. */
static bool fill_fields(const bk_type *fields, int32_t words[MOST_FIELDS]) {
    if (fields && fields->words > MOST_FIELDS) return false;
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
    for (int i = 0; i < ACTIONS && !claim(controls, kind, id, ACTION + i);) i++;
}

/* Inputs get their buttons in these passes, so those of an earlier pass get the handier ones. */
enum { NAMED_PASS, VARIABLE_PASS, MESSAGE_PASS, FIELDS_PASS, PASSES };

static void bind_variable(bk_controls *controls, const bk_program *program, bk_id id, int pass) {
    static const char *const arrows[] = {"left", "right", "up", "down"};
    const char *name = bk_symbol_name(program, id);
    const bk_type *type = program->symbol_types[id];
    bool is_vec2 = type->kind == BK_TYPE_VECTOR && type->words == 2;
    if (pass == NAMED_PASS) {
        if (is_vec2 && strcmp(name, "move") == 0) claim(controls, BK_BIND_DIRECTION, id, MOVE);
        if (is_vec2 && strcmp(name, "look") == 0) claim(controls, BK_BIND_DIRECTION, id, LOOK);
        if (type->kind == BK_TYPE_STRUCT && type->words <= MOST_FIELDS &&
            strcmp(name, "shoulders") == 0) {
            claim(controls, BK_BIND_SHOULDERS, id, SHOULDER);
        }
        for (int i = 0; i < 4 && type->kind == BK_TYPE_BOOL; i++) {
            if (strcmp(name, arrows[i]) == 0) claim(controls, BK_BIND_HELD, id, MOVE + i);
        }
    } else if (pass == VARIABLE_PASS) {
        if (is_vec2 && strcmp(name, "player") == 0) claim(controls, BK_BIND_POSITION, id, MOVE);
        if (type->kind == BK_TYPE_BOOL) claim_action(controls, BK_BIND_HELD, id);
        if (count_choices(type) > 0) claim(controls, BK_BIND_NUMBERS, id, NUMBER);
    }
}

static void bind_message(bk_controls *controls, const bk_program *program, bk_id id, int pass) {
    if (strchr(bk_symbol_name(program, id), '.')) return; /* the end of an extern act */
    if (pass != (bk_symbol_at(program, id)->words == 0 ? MESSAGE_PASS : FIELDS_PASS)) return;
    if (count_choices(choice_type(program, id)) > 0) claim(controls, BK_BIND_NUMBERS, id, NUMBER);
    int32_t words[MOST_FIELDS] = {0};
    if (fill_fields(program->symbol_types[id], words)) claim_action(controls, BK_BIND_MESSAGE, id);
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

/* ---- Reading the devices ---- */

static void set_source(bk_controls *controls, int source, bool on_pad, bool down) {
    uint64_t *held = &controls->held[on_pad];
    uint64_t bit = (uint64_t)1 << source;
    if (down && !(*held & bit)) controls->pressed |= 1U << sources[source].button;
    *held = down ? *held | bit : *held & ~bit;
}

void bk_controls_key(bk_controls *controls, bk_keycode key, bool down) {
    for (int i = 0; i < SOURCES; i++) {
        if (sources[i].key == key) set_source(controls, i, false, down);
    }
}

void bk_controls_pad(bk_controls *controls, bk_pad_button button, bool down) {
    for (int i = 0; i < SOURCES && button != BK_NO_BUTTON; i++) {
        if (sources[i].pad == button) set_source(controls, i, true, down);
    }
}

static const float *stick_of(const bk_controls *controls, int button) {
    const float *stick = &controls->axes[button == LOOK ? BK_RIGHT_STICK : BK_LEFT_STICK];
    return hypotf(stick[0], stick[1]) > dead_zone ? stick : NULL;
}

/* A leaning stick counts as the arrows that it leans toward. */
static uint32_t buttons_down(const bk_controls *controls) {
    uint32_t down = controls->pressed;
    for (int i = 0; i < SOURCES; i++) {
        if ((controls->held[0] | controls->held[1]) >> i & 1) down |= 1U << sources[i].button;
    }
    for (int i = 0; i < 2; i++) {
        if (controls->axes[BK_TRIGGERS + i] > dead_zone) down |= 1U << (SHOULDER + L2 + i);
    }
    for (int first = MOVE; first <= LOOK; first += LOOK - MOVE) {
        const float *stick = stick_of(controls, first);
        for (int axis = 0; stick && axis < 2; axis++) {
            if (fabsf(stick[axis]) < hypotf(stick[0], stick[1]) * 0.4F) continue;
            down |= 1U << (first + axis * 2 + (stick[axis] > 0));
        }
    }
    return down;
}

static uint32_t buttons_of(const bk_key_binding *binding, const bk_program *program) {
    int count = binding->kind == BK_BIND_NUMBERS ? count_choices(choice_type(program, binding->id))
                : binding->kind <= BK_BIND_POSITION || binding->kind == BK_BIND_SHOULDERS ? 4
                                                                                          : 1;
    return ((1U << count) - 1) << binding->button;
}

bool bk_controls_active(const bk_controls *controls, const bk_program *program) {
    uint32_t down = buttons_down(controls);
    for (uint32_t i = 0; i < controls->binding_count; i++) {
        if (down & buttons_of(&controls->bindings[i], program)) return true;
    }
    return false;
}

static void read_direction(const bk_controls *controls, int first, float direction[2]) {
    uint32_t down = buttons_down(controls);
    const float *stick = stick_of(controls, first);
    for (int axis = 0; axis < 2; axis++) {
        uint32_t pair = down >> (first + axis * 2);
        direction[axis] = stick ? stick[axis] : (float)(pair >> 1 & 1) - (float)(pair & 1);
    }
    float scale = (down >> SLOW & 1 ? 0.4F : 1) / fmaxf(hypotf(direction[0], direction[1]), 1);
    for (int axis = 0; axis < 2; axis++) direction[axis] *= scale;
}

/* ---- Giving inputs ---- */

static void steer(const bk_controls *controls, const bk_image *image, int32_t position[2]) {
    const int32_t field[2] = {image->field_width, image->field_height};
    float direction[2];
    read_direction(controls, MOVE, direction);
    for (int axis = 0; axis < 2; axis++) {
        int64_t step = lroundf(direction[axis] * position_speed * 65536);
        int64_t moved = position[axis] + step;
        if (step < 0 ? moved >= 0 : moved <= field[axis]) position[axis] = (int32_t)moved;
    }
}

/* A trigger runs through its field's range, and a button gives the middle. */
static void press_shoulders(const bk_controls *controls, const bk_type *type, int32_t *words) {
    static const char *const names[SHOULDERS] = {"l1", "r1", "l2", "r2"};
    uint32_t down = buttons_down(controls) >> SHOULDER;
    for (const bk_field *field = type->fields; field < type->fields + type->field_count; field++) {
        int32_t full = field->type->kind == BK_TYPE_INT ? field->type->high : 1;
        for (int i = 0; i < SHOULDERS; i++) {
            if (strcmp(field->name, names[i]) != 0) continue;
            float travel = i < L2 ? 0 : controls->axes[BK_TRIGGERS + i - L2];
            double pressure = travel > dead_zone ? travel : (down >> i & 1) * 0.5;
            words[field->offset] = (int32_t)ceil(pressure * full);
        }
    }
}

/* Turns an input's present value into its next. False if there is nothing to give. */
static bool next_value(const bk_controls *controls, const bk_key_binding *binding,
                       const bk_program *program, int32_t words[MOST_FIELDS]) {
    uint32_t pressed = (controls->pressed & buttons_of(binding, program)) >> binding->button;
    float direction[2];
    switch (binding->kind) {
    case BK_BIND_DIRECTION:
        read_direction(controls, binding->button, direction);
        for (int axis = 0; axis < 2; axis++) words[axis] = (int32_t)(direction[axis] * 65536);
        return true;
    case BK_BIND_POSITION: steer(controls, program->image, words); return true;
    case BK_BIND_HELD: words[0] = (int32_t)(buttons_down(controls) >> binding->button & 1); break;
    case BK_BIND_MESSAGE: return pressed && fill_fields(program->symbol_types[binding->id], words);
    case BK_BIND_SHOULDERS:
        press_shoulders(controls, program->symbol_types[binding->id], words);
        break;
    case BK_BIND_NUMBERS:
        if (!pressed) return false;
        words[0] = nth_choice(choice_type(program, binding->id), __builtin_ctz(pressed));
        break;
    }
    return true;
}

static void give(const bk_controls *controls, const bk_key_binding *binding, bk_session *session,
                 bk_actor actor) {
    const bk_symbol *symbol = bk_symbol_at(session->program, binding->id);
    int32_t before[MOST_FIELDS] = {0};
    int32_t words[MOST_FIELDS] = {0};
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
    controls->used |= buttons_down(controls);
    for (uint32_t i = 0; i < controls->binding_count; i++) {
        const bk_key_binding *binding = &controls->bindings[i];
        if (!(controls->used & buttons_of(binding, session->program))) continue;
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

/* ---- In words ---- */

static const char *const button_names[] = {"a",
                                           "b",
                                           "x",
                                           "y",
                                           "back",
                                           "guide",
                                           "start",
                                           "leftstick",
                                           "rightstick",
                                           "leftshoulder",
                                           "rightshoulder",
                                           "dpup",
                                           "dpdown",
                                           "dpleft",
                                           "dpright"};

static void add_effect(bk_buffer *effect, const bk_key_binding *binding,
                       const bk_program *program) {
    bk_add_full_name(effect, program, binding->id);
    const bk_type *fields = program->symbol_types[binding->id];
    int32_t words[MOST_FIELDS] = {0};
    if (binding->kind == BK_BIND_MESSAGE && fields && fields->words && fill_fields(fields, words)) {
        bk_add_value(effect, (bk_typed_value){program, NULL, fields, words});
    }
    const bk_type *type = choice_type(program, binding->id);
    for (int i = 0; binding->kind == BK_BIND_NUMBERS && i < count_choices(type); i++) {
        words[0] = nth_choice(type, i);
        bk_buffer_add(effect, i == 0 ? ": " : ", ");
        bk_add_value(effect, (bk_typed_value){program, NULL, type, words});
    }
}

void bk_describe_binding(const bk_key_binding *binding, const bk_program *program,
                         const char *(*name_key)(bk_keycode key), bk_buffer *keys, bk_buffer *pad,
                         bk_buffer *effect) {
    static const bk_keycode clusters[2][4] = {{BK_KEY_W, BK_KEY_A, BK_KEY_S, BK_KEY_D},
                                              {BK_KEY_I, BK_KEY_J, BK_KEY_K, BK_KEY_L}};
    add_effect(effect, binding, program);
    if (binding->kind == BK_BIND_NUMBERS) {
        bk_buffer_print(keys, "1-%d", count_choices(choice_type(program, binding->id)));
    } else if (binding->kind == BK_BIND_SHOULDERS) {
        for (const struct source *source = sources; source < sources + SOURCES; source++) {
            if (source->button >= SHOULDER) bk_buffer_add(keys, name_key(source->key));
        }
        bk_buffer_add(pad, "L1 R1 L2 R2");
    } else if (binding->kind <= BK_BIND_POSITION) {
        bool looks = binding->button == LOOK;
        if (!looks) bk_buffer_add(keys, "Arrows, ");
        for (int i = 0; i < 4; i++) bk_buffer_add(keys, name_key(clusters[looks][i]));
        bk_buffer_add(pad, looks ? "right stick" : "left stick");
        if (!looks) bk_buffer_add(effect, " (Shift: slowly)");
    } else {
        const struct source *source = sources;
        while (source->button != binding->button) source++;
        bk_buffer_add(keys, name_key(source->key));
        bk_buffer_print(pad, "pad %s", button_names[source->pad]);
    }
}
