/* Making everything that the adversary touched more precise would soon be the exact search. So this
 * asks which few quantities matter, by solving the same game with their forks given to the player.
 */
#include "check/prover/refinement.h"

#include "runtime/fixed.h"

#include <float.h>

/* Above this, a refinement is made one quantity at a time. */
static const double cheap = 3;

static bool is_stored(const bk_quantity *quantity) {
    return quantity->kind == BK_QUANTITY_VARIABLE || quantity->kind == BK_QUANTITY_TEMPORARY ||
           quantity->kind == BK_QUANTITY_WAIT || quantity->kind == BK_QUANTITY_PAUSE;
}

/* Regions may let a counter slip past the test that really holds it, and run off. The constants
 * that it has met are then the better guess. */
static int64_t likely_span(const bk_quantity *quantity) {
    bk_bounds64 seen = quantity->seen, plain = quantity->plain;
    bool ran_off = seen.low <= -BK_LONGEST_TIMED_WAIT || seen.high >= BK_LONGEST_TIMED_WAIT;
    return ran_off && plain.low < plain.high ? plain.high - plain.low : seen.high - seen.low;
}

static double likely_values(const bk_quantity *quantity) {
    double span = (double)likely_span(quantity);
    return quantity->is_fractional ? span / BK_ONE * 4 : span;
}

/* Credit is a step between regions and exact values, where it costs much less than those. */
static bool takes_credit_next(const bk_quantity *quantity) {
    uint32_t credits = quantity->precision == BK_IN_REGIONS ? bk_count_credits(quantity) : 0;
    return credits && !bk_keeps_credit(quantity) && credits * 4 < likely_values(quantity);
}

/* So are cuts at its thresholds, which tell "one more hit" from "two more" and "plenty". */
static bool takes_cuts_next(const bk_quantity *quantity) {
    enum { MOST_ROUNDS = 3, MANY_VALUES = 256 };
    return quantity->precision == BK_IN_REGIONS && quantity->kind == BK_QUANTITY_VARIABLE &&
           !quantity->is_fractional && quantity->threshold_count &&
           quantity->times_cut < MOST_ROUNDS && likely_values(quantity) > MANY_VALUES &&
           !takes_credit_next(quantity);
}

double bk_expected_growth(const bk_quantity *quantity) {
    bool is_guess = quantity->is_fractional ||
                    quantity->seen.high - quantity->seen.low != likely_span(quantity);
    bool turns_exact = quantity->precision == BK_IN_REGIONS && !takes_credit_next(quantity) &&
                       !takes_cuts_next(quantity);
    return turns_exact && !is_guess ? quantity->spread : 0;
}

double bk_cost_of_refining(const bk_quantity *quantity) {
    if (quantity->kind == BK_QUANTITY_OUTSIDE) return 0;
    if (quantity->kind == BK_QUANTITY_PREMISE && quantity->precision == BK_FORGOTTEN) return cheap;
    if (quantity->kind == BK_QUANTITY_LUCK && quantity->precision == BK_FORGOTTEN) return cheap;
    if (!is_stored(quantity)) return quantity->precision == BK_FORGOTTEN ? 1 : 0;
    if (quantity->precision != BK_IN_REGIONS) return quantity->precision == BK_FORGOTTEN ? 2 : 0;
    if (takes_cuts_next(quantity)) return cheap + 1 + BK_MOST_CUTS;
    return cheap + 1 +
           (takes_credit_next(quantity) ? bk_count_credits(quantity) : likely_values(quantity));
}

void bk_refine(bk_quantities *quantities, bk_quantity *quantity) {
    if (takes_cuts_next(quantity)) {
        bk_cut_at_thresholds(quantities, quantity);
        return;
    }
    bk_set_credit(quantities, quantity, takes_credit_next(quantity));
    if (bk_keeps_credit(quantity)) return;
    /* So few values would soon each have a region, at a greater cost than being exact. */
    enum { FEW_VALUES = 16 };
    bool has_few =
        is_stored(quantity) && quantity->declared.high - quantity->declared.low < FEW_VALUES;
    bk_precision next = quantity->precision == BK_FORGOTTEN && !has_few ? BK_IN_REGIONS : BK_EXACT;
    bk_set_precision(quantities, quantity, quantity->is_extra ? quantity->if_needed : next);
    quantity->is_extra = false;
}

static void add_blamed(bk_region *region, bk_numbers *numbers, bk_blame blame) {
    BK_EACH_BLAMED(blame, number) bk_include_number(region, numbers, (uint32_t)number);
}

void bk_add_suspects(bk_region *region, bk_diagnosis *diagnosis, bk_blame blame) {
    add_blamed(region, &diagnosis->suspects, blame);
}

static void add_path(bk_region *region, const bk_summary_graph *graph, uint32_t world,
                     bk_numbers *numbers) {
    for (; world != BK_NO_WORLD; world = graph->worlds.items[world].parent)
        add_blamed(region, numbers, graph->worlds.items[world].blame);
}

bk_diagnosis bk_diagnose_move(bk_region *region, const bk_summary_graph *graph, uint32_t world,
                              bk_blame blame) {
    bk_diagnosis diagnosis = {0};
    add_blamed(region, &diagnosis.suspects, blame);
    diagnosis.chief_suspects = diagnosis.suspects.count != 0;
    add_path(region, graph, world, &diagnosis.suspects);
    return diagnosis;
}

/* The order in which quantities are taken back from the player: the least welcome answer first. */
static double burden_of(const bk_quantity *quantity) {
    double cost = bk_cost_of_refining(quantity);
    if (cost == 0) return DBL_MAX;
    if (quantity->costs_too_much) return cost * 1e12;
    return quantity->kind == BK_QUANTITY_PREMISE ? 1e11 : cost;
}

