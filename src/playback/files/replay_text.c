/* Replays as text. */
#include "playback/files/replay.h"

#include "base/atomic_file.h"
#include "base/decimal.h"
#include "base/text_file.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An input's line is: FRAME VERB [NAME] [#ACTOR] [call CALL] [VALUE]. */
typedef struct verb {
    const char *word;
    const char *noun; /* for its name, if it has one */
    bk_name_kind names;
    uint32_t flags;
    enum { NO_VALUE, TYPED_VALUE, PLAIN_VALUE, CIRCLE_VALUE } value;
} verb;

static const verb verbs[BK_INPUT_KIND_COUNT] = {
    [BK_INPUT_SET] = {"set", "input, param or saved variable", BK_VARIABLE,
                      BK_IS_INPUT | BK_IS_PARAM | BK_IS_SAVED, TYPED_VALUE},
    [BK_INPUT_POST] = {"post", "message", BK_MESSAGE, 0, TYPED_VALUE},
    [BK_INPUT_SPAWN] = {"spawn", "actor", BK_ACTOR_KIND, 0, NO_VALUE},
    [BK_INPUT_DESPAWN] = {.word = "despawn"},
    [BK_INPUT_PAUSE] = {.word = "pause", .value = PLAIN_VALUE},
    [BK_INPUT_ABORT] = {.word = "abort"},
    [BK_INPUT_CANCEL] = {"cancel", "bullet", BK_BULLET_KIND, 0, CIRCLE_VALUE},
    [BK_INPUT_DELAY] = {.word = "delay", .value = PLAIN_VALUE},
    [BK_INPUT_LOSE] = {.word = "lose"},
    [BK_INPUT_CUT] = {.word = "cut"},
    [BK_INPUT_START] = {.word = "start"},
    [BK_INPUT_BOT] = {"bot", "bot", BK_BOT, 0, NO_VALUE},
    [BK_INPUT_ANSWER] = {"answer", "extern fn", BK_EXTERN_FN, 0, TYPED_VALUE},
    [BK_INPUT_DRAW] = {"draw", "stream", BK_STREAM, 0, PLAIN_VALUE},
    [BK_INPUT_SCENE] = {.word = "scene"},
    [BK_INPUT_HOSTED] = {"hosted", "extern act", BK_EVENT, 0, NO_VALUE},
};

static const bk_type plain_type = {
    .kind = BK_TYPE_INT, .name = "int", .words = 1, .low = INT32_MIN, .high = INT32_MAX};

static const bk_type num_type = {.kind = BK_TYPE_NUM, .name = "num", .words = 1};
static bk_field circle_fields[] = {
    {"x", &num_type, 0, NULL}, {"y", &num_type, 1, NULL}, {"radius", &num_type, 2, NULL}};
static const bk_type circle_type = {.kind = BK_TYPE_STRUCT,
                                    .name = "circle",
                                    .words = 3,
                                    .fields = circle_fields,
                                    .field_count = 3};

/* NULL if it takes no value. */
static const bk_type *value_type(const bk_program *program, const bk_input *input) {
    if (verbs[input->kind].value == PLAIN_VALUE) return &plain_type;
    if (verbs[input->kind].value == CIRCLE_VALUE) return &circle_type;
    const bk_type *type =
        verbs[input->kind].value == TYPED_VALUE ? bk_symbol_type(program, input->id) : NULL;
    return type && type->words > 0 ? type : NULL;
}

/* ---- Writing ---- */

static void add_input(bk_buffer *buffer, const bk_replay *replay, const bk_program *program,
                      const bk_input *input) {
    bk_buffer_add_int(buffer, input->frame);
    bk_buffer_add(buffer, " ");
    bk_buffer_add(buffer, verbs[input->kind].word);
    if (verbs[input->kind].noun && input->id != BK_NO_ID) {
        bk_buffer_add(buffer, " ");
        bk_add_full_name(buffer, program, input->id);
    }
    if (input->kind == BK_INPUT_SCENE)
        bk_buffer_print(buffer, " %s", (const char *)(replay->words + input->first));
    if (input->actor) bk_buffer_print(buffer, " #%" PRIu32, input->actor);
    if (input->call) bk_buffer_print(buffer, " call %" PRIu32, input->call);
    const bk_type *type = value_type(program, input);
    if (type) {
        bk_buffer_add(buffer, " = ");
        bk_add_value(buffer, (bk_typed_value){program, NULL, type, replay->words + input->first});
    }
    bk_buffer_add(buffer, "\n");
}

