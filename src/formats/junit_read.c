#include "formats/junit_read.h"

#include "base/memory.h"
#include "formats/read/testsuite.h"
#include "formats/read/xml_node.h"
#include "options.h"

#include <libxml/xmlreader.h>
#include <stdlib.h>

/* libxml2's reader pulls, so the text is gathered first. */
struct document {
    struct reading *reading;
    struct buffer text;
    struct span unread;
    size_t skipped_lines;      /* blank ones at the top, which libxml2 would not accept */
    struct junit_input *suite; /* the innermost open one, or NULL */
    size_t runs;
    char problem[200]; /* the first, or empty */
    size_t problem_line;
};

static struct span skip_blanks(struct span text)
{
    return span_from(text, span_count_leading(text, " \t\r\n"));
}

static struct span past(struct span text, const char *end)
{
    return span_from(span_from(text, span_find(text, 0, end)), strlen(end));
}

/* Leaves the root element or the DOCTYPE. */
static struct span skip_prolog(struct span text)
{
    for (;;) {
        text = skip_blanks(text);
        if (span_skip(&text, "<?"))
            text = past(text, "?>");
        else if (span_skip(&text, "<!--"))
            text = past(text, "-->");
        else
            return text;
    }
}

static bool recognises(struct span head)
{
    struct span rest = skip_prolog(head);
    if (span_starts(rest, "<!DOCTYPE"))
        return !span_starts(rest, "<!DOCTYPE html") && span_contains(rest, "<testsuite");
    return (span_skip(&rest, "<testsuites") || span_skip(&rest, "<testsuite")) &&
           span_count_leading(rest, " \t\r\n/>") > 0;
}

static void *open_reader(struct reading *reading)
{
    struct document *document = memory_new(1, sizeof *document);
    if (document)
        document->reading = reading;
    return document;
}

static enum tg_error feed(void *state, struct span text)
{
    struct document *document = state;
    if (!buffer_reserve(&document->text, text.length))
        return TG_ERROR_MEMORY;
    buffer_add(&document->text, text);
    return TG_OK;
}

static int supply(void *user, char *bytes, int size)
{
    struct document *document = user;
    const struct span piece = span_head(document->unread, (size_t)size);
    memcpy(bytes, piece.start, piece.length);
    document->unread = span_from(document->unread, piece.length);
    return (int)piece.length;
}

static void note_problem(struct document *document, size_t line, struct span problem)
{
    if (document->problem[0])
        return;
    problem = span_head_utf8(span_head(problem, span_find_byte(problem, '\n')), sizeof document->problem - 1);
    snprintf(document->problem, sizeof document->problem, "%.*s", (int)problem.length, problem.start);
    document->problem_line = line;
}

#if LIBXML_VERSION >= 21200
typedef const xmlError xml_error;
#else
typedef xmlError xml_error;
#endif

/* cppcheck-suppress constParameter */
static void on_error(void *user, xml_error *error) /* NOLINT(readability-non-const-parameter): libxml2's type */
{
    struct document *document = user;
    const struct span message = span_of(error->message);
    const size_t line = document->skipped_lines + (error->line > 0 ? (size_t)error->line : 1);
    if (span_contains(message, "huge text node"))
        note_problem(document, line, span_of("a text is longer than the 10 MB that libxml2 reads"));
    else if (error->code == XML_ERR_NO_MEMORY)
        memory_note_failure();
    else if (error->code == XML_ERR_DOCUMENT_END)
        note_problem(document, line, span_of("the document is cut short, or has text after its end"));
    else if (error->level == XML_ERR_FATAL)
        note_problem(document, line, message);
}

static void stay_quiet(void *user, const char *format, ...)
{
    (void)user;
    (void)format;
}

static void end_suite(struct document *document, bool whole)
{
    struct junit_input *const outer = document->suite->outer;
    struct tg_run *run = junit_input_close(document->suite, whole);
    document->suite = outer;
    if (!run)
        return;
    run->number = ++document->runs;
    run_list_add(&document->reading->report->runs, run);
}

