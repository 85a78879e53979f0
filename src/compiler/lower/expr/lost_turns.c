/* Only a constant angle keeps its whole turns. A variable, parameter, field or element holds 270deg
 * as -90deg, which matters only once it is divided or scaled by a fraction. So this follows such
 * angles from one holder to the next, and warns where one is scaled. */
#include "compiler/lower/expr/terms.h"
#include "compiler/lower/lower.h"

/* What a holder is given: another holder's angle, or else a constant that loses its turns. */
typedef struct angle_source {
    struct angle_source *next;
    struct angle_holder *from;
    int64_t wide;
    bk_position at;
} angle_source;

typedef struct angle_holder {
    angle_source *sources;
    struct angle_holder *next_to_visit;
    const void *visited_by;
} angle_holder;

typedef struct bk_angle_scaling {
    struct bk_angle_scaling *next;
    angle_holder *holder;
    const int32_t *word; /* of the angle, if it is a constant */
    bk_position at;
} angle_scaling;

static angle_holder *holder_of(bk_compiler *c, const bk_node *declaration) {
    void **slot = bk_map_slot(c, BK_CACHE_ANGLES, 0, (uintptr_t)declaration);
    return *slot ? *slot : (*slot = BK_NEW(c, angle_holder));
}

void bk_note_angle_stored(bk_coder *f, const bk_node *holder, bk_value value) {
    const bk_type *type = value.type;
    while (type->element) type = type->element;
    if (!holder || type->kind != BK_TYPE_ANGLE ||
        (!value.turns && (!value.origin || value.origin == holder)))
        return;
    angle_source *source = BK_NEW(f->c, angle_source);
    source->from = value.turns ? NULL : holder_of(f->c, value.origin);
    source->wide = value.turns ? bk_wide_angle(value) : 0;
    source->at = f->at;
    angle_holder *into = holder_of(f->c, holder);
    source->next = into->sources;
    into->sources = source;
}

void bk_note_angle_scaled(bk_coder *f, const bk_number_term *angle) {
    if (angle->a) {
        bk_note_angle_scaled(f, angle->a);
        bk_note_angle_scaled(f, angle->b);
    }
    if (!angle->a && angle->value.dropped_turns)
        bk_warning(f->c->sources, BK_W_LOST_TURNS, f->at,
                   "scale each part, as in `arc * i / n + offset / n`",
                   "this scales a sum with an angle that varies, which has lost its whole turns");
    if (angle->a || angle->type != &bk_type_angle || !angle->value.origin || angle->value.turns)
        return;
    angle_scaling *scaling = BK_NEW(f->c, angle_scaling);
    *scaling = (angle_scaling){f->c->angle_scalings, holder_of(f->c, angle->value.origin),
                               angle->is_constant ? angle->value.words : NULL, f->at};
    f->c->angle_scalings = scaling;
}

/* `*work` is how many more sources may be looked at, so that a vast script is not slow to build. */
static const angle_source *find_loss(const angle_scaling *scaling, uint32_t *work) {
    angle_holder *pending = scaling->holder;
    pending->next_to_visit = NULL;
    pending->visited_by = scaling;
    while (pending) {
        const angle_source *source = pending->sources;
        for (pending = pending->next_to_visit; source && *work; source = source->next, --*work) {
            if (!source->from &&
                (!scaling->word || *scaling->word == (int32_t)(uint32_t)source->wide))
                return source;
            if (!source->from || source->from->visited_by == scaling) continue;
            source->from->visited_by = scaling;
            source->from->next_to_visit = pending;
            pending = source->from;
        }
    }
    return NULL;
}

static double in_degrees(int64_t wide) {
    return (double)wide * 360 / 4294967296.0;
}

void bk_warn_of_lost_turns(bk_compiler *c) {
    static const char hint[] = "only a constant keeps its whole turns: keep the degrees in a `num` "
                               "or an `int`, and write `d * 1deg / n`";
    uint32_t work = 10000000;
    angle_scaling *in_order = NULL;
    for (angle_scaling *newest; (newest = c->angle_scalings); in_order = newest) {
        c->angle_scalings = newest->next;
        newest->next = in_order;
    }
    for (const angle_scaling *scaling = in_order; scaling; scaling = scaling->next) {
        const angle_source *loss = find_loss(scaling, &work);
        if (!loss) continue;
        double written = in_degrees(loss->wide), held = in_degrees((int32_t)(uint32_t)loss->wide);
        /* A library's line is not the user's to change, so there the store gets the warning. */
        if (c->sources->files[scaling->at.file].standard)
            bk_warning(c->sources, BK_W_LOST_TURNS, loss->at, hint,
                       "%gdeg is held as %gdeg, and then scaled at %s", written, held,
                       bk_file_and_line(c, scaling->at));
        else
            bk_warning(c->sources, BK_W_LOST_TURNS, scaling->at, hint,
                       "this scales the %gdeg of %s, which is held as %gdeg", written,
                       bk_file_and_line(c, loss->at), held);
    }
}
