/* Reads XML with expat, which is given no way to open another file. */
#include "bulletml/document.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_ELEMENT = 100, MOST_ELEMENTS = 200000, LONGEST_FORMULA = 4000 };

static const char *const tag_names[BK_TAG_COUNT] = {
    "action",     "fire",     "bullet", "actionRef",       "fireRef",
    "bulletRef",  "bulletml", "repeat", "changeDirection", "changeSpeed",
    "accel",      "vanish",   "wait",   "direction",       "speed",
    "horizontal", "vertical", "term",   "times",           "param"};

static const char *const basis_names[BK_BASIS_COUNT] = {"aim", "absolute", "relative", "sequence"};

typedef struct xml_reader {
    bk_sources *sources;
    bk_document *document;
    XML_Parser parser;
    uint32_t file;
    bk_xml_element *open;
    uint32_t depth, ignored_depth, element_count;
    bk_xml_element **labelled, **references;
    uint32_t labelled_count, reference_count;
    char text[LONGEST_FORMULA + 1]; /* the open element's formula so far */
    size_t text_length;
    bk_position text_at;
    bool text_ended, stopped, failed;
} xml_reader;

const char *bk_tag_name(bk_tag tag) {
    return tag_names[tag];
}

bk_xml_element *bk_child(const bk_xml_element *parent, bk_tag tag) {
    bk_xml_element *child = parent->first;
    while (child && child->tag != tag) child = child->next;
    return child;
}

bool bk_is_top(const bk_xml_element *element) {
    return element->tag == BK_TAG_ACTION && element->label &&
           strncmp(element->label, "top", 3) == 0;
}

static bk_position here(const xml_reader *reader) {
    return (bk_position){reader->file, (uint32_t)XML_GetCurrentLineNumber(reader->parser),
                         (uint32_t)XML_GetCurrentColumnNumber(reader->parser) + 1};
}

static void stop(xml_reader *reader) {
    reader->stopped = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void complain(xml_reader *reader, const char *hint, const char *message) {
    bk_error(reader->sources, BK_E_BAD_BULLETML, here(reader), hint, "%s", message);
    reader->failed = true;
}

static void give_up(xml_reader *reader, const char *hint, const char *message) {
    if (reader->stopped) return;
    complain(reader, hint, message);
    stop(reader);
}

/* The position of a name among `count`, or `count` after reporting that it is unknown. */
static uint32_t look_up(xml_reader *reader, const char *name, const char *const *names,
                        uint32_t count, const char *noun) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) return i;
    }
    bk_suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < count; i++) bk_suggest(&suggestion, names[i]);
    complain(reader, bk_suggestion_hint(reader->sources, &suggestion),
             bk_format(reader->sources, "BulletML has no %s `%.60s`", noun, name));
    return count;
}

static void read_attributes(xml_reader *reader, bk_xml_element *element, const char **attributes) {
    for (; *attributes; attributes += 2) {
        const char *value = attributes[1];
        if (strcmp(attributes[0], "label") == 0) {
            element->label = bk_intern(reader->sources, value, strlen(value));
        } else if (strcmp(attributes[0], "type") != 0) {
            continue;
        } else if (!element->parent) {
            reader->document->horizontal = strcmp(value, "horizontal") == 0;
        } else {
            element->basis = (bk_basis)look_up(reader, value, basis_names, BK_BASIS_COUNT, "type");
        }
    }
}

