/* Any bytes as BulletML. A file may be refused, but the script that it becomes must compile. */
#include "bulletml/import.h"
#include "support.h"

static bool imported;

static const char *import(bk_sources *sources, uint32_t file, const char *bytes, size_t length,
                          const char *name) {
    const char *script = bk_import_bulletml(sources, file, bytes, length, name);
    imported = script != NULL;
    return script;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    imported = false;
    bk_program *program = bk_compile_program(bk_input_file("input.xml", data, size), NULL, import);
    bk_check_program(program);
    BK_REQUIRE(!imported || program->image, program->sources.diagnostics);
    bk_free_program(program);
    return 0;
}
