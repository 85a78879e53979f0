# The program loads native fights as shared objects, which call the runtime inside it. They find only
# what is marked BK_FOR_NATIVE, as they would in the shared library.
add_executable(compare_builds compare.c play.c generate.c)
set_target_properties(compare_builds PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(compare_builds PRIVATE check_oracle bosskit_prelude ${CMAKE_DL_LIBS})
target_compile_definitions(compare_builds PRIVATE BK_C_COMPILER="${CMAKE_C_COMPILER}")

bk_add_command_test(builds_agree tests/builds/agree $<TARGET_FILE:compare_builds>)
bk_add_command_test(builds_command tests/builds/command ${CMAKE_C_COMPILER}
                    $<TARGET_FILE:bosskit_lib_bosskit_shared> ${PROJECT_BINARY_DIR}/drop-in)
bk_add_command_test(builds_small tests/builds/small ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR}/drop-in)

# Compiled here as well, so that it is linted.
add_library(small_host OBJECT small_host.c)
target_include_directories(small_host PRIVATE ${PROJECT_SOURCE_DIR}/include)
