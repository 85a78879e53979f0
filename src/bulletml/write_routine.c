/* A routine as an act. */
#include "bulletml/writer.h"

#include <math.h>
#include <string.h>

typedef struct act_writer {
    bk_writer *writer;
    bk_sources *sources;
    const bk_routine *routine;
    bool in_bullet, lagging;
    const char *last[BK_REMEMBERED_CHANNELS], *has_last[BK_REMEMBERED_CHANNELS];
    bool undeclared[BK_REMEMBERED_CHANNELS]; /* a local that its first assignment declares */
    uint32_t value_count, frames_count;
} act_writer;

static const char *const last_types[] = {"angle", "num"};

static const char *numbered(const act_writer *a, const char *name, uint32_t *count) {
    return ++*count == 1 ? name : bk_format(a->sources, "%s_%u", name, *count);
}

static const char *write_num(const act_writer *a, const bk_formula *formula) {
    return bk_write_num(a->sources, formula, BK_BINDS_SUM);
}

/* ---- Directions and speeds ---- */

bool bk_setting_aims(const bk_setting *angle) {
    if (!angle->amount) return false;
    return angle->basis == BK_BASIS_AIM ||
           (angle->basis == BK_BASIS_SEQUENCE && (angle->before & BK_MAY_LACK));
}

static const char *aim(const act_writer *a) {
    return a->writer->whole_fight ? "aim(player)" : a->in_bullet ? "aim(goal())" : "aim(target)";
}

static const char *own_value(const act_writer *a, bk_channel channel) {
    static const char *const names[] = {"angle", "speed", "drift.x", "drift.y"};
    return channel == BK_CHANNEL_ANGLE && !a->in_bullet ? "heading" : names[channel];
}

static const char *sequence_value(const act_writer *a, bk_channel channel,
                                  const bk_setting *setting) {
    bool is_angle = channel == BK_CHANNEL_ANGLE;
    const char *first = is_angle ? aim(a) : "1";
    if (setting->before == BK_MAY_LACK) return first;
    const char *next = bk_write_sum(a->sources, a->last[channel], setting->amount, is_angle);
    if (setting->before == BK_MAY_HAVE) return next;
    return bk_format(a->sources, "%s ? %s : %s", a->has_last[channel], next,
                     is_angle ? first : "1.0");
}

static const char *value_of(const act_writer *a, bk_channel channel, const bk_setting *setting) {
    bool is_angle = channel == BK_CHANNEL_ANGLE;
    bool relative = setting->basis == BK_BASIS_RELATIVE;
    if (setting->basis == BK_BASIS_SEQUENCE) return sequence_value(a, channel, setting);
    if (relative && (a->in_bullet || a->writer->moves))
        return bk_write_sum(a->sources, own_value(a, channel), setting->amount, is_angle);
    if (!is_angle) return write_num(a, setting->amount);
    if (setting->basis == BK_BASIS_AIM)
        return bk_write_sum(a->sources, aim(a), setting->amount, true);
    /* BulletML's 0 is up, and an emitter that never turns faces down. */
    int offset = relative ? 90 : a->writer->pattern->document.horizontal ? -180 : -90;
    return bk_write_angle(a->sources, setting->amount, offset);
}

static void assign_last(act_writer *a, bk_channel channel, const char *value, bool adds) {
    const char *last = a->last[channel];
    const char *rest = value + (adds ? strlen(last) : 0);
    if (a->undeclared[channel]) {
        bk_write_line(a->writer, "var %s%s = %s", last, channel == BK_CHANNEL_SPEED ? ": num" : "",
                      value);
    } else if (!adds) {
        bk_write_line(a->writer, "%s = %s", last, value);
    } else if (*rest) {
        bk_write_line(a->writer, "%s %c=%s", last, rest[1], rest + 2);
    }
    a->undeclared[channel] = false;
}

