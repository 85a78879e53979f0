/* Each fact only ever grows, so passes repeat until none changes. */
#include "bulletml/pattern.h"

typedef struct analysis {
    bk_pattern *pattern;
    bk_routine *routine;
    bk_channel channel;
    bool changed;
} analysis;

void bk_each_command(const bk_commands *commands, void (*visit)(bk_command *, void *),
                     void *context) {
    for (uint32_t i = 0; i < commands->count; i++) {
        visit(commands->items[i], context);
        bk_each_command(&commands->items[i]->body, visit, context);
    }
}

/* With no last value, a sequence ignores its amount. */
static bool is_worked_out(const bk_setting *setting) {
    return setting->amount &&
           !(setting->basis == BK_BASIS_SEQUENCE && setting->before == BK_MAY_LACK);
}

void bk_each_formula(const bk_command *command, void (*visit)(bk_formula *, void *),
                     void *context) {
    if (command->formula && command->kind != BK_COMMAND_BIND) visit(command->formula, context);
    for (int i = 0; i < BK_CHANNEL_COUNT; i++) {
        if (is_worked_out(&command->settings[i])) visit(command->settings[i].amount, context);
    }
    for (int i = 0; command->routine && i < BK_FORMULA_PARAMS; i++) {
        if (command->routine->used_params >> i & 1) visit(command->args[i], context);
    }
}

/* Goes both ways in turn, as some facts flow to callers and some to callees. */
static void settle(analysis *a, void (*pass)(analysis *)) {
    uint32_t count = a->pattern->routine_count;
    bool backward = true;
    do {
        a->changed = false;
        for (uint32_t i = 0; i < count; i++) {
            a->routine = a->pattern->routines[backward ? count - 1 - i : i];
            pass(a);
        }
        backward = !backward;
    } while (a->changed);
}

static void learn(analysis *a, bool *fact, bool holds) {
    if (holds && !*fact) *fact = a->changed = true;
}

/* ---- What is reached ---- */

static bool comes_back(const bk_commands *commands);

static bool command_comes_back(const bk_command *command) {
    if (command->kind == BK_COMMAND_CALL) return command->routine->returns;
    return command->kind != BK_COMMAND_HALT && comes_back(&command->body);
}

static bool comes_back(const bk_commands *commands) {
    for (uint32_t i = 0; i < commands->count; i++) {
        if (!command_comes_back(commands->items[i])) return false;
    }
    return true;
}

static void find_returns(analysis *a) {
    learn(a, &a->routine->returns, comes_back(&a->routine->body));
}

/* Keeps the commands up to one that never comes back, which leaves any repeats around it. */
static void keep_reachable(bk_sources *sources, const bk_commands *commands, bk_commands *kept) {
    for (uint32_t i = 0; i < commands->count; i++) {
        bk_command *command = commands->items[i];
        bool last = !command_comes_back(command);
        if (last && command->kind == BK_COMMAND_CALL) command->kind = BK_COMMAND_BECOME;
        if (last && command->kind != BK_COMMAND_BECOME) {
            keep_reachable(sources, &command->body, kept);
        } else {
            BK_PUSH(sources, kept->items, kept->count) = command;
        }
        if (last) return;
    }
}

static void reach_routine(bk_command *command, void *context) {
    if (command->routine) learn(context, &command->routine->reached, true);
}

static void find_reached(analysis *a) {
    if (a->routine->reached) bk_each_command(&a->routine->body, reach_routine, a);
}

static void drop_unreached(analysis *a) {
    bk_pattern *pattern = a->pattern;
    settle(a, find_returns);
    for (uint32_t i = 0; i < pattern->routine_count; i++) {
        bk_routine *routine = pattern->routines[i];
        bk_commands kept = {0};
        keep_reachable(pattern->sources, &routine->body, &kept);
        routine->body = kept;
        routine->reached = i < pattern->document.top_count;
    }
    settle(a, find_reached);
    uint32_t count = 0;
    for (uint32_t i = 0; i < pattern->routine_count; i++) {
        if (pattern->routines[i]->reached) pattern->routines[count++] = pattern->routines[i];
    }
    pattern->routine_count = count;
}

/* ---- The last direction and speed ---- */

static bool touches(const bk_commands *commands, bk_channel channel) {
    for (uint32_t i = 0; i < commands->count; i++) {
        const bk_command *command = commands->items[i];
        if (command->settings[channel].remembered || touches(&command->body, channel)) return true;
        if (bk_calls(command) && command->routine->memory[channel].touched) return true;
    }
    return false;
}

static void find_touched(analysis *a) {
    learn(a, &a->routine->memory[a->channel].touched, touches(&a->routine->body, a->channel));
}

static void enter_with(analysis *a, bk_routine *routine, unsigned state) {
    unsigned *before = &routine->memory[a->channel].before;
    if (state & ~*before) a->changed = true;
    *before |= state;
}

/* Whether there is a last value, from the first command to the last. */
static unsigned flow_forward(analysis *a, const bk_commands *commands, unsigned state) {
    for (uint32_t i = 0; i < commands->count; i++) {
        bk_command *command = commands->items[i];
        bk_setting *setting = &command->settings[a->channel];
        if (command->routine)
            enter_with(a, command->routine, bk_calls(command) ? state : BK_MAY_LACK);
        if (setting->remembered) setting->before = state;
        bool loops_back = touches(&command->body, a->channel);
        state = flow_forward(a, &command->body, loops_back ? state | BK_MAY_HAVE : state);
        if (setting->remembered ||
            (bk_calls(command) && command->routine->memory[a->channel].touched))
            state = BK_MAY_HAVE;
    }
    return state;
}

