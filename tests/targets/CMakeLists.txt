# `make test-targets` runs the Makefile here. These are its parts that the host builds.
add_executable(record_tape record_tape.c)
target_link_libraries(record_tape PRIVATE bosskit_playback)
add_library(tape_players OBJECT tape.c hosted.c console.c)
target_link_libraries(tape_players PRIVATE bosskit_playback)
add_library(costs_rom OBJECT costs.c)
bosskit_add_script(costs_rom costs.boss)
add_library(web_glue OBJECT ${PROJECT_SOURCE_DIR}/web/glue.c)

# The Mega Drive game is compiled here only so that the linters see it.
find_package(Python3 3.9 QUIET)
if(BOSSKIT_WERROR AND Python3_FOUND)
    set(game ${PROJECT_SOURCE_DIR}/examples/megadrive)
    add_custom_command(OUTPUT art.h COMMAND Python3::Interpreter ${game}/make_art.py .
                       DEPENDS ${game}/make_art.py)
    add_library(megadrive_game OBJECT ${game}/game.c ${game}/view.c ${game}/console.c art.h)
    target_include_directories(megadrive_game SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    bosskit_add_script(megadrive_game ${PROJECT_SOURCE_DIR}/examples/cheese/cheese.boss SMALL)
endif()
