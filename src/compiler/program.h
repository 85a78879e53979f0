/* src/compiler turns a script into a program: its image, and what the tools need to know about it.
 * This header is all that a caller needs; start at bk_compile. To read the code, start with
 * compile.c, which runs syntax/, declare/, lower/ and link.c in turn. optimise/ comes after. */
#ifndef BK_COMPILER_PROGRAM_H
#define BK_COMPILER_PROGRAM_H

#include "compiler/source/name_sink.h"
#include "compiler/source/source.h"
#include "runtime/image.h"

typedef enum bk_type_kind {
    BK_TYPE_ERROR, /* already reported; never in a finished program */
    BK_TYPE_VOID,
    BK_TYPE_INT, /* low..high */
    BK_TYPE_NUM,
    BK_TYPE_ANGLE,
    BK_TYPE_BOOL,
    BK_TYPE_TEXT,
    BK_TYPE_VECTOR, /* fields x, y and perhaps z */
    BK_TYPE_STRUCT,
    BK_TYPE_ENUM, /* word 0 is the case; each case's fields have words of their own, else zero */
    BK_TYPE_ARRAY,
    BK_TYPE_TABLE, /* [T]: a reference into the constants */
    BK_TYPE_MESH,
    BK_TYPE_ACTOR,      /* a handle to one of the actor types low..high */
    BK_TYPE_BULLET,     /* a handle to a bullet of one of the kinds low..high: its id */
    BK_TYPE_BULLET_ROW, /* the same as kind << 24 | row, which is never kept across a wait */
    BK_TYPE_BULLETS,    /* bullet kinds: first | count << 16 */
    BK_TYPE_TIMER,      /* see runtime/timers.h; only a variable or its elements can be one */
    BK_TYPE_CODE        /* an `act` or `fn` parameter; takes no words */
} bk_type_kind;

typedef struct bk_type bk_type;

typedef struct bk_field {
    const char *name;
    const bk_type *type;
    uint32_t offset;
    const struct bk_node *declaration;
} bk_field;

typedef struct bk_case {
    const char *name;
    bk_field *fields;
    uint32_t field_count;
    const struct bk_node *declaration;
} bk_case;

struct bk_type {
    bk_type_kind kind;
    const char *name; /* as a script would write it */
    uint32_t words;
    int32_t low, high;
    bool saturating;
    const bk_type *element; /* of an array or table */
    const bk_type *index;   /* the enum that indexes an array, or NULL */
    uint32_t length;
    bk_field *fields;
    uint32_t field_count;
    bk_case *cases;
    uint32_t case_count;
};

/** Whether a type is a timer, or an array of them. */
static inline bool bk_holds_timers(const bk_type *type) {
    while (type->kind == BK_TYPE_ARRAY) type = type->element;
    return type->kind == BK_TYPE_TIMER;
}

/* A global, an actor's variable, or a local. Those that the compiler makes, such as a loop's
 * counter or a `choose`'s last pick, have names in parentheses. Across a wait, a frame holds
 * nothing of use but return addresses, branches' tracks and the locals in scope. */
typedef struct bk_variable {
    const char *name;
    const bk_type *type;
    uint32_t operand;
    bk_id symbol;              /* 0 for locals and the compiler's own */
    int32_t owner;             /* the actor type that declares it (its family has it too), or -1 */
    int32_t function;          /* for a local, else -1 */
    uint32_t first_pc, end_pc; /* a local's scope */
    bk_position at;
    const int32_t *constant; /* of one of the program's `fixed_locals`; else NULL */
} bk_variable;

/* A source function is compiled once for each actor type, realm and set of act arguments. */
typedef struct bk_function {
    const char *name;
    uint32_t pc, end_pc; /* pc is its FUNCTION instruction */
    int32_t actor_type;  /* -1 if it serves any */
    bk_realm realm;      /* BOT also for stand-ins' helpers; never BULLET */
    bool is_act;
    bk_position at;
} bk_function;

