/* A result as text: all about one row, or a line for each of several. */
#include "stats/reading.h"

#include "base/characters.h"

enum { NAME_WIDTH = 24, RATE_WIDTH = 21, MOST_SAMPLES = 10 };

static int count_characters(const char *text) {
    int count = 0;
    for (; *text; count++) bk_next_character(&text);
    return count;
}

static void add_padded(bk_buffer *text, const char *name, int width) {
    int padding = width - count_characters(name);
    bk_buffer_print(text, "%s%*s", name, padding > 0 ? padding : 0, "");
}

static void add_rate(bk_buffer *text, const json_t *row, const char *ending) {
    bk_ending_rate rate = bk_rate_of_ending(row, ending);
    size_t start = text->length;
    bk_buffer_print(text, " %5.1f%%", rate.percent);
    if (rate.high > 0) bk_buffer_print(text, " (%.1f-%.1f)", rate.low, rate.high);
    add_padded(text, "", RATE_WIDTH - (int)(text->length - start));
}

static void add_spread(bk_buffer *text, const char *name, double runs, const json_t *length,
                       double rate) {
    add_padded(text, name, NAME_WIDTH);
    bk_buffer_print(text, " %7.0f", runs);
    for (size_t i = 0; i < BK_SPREAD_KEY_COUNT; i++)
        bk_buffer_print(text, " %6.1f", bk_number_in(length, bk_spread_keys[i]) / rate);
    bk_buffer_add(text, "\n");
}

static void add_endings(bk_buffer *text, const json_t *row) {
    const char *ending;
    json_t *count;
    bk_buffer_print(text, "\n%-*s  fights   share (95%% interval)  first seed\n", NAME_WIDTH,
                    "ending");
    json_object_foreach (json_object_get(row, "endings"), ending, count) {
        add_padded(text, ending, NAME_WIDTH);
        bk_buffer_print(text, " %7.0f ", json_number_value(count));
        add_rate(text, row, ending);
        if (json_number_value(count) > 0)
            bk_buffer_print(text, " %12.0f\n",
                            bk_number_in(json_object_get(row, "ending_seeds"), ending));
        else
            bk_buffer_print(text, " %12s\n", "-");
    }
}

static void add_lengths(bk_buffer *text, const json_t *row, double rate) {
    const json_t *phase;
    bk_buffer_print(text, "\n%-*s  fights    min     5%%    25%% median    75%%    95%%    max\n",
                    NAME_WIDTH, "seconds");
    add_spread(text, "whole fight", bk_number_in(row, "runs"), json_object_get(row, "length"),
               rate);
    BK_EACH_IN (phase, row, "phases") {
        bk_buffer name = {0};
        bk_buffer_print(&name, "phase %s", bk_text_in(phase, "name"));
        add_spread(text, bk_buffer_text(&name), bk_number_in(phase, "runs"),
                   json_object_get(phase, "length"), rate);
        text->failed |= name.failed;
        bk_buffer_free(&name);
    }
    if (json_is_null(json_object_get(row, "phases")))
        bk_buffer_add(text, "(the phase takes too many values to list)\n");
}

static void add_counts(bk_buffer *text, const json_t *counted, double runs) {
    add_padded(text, bk_text_in(counted, "name"), NAME_WIDTH);
    bk_buffer_print(text, " %7.0f %9.2f", bk_number_in(counted, "runs"),
                    bk_number_in(counted, "count") / runs);
}

static void add_acts_and_events(bk_buffer *text, const json_t *row) {
    double runs = bk_number_in(row, "runs"), attacks = bk_count_attacks(row);
    const json_t *act, *event;
    if (attacks > 0) bk_buffer_print(text, "\n%-*s  fights   a fight   share\n", NAME_WIDTH, "act");
    BK_EACH_IN (act, row, "acts") {
        if (!bk_is_attack(act)) continue;
        add_counts(text, act, runs);
        bk_buffer_print(text, " %6.1f%%\n", 100 * bk_number_in(act, "count") / attacks);
    }
    BK_EACH_IN (event, row, "events") {
        if (event_index == 0)
            bk_buffer_print(text, "\n%-*s  fights   a fight   sums, a fight\n", NAME_WIDTH,
                            "event");
        add_counts(text, event, runs);
        if (json_object_size(json_object_get(event, "sums")) > 0) bk_buffer_add(text, "   ");
        bk_add_event_sums(text, event, runs);
        bk_buffer_add(text, "\n");
    }
}

