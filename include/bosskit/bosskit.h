/* bosskit: runs a compiled boss script inside your game.
 *
 * Build the script with `bosskit build golem.boss -o golem.c`, then:
 *
 *     bk_def def = {0};
 *     def.image = golem_image;
 *     def.image_size = sizeof golem_image;
 *     def.memory_size = bk_memory_size(&def);
 *     def.memory = malloc(def.memory_size);          // or a static array of uint32_t
 *
 *     bk_fight fight;
 *     bk_status status = bk_init(&fight, &def);
 *     if (status != BK_OK) puts(bk_status_text(status));
 *
 *     bk_id player = bk_find(&fight, BK_VARIABLE, "player");
 *     while (status == BK_OK) {                      // once a frame
 *         int32_t at[2] = {BK_NUM(200), BK_NUM(560)};
 *         bk_set(&fight, BK_NO_ACTOR, player, at, 2);
 *         status = bk_step(&fight);
 *         for (bk_event event; bk_next_event(&fight, &event);) react(&event);
 *         for (uint32_t kind = 0; kind < bk_bullet_kinds(&fight); kind++) {
 *             bk_bullets bullets = bk_get_bullets(&fight, kind);
 *             for (uint32_t i = 0; i < bullets.count; i++) plot(bullets.x[i], bullets.y[i]);
 *         }
 *     }
 *
 * All that changes in a fight is its world: the memory that you gave, with no pointers in it. The
 * library allocates nothing, calls no libc and has no global state, so fights on different threads
 * need no locks; use each from one thread at a time. The same image, seed and inputs give the same
 * world on every machine.
 *
 * Values are arrays of 32-bit words: one for an int, bool (0 or 1), num (16.16), angle (a fraction
 * of a turn), text, actor or plain enum; then vectors, structs and arrays field by field.
 *
 * A call that returns an error has changed nothing.
 */
#ifndef BOSSKIT_BOSSKIT_H
#define BOSSKIT_BOSSKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BK_VERSION "0.2.0"

/* To make a Windows DLL that exports the API and nothing else, define BK_BUILD_DLL. */
#ifndef BK_API
#if defined(_WIN32) && defined(BK_BUILD_DLL)
#define BK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BK_API __attribute__((visibility("default")))
#else
#define BK_API
#endif
#endif

/** A number as a 16.16 `num`. */
#define BK_NUM(x) ((int32_t)((x)*65536))

/** A name in the script: from bk_find, or from the header that `bosskit build` writes. */
typedef uint32_t bk_id;
#define BK_NO_ID 0U

/** A handle to an actor. It knows when its actor is gone. */
typedef uint32_t bk_actor;
#define BK_NO_ACTOR 0U

/** The identity of one call of an `extern act`. A fight numbers its calls from 1, as they begin. */
typedef uint32_t bk_call_id;
#define BK_NO_CALL 0U

typedef enum bk_status {
    BK_OK,
    BK_FINISHED, /**< The fight has ended: see bk_ending. */
    BK_FAULTED,  /**< The script has faulted: see bk_get_fault. */
    BK_ERROR_NULL,
    BK_ERROR_MISALIGNED,
    BK_ERROR_TOO_SMALL,
    BK_ERROR_NOT_AN_IMAGE,
    BK_ERROR_IMAGE_VERSION,
    BK_ERROR_IMAGE_DAMAGED,
    BK_ERROR_UNSUPPORTED,
    BK_ERROR_FOREIGN_SNAPSHOT,
    BK_ERROR_SNAPSHOT_DAMAGED,
    BK_ERROR_UNKNOWN_ID,
    BK_ERROR_STALE_ACTOR,
    BK_ERROR_WRONG_ACTOR,
    BK_ERROR_WRONG_SIZE,
    BK_ERROR_OUT_OF_RANGE,
    BK_ERROR_NOT_AN_INPUT,
    BK_ERROR_ALREADY_STARTED,
    BK_ERROR_POOL_FULL,
    BK_ERROR_EVENTS_FULL,
    BK_ERROR_BUSY
} bk_status;

