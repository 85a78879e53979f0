/* The layout of an image: 32-bit words in the machine's byte order, read in place. */
#ifndef BK_RUNTIME_IMAGE_H
#define BK_RUNTIME_IMAGE_H

#include "runtime/opcodes.h"

#include <bosskit/bosskit.h>

#define BK_IMAGE_MAGIC 0x4D494B42U /* "BKIM" on a little-endian disk */
#define BK_SWAPPED_IMAGE_MAGIC 0x424B494DU
#define BK_IMAGE_VERSION 3U

enum {
    BK_MAX_HEAP_WORDS = 1 << 24,
    BK_MAX_SPACE_WORDS = 1 << 22, /* of the globals, an actor or a frame */
    BK_MAX_CONSTANT_WORDS =
        (1 << 24) - 1, /* all that an operand can reach: two of the largest meshes */
    BK_MAX_BULLETS = 1 << 24,
    BK_MAX_BULLET_KINDS = 127,
    BK_MAX_TYPES = 1024,
    BK_MAX_ACTORS = 1 << 21,
    BK_MAX_FILES = 1024,
    BK_MAX_CALL_DEPTH = 16,
    BK_MAX_ACTIVATIONS = 64
};

typedef struct bk_instruction {
    uint32_t op; /* opcode | n << 8 */
    uint32_t a, b, c;
} bk_instruction;

/* An operand has its space, times four, in its top byte, and its offset in bytes below: the form
 * that takes the fewest instructions to follow. */
typedef enum bk_space {
    BK_SPACE_FRAME,
    BK_SPACE_SELF,
    BK_SPACE_GLOBAL,
    BK_SPACE_CONST,
    BK_SPACE_LOOK_SELF,
    BK_SPACE_LOOK_GLOBAL,
    BK_SPACE_COUNT
} bk_space;

#define BK_OPERAND(space, offset) ((uint32_t)(space) << 26 | (uint32_t)(offset) << 2)
#define BK_SPACE_OF(operand) ((bk_space)((operand) >> 26))
#define BK_OFFSET_OF(operand) (((operand)&0x3FFFFFFU) >> 2)
#define BK_OPCODE_OF(instruction) ((bk_opcode)((instruction)->op & 0xFFU))
#define BK_N_OF(instruction) ((instruction)->op >> 8)

/* Where an instruction is in the source, and what to run if its track is cancelled there. */
typedef struct bk_site {
    uint32_t position; /* line << 12 | column */
    uint32_t cleanup;  /* pc << 10 | file. The pc runs the defers pending here; 0 if none are. */
} bk_site;

/* Texts, tables and meshes are offsets into the constants, of: a hash of the content, its length,
 * the content. A text's bytes are not there: its one word is an offset into the strings. Offset 0
 * is the empty one. */
enum { BK_REF_HASH, BK_REF_LENGTH, BK_REF_CONTENT };

typedef enum bk_word_kind {
    BK_WORD_PLAIN,
    BK_WORD_HANDLE,
    BK_WORD_REF,
    BK_WORD_TIMER,
    BK_WORD_BULLET /* a handle to a bullet */
} bk_word_kind;

/* What one word of a value may hold. For an actor, low and high are types. */
typedef struct bk_word_shape {
    uint32_t kind;
    int32_t low, high;
    /* A field of an enum's case counts only while the word `case_back` before it holds `in_case`.
     * For any other word, `case_back` is 0. */
    uint32_t case_back;
    int32_t in_case;
} bk_word_shape;

/* A bk_id indexes these; entry 0 is blank. */
typedef struct bk_symbol {
    uint32_t name; /* offset into the strings */
    uint32_t name_hash;
    uint32_t kind;  /* bk_name_kind */
    uint32_t flags; /* BK_IS_... */
    uint32_t owner; /* symbol of an actor kind, or 0 */
    /* Variable: its operand. Message: its selector. Actor kind or bot: its type. Bullet kind:
     * first | count << 16. Stream: its index. Event: a bk_event_role. */
    uint32_t value;
    uint32_t words;
    uint32_t shape; /* the first of `words` shapes; it repeats after `period` */
    uint32_t period;
} bk_symbol;

