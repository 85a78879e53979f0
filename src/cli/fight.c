#include "cli/fight.h"

#include "base/file_place.h"
#include "playback/files/load.h"
#include "playback/files/save.h"
#include "playback/observe/fault_report.h"
#include "playback/observe/trace.h"
#include "playback/observe/watch.h"
#include "playback/session/scene.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FLUSH_BYTES = 1 << 16 };

typedef struct bk_cli_outputs {
    bk_output trace, record;
    FILE *messages; /* stdout, unless a trace or a replay goes there */
    bk_buffer trace_lines, message_lines;
    bk_watch *watches;
    uint32_t printed; /* frames that the outputs have had */
    uint64_t shots;
    uint32_t replay_frames; /* the length of --replay */
    bool out_of_memory;
} bk_cli_outputs;

const bk_option *bk_cli_fight_options(bk_cli_fight *fight) {
    const bk_option options[] = {
        {"--frames", "N", "stop after N frames (default 36000, or the replay's length)",
         .whole = &fight->frames, .high = INT32_MAX - 2, .given = &fight->frames_given},
        {"--seed", "S", "seed the random streams (default 0)", .whole = &fight->seed,
         .given = &fight->seed_given},
        {"--set", "NAME=VALUE", "set a param, input or saved variable", .list = &fight->sets},
        {"--bot", "NAME", "let one of the script's bots play", .text = &fight->bot},
        {"--record", "FILE", "write a replay", .text = &fight->record},
        {"--replay", "FILE", "follow a replay", .text = &fight->replay},
        {"--save", "FILE", "read the saved variables from a file, and write them back",
         .text = &fight->save},
        {"--trace", "FILE", "write what happens as JSON Lines; - is stdout", .text = &fight->trace},
        {"--trace-detail", NULL, "add actors, call identities and choices to the trace",
         .flag = &fight->trace_detail},
        {"--dump-every", "K", "put every bullet's position in the trace every K frames",
         .whole = &fight->dump_every, .low = 1},
        {"--watch", "NAME", "print a variable each time it changes", .list = &fight->watches},
        {"--fix-random", "X", "land every draw at fraction X of its range",
         .number = &fight->random_fraction, .high = 1, .given = &fight->fixed_random},
        {"--hash", NULL, "print the world's hash as the last line", .flag = &fight->hash},
        {"--kernel", "NAME", "move bullets with best, scalar, avx2, avx512 or neon",
         .text = &fight->kernel},
        {0}};
    _Static_assert(sizeof options <= sizeof fight->options, "room for the options");
    return memcpy(fight->options, options, sizeof options);
}

/* ---- While it runs ---- */

static bool is_new_frame(const bk_cli_fight *fight) {
    return fight->session->frame >= fight->outputs->printed;
}

static void write_note(bk_cli_fight *fight, const bk_note *note) {
    bk_cli_outputs *out = fight->outputs;
    out->shots += note->kind == BK_NOTE_FIRE;
    if (out->trace.file) bk_trace_note(&out->trace_lines, fight->session, note);
    if (note->kind == BK_NOTE_PRINT)
        bk_add_print_line(&out->message_lines, fight->session, fight->session->frame, note);
}

static void on_note(void *context, const bk_note *note) {
    bk_cli_fight *fight = context;
    if (is_new_frame(fight)) write_note(fight, note);
    if (fight->hooks.observe) fight->hooks.observe(fight->hooks.context, note);
}

static void on_scene_note(void *context, const bk_session *scene, const bk_note *note) {
    bk_cli_fight *fight = context;
    if (is_new_frame(fight))
        bk_trace_scene_note(&fight->outputs->trace_lines, fight->session, scene, note);
}

static void on_change(void *context, const char *name, bk_typed_value value) {
    bk_cli_fight *fight = context;
    bk_cli_outputs *out = fight->outputs;
    bk_buffer_print(&out->message_lines, "%u: %s = ", fight->session->frame - 1, name);
    bk_add_value(&out->message_lines, value);
    bk_buffer_add(&out->message_lines, "\n");
    if (out->trace.file) bk_trace_watch(&out->trace_lines, fight->session, name, value);
}

static void look_at_watches(bk_cli_fight *fight) {
    for (uint32_t i = 0; i < fight->watches.count; i++) {
        bk_watch *watch = &fight->outputs->watches[i];
        bk_problem problem;
        if (watch->program != fight->session->program) {
            bk_watch_close(watch);
            bk_watch_open(watch, fight->session->program, fight->watches.items[i], &problem);
        }
        if (watch->words && !bk_watch_look(watch, &fight->session->fight, on_change, fight))
            fight->outputs->out_of_memory = true;
    }
}

