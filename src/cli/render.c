/* bosskit render: a fight as a PNG or a GIF, with no display. */
#include "cli/commands.h"
#include "cli/fight.h"
#include "cli/map_option.h"
#include "playback/session/scene.h"
#include "stage/map.h"
#include "viewer/display.h"
#include "viewer/picture_file.h"
#include "viewer/renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    USUAL_FRAME = 120,
    USUAL_GIF_SECONDS = 5,
    BLUR_LEAD_IN = 6, /* frames painted before each kept one, so that a blur has built up */
    FASTEST_GIF = 50, /* frames a second; browsers slow down any that are faster */
    LARGEST_SIDE = 4096
};

typedef struct request {
    const char *out, *map;
    uint32_t frame, from, to, every, width, samples;
    bool frame_given, from_given, to_given, hit_shapes, is_gif;
} request;

typedef struct studio {
    bk_cli_fight fight;
    request wanted;
    bk_display display;
    bk_renderer *renderer;
    bk_stage *stage;
    char map[PATH_MAX];
    bk_gif *gif;
    int width, height;
    bk_area area; /* of the canvas in the picture: a scene may have other proportions */
    uint8_t *samples, *rgb;
    uint32_t pictures;
    bk_problem problem;
} studio;

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

static bool check_request(request *wanted, bk_problem *problem) {
    wanted->is_gif = ends_with(wanted->out, ".gif");
    if (!wanted->is_gif && !ends_with(wanted->out, ".png"))
        return bk_fail(problem, "cannot tell what to write to %s: end it in .png or .gif",
                       wanted->out);
    if (wanted->is_gif && wanted->frame_given)
        return bk_fail(problem, "--frame is for a .png; a .gif takes --from and --to");
    if (!wanted->is_gif && (wanted->from_given || wanted->to_given || wanted->every))
        return bk_fail(problem, "--from, --to and --every are for a .gif; a .png takes --frame");
    if (wanted->to_given && wanted->to < wanted->from)
        return bk_fail(problem, "--to %u is before --from %u", wanted->to, wanted->from);
    return true;
}

static uint32_t rate_of(const studio *work) {
    return work->fight.program->image->rate;
}

/* Left out, the last frame is that of --frames or of the replay. */
static void settle_frames(studio *work) {
    request *wanted = &work->wanted;
    bool has_length = work->fight.frames_given || work->fight.replay;
    uint32_t last = work->fight.frames > 0 ? work->fight.frames - 1 : 0;
    if (!wanted->is_gif) {
        if (!wanted->frame_given) wanted->frame = has_length ? last : USUAL_FRAME;
        wanted->from = wanted->to = wanted->frame;
    } else if (!wanted->to_given) {
        bool ends_later = has_length && last >= wanted->from;
        wanted->to = ends_later ? last : wanted->from + USUAL_GIF_SECONDS * rate_of(work) - 1;
    }
    if (!wanted->every) wanted->every = (rate_of(work) + FASTEST_GIF - 1) / FASTEST_GIF;
    if (!wanted->samples) wanted->samples = wanted->is_gif ? 1 : 2;
}

/* Left out, the width is the canvas's, enlarged or shrunk by a whole factor if that is needed. */
static bool settle_size(studio *work, const bk_environment *environment) {
    float longest = fmaxf(environment->canvas[0], environment->canvas[1]);
    float scale = ceilf((work->wanted.is_gif ? 320.0F : 640.0F) / longest) / ceilf(longest / 1920);
    if (work->wanted.width) scale = (float)work->wanted.width / environment->canvas[0];
    if (longest * scale > LARGEST_SIDE + 0.5F)
        return bk_fail(&work->problem, "--width %u makes the picture over %d pixels high",
                       work->wanted.width, LARGEST_SIDE);
    work->width = (int)fmaxf(roundf(environment->canvas[0] * scale), 1);
    work->height = (int)fmaxf(roundf(environment->canvas[1] * scale), 1);
    while (work->wanted.samples > 1 && longest * scale * (float)work->wanted.samples > LARGEST_SIDE)
        work->wanted.samples--;
    size_t samples = work->wanted.samples;
    size_t size = (size_t)work->width * (size_t)work->height * 3;
    work->samples = malloc(size * samples * samples);
    work->rgb = malloc(size);
    return (work->samples && work->rgb) || bk_fail(&work->problem, "out of memory");
}

static bool has_blur(const bk_draw_list *list) {
    for (uint32_t i = 0; i < list->item_count; i++)
        if (list->items[i].kind == BK_ITEM_BLUR) return true;
    return false;
}

/* A frame that is not kept matters only to the blur of the next. */
static bool paint(studio *work, bool kept) {
    bk_session *shown = bk_session_shown(work->fight.session);
    bk_set_renderer_script(work->renderer,
                           shown->program->sources.files[shown->program->sources.main_file].path);
    const bk_draw_list *list = bk_stage_draw(work->stage, &shown->fight,
                                             work->wanted.hit_shapes ? BK_STAGE_HIT_SHAPES : 0);
    if (!list) return bk_fail(&work->problem, "out of memory");
    if (!kept && !has_blur(list)) return true;
    if (!work->rgb && !settle_size(work, &list->environment)) return false;
    int samples = (int)work->wanted.samples;
    bk_area *area = &work->area;
    *area = bk_fit_canvas(&list->environment, (bk_area){0, 0, work->width, work->height});
    return bk_paint(work->renderer, list, area->width * samples, area->height * samples) ||
           bk_fail(&work->problem, "OpenGL has no room for a picture of %d x %d", work->width,
                   work->height);
}

