bk_add_test(front SOURCES test_front.c LIBRARIES bosskit_compiler)
bk_add_command_test(language tests/language/run tests/language)
bk_add_command_test(manual tests/language/manual)
bk_add_command_test(editors tests/language/editors)
