# usage: cmake -DOUTPUT=FOLDER -P cmake/drop_in.cmake
# Joins src/runtime into one bosskit.c, beside a copy of bosskit.h.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/join_runtime.cmake)

file(GLOB sources RELATIVE ${root}/src ${root}/src/runtime/*.c)
foreach(source IN LISTS sources)
    add_once(${source})
endforeach()

get_property(joined GLOBAL PROPERTY joined)
file(READ ${root}/LICENSE licence)
file(READ ${root}/include/bosskit/bosskit.h header)
file(WRITE ${OUTPUT}/bosskit.h "${header}")
file(WRITE ${OUTPUT}/bosskit.c "/* bosskit's runtime as one file of freestanding C99, generated from "
     "src/runtime.\n\n${licence}*/\n#include \"bosskit.h\"\n${pragma}${joined}")
