/* Compiling one function: checking its types and writing its code, in a single pass. */
#ifndef BK_COMPILER_LOWER_CODER_H
#define BK_COMPILER_LOWER_CODER_H

#include "compiler/declare/declarations.h"
#include "runtime/natives.h"

/* Whom code works for, which settles what it may do. */
typedef enum bk_mode {
    BK_MODE_RULES,
    BK_MODE_BOT,
    BK_MODE_STAND_IN,
    BK_MODE_LOOKS,
    BK_MODE_DRAW,
    BK_MODE_TEST,  /* an invariant */
    BK_MODE_BUILD, /* a declaration's assert, or a fn that a constant calls */
    BK_MODE_CHECK  /* only its types are wanted, and its code is dropped */
} bk_mode;

/* Things to do, each as the modes that may. */
typedef enum bk_right {
    BK_MAY_RULE = 1 << BK_MODE_RULES,
    BK_MAY_HOST = 1 << BK_MODE_BOT | 1 << BK_MODE_STAND_IN,
    BK_MAY_DIRECT = 1 << BK_MODE_RULES | 1 << BK_MODE_BOT,
    BK_MAY_SEND = BK_MAY_RULE | BK_MAY_HOST,
    BK_MAY_CHANGE_LOOKS = 1 << BK_MODE_LOOKS,
    BK_MAY_DRAW = 1 << BK_MODE_DRAW,
    BK_MAY_READ_LOOKS = BK_MAY_CHANGE_LOOKS | BK_MAY_DRAW,
    BK_MAY_ROLL = BK_MAY_SEND | BK_MAY_CHANGE_LOOKS,
    BK_MAY_READ = BK_MAY_ROLL | BK_MAY_DRAW | 1 << BK_MODE_TEST
} bk_right;

typedef uint32_t bk_label; /* 0 is none */

typedef struct bk_line {
    bk_instruction code; /* a label, or an instance's index, stands for each pc */
    bk_position at;
    bk_label cleanup;
    int32_t accessed;
    bool becomes; /* a LOOP to an instance */
    const bk_stated_fact *fact;
} bk_line;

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
    const bk_node *caller;
    bk_instance *sibling; /* another of the same node and kind */
    bk_instances becomes;
    bool is_act, compiling, compiled;
    bool is_root, on_stack; /* called by the runtime; called on another actor */
    uint32_t index;
    uint32_t result_words, argument_words, own_words, frame_words;
    uint32_t own_branches, branches; /* how deep its tracks nest; with all that it may become */
    bk_id symbol;
    bk_line *lines;
    uint32_t line_count;
    uint32_t *labels;
    uint32_t label_count;
    bk_span *spans;
    uint32_t span_count;
    uint32_t pc;
};

typedef enum bk_form {
    BK_CONSTANT,
    BK_DIRECT,   /* at `operand` */
    BK_IN_HEAP,  /* `offset` past the address in `operand` */
    BK_IN_TABLE, /* the same, in the constants */
    BK_OF_BULLET /* the bk_bullet_value `offset` of the bullet in `operand` */
} bk_form;

typedef enum bk_access {
    BK_ACCESS_TEMPORARY,
    BK_ACCESS_FIXED, /* a `let`, a parameter, or what is never assigned to */
    BK_ACCESS_LOCAL,
    BK_ACCESS_STATE
} bk_access;

struct bk_value {
    const bk_type *type;
    bk_form form;
    bk_access access;
    uint32_t operand, offset;
    const int32_t *words; /* of a constant */
    int32_t turns;        /* whole turns that a constant angle has beyond its word */
    int32_t variable;
    bk_mode mode;                /* in which a local was declared */
    bool cosmetic;               /* state of the looks */
    const bk_entity *root;       /* the state that it is, or is part of */
    uint32_t holder;             /* an operand with the handle of that state's actor */
    bk_kind *bullet;             /* the kind of an OF_BULLET */
    const bk_stated_fact *where; /* the extent of an IN_HEAP */
};

typedef struct bk_local {
    struct bk_local *outer;
    const char *name;
    bk_value value;
    bk_entity *bound; /* of an `act`, `fn` or `bullet` parameter */
    bool owns_variable;
} bk_local;

typedef enum bk_exit_kind {
    BK_EXIT_BREAK,
    BK_EXIT_CONTINUE,
    BK_EXIT_RETURN,
    BK_EXIT_BECOME
} bk_exit_kind;

