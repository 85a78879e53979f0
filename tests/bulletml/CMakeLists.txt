bk_add_test(bulletml SOURCES importer.c LIBRARIES bosskit_playback)
bk_add_command_test(bulletml_patterns tests/bulletml/run-patterns)
