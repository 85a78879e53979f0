/* The exhaustive search must build the same graph with recipes as it does on the VM alone.
 *
 *   test_check_recipes [FIRST_SEED COUNT]
 */
#include "base/system_platform.h"
#include "check/exhaustive/search.h"
#include "check/generate/generate.h"
#include "playback/values/symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { GENERATED_STATES = 1500, USUAL_SEEDS = 120 };

static uint32_t first_seed = 1, seed_count = USUAL_SEEDS;
static jmp_buf out_of_memory;
static bk_region region = {.out_of_memory = &out_of_memory};

typedef struct fight {
    bk_program *program;
    const bk_model *model;
    const bk_saved_world *root;
} fight;

static fight open_fight(const char *text) {
    fight f = {.program = bk_compile_program("recipes.boss", text, NULL)};
    assert_non_null(f.program);
    if (!f.program->image) fail_msg("%s%s", f.program->sources.diagnostics, text);
    const bk_code_facts *code = bk_read_code(&region, f.program, true);
    const bool *pinned = bk_take(&region, code->symbol_count, sizeof *pinned);
    bk_problem none;
    bk_id bot = bk_find_symbol(f.program, BK_BOT, 0, "bot", "anyone", &none);
    f.model =
        bk_build_model(&region, code, bk_describe_host(&region, code, bot, false, 1, pinned), NULL);
    f.root = bk_save_world(&region, bk_new_runner(&region, f.model, true));
    return f;
}

static void close_fight(const fight *f) {
    bk_region_clear(&region);
    bk_free_program(f->program);
}

static const bk_search *search(const fight *f, bk_recipe_use use, bk_check_def def) {
    bk_budget *budget = bk_take(&region, 1, sizeof *budget);
    bk_start_budget(budget, bk_take_copy(&region, &def, 1, sizeof def));
    bk_search *made = bk_open_search(&region, f->model, f->root, budget);
    made->recipe_use = use;
    bk_run_search(made, 1e6);
    return made;
}

static bool has_edges_of(const uint32_t *edges, const uint32_t *others) {
    for (uint32_t i = 0; i < bk_degree(others); i++) {
        uint32_t k = 0;
        while (k < bk_degree(edges) && (edges[1 + k] != others[1 + i] ||
                                        memcmp(bk_fates_along(edges, k), bk_fates_along(others, i),
                                               bk_active_blocks_at(edges)) != 0))
            k++;
        if (k == bk_degree(edges)) return false;
    }
    return true;
}

/* Both number their worlds as they find them. A search that is cut short leaves some open. */
static bool have_one_graph(const bk_search *a, const bk_search *b) {
    bool both_end = a->status != BK_SEARCH_PAUSED && b->status != BK_SEARCH_PAUSED;
    if (both_end && (a->status != b->status || a->states != b->states || a->faulty != b->faulty ||
                     a->partial != b->partial))
        return false;
    for (uint32_t node = 0; node < a->graph.count && node < b->graph.count; node++) {
        const uint32_t *ours = a->graph.edges[node], *theirs = b->graph.edges[node];
        if (both_end && bk_is_open(ours) != bk_is_open(theirs)) return false;
        if (bk_is_open(ours) || bk_is_open(theirs)) continue;
        if (ours[0] >> BK_DEGREE_BITS != theirs[0] >> BK_DEGREE_BITS ||
            memcmp(bk_spans_at(ours), bk_spans_at(theirs),
                   bk_active_blocks_at(ours) * sizeof *ours) != 0 ||
            !has_edges_of(ours, theirs) || !has_edges_of(theirs, ours))
            return false;
    }
    return true;
}

typedef struct tally {
    uint64_t expanded, by_recipe;
    bk_search_status status;
} tally;

static tally compare(const char *text, uint64_t most_states) {
    const bk_check_def def = {.states = most_states};
    fight f = open_fight(text);
    const bk_search *on_vm = search(&f, BK_NO_RECIPES, def);
    const bk_search *with_recipes = search(&f, BK_ALL_RECIPES, def);
    assert_int_equal(on_vm->by_recipe, 0);
    if (!have_one_graph(on_vm, with_recipes)) fail_msg("the graphs differ:\n%s", text);
    tally count = {with_recipes->expanded, with_recipes->by_recipe, with_recipes->status};
    close_fight(&f);
    return count;
}

static void generated_scripts_have_one_graph(void **state) {
    (void)state;
    tally total = {0};
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        bk_buffer text = {0};
        generate_script(&text, seed, false);
        tally count = compare(bk_buffer_text(&text), GENERATED_STATES);
        total.expanded += count.expanded;
        total.by_recipe += count.by_recipe;
        bk_buffer_free(&text);
    }
    printf("%u scripts: %.0f worlds, %.0f of them by recipe\n", seed_count, (double)total.expanded,
           (double)total.by_recipe);
    assert_true(seed_count < USUAL_SEEDS || total.by_recipe > total.expanded / 8);
}

