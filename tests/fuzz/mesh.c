/* A real collision mesh with any changes: the first bytes are a query's arguments, and the rest are
 * edits. */
#include "runtime/mesh.h"
#include "compiler/lower/expr/collision_mesh.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 6 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bk_sources sources;
    static const int32_t *sample;
    static uint32_t sample_words;
    if (!sample)
        sample = bk_build_mesh(&sources, "tests/fuzz/room.obj", (bk_position){0}, &sample_words);
    BK_REQUIRE(sample, NULL);

    int32_t args[MOST_WORDS];
    int32_t result[MOST_WORDS];
    if (size < sizeof args) return 0;
    memcpy(args, data, sizeof args);
    uint32_t *edited = bk_exact_copy(sample, sample_words * sizeof *sample);
    size_t words = bk_apply_edits(edited, sample_words, data + sizeof args, size - sizeof args);
    int32_t *mesh = bk_exact_copy(edited, words * sizeof *mesh);
#define QUERY(name, arg_words, result_words) bk_mesh_##name(mesh, (uint32_t)words, args, result);
    BK_MESH_NATIVES(QUERY)
    free(mesh);
    free(edited);
    return 0;
}
