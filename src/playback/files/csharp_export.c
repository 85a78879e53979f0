#include "playback/files/csharp_export.h"

#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

#include <stdlib.h>
#include <string.h>

/* A script may have a type called Name or System, so the package's and .NET's are spelt in full. */
#define OURS "global::Bosskit."

/* The identifiers that one class, struct or enum has given out. */
typedef struct scope {
    char **names;
    size_t count, capacity;
} scope;

typedef struct declared_type {
    const bk_type *type;
    const char *name;
} declared_type;

typedef struct writer {
    const bk_program *program;
    bk_buffer members, setup, types;
    scope class_scope;
    declared_type *declared;
    size_t declared_count, declared_capacity;
    bool failed;
} writer;

/* ---- Identifiers ---- */

/* In PascalCase, which no keyword of C# is. */
static void add_identifier(bk_buffer *out, const char *text, size_t length) {
    size_t start = out->length;
    bool begins_word = true;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        bool is_digit = c >= '0' && c <= '9', is_lower = c >= 'a' && c <= 'z';
        bool is_kept = is_digit || is_lower || (c >= 'A' && c <= 'Z');
        if (is_digit && out->length == start) bk_buffer_add(out, "_");
        if (is_lower && begins_word) c = (char)(c - 'a' + 'A');
        if (is_kept) bk_buffer_add_bytes(out, &c, 1);
        if ((unsigned char)c >= 0x80) bk_buffer_print(out, "X%02X", (unsigned char)c);
        begins_word = !is_kept;
    }
    if (out->length == start) bk_buffer_add(out, "_");
}

static bool is_taken(const scope *in, const char *identifier) {
    static const char *const of_every_object[] = {
        "Equals",          "Finalize", "GetHashCode",    "GetType",
        "MemberwiseClone", "ToString", "ReferenceEquals"};
    for (size_t i = 0; i < sizeof of_every_object / sizeof *of_every_object; i++)
        if (strcmp(of_every_object[i], identifier) == 0) return true;
    for (size_t i = 0; i < in->count; i++)
        if (strcmp(in->names[i], identifier) == 0) return true;
    return false;
}

/* A new identifier. Names that C# cannot tell apart get underscores until it can. */
static const char *coin(writer *w, scope *in, const char *prefix, const char *name,
                        const char *suffix) {
    bk_buffer identifier = {0};
    bk_buffer_add(&identifier, prefix);
    if (*name) add_identifier(&identifier, name, strlen(name));
    bk_buffer_add(&identifier, suffix);
    while (!identifier.failed && is_taken(in, identifier.text)) bk_buffer_add(&identifier, "_");
    if (!identifier.failed && bk_reserve(&in->names, &in->capacity, in->count + 1, sizeof(char *)))
        return in->names[in->count++] = identifier.text;
    bk_buffer_free(&identifier);
    w->failed = true;
    return "";
}

/* A member may not have the name of the type that holds it. */
static scope open_scope(writer *w, const char *type_name) {
    scope inner = {0};
    coin(w, &inner, type_name, "", "");
    return inner;
}

static void close_scope(scope *in) {
    for (size_t i = 0; i < in->count; i++) free(in->names[i]);
    free(in->names);
}

/* ---- Types ---- */

static const char *type_for(writer *w, const bk_type *type, const char *name, const char *suffix);

static const char *part_type(writer *w, const bk_type *type) {
    return type_for(w, type, type->name, "");
}

/* Every member takes whole words, so a struct has the layout of the value's words. */
static void add_fields(writer *w, bk_buffer *text, scope *in, const bk_field *fields,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (fields[i].type->words > 0)
            bk_buffer_print(text, "        public %s %s;\n", part_type(w, fields[i].type),
                            coin(w, in, "", fields[i].name, ""));
}

static void finish_type(writer *w, bk_buffer *text, scope *inner) {
    bk_buffer_print(&w->types, "\n%s    }\n", bk_buffer_text(text));
    w->failed |= text->failed;
    bk_buffer_free(text);
    close_scope(inner);
}

