/* The verifier. What it cannot know before running (addresses and return addresses that come from
 * the heap) the VM checks as it goes. */
#include "runtime/actors.h"
#include "runtime/extras.h"
#include "runtime/natives.h"

#define OPERAND_ROLES(name, a, b, c, flags) {BK_ROLE_##a, BK_ROLE_##b, BK_ROLE_##c},
const unsigned char bk_operand_roles[][3] = {BK_OPCODES(OPERAND_ROLES)
                                                 BK_FUSED_OPCODES(OPERAND_ROLES)};

enum { MAX_WORDS = 1 << 28, HEADER_WORDS = sizeof(bk_image) / sizeof(uint32_t) };

static bool fits(uint32_t first, uint32_t count, uint32_t limit) {
    return first <= limit && count <= limit - first;
}

static bool rows_fit(uint32_t first, uint32_t rows, uint32_t width, uint32_t limit) {
    return first <= limit && (uint64_t)rows * width <= limit - first;
}

uint32_t bk_image_stamp(const bk_image *image) {
    uint32_t stamp = 0;
    const uint32_t *strings = bk_section_of(image, BK_SECTION_STRINGS);
    for (const uint32_t *word = (const uint32_t *)image + 4; word < strings; word++)
        stamp = (stamp << 5 | stamp >> 27) + (*word ^ 0x9E3779B9U);
    const unsigned char *byte = (const unsigned char *)strings;
    for (uint32_t left = bk_count_of(image, BK_SECTION_STRINGS) * 4; left--;)
        stamp = (stamp << 5 | stamp >> 27) + *byte++;
    return stamp;
}

const unsigned char bk_section_widths[BK_SECTION_COUNT] = {
    sizeof(bk_instruction), sizeof(bk_site),        sizeof(int32_t),       sizeof(bk_symbol),
    sizeof(bk_word_shape),  sizeof(bk_actor_type),  sizeof(bk_track_slot), sizeof(uint32_t),
    sizeof(bk_lane_type),   sizeof(bk_bullet_type), sizeof(int32_t),       sizeof(uint32_t),
    sizeof(uint32_t),       sizeof(bk_instruction), sizeof(bk_optimised),  sizeof(uint32_t),
    sizeof(uint32_t)};

static bool sections_fit(const bk_image *image) {
    for (int i = 0; i < BK_SECTION_COUNT; i++)
        if (!rows_fit(image->sections[i].offset, image->sections[i].count,
                      bk_section_widths[i] / 4U, image->words))
            return false;
    uint32_t types = bk_count_of(image, BK_SECTION_TYPES);
    return types - 1 < BK_MAX_TYPES && bk_count_of(image, BK_SECTION_LANES) <= BK_MAX_TYPES &&
           bk_count_of(image, BK_SECTION_BULLETS) <= BK_MAX_BULLET_KINDS &&
           bk_count_of(image, BK_SECTION_CODE) > 0 &&
           bk_count_of(image, BK_SECTION_SITES) == bk_count_of(image, BK_SECTION_CODE) &&
           bk_count_of(image, BK_SECTION_CONSTANTS) > BK_REF_CONTENT &&
           bk_count_of(image, BK_SECTION_SYMBOLS) > 0 &&
           bk_count_of(image, BK_SECTION_STRINGS) > 0 &&
           rows_fit(0, types, image->selectors, bk_count_of(image, BK_SECTION_METHODS));
}

static bool sizes_fit(const bk_image *image) {
    return image->global_words >= BK_TRACK_WORDS && image->global_words <= image->stack &&
           image->stack <= image->rule_words &&
           fits(image->rule_words, image->look_global_words, image->look_stack) &&
           image->look_stack <= image->heap_words && image->heap_words <= BK_MAX_HEAP_WORDS &&
           image->reach >= BK_ACTOR_HEADER && image->reach <= BK_MAX_HEAP_WORDS &&
           image->rule_lane_words <= image->lane_words && image->lane_words <= BK_MAX_HEAP_WORDS &&
           image->dozer_words <= BK_MAX_HEAP_WORDS && image->bullet_words <= MAX_WORDS &&
           image->event_words <= BK_MAX_HEAP_WORDS && image->streams <= BK_MAX_TYPES &&
           image->budget <= INT32_MAX;
}

