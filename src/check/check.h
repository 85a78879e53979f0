/* The checker: looks for worlds from which a fight cannot go on as it should. A world is the whole
 * state of a fight at one moment. docs/reference/checker.md says what each verdict promises.
 *
 * This is the only header that a caller needs. To read the code, start at bk_check in check.c, and
 * then strategy.c. Each folder uses only those above it, and its main header says more:
 *   support/     memory, limits, graphs and the set of seen worlds (region.h)
 *   model/       the part of a script that matters, and what its host may do (model.h)
 *   obligations/ the table of what must be proved, and of what has been (obligations.h)
 *   step/        runs a model one move at a time (runner.h)
 *   intervals/   rules things out from the range of each variable (reachability.h)
 *   game/        solves games on graphs whose edges move counters (game.h)
 *   bounds/      proves what it can from those ranges, with no search (bounds.h)
 *   focus/       follows a few actors of a large fight, to show that blocks end (focus.h)
 *   symbolic/    numbers that are only partly known (symbolic.h)
 *   summary/     makes moves on summaries, each of which stands for many worlds (summarizer.h)
 *   prover/      proves obligations on the graph of summaries (prover.h)
 *   exhaustive/  visits every world, which settles a small fight (search.h)
 *   guided/      random play, for fights that are too large for that (explore.h)
 *   report/      turns what was found into a replay and into words (explain.h)
 */
#ifndef BK_CHECK_CHECK_H
#define BK_CHECK_CHECK_H

#include "base/platform.h"
#include "playback/session/session.h"

#include <stdatomic.h>

enum {
    BK_CHECK_JSON_VERSION = 1,
    BK_DEFAULT_HOST_CALLS = 2, /* what every tool gives as `calls`, unless its user says */
    BK_MAX_ASSUMPTIONS = 24,
    BK_MAX_JOBS = 256,
    BK_MAX_LINT_WARNINGS = 40
};

typedef enum bk_verdict {
    BK_VERDICT_NONE_FOUND,
    BK_VERDICT_PROVED,
    BK_VERDICT_SUSPECTED,
    BK_VERDICT_FAULT
} bk_verdict;

/** What is wrong with a fight. */
typedef enum bk_defect {
    BK_DEFECT_NONE,
    BK_DEFECT_STUCK,      /* it can reach no ending, or cannot leave a must_end block */
    BK_DEFECT_UNWINNABLE, /* it can no longer reach `won` */
    BK_DEFECT_HANG,       /* a frame never ends */
    BK_DEFECT_FAULT       /* the runtime stops it with a fault, such as a failed `assert` */
} bk_defect;

/** An obligation is one of the things that must be shown for a fight to be proved. */
typedef enum bk_obligation_kind {
    BK_OBLIGATION_FAULT,    /* a place does not fault */
    BK_OBLIGATION_HANG,     /* every frame ends */
    BK_OBLIGATION_MUST_END, /* a must_end block can be left */
    BK_OBLIGATION_WINNABLE, /* `won` is within reach whenever a `winnable while` holds */
    BK_OBLIGATION_ENDING,   /* an ending stays within reach */
    BK_OBLIGATION_WON,      /* so does `won`, while play can go on */
    BK_OBLIGATION_KIND_COUNT
} bk_obligation_kind;

typedef enum bk_obligation_status {
    BK_OBLIGATION_OPEN,
    BK_OBLIGATION_PROVED,
    BK_OBLIGATION_FAILED
} bk_obligation_status;

typedef enum bk_proof_method {
    BK_BY_NOTHING,
    BK_BY_INTERVALS, /* the values that each variable can take, and what follows from them */
    BK_BY_GAME,      /* on summaries of the worlds: by the abstract game, or in focus */
    BK_BY_SEARCH     /* on the worlds themselves */
} bk_proof_method;

/** One obligation, for all the copies that the compiler has made of its code. */
typedef struct bk_listed_obligation {
    bk_obligation_kind kind;
    bk_obligation_status status;
    bk_proof_method method; /* the costliest that any copy took, or that gave the reason */
    bk_place location;
    const char *claim; /* what is to be shown, as a clause that lasts for ever */
    bool is_place;     /* it is about one place that can fault, and not about the whole script */
    bk_buffer reason;  /* unless it is proved: what is in the way, or what is wrong */
    bk_buffer advice;  /* what to do about that; it may be empty */
} bk_listed_obligation;

/** What a game may get wrong. docs/reference/checker.md has the details. */
typedef enum bk_host_fault {
    BK_HOST_LATE,    /* a call of an extern act takes longer than its stand-in */
    BK_HOST_DOUBLED, /* a stray `done`, which names no call, ends one early */
    BK_HOST_LOST,    /* a call never ends */
    BK_HOST_PAUSE,
    BK_HOST_DESPAWN,
    BK_HOST_FAULT_COUNT
} bk_host_fault;

enum { BK_FAULTS_OF_CALLS = 1 << BK_HOST_LATE | 1 << BK_HOST_DOUBLED | 1 << BK_HOST_LOST };