/* A setting's value, stored first if a later sequence builds on it. */
static const char *settle_value(act_writer *a, bk_channel channel, const bk_setting *setting) {
    const char *value = value_of(a, channel, setting);
    if (setting->after == BK_NEED_NOTHING) return value;
    assign_last(a, channel, value,
                setting->basis == BK_BASIS_SEQUENCE && setting->before == BK_MAY_HAVE);
    if (setting->after == BK_NEED_VALUE_AND_FLAG)
        bk_write_line(a->writer, "%s = true", a->has_last[channel]);
    return a->last[channel];
}

/* ---- Changes ---- */

/* A rate times its frames must fit a num. What would pass that has long left the field. */
static const bk_formula *bounded_term(const act_writer *a, const bk_command *change) {
    const bk_formula *term = change->formula;
    for (int i = BK_CHANNEL_SPEED; i < BK_CHANNEL_COUNT && term->constant; i++) {
        const bk_setting *setting = &change->settings[i];
        bool by_rate = i == BK_CHANNEL_SPEED && a->in_bullet && !a->lagging;
        if (!setting->amount || setting->basis != BK_BASIS_SEQUENCE || by_rate) continue;
        double most =
            setting->amount->constant ? fmax(30000 / fabs(setting->amount->low), 1) : 8000;
        if (term->low > most) term = bk_number_formula(a->sources, most);
    }
    return term;
}

static void call_change(const act_writer *a, bk_channel channel, const char *name,
                        const char *value, const char *frames) {
    if (a->in_bullet) {
        bk_write_line(a->writer, "%s%s(%s, %s)", a->lagging ? "late_" : "", name, value, frames);
        return;
    }
    bk_write_line(a->writer, "start %s(%s, %s, %s) on %s next frame", name, own_value(a, channel),
                  value, frames, bk_names_of(a->writer, a->routine)->change_tracks[channel]);
}

static void write_channel_change(act_writer *a, bk_channel channel, const bk_setting *setting,
                                 const char *frames, bool may_be_negative) {
    static const char *const names[] = {"turn_to", "speed_to", "drift_x_to", "drift_y_to"};
    bool is_angle = channel == BK_CHANNEL_ANGLE;
    bool built_in = a->in_bullet && !a->lagging;
    if (setting->basis != BK_BASIS_SEQUENCE) {
        call_change(a, channel, names[channel], settle_value(a, channel, setting), frames);
        return;
    }
    const char *rate = is_angle ? bk_write_angle(a->sources, setting->amount, 0)
                                : bk_write_num(a->sources, setting->amount, BK_BINDS_PRODUCT);
    if (!is_angle && !(built_in && channel == BK_CHANNEL_SPEED)) {
        bool falls = setting->amount->kind == BK_FORMULA_NEGATE;
        if (falls) rate = bk_write_num(a->sources, setting->amount->left, BK_BINDS_PRODUCT);
        const char *goal = bk_format(a->sources, "%s %c %s * %s", own_value(a, channel),
                                     falls ? '-' : '+', rate, frames);
        call_change(a, channel, names[channel], goal, frames);
        return;
    }
    if (built_in && may_be_negative) { /* it goes back that far, at once */
        rate = bk_format(a->sources, "%s * min(%s, 1)", rate, frames);
        frames = bk_format(a->sources, "max(%s, 1)", frames);
    }
    call_change(a, channel, is_angle ? "spin" : "accelerate", rate, frames);
}

static void write_change(act_writer *a, const bk_command *change) {
    const bk_formula *term = bounded_term(a, change);
    const char *frames = bk_write_int(a->sources, term);
    uint32_t reads = 0;
    for (int i = 0; i < BK_CHANNEL_COUNT; i++) {
        if (change->settings[i].amount)
            reads += change->settings[i].basis == BK_BASIS_SEQUENCE ? 2 : 1;
    }
    if (!term->constant && reads > 1) {
        const char *name = numbered(a, "frames", &a->frames_count);
        bk_write_line(a->writer, "let %s = %s", name, frames);
        frames = name;
    }
    for (int i = 0; i < BK_CHANNEL_COUNT; i++) {
        if (change->settings[i].amount)
            write_channel_change(a, (bk_channel)i, &change->settings[i], frames, term->low <= -1);
    }
}