static void add_element(xml_reader *reader, bk_tag tag, const char **attributes) {
    bk_document *document = reader->document;
    bk_xml_element *parent = reader->open;
    bk_xml_element *element = bk_allocate(reader->sources, sizeof *element);
    *element = (bk_xml_element){.tag = tag, .at = here(reader), .parent = parent};
    *(!parent ? &document->root : parent->last ? &parent->last->next : &parent->first) = element;
    if (parent) parent->last = element;
    read_attributes(reader, element, attributes);
    if (tag >= BK_TAG_ACTION_REF && tag <= BK_TAG_BULLET_REF)
        BK_PUSH(reader->sources, reader->references, reader->reference_count) = element;
    if (tag < BK_TAG_ACTION_REF && element->label)
        BK_PUSH(reader->sources, reader->labelled, reader->labelled_count) = element;
    if (bk_is_top(element)) BK_PUSH(reader->sources, document->tops, document->top_count) = element;
    reader->open = element;
    reader->text_length = 0;
    reader->text_ended = false;
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    xml_reader *reader = context;
    if (++reader->depth > DEEPEST_ELEMENT)
        give_up(reader, NULL,
                bk_format(reader->sources, "elements are nested over %d deep", DEEPEST_ELEMENT));
    if (++reader->element_count > MOST_ELEMENTS)
        give_up(reader, NULL,
                bk_format(reader->sources, "there are over %d elements", MOST_ELEMENTS));
    const char *prefix_end = strchr(name, ':');
    if (prefix_end) name = prefix_end + 1;
    if (!reader->open && strcmp(name, "bulletml") != 0)
        give_up(reader, "the outermost element must be <bulletml>", "this is not BulletML");
    if (reader->stopped) return;

    bool ignored = reader->ignored_depth > 0 || (reader->open && reader->open->cut_line);
    uint32_t tag =
        ignored ? BK_TAG_COUNT : look_up(reader, name, tag_names, BK_TAG_COUNT, "element");
    if (tag != BK_TAG_COUNT && reader->open && reader->open->tag >= BK_TAG_WAIT) {
        complain(
            reader, NULL,
            bk_format(reader->sources, "<%s> holds only a formula", tag_names[reader->open->tag]));
        tag = BK_TAG_COUNT;
    }
    if (tag == BK_TAG_COUNT) {
        reader->ignored_depth++;
    } else {
        add_element(reader, (bk_tag)tag, attributes);
    }
}

static void XMLCALL on_end(void *context, const char *name) {
    (void)name;
    xml_reader *reader = context;
    if (reader->stopped) return;
    reader->depth--;
    if (reader->ignored_depth > 0) {
        reader->ignored_depth--;
        return;
    }
    bk_xml_element *element = reader->open;
    reader->text[reader->text_length] = 0;
    if (element->tag >= BK_TAG_WAIT && reader->text_length > 0) {
        element->formula = bk_parse_formula(reader->sources, reader->text, reader->text_at);
        if (!element->formula) reader->failed = true;
    }
    reader->open = element->parent;
    if (!reader->open) stop(reader); /* old files may end in junk */
}

static void add_to_formula(xml_reader *reader, const char *text, size_t length, bk_position at) {
    if (reader->text_length == 0) reader->text_at = at;
    if (reader->text_length + length > LONGEST_FORMULA) {
        give_up(reader, NULL, "this formula is too long");
        return;
    }
    memcpy(reader->text + reader->text_length, text, length);
    reader->text_length += length;
}

static void XMLCALL on_text(void *context, const char *text, int size) {
    xml_reader *reader = context;
    bk_xml_element *element = reader->open;
    if (reader->stopped || reader->ignored_depth > 0 || element->cut_line) return;
    bool in_formula = element->tag >= BK_TAG_WAIT;
    size_t length = (size_t)size;
    size_t blank = 0;
    while (blank < length && strchr(" \t\r\n", text[blank])) blank++;
    if (blank == length && !(in_formula && reader->text_length > 0)) return;
    if (in_formula) {
        if (!reader->text_ended) add_to_formula(reader, text, length, here(reader));
        return;
    }
    /* libbulletml accepts what it can read as a formula, or not at all, and skips what follows. */
    bk_position at = here(reader);
    at.column += (uint32_t)blank;
    element->cut_line = at.line;
    if ((unsigned char)text[blank] >= 0x80 || strchr("0123456789$(-", text[blank])) return;
    bk_error(reader->sources, BK_E_BAD_BULLETML, at, "put notes between <!-- and -->",
             "<%s> cannot hold text", tag_names[element->tag]);
    reader->failed = true;
}

static void XMLCALL on_comment(void *context, const char *text) {
    (void)text;
    xml_reader *reader = context;
    if (reader->text_length > 0) reader->text_ended = true;
}

static void XMLCALL on_skipped_entity(void *context, const char *name, int is_parameter) {
    xml_reader *reader = context;
    if (is_parameter) return;
    give_up(reader, "a DTD is never loaded",
            bk_format(reader->sources, "the entity `%.60s` is not defined in this file", name));
}

static int XMLCALL on_external_entity(XML_Parser parser, const char *context, const char *base,
                                      const char *system_id, const char *public_id) {
    (void)context, (void)base, (void)system_id, (void)public_id;
    give_up(XML_GetUserData(parser), "write its text here", "external entities are never loaded");
    return XML_STATUS_ERROR;
}

