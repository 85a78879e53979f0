bk_add_test(check_differential SOURCES differential.c generate.c naive.c LIBRARIES bosskit_check)
bk_add_test(check_cases SOURCES cases.c LIBRARIES bosskit_check)
bk_add_command_test(check_command tests/check/command)
