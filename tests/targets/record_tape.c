/* usage: record_tape SCRIPT BOT FRAMES NAME > NAME_tape.c
 * Lets a bot play, and writes what it did as a tape for the image that `bosskit build` put in
 * NAME.c. */
#include "playback/files/load.h"
#include "tape.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_PER_HASH = 100 };

static void write_steps(uint32_t *steps) {
    if (*steps) printf("    %d, %u, 0, 0,\n", TAPE_STEPS, *steps);
    *steps = 0;
}

static void write_note(void *steps, const bk_note *note) {
    if (note->kind > BK_NOTE_PAUSE && note->kind != BK_NOTE_START) return;
    write_steps(steps);
    printf("    %d, %u, %d, %u,", (int)note->kind, note->id, (int32_t)note->actor, note->count);
    for (uint32_t i = 0; i < note->count; i++) printf(" %d,", note->values[i]);
    printf("\n");
}

static bk_status record(bk_def *def, const char *bot, uint32_t frames) {
    uint32_t steps = 0;
    def->hooks = (bk_hooks){.context = &steps, .observe = write_note};
    bk_fight fight;
    bk_status status = bk_init(&fight, def);
    if (status == BK_OK) status = bk_start_bot(&fight, bk_find(&fight, BK_BOT, bot));
    while (status == BK_OK && bk_frame(&fight) < frames) {
        status = bk_step(&fight);
        steps++;
        if (status == BK_OK && bk_frame(&fight) % FRAMES_PER_HASH && bk_frame(&fight) < frames)
            continue;
        uint64_t hash = bk_hash(&fight);
        write_steps(&steps);
        printf("    %d, %d, %d, 0,\n", TAPE_HASH, (int32_t)(hash >> 32), (int32_t)hash);
    }
    return status;
}

int main(int argc, char **argv) {
    bk_buffer errors = {0};
    bk_program *program = argc == 5 ? bk_load_program(argv[1], &errors) : NULL;
    if (!program) {
        (void)fputs("usage: record_tape SCRIPT BOT FRAMES NAME, for a script that builds\n",
                    stderr);
        return 2;
    }
    const char *name = argv[4];
    bk_def def = {
        .image = program->image, .image_size = program->image_size, .seed = 1, .stand_ins = true};
    def.memory_size = bk_memory_size(&def);
    def.memory = malloc(def.memory_size);
    printf("#include \"%s.h\"\n#include \"tape.h\"\n\nstatic const int32_t entries[] = {\n", name);
    bk_status status = record(&def, argv[2], (uint32_t)strtoul(argv[3], NULL, 10));
    printf("    %d};\nstatic uint32_t memory[%zu];\n", TAPE_END,
           def.memory_size / sizeof(uint32_t));
    printf("const tape recorded = {\"%s\", %s_image, sizeof %s_image, memory, sizeof memory, "
           "entries};\n",
           name, name, name);
    free(def.memory);
    bk_free_program(program);
    if (status > BK_FINISHED) (void)fprintf(stderr, "%s: %s\n", argv[1], bk_status_text(status));
    return status > BK_FINISHED;
}
