/* Holds the checker, with all its reductions, against a search that has none.
 *
 *   test_check_differential [FIRST_SEED COUNT]
 */
#include "check/generate/generate.h"
#include "check/guided/explore.h"
#include "check/intervals/reachability.h"
#include "check/naive.h"
#include "check/suspects.h"
#include "playback/values/symbols.h"

#include <stdio.h>
#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_STATES = 6000, REACHABILITY_RUNS = 6, USUAL_SEEDS = 300 };
enum { SEEDS_PER_GUIDED_RUN = 5, SEEDS_PER_FAULTY_RUN = 3, GUIDED_STATES = 20000 };
enum { LATER_STARTS = 2 };
enum { EVERY_HOST_FAULT = (1 << BK_HOST_FAULT_COUNT) - 1 };

static uint32_t first_seed = 1, seed_count = USUAL_SEEDS;
static topic_set wanted; /* in every script */

typedef struct tally {
    uint32_t verdicts[BK_DEFECT_FAULT + 1], too_large, ruled_out, found_by_play, disagreements;
    uint32_t unharmed, harmed; /* of the sound scripts that were given a faulty host */
    uint32_t later_starts;
    topic_set topics; /* of the scripts that were compared */
} tally;

static bk_program *compile(uint32_t seed, bool marked, topic_set *topics) {
    bk_buffer text = {0};
    *topics |= generate_script_on(&text, seed, marked, wanted);
    bk_buffer_add(&text, "\nsettings { rate: 1 }\n"); /* keeps a faulty host's delays short */
    bk_program *program = bk_compile_program("generated.boss", bk_buffer_text(&text), NULL);
    assert_non_null(program);
    if (!program->image) fail_msg("seed %u: %s%s", seed, program->sources.diagnostics, text.text);
    bk_buffer_free(&text);
    return program;
}

static void disagree(tally *count, uint32_t seed, const char *what, const bk_program *program) {
    printf("seed %u: %s\n", seed, what);
    if (!count->disagreements++) puts(program->sources.files[program->sources.main_file].text);
}

static bool agrees(const naive_result *truth, const bk_check_result *result) {
    if (!truth->faults && !truth->stuck && !truth->unwinnable)
        return result->verdict == (truth->has_run ? BK_VERDICT_PROVED : BK_VERDICT_NONE_FOUND);
    if (result->verdict != BK_VERDICT_FAULT) return false;
    return truth->faults || (result->kind == BK_DEFECT_STUCK && truth->stuck) ||
           (result->kind == BK_DEFECT_UNWINNABLE && truth->unwinnable);
}

static void compare_verdicts(tally *count, uint32_t seed, const naive_result *truth,
                             uint32_t host_faults) {
    bk_program *program = compile(seed, false, &count->topics);
    bk_check_def def = {.calls = NAIVE_CALLS,
                        .seed = seed,
                        .states = 50 * MOST_STATES,
                        .method = BK_BY_SEARCH,
                        .host_faults = host_faults,
                        .prove = true};
    bk_check_result result;
    bk_problem problem;
    assert_true(bk_check(program, &def, &result, &problem));
    if (!host_faults)
        count->verdicts[result.kind]++;
    else if (result.verdict == BK_VERDICT_FAULT)
        count->harmed++;
    else
        count->unharmed++;
    if (!agrees(truth, &result)) {
        printf("naive%s: faults %d, stuck %d, unwinnable %d\n",
               host_faults ? ", with a faulty host" : "", truth->faults, truth->stuck,
               truth->unwinnable);
        disagree(count, seed, bk_buffer_text(&result.message), program);
    }
    bk_free_check_result(&result);
    bk_free_program(program);
}

static bool can_leave(const bk_runner *runner, const naive_state *state, uint32_t index) {
    const bk_active_block *active_block = &runner->active_blocks.items[index];
    uint32_t line = bk_position_of(runner->model->code->program,
                                   runner->model->code->program->spans[active_block->span].first_pc)
                        .line;
    for (uint32_t i = 0; i < NAIVE_MAX_BLOCKS; i++)
        if (state->blocks[i].line == line && state->blocks[i].track == active_block->track)
            return state->can_leave >> i & 1;
    fail_msg("the checker sees a track in a block that it has not entered");
    return true;
}