static bool flush(bk_buffer *lines, FILE *file) {
    if (lines->length == 0 || lines->failed) return !lines->failed;
    fwrite(lines->text, 1, lines->length, file);
    bk_buffer_clear(lines);
    return !ferror(file);
}

bk_status bk_cli_fight_step(bk_cli_fight *fight) {
    bk_cli_outputs *out = fight->outputs;
    bk_session *session = fight->session;
    bk_status status = bk_session_step(session);
    if (session->frame > out->printed) {
        out->printed = session->frame;
        look_at_watches(fight);
        if (fight->dump_every && session->frame % fight->dump_every == 0)
            bk_trace_bullets(&out->trace_lines, session);
    }
    bool written =
        flush(&out->message_lines, out->messages) &&
        (out->trace_lines.length < FLUSH_BYTES || flush(&out->trace_lines, out->trace.file));
    return written ? status : BK_ERROR_TOO_SMALL;
}

/* ---- Opening ---- */

bk_program *bk_cli_load(const char *path) {
    if (bk_is_image_file(path)) {
        bk_complain("%s is an image, and this command needs its script", path);
        return NULL;
    }
    bk_buffer errors = {0};
    bk_program *program = bk_load_program(path, &errors);
    if (errors.failed) bk_complain("out of memory");
    fputs(bk_buffer_text(&errors), stderr);
    if (program && program->sources.warnings) fputs(program->sources.warnings, stderr);
    bk_buffer_free(&errors);
    return program;
}

static bool options_agree(const bk_cli_fight *fight, bk_problem *problem) {
    if (fight->trace_detail && !fight->trace)
        return bk_fail(problem, "--trace-detail adds to a trace, so it needs --trace");
    if (fight->dump_every && !fight->trace)
        return bk_fail(problem, "--dump-every adds to a trace, so it needs --trace");
    return fight->program->symbol_types || !(fight->replay || fight->watches.count) ||
           bk_fail(problem, "an image has no types, so this needs the script");
}

static bool choose_kernel(const char *name, bk_kernel *kernel, bk_problem *problem) {
    static const char *const names[] = {[BK_KERNEL_BEST] = "best",
                                        [BK_KERNEL_SCALAR] = "scalar",
                                        [BK_KERNEL_AVX2] = "avx2",
                                        [BK_KERNEL_AVX512] = "avx512",
                                        [BK_KERNEL_NEON] = "neon"};
    if (!name) return true;
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(name, names[i]) != 0) continue;
        *kernel = (bk_kernel)i;
        return bk_has_kernel(*kernel) ||
               bk_fail(problem, "this build or processor cannot run the %s kernel", name);
    }
    return bk_fail(problem, "--kernel takes best, scalar, avx2, avx512 or neon, not `%s`", name);
}

static bool open_watches(bk_cli_fight *fight, bool *looks, bk_problem *problem) {
    fight->outputs->watches = calloc(fight->watches.count + 1, sizeof(bk_watch));
    if (!fight->outputs->watches) return bk_fail(problem, "out of memory");
    for (uint32_t i = 0; i < fight->watches.count; i++) {
        bk_watch *watch = &fight->outputs->watches[i];
        if (!bk_watch_open(watch, fight->program, fight->watches.items[i], problem)) return false;
        if (bk_symbol_at(fight->program, watch->variable)->flags & BK_IS_COSMETIC) *looks = true;
    }
    return true;
}

static bool agrees_with_replay(const bk_cli_fight *fight, const bk_replay *replay,
                               bk_problem *problem) {
    if (fight->seed_given && fight->seed != replay->seed)
        return bk_fail(problem, "--seed cannot change the replay's seed, %u", replay->seed);
    return !fight->fixed_random || replay->fixed_random ||
           bk_fail(problem, "--fix-random cannot change the replay's draws");
}

static bool open_session(bk_cli_fight *fight, bk_session_def def, bk_problem *problem) {
    def.seed = fight->seed;
    def.sets = fight->sets.items;
    def.set_count = fight->sets.count;
    def.save = fight->save;
    def.save_seen = &fight->save_seen;
    def.bot = fight->bot;
    def.fixed_random = fight->fixed_random;
    def.random_fraction = fight->random_fraction;
    def.records |= fight->record != NULL;
    def.hooks = (bk_hooks){.context = fight, .observe = on_note};
    if (!choose_kernel(fight->kernel, &def.kernel, problem) ||
        !open_watches(fight, &def.looks, problem))
        return false;

    bk_replay replay = {0};
    if (fight->replay) {
        if (!bk_read_replay(&replay, fight->program, fight->replay, problem)) return false;
        def.replay = &replay;
    }
    fight->outputs->replay_frames = replay.frames;
    if (!fight->frames_given)
        fight->frames = replay.frames + (fight->replay && !fight->bot ? 0 : BK_DEFAULT_FRAMES);
    if (!fight->replay || agrees_with_replay(fight, &replay, problem))
        fight->session = bk_session_open(fight->program, &def, problem);
    bk_replay_free(&replay);
    return fight->session != NULL;
}

