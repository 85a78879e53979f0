/* Turns each bound into a proof, or into the reason why there is none. */
#include "check/bounds/bounds.h"

#include "check/bounds/block_ends.h"
#include "check/bounds/frame_costs.h"
#include "check/bounds/nesting.h"
#include "compiler/syntax/ast.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct phrase {
    char text[400];
} phrase;

__attribute__((format(printf, 1, 2))) static phrase say(const char *format, ...) {
    phrase said;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(said.text, sizeof said.text, format, arguments);
    va_end(arguments);
    return said;
}

static phrase say_values(bk_interval set) {
    if (bk_interval_is_one(set)) return say("%d", set.low);
    if (set.low == INT32_MIN)
        return set.high == INT32_MAX ? say("anything") : say("anything up to %d", set.high);
    return set.high == INT32_MAX ? say("anything from %d up", set.low)
                                 : say("from %d to %d", set.low, set.high);
}

static phrase say_place(const bk_code_facts *code, bk_position at) {
    return say("%s:%u", code->program->sources.files[at.file].path, at.line);
}

static phrase say_loop(const bk_code_facts *code, uint32_t pc) {
    const bk_span *until = bk_span_at(code, BK_SPAN_WAIT, pc),
                  *loop = bk_span_at(code, BK_SPAN_LOOP, pc);
    if (until && until->node->kind == BK_NODE_UNTIL)
        return say("the `until` at %s", say_place(code, until->node->at).text);
    return say("the loop at %s",
               say_place(code, loop ? loop->node->at : bk_position_of(code->program, pc)).text);
}

static void leave_open(bk_obligations *table, bk_obligation *obligation, phrase reason,
                       const char *advice) {
    bk_leave_open(table, obligation, BK_BY_INTERVALS, reason.text, advice);
}

static void explain_place(bk_obligations *table, bk_obligation *place, bk_interval operand) {
    const bk_program *program = table->code->program;
    const bk_instruction *in = &table->code->at[place->pc];
    int32_t variable = program->accessed[place->pc];
    switch (place->hazard) {
    case BK_HAZARD_DIVISION:
        leave_open(table, place, say("the divisor may be 0"),
                   "test it first, or use `max(1, ...)`");
        break;
    case BK_HAZARD_RANGE:
        leave_open(
            table, place,
            say("%s may be %s, and its range is %d..%d",
                variable < 0 ? "the value" : say("`%s`", program->variables[variable].name).text,
                say_values(operand).text, (int32_t)in->b, (int32_t)in->c),
            "test or `clamp` the value first, or make the range `saturating`");
        break;
    case BK_HAZARD_INDEX:
        leave_open(table, place, say("the index may be %s", say_values(operand).text),
                   "test it against `len` first, or give its variable a range");
        break;
    case BK_HAZARD_GONE:
        leave_open(table, place, say("the actor may be gone, or the handle `none`"),
                   "test the handle against `none`, with no wait in between");
        break;
    case BK_HAZARD_POOL:
        leave_open(table, place, say("the pool may be full"),
                   "use `try spawn`, or test the kind's `count` first");
        break;
    case BK_HAZARD_NO_CHOICE:
        leave_open(table, place, say("all the options may be closed at once"),
                   "add an option with no condition");
        break;
    default:
        leave_open(table, place, say("the values of each variable alone do not show that it holds"),
                   "give the variables that it reads narrower ranges");
    }
}

static void settle_places(bk_obligations *table, const bk_instruction_effects *effects) {
    BK_EACH_OBLIGATION(table, each) {
        if (!bk_is_place(each)) continue;
        if (effects[each->pc].may_fail)
            explain_place(table, each, effects[each->pc].operand);
        else
            bk_mark_proved(each, BK_BY_INTERVALS);
    }
}

static void settle_cost(bk_obligations *table, bk_hazard limit, bk_frame_cost cost) {
    const bk_code_facts *code = table->code;
    bool events = limit == BK_HAZARD_EVENTS;
    uint32_t room = events ? code->image->event_words : code->image->budget;
    bk_obligation *obligation = bk_limit_obligation(table, limit);
    if (cost.most <= room)
        bk_mark_proved(obligation, BK_BY_INTERVALS);
    else if (cost.most < BK_UNBOUNDED && (events || cost.most <= INT32_MAX))
        leave_open(table, obligation,
                   say("the bound found for one frame is %llu%s, and the limit is %u",
                       (unsigned long long)cost.most,
                       events ? " words of events" : " loop passes and calls", room),
                   events ? "raise `events` in the `settings`"
                          : "raise `budget` in the `settings`");
    else if (cost.loop)
        leave_open(table, obligation,
                   say("no bound was found for how often %s goes round in one frame",
                       say_loop(code, cost.loop).text),
                   "write it as a `for` or a `repeat`, or put a `wait` on each way through it");
    else
        leave_open(table, obligation,
                   say("acts may start or wake each other again and again in one frame"),
                   "start one of them `next frame`, or begin it with a `wait`");
}

