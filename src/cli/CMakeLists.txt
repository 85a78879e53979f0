# What all commands share.
add_library(bosskit_options STATIC options.c fight.c)
target_link_libraries(bosskit_options PUBLIC bosskit_playback PkgConfig::jansson)

# The headers that `build --native` starts its C with.
file(GLOB runtime_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/runtime/*.h)
add_custom_command(
    OUTPUT native_prelude.c
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=native_prelude.c
            -P ${PROJECT_SOURCE_DIR}/cmake/native_prelude.cmake
    DEPENDS ${runtime_headers} ${PROJECT_SOURCE_DIR}/include/bosskit/bosskit.h
            ${PROJECT_SOURCE_DIR}/cmake/native_prelude.cmake
            ${PROJECT_SOURCE_DIR}/cmake/join_runtime.cmake
    VERBATIM)
add_library(bosskit_prelude STATIC native_prelude.c)

# The scripts that `new` starts from.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*.boss)
add_custom_command(
    OUTPUT templates.c
    COMMAND ${CMAKE_COMMAND} -DSTD=${PROJECT_SOURCE_DIR}/templates -DTABLE=bk_templates
            -DOUTPUT=templates.c -P ${PROJECT_SOURCE_DIR}/cmake/embed_std.cmake
    DEPENDS ${templates} ${PROJECT_SOURCE_DIR}/cmake/embed_std.cmake
    VERBATIM)

add_executable(bosskit
    main.c progress.c build.c check.c diff.c dodge.c import.c run.c stats.c test.c templates.c
    editing/dap.c editing/fmt.c editing/lsp.c editing/new.c editing/protocol.c)
target_link_libraries(bosskit PRIVATE
    bosskit_options bosskit_check bosskit_system bosskit_testing bosskit_stats bosskit_dodge
    bosskit_prelude bosskit_format bosskit_lsp bosskit_dap PNG::PNG)
if(NOT EMSCRIPTEN) # web/command has its own
    target_sources(bosskit PRIVATE editing/serve.c)
endif()
set_target_properties(bosskit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# `play` and `render` are a program of their own, which `bosskit` hands over to, so that the other
# commands start on a machine with no SDL or OpenGL.
if(TARGET bosskit_viewer)
    add_executable(bosskit-viewer viewer_main.c play.c render.c map_option.c)
    target_link_libraries(bosskit-viewer PRIVATE bosskit_options bosskit_viewer)
    set_target_properties(bosskit-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
