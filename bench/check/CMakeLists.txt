bk_add_bench(check SOURCES check.c ARGUMENTS $<TARGET_FILE:bosskit> ${CMAKE_CURRENT_BINARY_DIR})
