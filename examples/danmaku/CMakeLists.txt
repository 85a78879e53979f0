cmake_minimum_required(VERSION 3.21)
project(danmaku C)

find_package(bosskit REQUIRED)
find_package(SDL2 2.0.18 QUIET)
if(NOT SDL2_FOUND)
    message(WARNING "Not building danmaku, which needs SDL2")
    return()
endif()

add_executable(danmaku main.c)
target_link_libraries(danmaku PRIVATE bosskit::bosskit SDL2::SDL2 m)
bosskit_add_script(danmaku danmaku.boss)
