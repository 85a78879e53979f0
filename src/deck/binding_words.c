/* A binding in words, for the list of keys. */
#include "deck/bindings.h"
#include "deck/buttons.h"
#include "playback/files/load.h"
#include "playback/values/value_text.h"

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
    int32_t words[BK_MOST_BOUND_WORDS] = {0};
    if (binding->kind == BK_BIND_MESSAGE && fields && fields->words &&
        bk_fill_fields(fields, words)) {
        bk_add_value(effect, (bk_typed_value){program, NULL, fields, words});
    }
    const bk_type *type = bk_choice_type(program, binding->id);
    for (int i = 0; binding->kind == BK_BIND_NUMBERS && i < bk_count_choices(type); i++) {
        words[0] = bk_nth_choice(type, i);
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
        bk_buffer_print(keys, "1-%d", bk_count_choices(bk_choice_type(program, binding->id)));
    } else if (binding->kind == BK_BIND_SHOULDERS) {
        for (int i = 0; i < BK_SHOULDER_BUTTONS; i++)
            bk_buffer_add(keys, name_key(bk_source_of(BK_BUTTON_SHOULDER + i)->key));
        bk_buffer_add(pad, "L1 R1 L2 R2");
    } else if (binding->kind <= BK_BIND_POSITION) {
        bool looks = binding->button == BK_BUTTON_LOOK;
        if (!looks) bk_buffer_add(keys, "Arrows, ");
        for (int i = 0; i < 4; i++) bk_buffer_add(keys, name_key(clusters[looks][i]));
        bk_buffer_add(pad, looks ? "right stick" : "left stick");
        if (!looks) bk_buffer_add(effect, " (Shift: slowly)");
    } else {
        const bk_button_source *source = bk_source_of(binding->button);
        bk_buffer_add(keys, name_key(source->key));
        bk_buffer_print(pad, "pad %s", button_names[source->pad]);
    }
}