typedef struct bk_exit {
    bk_exit_kind kind;
    const bk_node *node;
    bk_instance *target; /* of a `become`, with its arguments */
    uint32_t arguments;
} bk_exit;

/* The branches of a race, all or with. One that leaves for further out hands that to the parent. */
typedef struct bk_group {
    uint32_t outcome; /* an operand: a winner's position, or -1 - the index of an exit */
    bk_exit *exits;
    uint32_t exit_count;
} bk_group;

typedef enum bk_scope_kind {
    BK_SCOPE_LOOP,
    BK_SCOPE_DEFER,
    BK_SCOPE_BRANCH,
    BK_SCOPE_WALL
} bk_scope_kind;

/* Something that an exit must pass on its way out. */
typedef struct bk_scope {
    struct bk_scope *outer;
    bk_scope_kind kind;
    bk_label next, done;
    const bk_node *body; /* a defer, and what it sees */
    bk_local *locals;
    bk_label outer_cleanup;
    bk_group *group;
    const char *wall; /* what cannot be left */
} bk_scope;

struct bk_coder {
    bk_compiler *c;
    bk_instance *instance;
    bk_kind *scope_kind; /* whose members are in scope */
    bk_mode mode;
    const bk_type *result;
    bk_local *locals;
    bk_scope *scopes;
    bk_label cleanup;
    const char *no_waiting;              /* where we are, if it cannot wait */
    const bk_node *act_call;             /* the one expression that may call an act */
    uint32_t bullet;                     /* an operand with this code's own bullet, or 0 */
    uint32_t top, high;                  /* of the frame */
    uint32_t newest, high_before_newest; /* the operand of the latest space taken */
    uint32_t defers, branches;           /* how many of each this code is inside */
    uint32_t settled;                    /* lines before this are not to be rewritten */
    bool reachable;
    bool constant;    /* the value is wanted now, so calls are run at once */
    int32_t assigned; /* the variable that a range check is for, or -1 */
    bk_position at;
    bk_line dropped;
};

/* The state to go back to at the end of a block. */
typedef struct bk_mark {
    bk_local *locals;
    bk_scope *scopes;
    uint32_t top;
} bk_mark;

/* An error or a warning about a node. They take (f, code, node, hint, format, ...). */
#define BK_ERROR(f, code, node, ...)                                                               \
    bk_diagnose((f)->c->sources, code, (node)->at, (node)->end, __VA_ARGS__)
#define BK_WARNING(f, code, node, ...) BK_ERROR(f, code, node, __VA_ARGS__)
#define BK_FORMAT(f, ...) bk_format((f)->c->sources, __VA_ARGS__)
#define BK_SELF(word) BK_OPERAND(BK_SPACE_SELF, word)

static inline uint32_t bk_past(uint32_t operand, uint32_t words) {
    return operand + BK_OPERAND(0, words);
}

/* ---- emit.c ---- */

/** Sets up a coder for an instance, or with NULL for code that is dropped. */
void bk_begin_coder(bk_compiler *c, bk_coder *f, bk_instance *instance, bk_kind *scope);

/** These two go round each statement and expression, and bound the stack, time and memory that a
 * script can take. `words` is the size of its value. */
void bk_enter_node(bk_coder *f, const bk_node *node);
void bk_leave_node(bk_coder *f, const bk_node *node, uint32_t words);

/** Adds an instruction, unless it cannot be reached. The line is valid until the next one. */
bk_line *bk_emit_n(bk_coder *f, bk_opcode op, uint32_t n, uint32_t a, uint32_t b, uint32_t c);

/** A lasting copy of a fact, for the `fact` of a line. */
const bk_stated_fact *bk_state_fact(bk_coder *f, bk_stated_fact fact);
static inline bk_line *bk_emit(bk_coder *f, bk_opcode op, uint32_t a, uint32_t b, uint32_t c) {
    return bk_emit_n(f, op, 0, a, b, c);
}
void bk_emit_copy(bk_coder *f, uint32_t to, uint32_t from, uint32_t words);
void bk_emit_jump(bk_coder *f, bk_label label);
bk_label bk_new_label(bk_coder *f);
void bk_place_label(bk_coder *f, bk_label label);

