bk_add_part(playback bosskit_bulletml bosskit_compiler bosskit_runtime m)
# For O_TMPFILE, where there is one.
set_source_files_properties(output.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
