bk_add_part(base m)
# For O_TMPFILE, where there is one.
set_source_files_properties(atomic_file.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
