cmake_minimum_required(VERSION 3.21)

file(STRINGS include/bosskit/bosskit.h version_line REGEX "^#define BK_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(bosskit VERSION ${version} LANGUAGES C
        DESCRIPTION "Scripted boss fights that run the same everywhere")

string(COMPARE NOTEQUAL "${CMAKE_CROSSCOMPILING}" TRUE native)
option(BOSSKIT_TOOLS "Build the compiler and the bosskit command (expat, jansson, iconv, libcsv, libpng)" ${native})
option(BOSSKIT_VIEWER "Build the viewer, if its libraries are found" ${PROJECT_IS_TOP_LEVEL})
option(BOSSKIT_TESTS "Build the tests and examples, if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(BOSSKIT_BENCH "Build the benchmarks" OFF)
option(BOSSKIT_WERROR "Treat warnings as errors" OFF)
set(BOSSKIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/settings.cmake)
include(cmake/helpers.cmake)

add_subdirectory(src)
include(cmake/libraries.cmake)
include(cmake/bosskit-scripts.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
endif()

if(BOSSKIT_TESTS AND BOSSKIT_TOOLS)
    pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
    if(cmocka_FOUND)
        enable_testing()
        # An example that asks for the installed package gets this build's targets.
        set(bosskit_DIR ${PROJECT_SOURCE_DIR}/cmake/in-tree)
        bk_add_folders(examples/* tests/*)
    endif()
endif()
if(BOSSKIT_BENCH)
    bk_add_folders(bench)
endif()
