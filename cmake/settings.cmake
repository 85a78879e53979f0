# How all of bosskit's own code is compiled. Nothing here reaches a project that includes bosskit.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    find_program(BOSSKIT_CCACHE ccache)
    if(BOSSKIT_CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
        set(CMAKE_C_COMPILER_LAUNCHER ${BOSSKIT_CCACHE})
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

# The runtime has no <assert.h>, so NDEBUG does not reach it: see BK_ASSERT.
add_compile_definitions($<$<CONFIG:Debug,None>:BK_ASSERTIONS>)
if(BOSSKIT_SANITIZE)
    add_compile_definitions(BK_ASSERTIONS)
endif()

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wconversion -Wshadow -fno-semantic-interposition)
    if(BOSSKIT_WERROR)
        add_compile_options(-Werror)
    endif()
    if(BOSSKIT_SANITIZE)
        add_compile_options(-fsanitize=${BOSSKIT_SANITIZE} -fno-sanitize-recover=all
                            -fno-omit-frame-pointer)
        add_link_options(-fsanitize=${BOSSKIT_SANITIZE})
    endif()
endif()

if(MINGW)
    # We use its C99 printf, but it checks formats against Microsoft's. Its isnan macro warns.
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
    add_compile_options(-Wno-format -Wno-float-conversion)
endif()

if(EMSCRIPTEN)
    set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
    add_compile_options(-Qunused-arguments)
endif()

if(BOSSKIT_TOOLS)
    find_package(PkgConfig REQUIRED)
    find_package(Threads REQUIRED)
    find_package(EXPAT REQUIRED)
    find_package(Iconv REQUIRED)
    pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
    find_package(PNG REQUIRED)
    find_library(BOSSKIT_LIBCSV csv REQUIRED)
    find_path(BOSSKIT_LIBCSV_HEADERS csv.h REQUIRED)
endif()
