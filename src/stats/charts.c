#include "stats/charts.h"

#include <math.h>

enum { STRIP_WIDTH = 400, STRIP_HEIGHT = 22, STRIP_INSET = 22 };
enum {
    PLOT_WIDTH = 760,
    PLOT_HEIGHT = 240,
    PLOT_LEFT = 64,
    PLOT_RIGHT = 730,
    PLOT_TOP = 12,
    PLOT_BOTTOM = 212
};

/* The least of 1, 2, 5, 10, 20 and so on, at any scale, that is at least `rough`. */
static double round_step(double rough) {
    double power = pow(10, floor(log10(rough))), leading = rough / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

bk_axis bk_make_axis(double low, double high, const char *unit) {
    if (high <= low) high = low + 1;
    double step = round_step((high - low) / 6);
    return (bk_axis){floor(low / step) * step, ceil(high / step) * step, step, unit};
}

static int count_ticks(bk_axis axis) {
    return (int)lround((axis.high - axis.low) / axis.step) + 1;
}

static double place(bk_axis axis, double value, double from, double to) {
    return from + (to - from) * (value - axis.low) / (axis.high - axis.low);
}

static void open_svg(bk_buffer *html, int width, int height) {
    bk_buffer_print(html, "<svg role=\"img\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">",
                    width, height, width, height);
}

static void add_line(bk_buffer *html, const char *style, double x1, double y1, double x2,
                     double y2) {
    bk_buffer_print(html, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", style, x1, y1, x2, y2);
}

static void add_box(bk_buffer *html, double left, double top, double right, double bottom) {
    bk_buffer_print(html, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>", left, top,
                    right - left, bottom - top);
}

static void add_label(bk_buffer *html, bk_axis axis, double value, const char *anchor, double x,
                      double y) {
    bk_buffer_print(html, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%.10g%s</text>", x, y,
                    anchor, fabs(value) < axis.step / 2 ? 0 : value, axis.unit);
}

/* ---- Strips ---- */

static double along(bk_axis axis, double value) {
    return place(axis, value, STRIP_INSET, STRIP_WIDTH - STRIP_INSET);
}

static void open_strip(bk_buffer *html, bk_axis axis) {
    open_svg(html, STRIP_WIDTH, STRIP_HEIGHT);
    for (int i = 0; i < count_ticks(axis); i++) {
        double x = along(axis, axis.low + i * axis.step);
        add_line(html, "grid", x, 0, x, STRIP_HEIGHT);
    }
}

void bk_chart_scale(bk_buffer *html, bk_axis axis) {
    open_svg(html, STRIP_WIDTH, STRIP_HEIGHT);
    for (int i = 0; i < count_ticks(axis); i++) {
        double value = axis.low + i * axis.step;
        add_label(html, axis, value, "middle", along(axis, value), 16);
    }
    bk_buffer_add(html, "</svg>");
}

void bk_chart_bar(bk_buffer *html, bk_axis axis, double value) {
    open_strip(html, axis);
    add_box(html, along(axis, 0), 4, along(axis, value), STRIP_HEIGHT - 4);
    bk_buffer_add(html, "</svg>");
}

void bk_chart_rate(bk_buffer *html, bk_axis axis, bk_ending_rate rate) {
    double low = along(axis, rate.low), high = along(axis, rate.high);
    open_strip(html, axis);
    add_box(html, along(axis, 0), 4, along(axis, rate.percent), STRIP_HEIGHT - 4);
    add_line(html, "ink", low, 11, high, 11);
    add_line(html, "ink", low, 7, low, 15);
    add_line(html, "ink", high, 7, high, 15);
    bk_buffer_add(html, "</svg>");
}

void bk_chart_spread(bk_buffer *html, bk_axis seconds, const json_t *length, double rate) {
    enum { LEAST, P5, P25, MEDIAN, P75, P95, MOST };
    double x[BK_SPREAD_KEY_COUNT];
    for (int i = 0; i < BK_SPREAD_KEY_COUNT; i++)
        x[i] = along(seconds, bk_number_in(length, bk_spread_keys[i]) / rate);
    open_strip(html, seconds);
    add_line(html, "faint", x[LEAST], 11, x[MOST], 11);
    add_line(html, "ink", x[P5], 11, x[P95], 11);
    add_box(html, x[P25], 4, x[P75], STRIP_HEIGHT - 4);
    add_line(html, "ink", x[MEDIAN], 2, x[MEDIAN], STRIP_HEIGHT - 2);
    bk_buffer_add(html, "</svg>");
}

/* ---- Plots ---- */

static double across(bk_axis axis, double value) {
    return place(axis, value, PLOT_LEFT, PLOT_RIGHT);
}

static double up(bk_axis axis, double value) {
    return place(axis, value, PLOT_BOTTOM, PLOT_TOP);
}

static void open_plot(bk_buffer *html, bk_axis x, bk_axis y) {
    open_svg(html, PLOT_WIDTH, PLOT_HEIGHT);
    for (int i = 0; i < count_ticks(y); i++) {
        double value = y.low + i * y.step;
        add_line(html, "grid", PLOT_LEFT, up(y, value), PLOT_RIGHT, up(y, value));
        add_label(html, y, value, "end", PLOT_LEFT - 6, up(y, value) + 4);
    }
    for (int i = 0; i < count_ticks(x); i++) {
        double value = x.low + i * x.step;
        add_line(html, "grid", across(x, value), PLOT_TOP, across(x, value), PLOT_BOTTOM + 4);
        add_label(html, x, value, "middle", across(x, value), PLOT_BOTTOM + 19);
    }
}

void bk_chart_histogram(bk_buffer *html, const json_t *length, double rate) {
    enum { MOST_BINS = 64 };
    double least = bk_number_in(length, "min"), most = bk_number_in(length, "max");
    double width =
        ceil((most - least + 1) / MOST_BINS); /* in whole frames, so that bins are even */
    double bins[MOST_BINS] = {0}, tallest = 0;
    const json_t *pair;
    BK_EACH_IN (pair, length, "counts") {
        double *bin = &bins[(int)((json_number_value(json_array_get(pair, 0)) - least) / width)];
        *bin += json_number_value(json_array_get(pair, 1));
        tallest = fmax(tallest, *bin);
    }
    bk_axis x = bk_make_axis((least - 1) / rate, (most + width) / rate, " s");
    bk_axis y = bk_make_axis(0, fmax(tallest, 5), "");
    open_plot(html, x, y);
    for (int i = 0; i < MOST_BINS; i++) {
        double first = least - 0.5 + i * width;
        if (bins[i] > 0)
            add_box(html, across(x, first / rate), fmin(up(y, bins[i]), PLOT_BOTTOM - 1),
                    across(x, (first + width) / rate) - 1, PLOT_BOTTOM);
    }
    bk_buffer_add(html, "</svg>");
}

static void add_points(bk_buffer *html, const json_t *samples, const char *key, bool backward,
                       bk_axis x, bk_axis y, double rate) {
    for (size_t i = 0, count = json_array_size(samples); i < count; i++) {
        const json_t *sample = json_array_get(samples, backward ? count - 1 - i : i);
        bk_buffer_print(html, "%.1f,%.1f ", across(x, bk_number_in(sample, "frame") / rate),
                        up(y, bk_number_in(sample, key)));
    }
}

void bk_chart_watch(bk_buffer *html, const json_t *watch, double rate) {
    const json_t *samples = json_object_get(watch, "samples"), *sample;
    double least = 0, most = 0, last = 0;
    BK_EACH_IN (sample, watch, "samples") {
        least = fmin(least, bk_number_in(sample, "min"));
        most = fmax(most, bk_number_in(sample, "max"));
        last = bk_number_in(sample, "frame") / rate;
    }
    bk_axis x = bk_make_axis(0, last, " s"), y = bk_make_axis(least, most, "");
    open_plot(html, x, y);
    bk_buffer_add(html, "<polygon points=\"");
    add_points(html, samples, "max", false, x, y, rate);
    add_points(html, samples, "min", true, x, y, rate);
    bk_buffer_add(html, "\"/><polyline points=\"");
    add_points(html, samples, "mean", false, x, y, rate);
    bk_buffer_add(html, "\"/></svg>");
}
