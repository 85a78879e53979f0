/* See testing.h. */
#include "compiler/declare/tests.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/passes.h"

#include <string.h>

enum { MOST_SHOWN_WORDS = 64 };

/* ---- Cues ---- */

static void emit_cue(bk_coder *f, bk_cue cue, uint32_t operand) {
    bk_compiler *c = f->c;
    if (f->mode == BK_MODE_TYPES_ONLY) return;
    bk_id symbol = bk_add_symbol(c, BK_PRINT, "(cue)", NULL, cue.type, cue.at);
    BK_PUSH(c->sources, c->program->cues, c->program->cue_count) = cue;
    c->symbols[symbol].value = c->program->cue_count;
    bk_emit_n(f, BK_OP_PRINT, cue.type ? cue.type->words : 0, operand, 0, symbol);
}

static void emit_value_cue(bk_coder *f, bk_cue cue, bk_value value) {
    uint32_t top = f->top;
    emit_cue(f, cue, bk_operand(f, value));
    f->top = top;
}

/* Gets the next word of the answer to the latest cue. */
static void emit_answer(bk_coder *f, uint32_t operand) {
    static const bk_stated_fact any_word = {.draw = {.form = BK_WROTE_RANDOM}};
    bk_emit(f, BK_OP_RANDOM, operand, bk_constant_operand(f, -1), f->c->streams[BK_STREAM_BOT])
        ->fact = &any_word;
}

/* ---- The values of a condition ---- */

static bool decides_the_fight(const bk_coder *f) {
    return f->mode == BK_MODE_RULES || f->mode == BK_MODE_BOT || f->mode == BK_MODE_STAND_IN ||
           f->mode == BK_MODE_INVARIANT;
}

void bk_jump_if_check_holds(bk_coder *f, const bk_node *check, bk_label label) {
    bool is_shown = f->c->with_tests && decides_the_fight(f) &&
                    (check->kind != BK_NODE_UNTIL || f->mode == BK_MODE_BOT);
    if (is_shown) {
        emit_cue(f, (bk_cue){.kind = BK_CUE_CHECK, .at = check->at}, 0);
        f->check = check;
    }
    bk_jump_if(f, check->a, true, label);
    f->check = NULL;
}

static bool is_comparison(const bk_node *node) {
    return node->kind == BK_NODE_BINARY && node->op >= BK_OPERATOR_EQ && node->op <= BK_OPERATOR_GE;
}

/* Whether `part` is in `whole`, and would tell the reader something: a name or a call, or one side
 * of a comparison. The `Golem` of `Golem.hp` would not. */
static bool is_telling(const bk_node *whole, const bk_node *part) {
    if (!whole) return false;
    switch (whole->kind) {
    case BK_NODE_NAME:
    case BK_NODE_MEMBER: return whole == part;
    case BK_NODE_INDEX: return whole == part || is_telling(whole->b, part);
    case BK_NODE_CALL:
        for (uint32_t i = 0; i < whole->list.count; i++)
            if (is_telling(whole->list.items[i]->a, part)) return true;
        return whole == part;
    default:
        return (is_comparison(whole) && (whole->a == part || whole->b == part)) ||
               is_telling(whole->a, part) || is_telling(whole->b, part) ||
               is_telling(whole->c, part);
    }
}

static bool is_worth_showing(const bk_node *node, bk_value value) {
    bk_type_kind kind = value.type->kind;
    bool is_number = kind == BK_TYPE_INT || kind == BK_TYPE_NUM || kind == BK_TYPE_ANGLE;
    if (value.form == BK_FORM_CONSTANT)
        return is_number && (node->kind == BK_NODE_NAME || node->kind == BK_NODE_BINARY);
    return value.type->words <= MOST_SHOWN_WORDS &&
           (is_number || kind == BK_TYPE_BOOL || kind == BK_TYPE_TEXT || kind == BK_TYPE_VECTOR ||
            kind == BK_TYPE_STRUCT || kind == BK_TYPE_ENUM || kind == BK_TYPE_ARRAY ||
            kind == BK_TYPE_ACTOR);
}

