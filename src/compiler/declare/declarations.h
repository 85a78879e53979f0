/* declare/ works out what a script declares: its names, types, kinds of actor and variables. It
 * makes no code, and asks for the values of constants through constants.h.
 *
 * Start with bk_entity, which is anything with a name, and bk_compiler, which holds a whole
 * compilation and is `c` everywhere. compile.c runs the passes in this order:
 *   bk_apply_extensions  finds what each `extend` adds to
 *   bk_declare_script    makes an entity for each declaration (declare.c, kinds.c)
 *   bk_define_kinds      reads each kind's properties and tracks (properties.c)
 *   bk_define_names      gives out storage, and symbols for the host (define.c)
 * Declarations may come in any order, so a type or a constant is resolved when first needed. */
#ifndef BK_COMPILER_DECLARE_DECLARATIONS_H
#define BK_COMPILER_DECLARE_DECLARATIONS_H

#include "compiler/program.h"
#include "compiler/syntax/ast.h"
#include "runtime/extras.h"
#include "runtime/machine.h"
#include "runtime/natives.h"

enum {
    BK_MAX_TYPE_WORDS = 1 << 20,
    BK_MAX_INSTRUCTIONS = 1 << 22,
    BK_MAX_CALL_CHAIN = 100, /* also of constants and types that are defined by one another */
    BK_MAX_CHOOSE_OPTIONS = 255,
    BK_MAX_DEFER_NESTING = 8, /* each level at least doubles the code */
    /* Each level takes an activation to run and another to cancel, besides the calls on top. */
    BK_MAX_BRANCH_NESTING = 20,
    BK_MAX_TOTAL_NESTING = 1000, /* of the statements and expressions along a chain of calls */
    BK_MAX_WORK = 1 << 26        /* in words of values; a statement or expression counts as 16 */
};

typedef struct bk_compiler bk_compiler;
typedef struct bk_coder bk_coder;
typedef struct bk_instance bk_instance;
typedef struct bk_kind bk_kind;
typedef struct bk_value bk_value;

/* The parts of the compiler's one map. Each sort of thing has names of its own, so an event and a
 * variable may share one. From BK_EXTENDED_CASES on, the parts hold results rather than names. */
typedef enum bk_namespace {
    BK_NAMES_VALUE, /* constants and variables */
    BK_NAMES_CODE,  /* fns, acts and drawing commands */
    BK_NAMES_TYPE,  /* structs, enums, and kinds of actor and bullet */
    BK_NAMES_EVENT,
    BK_NAMES_STREAM,
    BK_NAMES_BOT,
    BK_NAMES_MESSAGE,
    BK_NAMES_TRACK,
    BK_NAMES_ENDING,
    BK_NAMES_PROPERTY,
    BK_EXTENDED_CASES,
    BK_EXTENDED_BASE,
    BK_SAVED_COPIES,
    BK_CACHE_INSTANCE,
    BK_CACHE_ANGLES,
    BK_CACHE_CHOICE,
    BK_CACHE_CONSTANT,
    BK_CACHE_MEMBERS,
    BK_CACHE_SELECTOR,
    BK_CACHE_SHAPE,
    BK_CACHE_STRING,
    BK_CACHE_WORDS,
    /* A file's own names follow, in a set of parts like the above for each file. */
    BK_NAMESPACE_COUNT
} bk_namespace;

typedef struct bk_map_entry {
    uintptr_t key, scope; /* mostly an interned name, and the kind or table that has it */
    uint32_t names;       /* a bk_namespace, or one of a file's own */
    void *value;
} bk_map_entry;

/* Compiles a call of a built-in function. `variant` tells apart those that share one of these. */
typedef bk_value bk_builtin(bk_coder *f, const bk_node *call, int variant);