/** One such fault, at the call or to the kind of actor that is written at a place. */
typedef struct bk_mishap {
    bk_host_fault fault;
    bk_position at;
} bk_mishap;

/** A mishap that spoils the fight, and how. */
typedef struct bk_harm {
    bk_host_fault fault;
    bk_place place;
    bk_verdict verdict;
    bk_defect kind;
    bk_place location;
    bk_buffer message;
} bk_harm;

enum { BK_MAX_HARMS = 40 };

typedef struct bk_check_def {
    /* Where to start: a replay to follow to its end, or NULL; and "NAME=VALUE"s. */
    const bk_replay *replay;
    const char *const *sets;
    uint32_t set_count;
    const char *bot; /* plays the host. NULL is the replay's bot, else `anyone`, else no bot */
    uint32_t calls;  /* with no bot, the most posts and spawns between two frames */
    uint32_t seed;
    double seconds; /* 0 is no limit, as for the next two */
    /* Found by the exhaustive search, and visited by the guided one. With a limit of these there
     * is one job, and the same check always gives the same report. */
    uint64_t states;
    size_t bytes;  /* of memory to search with */
    uint32_t jobs; /* 0 is one */
    /* For tests: BK_BY_GAME uses nothing else, and summarises even small values at first;
     * BK_BY_SEARCH does without it. */
    bk_proof_method method;
    bool only_lints; /* search for nothing: of the result, only the warnings mean anything */
    bool prove;      /* give nearly all the time to the exhaustive search */
    /* A bit for each bk_host_fault, of which the host may make one in a play; but none of those
     * spared. That one fault could also be a way out, so call bk_check_faulty_host with these. */
    uint32_t host_faults;
    const bk_mishap *spared;
    uint32_t spared_count;
    /* Optional: the clock and the threads, such as bk_system_platform(). With NULL there is one job
     * and a counting clock: seconds then measure work done, and the same check always gives the
     * same report. */
    const bk_platform *platform;
    /* Optional: ends the check early once it is true. A signal handler may set it. */
    const atomic_bool *interrupted;
    /* Optional: is called a few times a second, on the caller's thread. */
    void (*progress)(void *context, uint64_t states, double seconds);
    void *context;
} bk_check_def;

typedef struct bk_check_result {
    bk_verdict verdict;
    bk_defect kind;
    bk_place location; /* its file is NULL if there is none */
    uint32_t frame;    /* from which there is no way out */
    uint64_t states;
    double seconds;
    bool repeats;       /* it was limited in states, so the report leaves out the seconds */
    bk_buffer message;  /* what is wrong, or why there is no proof, in one line */
    bk_buffer details;  /* the rest of the report */
    bk_buffer warnings; /* the lint's, ready to print */
    bk_diagnostic warning_records[BK_MAX_LINT_WARNINGS]; /* the same, for tools */
    bk_buffer warning_messages[BK_MAX_LINT_WARNINGS];    /* holds the records' text */
    uint32_t warning_count;
    bk_listed_obligation *obligations; /* by kind, and then in the order of the source */
    uint32_t obligation_count;
    bk_buffer *premises; /* the sentences that the proofs rely on */
    uint32_t premise_count;
    bk_buffer assumptions[BK_MAX_ASSUMPTIONS];
    uint32_t assumption_count;
    bk_replay replay; /* for a fault or a suspect: leads there, and has been run */
    /* From bk_check_faulty_host: each mishap that does harm, and the verdict on all the others. */
    bk_harm harms[BK_MAX_HARMS];
    uint32_t harm_count;
    bk_verdict other_mishaps;
} bk_check_result;

/** Checks a program. False, with nothing to free, if the definition is wrong or memory ran out. */
bool bk_check(const bk_program *program, const bk_check_def *def, bk_check_result *result,
              bk_problem *problem);

/** Checks a program with a sound host and then, if nothing is wrong, with one that makes the faults
 * in `def`. The result is that of the first harm found, and lists them all. */
bool bk_check_faulty_host(const bk_program *program, const bk_check_def *def,
                          bk_check_result *result, bk_problem *problem);

/** "late", "doubled", "lost", "pause" or "despawn". */
const char *bk_host_fault_name(bk_host_fault fault);

void bk_free_check_result(bk_check_result *result);

/** "proved", "fault", "suspected" or "none-found". */
const char *bk_verdict_name(bk_verdict verdict);

/** "stuck", "unwinnable", "hang", "fault" or "". */
const char *bk_defect_name(bk_defect kind);

/** "fault", "hang", "must_end", "winnable", "ending" or "won". */
const char *bk_obligation_name(bk_obligation_kind kind);

/** Adds the report, for a person. */
void bk_add_check_report(bk_buffer *lines, const bk_check_result *result);

/** Adds the report as one line of JSON. */
void bk_add_check_json(bk_buffer *line, const bk_check_result *result);

/** Adds what was found, the warnings and the open obligations as a SARIF 2.1.0 log. */
void bk_add_check_sarif(bk_buffer *log, const bk_program *program, const bk_check_result *result);

#endif
