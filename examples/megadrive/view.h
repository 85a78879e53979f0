/* Shows the fight. It reads the world and its events, and changes neither. */
#ifndef VIEW_H
#define VIEW_H

#include <bosskit/bosskit.h>

typedef struct cast {
    bk_actor cheese, player;
} cast;

void start_view(void);

/** Writes two lines across the middle of the screen. Empty ones clear it. */
void show_banner(const char *headline, const char *advice);

/** Begins to show a fight that has started. */
void view_new_fight(const bk_fight *fight, cast actors);

void view_event(const bk_event *event);

/** Draws one frame, and waits until the screen has it. `fight` is NULL before the first. */
void view_frame(const bk_fight *fight);

#endif