/** A new label here, where control arrives from outside the straight run of code. */
bk_label bk_entry_label(bk_coder *f);

/** An operand for new words on top of the frame. */
uint32_t bk_frame_space(bk_coder *f, uint32_t words);
uint32_t bk_constant_operand(bk_coder *f, int32_t word);

/** The next line's index, which stays true. */
uint32_t bk_here(bk_coder *f);

/** Notes that the code from the line `first` up to here is a span. */
void bk_add_span(bk_coder *f, bk_span_kind kind, uint32_t first, const bk_node *node);

/** Whether the code may do `what`; if not, it says why. */
bool bk_permit(bk_coder *f, const bk_node *node, bk_right right, const char *what);

/** Whether the code may wait here, and whether it is run by an actor; if not, they say why. */
bool bk_permit_waiting(bk_coder *f, const bk_node *node, const char *what);
bool bk_permit_self(bk_coder *f, const bk_node *node, const char *what);
bk_mode bk_mode_of(const bk_kind *kind);

/* ---- values.c ---- */

bk_value bk_no_value(void);
bk_value bk_void_value(void);
static inline bool bk_failed(bk_value value) {
    return value.type->kind == BK_TYPE_ERROR;
}
bk_value bk_constant_words(const bk_type *type, const int32_t *words);
bk_value bk_constant(bk_coder *f, const bk_type *type, int32_t word);
bk_value bk_default_value(bk_coder *f, const bk_type *type);
bk_value bk_direct(const bk_type *type, uint32_t operand);
bk_value bk_temporary(bk_coder *f, const bk_type *type);

/** The part of a value that starts `offset` words in. */
bk_value bk_part(bk_value whole, const bk_type *type, uint32_t offset);

/** The same words as another type; no longer a place to assign to. */
bk_value bk_retype(bk_value value, const bk_type *type);

/** An operand that holds the value, loading it if need be. */
uint32_t bk_operand(bk_coder *f, bk_value value);

/** The value as a constant or an operand. With `apart`, later writes cannot change it. */
bk_value bk_load_value(bk_coder *f, bk_value value, bool apart);

/** Puts a value at an operand. A temporary is used up by this. */
void bk_move(bk_coder *f, uint32_t to, bk_value value);
void bk_store(bk_coder *f, bk_value place, bk_value value);

/** The value as `type`, checked against its range; or an error at `node`. */
bk_value bk_convert(bk_coder *f, bk_value value, const bk_type *type, const bk_node *node);

/* Gathers a value part by part. If every part is a constant, so is the whole. */
typedef struct bk_builder {
    uint32_t operand, count;
    int32_t *words;
    bool *computed;
    bool constant, failed;
} bk_builder;

bk_builder bk_begin_building(bk_coder *f, uint32_t words);
void bk_build_part(bk_coder *f, bk_builder *builder, uint32_t offset, bk_value value);
bk_value bk_built_value(bk_coder *f, bk_builder *builder, const bk_type *type);

/** Makes sure that all the words are in the frame, and gives their operand. */
uint32_t bk_built_operand(bk_coder *f, bk_builder *builder);

/** Runs a native on what was built, or on a list of values. */
bk_value bk_built_native(bk_coder *f, bk_builder *builder, bk_native native, const bk_type *result);
bk_value bk_call_native(bk_coder *f, bk_native native, const bk_type *result, const bk_value *args,
                        uint32_t count);

/* ---- expressions.c, places.c, operators.c, conditions.c ---- */

/** `wanted`, which may be NULL, only guides: it names cases and types array literals. */
bk_value bk_expression(bk_coder *f, const bk_node *node, const bk_type *wanted);
bk_value bk_expression_as(bk_coder *f, const bk_node *node, const bk_type *type);

/** An expression's type; it makes no code. */
const bk_type *bk_type_of_expression(bk_coder *f, const bk_node *node);

/** An expression that must be known now; `type` may be NULL. */
bk_value bk_constant_expression(bk_compiler *c, bk_kind *scope, const bk_node *node,
                                const bk_type *type);
bk_value bk_constant_of(bk_compiler *c, bk_entity *constant, bk_kind *scope);

/** Whether working out an expression may run the script's own code. */
bool bk_may_call(const bk_coder *f, const bk_node *node);