static void find_before(analysis *a) {
    flow_forward(a, &a->routine->body, a->routine->memory[a->channel].before);
}

static bk_need greater(bk_need a, bk_need b) {
    return a > b ? a : b;
}

static void raise_need(analysis *a, bk_need *need, bk_need to) {
    if (to > *need) a->changed = true;
    *need = greater(*need, to);
}

static bk_need need_of(const bk_setting *setting) {
    if (setting->basis != BK_BASIS_SEQUENCE || setting->before == BK_MAY_LACK)
        return BK_NEED_NOTHING;
    return setting->before == BK_MAY_HAVE ? BK_NEED_VALUE : BK_NEED_VALUE_AND_FLAG;
}

/* What the first command to touch the last value needs of it. Some command does. */
static bk_need first_need(const bk_commands *commands, bk_channel channel) {
    for (uint32_t i = 0; i < commands->count; i++) {
        const bk_command *command = commands->items[i];
        if (command->settings[channel].remembered) return need_of(&command->settings[channel]);
        if (touches(&command->body, channel)) return first_need(&command->body, channel);
        if (bk_calls(command) && command->routine->memory[channel].touched)
            return command->routine->memory[channel].needed;
    }
    return BK_NEED_NOTHING;
}

/* What is needed of the last value, from the last command to the first. */
static bk_need flow_backward(analysis *a, const bk_commands *commands, bk_need need) {
    bk_memory *own = &a->routine->memory[a->channel];
    for (uint32_t i = commands->count; i-- > 0;) {
        bk_command *command = commands->items[i];
        bk_setting *setting = &command->settings[a->channel];
        bk_memory *callee = bk_calls(command) ? &command->routine->memory[a->channel] : NULL;
        if (setting->remembered) {
            setting->after = need;
            need = need_of(setting);
        } else if (callee && callee->touched) {
            raise_need(a, &callee->after, need);
            learn(a, &own->carried, need || callee->needed);
            need = callee->needed;
        } else if (touches(&command->body, a->channel)) {
            bk_need again = first_need(&command->body, a->channel);
            need = flow_backward(a, &command->body, greater(need, again));
        }
    }
    return need;
}

static void find_needs(analysis *a) {
    bk_memory *memory = &a->routine->memory[a->channel];
    if (!memory->touched) return;
    bk_need needed = flow_backward(a, &a->routine->body, memory->after);
    if (memory->before != BK_MAY_LACK) raise_need(a, &memory->needed, needed);
    learn(a, &memory->carried, memory->needed || memory->after);
}

/* ---- Params, and sharing between tops ---- */

static void use_params(bk_formula *formula, void *context) {
    analysis *a = context;
    if (!formula) return;
    uint32_t bit = formula->kind == BK_FORMULA_PARAM ? 1U << formula->param : 0;
    if (bit & ~a->routine->used_params) a->changed = true;
    a->routine->used_params |= bit;
    /* What a BOUND stands for is walked once, however often it is read. */
    if (formula->kind == BK_FORMULA_BOUND && formula->uses++ > 0) return;
    use_params(formula->left, a);
    use_params(formula->right, a);
}

static void note_params(bk_command *command, void *context) {
    if (command->kind == BK_COMMAND_BIND) command->formula->uses = 0;
    bk_each_formula(command, use_params, context);
}

static void find_params(analysis *a) {
    bk_each_command(&a->routine->body, note_params, a);
}

static void note_personal(bk_command *command, void *context) {
    analysis *a = context;
    learn(a, &a->routine->personal,
          command->kind == BK_COMMAND_CHANGE || (bk_calls(command) && command->routine->personal));
}

static void find_personal(analysis *a) {
    const bk_memory *memory = a->routine->memory;
    learn(a, &a->routine->personal, memory[0].carried || memory[1].carried);
    bk_each_command(&a->routine->body, note_personal, a);
}

static bool is_shareable(const bk_routine *routine) {
    return routine->reached && routine->runner >= 0 && !routine->personal &&
           !bk_is_top(routine->element);
}

/* The siblings run from the newest to the oldest, which is the one written. */
static bk_routine *written_as(bk_routine *routine) {
    bk_routine *oldest = routine;
    if (!is_shareable(routine)) return routine;
    for (bk_routine *other = routine->sibling; other; other = other->sibling) {
        if (is_shareable(other) && other->kind == routine->kind) oldest = other;
    }
    return oldest;
}

void bk_analyse_pattern(bk_pattern *pattern) {
    analysis a = {.pattern = pattern};
    drop_unreached(&a);
    for (a.channel = BK_CHANNEL_ANGLE; a.channel < BK_REMEMBERED_CHANNELS; a.channel++) {
        for (uint32_t i = 0; i < pattern->document.top_count; i++)
            enter_with(&a, pattern->routines[i], BK_MAY_LACK);
        settle(&a, find_touched);
        settle(&a, find_before);
        settle(&a, find_needs);
    }
    settle(&a, find_params);
    settle(&a, find_personal);
    for (uint32_t i = 0; i < pattern->routine_count; i++)
        pattern->routines[i]->written_as = written_as(pattern->routines[i]);
}
