#include "obj/polygon.h"

#include <stdbool.h>
#include <stdlib.h>

/* Points are scaled down to this, so that sums of products fit in 64 bits. */
enum { EXTENT = 1 << 23 };

static void shrink(bk_polygon *polygon) {
    int64_t largest = 0;
    for (uint32_t i = polygon->count; i-- > 0;) {
        for (int axis = 0; axis < 3; axis++) {
            polygon->points[i][axis] -= polygon->points[0][axis];
            int64_t size = llabs(polygon->points[i][axis]);
            if (size > largest) largest = size;
        }
    }
    int64_t divisor = 1;
    while (largest / divisor > EXTENT) divisor *= 2;
    for (uint32_t i = 0; i < polygon->count; i++) {
        for (int axis = 0; axis < 3; axis++) polygon->points[i][axis] /= divisor;
    }
}

static int64_t area_seen_along(const bk_polygon *polygon, int axis) {
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    int64_t area = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const int64_t *a = polygon->points[i];
        const int64_t *b = polygon->points[(i + 1) % polygon->count];
        area += a[u] * b[v] - a[v] * b[u];
    }
    return area;
}

/* Leaves each point's first two values as a plan in which the polygon runs counter-clockwise. */
static void flatten(bk_polygon *polygon) {
    int best = 0;
    int64_t best_area = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t area = area_seen_along(polygon, axis);
        if (llabs(area) <= llabs(best_area)) continue;
        best = axis;
        best_area = area;
    }
    for (uint32_t i = 0; i < polygon->count; i++) {
        int64_t *point = polygon->points[i];
        int64_t u = point[(best + 1) % 3];
        int64_t v = point[(best + 2) % 3];
        point[0] = u;
        point[1] = best_area < 0 ? -v : v;
    }
}

static int64_t turn(const int64_t *a, const int64_t *b, const int64_t *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool coincide(const int64_t *a, const int64_t *b) {
    return a[0] == b[0] && a[1] == b[1];
}

/* Whether the triangle of `first` and the next two corners lies wholly inside. */
static bool is_ear(const bk_polygon *polygon, uint32_t first) {
    uint32_t second = polygon->next[first];
    uint32_t third = polygon->next[second];
    const int64_t *a = polygon->points[first];
    const int64_t *b = polygon->points[second];
    const int64_t *c = polygon->points[third];
    if (turn(a, b, c) <= 0) return false;
    for (uint32_t i = polygon->next[third]; i != first; i = polygon->next[i]) {
        const int64_t *p = polygon->points[i];
        if (coincide(p, a) || coincide(p, b) || coincide(p, c)) continue;
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
    }
    return true;
}

void bk_triangulate(bk_polygon *polygon) {
    shrink(polygon);
    flatten(polygon);
    for (uint32_t i = 0; i < polygon->count; i++) polygon->next[i] = (i + 1) % polygon->count;

    uint32_t first = 0;
    bool tangled = false; /* it has no ear, so the rest becomes a fan */
    for (uint32_t left = polygon->count; left >= 3; left--) {
        for (uint32_t tried = 1; !tangled && !is_ear(polygon, first); tried++) {
            first = polygon->next[first];
            tangled = tried == left;
        }
        uint32_t *triangle = polygon->triangles[polygon->count - left];
        triangle[0] = first;
        triangle[1] = polygon->next[first];
        triangle[2] = polygon->next[triangle[1]];
        polygon->next[first] = triangle[2];
    }
}
