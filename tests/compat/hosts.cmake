# Release 0.2 as a game in C sees it. The other results files of 0.2/hosts need more than this build:
# tests/package, tests/web, tests/engines and tests/editors run them.
set(hosts 0.2/hosts)
add_executable(compat_0_2_calls ${hosts}/calls.c ${hosts}/declarations.c)
target_link_libraries(compat_0_2_calls PRIVATE bosskit::tools m)
add_executable(compat_0_2_binding ${hosts}/binding.c)
target_link_libraries(compat_0_2_binding PRIVATE bosskit::binding)

foreach(form plain native)
    add_executable(compat_0_2_typed_${form} ${hosts}/typed.c)
    target_link_libraries(compat_0_2_typed_${form} PRIVATE bosskit::bosskit)
endforeach()
bosskit_add_script(compat_0_2_typed_plain ${hosts}/crab.boss)
bosskit_add_script(compat_0_2_typed_native ${hosts}/crab.boss STRIP NATIVE SMALL)

bk_add_command_test(compat_0_2_hosts tests/compat/run ${hosts}/calls.txt ${programs})

# Compiled here as well, so that it is linted.
add_library(compat_0_2_lacks OBJECT ${hosts}/lacks.c)
target_link_libraries(compat_0_2_lacks PRIVATE bosskit::bosskit)
bosskit_add_script(compat_0_2_lacks ${hosts}/floor.boss)
