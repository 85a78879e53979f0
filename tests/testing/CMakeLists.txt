bk_add_command_test(test_command tests/testing/command)
