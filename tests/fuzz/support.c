#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void bk_found(const char *what, const char *detail) {
    (void)fprintf(stderr, "finding: not so that %s\n%s\n", what, detail ? detail : "");
    abort();
}

void *bk_exact_copy(const void *data, size_t size) {
    void *copy = malloc(size ? size : 1);
    BK_REQUIRE(copy, "out of memory");
    return memcpy(copy, data, size);
}

enum { MOST_FILES = 2, LONGEST_PATH = 512 };
static char folder[LONGEST_PATH / 2];
static char paths[MOST_FILES][LONGEST_PATH];

static void remove_folder(void) {
    for (int i = 0; i < MOST_FILES; i++) unlink(paths[i]);
    rmdir(folder);
}

const char *bk_input_file(const char *name, const void *data, size_t size) {
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/bosskit-XXXXXX", parent ? parent : "/tmp");
        BK_REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0, folder);
    }
    char *path = paths[*paths[0] && strcmp(paths[0] + strlen(folder) + 1, name) != 0];
    (void)snprintf(path, LONGEST_PATH, "%s/%s", folder, name);
    unlink(path); /* to overwrite a file makes some file systems wait for the disk */
    FILE *file = fopen(path, "wb");
    BK_REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, path);
    return path;
}

bool bk_may_leave_folder(const uint8_t *data, size_t size) {
    uint8_t last = 0;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '/' && (last == '"' || last == '.')) return true;
        if (data[i]) last = data[i]; /* UTF-16 has zeros between */
    }
    return false;
}

const bk_program *bk_sample_program(void) {
    static const bk_program *program;
    bk_buffer errors = {0};
    if (!program) program = bk_load_program("tests/fuzz/fight.boss", &errors);
    BK_REQUIRE(program, errors.text);
    return program;
}

size_t bk_apply_edits(uint32_t *words, size_t count, const uint8_t *data, size_t size) {
    struct {
        uint16_t at;
        uint8_t how, unused;
        uint32_t value;
    } edit;
    for (; size >= sizeof edit && count; data += sizeof edit, size -= sizeof edit) {
        memcpy(&edit, data, sizeof edit);
        uint32_t *word = &words[edit.at % count];
        switch (edit.how % 8) {
        case 0: *word = edit.value & 0xFFU; break;
        case 1: *word += (edit.value & 0xFU) - 8; break;
        case 2: *word ^= 1U << edit.value % 32; break;
        case 3: *word = words[edit.value % count]; break;
        case 4: *word = (edit.value & 3U) << 30 | (edit.value & 4U ? 0x3FFFFFFFU : 0); break;
        case 5: count -= edit.value % 16 ? 0 : edit.at % count; break;
        default: *word = edit.value; break;
        }
    }
    return count;
}