static void declare_struct(writer *w, const char *name, const bk_field *fields, uint32_t count) {
    bk_buffer text = {0};
    scope inner = open_scope(w, name);
    bk_buffer_print(&text, "    public struct %s\n    {\n", name);
    add_fields(w, &text, &inner, fields, count);
    finish_type(w, &text, &inner);
}

static void declare_cases(writer *w, const char *name, const bk_type *type) {
    bk_buffer text = {0};
    scope inner = {0};
    bk_buffer_print(&text, "    public enum %s\n    {\n", name);
    for (uint32_t i = 0; i < type->case_count; i++)
        bk_buffer_print(&text, "        %s,\n", coin(w, &inner, "", type->cases[i].name, ""));
    finish_type(w, &text, &inner);
}

static bool has_words(const bk_case *option) {
    for (uint32_t i = 0; i < option->field_count; i++)
        if (option->fields[i].type->words > 0) return true;
    return false;
}

static void declare_enum_with_fields(writer *w, const char *name, const bk_type *type) {
    bk_buffer text = {0};
    scope inner = open_scope(w, name);
    const char *cases = coin(w, &w->class_scope, name, "", "Case");
    declare_cases(w, cases, type);
    bk_buffer_print(&text, "    public struct %s\n    {\n        public %s %s;\n", name, cases,
                    coin(w, &inner, "Which", "", ""));
    for (const bk_case *option = type->cases; option < type->cases + type->case_count; option++) {
        if (!has_words(option)) continue;
        const char *fields = coin(w, &w->class_scope, name, option->name, "");
        declare_struct(w, fields, option->fields, option->field_count);
        bk_buffer_print(&text, "        public %s %s;\n", fields,
                        coin(w, &inner, "As", option->name, ""));
    }
    finish_type(w, &text, &inner);
}

/* The other elements lie after the first, in room that Size reserves. */
static void declare_array(writer *w, const char *name, const bk_type *type) {
    const char *element = part_type(w, type->element);
    bk_buffer_print(
        &w->types,
        "\n    [Interop.StructLayout(Interop.LayoutKind.Sequential, Size = %u)]\n"
        "    public struct %s\n    {\n"
        "        public const int Length = %u;\n"
        "        private %s first;\n"
        "        public %s this[int index]\n        {\n"
        "            get => Interop.MemoryMarshal.CreateSpan(ref first, Length)[index];\n"
        "            set => Interop.MemoryMarshal.CreateSpan(ref first, Length)[index] = "
        "value;\n        }\n    }\n",
        type->words * 4, name, type->length, element, element);
}

static const char *built_in_type(const bk_type *type) {
    if (!type || type->words == 0) return OURS "NoFields";
    switch (type->kind) {
    case BK_TYPE_NUM: return OURS "Num";
    case BK_TYPE_ANGLE: return OURS "Angle";
    case BK_TYPE_BOOL: return OURS "Bool";
    case BK_TYPE_TEXT: return OURS "Text";
    case BK_TYPE_ACTOR: return OURS "Actor";
    case BK_TYPE_VECTOR: return type->words == 2 ? OURS "Vec2" : OURS "Vec3";
    case BK_TYPE_STRUCT:
    case BK_TYPE_ENUM:
    case BK_TYPE_ARRAY: return NULL;
    default: return "int";
    }
}

