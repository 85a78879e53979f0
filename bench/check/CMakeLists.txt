bk_add_bench(check SOURCES check.c LIBRARIES bosskit_check bosskit_system
             ARGUMENTS $<TARGET_FILE:bosskit> ${CMAKE_CURRENT_BINARY_DIR})