typedef enum bk_span_kind {
    BK_SPAN_MUST_END,
    BK_SPAN_STAND_IN,
    BK_SPAN_BRANCH, /* one track of a race, all or with */
    BK_SPAN_LOOP,
    BK_SPAN_PREMISE, /* a NOP, the test, and a NOP that is run only if the test fails */
    BK_SPAN_DEFER,   /* one copy of a defer's code */
    BK_SPAN_WAIT     /* a whole wait, until or await, bar its `else` */
} bk_span_kind;

typedef struct bk_span {
    bk_span_kind kind;
    uint32_t first_pc, end_pc;
    const struct bk_node *node;
} bk_span;

/** The words that a LOAD or STORE may reach. Its address is one of those from `first` to `reach`
 * words past it, in steps of `stride`; the instruction then adds its own offset, c. */
typedef struct bk_extent {
    uint32_t first;         /* an operand */
    uint32_t reach, stride; /* both 0 if no index is involved */
    bool through_handle;    /* it is in the actor that a handle names, not always the running one */
} bk_extent;

/** The loop that a FOR closes. */
typedef struct bk_counted_loop {
    bool fixed;         /* its bounds are constants, and it makes at least one pass */
    int32_t first, end; /* if so, it counts from `first` to just below `end` */
} bk_counted_loop;

/** What the script wrote to get a RANDOM or a PICK. */
typedef struct bk_draw_source {
    enum { BK_WROTE_RANDOM, BK_WROTE_CHANCE, BK_WROTE_CHOOSE } form;
    bool fixed_low;  /* the low end of a `random` is a constant... */
    int32_t low;     /* ...namely this, which the script adds to the draw */
    bool fractional; /* the weights of a `choose` are nums */
    bool tentative;  /* if it finds no option open, another PICK follows */
} bk_draw_source;

/** What the compiler knows of an instruction that the instruction does not show. Tools read this,
 * and never guess it from the instructions nearby, which the compiler is free to rearrange. */
typedef union bk_stated_fact {
    bk_extent extent;     /* of every LOAD and STORE */
    bk_counted_loop loop; /* of every FOR */
    bk_draw_source draw;  /* of every RANDOM and PICK */
} bk_stated_fact;

/** A value that a test gives to a param, input or saved variable before the fight starts. */
typedef struct bk_preset {
    bk_id variable;
    const int32_t *words;
} bk_preset;

typedef struct bk_test {
    const char *name;
    bk_position at;
    bk_id bot; /* that runs its block */
    bk_preset *presets;
    uint32_t preset_count;
} bk_test;

typedef enum bk_cue_kind {
    BK_CUE_CHECK, /* the condition of the statement at `at` is about to be worked out */
    BK_CUE_VALUE, /* the value of `text`, which is part of that condition */
    BK_CUE_DRAW,  /* the low end of a `random` that is about to draw */
    BK_CUE_FORCE, /* what a later draw from the stream `subject` is to give */
    /* The rest are questions. The test's next draws get the answer, a word at a time. */
    BK_CUE_TAKE_EVENT, /* whether the event `subject` has come, and if so its fields */
    BK_CUE_NEXT_EVENT, /* the same, after putting back the one just taken */
    BK_CUE_EMITTED,    /* how often the event named `text` has been emitted */
    BK_CUE_ENTERED,    /* how often an act named `text` has begun */
    BK_CUE_ENDED       /* whether the fight has the ending named `text`, or with NULL any */
} bk_cue_kind;

/** How a build with tests talks to their runner, with no instruction that a game would carry. A cue
 * is a PRINT whose symbol's `value` is the cue's index plus 1. */
typedef struct bk_cue {
    bk_cue_kind kind;
    bk_position at;
    const char *text;
    const bk_type *type; /* of its value, or NULL */
    bk_id subject;
} bk_cue;

/** What the `text` of a cue is the name of; 0 if it is no name. */
static inline bk_name_kind bk_kind_asked_about(bk_cue_kind kind) {
    return kind == BK_CUE_EMITTED   ? BK_EVENT
           : kind == BK_CUE_ENTERED ? BK_ACT
           : kind == BK_CUE_ENDED   ? BK_ENDING
                                    : 0;
}

