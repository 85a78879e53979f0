/* BossWorld's bullets: hit tests, and filling a MultiMesh's buffer. */
#include "classes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An instance is a 2D transform, as two rows of four floats, and then a colour. */
enum { FLOATS_PER_INSTANCE = 12, TURN_BITS = 12, TURN_STEPS = 1 << TURN_BITS };

static const float per_num = 1.0F / 65536.0F, radians_per_step = 6.2831853F / 4294967296.0F;
static const float warning_opacity = 0.35F, warning_width = 0.3F;

typedef struct point {
    float x, y;
} point;

static point directions[TURN_STEPS];

static point exact_direction(int32_t angle) {
    return (point){cosf((float)angle * radians_per_step), sinf((float)angle * radians_per_step)};
}

/* Within a twentieth of a degree, which only a long bullet would show. */
static point quick_direction(int32_t angle) {
    return directions[((uint32_t)angle + (1U << (31 - TURN_BITS))) >> (32 - TURN_BITS)];
}

void prepare_bullets(void) {
    for (uint32_t i = 0; i < TURN_STEPS; i++)
        directions[i] = exact_direction((int32_t)(i << (32 - TURN_BITS)));
}

/* ---- Filling ---- */

/* A field of every bullet. If they all have the same, `mask` is 0 and `words` is `shared`. */
typedef struct column {
    const int32_t *words;
    uint32_t mask;
    int32_t shared;
} column;

typedef struct painter {
    bk_bullets bullets;
    column radius, length, warn, color;
    const int32_t *previous_x, *previous_y; /* NULL unless the kind is tracked */
    uint32_t frame;
    float lag;   /* how much of the last step to take back, from 0 to 1 */
    float scale; /* of a bullet's thickness */
    bool turns;
    float plain[4]; /* the colour of a bullet that has none */
    int32_t last_color;
    float last_rgba[4];
} painter;

static void find_column(const bk_fight *fight, uint32_t index, int32_t field, column *found) {
    *found = (column){bk_bullet_column(fight, index, field), UINT32_MAX, 0};
    if (found->words) return;
    bk_read_bullets(fight, index, field, 0, 1, &found->shared);
    found->words = &found->shared;
    found->mask = 0;
}

static int32_t word_at(const column *from, uint32_t row) {
    return from->words[row & from->mask];
}

/* Neighbours are nearly always of one volley, and so of one colour. */
static inline const float *color_at(painter *p, uint32_t row) {
    int32_t color = word_at(&p->color, row);
    if (color == p->last_color) return p->last_rgba;
    p->last_color = color;
    for (int i = 0; i < 4; i++)
        p->last_rgba[i] =
            color ? (float)((uint32_t)color >> (24 - 8 * i) & 255U) / 255.0F : p->plain[i];
    return p->last_rgba;
}

static inline int32_t age_at(const painter *p, uint32_t row) {
    return (int32_t)(p->frame - (uint32_t)p->bullets.born[row]);
}

static inline point position_at(const painter *p, uint32_t row) {
    point at = {(float)p->bullets.x[row] * per_num, (float)p->bullets.y[row] * per_num};
    if (p->lag == 0) return at;
    if (p->previous_x)
        return (point){at.x + ((float)p->previous_x[row] * per_num - at.x) * p->lag,
                       at.y + ((float)p->previous_y[row] * per_num - at.y) * p->lag};
    point along = quick_direction(p->bullets.angle[row]);
    float back = age_at(p, row) > 0 ? (float)p->bullets.speed[row] * per_num * p->lag : 0;
    return (point){at.x - along.x * back, at.y - along.y * back};
}

/* Places a square of side 2 so that it is `half` from its centre to each edge. The third float
 * of each row is not used, and stays zero. */
static inline void place(float *restrict to, point centre, point along, point half) {
    to[0] = along.x * half.x;
    to[1] = -along.y * half.y;
    to[3] = centre.x;
    to[4] = along.y * half.x;
    to[5] = along.x * half.y;
    to[7] = centre.y;
}

/* Colours an instance, and gives half its thickness. A bullet is hidden during its delay, and
 * faint while it warns; a laser is then thin too. */
static inline float dress(painter *p, uint32_t row, bool is_long, float *restrict to) {
    float radius = (float)word_at(&p->radius, row) * per_num * p->scale;
    int32_t age = age_at(p, row);
    memcpy(to + 8, color_at(p, row), 4 * sizeof *to);
    if (age >= word_at(&p->warn, row)) return radius;
    to[11] *= age < 0 ? 0 : warning_opacity;
    return is_long ? radius * warning_width : radius;
}

