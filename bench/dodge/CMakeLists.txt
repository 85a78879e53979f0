bk_add_bench(dodge SOURCES dodge.c LIBRARIES bosskit_dodge bosskit_system)
