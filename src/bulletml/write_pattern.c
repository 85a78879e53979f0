/* The script as a whole: an actor for the emitter and one kind of bullet. */
#include "bulletml/writer.h"

#include <string.h>

enum { BULLET_CAPACITY = 16384 };

/* ---- What the script needs, and its names ---- */

typedef struct survey {
    bk_writer *writer;
    const bk_routine *routine;
    bk_name_list emitter_names, bullet_names;
} survey;

static const char *take_name(survey *s, const char *label) {
    bk_name_list *names = s->routine->runner < 0 ? &s->bullet_names : &s->emitter_names;
    return bk_take_name(s->writer->sources, names, label);
}

static void take_once(survey *s, const char **name, const char *label) {
    if (!*name) *name = take_name(s, label);
}

static void survey_rank(bk_formula *formula, void *context) {
    bk_writer *writer = context;
    if (!formula) return;
    if (formula->kind == BK_FORMULA_RANK) writer->bullets_rank = true;
    if (formula->kind == BK_FORMULA_BOUND) return; /* seen where it is bound */
    survey_rank(formula->left, context);
    survey_rank(formula->right, context);
}

static void survey_carried(survey *s, const bk_command *command) {
    static const char *const labels[][2] = {{"carried_angle", "has_carried_angle"},
                                            {"carried_speed", "has_carried_speed"}};
    bk_runner_names *names = bk_names_of(s->writer, s->routine);
    for (int i = 0; i < BK_REMEMBERED_CHANNELS; i++) {
        bk_need need = s->routine->memory[i].carried ? command->settings[i].after : BK_NEED_NOTHING;
        if (need >= BK_NEED_VALUE) take_once(s, &names->last[i], labels[i][0]);
        if (need == BK_NEED_VALUE_AND_FLAG) take_once(s, &names->has_last[i], labels[i][1]);
    }
}

static void survey_command(bk_command *command, void *context) {
    static const char *const tracks[] = {"turning", "speeding", "drifting_x", "drifting_y"};
    survey *s = context;
    bk_writer *writer = s->writer;
    survey_carried(s, command);
    if (s->routine->runner < 0) {
        if (bk_setting_aims(&command->settings[BK_CHANNEL_ANGLE])) writer->bullets_aim = true;
        if (command->kind == BK_COMMAND_BIND) survey_rank(command->formula->left, writer);
        bk_each_formula(command, survey_rank, writer);
        return;
    }
    if (command->kind == BK_COMMAND_VANISH) writer->vanishes = true;
    if (command->kind != BK_COMMAND_CHANGE) return;
    writer->moves = true;
    for (int i = 0; i < BK_CHANNEL_COUNT; i++) {
        if (command->settings[i].amount)
            take_once(s, &bk_names_of(writer, s->routine)->change_tracks[i], tracks[i]);
    }
}

/* An unlabelled action goes by its bullet's label, or its fire's. */
static const char *label_of(bk_sources *sources, const bk_routine *routine) {
    const bk_xml_element *element = routine->element;
    if (routine->kind == BK_ROUTINE_REST)
        return bk_format(sources, "after_%s", element->label ? element->label : "action");
    if (element->tag == BK_TAG_ACTION && element->label) return element->label;
    if (element->tag != BK_TAG_BULLET) element = element->parent;
    if (!element->label && element->parent->tag == BK_TAG_FIRE) element = element->parent;
    return element->label ? element->label : "shot";
}

static bool top_is_main(const bk_writer *writer) {
    return writer->whole_fight && writer->pattern->document.top_count == 1 && !writer->moves &&
           !writer->vanishes && writer->pattern->routines[0]->used_params == 0;
}

/* An emitter ends with its only top anyway. */
static void drop_final_vanish(bk_commands *top) {
    while (top->count > 0 && top->items[top->count - 1]->kind == BK_COMMAND_VANISH) top->count--;
}