/* Takes in the element that the reader is at and moves on, with the result of xmlTextReaderRead. */
static int take_element(struct document *document, xmlTextReaderPtr reader, const xmlNode *node)
{
    if (node_is(node, "testsuite") || node_is(node, "testsuites")) {
        struct junit_input *suite =
            junit_input_open(document->reading, document->suite, node, document->skipped_lines + node_line(node));
        if (!suite)
            return -1;
        document->suite = suite;
        if (xmlTextReaderIsEmptyElement(reader) == 1)
            end_suite(document, true);
        return xmlTextReaderRead(reader);
    }
    if (document->suite && (node_is(node, "testcase") || node_is(node, "properties"))) {
        node = xmlTextReaderExpand(reader);
        if (!node || document->problem[0])
            return -1;
        if (node_is(node, "testcase"))
            junit_input_add_case(document->suite, node, document->skipped_lines + node_line(node));
        else
            junit_input_add_properties(document->suite, node);
    }
    return xmlTextReaderNext(reader);
}

static void walk(struct document *document, xmlTextReaderPtr reader)
{
    const size_t failures = memory_failures();
    int result = xmlTextReaderRead(reader);
    while (result == 1 && memory_failures() == failures) {
        const int type = xmlTextReaderNodeType(reader);
        if (type == XML_READER_TYPE_ELEMENT) {
            result = take_element(document, reader, xmlTextReaderCurrentNode(reader));
            continue;
        }
        if (type == XML_READER_TYPE_END_ELEMENT && document->suite)
            end_suite(document, true);
        result = xmlTextReaderRead(reader);
    }
    if (result)
        note_problem(document, document->skipped_lines + (size_t)xmlTextReaderGetParserLineNumber(reader),
                     span_of("it cannot be parsed"));
}

/* Some errors go to the thread's handlers rather than the reader's, and those print. */
static void parse(struct document *document)
{
    xmlInitParser();
    const xmlStructuredErrorFunc structured = xmlStructuredError;
    void *const structured_user = xmlStructuredErrorContext;
    const xmlGenericErrorFunc generic = xmlGenericError;
    void *const generic_user = xmlGenericErrorContext;
    xmlSetStructuredErrorFunc(document, on_error);
    xmlSetGenericErrorFunc(NULL, stay_quiet);

    xmlTextReaderPtr reader = xmlReaderForIO(supply, NULL, document, NULL, NULL,
                                             XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_BIG_LINES);
    if (reader)
        walk(document, reader);
    else
        memory_note_failure();
    xmlFreeTextReader(reader);

    xmlSetStructuredErrorFunc(structured_user, structured);
    xmlSetGenericErrorFunc(generic_user, generic);
}

static size_t lines_before(struct span text, struct span rest)
{
    size_t lines = 0;
    for (size_t i = 0; i < text.length - rest.length; i++)
        lines += text.start[i] == '\n';
    return lines;
}

static enum tg_error finish(void *state)
{
    struct document *document = state;
    const size_t failures = memory_failures();
    const struct span text = buffer_span(&document->text);
    document->unread = skip_blanks(text);
    document->skipped_lines = lines_before(text, document->unread);
    /* Before libxml2 sees it, so that no entity is ever expanded or fetched. */
    if (span_starts(skip_prolog(text), "<!DOCTYPE"))
        note_problem(document, lines_before(text, skip_prolog(text)) + 1, span_of("a DOCTYPE is not allowed"));
    else
        parse(document);
    while (document->suite)
        end_suite(document, false);
    if (memory_failures() != failures)
        return TG_ERROR_MEMORY;
    if (!document->problem[0])
        return TG_OK;
    diagnose(document->reading->options, TG_SEVERITY_ERROR, document->reading->source, document->problem_line,
             "malformed JUnit XML: %s", document->problem);
    return TG_ERROR_INPUT;
}

static void close_reader(void *state)
{
    struct document *document = state;
    if (!document)
        return;
    buffer_free(&document->text);
    free(document);
}

const struct source_reader junit_reader = {recognises, open_reader, feed, finish, close_reader};
