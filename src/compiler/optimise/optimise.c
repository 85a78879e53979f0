/* Runs the passes on each function, and makes an image of the result. */
#include "compiler/optimise/optimise.h"

#include "compiler/optimise/routine.h"
#include "runtime/machine.h"

#include <string.h>

/* Each round lets a constant go through one more inlined call's result. */
enum { ROUNDS = 3 };

/* Marks the c of a LOOP that is still a pc, until bk_close_code. */
#define STILL_A_PC 0x80000000U

static void add_optimised(bk_optimiser *o, bk_instruction in, uint32_t pc) {
    BK_PUSH(o->memory, o->optimised, o->optimised_count) = (bk_optimised){in, pc};
}

static void lay_out_routine(bk_optimiser *o) {
    uint32_t *places = o->spare_numbers, place = o->optimised_count;
    for (uint32_t i = 0; i < o->count; i++) {
        places[i] = place;
        if (o->moves[i].enters)
            o->entries[o->moves[i].pc] = place;
        else
            place += o->moves[i].batch ? 2 : 1;
    }
    for (const bk_routine_move *move = o->moves; move < o->moves + o->count; move++) {
        bk_instruction in = move->in;
        if (bk_op_of(move) == BK_OP_BRANCH)
            in.c = o->code[move->pc].c;
        else if (move->becomes)
            in.c |= STILL_A_PC;
        else if (bk_has_target(move))
            in.c = places[in.c];
        if (move->batch)
            add_optimised(o, (bk_instruction){BK_OP_BATCH | 3 << 8, in.a, move->batch - 1, 0},
                          move->pc);
        if (!move->enters) add_optimised(o, in, move->pc);
    }
}

static void optimise_function(bk_optimiser *o, uint32_t head) {
    o->kept[head] = true;
    bk_translate(o, head);
    bool dropped = true;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t before = o->count;
        bk_propagate(o);
        dropped = bk_drop_dead_writes(o);
        if (o->count == before) break;
    }
    if (dropped) bk_find_live_words(o);
    bk_fuse(o);
    bk_plan_batches(o);
    lay_out_routine(o);
}

void bk_keep_function(bk_optimiser *o, uint32_t head) {
    uint32_t place = o->optimised_count;
    if (!o->kept[head]) optimise_function(o, head);
    for (; place < o->optimised_count; place++) {
        bk_instruction in = o->optimised[place].fields;
        if (bk_operand_roles[BK_OPCODE_OF(&in)][2] == BK_ROLE_FN)
            head = in.c;
        else if (BK_OPCODE_OF(&in) == BK_OP_LOOP && in.c & STILL_A_PC)
            head = (in.c & ~STILL_A_PC) - 1;
        if (!o->kept[head]) optimise_function(o, head);
    }
}

void bk_close_code(bk_optimiser *o) {
    for (bk_optimised *at = o->optimised; at < o->optimised + o->optimised_count; at++)
        if (BK_OPCODE_OF(&at->fields) == BK_OP_LOOP && at->fields.c & STILL_A_PC)
            at->fields.c = o->entries[at->fields.c & ~STILL_A_PC];
    /* The verifier asks that nothing can run off the end. */
    add_optimised(o, (bk_instruction){BK_OP_RETURN, 0, 0, 0}, 0);
}

static void note_scopes(bk_optimiser *o) {
    const bk_program *program = o->program;
    o->in_scope = bk_allocate(o->memory, o->code_count * sizeof *o->in_scope);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const bk_variable *local = &program->variables[i];
        for (uint32_t pc = local->first_pc; local->function >= 0 && pc < local->end_pc; pc++)
            if (bk_is_barrier(&o->code[pc]))
                bk_add_words(&o->in_scope[pc], (bk_words){local->operand, local->type->words});
    }
}

