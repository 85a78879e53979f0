/* The posts and spawns of a host that no bot describes. */
#include "check/step/runner.h"

#include "runtime/actors.h"

static bk_status post(bk_runner *runner, uint32_t actor, bk_id message) {
    return bk_post(&runner->fight, bk_handle_of(runner->machine, actor), message,
                   bk_choose_fields(runner, message), runner->model->code->symbols[message].words);
}

/* Counts the calls that the host could make now, and makes the one numbered `chosen`, from 1. */
static uint32_t offer_calls(bk_runner *runner, uint32_t chosen, bk_status *status) {
    const bk_code_facts *code = runner->model->code;
    const bk_host_model *host = runner->model->host;
    const bk_machine *m = runner->machine;
    uint32_t count = 0;
    BK_EACH_ACTOR(m, actor) {
        uint32_t type = bk_type_index_of(m, actor);
        for (uint32_t i = 0; i < host->posts.count; i++) {
            if (!bk_is_kind(bk_owners_of(code, host->posts.items[i]), type)) continue;
            if (bk_realm_at(code, type) != BK_REALM_RULES || ++count != chosen) continue;
            *status = post(runner, actor, host->posts.items[i]);
            return count;
        }
    }
    for (uint32_t i = 0; i < host->spawns.count; i++) {
        if (!bk_can_create(m, host->spawns.items[i]) || ++count != chosen) continue;
        *status = bk_spawn(&runner->fight, code->types[host->spawns.items[i]].symbol, NULL);
        return count;
    }
    return count;
}

bool bk_choose_call(bk_runner *runner, bk_status *status) {
    uint32_t chosen = bk_make_choice(runner, BK_CHOOSE_CALL, 0, offer_calls(runner, 0, status), 0);
    if (chosen) offer_calls(runner, chosen, status);
    return chosen != 0;
}
