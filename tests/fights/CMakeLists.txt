bk_add_command_test(fights tests/fights/run)
