/* What holds for any inputs: snapshots, replays, seeks and rollback all give the same future. */
#include "playback/host.h"

#include <stdlib.h>

enum { FRAMES = 300, SEEDS = 12 };

static const bk_hooks game = {.answer = bk_answer_ground};

static bk_session_def game_def(uint32_t seed) {
    return (bk_session_def){.seed = seed, .no_stand_ins = true, .hooks = game, .seeks = true};
}

/* Plays on to FRAMES. hashes[n] is the hash after n steps. */
static void play(bk_session *session, uint32_t seed, uint64_t *hashes) {
    for (uint32_t frame = session->frame; frame < FRAMES; frame++) {
        if (seed) bk_play_host(&session->fight, bk_noise(seed, frame));
        assert_in_range(bk_session_step(session), BK_OK, BK_FINISHED);
        hashes[frame + 1] = bk_hash(&session->fight);
    }
}

static void assert_replays(const bk_session *recorded, const uint64_t *hashes, bool looks) {
    uint64_t again[FRAMES + 1] = {0};
    bk_session *session = bk_open_recording(recorded, (bk_session_def){.looks = looks});
    play(session, 0, again);
    for (uint32_t frame = 1; frame <= FRAMES; frame++)
        if (again[frame] != hashes[frame]) fail_msg("the replay differs on frame %u", frame);
    assert_int_equal(session->frame, recorded->frame);
    assert_int_equal(session->diverged_at, -1);
    assert_int_equal(session->matched_at, session->frame);
    assert_int_equal(session->skipped, 0);
    bk_session_close(session);
}

static void a_game_replays_without_the_game(void **state) {
    uint64_t hashes[FRAMES + 1] = {0}, previous = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        bk_session *session = bk_open(*state, game_def(seed));
        play(session, seed, hashes);
        assert_int_not_equal(hashes[FRAMES], previous);
        previous = hashes[FRAMES];
        assert_replays(session, hashes, seed % 2);
        bk_session_close(session);
    }
}

static void a_bot_replays_without_the_bot(void **state) {
    uint64_t hashes[FRAMES + 1] = {0};
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        bk_session *session =
            bk_open(*state, (bk_session_def){.seed = seed, .bot = "brawler", .records = true});
        play(session, seed % 3 ? 0 : seed, hashes);
        assert_replays(session, hashes, seed % 2);
        bk_session_close(session);
    }
}

static void a_fight_that_a_bot_ends_replays(void **state) {
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        bk_session *session =
            bk_open(*state, (bk_session_def){.seed = seed, .bot = "brawler", .records = true});
        assert_int_equal(bk_session_seek(session, 5000), BK_FINISHED);
        bk_session *again = bk_open_recording(session, (bk_session_def){0});
        assert_int_equal(bk_session_seek(again, 5000), BK_FINISHED);
        assert_int_equal(bk_hash(&again->fight), bk_hash(&session->fight));
        assert_int_equal(again->diverged_at, -1);
        bk_session_close(again);
        bk_session_close(session);
    }
}

static void *take_snapshot(const bk_fight *fight, size_t *size) {
    void *snapshot = malloc(bk_snapshot_size(fight));
    assert_int_equal(bk_snapshot(fight, snapshot, bk_snapshot_size(fight), size), BK_OK);
    return snapshot;
}

static uint64_t run_frame(bk_fight *fight, uint32_t choice) {
    bk_play_host(fight, choice);
    bk_step(fight);
    return bk_hash(fight);
}

/* The world that is restored into has lived another life, so nothing can be left over by luck. */
static void a_snapshot_of_any_frame_gives_the_same_future(void **state) {
    enum { AHEAD = 25 };
    for (uint32_t seed = 1; seed <= 4; seed++) {
        bk_session_def def = {.seed = seed, .looks = seed % 2, .no_stand_ins = seed > 2};
        bk_session *first = bk_open(*state, def);
        def.seed += 100;
        bk_session *second = bk_open(*state, def);
        uint64_t hashes[FRAMES + AHEAD];
        void *snapshots[FRAMES];
        size_t sizes[FRAMES];
        for (uint32_t frame = 0; frame < FRAMES + AHEAD; frame++) {
            if (frame < FRAMES) snapshots[frame] = take_snapshot(&first->fight, &sizes[frame]);
            hashes[frame] = run_frame(&first->fight, bk_noise(seed, frame));
            run_frame(&second->fight, bk_noise(def.seed, frame));
        }
        for (uint32_t i = 0; i < FRAMES; i++) {
            uint32_t from = i * 113 % FRAMES;
            assert_int_equal(bk_restore(&second->fight, snapshots[from], sizes[from]), BK_OK);
            for (uint32_t frame = from; frame < from + AHEAD; frame++)
                assert_int_equal(run_frame(&second->fight, bk_noise(seed, frame)), hashes[frame]);
            free(snapshots[from]);
        }
        bk_session_close(first);
        bk_session_close(second);
    }
}

