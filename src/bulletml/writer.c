/* Lines and names. */
#include "bulletml/writer.h"

#include <string.h>

enum { LINE_WIDTH = 100, LONGEST_NAME = 40 };

struct bk_taken_name {
    const char *base, *name; /* interned */
};

/* The language's words, and all else that a generated act may mention. */
static const char reserved_names[] =
    " abstract accel accelerate act actor after age aim all and angle assert assume await become"
    " bool bot bounded break bullet capacity choose const continue cosmetic defer despawn draw "
    "drift"
    " drift_x_to drift_y_to else emit enum event extend extern false fate finish fire fly fn for"
    " forever frames glide glides goal has_angle has_speed heading if in init input int invariant "
    "is"
    " lag last_angle last_speed late_drift_x_to late_drift_y_to late_speed_to late_spin "
    "late_turn_to"
    " late_wait leave length let life linger loop main match max message min must_end next_action"
    " none not num on or p1 p2 p3 p4 p5 p6 p7 p8 p9 param player polar pos print priority race "
    "radius"
    " random rank repeat rest rested return running self send source spawn speed speed_to spin"
    " spin_frames spin_rate start stop struct super target text track true try turn_to until value"
    " vanish var vec2 vec3 wait warn while with ";

static void add_text(bk_writer *writer, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        BK_PUSH(writer->sources, writer->text, writer->length) = text[i];
}

/* The length of the longest start of a line that fits and ends with a comma; else of all of it. */
static size_t first_part(const char *line, size_t room) {
    size_t length = strlen(line);
    if (length <= room || strchr(line, '"') || line[0] == '/') return length;
    size_t best = length;
    for (size_t i = 0; i < length && (i < room || best == length); i++) {
        if (line[i] == ',') best = i + 1;
    }
    return best;
}

void bk_write_line(bk_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = bk_format_list(writer->sources, format, arguments);
    va_end(arguments);
    for (uint32_t indent = writer->indent; *line; indent = writer->indent + 2) {
        for (uint32_t i = 0; i < indent; i++) add_text(writer, "  ", 2);
        size_t length = first_part(line, 2 * indent < LINE_WIDTH ? LINE_WIDTH - 2 * indent : 0);
        add_text(writer, line, length);
        add_text(writer, "\n", 1);
        line += length + strspn(line + length, " ");
    }
}

void bk_write_gap(bk_writer *writer) {
    if (writer->length >= 2 && !strchr("{\n", writer->text[writer->length - 2]))
        add_text(writer, "\n", 1);
}

void bk_open_block(bk_writer *writer, const char *head) {
    bk_write_line(writer, "%s {", head);
    writer->indent++;
}

void bk_close_block(bk_writer *writer) {
    writer->indent--;
    if (writer->text[writer->length - 2] != '{') {
        bk_write_line(writer, "}");
        return;
    }
    writer->length--;
    add_text(writer, "}\n", 2);
}

static bool is_between(char c, char low, char high) {
    return c >= low && c <= high;
}

/* "fireCircle 2" becomes "fire_circle_2". */
static const char *snake_case(bk_sources *sources, const char *label) {
    char name[LONGEST_NAME + 2];
    size_t length = 0;
    bool apart = false;
    for (const char *next = label; *next && length < LONGEST_NAME; next++) {
        bool capital = is_between(*next, 'A', 'Z');
        if (!capital && !is_between(*next, 'a', 'z') && !is_between(*next, '0', '9')) {
            apart = true;
            continue;
        }
        if (length > 0 && (apart || (capital && is_between(next[-1], 'a', 'z'))))
            name[length++] = '_';
        name[length++] = (char)(capital ? *next - 'A' + 'a' : *next);
        apart = false;
    }
    name[length] = 0;
    if (length == 0) return "action";
    bool reserved = strstr(reserved_names, bk_format(sources, " %s ", name)) != NULL ||
                    strncmp(name, "frames_", 7) == 0 || strncmp(name, "value_", 6) == 0;
    return bk_format(sources, "%s%s", reserved || is_between(name[0], '0', '9') ? "do_" : "", name);
}

static bool is_taken(const bk_name_list *names, const char *name) {
    for (uint32_t i = 0; i < names->count; i++) {
        if (names->items[i].name == name) return true;
    }
    return false;
}

const char *bk_take_name(bk_sources *sources, bk_name_list *names, const char *label) {
    const char *base = snake_case(sources, label);
    base = bk_intern(sources, base, strlen(base));
    uint32_t number = 1;
    for (uint32_t i = 0; i < names->count; i++) number += names->items[i].base == base;
    const char *name = base;
    while (is_taken(names, name)) {
        name = bk_format(sources, "%s_%u", base, number < 2 ? 2 : number);
        name = bk_intern(sources, name, strlen(name));
        number++;
    }
    BK_PUSH(sources, names->items, names->count) = (struct bk_taken_name){base, name};
    return name;
}