static const bk_host_model *describe_host(bk_region *region, const bk_code_facts *code,
                                          bool guided) {
    const bool *pinned = bk_take(region, code->symbol_count, sizeof *pinned);
    bk_problem none;
    bk_id bot = bk_find_symbol(code->program, BK_BOT, 0, "bot", "anyone", &none);
    return bk_describe_host(region, code, bot, guided, NAIVE_CALLS, pinned);
}

/* What the intervals rule out must be out of reach. */
static void compare_reachability(bk_region *region, tally *count, uint32_t seed,
                                 const bk_program *program, const naive_result *truth) {
    const bk_code_facts *code = bk_read_code(region, program, true);
    const bk_host_model *host = describe_host(region, code, false);
    bk_runner *runner = bk_new_runner(region, bk_build_model(region, code, host, NULL), false);
    for (uint32_t i = 0; i < truth->states.count;
         i += 1 + truth->states.count / REACHABILITY_RUNS) {
        const naive_state *state = &truth->states.items[i];
        assert_int_equal(bk_restore(&runner->fight, state->snapshot, state->size), BK_OK);
        bk_list_active_blocks(runner);
        for (uint32_t k = 0; k < 2 + runner->active_blocks.count; k++) {
            bk_goal goal = k == 0 ? BK_GOAL_ENDING : k == 1 ? BK_GOAL_WON : BK_GOAL_EXIT;
            bool reachable = k == 0   ? state->can_end
                             : k == 1 ? state->can_win
                                      : can_leave(runner, state, k - 2);
            if (!bk_rules_out(region, runner, goal, k - 2)) continue;
            count->ruled_out++;
            if (reachable)
                disagree(count, seed,
                         k < 2 ? "an ending is wrongly ruled out" : "an exit is wrongly ruled out",
                         program);
        }
    }
}

/* A search may start in the middle of a fight, as from a replay, with a model of just the code that
 * can still run. It must find a win if and only if there is one. */
static void compare_later_starts(bk_region *region, tally *count, uint32_t seed,
                                 const bk_program *program, const naive_result *truth) {
    const bk_check_context context = {.code = bk_read_code(region, program, true)};
    const bk_host_model *host = describe_host(region, context.code, false);
    bk_runner *runner =
        bk_new_runner(region, bk_build_model(region, context.code, host, NULL), true);
    bk_check_def def = {.states = 50 * MOST_STATES};
    for (uint32_t i = 0, starts = 0; i < truth->states.count && starts < LATER_STARTS; i++) {
        const naive_state *state = &truth->states.items[i];
        if (!state->has_stepped || state->calls || host->hosted_acts.count) continue;
        assert_int_equal(bk_restore(&runner->fight, state->snapshot, state->size), BK_OK);
        bk_budget budget;
        bk_start_budget(&budget, &def);
        bk_search *search = bk_open_search(region, bk_model_after(region, &context, runner, host),
                                           bk_save_fight(region, &runner->fight), &budget);
        bk_run_search(search, 1000);
        starts++;
        if (!bk_has_seen_all(search) || search->left_model) continue;
        count->later_starts++;
        if (bk_has_a_win(search) != state->can_win)
            disagree(count, seed, "a search from a later start is wrong about a win", program);
    }
}

/* What random play is sure of must be so, though it has guides and may start from saves. */
static void compare_guided(bk_region *region, tally *count, uint32_t seed,
                           const bk_program *program, const naive_result *truth) {
    const bk_code_facts *code = bk_read_code(region, program, true);
    const bk_host_model *host = describe_host(region, code, true);
    const bk_runner *fresh = bk_new_runner(region, bk_build_model(region, code, host, NULL), true);
    const bk_saved_world *root = bk_save_world(region, fresh);
    const bk_model *model =
        bk_build_model(region, code, bk_with_restarts(region, host, root), NULL);
    bk_check_def def = {.seed = seed, .states = GUIDED_STATES};
    bk_budget budget;
    bk_finding finding;
    bk_start_budget(&budget, &def);
    if (!bk_explore(bk_open_guided_search(region, model, root, &budget), 1, BK_BOUNDED, &finding))
        return;
    count->found_by_play++;
    bool is_so = (finding.kind == BK_DEFECT_STUCK && truth->stuck) ||
                 (finding.kind == BK_DEFECT_UNWINNABLE && truth->unwinnable);
    if (!is_so) disagree(count, seed, "random play is sure of a defect that is not there", program);
}

