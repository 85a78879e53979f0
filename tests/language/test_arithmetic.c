/* Random expressions, run on the VM and held against arithmetic in 128 bits, which cannot overflow.
 */
#include "compiler/program.h"
#include "runtime/fixed.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

__extension__ typedef __int128 exact;

enum { SCRIPTS = 40, EXPRESSIONS = 40, ROUNDS = 60, VARIABLES = 3, MOST_NODES = 8192 };
enum { INT_LEAF, NUM_LEAF, ANGLE_LEAF, ADD, SUB, MUL, DIV, MOD, MIN, MAX, NEGATE, ABS };
enum {
    AS_NUM,
    AS_INT,
    FLOOR,
    CEIL,
    ROUND,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    EQUAL,
    AS_ANGLE,
    USES
};

typedef struct node {
    int kind;
    int variable;     /* or -1 for a constant */
    int64_t constant; /* an int, a num's bits, or an angle's whole degrees */
    const struct node *a, *b;
} node;

static node nodes[MOST_NODES];
static size_t node_count;
static uint64_t random_state;
static int32_t inputs[3][VARIABLES]; /* by kind of leaf */
static bool divided_by_zero, out_of_scope;

static uint32_t below(uint32_t limit) {
    random_state = bk_hash_word(random_state, 12345);
    return (uint32_t)(random_state >> 32) % limit;
}

/* Of any size, and often at an edge. */
static int32_t any_word(void) {
    static const int32_t edges[] = {0,      1,     -1,     32767, 32768,     -32768,
                                    -32769, 65536, -65536, 50000, INT32_MAX, INT32_MIN};
    if (below(4) == 0) return edges[below(sizeof edges / sizeof *edges)];
    return (int32_t)below(UINT32_MAX) >> below(32);
}

static const node *make(node made) {
    assert_true(node_count < MOST_NODES);
    nodes[node_count] = made;
    return &nodes[node_count++];
}

static const node *leaf(int kind, bool varies) {
    int32_t constant = kind == ANGLE_LEAF ? (int32_t)below(1441) - 720 : any_word();
    return make(
        (node){kind, varies ? (int)below(VARIABLES) : -1, constant ? constant : 7, NULL, NULL});
}

static const node *pair(int kind, const node *a, const node *b) {
    return below(2) ? make((node){kind, 0, 0, a, b}) : make((node){kind, 0, 0, b, a});
}

/* A num with a varying int in each of its steps: the manual promises that none saturates. */
static const node *mixed(int depth) {
    int op = ADD + (int)below(MAX - ADD + 1);
    if (depth == 0) {
        const node *whole = leaf(INT_LEAF, true);
        return pair(op, whole, leaf(NUM_LEAF, below(2)));
    }
    const node *a = mixed(depth - 1);
    if (below(6) == 0) return make((node){NEGATE + (int)below(2), 0, 0, a, NULL});
    if (below(3) == 0) return pair(op, a, mixed(depth - 1));
    int kind = (int)below(2);
    return pair(op, a, leaf(kind, below(2)));
}

static const node *scaled_angle(int depth) {
    if (depth == 0) return leaf(ANGLE_LEAF, below(2));
    const node *a = scaled_angle(depth - 1);
    int kind = below(3) ? INT_LEAF : NUM_LEAF;
    const node *by = leaf(kind, true);
    return below(2) ? pair(MUL, a, by) : make((node){DIV, 0, 0, a, by});
}

static void write_node(bk_buffer *text, const node *n) {
    static const char *const forms[] = {"(@ + @)",   "(@ - @)",   "(@ * @)", "(@ / @)", "(@ % @)",
                                        "min(@, @)", "max(@, @)", "(-@)",    "abs(@)"};
    /* Each way of reaching a variable leaves its value in another sort of place. */
    static const char *const places[] = {"#%d", "local_#%d", "get_#%d()", "Box.#s[%d]"};
    const char *form = n->a ? forms[n->kind - ADD] : places[below(4)];
    if (!n->a && n->variable < 0) {
        static const char *const constants[][2] = {
            {"(", ")"}, {"num_from_bits(", ")"}, {"(", "deg)"}};
        bk_buffer_print(text, "%s%lld%s", constants[n->kind][0], (long long)n->constant,
                        constants[n->kind][1]);
        return;
    }
    for (const node *next = n->a; *form; form++) {
        if (*form == '@') {
            write_node(text, next);
            next = n->b;
        } else if (*form == '%' && !n->a) {
            bk_buffer_print(text, "%d", n->variable);
            form++;
        } else {
            bk_buffer_print(text, "%c", *form == '#' ? "nxa"[n->kind] : *form);
        }
    }
}

