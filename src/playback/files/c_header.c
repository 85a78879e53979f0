/* The header that `bosskit build` writes: a script's types, names and accessors as C. */
#include "playback/files/c_export.h"

#include "base/name_table.h"
#include "playback/values/symbols.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const bk_program *program;
    bk_buffer *out;
    const char *name;
    char **identifiers; /* all that have been given out */
    size_t identifier_count, identifier_capacity;
    bk_name_table taken; /* the same, by name */
    bk_name_table types; /* by the bytes of a type's address: the index of its identifier */
} writer;

typedef enum letter_case { AS_WRITTEN, LOWER, UPPER } letter_case;

/* ---- Identifiers ---- */

static void add_identifier(bk_buffer *out, const char *text, letter_case letters) {
    if (*text >= '0' && *text <= '9') bk_buffer_add(out, letters == UPPER ? "BOSS_" : "boss_");
    for (; *text; text++) {
        char c = *text;
        if (letters == UPPER && c >= 'a' && c <= 'z') c = (char)(c - 'a' + 'A');
        if (letters == LOWER && c >= 'A' && c <= 'Z') c = (char)(c - 'A' + 'a');
        bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if ((unsigned char)c >= 0x80)
            bk_buffer_print(out, letters == UPPER ? "X%02X" : "x%02x", (unsigned char)c);
        else
            bk_buffer_add_bytes(out, plain ? &c : "_", 1);
    }
}

bool bk_is_runtime_prefix(const char *name) {
    bk_buffer prefix = {0};
    add_identifier(&prefix, name, LOWER);
    bk_buffer_add(&prefix, "_");
    bool clashes = strncmp(bk_buffer_text(&prefix), "bk_", 3) == 0;
    bk_buffer_free(&prefix);
    return clashes;
}

void bk_add_c_image_name(bk_buffer *out, const char *name) {
    add_identifier(out, name, LOWER);
    bk_buffer_add(out, "_image");
}

static bool is_taken(const bk_name_table *taken, const bk_buffer *identifier) {
    return !identifier->failed && bk_name_table_find(taken, bk_buffer_text(identifier),
                                                     identifier->length) != BK_NO_SUCH_NAME;
}

/* Adds underscores until an identifier is new, and takes it. */
static bool take(bk_name_table *taken, bk_buffer *identifier) {
    while (is_taken(taken, identifier)) bk_buffer_add(identifier, "_");
    return !identifier->failed &&
           bk_name_table_add(taken, bk_buffer_text(identifier), identifier->length, 0);
}

/* A new identifier at file scope. Names that C cannot tell apart get underscores until it can. */
__attribute__((format(printf, 3, 4))) static char *coin(writer *w, letter_case letters,
                                                        const char *format, ...) {
    static char none[] = "";
    char words[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);

    bk_buffer identifier = {0};
    add_identifier(&identifier, w->name, letters);
    bk_buffer_add(&identifier, "_");
    add_identifier(&identifier, words, letters);
    if (take(&w->taken, &identifier) && bk_reserve(&w->identifiers, &w->identifier_capacity,
                                                   w->identifier_count + 1, sizeof(char *)))
        return w->identifiers[w->identifier_count++] = identifier.text;
    bk_buffer_free(&identifier);
    w->out->failed = true;
    return none;
}

