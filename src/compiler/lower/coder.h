/* The state of compiling one function, how instructions are written (emit.c), and what the
 * code may do (permissions.c). */
#ifndef BK_COMPILER_LOWER_CODER_H
#define BK_COMPILER_LOWER_CODER_H

#include "bytecode/flow.h"
#include "compiler/declare/declarations.h"
#include "runtime/natives.h"

/* On whose behalf code runs, which settles what it may do. */
typedef enum bk_mode {
    BK_MODE_RULES,     /* the fight itself */
    BK_MODE_BOT,       /* a bot, which plays the part of the host */
    BK_MODE_STAND_IN,  /* an extern's body, which runs when the host does not provide it */
    BK_MODE_LOOKS,     /* cosmetic code, which the rules cannot depend on */
    BK_MODE_DRAW,      /* a `draw` block */
    BK_MODE_INVARIANT, /* an invariant or a `winnable` */
    BK_MODE_BUILD,     /* a declaration's assert, or a fn that a constant calls */
    BK_MODE_TYPES_ONLY /* only its types are wanted, and its code is dropped */
} bk_mode;

/* Something that code may want to do, as the set of modes that are allowed to: see bk_permit. */
typedef enum bk_permission {
    BK_MAY_CHANGE_RULES = 1 << BK_MODE_RULES,                      /* change the rules' state */
    BK_MAY_ACT_AS_HOST = 1 << BK_MODE_BOT | 1 << BK_MODE_STAND_IN, /* set inputs */
    BK_MAY_CONTROL_ACTORS = 1 << BK_MODE_RULES | 1 << BK_MODE_BOT, /* despawn or pause an actor */
    BK_MAY_SEND = BK_MAY_CHANGE_RULES | BK_MAY_ACT_AS_HOST,
    BK_MAY_CHANGE_LOOKS = 1 << BK_MODE_LOOKS,
    BK_MAY_DRAW = 1 << BK_MODE_DRAW,
    BK_MAY_READ_LOOKS = BK_MAY_CHANGE_LOOKS | BK_MAY_DRAW,
    BK_MAY_USE_RANDOM = BK_MAY_SEND | BK_MAY_CHANGE_LOOKS, /* draw random numbers */
    BK_MAY_READ = BK_MAY_USE_RANDOM | BK_MAY_DRAW | 1 << BK_MODE_INVARIANT
} bk_permission;

typedef uint32_t bk_label; /* a place to jump to, as an index in its instance's labels; 0 is none */

/* A line of code: an instruction that is not linked yet, and what the tools need to know of it. */
typedef struct bk_code_line {
    bk_instruction code; /* a label, or an instance's index, stands for each pc */
    bk_position at;
    bk_label cleanup; /* the defers to run if its track is cancelled here */
    int32_t accessed; /* the program's variable that it is about, or -1 */
    bool becomes;     /* a LOOP that is a `become`: it goes to an instance, not a label */
    const bk_stated_fact *fact;
} bk_code_line;

/* Writes the body of an instance. */
typedef void bk_generator(bk_coder *f);

/* A function as compiled for one kind of actor, one mode and one set of `act` arguments. */
struct bk_instance {
    const char *name;
    const bk_node *node;
    bk_entity *entity;
    bk_generator *generate;
    bk_kind *kind;  /* that runs it; NULL if any of its realm may */
    bk_realm realm; /* of the actor that runs it; BK_REALM_COUNT if none does */
    bk_mode mode;
    bk_entities
        bound; /* its `act`, `fn` and `bullet` arguments; or the variables that it is given */
    const bk_node *caller; /* the first call that needed it, for messages */
    bk_instance *sibling;  /* another of the same node and kind */
    bk_instances becomes;  /* those that it may `become`, and so shares its frame with */
    bool is_act, compiling, compiled;
    bool is_entry_point, on_stack; /* called by the runtime; called on another actor */
    bool given_bullet;             /* its last argument is the row of a bullet of `kind` */
    bool sets_up_shot;             /* the bullet whose variables it sets is new, and has no act */
    uint32_t index;
    /* A frame is the return address, the result, the arguments, and then locals and temporaries. */
    uint32_t result_words, argument_words;
    uint32_t own_words, frame_words; /* its frame; the largest among all that it may become */
    uint32_t own_branches, branches; /* how deep its tracks nest; with all that it may become */
    bk_id symbol;
    bk_entities mentions;           /* the variables that it names, each time that it does */
    const bk_instance *searched_by; /* for bk_warn_of_early_uses */
    bool initialiser_has_called;    /* so a variable that is not set yet may no longer be zero */
    bool has_no_effects;            /* found so already, by a search of all that it calls */
    bk_code_line *lines;
    uint32_t line_count;
    uint32_t *labels;
    uint32_t label_count;
    bk_span *spans;
    uint32_t span_count;
    uint32_t pc;
};

