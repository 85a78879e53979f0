/* BossProgram: a compiled script, with its messages, names and types. */
#include "values.h"

#include <stdlib.h>

static bk_script *script_of(void *self) {
    return ((boss_program *)self)->script;
}

static void read_file(void *context, bk_script *script, const char *path) {
    variant name = gd_string(path), contents = gd_call(context, "call", &name, 1);
    if (gd_type(&contents) == GD_TYPE(PACKED_BYTE_ARRAY)) {
        size_t size;
        const void *bytes = gd_bytes(&contents, &size);
        bk_script_add_file(script, path, bytes, size);
    }
    gd_free(name);
    gd_free(contents);
}

/* compile(path, reader): the Callable gives the bytes of a path, or null. */
static variant compile(void *self, const argument *arguments) {
    boss_program *program = self;
    bk_script *script = bk_script_new(arguments[0].text);
    bk_script_set_reader(script, read_file, (void *)arguments[1].value);
    bool compiled = bk_script_compile(script);
    bk_script_set_reader(script, NULL, NULL);
    bk_script_free(program->script);
    program->script = script;
    return gd_bool(compiled);
}

static variant files(void *self, const argument *arguments) {
    (void)arguments;
    variant paths = gd_new(GD_TYPE(PACKED_STRING_ARRAY));
    const char *path;
    for (uint32_t i = 0; (path = bk_script_file(script_of(self), i)); i++)
        gd_append(&paths, gd_string(path));
    return paths;
}

static variant rate(void *self, const argument *arguments) {
    (void)arguments;
    return gd_int(bk_script_rate(script_of(self)));
}

static variant diagnostics(void *self, const argument *arguments) {
    (void)arguments;
    variant all = gd_new(GD_TYPE(ARRAY));
    bk_script_diagnostic found;
    for (uint32_t i = 0; bk_script_get_diagnostic(script_of(self), i, &found); i++) {
        variant one = gd_new(GD_TYPE(DICTIONARY));
        gd_put(&one, "is_error", gd_bool(found.is_error));
        gd_put(&one, "code", gd_string(found.code));
        gd_put(&one, "file", gd_string(found.file));
        gd_put(&one, "line", gd_int(found.line));
        gd_put(&one, "column", gd_int(found.column));
        gd_put(&one, "message", gd_string(found.message));
        gd_put(&one, "hint", gd_string(found.hint));
        gd_append(&all, one);
    }
    return all;
}

static variant describe_type(const char *name, const bk_value_type *type) {
    variant about = gd_new(GD_TYPE(DICTIONARY)), cases = gd_new(GD_TYPE(PACKED_STRING_ARRAY));
    bk_type_info info = {.name = ""};
    bk_describe_type(type, &info);
    for (uint32_t i = 0; bk_case_name(type, i); i++)
        gd_append(&cases, gd_string(bk_case_name(type, i)));
    gd_put(&about, "name", gd_string(name));
    gd_put(&about, "type", gd_int(variant_type_of(type)));
    gd_put(&about, "type_name", gd_string(info.name));
    gd_put(&about, "low", gd_int(info.low));
    gd_put(&about, "high", gd_int(info.high));
    gd_put(&about, "cases", cases);
    return about;
}

static const char *role_of(const bk_script_name *name) {
    switch (name->kind) {
    case BK_VARIABLE:
        return name->flags & BK_IS_PARAM && !name->owner ? "param"
               : name->flags & BK_IS_INPUT               ? "input"
                                                         : "variable";
    case BK_MESSAGE:
        return name->flags & BK_IS_INPUT && name->role == BK_ROLE_PLAIN ? "message" : "other";
    case BK_EVENT:
        return name->role == BK_ROLE_BEGINS_CALL    ? "act"
               : name->role == BK_ROLE_CANCELS_CALL ? "cancel"
                                                    : "event";
    case BK_EXTERN_FN: return "question";
    default: return "other";
    }
}

/* An Array by id: each is a type's description, with `role`, `owner` and `fields`. */
static variant names(void *self, const argument *arguments) {
    (void)arguments;
    variant all = gd_new(GD_TYPE(ARRAY));
    bk_script_name name = {.name = ""};
    for (bk_id id = 0; id == 0 || bk_script_describe(script_of(self), id, &name); id++) {
        variant one = describe_type(name.name, name.type), fields = gd_new(GD_TYPE(ARRAY));
        bk_script_name owner = {.name = ""};
        bk_script_describe(script_of(self), name.owner, &owner);
        bk_type_part part;
        const bk_value_type *takes =
            name.kind == BK_EVENT || name.kind == BK_MESSAGE ? name.type : name.arguments;
        for (uint32_t i = 0; bk_describe_part(takes, i, &part); i++)
            gd_append(&fields, describe_type(part.name, part.type));
        gd_put(&one, "role", gd_string(role_of(&name)));
        gd_put(&one, "owner", gd_string(owner.name));
        gd_put(&one, "fields", fields);
        gd_append(&all, one);
    }
    return all;
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

/* check(bot, replay, states) */
static variant check(void *self, const argument *arguments) {
    int64_t states = arguments[2].whole;
    bk_findings *findings = bk_script_check(
        script_of(self), unless_empty(arguments[0].text), unless_empty(arguments[1].text),
        states < 0 ? 0 : (uint32_t)(states < UINT32_MAX ? states : UINT32_MAX));
    variant result = gd_new(GD_TYPE(DICTIONARY));
    gd_put(&result, "verdict", gd_string(bk_findings_verdict(findings)));
    gd_put(&result, "report", gd_string(bk_findings_report(findings)));
    gd_put(&result, "replay", gd_string(bk_findings_replay(findings)));
    bk_findings_free(findings);
    return result;
}

/* print_at(is_error, message, file, line) */
static variant print(void *self, const argument *arguments) {
    (void)self;
    print_at(arguments[0].whole, arguments[1].text, arguments[2].text, (int32_t)arguments[3].whole);
    return gd_null();
}

static void clear(void *self) {
    bk_script_free(script_of(self));
}

static const method methods[] = {{"compile", "s*", compile},  {"files", "", files},
                                 {"rate", "", rate},          {"diagnostics", "", diagnostics},
                                 {"names", "", names},        {"check", "ssi", check},
                                 {"print_at", "bssi", print}, {0}};

const native_class program_class = {"BossProgram", sizeof(boss_program), clear, {methods}};