/** What a status means, as a sentence with no full stop. */
BK_API const char *bk_status_text(bk_status status);

/* ---- Setting up ---- */

/** The code that moves bullets. All give the same bits; BK_KERNEL_BEST picks the fastest. */
typedef enum bk_kernel {
    BK_KERNEL_BEST,
    BK_KERNEL_SCALAR,
    BK_KERNEL_AVX2,
    BK_KERNEL_AVX512,
    BK_KERNEL_NEON,
    BK_KERNEL_SIMD128
} bk_kernel;

/** Something that went into or happened in a fight, for recorders and tracers. */
typedef enum bk_note_kind {
    BK_NOTE_SET, /**< From the host or a bot, as are the next six. */
    BK_NOTE_POST,
    BK_NOTE_SPAWN,
    BK_NOTE_DESPAWN,
    BK_NOTE_PAUSE,
    BK_NOTE_ABORT,
    BK_NOTE_ANSWER, /**< What the host said to an `extern fn`. */
    BK_NOTE_EVENT,
    BK_NOTE_ENTER, /**< An actor began the act `id`. */
    BK_NOTE_FIRE,  /**< Values: x, y, angle, speed. */
    BK_NOTE_PRINT,
    BK_NOTE_FINISH,
    BK_NOTE_START,
    BK_NOTE_PICK,          /**< For bosskit's own traces; a game never gets it. */
    BK_NOTE_CANCEL_BULLETS /**< From the host. Values: x, y, radius. */
} bk_note_kind;

typedef struct bk_note {
    bk_note_kind kind;
    bk_id id;
    bk_actor actor;
    const int32_t *values;
    uint32_t count;
    bk_call_id call; /**< The call that an event or a post is about, or BK_NO_CALL. */
} bk_note;

/** A random draw that is about to be made. Its result is from 0 to `last`. */
typedef struct bk_random_draw {
    bk_id stream;
    uint32_t last;
    const int32_t *weights; /**< For a `choose` or `chance`, one for each result; else NULL. */
} bk_random_draw;

/** Optional calls into your code. They may read the fight, and must not change it. */
typedef struct bk_hooks {
    void *context;
    /** Answers the `extern fn` named `id`, in `result`. Without it, stand-ins answer. */
    void (*answer)(void *context, bk_id id, bk_actor actor, const int32_t *args, int32_t *result);
    /** Is told of all that goes in and happens. */
    void (*observe)(void *context, const bk_note *note);
    /** May replace `*result`, which the stream drew, with another possible result. */
    void (*decide)(void *context, const bk_random_draw *draw, uint32_t *result);
} bk_hooks;

/** How to set up a fight. Zero is the default for every field but the first four. */
typedef struct bk_def {
    const void *image; /**< Aligned for uint32_t. It must outlive the fight, and may be in ROM. */
    size_t image_size;
    void *memory; /**< For the world. Aligned for uint32_t; 64 bytes is fastest. */
    size_t memory_size;
    uint32_t seed;
    bool looks;     /**< Also run cosmetic state, in more memory, so that bk_draw works. */
    bool stand_ins; /**< Run the bodies of `extern act`s in place of waiting for the host. */
    bk_kernel kernel;
    bk_hooks hooks;
} bk_def;

/** A running fight: where its image and world are. Only `hooks` is yours to touch. */
typedef struct bk_fight {
    bk_hooks hooks;
    union {
        void *pointers[40];
        uint32_t words[64];
    } internal;
} bk_fight;

/** The bytes of memory that `def`'s image needs at worst, given its `looks`; 0 if it is no image.
 */
BK_API size_t bk_memory_size(const bk_def *def);

