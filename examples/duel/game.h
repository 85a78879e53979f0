/* The game's own physics, animation and hit boxes. It knows nothing of bosskit. */
#ifndef DUEL_GAME_H
#define DUEL_GAME_H

#include <stdbool.h>

enum { SCREEN_WIDTH = 960, SCREEN_HEIGHT = 540, FLOOR = 440 };
enum { KNIGHTS = 2, KNIGHT_HP = 60, HERO_HP = 100, HIT_STOP = 6 };
enum { KEY_LEFT = 1, KEY_RIGHT = 2, KEY_JUMP = 4, KEY_SWING = 8 };

/* The knights' clips come first, in the order of the script's `Clip`. */
typedef enum clip_id {
    CLIP_ADVANCE,
    CLIP_RETREAT,
    CLIP_SLASH,
    CLIP_THRUST,
    CLIP_LEAP,
    CLIP_REEL,
    CLIP_FALL,
    CLIP_SWING,
    CLIP_IDLE
} clip_id;

typedef struct clip {
    int frames;
    int cues[2];     /* marked frames, or 0 */
    float speeds[3]; /* root motion before, between and after the cues */
    float sword[3];  /* the blade's angle at each cue and at the end, in degrees above level */
    float jump;      /* upward speed at the first frame */
} clip;

extern const clip clips[];

typedef struct fighter {
    float x, y, rise;
    float facing; /* 1 or -1 */
    float stride; /* the distance walked, which moves the legs */
    clip_id clip;
    int clip_frame;
    unsigned ticket, old_ticket; /* by which the script knows this clip, and the one before */
    int frozen;                  /* frames of hit stop left */
    int hp;
    int reach, damage; /* of the hit box in front; a reach of 0 is none */
    /* What happened in the last step. */
    bool reached_cue, clip_ended;
    int hurt;
} fighter;

typedef struct game {
    fighter hero, knights[KNIGHTS];
    bool sloppy; /* it also reports the end of clips that are long over */
} game;

game new_game(void);
void play_clip(fighter *who, clip_id id);
void step_game(game *world, unsigned keys);

/* The keys that a fair player would hold now. */
unsigned demo_keys(const game *world);

#endif
