# Each folder is frozen at a release, and its expected lines came from that release's own build.
# Later releases add a folder, and never change or drop a line of one.
# wrapper.txt needs the WebAssembly build, so tests/targets runs it.
add_executable(compat_0_1_calls 0.1/calls.c 0.1/declarations.c)
target_link_libraries(compat_0_1_calls PRIVATE bosskit::bosskit bosskit::tools)
add_executable(compat_0_1_host 0.1/host.c)
bosskit_add_script(compat_0_1_host 0.1/tour.boss)
target_link_libraries(compat_0_1_host PRIVATE bosskit::bosskit bosskit::tools)

set(programs ${CMAKE_CURRENT_BINARY_DIR})
bk_add_command_test(compat_0_1 tests/compat/run 0.1/results.txt ${programs})
foreach(part calls commands examples std)
    bk_add_command_test(compat_0_1_${part} tests/compat/run 0.1/${part}.txt ${programs})
endforeach()

if(TARGET bosskit_viewer)
    bk_add_command_test(compat_0_1_render tests/compat/run 0.1/render.txt ${programs})
    bk_add_command_test(compat_0_1_play tests/compat/on-screen 0.1/play.txt ${programs})
    # Mesa keeps memory until the process ends.
    set_property(TEST compat_0_1_render compat_0_1_play APPEND PROPERTY ENVIRONMENT
                 ASAN_OPTIONS=detect_leaks=0)
endif()

# Release 0.2 has a folder for each topic.
add_executable(compat_0_2_native 0.2/commands/native.c)
bosskit_add_script(compat_0_2_native 0.2/commands/crab.boss NATIVE STRIP)
target_link_libraries(compat_0_2_native PRIVATE bosskit::bosskit)
add_executable(compat_0_2_names 0.2/diagnostics/names.c)
target_link_libraries(compat_0_2_names PRIVATE bosskit::binding)

foreach(topic bullets check commands diagnostics dodge examples language stats std stored testing)
    bk_add_command_test(compat_0_2_${topic} tests/compat/run 0.2/${topic}/results.txt ${programs})
endforeach()

if(TARGET bosskit_viewer)
    bk_add_command_test(compat_0_2_render tests/compat/run 0.2/viewer/render.txt ${programs})
    bk_add_command_test(compat_0_2_play tests/compat/on-screen 0.2/viewer/play.txt ${programs})
    set_property(TEST compat_0_2_render compat_0_2_play APPEND PROPERTY ENVIRONMENT
                 ASAN_OPTIONS=detect_leaks=0)
endif()

# Release 0.2 as games and editors see it.
include(hosts.cmake)
