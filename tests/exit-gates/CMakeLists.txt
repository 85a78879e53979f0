bk_add_command_test(exit_gates tests/language/run tests/exit-gates)
bk_add_command_test(softlocks tests/exit-gates/verdicts)