static void add_watch(bk_buffer *text, const json_t *watch, double rate) {
    size_t stride = json_array_size(json_object_get(watch, "samples")) / MOST_SAMPLES + 1;
    const json_t *sample;
    bk_buffer_add(text, "\n");
    add_padded(text, bk_text_in(watch, "name"), NAME_WIDTH);
    bk_buffer_add(text, "  fights       min      mean       max\n");
    BK_EACH_IN (sample, watch, "samples") {
        if (sample_index % stride != 0) continue;
        bk_buffer_print(text, "%*.1f s %7.0f %9.6g %9.6g %9.6g\n", NAME_WIDTH - 2,
                        bk_number_in(sample, "frame") / rate, bk_number_in(sample, "runs"),
                        bk_number_in(sample, "min"), bk_number_in(sample, "mean"),
                        bk_number_in(sample, "max"));
    }
}

static void add_one_row(bk_buffer *text, const json_t *stats, const json_t *row) {
    double rate = bk_number_in(stats, "rate");
    const json_t *watch;
    if (*bk_text_in(row, "name")) bk_buffer_print(text, "%s\n", bk_text_in(row, "name"));
    add_endings(text, row);
    add_lengths(text, row, rate);
    add_acts_and_events(text, row);
    BK_EACH_IN (watch, row, "watches") add_watch(text, watch, rate);
    bk_buffer_add(text, "\n");
    bk_add_notable_seeds(text, stats, row, "", false);
}

static void add_sweep(bk_buffer *text, const json_t *stats) {
    double rate = bk_number_in(stats, "rate");
    json_t *endings = bk_all_endings(stats), *count;
    const json_t *row;
    const char *ending;
    int width = 0;
    text->failed |= !endings;
    BK_EACH_IN (row, stats, "rows") {
        int own = count_characters(bk_text_in(row, "name"));
        if (own > width) width = own;
    }
    bk_buffer_print(text, "\n%*s", width, "");
    json_object_foreach (endings, ending, count) {
        bk_buffer_add(text, "  ");
        add_padded(text, ending, RATE_WIDTH - 2);
    }
    bk_buffer_add(text, " median (5%-95%)\n");
    BK_EACH_IN (row, stats, "rows") {
        const json_t *length = json_object_get(row, "length");
        add_padded(text, bk_text_in(row, "name"), width);
        json_object_foreach (endings, ending, count) add_rate(text, row, ending);
        bk_buffer_print(text, " %.1f s (%.1f-%.1f)\n", bk_number_in(length, "median") / rate,
                        bk_number_in(length, "p5") / rate, bk_number_in(length, "p95") / rate);
        bk_add_notable_seeds(text, stats, row, "  ", true);
    }
    bk_buffer_add(text,
                  "\nShares have their 95% intervals. -o or --json gives each row in full.\n");
    json_decref(endings);
}

void bk_add_stats_table(bk_buffer *text, const json_t *stats) {
    const json_t *rows = json_object_get(stats, "rows");
    bk_add_stats_heading(text, stats);
    bk_buffer_add(text, "\n");
    if (json_array_size(rows) == 0) return;
    if (json_array_size(rows) == 1)
        add_one_row(text, stats, json_array_get(rows, 0));
    else
        add_sweep(text, stats);
    if (json_array_size(json_object_get(stats, "never_reached")) == 0) return;
    bk_buffer_add(text, "acts never reached: ");
    bk_add_unreached_acts(text, stats);
    bk_buffer_add(text, "\n");
}
