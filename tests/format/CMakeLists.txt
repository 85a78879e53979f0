bk_add_command_test(fmt tests/format/command)
