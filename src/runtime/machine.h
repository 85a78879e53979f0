/* src/runtime runs a compiled script inside a game. It is freestanding C99 (no libc, allocation or
 * floats), and gives the same bits on every processor. Its public face is <bosskit/bosskit.h>.
 *
 * An image is the compiled script, and never changes. A world is all the state of one fight, in the
 * host's memory. A machine points at one of each, and is what a bk_fight holds. An actor runs acts
 * on tracks: a track is a coroutine, which sleeps until the frame that is its "wake". A lane lists
 * the actors of one priority in running order. Rules decide the fight; looks are cosmetic.
 *
 * To follow a frame, start at bk_step in host.c, then frame.h, turns.h and vm.c.
 *
 *   image.h, opcodes.h, verify.c       the image's format, and the check of one before use
 *   world, snapshot.c, hash.c          a world's layout; saving and hashing one
 *   host*, inspect.c                   the public calls
 *   scheduler, frame.h, long_lanes.c   who runs when
 *   turns, actors*, tracks, timers     an actor's turn, and what it is made of
 *   doze                               actors that need not test their `until`s
 *   vm, perform, stack.c, natives      the instructions and built-in functions
 *   meanings.h, interpreter.h          what each instruction does, and the loop that runs it
 *   optimised.h, batch*                faster ways through a script, all with the same results
 *   native_*.h, relay.h                the same, for a fight that is compiled to C
 *   shots*                             bullets as scripts see them
 *   bullets*, columns.h                a pool of bullets
 *   extras, motion*, shapes*, anchors  what a kind of bullet has only if the script asks
 *   kernel*, coast.h, watch, grid,     faster ways through a pool, all with the same results
 *     lean_pool
 *   fixed, wide, arithmetic.h, powers, numbers and geometry
 *     random, mesh
 *
 * This file has what all of those need: the image's tables, checked addresses, faults and notes.
 */
#ifndef BK_RUNTIME_MACHINE_H
#define BK_RUNTIME_MACHINE_H

#include "runtime/portable.h"
#include "runtime/world.h"

enum {
    BK_TYPE_BITS = 10,
    BK_ROW_BITS = 24,
    BK_ROW_MASK = (1 << BK_ROW_BITS) - 1,
    BK_NO_LANE = BK_MAX_TYPES
};

BK_ALWAYS_INLINE const void *bk_section_of(const bk_image *image, bk_section section) {
    BK_ASSERT(section < BK_SECTION_COUNT);
    return (const uint32_t *)image + image->sections[section].offset;
}

BK_ALWAYS_INLINE uint32_t bk_count_of(const bk_image *image, bk_section section) {
    return image->sections[section].count;
}

BK_ALWAYS_INLINE const char *bk_string(const bk_image *image, uint32_t offset) {
    return (const char *)bk_section_of(image, BK_SECTION_STRINGS) + offset;
}

/** Copies upward, so `to` may overlap `from` from below. */
static inline void bk_copy_words(int32_t *to, const int32_t *from, uint32_t count) {
    while (count--) *to++ = *from++;
}

/** The same, for the word or two that most runs are: a vectorised loop would be all overhead. */
BK_ALWAYS_INLINE void bk_copy_run(int32_t *to, const int32_t *from, uint32_t count) {
#ifdef __OPTIMIZE_SIZE__
    if (!BK_IS_CONSTANT(count)) {
        bk_copy_words(to, from, count);
        return;
    }
#endif
    if (count == 1) {
        to[0] = from[0];
    } else if (count == 2) {
        to[0] = from[0];
        to[1] = from[1];
    } else {
        while (count--) *(volatile int32_t *)to++ = *from++;
    }
}

BK_ALWAYS_INLINE void bk_zero_words(int32_t *to, uint32_t count) {
    while (count--) *to++ = 0;
}

BK_ALWAYS_INLINE bool bk_misaligned(const void *pointer) {
    typedef struct {
        char before;
        uint32_t word;
    } padded;
    return (uintptr_t)pointer % offsetof(padded, word) != 0;
}

