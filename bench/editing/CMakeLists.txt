bk_add_bench(editing SOURCES editing.c LIBRARIES bosskit_lsp)
