/* Values that a proof has to summarise. They are too wide for the naive search, so a script has
 * these topics only if it asks. */
#include "check/generate/topic.h"

/* `count` and `ring` are kept in bounds by their statements, and `debt` only by wrapping. */
static const phrase counters[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var life: 0..24 saturating = $(24|23|11)\nvar count = $(0|7)\nvar ring = 0\nvar debt = 0"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "input on strike(damage: $(0..5|1..6|2..2)) {\n$(life -= damage|life -= damage|life -= "
     "min(damage, life - 1)|if $c { life -= damage }|life -= damage / 2|life -= damage * 2)\n}"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "$(|track mortal = die()\nact die { until life $(== 0|<= 3|== 5); finish won })"},
    {CONDITION, ANYWHERE, 25, "$(life|life|count) $(==|!=|<|<=|>|>=) $(0|0|1|5|12|count)"},
    {CONDITION, ANYWHERE, 4, "$(ring == 0|ring > 4|life % 2 == 0|life * 2 < count|debt < 0)"},
    {NUMBER, ANYWHERE, 2, "$(life / 10|min(count, 2)|sign(life - count))"},
    {INSTANT, ANYWHERE, 22, "life $(-= 1|-= 2|-= $n|+= 1|+= 3|= 24|= count|-= random(0, 4))"},
    {INSTANT, ANYWHERE, 12,
     "count = $(min(count + 1, 12)|max(count - 1, 0)|0|clamp(count + $n - 1, 0, 12)|life / 2)"},
    {INSTANT, ANYWHERE, 4, "$(ring = (ring + 1) % 7|ring = (ring + 3) & 7|debt += 1073741824)"},
    {INSTANT, ANYWHERE, 1, "life -= $(-2147483647|2147483647)"},
    {TIMED, ANYWHERE, 14,
     "while life $(>|>|!=) $(0|0|5) {\nwait 1\nlife -= $(1|1|2|$n|random(0, 2))\n$(|$l)}"},
    {TIMED, ANYWHERE, 6, "while count $(<|!=) 12 {\nwait 1\ncount = min(count + $(1|2|$n), 13)\n}"},
    {TIMED, ANYWHERE, 8, "until life $(== 0|<= 12)$(|| timeout 6| timeout 14)"},
    {TIMED, ANYWHERE, 4, "repeat $(7|count|random(5, 8)) {\nwait 1\n$l}"},
    {0},
};
const topic counters_topic = {.one_in = 0, .phrases = counters};

static const phrase long_waits[] = {
    {TIMED, ANYWHERE, 16, "wait $(5|6|9|random(3, 7)|$n + 5)"},
    {TIMED, ANYWHERE, 8, "race {\nwait $(5|6|7)\n{\nwait $(5|6|7)\n$s}\n}"},
    {TIMED, IN_BOSS, 4, "await ping timeout $(5|8) else flag = not flag"},
    {INSTANT, IN_BOSS | NOT_IN_DEFER, 4, "pause($(2|6|$n + 3))"},
    {0},
};
const topic long_waits_topic = {.one_in = 0, .phrases = long_waits};

static const phrase lines[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var spot: num = $(2|9.5)\nvar beacon: num = $(6|0.5)"},
    {CONDITION, ANYWHERE, 10, "$(abs(spot - beacon) <= 1|spot < beacon|spot == beacon|spot > 4)"},
    {INSTANT, ANYWHERE, 10,
     "$(spot|beacon) = $(clamp(spot + 1.5, 0, 10)|random(0, 10)|clamp(beacon - 0.5, 0, 10)|7.5)"},
    {TIMED, ANYWHERE, 14,
     "while abs(beacon - spot) > $(0.5|1|2) {\nspot += sign(beacon - spot) * "
     "$(0.5|1.5|2.5|min(3.0, "
     "abs(beacon - spot)))\nwait 1\n$(||$l)}"},
    {0},
};
const topic lines_topic = {.one_in = 0, .phrases = lines};

/* No search can try every `cursor`, so only a defect that it finds says anything of these. */
static const phrase planes[] = {
    {TOP_LEVEL, ANYWHERE, 0, "input cursor: vec2\nvar here = vec2(3, 4)\nvar there = vec2(12, 9)"},
    {CONDITION, ANYWHERE, 16,
     "$(within(cursor, here, 5)|not within(here, there, 3)|distance(cursor, there) > 6|cursor.x < "
     "here.x|abs(cursor.y - here.y) < 2|cursor == there)"},
    {INSTANT, ANYWHERE, 10,
     "$(there = vec2(clamp(cursor.x, 0, 20), clamp(cursor.y, 0, 20))|there = vec2(0, 15)|here = "
     "there + vec2(9, 1)|here += polar(direction(cursor - here), 1))"},
    {INSTANT, ANYWHERE, 3, "here = vec2($(-32767|0|20), $(-32767|cursor.y|32767))"},
    {TOP_LEVEL, ANYWHERE, 0, "var heading = 170deg"},
    {TIMED, ANYWHERE, 4,
     "{\nlet goal = $(direction(cursor)|heading + 100deg|-170deg)\nwhile abs(goal - heading) > "
     "20deg {\nheading += $(clamp(goal - heading, -30deg, 30deg)|sign(goal - heading) * "
     "50deg|35deg)\nwait 1\n}\n}"},
    {TIMED, ANYWHERE, 14,
     "while $(not within(here, there, 2)|distance(here, there) > 1) {\nhere += "
     "$(polar(direction(there - here), $(1|3|5))|normalize(there - here) * $(1|1.5|4.5))\nwait "
     "1\n$(||$l)}"},
    {0},
};
const topic planes_topic = {.one_in = 0, .phrases = planes};