/** An expression that a debugger wants the value of, in some frame of a stopped fight. */
typedef struct bk_query {
    const char *text;
    uint32_t file;          /* whose names it sees */
    int32_t actor_type;     /* of the actor that runs the frame, or -1 */
    const uint32_t *locals; /* for bk_local_variable; a later one hides an earlier */
    uint32_t local_count;
} bk_query;

/** The function that works out a query. Its arguments are the stopped frame's words from word 1 on,
 * and it leaves the value at `offset` in its own frame. */
typedef struct bk_answer {
    uint32_t pc, offset;
    const bk_type *type;
} bk_answer;

typedef struct bk_program {
    bk_sources sources;
    const bk_image *image; /* NULL if there were errors: see sources.diagnostics */
    size_t image_size;
    uint64_t source_hash; /* of the text of the script's own files */
    /* By bk_id: a variable's type; or the fields of an event, message, print or drawing command,
     * as a struct; or an extern fn's result. Else NULL. */
    const bk_type **symbol_types;
    bk_position *symbol_positions;
    bk_variable *variables;
    uint32_t variable_count;
    bk_function *functions; /* in order of pc */
    uint32_t function_count;
    bk_span *spans;
    uint32_t span_count;
    /* By pc: the variable that a LOAD, STORE, ADDRESS, FIELD or CHECK is about, or -1. */
    int32_t *accessed;
    const bk_stated_fact **facts; /* by pc; NULL for an instruction that has none */
    /* Functions of no arguments that give the `winnable while` conditions. */
    uint32_t *winnable;
    uint32_t winnable_count;
    /* Every text, and every table or mesh, as its reference; some may come twice. */
    int32_t *texts, *tables;
    uint32_t text_count, table_count;
    /* Where each run of words that was added to the constants starts, in order. */
    uint32_t *constant_runs;
    uint32_t constant_run_count;
    /* Acts in the script's own files that nothing calls or starts. */
    const struct bk_node **unused_acts;
    uint32_t unused_act_count;
    /* Only in a build with tests. */
    bk_test *tests;
    bk_cue *cues;
    uint32_t test_count, cue_count;
    /* For debuggers: each `let` of a constant, which takes no place in its frame. */
    bk_variable *fixed_locals;
    uint32_t fixed_local_count;
    bk_answer answer;             /* only in a build with a query */
    struct bk_compiler *compiler; /* all that was declared, for editors and debuggers */
} bk_program;

typedef struct bk_compile_def {
    const char *path;      /* of a .boss or BulletML file */
    const char *text;      /* its content, or NULL to read it */
    const bk_files *files; /* where all files are read from, or NULL for the disk. It must outlive
                              the program, whose scenes are read when they start */
    bk_importer *importer; /* with NULL, BulletML is refused */
    bool tests;            /* also compile the `test` blocks. Such a program is not for a game */
    bool origins;          /* each bullet keeps an id, and a word for where it was fired */
    /* Optional, for editors: is told what each name in the script means. The compiler then carries
     * on after syntax errors, so that the rest of the script still has names and types. */
    const bk_name_sink *names;
    const bk_query *query; /* optional: is compiled too, and gives the program's `answer` */
} bk_compile_def;

/** Compiles a script. Returns NULL only when out of memory. */
bk_program *bk_compile(const bk_compile_def *def);

/** bk_compile with files from the disk. */
bk_program *bk_compile_program(const char *path, const char *text, bk_importer *importer);

void bk_free_program(bk_program *program);

/** One of `variables`, or past their count one of `fixed_locals`. */
static inline bk_variable bk_local_variable(const bk_program *program, uint32_t index) {
    uint32_t count = program->variable_count;
    return index < count ? program->variables[index] : program->fixed_locals[index - count];
}
/** What word `index` of a value may hold. */
bk_word_shape bk_shape_at(const bk_type *type, uint32_t index);

/** The source position of an instruction. */
bk_position bk_position_of(const bk_program *program, uint32_t pc);

#endif