/** Verifies the image and makes a new world. There is nothing to free afterwards. If it
 * fails, a fight that was already set up is left as it was. */
BK_API bk_status bk_init(bk_fight *fight, const bk_def *def);

/** Whether this build and this processor can run a kernel. */
BK_API bool bk_has_kernel(bk_kernel kernel);

/* ---- Names ---- */

typedef enum bk_name_kind {
    BK_VARIABLE = 1, /**< Also inputs, params and saved variables. */
    BK_MESSAGE,
    BK_EVENT,
    BK_ACTOR_KIND,
    BK_BULLET_KIND,
    BK_ACT,
    BK_TRACK,
    BK_EXTERN_FN,
    BK_DRAW_COMMAND,
    BK_STREAM,
    BK_ENDING,
    BK_BOT,
    BK_PRINT,
    BK_BULLET_VARIABLE /**< Its owner is a kind of bullet. See bk_find_bullet_field. */
} bk_name_kind;

enum {
    BK_IS_INPUT = 1, /**< A variable that the host may set, or a message that it may post. */
    BK_IS_PARAM = 2,
    BK_IS_SAVED = 4,
    BK_IS_COSMETIC = 8
};

typedef struct bk_name {
    const char *name;
    bk_name_kind kind;
    bk_id owner; /**< The actor kind that declares it, or BK_NO_ID. */
    uint32_t flags;
    uint32_t words; /**< The size of its value or its fields. */
} bk_name;

/** Looks up "name" or "Actor.name". Gives BK_NO_ID if there is none, or more than one. */
BK_API bk_id bk_find(const bk_fight *fight, bk_name_kind kind, const char *name);

/** Describes an id. Ids count up from 1; past the last, it returns false. */
BK_API bool bk_describe(const bk_fight *fight, bk_id id, bk_name *name);

/** The UTF-8 string that a `text` value stands for; "" if it is none. */
BK_API const char *bk_text(const bk_fight *fight, int32_t text);

/* ---- Playing ---- */

/** Sets an input. Before the start it also sets params and saved variables. `actor` is
 * BK_NO_ACTOR for a top-level variable. */
BK_API bk_status bk_set(bk_fight *fight, bk_actor actor, bk_id variable, const int32_t *values,
                        uint32_t count);

/** Reads any variable. */
BK_API bk_status bk_get(const bk_fight *fight, bk_actor actor, bk_id variable, int32_t *values,
                        uint32_t count);

/** Gives variables their initial values and creates the actors that are there from the start. The
 * first bk_step, bk_post, bk_spawn or bk_start_bot does it for you. */
BK_API bk_status bk_start(bk_fight *fight);

/** Lets one of the script's bots play the host's part from now on. */
BK_API bk_status bk_start_bot(bk_fight *fight, bk_id bot);

/** Delivers a message; its handler runs before this returns. BK_NO_ACTOR stands for the first
 * actor that takes the message. Posting "land.done" ends every call of the `extern act` "land" that
 * the actor is running, so prefer bk_end_call. */
BK_API bk_status bk_post(bk_fight *fight, bk_actor actor, bk_id message, const int32_t *values,
                         uint32_t count);

/** Ends one call of an `extern act`. `done` is its message, such as "land.done", and `values` its
 * result. If that call has ended or been cancelled, this does nothing and gives BK_OK, so a late or
 * doubled report is harmless. With BK_NO_ACTOR, it searches for the actor that runs the call. */
BK_API bk_status bk_end_call(bk_fight *fight, bk_actor actor, bk_id done, bk_call_id call,
                             const int32_t *values, uint32_t count);

/** Creates an actor. `actor` may be NULL. */
BK_API bk_status bk_spawn(bk_fight *fight, bk_id kind, bk_actor *actor);

/** Removes an actor, running its defers. */
BK_API bk_status bk_despawn(bk_fight *fight, bk_actor actor);

