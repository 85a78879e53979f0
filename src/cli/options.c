#include "cli/options.h"

#include "base/decimal.h"
#include "base/file_guard.h"
#include "compiler/source/source.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { MOST_OPTIONS = 64 };

/* All of a command's options, in one row. */
typedef struct option_table {
    const bk_usage *usage;
    const bk_option *options[MOST_OPTIONS];
    bool seen[MOST_OPTIONS];
    size_t count;
} option_table;

int bk_complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bosskit: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return BK_EXIT_USAGE;
}

static void print_help(const option_table *table) {
    const bk_usage *usage = table->usage;
    printf("Usage: bosskit %s%s%s%s\n\n%s\n\nOptions:\n", usage->command,
           *usage->synopsis ? " " : "", usage->synopsis,
           table->count && !strstr(usage->synopsis, "OPTION") ? " [OPTIONS]" : "", usage->summary);
    for (size_t i = 0; i < table->count; i++) {
        const bk_option *option = table->options[i];
        char form[64];
        snprintf(form, sizeof form, "%s%s%s %s", option->alias ? option->alias : "",
                 option->alias ? ", " : "", option->name, option->value ? option->value : "");
        printf("  %-22s %s\n", form, option->help);
    }
    printf("  %-22s %s\n", "-h, --help", "show this help");
}

static bool is_spelt(const char *spelling, const char *argument, size_t length) {
    return spelling && strlen(spelling) == length && strncmp(spelling, argument, length) == 0;
}

static void complain_of_unknown(const option_table *table, const char *argument, size_t length) {
    char name[80];
    snprintf(name, sizeof name, "%.*s", (int)length, argument);
    bk_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < table->count; i++) bk_suggest(&suggestion, table->options[i]->name);
    if (suggestion.best)
        bk_complain("unknown option `%s`; did you mean `%s`?", name, suggestion.best);
    else
        bk_complain("unknown option `%s`; see `bosskit %s --help`", name, table->usage->command);
}

static bool store_number(const bk_option *option, const char *value) {
    double number, high = option->high != 0 ? option->high : UINT32_MAX;
    const char *end = value;
    if (bk_read_decimal(&end, &number) && !*end && number >= option->low && number <= high &&
        (option->number || number == floor(number))) {
        if (option->number) *option->number = number;
        if (option->whole) *option->whole = (uint32_t)number;
        return true;
    }
    bk_complain("%s takes a %s from %.10g to %.10g, not `%s`%s", option->name,
                option->number ? "number" : "whole number", option->low, high, value,
                option->number && *end == ',' ? ": write a decimal point, not a comma" : "");
    return false;
}

static bool store(const bk_option *option, const char *value) {
    bk_option_list *list = option->list;
    if (option->text) *option->text = value;
    if (list && list->count == sizeof list->items / sizeof *list->items) {
        bk_complain("%s can be given at most %u times", option->name, list->count);
        return false;
    }
    if (list) list->items[list->count++] = value;
    return !(option->whole || option->number) || store_number(option, value);
}

/* Takes the option at `*next`, and its value. */
static bool take_option(option_table *table, int argc, char **argv, int *next) {
    const char *argument = argv[(*next)++];
    size_t length = strcspn(argument, "="), i = 0;
    while (i < table->count && !is_spelt(table->options[i]->name, argument, length) &&
           !is_spelt(table->options[i]->alias, argument, length))
        i++;
    if (i == table->count) {
        complain_of_unknown(table, argument, length);
        return false;
    }
    const bk_option *option = table->options[i];
    table->seen[i] = true;
    if (option->given) *option->given = true;
    if (option->flag) {
        *option->flag = true;
        if (argument[length]) bk_complain("%s takes no value", option->name);
        return !argument[length];
    }
    if (argument[length]) return store(option, argument + length + 1);
    if (*next < argc && strncmp(argv[*next], "--", 2) != 0) return store(option, argv[(*next)++]);
    bk_complain("%s needs a value: %s %s", argument, argument, option->value);
    return false;
}

static bool is_complete(const option_table *table, uint32_t operands) {
    const bk_usage *usage = table->usage;
    const char *operand = strcmp(usage->synopsis, "FOLDER") == 0 ? "a folder" : "a file";
    const char *missing =
        operands < (usage->operands_given ? 1 : usage->operand_count) ? operand : NULL;
    for (size_t i = 0; !missing && i < table->count; i++) {
        const bk_option *option = table->options[i];
        if (option->required && !table->seen[i])
            missing = option->alias ? option->alias : option->name;
    }
    if (missing)
        bk_complain("%s is missing; usage: bosskit %s %s", missing, usage->command,
                    usage->synopsis);
    return !missing;
}

bool bk_parse_options(const bk_usage *usage, int argc, char **argv, int *status) {
    option_table table = {.usage = usage};
    for (size_t i = 0; i < sizeof usage->options / sizeof usage->options[0]; i++)
        for (const bk_option *option = usage->options[i];
             option && option->name && table.count < MOST_OPTIONS; option++)
            table.options[table.count++] = option;

    *status = BK_EXIT_USAGE;
    uint32_t operands = 0;
    bool only_operands = false;
    for (int next = 1; next < argc;) {
        const char *argument = argv[next];
        if (only_operands || argument[0] != '-' || argument[1] == '\0') {
            if (operands == usage->operand_count) {
                bk_complain("unexpected `%s`; usage: bosskit %s %s", argument, usage->command,
                            usage->synopsis);
                return false;
            }
            usage->operands[operands++] = argv[next++];
        } else if (strcmp(argument, "--") == 0) {
            only_operands = true;
            next++;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(&table);
            *status = BK_EXIT_OK;
            return false;
        } else if (!take_option(&table, argc, argv, &next)) {
            return false;
        }
    }
    if (usage->operands_given) *usage->operands_given = operands;
    return is_complete(&table, operands);
}

int bk_command_main(int (*command)(int argc, char **argv), int argc, char **argv) {
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY); /* so that a trace is the same bytes everywhere */
#else
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#endif
    bk_guard_files();
    int status = command(argc, argv);
    if (status != BK_EXIT_USAGE && (fflush(stdout) != 0 || ferror(stdout)))
        return bk_complain("cannot write standard output: %s", strerror(errno));
    return status;
}
