bk_add_test(fixed SOURCES fixed.c LIBRARIES bosskit_runtime)
bk_add_test(pools SOURCES pools.c LIBRARIES bosskit_runtime)
bk_add_test(kernels SOURCES kernels.c wide_kernel.c LIBRARIES bosskit_runtime)
set_source_files_properties(wide_kernel.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
