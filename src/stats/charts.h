/* Charts, as SVG inside the page. They hold numbers only: names are in the HTML around them. */
#ifndef BK_STATS_CHARTS_H
#define BK_STATS_CHARTS_H

#include "stats/reading.h"

/** A range that is rounded outward to whole steps. */
typedef struct bk_axis {
    double low, high, step;
    const char *unit; /* after each label */
} bk_axis;

bk_axis bk_make_axis(double low, double high, const char *unit);

/* These four are strips for a column of a table, and the first heads it. */
void bk_chart_scale(bk_buffer *html, bk_axis axis);
void bk_chart_bar(bk_buffer *html, bk_axis axis, double value);
void bk_chart_rate(bk_buffer *html, bk_axis axis, bk_ending_rate rate);
void bk_chart_spread(bk_buffer *html, bk_axis seconds, const json_t *length, double rate);

/** How many fights had each length. */
void bk_chart_histogram(bk_buffer *html, const json_t *length, double rate);

/** A watched variable's mean over time, in a band from its least to its most. */
void bk_chart_watch(bk_buffer *html, const json_t *watch, double rate);

#endif
