# usage: cmake -DOUTPUT=FILE.c -P cmake/native_prelude.cmake
# Writes bk_native_prelude: the headers that a native fight's C starts with, as one text.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/join_runtime.cmake)

add_once(runtime/native_prelude.h)
get_property(joined GLOBAL PROPERTY joined)
file(READ ${root}/include/bosskit/bosskit.h header)
string(HEX "${header}${pragma}${joined}" hex)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
string(REPLACE "'\\x0a'," "'\\x0a',\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "const char bk_native_prelude[] = {\n${bytes}0};\n")
