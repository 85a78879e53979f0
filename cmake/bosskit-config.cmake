# find_package(bosskit) gives:
#   bosskit::bosskit, bosskit::bosskit_shared   the runtime
#   bosskit::tools, bosskit::tools_shared       the runtime with bosskit/tools.h and bosskit/stage.h
#   bosskit::binding, bosskit::binding_shared   bosskit/binding.h, for other languages and engines
#   bosskit::command                            the `bosskit` program
#   bosskit_add_script(TARGET SCRIPT [NAME name] [STRIP] [NATIVE] [SMALL])
include(${CMAKE_CURRENT_LIST_DIR}/bosskit-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/bosskit-scripts.cmake)
