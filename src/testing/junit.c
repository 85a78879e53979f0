/* Results as JUnit XML, which CI servers read. */
#include "testing/testing.h"

#include "base/markup.h"

static void add_attribute(bk_buffer *xml, const char *name, const char *value) {
    bk_buffer_print(xml, " %s=\"", name);
    bk_add_markup_text(xml, value);
    bk_buffer_add(xml, "\"");
}

/* Ends an opening tag, and adds the element's text and its closing tag. */
static void end_element(bk_buffer *xml, const char *name, const char *text) {
    bk_buffer_add(xml, ">");
    bk_add_markup_text(xml, text);
    bk_buffer_print(xml, "</%s>\n", name);
}

static void move_text(bk_buffer *to, bk_buffer *from) {
    bk_buffer_add(to, bk_buffer_text(from));
    to->failed |= from->failed;
    bk_buffer_free(from);
}

void bk_junit_add_case(bk_junit *junit, const bk_program *program, const bk_test *test,
                       const bk_test_result *result, double seconds) {
    bk_buffer *xml = &junit->cases;
    const char *file = program->sources.files[test->at.file].path;
    junit->tests++;
    bk_buffer_add(xml, "    <testcase");
    add_attribute(xml, "name", test->name);
    add_attribute(xml, "classname", file);
    add_attribute(xml, "file", file);
    bk_buffer_print(xml, " line=\"%u\" time=\"%.3f\">\n", test->at.line, seconds);
    if (!result->passed) {
        junit->failures++;
        bk_buffer_add(xml, "      <failure");
        add_attribute(xml, "message", bk_buffer_text(&result->message));
        end_element(xml, "failure", bk_buffer_text(&result->report));
    }
    if (result->prints.length) {
        bk_buffer_add(xml, "      <system-out");
        end_element(xml, "system-out", bk_buffer_text(&result->prints));
    }
    bk_buffer_add(xml, "    </testcase>\n");
}

void bk_junit_end_suite(bk_junit *junit, const char *name, const char *errors) {
    bk_buffer *xml = &junit->suites;
    bk_buffer_add(xml, "  <testsuite");
    add_attribute(xml, "name", name);
    bk_buffer_print(xml, " tests=\"%u\" failures=\"%u\" errors=\"%d\">\n",
                    junit->tests + (errors != NULL), junit->failures, errors != NULL);
    move_text(xml, &junit->cases);
    if (errors) {
        bk_buffer_add(xml, "    <testcase name=\"(build)\"");
        add_attribute(xml, "classname", name);
        bk_buffer_add(xml, ">\n      <error message=\"the tests could not be run\"");
        end_element(xml, "error", errors);
        bk_buffer_add(xml, "    </testcase>\n");
    }
    bk_buffer_add(xml, "  </testsuite>\n");
    junit->tests = junit->failures = 0;
}

void bk_junit_finish(bk_junit *junit, bk_buffer *xml) {
    bk_buffer_add(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    move_text(xml, &junit->suites);
    bk_buffer_add(xml, "</testsuites>\n");
    bk_buffer_free(&junit->cases);
}
