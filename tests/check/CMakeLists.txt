bk_add_test(check_differential SOURCES differential.c generate.c naive.c LIBRARIES bosskit_check)
bk_add_test(check_cases SOURCES cases.c LIBRARIES bosskit_check bosskit_system)
bk_add_test(check_platform SOURCES platform.c LIBRARIES bosskit_check bosskit_system)
bk_add_test(check_from_memory SOURCES from_memory.c LIBRARIES bosskit_check)
bk_add_command_test(check_no_system_calls tests/check/no-system-calls ${CMAKE_NM}
                    $<TARGET_FILE:bosskit_check>)
bk_add_command_test(check_command tests/check/command)