/* `words` has a space before and after each. */
static bool is_among(const char *words, const char *name) {
    for (const char *at = words + 1; *name && (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[strlen(name)] == ' ') return true;
    return false;
}

/* C's and C++'s keywords, and macros of common headers. */
static bool is_reserved(const char *name) {
    static const char words[] =
        " _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary _Noreturn _Pragma"
        " _Static_assert _Thread_local typeof_unqual"
        " NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t"
        " char16_t char32_t class co_await co_return co_yield compl complex concept const"
        " const_cast consteval constexpr constinit continue decltype default delete do double"
        " dynamic_cast else enum errno explicit export extern false far float for friend goto if"
        " inline int int32_t linux long mutable namespace near new noexcept not not_eq nullptr"
        " operator or or_eq private protected public register reinterpret_cast requires restrict"
        " return short signed sizeof static static_assert static_cast stderr stdin stdout struct"
        " switch template this thread_local throw true try typedef typeid typename typeof union"
        " unix unsigned using virtual void volatile wchar_t while xor xor_eq bk_actor ";
    return is_among(words, name) || strncmp(name, "__", 2) == 0;
}

/* Whether a name may be a macro, depending on what the game has included. One that takes arguments
 * does no harm to a member, so the common ones of those are let through. */
static bool may_be_macro(const char *name) {
    static const char others[] = " cdecl environ h_addr h_errno i386 imaginary interface "
                                 "math_errhandling noreturn pascal s6_addr small sun ";
    if (is_among(" ABS CLAMP MAX MIN RGB SIGN ", name)) return false;
    return (*name >= 'A' && *name <= 'Z') || *name == '_' || is_among(others, name) ||
           strncmp(name, "st_", 3) == 0 || strncmp(name, "sa_", 3) == 0 ||
           strncmp(name, "si_", 3) == 0;
}

/* ---- Types ---- */

static bool is_record(const bk_type *type) {
    return type->kind == BK_TYPE_STRUCT || type->kind == BK_TYPE_VECTOR ||
           type->kind == BK_TYPE_ARRAY || (type->kind == BK_TYPE_ENUM && type->words > 1);
}

static const char *find_type(const writer *w, const bk_type *type) {
    uintptr_t key = (uintptr_t)type;
    uint32_t index = bk_name_table_find(&w->types, (const char *)&key, sizeof key);
    return index == BK_NO_SUCH_NAME ? NULL : w->identifiers[index];
}

static const char *c_type(const writer *w, const bk_type *type) {
    const char *name = is_record(type) ? find_type(w, type) : NULL;
    return name ? name : type->kind == BK_TYPE_ACTOR ? "bk_actor" : "int32_t";
}

static void add_member(writer *w, const char *name, const bk_type *type, bool beside_fields) {
    const bk_type *element = type;
    while (element->kind == BK_TYPE_ARRAY) element = element->element;
    bk_buffer_print(w->out, "%s%s ", beside_fields ? "        " : "    ", c_type(w, element));
    bk_buffer_add(w->out, name);
    for (const bk_type *array = type; array != element; array = array->element)
        bk_buffer_print(w->out, "[%u]", array->length);
    bk_buffer_add(w->out, ";");
    if (element->kind == BK_TYPE_NUM || element->kind == BK_TYPE_ANGLE ||
        element->kind == BK_TYPE_TEXT)
        bk_buffer_print(w->out, " /* %s */", element->name);
    bk_buffer_add(w->out, "\n");
}

/* A field keeps its name if C allows. Otherwise it gets underscores until it is like no other. */
static void add_fields(writer *w, const bk_field *fields, uint32_t count, bool beside_fields) {
    bk_name_table taken = {0};
    bk_buffer name = {0};
    for (uint32_t i = 0; i < count; i++) {
        bk_buffer_clear(&name);
        bk_buffer_add(&name, fields[i].name);
        w->out->failed |= !take(&taken, &name);
    }
    for (uint32_t i = 0; i < count && !w->out->failed; i++) {
        if (fields[i].type->words == 0) continue;
        bk_buffer_clear(&name);
        add_identifier(&name, fields[i].name, AS_WRITTEN);
        bool changed = strcmp(bk_buffer_text(&name), fields[i].name) != 0;
        if (changed || is_reserved(fields[i].name)) w->out->failed |= !take(&taken, &name);
        bool unsure = may_be_macro(bk_buffer_text(&name));
        if (unsure) bk_buffer_print(w->out, "#ifndef %s\n", bk_buffer_text(&name));
        add_member(w, bk_buffer_text(&name), fields[i].type, beside_fields);
        if (!unsure) continue;
        w->out->failed |= !take(&taken, &name);
        bk_buffer_add(w->out, "#else\n");
        add_member(w, bk_buffer_text(&name), fields[i].type, beside_fields);
        bk_buffer_add(w->out, "#endif\n");
    }
    bk_buffer_free(&name);
    bk_name_table_free(&taken);
}

static void add_case_members(writer *w, const bk_case *option) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < option->field_count; i++) words += option->fields[i].type->words;
    if (words == 0) return;
    bk_buffer_add(w->out, "    struct {\n");
    add_fields(w, option->fields, option->field_count, true);
    bk_buffer_add(w->out, "    } as_");
    add_identifier(w->out, option->name, AS_WRITTEN);
    bk_buffer_add(w->out, ";\n");
}

static void declare(writer *w, const bk_type *type, const char *name);

static void declare_part(writer *w, const bk_type *type) {
    while (type->kind == BK_TYPE_ARRAY) type = type->element;
    declare(w, type, type->name);
}

