bk_add_test(prover_differential SOURCES differential.c scripts.c LIBRARIES check_oracle)
bk_add_test(prover_simulation SOURCES simulation.c scripts.c LIBRARIES check_oracle)
bk_add_test(prover_traps SOURCES traps.c LIBRARIES bosskit_check)
