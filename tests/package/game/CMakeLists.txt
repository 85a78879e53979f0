# A project outside bosskit, which finds it installed or fetches it from the git URL in FETCH_FROM.
cmake_minimum_required(VERSION 3.21)
project(game C CXX)

if(FETCH_FROM)
    include(FetchContent)
    FetchContent_Declare(bosskit GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main)
    FetchContent_MakeAvailable(bosskit)
else()
    find_package(bosskit 0.1 REQUIRED)
endif()

foreach(suffix "" _shared)
    add_executable(game${suffix} game.c)
    target_link_libraries(game${suffix} PRIVATE bosskit::bosskit${suffix})
    bosskit_add_script(game${suffix} golem.boss)

    add_executable(live${suffix} live.cpp)
    target_link_libraries(live${suffix} PRIVATE bosskit::tools${suffix})
    bosskit_add_script(live${suffix} golem.boss)
endforeach()