static bool open_outputs(bk_cli_fight *fight, bk_problem *problem) {
    bk_cli_outputs *out = fight->outputs;
    if (fight->trace && !bk_output_open(&out->trace, fight->trace, problem)) return false;
    if (fight->trace) fight->session->observe_scene = on_scene_note;
    fight->session->detailed = fight->trace_detail;
    /* To carry a replay on in its own file loses nothing, which commit_outputs makes sure of. */
    bool carries_on =
        fight->frames > out->replay_frames && bk_same_file(fight->record, fight->replay);
    if (fight->record && !(carries_on ? bk_output_open_update
                                      : bk_output_open)(&out->record, fight->record, problem))
        return false;
    out->messages = out->trace.file == stdout || out->record.file == stdout ? stderr : stdout;
    return true;
}

static bool load(bk_cli_fight *fight, bool takes_images) {
    if (takes_images && bk_is_image_file(fight->file)) {
        bk_problem problem;
        fight->program = bk_load_image(fight->file, &problem);
        if (!fight->program) bk_complain("%s", problem.text);
    } else {
        fight->program = bk_cli_load(fight->file);
    }
    return fight->program != NULL;
}

bool bk_cli_fight_open(bk_cli_fight *fight, bk_session_def def) {
    if (load(fight, !def.looks)) {
        bk_problem problem = {"out of memory"};
        fight->outputs = calloc(1, sizeof *fight->outputs);
        if (fight->outputs && options_agree(fight, &problem) &&
            open_session(fight, def, &problem) && open_outputs(fight, &problem))
            return true;
        bk_complain("%s", problem.text);
    }
    bk_cli_fight_discard(fight);
    return false;
}

/* ---- Closing ---- */

static void add_outcome(bk_buffer *lines, const bk_session *session) {
    const bk_fight *fight = &session->fight;
    if (bk_get_status(&bk_troubled_session(session)->fight) == BK_FAULTED)
        bk_buffer_add(lines, "fault");
    else if (bk_ending(fight) != BK_NO_ID)
        bk_buffer_print(lines, "finished: %s", bk_symbol_name(session->program, bk_ending(fight)));
    else
        bk_buffer_add(lines, bk_get_status(fight) == BK_FINISHED ? "aborted" : "still running");
    uint32_t rate = session->program->image->rate;
    uint64_t tenths = (uint64_t)session->frame * 10 / (rate ? rate : 1);
    bk_buffer_print(lines, " after %u frame%s (%" PRIu64 ".%" PRIu64 " s)", session->frame,
                    session->frame == 1 ? "" : "s", tenths / 10, tenths % 10);
}

static void add_summary(bk_buffer *lines, const bk_cli_fight *fight) {
    const bk_session *session = fight->session;
    const bk_replay_finding *finding = &session->replay.finding;
    if (finding->kind[0] && session->frame == session->replay.frames &&
        bk_get_status(&session->fight) == BK_OK) {
        bk_buffer_print(lines, "the replay ends where the checker found: %s, from frame %u\n",
                        finding->kind, finding->frame);
        bk_report_waits(lines, session->program, &session->fight);
    }
    add_outcome(lines, session);
    uint64_t live = 0, dropped = 0;
    for (uint32_t kind = 0; kind < bk_bullet_kinds(&session->fight); kind++) {
        bk_bullets bullets = bk_get_bullets(&session->fight, kind);
        live += bullets.count;
        dropped += bullets.dropped;
    }
    if (fight->outputs->shots)
        bk_buffer_print(lines, "; bullets: %" PRIu64 " fired, %" PRIu64 " live",
                        fight->outputs->shots, live);
    if (dropped) bk_buffer_print(lines, ", %" PRIu64 " dropped by a full pool", dropped);
    bk_buffer_add(lines, "\n");
}

