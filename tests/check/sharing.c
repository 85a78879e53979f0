/* Work that several jobs share must come out as it does on one. */
#include "base/system_platform.h"
#include "check/guided/random_player.h"
#include "check/support/graph.h"
#include "check/support/state_set.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { NODES = 300 * 1000, JOBS = 3 };

static jmp_buf out_of_memory;
static bk_region region = {.out_of_memory = &out_of_memory};
static bk_check_def def = {.jobs = JOBS};
static bk_budget budget;

/* Most edges lead a little way on, as in a search's graph, and some lead back. */
static bk_graph random_graph(uint64_t *random) {
    bk_graph graph = {.count = NODES};
    BK_TAKE(&region, graph.edges, NODES);
    for (uint32_t node = 0; node < NODES; node++) {
        uint32_t *edges = bk_take(&region, 3, sizeof *edges);
        edges[0] = (bk_next_random(random) % 8 + 3) / 4;
        for (uint32_t i = 1; i <= edges[0]; i++)
            edges[i] = (node + NODES - 200 + bk_next_random(random) % 20000) % NODES;
        graph.edges[node] = edges;
    }
    return graph;
}

static void compare(void (*ask)(bk_region *, const bk_graph *, bool *), uint32_t in_a_hundred) {
    uint64_t random = 1;
    bk_graph graph = random_graph(&random);
    bool *given = bk_take(&region, NODES, sizeof *given);
    for (uint32_t node = 0; node < NODES; node++)
        given[node] = bk_next_random(&random) % 100 < in_a_hundred;
    bool *alone = bk_take_copy(&region, given, NODES, sizeof *given);
    bool *shared = bk_take_copy(&region, given, NODES, sizeof *given);
    ask(&region, &graph, alone);
    graph.budget = &budget;
    ask(&region, &graph, shared);
    assert_memory_equal(alone, shared, NODES * sizeof *alone);
    uint32_t changed = 0, members = 0;
    for (uint32_t node = 0; node < NODES; node++) {
        changed += shared[node] != given[node];
        members += shared[node];
    }
    assert_true(changed > NODES / 10);
    assert_in_range(members, NODES / 10, NODES - NODES / 10);
    bk_region_clear(&region);
}

static void sweeps_settle_the_same_nodes(void **state) {
    (void)state;
    if (setjmp(out_of_memory)) fail_msg("out of memory");
    compare(bk_graph_spread, 2);
    compare(bk_graph_keep_lasting, 97);
}

static bk_key key_in(uint32_t words[2], uint32_t number) {
    words[0] = 2;
    words[1] = number;
    return (bk_key){.words = words, .count = 2, .hash = bk_hash_key(words, 2)};
}

static void a_set_that_grows_keeps_its_keys(void **state) {
    (void)state;
    bk_state_set set = {0};
    bk_state_set_writer writer = {0};
    uint32_t words[2];
    assert_true(bk_state_set_open(&set, 0));
    for (uint32_t number = 0; number < NODES;) {
        bk_key key = key_in(words, number);
        bool added = false;
        bk_state_set_add(&set, &writer, key, key.hash & set.mask, &added);
        assert_true(added || bk_state_set_grow(&set, &budget));
        number += added;
    }
    for (uint32_t number = 0; number < NODES; number++)
        assert_int_equal(bk_state_set_find(&set, key_in(words, number)), number);
    bk_state_set_close(&set);
}

int main(void) {
    def.platform = bk_system_platform();
    bk_start_budget(&budget, &def);
    const struct CMUnitTest tests[] = {cmocka_unit_test(sweeps_settle_the_same_nodes),
                                       cmocka_unit_test(a_set_that_grows_keeps_its_keys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
