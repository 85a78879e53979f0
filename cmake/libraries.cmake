# The libraries that games link, made of the parts' objects. They have the same names here as in the
# installed package: bosskit::bosskit and bosskit::tools, and each again with _shared.

function(bk_add_library name file_name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PARTS;LIBRARIES")
    set(objects "")
    foreach(part IN LISTS arg_PARTS)
        list(APPEND objects $<TARGET_OBJECTS:bosskit_${part}>)
    endforeach()
    get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    foreach(kind STATIC SHARED)
        if(kind STREQUAL SHARED)
            if(NOT can_share)
                break()
            endif()
            string(APPEND name _shared)
        endif()
        set(target bosskit_lib_${name})
        add_library(${target} ${kind} ${objects})
        add_library(bosskit::${name} ALIAS ${target})
        target_include_directories(${target} INTERFACE
                                   $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
        set_target_properties(${target} PROPERTIES
            LINKER_LANGUAGE C OUTPUT_NAME ${file_name} EXPORT_NAME ${name}
            VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
            ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
        list(APPEND bk_libraries ${target})
    endforeach()
    set(bk_libraries ${bk_libraries} PARENT_SCOPE)
endfunction()

set(bk_libraries "")
bk_add_library(bosskit bosskit PARTS runtime)

if(BOSSKIT_TOOLS)
    set(tool_libraries expat m)
    if(NOT Iconv_IS_BUILT_IN)
        list(APPEND tool_libraries iconv)
    endif()
    bk_add_library(tools bosskit-tools
                   PARTS runtime base obj bytecode compiler bulletml playback stage
                   LIBRARIES ${tool_libraries})
    add_executable(bosskit::command ALIAS bosskit)
endif()
