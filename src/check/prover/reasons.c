#include "check/prover/reasons.h"

#include "compiler/syntax/ast.h"
#include "playback/values/symbols.h"

#include <string.h>

enum { MOST_NAMED = 3, LEAST_CROWD = 3 };

typedef struct wording {
    const bk_summary_graph *graph;
    const bk_program *program;
    bk_buffer reason, advice;
} wording;

static wording begin_wording(const bk_summary_graph *graph) {
    return (wording){.graph = graph, .program = graph->summarizer->code->program};
}

static const bk_quantity *quantity_at(const wording *w, uint32_t number) {
    return &w->graph->summarizer->quantities->all.items[number];
}

static void add_line(bk_buffer *text, const wording *w, const char *what, bk_position at) {
    bk_buffer_print(text, "%s at %s:%u", what, w->program->sources.files[at.file].path, at.line);
}

static void add_name(bk_buffer *text, const wording *w, const bk_quantity *quantity) {
    const bk_code_facts *code = w->graph->summarizer->code;
    static const char *const places[] = {[BK_QUANTITY_TEMPORARY] = "a value in the act",
                                         [BK_QUANTITY_WAIT] = "the time left in the wait",
                                         [BK_QUANTITY_DRAW] = "the draw",
                                         [BK_QUANTITY_LUCK] = "the stand-in's draw",
                                         [BK_QUANTITY_PREMISE] = "the premise",
                                         [BK_QUANTITY_OUTSIDE] = "the answer to the query"};
    switch (quantity->kind) {
    case BK_QUANTITY_VARIABLE: {
        const bk_variable *variable = &w->program->variables[quantity->owner];
        int length = (int)strlen(variable->name) - 2;
        if (variable->name[0] != '(') {
            bk_buffer_print(text, "`%s`", variable->name);
            break;
        }
        bk_buffer_print(text, "the %.*s", length, variable->name + 1);
        add_line(text, w, "", variable->at);
        break;
    }
    case BK_QUANTITY_PAUSE:
        bk_buffer_print(text, "the pause of `%s`",
                        bk_symbol_name(w->program, code->types[quantity->owner].symbol));
        break;
    case BK_QUANTITY_INPUT:
        bk_buffer_print(text, "the input `%s`", bk_symbol_name(w->program, quantity->owner));
        break;
    default: {
        bool is_clock =
            quantity->kind == BK_QUANTITY_OUTSIDE && bk_op_at(code, quantity->owner) == BK_OP_NOW;
        add_line(text, w, is_clock ? "`now()`" : places[quantity->kind],
                 bk_position_of(w->program, quantity->owner));
    }
    }
}

static bool is_same_thing(const bk_quantity *a, const bk_quantity *b) {
    return a->kind == b->kind && a->owner == b->owner;
}

static void add_names(bk_buffer *text, const wording *w, const bk_numbers *numbers) {
    const bk_quantity *named[MOST_NAMED];
    uint32_t count = 0;
    for (uint32_t i = 0; i < numbers->count && count < MOST_NAMED; i++) {
        bool known = false;
        named[count] = quantity_at(w, numbers->items[i]);
        for (uint32_t k = 0; k < count; k++) known |= is_same_thing(named[k], named[count]);
        count += !known;
    }
    for (uint32_t i = 0; i < count; i++) {
        bk_buffer_add(text, i == 0 ? "" : i + 1 == count ? " and " : ", ");
        add_name(text, w, named[i]);
    }
}

static void advise_on_size(wording *w, const bk_quantity *costliest) {
    add_name(&w->advice, w, costliest);
    bk_buffer_add(&w->advice, " costs most: check with a param that makes it smaller, or allow "
                              "more --seconds");
}

static void advise(wording *w, const bk_numbers *numbers) {
    const bk_code_facts *code = w->graph->summarizer->code;
    const bk_quantity *costliest = NULL;
    for (uint32_t i = 0; i < numbers->count; i++) {
        const bk_quantity *quantity = quantity_at(w, numbers->items[i]);
        if (quantity->kind == BK_QUANTITY_OUTSIDE && bk_op_at(code, quantity->owner) == BK_OP_NOW) {
            bk_buffer_add(&w->advice, "a proof cannot follow `now()`: use a `timer` or a `wait`");
            return;
        }
        if (quantity->kind == BK_QUANTITY_OUTSIDE) {
            bk_buffer_add(&w->advice, "if the player can always get the answer that they need, ");
            add_line(&w->advice, w, "say so with a `premise` before the test of the query",
                     bk_position_of(w->program, quantity->owner));
            return;
        }
        if (!costliest || bk_cost_of_refining(quantity) > bk_cost_of_refining(costliest))
            costliest = quantity;
    }
    if (costliest && costliest->is_fractional)
        bk_buffer_add(&w->advice, "if a distance decides this, and the player can always make it "
                                  "come out right, say so with a `premise` before its test");
    else if (costliest && costliest->precision == BK_IN_REGIONS &&
             bk_cost_of_refining(costliest) > 0)
        advise_on_size(w, costliest);
}

static void leave_open(wording *w, bk_obligation *obligation) {
    bk_leave_open(w->graph->obligations, obligation, BK_BY_GAME, bk_buffer_text(&w->reason),
                  w->advice.length ? bk_buffer_text(&w->advice) : NULL);
}

static void end_wording(wording *w) {
    bk_buffer_free(&w->reason);
    bk_buffer_free(&w->advice);
}