bk_status bk_verify_header(const void *bytes, size_t size) {
    const bk_image *image = bytes;
    if (!image) return BK_ERROR_NULL;
    if (bk_misaligned(image)) return BK_ERROR_MISALIGNED;
    if (size < 2 * sizeof(uint32_t)) return BK_ERROR_NOT_AN_IMAGE;
    if (image->magic == BK_SWAPPED_IMAGE_MAGIC) return BK_ERROR_IMAGE_VERSION;
    if (image->magic != BK_IMAGE_MAGIC) return BK_ERROR_NOT_AN_IMAGE;
    if (image->version != BK_IMAGE_VERSION) return BK_ERROR_IMAGE_VERSION;
    if (size < sizeof *image || image->words < HEADER_WORDS || image->words > MAX_WORDS ||
        image->words > size / sizeof(uint32_t))
        return BK_ERROR_IMAGE_DAMAGED;
    return sections_fit(image) && sizes_fit(image) ? BK_OK : BK_ERROR_IMAGE_DAMAGED;
}

static bool operand_fits(const bk_image *image, uint32_t operand, uint32_t words, bool written) {
    bk_space space = BK_SPACE_OF(operand);
    uint32_t limit = space == BK_SPACE_GLOBAL  ? image->rule_words
                     : space == BK_SPACE_CONST ? bk_count_of(image, BK_SECTION_CONSTANTS)
                                               : image->reach;
    if (space >= BK_SPACE_COUNT || (written && space == BK_SPACE_CONST)) return false;
    if (operand % 4 ||
        (BK_OFFSET_OF(operand) >= BK_MAX_SPACE_WORDS && (BK_IS_SMALL || space != BK_SPACE_CONST)))
        return false;
    return fits(BK_OFFSET_OF(operand), words, limit);
}

static bool frame_operand_fits(const bk_image *image, uint32_t operand, uint32_t words) {
    return BK_SPACE_OF(operand) == BK_SPACE_FRAME && operand_fits(image, operand, words, true);
}

static bool is_function(const bk_image *image, uint32_t pc) {
    const bk_instruction *code = bk_section_of(image, BK_SECTION_CODE);
    return pc < bk_count_of(image, BK_SECTION_CODE) - 1 &&
           BK_OPCODE_OF(&code[pc]) == BK_OP_FUNCTION;
}

static bool is_string(const bk_image *image, uint32_t offset) {
    return offset / 4 < bk_count_of(image, BK_SECTION_STRINGS);
}

static const bk_symbol *symbol_of_kind(const bk_image *image, bk_id id, bk_name_kind kind) {
    const bk_symbol *symbols = bk_section_of(image, BK_SECTION_SYMBOLS);
    bool found = id < bk_count_of(image, BK_SECTION_SYMBOLS) && symbols[id].kind == (uint32_t)kind;
    return found ? &symbols[id] : NULL;
}

/* `pc` is the instruction's place in code that is `length` long. */
static bool role_holds(const bk_image *image, uint32_t pc, uint32_t length, uint32_t n,
                       bk_operand_role role, uint32_t value) {
    uint32_t types = bk_count_of(image, BK_SECTION_TYPES);
    switch (role) {
    case BK_ROLE_NO: return value == 0;
    case BK_ROLE_R: return operand_fits(image, value, 1, false);
    case BK_ROLE_W:
    case BK_ROLE_X: return operand_fits(image, value, 1, true);
    case BK_ROLE_RN: return operand_fits(image, value, n, false);
    case BK_ROLE_WN: return operand_fits(image, value, n, true);
    case BK_ROLE_TRACKS: return n > 0 && frame_operand_fits(image, value, n * BK_TRACK_WORDS);
    case BK_ROLE_AHEAD: return value > pc && value < length;
    case BK_ROLE_PC: return value < length;
    case BK_ROLE_FN: return is_function(image, value);
    case BK_ROLE_ID: return value < bk_count_of(image, BK_SECTION_SYMBOLS);
    case BK_ROLE_TYPE: return value < types;
    case BK_ROLE_TYPES:
        return BK_RANGE_COUNT(value) && fits(BK_RANGE_FIRST(value), BK_RANGE_COUNT(value), types);
    default: return true;
    }
}

