#include "obj/obj_reader.h"

#include "base/text_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The largest whole part keeps differences of positions inside 64 bits. */
enum { LARGEST = 500000000, LONGEST_EXPONENT = 400, LONGEST_QUOTE = 40 };

bool bk_obj_unreadable(const char *path, const bk_text_file *file, bk_obj_error *error) {
    return bk_obj_fail(&(bk_obj_reader){path, "", 0, error}, "cannot read it: %s", file->problem);
}

bool bk_obj_fail(const bk_obj_reader *reader, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char line[16] = "";
    if (reader->line > 0) (void)snprintf(line, sizeof line, ":%lu", (unsigned long)reader->line);
    reader->error->line = reader->line;
    (void)snprintf(reader->error->message, sizeof reader->error->message, "%.700s%s: %s",
                   reader->path, line, cause);
    return false;
}

bool bk_obj_expected(const bk_obj_reader *reader, const char *what, bk_obj_word found) {
    if (found.length == 0) return bk_obj_fail(reader, "expected %s, but the line ends", what);
    size_t shown = found.length < LONGEST_QUOTE ? found.length : LONGEST_QUOTE;
    while (shown > 0 && (found.text[shown] & 0xC0) == 0x80) shown--;
    return bk_obj_fail(reader, "expected %s, but found `%.*s`", what, (int)shown, found.text);
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool continues(const char *at) {
    return at[0] == '\\' && at[1] == '\n';
}

static void skip_blanks(bk_obj_reader *reader) {
    for (; is_blank(*reader->at) || continues(reader->at); reader->at++) {
        if (*reader->at != '\\') continue;
        reader->at++;
        reader->line++;
    }
}

bool bk_obj_next_line(bk_obj_reader *reader) {
    while (bk_obj_next_word(reader).length > 0) continue;
    reader->at += strcspn(reader->at, "\n");
    if (*reader->at == '\0') return false;
    reader->at++;
    reader->line++;
    return true;
}

bk_obj_word bk_obj_next_word(bk_obj_reader *reader) {
    skip_blanks(reader);
    const char *start = reader->at;
    while (strchr(" \t\n#", *reader->at) == NULL && !continues(reader->at)) reader->at++;
    return (bk_obj_word){start, (size_t)(reader->at - start)};
}

bk_obj_word bk_obj_rest(bk_obj_reader *reader) {
    skip_blanks(reader);
    bk_obj_word rest = {reader->at, 0};
    /* Exporters write names such as "Material #25", so only a lone # starts a comment here. */
    while (*reader->at != '\0' && *reader->at != '\n' && strncmp(reader->at, " # ", 3) != 0) {
        if (!is_blank(*reader->at++)) rest.length = (size_t)(reader->at - rest.text);
    }
    return rest;
}

bool bk_obj_word_is(bk_obj_word word, const char *text) {
    return strlen(text) == word.length && memcmp(word.text, text, word.length) == 0;
}

typedef struct decimal {
    bool negative;
    const char *whole, *fraction;
    long whole_digits, fraction_digits, exponent;
} decimal;

static long count_digits(const char *at) {
    return (long)strspn(at, "0123456789");
}

/* Returns where the exponent ends, or NULL if it has no digits. */
static const char *scan_exponent(const char *at, long *exponent) {
    bool negative = *at == '-';
    if (*at == '-' || *at == '+') at++;
    if (!is_digit(*at)) return NULL;
    for (; is_digit(*at); at++) {
        if (*exponent < LONGEST_EXPONENT) *exponent = *exponent * 10 + (*at - '0');
    }
    if (negative) *exponent = -*exponent;
    return at;
}

static bool scan_decimal(bk_obj_word word, decimal *number) {
    const char *at = word.text;
    *number = (decimal){.negative = *at == '-'};
    if (*at == '-' || *at == '+') at++;
    number->whole = at;
    number->whole_digits = count_digits(at);
    at += number->whole_digits;
    if (*at == '.') at++;
    number->fraction = at;
    number->fraction_digits = count_digits(at);
    at += number->fraction_digits;
    if (*at == 'e' || *at == 'E') at = scan_exponent(at + 1, &number->exponent);
    return number->whole_digits + number->fraction_digits > 0 && at == word.text + word.length;
}

static int64_t digit_at(const decimal *number, long index) {
    if (index < 0 || index >= number->whole_digits + number->fraction_digits) return 0;
    if (index < number->whole_digits) return number->whole[index] - '0';
    return number->fraction[index - number->whole_digits] - '0';
}

/* Works in integers, since strtod follows the locale and rounds twice on the way to fixed point. */
static bool to_fixed(const decimal *number, int64_t *value) {
    const int64_t one = INT64_C(1) << 32;
    long point = number->whole_digits + number->exponent;
    int64_t whole = 0;
    for (long i = 0; i < point; i++) {
        whole = whole * 10 + digit_at(number, i);
        if (whole > LARGEST) return false;
    }
    int64_t fraction = 0;
    for (long i = number->whole_digits + number->fraction_digits - 1; i >= point; i--) {
        fraction = (fraction + digit_at(number, i) * one) / 10;
    }
    *value = (whole * one + fraction) * (number->negative ? -1 : 1);
    return true;
}

bool bk_obj_is_number(bk_obj_word word) {
    decimal number;
    return scan_decimal(word, &number);
}

static bool read_number(const bk_obj_reader *reader, bk_obj_word word, int64_t *value) {
    decimal number;
    if (!scan_decimal(word, &number)) {
        bool comma = memchr(word.text, ',', word.length) != NULL;
        return bk_obj_expected(reader, comma ? "a number with no comma" : "a number", word);
    }
    return to_fixed(&number, value) || bk_obj_expected(reader, "a number under 500 million", word);
}

uint32_t bk_obj_numbers(bk_obj_reader *reader, int64_t *numbers, uint32_t least, uint32_t most) {
    for (uint32_t count = 0;; count++) {
        bk_obj_word word = bk_obj_next_word(reader);
        if (word.length == 0 && count >= least) return count;
        bool read = count < most ? read_number(reader, word, &numbers[count])
                                 : bk_obj_expected(reader, "the end of the line", word);
        if (!read) return 0;
    }
}
