/* Flat things, and what covers the whole screen. */
#include "stage/builder.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_LABEL = 1024 };

bk_item bk_flat_item(const bk_stage *stage, bk_item_kind kind, bk_word color,
                     const bk_flat_style *style) {
    int32_t usual = style->space.kind == BK_IN_WORLD ? BK_CHARACTER_LAYER : BK_HUD_LAYER;
    return (bk_item){.kind = kind,
                     .layer = bk_group_layer(stage, style->layer, usual),
                     .blend = (bk_blend)style->blend,
                     .depth = BK_DEPTH_IGNORED,
                     .color = bk_group_color(stage, color, style->opacity),
                     .image = ""};
}

void bk_sheet_cell(bk_word frame, bk_word columns, bk_word rows, float uv[4]) {
    int64_t across = columns > 0 ? columns : 1;
    int64_t down = rows > 0 ? rows : 1;
    int64_t cells = across * down;
    int64_t cell = (frame % cells + cells) % cells;
    int64_t row = cell / across;
    uv[2] = 1 / (float)across;
    uv[3] = 1 / (float)down;
    uv[0] = (float)(cell % across) * uv[2];
    uv[1] = (float)row * uv[3];
}

void bk_do_sprite(bk_stage *stage, const bk_sprite_command *command) {
    bk_item item = bk_flat_item(stage, BK_ITEM_SPRITE, command->color, &command->style);
    bk_sprite_item *sprite = &item.as.sprite;
    if (!bk_locate(stage, &command->style.space, bk_point_2d(command->at),
                   bk_radians(command->turn), &sprite->place))
        return;
    item.image = bk_text(stage->fight, command->image);
    sprite->smooth = command->smooth;
    bk_sheet_cell(command->frame, command->columns, command->rows, sprite->uv);
    float scale = bk_float(command->scale);
    for (int i = 0; i < 2; i++) {
        sprite->place.x_axis[i] *= command->flip ? -scale : scale;
        sprite->place.y_axis[i] *= scale;
        sprite->size[i] = bk_float(command->size[i]);
        sprite->uv[i] += bk_float(command->uv[i]) * sprite->uv[2 + i];
        sprite->uv[2 + i] *= bk_float(command->uv_size[i]);
    }
    bk_add_item(stage, &item, 0);
}

void bk_do_rect(bk_stage *stage, const bk_rect_command *command) {
    if (command->size[0] <= 0 || command->size[1] <= 0) return;
    bk_item item = bk_flat_item(stage, BK_ITEM_SHAPE, command->color, &command->style);
    bk_point half = bk_times(bk_point_2d(command->size), 0.5F);
    item.as.shape =
        (bk_shape_item){.half_size = {half.x, half.y},
                        .corner = fmaxf(fminf(bk_float(command->corner), fminf(half.x, half.y)), 0),
                        .outline = bk_float(command->outline),
                        .glow = fmaxf(bk_float(command->glow), 0)};
    if (bk_locate(stage, &command->style.space, bk_point_2d(command->at), bk_radians(command->turn),
                  &item.as.shape.place))
        bk_add_item(stage, &item, 0);
}

void bk_do_circle(bk_stage *stage, const bk_circle_command *command) {
    if (command->radius <= 0 && command->glow <= 0) return;
    bk_item item = bk_flat_item(stage, BK_ITEM_SHAPE, command->color, &command->style);
    float radius = fmaxf(bk_float(command->radius), 0);
    item.as.shape = (bk_shape_item){.half_size = {radius, radius},
                                    .corner = radius,
                                    .outline = bk_float(command->outline),
                                    .glow = fmaxf(bk_float(command->glow), 0)};
    if (bk_locate(stage, &command->style.space, bk_point_2d(command->at), 0, &item.as.shape.place))
        bk_add_item(stage, &item, 0);
}

