/* The page shares the graphics card with the worker, and ending the worker does not call back what
 * the card has been given. So a picture's cost is estimated first, in canvases of area to fill. */
#include "player.h"

#include <math.h>

static const float most_canvases = 1000;

/* What each thing costs however small it is. A model's size is not known here. */
static const float item_cost = 0.01F, letter_cost = 0.002F, triangle_cost = 0.002F,
                   model_cost = 0.25F;

/* The side taken for a sprite that is as large as its image, which is not known here either. */
static const float usual_image_side = 64;

/* No one thing can fill more than the canvas. fminf also makes 1 of what is not a number. */
static float share_of_canvas(const bk_draw_list *list, float area) {
    return fminf(fabsf(area) / (list->environment.canvas[0] * list->environment.canvas[1]), 1);
}

static float cost_of_box(const bk_draw_list *list, const bk_placement *place, float width,
                         float height) {
    const float scale = place->x_axis[0] * place->y_axis[1] - place->x_axis[1] * place->y_axis[0];
    return share_of_canvas(list, width * height * scale);
}

static float cost_of_triangle(const bk_draw_list *list, const bk_vertex corners[3], bool in_3d) {
    float at[3][2];
    int in_front = 0;
    for (int i = 0; i < 3; i++) {
        memcpy(at[i], corners[i].at, sizeof at[i]);
        in_front += !in_3d || bk_project(&list->environment, corners[i].at, at[i]);
    }
    if (in_front < 3) return in_front > 0 ? 1 : 0;
    return share_of_canvas(list, ((at[1][0] - at[0][0]) * (at[2][1] - at[0][1]) -
                                  (at[1][1] - at[0][1]) * (at[2][0] - at[0][0])) /
                                     2);
}

static float cost_of_triangles(const bk_draw_list *list, const bk_triangles_item *triangles) {
    const bk_vertex *vertices = list->vertices + triangles->first;
    float cost = 0;
    for (uint32_t i = 0; i + 3 <= triangles->count; i += 3)
        cost += triangle_cost + cost_of_triangle(list, vertices + i, triangles->in_3d);
    return cost;
}

static float cost_of(const bk_draw_list *list, const bk_item *item) {
    const bk_sprite_item *sprite = &item->as.sprite;
    const bk_shape_item *shape = &item->as.shape;
    const bk_text_item *text = &item->as.text;
    switch (item->kind) {
    case BK_ITEM_SPRITE:
        return cost_of_box(
            list, &sprite->place,
            sprite->size[0] != 0 ? sprite->size[0] : usual_image_side * sprite->uv[2],
            sprite->size[1] != 0 ? sprite->size[1] : usual_image_side * sprite->uv[3]);
    case BK_ITEM_SHAPE:
        return cost_of_box(list, &shape->place, 2 * (shape->half_size[0] + shape->glow),
                           2 * (shape->half_size[1] + shape->glow));
    case BK_ITEM_TEXT:
        return (float)strlen(list->strings + text->start) *
               (letter_cost + cost_of_box(list, &text->place, text->size, text->size));
    case BK_ITEM_TRIANGLES: return cost_of_triangles(list, &item->as.triangles);
    case BK_ITEM_MODEL: return model_cost;
    default: return 1;
    }
}

uint32_t bk_affordable_items(const bk_draw_list *list) {
    float cost = 0;
    for (uint32_t i = 0; i < list->item_count; i++) {
        cost += item_cost + cost_of(list, &list->items[i]);
        if (cost > most_canvases) return i;
    }
    return list->item_count;
}