static void add_header(bk_buffer *buffer, const bk_replay *replay) {
    bk_buffer_print(buffer, "bosskit replay %d\nscript %016" PRIx64 "\nseed %" PRIu32 "\n",
                    BK_REPLAY_VERSION, replay->script_hash, replay->seed);
    bk_buffer_print(buffer, "stand-ins %s\n", replay->stand_ins ? "true" : "false");
    if (replay->fixed_random) {
        bk_buffer_add(buffer, "fix-random ");
        bk_add_decimal(buffer, replay->random_fraction, BK_STEPS_PER_FRACTION);
        bk_buffer_add(buffer, "\n");
    }
    const bk_replay_finding *finding = &replay->finding;
    if (finding->kind[0])
        bk_buffer_print(buffer, "finding %s %" PRIu32 " %.*s\n", finding->kind, finding->frame,
                        (int)strcspn(finding->place, "\r\n"), finding->place);
}

void bk_add_replay(bk_buffer *buffer, const bk_replay *replay, const bk_program *program) {
    add_header(buffer, replay);
    bk_add_replay_from(buffer, replay, program, 0, 0);
}

void bk_add_replay_from(bk_buffer *buffer, const bk_replay *replay, const bk_program *program,
                        size_t input, size_t first_hash) {
    for (size_t i = first_hash; i < replay->hash_count; i++) {
        const bk_frame_hash *hash = &replay->hashes[i];
        while (input < replay->input_count && replay->inputs[input].frame < hash->frame)
            add_input(buffer, replay, program, &replay->inputs[input++]);
        bk_buffer_print(buffer, "%" PRIu32 " hash %016" PRIx64 "\n", hash->frame, hash->hash);
    }
    while (input < replay->input_count)
        add_input(buffer, replay, program, &replay->inputs[input++]);
    bk_buffer_print(buffer, "%" PRIu32 " end\n", replay->frames);
}

bool bk_write_replay(const bk_replay *replay, const bk_program *program, const char *path,
                     bk_problem *problem) {
    bk_buffer text = {0};
    bk_add_replay(&text, replay, program);
    bool ok = text.failed ? bk_fail(problem, "out of memory")
                          : bk_write_file(path, text.text, text.length, problem);
    bk_buffer_free(&text);
    return ok;
}

/* ---- Reading ---- */

enum { RECENT_NAMES = 16 };

typedef struct reader {
    bk_replay *replay;
    const bk_program *program;
    bk_problem *problem;
    uint32_t *skipped;
    char *at; /* the rest of the line */
    bool begun, ended;
    int32_t *words;
    size_t word_capacity;
    bk_id recent[RECENT_NAMES]; /* most lines name one of a few things */
    uint32_t recent_count;
} reader;

static const char spaces[] = " \t";

static const char *next_word(reader *in) {
    char *word = in->at + strspn(in->at, spaces);
    in->at = word + strcspn(word, spaces);
    if (*in->at) *in->at++ = '\0';
    in->at += strspn(in->at, spaces);
    return word;
}

static bool at_line_end(reader *in) {
    return !*in->at || bk_fail_expecting(in->problem, "the end of the line", in->at);
}

static bool to_whole(reader *in, const char *word, const char *what, uint32_t *whole) {
    unsigned long long number = strtoull(word, NULL, 10);
    *whole = (uint32_t)number;
    return (*word && !word[strspn(word, "0123456789")] && number <= UINT32_MAX) ||
           bk_fail_expecting(in->problem, what, word);
}

static bool read_hash(reader *in, uint64_t *hash) {
    const char *word = next_word(in);
    *hash = strtoull(word, NULL, 16);
    return (strlen(word) == 16 && strspn(word, "0123456789abcdefABCDEF") == 16) ||
           bk_fail_expecting(in->problem, "a hash of 16 hex digits", word);
}

static bool read_version(reader *in) {
    uint32_t version;
    if (strcmp(next_word(in), "bosskit") != 0 || strcmp(next_word(in), "replay") != 0)
        return bk_fail(in->problem, "this is not a replay, which starts with `bosskit replay 1`");
    if (!to_whole(in, next_word(in), "a version", &version)) return false;
    in->begun = true;
    return (version >= 1 && version <= BK_REPLAY_VERSION) ||
           bk_fail(in->problem, "the replay is of version %u; this bosskit reads up to version %d",
                   version, BK_REPLAY_VERSION);
}

