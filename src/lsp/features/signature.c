/* The call that the cursor is in. It is found from the tokens, as it may not be closed yet. */
#include "lsp/features/describe.h"
#include "lsp/server.h"

#include <string.h>

/* ---- The parameters ---- */

static void add_parameter(bk_enclosing_call *call, const char *name, size_t name_length,
                          const char *label, size_t length) {
    json_t *parameter = json_pack("{ss%}", "label", label, length);
    if (name_length) json_object_set_new(parameter, "name", json_stringn(name, name_length));
    json_array_append_new(call->parameters, parameter);
}

static void add_declared(bk_enclosing_call *call, const bk_analysis *analysis, const bk_node *node,
                         const bk_type *type) {
    const char *text = analysis->program->sources.files[node->at.file].text;
    if (!bk_has_written_name(node)) return;
    bk_node bare = *node;
    bare.start = node->name_start; /* without its `var` */
    bk_buffer label = {0};
    bk_add_heading(&label, text, &bare, type);
    add_parameter(call, node->name, strlen(node->name), bk_buffer_text(&label), label.length);
    bk_buffer_free(&label);
}

/* `spawn` and `fire` set a kind's variables by name. */
static void add_kind(bk_enclosing_call *call, const bk_analysis *analysis, const bk_kind *kind) {
    unsigned place = kind->realm == BK_REALM_BULLET ? BK_IN_FIRE : BK_IN_ACTOR;
    for (const bk_builtin_help *help = bk_builtin_helps; help->heading; help++)
        if (help->places & place)
            add_parameter(call, help->heading, bk_builtin_name_length(help), help->heading,
                          strlen(help->heading));
    for (; kind; kind = kind->base)
        for (uint32_t i = 0; i < kind->variables.count; i++)
            add_declared(call, analysis, kind->variables.items[i]->node,
                         kind->variables.items[i]->type);
}

static void add_builtin(bk_enclosing_call *call, const bk_builtin_help *help) {
    const char *next = strchr(help->heading, '(') + 1;
    while (*next != ')') {
        size_t length = strcspn(next, ",)"), name_length = strcspn(next, ":,)");
        add_parameter(call, next, name_length < length ? name_length : 0, next, length);
        next += length + strspn(next + length, ", ");
    }
    bk_buffer_add(&call->result, next + 1);
    bk_buffer_add(&call->words, help->words);
}

static bool describe_callee(bk_enclosing_call *call, const bk_analysis *analysis, uint32_t file,
                            const bk_token *callee) {
    const bk_name_use *use = bk_name_at(analysis, file, callee->start);
    const bk_node *node = use ? use->declaration : NULL;
    bk_buffer_add(&call->name, callee->name);
    if (!node) {
        const bk_builtin_help *help = bk_find_builtin_help(callee->name, strlen(callee->name),
                                                           BK_IN_CALL | BK_IN_BULLET | BK_IN_TEST);
        if (!help || !strchr(help->heading, '(')) return false;
        add_builtin(call, help);
        return true;
    }
    const char *text = analysis->program->sources.files[node->at.file].text;
    const bk_kind *kind =
        node->kind == BK_NODE_ACTOR ? bk_kind_of_handle(analysis, use->type) : NULL;
    if (use->declares || !(kind || node->kind == BK_NODE_FUNCTION || node->kind == BK_NODE_EVENT ||
                           node->kind == BK_NODE_HANDLER || node->kind == BK_NODE_STRUCT ||
                           node->kind == BK_NODE_CASE))
        return false;
    if (kind) add_kind(call, analysis, kind);
    for (uint32_t i = 0; !kind && i < node->list.count; i++)
        add_declared(call, analysis, node->list.items[i], NULL);
    if (node->type) {
        bk_buffer_add(&call->result, " -> ");
        bk_add_source(&call->result, text, node->type->start, node->type->end);
    }
    bk_add_comment(&call->words, text, node);
    return true;
}

/* ---- The arguments so far ---- */

static int nesting_of(const bk_token *token) {
    bk_token_kind kind = token->kind;
    if (kind == BK_TOKEN_OPEN_PAREN || kind == BK_TOKEN_OPEN_BRACKET) return 1;
    return kind == BK_TOKEN_CLOSE_PAREN || kind == BK_TOKEN_CLOSE_BRACKET ? -1 : 0;
}

