# A project written against this release's CMake package.
cmake_minimum_required(VERSION 3.21)
project(old_game C)
find_package(bosskit 0.2 REQUIRED)

foreach(library binding binding_shared)
    add_executable(${library} ../binding.c)
    target_link_libraries(${library} PRIVATE bosskit::${library})
endforeach()

foreach(option STRIP NATIVE SMALL)
    add_executable(${option} ../typed.c)
    target_link_libraries(${option} PRIVATE bosskit::bosskit)
    bosskit_add_script(${option} ../crab.boss NAME crab ${option})
endforeach()

add_library(too_large OBJECT EXCLUDE_FROM_ALL)
bosskit_add_script(too_large ../floor.boss SMALL)
