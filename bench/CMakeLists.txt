# `make bench` runs every program here, one at a time; `make bench ROW=NAME` runs one.
add_library(bosskit_bench STATIC harness.c)
target_include_directories(bosskit_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bosskit_bench PUBLIC bosskit_playback m)

# bk_add_bench(NAME SOURCES FILE... [LIBRARIES LIBRARY...] [ARGUMENTS ARG...]): the program
# bench_NAME, which runs in the root of the checkout. A folder with a CMakeLists.txt may call it too.
function(bk_add_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS")
    add_executable(bench_${name} ${arg_SOURCES})
    target_link_libraries(bench_${name} PRIVATE bosskit_bench ${arg_LIBRARIES})
    add_custom_target(bench-${name} COMMAND bench_${name} ${arg_ARGUMENTS} DEPENDS bosskit
                      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
    set_property(GLOBAL APPEND PROPERTY bench_commands COMMAND bench_${name} ${arg_ARGUMENTS})
endfunction()

pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4)
pkg_check_modules(luajit REQUIRED IMPORTED_TARGET luajit)
find_library(BOSSKIT_LIBBULLETML bulletml REQUIRED)
enable_language(CXX)

# The peers get every instruction that this machine has.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native BOSSKIT_HAS_MARCH_NATIVE)
if(BOSSKIT_HAS_MARCH_NATIVE)
    set_source_files_properties(bullet_peers.c bulletml_peer.cpp track_peers.c
                                PROPERTIES COMPILE_OPTIONS -march=native)
endif()

bk_add_bench(bulletml SOURCES bulletml.c bulletml_peer.cpp LIBRARIES ${BOSSKIT_LIBBULLETML})
bk_add_bench(bulletml_native SOURCES bulletml.c bulletml_peer.cpp
             LIBRARIES ${BOSSKIT_LIBBULLETML}
             ARGUMENTS $<TARGET_FILE:bosskit> ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(bench_bulletml bench_bulletml_native PROPERTIES CXX_STANDARD 14)
# The patterns that it loads call its runtime.
set_target_properties(bench_bulletml_native PROPERTIES ENABLE_EXPORTS ON)
bk_add_bench(bullets SOURCES bullets.c bullet_peers.c)
bk_add_bench(tracks_luajit SOURCES tracks.c track_peers.c LIBRARIES PkgConfig::luajit)
bk_add_bench(tracks_lua SOURCES tracks.c track_peers.c LIBRARIES PkgConfig::lua)
bosskit_add_script(bench_tracks_luajit tracks.boss NATIVE)
bosskit_add_script(bench_tracks_lua tracks.boss NATIVE)
bk_add_bench(builds SOURCES builds.c LIBRARIES bosskit_stage)
bosskit_add_script(bench_builds ../examples/skeith/skeith.boss NATIVE)
bk_add_bench(snapshot SOURCES snapshot.c)
bk_add_bench(compile SOURCES compile.c LIBRARIES PkgConfig::lua ARGUMENTS $<TARGET_FILE:bosskit>)
bk_add_folders(*)
bk_add_bench(growth SOURCES growth.c)

get_property(commands GLOBAL PROPERTY bench_commands)
add_custom_target(bench ${commands} DEPENDS bosskit WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  USES_TERMINAL VERBATIM)
