/* Any bytes as a replay. One that is accepted must play, seek, and read back as it is written. */
#include "playback/session/session.h"
#include "support.h"

#include <string.h>

enum { FRAMES = 20 };

static void write_and_read_back(const bk_replay *replay, const bk_program *program) {
    bk_buffer first = {0};
    bk_buffer second = {0};
    bk_replay again;
    bk_problem problem;
    bk_add_replay(&first, replay, program);
    BK_REQUIRE(bk_parse_replay(&again, program, "again", first.text, NULL, &problem), problem.text);
    bk_add_replay(&second, &again, program);
    BK_REQUIRE(strcmp(first.text, second.text) == 0, second.text);
    bk_replay_free(&again);
    bk_buffer_free(&first);
    bk_buffer_free(&second);
}

static void play(const bk_replay *replay, const bk_program *program) {
    bk_problem problem;
    bk_session_def def = {.replay = replay, .seeks = true};
    bk_session *session = bk_session_open(program, &def, &problem);
    if (!session) return;
    bk_session_seek(session, FRAMES);
    uint64_t hash = bk_hash(&session->fight);
    bk_session_seek(session, FRAMES / 4);
    bk_session_seek(session, FRAMES);
    BK_REQUIRE(bk_hash(&session->fight) == hash, "seeking changed the fight");
    bk_session_close(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bk_program *program = bk_sample_program();
    bk_replay replay = {0};
    bk_problem problem = {""};
    if (!bk_read_replay(&replay, program, bk_input_file("input.replay", data, size), &problem)) {
        BK_REQUIRE(*problem.text, "refused with no message");
        return 0;
    }
    write_and_read_back(&replay, program);
    play(&replay, program);
    bk_replay_free(&replay);
    return 0;
}