/* The nearest `(` before `end` that follows a name and is still open; or NULL. */
static const bk_token *find_opening(const bk_token *first, const bk_token *end) {
    int depth = 0;
    for (const bk_token *token = end; token-- > first + 1;) {
        if (token->kind == BK_TOKEN_OPEN_BRACE || token->kind == BK_TOKEN_CLOSE_BRACE) break;
        depth += nesting_of(token);
        if (depth > 0 && token->kind == BK_TOKEN_OPEN_PAREN && bk_is_name(token[-1].kind) &&
            token[-1].end == token->start)
            return token;
        if (depth > 0) depth = 0;
    }
    return NULL;
}

static uint32_t first_not_given(const bk_enclosing_call *call, const char *name) {
    uint32_t i = name ? 0 : call->by_position;
    for (; i < json_array_size(call->parameters); i++) {
        const char *other = bk_json_text(json_array_get(call->parameters, i), "name");
        if (name ? other && !strcmp(other, name) : !other || !json_object_get(call->given, other))
            break;
    }
    return i;
}

static void read_arguments(bk_enclosing_call *call, const bk_token *opening, const bk_token *end) {
    const char *name = NULL;
    bool starts_argument = true;
    int depth = 0;
    for (const bk_token *token = opening + 1; token < end; token++) {
        if (token->kind == BK_TOKEN_COMMENT) continue;
        if (starts_argument && bk_is_word(token->kind) && token[1].kind == BK_TOKEN_COLON)
            name = token->name;
        depth += nesting_of(token);
        starts_argument = depth == 0 && token->kind == BK_TOKEN_COMMA;
        if (!starts_argument) continue;
        if (name) json_object_set_new(call->given, name, json_true());
        call->by_position += !name;
        name = NULL;
    }
    call->active = first_not_given(call, name);
}

bool bk_find_open_call(bk_enclosing_call *call, const bk_analysis *analysis, uint32_t file,
                       uint32_t offset) {
    const bk_source_file *source = &analysis->program->sources.files[file];
    *call = (bk_enclosing_call){.parameters = json_array(), .given = json_object()};
    bk_lone_file lone;
    bool found = false;
    if (bk_open_lone_file(&lone, source->text, source->length, BK_PARSE_TREE_AND_TOKENS)) {
        const bk_token *first = lone.parsed.tokens.items, *end = first;
        while (end->kind != BK_TOKEN_END && end->start < offset) end++;
        const bk_token *opening = find_opening(first, end);
        found = opening && describe_callee(call, analysis, file, opening - 1);
        if (found) read_arguments(call, opening, end);
    }
    bk_close_lone_file(&lone);
    return found;
}

void bk_free_open_call(bk_enclosing_call *call) {
    json_decref(call->parameters);
    json_decref(call->given);
    bk_buffer_free(&call->name);
    bk_buffer_free(&call->result);
    bk_buffer_free(&call->words);
}

static json_t *write_signature(const bk_enclosing_call *call) {
    bk_buffer label = {0};
    json_t *parameters = json_array();
    bk_buffer_print(&label, "%s(", bk_buffer_text(&call->name));
    for (size_t i = 0; i < json_array_size(call->parameters); i++) {
        const char *text = bk_json_text(json_array_get(call->parameters, i), "label");
        bk_buffer_print(&label, "%s%s", i ? ", " : "", text);
        json_array_append_new(parameters, json_pack("{ss}", "label", text));
    }
    bk_buffer_print(&label, ")%s", bk_buffer_text(&call->result));
    json_t *result =
        json_pack("{s[{ss ss so}] si si}", "signatures", "label", bk_buffer_text(&label),
                  "documentation", bk_buffer_text(&call->words), "parameters", parameters,
                  "activeSignature", 0, "activeParameter", (int)call->active);
    bk_buffer_free(&label);
    return result;
}

json_t *bk_signature_help(bk_request *request) {
    bk_enclosing_call call;
    json_t *result = bk_find_open_call(&call, request->analysis, request->file, request->offset)
                         ? write_signature(&call)
                         : json_null();
    bk_free_open_call(&call);
    return result;
}
