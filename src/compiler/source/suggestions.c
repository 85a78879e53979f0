/* Guesses at what a misspelt name meant. */
#include "compiler/source/source.h"

#include <string.h>

enum { LONGEST_GUESS = 64 };

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* Insertions, deletions, changes and swaps of neighbours; capitals make no difference. */
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
    uint32_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void bk_suggest(bk_suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted);
    size_t length = strlen(candidate);
    if (wanted_length > LONGEST_GUESS || length > LONGEST_GUESS) return;
    if (strcmp(suggestion->wanted, candidate) == 0) return;
    uint32_t distance =
        edit_distance(suggestion->wanted, (uint32_t)wanted_length, candidate, (uint32_t)length);
    size_t longer = length > wanted_length ? length : wanted_length;
    if (distance > longer / 3) return;
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

const char *bk_suggestion_hint(bk_sources *sources, const bk_suggestion *suggestion) {
    return suggestion->best ? bk_format(sources, "did you mean `%s`?", suggestion->best) : NULL;
}
