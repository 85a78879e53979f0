#include "check/report/finding_text.h"

#include "check/guided/playouts.h"
#include "check/report/input_history.h"
#include "check/report/source_names.h"
#include "check/report/tug_of_war.h"
#include "compiler/syntax/ast.h"
#include "playback/observe/fault_report.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

#include <string.h>

enum {
    MAX_VALUES = 16,
    MAX_FAULT_VALUES = 6,
    MAX_TUGS = 4, /* numbers that are followed through more plays */
    MAX_SENDERS = 4,
    LONGEST_VALUE = 100
};

/* A wait of some frames is never the trouble itself: the loop around it is. */
const bk_span *bk_statement_at_fault(const bk_explainer *e) {
    if (!e->wait.track) return NULL;
    const bk_span *loop = bk_span_at(e->code, BK_SPAN_LOOP, bk_pc_of_wait(e));
    return loop && BK_OPCODE_OF(e->wait.wait) == BK_OP_WAIT
               ? loop
               : bk_span_at(e->code, BK_SPAN_WAIT, bk_pc_of_wait(e));
}

static void add_actor(bk_buffer *buffer, const bk_explainer *e, uint32_t actor) {
    const bk_machine *m = e->replayed.runner->machine;
    const bk_actor_type *type = bk_type_of(m, actor);
    bk_buffer_add(buffer, bk_symbol_name(e->program, type->symbol));
    if (m->pools[bk_type_index_of(m, actor)].live > 1)
        bk_buffer_print(buffer, "#%d", m->heap[actor + BK_ACTOR_NUMBER]);
}

static void add_fault_message(bk_buffer *line, const bk_explainer *e) {
    bk_fault fault = bk_get_fault(&e->writes->session->fight);
    if (e->finding->kind == BK_DEFECT_HANG) {
        bk_buffer_print(line,
                        "frame %u never ends: this runs on without waiting, past the budget of %u",
                        fault.frame, e->code->image->budget);
        return;
    }
    uint32_t pc = bk_const_machine_of(&e->writes->session->fight)->world->fault.pc;
    const bk_instruction *check = &e->code->at[pc];
    if (BK_OPCODE_OF(check) == BK_OP_CHECK && e->program->accessed[pc] >= 0) {
        bk_buffer_print(line, "on frame %u, `%s` left its range %d..%d (it was %d)", fault.frame,
                        e->program->variables[e->program->accessed[pc]].name, (int32_t)check->b,
                        (int32_t)check->c, fault.value);
        return;
    }
    bk_buffer_print(line, "on frame %u, ", fault.frame);
    bk_add_fault_cause(line, fault);
}

void bk_add_finding_message(bk_buffer *line, const bk_explainer *e) {
    const bk_finding *finding = e->finding;
    const char *cannot = bk_is_certain(finding) ? "can never" : "does not seem able to";
    if (finding->goal == BK_GOAL_NONE) {
        add_fault_message(line, e);
        return;
    }
    if (finding->never_won) {
        bk_buffer_add(line, e->replayed.before_save.count
                                ? "a save can come about from which the fight can never be won: "
                                  "every run from then on is lost"
                                : "the fight can never be won: no run gets to `finish won`");
        return;
    }
    bk_buffer_print(line, "from frame %u ", e->replayed.frame);
    if (finding->goal == BK_GOAL_EXIT) {
        add_actor(line, e, e->replayed.active_block.actor);
        bk_buffer_print(line, " %s leave the must_end block at ", cannot);
        bk_add_position(line, e->program,
                        e->program->spans[e->replayed.active_block.span].node->at);
    } else if (finding->goal == BK_GOAL_ENDING) {
        bk_buffer_print(line, "the fight %s end", cannot);
    } else {
        bk_buffer_print(line, "the fight %s be won, %s", cannot,
                        finding->condition       ? "though this holds"
                        : bk_is_certain(finding) ? "though it can go on for ever"
                                                 : "though it goes on");
    }
}

