# The parts, each of which may use only those before it.
bk_add_part(runtime)
set_target_properties(bosskit_runtime PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(bosskit_runtime PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-ffreestanding>)

if(NOT BOSSKIT_TOOLS)
    return()
endif()

add_subdirectory(compiler)
add_subdirectory(bulletml)
add_subdirectory(playback)
bk_add_part(check bosskit_playback PkgConfig::jansson Threads::Threads)
bk_add_part(stage bosskit_playback m)
if(BOSSKIT_VIEWER)
    add_subdirectory(viewer)
endif()
add_subdirectory(cli)