/** Stops an actor's clock for its next `frames` turns: hit stop. */
BK_API bk_status bk_pause(bk_fight *fight, bk_actor actor, int32_t frames);

/** Runs one frame. Returns BK_OK while the fight goes on. */
BK_API bk_status bk_step(bk_fight *fight);

/** Ends the fight with no ending, running every defer. Returns BK_FINISHED. */
BK_API bk_status bk_abort(bk_fight *fight);

typedef struct bk_event {
    bk_id id;
    bk_actor actor;        /**< Who emitted it. */
    const int32_t *values; /**< Its fields, valid until the next bk_step or bk_restore. */
    uint32_t count;
} bk_event;

/** Takes the next event, oldest first. A step drops what was left unread of the step before. */
BK_API bool bk_next_event(bk_fight *fight, bk_event *event);

/** The call of an `extern act` that an event from bk_next_event begins or cancels; BK_NO_CALL for
 * any other event. Ask while the event's values are valid. */
BK_API bk_call_id bk_event_call(const bk_fight *fight, const bk_event *event);

/* ---- Looking ---- */

/* Given NULL, or a fight whose bk_init failed, each call that only looks gives an empty answer. */

/** BK_OK, BK_FINISHED or BK_FAULTED; BK_ERROR_NULL if the fight was not set up. */
BK_API bk_status bk_get_status(const bk_fight *fight);

/** The number of the next frame to run, from 0. */
BK_API uint32_t bk_frame(const bk_fight *fight);

/** The ending that the script gave to `finish`, or BK_NO_ID. */
BK_API bk_id bk_ending(const bk_fight *fight);

/** The actor after `after` in running order, of this kind or one that extends it. BK_NO_ACTOR asks
 * for the first, and is returned after the last. BK_NO_ID means any actor of the rules. */
BK_API bk_actor bk_next_actor(const bk_fight *fight, bk_id kind, bk_actor after);

/** An actor's kind, or BK_NO_ID once it is gone. */
BK_API bk_id bk_actor_kind(const bk_fight *fight, bk_actor actor);

/** An actor's number in order of creation, from 1, or 0 once it is gone. Unlike a handle, it is
 * the same in every build. */
BK_API uint32_t bk_actor_number(const bk_fight *fight, bk_actor actor);

/** One kind's bullets, in place in the world: valid until the fight next changes. */
typedef struct bk_bullets {
    bk_id kind;
    uint32_t count;
    uint32_t dropped; /**< Shots lost so far to a full pool. */
    int32_t radius, length;
    int32_t warn; /**< A bullet is harmless while bk_frame() - born[i] is under this. */
    const int32_t *x, *y, *angle, *speed, *born;
} bk_bullets;

/** How many kinds of bullet the script has. */
BK_API uint32_t bk_bullet_kinds(const bk_fight *fight);

/** The bullets of the kind at `index`, counted from 0. */
BK_API bk_bullets bk_get_bullets(const bk_fight *fight, uint32_t index);

/** How many bullets touch a circle. `kind` includes those that extend it; BK_NO_ID is all. */
BK_API uint32_t bk_hits(const bk_fight *fight, bk_id kind, int32_t x, int32_t y, int32_t radius);

/* ---- Bullets, field by field ----
 *
 * A kind is named by its `index`, as for bk_get_bullets, and a bullet by its row. Rows and columns
 * hold until the fight next changes. <bosskit/floats.h> copies fields into an array of floats.
 * A BK_SMALL build has none of this: it finds no kinds and no bullets.
 */

typedef enum bk_bullet_shape {
    BK_SHAPE_CAPSULE, /**< From its position along its angle; a circle if it has no length. */
    BK_SHAPE_BOX,     /**< About its position: its length along its angle, two radii across. */
    BK_SHAPE_ELLIPSE, /**< The same. With no length, either is as long as it is wide. */
    BK_SHAPE_TRAIL,   /**< A curved laser, as is the next: see bk_bullet_points. */
    BK_SHAPE_CURVE
} bk_bullet_shape;

