#include "stats/reading.h"

#include <string.h>

const char *const bk_spread_keys[] = {"min", "p5", "p25", "median", "p75", "p95", "max"};

bool bk_stats_have_faults(const json_t *stats) {
    const json_t *row;
    BK_EACH_IN (row, stats, "rows")
        if (json_array_size(json_object_get(row, "faults")) > 0) return true;
    return false;
}

bk_ending_rate bk_rate_of_ending(const json_t *row, const char *ending) {
    const json_t *interval = json_object_get(json_object_get(row, "intervals"), ending);
    double count = bk_number_in(json_object_get(row, "endings"), ending);
    return (bk_ending_rate){count, 100 * count / bk_number_in(row, "runs"),
                            100 * json_number_value(json_array_get(interval, 0)),
                            100 * json_number_value(json_array_get(interval, 1))};
}

json_t *bk_all_endings(const json_t *stats) {
    json_t *all = json_object();
    const json_t *row;
    BK_EACH_IN (row, stats, "rows") {
        if (json_object_update(all, json_object_get(row, "endings")) == 0) continue;
        json_decref(all);
        return NULL;
    }
    return all;
}

bool bk_is_attack(const json_t *act) {
    const char *name = bk_text_in(act, "name"), *dot = strrchr(name, '.');
    return strcmp(dot ? dot + 1 : name, "main") != 0;
}

double bk_count_attacks(const json_t *row) {
    double count = 0;
    const json_t *act;
    BK_EACH_IN (act, row, "acts") count += bk_is_attack(act) ? bk_number_in(act, "count") : 0;
    return count;
}

void bk_add_stats_heading(bk_buffer *text, const json_t *stats) {
    double runs = bk_number_in(stats, "runs"), seed = bk_number_in(stats, "seed");
    bk_buffer_print(text, "%.0f fight%s%s, seeds %.0f to %.0f, ", runs, runs == 1 ? "" : "s",
                    json_array_size(json_object_get(stats, "rows")) > 1 ? " a row" : "", seed,
                    seed + runs - 1);
    if (*bk_text_in(stats, "bot"))
        bk_buffer_print(text, "bot %s", bk_text_in(stats, "bot"));
    else
        bk_buffer_add(text, "no bot (--bot NAME gives one)");
    if (json_is_true(json_object_get(stats, "stopped")))
        bk_buffer_add(text, "; STOPPED before all were played");
}

static void add_fight(bk_buffer *text, const char *before, const json_t *fight, double rate) {
    bk_buffer_print(text, "%s%.0f (%.1f s)", before, bk_number_in(fight, "seed"),
                    bk_number_in(fight, "frames") / rate);
}

static void add_outliers(bk_buffer *text, const json_t *outliers, double rate, const char *indent) {
    enum { SHOWN = 5 };
    const json_t *fight;
    bk_buffer_add(text, indent);
    add_fight(text, "shortest: seed ", json_object_get(outliers, "shortest"), rate);
    add_fight(text, "; longest: seed ", json_object_get(outliers, "longest"), rate);
    bk_buffer_add(text, "\n");
    double count = bk_number_in(outliers, "count");
    if (count == 0) return;
    bk_buffer_print(text, "%s%.0f outlier%s in length; seeds:", indent, count,
                    count == 1 ? "" : "s");
    BK_EACH_IN (fight, outliers, "furthest")
        if (fight_index < SHOWN) add_fight(text, fight_index ? ", " : " ", fight, rate);
    bk_buffer_add(text, count > SHOWN ? ", ...\n" : "\n");
}

void bk_add_notable_seeds(bk_buffer *text, const json_t *stats, const json_t *row,
                          const char *indent, bool only_faults) {
    const json_t *fault, *seed;
    if (!only_faults)
        add_outliers(text, json_object_get(row, "outliers"), bk_number_in(stats, "rate"), indent);
    BK_EACH_IN (fault, row, "faults") {
        double runs = bk_number_in(fault, "runs");
        bk_buffer_print(text, "%sfault in %.0f fight%s: %s; seeds:", indent, runs,
                        runs == 1 ? "" : "s", bk_text_in(fault, "message"));
        BK_EACH_IN (seed, fault, "seeds")
            bk_buffer_print(text, "%s %.0f", seed_index ? "," : "", json_number_value(seed));
        bk_buffer_add(text, runs > (double)json_array_size(json_object_get(fault, "seeds"))
                                ? ", ...\n"
                                : "\n");
    }
}

void bk_add_unreached_acts(bk_buffer *text, const json_t *stats_or_row) {
    const json_t *name;
    BK_EACH_IN (name, stats_or_row, "never_reached")
        bk_buffer_print(text, "%s%s", name_index ? ", " : "", json_string_value(name));
}

void bk_add_event_sums(bk_buffer *text, const json_t *event, double runs) {
    const char *field, *separator = "";
    json_t *sum;
    json_object_foreach (json_object_get(event, "sums"), field, sum) {
        bk_buffer_print(text, "%s%s %.1f", separator, field, json_number_value(sum) / runs);
        separator = ", ";
    }
}