static void survey_pattern(bk_writer *writer) {
    const bk_pattern *pattern = writer->pattern;
    uint32_t top_count = pattern->document.top_count;
    if (top_count == 1) drop_final_vanish(&pattern->routines[0]->body);
    survey s = {.writer = writer};
    for (uint32_t i = 0; i < pattern->routine_count; i++) {
        bk_routine *routine = pattern->routines[i];
        if (routine->written_as != routine) continue;
        s.routine = routine;
        routine->name = take_name(&s, label_of(writer->sources, routine));
        if (routine->runner == BK_RUN_BY_LAGGING_BULLET) writer->lags = true;
        bk_each_command(&routine->body, survey_command, &s);
    }
    if (top_is_main(writer)) pattern->routines[0]->name = "main";
    for (uint32_t i = 0; i < top_count && writer->moves; i++) {
        s.routine = pattern->routines[i];
        writer->top_names[i].track =
            take_name(&s, bk_format(writer->sources, "%s_track", s.routine->name));
    }
}

/* ---- Declarations ---- */

static void write_carried(bk_writer *writer, const bk_runner_names *names) {
    for (int i = 0; i < BK_REMEMBERED_CHANNELS; i++) {
        if (names->last[i])
            bk_write_line(writer, "var %s: %s", names->last[i],
                          i == BK_CHANNEL_ANGLE ? "angle" : "num");
        if (names->has_last[i]) bk_write_line(writer, "var %s = false", names->has_last[i]);
    }
}

static void write_routines(bk_writer *writer, bool of_bullets) {
    for (uint32_t i = 0; i < writer->pattern->routine_count; i++) {
        const bk_routine *routine = writer->pattern->routines[i];
        if (routine->written_as == routine && (routine->runner < 0) == of_bullets)
            bk_write_routine(writer, routine);
    }
}

/* A top has no params, so any that it reads are 1. */
static const char *start_of(const bk_writer *writer, uint32_t top) {
    const bk_routine *routine = writer->pattern->routines[top];
    const char *args = "";
    for (uint32_t used = routine->used_params; used != 0; used &= used - 1)
        args = bk_format(writer->sources, "%s%s1", args, *args ? ", " : "");
    return bk_format(writer->sources, "%s(%s)", routine->name, args);
}

/* Each top's changes advance just before its commands, and the emitter moves after them all. */
static void write_tracks(bk_writer *writer) {
    bk_write_gap(writer);
    for (uint32_t i = 0; i < writer->pattern->document.top_count && writer->moves; i++) {
        const bk_runner_names *names = &writer->top_names[i];
        for (int channel = 0; channel < BK_CHANNEL_COUNT; channel++) {
            if (names->change_tracks[channel])
                bk_write_line(writer, "track %s", names->change_tracks[channel]);
        }
        bk_write_line(writer, "track %s = %s", names->track, start_of(writer, i));
    }
    if (writer->moves) bk_write_line(writer, "track main");
    if (writer->vanishes) bk_write_line(writer, "track fate");
}

static void write_farewell(bk_writer *writer) {
    if (!writer->whole_fight) bk_write_line(writer, "wait linger");
    bk_write_line(writer, "despawn");
    bk_close_block(writer);
}

static void write_main(bk_writer *writer) {
    uint32_t top_count = writer->pattern->document.top_count;
    bk_write_gap(writer);
    bk_open_block(writer, "act main");
    if (writer->moves) {
        for (uint32_t i = 0; i < top_count; i++)
            bk_write_line(writer, "while running(%s) { fly(); wait 1 }",
                          writer->top_names[i].track);
    } else {
        if (top_count > 1) bk_open_block(writer, "all");
        for (uint32_t i = 0; i < top_count; i++) bk_write_line(writer, "%s", start_of(writer, i));
        if (top_count > 1) bk_close_block(writer);
        if (top_count == 0)
            bk_write_line(writer, "// No <action> has a label that starts with \"top\".");
    }
    write_farewell(writer);
}

