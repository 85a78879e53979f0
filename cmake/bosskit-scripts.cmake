# bosskit_add_script(TARGET SCRIPT [NAME name] [STRIP] [NATIVE] [SMALL])
#
# Compiles a .boss script whenever it, or a file that it uses, changes. TARGET links the image, and
# can include "name.h" for its typed names. The name is the script's own unless it is given.
# STRIP, NATIVE and SMALL are the options of `bosskit build`. NATIVE needs the language C enabled.
#
# When cross-compiling, set BOSSKIT_COMMAND to a `bosskit` that runs on the build machine.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(bosskit_add_script target script)
    cmake_parse_arguments(PARSE_ARGV 2 arg "STRIP;NATIVE;SMALL" "NAME" "")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR
                "usage: bosskit_add_script(TARGET SCRIPT [NAME name] [STRIP] [NATIVE] [SMALL])")
    endif()
    get_filename_component(script ${script} ABSOLUTE)
    if(NOT arg_NAME)
        get_filename_component(arg_NAME ${script} NAME_WE)
    endif()

    if(NOT BOSSKIT_COMMAND AND TARGET bosskit::command AND NOT CMAKE_CROSSCOMPILING)
        set(command $<TARGET_FILE:bosskit::command>)
    else()
        find_program(BOSSKIT_COMMAND bosskit REQUIRED)
        set(command ${BOSSKIT_COMMAND})
    endif()

    set(options "")
    if(arg_STRIP)
        list(APPEND options --strip)
    endif()
    if(arg_NATIVE)
        list(APPEND options --native)
    endif()
    if(arg_SMALL)
        list(APPEND options --small)
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/bosskit-scripts/${target})
    set(base ${folder}/${arg_NAME})
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(
        OUTPUT ${base}.c ${base}.h
        COMMAND ${command} build ${script} -o ${base}.c --depfile ${base}.d ${options}
        DEPENDS ${script} ${command}
        DEPFILE ${base}.d
        VERBATIM)
    # The image is also valid C++, for a project that has not enabled C.
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT C IN_LIST languages)
        set_source_files_properties(${base}.c PROPERTIES LANGUAGE CXX)
    endif()
    target_sources(${target} PRIVATE ${base}.c ${base}.h)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()

cmake_policy(POP)