void bk_show_value(bk_coder *f, const bk_node *node, bk_value value) {
    if (!is_worth_showing(node, value) || !is_telling(f->check->a, node)) return;
    bk_cue cue = {BK_CUE_VALUE, f->check->at, bk_source_text(f->c, node), value.type, BK_NO_ID};
    emit_value_cue(f, cue, value);
}

/* ---- Built-in functions ---- */

bool bk_is_in_test(const bk_coder *f) {
    const bk_kind *kind = f->instance->kind;
    return f->c->with_tests && f->mode == BK_MODE_BOT &&
           (!kind || kind->realm != BK_REALM_BOT || bk_is_test_bot(kind->node));
}

static bool permit_testing(bk_coder *f, const bk_node *call) {
    if (f->mode == BK_MODE_TYPES_ONLY || bk_is_in_test(f)) return true;
    BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, call, "put it in a `test \"name\" { }` block",
             "only a test can call `%s`", call->a->name);
    return false;
}

void bk_cue_draw(bk_coder *f, const bk_type *type, bk_value low) {
    if (f->c->with_tests && f->mode == BK_MODE_RULES)
        emit_value_cue(f, (bk_cue){.kind = BK_CUE_DRAW, .at = f->at, .type = type}, low);
}

bk_value bk_force(bk_coder *f, const bk_node *call, const bk_entity *stream) {
    bk_value value;
    if (!permit_testing(f, call) || !bk_plain_arguments(f, call, &value, 1)) return bk_no_value();
    bk_type_kind kind = value.type->kind;
    if (kind != BK_TYPE_INT && kind != BK_TYPE_NUM && kind != BK_TYPE_ANGLE &&
        kind != BK_TYPE_BOOL) {
        BK_ERROR(f, BK_E_TYPE_MISMATCH, call, "for a `choose`, give the option's position from 0",
                 "a draw gives an `int`, `num`, `angle` or `bool`, not `%s`", value.type->name);
        return bk_no_value();
    }
    bk_cue cue = {.kind = BK_CUE_FORCE,
                  .at = call->at,
                  .type = value.type,
                  .subject = stream ? stream->symbol : f->c->streams[BK_STREAM_MAIN]};
    emit_value_cue(f, cue, value);
    return bk_void_value();
}

static bk_value force_main_stream(bk_coder *f, const bk_node *call, int unused) {
    (void)unused;
    return bk_force(f, call, NULL);
}

static const char *noun_of(bk_cue_kind kind) {
    return kind == BK_CUE_EMITTED ? "event" : kind == BK_CUE_ENTERED ? "act" : "ending";
}

/* `entered` counts the acts of that name in any kind, so the name means each of them. */
static void index_subject(const bk_coder *f, const bk_node *name, bk_cue_kind kind) {
    const bk_entities *all = &f->c->entities;
    if (kind == BK_CUE_EMITTED)
        bk_index_entity_use(f, name, bk_lookup(f->c, BK_NAMES_EVENT, NULL, name));
    for (uint32_t i = 0; kind == BK_CUE_ENTERED && f->c->name_sink && i < all->count; i++)
        if (all->items[i]->name == name->name && all->items[i]->node->flags & BK_FLAG_ACT)
            bk_index_entity_use(f, name, all->items[i]);
}

/* The name is looked up by bk_check_cues, since an act or an ending has no symbol until the code
 * that uses it is compiled. */
