bk_add_command_test(verdicts tests/language/run tests/verdicts)