bk_local *bk_find_local(const bk_coder *f, const char *name);
bk_value bk_name_value(bk_coder *f, const bk_node *node, const bk_type *wanted);
bk_value bk_member_value(bk_coder *f, const bk_node *node);

/** The position of the case that a node names; -1 after an error. */
int32_t bk_require_case(bk_coder *f, const bk_type *type, const bk_node *node);
bk_value bk_element(bk_coder *f, bk_value array, bk_value index, const bk_node *node);

/** An operand that keeps the handle of the other actor in which a place is, if working out `next`
 * might remove that actor; else 0. Afterwards, bk_require_alive makes that a fault. */
uint32_t bk_holder_at_risk(bk_coder *f, bk_value place, const bk_node *next);
void bk_require_alive(bk_coder *f, uint32_t handle);
bk_value bk_length_of(bk_coder *f, bk_value array);
bk_value bk_state_value(bk_coder *f, bk_entity *variable);
bk_value bk_own_pos(bk_coder *f, const bk_node *node);

/** The type that a NAME stands for, if no value hides it; else NULL. */
const bk_type *bk_type_by_name(bk_coder *f, const bk_node *node);

/** The kind of actor or bullet that a NAME stands for, if no value hides it; else NULL. */
bk_kind *bk_kind_by_name(bk_coder *f, const bk_node *node);
bk_kind *bk_kind_of(const bk_coder *f, const bk_type *handle);
static inline uint32_t bk_types_of(const bk_type *handle) {
    return bk_range((uint32_t)handle->low, (uint32_t)(handle->high - handle->low + 1));
}

/** Whether a statement among rules belongs to the looks. */
bool bk_is_for_looks(bk_coder *f, const bk_node *statement);

/** One arithmetic instruction, or its result if both sides are constants. */
bk_value bk_operate(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a, bk_value b);

/** The same on each axis of a vector; `b` is a vector or a scalar. */
bk_value bk_operate_on_axes(bk_coder *f, bk_opcode op, bk_value a, bk_value b);

/** Keeps a value from being changed by what `right` may call. */
bk_value bk_left_operand(bk_coder *f, bk_value value, const bk_node *right);
bk_value bk_unary(bk_coder *f, const bk_node *node, const bk_type *wanted);
bk_value bk_binary(bk_coder *f, const bk_node *node);
bk_value bk_apply(bk_coder *f, bk_operator op, bk_value a, bk_value b, const bk_node *node);

/** A constant angle with its whole turns, from and to 32.32. */
bk_value bk_constant_angle(bk_coder *f, int64_t wide);
int64_t bk_wide_angle(bk_value constant);

/** Brings values to one ordered type (int, num or angle) and gives it; NULL after an error. */
const bk_type *bk_unify_ordered(bk_coder *f, bk_value *values, uint32_t count, const bk_node *node);

/** Goes to `label` if the condition is `when`. */
void bk_jump_if(bk_coder *f, const bk_node *condition, bool when, bk_label label);
void bk_jump_if_equal(bk_coder *f, bk_value a, bk_value b, bk_label label);

/** The handle if its actor lives and is one of a range of types, else `none`. */
bk_value bk_live_handle(bk_coder *f, bk_value handle, uint32_t types);
bk_value bk_condition_value(bk_coder *f, const bk_node *node);
bk_value bk_conditional(bk_coder *f, const bk_node *node, const bk_type *wanted);

/* ---- calls.c, arguments.c, builtins.c, instances.c, evaluate.c ---- */

bk_value bk_call_value(bk_coder *f, const bk_node *node, const bk_type *wanted);
bk_value bk_case_value(bk_coder *f, const bk_type *type, int32_t index, const bk_node *call);

/* What a list of arguments is matched to. */
typedef struct bk_parameters {
    const char *name;
    const bk_field *fields;
    uint32_t count;
    bk_kind *scope;     /* of their defaults */
    bk_entities *bound; /* gets the `act`, `fn` and `bullet` arguments */
} bk_parameters;

/** Builds the arguments in `call`'s list, and the defaults of the rest, `offset` words in. */
void bk_build_arguments(bk_coder *f, const bk_node *call, bk_parameters parameters,
                        bk_builder *builder, uint32_t offset);

/** The arguments of an event, message or drawing command, in the frame. */
uint32_t bk_entity_arguments(bk_coder *f, const bk_node *call, bk_entity *entity);

