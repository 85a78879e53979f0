/* The library's entry point: registers the classes, and checks the arguments of each call. */
#include "classes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8, USAGE_NIL_IS_VARIANT = 1 << 17 };

static const native_class *const classes[] = {&program_class, &world_class};
enum { CLASS_COUNT = sizeof classes / sizeof *classes };

static GDExtensionInterfaceGetProcAddress find_in_godot;
static GDExtensionClassLibraryPtr library;

#define GODOT(type, name) ((GDExtensionInterface##type)(void (*)(void))find_in_godot(name))

void print_at(bool is_error, const char *message, const char *file, int32_t line) {
    GODOT(PrintError, is_error ? "print_error" : "print_warning")
    (message, "bosskit", file, line, 0);
}

/* ---- Instances ---- */

static GDExtensionObjectPtr create_instance(void *context, GDExtensionBool notify) {
    (void)notify;
    static const GDExtensionInstanceBindingCallbacks no_callbacks;
    const native_class *class = context;
    void *self = calloc(1, class->size);
    if (!self) return NULL;
    variant base = gd_string_name("RefCounted"), name = gd_string_name(class->name);
    GDExtensionObjectPtr object =
        GODOT(ClassdbConstructObject2, "classdb_construct_object2")(gd_inside(&base));
    GODOT(ObjectSetInstance, "object_set_instance")(object, gd_inside(&name), self);
    /* With the class as its token, this binding is found on objects of that class alone. */
    GDExtensionInterfaceObjectSetInstanceBinding bind =
        GODOT(ObjectSetInstanceBinding, "object_set_instance_binding");
    bind(object, context, self, &no_callbacks);
    gd_free(base);
    gd_free(name);
    return object;
}

static void free_instance(void *context, GDExtensionClassInstancePtr self) {
    ((const native_class *)context)->clear(self);
    free(self);
}

static boss_program *program_in(const variant *value) {
    GDObjectInstanceID id =
        GODOT(VariantGetObjectInstanceId, "variant_get_object_instance_id")(value);
    GDExtensionObjectPtr object = GODOT(ObjectGetInstanceFromId, "object_get_instance_from_id")(id);
    GDExtensionInterfaceObjectGetInstanceBinding binding =
        GODOT(ObjectGetInstanceBinding, "object_get_instance_binding");
    return object ? binding(object, (void *)&program_class, NULL) : NULL;
}

/* ---- Calls ---- */

static GDExtensionVariantType type_of_letter(char letter) {
    switch (letter) {
    case 's': return GD_TYPE(STRING);
    case 'i': return GD_TYPE(INT);
    case 'b': return GD_TYPE(BOOL);
    case 'f': return GD_TYPE(FLOAT);
    case 'v': return GD_TYPE(VECTOR2);
    case 'c': return GD_TYPE(COLOR);
    case 'p': return GD_TYPE(OBJECT);
    case 'y': return GD_TYPE(PACKED_BYTE_ARRAY);
    case 'F': return GD_TYPE(PACKED_FLOAT32_ARRAY);
    default: return GD_TYPE(NIL);
    }
}

static bool take_argument(char letter, const variant *value, argument *taken) {
    GDExtensionVariantType type = gd_type(value);
    taken->value = value;
    if (letter == '*') return true;
    if (letter == 'f') return gd_to_number(value, &taken->number);
    if (type != type_of_letter(letter) && !(letter == 's' && type == GD_TYPE(STRING_NAME)))
        return false;
    switch (letter) {
    case 's': taken->text = gd_to_text(value); return taken->text != NULL;
    case 'i': taken->whole = *(int64_t *)gd_inside(value); return true;
    case 'b': taken->whole = *(bool *)gd_inside(value); return true;
    case 'p': {
        const boss_program *program = program_in(value);
        taken->script = program ? program->script : NULL;
        return program != NULL;
    }
    default: taken->floats = gd_inside(value); return true;
    }
}

static void call_method(void *context, GDExtensionClassInstancePtr self,
                        const GDExtensionConstVariantPtr *values, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const method *called = context;
    int32_t wanted = (int32_t)strlen(called->letters), taken = 0;
    if (count != wanted) {
        *error = (GDExtensionCallError){count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                                       : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                                        0, wanted};
        return;
    }
    argument arguments[MOST_ARGUMENTS] = {0};
    while (taken < wanted &&
           take_argument(called->letters[taken], values[taken], &arguments[taken]))
        taken++;
    if (taken == wanted)
        *(variant *)result = called->call(self, arguments); /* Godot gives it as null */
    else
        *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, taken,
                                        (int32_t)type_of_letter(called->letters[taken])};
    for (int32_t i = 0; i < taken; i++) free(arguments[i].text);
}

/* ---- Registering ---- */

/* Godot calls a method of variable arguments with Variants, so one way in serves them all. */
static void register_method(const variant *class_name, const method *added) {
    variant name = gd_string_name(added->name), no_name = gd_string_name(""),
            no_hint = gd_string("");
    GDExtensionPropertyInfo anything = {.name = gd_inside(&no_name),
                                        .class_name = gd_inside(&no_name),
                                        .hint_string = gd_inside(&no_hint),
                                        .usage = USAGE_NIL_IS_VARIANT};
    GDExtensionClassMethodInfo info = {.name = gd_inside(&name),
                                       .method_userdata = (void *)added,
                                       .call_func = call_method,
                                       .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL |
                                                       GDEXTENSION_METHOD_FLAG_VARARG,
                                       .has_return_value = true,
                                       .return_value_info = &anything};
    GDExtensionInterfaceClassdbRegisterExtensionClassMethod add =
        GODOT(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method");
    add(library, gd_inside(class_name), &info);
    gd_free(name);
    gd_free(no_name);
    gd_free(no_hint);
}

static void register_class(const native_class *class) {
    variant name = gd_string_name(class->name), base = gd_string_name("RefCounted");
    GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                          .create_instance_func = create_instance,
                                          .free_instance_func = free_instance,
                                          .class_userdata = (void *)class};
    GDExtensionInterfaceClassdbRegisterExtensionClass4 add =
        GODOT(ClassdbRegisterExtensionClass4, "classdb_register_extension_class4");
    add(library, gd_inside(&name), gd_inside(&base), &info);
    for (const method *const *table = class->methods; *table; table++)
        for (const method *added = *table; added->name; added++) register_method(&name, added);
    gd_free(name);
    gd_free(base);
}

static void initialize(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    prepare_bullets();
    for (int i = 0; i < CLASS_COUNT; i++) register_class(classes[i]);
}

static void deinitialize(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    GDExtensionInterfaceClassdbUnregisterExtensionClass unregister =
        GODOT(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class");
    for (int i = 0; level == GDEXTENSION_INITIALIZATION_SCENE && i < CLASS_COUNT; i++) {
        variant name = gd_string_name(classes[i]->name);
        unregister(library, gd_inside(&name));
        gd_free(name);
    }
}

/** The `entry_symbol` of bosskit.gdextension. */
BK_API GDExtensionBool bosskit_godot_init(GDExtensionInterfaceGetProcAddress find,
                                          GDExtensionClassLibraryPtr own_library,
                                          GDExtensionInitialization *initialization) {
    find_in_godot = find;
    library = own_library;
    gd_load_variants(find);
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialize, deinitialize};
    return true;
}