/* Anything that has a name. */
typedef struct bk_entity {
    const char *name;
    const bk_node *node;        /* NULL if it is built in */
    bk_kind *owner;             /* NULL at top level */
    struct bk_entity *replaced; /* the base kind's member that this one overrides */
    bool resolving, resolved;   /* its type is being worked out; has been */
    bool cosmetic;              /* it belongs to the looks */
    bool compiled;              /* a function that has at least one instance with code */
    bool used; /* a function that is called; a message that a rule sends; a column that is read */
    /* A variable's or a type's type; the fields of an event or message; a function's parameters. */
    const bk_type *type;
    const bk_type *result;
    bk_kind *kind;    /* that it names */
    uint32_t operand; /* where a variable is stored */
    uint32_t column;  /* the first of a bullet's variable, among those of its kind's variables */
    int32_t variable; /* indexes the program's variables, or -1 */
    bk_id symbol;
    bk_id begin_symbol, cancel_symbol, done_symbol; /* of an extern; a fn has only the last */
    const bk_node *posted;                          /* where a bot sends this message */
    bk_nodes listeners;                             /* an event's `cosmetic on` blocks */
    const struct bk_instance
        *set_by; /* the last that was compiled to give a variable its initial value */
    bk_builtin *builtin;
    int variant;
} bk_entity;

typedef struct bk_entities {
    bk_entity **items;
    uint32_t count;
} bk_entities;

typedef struct bk_instances {
    bk_instance **items;
    uint32_t count;
} bk_instances;

typedef struct bk_named_track {
    bk_entity *entity;
    bk_instances acts; /* all that may run on it */
} bk_named_track;

/* A kind of actor or bullet; also a bot, and the script's own actor. */
struct bk_kind {
    const char *name;
    const bk_node *node;
    bk_position at;
    bk_kind *base;
    bk_nodes members;      /* its own, and those of each `extend` */
    bk_entities variables; /* its own */
    bk_realm realm;
    bool abstract;
    bool spawned, extended; /* some `spawn` names it; some kind has it as its base */
    bool automatic;         /* one is spawned when the fight starts */
    int32_t pos_variable;   /* indexes the program's variables */
    /* Its family is itself and its descendants: the `family` kinds from c->kinds[index] on. */
    uint32_t index, family;
    bk_id symbol;
    bk_type handle;             /* the type of a value that refers to one */
    uint32_t words, look_words; /* an actor's size without its tracks; its cosmetic variables' */
    int32_t priority, capacity;
    bk_named_track *tracks;
    uint32_t track_count;
    bk_instance *init, *draw;
    uint32_t bullets; /* the range of concrete bullet kinds in its family */
    bk_bullet_type bullet;
    /* The rest are for bullets too: see lower/bullets/bullets.h. */
    bk_extras extras;
    bk_type row;             /* the type of a loop's bullet */
    bool is_value, is_fired; /* the script may keep the kind in a variable; has a `fire` of it */
    bool has_target;         /* some code gives one a target */
    const bk_node *homes_at; /* an argument that makes one home, or NULL */
    uint32_t *targets;       /* the operands of the variables that are its targets */
    uint32_t target_count;
    bk_position outgrows_plain; /* the first code that makes it more than plain; else line 0 */
};

/* What an actor of one type runs for a selector: the number of a message, or of a fn that is called
 * through a handle. */
typedef struct bk_method {
    uint32_t type, selector;
    bk_instance *instance;
} bk_method;

/* A set of top-level names. They are kept in the compiler's map, under the table's address. */
typedef struct bk_name_set {
    char unused;
} bk_name_set;

enum { BK_MAX_SCOPE_TABLES = 3 };

/* Where a name that is not a local is looked for: in a kind's members, among the file's own names,
 * then in each table. */
typedef struct bk_name_scope {
    const bk_kind *kind;                            /* NULL outside any kind */
    bool in_library;                                /* the name is written in std/ */
    const bk_name_set *tables[BK_MAX_SCOPE_TABLES]; /* a NULL ends them early */
    uint32_t file;
} bk_name_scope;

struct bk_compiler {
    bk_program *program;
    bk_sources *sources;
    bk_nodes declarations;
    bk_nodes tests;  /* see tests.h */
    bool with_tests; /* they are compiled */
    const bk_query *query;
    bk_map_entry *map;
    uint32_t map_size, map_count;
    bk_entities entities;
    bk_kind **kinds; /* each followed by its descendants */
    uint32_t kind_count, bullet_count;
    bk_kind *script;   /* the kind of the actor that runs a top-level `act main` */
    bk_entity *pos;    /* the variable that every actor has */
    bk_entity unbound; /* an `act`, `fn` or `bullet` argument, in code that is only checked */

    bk_instances instances, winnable;
    bk_instance *defaults, *start, *invariant, *draw;
    bk_instances build_instances; /* those that run while the script is built */
    bk_instruction *build_code;
    bk_method *methods;
    uint32_t build_code_count, method_count;