static exact magnitude(exact x) {
    return x < 0 ? -x : x;
}

/* In 65536ths, rounded at each step as docs/reference/language.md says. */
static exact number_of(const node *n) {
    if (!n->a)
        return (n->variable < 0 ? n->constant : inputs[n->kind][n->variable]) *
               (exact)(n->kind == INT_LEAF ? BK_ONE : 1);
    exact a = number_of(n->a), b = n->b ? number_of(n->b) : 0, result = 0;
    if (out_of_scope || divided_by_zero) return 0;
    divided_by_zero = (n->kind == DIV || n->kind == MOD) && b == 0;
    switch (n->kind) {
    case ADD: result = a + b; break;
    case SUB: result = a - b; break;
    case MUL: result = (a * b + BK_ONE / 2) >> 16; break;
    case DIV: result = b ? a * BK_ONE / b : 0; break;
    case MOD: result = b ? a % b : 0; break;
    case MIN: result = a < b ? a : b; break;
    case MAX: result = a > b ? a : b; break;
    case NEGATE: result = -a; break;
    default: result = magnitude(a); break;
    }
    out_of_scope = magnitude(result) >> 62 != 0;
    return result;
}

/* In turns, with no rounding. `*error` gets the most that rounding each step can change that by. */
static long double turns_of(const node *n, long double *error) {
    static const long double unit = 1 / 4294967296.0L;
    if (!n->a) {
        *error = 8 * unit; /* a constant of two turns is cut to an eighth, to fit a word */
        return n->variable < 0 ? (long double)n->constant / 360
                               : inputs[ANGLE_LEAF][n->variable] * unit;
    }
    bool swapped = !n->a->a && n->a->kind != ANGLE_LEAF;
    long double by = (long double)number_of(swapped ? n->a : n->b) / BK_ONE;
    long double turns = turns_of(swapped ? n->b : n->a, error);
    divided_by_zero |= n->kind == DIV && by == 0;
    if (divided_by_zero) return 0;
    if (n->kind == DIV) by = 1 / by;
    /* `360deg * i / n` divides first, so the division's error grows with i, or with the angle. */
    *error = *error * fmaxl(fabsl(by), 1) +
             (n->kind == DIV
                  ? 2.0L / BK_ONE *
                        !(n->b->kind == INT_LEAF &&
                          (!n->a->a || (n->a->a->kind != NUM_LEAF && n->a->b->kind != NUM_LEAF)))
                  : 0) +
             8 * unit;
    return turns * by;
}

typedef struct expression {
    int use;
    const node *a, *b;
} expression;

static void write_expression(bk_buffer *text, const expression *e) {
    static const char *const functions[USES] = {"bits", "int",   "floor",
                                                "ceil", "round", [AS_ANGLE] = "bits"};
    static const char *const tests[USES] = {[LESS] = " < ", " <= ", " > ", " >= ", " == "};
    bk_buffer_print(text, "%s(", e->b ? "int" : functions[e->use]);
    write_node(text, e->a);
    if (e->b) {
        bk_buffer_add(text, tests[e->use]);
        write_node(text, e->b);
    }
    bk_buffer_add(text, ")");
}

static int32_t held(exact x) {
    return x > INT32_MAX ? INT32_MAX : x < INT32_MIN ? INT32_MIN : (int32_t)x;
}

static int32_t expected_word(const expression *e) {
    exact a = number_of(e->a), b = e->b ? number_of(e->b) : 0;
    switch (e->use) {
    case AS_NUM: return held(a);
    case AS_INT: return held(a / BK_ONE);
    case FLOOR: return held(a >> 16);
    case CEIL: return held(-(-a >> 16));
    case ROUND: return held((a + BK_ONE / 2) >> 16);
    case LESS: return a < b;
    case AT_MOST: return a <= b;
    case GREATER: return a > b;
    case AT_LEAST: return a >= b;
    default: return a == b;
    }
}

static expression make_expression(void) {
    expression e = {(int)below(USES + 2), NULL, NULL};
    if (e.use >= AS_ANGLE) return (expression){AS_ANGLE, scaled_angle(1 + (int)below(3)), NULL};
    e.a = mixed((int)below(3));
    if (e.use < LESS) return e;
    /* Against another such number, an int or a constant; or an int against a constant. */
    uint32_t other = below(5);
    e.b = other == 0 ? mixed(0) : other < 3 ? leaf(INT_LEAF, other == 1) : leaf(NUM_LEAF, false);
    if (other == 4) e.a = leaf(INT_LEAF, true);
    return below(2) ? e : (expression){e.use, e.b, e.a};
}

