bk_add_command_test(dodge_command tests/dodge/command)
bk_add_test(dodge_differential SOURCES differential.c LIBRARIES bosskit_dodge)
