/* The command line: each command lists its options, and gets parsing and --help from here. */
#ifndef BK_CLI_OPTIONS_H
#define BK_CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { BK_EXIT_OK, BK_EXIT_FAULT, BK_EXIT_USAGE, BK_EXIT_SUSPECTED };

/** The values of an option that may be given again and again. */
typedef struct bk_option_list {
    const char *items[256];
    uint32_t count;
} bk_option_list;

/** Set one of the five targets; it keeps its value if the option is left out. */
typedef struct bk_option {
    const char *name;  /* "--frames" */
    const char *value; /* "N", for the help; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    bk_option_list *list;
    uint32_t *whole;
    double *number;
    double low, high; /* for `whole` and `number`; a `high` of 0 means 2^32 - 1 */
    bool *given;      /* optional */
    bool required;
    const char *alias; /* "-o" */
} bk_option;

typedef struct bk_usage {
    const char *command;  /* "render" */
    const char *synopsis; /* "FILE -o OUT" */
    const char *summary;
    const char **operands; /* gets exactly `operand_count` of them */
    uint32_t operand_count;
    const bk_option *options[3]; /* each ends with {0} */
    uint32_t *operands_given; /* if set, it takes from 1 to `operand_count`, and counts them here */
} bk_usage;

/** Reads the arguments after the command's name, which is argv[0]. Returns false if the command
 * should stop with `*status`: the help or an error has then been printed. */
bool bk_parse_options(const bk_usage *usage, int argc, char **argv, int *status);

/** Prints `bosskit: error: ...` on stderr. Returns BK_EXIT_USAGE. */
__attribute__((format(printf, 1, 2))) int bk_complain(const char *format, ...);

/** Runs a command as a program's `main`: a closed pipe or a full disk becomes an error. */
int bk_command_main(int (*command)(int argc, char **argv), int argc, char **argv);

#endif
