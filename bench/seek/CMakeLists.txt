# These two files of the viewer need none of its libraries.
bk_add_bench(seek SOURCES seek.c ${PROJECT_SOURCE_DIR}/src/viewer/transport.c
             ${PROJECT_SOURCE_DIR}/src/viewer/timeline.c)
