bk_add_test(fixed SOURCES fixed.c LIBRARIES bosskit_runtime)
bk_add_test(pools SOURCES pools.c LIBRARIES bosskit_runtime)
bk_add_test(kernels SOURCES kernels.c wide_kernel.c LIBRARIES bosskit_runtime)
set_source_files_properties(wide_kernel.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
bk_add_test(lean_pool SOURCES lean_pool.c ${PROJECT_SOURCE_DIR}/src/runtime/lean_pool.c
            LIBRARIES bosskit_runtime)
target_compile_definitions(test_lean_pool PRIVATE BK_SCALAR_ONLY)
bk_add_test(extras SOURCES extras.c LIBRARIES bosskit_playback)
bk_add_command_test(gallery tests/bullets/gallery)
