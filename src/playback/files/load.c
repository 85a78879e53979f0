#include "playback/files/load.h"

#include "base/text_file.h"
#include "bulletml/import.h"
#include "compiler/optimise/optimise.h"
#include "runtime/fixed.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bk_program *bk_compile_file_from(const bk_files *files, const char *path) {
    bk_program *program =
        bk_compile(&(bk_compile_def){.path = path, .files = files, .importer = bk_import_bulletml});
    if (!program || !program->image || bk_optimise(program)) return program;
    bk_free_program(program);
    return NULL;
}

bk_program *bk_compile_file(const char *path) {
    return bk_compile_file_from(&bk_disk_files, path);
}

bk_program *bk_load_program(const char *path, bk_buffer *errors) {
    return bk_load_program_from(&bk_disk_files, path, errors);
}

bk_program *bk_load_program_from(const bk_files *files, const char *path, bk_buffer *errors) {
    bk_program *program = bk_compile_file_from(files, path);
    if (program && program->image) return program;
    if (program && program->sources.diagnostics)
        bk_buffer_add(errors, program->sources.diagnostics);
    else
        bk_buffer_print(errors, "%s: error: out of memory\n", path);
    if (program) bk_free_program(program);
    return NULL;
}

uint64_t bk_stamp_file(uint64_t stamp, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) return bk_hash_word(stamp, 1);
    stamp = bk_hash_word(bk_hash_word(stamp, (uint32_t)about.st_size), (uint32_t)about.st_ino);
#ifdef __linux__
    stamp = bk_hash_word(stamp, (uint32_t)about.st_mtim.tv_nsec);
#endif
    return bk_hash_word(stamp, (uint32_t)about.st_mtime);
}

uint64_t bk_stamp_sources(uint64_t stamp, const bk_program *program) {
    for (uint32_t i = 0; i < program->sources.input_count; i++)
        if (program->sources.inputs[i].built_in)
            stamp = bk_stamp_file(stamp, program->sources.inputs[i].path);
    return stamp;
}

bool bk_is_image_file(const char *path) {
    struct stat about;
    /* To peek into a pipe would take its first bytes away. */
    int file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? open(path, O_RDONLY) : -1;
    if (file < 0) return false;
    uint32_t magic = 0;
    bool whole = read(file, &magic, sizeof magic) == sizeof magic;
    close(file);
    const char *extension = strrchr(path, '.');
    return (whole && (magic == BK_IMAGE_MAGIC || magic == __builtin_bswap32(BK_IMAGE_MAGIC))) ||
           (extension && strcmp(extension, ".bki") == 0);
}

static bool adopt_image(bk_program *program, const void *image, size_t size) {
    jmp_buf out_of_memory;
    program->sources.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory) == 0) {
        program->image = memcpy(bk_allocate(&program->sources, size + 1), image, size);
        program->image_size = size;
    }
    program->sources.out_of_memory = NULL;
    return program->image != NULL;
}

bk_program *bk_program_from_image(const void *image, size_t size, bk_problem *problem) {
    bk_program *program = calloc(1, sizeof *program);
    bool copied = program && adopt_image(program, image ? image : "", image ? size : 0);
    bk_status status = copied ? bk_verify(program->image, program->image_size) : BK_OK;
    if (copied && status == BK_OK) return program;
    bk_fail(problem, "%s", copied ? bk_status_text(status) : "out of memory");
    if (program) bk_free_program(program);
    return NULL;
}

bk_program *bk_load_image(const char *path, bk_problem *problem) {
    enum { MOST_BYTES = 512 << 20 };
    bk_text_file file;
    if (!bk_read_bytes(&file, path, MOST_BYTES)) {
        bk_fail(problem, "cannot read %s: %s", path, file.problem);
        return NULL;
    }
    bk_program *program = bk_program_from_image(file.text, file.length, problem);
    free(file.text);
    if (!program) bk_fail(problem, "%s: %s", path, problem->text);
    return program;
}
