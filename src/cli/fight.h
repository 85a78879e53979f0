/* What `run`, `play` and `render` share: their options, and a session with the outputs that those
 * ask for.
 */
#ifndef BK_CLI_FIGHT_H
#define BK_CLI_FIGHT_H

#include "base/atomic_file.h"
#include "cli/options.h"
#include "playback/session/session.h"

/** Starts out zeroed, and must not move. */
typedef struct bk_cli_fight {
    const char *file;
    uint32_t frames; /* to run: --frames, else the replay's length, else 36000 */
    bool frames_given;
    uint32_t seed, dump_every;
    double random_fraction;
    bool seed_given, fixed_random, hash, trace_detail;
    bk_option_list sets, watches;
    const char *bot, *record, *replay, *trace, *kernel, *save;
    bool keeps_save; /* yours to set: --save is read, and never written */
    bk_option options[20];

    bk_program *program; /* if you reload, put the new one here and free the old */
    bk_session *session;
    bk_buffer save_seen; /* for bk_store_save */
    bk_hooks hooks;      /* yours to set: its `observe` is called after the trace is written */
    struct bk_cli_outputs *outputs;
} bk_cli_fight;

/** The shared options, for bk_usage. Make `&fight->file` the operand. */
const bk_option *bk_cli_fight_options(bk_cli_fight *fight);

/** Compiles a file, or prints why not and returns NULL. */
bk_program *bk_cli_load(const char *path);

/** Loads the script and the replay, opens the outputs and the session. `def` gives `looks` and
 * `seeks`. On failure it prints why, frees all and returns false: exit with BK_EXIT_USAGE. */
bool bk_cli_fight_open(bk_cli_fight *fight, bk_session_def def);

/** bk_session_step, with the trace, prints and watches. Frames seen before print nothing. Once an
 * output has failed it returns BK_ERROR_TOO_SMALL, and closing says why. */
bk_status bk_cli_fight_step(bk_cli_fight *fight);

/** Reports a fault or a divergence, prints the summary if asked and the hash, commits the trace and
 * the recording, and frees all. Returns the exit status. */
int bk_cli_fight_close(bk_cli_fight *fight, bool summary);

/** Frees all and writes nothing. */
void bk_cli_fight_discard(bk_cli_fight *fight);

#endif