static void add_evidence(bk_buffer *lines, const bk_explainer *e) {
    if (e->finding->goal == BK_GOAL_NONE) return;
    if (e->finding->evidence == BK_SEEN_IN_FULL)
        bk_buffer_add(lines, "Every world that can follow has been visited.\n");
    else if (e->finding->evidence == BK_BOUNDED)
        bk_buffer_add(lines, "No values that the variables can still take lead out.\n");
    else if (e->finding->evidence == BK_OUTLASTED)
        bk_buffer_print(lines,
                        "No values that the variables can still take lead to a win. Play went on "
                        "for %d frames, which may not be for ever.\n",
                        BK_LONG_PLAY);
    else if (!e->finding->tries)
        bk_buffer_add(lines,
                      "It ran on for hours of play, with nothing left to the host or to chance.\n");
    else
        bk_buffer_print(lines, "None of %u plays from then on got there, but it is not certain.\n",
                        e->finding->tries);
}

static void add_senders(bk_buffer *lines, const bk_explainer *e, bk_id message) {
    uint32_t count = 0;
    for (uint32_t pc = 0; pc < e->code->count && count < MAX_SENDERS; pc++) {
        if (bk_op_at(e->code, pc) != BK_OP_SEND || e->code->at[pc].c != message) continue;
        bk_buffer_add(lines, count++ ? ", " : ", which is sent at ");
        bk_add_position(lines, e->program, bk_position_of(e->program, pc));
    }
    if (!count)
        bk_buffer_add(lines, e->code->symbols[message].flags & BK_IS_INPUT
                                 ? ", which the host posts"
                                 : ", which no rule sends");
}

static void add_wait(bk_buffer *lines, const bk_explainer *e) {
    const bk_span *wait = e->finding->condition ? NULL : bk_statement_at_fault(e);
    if (e->finding->goal != BK_GOAL_NONE && !e->finding->condition && !e->finding->never_won &&
        !e->wait.track)
        bk_buffer_add(lines, "No track is running, so nothing can get to this `finish`.\n");
    if (!wait) return;
    add_actor(lines, e, e->wait.actor);
    bk_buffer_print(lines, ", in `%s`, is at ", bk_function_of(e->code, bk_pc_of_wait(e))->name);
    bk_add_statement(lines, e->program, wait);
    if (BK_OPCODE_OF(e->wait.wait) == BK_OP_AWAIT) add_senders(lines, e, e->wait.wait->c);
    bk_buffer_add(lines, ".\n");
}

static void add_last_change(bk_buffer *lines, const bk_explainer *e, const bk_variable *variable,
                            uint32_t address) {
    bk_last_change last = bk_last_change_of(e->writes, variable, address);
    if (last.pc && variable->function < 0 &&
        bk_function_of(e->code, last.pc)->pc == e->code->image->start) {
        bk_buffer_add(lines, ", its initial value");
    } else if (last.pc) {
        bk_buffer_print(lines, ", last changed on frame %u by `%s` at ", last.frame,
                        bk_function_of(e->code, last.pc)->name);
        bk_add_position(lines, e->program, bk_position_of(e->program, last.pc));
    } else if (variable->function < 0) {
        uint32_t flags = e->code->symbols[variable->symbol].flags;
        bk_buffer_add(lines, flags & BK_IS_PARAM   ? ", a param"
                             : flags & BK_IS_INPUT ? ", an input"
                                                   : ", never changed");
    }
}

/* A local of a function that has returned has no value any more. */
static bool still_holds(const bk_explainer *e, bk_reading reading) {
    const bk_machine *m = bk_const_machine_of(&e->writes->session->fight);
    const bk_variable *variable = reading.variable;
    if (BK_SPACE_OF(variable->operand) == BK_SPACE_SELF)
        return m->heap[reading.base + BK_ACTOR_HANDLE] != 0;
    if (variable->function < 0) return true;
    uint32_t pc = e->finding->goal == BK_GOAL_NONE ? m->world->fault.pc
                  : e->wait.track                  ? bk_pc_of_wait(e)
                                                   : 0;
    if (pc < variable->first_pc || pc >= variable->end_pc) return false;
    return e->finding->goal == BK_GOAL_NONE ||
           reading.base == (uint32_t)m->heap[e->wait.track + BK_TRACK_FRAME];
}

static void add_words(bk_buffer *lines, bk_explainer *e, const bk_type *type,
                      const int32_t *value) {
    const bk_fight *fight = &e->writes->session->fight;
    int32_t *words = bk_take_copy(e->region, value, type->words, sizeof *words);
    for (uint32_t i = 0; bk_holds_timers(type) && i < type->words; i++)
        words[i] = bk_frames_left(bk_const_machine_of(fight)->world->now, words[i]);
    bk_buffer_clear(&e->text);
    bk_add_value(&e->text, (bk_typed_value){e->program, fight, type, words});
    const char *text = bk_buffer_text(&e->text);
    size_t length = e->text.length < LONGEST_VALUE ? e->text.length : LONGEST_VALUE;
    while ((text[length] & 0xC0) == 0x80) length--;
    bk_buffer_print(lines, "%.*s%s", (int)length, text, text[length] ? "..." : "");
}

