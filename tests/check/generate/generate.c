/* Grows a script from the phrases of its topics. */
#include "check/generate/generate.h"

#include "check/generate/topic.h"
#include "check/guided/random_player.h"

#include <assert.h>
#include <string.h>

enum { ACTS = 3, DEEPEST_BLOCK = 3, DEEPEST_EXPRESSION = 2 };

static const struct {
    const char *name;
    const topic *topic;
} topics[] = {
#define LIST_TOPIC(name) {#name, &name##_topic},
    TOPICS(LIST_TOPIC)
#undef LIST_TOPIC
};

enum { TOPIC_COUNT = sizeof topics / sizeof *topics };
_Static_assert(TOPIC_COUNT <= 64, "a topic_set has a bit for each");

typedef struct writer {
    bk_buffer *text;
    uint64_t *random;
    topic_set topics;
    bool marked;
    /* Where the code in hand stands. */
    uint32_t places, act, blocks, expressions;
    bool waits;
} writer;

const char *topic_name(uint32_t bit) {
    return bit < TOPIC_COUNT ? topics[bit].name : NULL;
}

bool topic_is_usual(uint32_t bit) {
    return topics[bit].topic->one_in != 0;
}

topic_set topic_named(const char *name) {
    for (uint32_t i = 0; name && i < TOPIC_COUNT; i++)
        if (strcmp(topics[i].name, name) == 0) return (topic_set)1 << i;
    return 0;
}

static uint32_t below(writer w, uint32_t limit) {
    return bk_next_random(w.random) % limit;
}

static void grow_part(writer w, const char *text, const char *end);

static void grow(writer w, const char *text) {
    grow_part(w, text, text + strlen(text));
}

static bool has_any(const char *text, const char *letters) {
    for (; (text = strchr(text, '$')); text++)
        if (strchr(letters, text[1])) return true;
    return false;
}

static uint32_t weight_here(writer w, const phrase *each, role wanted) {
    if (each->role != wanted || each->places & ~w.places) return 0;
    if (w.blocks >= DEEPEST_BLOCK && has_any(each->text, "sldm")) return 0;
    if (w.expressions > DEEPEST_EXPRESSION && has_any(each->text, "nc")) return 0;
    return each->weight;
}

static void grow_one(writer w, role wanted) {
    const phrase *picked = NULL;
    uint32_t total = 0;
    w.expressions += wanted == NUMBER || wanted == CONDITION;
    for (uint32_t i = 0; i < TOPIC_COUNT; i++) {
        for (const phrase *each = topics[i].topic->phrases; w.topics >> i & 1 && each->text;
             each++) {
            uint32_t weight = weight_here(w, each, wanted);
            total += weight;
            if (weight && below(w, total) < weight) picked = each;
        }
    }
    assert(picked);
    grow(w, picked->text);
}

static void grow_all(writer w, role wanted) {
    for (uint32_t i = 0; i < TOPIC_COUNT; i++) {
        for (const phrase *each = topics[i].topic->phrases; w.topics >> i & 1 && each->text;
             each++) {
            if (each->role != wanted) continue;
            grow(w, each->text);
            grow(w, "\n");
        }
    }
}

static void open_must_end(writer w) {
    uint32_t line = 1;
    for (const char *at = bk_buffer_text(w.text); (at = strchr(at, '\n')); at++) line++;
    grow(w, "must_end { ");
    if (w.marked) bk_buffer_print(w.text, "emit entered(%u); defer emit gone(%u)", line, line);
    grow(w, "\n");
}

static void grow_statements(writer w, char where) {
    w.blocks++;
    w.expressions = 0;
    if (where == 'l') w.places |= IN_LOOP;
    if (where == 'd') w.places &= ~(uint32_t)(IN_LOOP | NOT_IN_DEFER);
    if (where == 'd') w.waits = false;
    for (uint32_t count = 1 + below(w, w.blocks < 2 ? 4 : 2); count; count--) {
        grow_one(w, w.waits && below(w, 12) < 5 ? TIMED : INSTANT);
        grow(w, "\n");
    }
}

