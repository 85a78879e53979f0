/* Turns files into text just as the command would, for a page to edit. */
#include "exports.h"
#include "memory_files.h"

#include "base/json.h"
#include "bulletml/import.h"

char *bk_tools_decode(const char *path, bool is_bulletml) {
    bk_text_file bytes = {0}, decoded = {0};
    bool read = bk_files_read(bk_tools_files(), path, SIZE_MAX, &bytes);
    if (read)
        (is_bulletml ? bk_decode_bulletml : bk_decode_text)(&decoded, bytes.text, bytes.length);
    json_t *outcome = decoded.text
                          ? json_pack("{ss}", "text", decoded.text)
                          : json_pack("{ss}", "problem", (read ? &decoded : &bytes)->problem);
    char *answer = json_dumps(outcome, JSON_COMPACT);
    json_decref(outcome);
    free(bytes.text);
    free(decoded.text);
    return answer;
}
