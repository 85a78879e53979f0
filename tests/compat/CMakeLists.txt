# Each folder is frozen at a release. Later releases add a folder, and never edit one.
add_executable(compat_0_1_host 0.1/host.c)
bosskit_add_script(compat_0_1_host 0.1/tour.boss)
target_link_libraries(compat_0_1_host PRIVATE bosskit::bosskit bosskit::tools)
bk_add_command_test(compat_0_1 tests/compat/run 0.1 $<TARGET_FILE:compat_0_1_host>)