/* ---- Other commands ---- */

static const char *call_of(const act_writer *a, const bk_command *command) {
    const char *args = "";
    for (int i = 0; i < BK_FORMULA_PARAMS; i++) {
        if (command->routine->used_params >> i & 1)
            args = bk_format(a->sources, "%s%s%s", args, *args ? ", " : "",
                             write_num(a, command->args[i]));
    }
    return bk_format(a->sources, "%s(%s)", command->routine->written_as->name, args);
}

/* What a bullet with an act inherits, where the pattern is one actor among others. */
static const char *inheritance(const act_writer *a) {
    const bk_writer *writer = a->writer;
    if (writer->whole_fight) return "";
    const char *source =
        a->in_bullet ? ", source: source, target: goal()" : ", source: self, target: target";
    return bk_format(a->sources, "%s%s", writer->bullets_rank ? ", rank: rank" : "",
                     writer->bullets_aim ? source : "");
}

static void write_fire(act_writer *a, const bk_command *fire) {
    const char *angle = settle_value(a, BK_CHANNEL_ANGLE, &fire->settings[BK_CHANNEL_ANGLE]);
    const char *speed = settle_value(a, BK_CHANNEL_SPEED, &fire->settings[BK_CHANNEL_SPEED]);
    const char *act = "";
    if (fire->routine) act = bk_format(a->sources, ", act: %s%s", call_of(a, fire), inheritance(a));
    bk_write_line(a->writer, "fire %s(angle: %s, speed: %s%s)", a->writer->bullet, angle, speed,
                  act);
}

static void write_remember(act_writer *a, const bk_command *command) {
    for (int i = 0; i < BK_REMEMBERED_CHANNELS; i++) {
        if (command->settings[i].amount) settle_value(a, (bk_channel)i, &command->settings[i]);
    }
}

static void write_wait(const act_writer *a, const bk_formula *frames) {
    if (a->lagging) {
        bk_write_line(a->writer, "late_wait(%s)", bk_write_int(a->sources, frames));
    } else if (frames->high >= 1) {
        bk_write_line(a->writer, "wait %s", bk_write_int(a->sources, frames));
    }
}

static void write_bind(act_writer *a, bk_formula *bound) {
    if (bound->uses < 2) return;
    const char *value = write_num(a, bound->left);
    bound->name = numbered(a, "value", &a->value_count);
    bk_write_line(a->writer, "let %s = %s", bound->name, value);
}

static void write_failure(const act_writer *a, const char *why) {
    char *quotable = (char *)bk_format(a->sources, "%s", why);
    for (char *next = quotable; *next; next++) {
        if (*next < ' ' || *next > '~' || *next == '"' || *next == '\\') *next = '?';
    }
    bk_write_line(a->writer, "assert false, \"%s\"", quotable);
}

static void write_commands(act_writer *a, const bk_commands *commands);

static void write_repeat(act_writer *a, const bk_command *repeat) {
    const char *times = bk_write_int(a->sources, repeat->formula);
    if (repeat->formula->low < 1) times = bk_format(a->sources, "max(%s, 1)", times);
    bk_open_block(a->writer, bk_format(a->sources, "repeat %s", times));
    write_commands(a, &repeat->body);
    bk_close_block(a->writer);
}

