# With libFuzzer (see ./run) each target is a fuzzer. Without, it is a test of its past findings.
add_library(fuzz_support STATIC support.c exercise.c)
target_link_libraries(fuzz_support PUBLIC bosskit_playback)

# The tools walk empty arrays that are NULL, and clang reports NULL + 0. The runtime keeps the check.
if(BOSSKIT_SANITIZE MATCHES fuzzer)
    foreach(part compiler bulletml playback)
        target_compile_options(bosskit_${part} PRIVATE -fno-sanitize=pointer-overflow)
    endforeach()
endif()

foreach(target source bulletml image snapshot replay save obj mesh)
    add_executable(fuzz_${target} ${target}.c)
    target_link_libraries(fuzz_${target} PRIVATE fuzz_support)
    if(BOSSKIT_SANITIZE MATCHES fuzzer)
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${target} PRIVATE main.c)
        file(GLOB findings CONFIGURE_DEPENDS findings/${target}/*)
        if(findings)
            bk_add_command_test(fuzz_${target} fuzz_${target} ${findings})
        endif()
    endif()
endforeach()