/* Where a value is. */
typedef enum bk_value_form {
    BK_FORM_CONSTANT, /* known now, in `words` */
    BK_FORM_DIRECT,   /* at `operand` */
    BK_FORM_IN_HEAP,  /* `offset` past the address in `operand` */
    BK_FORM_IN_TABLE, /* the same, in the constants */
    BK_FORM_OF_BULLET /* the BK_VALUE_ number `offset` of the bullet whose row is in `operand` */
} bk_value_form;

/* Whether a value can be assigned to, and what else might change it. */
typedef enum bk_value_access {
    BK_ACCESS_TEMPORARY, /* a result that nothing else refers to */
    BK_ACCESS_FIXED,     /* a `let`, a parameter, or what is never assigned to */
    BK_ACCESS_LOCAL,     /* a `var` in a body */
    BK_ACCESS_STATE      /* a global or an actor's variable, which any call may change */
} bk_value_access;

typedef struct bk_number_term bk_number_term;

/* What compiling an expression gives: its type and where to find it. Nothing is loaded until it is
 * needed, so the same value serves as a place to assign to. */
struct bk_value {
    const bk_type *type;
    bk_value_form form;
    bk_value_access access;
    uint32_t operand, offset;
    const int32_t *words;        /* of a constant */
    int32_t turns;               /* whole turns that a constant angle has beyond its word */
    bool dropped_turns;          /* a sum of angles that wrapped, though a part had turns */
    int32_t variable;            /* the program's variable that it is in, or -1 */
    bk_mode mode;                /* in which a local was declared */
    bool cosmetic;               /* state of the looks */
    const bk_entity *root;       /* the state that it is, or is part of */
    uint32_t holder;             /* an operand with the handle of that state's actor */
    bk_kind *bullet;             /* the kind of an OF_BULLET */
    uint32_t moved_on;           /* an operand with words to add to its `offset`, or 0 */
    const bk_stated_fact *where; /* the extent of an IN_HEAP */
    const bk_number_term *term;  /* of an open value, which has no code yet: see expr/terms.h */
    const bk_node
        *origin;     /* the declaration of the variable, field or array that it was read from */
    bool is_bounded; /* an int that is known to be from `low` to `high`, though its type is wider */
    int32_t low, high;
};

typedef struct bk_local {
    struct bk_local *outer;
    const char *name;
    bk_value value;
    bk_entity *bound;   /* of an `act`, `fn` or `bullet` parameter */
    bool owns_variable; /* the tools know it as `value.variable`, whose scope ends with its own */
    const bk_node *declaration; /* NULL if the compiler made it */
    uint32_t fixed_local;       /* one more than its index in the program's `fixed_locals`, or 0 */
} bk_local;

typedef enum bk_exit_kind {
    BK_EXIT_BREAK,
    BK_EXIT_CONTINUE,
    BK_EXIT_RETURN,
    BK_EXIT_BECOME
} bk_exit_kind;

/* A statement that leaves the blocks around it. */
typedef struct bk_exit {
    bk_exit_kind kind;
    const bk_node *node;
    bk_instance *target; /* of a `become`, with its arguments */
    uint32_t arguments;
} bk_exit;

/* The branches of a race, all or with. A branch is a track of its own, so it cannot jump out: for a
 * `return` or `break` it notes the exit here and ends, and the parent track takes that exit. */
typedef struct bk_branch_group {
    uint32_t outcome; /* an operand: a winner's position, or -1 - the index of an exit */
    bk_exit *exits;
    uint32_t exit_count;
} bk_branch_group;

typedef enum bk_exit_scope_kind {
    BK_SCOPE_LOOP,
    BK_SCOPE_DEFER,
    BK_SCOPE_BRANCH,
    BK_SCOPE_BARRIER /* no exit may pass it: a defer's body, or a `cosmetic` statement */
} bk_exit_scope_kind;

/* Something that an exit must pass on its way out. */
typedef struct bk_exit_scope {
    struct bk_exit_scope *outer;
    bk_exit_scope_kind kind;
    bk_label next, done; /* where a loop's `continue` and `break` go */
    const bk_node *body; /* a defer, and what it sees */
    bk_local *locals;
    bk_label outer_cleanup;
    bk_branch_group *group;
    const char *barrier; /* what a barrier is, in words for a message */
} bk_exit_scope;