static bool names_words(const bk_image *image, bk_id id, bk_name_kind kind, uint32_t words) {
    const bk_symbol *symbol = symbol_of_kind(image, id, kind);
    return symbol && symbol->words == words;
}

/* What the operands' roles do not say. */
static bool particulars_hold(const bk_image *image, uint32_t pc, uint32_t length,
                             const bk_instruction *in) {
    uint32_t n = BK_N_OF(in);
    switch ((uint32_t)BK_OPCODE_OF(in)) {
    case BK_OP_FUNCTION: return in->a <= image->reach && in->a > 0 && fits(in->b, n, in->a - 1);
    case BK_OP_NATIVE:
        return n < BK_NATIVE_COUNT && operand_fits(image, in->b, bk_native_words[n][0], false) &&
               operand_fits(image, in->a, bk_native_words[n][1], true);
    case BK_OP_FAULT: return in->a > BK_FAULT_NONE && in->a <= BK_FAULT_CORRUPT;
    case BK_OP_ADDRESS: return operand_fits(image, in->b, 1, true);
    case BK_OP_NEXT_IN_LANES:
        /* A BK_SMALL build does not read the lanes' bits. */
        return n == 3 && (BK_IS_SMALL || bk_count_of(image, BK_SECTION_LANES) >= 32 ||
                          in->b >> bk_count_of(image, BK_SECTION_LANES) == 0);
    case BK_OP_NEXT:
    case BK_OP_BATCH: return n == 3;
    case BK_OP_CALL: return in->a > 0 && in->a <= image->reach;
    case BK_OP_SEND:
    case BK_OP_POST: return names_words(image, in->c, BK_MESSAGE, n);
    case BK_OP_INPUT_SET: return symbol_of_kind(image, in->c, BK_VARIABLE) != NULL;
    case BK_OP_FIRE: return n == BK_SHOT_WORDS;
    case BK_OP_SHOOT:
        return n < bk_count_of(image, BK_SECTION_BULLETS) && operand_fits(image, in->c, 2, false);
    case BK_OP_FIRE_ACT: return n >= BK_SHOT_WORDS && operand_fits(image, in->a, 2, true);
    case BK_OP_POLL: return frame_operand_fits(image, in->a, 1);
    case BK_OP_AWAIT:
        return n > 0 && frame_operand_fits(image, in->a, n) &&
               names_words(image, in->c, BK_MESSAGE, n - 1);
    case BK_OP_ASK:
        return in->b <= n && names_words(image, in->c, BK_EXTERN_FN, in->b) && pc + 2 < length;
    case BK_OP_RANDOM:
    case BK_OP_PICK: return n <= UINT8_MAX && symbol_of_kind(image, in->c, BK_STREAM) != NULL;
    case BK_OP_EMIT:
        return names_words(image, in->c, BK_EVENT, n) &&
               (symbol_of_kind(image, in->c, BK_EVENT)->value == BK_EVENT_PLAIN ||
                frame_operand_fits(image, in->a, n + 1));
    case BK_OP_PRINT: return names_words(image, in->c, BK_PRINT, n);
    case BK_OP_DRAW: return names_words(image, in->c, BK_DRAW_COMMAND, n);
    case BK_OP_TRAP: return false;
    case BK_OP_DIV_K:
    case BK_OP_MOD_K: return (int32_t)in->c > 0;
    case BK_OP_GET_FIELD: return fits(in->c, n, image->reach);
    case BK_OP_GET_ONLY:
        return fits(in->c, n, image->reach) && operand_fits(image, in->b, in->c + n, false);
    case BK_OP_GET_FIRST: return fits(in->b, n, image->reach);
    default: return true;
    }
}