/** The act that a CALL names in `scope`, with its arguments built; NULL after an error. */
bk_instance *bk_prepare_act(bk_coder *f, const bk_node *call, bk_kind *bullet, bk_builder *builder,
                            uint32_t offset);

/** The function that a callee names, without reporting; NULL if it is none. */
bk_entity *bk_find_function(bk_coder *f, const bk_node *callee, bk_kind *scope);

/** Calls an instance whose frame starts at `frame` and holds its arguments. */
void bk_emit_call(bk_coder *f, bk_instance *instance, uint32_t frame, const bk_node *node);
void bk_declare_builtins(bk_compiler *c);
bk_parameters bk_parameters_of(bk_coder *f, bk_entity *entity, bk_entities *bound);

/** Checks that a built-in has `count` arguments, none of them named. */
bool bk_takes(bk_coder *f, const bk_node *call, uint32_t count);

/** Works out a built-in's arguments, in order; false after an error. */
bool bk_plain_arguments(bk_coder *f, const bk_node *call, bk_value *values, uint32_t count);

/** A call of the steering function `name` on the bullet in the operand `bullet`. */
bk_value bk_steer(bk_coder *f, const bk_node *call, const char *name, uint32_t bullet,
                  bk_kind *kind);

/** Gives a kind of bullet, and those that extend it, BK_BULLET_ flags. */
void bk_need_columns(bk_coder *f, const bk_kind *kind, uint32_t flags);

/** A call of `random` or `chance`, on a named stream or with NULL the main one. */
bk_value bk_roll(bk_coder *f, const bk_node *call, const bk_entity *named);

/** The instance of a function, handler or block for a runner; it is compiled later. */
bk_instance *bk_instance_of(bk_compiler *c, const bk_instance *wanted);

/** The same, for a function that this code's own actor, or an actor of `kind`, is to run. */
bk_instance *bk_own_instance(bk_coder *f, bk_entity *function, bk_entities bound,
                             const bk_node *at);
bk_instance *bk_member_instance(bk_compiler *c, bk_entity *function, bk_kind *kind, bk_mode mode,
                                const bk_node *at);
bk_instance *bk_new_instance(bk_compiler *c, const bk_instance *wanted);
void bk_compile_instance(bk_compiler *c, bk_instance *instance);

/** The frame that an instance needs, with all that it may become. Compiles them. */
uint32_t bk_frame_words(bk_compiler *c, bk_instance *instance, const bk_node *at);

/** A line as the VM needs it, once it and the instances that it names have their pcs. */
bk_instruction bk_linked(const bk_instance *instance, uint32_t index, bk_instances all);

typedef struct bk_evaluation {
    const int32_t *words; /* the result; NULL after a fault or an earlier error */
    const char *problem;  /* the fault in words, and where it is */
    bk_position at;
} bk_evaluation;

/** Compiles and runs an instance whose mode is BK_MODE_BUILD. */
bk_evaluation bk_evaluate_now(bk_compiler *c, bk_instance *instance, const int32_t *args,
                              const bk_node *at);

/* The generators of a function or handler, a new actor's set-up, a `cosmetic on`, and a block. */
void bk_generate_function(bk_coder *f);
void bk_generate_init(bk_coder *f);
void bk_generate_listener(bk_coder *f);
void bk_generate_block(bk_coder *f);

/** Calls an `init` or `draw` block; or each such block of a kind, its bases' first. */
void bk_call_block(bk_coder *f, const bk_node *node);
void bk_call_blocks(bk_coder *f, const bk_kind *kind, bk_node_kind sort);
void bk_add_method(bk_compiler *c, const bk_kind *kind, uint32_t selector, bk_instance *instance);

/* ---- statements.c, scopes.c, and a file for each family of statements ---- */

void bk_block(bk_coder *f, const bk_node *block);
void bk_assertion(bk_coder *f, const bk_node *node, bk_fault_kind fault);
bk_mark bk_open_scope(const bk_coder *f);
void bk_close_scope(bk_coder *f, bk_mark mark);
bk_scope *bk_push_scope(bk_coder *f, bk_scope_kind kind);

/** Names a value for the rest of the block. */
bk_local *bk_name_local(bk_coder *f, const char *name, bk_value value);

/** Tells the tools of words in the frame, in scope from here; -1 in code that is dropped. */
int32_t bk_frame_variable(bk_coder *f, const char *name, const bk_type *type, uint32_t operand);

