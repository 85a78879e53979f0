if(NOT TARGET bosskit_viewer)
    return()
endif()

add_library(play_rig STATIC rig.c)
target_link_libraries(play_rig PUBLIC bosskit_viewer PkgConfig::cmocka)

foreach(name controls transport sound by_hand bullets)
    bk_add_test(play_${name} SOURCES ${name}.c LIBRARIES play_rig)
endforeach()
bk_add_command_test(play_window tests/play/window)