/* The C# for a type. If it has to be declared, that is as `name` and `suffix`. */
static const char *type_for(writer *w, const bk_type *type, const char *name, const char *suffix) {
    if (built_in_type(type)) return built_in_type(type);
    for (size_t i = 0; i < w->declared_count; i++)
        if (w->declared[i].type == type) return w->declared[i].name;
    const char *own =
        coin(w, &w->class_scope, "", name, type->kind == BK_TYPE_ARRAY ? "Array" : suffix);
    if (bk_reserve(&w->declared, &w->declared_capacity, w->declared_count + 1, sizeof *w->declared))
        w->declared[w->declared_count++] = (declared_type){type, own};
    else
        w->failed = true;
    if (type->kind == BK_TYPE_STRUCT) declare_struct(w, own, type->fields, type->field_count);
    if (type->kind == BK_TYPE_ARRAY) declare_array(w, own, type);
    if (type->kind == BK_TYPE_ENUM)
        (type->words == 1 ? declare_cases : declare_enum_with_fields)(w, own, type);
    return own;
}

/* ---- Members ---- */

static void add_act_class(writer *w, bk_buffer *class, bk_id id, const char *name) {
    const bk_type *done = bk_symbol_type(w->program, id + 2);
    bk_buffer_print(class, OURS "ExternAct<%s",
                    type_for(w, bk_symbol_type(w->program, id), name, "Arguments"));
    if (done && done->words) bk_buffer_print(class, ", %s", part_type(w, done->fields[0].type));
    bk_buffer_add(class, ">");
}

/* Adds the class of a member that has a type of its own. */
static void add_typed_class(writer *w, bk_buffer *class, bk_id id, const char *name) {
    const bk_symbol *symbol = bk_symbol_at(w->program, id);
    const bk_type *type = bk_symbol_type(w->program, id);
    if (symbol->kind == BK_VARIABLE)
        bk_buffer_print(class, OURS "%s<%s>",
                        symbol->flags & (BK_IS_INPUT | BK_IS_PARAM | BK_IS_SAVED) ? "Input"
                                                                                  : "Variable",
                        type_for(w, type, type->kind == BK_TYPE_ARRAY ? name : type->name, ""));
    else if (symbol->kind == BK_MESSAGE && symbol->words == 0)
        bk_buffer_add(class, OURS "Message");
    else if (symbol->kind == BK_MESSAGE)
        bk_buffer_print(class, OURS "Message<%s>", type_for(w, type, name, "Message"));
    else if (symbol->value == BK_EVENT_PLAIN)
        bk_buffer_print(class, OURS "EventName<%s>", type_for(w, type, name, "Event"));
    else
        add_act_class(w, class, id, name);
}

typedef struct member_sort {
    const char *suffix; /* NULL for a name that is of no use to a game */
    const char *kind;   /* its NameKind, if it is a plain Name */
} member_sort;

static member_sort sort_of(const bk_program *program, bk_id id) {
    const bk_symbol *symbol = bk_symbol_at(program, id);
    bool ends_call = bk_ends_call(bk_symbol_at(program, BK_NO_ID), id);
    switch (symbol->kind) {
    case BK_VARIABLE: return (member_sort){bk_symbol_type(program, id) ? "" : NULL, NULL};
    case BK_MESSAGE:
        return (member_sort){symbol->flags & BK_IS_INPUT && !ends_call ? "" : NULL, NULL};
    case BK_EVENT: return (member_sort){symbol->value != BK_EVENT_CANCELS_CALL ? "" : NULL, NULL};
    case BK_ACTOR_KIND: return (member_sort){"Actor", "ActorKind"};
    case BK_BULLET_KIND: return (member_sort){"Bullet", "BulletKind"};
    case BK_EXTERN_FN: return (member_sort){"", "ExternFn"};
    case BK_BOT: return (member_sort){"Bot", "Bot"};
    default: return (member_sort){NULL, NULL};
    }
}

static void add_member(writer *w, bk_id id, const char *identifier) {
    member_sort sort = sort_of(w->program, id);
    bk_buffer name = {0}, class = {0};
    bk_add_full_name(&name, w->program, id);
    if (sort.kind)
        bk_buffer_add(&class, OURS "Name");
    else
        add_typed_class(w, &class, id, bk_buffer_text(&name));
    bk_buffer_print(&w->members, "    public readonly %s %s;\n", bk_buffer_text(&class),
                    identifier);
    bk_buffer_print(&w->setup, "        %s = new %s(fight, ", identifier, bk_buffer_text(&class));
    if (sort.kind) bk_buffer_print(&w->setup, OURS "NameKind.%s, ", sort.kind);
    bk_add_json_string(&w->setup, bk_buffer_text(&name));
    bk_buffer_print(&w->setup, ", %u);\n", id);
    w->failed |= name.failed || class.failed;
    bk_buffer_free(&name);
    bk_buffer_free(&class);
}

