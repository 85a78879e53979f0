/* Elements become commands. Actions become routines; fires and bullets go where they are used. */
#include "bulletml/pattern.h"

enum { MOST_ROUTINES = 4000, MOST_COMMANDS = 100000, DEEPEST_TAIL = 100 };

typedef struct lowering {
    bk_pattern *pattern;
    bk_sources *sources;
    int runner;
    bk_commands *into;
} lowering;

/* What $1 to $9 stand for; NULL where they are the routine's own. */
typedef bk_formula *const *param_scope;

static bool is_too_large(const bk_pattern *pattern) {
    return pattern->routine_count > MOST_ROUTINES || pattern->command_count > MOST_COMMANDS;
}

static bk_routine *routine_for(bk_pattern *pattern, bk_routine_kind kind, bk_xml_element *element,
                               int runner) {
    bk_routine *routine = element->routines;
    while (routine && (routine->kind != kind || routine->runner != runner))
        routine = routine->sibling;
    if (routine) return routine;
    routine = bk_allocate(pattern->sources, sizeof *routine);
    *routine = (bk_routine){
        .kind = kind, .element = element, .runner = runner, .sibling = element->routines};
    element->routines = routine;
    BK_PUSH(pattern->sources, pattern->routines, pattern->routine_count) = routine;
    return routine;
}

static bk_command *add_command(const lowering *l, bk_command_kind kind) {
    bk_command *command = bk_allocate(l->sources, sizeof *command);
    command->kind = kind;
    BK_PUSH(l->sources, l->into->items, l->into->count) = command;
    l->pattern->command_count++;
    return command;
}

static void give_routine(const lowering *l, bk_command *command, bk_routine *routine,
                         param_scope scope) {
    command->routine = routine;
    for (uint32_t i = 0; i < BK_FORMULA_PARAMS; i++)
        command->args[i] = scope ? scope[i] : bk_param_formula(l->sources, i);
}

static bk_xml_element *required_child(const lowering *l, const bk_xml_element *parent, bk_tag tag,
                                      bk_tag other) {
    bk_xml_element *child = bk_child(parent, tag);
    if (!child) child = bk_child(parent, other);
    if (child) return child;
    const char *either = tag == other ? "" : bk_format(l->sources, " or <%s>", bk_tag_name(other));
    const char *hint =
        parent->cut_line ? bk_format(l->sources, "the stray text on line %u hides what follows it",
                                     parent->cut_line)
                         : NULL;
    bk_error(l->sources, BK_E_BAD_BULLETML, parent->at, hint, "this <%s> has no <%s>%s",
             bk_tag_name(parent->tag), bk_tag_name(tag), either);
    return NULL;
}

/* After an error it gives 1, so that lowering can go on and find more. */
static bk_formula *formula_of(const lowering *l, const bk_xml_element *element, param_scope scope) {
    if (element && element->formula)
        return bk_substitute_params(l->sources, element->formula, scope);
    if (element)
        bk_error(l->sources, BK_E_BAD_BULLETML, element->at, "give it a number or a formula",
                 "this <%s> is empty", bk_tag_name(element->tag));
    return bk_number_formula(l->sources, 1);
}

/* A reference's params. With `bind`, each is worked out once, as they are to be substituted. */
static param_scope scope_of(const lowering *l, const bk_xml_element *reference, param_scope outer,
                            bool bind) {
    bk_formula **scope = bk_allocate(l->sources, sizeof(bk_formula *[BK_FORMULA_PARAMS]));
    int count = 0;
    for (bk_xml_element *child = reference->first; child && count < BK_FORMULA_PARAMS;
         child = child->next) {
        if (child->tag != BK_TAG_PARAM) continue;
        bk_formula *param = formula_of(l, child, outer);
        if (param->constant && param->depth > 2) param = bk_number_formula(l->sources, param->low);
        bool plain = param->constant || param->kind == BK_FORMULA_RANK ||
                     param->kind == BK_FORMULA_PARAM || param->kind == BK_FORMULA_BOUND;
        if (bind && !plain) {
            param = bk_combine_formulas(l->sources, BK_FORMULA_BOUND, param, NULL);
            add_command(l, BK_COMMAND_BIND)->formula = param;
        }
        scope[count++] = param;
    }
    while (count < BK_FORMULA_PARAMS) scope[count++] = bk_number_formula(l->sources, 1);
    return scope;
}