static void write_vanish(bk_writer *writer) {
    bk_write_gap(writer);
    bk_write_line(writer, "// The other acts still get this frame.");
    bk_write_line(writer, "fn vanish { start leave() on fate }");
    bk_open_block(writer, "act leave");
    if (!writer->whole_fight) bk_write_line(writer, "stop main");
    for (uint32_t i = 0; i < writer->pattern->document.top_count; i++) {
        if (writer->moves && !writer->whole_fight)
            bk_write_line(writer, "stop %s", writer->top_names[i].track);
    }
    write_farewell(writer);
}

static void write_emitter(bk_writer *writer) {
    bk_write_gap(writer);
    bk_open_block(writer, bk_format(writer->sources, "actor %s%s", writer->actor,
                                    writer->moves ? " extends BulletmlEmitter" : ""));
    if (!writer->whole_fight) bk_write_line(writer, "capacity: 32");
    bk_write_line(writer, "pos: vec2(240, 160)");
    if (!writer->whole_fight) {
        bk_write_line(writer, "var rank: num = 0.5");
        bk_write_line(writer, "var target = vec2(200, 560)");
        bk_write_line(writer,
                      "var linger = 0  // frames to stay, and keep `target` for its bullets");
    }
    for (uint32_t i = 0; i < writer->pattern->document.top_count; i++)
        write_carried(writer, &writer->top_names[i]);
    if (writer->moves || writer->vanishes) write_tracks(writer);
    if (!top_is_main(writer)) write_main(writer);
    write_routines(writer, false);
    if (writer->vanishes) write_vanish(writer);
    bk_close_block(writer);
}

static void write_bullet(bk_writer *writer) {
    bk_write_gap(writer);
    bk_open_block(writer, bk_format(writer->sources, "bullet %s%s", writer->bullet,
                                    writer->lags ? " extends BulletmlLagging" : ""));
    bk_write_line(writer, "capacity: %d", BULLET_CAPACITY);
    write_carried(writer, &writer->bullet_names);
    if (!writer->whole_fight && writer->bullets_rank) bk_write_line(writer, "var rank: num");
    if (!writer->whole_fight && writer->bullets_aim) {
        bk_write_line(writer, "var source: %s", writer->actor);
        bk_write_line(writer, "var target: vec2");
        bk_write_gap(writer);
        bk_open_block(writer, "fn goal -> vec2");
        bk_write_line(writer, "if source != none { target = source.target }");
        bk_write_line(writer, "return target");
        bk_close_block(writer);
    }
    write_routines(writer, true);
    bk_close_block(writer);
}

static void write_heading(bk_writer *writer, const char *path) {
    char *name = (char *)bk_format(writer->sources, "%s", path);
    for (char *next = name; *next; next++) {
        if (*next == '/' || *next == '\\') name = next + 1;
        if (*next < ' ' || *next > '~') *next = '?';
    }
    bk_write_line(writer, "// Imported from the BulletML file %s", name);
    bk_write_gap(writer);
    if (writer->moves || writer->lags) bk_write_line(writer, "use bulletml");
    bk_write_gap(writer);
    if (!writer->whole_fight) return;
    bk_write_line(writer, "param rank: num = 0.5");
    bk_write_line(writer, "input player: vec2 = vec2(200, 560)");
}

const char *bk_write_pattern(bk_pattern *pattern, const char *path, const char *name) {
    bk_sources *sources = pattern->sources;
    bk_writer writer = {.sources = sources,
                        .pattern = pattern,
                        .whole_fight = !name,
                        .actor = name ? name : "Emitter",
                        .bullet = bk_format(sources, "%sShot", name ? name : "")};
    writer.top_names = bk_allocate(sources, pattern->document.top_count * sizeof *writer.top_names);
    survey_pattern(&writer);
    write_heading(&writer, path);
    write_emitter(&writer);
    write_bullet(&writer);
    BK_PUSH(sources, writer.text, writer.length) = 0;
    return writer.text;
}