/* An `extern act` has three symbols in a row: an event that begins a call, one that cancels it, and
 * the message that ends it. In the act's frame, the word just after the fields of either event
 * holds the call's identity, and the words of its AWAIT come next. No operand names that word, so
 * the checker leaves it out of its states. */
typedef enum bk_event_role {
    BK_EVENT_PLAIN,
    BK_EVENT_BEGINS_CALL,
    BK_EVENT_CANCELS_CALL
} bk_event_role;

/** Whether a message is the `done` of an extern act. */
static inline bool bk_ends_call(const bk_symbol *symbols, bk_id message) {
    return message > 0 && symbols[message - 1].kind == BK_EVENT &&
           symbols[message - 1].value == BK_EVENT_CANCELS_CALL;
}

/* Who a piece of code or an actor works for. Lanes run in this order. */
typedef enum bk_realm {
    BK_REALM_BOT,
    BK_REALM_RULES,
    BK_REALM_BULLET, /* the actor that runs a bullet's act */
    BK_REALM_LOOKS,
    BK_REALM_COUNT
} bk_realm;

/* The streams that every image has. The first three are not part of the rules. */
enum { BK_STREAM_BOT, BK_STREAM_STAND_IN, BK_STREAM_LOOKS, BK_STREAM_MAIN };

/* A kind of actor. The kinds that extend it follow it directly. */
typedef struct bk_actor_type {
    uint32_t symbol;
    uint32_t family; /* how many types it and its descendants are */
    uint32_t lane;
    uint32_t capacity;
    uint32_t pool, words;           /* the address of its first record, and each one's size */
    uint32_t look_pool, look_words; /* the same for its cosmetic variables */
    uint32_t first_track, track_count;
    uint32_t init, draw; /* functions, or 0 */
    /* If it has timers, a list in the constants of offsets in its record: first that of a word for
     * bk_hold_timers, then that of each timer. */
    uint32_t timers, timer_count;
} bk_actor_type;

typedef struct bk_track_slot {
    uint32_t symbol;
    uint32_t offset; /* of the track in the actor's record; its frame follows it */
} bk_track_slot;

/* The actors of one realm and priority, oldest first. */
typedef struct bk_lane_type {
    uint32_t realm;
    uint32_t capacity; /* entries, some spare for those of actors that have gone */
    uint32_t offset;   /* of its arrays, in words, among all the lanes' */
    uint32_t dozers;   /* the offset of its bk_dozers among all the lanes'; 0 if it has none */
} bk_lane_type;

enum {
    BK_BULLET_BOUNDED = 1,
    BK_BULLET_STEERED = 2, /* may turn or change speed over time */
    BK_BULLET_DRIFTS = 4,
    BK_BULLET_OWNED = 8, /* may run an act */
    BK_BULLET_GRAZED = 16,
    BK_BULLET_DRAWN = 32, /* the script has a `draw` for it */
    BK_BULLET_PLAIN = 64, /* see bk_is_plain */
    /* It is plain but for variables that no script reads, which a BK_SMALL build does without. */
    BK_BULLET_NEARLY_PLAIN = 128,
    /* The hash takes in all of its bullets' state. For other kinds it has only positions, angles
     * and speeds, as the replays of release 0.1 expect. So it is set only if the rules do to the
     * kind what that release could not. */
    BK_BULLET_HASHED_IN_FULL = 256,
    BK_BULLET_GRIDDED = 512 /* see grid.h */
};

typedef struct bk_bullet_type {
    uint32_t symbol;
    uint32_t capacity;
    uint32_t flags; /* which columns it needs */
    int32_t radius, length, warn, life;
    uint32_t actor_type; /* runs its acts, if it is OWNED */
    uint32_t offset;     /* of its pool, in words, among all the pools */
    int32_t extras;      /* words from this record to its bk_extras; 0 if none */
} bk_bullet_type;

/** Whether a kind is bounded and few, with no other columns, length, warning or life. */
static inline bool bk_is_plain(const bk_bullet_type *type) {
    uint32_t flags = type->flags & ~(uint32_t)(BK_BULLET_DRAWN | BK_BULLET_PLAIN |
                                               BK_BULLET_NEARLY_PLAIN | BK_BULLET_GRIDDED);
    return flags == BK_BULLET_BOUNDED && !type->length && !type->warn && !type->life &&
           type->capacity <= INT16_MAX;
}

