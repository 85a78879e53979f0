# `make test-targets` runs the Makefile here. These are its parts that the host builds.
add_executable(record_tape record_tape.c)
target_link_libraries(record_tape PRIVATE bosskit_playback)
add_library(tape_players OBJECT tape.c hosted.c console.c)
target_link_libraries(tape_players PRIVATE bosskit_playback)
