bk_add_command_test(town_scripts tests/language/run tests/town/scripts)
bk_add_command_test(town_story tests/town/story)
bk_add_test(town_looks SOURCES looks.c visit.c LIBRARIES bosskit_stage)
bk_add_test(town_walk SOURCES walk.c visit.c LIBRARIES bosskit_stage)
if(TARGET bosskit_viewer)
    bk_add_test(town_pixels SOURCES pixels.c visit.c LIBRARIES bosskit_viewer)
    # Mesa keeps memory until the process ends.
    set_property(TEST town_pixels APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