static void a_seek_lands_where_the_fight_was(void **state) {
    uint64_t hashes[FRAMES + 1] = {0};
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        bk_session_def def = game_def(seed);
        def.looks = true;
        def.bot = seed % 2 ? "brawler" : NULL;
        bk_session *session = bk_open(*state, def);
        hashes[0] = bk_hash(&session->fight);
        play(session, seed, hashes);
        for (uint32_t i = 0; i < 60; i++) {
            uint32_t frame = i == 30 ? 0 : bk_noise(seed, i) % (FRAMES + 1);
            bk_session_seek(session, frame);
            assert_int_equal(bk_hash(&session->fight), hashes[frame]);
        }
        bk_session_seek(session, FRAMES);
        assert_replays(session, hashes, false);
        bk_session_close(session);
    }
}

static void a_take_over_keeps_the_past_and_replays(void **state) {
    uint64_t hashes[FRAMES + 1] = {0};
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        bk_session_def def = {.seed = seed, .seeks = true, .bot = seed % 2 ? "brawler" : NULL};
        bk_session *session = bk_open(*state, def);
        play(session, def.bot ? 0 : seed, hashes);
        uint64_t old_end = hashes[FRAMES];
        uint32_t frame = 1 + bk_noise(seed, 0) % (FRAMES / 2);
        bk_problem problem;
        bk_session_seek(session, frame);
        assert_true(bk_session_take_over(session, &problem));
        assert_int_equal(bk_hash(&session->fight), hashes[frame]);
        play(session, seed + 100, hashes);
        assert_int_not_equal(hashes[FRAMES], old_end);
        assert_replays(session, hashes, false);
        bk_session_close(session);
    }
}

/* ---- Rollback: each host hears of the other's inputs late, and guesses until then ---- */

typedef struct peer {
    bk_session *session; /* for its memory: the test uses the public API alone */
    uint32_t side, heard;
    void *snapshots[FRAMES];
    size_t sizes[FRAMES];
    uint32_t wrong_guesses;
} peer;

static uint32_t input_of(uint32_t side, uint32_t frame) {
    return bk_noise(side + 1, frame);
}

static uint64_t simulate(peer *host, uint32_t frame) {
    bk_fight *fight = &host->session->fight;
    free(host->snapshots[frame]);
    host->snapshots[frame] = take_snapshot(fight, &host->sizes[frame]);
    for (uint32_t side = 0; side < 2; side++) {
        bool known = side == host->side || frame < host->heard;
        bk_play_host(fight, input_of(side, known ? frame : host->heard - 1));
    }
    bk_step(fight);
    return bk_hash(fight);
}

static void hear(peer *host, uint32_t heard, uint32_t now) {
    uint32_t from = host->heard;
    if (heard <= from) return;
    uint64_t guess = bk_hash(&host->session->fight);
    host->heard = heard;
    assert_in_range(bk_restore(&host->session->fight, host->snapshots[from], host->sizes[from]),
                    BK_OK, BK_FINISHED);
    for (uint32_t frame = from; frame < now; frame++) simulate(host, frame);
    host->wrong_guesses += bk_hash(&host->session->fight) != guess;
}

static void two_hosts_agree_after_rollback(void **state) {
    static peer hosts[] = {{.side = 0}, {.side = 1}, {.heard = FRAMES}};
    uint64_t hashes[3];
    for (uint32_t i = 0; i < 3; i++) {
        peer *host = &hosts[i];
        host->session = bk_open(*state, (bk_session_def){.seed = 7, .no_stand_ins = true});
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            uint32_t lag = 1 + bk_noise(i, frame) % 9;
            if (frame > lag) hear(host, frame - lag, frame);
            simulate(host, frame);
        }
        hear(host, FRAMES, FRAMES);
        hashes[i] = bk_hash(&host->session->fight);
        for (uint32_t frame = 0; frame < FRAMES; frame++) free(host->snapshots[frame]);
        bk_session_close(host->session);
    }
    assert_true(hosts[0].wrong_guesses > 20 && hosts[1].wrong_guesses > 20);
    assert_int_equal(hashes[0], hashes[2]);
    assert_int_equal(hashes[1], hashes[2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_replays_without_the_game),
        cmocka_unit_test(a_bot_replays_without_the_bot),
        cmocka_unit_test(a_fight_that_a_bot_ends_replays),
        cmocka_unit_test(a_snapshot_of_any_frame_gives_the_same_future),
        cmocka_unit_test(a_seek_lands_where_the_fight_was),
        cmocka_unit_test(a_take_over_keeps_the_past_and_replays),
        cmocka_unit_test(two_hosts_agree_after_rollback),
    };
    return cmocka_run_group_tests(tests, bk_load_arena, bk_free_arena);
}