typedef struct bk_bullet_kind {
    bk_id id;
    uint32_t count, capacity;
    uint32_t dropped; /**< Shots lost so far to a full pool. */
    bk_bullet_shape shape;
    uint32_t most_points; /**< That bk_bullet_points can give for one bullet. */
} bk_bullet_kind;

/** Describes the kind at `index`; past the last, it returns false. */
BK_API bool bk_describe_bullets(const bk_fight *fight, uint32_t index, bk_bullet_kind *kind);

/** One word of each bullet. They are nums unless they say otherwise. */
typedef enum bk_bullet_field {
    BK_NO_FIELD = -1,
    BK_FIELD_X,
    BK_FIELD_Y,
    BK_FIELD_ANGLE, /**< An angle. */
    BK_FIELD_SPEED,
    BK_FIELD_VELOCITY_X,
    BK_FIELD_VELOCITY_Y,
    BK_FIELD_RADIUS,
    BK_FIELD_LENGTH,
    BK_FIELD_AGE, /**< An int, as are the next two. Negative during a delay. */
    BK_FIELD_WARN,
    BK_FIELD_LIFE,
    BK_FIELD_HARMFUL, /**< A bool: past its delay and warning, and not vanished. */
    BK_FIELD_COLOR,   /**< 0xRRGGBBAA; 0 if the script gave none. */
    /** In a `tracked` kind: a number above 0 that stays with the bullet, and no other has. */
    BK_FIELD_ID,
    /** In a `tracked` kind: where it was a step ago, or where it was fired. Else where it is. */
    BK_FIELD_PREVIOUS_X,
    BK_FIELD_PREVIOUS_Y,
    BK_FIELD_VARIABLES = 256 /**< The first of the fields that bk_find_bullet_field gives. */
} bk_bullet_field;

/** The field of one of a kind's `var`s, or BK_NO_FIELD. A value of several words, such as a vec2,
 * goes on in the fields after it. */
BK_API int32_t bk_find_bullet_field(const bk_fight *fight, uint32_t index, const char *name);

/** Copies a field of up to `count` bullets, from the row `first` on. Returns how many. */
BK_API uint32_t bk_read_bullets(const bk_fight *fight, uint32_t index, int32_t field,
                                uint32_t first, uint32_t count, int32_t *values);

/** A field of every bullet, in place in the world. NULL if the kind keeps no such column, because
 * the field is worked out or is the same for all; bk_read_bullets gives it even so. */
BK_API const int32_t *bk_bullet_column(const bk_fight *fight, uint32_t index, int32_t field);

/** The line along a bullet's middle, as x, y pairs: one point for a circle, two for a straight
 * shape, and more for a curved laser, head first. Fills up to `capacity` points, and returns how
 * many there are. */
BK_API uint32_t bk_bullet_points(const bk_fight *fight, uint32_t index, uint32_t row,
                                 int32_t *points, uint32_t capacity);

typedef struct bk_bullet_ref {
    uint32_t index, row;
} bk_bullet_ref;

/** Which bullets bk_hits counts. Fills up to `capacity` entries and returns how many there are. */
BK_API uint32_t bk_list_hits(const bk_fight *fight, bk_id kind, int32_t x, int32_t y,
                             int32_t radius, bk_bullet_ref *hits, uint32_t capacity);

/** Finds a bullet by its BK_FIELD_ID, which is also what a script's handle to it holds. False once
 * it is gone. `found` may be NULL. */
BK_API bool bk_find_bullet(const bk_fight *fight, int32_t id, bk_bullet_ref *found);

/** Removes at once the bullets that touch a circle, harmless ones too: a bomb. `kind` is as for
 * bk_hits. `count`, which may be NULL, gets how many. Replays record the call. */
