/* usage: compare_builds FIRST COUNT NATIVE_EVERY FRAMES [FILE...]
 *
 * Plays scripts as plain, optimised, stripped and native builds, which must all do the same. It
 * takes the files that compile, and two generated scripts for each of COUNT seeds from FIRST. One
 * script in NATIVE_EVERY is also built natively. $NATIVE_CC replaces the command that compiles
 * those.
 */
#include "builds/generate.h"
#include "builds/play.h"
#include "bulletml/import.h"
#include "check/generate/generate.h"
#include "compiler/optimise/optimise.h"
#include "playback/files/c_export.h"
#include "runtime/native_fight.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NATIVE_BATCH = 40, EVERYTHING = (1 << ASPECT_COUNT) - 1 };

static const char strict_cc[] =
    "'" BK_C_COMPILER "' -std=c99 -O0 -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror";

typedef struct subject {
    char *label; /* its path, or its text */
    bk_program *program;
    const bk_image *stripped;
    uint32_t seed;
} subject;

static struct {
    uint32_t native_every, frames;
    uint32_t scripts, natives, frames_played, dozing_frames, faults, budget_faults;
    subject waiting[NATIVE_BATCH];
    uint32_t waiting_count;
} run;

static void require(bool holds, const char *problem, const char *detail) {
    if (holds) return;
    fprintf(stderr, "%s\n%s\n", detail, problem);
    exit(1);
}

static void compare(const subject *s, const char *builds, play_def def, const void *other,
                    size_t other_size, unsigned aspects) {
    static const char *const names[ASPECT_COUNT] = {"hash",    "statuses", "events", "notes",
                                                    "faults",  "budget",   "waits",  "places",
                                                    "drawing", "snapshot"};
    static play_record first, second;
    play(&def, &first);
    def.image = other;
    def.image_size = other_size;
    play(&def, &second);
    for (uint32_t frame = 0; frame < first.frames; frame++) {
        for (int i = 0; i < ASPECT_COUNT; i++) {
            if (!(aspects >> i & 1) || first.sums[frame][i] == second.sums[frame][i]) continue;
            fprintf(stderr, "%s\nthe %s builds differ in %s on frame %u (seed %u, budget %u)\n",
                    s->label, builds, names[i], frame, def.seed, s->program->image->budget);
            exit(1);
        }
    }
    require(first.fault != BK_FAULT_CORRUPT, "the fight was called corrupt", s->label);
    run.frames_played += first.frames;
    run.dozing_frames += second.dozing_frames;
    run.faults += first.fault != BK_FAULT_NONE;
    run.budget_faults += first.fault == BK_FAULT_BUDGET;
}

static size_t size_of(const bk_image *image) {
    return image->words * sizeof(uint32_t);
}

static play_def def_of(const subject *s, const bk_image *image, bool as_shipped) {
    return (play_def){image, size_of(image), s->seed, run.frames, as_shipped};
}

/* Odd seeds take the stripped image. */
static const bk_image *native_source_of(const subject *s) {
    return s->seed % 2 ? s->stripped : s->program->image;
}

static void *compile_natives(void) {
    bk_buffer source = {0}, command = {0};
    for (uint32_t i = 0; i < run.waiting_count; i++) {
        char name[16];
        bk_program built = *run.waiting[i].program;
        built.image = native_source_of(&run.waiting[i]);
        snprintf(name, sizeof name, "fight%u", i);
        bk_add_c_native(&source, &built, name, i ? "" : bk_native_prelude);
    }
    char library[] = "/tmp/bosskit-natives-XXXXXX";
    require(close(mkstemp(library)) == 0, "cannot make a temporary file", library);
    const char *cc = getenv("NATIVE_CC");
    bk_buffer_print(&command, "%s -shared -fPIC -x c - -o %s", cc ? cc : strict_cc, library);
    FILE *compiler = popen(bk_buffer_text(&command), "w"); // NOLINT(cert-env33-c): our own text
    require(compiler && fputs(bk_buffer_text(&source), compiler) >= 0, "cannot run", command.text);
    bool compiled = pclose(compiler) == 0;
    void *loaded = compiled ? dlopen(library, RTLD_NOW) : NULL;
    unlink(library);
    require(loaded, "the native fights do not build", compiled ? dlerror() : command.text);
    bk_buffer_free(&source);
    bk_buffer_free(&command);
    return loaded;
}

