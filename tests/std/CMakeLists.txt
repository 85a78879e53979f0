bk_add_command_test(std tests/language/run tests/std)
bk_add_command_test(std-together tests/std/together)
