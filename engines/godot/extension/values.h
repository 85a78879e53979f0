/* A script's values as Godot's, and back. docs/guides/godot.md has the table. */
#ifndef BK_GODOT_VALUES_H
#define BK_GODOT_VALUES_H

#include "classes.h"

/** The type of the Variant that stands for a value of this type. */
GDExtensionVariantType variant_type_of(const bk_value_type *type);

variant value_to_godot(const boss_world *world, const bk_value_type *type, const int32_t *words);

/** The fields of a struct, as an Array. `type` may be NULL. */
variant fields_to_godot(const boss_world *world, const bk_value_type *type, const int32_t *words);

/** Fills `words`, which start out zeroed, or complains. A struct may be given as an Array. */
bool value_from_godot(boss_world *world, const bk_value_type *type, const variant *value,
                      int32_t *words);

/** The handle of the actor with a number, or BK_NO_ACTOR for 0; or complains. */
bool actor_from_godot(boss_world *world, int64_t number, bk_actor *actor);

#endif
