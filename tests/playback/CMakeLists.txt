add_library(playback_test_host STATIC host.c ../mesh/scratch.c)
target_include_directories(playback_test_host PRIVATE ..)
target_link_libraries(playback_test_host PUBLIC bosskit_playback PkgConfig::cmocka)

foreach(name values replays properties misuse empty_answers lifetimes live watchdog calls)
    bk_add_test(playback_${name} SOURCES ${name}.c LIBRARIES playback_test_host)
endforeach()
target_link_libraries(test_playback_empty_answers PRIVATE bosskit_stage)
