bk_add_bench(stats SOURCES stats.c LIBRARIES bosskit_stats bosskit_system)
