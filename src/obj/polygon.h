/* Cuts a flat polygon, convex or not, into triangles. */
#ifndef BK_OBJ_POLYGON_H
#define BK_OBJ_POLYGON_H

#include <stdint.h>

enum { BK_MAX_POLYGON_CORNERS = 4096 };

typedef struct bk_polygon {
    uint32_t count;                            /* 3 or more */
    int64_t points[BK_MAX_POLYGON_CORNERS][3]; /* each under 2^61 in size */
    uint32_t triangles[BK_MAX_POLYGON_CORNERS][3];
    uint32_t next[BK_MAX_POLYGON_CORNERS]; /* working space */
} bk_polygon;

/** Fills `count - 2` triangles, wound as the polygon is, with indices of its points. The points are
 * overwritten. */
void bk_triangulate(bk_polygon *polygon);

#endif
