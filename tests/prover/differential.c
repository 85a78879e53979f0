/* Holds the prover, with its summaries forced on and no other method, against the searches.
 *
 *   test_prover_differential [FIRST_SEED COUNT]
 */
#include "check/check.h"
#include "prover/scripts.h"

#include <stdio.h>
#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_STATES = 5000, USUAL_SEEDS = 120 };

static uint32_t first_seed = 1, seed_count = USUAL_SEEDS;

static struct { uint32_t sound, proved, unsound, unsettled, contradictions; } tally;

static bk_check_result check(const bk_program *program, bk_proof_method method, uint32_t seed) {
    bk_check_def def = {
        .calls = 2, .seed = seed, .states = MOST_STATES, .method = method, .prove = true};
    bk_check_result result;
    bk_problem problem;
    assert_true(bk_check(program, &def, &result, &problem));
    return result;
}

static bool proves_what_fails(const bk_check_result *claim, const bk_check_result *truth) {
    assert_int_equal(claim->obligation_count, truth->obligation_count);
    for (uint32_t i = 0; i < truth->obligation_count; i++)
        if (truth->obligations[i].status == BK_OBLIGATION_FAILED &&
            claim->obligations[i].status == BK_OBLIGATION_PROVED)
            return true;
    return claim->verdict == BK_VERDICT_PROVED;
}

/* Frees the program. */
static void compare(uint32_t seed, bk_program *program) {
    bk_check_result truth = check(program, BK_BY_SEARCH, seed),
                    claim = check(program, BK_BY_GAME, seed);
    bool is_sound = truth.verdict == BK_VERDICT_PROVED,
         is_unsound = truth.verdict == BK_VERDICT_FAULT;
    tally.sound += is_sound;
    tally.unsound += is_unsound;
    tally.unsettled += !is_sound && !is_unsound;
    tally.proved += is_sound && claim.verdict == BK_VERDICT_PROVED;
    /* A generated premise need not be true, so a proof that names one may be of a broken fight. */
    if (is_unsound && !claim.premise_count && proves_what_fails(&claim, &truth))
        report_disagreement(&tally.contradictions, seed, program, bk_buffer_text(&truth.message));
    if (is_sound && claim.verdict != BK_VERDICT_PROVED && seed_count == 1)
        puts(program->sources.files[program->sources.main_file].text);
    bk_free_check_result(&truth);
    bk_free_check_result(&claim);
    bk_free_program(program);
}

static void never_contradicts_the_searches(void **state) {
    (void)state;
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++)
        compare(seed, compile_generated(seed));
    printf("%u scripts: %u sound, of which %u proved; %u unsound; %u that no search settles; %u "
           "contradictions\n",
           seed_count, tally.sound, tally.proved, tally.unsound, tally.unsettled,
           tally.contradictions);
    assert_int_equal(tally.contradictions, 0);
    if (seed_count < USUAL_SEEDS) return;
    assert_true(tally.sound >= seed_count / 10 && tally.unsound >= seed_count / 10);
    assert_true(tally.proved * 10 >= tally.sound * 7);
}

/* For a topic that scripts have only if they ask for it. */
static void contradicts_none_on_a_rare_topic(void **name) {
    tally.contradictions = 0;
    for (uint32_t seed = first_seed; seed <= first_seed + seed_count / 6; seed++)
        compare(seed, compile_generated_on(seed, topic_named(*name)));
    assert_int_equal(tally.contradictions, 0);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)strtoul(argv[1], NULL, 10);
        seed_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(never_contradicts_the_searches),
        cmocka_unit_test_prestate(contradicts_none_on_a_rare_topic, (char[]){"relayed_enums"}),
        cmocka_unit_test_prestate(contradicts_none_on_a_rare_topic, (char[]){"curses"}),
        cmocka_unit_test_prestate(contradicts_none_on_a_rare_topic, (char[]){"late_assumes"})};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