static bk_value ask_about_name(bk_coder *f, const bk_node *call, int variant) {
    bk_cue cue = {.kind = (bk_cue_kind)variant, .at = call->at};
    if (!permit_testing(f, call)) return bk_no_value();
    if (cue.kind != BK_CUE_ENDED || call->list.count) {
        if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
        const bk_node *name = call->list.items[0]->a;
        if (name->kind != BK_NODE_NAME) {
            BK_ERROR(f, BK_E_BAD_ARGUMENTS, name, NULL, "`%s` takes just the name of an %s",
                     call->a->name, noun_of(cue.kind));
            return bk_no_value();
        }
        index_subject(f, name, cue.kind);
        cue.text = name->name;
        cue.at = name->at;
    }
    bk_value answer = bk_temporary(f, cue.kind == BK_CUE_ENDED ? &bk_type_bool : &bk_type_int);
    emit_cue(f, cue, 0);
    emit_answer(f, answer.operand);
    return answer;
}

void bk_declare_test_builtins(bk_compiler *c) {
    static const struct {
        const char *name;
        bk_cue_kind kind;
    } questions[] = {
        {"emitted", BK_CUE_EMITTED}, {"entered", BK_CUE_ENTERED}, {"ended", BK_CUE_ENDED}};
    bk_declare_builtin(c, BK_NAMES_CODE, "force")->builtin = force_main_stream;
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        bk_entity *entity = bk_declare_builtin(c, BK_NAMES_CODE, questions[i].name);
        entity->builtin = ask_about_name;
        entity->variant = (int)questions[i].kind;
    }
}

static void check_named_cue(bk_compiler *c, const bk_cue *cue) {
    bk_suggestion suggestion = {cue->text, NULL, 0};
    for (bk_id id = 1; id < c->symbol_count; id++) {
        const char *name = c->strings + c->symbols[id].name;
        if (c->symbols[id].kind != (uint32_t)bk_kind_asked_about(cue->kind)) continue;
        if (strcmp(name, cue->text) == 0) return;
        bk_suggest(&suggestion, name);
    }
    bk_error(c->sources, BK_E_UNKNOWN_NAME, cue->at, bk_suggestion_hint(c->sources, &suggestion),
             "the rules have no %s named `%s`", noun_of(cue->kind), cue->text);
}

void bk_check_cues(bk_compiler *c) {
    for (uint32_t i = 0; i < c->program->cue_count; i++) {
        const bk_cue *cue = &c->program->cues[i];
        if (cue->text && bk_kind_asked_about(cue->kind)) check_named_cue(c, cue);
    }
}

/* ---- Awaiting an event ---- */

/* Returns the operand of the first. They outlive the statement, as locals of its block. */
static uint32_t declare_fields(bk_coder *f, const bk_node *node, const bk_type *fields) {
    uint32_t first = bk_frame_space(f, fields->words);
    for (uint32_t i = 0; i < node->list.count; i++) {
        const char *name = node->list.items[i]->name;
        if (i < fields->field_count)
            bk_frame_local(f, name, fields->fields[i].type,
                           bk_operand_after(first, fields->fields[i].offset), BK_ACCESS_FIXED);
        else
            bk_name_local(f, name, bk_no_value());
        bk_index_newest_local(f, node->list.items[i]);
    }
    return first;
}

/* `await Golem.swing`. The event does not tell the kinds that inherit one act apart. */
static const bk_entity *find_kinds_extern_act(bk_coder *f, const bk_node *node) {
    const bk_entity *owner = bk_require_use(f, BK_NAMES_TYPE, NULL, node->type, "actor");
    if (!owner) return NULL;
    const bk_entity *act = bk_find_member(f->c, BK_NAMES_CODE, owner->kind, node->name);
    if (!act || !act->begin_symbol) {
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node, NULL, "`%s` has no `extern act` named `%s`",
                 owner->name, node->name);
        return NULL;
    }
    if (act->owner != owner->kind)
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node,
                 BK_FORMAT(f, "write `await %s.%s`, which takes a call from any `%s`",
                           act->owner->name, act->name, act->owner->name),
                 "`%s` only inherits `%s`", owner->name, act->name);
    return act;
}