/* A dangling reference is an error only when it is reached. */
static bool check_reference(const lowering *l, const bk_xml_element *reference) {
    if (reference->target) return true;
    add_command(l, BK_COMMAND_FAIL)->text =
        bk_format(l->sources, "no <%s> has the label '%.60s' (line %u of the XML)",
                  bk_tag_name((bk_tag)(reference->tag - BK_TAG_ACTION_REF)),
                  reference->label ? reference->label : "", reference->at.line);
    return false;
}

/* libbulletml cuts such an element off from its parent, so a script that leaves it ends. */
static bool ends_script(const bk_xml_element *element) {
    return bk_is_top(element) ||
           (element->tag == BK_TAG_ACTION && element->parent->tag == BK_TAG_BULLET);
}

static bool is_outermost(const bk_xml_element *element) {
    return element->parent->tag == BK_TAG_BULLETML;
}

static bool holds_commands(const bk_xml_element *element) {
    return element->tag == BK_TAG_ACTION || element->tag == BK_TAG_REPEAT;
}

/* Only a reference to a child of the root comes straight back. */
static void run_on(const lowering *l, bk_xml_element *target, param_scope scope) {
    while (!ends_script(target) && !is_outermost(target) &&
           !(target->next && holds_commands(target->parent)))
        target = target->parent;
    if (ends_script(target)) {
        add_command(l, BK_COMMAND_HALT);
    } else if (!is_outermost(target)) {
        bk_routine *rest = routine_for(l->pattern, BK_ROUTINE_REST, target, l->runner);
        give_routine(l, add_command(l, BK_COMMAND_CALL), rest, scope);
    }
}

static void lower_action_ref(const lowering *l, const bk_xml_element *reference) {
    if (!check_reference(l, reference)) return;
    bk_xml_element *target = reference->target;
    param_scope scope = scope_of(l, reference, NULL, !is_outermost(target) && !ends_script(target));
    bk_routine *routine = routine_for(l->pattern, BK_ROUTINE_ACTION, target, l->runner);
    give_routine(l, add_command(l, BK_COMMAND_CALL), routine, scope);
    run_on(l, target, scope);
}

/* A bullet's actions run before its actionRefs. */
static bk_xml_element *next_script_part(const bk_xml_element *bullet, const bk_xml_element *after) {
    bk_tag tag = after ? after->tag : BK_TAG_ACTION;
    for (bk_xml_element *part = after ? after->next : bullet->first; part; part = part->next) {
        if (part->tag == tag) return part;
    }
    return tag == BK_TAG_ACTION ? bk_child(bullet, BK_TAG_ACTION_REF) : NULL;
}

/* The wait that is the last thing an element does, or NULL. */
static const bk_xml_element *final_wait(const bk_xml_element *element) {
    for (int i = 0; element && element->tag != BK_TAG_WAIT && i < DEEPEST_TAIL; i++) {
        if (element->tag == BK_TAG_ACTION_REF) {
            element = element->target;
        } else {
            element = holds_commands(element) ? element->last : NULL;
        }
    }
    return element && element->tag == BK_TAG_WAIT ? element : NULL;
}

/* An action that ends without a pause costs a frame, which the script's clock does not count. */
static bool lags(const bk_xml_element *bullet) {
    for (const bk_xml_element *part = next_script_part(bullet, NULL); part;) {
        const bk_xml_element *wait = final_wait(part);
        part = next_script_part(bullet, part);
        if (part && !(wait && wait->formula && wait->formula->low >= 1)) return true;
    }
    return false;
}

static void give_script(const lowering *l, bk_command *fire, bk_xml_element *bullet,
                        param_scope scope) {
    bk_xml_element *part = next_script_part(bullet, NULL);
    if (!part) return;
    bk_routine_kind kind = BK_ROUTINE_ACTION;
    int runner = BK_RUN_BY_BULLET;
    bool alone = !next_script_part(bullet, part);
    if (alone && part->target && is_outermost(part->target)) {
        scope = scope_of(l, part, scope, false);
        part = part->target;
    } else if (!alone || part->tag != BK_TAG_ACTION) {
        kind = BK_ROUTINE_BULLET;
        part = bullet;
        if (lags(bullet)) runner = BK_RUN_BY_LAGGING_BULLET;
    }
    if (part->first) give_routine(l, fire, routine_for(l->pattern, kind, part, runner), scope);
}

static bk_setting setting_of(const lowering *l, const bk_xml_element *element, param_scope scope) {
    return (bk_setting){
        .amount = formula_of(l, element, scope), .basis = element->basis, .remembered = true};
}

