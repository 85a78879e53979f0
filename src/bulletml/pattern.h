/* src/bulletml turns a BulletML file into a script's text. A caller needs only import.h. To read
 * the code, start here, with the form between the two: routines of commands, and what is known of
 * them. document.h reads the XML, lower.c makes this form, and writer.h writes it out.
 *
 * BulletML has no conditions and every repeat runs at least once, so whether a routine returns, and
 * what it reads first, can be found exactly. That lets a quirk show only where it matters. */
#ifndef BK_BULLETML_PATTERN_H
#define BK_BULLETML_PATTERN_H

#include "bulletml/document.h"

/* What a command can set. A script remembers the last of the first two. */
typedef enum bk_channel {
    BK_CHANNEL_ANGLE,
    BK_CHANNEL_SPEED,
    BK_CHANNEL_DRIFT_X,
    BK_CHANNEL_DRIFT_Y,
    BK_CHANNEL_COUNT,
    BK_REMEMBERED_CHANNELS = BK_CHANNEL_DRIFT_X
} bk_channel;

/* Whether a script has a last value at some point: a set of these. */
enum { BK_MAY_LACK = 1, BK_MAY_HAVE = 2, BK_MAY_HAVE_OR_LACK = 3 };

/* What later commands need of the last value. */
typedef enum bk_need { BK_NEED_NOTHING, BK_NEED_VALUE, BK_NEED_VALUE_AND_FLAG } bk_need;

typedef struct bk_setting {
    bk_formula *amount; /* NULL if the command has no such setting */
    bk_basis basis;
    bool remembered; /* it becomes the last value, and a sequence builds on the one before */
    unsigned before; /* BK_MAY_... */
    bk_need after;
} bk_setting;

typedef enum bk_command_kind {
    BK_COMMAND_FIRE,     /* an angle and a speed; the routine is the bullet's, or NULL */
    BK_COMMAND_REMEMBER, /* a fire's own setting, on which its bullet's builds */
    BK_COMMAND_CHANGE,   /* the formula is the term */
    BK_COMMAND_WAIT,
    BK_COMMAND_REPEAT,
    BK_COMMAND_CALL,
    BK_COMMAND_BECOME,
    BK_COMMAND_ACTION,      /* calls one of a bullet's several actions, and always gets back */
    BK_COMMAND_NEXT_ACTION, /* lies between those */
    BK_COMMAND_BIND,        /* the formula is a BOUND */
    BK_COMMAND_VANISH,
    BK_COMMAND_HALT, /* the script ends here, whoever called */
    BK_COMMAND_FAIL,
    BK_COMMAND_NOTE
} bk_command_kind;

typedef struct bk_command bk_command;

typedef struct bk_commands {
    bk_command **items;
    uint32_t count;
} bk_commands;

struct bk_command {
    bk_command_kind kind;
    bk_formula *formula;
    bk_setting settings[BK_CHANNEL_COUNT];
    bk_commands body;
    struct bk_routine *routine;
    bk_formula *args[BK_FORMULA_PARAMS];
    const char *text; /* of a FAIL or a NOTE */
    bool after_wait;  /* of a NEXT_ACTION: the action before ended on a wait */
};

/* Who runs a routine: a top, by its position, or one of these. */
enum { BK_RUN_BY_BULLET = -1, BK_RUN_BY_LAGGING_BULLET = -2 };

typedef enum bk_routine_kind {
    BK_ROUTINE_ACTION, /* an action's commands */
    BK_ROUTINE_BULLET, /* a bullet's several actions */
    BK_ROUTINE_REST    /* what follows a nested element, into which a reference to it runs on */
} bk_routine_kind;

/* How a routine deals with the last value of one channel. */
typedef struct bk_memory {
    bool touched;
    unsigned before;       /* BK_MAY_..., on entry */
    bk_need needed, after; /* of its caller, and by its callers */
    bool carried;          /* it passes between routines, so it cannot be a local */
} bk_memory;

typedef struct bk_routine {
    bk_routine_kind kind;
    bk_xml_element *element;
    int runner;
    struct bk_routine *sibling; /* the next made from the same element */
    bk_commands body;
    bool returns, reached;
    bool personal;        /* it uses its top's variables or tracks, so no other top can share it */
    uint32_t used_params; /* a bit each */
    bk_memory memory[BK_REMEMBERED_CHANNELS];
    struct bk_routine *written_as; /* itself, or an equal one that is written in its place */
    const char *name;
} bk_routine;

typedef struct bk_pattern {
    bk_sources *sources;
    bk_document document;
    bk_routine **routines; /* the tops' come first */
    uint32_t routine_count, command_count;
} bk_pattern;

/** Makes routines of all that the tops refer to. Errors go to the sources. */
void bk_lower_pattern(bk_pattern *pattern);

/** Drops what cannot be reached, and fills in what is known of the rest. */
void bk_analyse_pattern(bk_pattern *pattern);

/** The script: an actor called `name`, or a whole fight if that is NULL. */
const char *bk_write_pattern(bk_pattern *pattern, const char *path, const char *name);

/** Calls `visit` on each command, those inside repeats too. */
void bk_each_command(const bk_commands *commands, void (*visit)(bk_command *, void *),
                     void *context);

/** Calls `visit` on each formula that a command's script works out. */
void bk_each_formula(const bk_command *command, void (*visit)(bk_formula *, void *), void *context);

/** Whether a command runs a routine in its own script. */
static inline bool bk_calls(const bk_command *command) {
    return command->routine && command->kind != BK_COMMAND_FIRE;
}

#endif
