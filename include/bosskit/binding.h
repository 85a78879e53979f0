/* bosskit for other languages and engines. With bosskit.h, this is all that a binding needs:
 *
 *     bk_script *script = bk_script_new("golem.boss");
 *     bk_script_add_file(script, "golem.boss", text, length);
 *     if (!bk_script_compile(script)) show(bk_script_report(script));
 *
 *     bk_bout *bout = bk_bout_open(script, seed, BK_BOUT_RECORDS);
 *     bk_fight *fight = bk_bout_fight(bout);         // for the calls of bosskit.h
 *     while (bk_bout_step(bout) == BK_OK) read_events(fight);
 *     keep(bk_bout_replay(bout));
 *
 *     bk_bout_close(bout);
 *     bk_script_free(script);
 *
 * The library allocates every object, and opens no file. No call passes a struct by value, and the
 * structs that it fills will never grow. Strings are UTF-8, and belong to the object that gave
 * them. A call that is given NULL for its object does nothing, and gives an empty answer.
 *
 * Link bosskit-binding in place of bosskit: it holds the runtime and the tools too.
 */
#ifndef BOSSKIT_BINDING_H
#define BOSSKIT_BINDING_H

#include <bosskit/bosskit.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The BK_VERSION that the library was built with. */
BK_API const char *bk_version(void);

/** sizeof(bk_fight) and sizeof(bk_def), for a binding that calls bk_init itself. */
BK_API size_t bk_fight_size(void);
BK_API size_t bk_def_size(void);

/** bk_get_bullets and bk_get_fault, through a pointer. */
BK_API void bk_get_bullets_into(const bk_fight *fight, uint32_t index, bk_bullets *bullets);
BK_API void bk_get_fault_into(const bk_fight *fight, bk_fault *fault);

/* ---- Compiling ---- */

/** A script's files and, once it is compiled, its image, types and errors. From then on any
 * number of threads may use it, unless it plays scenes with stand-ins. */
typedef struct bk_script bk_script;

/** A script whose main file, of bosskit's language or BulletML, is at `path`. NULL if out of
 * memory. */
BK_API bk_script *bk_script_new(const char *path);

/** Lets go of a script. It lasts until its bouts are closed. */
BK_API void bk_script_free(bk_script *script);

/** Gives the script a copy of a file, in any encoding that the command takes. `use` finds it by its
 * path. False if out of memory. */
BK_API bool bk_script_add_file(bk_script *script, const char *path, const void *bytes, size_t size);

/** Is asked for each file that was not added. If there is one, it calls bk_script_add_file. */
typedef void bk_file_reader(void *context, bk_script *script, const char *path);

/** `reader` may be NULL. It is also asked after the compile, for a scene that a stand-in plays. */
BK_API void bk_script_set_reader(bk_script *script, bk_file_reader *reader, void *context);

/** Compiles the script, the first time that it is called. False if it has errors. */
BK_API bool bk_script_compile(bk_script *script);

/** In place of compiling: takes a copy of an image from `bosskit build`, and verifies it. Such a
 * script has names but no types, so it cannot be recorded or checked. */
BK_API bool bk_script_load_image(bk_script *script, const void *image, size_t size);

/** The image, for a bk_def of your own; NULL if there is none. `size` may be NULL. */
BK_API const void *bk_script_image(const bk_script *script, size_t *size);

/** The frames a second that the script is written for: its setting `rate`. 0 with no image. */
BK_API uint32_t bk_script_rate(const bk_script *script);

/** The path of each file that the script needs, even one that is missing; NULL past the last. */
BK_API const char *bk_script_file(const bk_script *script, uint32_t index);

/** All errors and warnings as the command prints them, in whole lines; "" if there is none. */
BK_API const char *bk_script_report(const bk_script *script);

typedef struct bk_script_diagnostic {
    const char *code; /**< Such as "unknown-name". It is the same in every release. */
    const char *file, *message;
    const char *hint; /**< Or "". */
    /** From 1, in characters; the end is just past the last. Line 0 is the whole file. */
    uint32_t line, column, end_line, end_column;
    uint32_t is_error; /**< 0 for a warning. */
} bk_script_diagnostic;

/** The same one by one; past the last, it returns false. */
BK_API bool bk_script_get_diagnostic(const bk_script *script, uint32_t index,
                                     bk_script_diagnostic *diagnostic);

