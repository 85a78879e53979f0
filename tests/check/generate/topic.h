/* A topic is a table of phrases about one part of the language. To add one, write its table in the
 * file that fits, or in a new one, and list it in TOPICS below. Keep each variable to a few values,
 * so that a naive search can finish. ../naive.h says what that search takes the host to do.
 *
 * In a phrase's text:
 *   $v $n $c   a variable, a number, a condition
 *   $s $l $d   some statements; the same in a loop; the same in a defer
 *   $a         a call of a later act of the boss
 *   $m         a must_end block
 *   $b         just the first line of one
 *   $(x|y|z)   one of these texts, which may have $ in them but no other | or unpaired )
 *
 * Every script has the variables `a`, `b` and `flag`, and an actor `Boss` with `hp`, a track
 * `side`, acts `act1` and `act2`, and messages `poke` and `ping(x)`.
 */
#ifndef BK_TESTS_CHECK_GENERATE_TOPIC_H
#define BK_TESTS_CHECK_GENERATE_TOPIC_H

#include <stdint.h>

typedef enum role {
    /* One of these is picked wherever it is wanted. */
    VARIABLE, /* an int that can be assigned any number */
    NUMBER,
    CONDITION,
    INSTANT, /* a statement that does not wait */
    TIMED,   /* one that may */
    /* All of these are written. */
    TOP_LEVEL,
    BOSS_MEMBER,
    IMP_MEMBER /* for a topic that needs `handles` */
} role;

/* Where a phrase may stand. It needs all of those that it names. */
enum {
    ANYWHERE = 0,
    IN_BOSS = 1,
    IN_IMP = 2,
    IN_ACT = 4, /* which has the local `v` */
    NOT_IN_ACT = 8,
    NOT_IN_DEFER = 16,
    IN_LOOP = 32,
    CAN_CALL = 64 /* it is in an act of the boss, and there is a later one */
};

typedef struct phrase {
    role role;
    uint32_t places;
    uint32_t weight; /* against the other phrases of its role; 0 for what is always written */
    const char *text;
} phrase;

typedef struct topic {
    uint32_t one_in;       /* of the scripts have it: 1 is all, and 0 only those that ask */
    const char *needs;     /* the name of an earlier topic that comes with it, or NULL */
    const char *rules_out; /* the name of a topic that it cannot share a script with, or NULL */
    const phrase *phrases; /* ended by one with no text */
} topic;

/* clang-format off */
#define TOPICS(X) \
    /* core.c */    X(values) X(control) X(tracks) X(promises) \
    /* values.c */  X(structs) X(enums) X(ranges) X(large_numbers) X(differences) X(questions) \
    /* chance.c */  X(choices) X(rerolls) X(local_loops) X(drawing_defers) X(budgets) \
    /* actors.c */  X(handles) X(inheritance) X(handle_arrays) \
    /* bullets.c */ X(bullets) X(bullet_acts) X(bullet_handles) X(bullet_motions) \
                    X(early_shots) X(steering_posts) \
    /* host.c */    X(buttons) X(wide_inputs) X(actor_inputs) X(guests) X(stand_ins) X(hosted_acts) \
                    X(hosted_fns) X(saves) X(host_bot) X(guides) X(hosted_handles) \
                    X(relayed_enums) X(curses) X(rescues) \
    /* time.c */    X(timers) X(act_results) X(filters) \
    /* hazards.c */ X(guards) X(crowds) X(scopes) X(clocks) \
    /* wide.c */    X(counters) X(long_waits) X(lines) X(planes) \
    /* claims.c */  X(assumes) X(winnables) X(invariants) X(premises) X(costly_promises) \
                    X(late_assumes) X(parting_defers)
/* clang-format on */

#define DECLARE_TOPIC(name) extern const topic name##_topic;
TOPICS(DECLARE_TOPIC)
#undef DECLARE_TOPIC

#endif
