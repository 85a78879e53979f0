bk_add_command_test(std tests/language/run tests/std)
