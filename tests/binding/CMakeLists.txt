bk_add_test(binding SOURCES binding.c LIBRARIES bosskit::binding_shared)