/** The position of the lowest bit that is set; there must be one. */
BK_ALWAYS_INLINE uint32_t bk_lowest_bit(uint32_t bits) {
#if defined(__m68k__) || !defined(__GNUC__)
    uint32_t position = 0;
    for (; !(bits & 1); bits >>= 1) position++;
    return position;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

BK_ALWAYS_INLINE bool bk_has_looks(const bk_machine *m) {
    return !BK_IS_SMALL && m->world->looks;
}

BK_ALWAYS_INLINE bool bk_in_looks(const bk_machine *m) {
    return !BK_IS_SMALL && m->in_looks;
}

#define BK_RANGE_FIRST(range) ((range)&0xFFFFU)
#define BK_RANGE_COUNT(range) ((range) >> 16)

/** A range of actor types or bullet kinds, in one word. The two macros above take it apart. */
BK_ALWAYS_INLINE uint32_t bk_range(uint32_t first, uint32_t count) {
    return first | count << 16;
}

BK_ALWAYS_INLINE bool bk_in_range(uint32_t range, uint32_t index) {
    return index - BK_RANGE_FIRST(range) < BK_RANGE_COUNT(range);
}

/** bk_record_of for a handle that has BK_BY_NUMBER. */
BK_FOR_NATIVE uint32_t bk_record_by_number(const bk_machine *m, uint32_t handle);

/** The address of a handle's actor, or 0 if it is gone. */
BK_INLINE_FOR_SPEED uint32_t bk_record_of(const bk_machine *m, uint32_t handle) {
    uint32_t address = handle & m->address_mask;
    if (address < m->heap_limit) return (uint32_t)m->heap[address] == handle ? address : 0;
    return handle & BK_BY_NUMBER ? bk_record_by_number(m, handle) : 0;
}

/** Whether the host's pointer is to a fight that bk_init has made. */
BK_ALWAYS_INLINE bool bk_is_set_up(const bk_fight *fight) {
    return fight && bk_const_machine_of(fight)->world;
}

BK_INLINE_FOR_SPEED bk_actor bk_handle_of(const bk_machine *m, uint32_t actor) {
    return actor ? (bk_actor)m->heap[actor + BK_ACTOR_HANDLE] : BK_NO_ACTOR;
}

/** The type of the actor whose record this is. A damaged one gives type 0, so that the result can
 * always index a table. */
BK_ALWAYS_INLINE uint32_t bk_type_index_in(const bk_machine *m, const int32_t *record) {
    uint32_t type = (uint32_t)record[BK_ACTOR_PLACE] & ((1U << BK_TYPE_BITS) - 1);
    return type < m->type_count ? type : 0;
}

BK_INLINE_FOR_SPEED uint32_t bk_type_index_of(const bk_machine *m, uint32_t actor) {
    return bk_type_index_in(m, m->heap + actor);
}

BK_INLINE_FOR_SPEED const bk_actor_type *bk_type_of(const bk_machine *m, uint32_t actor) {
    return &m->types[bk_type_index_of(m, actor)];
}

/** The frame `frames` from now; `frames` is positive. */
BK_ALWAYS_INLINE int32_t bk_later(const bk_machine *m, int32_t frames) {
    BK_ASSERT(frames > 0);
    uint32_t sum = (uint32_t)m->world->now + (uint32_t)frames;
    return sum > BK_NEVER ? BK_NEVER : (int32_t)sum;
}

/** Stops the rules, or the looks if they are running, at the machine's pc. */
BK_FOR_NATIVE void bk_raise(bk_machine *m, bk_fault_kind kind, int32_t value);

/** A kind of fault in words. */
const char *bk_fault_text(bk_fault_kind kind);

/** Spends one unit of the frame's budget; false after the fault of having none. */
static inline bool bk_spend(bk_machine *m) {
    if (BK_LIKELY(m->budget != 0)) {
        m->budget--;
        return true;
    }
    bk_raise(m, BK_FAULT_BUDGET, 0);
    return false;
}

/** Tells the `observe` hook, if there is one. */
BK_FOR_NATIVE void bk_tell(const bk_machine *m, bk_note_kind kind, bk_id id, bk_actor actor,
                           const int32_t *values, uint32_t count);

/** The same, for a note that is about a call. */
static inline void bk_tell_note(const bk_machine *m, const bk_note *note) {
    if (m->hooks.observe) m->hooks.observe(m->hooks.context, note);
}

/** The symbol `id` if it is of that kind, else NULL. */
const bk_symbol *bk_symbol_of(const bk_machine *m, bk_id id, bk_name_kind kind);

/** The types of an actor kind and its descendants, as a range; every type for BK_NO_ID. */
uint32_t bk_family_of(const bk_machine *m, bk_id kind);

/** Where an instruction is in the source. */
bk_place bk_place_of(const bk_machine *m, uint32_t pc);

/* What the running code has left to spend. It is set aside while code with limits of its own runs,
 * such as looks in the middle of the rules. */
typedef struct bk_allowance {
    uint32_t budget, depth, nesting, stack_top, stack_end;
    bool in_looks;
} bk_allowance;

/** Gives the rules or the looks a fresh budget and depth, and returns what it replaced. */
bk_allowance bk_begin_work(bk_machine *m, bool looks);

/** Undoes bk_begin_work. A fault in looks goes no further than this. */
void bk_end_work(bk_machine *m, const bk_allowance *outer);

#endif
