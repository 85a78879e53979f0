# The target `tools` makes tools/, the folder that client.mjs is given.
add_executable(tools jobs.c memory_files.c server.c texts.c)
target_link_libraries(tools PRIVATE bosskit_lsp bosskit_dodge bosskit_testing bosskit_system bosskit_player)
set_target_properties(tools PROPERTIES SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
set(exports malloc free bk_tools_add_file bk_tools_drop_files bk_tools_receive bk_tools_work bk_tools_run
            bk_tools_decode)
list(JOIN exports ",_" exports)
target_link_options(tools PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
                    -sEXPORTED_RUNTIME_METHODS=FS,ccall,UTF8ToString -sEXPORTED_FUNCTIONS=_${exports})
configure_file(worker.mjs ${PROJECT_BINARY_DIR}/tools/worker.mjs COPYONLY)

# The checker is built for speed, here and in the command.
target_compile_options(bosskit_check PRIVATE -O2)
add_library(bosskit_copy_bytes OBJECT copy_bytes.c)
target_compile_options(bosskit_copy_bytes PRIVATE -O2 -ffreestanding -fno-vectorize -fno-unroll-loops)
target_link_libraries(tools PRIVATE bosskit_copy_bytes)

add_custom_command(TARGET tools POST_BUILD VERBATIM
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-notices ${CMAKE_FIND_ROOT_PATH}/apt
                           ${PROJECT_BINARY_DIR}/tools/ThirdPartyNotices.txt)