static void declare_parts(writer *w, const bk_type *type) {
    if (type->kind == BK_TYPE_ARRAY) declare_part(w, type);
    for (uint32_t i = 0; i < type->field_count; i++) declare_part(w, type->fields[i].type);
    for (uint32_t i = 0; i < type->case_count; i++)
        for (uint32_t j = 0; j < type->cases[i].field_count; j++)
            declare_part(w, type->cases[i].fields[j].type);
}

/* Every member is a 32-bit word, so a struct has the layout of the value's words. */
static void declare(writer *w, const bk_type *type, const char *name) {
    if (type->words == 0 || find_type(w, type) || !(is_record(type) || type->kind == BK_TYPE_ENUM))
        return;
    declare_parts(w, type);
    char *identifier = coin(w, LOWER, "%s", name);
    uintptr_t key = (uintptr_t)type;
    if (w->out->failed || !bk_name_table_add(&w->types, (const char *)&key, sizeof key,
                                             (uint32_t)w->identifier_count - 1)) {
        w->out->failed = true;
        return;
    }
    for (uint32_t i = 0; i < type->case_count; i++)
        bk_buffer_print(w->out, "%s    %s%s", i == 0 ? "enum {\n" : ",\n",
                        coin(w, UPPER, "%s_%s", name, type->cases[i].name),
                        i + 1 == type->case_count ? "\n};\n" : "");
    if (!is_record(type)) return;

    bk_buffer_print(w->out, "typedef struct %s {\n", identifier);
    if (type->kind == BK_TYPE_ARRAY) add_member(w, "at", type, false);
    if (type->kind == BK_TYPE_ENUM) bk_buffer_add(w->out, "    int32_t which;\n");
    for (uint32_t i = 0; i < type->case_count; i++) add_case_members(w, &type->cases[i]);
    add_fields(w, type->fields, type->field_count, false);
    bk_buffer_print(w->out, "} %s;\n", identifier);
}

/* ---- Names ---- */

/* NULL for a name that is of no use to a host. */
static const char *role_of(const bk_symbol *symbol) {
    switch (symbol->kind) {
    case BK_VARIABLE:
        return symbol->flags & BK_IS_INPUT   ? "input"
               : symbol->flags & BK_IS_PARAM ? "param"
                                             : "var";
    case BK_MESSAGE: return symbol->flags & BK_IS_INPUT ? "message" : NULL;
    case BK_EVENT: return "event";
    case BK_ACTOR_KIND: return "actor";
    case BK_BULLET_KIND: return "bullet";
    case BK_EXTERN_FN: return "extern";
    case BK_ENDING: return "ending";
    case BK_BOT: return "bot";
    default: return NULL;
    }
}

static void add_accessors(writer *w, bk_id id, const char *name, const char *constant) {
    const bk_symbol *symbol = bk_symbol_at(w->program, id);
    const char *type = c_type(w, bk_symbol_type(w->program, id));
    bool global = BK_SPACE_OF(symbol->value) == BK_SPACE_GLOBAL ||
                  BK_SPACE_OF(symbol->value) == BK_SPACE_LOOK_GLOBAL;
    const char *parameter = global ? "" : ", bk_actor actor";
    const char *actor = global ? "BK_NO_ACTOR" : "actor";
    bk_buffer_print(w->out,
                    "static inline bk_status %s(const bk_fight *fight%s, %s *value) {\n"
                    "    return bk_get(fight, %s, %s, (int32_t *)value, %u);\n}\n",
                    coin(w, LOWER, "get_%s", name), parameter, type, actor, constant,
                    symbol->words);
    if (!(symbol->flags & (BK_IS_INPUT | BK_IS_PARAM | BK_IS_SAVED))) return;
    bk_buffer_print(w->out,
                    "static inline bk_status %s(bk_fight *fight%s, %s value) {\n"
                    "    return bk_set(fight, %s, %s, (const int32_t *)&value, %u);\n}\n",
                    coin(w, LOWER, "set_%s", name), parameter, type, actor, constant,
                    symbol->words);
}

static void add_poster(writer *w, const char *name, const char *constant, const bk_type *fields) {
    bk_buffer_print(w->out, "static inline bk_status %s(bk_fight *fight, bk_actor actor",
                    coin(w, LOWER, "post_%s", name));
    if (fields) bk_buffer_print(w->out, ", %s fields", c_type(w, fields));
    bk_buffer_print(w->out, ") {\n    return bk_post(fight, actor, %s, %s, %u);\n}\n", constant,
                    fields ? "(const int32_t *)&fields" : "NULL", fields ? fields->words : 0);
}