static void free_subject(subject *s) {
    bk_free_program(s->program);
    free(s->label);
}

static void compare_natives(void) {
    if (!run.waiting_count) return;
    void *library = compile_natives();
    for (uint32_t i = 0; i < run.waiting_count; i++) {
        subject *s = &run.waiting[i];
        char name[32];
        snprintf(name, sizeof name, "fight%u_image", i);
        const bk_image *image = native_source_of(s);
        /* Where one has a batch the other has a relay, and they leave different dead words. */
        const bool has_batches = bk_count_of(image, BK_SECTION_BATCHES);
        const unsigned aspects = has_batches ? EVERYTHING & ~(1U << SNAPSHOT) : EVERYTHING;
        compare(s, "interpreted and native", def_of(s, image, image == s->stripped),
                dlsym(library, name), sizeof(bk_native_fight), aspects);
        free_subject(s);
    }
    dlclose(library);
    run.natives += run.waiting_count;
    run.waiting_count = 0;
}

/* The plain and optimised images of a script, with a budget so small that it may run out anywhere.
 */
static void compare_on_budget(subject *s, const bk_image *plain, uint32_t budget) {
    bk_image *images[] = {(bk_image *)plain, (bk_image *)s->program->image,
                          (bk_image *)s->stripped};
    for (int i = 0; i < 3; i++) {
        images[i]->budget = budget;
        images[i]->stamp = bk_image_stamp(images[i]);
    }
    const unsigned same_world = EVERYTHING & ~(1U << SNAPSHOT);
    compare(s, "plain and optimised", def_of(s, plain, false), images[1], size_of(images[1]),
            same_world);
    compare(s, "plain and stripped", def_of(s, plain, true), images[2], size_of(images[2]),
            same_world & ~(1U << PLACES));
}

static void compare_script(const char *path, const char *text, uint32_t seed) {
    subject s = {strdup(text ? text : path), bk_compile_program(path, text, bk_import_bulletml),
                 NULL, seed};
    require(s.program && s.label, "out of memory", path);
    const bk_image *plain = s.program->image;
    require(plain || !text, s.program->sources.diagnostics, text);
    if (!plain) {
        free_subject(&s);
        return;
    }
    require(bk_optimise(s.program) && (s.stripped = bk_strip(s.program)), "out of memory", path);
    /* A script that tests the budget itself would spend most of the run. */
    uint32_t budgets[] = {2 + seed * 7 % (seed % 4 ? 97 : 1499),
                          plain->budget < 200000 ? plain->budget : 200000};
    bool small_last = seed % 5 == 0;
    compare_on_budget(&s, plain, budgets[small_last]);
    compare_on_budget(&s, plain, budgets[!small_last]);
    if (run.scripts++ % run.native_every) {
        free_subject(&s);
        return;
    }
    run.waiting[run.waiting_count++] = s;
    if (run.waiting_count == NATIVE_BATCH) compare_natives();
}

int main(int argc, char **argv) {
    uint32_t numbers[4] = {0};
    for (int i = 0; i < 4 && i + 1 < argc; i++)
        numbers[i] = (uint32_t)strtoul(argv[i + 1], NULL, 10);
    run.native_every = numbers[2];
    run.frames = numbers[3];
    require(run.native_every && run.frames && run.frames <= MOST_FRAMES, "",
            "usage: compare_builds FIRST COUNT NATIVE_EVERY FRAMES [FILE...]");
    for (int i = 5; i < argc; i++) compare_script(argv[i], NULL, numbers[0] + (uint32_t)i);
    bk_buffer text = {0};
    for (uint32_t seed = numbers[0]; seed < numbers[0] + numbers[1]; seed++) {
        bk_buffer_clear(&text);
        generate_script(&text, seed, false);
        compare_script("generated.boss", bk_buffer_text(&text), seed);
        bk_buffer_clear(&text);
        generate_busy_script(&text, seed);
        compare_script("generated.boss", bk_buffer_text(&text), seed);
    }
    bk_buffer_free(&text);
    compare_natives();
    printf(
        "%u scripts agree, %u of them natively too: %u frames, %u with actors dozing; %u faults, "
        "%u of them of the budget\n",
        run.scripts, run.natives, run.frames_played, run.dozing_frames, run.faults,
        run.budget_faults);
    require(run.scripts && run.natives, "nothing was compared", "");
    require(numbers[1] < 10 || run.dozing_frames, "no actor ever dozed", "");
    return 0;
}
