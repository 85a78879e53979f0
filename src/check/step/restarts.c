/* Quitting, and starting again from the save. */
#include "check/step/runner.h"

/* Runs the statement after it with `word` as the address of each word of the saved variables. */
#define EACH_SAVED_WORD(model, word)                                                               \
    for (uint32_t save_ = 0; save_ < (model)->host->saves.count; save_++)                          \
        for (uint32_t(word) = first_word(model, save_); (word) < end_word(model, save_); (word)++)

static const bk_symbol *saved_variable(const bk_model *model, uint32_t index) {
    return &model->code->symbols[model->host->saves.items[index]];
}

static uint32_t first_word(const bk_model *model, uint32_t index) {
    return BK_OFFSET_OF(saved_variable(model, index)->value);
}

static uint32_t end_word(const bk_model *model, uint32_t index) {
    return first_word(model, index) + saved_variable(model, index)->words;
}

void bk_note_save(bk_runner *runner) {
    EACH_SAVED_WORD(runner->model, word) runner->save[word] = runner->machine->heap[word];
}

/* A save that differs only in what nothing reads starts the same fight as one that was offered. */
bool bk_save_has_changed(const bk_runner *runner) {
    EACH_SAVED_WORD(runner->model, word) {
        if (runner->save[word] != runner->machine->heap[word] &&
            bk_bit(runner->model->slice->globals, word))
            return true;
    }
    return false;
}

bool bk_choose_restart(bk_runner *runner) {
    const bk_model *model = runner->model;
    if (!bk_save_has_changed(runner) || !bk_make_choice(runner, BK_CHOOSE_RESTART, 0, 1, 0))
        return false;
    if (runner->driver.quit) runner->driver.quit(runner->driver.context);
    bk_note_save(runner);
    bk_load_world(runner, model->host->new_game);
    EACH_SAVED_WORD(model, word) runner->machine->heap[word] = runner->save[word];
    return true;
}

bool bk_has_lost_with_saves(const bk_runner *runner) {
    const bk_model *model = runner->model;
    return model->host->new_game && runner->machine->world->ending == model->code->lost;
}
