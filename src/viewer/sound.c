#include "viewer/sound.h"

#include "base/buffer.h"
#include "base/file_guard.h"

#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 44100, CHANNELS = 2, VOICES = 16 };

typedef struct cue_sound {
    char *event, *wav;
    int32_t cue;
    int volume;
    Uint8 *samples; /* in the device's format; NULL if there is a problem */
    Uint32 size;
    bk_buffer problem;
} cue_sound;

typedef struct voice {
    const Uint8 *next;
    Uint32 left;
    int volume;
} voice;

struct bk_sound {
    char *folder;
    cue_sound *cues;
    size_t cue_count, cue_capacity;
    bool tried_device;
    SDL_AudioDeviceID device;
    voice voices[VOICES]; /* shared with the audio thread */
};

static void mix(void *context, Uint8 *stream, int size) {
    bk_sound *sound = context;
    memset(stream, 0, (size_t)size);
    for (voice *playing = sound->voices; playing < sound->voices + VOICES; playing++) {
        Uint32 bytes = SDL_min(playing->left, (Uint32)size);
        if (bytes == 0) continue;
        SDL_MixAudioFormat(stream, playing->next, AUDIO_S16SYS, bytes, playing->volume);
        playing->next += bytes;
        playing->left -= bytes;
    }
}

static void open_device(bk_sound *sound) {
    sound->tried_device = true;
    SDL_AudioSpec wanted = {.freq = RATE,
                            .format = AUDIO_S16SYS,
                            .channels = CHANNELS,
                            .samples = 512,
                            .callback = mix,
                            .userdata = sound};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        sound->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    }
    if (sound->device) {
        SDL_PauseAudioDevice(sound->device, 0);
    } else {
        fprintf(stderr, "bosskit: warning: playing without sound: %s\n", SDL_GetError());
    }
}

bk_sound *bk_create_sound(const char *script_path) {
    bk_sound *sound = calloc(1, sizeof *sound);
    if (sound) sound->folder = SDL_strdup(script_path);
    if (!sound || !sound->folder) {
        free(sound);
        return NULL;
    }
    char *slash = strrchr(sound->folder, '/');
    *(slash ? slash + 1 : sound->folder) = '\0';
    return sound;
}

void bk_forget_sounds(bk_sound *sound) {
    if (sound->device) SDL_LockAudioDevice(sound->device);
    memset(sound->voices, 0, sizeof sound->voices);
    if (sound->device) SDL_UnlockAudioDevice(sound->device);
    for (size_t i = 0; i < sound->cue_count; i++) {
        SDL_free(sound->cues[i].event);
        SDL_free(sound->cues[i].wav);
        SDL_free(sound->cues[i].samples);
        bk_buffer_free(&sound->cues[i].problem);
    }
    sound->cue_count = 0;
}

void bk_destroy_sound(bk_sound *sound) {
    if (!sound) return;
    bk_forget_sounds(sound);
    if (sound->device) SDL_CloseAudioDevice(sound->device);
    SDL_free(sound->folder);
    free(sound->cues);
    free(sound);
}

static bool convert(cue_sound *cue, const SDL_AudioSpec *spec, const Uint8 *wav, Uint32 size) {
    SDL_AudioStream *stream =
        SDL_NewAudioStream(spec->format, spec->channels, spec->freq, AUDIO_S16SYS, CHANNELS, RATE);
    if (!stream) return false;
    if (SDL_AudioStreamPut(stream, wav, (int)size) == 0 && SDL_AudioStreamFlush(stream) == 0) {
        int available = SDL_AudioStreamAvailable(stream);
        cue->samples = SDL_malloc((size_t)available + 1);
        int got = cue->samples ? SDL_AudioStreamGet(stream, cue->samples, available) : 0;
        cue->size = (Uint32)SDL_max(got, 0);
    }
    SDL_FreeAudioStream(stream);
    return cue->samples != NULL;
}