static void write_command(act_writer *a, const bk_command *command) {
    bk_writer *writer = a->writer;
    switch (command->kind) {
    case BK_COMMAND_FIRE: write_fire(a, command); break;
    case BK_COMMAND_REMEMBER: write_remember(a, command); break;
    case BK_COMMAND_CHANGE: write_change(a, command); break;
    case BK_COMMAND_WAIT: write_wait(a, command->formula); break;
    case BK_COMMAND_REPEAT: write_repeat(a, command); break;
    case BK_COMMAND_CALL:
    case BK_COMMAND_ACTION: bk_write_line(writer, "%s", call_of(a, command)); break;
    case BK_COMMAND_BECOME: bk_write_line(writer, "become %s", call_of(a, command)); break;
    case BK_COMMAND_NEXT_ACTION:
        bk_write_line(writer,
                      command->after_wait ? "if not rested { next_action() }" : "next_action()");
        break;
    case BK_COMMAND_BIND: write_bind(a, command->formula); break;
    case BK_COMMAND_VANISH: bk_write_line(writer, "vanish()"); break;
    case BK_COMMAND_FAIL: write_failure(a, command->text); break;
    case BK_COMMAND_NOTE: bk_write_line(writer, "// %s", command->text); break;
    case BK_COMMAND_HALT: break;
    }
}

static void write_commands(act_writer *a, const bk_commands *commands) {
    for (uint32_t i = 0; i < commands->count; i++) write_command(a, commands->items[i]);
}

/* ---- The act ---- */

typedef struct store_survey {
    bk_channel channel;
    const bk_command *first;
    bool needs_flag;
} store_survey;

static void survey_store(bk_command *command, void *context) {
    store_survey *survey = context;
    bk_need need = command->settings[survey->channel].after;
    if (need != BK_NEED_NOTHING && !survey->first) survey->first = command;
    if (need == BK_NEED_VALUE_AND_FLAG) survey->needs_flag = true;
}

static void declare_last(act_writer *a, bk_channel channel) {
    static const char *const locals[][2] = {{"last_angle", "has_angle"},
                                            {"last_speed", "has_speed"}};
    const bk_runner_names *members = bk_names_of(a->writer, a->routine);
    bool carried = a->routine->memory[channel].carried;
    a->last[channel] = carried ? members->last[channel] : locals[channel][0];
    a->has_last[channel] = carried ? members->has_last[channel] : locals[channel][1];

    const bk_commands *body = &a->routine->body;
    store_survey survey = {.channel = channel};
    bk_each_command(body, survey_store, &survey);
    if (carried || !survey.first) return;
    for (uint32_t i = 0; i < body->count; i++) {
        if (body->items[i] == survey.first) a->undeclared[channel] = true;
    }
    if (!a->undeclared[channel])
        bk_write_line(a->writer, "var %s: %s", a->last[channel], last_types[channel]);
    if (survey.needs_flag) bk_write_line(a->writer, "var %s = false", a->has_last[channel]);
}

static const char *head_of(const act_writer *a) {
    const char *params = "";
    for (int i = 0; i < BK_FORMULA_PARAMS; i++) {
        if (a->routine->used_params >> i & 1)
            params = bk_format(a->sources, "%s%sp%d: num", params, *params ? ", " : "", i + 1);
    }
    if (!*params) return bk_format(a->sources, "act %s", a->routine->name);
    return bk_format(a->sources, "act %s(%s)", a->routine->name, params);
}

void bk_write_routine(bk_writer *writer, const bk_routine *routine) {
    act_writer a = {.writer = writer,
                    .sources = writer->sources,
                    .routine = routine,
                    .in_bullet = routine->runner < 0,
                    .lagging = routine->runner == BK_RUN_BY_LAGGING_BULLET};
    bk_write_gap(writer);
    bk_open_block(writer, head_of(&a));
    declare_last(&a, BK_CHANNEL_ANGLE);
    declare_last(&a, BK_CHANNEL_SPEED);
    write_commands(&a, &routine->body);
    if (a.lagging && routine->kind == BK_ROUTINE_BULLET) bk_write_line(writer, "rest(1)");
    bk_close_block(writer);
}