/* Nearly all bullets come this way. A copy of the painter can stay in registers. */
static void paint_round(painter own, float *restrict to) {
    painter *p = &own;
    for (uint32_t row = 0; row < p->bullets.count; row++, to += FLOATS_PER_INSTANCE) {
        float radius = dress(p, row, false, to);
        point along = p->turns ? quick_direction(p->bullets.angle[row]) : (point){1, 0};
        place(to, position_at(p, row), along, (point){radius, radius});
    }
}

/* A capsule starts at its position. A box or an ellipse lies about it. */
static void paint_long(painter *p, bool is_capsule, float *to) {
    for (uint32_t row = 0; row < p->bullets.count; row++, to += FLOATS_PER_INSTANCE) {
        float reach = (float)word_at(&p->length, row) * per_num / 2;
        float radius = dress(p, row, is_capsule && reach > 0, to);
        point at = position_at(p, row), along = exact_direction(p->bullets.angle[row]);
        if (is_capsule) at = (point){at.x + along.x * reach, at.y + along.y * reach};
        float half = is_capsule ? reach + radius : reach > 0 ? reach * p->scale : radius;
        place(to, at, along, (point){half, radius});
    }
}

/* A capsule for each stretch of each curved laser. Gives how many. */
static uint32_t paint_curves(painter *p, const bk_fight *fight, uint32_t index,
                             uint32_t most_points, float *to) {
    int32_t *points = malloc(2 * sizeof *points * most_points);
    uint32_t painted = 0;
    for (uint32_t row = 0; points && row < p->bullets.count; row++) {
        uint32_t count = bk_bullet_points(fight, index, row, points, most_points);
        for (size_t i = 0; i < count && i < most_points;
             i++, painted++, to += FLOATS_PER_INSTANCE) {
            const int32_t *from = points + 2 * i, *next = i + 1 < count ? from + 2 : from;
            point start = {(float)from[0] * per_num, (float)from[1] * per_num};
            point span = {(float)next[0] * per_num - start.x, (float)next[1] * per_num - start.y};
            float length = hypotf(span.x, span.y), radius = dress(p, row, true, to);
            place(to, (point){start.x + span.x / 2, start.y + span.y / 2},
                  length > 0 ? (point){span.x / length, span.y / length} : (point){1, 0},
                  (point){length / 2 + radius, radius});
        }
    }
    free(points);
    return painted;
}

/* fill(buffer, index, blend, scale, turns, color): gives the number of instances. If the buffer
 * may be too small for them, it writes nothing, and gives a number that is more than fits. */
static variant fill(void *self, const argument *arguments) {
    const bk_fight *fight = fight_of(self);
    uint32_t index = (uint32_t)arguments[1].whole;
    bk_bullet_kind kind;
    if (!bk_describe_bullets(fight, index, &kind) || kind.count == 0) return gd_int(0);
    bool curved = kind.shape >= BK_SHAPE_TRAIL;
    size_t room, needed = (size_t)kind.count * (curved ? kind.most_points : 1);
    float *to = gd_floats(arguments[0].value, &room);
    if (needed > room / FLOATS_PER_INSTANCE) return gd_int((int64_t)needed);

    painter p = {.previous_x = bk_bullet_column(fight, index, BK_FIELD_PREVIOUS_X),
                 .previous_y = bk_bullet_column(fight, index, BK_FIELD_PREVIOUS_Y),
                 .frame = bk_frame(fight),
                 .lag = 1 - (float)fmin(fmax(arguments[2].number, 0), 1),
                 .scale = (float)arguments[3].number,
                 .turns = arguments[4].whole};
    memcpy(p.plain, arguments[5].floats, sizeof p.plain);
    memcpy(p.last_rgba, p.plain, sizeof p.plain);
    bk_get_bullets_into(fight, index, &p.bullets);
    find_column(fight, index, BK_FIELD_RADIUS, &p.radius);
    find_column(fight, index, BK_FIELD_LENGTH, &p.length);
    find_column(fight, index, BK_FIELD_WARN, &p.warn);
    find_column(fight, index, BK_FIELD_COLOR, &p.color);
    if (curved) return gd_int(paint_curves(&p, fight, index, kind.most_points, to));
    if (kind.shape == BK_SHAPE_CAPSULE && !p.length.mask && !p.length.shared)
        paint_round(p, to);
    else
        paint_long(&p, kind.shape == BK_SHAPE_CAPSULE, to);
    return gd_int(kind.count);
}

