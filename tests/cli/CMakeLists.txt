foreach(name checkpoint faulty-host two-knights trace-detail run replay diff outputs listing guard depfile odd-names large-files new)
    bk_add_command_test(cli_${name} tests/cli/${name})
endforeach()
bk_add_command_test(cli_build tests/cli/build ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR}/drop-in)

# Compiled here as well, so that it is linted.
add_library(typed_host OBJECT typed_host.c)
bosskit_add_script(typed_host golem.boss)

# A sanitizer has a malloc of its own.
if(NOT BOSSKIT_SANITIZE)
    add_library(failing_malloc MODULE failing_malloc.c)
    target_compile_definitions(failing_malloc PRIVATE _GNU_SOURCE)
    set_target_properties(failing_malloc PROPERTIES C_VISIBILITY_PRESET default)
    bk_add_command_test(cli_memory tests/cli/memory $<TARGET_FILE:failing_malloc>)
endif()