    /* The image, as it grows. */
    int32_t *constants;
    bk_symbol *symbols;
    /* Their symbols come last, where a stripped image can drop them. Until the code is linked, each
     * goes by its place here. */
    const bk_entity **draw_commands;
    uint32_t draw_command_count;
    bk_word_shape *shapes;
    char *strings;
    uint32_t constant_count, symbol_count, shape_count, string_size;
    bk_image header;
    bk_id streams[BK_STREAM_MAIN + 1];
    uint32_t pushed_words; /* the most that a message or a `start` puts on the stack */

    uint32_t chain, nesting; /* definitions, and statements and expressions, in progress */
    uint32_t instruction_count, work;
    uint32_t open_constants; /* uses so far of constants that an abstract kind leaves open */
    bk_position latest;      /* of the statement or expression last begun */
    struct bk_angle_scaling *angle_scalings; /* for lost_turns.c */
    bk_name_set script_names, library_names, builtin_names;
    bk_name_set host_names; /* the script's that a host or a replay knows, from all its files */
    bool *has_own_names;    /* by file */
    const bk_name_sink *name_sink; /* NULL unless a tool wants the name index */
    bool fns_need_kind;            /* a top-level `fn` uses `self`, `no_repeat` or `cooldown` */
    bool found_kind_values;
    bool notes_origins; /* each bullet keeps the line that fired it */
    bool starts_timers; /* some code does */
    /* By native that a BK_SMALL runtime lacks: its first call; else line 0. */
    bk_position large_calls[BK_NATIVE_COUNT];
    jmp_buf too_large; /* where bk_give_up goes */
};

#define BK_SELF(word) BK_OPERAND(BK_SPACE_SELF, word) /* a word of the running actor */
#define BK_NEW(c, type) ((type *)bk_allocate((c)->sources, sizeof(type)))
#define BK_ADD(c, list) BK_PUSH((c)->sources, (list).items, (list).count)

/* ---- declare.c ---- */

/** Reports a limit past which it is not safe to go on, and ends the compilation. */
_Noreturn void bk_give_up(bk_compiler *c, bk_position at, const char *hint, const char *message);

/* ---- map.c ---- */

/** The map's slot for a key, made empty if it is new. It moves with the next new key. */
void **bk_map_slot(bk_compiler *c, uint32_t names, uintptr_t scope, uintptr_t key);

/** What the map holds for a key, or NULL. */
void *bk_map_get(const bk_compiler *c, uint32_t names, uintptr_t scope, uintptr_t key);

/* ---- names.c ---- */

/** The one copy of a name, so that it can be compared by address. */
const char *bk_intern_name(bk_compiler *c, const char *text);

/** Declares a node's name in a kind or at top level. A clash is reported, and still gives an
 * entity. */
bk_entity *bk_declare(bk_compiler *c, bk_namespace names, bk_kind *owner, const bk_node *node);

/** Makes an entity that has no declaration; the caller fills it in. */
bk_entity *bk_declare_builtin(bk_compiler *c, bk_namespace names, const char *name);

/** A member of a kind or its bases that is not private. */
bk_entity *bk_find_member(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                          const char *name);

/** The member that a node's name means: it may be a private one of the node's own file. */
bk_entity *bk_member_for(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                         const bk_node *node);

/** What code in a file sees, inside `kind` or with NULL at top level. This alone decides which
 * top-level names a file can see, and which hide which. */
bk_name_scope bk_scope_in_file(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                               uint32_t file);

/** What an interned name means in a scope, or NULL. */
bk_entity *bk_lookup_in(const bk_compiler *c, bk_namespace names, const bk_name_scope *scope,
                        const char *name);

/** Looks up a node's name in the scope of the node's own file. */
bk_entity *bk_lookup(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                     const bk_node *node);

/** "file:line". */
const char *bk_file_and_line(bk_compiler *c, bk_position at);

/** Whether an entity, which may be NULL or a built-in, is an act. */
static inline bool bk_is_act(const bk_entity *entity) {
    return entity && entity->node && entity->node->flags & BK_FLAG_ACT;
}

/** Whether a node is written in std/. */
static inline bool bk_is_standard(const bk_compiler *c, const bk_node *node) {
    return c->sources->files[node->at.file].standard;
}

/* ---- name_hints.c ---- */

