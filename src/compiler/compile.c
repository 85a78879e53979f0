/* The compiler's passes, in order. */
#include "compiler/coder.h"
#include "runtime/fixed.h"
#include "runtime/vm.h"

#include <stdlib.h>

static void report_assert(bk_compiler *c, const bk_instance *check, const bk_fault *fault,
                          bk_position at) {
    const char *why = *fault->why ? fault->why : fault->what;
    const char *hint = bk_format(c->sources, "the assert is at %s", bk_where(c, at));
    if (check->kind)
        bk_error(c->sources, check->kind->at, hint, "`%s` fails an assert: %s", check->kind->name,
                 why);
    else
        bk_error(c->sources, at, NULL, "an assert fails: %s", why);
}

/* Declarations' asserts may call functions, so the runtime itself works them out. */
static void run_asserts(bk_compiler *c) {
    bk_program *program = c->program;
    bk_def def = {
        .image = program->image, .image_size = program->image_size, .kernel = BK_KERNEL_SCALAR};
    def.memory_size = bk_memory_size(&def);
    def.memory = malloc(def.memory_size);
    if (!def.memory) longjmp(*c->sources->out_of_memory, 1);
    c->scratch = def.memory;
    bk_fight fight;
    bool ready = false;
    for (uint32_t i = 0; i < c->asserts.count; i++) {
        const bk_instance *check = c->asserts.items[i];
        if (!ready && bk_init(&fight, &def) != BK_OK) break;
        ready = bk_evaluate(bk_machine_of(&fight), check->pc, NULL);
        bk_fault fault = bk_get_fault(&fight);
        if (!ready)
            report_assert(c, check, &fault,
                          bk_position_of(program, bk_machine_of(&fight)->world->fault.pc));
    }
}

static uint64_t hash_sources(const bk_sources *sources) {
    uint64_t hash = 1;
    for (const bk_source_file *file = sources->files; file < sources->files + sources->file_count;
         file++)
        for (size_t i = 0; !file->standard && i < file->length; i++)
            hash = bk_hash_word(hash, (unsigned char)file->text[i]);
    return hash;
}

static void compile(bk_compiler *c, const char *path, const char *text) {
    const uint32_t *errors = &c->sources->error_count;
    c->declarations = bk_load(c->sources, path, text);
    if (*errors) return;
    bk_begin_tables(c);
    bk_declare_script(c);
    bk_define_kinds(c);
    bk_define_names(c);
    bk_compile_roots(c);
    bk_check_unused(c);
    if (!*errors) bk_link(c);
    if (!*errors && c->asserts.count) run_asserts(c);
    if (*errors) c->program->image = NULL;
    c->program->source_hash = hash_sources(c->sources);
}

static bool compile_within_memory(bk_compiler *c, const char *path, const char *text) {
    jmp_buf out_of_memory;
    c->sources->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) return false;
    compile(c, path, text);
    return true;
}

bk_program *bk_compile_program(const char *path, const char *text, bk_importer *importer) {
    bk_program *program = calloc(1, sizeof *program);
    if (!program) return NULL;
    program->sources.importer = importer;
    bk_compiler c = {.program = program, .sources = &program->sources};
    bool fitted = compile_within_memory(&c, path, text);
    program->sources.out_of_memory = NULL;
    free(c.scratch);
    if (fitted) return program;
    bk_free_program(program);
    return NULL;
}

void bk_free_program(bk_program *program) {
    if (program) bk_sources_free(&program->sources);
    free(program);
}

bk_position bk_position_of(const bk_program *program, uint32_t pc) {
    const bk_site *site = bk_section_of(program->image, BK_SECTION_SITES);
    if (pc < bk_count_of(program->image, BK_SECTION_SITES)) site += pc;
    return (bk_position){site->cleanup % BK_MAX_FILES, site->position >> 12,
                         site->position & 0xFFFU};
}

const bk_function *bk_function_at(const bk_program *program, uint32_t pc) {
    uint32_t low = 0;
    for (uint32_t high = program->function_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (program->functions[middle].pc <= pc)
            low = middle;
        else
            high = middle;
    }
    return &program->functions[low];
}
