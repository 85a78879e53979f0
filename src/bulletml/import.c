#include "bulletml/import.h"

#include "bulletml/pattern.h"

const char *bk_import_bulletml(bk_sources *sources, uint32_t file, const char *bytes, size_t length,
                               const char *name) {
    uint32_t errors = sources->error_count;
    bk_recode_xml(sources, file, bytes, length);
    bk_pattern pattern = {.sources = sources};
    if (!bk_read_xml(sources, file, &pattern.document)) return NULL;
    bk_lower_pattern(&pattern);
    if (sources->error_count != errors || errors >= BK_MAX_ERRORS) return NULL;
    bk_analyse_pattern(&pattern);
    return bk_write_pattern(&pattern, sources->files[file].path, name);
}