BK_API bk_status bk_cancel_bullets(bk_fight *fight, bk_id kind, int32_t x, int32_t y,
                                   int32_t radius, uint32_t *count);

/* ---- Drawing ---- */

/** Runs the script's `draw` blocks and hands you each command, as an event. Needs `looks`. */
BK_API bk_status bk_draw(bk_fight *fight, void (*command)(void *context, const bk_event *command),
                         void *context);

/* ---- When something is wrong ---- */

typedef struct bk_place {
    const char *file;
    uint32_t line, column;
} bk_place;

typedef enum bk_fault_kind {
    BK_FAULT_NONE,
    BK_FAULT_DIVISION,
    BK_FAULT_RANGE,
    BK_FAULT_INDEX,
    BK_FAULT_GONE,
    BK_FAULT_ASSERT,
    BK_FAULT_INVARIANT,
    BK_FAULT_POOL_FULL,
    BK_FAULT_EVENTS_FULL,
    BK_FAULT_REENTERED,
    BK_FAULT_TOO_DEEP,
    BK_FAULT_NO_CHOICE,
    BK_FAULT_DEFER,
    BK_FAULT_BUDGET,
    BK_FAULT_ASSUMPTION, /**< Only under the checker. */
    BK_FAULT_CORRUPT,    /**< The image or snapshot was not made by bosskit. */
    BK_FAULT_TOO_LONG    /**< The fight has had 2,147,483,645 frames, which is the most. */
} bk_fault_kind;

typedef struct bk_fault {
    bk_fault_kind kind;
    const char *what; /**< The kind in words. */
    const char *why;  /**< The script's own words for an `assert` or `invariant`, or "". */
    bk_place place;
    uint32_t frame;
    int32_t value; /**< The value that left its range or array. */
} bk_fault;

/** The fault that stopped the fight; its kind is BK_FAULT_NONE if there is none. */
BK_API bk_fault bk_get_fault(const bk_fight *fight);

/** The latest fault in cosmetic code, which stops that code alone. */
BK_API bk_fault bk_get_look_fault(const bk_fight *fight);

typedef enum bk_wait_kind {
    BK_WAIT_TURN, /**< Started, and yet to run. */
    BK_WAIT_FRAMES,
    BK_WAIT_FOREVER,
    BK_WAIT_UNTIL,
    BK_WAIT_MESSAGE
} bk_wait_kind;

typedef struct bk_wait {
    bk_actor actor;
    bk_id track; /**< The named track that it is, or is a branch of. */
    bk_id act;   /**< BK_NO_ID inside a stand-in. */
    bk_wait_kind kind;
    const char *on; /**< The condition as written, or the message's name, or "". */
    bk_place place;
    bk_place own_place; /**< The same; or, for a wait in the standard library, your call of it. */
    uint32_t waited;    /**< Frames so far. */
    uint32_t left;      /**< Steps until it has ended by itself; 0 if that is not known. */
} bk_wait;

/** The watchdog: what each track of the rules is waiting on, in running order. Fills up to
 * `capacity` entries and returns how many there are. */
BK_API uint32_t bk_get_waits(const bk_fight *fight, bk_wait *waits, uint32_t capacity);

/* ---- Snapshots ---- */

/** The bytes that a snapshot takes now: the live part of the world, never over bk_memory_size. */
BK_API size_t bk_snapshot_size(const bk_fight *fight);

/** Copies the live part of the world into a buffer aligned for uint32_t. `written` may be NULL. */
BK_API bk_status bk_snapshot(const bk_fight *fight, void *buffer, size_t size, size_t *written);

/** Goes back to a snapshot made with the same image, `looks` and byte order. */
BK_API bk_status bk_restore(bk_fight *fight, const void *snapshot, size_t size);

/** A hash of the rules' named state: the frame, variables, actors, bullets and random streams. */
BK_API uint64_t bk_hash(const bk_fight *fight);

#ifdef __cplusplus
}
#endif

#endif