/* ---- Names and types ---- */

/** A type of the script. It lasts as long as the script. */
typedef struct bk_value_type bk_value_type;

/** An `extern act` is three ids in a row, with the last three of these roles. */
typedef enum bk_name_role {
    BK_ROLE_PLAIN,
    BK_ROLE_BEGINS_CALL,
    BK_ROLE_CANCELS_CALL,
    BK_ROLE_ENDS_CALL
} bk_name_role;

typedef struct bk_script_name {
    const char *name;
    /** A variable's type, an extern fn's result, or the fields of an event or message as a struct.
     * Else NULL, as it always is for an image. */
    const bk_value_type *type;
    const bk_value_type *arguments; /**< Of an extern fn, as a struct. Else NULL. */
    uint32_t kind;                  /**< A bk_name_kind. */
    uint32_t role;                  /**< A bk_name_role. */
    bk_id owner;                    /**< This and the rest are as in bk_name. */
    uint32_t flags, words;
    uint32_t argument_words; /**< The size of an extern fn's arguments, also in an image. */
} bk_script_name;

/** Describes an id. Ids count up from 1; past the last, it returns false. */
BK_API bool bk_script_describe(const bk_script *script, bk_id id, bk_script_name *name);

typedef enum bk_value_kind {
    BK_HOLDS_OTHER, /**< Words that mean nothing to a host, such as a table or a mesh. */
    BK_HOLDS_INT,   /**< Also a timer, which is read as its frames left. */
    BK_HOLDS_NUM,
    BK_HOLDS_ANGLE,
    BK_HOLDS_BOOL,
    BK_HOLDS_TEXT,
    BK_HOLDS_ACTOR,
    BK_HOLDS_VECTOR,
    BK_HOLDS_STRUCT,
    BK_HOLDS_ARRAY,
    BK_HOLDS_ENUM /**< Its first word is the case. Each case's fields have words of their own. */
} bk_value_kind;

typedef struct bk_type_info {
    const char *name; /**< As a script would write it. */
    uint32_t kind;    /**< A bk_value_kind. */
    uint32_t words;
    int32_t low, high; /**< The range of an int. */
    uint32_t count;    /**< Of its fields, elements or cases. */
} bk_type_info;

BK_API bool bk_describe_type(const bk_value_type *type, bk_type_info *info);

typedef struct bk_type_part {
    const char *name; /**< For an element: the case that indexes it, or "". */
    const bk_value_type *type;
    uint32_t offset; /**< In words, from the start of the whole value. */
} bk_type_part;

/** A field of a vector or struct, or an element of an array; past the last, it returns false. */
BK_API bool bk_describe_part(const bk_value_type *type, uint32_t index, bk_type_part *part);

/** The name of an enum's case; NULL past the last. */
BK_API const char *bk_case_name(const bk_value_type *type, uint32_t which);

/** A field of an enum's case; past the last, it returns false. */
BK_API bool bk_describe_case_part(const bk_value_type *type, uint32_t which, uint32_t index,
                                  bk_type_part *part);

/** The `text` value that stands for a string. False if the script has no such string. */
BK_API bool bk_script_find_text(const bk_script *script, const char *string, int32_t *text);

/** The nearest `num` to a number, or `angle` to some radians. False for NaN, and for what is out of
 * range. They round as bosskit does, so that all bindings give a fight the same bits. */
BK_API bool bk_num_from_double(double number, int32_t *num);
BK_API bool bk_angle_from_radians(double radians, int32_t *angle);

/* ---- Playing ---- */

/** A fight that owns its memory. Use each from one thread at a time. */
typedef struct bk_bout bk_bout;

enum {
    /** Keep every input and up to 256 MiB of snapshots, for a replay and for reloading. */
    BK_BOUT_RECORDS = 1,
    BK_BOUT_STAND_INS = 2, /**< As in bk_def, as is the next. */
    BK_BOUT_LOOKS = 4
};

/** Makes a fight that has not started, so its params can be set. NULL only if out of memory. If it
 * could not be made, it has no bk_bout_fight, and bk_bout_problem says why. */
BK_API bk_bout *bk_bout_open(bk_script *script, uint32_t seed, uint32_t options);

BK_API void bk_bout_close(bk_bout *bout);

