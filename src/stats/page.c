/* A result as one HTML page. All text from the script or the user goes through add_element. */
#include "stats/charts.h"

#include "base/markup.h"

#include <math.h>

enum { MOST_ROWS_IN_FULL = 200 };

static const char style[] =
    ":root{color-scheme:light dark;--ink:#1c2330;--soft:#667085;--grid:#dfe3ea;--fill:#6ea3e8}"
    "@media(prefers-color-scheme:dark){:root{--ink:#e8ecf3;--soft:#9aa4b5;--grid:#333b49;"
    "--fill:#3f74ba}}"
    "body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);max-width:860px;margin:2em auto;"
    "padding:0 1em}h1{font-size:1.5em;margin:0}h2{font-size:1.15em;margin:1.6em 0 .2em}"
    "p{color:var(--soft);margin:.2em 0 .6em}pre{font:inherit;white-space:pre-wrap;margin:.4em 0}"
    "table{border-collapse:collapse}td,th{padding:0 14px 0 0;text-align:right;"
    "font-variant-numeric:tabular-nums}th{color:var(--soft);font-weight:400}"
    "td:first-child,th:first-child,.words{text-align:left;overflow-wrap:anywhere}"
    "td:first-child{min-width:9em}details{border-top:1px solid var(--grid);padding:.4em 0}"
    "summary{cursor:pointer}svg{display:block}body>svg,details>svg{max-width:100%;height:auto}"
    "text{fill:var(--soft);font-size:12px}rect{fill:var(--fill)}.grid{stroke:var(--grid)}"
    ".ink{stroke:var(--ink);stroke-width:1.5}.faint{stroke:var(--soft);stroke-dasharray:2 2}"
    "polygon{fill:var(--fill);opacity:.35}polyline{fill:none;stroke:var(--ink);stroke-width:2}";

static const char spread_key[] = "<p>Box: the middle half, with the median. Solid whisker: 90% of "
                                 "the fights. Dotted: all.</p>\n";

static void add_element(bk_buffer *html, const char *tag, const char *text) {
    bk_buffer_print(html, "<%s>", tag);
    bk_add_markup_text(html, text);
    bk_buffer_print(html, "</%s>", tag);
}

/* The same, and frees the text. */
static void add_built_element(bk_buffer *html, const char *tag, bk_buffer *text) {
    add_element(html, tag, bk_buffer_text(text));
    html->failed |= text->failed;
    bk_buffer_free(text);
}

static void open_table(bk_buffer *html, const char *headings, bk_axis axis) {
    bk_buffer_print(html, "<table><tr><th>%s<th>", headings);
    bk_chart_scale(html, axis);
}

static void open_line(bk_buffer *html, const char *name) {
    bk_buffer_add(html, "\n<tr>");
    add_element(html, "td", name);
}

/* ---- Lines that a sweep and a single row share ---- */

static void open_rates(bk_buffer *html) {
    open_table(html, "<th>fights<th>share<th>95% interval", bk_make_axis(0, 100, "%"));
}

static void add_rate(bk_buffer *html, const char *name, bk_ending_rate rate) {
    open_line(html, name);
    bk_buffer_print(html, "<td>%.0f<td>%.1f%%<td>", rate.count, rate.percent);
    if (rate.high > 0) bk_buffer_print(html, "%.1f&ndash;%.1f", rate.low, rate.high);
    bk_buffer_add(html, "<td>");
    bk_chart_rate(html, bk_make_axis(0, 100, "%"), rate);
}

/* A table of the elements of an array, each of which has `runs` and a `length`. */
static void add_spreads(bk_buffer *html, const json_t *owner, const char *key, double rate) {
    const json_t *item;
    double longest = 0;
    BK_EACH_IN (item, owner, key)
        longest = fmax(longest, bk_number_in(json_object_get(item, "length"), "max"));
    bk_axis axis = bk_make_axis(0, longest / rate, " s");
    bk_buffer_add(html, spread_key);
    open_table(html, "<th>fights<th>median", axis);
    BK_EACH_IN (item, owner, key) {
        const json_t *length = json_object_get(item, "length");
        open_line(html, bk_text_in(item, "name"));
        bk_buffer_print(html, "<td>%.0f<td>%.1f s<td>", bk_number_in(item, "runs"),
                        bk_number_in(length, "median") / rate);
        bk_chart_spread(html, axis, length, rate);
    }
    bk_buffer_add(html, "</table>\n");
}

static void add_unreached(bk_buffer *html, const json_t *stats_or_row) {
    bk_buffer names = {0};
    if (json_array_size(json_object_get(stats_or_row, "never_reached")) == 0) return;
    bk_add_unreached_acts(&names, stats_or_row);
    bk_buffer_add(html, "<h2>Acts never reached</h2>");
    add_built_element(html, "pre", &names);
}

/* ---- One row ---- */

static void add_counts(bk_buffer *html, const json_t *counted, double runs) {
    open_line(html, bk_text_in(counted, "name"));
    bk_buffer_print(html, "<td>%.0f<td>%.2f", bk_number_in(counted, "runs"),
                    bk_number_in(counted, "count") / runs);
}