static void add_reader(writer *w, const char *name, const char *constant, const bk_type *fields) {
    const char *type = c_type(w, fields);
    bk_buffer_print(w->out,
                    "static inline const %s *%s(const bk_event *event) {\n"
                    "    return event->id == %s ? (const %s *)event->values : NULL;\n}\n",
                    type, coin(w, LOWER, "as_%s", name), constant, type);
}

static void add_symbol(writer *w, bk_id id, const char *role, const char *name) {
    const bk_symbol *symbol = bk_symbol_at(w->program, id);
    const bk_type *type = bk_symbol_type(w->program, id);
    if (type && type->words == 0) type = NULL;
    const char *constant = coin(w, UPPER, "%s_%s", role, name);
    bk_buffer_print(w->out, "\n#define %s %uU\n", constant, id);
    if (type) {
        char own_name[300];
        snprintf(own_name, sizeof own_name, "%s_%s", name, role);
        bool anonymous =
            symbol->kind == BK_EVENT || symbol->kind == BK_MESSAGE || type->kind == BK_TYPE_ARRAY;
        declare(w, type, anonymous ? own_name : type->name);
    }
    if (symbol->kind == BK_VARIABLE && type) add_accessors(w, id, name, constant);
    if (symbol->kind == BK_MESSAGE) add_poster(w, name, constant, type);
    if (symbol->kind == BK_EVENT && type) add_reader(w, name, constant, type);
}

/* `name` is that of the extern act, and `done` its message. */
static void add_call_ender(writer *w, bk_id done, const char *name) {
    const bk_type *fields = bk_symbol_type(w->program, done);
    const bk_type *result = fields && fields->words ? fields->fields[0].type : NULL;
    if (result && result->kind == BK_TYPE_ARRAY) result = fields;
    bk_buffer_print(w->out,
                    "\n/* Ends one call, whose identity bk_event_call gave. */\n"
                    "static inline bk_status %s(bk_fight *fight, bk_actor actor, bk_call_id call",
                    coin(w, LOWER, "end_%s", name));
    if (result) bk_buffer_print(w->out, ", %s result", c_type(w, result));
    bk_buffer_print(w->out, ") {\n    return bk_end_call(fight, actor, %uU, call, %s, %u);\n}\n",
                    done, result ? "(const int32_t *)&result" : "NULL", result ? result->words : 0);
}

static void add_symbols(writer *w) {
    bk_buffer name = {0};
    for (bk_id id = 1; id < bk_symbol_count(w->program); id++) {
        const char *role = role_of(bk_symbol_at(w->program, id));
        bk_buffer_clear(&name);
        bk_add_full_name(&name, w->program, id);
        if (role) add_symbol(w, id, role, bk_buffer_text(&name));
    }
    /* These come last, so that they cannot take an identifier from any of the above. */
    for (bk_id id = 1; id < bk_symbol_count(w->program); id++) {
        if (!bk_ends_call(bk_symbol_at(w->program, BK_NO_ID), id)) continue;
        bk_buffer_clear(&name);
        bk_add_full_name(&name, w->program, id - 2);
        add_call_ender(w, id, bk_buffer_text(&name));
    }
    w->out->failed |= name.failed;
    bk_buffer_free(&name);
}

static void free_writer(writer *w) {
    for (size_t i = 0; i < w->identifier_count; i++) free(w->identifiers[i]);
    free(w->identifiers);
    bk_name_table_free(&w->taken);
    bk_name_table_free(&w->types);
}

void bk_add_c_header(bk_buffer *header, const bk_program *program, const char *name, bool native) {
    writer w = {.program = program, .out = header, .name = name};
    const char *guard = coin(&w, UPPER, "boss_h");
    bk_buffer_print(header, BK_GENERATED_MARK "#ifndef %s\n#define %s\n\n", guard, guard);
    bk_buffer_add(header,
                  "#ifndef BOSSKIT_BOSSKIT_H /* with the drop-in bosskit.h, include that first */\n"
                  "#include <bosskit/bosskit.h>\n#endif\n\n"
                  "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    const char *array = coin(&w, LOWER, "image");
    if (native)
        bk_add_native_declaration(header, array);
    else
        bk_buffer_print(header, "extern const uint32_t %s[%u];\n\n", array, program->image->words);
    bk_buffer_print(header, "/* The bytes that a world needs at worst. */\n#define %s %zuU\n",
                    coin(&w, UPPER, "memory_size"), bk_world_size(program, false));
    bk_buffer_print(header, "#define %s %zuU\n", coin(&w, UPPER, "memory_size_with_looks"),
                    bk_world_size(program, true));
    add_symbols(&w);
    bk_buffer_add(header, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    free_writer(&w);
}
