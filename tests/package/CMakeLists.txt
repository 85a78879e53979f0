# `run` tests the outside project, which takes too long for `make test`. The linters see it here.
if(BOSSKIT_WERROR)
    enable_language(CXX)
    add_library(outside_game OBJECT game/game.c game/live.cpp)
    bosskit_add_script(outside_game game/golem.boss)
endif()