static bool read_fraction(reader *in) {
    const char *word = next_word(in), *end = word;
    double fraction;
    if (!bk_read_decimal(&end, &fraction) || *end || fraction < 0 || fraction > 1)
        return bk_fail_expecting(in->problem, "a fraction from 0 to 1, with a decimal point", word);
    in->replay->fixed_random = true;
    in->replay->random_fraction = (uint32_t)llround(fraction * BK_STEPS_PER_FRACTION);
    return true;
}

/* Text that is too long is cut between characters, and not after a space, so that it reads back. */
static void keep_text(char *kept, size_t size, const char *text) {
    size_t length = strnlen(text, size - 1);
    while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t')) length--;
    snprintf(kept, size, "%.*s", (int)length, text);
}

static bool read_finding(reader *in) {
    bk_replay_finding *finding = &in->replay->finding;
    keep_text(finding->kind, sizeof finding->kind, next_word(in));
    if (!to_whole(in, next_word(in), "a frame", &finding->frame)) return false;
    keep_text(finding->place, sizeof finding->place, in->at);
    in->at += strlen(in->at);
    return true;
}

static bool read_setting(reader *in, const char *name) {
    if (strcmp(name, "script") == 0) return read_hash(in, &in->replay->script_hash);
    if (strcmp(name, "seed") == 0) return to_whole(in, next_word(in), "a seed", &in->replay->seed);
    if (strcmp(name, "fix-random") == 0) return read_fraction(in);
    if (strcmp(name, "finding") == 0) return read_finding(in);
    if (strcmp(name, "stand-ins") != 0)
        return bk_fail_expecting(in->problem, "a frame or a setting", name);
    const char *word = next_word(in);
    in->replay->stand_ins = strcmp(word, "true") == 0;
    return in->replay->stand_ins || strcmp(word, "false") == 0 ||
           bk_fail_expecting(in->problem, "true or false", word);
}

static bk_id read_name(reader *in, const verb *action) {
    const char *name = next_word(in);
    for (uint32_t i = 0; i < RECENT_NAMES && i < in->recent_count; i++)
        if (bk_symbol_at(in->program, in->recent[i])->kind == action->names &&
            bk_is_declared_as(in->program, in->recent[i], name))
            return in->recent[i];
    bk_id id =
        bk_find_symbol(in->program, action->names, action->flags, action->noun, name, in->problem);
    if (id != BK_NO_ID) in->recent[in->recent_count++ % RECENT_NAMES] = id;
    return id;
}

static bool read_call(reader *in, bk_input *input) {
    next_word(in);
    if (!bk_is_about_a_call(input->kind) &&
        (input->kind != BK_INPUT_POST ||
         !bk_ends_call(bk_symbol_at(in->program, BK_NO_ID), input->id)))
        return bk_fail(in->problem, "only the `done` of an `extern act` can name a call");
    const char *word = next_word(in), *what = "a call's number, from 1";
    return to_whole(in, word, what, &input->call) &&
           (input->call != BK_NO_CALL || bk_fail_expecting(in->problem, what, word));
}

static bool read_operands(reader *in, bk_input *input) {
    if (*in->at == '#' && !to_whole(in, next_word(in) + 1, "an actor's number", &input->actor))
        return false;
    if (strcspn(in->at, spaces) == 4 && !strncmp(in->at, "call", 4) && !read_call(in, input))
        return false;
    if (bk_is_about_a_call(input->kind) && (!input->actor || !input->call))
        return bk_fail(in->problem, "`%s` needs an actor and a call, as in `#1 call 3`",
                       verbs[input->kind].word);
    const bk_type *type = value_type(in->program, input);
    if (!type) return at_line_end(in);
    if (*in->at != '=') return bk_fail_expecting(in->problem, "`=` and a value", in->at);
    input->count = type->words;
    const char *value = in->at + 1 + strspn(in->at + 1, spaces);
    return bk_parse_value(in->program, type, value, in->words, in->problem);
}

