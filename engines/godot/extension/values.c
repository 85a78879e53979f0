#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double num_one = 65536.0, radians_per_step = 6.283185307179586 / 4294967296.0;

static bk_type_info info_of(const bk_value_type *type) {
    bk_type_info info = {.name = "nothing", .kind = BK_HOLDS_STRUCT};
    bk_describe_type(type, &info);
    return info;
}

GDExtensionVariantType variant_type_of(const bk_value_type *type) {
    bk_type_info info = info_of(type);
    switch (info.kind) {
    case BK_HOLDS_NUM:
    case BK_HOLDS_ANGLE: return GD_TYPE(FLOAT);
    case BK_HOLDS_BOOL: return GD_TYPE(BOOL);
    case BK_HOLDS_TEXT: return GD_TYPE(STRING);
    case BK_HOLDS_VECTOR: return info.count == 2 ? GD_TYPE(VECTOR2) : GD_TYPE(VECTOR3);
    case BK_HOLDS_STRUCT: return GD_TYPE(DICTIONARY);
    case BK_HOLDS_ARRAY: return GD_TYPE(ARRAY);
    case BK_HOLDS_ENUM: return info.words == 1 ? GD_TYPE(STRING_NAME) : GD_TYPE(DICTIONARY);
    default: return GD_TYPE(INT);
    }
}

/* ---- To Godot ---- */

variant fields_to_godot(const boss_world *world, const bk_value_type *type, const int32_t *words) {
    variant array = gd_new(GD_TYPE(ARRAY));
    bk_type_part part;
    for (uint32_t i = 0; bk_describe_part(type, i, &part); i++)
        gd_append(&array, value_to_godot(world, part.type, words + part.offset));
    return array;
}

static variant struct_to_godot(const boss_world *world, const bk_value_type *type,
                               const int32_t *words) {
    variant fields = gd_new(GD_TYPE(DICTIONARY));
    bk_type_part part;
    for (uint32_t i = 0; bk_describe_part(type, i, &part); i++)
        gd_put(&fields, part.name, value_to_godot(world, part.type, words + part.offset));
    return fields;
}

static variant case_to_godot(const boss_world *world, const bk_value_type *type,
                             const int32_t *words) {
    const char *name = bk_case_name(type, (uint32_t)words[0]);
    variant which = gd_string_name(name ? name : "");
    if (info_of(type).words == 1) return which;
    variant fields = gd_new(GD_TYPE(DICTIONARY));
    gd_put(&fields, "case", which);
    bk_type_part part;
    for (uint32_t i = 0; bk_describe_case_part(type, (uint32_t)words[0], i, &part); i++)
        gd_put(&fields, part.name, value_to_godot(world, part.type, words + part.offset));
    return fields;
}

static variant vector_to_godot(const int32_t *words, uint32_t count) {
    float axes[3] = {0};
    for (uint32_t i = 0; i < count && i < 3; i++) axes[i] = (float)(words[i] / num_one);
    return gd_vector(axes, count);
}

variant value_to_godot(const boss_world *world, const bk_value_type *type, const int32_t *words) {
    const bk_fight *fight = bk_bout_fight(world->bout);
    bk_type_info info = info_of(type);
    switch (info.kind) {
    case BK_HOLDS_NUM: return gd_float(words[0] / num_one);
    case BK_HOLDS_ANGLE: return gd_float(words[0] * radians_per_step);
    case BK_HOLDS_BOOL: return gd_bool(words[0]);
    case BK_HOLDS_TEXT: return gd_string(bk_text(fight, words[0]));
    case BK_HOLDS_ACTOR: return gd_int(bk_actor_number(fight, (bk_actor)words[0]));
    case BK_HOLDS_VECTOR: return vector_to_godot(words, info.count);
    case BK_HOLDS_STRUCT: return struct_to_godot(world, type, words);
    case BK_HOLDS_ARRAY: return fields_to_godot(world, type, words);
    case BK_HOLDS_ENUM: return case_to_godot(world, type, words);
    default: return gd_int(info.words ? words[0] : 0);
    }
}

/* ---- From Godot ---- */

static bool refuse(boss_world *world, const bk_value_type *type, const variant *value,
                   const char *why) {
    char *text = gd_to_text(value);
    const char *quote = gd_type(value) == GD_TYPE(STRING) ? "\"" : "";
    complain(world, "expected `%s`, found %s%.200s%s%s", info_of(type).name, quote,
             text ? text : "", quote, why);
    free(text);
    return false;
}

bool actor_from_godot(boss_world *world, int64_t number, bk_actor *actor) {
    bool possible = number > 0 && number <= UINT32_MAX;
    *actor = possible ? bk_bout_actor(world->bout, (uint32_t)number) : BK_NO_ACTOR;
    if (*actor != BK_NO_ACTOR || number == 0) return true;
    complain(world, "there is no actor %.0f, or it is gone", (double)number);
    world->cause = BK_ERROR_STALE_ACTOR;
    return false;
}

/* JSON and sliders give whole numbers as floats, so those will do. */
static bool whole_from_godot(const variant *value, double low, double high, int32_t *word) {
    double number;
    if (!gd_to_number(value, &number) || number != floor(number) || number < low || number > high)
        return false;
    *word = (int32_t)(uint32_t)(int64_t)number;
    return true;
}

