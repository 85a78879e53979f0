file(GLOB_RECURSE std_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/std/*.boss)
set(generator ${PROJECT_SOURCE_DIR}/cmake/embed_std.cmake)
set(std_table ${CMAKE_CURRENT_BINARY_DIR}/std_files.c)

# The list changes when a script is removed, which no script's date would show.
file(CONFIGURE OUTPUT std_scripts.txt CONTENT "${std_scripts}")
add_custom_command(
    OUTPUT ${std_table}
    COMMAND ${CMAKE_COMMAND} -DSTD=${PROJECT_SOURCE_DIR}/std -DOUTPUT=${std_table} -P ${generator}
    DEPENDS ${std_scripts} ${generator} ${CMAKE_CURRENT_BINARY_DIR}/std_scripts.txt
    COMMENT "Embedding the standard library"
    VERBATIM)

bk_add_part(compiler bosskit_bytecode bosskit_obj bosskit_base bosskit_runtime)
target_sources(bosskit_compiler PRIVATE ${std_table})