bool bk_locate_capsule(const bk_stage *stage, const bk_space_field *space, bk_point from,
                       bk_point to, float radius, bk_shape_item *shape) {
    bk_placement start;
    bk_placement end;
    if (!bk_locate(stage, space, from, 0, &start) || !bk_locate(stage, space, to, 0, &end))
        return false;
    float scale =
        (hypotf(start.x_axis[0], start.x_axis[1]) + hypotf(end.x_axis[0], end.x_axis[1])) / 2;
    if (scale <= 0) return false;
    bk_point span = {end.origin[0] - start.origin[0], end.origin[1] - start.origin[1], 0};
    bk_point axis = bk_times(bk_unit(span, (bk_point){1, 0, 0}), scale);
    shape->place = (bk_placement){{start.origin[0] + span.x / 2, start.origin[1] + span.y / 2},
                                  {axis.x, axis.y},
                                  {-axis.y, axis.x}};
    shape->half_size[0] = bk_size_of(span) / scale / 2 + radius;
    shape->half_size[1] = shape->corner = radius;
    return true;
}

void bk_do_line(bk_stage *stage, const bk_line_command *command) {
    if (command->width <= 0) return;
    bk_item item = bk_flat_item(stage, BK_ITEM_SHAPE, command->color, &command->style);
    item.as.shape = (bk_shape_item){.glow = fmaxf(bk_float(command->glow), 0)};
    if (bk_locate_capsule(stage, &command->style.space, bk_point_2d(command->from),
                          bk_point_2d(command->to), bk_float(command->width) / 2, &item.as.shape))
        bk_add_item(stage, &item, 0);
}

void bk_do_triangle(bk_stage *stage, const bk_triangle_command *command) {
    bk_item item = bk_flat_item(stage, BK_ITEM_TRIANGLES, command->color, &command->style);
    item.as.triangles = (bk_triangles_item){0};
    bk_vertex vertices[3];
    for (int i = 0; i < 3; i++) {
        bk_placement place;
        if (!bk_locate(stage, &command->style.space, bk_point_2d(command->corners[i]), 0, &place))
            return;
        vertices[i] = (bk_vertex){{place.origin[0], place.origin[1], 0}, {0, 0}, item.color};
    }
    bk_add_triangles(stage, item, vertices, 3, 0);
}

/* The length of the {}, {3} or {03} at the start of `words`, or 0. */
static size_t gap_length(const char *words) {
    if (words[0] != '{') return 0;
    size_t digits = strspn(words + 1, "0123456789");
    return digits <= 2 && words[1 + digits] == '}' ? digits + 2 : 0;
}

static void fill_gaps(char text[LONGEST_LABEL], const char *words, const bk_word values[3]) {
    enum { WIDEST_GAP = 100 };
    size_t length = 0;
    for (int used = 0; *words && length < LONGEST_LABEL - WIDEST_GAP - 1;) {
        size_t gap = used < 3 ? gap_length(words) : 0;
        if (gap == 0) {
            text[length++] = *words++;
            continue;
        }
        int width = 0;
        for (size_t i = 1; i + 1 < gap; i++) width = width * 10 + (words[i] - '0');
        length += (size_t)snprintf(text + length, LONGEST_LABEL - length,
                                   words[1] == '0' ? "%0*ld" : "%*ld", width, (long)values[used++]);
        words += gap;
    }
    text[length] = '\0';
}

/* Text stands upright at its point, even on the ground or on a stretched overlay. */
static void keep_readable(const bk_environment *environment, bk_word space, bk_placement *place) {
    float width = hypotf(place->x_axis[0], place->x_axis[1]);
    float height = hypotf(place->y_axis[0], place->y_axis[1]);
    if (space == BK_ON_OVERLAY || (space == BK_IN_WORLD && environment->has_camera_3d)) {
        float scale = space == BK_ON_OVERLAY ? fminf(width, height) : fmaxf(width, height);
        *place = (bk_placement){{place->origin[0], place->origin[1]}, {scale, 0}, {0, scale}};
    }
}

void bk_do_label(bk_stage *stage, const bk_label_command *command) {
    bk_flat_style style = {command->opacity, BK_BLEND_NORMAL, command->layer, command->space};
    bk_item item = bk_flat_item(stage, BK_ITEM_TEXT, command->color, &style);
    item.as.text = (bk_text_item){
        .size = bk_float(command->size),
        .align = (bk_align)command->align,
        .shadow = bk_faded((uint32_t)command->shadow, (float)(item.color & 0xFFU) / 255)};
    if (command->size <= 0 ||
        !bk_locate(stage, &command->space, bk_point_2d(command->at), 0, &item.as.text.place))
        return;
    keep_readable(&stage->list.environment, command->space.kind, &item.as.text.place);
    char text[LONGEST_LABEL];
    fill_gaps(text, bk_text(stage->fight, command->words), command->values);
    bk_add_text(stage, item, text);
}

