/* A fight under the debugger. Nothing here knows of the protocol, which adapter.h adds.
 *
 *   statements.c  which instruction starts each statement
 *   stacks.c      tracks as threads, and their calls
 *   search.c      running forward or back to a moment, and copying the world there
 *   expressions.c conditions, and other expressions that the user types
 *   views.c       variables, actors and bullets as a tree
 */
#ifndef BK_DAP_DEBUGGER_H
#define BK_DAP_DEBUGGER_H

#include "dap/dap.h"
#include "playback/session/session.h"
#include "runtime/actors.h"

/* ---- statements.c ---- */

typedef struct bk_statement {
    uint32_t file, line;
    uint32_t start;         /* its first byte */
    int32_t outer;          /* the statement around it, or -1 */
    bool is_copied;         /* its code may come several times in one function, as a defer's does */
    bool has_code;          /* some instruction starts it */
    uint32_t last_function; /* while mapping: the latest function that has it, as its index + 1 */
} bk_statement;

typedef struct bk_statement_map {
    bk_statement *statements;
    size_t count, capacity;
    int32_t *of_pc; /* the innermost statement of each instruction, or -1 */
    bool *starts;   /* by pc */
} bk_statement_map;

/** False if out of memory. Free it in either case. */
bool bk_map_statements(bk_statement_map *map, const bk_program *program);

void bk_free_statement_map(bk_statement_map *map);

/** Where a statement starts, with its column in UTF-16 units. */
bk_position bk_statement_position(const bk_program *program, const bk_statement *statement);

/** The function that an instruction is in. */
const bk_function *bk_function_around(const bk_program *program, uint32_t pc);

/* ---- stacks.c ---- */

enum { BK_MAX_STACK_CALLS = 200, BK_MAX_THREADS = 200 };

/* A track of an actor; or with both 0, code that no track runs, such as the start or a `draw`. */
typedef struct bk_thread_key {
    bk_actor actor;
    uint32_t track;
} bk_thread_key;

typedef struct bk_stack_call {
    uint32_t pc, frame, self; /* the last two are addresses */
} bk_stack_call;

typedef struct bk_call_stack {
    bk_thread_key thread;
    /* Its own track, then each that it is a branch of, out to the named one. */
    uint32_t tracks[BK_MAX_ACTIVATIONS];
    uint32_t track_count;
    bk_stack_call calls[BK_MAX_STACK_CALLS]; /* the innermost first */
    uint32_t depth;
    char name[120];
} bk_call_stack;

/** The stack of the code that is running, from inside a trap. It has no name. */
void bk_running_stack(bk_call_stack *stack, const bk_machine *m);

/** Whether a track is running, itself or through a branch or a call. */
bool bk_is_track_running(const bk_machine *m, uint32_t track);

/** Fills in the stack of each track that has no branches, and returns how many there are. The
 * rules' come first. `running`, unless NULL, goes before all. */
uint32_t bk_list_threads(bk_call_stack threads[BK_MAX_THREADS], const bk_program *program,
                         const bk_machine *m, const bk_call_stack *running);

/** Adds such as "Golem#1". */
void bk_add_actor_name(bk_buffer *text, const bk_program *program, const bk_machine *m,
                       uint32_t actor);

/* ---- search.c ---- */

typedef struct bk_moment {
    uint32_t frame;
    uint64_t instruction; /* the count of that frame's, from 1; 0 is before them all */
    bool is_done;         /* just after that instruction, and not just before it */
} bk_moment;

typedef struct bk_condition {
    uint32_t pc;
    int32_t actor_type;
    bk_program *program; /* with the condition as its query */
} bk_condition;

typedef struct bk_breakpoint {
    int id;
    char *path, *condition; /* `condition` may be NULL */
    uint32_t source;        /* in place of a path: one more than the index of a file */
    uint32_t line, column;  /* as asked for; column 0 is any */
    int32_t statement;      /* -1 if it has none */
    bk_condition *compiled; /* for each place and actor that has needed it */
    size_t compiled_count, compiled_capacity;
} bk_breakpoint;

enum { BK_MAX_WATCHED_WORDS = 1024, BK_VIEW_NAME_SIZE = 120 };

/* Words of the heap that hold a variable, or a part of one. */
typedef struct bk_watched_words {
    char name[BK_VIEW_NAME_SIZE];
    const bk_type *type;
    uint32_t address;
    uint32_t actor; /* if not 0, they are that variable only while this record has `handle` */
    bk_actor handle;
    const bk_variable *local; /* if set, only while its scope is running */
} bk_watched_words;

typedef struct bk_watchpoint {
    int id;
    bk_watched_words what;
    bool was_there;
    int32_t seen[BK_MAX_WATCHED_WORDS];
} bk_watchpoint;

typedef enum bk_search_goal {
    BK_TO_BREAK, /* a breakpoint or a watchpoint; the next three stop at those too */
    BK_TO_STEP_IN,
    BK_TO_STEP_OVER,
    BK_TO_STEP_OUT,
    BK_TO_FIRST_STATEMENT,
    BK_TO_END_OF_REPLAY
} bk_search_goal;

typedef enum bk_stop_cause {
    BK_AT_STEP,
    BK_AT_BREAKPOINT,
    BK_AT_WATCHPOINT,
    BK_AT_START,
    BK_AT_PAUSE,
    BK_AT_END_OF_REPLAY,
    BK_AT_FAULT,
    BK_AT_ENDING,
    BK_AT_LIMIT /* of frames; or a scene could not be played */
} bk_stop_cause;