/* With no replay file, only an edit can change the fight, and it is meant to. */
static int report_troubles(const bk_session *session, bool replaying) {
    bool outgrown = replaying && bk_has_outgrown_replay(session);
    bool diverged = replaying && session->diverged_at >= 0 && !outgrown;
    bk_buffer lines = {0};
    bk_fault fault = bk_get_fault(&session->fight), look_fault = bk_get_look_fault(&session->fight);
    if (look_fault.kind != BK_FAULT_NONE)
        bk_report_fault(&lines, session->program, "warning", look_fault);
    if (fault.kind != BK_FAULT_NONE) bk_report_fault(&lines, session->program, "error", fault);
    if (diverged) {
        bk_buffer_add(&lines, "bosskit: error: ");
        bk_report_divergence(&lines, session);
    }
    if (outgrown)
        bk_buffer_print(&lines, "bosskit: note: the fight now ends on frame %u; the replay %s\n",
                        session->frame - 1,
                        session->replay.finding.kind[0]
                            ? "no longer leads to what the checker found"
                            : "is of an older script, and goes on longer");
    if (replaying && session->skipped && !diverged && !outgrown)
        bk_buffer_print(&lines, "bosskit: warning: the fight refused %u of the replay's inputs\n",
                        session->skipped);
    fputs(bk_buffer_text(&lines), stderr);
    bool failed = lines.failed;
    bk_buffer_free(&lines);
    if (failed) return bk_complain("out of memory");
    if (fault.kind != BK_FAULT_NONE) return BK_EXIT_FAULT;
    return diverged ? BK_EXIT_USAGE : BK_EXIT_OK;
}

static bool write_recording(bk_cli_fight *fight, bk_problem *problem) {
    bk_replay replay;
    if (!bk_session_recording(fight->session, &replay, problem)) return false;
    if (fight->frames_given && fight->frames < replay.frames)
        bk_replay_cut(&replay, fight->frames, bk_replay_inputs_before(&replay, fight->frames));
    bk_buffer text = {0};
    bk_add_replay(&text, &replay, fight->session->program);
    flush(&text, fight->outputs->record.file);
    bool ok = text.failed ? bk_fail(problem, "out of memory")
                          : bk_output_commit(&fight->outputs->record, problem);
    bk_buffer_free(&text);
    bk_replay_free(&replay);
    return ok;
}

static bool commit_outputs(bk_cli_fight *fight, bk_problem *problem) {
    bk_cli_outputs *out = fight->outputs;
    flush(&out->message_lines, out->messages);
    flush(&out->trace_lines, out->trace.file);
    if (out->out_of_memory || out->trace_lines.failed || out->message_lines.failed)
        return bk_fail(problem, "out of memory");
    const bk_session *session = fight->session;
    if (out->record.updates && (session->frame < out->replay_frames || session->skipped ||
                                bk_troubled_session(session)->diverged_at >= 0))
        return bk_fail(problem,
                       "the fight did not follow all of %s, so it is left as it was: give --record "
                       "a file of its own",
                       fight->replay);
    bk_output messages = {.file = stdout, .path = "standard output"};
    if (!bk_output_commit(&messages, problem)) return false;
    if (out->record.file && !bk_output_flush(&out->record, problem)) return false;
    if (out->trace.file && !bk_output_commit(&out->trace, problem)) return false;
    if (out->record.file && !write_recording(fight, problem)) return false;
    return !fight->save || fight->keeps_save || bk_get_status(&session->fight) == BK_FAULTED ||
           bk_store_save(&session->fight, session->program, fight->save, &fight->save_seen,
                         problem);
}

int bk_cli_fight_close(bk_cli_fight *fight, bool summary) {
    bk_cli_outputs *out = fight->outputs;
    bk_problem problem;
    int status = BK_EXIT_USAGE;
    if (commit_outputs(fight, &problem)) {
        status = report_troubles(bk_troubled_session(fight->session), fight->replay != NULL);
        const char *failure = bk_scene_failure(fight->session);
        if (*failure) status = BK_EXIT_USAGE;
        fputs(failure, stderr);
        if (summary && !*failure) add_summary(&out->message_lines, fight);
        if (fight->hash)
            bk_buffer_print(&out->message_lines, "%016" PRIx64 "\n",
                            bk_hash(&fight->session->fight));
        flush(&out->message_lines, out->messages);
        if (out->message_lines.failed) status = bk_complain("out of memory");
    } else {
        bk_complain("%s", problem.text);
    }
    bk_cli_fight_discard(fight);
    return status;
}

void bk_cli_fight_discard(bk_cli_fight *fight) {
    bk_cli_outputs *out = fight->outputs;
    if (out) {
        for (uint32_t i = 0; out->watches && i < fight->watches.count; i++)
            bk_watch_close(&out->watches[i]);
        free(out->watches);
        bk_output_discard(&out->trace);
        bk_output_discard(&out->record);
        bk_buffer_free(&out->trace_lines);
        bk_buffer_free(&out->message_lines);
        free(out);
    }
    bk_buffer_free(&fight->save_seen);
    bk_session_close(fight->session);
    if (fight->program) bk_free_program(fight->program);
    fight->outputs = NULL;
    fight->session = NULL;
    fight->program = NULL;
}