static bk_setting shot_setting(const lowering *l, bk_channel channel, const bk_xml_element *fire,
                               param_scope fire_scope, const bk_xml_element *bullet,
                               param_scope scope) {
    bk_tag tag = channel == BK_CHANNEL_ANGLE ? BK_TAG_DIRECTION : BK_TAG_SPEED;
    const bk_xml_element *fires = bk_child(fire, tag);
    const bk_xml_element *bullets = bk_child(bullet, tag);
    if (fires && bullets && bullets->basis == BK_BASIS_SEQUENCE)
        add_command(l, BK_COMMAND_REMEMBER)->settings[channel] = setting_of(l, fires, fire_scope);
    if (bullets) return setting_of(l, bullets, scope);
    if (fires) return setting_of(l, fires, fire_scope);
    return (bk_setting){.amount = bk_number_formula(l->sources, channel == BK_CHANNEL_SPEED),
                        .remembered = true};
}

static void lower_fire(const lowering *l, const bk_xml_element *fire, param_scope fire_scope) {
    bk_xml_element *child = required_child(l, fire, BK_TAG_BULLET, BK_TAG_BULLET_REF);
    if (!child) return;
    bool by_reference = child->tag == BK_TAG_BULLET_REF;
    if (by_reference && !check_reference(l, child)) return;
    bk_xml_element *bullet = by_reference ? child->target : child;
    param_scope scope = by_reference ? scope_of(l, child, fire_scope, true) : fire_scope;
    bk_setting angle = shot_setting(l, BK_CHANNEL_ANGLE, fire, fire_scope, bullet, scope);
    bk_setting speed = shot_setting(l, BK_CHANNEL_SPEED, fire, fire_scope, bullet, scope);
    bk_command *command = add_command(l, BK_COMMAND_FIRE);
    command->settings[BK_CHANNEL_ANGLE] = angle;
    command->settings[BK_CHANNEL_SPEED] = speed;
    give_script(l, command, bullet, scope);
    if (by_reference) run_on(l, bullet, scope);
}

static void lower_fire_ref(const lowering *l, const bk_xml_element *reference) {
    if (!check_reference(l, reference)) return;
    param_scope scope = scope_of(l, reference, NULL, true);
    lower_fire(l, reference->target, scope);
    run_on(l, reference->target, scope);
}

static bk_command *add_change(const lowering *l, const bk_xml_element *element) {
    bk_command *change = add_command(l, BK_COMMAND_CHANGE);
    change->formula = formula_of(l, required_child(l, element, BK_TAG_TERM, BK_TAG_TERM), NULL);
    return change;
}

static void lower_change(const lowering *l, const bk_xml_element *element, bk_channel channel,
                         bk_tag tag) {
    const bk_xml_element *child = required_child(l, element, tag, tag);
    if (!child) return;
    bk_setting *setting = &add_change(l, element)->settings[channel];
    *setting = setting_of(l, child, NULL);
    setting->remembered = setting->basis != BK_BASIS_SEQUENCE;
}

static void lower_accel(const lowering *l, const bk_xml_element *element) {
    bool turned = l->pattern->document.horizontal;
    const bk_xml_element *axes[] = {
        bk_child(element, turned ? BK_TAG_VERTICAL : BK_TAG_HORIZONTAL),
        bk_child(element, turned ? BK_TAG_HORIZONTAL : BK_TAG_VERTICAL)};
    if (!axes[0] && !axes[1]) return;
    bk_setting *drifts = add_change(l, element)->settings + BK_CHANNEL_DRIFT_X;
    for (int i = 0; i < 2; i++) {
        if (axes[i])
            drifts[i] = (bk_setting){formula_of(l, axes[i], NULL), .basis = axes[i]->basis};
    }
    if (turned && axes[1])
        drifts[1].amount =
            bk_combine_formulas(l->sources, BK_FORMULA_NEGATE, drifts[1].amount, NULL);
}

static void lower_commands(const lowering *l, const bk_xml_element *parent, bk_xml_element *first);

static void lower_repeat(const lowering *l, const bk_xml_element *element) {
    bk_formula *times = formula_of(l, required_child(l, element, BK_TAG_TIMES, BK_TAG_TIMES), NULL);
    bk_xml_element *first = required_child(l, element, BK_TAG_ACTION, BK_TAG_ACTION_REF);
    lowering inner = *l;
    if (times->high >= 2) {
        bk_command *repeat = add_command(l, BK_COMMAND_REPEAT);
        repeat->formula = times;
        inner.into = &repeat->body;
    }
    lower_commands(&inner, element, first);
}