/* Where a search has found a reason to stop, and what the reason is. */
typedef struct bk_halt {
    bk_moment moment;
    bk_stop_cause cause;
    int id;           /* of the breakpoint or watchpoint */
    bk_problem words; /* for the user, or "" */
    /* What a watchpoint's instruction wrote. */
    uint32_t address, count;
    int32_t written[BK_MAX_WATCHED_WORDS];
} bk_halt;

typedef struct bk_moment_search {
    bool is_running, is_backward;
    bk_search_goal goal;
    bk_moment from;
    bk_call_stack origin; /* of the thread that steps */
    /* Backward, frames are played in ever longer stretches, each just before the last. */
    uint32_t first_frame, end_frame;
    bool has_halt;
    bk_halt halt;
} bk_moment_search;

typedef struct bk_debugger {
    char *path;
    const bk_files *files;
    const bk_program *program;
    bk_session *session;
    bk_statement_map map;
    bk_instruction *trapped; /* the code, with a TRAP for each instruction */
    uint32_t frame_limit, replay_frames;
    bool draws; /* `draw` blocks run too, for the sake of breakpoints in them */
    void (*print)(void *context, const char *line);
    void *context;

    bk_breakpoint breakpoints[BK_DAP_MAX_BREAKPOINTS];
    uint32_t breakpoint_count;
    bk_watchpoint watchpoints[BK_DAP_MAX_WATCHES];
    uint32_t watchpoint_count;

    bk_moment_search search;
    /* While a frame is played. */
    enum { BK_UNWATCHED, BK_SEARCHING, BK_COPYING } playing;
    bk_moment now;
    uint32_t last_pc;        /* of the instruction before */
    bool was_script_running; /* so any change since is that instruction's doing */
    bk_moment last_of_rules; /* the latest instruction that could end the fight */

    /* The stop: `search.halt` says when and why. */
    bk_fight world;
    void *memory;
    bk_call_stack running; /* its depth is 0 between frames */
} bk_debugger;

/** Readies a debugger whose fields down to `session` are set. False if out of memory. */
bool bk_prepare_debugger(bk_debugger *d);

/** Frees what that made. */
void bk_release_debugger(bk_debugger *d);

/** Begins a search from the stop. `origin` is the thread that a step follows, or NULL. */
void bk_begin_search(bk_debugger *d, bk_search_goal goal, bool is_backward,
                     const bk_call_stack *origin);

/** Searches a little further. Returns true when it has stopped. */
bool bk_search_on(bk_debugger *d);

/** Stops a search between two frames. */
void bk_interrupt_search(bk_debugger *d);

/* ---- expressions.c ---- */

enum { BK_MAX_LOCALS = 1000 };

/** Lists the named locals in scope at a pc, for bk_local_variable, the oldest first. */
uint32_t bk_list_locals(const bk_program *program, uint32_t pc, uint32_t locals[BK_MAX_LOCALS]);

/** The script again, with an expression as its query. NULL after `problem` is set. */
bk_program *bk_compile_expression(const bk_debugger *d, const char *text, uint32_t pc,
                                  int32_t actor_type, bk_problem *problem);

/** The type of the actor that runs a call, or -1. */
int32_t bk_actor_type_of(const bk_machine *m, const bk_stack_call *call);

/** Works out such a program's query, and changes nothing. Gives the words, to free; or NULL. */
int32_t *bk_run_query(const bk_program *query, const bk_machine *m, const bk_stack_call *call,
                      bk_problem *problem);

/** Whether a breakpoint stops the running code. One whose condition fails does, with `problem` set.
 */
bool bk_condition_holds(const bk_debugger *d, bk_breakpoint *breakpoint, const bk_machine *m,
                        const bk_stack_call *call, bk_problem *problem);

/** Takes the commands of `draw` code, which the debugger runs but has no screen for. */
void bk_ignore_drawing(void *context, const bk_event *command);

void bk_free_breakpoint(bk_breakpoint *breakpoint);

/* ---- views.c ---- */

typedef enum bk_view_sort {
    BK_VIEW_VALUE,
    BK_VIEW_LOCALS,
    BK_VIEW_ACTOR,
    BK_VIEW_GLOBALS,
    BK_VIEW_ACTORS,
    BK_VIEW_BULLET_KINDS,
    BK_VIEW_BULLETS, /* of one kind */
    BK_VIEW_BULLET
} bk_view_sort;

enum { BK_MAX_COPIED_WORDS = 32 };

/* One line of the tree of a stopped world. */
typedef struct bk_view {
    bk_view_sort sort;
    const bk_program *program; /* that its type, and any text or table in it, belongs to */
    bk_watched_words place;    /* its name, and a value's type. An address of 0 is none */
    const int32_t *words;      /* NULL if they are `own` */
    int32_t own[BK_MAX_COPIED_WORDS];
    bk_stack_call call; /* of LOCALS */
    uint32_t kind, row; /* of bullets */
} bk_view;

/** Returns whether to go on. */
typedef bool bk_view_visitor(void *context, const bk_view *child);

/** Shows the lines under a line, from the one at `first` on. */
void bk_visit_children(const bk_debugger *d, const bk_view *view, uint32_t first,
                       bk_view_visitor *visitor, void *context);

/** How many lines an array, or a kind of bullet, has under it; 0 for anything else. */
uint32_t bk_count_elements(const bk_debugger *d, const bk_view *view);

/** Adds what a line shows after its name. */
void bk_add_view(bk_buffer *text, const bk_debugger *d, const bk_view *view);

/** Adds a value of a running or a stopped world. */
void bk_add_debugged_value(bk_buffer *text, const bk_program *program, const bk_fight *fight,
                           const bk_type *type, const int32_t *words);

#endif