/* `await swing`, where one actor has such an act. */
static const bk_entity *find_any_extern_act(bk_coder *f, const bk_node *node) {
    const bk_entity *found = NULL;
    for (uint32_t i = 0; i < f->c->entities.count; i++) {
        const bk_entity *act = f->c->entities.items[i];
        if (act->name != node->name || !act->begin_symbol || !act->owner) continue;
        if (found) {
            BK_ERROR(f, BK_E_UNKNOWN_NAME, node,
                     BK_FORMAT(f, "say whose: `await %s.%s`", act->owner->name, act->name),
                     "both `%s` and `%s` have an `extern act` named `%s`", found->owner->name,
                     act->owner->name, act->name);
            break;
        }
        found = act;
    }
    return found;
}

/* An event, or an extern act, each call of which begins with an event. NULL after an error. */
static const bk_entity *find_awaited(bk_coder *f, const bk_node *node) {
    if (node->type) return find_kinds_extern_act(f, node);
    const bk_entity *found = bk_lookup(f->c, BK_NAMES_EVENT, NULL, node);
    const bk_entity *code = bk_lookup(f->c, BK_NAMES_CODE, NULL, node);
    if (!found) found = code && code->begin_symbol ? code : find_any_extern_act(f, node);
    return found ? found : bk_require(f->c, BK_NAMES_EVENT, NULL, node, "event");
}

void bk_wait_for_event(bk_coder *f, const bk_node *node, bk_label done) {
    const bk_entity *event = find_awaited(f, node);
    bk_index_entity_use(f, node, event);
    const bk_type *fields = event ? event->type : &bk_type_void;
    if (event && node->list.count && node->list.count != fields->field_count)
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, node, "name all of them, or none",
                 "`%s` has %u fields, not %u", node->name, fields->field_count, node->list.count);
    uint32_t left = 0;
    if (node->b) {
        uint32_t top = f->top;
        bk_value frames = bk_frame_count(f, node->b, "`timeout`");
        left = bk_keep_local(f, "(frames left)", frames, top, BK_ACCESS_LOCAL).operand;
    }
    uint32_t first = declare_fields(f, node, fields);
    uint32_t top = f->top, zero = bk_constant_operand(f, 0);
    bk_label ask = bk_new_label(f), none = bk_new_label(f), expired = bk_new_label(f);
    f->at = node->at;
    bk_emit(f, BK_OP_MARK, 0, 0, 0);
    bk_place_label(f, ask);
    bk_cue cue = {.kind = BK_CUE_TAKE_EVENT, .at = node->at};
    if (event) cue.subject = event->begin_symbol ? event->begin_symbol : event->symbol;
    emit_cue(f, cue, 0);
    bk_label answered = bk_new_label(f);
    bk_place_label(f, answered);
    uint32_t came = bk_frame_space(f, 1);
    emit_answer(f, came);
    bk_emit(f, BK_OP_JUMP_EQ, came, zero, none);
    f->top = top;
    for (uint32_t i = 0; i < fields->words; i++) emit_answer(f, bk_operand_after(first, i));
    if (node->a) {
        bk_jump_if(f, node->a, true, done);
        cue.kind = BK_CUE_NEXT_EVENT;
        emit_cue(f, cue, 0);
        bk_emit(f, BK_OP_LOOP, 0, 0, answered);
    } else {
        bk_emit_jump(f, done);
    }

    bk_place_label(f, none);
    f->at = node->at;
    if (node->b) bk_emit(f, BK_OP_JUMP_LE, left, zero, expired);
    bk_emit_n(f, BK_OP_POLL, node->b != NULL, left, (uint32_t)bk_text_ref(f->c, node->name), 0);
    if (node->b) bk_emit(f, BK_OP_SUB, left, left, bk_constant_operand(f, 1));
    bk_emit(f, BK_OP_LOOP, 0, 0, ask);
    bk_place_label(f, expired);
    for (uint32_t i = 0; i < fields->field_count; i++)
        bk_move(f, bk_operand_after(first, fields->fields[i].offset),
                bk_default_value(f, fields->fields[i].type));
}
