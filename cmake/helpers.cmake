# Functions for the CMakeLists.txt of each folder.

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(bk_add_folders)
    foreach(pattern IN LISTS ARGN)
        file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
        foreach(list IN LISTS lists)
            get_filename_component(folder ${list} DIRECTORY)
            add_subdirectory(${folder})
        endforeach()
    endforeach()
endfunction()

# bk_add_part(NAME [LIBRARY...]): the static library bosskit_NAME, of every C file under src/NAME.
function(bk_add_part name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.c)
    add_library(bosskit_${name} STATIC ${sources})
    target_link_libraries(bosskit_${name} PUBLIC ${ARGN})
endfunction()

# bk_add_command_test(NAME COMMAND [ARG...]): a test that runs in the root of the checkout, with the
# path of the bosskit command in $BOSSKIT.
function(bk_add_command_test name)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                         ENVIRONMENT "BOSSKIT=${PROJECT_BINARY_DIR}/bosskit")
endfunction()

# bk_add_test(NAME SOURCES FILE... [LIBRARIES LIBRARY...]): the cmocka program test_NAME, run as
# above. Its includes may also start from tests/.
function(bk_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${arg_SOURCES})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} PkgConfig::cmocka m)
    bk_add_command_test(${name} test_${name})
endfunction()
