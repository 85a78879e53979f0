/* How the games of this folder print their results. */
#ifndef SHOW_H
#define SHOW_H

#include <bosskit/bosskit.h>
#include <stdio.h>

/* Prints a call as it is written, and what it gives. */
#define SHOW(call) printf("%s = %lld\n", #call, (long long)(call))
#define SHOW_TEXT(call) printf("%s = %s\n", #call, (call))

static inline void show_hash(const bk_fight *fight) {
    printf("frame %u: %016llx\n", bk_frame(fight), (unsigned long long)bk_hash(fight));
}

static inline const char *name_of(const bk_fight *fight, bk_id id) {
    bk_name name;
    return bk_describe(fight, id, &name) ? name.name : "nothing";
}

static inline int32_t word_of(const bk_fight *fight, const char *variable) {
    int32_t word = -1;
    bk_get(fight, BK_NO_ACTOR, bk_find(fight, BK_VARIABLE, variable), &word, 1);
    return word;
}

#endif
