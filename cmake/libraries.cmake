# The libraries that games link, made of the parts' objects. They have the same names here as in the
# installed package: bosskit::bosskit, ::tools and ::binding, and each again with _shared.

# The parts that define public functions are compiled again for a Windows DLL, as NAME_dll. Were the
# static libraries to export them, so would every program that links one.
function(bk_objects_of result)
    set(objects "")
    foreach(part IN LISTS ARGN)
        if(part MATCHES "^(.*)_dll$" AND NOT TARGET bosskit_${part})
            set(original bosskit_${CMAKE_MATCH_1})
            get_target_property(sources ${original} SOURCES)
            add_library(bosskit_${part} OBJECT ${sources})
            target_link_libraries(bosskit_${part} PRIVATE ${original})
            target_compile_definitions(bosskit_${part} PRIVATE BK_BUILD_DLL)
        endif()
        list(APPEND objects $<TARGET_OBJECTS:bosskit_${part}>)
    endforeach()
    set(${result} ${objects} PARENT_SCOPE)
endfunction()

function(bk_add_library name file_name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PARTS;LIBRARIES")
    bk_objects_of(objects ${arg_PARTS})
    get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    foreach(kind STATIC SHARED)
        if(kind STREQUAL SHARED)
            if(NOT can_share)
                break()
            endif()
            string(APPEND name _shared)
        endif()
        set(target bosskit_lib_${name})
        if(WIN32 AND kind STREQUAL SHARED)
            list(TRANSFORM arg_PARTS REPLACE "^(runtime|playback|stage|binding)$" "\\1_dll")
            bk_objects_of(objects ${arg_PARTS})
        endif()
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
    bk_add_library(binding bosskit-binding
                   PARTS runtime base obj bytecode compiler bulletml playback check binding
                   LIBRARIES ${tool_libraries} jansson)
    add_executable(bosskit::command ALIAS bosskit)
endif()