/* The state of compiling one instance. It is `f`, for function, everywhere. */
struct bk_coder {
    bk_compiler *c;
    bk_instance *instance;
    bk_kind *scope_kind; /* whose members are in scope */
    bk_mode mode;
    const bk_type *result;
    bk_local *locals;
    bk_exit_scope *scopes;
    bk_label cleanup;
    const char *no_waiting;   /* if it cannot wait here, words such as "in a `fn`" */
    const bk_node *act_call;  /* the one expression that may call acts: see bk_may_call_act */
    const bk_node *check;     /* the statement whose condition is shown to a test's runner */
    uint32_t bullet;          /* an operand with this code's own bullet, or 0 */
    const bk_node *assigning; /* the place of the assignment being compiled */
    bk_label after_assigning; /* where that goes if a bullet is gone; 0 if it cannot be */
    uint32_t top, high;       /* the words of the frame in use now; the most so far */
    uint32_t newest, high_before_newest; /* the operand of the latest space taken */
    uint32_t defers, branches;           /* how many of each this code is inside */
    uint32_t settled;                    /* lines before this are not to be rewritten */
    bool in_premise;
    bool in_filter;   /* the code is the `if` of an `await` */
    bool reachable;   /* if not, instructions are dropped */
    bool constant;    /* the value is wanted now, so calls are run at once */
    int32_t assigned; /* the variable that a range check is for, or -1 */
    bk_position at;
    bk_code_line dropped; /* what bk_emit gives for an instruction that it drops */
};

/* The state to go back to at the end of a block. */
typedef struct bk_block_mark {
    bk_local *locals;
    bk_exit_scope *scopes;
    uint32_t top;
} bk_block_mark;

/* An error or a warning about a node. They take (f, code, node, hint, format, ...). */
#define BK_ERROR(f, code, node, ...)                                                               \
    bk_diagnose((f)->c->sources, code, (node)->at, (node)->end, __VA_ARGS__)
#define BK_WARNING(f, code, node, ...) BK_ERROR(f, code, node, __VA_ARGS__)
#define BK_FORMAT(f, ...) bk_format((f)->c->sources, __VA_ARGS__)

/* ---- emit.c ---- */

/** Sets up a coder for an instance, or with NULL for code that is dropped. */
void bk_begin_coder(bk_compiler *c, bk_coder *f, bk_instance *instance, bk_kind *scope);

/** These two go round each statement and expression, and bound the stack, time and memory that a
 * script can take. `words` is the size of its value. */
void bk_enter_node(bk_coder *f, const bk_node *node);
void bk_leave_node(bk_coder *f, const bk_node *node, uint32_t words);

/** Adds an instruction, unless it cannot be reached. The line is valid until the next one. */
bk_code_line *bk_emit_n(bk_coder *f, bk_opcode op, uint32_t n, uint32_t a, uint32_t b, uint32_t c);

/** A lasting copy of a fact, for the `fact` of a line. */
const bk_stated_fact *bk_state_fact(bk_coder *f, bk_stated_fact fact);

/** bk_emit_n for an instruction with no count. */
static inline bk_code_line *bk_emit(bk_coder *f, bk_opcode op, uint32_t a, uint32_t b, uint32_t c) {
    return bk_emit_n(f, op, 0, a, b, c);
}

/** Copies words between operands, unless they are the same. */
void bk_emit_copy(bk_coder *f, uint32_t to, uint32_t from, uint32_t words);

/** Goes to a label that will be placed further on. */
void bk_emit_jump(bk_coder *f, bk_label label);

/** A label that is not placed yet. */
bk_label bk_new_label(bk_coder *f);

/** Makes a label mean the next line, which is reachable if anything jumps to it. */
void bk_place_label(bk_coder *f, bk_label label);

/** A new label here, where control arrives from outside the straight run of code. */
bk_label bk_entry_label(bk_coder *f);

/** A line as the VM needs it, once it and the instances that it names have their pcs. */
bk_instruction bk_link_instruction(const bk_instance *instance, uint32_t index, bk_instances all);

/** An operand for new words on top of the frame. */
uint32_t bk_frame_space(bk_coder *f, uint32_t words);

/** An operand that holds one word, among the image's constants. */
uint32_t bk_constant_operand(bk_coder *f, int32_t word);

/** The next line's index, which stays true. */
uint32_t bk_next_line(bk_coder *f);

/** Notes that the code from the line `first` up to here is a span. */
void bk_add_span(bk_coder *f, bk_span_kind kind, uint32_t first, const bk_node *node);

/* ---- permissions.c ---- */

/** Whether code of a mode has a right. It reports nothing. */
static inline bool bk_mode_allows(bk_mode mode, bk_permission right) {
    return (uint32_t)right >> mode & 1U;
}

/** Whether the code may do `what`; if not, it says why. */
bool bk_permit(bk_coder *f, const bk_node *node, bk_permission right, const char *what);

/** Whether the code may wait here, and whether it is run by an actor; if not, they say why. */
bool bk_permit_waiting(bk_coder *f, const bk_node *node, const char *what);
bool bk_permit_self(bk_coder *f, const bk_node *node, const char *what);

/** The mode in which a kind's acts and handlers run. */
bk_mode bk_mode_of(const bk_kind *kind);

#endif
