/* A BulletML file as a tree of elements. */
#ifndef BK_BULLETML_DOCUMENT_H
#define BK_BULLETML_DOCUMENT_H

#include "bulletml/formula.h"

typedef enum bk_tag {
    BK_TAG_ACTION,
    BK_TAG_FIRE,
    BK_TAG_BULLET,
    BK_TAG_ACTION_REF, /* in the order of what they refer to */
    BK_TAG_FIRE_REF,
    BK_TAG_BULLET_REF,
    BK_TAG_BULLETML,
    BK_TAG_REPEAT,
    BK_TAG_CHANGE_DIRECTION,
    BK_TAG_CHANGE_SPEED,
    BK_TAG_ACCEL,
    BK_TAG_VANISH,
    BK_TAG_WAIT, /* from here on, they hold a formula */
    BK_TAG_DIRECTION,
    BK_TAG_SPEED,
    BK_TAG_HORIZONTAL,
    BK_TAG_VERTICAL,
    BK_TAG_TERM,
    BK_TAG_TIMES,
    BK_TAG_PARAM,
    BK_TAG_COUNT
} bk_tag;

/* The `type` attribute. */
typedef enum bk_basis {
    BK_BASIS_AIM, /* or none */
    BK_BASIS_ABSOLUTE,
    BK_BASIS_RELATIVE,
    BK_BASIS_SEQUENCE,
    BK_BASIS_COUNT
} bk_basis;

typedef struct bk_xml_element {
    bk_tag tag;
    bk_basis basis;
    const char *label; /* interned, or NULL */
    bk_formula *formula;
    bk_position at;
    uint32_t cut_line; /* of stray text, after which its children are ignored; or 0 */
    struct bk_xml_element *parent, *first, *last, *next;
    struct bk_xml_element *target; /* of a reference; NULL if it dangles */
    struct bk_routine *routines;   /* those made from it */
} bk_xml_element;

typedef struct bk_document {
    bk_xml_element *root;
    bk_xml_element **tops;
    uint32_t top_count;
    bool horizontal;
} bk_document;

/** If the file is in a legacy encoding, replaces its text with a proper decoding of `bytes`. */
void bk_recode_xml(bk_sources *sources, uint32_t file, const char *bytes, size_t length);

/** Parses a file's text and resolves its references. Returns false after reporting errors. */
bool bk_read_xml(bk_sources *sources, uint32_t file, bk_document *document);

const char *bk_tag_name(bk_tag tag);

/** The first child with a tag, or NULL. */
bk_xml_element *bk_child(const bk_xml_element *parent, bk_tag tag);

/** Whether it is an action whose label starts with "top". */
bool bk_is_top(const bk_xml_element *element);

#endif
