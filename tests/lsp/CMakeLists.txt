add_library(lsp_client STATIC client.c)
target_link_libraries(lsp_client PUBLIC bosskit_lsp)
target_include_directories(lsp_client PUBLIC ${PROJECT_SOURCE_DIR}/tests)

bk_add_test(lsp_features SOURCES features.c LIBRARIES lsp_client)
bk_add_test(lsp_workspace SOURCES workspace.c LIBRARIES lsp_client)
bk_add_test(lsp_mutations SOURCES mutations.c LIBRARIES lsp_client)
bk_add_command_test(lsp_transport tests/lsp/transport)