static uint32_t take_heaviest(const bk_quantities *quantities, bk_numbers *numbers) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < numbers->count; i++)
        if (burden_of(&quantities->all.items[numbers->items[i]]) >
            burden_of(&quantities->all.items[numbers->items[best]]))
            best = i;
    uint32_t number = numbers->items[best];
    numbers->items[best] = numbers->items[--numbers->count];
    return number;
}

/* Most to blame is an answer of the adversary's that leads out of the winning nodes. */
static void add_suspects(bk_region *region, const bk_contest *contest, bk_contest_result result,
                         bk_diagnosis *diagnosis) {
    bool *slopes = bk_take_copy(region, result.lost, contest->game.count, sizeof *slopes);
    uint32_t first = BK_NO_WORLD;
    bk_spread_back(region, &contest->game, slopes, result.won);
    for (uint32_t node = 0; node < contest->game.count; node++) {
        if (result.lost[node] && contest->worlds[node] < first) first = contest->worlds[node];
        BK_EACH_EDGE(&contest->game, node, edge) {
            if (result.won[node] && !bk_ends_play(edge->to) && slopes[edge->to])
                bk_add_suspects(region, diagnosis, contest->blames[node]);
        }
    }
    diagnosis->chief_suspects = diagnosis->suspects.count;
    add_path(region, contest->graph, first, &diagnosis->suspects);
    for (uint32_t node = 0; node < contest->game.count; node++)
        if (result.lost[node]) bk_add_suspects(region, diagnosis, contest->blames[node]);
}

bk_diagnosis bk_diagnose_contest(bk_region *region, const bk_contest *contest,
                                 bk_contest_result result) {
    const bk_quantities *quantities = contest->graph->summarizer->quantities;
    bk_diagnosis diagnosis = {.is_of_saves = contest->is_of_saves};
    bk_region *scratch = bk_subregion(region);
    bool *helpers = bk_take(region, quantities->all.count, sizeof *helpers);
    bk_numbers untried = {0};
    for (uint32_t node = 0; node < contest->game.count; node++) {
        BK_EACH_BLAMED(result.won[node] ? 0 : contest->blames[node], number) {
            if (!helpers[number]) BK_APPEND(region, untried) = (uint32_t)number;
            helpers[number] = true;
        }
    }
    bk_contest_result helped = bk_play_contest(scratch, contest, helpers);
    add_suspects(region, contest, helped.lost ? helped : result, &diagnosis);
    while (!helped.lost && untried.count) {
        uint32_t number = take_heaviest(quantities, &untried);
        bk_region_rewind(scratch);
        helpers[number] = false;
        bool is_last_hope = !untried.count && !diagnosis.obstacles.count;
        helpers[number] = is_last_hope || bk_play_contest(scratch, contest, helpers).lost;
        if (helpers[number]) BK_APPEND(region, diagnosis.obstacles) = number;
    }
    bk_region_close(scratch);
    return diagnosis;
}

/* A distance needs both axes of a position, and one that is exact makes up for no other. */
static uint32_t roughest_axis(const bk_quantities *quantities, uint32_t number) {
    const bk_quantity *axis = &quantities->all.items[number];
    if (axis->kind != BK_QUANTITY_VARIABLE || !axis->is_fractional) return number;
    for (uint32_t i = 0; i < quantities->all.count; i++) {
        const bk_quantity *other = &quantities->all.items[i];
        if (other->kind == axis->kind && other->owner == axis->owner && other->is_fractional &&
            other->precision == BK_FORGOTTEN && !other->costs_too_much &&
            other->seen.low < other->seen.high)
            return i;
    }
    return number;
}

/* Takes all the cheap refinements, or else the cheapest of the others. */
static bool choose_among(bk_region *region, const bk_quantities *quantities,
                         const bk_numbers *numbers, bool only_stored, bk_numbers *chosen) {
    uint32_t best = UINT32_MAX;
    double least = DBL_MAX;
    bool any_cheap = false;
    for (uint32_t i = 0; i < numbers->count; i++) {
        const bk_quantity *quantity = &quantities->all.items[numbers->items[i]];
        double cost = bk_cost_of_refining(quantity), weighted = cost * (i + 1) * (i + 1);
        if (cost == 0 || quantity->costs_too_much || (only_stored && !is_stored(quantity)))
            continue;
        if (cost <= cheap) bk_include_number(region, chosen, numbers->items[i]);
        any_cheap |= cost <= cheap;
        if (weighted >= least) continue;
        least = weighted;
        best = numbers->items[i];
    }
    if (!any_cheap && best != UINT32_MAX)
        bk_include_number(region, chosen, roughest_axis(quantities, best));
    return best != UINT32_MAX;
}

void bk_choose_refinement(bk_region *region, const bk_quantities *quantities,
                          const bk_diagnosis *diagnosis, bk_numbers *chosen) {
    if (choose_among(region, quantities, &diagnosis->obstacles, false, chosen)) return;
    /* No precision elsewhere will make bullets predictable, or a costly value cheap. */
    for (uint32_t i = 0; i < diagnosis->obstacles.count; i++) {
        const bk_quantity *quantity = &quantities->all.items[diagnosis->obstacles.items[i]];
        if (quantity->kind == BK_QUANTITY_OUTSIDE || quantity->costs_too_much) return;
    }
    /* Witnesses give the player more ways out, but take away no world that can be reached. */
    bk_numbers chief = {diagnosis->suspects.items, diagnosis->chief_suspects, 0};
    if (!choose_among(region, quantities, &chief, true, chosen))
        choose_among(region, quantities, &diagnosis->suspects, true, chosen);
}
