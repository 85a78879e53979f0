bk_add_command_test(cheese tests/language/run tests/cheese)
