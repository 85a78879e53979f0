pkg_check_modules(viewer_libraries IMPORTED_TARGET GLOBAL sdl2 SDL2_ttf>=2.0.18 epoxy cglm libpng)
find_package(GIF 5)
if(NOT viewer_libraries_FOUND OR NOT GIF_FOUND)
    message(WARNING "Building without `play` and `render`, which need SDL2, SDL2_ttf, libepoxy, "
                    "cglm, libpng and giflib")
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(bosskit_viewer STATIC ${sources})
target_include_directories(bosskit_viewer SYSTEM PUBLIC ${GIF_INCLUDE_DIRS})
target_link_libraries(bosskit_viewer PUBLIC bosskit_deck
                      PkgConfig::viewer_libraries ${GIF_LIBRARIES} m)
