bk_add_test(obj SOURCES obj.c scratch.c LIBRARIES bosskit_compiler)
bk_add_test(mesh SOURCES mesh.c scratch.c LIBRARIES bosskit_compiler)