static void lower_command(const lowering *l, bk_xml_element *element) {
    switch (element->tag) {
    case BK_TAG_ACTION:
        lower_commands(l, element, element->first);
        if (bk_is_top(element)) add_command(l, BK_COMMAND_HALT);
        break;
    case BK_TAG_ACTION_REF: lower_action_ref(l, element); break;
    case BK_TAG_FIRE: lower_fire(l, element, NULL); break;
    case BK_TAG_FIRE_REF: lower_fire_ref(l, element); break;
    case BK_TAG_REPEAT: lower_repeat(l, element); break;
    case BK_TAG_CHANGE_DIRECTION:
        lower_change(l, element, BK_CHANNEL_ANGLE, BK_TAG_DIRECTION);
        break;
    case BK_TAG_CHANGE_SPEED: lower_change(l, element, BK_CHANNEL_SPEED, BK_TAG_SPEED); break;
    case BK_TAG_ACCEL: lower_accel(l, element); break;
    case BK_TAG_VANISH: add_command(l, BK_COMMAND_VANISH); break;
    case BK_TAG_WAIT:
        add_command(l, BK_COMMAND_WAIT)->formula = formula_of(l, element, NULL);
        break;
    default:
        if (element->tag == BK_TAG_TIMES && element->parent->tag == BK_TAG_REPEAT) break;
        bk_error(l->sources, BK_E_BAD_BULLETML, element->at,
                 element->tag == BK_TAG_BULLET || element->tag == BK_TAG_BULLET_REF
                     ? "put it in a <fire>"
                     : NULL,
                 "<%s> cannot stand here, in <%s>", bk_tag_name(element->tag),
                 bk_tag_name(element->parent->tag));
    }
}

static void lower_commands(const lowering *l, const bk_xml_element *parent, bk_xml_element *first) {
    for (bk_xml_element *child = first; child && !is_too_large(l->pattern); child = child->next)
        lower_command(l, child);
    if (parent->cut_line)
        add_command(l, BK_COMMAND_NOTE)->text =
            bk_format(l->sources, "Stray text on line %u of the XML hides the rest of this <%s>.",
                      parent->cut_line, bk_tag_name(parent->tag));
}

static void lower_bullet(const lowering *l, const bk_xml_element *bullet) {
    bk_xml_element *part = next_script_part(bullet, NULL);
    while (part && !is_too_large(l->pattern)) {
        bool direct = part->target && is_outermost(part->target);
        bk_routine *routine =
            routine_for(l->pattern, BK_ROUTINE_ACTION, direct ? part->target : part, l->runner);
        param_scope scope = direct ? scope_of(l, part, NULL, false) : NULL;
        give_routine(l, add_command(l, BK_COMMAND_ACTION), routine, scope);
        bool after_wait = final_wait(part) != NULL;
        part = next_script_part(bullet, part);
        if (part && l->runner == BK_RUN_BY_LAGGING_BULLET)
            add_command(l, BK_COMMAND_NEXT_ACTION)->after_wait = after_wait;
    }
}

static void lower_routine(bk_pattern *pattern, bk_routine *routine) {
    const lowering l = {pattern, pattern->sources, routine->runner, &routine->body};
    bk_xml_element *element = routine->element;
    if (routine->kind == BK_ROUTINE_BULLET) {
        lower_bullet(&l, element);
    } else if (routine->kind == BK_ROUTINE_REST) {
        add_command(&l, BK_COMMAND_NOTE)->text =
            "A reference to a nested element runs on into what follows that element.";
        lower_commands(&l, element->parent, element->next);
        run_on(&l, element->parent, NULL);
    } else if (element->tag == BK_TAG_ACTION) {
        lower_commands(&l, element, element->first);
    } else {
        lower_action_ref(&l, element);
    }
}

void bk_lower_pattern(bk_pattern *pattern) {
    const bk_document *document = &pattern->document;
    for (uint32_t i = 0; i < document->top_count; i++)
        routine_for(pattern, BK_ROUTINE_ACTION, document->tops[i], (int)i);
    for (uint32_t i = 0; i < pattern->routine_count && !is_too_large(pattern); i++)
        lower_routine(pattern, pattern->routines[i]);
    if (is_too_large(pattern))
        bk_error(pattern->sources, BK_E_TOO_LARGE, document->root->at, NULL,
                 "this pattern needs over %d acts or %d statements", MOST_ROUTINES, MOST_COMMANDS);
}