static void add_value(bk_buffer *lines, bk_explainer *e, bk_reading reading) {
    const bk_variable *variable = reading.variable;
    uint32_t address = reading.base + BK_OFFSET_OF(variable->operand);
    bk_buffer_add(lines, "  ");
    if (BK_SPACE_OF(variable->operand) == BK_SPACE_SELF) {
        add_actor(lines, e, reading.base);
        bk_buffer_add(lines, ".");
    }
    bk_buffer_print(lines, "%s = ", variable->name);
    add_words(lines, e, variable->type,
              bk_const_machine_of(&e->writes->session->fight)->heap + address);
    if (address < e->code->image->stack) add_last_change(lines, e, variable, address);
    bk_buffer_add(lines, "\n");
}

static void add_cause(bk_buffer *lines, bk_explainer *e) {
    const bk_cause *cause = &e->cause;
    const bk_variable *variable = cause->reading.variable;
    bool wins = e->finding->goal == BK_GOAL_WON;
    if (!variable) return;
    uint32_t address = cause->reading.base + BK_OFFSET_OF(variable->operand);
    uint32_t caller = bk_last_change_of(e->writes, variable, address).caller;
    bk_buffer_print(lines, "\nWhat blocks the %s:\n", wins ? "win" : "ending");
    add_value(lines, e, cause->reading);
    if (caller) {
        bk_buffer_print(lines, "  That was called from `%s` at ",
                        bk_function_of(e->code, caller)->name);
        bk_add_position(lines, e->program, bk_position_of(e->program, caller));
        bk_buffer_add(lines, ".\n");
    }
    bk_buffer_add(lines, "  Were it still ");
    add_words(lines, e, variable->type, cause->was);
    bk_buffer_print(lines, ", the fight could %s.%s\n", wins ? "be won" : "end",
                    cause->blockers.count ? " As it is, the way is barred here:" : "");
    for (uint32_t i = 0; i < cause->blockers.count; i++) {
        bk_position at = bk_position_of(e->program, cause->blockers.items[i]);
        bk_buffer_add(lines, "  ");
        bk_add_position(lines, e->program, at);
        bk_buffer_add(lines, ":\n");
        bk_report_source(lines, e->program, at);
    }
}

static void add_puller(bk_buffer *lines, const bk_explainer *e, const char *way, bk_puller puller) {
    bk_buffer_print(lines, "  It was %s most at ", way);
    bk_add_position(lines, e->program, puller.at);
    bk_buffer_add(lines, ":\n");
    bk_report_source(lines, e->program, puller.at);
}

/* False unless play moves the number both ways. */
static bool add_tug_of_war(bk_buffer *lines, bk_explainer *e, bk_reading reading) {
    const bk_variable *variable = reading.variable;
    bool is_number = variable->type->kind == BK_TYPE_INT || variable->type->kind == BK_TYPE_NUM;
    if (!is_number || variable->function >= 0 || !still_holds(e, reading) ||
        e->code->symbols[variable->symbol].flags & BK_IS_INPUT)
        return false;
    bk_tug_of_war tug = bk_watch_tug_of_war(e->region, e->context, e->replayed.runner,
                                            reading.base + BK_OFFSET_OF(variable->operand));
    if (!tug.down.total || !tug.up.total) return false;
    bk_buffer_print(lines, "\nIn %u more plays, `%s` went up and down between ", tug.plays,
                    variable->name);
    add_words(lines, e, variable->type, &tug.least);
    bk_buffer_add(lines, " and ");
    add_words(lines, e, variable->type, &tug.most);
    bk_buffer_add(lines, ".\n");
    add_puller(lines, e, "lowered", tug.down);
    add_puller(lines, e, "raised", tug.up);
    return true;
}

static void add_any_tug_of_war(bk_buffer *lines, bk_explainer *e) {
    if (e->finding->evidence != BK_TRIED || e->cause.reading.variable) return;
    for (uint32_t i = 0; i < e->writes->readings.count && i < MAX_TUGS; i++)
        if (add_tug_of_war(lines, e, e->writes->readings.items[i])) return;
}