static bool instruction_is_sound(const bk_image *image, uint32_t pc, uint32_t length,
                                 const bk_instruction *in) {
    const unsigned char *roles = bk_operand_roles[BK_OPCODE_OF(in)];
    const uint32_t operands[3] = {in->a, in->b, in->c};
    /* A branch's start is a pc in either code, and is checked when the branch runs. */
    for (int i = 0; i < (BK_OPCODE_OF(in) == BK_OP_BRANCH ? 2 : 3); i++)
        if (!role_holds(image, pc, length, BK_N_OF(in), (bk_operand_role)roles[i], operands[i]))
            return false;
    return particulars_hold(image, pc, length, in);
}

static bool optimised_code_is_sound(const bk_image *image) {
    const bk_optimised *code = bk_section_of(image, BK_SECTION_OPTIMISED);
    const uint32_t *entries = bk_section_of(image, BK_SECTION_ENTRIES);
    uint32_t count = bk_count_of(image, BK_SECTION_OPTIMISED);
    uint32_t pcs = bk_count_of(image, BK_SECTION_CODE);
    if (!count) return true;
    if (bk_count_of(image, BK_SECTION_ENTRIES) != pcs) return false;
    for (uint32_t pc = 0; pc < pcs; pc++)
        if (entries[pc] >= count) return false;
    for (uint32_t place = 0; place < count; place++) {
        const bk_instruction *in = &code[place].fields;
        if ((uint32_t)BK_OPCODE_OF(in) >= BK_OPTIMISED_OPCODE_COUNT || code[place].pc >= pcs ||
            !instruction_is_sound(image, place, count, in))
            return false;
    }
    return BK_OPCODE_OF(&code[count - 1].fields) == BK_OP_RETURN;
}

static bool code_is_sound(const bk_image *image) {
    const bk_instruction *code = bk_section_of(image, BK_SECTION_CODE);
    const bk_site *sites = bk_section_of(image, BK_SECTION_SITES);
    uint32_t count = bk_count_of(image, BK_SECTION_CODE);
    for (uint32_t pc = 0; pc < count; pc++) {
        const bk_instruction *in = &code[pc];
        if (BK_OPCODE_OF(in) >= BK_OPCODE_COUNT || !instruction_is_sound(image, pc, count, in))
            return false;
        if (sites[pc].cleanup % BK_MAX_FILES >= bk_count_of(image, BK_SECTION_FILES)) return false;
    }
    if (!optimised_code_is_sound(image)) return false;
    /* "No function" is 0, and nothing runs off the end. */
    return is_function(image, 0) && BK_OPCODE_OF(&code[count - 1]) == BK_OP_RETURN;
}

static bool symbol_is_sound(const bk_image *image, const bk_symbol *symbol) {
    if (!is_string(image, symbol->name) || symbol->kind > BK_BULLET_VARIABLE) return false;
    if (symbol->owner && !symbol_of_kind(image, symbol->owner, BK_ACTOR_KIND) &&
        !symbol_of_kind(image, symbol->owner, BK_BULLET_KIND))
        return false;
    if (symbol->words > BK_MAX_HEAP_WORDS || (symbol->words && !symbol->period)) return false;
    if (!fits(symbol->shape, symbol->period, bk_count_of(image, BK_SECTION_SHAPES))) return false;
    switch (symbol->kind) {
    case BK_VARIABLE:
        return BK_SPACE_OF(symbol->value) != BK_SPACE_FRAME &&
               operand_fits(image, symbol->value, symbol->words, true);
    case BK_ACTOR_KIND:
    case BK_BOT: return symbol->value < bk_count_of(image, BK_SECTION_TYPES);
    case BK_STREAM: return symbol->value < image->streams;
    default: return true;
    }
}