/** Offers each name that bk_lookup could find; with `members_only`, those of bk_find_member. */
void bk_suggest_names(const bk_compiler *c, bk_suggestion *suggestion, bk_namespace names,
                      const bk_kind *kind, bool members_only);

/** The `use` that would bring in a missing name, as a hint; or NULL. */
const char *bk_library_hint(bk_compiler *c, bk_namespace names, const char *name);

/** Why a name that some other file declares is not seen where `node` is, as a hint; or NULL. */
const char *bk_visibility_hint(bk_compiler *c, const bk_node *node);

/** bk_lookup that reports "there is no WHAT named ...". */
bk_entity *bk_require(bk_compiler *c, bk_namespace names, const bk_kind *kind, const bk_node *node,
                      const char *what);

/* ---- name_index.c: each of these does nothing unless there is a name sink ---- */

/** Records that a node's name, outside any body, means `declaration` (NULL: a built-in). Code in
 * lower/ calls bk_index_use instead, which adds the instance. */
void bk_index_name(const bk_compiler *c, const bk_node *node, const bk_node *declaration,
                   const bk_type *type);

/** The same for an entity, unless that is NULL. */
void bk_index_entity(const bk_compiler *c, const bk_node *node, const bk_entity *entity);

/** Fills in where `use` is from the node, and records it. */
void bk_index_name_in(const bk_compiler *c, const bk_node *node, bk_name_use use);

/** Records each entity's own name. It comes last, when the types are known. */
void bk_index_declarations(const bk_compiler *c);

/** An entity's type if that has been worked out, else NULL. */
const bk_type *bk_known_type(const bk_entity *entity);

/* ---- extensions.c ---- */

/** Finds what each `extend enum` and `extend A extends B` adds to. It is the first pass here. */
void bk_apply_extensions(bk_compiler *c);

/** An ENUM's own cases, then those of its extensions. */
bk_nodes bk_cases_of(const bk_compiler *c, const bk_node *enumeration);

/** The NAME of an ACTOR's base, whether it or an `extend` gives that; or NULL. */
const bk_node *bk_base_of(const bk_compiler *c, const bk_node *actor);

/* ---- types.c, type_words.c ---- */

extern const bk_type bk_type_error, bk_type_void, bk_type_int, bk_type_num, bk_type_angle,
    bk_type_bool, bk_type_text, bk_type_vec2, bk_type_vec3, bk_type_mesh, bk_type_none,
    bk_type_bullets, bk_type_act, bk_type_fn, bk_type_bullet_kind, bk_type_timer;

/** Names the types that the language provides, such as `int`. */
void bk_declare_builtin_types(bk_compiler *c);

/** The type of a value that can be stored: no `act`, `fn`, `bullet` or `timer`. */
const bk_type *bk_resolve_stored_type(bk_compiler *c, bk_kind *scope, const bk_node *node);

/** The same for a global or an actor's variable, which may hold timers. */
const bk_type *bk_resolve_variable_type(bk_compiler *c, bk_kind *scope, const bk_node *node);

/** The type as which a variable is read and written: its own, with an `int` for each timer. */
const bk_type *bk_counted_type(bk_compiler *c, const bk_type *type);

/** A type that std/prelude.boss declares. */
const bk_type *bk_prelude_type(bk_compiler *c, const char *name);

/** The type that a struct's, enum's or kind's name stands for. */
const bk_type *bk_type_named(bk_compiler *c, bk_entity *entity);

/** A list of FIELDs, laid out as a struct. */
const bk_type *bk_resolve_fields(bk_compiler *c, bk_kind *scope, const char *name, bk_nodes fields,
                                 bool parameters);

/** Resolves the parameters and result of a function, event or message. */
void bk_resolve_signature(bk_compiler *c, bk_entity *entity);

/** The ints from `low` to `high`. A saturating one clamps what does not fit, where another faults.
 */
const bk_type *bk_range_type(bk_compiler *c, int32_t low, int32_t high, bool saturating);

/** An array of a known length; the error type, after reporting, if it is too large. */
const bk_type *bk_array_type(bk_compiler *c, const bk_type *element, uint32_t length,
                             bk_position at);

/** An array as long as a constant says, or with an element for each case of an enum. */
const bk_type *bk_sized_array_type(bk_compiler *c, bk_kind *scope, const bk_type *element,
                                   const bk_node *size);

/** Whether values of the two are stored alike. The error type is the same as any. */
bool bk_same_type(const bk_type *a, const bk_type *b);