/* A colour is 0xRRGGBBAA, which a plain `int` takes with its top bit as the sign. */
static bool int_from_godot(bk_type_info info, const variant *value, int32_t *word) {
    bool plain = info.low == INT32_MIN && info.high == INT32_MAX;
    if (!plain || gd_type(value) != GD_TYPE(COLOR))
        return whole_from_godot(value, info.low, info.high, word);
    variant packed = gd_call(value, "to_rgba32", NULL, 0);
    return whole_from_godot(&packed, 0, UINT32_MAX, word);
}

static bool is_string(const variant *value) {
    return gd_type(value) == GD_TYPE(STRING) || gd_type(value) == GD_TYPE(STRING_NAME);
}

static bool part_from_godot(boss_world *world, const bk_value_type *type, const variant *value,
                            variant key, bk_type_part part, int32_t *words) {
    variant item;
    if (!gd_get(value, key, &item)) {
        refuse(world, type, value, "");
        return complain(world, "%s, which has no `%s`", world->problem, part.name);
    }
    bool ok = value_from_godot(world, part.type, &item, words + part.offset);
    gd_free(item);
    return ok || (*part.name && complain(world, "`%s`: %s", part.name, world->problem));
}

static bool parts_from_godot(boss_world *world, const bk_value_type *type, const variant *value,
                             int32_t *words) {
    bk_type_info info = info_of(type);
    GDExtensionVariantType given = gd_type(value);
    bool by_name = given == GD_TYPE(DICTIONARY) || given == GD_TYPE(OBJECT);
    if (info.kind == BK_HOLDS_VECTOR) {
        GDExtensionVariantType whole = info.count == 2 ? GD_TYPE(VECTOR2I) : GD_TYPE(VECTOR3I);
        if (given != variant_type_of(type) && given != whole) return refuse(world, type, value, "");
    } else if (!by_name && gd_size(value) != info.count) {
        refuse(world, type, value, "");
        return complain(world, "%s; it takes %u value%s", world->problem, info.count,
                        info.count == 1 ? "" : "s");
    }
    bk_type_part part;
    for (uint32_t i = 0; bk_describe_part(type, i, &part); i++) {
        variant key = by_name && *part.name ? gd_string(part.name) : gd_int(i);
        if (!part_from_godot(world, type, value, key, part, words)) return false;
    }
    return true;
}

static bool find_case(const bk_value_type *type, const variant *which, int32_t *word) {
    uint32_t count = info_of(type).count, found = 0;
    if (!is_string(which)) return whole_from_godot(which, 0, count - 1.0, word);
    char *name = gd_to_text(which);
    while (name && found < count && strcmp(bk_case_name(type, found), name) != 0) found++;
    *word = (int32_t)found;
    bool ok = name && found < count;
    free(name);
    return ok;
}

static bool case_from_godot(boss_world *world, const bk_value_type *type, const variant *value,
                            int32_t *words) {
    variant which;
    if (gd_type(value) != GD_TYPE(DICTIONARY) || !gd_get(value, gd_string("case"), &which))
        which = gd_copy(value);
    bool found = find_case(type, &which, words);
    gd_free(which);
    if (!found) return refuse(world, type, value, ", which is none of its cases");
    bk_type_part part;
    for (uint32_t i = 0; bk_describe_case_part(type, (uint32_t)words[0], i, &part); i++)
        if (!part_from_godot(world, type, value, gd_string(part.name), part, words)) return false;
    return true;
}

static bool text_from_godot(boss_world *world, const bk_value_type *type, const variant *value,
                            int32_t *word) {
    if (!is_string(value)) return refuse(world, type, value, "");
    char *text = gd_to_text(value);
    bool found = bk_script_find_text(world->script, text, word);
    free(text);
    return found || refuse(world, type, value, ", which is not written anywhere in the script");
}

bool value_from_godot(boss_world *world, const bk_value_type *type, const variant *value,
                      int32_t *words) {
    bk_type_info info = info_of(type);
    double number;
    switch (info.kind) {
    case BK_HOLDS_INT: return int_from_godot(info, value, words) || refuse(world, type, value, "");
    case BK_HOLDS_NUM:
        if (!gd_to_number(value, &number)) break;
        return bk_num_from_double(number, words) ||
               refuse(world, type, value, ", which is not within 32768 of zero");
    case BK_HOLDS_ANGLE:
        if (gd_to_number(value, &number) && bk_angle_from_radians(number, words)) return true;
        break;
    case BK_HOLDS_BOOL:
        if (gd_type(value) != GD_TYPE(BOOL)) break;
        *words = *(bool *)gd_inside(value);
        return true;
    case BK_HOLDS_ACTOR:
        if (!whole_from_godot(value, 0, INT32_MAX, words)) break;
        return actor_from_godot(world, *words, (bk_actor *)words);
    case BK_HOLDS_TEXT: return text_from_godot(world, type, value, words);
    case BK_HOLDS_ENUM: return case_from_godot(world, type, value, words);
    case BK_HOLDS_OTHER: return complain(world, "a game cannot give a `%s`", info.name);
    default: return parts_from_godot(world, type, value, words);
    }
    return refuse(world, type, value, "");
}