/* Members are named before any type, since they are what a game's code mostly says. */
static void add_members(writer *w) {
    size_t next = w->class_scope.count;
    bk_buffer name = {0};
    for (bk_id id = 1; id < bk_symbol_count(w->program); id++) {
        const char *suffix = sort_of(w->program, id).suffix;
        bk_buffer_clear(&name);
        bk_add_full_name(&name, w->program, id);
        if (suffix) coin(w, &w->class_scope, "", name.length ? name.text : "_", suffix);
    }
    w->failed |= name.failed;
    bk_buffer_free(&name);
    for (bk_id id = 1; !w->failed && id < bk_symbol_count(w->program); id++)
        if (sort_of(w->program, id).suffix) add_member(w, id, w->class_scope.names[next++]);
}

static void add_image(bk_buffer *source, const bk_program *program) {
    const uint32_t *words = (const uint32_t *)program->image;
    bk_buffer_add(
        source, "\n    /// <summary>The script as it was built. It needs the same release of the "
                "package.</summary>\n"
                "    public static " OURS "Script LoadImage() => " OURS "Script.FromImage(\n"
                "        Interop.MemoryMarshal.AsBytes<uint>(new global::System.ReadOnlySpan<uint>("
                "new uint[] {");
    for (uint32_t i = 0; i < program->image->words; i++)
        bk_buffer_print(source, "%s0x%X,", i % 10 == 0 ? "\n        " : " ", words[i]);
    bk_buffer_add(source, "\n    })));\n");
}

static void add_namespace(bk_buffer *source, const char *name, const char *end) {
    bk_buffer_add(source, "namespace ");
    for (const char *part = name; part <= end; part += strcspn(part, ".") + 1) {
        if (part > name) bk_buffer_add(source, ".");
        add_identifier(source, part, strcspn(part, "."));
    }
    bk_buffer_add(source, " {\n\n");
}

void bk_add_csharp_class(bk_buffer *source, const bk_program *program, const char *name) {
    writer w = {.program = program};
    const char *dot = strrchr(name, '.'), *own = dot ? dot + 1 : name;
    static const char *const fixed[] = {"Fight", "LoadImage", "Interop"};
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++)
        coin(&w, &w.class_scope, fixed[i], "", "");
    const char *class = coin(&w, &w.class_scope, "", *own ? own : "Boss", "");
    add_members(&w);

    bk_buffer_add(
        source,
        "// <auto-generated>\n// Written by `bosskit build`. Edit the script, not this file.\n"
        "// </auto-generated>\n#pragma warning disable CS1591\n"
        "using Interop = global::System.Runtime.InteropServices;\n\n");
    if (dot) add_namespace(source, name, dot);
    bk_buffer_print(source,
                    "public sealed class %s\n{\n    public readonly " OURS "Fight Fight;\n%s\n"
                    "    public %s(" OURS
                    "Fight fight)\n    {\n        Fight = fight;\n%s    }\n%s",
                    class, bk_buffer_text(&w.members), class, bk_buffer_text(&w.setup),
                    bk_buffer_text(&w.types));
    add_image(source, program);
    bk_buffer_add(source, dot ? "}\n\n}\n" : "}\n");
    source->failed |= w.failed || w.members.failed || w.setup.failed || w.types.failed;
    bk_buffer_free(&w.members);
    bk_buffer_free(&w.setup);
    bk_buffer_free(&w.types);
    close_scope(&w.class_scope);
    free(w.declared);
}