/* ---- Kinds ---- */

static variant name_of_kind(const boss_world *world, bk_id id) {
    bk_script_name name = {.name = ""};
    bk_script_describe(world->script, id, &name);
    return gd_string_name(name.name);
}

/* An Array by index, of each kind's name, shape and count. */
static variant bullet_kinds(void *self, const argument *arguments) {
    (void)arguments;
    variant kinds = gd_new(GD_TYPE(ARRAY));
    bk_bullet_kind kind;
    for (uint32_t i = 0; bk_describe_bullets(fight_of(self), i, &kind); i++) {
        variant one = gd_new(GD_TYPE(DICTIONARY));
        gd_put(&one, "name", name_of_kind(self, kind.id));
        gd_put(&one, "shape", gd_int(kind.shape));
        gd_put(&one, "count", gd_int(kind.count));
        gd_append(&kinds, one);
    }
    return kinds;
}

/* ---- Touching ---- */

typedef struct query {
    bk_id kind;
    int32_t x, y, radius;
} query;

/* The arguments are a kind, where "" is every kind, a centre and a radius. */
static bool read_query(boss_world *world, const argument *arguments, query *asked) {
    const char *kind = arguments[0].text;
    asked->kind = *kind ? find_name(world, BK_BULLET_KIND, kind) : BK_NO_ID;
    if (*kind && !asked->kind) return false;
    return (bk_num_from_double(arguments[1].floats[0], &asked->x) &&
            bk_num_from_double(arguments[1].floats[1], &asked->y) &&
            bk_num_from_double(arguments[2].number, &asked->radius) && asked->radius >= 0) ||
           complain(world, "a circle's centre must be within 32768 of zero, and its radius from 0 "
                           "to that");
}

static variant hits(void *self, const argument *arguments) {
    query q;
    if (!read_query(self, arguments, &q)) return gd_null();
    return gd_int(bk_hits(fight_of(self), q.kind, q.x, q.y, q.radius));
}

static int32_t field_of(const bk_fight *fight, bk_bullet_ref bullet, int32_t field) {
    int32_t word = 0;
    bk_read_bullets(fight, bullet.index, field, bullet.row, 1, &word);
    return word;
}

static variant describe_bullet(boss_world *world, bk_bullet_ref bullet) {
    const bk_fight *fight = fight_of(world);
    const float at[] = {(float)field_of(fight, bullet, BK_FIELD_X) * per_num,
                        (float)field_of(fight, bullet, BK_FIELD_Y) * per_num};
    bk_bullet_kind kind = {0};
    bk_describe_bullets(fight, bullet.index, &kind);
    variant about = gd_new(GD_TYPE(DICTIONARY));
    gd_put(&about, "kind", name_of_kind(world, kind.id));
    gd_put(&about, "position", gd_vector(at, 2));
    gd_put(&about, "angle",
           gd_float((float)field_of(fight, bullet, BK_FIELD_ANGLE) * radians_per_step));
    gd_put(&about, "radius", gd_float((float)field_of(fight, bullet, BK_FIELD_RADIUS) * per_num));
    gd_put(&about, "id", gd_int(field_of(fight, bullet, BK_FIELD_ID)));
    return about;
}

static variant list_hits(void *self, const argument *arguments) {
    query q;
    if (!read_query(self, arguments, &q)) return gd_null();
    uint32_t count = bk_hits(fight_of(self), q.kind, q.x, q.y, q.radius);
    bk_bullet_ref *found = count ? calloc(count, sizeof *found) : NULL;
    if (found) bk_list_hits(fight_of(self), q.kind, q.x, q.y, q.radius, found, count);
    variant all = gd_new(GD_TYPE(ARRAY));
    for (uint32_t i = 0; found && i < count; i++) gd_append(&all, describe_bullet(self, found[i]));
    free(found);
    return all;
}

static variant cancel_bullets(void *self, const argument *arguments) {
    query q;
    uint32_t count = 0;
    bool ok = read_query(self, arguments, &q) &&
              went_well(self, bk_cancel_bullets(fight_of(self), q.kind, q.x, q.y, q.radius, &count),
                        "cancel_bullets");
    return ok ? gd_int(count) : gd_null();
}

const method bullet_methods[] = {{"fill", "Fiffbc", fill},
                                 {"bullet_kinds", "", bullet_kinds},
                                 {"hits", "svf", hits},
                                 {"list_hits", "svf", list_hits},
                                 {"cancel_bullets", "svf", cancel_bullets},
                                 {0}};
