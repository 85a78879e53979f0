/* The two native classes. Each is a table of methods, which classes.c registers with Godot:
 *
 *   BossProgram  a compiled script: program.c
 *   BossWorld    a running fight: world.c, with its bullets in bullets.c
 *
 * values.h turns a script's values into Godot's and back. A method of BossWorld that fails gives
 * null or false, and `problem` then says why. */
#ifndef BK_GODOT_CLASSES_H
#define BK_GODOT_CLASSES_H

#include "variants.h"

#include <bosskit/binding.h>

/** One argument of a method. The field that its letter names is filled in, and always `value`. */
typedef struct argument {
    const variant *value;
    char *text;          /* s: a String or StringName */
    int64_t whole;       /* i: an int; b: a bool */
    double number;       /* f: a float or an int */
    const float *floats; /* v: a Vector2; c: a Color */
    bk_script *script;   /* p: a BossProgram */
} argument;

typedef struct method {
    const char *name;
    /* A letter for each argument: those above, y for a PackedByteArray, F for a
     * PackedFloat32Array, or * for anything. */
    const char *letters;
    variant (*call)(void *self, const argument *arguments);
} method;

typedef struct native_class {
    const char *name;
    size_t size;               /* of an instance, which starts out zeroed */
    void (*clear)(void *self); /* frees what an instance holds */
    const method *methods[3];  /* tables, each ending with a method that has no name */
} native_class;

typedef struct boss_program {
    bk_script *script;
} boss_program;

typedef struct boss_world {
    bk_bout *bout;
    bk_script *script; /* the bout's, which keeps it alive */
    variant answerer;  /* a Callable, or null */
    char problem[1200];
    bk_status cause; /* of the problem, if the runtime refused a call */
} boss_world;

/** The fight of a boss_world, which a method is given as `self`. */
static inline bk_fight *fight_of(void *self) {
    return bk_bout_fight(((boss_world *)self)->bout);
}

extern const native_class program_class, world_class;
extern const method bullet_methods[];

/** Sets the world's problem. Returns false. */
__attribute__((format(printf, 2, 3))) bool complain(boss_world *world, const char *format, ...);

/** The id of a name; BK_NO_ID after a complaint. */
bk_id find_name(boss_world *world, bk_name_kind kind, const char *name);

/** Whether a call did what was asked; if not, it complains about `subject`. A fight that is over
 * ignores what it is told, which is no mistake of the game's. */
bool went_well(boss_world *world, bk_status status, const char *subject);

/** Prints an error or a warning in Godot's output, as being about a line of a file. */
void print_at(bool is_error, const char *message, const char *file, int32_t line);

/** Fills the table that bullets are turned with. */
void prepare_bullets(void);

#endif
