bk_add_test(dap SOURCES sessions.c LIBRARIES bosskit_dap bosskit_check)
