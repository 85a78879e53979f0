/* Particles, each a function of its emitter's seed and age alone, so that seeking needs no state.
 */
#include "stage/builder.h"

enum { MOST_PARTICLES = 4096, ENDLESS = -1 };

typedef struct emitter {
    const bk_emission *emission;
    const bk_particle_look *look;
    bk_point at, gravity;
    bk_transform aim; /* z is where they fly */
    float spread;
    bool flat;
} emitter;

typedef struct particle {
    bk_point at;
    float size, turn;
    uint32_t color;
} particle;

static const float whole_image[4] = {0, 0, 1, 1};

/* The next of a well-mixed series of numbers from 0 up to 1. */
static float next_chance(uint32_t *state) {
    uint32_t bits = *state += 0x9E3779B9U;
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return (float)((bits ^ bits >> 16) >> 8) / (1 << 24);
}

/* Any direction within `spread` of the aim, each as likely. */
static bk_point scatter(const emitter *source, float spread, uint32_t *state) {
    float chance = next_chance(state);
    if (source->flat) {
        float turn = atan2f(source->aim.z.y, source->aim.z.x) + (2 * chance - 1) * spread;
        return (bk_point){cosf(turn), sinf(turn), 0};
    }
    float z = 1 - chance * (1 - cosf(spread));
    float ring = sqrtf(fmaxf(1 - z * z, 0));
    float turn = next_chance(state) * BK_TURN;
    return bk_turned(&source->aim, (bk_point){ring * cosf(turn), ring * sinf(turn), z});
}

static int32_t particle_count(const bk_emission *emission) {
    if (emission->life <= 0) return 0;
    return emission->count < MOST_PARTICLES ? emission->count : MOST_PARTICLES;
}

/* Returns false if the particle is not alive. An endless emitter's are born again as they die. */
static bool find_particle(const emitter *source, int32_t index, particle *found) {
    const bk_emission *emission = source->emission;
    const bk_particle_look *look = source->look;
    bool endless = emission->over <= ENDLESS;
    int64_t births = endless ? emission->life : emission->over;
    int64_t age = emission->age - births * index / particle_count(emission);
    if (age < 0 || (!endless && age >= emission->life)) return false;

    uint32_t generation = (uint32_t)(age / emission->life);
    uint32_t state = (uint32_t)emission->seed * 0x632BE5ABU + (uint32_t)index * 0x2C1B3C6DU +
                     generation * 0x297A2D39U;
    float time = (float)(age % emission->life);
    float drag = bk_fraction(bk_float(look->drag));
    float travel = drag > 0 ? (1 - powf(1 - drag, time)) / drag : time;
    travel *= bk_float(emission->speed) * (0.4F + 0.6F * next_chance(&state));
    float offset = bk_float(look->radius) * sqrtf(next_chance(&state));
    found->at = bk_plus(source->at, bk_times(scatter(source, BK_TURN / 2, &state), offset));
    found->at = bk_plus(found->at, bk_times(scatter(source, source->spread, &state), travel));
    found->at = bk_plus(found->at, bk_times(source->gravity, time * time / 2));

    float spent = time / (float)emission->life;
    found->size = bk_float(look->size) * (1 - spent) + bk_float(look->end_size) * spent;
    found->size *= 0.7F + 0.6F * next_chance(&state);
    found->turn = next_chance(&state) * BK_TURN;
    uint32_t color = (uint32_t)look->color;
    if (look->end_color) color = bk_mixed(color, (uint32_t)look->end_color, spent);
    found->color = bk_faded(color, 1 - spent * spent);
    return true;
}

/* Angles wrap, so a spread of 180deg arrives as -180deg. */
static float spread_of(bk_word spread) {
    return fabsf(bk_radians(spread));
}

void bk_do_particles(bk_stage *stage, const bk_particles_command *command) {
    emitter source = {&command->emission,
                      &command->look,
                      bk_point_3d(command->at),
                      bk_point_3d(command->gravity),
                      bk_pointing(bk_point_3d(command->toward)),
                      spread_of(command->spread),
                      false};
    bk_item item = bk_solid_item(stage, BK_ITEM_TRIANGLES, 0, &command->style);
    item.image = bk_text(stage->fight, command->look.image);
    for (int32_t i = 0; i < particle_count(source.emission); i++) {
        particle one;
        if (!find_particle(&source, i, &one)) continue;
        bk_add_billboard(stage, &item, one.at, (bk_point){one.size, one.size, 0}, one.turn,
                         whole_image,
                         bk_group_color(stage, (bk_word)one.color, command->style.opacity));
    }
}

void bk_do_sparks(bk_stage *stage, const bk_sparks_command *command) {
    float toward = bk_radians(command->toward);
    emitter source = {&command->emission,
                      &command->look,
                      bk_point_2d(command->at),
                      bk_point_2d(command->gravity),
                      bk_pointing((bk_point){cosf(toward), sinf(toward), 0}),
                      spread_of(command->spread),
                      true};
    bk_item item = bk_flat_item(stage, BK_ITEM_TRIANGLES, 0, &command->style);
    item.as.triangles = (bk_triangles_item){0};
    item.image = bk_text(stage->fight, command->look.image);
    for (int32_t i = 0; i < particle_count(source.emission); i++) {
        particle one;
        bk_placement place;
        if (!find_particle(&source, i, &one) ||
            !bk_locate(stage, &command->style.space, one.at, one.turn, &place))
            continue;
        bk_add_picture(stage, &item, (bk_point){place.origin[0], place.origin[1], 0},
                       bk_times((bk_point){place.x_axis[0], place.x_axis[1], 0}, one.size),
                       bk_times((bk_point){place.y_axis[0], place.y_axis[1], 0}, one.size),
                       whole_image,
                       bk_group_color(stage, (bk_word)one.color, command->style.opacity));
    }
}