/** The type that a variable takes from its initial value. */
const bk_type *bk_inferred_type(bk_compiler *c, const bk_type *type, const bk_node *at);

/** The field of an interned name, or NULL. */
const bk_field *bk_find_field(const bk_field *fields, uint32_t count, const char *name);

/** The position of an enum's case, or -1. */
int32_t bk_find_case(const bk_type *type, const char *name);

/** What a variable holds when it is given no value. */
void bk_default_words(bk_compiler *c, const bk_type *type, int32_t *words);

/** Guards a definition against depending on itself; false after reporting. */
bool bk_begin_definition(bk_compiler *c, bool *busy, const bk_node *node);
void bk_end_definition(bk_compiler *c, bool *busy);

/* ---- image_tables.c ---- */

/** Puts in the first entries of the image's tables, which stand for nothing. */
void bk_begin_tables(bk_compiler *c);

/** The offset of a string among the image's strings. */
uint32_t bk_add_string(bk_compiler *c, const char *interned);

/** The offset of these words among the constants. */
uint32_t bk_add_constant(bk_compiler *c, const int32_t *words, uint32_t count);

/** The word that stands for a text at run time. */
int32_t bk_text_ref(bk_compiler *c, const char *interned);

/** A reference to `length` elements; with no element type, to that many plain words. */
int32_t bk_add_table(bk_compiler *c, const bk_type *element, const int32_t *words, uint32_t length);

/** Adds a name that the host can look up. */
bk_id bk_add_symbol(bk_compiler *c, bk_name_kind kind, const char *name, const bk_kind *owner,
                    const bk_type *type, bk_position at);

/** Tells the tools of a variable, and gives its index in the program. */
int32_t bk_add_variable(bk_compiler *c, const char *name, const bk_type *type, uint32_t operand,
                        bk_position at);

/* ---- declare.c, kinds.c, properties.c, define.c ---- */

/** Gives every declaration its name, and orders the kinds. */
void bk_declare_script(bk_compiler *c);
void bk_declare_kinds(bk_compiler *c);

/** Sets `is_value` in each kind of bullet, if that has not been done. */
void bk_find_kinds_used_as_values(bk_compiler *c);

/** Works out each kind's properties, tracks and messages. */
void bk_define_kinds(bk_compiler *c);

/** The last `name: value` that a kind or its bases give, or NULL. */
const bk_node *bk_find_property(bk_compiler *c, const bk_kind *kind, const char *name);

/** Whether the language gives a property of this name to such a kind. */
bool bk_is_builtin_property(const bk_kind *kind, const char *name);

/** The act that a kind starts with, or NULL. */
bk_entity *bk_main_act(bk_compiler *c, const bk_kind *kind);

/** Gives variables their places, and everything that the host can name its symbol. */
void bk_define_names(bk_compiler *c);

/* ---- variables.c ---- */

/** Lists the `pos` that every actor has among the symbols and variables. */
void bk_define_pos(bk_compiler *c);

/** Checks a variable, and gives it its words: among the globals, or in its kind's record or
 * columns. */
void bk_place_variable(bk_compiler *c, bk_entity *variable);

/** Makes a bk_saved_copy of a `saved var` for each kind that has it. */
void bk_add_saved_copies(bk_compiler *c, const bk_entity *member);

/** A variable's type, as written or from its initial value. It is worked out once. */
const bk_type *bk_variable_type(bk_compiler *c, bk_entity *variable);

/** Whether a variable is a bullet's, and is kept in columns. Those of imported BulletML are not. */
bool bk_has_columns(const bk_compiler *c, const bk_entity *variable);

/** Whether it is a `saved var` of an actor. */
static inline bool bk_is_saved_member(const bk_entity *entity) {
    return entity->owner && entity->node->flags & BK_FLAG_SAVED;
}

/** The global that outlasts a saved member of one kind of actor, and is all that the host sees of
 * it; NULL if the kind is abstract. A new actor starts from it, and each assignment updates it. */
bk_entity *bk_saved_copy(const bk_compiler *c, const bk_kind *kind, const bk_entity *member);

/** A word of state that no script names: in each actor of a kind, or with NULL a global. */
uint32_t bk_hidden_variable(bk_compiler *c, bk_kind *kind, bool cosmetic, const char *name,
                            const bk_type *type, bk_position at);

#endif
