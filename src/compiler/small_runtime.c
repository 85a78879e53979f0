#include "compiler/small_runtime.h"

#include "bytecode/names.h"
#include "compiler/link_bullets.h"

/* Adds an error, and frees its message. */
static void refuse(const bk_program *program, bk_position at, bk_buffer *message, const char *hint,
                   bk_buffer *errors) {
    bk_diagnostic error = bk_make_diagnostic(&program->sources, BK_E_NOT_ALLOWED_HERE, at, 0, hint,
                                             bk_buffer_text(message));
    bk_render_diagnostic(errors, &program->sources, &error);
    errors->failed |= message->failed;
    bk_buffer_free(message);
}

#define WANTS(name) (kind->extras.wanted & BK_EXTRA_BIT(BK_EXTRA_##name))

/* Names all that a kind has beyond a plain one. */
static void add_features(bk_buffer *message, const bk_kind *kind) {
    const bk_bullet_type *type = &kind->bullet;
    const struct {
        bool has;
        const char *name;
    } features[] = {{type->flags & BK_BULLET_OWNED, "an act"},
                    {type->flags & BK_BULLET_DRIFTS, "`drift` or `gravity`"},
                    {(type->flags & (BK_BULLET_STEERED | BK_BULLET_DRIFTS)) == BK_BULLET_STEERED,
                     "a gradual change of angle or speed"},
                    {type->flags & BK_BULLET_GRAZED, "a test by `grazes`"},
                    {!(type->flags & BK_BULLET_BOUNDED), "`bounded: false`"},
                    {kind->capacity > INT16_MAX, "a `capacity` over 32767"},
                    {type->length || WANTS(LENGTH) || WANTS(LENGTH_CHANGE), "a `length`"},
                    {type->warn || WANTS(WARN), "`warn`"},
                    {type->life || WANTS(LIFE), "`life`"},
                    {WANTS(RADIUS) || WANTS(RADIUS_CHANGE), "a `radius` for each shot"},
                    {WANTS(COLOR), "a `color` for each shot"},
                    {WANTS(DRAG) || WANTS(CRUISE), "`drag` or `cruise`"},
                    {WANTS(ORBIT) || WANTS(REACH), "`orbit` or `reach`"},
                    {WANTS(HOMING) || WANTS(TARGET), "`homing` or a `target`"},
                    {WANTS(BOUNCE) || WANTS(WRAP) || WANTS(BOUNCES), "`bounce` or `wrap`"},
                    {WANTS(PARENT) || kind->extras.flags & BK_EXTRAS_OUTLIVES_PARENT, "a `parent`"},
                    {WANTS(ID), "handles or `tracked`"},
                    {kind->extras.shape != BK_SHAPE_CAPSULE, "a `shape`"},
                    {kind->extras.flags & BK_EXTRAS_SWEPT, "`swept`"},
                    {kind->extras.flags & BK_EXTRAS_DELAYED, "a `delay`"},
                    {kind->extras.flags & BK_EXTRAS_TIMED, "a `time_scale`"}};
    bool any = false;
    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        if (!features[i].has) continue;
        bk_buffer_print(message, "%s%s", any ? "; " : "", features[i].name);
        any = true;
    }
    if (!any) bk_buffer_add(message, "values, variables or functions that the rules use");
}

static void refuse_kind(const bk_program *program, const bk_kind *kind, bk_buffer *errors) {
    bk_buffer message = {0};
    bk_buffer_print(&message, "BK_SMALL has only plain bullets, and `%s` has ", kind->name);
    add_features(&message, kind);
    refuse(program, kind->outgrows_plain.line ? kind->outgrows_plain : kind->at, &message,
           "a plain bullet flies straight; a loop over its kind may set `pos`, `angle` and `speed`",
           errors);
}

/* A field that is too large makes every kind more than plain, so it is reported in their place. */
static bool bullets_fit(const bk_program *program, bk_buffer *errors) {
    const bk_bullet_type *types = bk_section_of(program->image, BK_SECTION_BULLETS);
    bool fit = true;
    for (uint32_t i = 0; i < bk_count_of(program->image, BK_SECTION_BULLETS); i++) {
        if (types[i].flags & (BK_BULLET_PLAIN | BK_BULLET_NEARLY_PLAIN)) continue;
        const bk_kind *kind = program->compiler->kinds[types[i].actor_type];
        if (!bk_has_modest_field(program->image)) {
            bk_buffer message = {0};
            bk_buffer_print(&message,
                            "BK_SMALL has bullets only if the settings `field` and `margin` are "
                            "from 0 to under %d",
                            BK_MODEST_FIELD / BK_ONE);
            refuse(program, kind->at, &message, NULL, errors);
            return false;
        }
        refuse_kind(program, kind, errors);
        fit = false;
    }
    return fit;
}

static void refuse_call(const bk_program *program, uint32_t native, bk_buffer *errors) {
    bk_buffer message = {0};
    const char *hint = NULL;
    if (native < BK_FIRST_BULLET_NATIVE) {
        bk_buffer_print(&message, "BK_SMALL has no `%s`", bk_native_names[native]);
        hint = "a `const` may use it, so work out a table when the script is built";
    } else if (native >= BK_FIRST_MESH_NATIVE) {
        bk_buffer_add(&message, "BK_SMALL has no collision meshes");
    } else if (native == BK_NATIVE_next_touching) {
        bk_buffer_add(&message, "BK_SMALL has no loop over `hits`, `absorb` or `grazes`");
        hint = "`hits` and `absorb` can still count bullets";
    } else {
        bk_buffer_add(&message, "BK_SMALL cannot do this with a bullet");
        hint = "a plain bullet has only `pos`, `angle`, `speed`, `age` and `vanish()`";
    }
    refuse(program, program->compiler->large_calls[native], &message, hint, errors);
}

bool bk_fits_small_runtime(const bk_program *program, bk_buffer *errors) {
    const bool all_plain = bullets_fit(program, errors);
    for (uint32_t native = 0; native < BK_NATIVE_COUNT; native++) {
        /* Those for bullets mostly follow from a kind that has just been refused. */
        bool is_repeat = !all_plain && bk_native_touches_bullets(native);
        if (program->compiler->large_calls[native].line && !is_repeat)
            refuse_call(program, native, errors);
    }
    return all_plain && !(program->image->features & (BK_FEATURE_LARGE | BK_FEATURE_MESH));
}
