/* Any bytes as a CSV file of params, and as a list of values. */
#include "base/text_file.h"
#include "playback/session/session.h"
#include "stats/stats.h"
#include "support.h"

static void check_rows(const bk_sweep *sweep) {
    for (size_t i = 0; i < sweep->count && i < 8; i++) {
        const bk_sweep_row *row = &sweep->rows[i];
        bk_session_def def = {.sets = (const char *const *)row->sets, .set_count = row->set_count};
        bk_problem problem;
        bk_session *session = bk_session_open(bk_sample_program(), &def, &problem);
        json_t *label = json_string(row->label);
        BK_REQUIRE(session, problem.text);
        BK_REQUIRE(label && row->set_count > 0, row->label);
        json_decref(label);
        bk_session_close(session);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bk_text_file file;
    if (!bk_decode_text(&file, (const char *)data, size)) return 0;
    for (int is_list = 0; is_list < 2; is_list++) {
        bk_sweep sweep = {0};
        bk_buffer warnings = {0};
        bk_problem problem = {""};
        bool ok = is_list ? bk_sweep_list(&sweep, bk_sample_program(), file.text, &problem)
                          : bk_sweep_table(&sweep, bk_sample_program(), "input.csv", file.text,
                                           &warnings, &problem);
        BK_REQUIRE(ok ? sweep.count > 0 : *problem.text && sweep.count == 0, problem.text);
        check_rows(&sweep);
        bk_buffer_free(&warnings);
        bk_free_sweep(&sweep);
    }
    free(file.text);
    return 0;
}
