bk_add_command_test(stage_scripts tests/language/run tests/stage/scripts)
bk_add_test(stage_list SOURCES list.c scene.c LIBRARIES bosskit_stage)
bk_add_test(stage_instances SOURCES instances.c scene.c LIBRARIES bosskit_stage)
bk_add_test(stage_parts SOURCES parts.c scene.c LIBRARIES bosskit_stage)
bk_add_test(stage_examples SOURCES examples.c scene.c LIBRARIES bosskit_stage)

if(TARGET bosskit_viewer)
    bk_add_test(stage_pixels SOURCES pixels.c scene.c LIBRARIES bosskit_viewer)
    bk_add_command_test(stage_render tests/stage/render)
    # Mesa keeps memory until the process ends.
    set_property(TEST stage_pixels stage_render APPEND PROPERTY ENVIRONMENT
                 ASAN_OPTIONS=detect_leaks=0)
endif()
