#include "check/guided/random_player.h"

#include "runtime/fixed.h"

/* After this many choices in a move, biases give way, or a reroll would never end. */
enum { MOST_BIASED_CHOICES = 48, LONGEST_HOLD_BITS = 10 };

uint32_t bk_next_random(uint64_t *state) {
    *state += 0x9E3779B97F4A7C15U;
    return (uint32_t)(bk_hash_word(bk_hash_word(*state, 0), (uint32_t)(*state >> 32)) >> 32);
}

static uint32_t trait(const bk_random_player *player, uint32_t site, uint32_t salt) {
    uint64_t state = bk_hash_word(bk_hash_word(player->style, site), salt);
    return bk_next_random(&state);
}

static uint32_t scale(uint32_t bits, uint32_t last) {
    return (uint32_t)(bits * ((uint64_t)last + 1) >> 32);
}

static uint32_t any(bk_random_player *player, const bk_choice *choice) {
    return scale(bk_next_random(&player->state), choice->last);
}

static uint32_t held(const bk_random_player *player, const bk_choice *choice) {
    uint32_t frame = (uint32_t)player->runner->machine->world->now;
    uint32_t spell = frame >> trait(player, choice->site, 1) % LONGEST_HOLD_BITS;
    return scale(trait(player, choice->site, spell + 3), choice->last);
}

static uint32_t by_bias(bk_random_player *player, const bk_choice *choice, uint32_t usual) {
    switch (trait(player, choice->site, 0) % 12) {
    case 0: return 0;
    case 1: return choice->last;
    case 2: return scale(trait(player, choice->site, 2), choice->last);
    case 3: return bk_next_random(&player->state) % 32 ? 0 : any(player, choice);
    case 4: return any(player, choice);
    case 5:
    case 6:
    case 7: return held(player, choice);
    default: return usual;
    }
}

/* Each call has a rate of its own, from every frame to never. */
static uint32_t choose_call(bk_random_player *player, const bk_choice *choice) {
    enum { RAREST = 8, NEVER = 11 };
    uint32_t call = 1 + bk_next_random(&player->state) % choice->last;
    uint32_t rarity = trait(player, call, UINT32_MAX) % NEVER;
    return rarity <= RAREST && bk_next_random(&player->state) % (1U << rarity) == 0 ? call : 0;
}

/* No call is put off for ever: the oldest is ended once the player's patience has run out. */
static uint32_t choose_end_of_call(bk_random_player *player, const bk_choice *choice) {
    enum { QUIET_PATIENCE = 30, PATIENCE_BITS = 12 };
    bk_open_call oldest = bk_oldest_open_call(player->runner);
    uint32_t patience =
        player->quiet ? QUIET_PATIENCE : 1U << trait(player, oldest.done, 1) % PATIENCE_BITS;
    if ((uint32_t)(player->runner->machine->world->now - oldest.since) >= patience) return 1;
    return player->quiet || bk_next_random(&player->state) % patience ? 0 : any(player, choice);
}

/* As with a restart, only a walk may make one, and not a play that looks for a way out. */
static uint32_t choose_fault(bk_random_player *player, const bk_choice *choice) {
    enum { RARITY_BITS = 14 };
    uint32_t rarity = 1U << trait(player, BK_CHOOSE_FAULT, 1) % RARITY_BITS;
    if (!player->restarts || player->quiet || bk_next_random(&player->state) % rarity) return 0;
    return 1 + bk_next_random(&player->state) % choice->last;
}

static uint32_t choose_guide(bk_random_player *player, const bk_choice *choice) {
    if (choice->site == BK_GUIDE_OUT) return player->runner->machine->world->now >= player->dismiss;
    if (choice->site == BK_GUIDE_FIRST) return player->quiet ? 0 : any(player, choice);
    if (!player->wants_guide) return 0;
    player->wants_guide = false;
    return 1 + bk_next_random(&player->state) % choice->last;
}

static uint32_t choose(void *context, bk_choice_kind kind, bk_choice *choice, uint32_t natural) {
    bk_random_player *player = context;
    const bk_runner *runner = player->runner;
    if (kind == BK_CHOOSE_GUIDE) return choose_guide(player, choice);
    player->choices++;
    if (kind == BK_CHOOSE_DRAW) {
        const bk_code_facts *code = runner->model->code;
        bool of_host = code->symbols[code->at[choice->site].c].value == BK_STREAM_BOT;
        if (runner->chosen > MOST_BIASED_CHOICES || (of_host ? runner->phase.guided : player->fair))
            return natural;
        return player->quiet ? 0 : by_bias(player, choice, natural);
    }
    if (kind == BK_CHOOSE_END_CALL) return choose_end_of_call(player, choice);
    if (kind == BK_CHOOSE_FAULT) return choose_fault(player, choice);
    if (kind == BK_CHOOSE_RESTART)
        return player->restarts && bk_next_random(&player->state) % 4 == 0;
    if (player->quiet) return 0;
    if (kind == BK_CHOOSE_CALL) return choose_call(player, choice);
    return by_bias(player, choice, any(player, choice));
}

void bk_play_in_style(bk_random_player *player, bk_runner *runner, uint64_t style, uint64_t seed) {
    const bk_machine *m = runner->machine;
    *player =
        (bk_random_player){.runner = runner, .style = style, .state = seed, .dismiss = BK_NEVER};
    player->fair = trait(player, UINT32_MAX, 0) % 3 != 0;
    if (bk_next_random(&player->state) % 2)
        player->dismiss =
            m->world->now + (int32_t)(1U << bk_next_random(&player->state) % LONGEST_HOLD_BITS) - 1;
    for (uint32_t i = 0; i < m->image->streams * BK_STREAM_WORDS; i++)
        m->streams[i] = bk_next_random(&player->state);
    bk_drive(runner, (bk_driver){.context = player, .choose = choose});
}

void bk_play_randomly(bk_random_player *player, bk_runner *runner, uint64_t seed) {
    bk_play_in_style(player, runner, seed, seed);
}

void bk_play_quietly(bk_random_player *player, bk_runner *runner, uint64_t seed) {
    bk_play_randomly(player, runner, seed);
    player->quiet = player->fair = true;
    player->dismiss = 0;
}
