/* Moves a watched fight through time and through edits of its script. It knows no window.
 * The scout is a second session of the same fight, which runs ahead unseen so that the timeline can
 * show what is still to come. */
#ifndef BK_DECK_TRANSPORT_H
#define BK_DECK_TRANSPORT_H

#include "deck/timeline.h"

/** The fight to watch. Its owner's `observe` hook must pass each note to bk_transport_note. */
typedef struct bk_watched {
    const char *path;
    bk_program **program; /* replaced by each reload */
    bk_session *session;  /* with `seeks` */
    const char *bot;      /* or NULL */
    bool replaying;
    uint32_t frames;                  /* how far ahead the timeline looks */
    bk_status (*step)(void *context); /* optional: runs a frame in place of bk_session_step */
    void *context;
} bk_watched;

typedef struct bk_transport {
    bk_watched watched;
    bk_session *session;
    bk_timeline timeline;
    bk_session *scout;  /* runs ahead of `session`, to fill in the timeline */
    uint32_t bot_frame; /* where a bot takes over from the replay */
    bool by_hand;    /* a player decides the future, so the scout stops where the recording does */
    uint32_t wanted; /* the frame to show, which an edit may have put past the ending */
    uint64_t stamp, next_stamp; /* of the script's files: as loaded, and as last seen */
    const bk_program *scene;    /* the one last seen playing, and its files' stamp */
    uint64_t scene_stamp;
    bk_buffer errors; /* why the files on disk do not run; empty if they do */
    bool misfit; /* they compile, but this fight cannot go on with them: its bot is gone, say */
} bk_transport;

/** The transport must not move until it is closed. */
void bk_transport_open(bk_transport *transport, const bk_watched *watched);

void bk_transport_close(bk_transport *transport);

void bk_transport_note(bk_transport *transport, const bk_note *note);

bk_status bk_transport_step(bk_transport *transport);

void bk_transport_seek(bk_transport *transport, uint32_t frame);

/** Goes to the start of the next phase, or back to that of the last. False if there is none. */
bool bk_transport_skip(bk_transport *transport, bool forward);

/** Lets the named bot play to the next phase, where the player takes over. False, with the fight as
 * it was, if there is no such bot or it gets to no phase. */
bool bk_transport_earn_phase(bk_transport *transport, const char *name);

/** Adds up to this many frames to the timeline. False if there were none left to add. */
bool bk_transport_scout(bk_transport *transport, uint32_t frames);

/** Drops the future, and any bot: the player goes on from here. */
bool bk_transport_take_over(bk_transport *transport, bk_problem *problem);

/** Shows the same frame as if the fight had begun with "NAME=VALUE". */
bool bk_transport_set(bk_transport *transport, const char *assignment, bk_problem *problem);

/** Shows the same frame as if the fight had begun with this seed. */
bool bk_transport_seed(bk_transport *transport, uint32_t seed, bk_problem *problem);

/** Whether a file of the script has changed, and then kept still since the last call. */
bool bk_transport_edited(bk_transport *transport);

/** Shows the same frame under the script on disk. On failure only `errors` changes. */
bool bk_transport_reload(bk_transport *transport);

#endif
