/* A random walk, judged against the OBJ file in floating point, with none of the runtime's code. */
#include "town/visit.h"

#include "obj/obj.h"

#include <math.h>

enum { FRAMES = 100000, WAIST = 95 };

typedef struct point {
    double x, y, z;
} point;

static point minus(point a, point b) {
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static point corner(const bk_obj *obj, uint32_t triangle, int index) {
    const float *at = obj->vertices[obj->triangles[triangle].corners[index].vertex].position;
    return (point){at[0], at[1], at[2]};
}

static bool is_floor(const bk_obj *obj, uint32_t triangle) {
    point a = corner(obj, triangle, 0);
    point normal = cross(minus(corner(obj, triangle, 1), a), minus(corner(obj, triangle, 2), a));
    return normal.z >= sqrt(dot(normal, normal)) * sin(39.4 * acos(-1) / 180);
}

static bool pierces(const bk_obj *obj, uint32_t triangle, point from, point to) {
    point a = corner(obj, triangle, 0), way = minus(to, from), offset = minus(from, a);
    point ab = minus(corner(obj, triangle, 1), a), ac = minus(corner(obj, triangle, 2), a);
    double volume = dot(ab, cross(way, ac));
    if (volume == 0) return false;
    double u = dot(offset, cross(way, ac)) / volume, v = dot(way, cross(offset, ab)) / volume;
    double t = dot(ac, cross(offset, ab)) / volume;
    return u > -1e-9 && v > -1e-9 && u + v < 1 + 1e-9 && t >= 0 && t <= 1;
}

/* The triangles that may come within 400 of an anchor. */
typedef struct neighbourhood {
    point anchor;
    uint32_t triangles[4096], count;
} neighbourhood;

static void gather(neighbourhood *near, const bk_obj *obj, point anchor) {
    near->anchor = anchor;
    near->count = 0;
    for (uint32_t i = 0; i < obj->triangle_count; i++) {
        int sides = 15;
        for (int j = 0; j < 3; j++) {
            point gap = minus(corner(obj, i, j), anchor);
            sides &= (gap.x > 400) | (gap.x < -400) << 1 | (gap.y > 400) << 2 | (gap.y < -400) << 3;
        }
        if (sides == 0) near->triangles[near->count++] = i;
    }
}

static void judge_step(const neighbourhood *near, const bk_obj *obj, point before, point feet) {
    bool stands = false;
    for (uint32_t i = 0; i < near->count; i++) {
        uint32_t triangle = near->triangles[i];
        if (is_floor(obj, triangle)) {
            stands |= pierces(obj, triangle, (point){feet.x, feet.y, feet.z + 0.01},
                              (point){feet.x, feet.y, feet.z - 0.01});
        } else if (pierces(obj, triangle, (point){before.x, before.y, before.z + WAIST},
                           (point){feet.x, feet.y, feet.z + WAIST})) {
            fail_msg("passed a wall at %f, %f", feet.x, feet.y);
        }
    }
    if (!stands) fail_msg("left the floor at %f, %f, %f", feet.x, feet.y, feet.z);
}

static point step(bk_session *session) {
    assert_int_equal(bk_session_step(session), BK_OK);
    bk_fight *fight = &session->fight;
    bk_actor hero = bk_next_actor(fight, bk_find(fight, BK_ACTOR_KIND, "Hero"), BK_NO_ACTOR);
    int32_t at[3];
    assert_int_equal(bk_get(fight, hero, bk_find(fight, BK_VARIABLE, "Hero.feet"), at, 3), BK_OK);
    return (point){at[0] / 65536.0, at[1] / 65536.0, at[2] / 65536.0};
}

/* The walk must pass each of `sights`, or it has tried too little of the town. */
static void wander(const char *town, const char *path, const point *sights, uint32_t count) {
    static neighbourhood near;
    bk_obj obj;
    bk_obj_error error;
    assert_true(bk_obj_read(&obj, &bk_disk_files, path, &error));
    assert_true(obj.triangle_count <= sizeof near.triangles / sizeof *near.triangles);
    bk_session *session = bk_visit("wanderer", false, (const char *[]){town, "story=31", NULL});
    point before = step(session);
    gather(&near, &obj, before);
    uint32_t seen = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        point feet = step(session);
        if (hypot(feet.x - near.anchor.x, feet.y - near.anchor.y) > 250) gather(&near, &obj, feet);
        judge_step(&near, &obj, before, feet);
        for (uint32_t i = 0; i < count; i++)
            if (hypot(feet.x - sights[i].x, feet.y - sights[i].y) < 1000) seen |= 1U << i;
        before = feet;
    }
    assert_int_equal(seen, (1U << count) - 1);
    bk_obj_free(&obj);
}

static void a_random_walk_keeps_to_dun_loireag(void **state) {
    (void)state;
    static const point districts[] = {
        {0, 4200, 0}, {0, 0, 0}, {3500, -2300, 0}, {900, -5000, 0}, {-2700, -5500, 0}};
    wander("town=1", "examples/town/art/dun_loireag_collision.obj", districts, 5);
}

static void a_random_walk_keeps_to_mac_anu(void **state) {
    (void)state;
    static const point districts[] = {{0, 5900, 0}, {0, 2000, 0}, {0, -2200, 0}};
    wander("town=0", "examples/town/art/mac_anu_collision.obj", districts, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_random_walk_keeps_to_dun_loireag),
                                       cmocka_unit_test(a_random_walk_keeps_to_mac_anu)};
    return cmocka_run_group_tests(tests, bk_load_town, bk_unload_town);
}