static bool read_input(reader *in, bk_input input) {
    const verb *action = &verbs[input.kind];
    bool of_every_kind = input.kind == BK_INPUT_CANCEL && *in->at == '=';
    bool fits = !action->noun || of_every_kind || (input.id = read_name(in, action)) != BK_NO_ID;
    const bk_type *type = fits ? value_type(in->program, &input) : NULL;
    if (type && !bk_reserve(&in->words, &in->word_capacity, type->words, sizeof *in->words))
        return bk_fail(in->problem, "out of memory");
    fits = fits && read_operands(in, &input);
    in->at += strlen(in->at);
    if (fits)
        return bk_replay_add(in->replay, input, in->words) || bk_fail(in->problem, "out of memory");
    if (in->skipped) ++*in->skipped;
    return in->skipped != NULL;
}

static bool read_scene_line(reader *in, uint32_t frame) {
    const char *line = in->at;
    in->at += strlen(line);
    return bk_replay_add_scene_line(in->replay, frame, line, strlen(line)) ||
           bk_fail(in->problem, "out of memory");
}

static bool read_frame_hash(reader *in, uint32_t frame) {
    bk_replay *replay = in->replay;
    uint64_t hash;
    if (frame <= (replay->hash_count ? replay->hashes[replay->hash_count - 1].frame : 0))
        return bk_fail(in->problem, "frame %u cannot have this hash", frame);
    return read_hash(in, &hash) &&
           (bk_replay_add_hash(replay, frame, hash) || bk_fail(in->problem, "out of memory"));
}

static bool read_line(reader *in) {
    if (!in->begun) return read_version(in);
    if (in->ended) return bk_fail(in->problem, "there is more after the replay's `end` line");
    const char *word = next_word(in);
    if (*word < '0' || *word > '9') return read_setting(in, word);

    uint32_t frame;
    if (!to_whole(in, word, "a frame", &frame)) return false;
    if (frame > INT32_MAX) return bk_fail_expecting(in->problem, "a frame under 2^31", word);
    if (frame < in->replay->frames)
        return bk_fail(in->problem, "frame %u comes after frame %u", frame, in->replay->frames);
    in->replay->frames = frame;
    word = next_word(in);
    if (strcmp(word, verbs[BK_INPUT_SCENE].word) == 0) return read_scene_line(in, frame);
    for (uint32_t kind = 0; kind < BK_INPUT_KIND_COUNT; kind++)
        if (strcmp(word, verbs[kind].word) == 0)
            return read_input(in, (bk_input){.frame = frame, .kind = (bk_input_kind)kind});
    if (strcmp(word, "hash") == 0) return read_frame_hash(in, frame);
    in->ended = strcmp(word, "end") == 0;
    return in->ended || bk_fail_expecting(in->problem, "an input such as `set` or `post`", word);
}

static bool read_lines(reader *in, const char *path, const char *text) {
    bk_buffer line = {0};
    bool ok = true;
    for (size_t number = 1; ok && *text; number++) {
        text += strspn(text, spaces);
        size_t whole = strcspn(text, "\n"), length = whole;
        while (length > 0 && strchr(" \t\r", text[length - 1])) length--;
        if (length > 0 && strncmp(text, "//", 2) != 0) {
            bk_buffer_clear(&line);
            bk_buffer_add_bytes(&line, text, length);
            in->at = line.text;
            ok = line.failed ? bk_fail(in->problem, "out of memory")
                             : read_line(in) && at_line_end(in);
        }
        if (!ok) bk_fail(in->problem, "%s:%zu: %s", path, number, in->problem->text);
        text += whole + (text[whole] == '\n');
    }
    bk_buffer_free(&line);
    if (!ok || in->ended) return ok;
    return bk_fail(in->problem, "%s: %s", path,
                   in->begun ? "the replay is cut short: it has no `end` line"
                             : "this is not a replay: the file is empty");
}

bool bk_parse_replay(bk_replay *replay, const bk_program *program, const char *path,
                     const char *text, uint32_t *skipped, bk_problem *problem) {
    *replay = (bk_replay){.stand_ins = true, .script_hash = program->source_hash};
    reader in = {.replay = replay, .program = program, .problem = problem};
    in.skipped = skipped;
    bool ok = read_lines(&in, path, text);
    free(in.words);
    if (!ok) bk_replay_free(replay);
    return ok;
}

bool bk_read_replay(bk_replay *replay, const bk_program *program, const char *path,
                    bk_problem *problem) {
    bk_text_file file;
    if (!bk_read_text(&file, path, BK_MAX_REPLAY_BYTES))
        return bk_fail(problem, "cannot read the replay %s: %s", path, file.problem);
    bool ok = bk_parse_replay(replay, program, path, file.text, NULL, problem);
    free(file.text);
    return ok;
}
