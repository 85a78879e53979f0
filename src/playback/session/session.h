/* src/playback is what the tools share for running a fight: values/ as text, files/ (replays,
 * saves, generated C), session/, and observe/ (traces, fault reports). Start here, at
 * bk_session_open.
 *
 * A session is a fight with its own memory, recorded as it goes, and able to go back.
 *
 * Play the host by calling bk_set, bk_post and the like on `fight`, but step with bk_session_step.
 * Up to `replay.frames` a step follows the recording, and from there on adds to it. An input given
 * on an earlier frame drops the rest of the recording.
 */
#ifndef BK_PLAYBACK_SESSION_SESSION_H
#define BK_PLAYBACK_SESSION_SESSION_H

#include "playback/files/replay.h"

/** After this many frames, a tool that was given no limit stops a fight: ten minutes at 60. */
enum { BK_DEFAULT_FRAMES = 36000 };

/** Zero is the default for every field. Nothing that it points to need outlive the call. */
typedef struct bk_session_def {
    /* To follow. Its seed, stand-ins and fixed draws win over those here. */
    const bk_replay *replay;
    uint32_t seed;
    const char *const *sets; /* "NAME=VALUE" for params and inputs; they win over the replay's */
    uint32_t set_count;
    const char *save;     /* a save file to start from; `sets` win over it */
    bk_buffer *save_seen; /* optional: see bk_restore_save */
    const char *bot;      /* plays from the end of the replay, if there is one */
    bool fixed_random;
    double random_fraction; /* 0 to 1 */
    bool no_stand_ins;      /* a real game does the extern acts */
    bool looks;
    bool records; /* else new frames are not added to the recording */
    bool seeks;   /* also keep keyframes; implies `records` */
    bk_kernel kernel;
    /* Called after the session's own. `answer` and `decide` are asked only on new frames. */
    bk_hooks hooks;
} bk_session_def;

/** Only `hooks`, `observe_scene`, `detailed`, and `fight` through its API, are yours to change. */
typedef struct bk_session {
    bk_fight fight;
    const bk_program *program;
    bk_hooks hooks;
    /* Hears each note of the scenes started from now on, once, while `hooks` observes too. */
    void (*observe_scene)(void *context, const struct bk_session *scene, const bk_note *note);
    bool detailed;    /* its hooks also hear BK_NOTE_PICK, and its trace has details */
    uint32_t frame;   /* steps taken, counting one that finished or faulted */
    uint32_t reached; /* the furthest it has been: notes while `frame` is less are repeats */
    bk_replay replay; /* but for what `def.bot` did, which bk_session_recording adds */
    /* The first of the replay's hashes that differed, or -1; and the last that matched before. */
    int64_t diverged_at;
    uint32_t matched_at;
    uint32_t skipped;   /* recorded inputs that the script no longer takes */
    bool out_of_memory; /* so the recording is not whole */
    struct bk_session_state *state;
} bk_session;

/** A session on frame 0, with its params set. The fight has not started, so saved variables can
 * still be set. The program must outlive it. NULL on failure. */
bk_session *bk_session_open(const bk_program *program, const bk_session_def *def,
                            bk_problem *problem);

void bk_session_close(bk_session *session);

/** Runs a frame, and returns what bk_step does. */
bk_status bk_session_step(bk_session *session);

/** Goes to the moment after `frame` steps, or to the fight's end if that is sooner. Going back
 * needs `records`, and is quick with `seeks`. */
bk_status bk_session_seek(bk_session *session, uint32_t frame);

/** Seeks back, to before any of that frame's inputs but params, and drops what came after. */
bk_status bk_session_rewind(bk_session *session, uint32_t frame);

/** Gives a session that has no bot one, from the end of its recording. */
bk_status bk_session_start_bot(bk_session *session, bk_id bot);

/** The player takes over: drops the recording from this frame on, and sends any bot away. */
bool bk_session_take_over(bk_session *session, bk_problem *problem);

/** Plays the recording again up to the same frame, on a program that may be another, with more
 * "NAME=VALUE"s. A bot plays afresh. The hooks see it all, with the session already on the new
 * program. On failure nothing has changed; on success the old program may be freed. */
bool bk_session_reload(bk_session *session, const bk_program *program, const char *const *sets,
                       uint32_t set_count, bk_problem *problem);

/** A replay of the session, to free, with the bot's doings as the host's. */
bool bk_session_recording(const bk_session *session, bk_replay *replay, bk_problem *problem);

/** Writes that replay to a file. */
bool bk_session_write_replay(const bk_session *session, const char *path, bk_problem *problem);

#endif
