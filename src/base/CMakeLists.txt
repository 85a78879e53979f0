bk_add_part(base Iconv::Iconv m)
# For O_TMPFILE, where there is one.
set_source_files_properties(atomic_file.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

# The system's clock and threads are a library apart, which only the programs that want them link.
get_target_property(sources bosskit_base SOURCES)
list(FILTER sources EXCLUDE REGEX "/system_platform\\.c$")
set_target_properties(bosskit_base PROPERTIES SOURCES "${sources}")
add_library(bosskit_system STATIC system_platform.c)
target_link_libraries(bosskit_system PUBLIC bosskit_base Threads::Threads)
