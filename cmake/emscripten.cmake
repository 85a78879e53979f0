# A toolchain file for WebAssembly, which scripts/build-wasm uses. emcc links, but its own clang
# compiles: emcc takes longer to start than most of our files take to compile, and ccache knows clang.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN TRUE)

# The script has asked emcc for these, once.
set(CMAKE_C_COMPILER $ENV{WASM_CC})
set(CMAKE_C_FLAGS_INIT "$ENV{WASM_CFLAGS}")
set(Iconv_IS_BUILT_IN TRUE)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# The compiler recurses, and counts on the 8 MB of stack that other systems give.
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Os -msimd128 -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH")
set(CMAKE_C_LINK_EXECUTABLE
    "emcc <CMAKE_C_LINK_FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_EXECUTABLE_SUFFIX_C .js)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