/* `text` is just after "$(". Returns where its ")" is. */
static const char *grow_alternative(writer w, const char *text) {
    const char *start = text, *picked = NULL, *picked_end = NULL;
    for (uint32_t depth = 1, count = 0;; text++) {
        depth += (uint32_t)(*text == '(') - (uint32_t)(*text == ')');
        if (depth > 1 || (depth == 1 && *text != '|')) continue;
        if (below(w, ++count) == 0) {
            picked = start;
            picked_end = text;
        }
        start = text + 1;
        if (!depth) break;
    }
    grow_part(w, picked, picked_end);
    return text;
}

static void grow_part(writer w, const char *text, const char *end) {
    for (; text < end; text++) {
        if (*text != '$') {
            bk_buffer_add_bytes(w.text, text, 1);
            continue;
        }
        switch (*++text) {
        case 'v': grow_one(w, VARIABLE); break;
        case 'n': grow_one(w, NUMBER); break;
        case 'c': grow_one(w, CONDITION); break;
        case 'a': bk_buffer_print(w.text, "act%u()", w.act + 1 + below(w, ACTS - 1 - w.act)); break;
        case 'b': open_must_end(w); break;
        case 'm': grow(w, "$b$s}"); break;
        case '(': text = grow_alternative(w, text + 1); break;
        default: grow_statements(w, *text); break;
        }
    }
}

static void grow_act(writer w, const char *name, uint32_t index, const char *tail) {
    w.act = index;
    w.waits = true;
    w.places = (w.places & ~(uint32_t)NOT_IN_ACT) | IN_ACT;
    if (w.places & IN_BOSS && index < ACTS - 1) w.places |= CAN_CALL;
    bk_buffer_print(w.text, "act %s {\nvar v: 0..2 saturating = 0\n", name);
    grow(w, "$s");
    grow(w, tail);
    grow(w, "}\n");
}

static void grow_boss(writer w) {
    w.places |= IN_BOSS;
    grow(w, "actor Boss {\n");
    grow_all(w, BOSS_MEMBER);
    grow_act(w, "act2", 2, "");
    grow_act(w, "act1", 1, "");
    grow_act(w, "main", 0, below(w, 6) ? "wait 3\nuntil $c timeout 9\n$sfinish won\n" : "");
    grow(w, "}\n");
}

static void grow_imp(writer w) {
    w.places |= IN_IMP;
    grow(w, "actor Imp {\n");
    grow_all(w, IMP_MEMBER);
    grow_act(w, "main", 0, "");
    grow(w, "}\n");
}

static topic_set pick_topics(writer w, topic_set picked) {
    for (uint32_t i = 0; i < TOPIC_COUNT; i++) {
        const topic *each = topics[i].topic;
        bool clashes = picked & topic_named(each->rules_out);
        if (each->one_in && below(w, each->one_in) == 0 && !clashes) picked |= (topic_set)1 << i;
    }
    for (uint32_t i = TOPIC_COUNT; i--;) {
        if (!(picked >> i & 1)) continue;
        picked |= topic_named(topics[i].topic->needs);
        picked &= ~topic_named(topics[i].topic->rules_out);
    }
    return picked;
}

topic_set generate_script_on(bk_buffer *text, uint32_t seed, bool marked, topic_set wanted) {
    uint64_t random = (uint64_t)seed << 32;
    writer w = {.text = text, .random = &random, .marked = marked};
    w.places = NOT_IN_ACT | NOT_IN_DEFER;
    w.topics = pick_topics(w, wanted);
    grow_all(w, TOP_LEVEL);
    grow_boss(w);
    if (w.topics & topic_named("handles")) grow_imp(w);
    return w.topics;
}

topic_set generate_script(bk_buffer *text, uint32_t seed, bool marked) {
    return generate_script_on(text, seed, marked, 0);
}
