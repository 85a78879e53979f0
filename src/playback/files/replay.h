/* A replay: all that went into a fight. In memory it goes by one program's ids; as text it goes by
 * name, so that it outlives that program. docs/reference/formats.md describes the text.
 */
#ifndef BK_PLAYBACK_FILES_REPLAY_H
#define BK_PLAYBACK_FILES_REPLAY_H

#include "base/buffer.h"
#include "compiler/program.h"

enum { BK_REPLAY_VERSION = 1, BK_FRAMES_PER_HASH = 60, BK_MAX_REPLAY_BYTES = 256 << 20 };

typedef enum bk_input_kind {
    /* Calls that the host makes, in order, before the step of their frame. */
    BK_INPUT_SET, /* also params and saved variables, on frame 0 before anything starts it */
    BK_INPUT_POST,
    BK_INPUT_SPAWN,
    BK_INPUT_DESPAWN,
    BK_INPUT_PAUSE, /* value: frames */
    BK_INPUT_ABORT,
    BK_INPUT_CANCEL, /* bk_cancel_bullets; value: x, y, radius */
    BK_INPUT_DELAY,  /* value: frames. This and the next two are a faulty host's: running_calls.h */
    BK_INPUT_LOSE,
    BK_INPUT_CUT,
    BK_INPUT_START, /* bk_start; needed only before a SET that is to come after it */
    BK_INPUT_BOT,   /* bk_start_bot */
    /* What the fight is told when it asks, during their frame. */
    BK_INPUT_ANSWER, /* to that actor's next call of the extern fn `id` */
    BK_INPUT_DRAW,   /* value: the result of the next draw from the stream `id` */
    BK_INPUT_SCENE,  /* value: the bytes of a line of the replay of the scene that starts then */
    BK_INPUT_HOSTED, /* the extern act whose event is `id` is left to the host, not its stand-in */
    BK_INPUT_KIND_COUNT
} bk_input_kind;

static inline bool bk_is_about_a_call(bk_input_kind kind) {
    return kind == BK_INPUT_DELAY || kind == BK_INPUT_LOSE || kind == BK_INPUT_CUT;
}

typedef struct bk_input {
    uint32_t frame;
    bk_input_kind kind;
    bk_id id;
    uint32_t actor;  /* its bk_actor_number, or 0 for BK_NO_ACTOR */
    uint32_t count;  /* of its values, in which actors are numbers too */
    size_t first;    /* where they are in the replay's words; set by bk_replay_add */
    bk_call_id call; /* that it is about, or BK_NO_CALL */
} bk_input;

typedef struct bk_frame_hash {
    uint32_t frame; /* taken after this many steps, before that frame's inputs */
    uint64_t hash;
    uint64_t played; /* what a session found there, which an edited script may have changed */
} bk_frame_hash;

/** What the checker found at the end of a replay. */
typedef struct bk_replay_finding {
    char kind[32];   /* such as "stuck"; "" if there is none */
    uint32_t frame;  /* from which there is no way out */
    char place[256]; /* "file:line:column", or "" */
} bk_replay_finding;

/** Starts out zeroed. */
typedef struct bk_replay {
    uint64_t script_hash;
    uint32_t seed;
    bool stand_ins;
    bool fixed_random;
    uint32_t random_fraction; /* of 2^31 */
    uint32_t frames;          /* steps, counting one that finished or faulted */
    bk_replay_finding finding;
    bk_input *inputs; /* in order of frame */
    size_t input_count, input_capacity;
    int32_t *words;
    size_t word_count, word_capacity;
    bk_frame_hash *hashes; /* in order of frame */
    size_t hash_count, hash_capacity;
} bk_replay;

/** Appends an input and a copy of its values. False if out of memory, as for those below. */
bool bk_replay_add(bk_replay *replay, bk_input input, const int32_t *values);

/** Appends one of another replay's inputs. */
bool bk_replay_add_from(bk_replay *replay, const bk_replay *other, size_t index);

bool bk_replay_add_scene_line(bk_replay *replay, uint32_t frame, const char *line, size_t length);

bool bk_replay_add_hash(bk_replay *replay, uint32_t frame, uint64_t hash);

bool bk_replay_copy(bk_replay *copy, const bk_replay *replay);

/** Copies all but the inputs. Free the copy even if this fails. */
bool bk_replay_copy_frames(bk_replay *copy, const bk_replay *replay);

/** How many inputs come before a frame's. */
size_t bk_replay_inputs_before(const bk_replay *replay, uint32_t frame);

/** Makes each hash the one that was played. */
void bk_replay_accept_hashes(bk_replay *replay);

/** Drops the hashes taken after more than `frames` steps. */
void bk_replay_cut_hashes(bk_replay *replay, uint32_t frames);

/** Ends it after `frames` steps and its first `input_count` inputs. */
void bk_replay_cut(bk_replay *replay, uint32_t frames, size_t input_count);

void bk_replay_free(bk_replay *replay);

void bk_add_replay(bk_buffer *buffer, const bk_replay *replay, const bk_program *program);

/** Adds only the lines from one input and one hash on. */
void bk_add_replay_from(bk_buffer *buffer, const bk_replay *replay, const bk_program *program,
                        size_t input, size_t first_hash);

bool bk_write_replay(const bk_replay *replay, const bk_program *program, const char *path,
                     bk_problem *problem);

/** Reads UTF-8 text; `path` is for messages. With `skipped`, an input that does not fit the program
 * is counted there and left out; without, it is an error. On failure there is nothing to free. */
bool bk_parse_replay(bk_replay *replay, const bk_program *program, const char *path,
                     const char *text, uint32_t *skipped, bk_problem *problem);

bool bk_read_replay(bk_replay *replay, const bk_program *program, const char *path,
                    bk_problem *problem);

#endif
