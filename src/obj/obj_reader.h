/* Lines, words and numbers, as OBJ and MTL files both write them. */
#ifndef BK_OBJ_OBJ_READER_H
#define BK_OBJ_OBJ_READER_H

#include "obj/obj.h"

typedef struct bk_obj_reader {
    const char *path;
    const char *at;
    uint32_t line;
    bk_obj_error *error;
} bk_obj_reader;

typedef struct bk_obj_word {
    const char *text;
    size_t length; /* 0 at the end of a statement */
} bk_obj_word;

enum { BK_OBJ_MAX_BYTES = 256 << 20 }; /* of one file */

/** Reports why a file could not be read, and returns false. */
bool bk_obj_unreadable(const char *path, const bk_text_file *file, bk_obj_error *error);

/** Reports a fault on the reader's line, and returns false. */
__attribute__((format(printf, 2, 3))) bool bk_obj_fail(const bk_obj_reader *reader,
                                                       const char *format, ...);

/** Reports that a word is not what belongs there, and returns false. */
bool bk_obj_expected(const bk_obj_reader *reader, const char *what, bk_obj_word found);

/** Skips what is left of this statement. Returns false at the end of the text. */
bool bk_obj_next_line(bk_obj_reader *reader);

bk_obj_word bk_obj_next_word(bk_obj_reader *reader);

/** The rest of the statement: a name, which may hold spaces. */
bk_obj_word bk_obj_rest(bk_obj_reader *reader);

bool bk_obj_word_is(bk_obj_word word, const char *text);

/** Whether a word is written as a decimal number. */
bool bk_obj_is_number(bk_obj_word word);

/** Reads the rest of the statement as `least` to `most` numbers in 32.32, and gives how many; 0
 * after failing. */
uint32_t bk_obj_numbers(bk_obj_reader *reader, int64_t *numbers, uint32_t least, uint32_t most);

static inline float bk_obj_float(int64_t number) {
    return (float)((double)number / 4294967296.0);
}

#endif