static void make_room(bk_optimiser *o) {
    o->functions = bk_allocate(o->memory, o->code_count * sizeof *o->functions);
    o->entries = bk_allocate(o->memory, o->code_count * sizeof *o->entries);
    o->kept = bk_allocate(o->memory, o->code_count * sizeof *o->kept);
    size_t lanes_size = bk_count_of(o->image, BK_SECTION_LANES) * sizeof *o->lanes;
    o->lanes = memcpy(bk_allocate(o->memory, lanes_size + 1),
                      bk_section_of(o->image, BK_SECTION_LANES), lanes_size);
    for (uint32_t i = 0; i < o->program->function_count; i++)
        o->functions[o->program->functions[i].pc].function = &o->program->functions[i];
    for (uint32_t head = 0; head < o->code_count; head = bk_end_of_function(o, head)) {
        uint32_t size = bk_translated_size(o, head) + 1;
        if (size > o->capacity) o->capacity = size;
    }
    o->moves = bk_allocate(o->memory, o->capacity * sizeof *o->moves);
    o->spare_moves = bk_allocate(o->memory, o->capacity * sizeof *o->moves);
    o->spare_numbers = bk_allocate(o->memory, o->capacity * sizeof *o->spare_numbers);
    o->known = bk_allocate_known(o, o->capacity);
    bk_word_set **sets[] = {&o->live_before, &o->live_after, &o->reads, &o->writes};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        *sets[i] = bk_allocate(o->memory, o->capacity * sizeof(bk_word_set));
}

typedef const bk_image *image_maker(bk_optimiser *o, bk_program *program);

static const bk_image *work_within_memory(bk_optimiser *o, bk_program *program, image_maker *work) {
    if (setjmp(*o->memory->out_of_memory)) return NULL;
    make_room(o);
    note_scopes(o);
    /* Place 0 is where a pc with no entry leads: a fault. */
    add_optimised(o, o->code[0], 0);
    return work(o, program);
}

const bk_image *bk_with_optimiser(bk_program *program, bool strips, image_maker *work) {
    const bk_image *image = program->image;
    jmp_buf out_of_memory;
    bk_sources memory = {.out_of_memory = &out_of_memory};
    program->sources.out_of_memory = &out_of_memory;
    bk_optimiser o = {.memory = &memory,
                      .program = program,
                      .image = image,
                      .code = bk_section_of(image, BK_SECTION_CODE),
                      .sites = bk_section_of(image, BK_SECTION_SITES),
                      .constants = bk_section_of(image, BK_SECTION_CONSTANTS),
                      .code_count = bk_count_of(image, BK_SECTION_CODE),
                      .dozer_words = image->dozer_words,
                      .strips = strips};
    const bk_image *made = work_within_memory(&o, program, work);
    program->sources.out_of_memory = NULL;
    bk_sources_free(&memory);
    return made;
}

/* Every function is kept, since a tool may call any. */
static const bk_image *optimise_all(bk_optimiser *o, bk_program *program) {
    for (uint32_t head = 0; head < o->code_count; head = bk_end_of_function(o, head))
        bk_keep_function(o, head);
    bk_close_code(o);
    bk_section_part parts[BK_SECTION_COUNT];
    bk_take_apart(o->image, parts);
    parts[BK_SECTION_OPTIMISED] = (bk_section_part){o->optimised, o->optimised_count};
    parts[BK_SECTION_ENTRIES] = (bk_section_part){o->entries, o->code_count};
    parts[BK_SECTION_BATCHES] = (bk_section_part){o->batches, o->batch_count};
    parts[BK_SECTION_LANES].items = o->lanes;
    bk_image header = *o->image;
    header.dozer_words = o->dozer_words;
    return bk_put_together(program, &header, parts);
}

bool bk_optimise(bk_program *program) {
    const bk_image *image = bk_with_optimiser(program, false, optimise_all);
    if (!image) return false;
    program->image = image;
    program->image_size = image->words * sizeof(uint32_t);
    return true;
}