static bool was_read(const bk_explainer *e, bk_reading reading) {
    for (uint32_t i = 0; i < e->writes->readings.count; i++) {
        bk_reading each = e->writes->readings.items[i];
        if (each.variable == reading.variable && each.base == reading.base) return true;
    }
    return false;
}

typedef BK_LIST(bk_reading) readings;

static void list_others(const bk_explainer *e, const bk_key_layout *layout, uint32_t base,
                        readings *others) {
    const bk_machine *m = e->replayed.runner->machine;
    bk_kinds kinds = {base ? bk_type_index_of(m, base) : 0, 1};
    for (uint32_t i = 0; i < layout->count; i++) {
        bk_reading reading = {bk_variable_at(e->code, 0, base ? BK_SPACE_SELF : BK_SPACE_GLOBAL,
                                             kinds, layout->words[i] >> 1),
                              base};
        const bk_reading *last = others->count ? &others->items[others->count - 1] : NULL;
        if (!reading.variable || was_read(e, reading) ||
            (last && last->variable == reading.variable && last->base == base))
            continue;
        BK_APPEND(e->region, *others) = reading;
    }
}

static uint32_t changed_before_loss(const bk_explainer *e, bk_reading reading) {
    const bk_last_change *changes =
        e->writes->changes + reading.base + BK_OFFSET_OF(reading.variable->operand);
    uint32_t latest = 0;
    for (uint32_t i = 0; i < reading.variable->type->words; i++)
        if (changes[i].pc && changes[i].frame >= latest) latest = changes[i].frame + 1;
    return latest <= e->replayed.frame + 1 ? latest : 0;
}

/* All the rest, in a small script. In a large one, those that changed last before all was lost. */
static void add_other_values(bk_buffer *lines, bk_explainer *e) {
    const bk_model *model = e->finding->segments[0].model;
    const bk_machine *m = e->replayed.runner->machine;
    readings others = {0};
    list_others(e, &model->globals, 0, &others);
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        if (bk_realm_at(e->code, type) == BK_REALM_RULES)
            list_others(e, &model->fields[type], actor, &others);
    }
    bool all = others.count <= MAX_VALUES;
    if (others.count)
        bk_buffer_add(lines, all ? "\nOther variables:\n"
                                 : "\nLast to change before then, and not since:\n");
    for (uint32_t i = 0; i < (all ? others.count : MAX_VALUES / 2); i++) {
        bk_reading *next = &others.items[i];
        for (uint32_t k = i + 1; !all && k < others.count; k++)
            if (changed_before_loss(e, others.items[k]) > changed_before_loss(e, *next))
                next = &others.items[k];
        if (all || changed_before_loss(e, *next)) add_value(lines, e, *next);
        *next = others.items[i];
    }
}

static void add_values(bk_buffer *lines, bk_explainer *e) {
    bool faults = e->finding->goal == BK_GOAL_NONE;
    uint32_t first = e->writes->readings.count, count = 0;
    while (first && count < (faults ? MAX_FAULT_VALUES : MAX_VALUES))
        count += still_holds(e, e->writes->readings.items[--first]);
    if (count) bk_buffer_add(lines, faults ? "\nIt had just read:\n" : "\nIt reads:\n");
    for (uint32_t i = first; i < e->writes->readings.count; i++)
        if (still_holds(e, e->writes->readings.items[i]))
            add_value(lines, e, e->writes->readings.items[i]);
    if (!faults && !e->cause.reading.variable) add_other_values(lines, e);
}

void bk_add_finding_details(bk_buffer *lines, bk_explainer *e) {
    bk_report_source(lines, e->program, e->at);
    add_wait(lines, e);
    add_evidence(lines, e);
    add_cause(lines, e);
    add_any_tug_of_war(lines, e);
    add_values(lines, e);
    if (e->finding->goal != BK_GOAL_NONE) {
        bk_buffer_print(lines, "\nThe tracks on frame %u:\n", e->replay.frames);
        bk_buffer_clear(&e->text);
        bk_report_waits(&e->text, e->program, &e->writes->session->fight);
        for (const char *line = bk_buffer_text(&e->text); *line; line += strcspn(line, "\n") + 1)
            bk_buffer_print(lines, "  %.*s\n", (int)strcspn(line, "\n"), line);
    }
    bk_add_input_history(e->region, lines, e->code, &e->replayed);
}
