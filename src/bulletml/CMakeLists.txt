bk_add_part(bulletml bosskit_compiler EXPAT::EXPAT m)
