bk_add_test(bytecode_flow SOURCES flow.c LIBRARIES bosskit_bytecode)
bk_add_test(bytecode_facts SOURCES facts.c LIBRARIES bosskit_playback)
bk_add_command_test(bytecode_draw_report tests/bytecode/draw_report)