/* A place or a block keeps another method's reason, which says more than one about the whole. */
static void leave_all_open(wording *w, bool keeps_own) {
    BK_EACH_OBLIGATION(w->graph->obligations, each) {
        bool keeps =
            each->reason && (each->method == BK_BY_GAME ? keeps_own : each->hazard || each->pc);
        if (!keeps) leave_open(w, each);
    }
    end_wording(w);
}

void bk_explain_diagnosis(const bk_summary_graph *graph, bk_obligation *obligation,
                          const bk_diagnosis *diagnosis) {
    wording w = begin_wording(graph);
    if (diagnosis->is_of_saves) bk_buffer_add(&w.reason, "a save must leave a way to win, and ");
    if (diagnosis->obstacles.count) {
        bk_buffer_add(&w.reason, "the way there depends on ");
        add_names(&w.reason, &w, &diagnosis->obstacles);
        bk_buffer_add(&w.reason, ", which the proof does not follow closely enough");
        advise(&w, &diagnosis->obstacles);
    } else {
        bool is_hazard = obligation && obligation->hazard;
        bk_buffer_add(&w.reason,
                      is_hazard ? "it can happen" : "there is a world with no way there");
        if (diagnosis->suspects.count) {
            bk_buffer_add(&w.reason, ", for all that the proof knows of ");
            add_names(&w.reason, &w, &diagnosis->suspects);
        }
        bk_buffer_add(&w.advice, "this may be a real defect: try more --seconds, or a bot that "
                                 "leads there");
    }
    leave_open(&w, obligation);
    end_wording(&w);
}

void bk_name_premises(const bk_summary_graph *graph) {
    const bk_summarizer *s = graph->summarizer;
    wording w = begin_wording(graph);
    for (uint32_t i = 0; i < s->quantities->all.count; i++) {
        const bk_quantity *quantity = quantity_at(&w, i);
        if (quantity->kind != BK_QUANTITY_PREMISE || quantity->precision == BK_FORGOTTEN) continue;
        const bk_node *claim = s->code->premises[quantity->owner]->node->a;
        bk_buffer_clear(&w.reason);
        bk_buffer_print(&w.reason, "the player can always make `%.*s` true",
                        (int)(claim->end - claim->start),
                        w.program->sources.files[claim->at.file].text + claim->start);
        add_line(&w.reason, &w, "", claim->at);
        bk_use_premise(graph->obligations, bk_buffer_text(&w.reason));
    }
    end_wording(&w);
}

void bk_explain_unseen(const bk_summary_graph *graph, bk_obligation *obligation) {
    if (obligation->reason) return;
    bk_leave_open(graph->obligations, obligation, BK_BY_GAME,
                  graph->summarizer->spends_unseen || obligation->pc
                      ? "it depends on code that runs for each bullet, which summaries leave out"
                      : "a frame may come near its budget",
                  NULL);
}

void bk_explain_obstacle(const bk_summary_graph *graph, const bk_setback *stop,
                         const bk_diagnosis *diagnosis) {
    static const char *const reasons[] = {
        [BK_OBSTACLE_LONG_LOOP] = "the proof finds no end, within a frame, to the loop",
        [BK_OBSTACLE_MANY_VALUES] = "there are too many values to try for the index",
        [BK_OBSTACLE_MANY_FORKS] = "one frame can go too many ways",
        [BK_OBSTACLE_BULLET_CODE] = "the rules are changed by the code that runs for each bullet",
        [BK_OBSTACLE_UNSUPPORTED] = "the proof cannot summarise the code"};
    wording w = begin_wording(graph);
    if (stop->pc)
        add_line(&w.reason, &w, reasons[stop->obstacle], bk_position_of(w.program, stop->pc));
    else
        bk_buffer_add(&w.reason, reasons[stop->obstacle]);
    if (stop->obstacle == BK_OBSTACLE_BULLET_CODE)
        bk_buffer_add(&w.advice, "let an actor ask about the bullets instead, as `absorb` does");
    else
        advise(&w, &diagnosis->suspects);
    leave_all_open(&w, false);
}

void bk_explain_lack_of_runs(const bk_summary_graph *graph) {
    wording w = begin_wording(graph);
    bk_buffer_add(&w.reason, "the proof could not show that any run keeps to every `assume`");
    leave_all_open(&w, false);
}

static double count_summaries_of(const bk_quantity *quantity) {
    if (quantity->seen.low > quantity->seen.high) return 0;
    switch (quantity->precision) {
    case BK_EXACT: return (double)(quantity->seen.high - quantity->seen.low) + 1;
    case BK_EXACT_WHILE_FEW: return quantity->value_count;
    case BK_IN_REGIONS: return quantity->cut_count + 1;
    default: return 1;
    }
}

void bk_explain_size(const bk_summary_graph *graph, bool has_judged) {
    const bk_quantities *quantities = graph->summarizer->quantities;
    const bk_quantity *costliest = NULL;
    wording w = begin_wording(graph);
    for (uint32_t i = 0; i < quantities->all.count; i++) {
        const bk_quantity *quantity = &quantities->all.items[i];
        if (!quantity->is_name &&
            count_summaries_of(quantity) > (costliest ? count_summaries_of(costliest) : 1))
            costliest = quantity;
    }
    bk_buffer_add(&w.reason, "even summarised, the fight has too many worlds");
    const bk_summarizer *s = graph->summarizer;
    if (s->crowd_size >= LEAST_CROWD)
        bk_buffer_print(&w.advice,
                        "%u actors of the kind `%s` at once cost most: check with a param that "
                        "makes them fewer",
                        s->crowd_size,
                        bk_symbol_name(w.program, s->code->types[s->crowd_type].symbol));
    else if (costliest)
        advise_on_size(&w, costliest);
    leave_all_open(&w, has_judged);
}
