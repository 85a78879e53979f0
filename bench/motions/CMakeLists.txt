add_custom_target(bench-motions COMMAND bench/motions/count $<TARGET_FILE:bosskit> DEPENDS bosskit
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
set_property(GLOBAL APPEND PROPERTY bench_commands COMMAND bench/motions/count
             $<TARGET_FILE:bosskit>)
