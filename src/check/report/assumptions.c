#include "check/report/assumptions.h"

#include "check/report/source_names.h"
#include "compiler/syntax/ast.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/extras.h"

enum { MAX_NAMES = 12 };

static bk_buffer *assume(const bk_check_context *context, const char *start) {
    bk_buffer *line = &context->result->assumptions[context->result->assumption_count++];
    bk_buffer_add(line, start);
    return line;
}

static void add_names(bk_buffer *line, const bk_code_facts *code, const bk_numbers *ids,
                      bool are_types) {
    for (uint32_t i = 0; i < ids->count && i < MAX_NAMES; i++) {
        bk_buffer_add(line, i ? ", `" : "`");
        bk_add_full_name(line, code->program,
                         are_types ? code->types[ids->items[i]].symbol : ids->items[i]);
        bk_buffer_add(line, "`");
    }
    if (ids->count > MAX_NAMES) bk_buffer_print(line, " and %u more", ids->count - MAX_NAMES);
}

static void assume_externs(const bk_check_context *context, bk_region *region) {
    const bk_code_facts *code = context->code;
    const bk_host_model *host = context->host;
    bk_numbers acts = {0};
    bool has_stand_in = false;
    for (uint32_t i = 0; i < host->hosted_acts.count; i++)
        BK_APPEND(region, acts) = host->hosted_acts.items[i].begin;
    if (acts.count)
        add_names(assume(context, "the host may take any time, though not for ever, and give any "
                                  "result for "),
                  code, &acts, false);
    if (host->hosted_fns.count)
        add_names(assume(context, "the host may give any answer to "), code, &host->hosted_fns,
                  false);
    for (uint32_t pc = 0; pc < code->count; pc++)
        has_stand_in |= (bk_op_at(code, pc) == BK_OP_STAND_IN || bk_op_at(code, pc) == BK_OP_ASK) &&
                        !code->hosted[pc];
    if (has_stand_in)
        assume(context, "an extern with a stand-in may do all that the stand-in can, and no more");
    if (host->stand_in_inputs.count)
        add_names(assume(context, "only the stand-ins set "), code, &host->stand_in_inputs, false);
    bk_buffer *line = context->lucky.count
                          ? assume(context, "the real work varies as its stand-in's draws do, "
                                            "which a way out relies on, for ")
                          : NULL;
    for (uint32_t i = 0; i < context->lucky.count; i++)
        bk_buffer_print(line, "%s`%s`", i ? ", " : "",
                        code->program->spans[context->lucky.items[i]].node->name);
}

/* A kind's ids come round again, and an old handle then finds a new bullet. No key holds ids. */
static void assume_bullets(const bk_check_context *context) {
    const bk_image *image = context->code->image;
    const bk_bullet_type *types = bk_section_of(image, BK_SECTION_BULLETS);
    uint32_t count = image->sections[BK_SECTION_BULLETS].count;
    bool has_ids = false;
    for (uint32_t i = 0; i < count; i++)
        has_ids |= types[i].extras && bk_extras_of(&types[i])->columns[BK_EXTRA_ID];
    assume(context, "the host never cancels bullets with `bk_cancel_bullets`");
    if (has_ids)
        bk_buffer_print(assume(context, "no handle to a bullet is kept while "),
                        "%d million more of its kind are fired",
                        (INT32_MAX >> bk_id_shift(count)) / 1000000);
}

static void assume_faults(const bk_check_context *context) {
    bk_buffer *line = assume(context, "the host may also make one of these faults in a play:");
    const char *before = " ";
    for (bk_host_fault fault = 0; fault < BK_HOST_FAULT_COUNT; fault++) {
        if (!(context->host->faults >> fault & 1)) continue;
        bk_buffer_print(line, "%s%s", before, bk_host_fault_name(fault));
        before = ", ";
    }
    if (context->host->faults & (1U << BK_HOST_LATE | 1U << BK_HOST_PAUSE))
        assume(context, "such a delay or pause lasts a tenth of a second, or ten seconds");
}

