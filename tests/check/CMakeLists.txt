# Random scripts, and a search that has no reductions, for any test of a method of checking.
file(GLOB topics CONFIGURE_DEPENDS generate/*.c)
add_library(check_oracle STATIC ${topics} naive.c naive_judge.c)
target_include_directories(check_oracle PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(check_oracle PUBLIC bosskit_check)

bk_add_test(check_differential SOURCES differential.c LIBRARIES check_oracle)
bk_add_test(check_recipes SOURCES recipes.c LIBRARIES check_oracle bosskit_system)
bk_add_test(check_bounds SOURCES bounds.c LIBRARIES check_oracle)
bk_add_test(check_intervals SOURCES intervals.c LIBRARIES bosskit_check)
bk_add_test(check_proofs SOURCES proofs.c LIBRARIES bosskit_check)
bk_add_test(check_cases SOURCES cases.c LIBRARIES bosskit_check bosskit_system)
bk_add_test(check_platform SOURCES platform.c LIBRARIES bosskit_check bosskit_system)
bk_add_test(check_sharing SOURCES sharing.c LIBRARIES bosskit_check bosskit_system)
bk_add_test(check_from_memory SOURCES from_memory.c LIBRARIES bosskit_check)
bk_add_command_test(check_no_system_calls tests/check/no-system-calls ${CMAKE_NM}
                    $<TARGET_FILE:bosskit_check>)
bk_add_command_test(check_command tests/check/command)
bk_add_command_test(check_fights tests/check/fights)
