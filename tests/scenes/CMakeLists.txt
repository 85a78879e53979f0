bk_add_test(saves SOURCES saves.c ../mesh/scratch.c LIBRARIES bosskit_playback)
bk_add_test(scenes SOURCES scenes.c LIBRARIES bosskit_playback)
bk_add_command_test(scene_scripts tests/language/run tests/scenes)
