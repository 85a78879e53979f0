# Adds the player to the module `tools`, so that a page downloads one compiler, and puts the player's
# worker and font in that module's folder.
set(viewer ${PROJECT_SOURCE_DIR}/src/viewer)
file(GLOB painting CONFIGURE_DEPENDS ${viewer}/renderer.c ${viewer}/gl/*.c)
list(REMOVE_ITEM painting ${viewer}/gl/fonts.c)

add_library(bosskit_player OBJECT fonts.c inspection.c overdraw.c reports.c requests.c screen.c
            ${painting})
target_link_libraries(bosskit_player PUBLIC bosskit_deck PkgConfig::jansson PNG::PNG)
# The worker makes the memory itself, so as to limit it.
target_link_options(bosskit_player INTERFACE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
                    -sIMPORTED_MEMORY)

set(folder ${PROJECT_BINARY_DIR}/tools)
configure_file(worker.mjs ${folder}/player-worker.mjs COPYONLY)

# The viewer's font, cut down to Latin letters and common signs. The system's fonts give the rest.
add_custom_command(
    OUTPUT ${folder}/player.ttf
    COMMAND hb-subset /usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf -o ${folder}/player.ttf
            --unicodes=20-17f,2010-2027,2190-2195,25a0-25cf,2605-2606,2660-2667,fffd
            --no-hinting --layout-features=
    VERBATIM)
add_custom_target(player_font DEPENDS ${folder}/player.ttf)
add_dependencies(bosskit_player player_font)