static void add_attacks(bk_buffer *html, const json_t *row) {
    double attacks = bk_count_attacks(row), most = 0;
    const json_t *act;
    if (attacks == 0) return;
    BK_EACH_IN (act, row, "acts")
        most = fmax(most, bk_is_attack(act) ? bk_number_in(act, "count") : 0);
    bk_axis axis = bk_make_axis(0, 100 * most / attacks, "%");
    bk_buffer_add(html, "<h2>Mix of acts</h2><p>How often each was begun.</p>");
    open_table(html, "<th>fights<th>a fight<th>share", axis);
    BK_EACH_IN (act, row, "acts") {
        if (!bk_is_attack(act)) continue;
        double share = 100 * bk_number_in(act, "count") / attacks;
        add_counts(html, act, bk_number_in(row, "runs"));
        bk_buffer_print(html, "<td>%.1f%%<td>", share);
        bk_chart_bar(html, axis, share);
    }
    bk_buffer_add(html, "</table>\n");
}

static void add_events(bk_buffer *html, const json_t *row) {
    const json_t *event;
    if (json_array_size(json_object_get(row, "events")) == 0) return;
    bk_buffer_add(html, "<h2>Events</h2><table><tr><th><th>fights<th>a fight"
                        "<th class=\"words\">sums of its fields, a fight");
    BK_EACH_IN (event, row, "events") {
        bk_buffer sums = {0};
        add_counts(html, event, bk_number_in(row, "runs"));
        bk_add_event_sums(&sums, event, bk_number_in(row, "runs"));
        bk_buffer_add(html, "<td class=\"words\">");
        add_built_element(html, "span", &sums);
    }
    bk_buffer_add(html, "</table>\n");
}

static void add_seeds(bk_buffer *html, const json_t *stats, const json_t *row) {
    bk_buffer lines = {0};
    const char *ending;
    json_t *seed;
    json_object_foreach (json_object_get(row, "ending_seeds"), ending, seed)
        bk_buffer_print(&lines, "first %s: seed %.0f\n", ending, json_number_value(seed));
    bk_add_notable_seeds(&lines, stats, row, "", false);
    bk_buffer_add(html,
                  "<h2>Fights to watch</h2><p>Give <code>bosskit play</code> the same bot and "
                  "params, and one of these with <code>--seed</code>.</p>");
    add_built_element(html, "pre", &lines);
}

static void add_row(bk_buffer *html, const json_t *stats, const json_t *row) {
    double rate = bk_number_in(stats, "rate");
    const json_t *watch, *set;
    const char *ending;
    json_t *count;
    BK_EACH_IN (set, row, "set") {
        add_element(html, "code", json_string_value(set));
        bk_buffer_add(html, " ");
    }
    bk_buffer_add(html, "<h2>Endings</h2>");
    open_rates(html);
    json_object_foreach (json_object_get(row, "endings"), ending, count)
        add_rate(html, ending, bk_rate_of_ending(row, ending));
    bk_buffer_add(html,
                  "</table>\n<h2>Length of the fight</h2><p>How many fights took each time.</p>");
    bk_chart_histogram(html, json_object_get(row, "length"), rate);
    if (json_array_size(json_object_get(row, "phases")) > 0) {
        bk_buffer_add(html, "\n<h2>Length of each phase</h2>");
        add_spreads(html, row, "phases", rate);
    }
    add_attacks(html, row);
    add_unreached(html, row);
    add_events(html, row);
    BK_EACH_IN (watch, row, "watches") {
        add_element(html, "h2", bk_text_in(watch, "name"));
        bk_buffer_add(html, "<p>The mean of the fights that are still going, in a band from the "
                            "least to the most.</p>");
        bk_chart_watch(html, watch, rate);
    }
    add_seeds(html, stats, row);
}

/* ---- A sweep ---- */

static void add_sweep(bk_buffer *html, const json_t *stats) {
    json_t *endings = bk_all_endings(stats), *count;
    const json_t *row;
    const char *ending;
    html->failed |= !endings;
    json_object_foreach (endings, ending, count) {
        bk_buffer title = {0};
        bk_buffer_print(&title, "Ending: %s", ending);
        add_built_element(html, "h2", &title);
        open_rates(html);
        BK_EACH_IN (row, stats, "rows")
            add_rate(html, bk_text_in(row, "name"), bk_rate_of_ending(row, ending));
        bk_buffer_add(html, "</table>\n");
    }
    json_decref(endings);
    bk_buffer_add(html, "<h2>Length of the fight</h2>");
    add_spreads(html, stats, "rows", bk_number_in(stats, "rate"));
    add_unreached(html, stats);
    bk_buffer_add(html, "<h2>Each row in full</h2>");
    BK_EACH_IN (row, stats, "rows") {
        if (row_index == MOST_ROWS_IN_FULL) {
            bk_buffer_add(html, "<p>The JSON has the rest.</p>");
            break;
        }
        bk_buffer_add(html, "<details>");
        add_element(html, "summary", bk_text_in(row, "name"));
        add_row(html, stats, row);
        bk_buffer_add(html, "</details>\n");
    }
}

void bk_add_stats_page(bk_buffer *html, const json_t *stats, const char *title) {
    const json_t *rows = json_object_get(stats, "rows");
    bk_buffer heading = {0};
    bk_buffer_add(html, "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                        "<meta name=\"viewport\" content=\"width=device-width\">");
    add_element(html, "title", title);
    bk_buffer_print(html, "\n<style>%s</style>\n", style);
    add_element(html, "h1", title);
    bk_add_stats_heading(&heading, stats);
    add_built_element(html, "p", &heading);
    if (json_array_size(rows) == 1) add_row(html, stats, json_array_get(rows, 0));
    if (json_array_size(rows) > 1) add_sweep(html, stats);
    bk_buffer_add(html, "</html>\n");
}
