# A toolchain file for 64-bit Windows. What it builds needs no DLL but the system's.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GCC on Windows spills AVX registers to a stack that it does not align for them.
set(CMAKE_C_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -DBK_UNALIGNED_SPILLS -DXML_STATIC")
# The compiler recurses, and counts on the 8 MB of stack that other systems give.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--stack,8388608")

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
