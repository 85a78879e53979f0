bk_add_command_test(stats_command tests/stats/command)
