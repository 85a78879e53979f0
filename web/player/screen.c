/* Paints on the worker's canvas. */
#include "player.h"

#include "base/path.h"

#include <emscripten.h>

EM_JS(void, use_context, (void),
      { GL.makeContextCurrent(GL.registerContext(Module["context"], {majorVersion : 2})); })

EM_JS(void, size_canvas, (int width, int height), { Module["sizeCanvas"](width, height); })

static bool open_screen(bk_screen *screen) {
    use_context();
    screen->stage = bk_create_stage();
    screen->renderer = screen->stage ? bk_create_renderer("") : NULL;
    return screen->renderer != NULL;
}

static json_t *list_sounds(const bk_draw_list *list, const char *script) {
    json_t *sounds = json_array();
    bk_buffer path = {0};
    for (const bk_sound_binding *sound = list->sounds; sound < list->sounds + list->sound_count;
         sound++) {
        if (json_array_size(sounds) == BK_MOST_SOUNDS) break;
        const int folder = sound->wav[0] == '/' ? 0 : (int)bk_folder_length(script);
        bk_buffer_clear(&path);
        bk_buffer_print(&path, "%.*s%s", folder, script, sound->wav);
        if (path.failed) break;
        bk_tidy_path(path.text);
        bk_json_append(&sounds, json_pack("{so si so sf}", "event", bk_json_message(sound->event),
                                          "cue", sound->cue, "path", bk_json_message(path.text),
                                          "volume", (double)sound->volume));
    }
    bk_buffer_free(&path);
    return sounds;
}

bool bk_paint_screen(bk_screen *screen, bk_deck *deck, bk_problem *problem) {
    if (!screen->renderer && !open_screen(screen))
        return bk_fail(problem, "the renderer does not start in this browser");
    const bk_sources *sources = &bk_deck_shown(deck)->program->sources;
    const char *script = sources->files[sources->main_file].path;
    bk_set_renderer_script(screen->renderer, script);
    const bk_draw_list *list = bk_deck_draw(deck, screen->stage);
    if (!list) return bk_fail(problem, "out of memory");
    memcpy(screen->canvas, list->environment.canvas, sizeof screen->canvas);
    json_decref(screen->sounds);
    screen->sounds = list_sounds(list, script);

    bk_area area =
        bk_fit_canvas(&list->environment, (bk_area){0, 0, screen->room[0], screen->room[1]});
    area.x = area.y = 0;
    size_canvas(area.width, area.height);
    bk_draw_list afforded = *list;
    afforded.item_count = bk_affordable_items(list);
    screen->left_out = list->item_count - afforded.item_count;
    if (!bk_paint(screen->renderer, &afforded, area.width, area.height))
        return bk_fail(problem, "WebGL has no room for a picture of %d x %d", area.width,
                       area.height);
    bk_begin_window(screen->renderer, area.width, area.height, 0);
    bk_window_picture(screen->renderer, area);
    bk_end_window(screen->renderer);
    return true;
}
