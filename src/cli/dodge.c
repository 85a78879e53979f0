/* bosskit dodge: finds a way through a pattern, or proves that there is none. */
#include "dodge/dodge.h"
#include "base/decimal.h"
#include "base/system_platform.h"
#include "cli/commands.h"
#include "cli/fight.h"
#include "cli/progress.h"
#include "playback/observe/fault_report.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

typedef struct request {
    const char *file, *record_path, *map_path;
    bk_option_list sets;
    bool json;
    bk_dodge_def def;
    bk_output record, map;
} request;

static void show_progress(void *context, uint32_t seed, const char *doing, uint32_t frame) {
    (void)context;
    bk_print_progress("seed %u: %s, frame %u (Ctrl-C for what is known so far)", seed, doing,
                      frame);
}

static bool parse(request *r, int argc, char **argv, int *status) {
    bk_dodge_def *def = &r->def;
    *def = bk_default_dodge_def();
    double speed = def->speed / BK_STEPS_PER_NUM, radius = def->radius / BK_STEPS_PER_NUM,
           spacing = 0;
    const bk_option options[] = {
        {"--input", "NAME", "the vec2 input that is the player (default `player`)",
         .text = &def->input},
        {"--speed", "X", "the furthest that it moves in a frame (default 4)", .number = &speed,
         .high = BK_LONGEST_DODGE_DISTANCE},
        {"--radius", "X", "of the circle that bullets hit (default 2)", .number = &radius,
         .high = BK_LONGEST_DODGE_DISTANCE},
        {"--frames", "N", "how long it must last (default 600)", .whole = &def->frames, .low = 1,
         .high = BK_MOST_DODGE_FRAMES},
        {"--bullets", "KIND", "count only this kind, and those that extend it",
         .text = &def->bullets},
        {"--set", "NAME=VALUE", "set a param, input or saved variable", .list = &r->sets},
        {"--seed", "S", "seed the random streams (default 0)", .whole = &def->seed},
        {"--runs", "N", "try N seeds from there, and report the worst", .whole = &def->seed_count,
         .low = 1, .high = BK_MOST_DODGE_SEEDS},
        {"--fix-random", "X", "land every draw at fraction X of its range",
         .number = &def->random_fraction, .high = 1, .given = &def->fixed_random},
        {"--seconds", "T", "the most time for each seed (default 20)", .number = &def->seconds,
         .low = 0.001, .high = 1e9},
        {"--record", "FILE", "write the way through as a replay", .text = &r->record_path},
        {"--output", "FILE", "draw it on a PNG map of where one can stand still",
         .text = &r->map_path, .alias = "-o"},
        {"--spacing", "X", "between the spots of that map", .number = &spacing, .low = 0.01,
         .high = BK_LONGEST_DODGE_DISTANCE},
        {"--json", NULL, "print the result as one JSON object", .flag = &r->json},
        {0}};
    const bk_usage usage = {.command = "dodge",
                            .synopsis = "FILE",
                            .summary =
                                "Finds a way through the bullets, or proves that there is none.\n"
                                "Exit status: 0 dodgeable, 1 impossible, 3 no way was found.",
                            .operands = &r->file,
                            .operand_count = 1,
                            .options = {options}};
    if (!bk_parse_options(&usage, argc, argv, status)) return false;
    def->speed = (int32_t)floor(speed * BK_STEPS_PER_NUM);
    def->radius = (int32_t)lround(radius * BK_STEPS_PER_NUM);
    def->spacing = (int32_t)lround(spacing * BK_STEPS_PER_NUM);
    def->sets = r->sets.items;
    def->set_count = r->sets.count;
    def->fine_map = r->map_path != NULL;
    def->platform = bk_system_platform();
    def->progress = show_progress;
    return true;
}

static bool write_map(request *r, const bk_program *program, const bk_dodge_result *result,
                      bk_problem *problem) {
    bk_dodge_picture picture;
    if (!bk_paint_dodge_map(program, &r->def, result, &picture))
        return bk_fail(problem, "out of memory");
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture.width,
                       .height = picture.height,
                       .format = PNG_FORMAT_RGB};
    bool encoded = png_image_write_to_stdio(&image, r->map.file, 0, picture.rgb, 0, NULL);
    free(picture.rgb);
    if (encoded || ferror(r->map.file)) return bk_output_commit(&r->map, problem);
    return bk_fail(problem, "cannot write %s: %s", r->map_path, image.message);
}

static int publish(request *r, const bk_program *program, const bk_dodge_result *result) {
    static const int statuses[] = {[BK_DODGEABLE] = BK_EXIT_OK,
                                   [BK_NO_WAY_FOUND] = BK_EXIT_SUSPECTED,
                                   [BK_IMPOSSIBLE] = BK_EXIT_FAULT};
    bk_buffer text = {0}, replay = {0}, fault = {0};
    bk_problem problem = {"out of memory"};
    bool records = r->record_path && result->verdict == BK_DODGEABLE;
    FILE *out = r->record.file == stdout || r->map.file == stdout ? stderr : stdout;
    (r->json ? bk_add_dodge_json : bk_add_dodge_report)(&text, program, &r->def, result);
    if (result->fault.kind != BK_FAULT_NONE)
        bk_report_fault(&fault, program, "error", result->fault);
    if (records) bk_add_replay(&replay, &result->replay, program);
    bool ok = !text.failed && !replay.failed && !fault.failed;
    if (ok) {
        fputs(bk_buffer_text(&fault), stderr);
        fputs(bk_buffer_text(&text), out);
        if (records) fputs(bk_buffer_text(&replay), r->record.file);
    }
    ok = ok && (!records || bk_output_commit(&r->record, &problem)) &&
         (!r->map_path || write_map(r, program, result, &problem));
    if (ok && r->map_path && !r->json)
        fprintf(out, "%s: green is safe; elsewhere, the darker, the sooner the hit\n", r->map_path);
    bk_buffer_free(&text);
    bk_buffer_free(&replay);
    bk_buffer_free(&fault);
    if (!ok) return bk_complain("%s", problem.text);
    return result->fault.kind != BK_FAULT_NONE ? BK_EXIT_FAULT : statuses[result->verdict];
}

int bk_dodge_command(int argc, char **argv) {
    request r = {0};
    int status;
    if (!parse(&r, argc, argv, &status)) return status;
    bk_program *program = bk_cli_load(r.file);
    if (!program) return BK_EXIT_USAGE;
    bk_dodge_result result = {0};
    bk_problem problem;
    bool ok = (!r.record_path || bk_output_open(&r.record, r.record_path, &problem)) &&
              (!r.map_path || bk_output_open(&r.map, r.map_path, &problem));
    r.def.interrupted = bk_begin_progress();
    ok = ok && bk_dodge(program, &r.def, &result, &problem);
    bk_end_progress();
    status = ok ? publish(&r, program, &result) : bk_complain("%s", problem.text);
    bk_free_dodge_result(&result);
    bk_output_discard(&r.record);
    bk_output_discard(&r.map);
    bk_free_program(program);
    return status;
}
