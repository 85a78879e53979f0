#include "prover/scripts.h"

#include <stdio.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

bk_program *compile_generated_on(uint32_t seed, topic_set wanted) {
    bk_buffer text = {0};
    generate_script_on(&text, seed, false, wanted);
    bk_program *program = bk_compile_program("generated.boss", bk_buffer_text(&text), NULL);
    assert_non_null(program);
    if (!program->image) fail_msg("seed %u: %s%s", seed, program->sources.diagnostics, text.text);
    bk_buffer_free(&text);
    return program;
}

bk_program *compile_generated(uint32_t seed) {
    static const char *const wide[][2] = {
        {"", ""},       {"counters", ""}, {"long_waits", ""}, {"counters", "long_waits"},
        {"", "timers"}, {"counters", ""}, {"lines", ""},      {"planes", ""}};
    const char *const *wanted = wide[seed % (sizeof wide / sizeof *wide)];
    return compile_generated_on(seed, topic_named(wanted[0]) | topic_named(wanted[1]));
}

void report_disagreement(uint32_t *count, uint32_t seed, const bk_program *program,
                         const char *what) {
    printf("seed %u: %s\n", seed, what);
    if (!(*count)++) puts(program->sources.files[program->sources.main_file].text);
}
