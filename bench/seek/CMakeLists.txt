bk_add_bench(seek SOURCES seek.c LIBRARIES bosskit_deck)
