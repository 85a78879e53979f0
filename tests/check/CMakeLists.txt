bk_add_test(check_differential SOURCES differential.c generate.c naive.c LIBRARIES bosskit_check)