static bool timers_are_sound(const bk_image *image, const bk_actor_type *type) {
    const uint32_t *constants = bk_section_of(image, BK_SECTION_CONSTANTS);
    if (!type->timer_count) return true;
    if (!fits(type->timers, type->timer_count, bk_count_of(image, BK_SECTION_CONSTANTS) - 1))
        return false;
    for (uint32_t i = 0; i <= type->timer_count; i++)
        if (constants[type->timers + i] >= type->words) return false;
    return true;
}

static bool type_is_sound(const bk_image *image, uint32_t index, const bk_actor_type *type) {
    const bk_lane_type *lanes = bk_section_of(image, BK_SECTION_LANES);
    const bk_track_slot *slots = bk_section_of(image, BK_SECTION_TRACKS);
    if (type->lane >= bk_count_of(image, BK_SECTION_LANES)) return false;
    uint32_t limit =
        lanes[type->lane].realm == BK_REALM_LOOKS ? image->heap_words : image->rule_words;
    if (type->symbol >= bk_count_of(image, BK_SECTION_SYMBOLS) || type->pool == 0 ||
        !fits(index, type->family, bk_count_of(image, BK_SECTION_TYPES)) ||
        type->words < BK_ACTOR_HEADER || type->words > image->reach ||
        type->look_words > image->reach ||
        !rows_fit(type->pool, type->capacity, type->words, limit) ||
        !rows_fit(type->look_pool, type->capacity, type->look_words, image->heap_words) ||
        !fits(type->first_track, type->track_count, bk_count_of(image, BK_SECTION_TRACKS)))
        return false;
    for (uint32_t i = 0; i < type->track_count; i++)
        if (!fits(slots[type->first_track + i].offset, BK_TRACK_WORDS, type->words)) return false;
    return is_function(image, type->init) && is_function(image, type->draw) &&
           timers_are_sound(image, type);
}

static bool lanes_are_sound(const bk_image *image) {
    const bk_lane_type *lane = bk_section_of(image, BK_SECTION_LANES);
    uint32_t end = 0;
    for (uint32_t left = bk_count_of(image, BK_SECTION_LANES); left--; lane++) {
        if (lane->realm >= BK_REALM_COUNT || lane->capacity > 2 * BK_MAX_ACTORS) return false;
        if (lane->offset != end) return false;
        if (!BK_IS_SMALL && lane->dozers &&
            !fits(lane->dozers, bk_dozer_words(lane->capacity), image->dozer_words))
            return false;
        end += 2 * lane->capacity + bk_lane_blocks(lane->capacity);
        if (end > (lane->realm == BK_REALM_LOOKS ? image->lane_words : image->rule_lane_words))
            return false;
    }
    return true;
}

static bool extras_fit(const bk_image *image, const bk_bullet_type *type) {
    const int32_t *words = bk_section_of(image, BK_SECTION_EXTRAS);
    uint32_t first = (uint32_t)((const int32_t *)(const void *)type - words);
    return fits(first + (uint32_t)type->extras, sizeof(bk_extras) / sizeof(int32_t),
                bk_count_of(image, BK_SECTION_EXTRAS)) &&
           bk_extras_are_sound(type);
}

static bool bullets_are_sound(const bk_image *image) {
    const bk_bullet_type *type = bk_section_of(image, BK_SECTION_BULLETS);
    uint32_t end = 0;
    for (uint32_t left = bk_count_of(image, BK_SECTION_BULLETS); left--; type++) {
        if (type->capacity > BK_MAX_BULLETS ||
            !fits(end, type->offset - end, image->bullet_words) || type->radius < 0 ||
            type->length < 0 || type->warn < 0 || type->life < 0 ||
            type->symbol >= bk_count_of(image, BK_SECTION_SYMBOLS) ||
            type->actor_type >= bk_count_of(image, BK_SECTION_TYPES))
            return false;
        if (type->flags & (BK_BULLET_PLAIN | BK_BULLET_NEARLY_PLAIN) && !bk_is_plain(type))
            return false;
        if (BK_HAS_EXTRAS(type) && !extras_fit(image, type)) return false;
        end = type->offset + bk_pool_words(type);
        if (end > image->bullet_words) return false;
    }
    return true;
}

