# Makes the target `bosskit` the command for Node.js: command/command.mjs and its .wasm.
target_sources(bosskit PRIVATE files.c process.c script_files.c serve.c)
target_link_libraries(bosskit PRIVATE bosskit_obj bosskit_copy_bytes)
set_target_properties(bosskit PROPERTIES OUTPUT_NAME command SUFFIX .mjs
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/command)
# As "web" it leaves Node.js alone, which module.mjs and system.mjs see to.
target_link_options(bosskit PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sINVOKE_RUN=0 -sMAXIMUM_MEMORY=4GB
    -Wl,--wrap=bk_take -sEXPORTED_RUNTIME_METHODS=UTF8ToString
    -sEXPORTED_FUNCTIONS=_main,_malloc,_free,_fflush,_bk_note_script_files,_bk_read_replay_text)