/* The checker cannot know whether such an ending is a defeat, or lets the game go on. */
static void assume_endings(const bk_check_context *context, bk_region *region) {
    const bk_code_facts *code = context->code;
    bk_numbers others = {0};
    for (bk_id id = 1; id < code->symbol_count; id++)
        if (code->symbols[id].kind == BK_ENDING && id != code->won && id != code->lost)
            BK_APPEND(region, others) = id;
    if (others.count)
        add_names(assume(context, "a save need not leave a way to win, if it leaves one to "), code,
                  &others, false);
}

static void assume_host(const bk_check_context *context, bk_region *region) {
    const bk_host_model *host = context->host;
    if (host->bot)
        bk_buffer_print(assume(context, "the host does only what the bot `"), "%s` can do",
                        bk_symbol_name(context->code->program, host->bot));
    if (host->inputs.count)
        add_names(assume(context, "on each frame the host may give any value to "), context->code,
                  &host->inputs, false);
    if (host->posts.count)
        add_names(assume(context, "the host may post "), context->code, &host->posts, false);
    if (host->spawns.count)
        add_names(assume(context, "the host may spawn "), context->code, &host->spawns, true);
    if (host->calls)
        bk_buffer_print(
            assume(context, "the host posts "), "%sat most %u time%s between two frames",
            host->spawns.count ? "or spawns " : "", host->calls, host->calls == 1 ? "" : "s");
    if (host->faults) assume_faults(context);
    if (!host->bot)
        assume(context, host->faults
                            ? "the host does nothing else"
                            : "the host does nothing else: it does not despawn, pause or abort");
    if (context->guided && context->guided->slice->bullets) assume_bullets(context);
    if (host->saves.count)
        add_names(
            assume(context, "the player may quit at any moment, and start again with the saved "),
            context->code, &host->saves, false);
    if (host->saves.count && context->code->won) assume_endings(context, region);
    assume_externs(context, region);
}

static void assume_params(const bk_check_context *context) {
    const bk_code_facts *code = context->code;
    const bk_fight *fight = &context->session->fight;
    bk_buffer *line = NULL;
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const bk_symbol *symbol = &code->symbols[id];
        uint32_t offset = BK_OFFSET_OF(symbol->value);
        if (symbol->kind != BK_VARIABLE || BK_SPACE_OF(symbol->value) != BK_SPACE_GLOBAL) continue;
        bool pinned = symbol->flags & BK_IS_INPUT && !context->host->bot &&
                      !context->host->global_inputs[offset] && id != bk_scene_progress_of(code);
        if (!pinned && !(symbol->flags & (BK_IS_PARAM | BK_IS_SAVED))) continue;
        if (line) bk_buffer_add(line, ", ");
        if (!line) line = assume(context, "it starts with ");
        bk_add_full_name(line, code->program, id);
        bk_buffer_add(line, " = ");
        bk_add_value(line, (bk_typed_value){code->program, fight, code->program->symbol_types[id],
                                            bk_const_machine_of(fight)->heap + offset});
    }
}

static bool has_op(const bk_code_facts *code, bk_opcode op) {
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == op) return true;
    return false;
}

void bk_list_assumptions(bk_check_context *context) {
    const bk_code_facts *code = context->code;
    bool large = context->search && context->search->status == BK_SEARCH_PAUSED;
    assume_host(context, &context->region);
    assume_params(context);
    if (context->def->replay)
        bk_buffer_print(assume(context, "the fight has gone as in the replay, up to frame "), "%u",
                        context->session->frame);
    if (code->has_assume) assume(context, "every `assume` holds");
    if (has_op(code, BK_OP_RANDOM) || has_op(code, BK_OP_PICK))
        assume(context, "any draw may give any of its results");
    if (context->obligations->relies_on_rerolls)
        assume(context, "a loop that draws until it likes the result gets one before the frame's "
                        "budget runs out");
    if (large && context->result->verdict == BK_VERDICT_FAULT &&
        context->result->kind <= BK_DEFECT_UNWINNABLE)
        assume(context, "no counter runs for so long that it wraps round 32 bits");
}
