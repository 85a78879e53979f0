set(command ${CMAKE_COMMAND} -E env BOSSKIT=$<TARGET_FILE:bosskit> bench/mutations/run)
add_custom_target(bench-mutations COMMAND ${command} DEPENDS bosskit
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
set_property(GLOBAL APPEND PROPERTY bench_commands COMMAND ${command})
