/* Generated scripts for the prover's tests. */
#ifndef BK_TESTS_PROVER_SCRIPTS_H
#define BK_TESTS_PROVER_SCRIPTS_H

#include "check/generate/generate.h"
#include "compiler/program.h"

/** A script that has at least these topics. */
bk_program *compile_generated_on(uint32_t seed, topic_set wanted);

/** Three in four have values that must be summarised. */
bk_program *compile_generated(uint32_t seed);

/** Prints what went wrong, and the script too if `count`, which it raises, was 0. */
void report_disagreement(uint32_t *count, uint32_t seed, const bk_program *program,
                         const char *what);

#endif
