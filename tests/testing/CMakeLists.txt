bk_add_command_test(test_command tests/testing/command)

file(GLOB example_tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/tests.boss)
foreach(seed 0 1 2)
    bk_add_command_test(example_tests_${seed} bosskit test ${example_tests} --seed ${seed}
                        --record ${CMAKE_CURRENT_BINARY_DIR}/failed-${seed})
endforeach()
