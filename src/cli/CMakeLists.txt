# What all commands share.
add_library(bosskit_options STATIC options.c fight.c)
target_link_libraries(bosskit_options PUBLIC bosskit_playback PkgConfig::jansson)

# `play` and `render` are a program of their own, which `bosskit` hands over to, so that the other
# commands start on a machine with no SDL or OpenGL.
file(GLOB viewer_commands CONFIGURE_DEPENDS play*.c render*.c viewer_main.c)
file(GLOB commands CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM commands ${viewer_commands})
list(FILTER commands EXCLUDE REGEX "/(options|fight)\\.c$")

add_executable(bosskit ${commands})
target_link_libraries(bosskit PRIVATE bosskit_options bosskit_check)
set_target_properties(bosskit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET bosskit_viewer)
    add_executable(bosskit-viewer ${viewer_commands})
    target_link_libraries(bosskit-viewer PRIVATE bosskit_options bosskit_viewer)
    set_target_properties(bosskit-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