/** Makes words of the frame a local that the tools know of. */
bk_value bk_frame_local(bk_coder *f, const char *name, const bk_type *type, uint32_t operand,
                        bk_access access);

/** Keeps a value, worked out above `top`, in a new local there. */
bk_value bk_keep_local(bk_coder *f, const char *name, bk_value value, uint32_t top,
                       bk_access access);
void bk_defer(bk_coder *f, const bk_node *node);

/** Ends a stretch of cleanup code: goes on to `outer`, or to the caller's. */
void bk_emit_unwind(bk_coder *f, bk_label outer);

/** Runs the defers on the way out, and goes where the exit leads. */
void bk_leave(bk_coder *f, bk_exit exit);

/* Code between these two runs as looks, if it stands among rules. */
typedef struct bk_looks {
    bk_label after;
    bk_mode mode;
    const char *no_waiting;
    bk_mark mark;
} bk_looks;

bk_looks bk_begin_looks(bk_coder *f, const bk_node *node);
void bk_end_looks(bk_coder *f, bk_looks looks);

void bk_loop_statement(bk_coder *f, const bk_node *node);

/** Runs `body` on each actor or bullet of a kind, which it is given as `each`. */
void bk_for_each(bk_coder *f, bk_kind *kind, uint32_t range, const bk_node *node,
                 void (*body)(bk_coder *f, bk_value each, const void *context),
                 const void *context);
void bk_match(bk_coder *f, const bk_node *node);

/** A race, all or with. Gives a race's winner. */
bk_value bk_branches(bk_coder *f, const bk_node *node);

/** Notes that tracks nest `more` deeper than this code, which must be within the limit. */
void bk_nest_branches(bk_coder *f, uint32_t more, const bk_node *node);
void bk_wait_statement(bk_coder *f, const bk_node *node);
void bk_track_statement(bk_coder *f, const bk_node *node);
void bk_start_track(bk_coder *f, uint32_t track, const bk_node *call, bool next_frame);

/** The position of the named track that a node names; -1 after an error. */
int32_t bk_track_index(bk_coder *f, const bk_node *node);

/** A kind's message that a node names; NULL after an error. */
bk_entity *bk_require_message(bk_coder *f, const bk_kind *kind, const bk_node *node);

/** A node's text as written. */
const char *bk_source_text(bk_compiler *c, const bk_node *node);
bk_node *bk_name_node(bk_compiler *c, const char *name, bk_position at);

/* The variables that a `spawn` or `fire` sets by name. */
typedef struct bk_supplies {
    bk_entities variables;
    bk_value *values;
    uint32_t words;
} bk_supplies;

/** Works out one named argument, and adds it to the supplies. */
void bk_supply(bk_coder *f, bk_kind *kind, const bk_node *argument, bk_supplies *supplies,
               const char *hint);

/** The function that sets up a new actor. `supplies` may be NULL. */
bk_instance *bk_init_of(bk_compiler *c, bk_kind *kind, const bk_supplies *supplies);

/** Calls it on the new actor in the operand `handle`, unless that is `none`. */
void bk_initialise(bk_coder *f, bk_kind *kind, uint32_t handle, const bk_supplies *supplies,
                   const bk_node *node);

/** Sets a variable that is still zero to `value`, or else `given`, or else its type's default. */
void bk_set_initial_value(bk_coder *f, bk_entity *variable, const bk_node *given,
                          const bk_value *value);
bk_value bk_spawn_value(bk_coder *f, const bk_node *node);
void bk_fire_statement(bk_coder *f, const bk_node *node);
void bk_action_statement(bk_coder *f, const bk_node *node);

/** Emits an event whose fields are at `fields`, and calls its listeners. */
void bk_emit_event(bk_coder *f, const bk_entity *event, uint32_t fields, const bk_node *node);

/** The handle that an expression gives; with no node, this actor's. Its kind may be NULL. */
bool bk_target(bk_coder *f, const bk_node *node, const bk_node *at, uint32_t *handle,
               bk_kind **kind);

/** Whether the code may despawn or pause an actor of a kind (NULL: its own). */
bool bk_permit_directing(bk_coder *f, const bk_node *node, const bk_kind *kind, const char *what);
void bk_choose(bk_coder *f, const bk_node *node);

#endif
