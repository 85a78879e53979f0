bk_add_command_test(docs tests/docs/run ${PROJECT_BINARY_DIR}/lib ${CMAKE_C_COMPILER}
                    -fsanitize=$<IF:$<BOOL:${BOSSKIT_SANITIZE}>,${BOSSKIT_SANITIZE},undefined>)
