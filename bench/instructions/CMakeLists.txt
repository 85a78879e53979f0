add_executable(bench_instructions instructions.c)
target_link_libraries(bench_instructions PRIVATE bosskit_bench bosskit_stage)
bosskit_add_script(bench_instructions ../../examples/skeith/skeith.boss NATIVE)
set(command bench/instructions/count $<TARGET_FILE:bench_instructions>)
add_custom_target(bench-instructions COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  USES_TERMINAL VERBATIM)
set_property(GLOBAL APPEND PROPERTY bench_commands COMMAND ${command})
