#include "variants.h"

#include <stdlib.h>

enum { MOST_ARGUMENTS = 4 };

static struct {
    GDExtensionInterfaceVariantConstruct construct;
    GDExtensionInterfaceVariantNewCopy copy;
    GDExtensionInterfaceVariantDestroy destroy;
    GDExtensionInterfaceVariantGetType type;
    GDExtensionInterfaceVariantCall call;
    GDExtensionInterfaceVariantGet get;
    GDExtensionInterfaceVariantSet set;
    GDExtensionInterfaceVariantStringify stringify;
    GDExtensionInterfaceGetVariantFromTypeConstructor wrapper;
    GDExtensionInterfaceGetVariantGetInternalPtrFunc unwrapper;
    GDExtensionInterfaceVariantGetPtrDestructor destructor;
    GDExtensionInterfaceStringNewWithUtf8Chars new_string;
    GDExtensionInterfaceStringNameNewWithUtf8Chars new_name;
    GDExtensionInterfaceStringToUtf8Chars to_utf8;
    GDExtensionInterfacePackedByteArrayOperatorIndex byte_to_write;
    GDExtensionInterfacePackedByteArrayOperatorIndexConst byte_to_read;
    GDExtensionInterfacePackedFloat32ArrayOperatorIndex float_to_write;
} godot;

void gd_load_variants(GDExtensionInterfaceGetProcAddress find) {
#define LOAD(field, name) godot.field = (__typeof__(godot.field))(void (*)(void))find(name)
    LOAD(construct, "variant_construct");
    LOAD(copy, "variant_new_copy");
    LOAD(destroy, "variant_destroy");
    LOAD(type, "variant_get_type");
    LOAD(call, "variant_call");
    LOAD(get, "variant_get");
    LOAD(set, "variant_set");
    LOAD(stringify, "variant_stringify");
    LOAD(wrapper, "get_variant_from_type_constructor");
    LOAD(unwrapper, "variant_get_ptr_internal_getter");
    LOAD(destructor, "variant_get_ptr_destructor");
    LOAD(new_string, "string_new_with_utf8_chars");
    LOAD(new_name, "string_name_new_with_utf8_chars");
    LOAD(to_utf8, "string_to_utf8_chars");
    LOAD(byte_to_write, "packed_byte_array_operator_index");
    LOAD(byte_to_read, "packed_byte_array_operator_index_const");
    LOAD(float_to_write, "packed_float32_array_operator_index");
#undef LOAD
}

static variant wrap(GDExtensionVariantType type, const void *value) {
    variant result;
    godot.wrapper(type)(&result, (void *)value);
    return result;
}

variant gd_null(void) {
    return (variant){{0}};
}

variant gd_bool(bool value) {
    GDExtensionBool flag = value;
    return wrap(GD_TYPE(BOOL), &flag);
}

variant gd_int(int64_t value) {
    return wrap(GD_TYPE(INT), &value);
}

variant gd_float(double value) {
    return wrap(GD_TYPE(FLOAT), &value);
}

/* A String or a StringName is one pointer. */
static variant wrap_and_free(GDExtensionVariantType type, void *string) {
    variant result = wrap(type, &string);
    godot.destructor(type)(&string);
    return result;
}

variant gd_string(const char *text) {
    void *string;
    godot.new_string(&string, text);
    return wrap_and_free(GD_TYPE(STRING), string);
}

variant gd_string_name(const char *text) {
    void *name;
    godot.new_name(&name, text);
    return wrap_and_free(GD_TYPE(STRING_NAME), name);
}

variant gd_vector(const float *axes, uint32_t count) {
    return wrap(count == 2 ? GD_TYPE(VECTOR2) : GD_TYPE(VECTOR3), axes);
}

variant gd_new(GDExtensionVariantType type) {
    variant result = gd_null();
    GDExtensionCallError error;
    godot.construct(type, &result, NULL, 0, &error);
    return result;
}

variant gd_copy(const variant *value) {
    variant result;
    godot.copy(&result, value);
    return result;
}

void gd_free(variant value) {
    godot.destroy(&value);
}

GDExtensionVariantType gd_type(const variant *value) {
    return godot.type(value);
}

void *gd_inside(const variant *value) {
    return godot.unwrapper(gd_type(value))((variant *)value);
}

bool gd_to_number(const variant *value, double *number) {
    switch (gd_type(value)) {
    case GD_TYPE(INT): *number = (double)*(int64_t *)gd_inside(value); return true;
    case GD_TYPE(FLOAT): *number = *(double *)gd_inside(value); return true;
    default: return false;
    }
}

char *gd_to_text(const variant *value) {
    void *string = NULL;
    godot.stringify(value, &string);
    GDExtensionInt length = godot.to_utf8(&string, NULL, 0);
    char *text = calloc((size_t)length + 1, 1);
    if (text) godot.to_utf8(&string, text, length);
    godot.destructor(GD_TYPE(STRING))(&string);
    return text;
}

variant gd_call(const variant *self, const char *method, const variant *arguments, uint32_t count) {
    GDExtensionConstVariantPtr pointers[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) pointers[i] = &arguments[i];
    variant name = gd_string_name(method), result = gd_null();
    GDExtensionCallError error;
    godot.call((variant *)self, gd_inside(&name), pointers, count, &result, &error);
    gd_free(name);
    return result;
}

int64_t gd_size(const variant *array) {
    if (gd_type(array) < GD_TYPE(ARRAY)) return -1;
    variant size = gd_call(array, "size", NULL, 0);
    return *(int64_t *)gd_inside(&size);
}

void gd_append(variant *array, variant item) {
    gd_free(gd_call(array, "append", &item, 1));
    gd_free(item);
}

void gd_put(variant *dictionary, const char *key, variant item) {
    variant name = gd_string(key);
    GDExtensionBool valid;
    godot.set(dictionary, &name, &item, &valid);
    gd_free(name);
    gd_free(item);
}

bool gd_get(const variant *container, variant key, variant *item) {
    GDExtensionBool valid = false;
    godot.get(container, &key, item, &valid);
    gd_free(key);
    if (!valid) gd_free(*item);
    return valid;
}

variant gd_new_bytes(size_t size, void **bytes) {
    variant array = gd_new(GD_TYPE(PACKED_BYTE_ARRAY)), wanted = gd_int((int64_t)size);
    gd_free(gd_call(&array, "resize", &wanted, 1));
    *bytes = size ? godot.byte_to_write(gd_inside(&array), 0) : NULL;
    return array;
}

const void *gd_bytes(const variant *array, size_t *count) {
    *count = (size_t)gd_size(array);
    return *count ? godot.byte_to_read(gd_inside(array), 0) : NULL;
}

float *gd_floats(const variant *array, size_t *count) {
    *count = (size_t)gd_size(array);
    return *count ? godot.float_to_write(gd_inside(array), 0) : NULL;
}