static void merge_samples(const studio *work) {
    const bk_area *area = &work->area;
    size_t samples = work->wanted.samples;
    size_t row = (size_t)area->width * 3;
    memset(work->rgb, 0, (size_t)work->width * (size_t)work->height * 3);
    for (size_t y = 0; y < (size_t)area->height; y++) {
        uint8_t *merged =
            work->rgb + (((size_t)area->y + y) * (size_t)work->width + (size_t)area->x) * 3;
        for (size_t at = 0; at < row; at++) {
            const uint8_t *first =
                work->samples + y * row * samples * samples + at / 3 * 3 * samples + at % 3;
            size_t sum = 0;
            for (size_t down = 0; down < samples; down++)
                for (size_t across = 0; across < samples; across++)
                    sum += first[down * row * samples + across * 3];
            merged[at] = (uint8_t)((float)sum / (float)(samples * samples) + 0.499F);
        }
    }
}

static bool keep_picture(studio *work) {
    bk_read_picture(work->renderer, work->samples);
    merge_samples(work);
    uint64_t index = work->pictures++;
    if (!work->wanted.is_gif)
        return bk_write_png(work->wanted.out, work->rgb, work->width, work->height, &work->problem);
    if (!work->gif)
        work->gif = bk_open_gif(work->wanted.out, work->width, work->height, &work->problem);
    /* Delays are whole hundredths of a second; carrying the rest keeps the speed true. */
    uint64_t step = 100ULL * work->wanted.every;
    uint64_t delay = (index + 1) * step / rate_of(work) - index * step / rate_of(work);
    return work->gif && bk_add_to_gif(work->gif, work->rgb,
                                      delay < UINT16_MAX ? (int)delay : UINT16_MAX, &work->problem);
}

static uint32_t frames_until_kept(const request *wanted, uint32_t frame) {
    if (frame <= wanted->from) return wanted->from - frame;
    return (wanted->every - (frame - wanted->from) % wanted->every) % wanted->every;
}

static bool film(studio *work) {
    const request *wanted = &work->wanted;
    for (uint32_t frame = 0;; frame++) {
        bool ended = bk_cli_fight_step(&work->fight) != BK_OK;
        uint32_t ahead = ended ? 0 : frames_until_kept(wanted, frame);
        bool kept = ahead == 0;
        if (ahead <= BLUR_LEAD_IN && !paint(work, kept)) return false;
        if (kept && !keep_picture(work)) return false;
        if (ended && frame < wanted->to)
            fprintf(stderr, "bosskit: note: the fight stopped on frame %u, so that is shown%s\n",
                    frame, wanted->is_gif ? " last" : "");
        if (ended || frame >= wanted->to) break;
    }
    bk_gif *gif = work->gif;
    work->gif = NULL;
    return !gif || bk_commit_gif(gif, &work->problem);
}

/* Returns false once it has printed why. */
static bool run_studio(studio *work) {
    if (!bk_open_offscreen(&work->display)) return false;
    work->renderer = bk_create_renderer(work->fight.file);
    work->stage = bk_create_stage();
    if (work->stage && work->wanted.map) bk_stage_set_map(work->stage, work->map);
    bool done = work->renderer && film(work);
    if (work->renderer && !done) bk_complain("%s", work->problem.text);
    free(work->samples);
    free(work->rgb);
    bk_discard_gif(work->gif);
    bk_destroy_stage(work->stage);
    bk_destroy_renderer(work->renderer);
    bk_close_display(&work->display);
    return done;
}

int bk_render_command(int argc, char **argv) {
    studio work = {0};
    request *wanted = &work.wanted;
    const bk_option options[] = {
        {"--output", "OUT", "the .png or .gif to write", .text = &wanted->out, .required = true,
         .alias = "-o"},
        {"--frame", "N", "a .png shows the fight after this frame, from 0 (default 120)",
         .whole = &wanted->frame, .high = INT32_MAX, .given = &wanted->frame_given},
        {"--from", "A", "the first frame of a .gif (default 0)", .whole = &wanted->from,
         .high = INT32_MAX, .given = &wanted->from_given},
        {"--to", "B", "its last frame (default 5 seconds on)", .whole = &wanted->to,
         .high = INT32_MAX, .given = &wanted->to_given},
        {"--every", "K", "keep every Kth frame (default 1, or 2 at 60 a second)",
         .whole = &wanted->every, .low = 1, .high = INT32_MAX},
        {"--width", "PIXELS", "the picture's width; its height follows", .whole = &wanted->width,
         .low = 1, .high = LARGEST_SIDE},
        {"--samples", "N", "smooth edges with N x N samples (default 2, or 1 for a .gif)",
         .whole = &wanted->samples, .low = 1, .high = 4},
        {"--map", "FILE", "lay a map from `bosskit dodge -o` over the field", .text = &wanted->map},
        {"--hit-shapes", NULL, "outline bullets and mark actors", .flag = &wanted->hit_shapes},
        {0}};
    const bk_usage usage = {.command = "render",
                            .synopsis = "FILE -o OUT",
                            .summary = "Draws a fight as a PNG or a GIF. It needs no display.",
                            .operands = &work.fight.file,
                            .operand_count = 1,
                            .options = {options, bk_cli_fight_options(&work.fight)}};
    int status = BK_EXIT_USAGE;
    if (!bk_parse_options(&usage, argc, argv, &status)) return status;
    if (!check_request(wanted, &work.problem)) return bk_complain("%s", work.problem.text);
    if (wanted->map && !bk_find_map(wanted->map, work.map)) return BK_EXIT_USAGE;
    work.fight.keeps_save = true;
    if (!bk_cli_fight_open(&work.fight, (bk_session_def){.looks = true})) return BK_EXIT_USAGE;
    settle_frames(&work);
    if (run_studio(&work)) return bk_cli_fight_close(&work.fight, false);
    bk_cli_fight_discard(&work.fight);
    return BK_EXIT_USAGE;
}