static void add_bar_part(bk_stage *stage, const bk_bar_command *bar, bk_word color, float inset,
                         bk_point share) {
    bk_flat_style style = {bar->opacity, BK_BLEND_NORMAL, bar->layer, bar->space};
    bk_item item = bk_flat_item(stage, BK_ITEM_SHAPE, color, &style);
    bk_point half = {(bk_float(bar->size[0]) / 2 - inset) * share.x,
                     (bk_float(bar->size[1]) / 2 - inset) * share.y, 0};
    if (half.x <= 0 || half.y <= 0) return;
    item.as.shape = (bk_shape_item){.half_size = {half.x, half.y},
                                    .corner = fminf(fminf(half.x, half.y), 2 - inset)};
    bk_point center = bk_plus(bk_point_2d(bar->at), bk_plus(half, (bk_point){inset, inset, 0}));
    if (bk_locate(stage, &bar->space, center, 0, &item.as.shape.place))
        bk_add_item(stage, &item, 0);
}

void bk_do_bar(bk_stage *stage, const bk_bar_command *command) {
    float fill = bk_fraction(bk_float(command->fill));
    float border = fminf(1, bk_float(command->size[1]) / 6);
    uint32_t color = (uint32_t)command->color;
    uint32_t shine = bk_mixed(color, color | ~0xFFU, 0.3F);
    add_bar_part(stage, command, command->back, 0, (bk_point){1, 1, 0});
    add_bar_part(stage, command, command->color, border, (bk_point){fill, 1, 0});
    add_bar_part(stage, command, (bk_word)shine, border, (bk_point){fill, 0.35F, 0});
}

void bk_do_sheet(bk_stage *stage, const bk_sheet_command *command) {
    bk_flat_style style = {
        command->opacity, command->blend, command->layer, {.kind = BK_ON_SCREEN}};
    bk_item item = bk_flat_item(stage, BK_ITEM_TRIANGLES, command->color, &style);
    item.as.triangles = (bk_triangles_item){0};
    uint32_t top = item.color;
    uint32_t bottom = command->bottom ? bk_group_color(stage, command->bottom, style.opacity) : top;
    if (((top | bottom) & 0xFFU) == 0) return;
    float x = stage->list.environment.canvas[0];
    float y = stage->list.environment.canvas[1];
    const bk_vertex vertices[6] = {{{0, 0, 0}, {0, 0}, top},    {{x, 0, 0}, {0, 0}, top},
                                   {{0, y, 0}, {0, 0}, bottom}, {{0, y, 0}, {0, 0}, bottom},
                                   {{x, 0, 0}, {0, 0}, top},    {{x, y, 0}, {0, 0}, bottom}};
    bk_add_triangles(stage, item, vertices, 6, 0);
}

static bk_item screen_effect(bk_item_kind kind, bk_word layer) {
    return (bk_item){.kind = kind, .layer = layer, .depth = BK_DEPTH_IGNORED, .color = UINT32_MAX};
}

void bk_do_invert(bk_stage *stage, const bk_invert_command *command) {
    bk_item item = screen_effect(BK_ITEM_INVERT, command->layer);
    bk_add_item(stage, &item, 0);
}

void bk_do_blur(bk_stage *stage, const bk_blur_command *command) {
    bk_item item = screen_effect(BK_ITEM_BLUR, command->layer);
    item.color = bk_faded(UINT32_MAX, bk_float(command->opacity));
    item.as.blur = (bk_blur_item){bk_float(command->scale), bk_radians(command->turn)};
    bk_add_item(stage, &item, 0);
}

void bk_do_copy_frame(bk_stage *stage, const bk_copy_frame_command *command) {
    bk_item item = screen_effect(BK_ITEM_COPY_FRAME, command->layer);
    item.as.copy_size = command->size > 0 ? (uint32_t)command->size : 0;
    bk_add_item(stage, &item, 0);
}
