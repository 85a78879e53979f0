/* The compiler's passes, in order. */
#include "compiler/declare/tests.h"
#include "compiler/link.h"
#include "compiler/lower/coder.h"
#include "compiler/lower/expr/terms.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/warnings.h"
#include "compiler/syntax/syntax.h"
#include "runtime/fixed.h"

#include <stdlib.h>

static uint64_t hash_sources(const bk_sources *sources) {
    uint64_t hash = 1;
    for (const bk_source_file *file = sources->files;
         file && file < sources->files + sources->file_count; file++)
        for (size_t i = 0; !file->standard && i < file->length; i++)
            hash = bk_hash_word(hash, (unsigned char)file->text[i]);
    return hash;
}

/* With a file or a `}` missing, any later error could be a result of that. */
static bool is_beyond_judging(const bk_sources *sources) {
    for (uint32_t i = 0; i < sources->record_count; i++) {
        const bk_diagnostic *record = &sources->records[i];
        if (record->severity == BK_SEVERITY_ERROR && record->code != BK_E_SYNTAX) return true;
    }
    return false;
}

static void compile(bk_compiler *c, const char *path, const char *text) {
    const uint32_t *errors = &c->sources->error_count;
    c->declarations = bk_load(c->sources, path, text);
    bool carries_on = c->sources->keeps_broken_code;
    if (*errors && !carries_on) return;
    c->sources->muted = is_beyond_judging(c->sources);
    c->has_own_names = bk_allocate(c->sources, c->sources->file_count * sizeof(bool));
    bk_apply_extensions(c);
    if (*errors && !carries_on) return;
    bk_begin_tables(c);
    bk_declare_builtin_types(c);
    bk_declare_builtins(c);
    bk_declare_test_builtins(c);
    bk_declare_tests(c);
    bk_declare_script(c);
    bk_define_kinds(c);
    bk_define_names(c);
    bk_compile_entry_points(c);
    bk_define_tests(c);
    bk_check_cues(c);
    bk_check_unused(c);
    bk_warn_of_lost_turns(c);
    bk_index_declarations(c);
    const bk_instance *query = c->query && !*errors ? bk_compile_query(c) : NULL;
    if (!*errors) bk_link(c);
    if (query) c->program->answer.pc = query->pc;

    c->program->source_hash = hash_sources(c->sources);
    if (!*errors) bk_check_unused_kinds(c);
}

static bool compile_within_memory(bk_compiler *c, const char *path, const char *text) {
    jmp_buf out_of_memory;
    c->sources->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) return false;
    if (setjmp(c->too_large)) return true;
    compile(c, path, text);
    return true;
}

bk_program *bk_compile(const bk_compile_def *def) {
    bk_program *program = calloc(1, sizeof *program);
    bk_compiler *c = malloc(sizeof *c);
    if (!program || !c) {
        free(program);
        free(c);
        return NULL;
    }
    program->sources.keeps_broken_code = def->names != NULL;
    program->sources.importer = def->importer;
    program->sources.file_system = def->files;
    program->compiler = c;
    *c = (bk_compiler){.program = program, .sources = &program->sources, .name_sink = def->names};
    c->with_tests = def->tests;
    c->notes_origins = def->origins;
    c->query = def->query;
    bool fitted = compile_within_memory(c, def->path, def->text);
    program->sources.out_of_memory = NULL;
    c->name_sink = NULL;
    if (fitted) return program;
    bk_free_program(program);
    return NULL;
}

bk_program *bk_compile_program(const char *path, const char *text, bk_importer *importer) {
    return bk_compile(&(bk_compile_def){.path = path, .text = text, .importer = importer});
}

void bk_free_program(bk_program *program) {
    if (!program) return;
    bk_sources_free(&program->sources);
    free(program->compiler);
    free(program);
}

bk_position bk_position_of(const bk_program *program, uint32_t pc) {
    const bk_site *site = bk_section_of(program->image, BK_SECTION_SITES);
    if (pc < bk_count_of(program->image, BK_SECTION_SITES)) site += pc;
    return (bk_position){site->cleanup % BK_MAX_FILES, site->position >> 12,
                         site->position & 0xFFFU};
}