/** How many of the low bits of a bullet's id hold its kind. */
static inline uint32_t bk_id_shift(uint32_t kinds) {
    uint32_t shift = 0;
    while (kinds > 1U << shift) shift++;
    return shift;
}

typedef enum bk_section {
    BK_SECTION_CODE,      /* bk_instruction */
    BK_SECTION_SITES,     /* bk_site */
    BK_SECTION_CONSTANTS, /* int32_t */
    BK_SECTION_SYMBOLS,   /* bk_symbol */
    BK_SECTION_SHAPES,    /* bk_word_shape */
    BK_SECTION_TYPES,     /* bk_actor_type */
    BK_SECTION_TRACKS,    /* bk_track_slot */
    BK_SECTION_METHODS,   /* a function or 0, at type * selectors + selector */
    BK_SECTION_LANES,     /* bk_lane_type */
    BK_SECTION_BULLETS,   /* bk_bullet_type */
    BK_SECTION_EXTRAS,    /* words of bk_extras. It must follow the bullets directly */
    BK_SECTION_FILES,     /* offsets into the strings */
    BK_SECTION_HASHED,    /* see hash.c */
    BK_SECTION_BATCHES,   /* bk_instruction; may be empty: see batch.h */
    BK_SECTION_OPTIMISED, /* bk_optimised; may be empty: see optimised.h */
    BK_SECTION_ENTRIES,   /* by pc, a place in the optimised code; empty if that is */
    BK_SECTION_STRINGS,   /* words of bytes in memory order; each string ends with a zero */
    BK_SECTION_COUNT
} bk_section;

/** The bytes of one item of each section. */
extern const unsigned char bk_section_widths[BK_SECTION_COUNT];

enum {
    BK_FEATURE_MESH = 1,
    BK_FEATURE_CALLS = 2,           /* it calls an extern act */
    BK_FEATURE_LARGE = 4,           /* it calls a native that a BK_SMALL build lacks */
    BK_FEATURE_SETTLES = 8,         /* a kind of bullet needs bk_settle_extras */
    BK_FEATURE_LOST_STAND_INS = 64, /* it had stand-ins, which were stripped */
    BK_FEATURE_TIMERS = 128         /* a kind of actor has timers */
};

/* The heap is all that instructions can address: the globals, the actor pools, the stack, and then,
 * if anyone watches, the looks' globals, pools and stack. */
typedef struct bk_image {
    uint32_t magic, version;
    uint32_t words; /* of the whole image */
    /* bk_image_stamp: finds damage, and tells one image's snapshots from another's. */
    uint32_t stamp;
    uint32_t features;
    uint32_t global_words;
    uint32_t stack, rule_words; /* where the stack starts and ends */
    uint32_t look_global_words;
    uint32_t look_stack, heap_words;
    uint32_t reach; /* no operand lies further than this from its base, bar globals and constants */
    uint32_t lane_words, rule_lane_words, dozer_words, bullet_words, event_words;
    uint32_t selectors, streams;
    uint32_t budget, rate;
    int32_t field_width, field_height, margin;
    uint32_t defaults, start, invariant, draw; /* functions, or 0 */
    struct {
        uint32_t offset, count;
    } sections[BK_SECTION_COUNT];
} bk_image;

/** The most words that one frame's events can take. A call's identity is an extra word, which does
 * not count toward the `events` setting; every event has at least two that do. */
static inline uint32_t bk_event_room(const bk_image *image) {
    return image->event_words + (image->features & BK_FEATURE_CALLS ? image->event_words / 2 : 0);
}

/** A hash of all that follows the stamp, the same in either byte order. */
uint32_t bk_image_stamp(const bk_image *image);

/** Checks the header alone: enough to size a world. */
bk_status bk_verify_header(const void *bytes, size_t size);

/** Whether this build of the runtime has all that a sound image needs. */
bool bk_is_supported(const bk_image *image);

/** Checks that no instruction or table can lead outside the image or the world. */
bk_status bk_verify(const void *bytes, size_t size);

#endif