/** The fight, at the same address until it is closed. Leave its `hooks` alone, and use the calls
 * below in place of bk_step, bk_start_bot, bk_snapshot and bk_restore. */
BK_API bk_fight *bk_bout_fight(bk_bout *bout);

/** Why the latest of these calls that failed did, in one line. */
BK_API const char *bk_bout_problem(const bk_bout *bout);

/** bk_find, with a problem that offers the nearest names. */
BK_API bk_id bk_bout_find(bk_bout *bout, bk_name_kind kind, const char *name);

/** Runs one frame, and returns what bk_step does. */
BK_API bk_status bk_bout_step(bk_bout *bout);

/** Lets one of the script's bots play from this frame on. A fight can have one. */
BK_API bk_status bk_bout_start_bot(bk_bout *bout, bk_id bot);

/** The living actor with this bk_actor_number, or BK_NO_ACTOR. Numbers outlast a reload. */
BK_API bk_actor bk_bout_actor(const bk_bout *bout, uint32_t number);

/** Answers the `extern fn` named `id`, in `result`, or returns false to let its stand-in answer. It
 * may read the fight, and must not change it. */
typedef bool bk_answerer(void *context, bk_id id, bk_actor actor, const int32_t *arguments,
                         int32_t *result);

/** `answerer` may be NULL. */
BK_API void bk_bout_set_answerer(bk_bout *bout, bk_answerer *answerer, void *context);

/** A call of an `extern act` that waits for the host. */
typedef struct bk_bout_call {
    const int32_t *arguments; /**< Valid until the fight next changes. */
    bk_id act;                /**< The event that began it. */
    bk_actor actor;
    bk_call_id call;
} bk_bout_call;

/** Fills up to `capacity` entries and returns how many there are. After a reload or a restore,
 * these are the animations that the game should be playing. */
BK_API uint32_t bk_bout_list_calls(const bk_bout *bout, bk_bout_call *calls, uint32_t capacity);

/** The fault that stopped the fight, with its line of source, in whole lines; "" if there is none.
 * This text, and that of the next two, lasts until one of the three is next called. */
BK_API const char *bk_bout_fault_report(bk_bout *bout);

/** What each track waits on, where, and for how long it has. */
BK_API const char *bk_bout_wait_report(bk_bout *bout);

/** The fight so far, as a replay that `run`, `play` and `check` accept; NULL on failure. */
BK_API const char *bk_bout_replay(bk_bout *bout);

/** Plays the recording on another script, by name, up to the present frame. No event is left to
 * read. On failure the fight goes on as it was. On success ids and handles may differ. */
BK_API bool bk_bout_reload(bk_bout *bout, bk_script *script);

/** Writes a snapshot, if it fits in `size` bytes that are aligned for uint32_t. Either way, it
 * returns the bytes that one takes now. */
BK_API size_t bk_bout_snapshot(const bk_bout *bout, void *buffer, size_t size);

/** Goes to a snapshot of the same script and `looks`. If that is of this bout's past, the recording
 * goes back with it. Otherwise no recording leads there, so the bout stops recording. */
BK_API bk_status bk_bout_restore(bk_bout *bout, const void *snapshot, size_t size);

/* ---- Checking ---- */

/** What `bosskit check` found. */
typedef struct bk_findings bk_findings;

/** Checks a script on the caller's thread, for about `states` states; 0 is 200,000. The same check
 * always gives the same findings. `bot` plays the host, and the check starts from the end of the
 * text `replay`; either may be NULL. Returns NULL only if out of memory. */
BK_API bk_findings *bk_script_check(bk_script *script, const char *bot, const char *replay,
                                    uint32_t states);

BK_API void bk_findings_free(bk_findings *findings);

/** "proved", "fault", "suspected" or "none-found"; "error" if the check could not be made. */
BK_API const char *bk_findings_verdict(const bk_findings *findings);

/** The report as the command prints it, or what the error was. */
BK_API const char *bk_findings_report(const bk_findings *findings);

/** The same as `check --json` prints it; "" after an error. */
BK_API const char *bk_findings_json(const bk_findings *findings);

/** A replay that leads to the fault or suspect; "" if there is none. */
BK_API const char *bk_findings_replay(const bk_findings *findings);

#ifdef __cplusplus
}
#endif

#endif