static void settle_nesting(bk_obligations *table, bk_nesting nesting) {
    const bk_image *image = table->code->image;
    bk_obligation *obligation = bk_limit_obligation(table, BK_HAZARD_NESTING);
    if (nesting.defer_starts)
        leave_open(table, obligation, say("a defer may start an act, perhaps on its own track"),
                   "start it from the code that cancels the track");
    else if (nesting.levels > BK_MAX_CALL_DEPTH ||
             nesting.stack_words > image->rule_words - image->stack)
        leave_open(table, obligation,
                   say("handlers, functions or defers of actors may call each other in a circle"),
                   "let one of them set a variable or start an act, in place of its call");
    else
        bk_mark_proved(obligation, BK_BY_INTERVALS);
}

static void settle_block(bk_obligations *table, bk_obligation *block, bk_holdup holdup) {
    const bk_code_facts *code = table->code;
    phrase place = say_place(code, bk_position_of(code->program, holdup.pc));
    switch (holdup.kind) {
    case BK_HOLDUP_NONE: bk_mark_proved(block, BK_BY_INTERVALS); break;
    case BK_HOLDUP_WAIT:
        leave_open(table, block, say("the wait at %s may have no limit", place.text),
                   "give it a `timeout`, or race it against a `wait`");
        break;
    case BK_HOLDUP_LOOP:
        leave_open(table, block,
                   say("no bound was found for how long %s lasts", say_loop(code, holdup.pc).text),
                   "give it a `timeout`, or race it against a `wait`");
        break;
    case BK_HOLDUP_PAUSE:
        leave_open(table, block,
                   say("the `pause` at %s may hold its actor again and again", place.text), NULL);
        break;
    case BK_HOLDUP_TIME_SCALE:
        leave_open(table, block,
                   say("the `time_scale` at %s may stop its bullet's time for good", place.text),
                   "keep the scale above 0");
        break;
    }
}

static const bk_reachability *analyse(bk_region *region, const bk_runner *runner,
                                      bool bots_have_room) {
    bk_reachability_def def = {.for_proof = true, .bots_have_room = bots_have_room};
    bk_reachability found = bk_find_reachability(region, runner, def);
    return found.decided ? bk_take_copy(region, &found, 1, sizeof found) : NULL;
}

static void settle_from_start(bk_obligations *table, const bk_live_code *live,
                              bk_frame_costs costs) {
    const bk_holdup *holdups = bk_find_holdups(live);
    settle_cost(table, BK_HAZARD_BUDGET, costs.budget);
    settle_cost(table, BK_HAZARD_EVENTS, costs.event_words);
    settle_nesting(table, bk_bound_nesting(live));
    BK_EACH_OBLIGATION(table, each) {
        if (each->kind == BK_OBLIGATION_MUST_END) settle_block(table, each, holdups[each->span]);
    }
}

/* A bot's calls are refused only if the event queue is half full. So they are first taken never to
 * be, and that was right if the queue then never gets so full. */
const bk_live_code *bk_prove_by_bounds(bk_region *region, const bk_runner *runner,
                                       bk_obligations *table) {
    bool is_new = !runner->machine->world->started;
    if (bk_get_status(&runner->fight) != BK_OK) return NULL;
    for (bool bots_have_room = is_new && runner->model->host->bot;; bots_have_room = false) {
        const bk_reachability *found = analyse(region, runner, bots_have_room);
        if (!found) return NULL;
        const bk_live_code *live = is_new ? bk_find_live_code(region, runner->model, found) : NULL;
        bk_frame_costs costs = live ? bk_bound_frame_costs(live) : (bk_frame_costs){0};
        if (bots_have_room && costs.event_words_for_bots > table->code->image->event_words / 2)
            continue;
        if (live) settle_from_start(table, live, costs);
        settle_places(table, found->effects);
        return live;
    }
}
