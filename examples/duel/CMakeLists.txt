cmake_minimum_required(VERSION 3.21)
project(duel C)

find_package(bosskit REQUIRED)
find_package(SDL2 2.0.18 QUIET)
if(NOT SDL2_FOUND)
    message(WARNING "Not building duel, which needs SDL2")
    return()
endif()

add_executable(duel main.c brain.c game.c paint.c)
target_link_libraries(duel PRIVATE bosskit::tools SDL2::SDL2 m)
target_compile_definitions(duel PRIVATE DUEL_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/duel.boss")