static bk_program *compile_expressions(expression *all, bk_buffer *text) {
    static const char *const types[] = {"int", "num", "angle"};
    bk_buffer locals = {0};
    bk_buffer_add(text, "input which: int\nvar answer = 0\nactor Box { var ns: [int; 3]; var xs: "
                        "[num; 3]; var as: [angle; 3] }\n");
    for (int kind = 0; kind < 3; kind++) {
        for (int i = 0; i < VARIABLES; i++) {
            char c = "nxa"[kind];
            bk_buffer_print(text, "input %c%d: %s\nfn get_%c%d() -> %s { return %c%d }\n", c, i,
                            types[kind], c, i, types[kind], c, i);
            bk_buffer_print(&locals, "let local_%c%d = %c%d; Box.%cs[%d] = %c%d\n", c, i, c, i, c,
                            i, c, i);
        }
    }
    bk_buffer_print(text, "act main { loop {\n%s", bk_buffer_text(&locals));
    bk_buffer_free(&locals);
    for (int i = 0; i < EXPRESSIONS; i++) {
        all[i] = make_expression();
        bk_buffer_print(text, "if which == %d { answer = ", i);
        write_expression(text, &all[i]);
        bk_buffer_add(text, " }\n");
    }
    bk_buffer_add(text, "wait 1 } }\n");
    bk_program *program = bk_compile_program("arithmetic.boss", bk_buffer_text(text), NULL);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    return program;
}

static void set_inputs(bk_fight *fight, int32_t which, bool for_angle) {
    for (int kind = 0; kind < 3; kind++) {
        for (int i = 0; i < VARIABLES; i++) {
            const char name[] = {"nxa"[kind], (char)('0' + i), 0};
            int32_t *input = &inputs[kind][i];
            *input = any_word();
            if (for_angle)
                *input = kind == ANGLE_LEAF ? (int32_t)below(UINT32_MAX)
                         : kind == INT_LEAF ? *input % 40
                                            : *input % (8 * BK_ONE) + BK_ONE / 2;
            bk_set(fight, BK_NO_ACTOR, bk_find(fight, BK_VARIABLE, name), input, 1);
        }
    }
    bk_set(fight, BK_NO_ACTOR, bk_find(fight, BK_VARIABLE, "which"), &which, 1);
}

static bool is_right(const expression *e, int32_t answer) {
    if (e->use != AS_ANGLE) return expected_word(e) == answer;
    long double error, off = turns_of(e->a, &error) - answer / 4294967296.0L;
    out_of_scope = error > 0.01L;
    return fabsl(off - roundl(off)) <= error;
}

static void expressions_match_exact_arithmetic(void **state) {
    (void)state;
    uint32_t compared = 0, faults = 0;
    for (uint64_t seed = 1; seed <= SCRIPTS; seed++) {
        expression all[EXPRESSIONS];
        bk_buffer text = {0};
        random_state = seed;
        node_count = 0;
        bk_program *program = compile_expressions(all, &text);
        bk_def def = {.image = program->image, .image_size = program->image_size};
        def.memory = malloc(def.memory_size = bk_memory_size(&def));
        bk_fight fight = {0};
        for (int run = 0; run < EXPRESSIONS * ROUNDS; run++) {
            const expression *e = &all[run % EXPRESSIONS];
            if (bk_get_status(&fight) != BK_OK) assert_int_equal(bk_init(&fight, &def), BK_OK);
            set_inputs(&fight, run % EXPRESSIONS, e->use == AS_ANGLE);
            bk_step(&fight);
            int32_t answer = 0;
            bk_get(&fight, BK_NO_ACTOR, bk_find(&fight, BK_VARIABLE, "answer"), &answer, 1);
            divided_by_zero = out_of_scope = false;
            bool right = is_right(e, answer);
            if (out_of_scope) continue;
            bk_fault_kind fault = bk_get_fault(&fight).kind;
            compared++;
            faults += divided_by_zero;
            if (divided_by_zero ? fault == BK_FAULT_DIVISION : right && !fault) continue;
            bk_buffer_clear(&text);
            write_expression(&text, e);
            for (int i = 0; i < 3 * VARIABLES; i++)
                bk_buffer_print(&text, " %c%d=%d", "nxa"[i / VARIABLES], i % VARIABLES,
                                inputs[i / VARIABLES][i % VARIABLES]);
            fail_msg("seed %d gave %d, fault %d: %s", (int)seed, answer, (int)fault, text.text);
        }
        free(def.memory);
        bk_free_program(program);
        bk_buffer_free(&text);
    }
    /* Most cases must be in scope, and give a value. */
    assert_true(compared > SCRIPTS * EXPRESSIONS * ROUNDS * 9 / 10 && faults < compared / 4 &&
                faults > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(expressions_match_exact_arithmetic)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