static void load(const bk_sound *sound, cue_sound *cue) {
    bk_buffer path = {0};
    bk_buffer_print(&path, "%s%s", cue->wav[0] == '/' ? "" : sound->folder, cue->wav);
    SDL_AudioSpec spec;
    Uint8 *wav = NULL;
    Uint32 size = 0;
    bk_guard_input(bk_buffer_text(&path));
    SDL_RWops *file = SDL_RWFromFile(bk_buffer_text(&path), "rb");
    if (!file || !SDL_LoadWAV_RW(file, 1, &spec, &wav, &size) || !convert(cue, &spec, wav, size)) {
        bk_buffer_print(&cue->problem, "cannot play %s: %s", bk_buffer_text(&path),
                        file ? SDL_GetError() : "the file cannot be opened");
        fprintf(stderr, "bosskit: warning: %s\n", bk_buffer_text(&cue->problem));
    }
    SDL_FreeWAV(wav);
    bk_buffer_free(&path);
}

static cue_sound *find_or_load(bk_sound *sound, const bk_sound_binding *binding) {
    for (size_t i = 0; i < sound->cue_count; i++) {
        cue_sound *cue = &sound->cues[i];
        bool same_cue = cue->cue == binding->cue && strcmp(cue->event, binding->event) == 0;
        if (same_cue && strcmp(cue->wav, binding->wav) == 0) return cue;
    }
    cue_sound cue = {SDL_strdup(binding->event), SDL_strdup(binding->wav), .cue = binding->cue};
    if (!cue.event || !cue.wav ||
        !bk_reserve(&sound->cues, &sound->cue_capacity, sound->cue_count + 1, sizeof cue)) {
        SDL_free(cue.event);
        SDL_free(cue.wav);
        return NULL;
    }
    load(sound, &cue);
    sound->cues[sound->cue_count] = cue;
    return &sound->cues[sound->cue_count++];
}

/* A binding that the script has stopped making stays loaded, with a volume of -1. */
void bk_bind_sounds(bk_sound *sound, const bk_draw_list *list) {
    if (list->sound_count > 0 && !sound->tried_device) open_device(sound);
    for (size_t i = 0; i < sound->cue_count; i++) sound->cues[i].volume = -1;
    for (uint32_t i = 0; i < list->sound_count; i++) {
        cue_sound *cue = find_or_load(sound, &list->sounds[i]);
        if (cue) cue->volume = (int)(SDL_clamp(list->sounds[i].volume, 0, 1) * SDL_MIX_MAXVOLUME);
    }
}

static bool answers(const cue_sound *bound, const char *event, int32_t cue) {
    if (bound->volume < 0 || (bound->cue != -1 && bound->cue != cue)) return false;
    return strcmp(bound->event, event) == 0;
}

bool bk_has_sound(const bk_sound *sound, const char *event, int32_t cue) {
    for (size_t i = 0; i < sound->cue_count; i++) {
        if (answers(&sound->cues[i], event, cue)) return true;
    }
    return false;
}

/* Plays a sound on the voice that is nearest its end. If the same sound is already waiting to
 * start, a second would only make it louder, and is dropped. */
static void start_voice(bk_sound *sound, const cue_sound *cue) {
    voice *spare = sound->voices;
    for (voice *playing = sound->voices; playing < sound->voices + VOICES; playing++) {
        if (playing->next == cue->samples) return;
        if (playing->left < spare->left) spare = playing;
    }
    *spare = (voice){cue->samples, cue->size, cue->volume};
}

void bk_play_sound(bk_sound *sound, const char *event, int32_t cue) {
    for (size_t i = 0; sound->device && i < sound->cue_count; i++) {
        if (!sound->cues[i].samples || !answers(&sound->cues[i], event, cue)) continue;
        SDL_LockAudioDevice(sound->device);
        start_voice(sound, &sound->cues[i]);
        SDL_UnlockAudioDevice(sound->device);
    }
}

const char *bk_sound_problem(const bk_sound *sound, uint32_t index) {
    for (size_t i = 0; i < sound->cue_count; i++) {
        if (sound->cues[i].samples) continue;
        if (index-- == 0) return bk_buffer_text(&sound->cues[i].problem);
    }
    return NULL;
}
