/* The native half of the Godot addon: two classes, BossProgram and BossWorld, on bosskit/binding.h.
 * The nodes in addons/bosskit are written in GDScript on top of them. Start at classes.h.
 *
 * This file makes Godot's Variant easy to use from C. A `variant` that is returned belongs to the
 * caller, who must free it or hand it to a function that takes one by value. */
#ifndef BK_GODOT_VARIANTS_H
#define BK_GODOT_VARIANTS_H

#include <gdextension_interface.h>

#include <stdbool.h>
#include <stddef.h>

/** As large as in a Godot with single-precision floats. All zeros is null. */
typedef struct variant {
    uint64_t opaque[3];
} variant;

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

/** Finds the calls of Godot's that the rest of this file needs. */
void gd_load_variants(GDExtensionInterfaceGetProcAddress find);

variant gd_null(void);
variant gd_bool(bool value);
variant gd_int(int64_t value);
variant gd_float(double value);
variant gd_string(const char *text);
variant gd_string_name(const char *text);
/** A Vector2 or a Vector3. */
variant gd_vector(const float *axes, uint32_t count);
/** The default value of a type, such as an empty Array. */
variant gd_new(GDExtensionVariantType type);
variant gd_copy(const variant *value);
void gd_free(variant value);

GDExtensionVariantType gd_type(const variant *value);

/** Where a variant keeps its value: an int64_t, a double, a vector's floats, a StringName... */
void *gd_inside(const variant *value);

/** The value of an int or a float. False for any other type. */
bool gd_to_number(const variant *value, double *number);

/** What str() gives, as UTF-8 for the caller to free. NULL if out of memory. */
char *gd_to_text(const variant *value);

/** Calls a method of any value, with at most four arguments. Null if that fails. */
variant gd_call(const variant *self, const char *method, const variant *arguments, uint32_t count);

/** The size of any kind of array; -1 for other values. */
int64_t gd_size(const variant *array);

void gd_append(variant *array, variant item);
void gd_put(variant *dictionary, const char *key, variant item);

/** `container[key]`. False, with nothing to free, if there is no such item. */
bool gd_get(const variant *container, variant key, variant *item);

/** A PackedByteArray of this size, and where its bytes are: NULL if there are none. */
variant gd_new_bytes(size_t size, void **bytes);

/** The contents of a PackedByteArray, to read, or of a PackedFloat32Array, to write. */
const void *gd_bytes(const variant *array, size_t *count);
float *gd_floats(const variant *array, size_t *count);

#endif