static void compare(tally *count, uint32_t seed) {
    jmp_buf out_of_memory;
    static bk_region region;
    region.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) fail_msg("out of memory");
    topic_set topics = 0;
    bk_program *marked = compile(seed, true, &topics);
    naive_result truth = naive_search(&region, marked, MOST_STATES);
    if (truth.complete || truth.faults)
        compare_verdicts(count, seed, &truth, 0);
    else
        count->too_large++;
    if (truth.complete && !truth.faults) compare_reachability(&region, count, seed, marked, &truth);
    if (truth.complete && !truth.faults && wanted)
        compare_later_starts(&region, count, seed, marked, &truth);
    if (truth.complete && !truth.faults && seed % SEEDS_PER_GUIDED_RUN == 0)
        compare_guided(&region, count, seed, marked, &truth);
    bool sound = truth.complete && !truth.faults && !truth.stuck && !truth.unwinnable;
    if (sound && seed % SEEDS_PER_FAULTY_RUN == 1) {
        naive_result faulty = naive_search_with_faults(&region, marked, MOST_STATES);
        if (faulty.complete || faulty.faults)
            compare_verdicts(count, seed, &faulty, EVERY_HOST_FAULT);
    }
    bk_region_clear(&region);
    region.out_of_memory = NULL;
    bk_free_program(marked);
}

static void agrees_with_a_naive_search(void **state) {
    (void)state;
    tally count = {0};
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) compare(&count, seed);
    printf("%u scripts: %u proved, %u stuck, %u unwinnable, %u hang, %u fault, %u too large to "
           "compare; "
           "%u goals ruled out; %u found by play; %u disagreements\n",
           seed_count, count.verdicts[BK_DEFECT_NONE], count.verdicts[BK_DEFECT_STUCK],
           count.verdicts[BK_DEFECT_UNWINNABLE], count.verdicts[BK_DEFECT_HANG],
           count.verdicts[BK_DEFECT_FAULT], count.too_large, count.ruled_out, count.found_by_play,
           count.disagreements);
    printf("a faulty host harms %u that are sound, and not %u\n", count.harmed, count.unharmed);
    assert_int_equal(count.disagreements, 0);
    assert_true(seed_count < USUAL_SEEDS || (count.harmed && count.unharmed));
    for (uint32_t i = 0; topic_name(i) && seed_count >= USUAL_SEEDS; i++)
        if (topic_is_usual(i) && !(count.topics >> i & 1))
            fail_msg("no script of %s was compared", topic_name(i));
    assert_true(count.verdicts[BK_DEFECT_NONE] >= seed_count / 10);
    assert_true(count.verdicts[BK_DEFECT_STUCK] >= seed_count / 10);
}

/* For a topic that scripts have only if they ask for it. */
static void agrees_on_a_rare_topic(void **name) {
    tally count = {0};
    wanted = topic_named(*name);
    for (uint32_t seed = first_seed; seed <= first_seed + seed_count / 10; seed++)
        compare(&count, seed);
    printf("%s: %u proved, %u unwinnable, %u later starts; %u disagreements\n", (const char *)*name,
           count.verdicts[BK_DEFECT_NONE], count.verdicts[BK_DEFECT_UNWINNABLE], count.later_starts,
           count.disagreements);
    assert_int_equal(count.disagreements, 0);
    assert_true(seed_count < USUAL_SEEDS || (count.topics & wanted && count.later_starts));
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
        seed_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_naive_search),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"hosted_handles"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"early_shots"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"costly_promises"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"curses"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"rescues"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"steering_posts"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"late_assumes"}),
        cmocka_unit_test_prestate(agrees_on_a_rare_topic, (char[]){"parting_defers"})};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
