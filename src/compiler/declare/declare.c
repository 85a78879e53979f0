/* The first pass: names every declaration, and reads the settings. */
#include "compiler/declare/constants.h"

#include <string.h>

static void declare_top_level(bk_compiler *c, const bk_node *node) {
    if (node->flags & BK_FLAG_EXTENSION) return;
    switch (node->kind) {
    case BK_NODE_CONST:
    case BK_NODE_VARIABLE: bk_declare(c, BK_NAMES_VALUE, NULL, node); break;
    case BK_NODE_STRUCT:
    case BK_NODE_ENUM: bk_declare(c, BK_NAMES_TYPE, NULL, node); break;
    case BK_NODE_FUNCTION: bk_declare(c, BK_NAMES_CODE, NULL, node); break;
    case BK_NODE_STREAM: bk_declare(c, BK_NAMES_STREAM, NULL, node); break;
    case BK_NODE_EVENT:
        bk_declare(c, node->flags & BK_FLAG_EXTERN ? BK_NAMES_CODE : BK_NAMES_EVENT, NULL, node);
        break;
    default: break;
    }
}

/* Settings and properties are worked out before the variables are defined, and may mention it. */
static void declare_pos(bk_compiler *c) {
    c->pos = BK_NEW(c, bk_entity);
    c->pos->name = bk_intern_name(c, "pos");
    c->pos->resolved = true;
    c->pos->type = &bk_type_vec2;
    c->pos->operand = BK_SELF(BK_ACTOR_POS);
}

static void read_count(bk_compiler *c, const bk_node *node, int32_t high, uint32_t *setting) {
    const int32_t *value = bk_evaluate_constant(c, NULL, node->a, bk_range_type(c, 1, high, false));
    if (value) *setting = (uint32_t)*value;
}

static void read_setting(bk_compiler *c, const bk_node *node) {
    bk_image *header = &c->header;
    if (!strcmp(node->name, "rate")) {
        read_count(c, node, 1000, &header->rate);
    } else if (!strcmp(node->name, "budget")) {
        read_count(c, node, INT32_MAX, &header->budget);
    } else if (!strcmp(node->name, "events")) {
        read_count(c, node, BK_MAX_TYPE_WORDS, &header->event_words);
    } else if (!strcmp(node->name, "margin")) {
        const int32_t *value = bk_evaluate_constant(c, NULL, node->a, &bk_type_num);
        if (value) header->margin = *value;
    } else if (!strcmp(node->name, "field")) {
        const int32_t *value = bk_evaluate_constant(c, NULL, node->a, &bk_type_vec2);
        if (!value) return;
        if (value[0] <= 0 || value[1] <= 0)
            bk_error(c->sources, BK_E_OUT_OF_RANGE, node->at, NULL,
                     "the field needs a width and a height above 0");
        header->field_width = value[0];
        header->field_height = value[1];
    } else {
        bk_error(c->sources, BK_E_UNKNOWN_NAME, node->at,
                 "the settings are field, margin, rate, budget and events",
                 "there is no setting named `%s`", node->name);
    }
}

static void read_settings(bk_compiler *c) {
    c->header.field_width = BK_NUM(480);
    c->header.field_height = BK_NUM(640);
    c->header.margin = BK_NUM(64);
    c->header.rate = 60;
    c->header.budget = 1000000;
    c->header.event_words = 256;
    /* The library's first, then those of the script's other files, then the main script's. */
    for (int rank = 0; rank < 3; rank++) {
        for (uint32_t i = 0; i < c->declarations.count; i++) {
            const bk_node *node = c->declarations.items[i];
            if (node->kind != BK_NODE_SETTINGS) continue;
            if (rank != (node->at.file == c->sources->main_file ? 2 : !bk_is_standard(c, node)))
                continue;
            for (uint32_t k = 0; k < node->list.count; k++) read_setting(c, node->list.items[k]);
        }
    }
}

void bk_declare_script(bk_compiler *c) {
    declare_pos(c);
    for (uint32_t i = 0; i < c->declarations.count; i++)
        declare_top_level(c, c->declarations.items[i]);
    bk_declare_kinds(c);
    read_settings(c);
}

void bk_give_up(bk_compiler *c, bk_position at, const char *hint, const char *message) {
    bk_error(c->sources, BK_E_TOO_LARGE, at, hint, "%s", message);
    longjmp(c->too_large, 1);
}
