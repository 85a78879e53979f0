foreach(name run replay diff outputs)
    bk_add_command_test(cli_${name} tests/cli/${name})
endforeach()
bk_add_command_test(cli_build tests/cli/build ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR}/drop-in)

# Compiled here as well, so that it is linted.
add_library(typed_host OBJECT typed_host.c)
bosskit_add_script(typed_host golem.boss)
