/* `test` blocks. A game's build drops them here, before anything is named, so they cannot change
 * its image. A build with tests turns each into a bot. */
#include "compiler/declare/tests.h"

#include "compiler/declare/constants.h"

typedef void call_visitor(bk_compiler *c, const bk_node *callee);

static void visit_callees(bk_compiler *c, const bk_node *node, call_visitor *visit) {
    if (node->kind == BK_NODE_CALL && node->a->kind == BK_NODE_NAME) visit(c, node->a);
    const bk_node *const children[] = {node->a, node->b, node->c, node->body};
    for (int i = 0; i < 4; i++)
        if (children[i]) visit_callees(c, children[i], visit);
    for (uint32_t i = 0; i < node->list.count; i++) visit_callees(c, node->list.items[i], visit);
}

static bool can_be_called(const bk_node *node) {
    return node->kind == BK_NODE_FUNCTION || node->kind == BK_NODE_STRUCT ||
           node->kind == BK_NODE_ENUM || node->kind == BK_NODE_ACTOR;
}

/* A test may call a bot as an act, unless the name means something else in a call. */
static void offer_bot_as_act(bk_compiler *c, const bk_node *callee) {
    const bk_node *bot = NULL;
    if (bk_lookup(c, BK_NAMES_CODE, NULL, callee)) return;
    for (uint32_t i = 0; i < c->declarations.count; i++) {
        const bk_node *node = c->declarations.items[i];
        if (node->name != callee->name) continue;
        if (can_be_called(node)) return;
        if (node->kind == BK_NODE_BOT && (!bot || bk_is_standard(c, bot))) bot = node;
    }
    if (!bot) return;
    bk_node *act = BK_NEW(c, bk_node);
    *act = *bot;
    act->kind = BK_NODE_FUNCTION;
    act->flags = BK_FLAG_ACT;
    BK_ADD(c, c->declarations) = act;
}

static void refuse_same_title(bk_compiler *c, uint32_t index) {
    const bk_node *test = c->tests.items[index];
    for (uint32_t i = 0; i < index; i++) {
        const bk_node *other = c->tests.items[i];
        if (other->a->name != test->a->name || other->at.file != test->at.file) continue;
        bk_error(c->sources, BK_E_DUPLICATE_NAME, test->at,
                 bk_format(c->sources, "the first is at %s", bk_file_and_line(c, other->at)),
                 "two tests have this name");
        return;
    }
}

static const char *bot_name(bk_compiler *c, uint32_t index) {
    return bk_intern_name(c, bk_format(c->sources, "(test %u)", index + 1));
}

void bk_declare_tests(bk_compiler *c) {
    bk_nodes all = c->declarations;
    c->declarations = (bk_nodes){NULL, 0};
    for (uint32_t i = 0; i < all.count; i++) {
        bk_nodes *list = all.items[i]->kind == BK_NODE_TEST ? &c->tests : &c->declarations;
        BK_ADD(c, *list) = all.items[i];
    }
    for (uint32_t i = 0; c->with_tests && i < c->tests.count; i++) {
        bk_node *test = c->tests.items[i];
        bk_node *bot = BK_NEW(c, bk_node);
        *bot = (bk_node){.kind = BK_NODE_BOT,
                         .at = test->at,
                         .name = bot_name(c, i),
                         .a = test,
                         .body = test->body};
        BK_ADD(c, c->declarations) = bot;
        refuse_same_title(c, i);
        visit_callees(c, test->body, offer_bot_as_act);
    }
}

static void add_preset(bk_compiler *c, bk_test *test, const bk_node *node) {
    bk_entity *variable = bk_require(c, BK_NAMES_VALUE, NULL, node, "param");
    bk_index_entity(c, node, variable);
    if (!variable) return;
    if (!variable->node ||
        !(variable->node->flags & (BK_FLAG_PARAM | BK_FLAG_INPUT | BK_FLAG_SAVED))) {
        bk_error(c->sources, BK_E_READ_ONLY, node->at, "declare it with `param`",
                 "`%s` is not a param, an input or a saved variable, so a test cannot set it",
                 node->name);
        return;
    }
    const int32_t *words = bk_evaluate_constant(c, NULL, node->a, bk_variable_type(c, variable));
    BK_PUSH(c->sources, test->presets, test->preset_count) = (bk_preset){variable->symbol, words};
}

static void mark_used(bk_compiler *c, const bk_node *callee) {
    bk_entity *function = bk_lookup(c, BK_NAMES_CODE, NULL, callee);
    if (!function || function->used || !function->node || !function->node->body) return;
    function->used = true;
    BK_ADD(c, c->tests) = function->node->body;
}

void bk_define_tests(bk_compiler *c) {
    bk_program *program = c->program;
    if (!c->with_tests) {
        /* The list grows by the body of each function that is found. */
        for (uint32_t i = 0; i < c->tests.count; i++)
            visit_callees(c, c->tests.items[i], mark_used);
        return;
    }
    for (uint32_t i = 0; i < c->tests.count; i++) {
        const bk_node *node = c->tests.items[i];
        bk_node name = {.name = bot_name(c, i), .at = node->at};
        const bk_entity *bot = bk_lookup(c, BK_NAMES_BOT, NULL, &name);
        if (!bot) continue; /* there are too many kinds, which has been reported */
        bk_test test = {.name = node->a->name, .at = node->at, .bot = bot->kind->symbol};
        for (uint32_t k = 0; k < node->list.count; k++) add_preset(c, &test, node->list.items[k]);
        BK_PUSH(c->sources, program->tests, program->test_count) = test;
    }
}