/* Each runs on every frame, while `a` and `b` go through all their values. */
static const struct {
    const char *declarations, *frame;
    bk_search_status status;
} ways_of_numbers[] = {
    {"", "c = (a * 3 + b) % 5; if c <= b { c = max(c, a / 2) }", BK_SEARCH_DONE},
    {"", "c = a * 100 - b * 1000", BK_SEARCH_DONE}, /* takes several bytes of a key */
    {"var list: [0..6; 3]", "list[b % 3] = a; c = list[a % 3]", BK_SEARCH_DONE},
    {"", "c = 0; for i in 0..<a { c += b }", BK_SEARCH_DONE},
    {"", "c = int(sqrt(num(a * b)))", BK_SEARCH_DONE},
    {"", "c = random(0, b)", BK_SEARCH_DONE},
    {"", "choose { a => c = 1; b + 1 => c = 2 }", BK_SEARCH_DONE},
    {"", "let kept = a + b; wait b % 3; c = kept", BK_SEARCH_DONE},
    {"", "repeat b { wait 1 }", BK_SEARCH_DONE},
    {"", "assume a + b != 7", BK_SEARCH_DONE},
    {"", "must_end { until key and a >= b % 2 }", BK_SEARCH_DONE},
    {"extern fn height(x: int) -> 0..2", "c = (a + 1) * ((b + 1) * (a + b)); c += height(c)",
     BK_SEARCH_DONE},
    {"event noise(level: int)", "emit noise(a + b)", BK_SEARCH_DONE},
    {"actor Imp { var hp = 0; fn mix(x: int) -> int { hp = (x + hp) % 3; return hp + b } }\n"
     "var imp = spawn Imp()",
     "c = imp.mix(a)", BK_SEARCH_DONE},
    {"actor Ear { message ping(x: int)\nact main { loop { await ping(x); c = x; wait 1 } } }\n"
     "var ear = spawn Ear()",
     "send ear.ping(a + b)", BK_SEARCH_DONE},
    {"actor Dummy { input on hit(x: 0..2) { c = x + a } }", "", BK_SEARCH_DONE},
    /* In these, C code writes words that may hold one of the numbers. */
    {"input dial: 0..2", "c = dial; wait 1; c = (c + dial + a) % 4", BK_SEARCH_DONE},
    {"var cool: timer", "if cool == 0 { cool = b + 2 }; c = cool; if a == 3 { pause(b) }",
     BK_SEARCH_DONE},
    {"actor Ear { input message ping(x: 0..2)\n"
     "act main { loop { { let kept = a; wait 1; c = kept }; await ping(x) if x != b; c = x } } }",
     "", BK_SEARCH_DONE},
    {"actor Arm { track swing; fn go() { start blow() on swing }\n"
     "act blow { var power = b; defer c = power; wait 2; power += a; wait 1 } }",
     "if a == 2 { Arm.go() }", BK_SEARCH_DONE},
    {"", "{ let x = a; let y = b; c = x + y }; race { wait b; until key }", BK_SEARCH_DONE},
    {"enum Mood { calm, cross(why: 0..6) }\nvar mood: Mood",
     "match mood { cross(why) => { c = why; mood = calm }; calm => mood = cross(a) }",
     BK_SEARCH_DONE},
    {"", "c = 60 / (a * b - 20)", BK_SEARCH_FOUND},
    {"var small: 0..9 = 0", "small = a + b; c = small", BK_SEARCH_FOUND},
    {"const table = [1, 2, 3, 4, 5, 6, 7, 8, 9]", "c = table[a + b]", BK_SEARCH_FOUND},
};

static void numbers_are_followed_wherever_they_go(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof ways_of_numbers / sizeof *ways_of_numbers; i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "input key: bool\nvar a: 0..6 = 0\nvar b: 0..4 = 0\nvar c = 0\n%s\n"
                 "act main { loop {\n  if key { a = (a + 1) %% 7 } else { b = (b + 1) %% 5 }\n"
                 "  %s\n  wait 1\n  if c == 99 { finish won }\n} }\n",
                 ways_of_numbers[i].declarations, ways_of_numbers[i].frame);
        tally count = compare(text, 100000);
        if (count.status != ways_of_numbers[i].status || count.by_recipe < count.expanded / 2)
            fail_msg("status %d, with %d of %d by recipe:\n%s", count.status, (int)count.by_recipe,
                     (int)count.expanded, text);
    }
}

/* Each of its 300 x 300 places is a world, as are two before the first frame. */
static const char grid[] = "input key: bool\nvar a = 0\nvar b = 0\n"
                           "act main { while a < 300 and b < 300 {\n"
                           "  wait 1; if key { a += 1 } else { b += 1 } }\nfinish won }";

static void jobs_share_packed_worlds(void **state) {
    (void)state;
    fight f = open_fight(grid);
    const bk_search *made = search(&f, BK_RECIPES_THAT_PAY,
                                   (bk_check_def){.jobs = 3, .platform = bk_system_platform()});
    assert_true(bk_has_seen_all(made));
    assert_int_equal(made->states, 300 * 300 + 2);
    assert_true(made->by_recipe > made->expanded / 5);
    close_fight(&f);
}

static void a_small_search_keeps_to_the_vm(void **state) {
    (void)state;
    fight f = open_fight(grid);
    assert_int_equal(search(&f, BK_RECIPES_THAT_PAY, (bk_check_def){.states = 10000})->by_recipe,
                     0);
    close_fight(&f);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
        seed_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    if (setjmp(out_of_memory)) return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_are_followed_wherever_they_go),
                                       cmocka_unit_test(generated_scripts_have_one_graph),
                                       cmocka_unit_test(jobs_share_packed_worlds),
                                       cmocka_unit_test(a_small_search_keeps_to_the_vm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
