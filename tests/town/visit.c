#include "town/visit.h"

#include "playback/files/load.h"

#include <stdio.h>
#include <string.h>

static bk_program *program;
static bk_session *session;
static bk_stage *stage;

int bk_load_town(void **state) {
    (void)state;
    bk_buffer errors = {0};
    program = bk_load_program(BK_PROBE, &errors);
    fputs(bk_buffer_text(&errors), stderr);
    bk_buffer_free(&errors);
    stage = bk_create_stage();
    return !program || !stage;
}

int bk_unload_town(void **state) {
    (void)state;
    bk_session_close(session);
    bk_destroy_stage(stage);
    bk_free_program(program);
    return 0;
}

bk_session *bk_visit(const char *bot, bool looks, const char *const *sets) {
    bk_session_def def = {.bot = bot, .looks = looks, .sets = sets, .seed = 1};
    while (sets[def.set_count]) def.set_count++;
    bk_problem problem;
    bk_session_close(session);
    session = bk_session_open(program, &def, &problem);
    if (!session) fail_msg("%s", problem.text);
    return session;
}

const bk_draw_list *bk_picture_of(uint32_t frame) {
    assert_int_equal(bk_session_seek(session, frame + 1), BK_OK);
    const bk_draw_list *list = bk_stage_draw(stage, &session->fight, 0);
    assert_non_null(list);
    bk_fault fault = bk_get_look_fault(&session->fight);
    if (fault.kind) fail_msg("%s:%u: %s", fault.place.file, fault.place.line, fault.what);
    return list;
}

bool bk_has_image(const bk_item *item, const char *name) {
    const char *slash = strrchr(item->image, '/');
    return slash && strcmp(slash + 1, name) == 0;
}