/* See hash.c. A symbol's words are in reach of an actor if it is a member, and else of address 0.
 */
static bool hashed_lists_are_sound(const bk_image *image) {
    const uint32_t *hashed = bk_section_of(image, BK_SECTION_HASHED);
    const bk_symbol *symbols = bk_section_of(image, BK_SECTION_SYMBOLS);
    uint32_t count = bk_count_of(image, BK_SECTION_HASHED),
             lists = bk_count_of(image, BK_SECTION_TYPES) + 1;
    if (count <= lists) return false;
    for (uint32_t list = 0; list < lists; list++) {
        if (hashed[list] > hashed[list + 1] || hashed[list + 1] > count) return false;
        for (uint32_t i = hashed[list]; i < hashed[list + 1]; i++) {
            if (hashed[i] / 2 >= bk_count_of(image, BK_SECTION_SYMBOLS)) return false;
            const bk_symbol *symbol = &symbols[hashed[i] / 2];
            bool sound =
                symbol->kind == BK_VARIABLE
                    ? BK_SPACE_OF(symbol->value) == (list ? BK_SPACE_SELF : BK_SPACE_GLOBAL)
                    : symbol->kind == BK_STREAM && hashed[i] % 2 == 0;
            if (!sound) return false;
        }
    }
    return true;
}

static bool tables_are_sound(const bk_image *image) {
    const bk_symbol *symbols = bk_section_of(image, BK_SECTION_SYMBOLS);
    const bk_actor_type *types = bk_section_of(image, BK_SECTION_TYPES);
    const uint32_t *methods = bk_section_of(image, BK_SECTION_METHODS);
    const uint32_t *files = bk_section_of(image, BK_SECTION_FILES);
    if (*bk_string(image, bk_count_of(image, BK_SECTION_STRINGS) * 4 - 1)) return false;
    if (!hashed_lists_are_sound(image) || !lanes_are_sound(image) || !bullets_are_sound(image))
        return false;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_SYMBOLS); i++)
        if (!symbol_is_sound(image, &symbols[i])) return false;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_TYPES); i++)
        if (!type_is_sound(image, i, &types[i])) return false;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_METHODS); i++)
        if (!is_function(image, methods[i])) return false;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_FILES); i++)
        if (!is_string(image, files[i])) return false;
    return is_function(image, image->defaults) && is_function(image, image->start) &&
           is_function(image, image->invariant) && is_function(image, image->draw);
}

bool bk_is_supported(const bk_image *image) {
    for (uint32_t i = 0; BK_IS_SMALL && i < bk_count_of(image, BK_SECTION_BULLETS); i++) {
        const bk_bullet_type *bullets = bk_section_of(image, BK_SECTION_BULLETS);
        if (!(bullets[i].flags & (BK_BULLET_PLAIN | BK_BULLET_NEARLY_PLAIN))) return false;
    }
    if (BK_IS_SMALL && image->features & BK_FEATURE_LARGE) return false;
#ifdef BK_NO_MESH
    if (image->features & BK_FEATURE_MESH) return false;
#endif
    return true;
}

bk_status bk_verify(const void *bytes, size_t size) {
    bk_status status = bk_verify_header(bytes, size);
    if (status != BK_OK) return status;
    const bk_image *image = bytes;
    if (image->stamp != bk_image_stamp(image) || !code_is_sound(image) || !tables_are_sound(image))
        return BK_ERROR_IMAGE_DAMAGED;
    if (BK_IS_SMALL && !bk_count_of(image, BK_SECTION_OPTIMISED)) return BK_ERROR_UNSUPPORTED;
    return bk_is_supported(image) ? BK_OK : BK_ERROR_UNSUPPORTED;
}