/* A copy in which expat sees nothing that it would refuse and libbulletml would not: the insides
 * of comments, and a declaration that is out of place. Lines and columns stay the same. */
static const char *blank_out_notes(bk_sources *sources, const bk_source_file *file) {
    char *copy = bk_allocate(sources, file->length + 1);
    memcpy(copy, file->text, file->length);
    for (char *next = strchr(copy, '<'); next; next = strchr(next + 1, '<')) {
        bool is_comment = strncmp(next, "<!--", 4) == 0;
        if (!is_comment && strncmp(next, "<?xml", 5) != 0) continue;
        char *end = strstr(next + 4, is_comment ? "-->" : "?>");
        if (!end) break;
        if (!is_comment) end += 2;
        for (next += is_comment ? 4 : 0; next < end; next++) {
            if (*next != '\n' && (unsigned char)*next < 0x80) *next = ' ';
        }
        next--;
    }
    return copy;
}

static void report_syntax(xml_reader *reader) {
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    if (error == XML_ERROR_NO_MEMORY) longjmp(*reader->sources->out_of_memory, 1);
    const bk_xml_element *open = reader->ignored_depth == 0 ? reader->open : NULL;
    const char *hint = NULL;
    if (open && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS))
        hint = bk_format(reader->sources, "the <%s> on line %u is still open", tag_names[open->tag],
                         open->at.line);
    const char *why =
        open && error == XML_ERROR_NO_ELEMENTS ? "the file ends too soon" : XML_ErrorString(error);
    complain(reader, hint, bk_format(reader->sources, "broken XML: %s", why));
}

static void run_expat(xml_reader *reader, const char *text) {
    bk_sources *sources = reader->sources;
    jmp_buf *outer = sources->out_of_memory;
    XML_Parser parser = reader->parser = XML_ParserCreate("UTF-8");
    if (!parser) longjmp(*outer, 1);
    jmp_buf failure;
    if (setjmp(failure)) {
        sources->out_of_memory = outer;
        XML_ParserFree(parser);
        longjmp(*outer, 1);
    }
    sources->out_of_memory = &failure;
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetCommentHandler(parser, on_comment);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetExternalEntityRefHandler(parser, on_external_entity);
    if (!XML_Parse(parser, text, (int)strlen(text), XML_TRUE) && !reader->stopped)
        report_syntax(reader);
    sources->out_of_memory = outer;
    XML_ParserFree(parser);
}

static int compare_labels(const bk_xml_element *a, const bk_xml_element *b) {
    int order = (int)(a->tag % BK_TAG_ACTION_REF) - (int)(b->tag % BK_TAG_ACTION_REF);
    return order != 0 ? order : strcmp(a->label, b->label);
}

typedef struct definition {
    bk_xml_element *element;
    uint32_t order;
} definition;

static int compare_definitions(const void *first, const void *second) {
    const definition *a = first;
    const definition *b = second;
    int order = compare_labels(a->element, b->element);
    return order != 0 ? order : (int)a->order - (int)b->order;
}

/* The last definition of a label wins. */
static bk_xml_element *find_definition(const definition *sorted, uint32_t count,
                                       const bk_xml_element *reference) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (compare_labels(sorted[middle].element, reference) <= 0) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    bool found = low > 0 && compare_labels(sorted[low - 1].element, reference) == 0;
    return found ? sorted[low - 1].element : NULL;
}

static void resolve_references(const xml_reader *reader) {
    uint32_t count = reader->labelled_count;
    definition *sorted = bk_allocate(reader->sources, count * sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) sorted[i] = (definition){reader->labelled[i], i};
    qsort(sorted, count, sizeof *sorted, compare_definitions);
    for (uint32_t i = 0; i < reader->reference_count; i++) {
        bk_xml_element *reference = reader->references[i];
        if (reference->label) reference->target = find_definition(sorted, count, reference);
    }
}

bool bk_read_xml(bk_sources *sources, uint32_t file, bk_document *document) {
    xml_reader reader = {.sources = sources, .document = document, .file = file};
    run_expat(&reader, blank_out_notes(sources, &sources->files[file]));
    if (!reader.failed) resolve_references(&reader);
    return !reader.failed;
}
