#include "read/junit_read.h"

#include "base/libxml.h"
#include "base/memory.h"
#include "model/options.h"
#include "read/testsuite.h"
#include "read/xml_node.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>

/* More than libxml2 ever takes beyond the place that it is parsing. */
enum { READ_AHEAD = 1 << 16 };

/* The text is gathered, and libxml2's parser pulls it. Its push parser, and xmlTextReader on top of that, take
 * quadratic time over a long CDATA section, which is how xmlrunner writes a test's output. Only the open elements and
 * one testcase are in the tree at a time. */
struct document {
    struct reading *reading;
    struct buffer text;
    struct span unread;
    size_t unread_at_tag;      /* its length at the latest start or end tag */
    size_t skipped_lines;      /* blank ones at the top, which libxml2 would not accept */
    struct junit_input *suite; /* the innermost open one, or NULL */
    const xmlNode *held;       /* the open child of a suite whose content is being kept; or NULL */
    size_t held_line;
    size_t failures;   /* memory_failures() at the start */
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

static const char too_long[] = "a text or attribute is longer than the 10 MB that libxml2 reads";

/* libxml2 refuses a text, attribute or comment of over 10 MB. Its code for that differs by version and by kind of
 * markup, and may be the one for memory running out, so the sign is how far it has read since the latest tag. */
static bool is_too_long(const struct document *document)
{
    return document->unread_at_tag - document->unread.length + READ_AHEAD >= XML_MAX_TEXT_LENGTH;
}

/* cppcheck-suppress constParameter */
static void on_error(void *user, xml_error *error) /* NOLINT(readability-non-const-parameter): libxml2's type */
{
    struct document *document = user;
    const size_t line = document->skipped_lines + (error->line > 0 ? (size_t)error->line : 1);
    if (error->level != XML_ERR_FATAL && error->code != XML_ERR_NO_MEMORY)
        return;
    if (is_too_long(document))
        note_problem(document, line, span_of(too_long));
    else if (error->code != XML_ERR_NO_MEMORY)
        note_problem(document, line, span_of(error->message));
    else if (!document->problem[0])
        memory_note_failure();
}

static void end_suite(struct document *document, bool whole)
{
    struct junit_input *const outer = document->suite->outer;
    struct tg_run *run = junit_input_close(document->suite, whole);
    document->suite = outer;
    if (!run)
        return;
    struct run_list *runs = &document->reading->report->runs;
    const struct tg_run *previous = runs->count ? runs->items[runs->count - 1] : NULL;
    run->number = previous && strcmp(previous->source, run->source) == 0 ? previous->number + 1 : 1;
    run_list_add(runs, run);
}

static bool is_suite(const xmlNode *node)
{
    return node_is(node, "testsuite") || node_is(node, "testsuites");
}

static bool is_failure(const xmlNode *node)
{
    return node_is(node, "failure") || node_is(node, "error");
}

static bool has_failed(const struct document *document)
{
    return document->problem[0] || memory_failures() != document->failures;
}

static void on_start(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                     const xmlChar **namespaces, int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    xmlParserCtxtPtr parser = user;
    struct document *document = parser->_private;
    document->unread_at_tag = document->unread.length;
    xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces, attribute_count, defaulted_count,
                          attributes);
    if (has_failed(document) || document->held)
        return;
    const xmlNode *node = parser->node;
    const size_t line = document->skipped_lines + (size_t)xmlSAX2GetLineNumber(parser);
    if (is_suite(node)) {
        struct junit_input *suite = junit_input_open(document->reading, document->suite, node, line);
        document->suite = suite ? suite : document->suite;
    } else if (document->suite && (node_is(node, "testcase") || node_is(node, "properties") || is_failure(node))) {
        document->held = node;
        document->held_line = line;
    }
}

static void on_end(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    xmlParserCtxtPtr parser = user;
    struct document *document = parser->_private;
    const xmlNode *node = parser->node;
    document->unread_at_tag = document->unread.length;
    xmlSAX2EndElementNs(parser, name, prefix, uri);
    if (has_failed(document) || (document->held && document->held != node))
        return;
    if (document->held && node_is(node, "testcase"))
        junit_input_add_case(document->suite, node, document->held_line);
    else if (document->held && is_failure(node))
        junit_input_add_failure(document->suite, node, document->held_line);
    else if (document->held)
        junit_input_add_properties(document->suite, node);
    else if (is_suite(node))
        end_suite(document, true);
    document->held = NULL;
    if (parser->node) {
        xmlFreeNodeList(parser->node->children);
        parser->node->children = parser->node->last = NULL;
    }
}

/* Some versions of libxml2 let CDATA run past their limit. */
static void on_cdata(void *user, const xmlChar *text, int length)
{
    xmlParserCtxtPtr parser = user;
    struct document *document = parser->_private;
    if (length > XML_MAX_TEXT_LENGTH)
        note_problem(document, document->skipped_lines + (size_t)xmlSAX2GetLineNumber(parser), span_of(too_long));
    else
        xmlSAX2CDataBlock(parser, text, length);
}

/* A byte order mark overrules the declaration. So does being legible as it stands, against the UTF-16 that .NET
 * declares whatever it saves. */
static bool declaration_holds(const struct document *document)
{
    const struct span start = span_head(document->unread, span_find_byte(document->unread, '>'));
    return !document->reading->has_mark && !span_contains(start, "utf-16") && !span_contains(start, "UTF-16");
}

static void run_parser(struct document *document)
{
    const int flags = XML_PARSE_NONET | (declaration_holds(document) ? 0 : XML_PARSE_IGNORE_ENC);
    xmlParserCtxtPtr parser = xmlCreateIOParserCtxt(NULL, NULL, supply, NULL, document, XML_CHAR_ENCODING_NONE);
    if (!parser) {
        memory_note_failure();
        return;
    }
    xmlCtxtUseOptions(parser, flags);
    parser->_private = document;
    parser->sax->startElementNs = on_start;
    parser->sax->endElementNs = on_end;
    parser->sax->cdataBlock = on_cdata;
    if (xmlParseDocument(parser) != 0)
        note_problem(document, document->skipped_lines + (size_t)xmlSAX2GetLineNumber(parser),
                     span_of("it cannot be parsed"));
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
}

static void parse(struct document *document)
{
    const struct libxml_handlers callers = libxml_catch_errors(on_error, document);
    run_parser(document);
    libxml_restore(callers);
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
    document->failures = memory_failures();
    const struct span text = buffer_span(&document->text);
    document->unread = skip_blanks(text);
    document->unread_at_tag = document->unread.length;
    document->skipped_lines = lines_before(text, document->unread);
    /* Before libxml2 sees it, so that no entity is ever expanded or fetched. */
    if (span_starts(skip_prolog(text), "<!DOCTYPE"))
        note_problem(document, lines_before(text, skip_prolog(text)) + 1, span_of("a DOCTYPE is not allowed"));
    else
        parse(document);
    while (document->suite)
        end_suite(document, false);
    if (memory_failures() != document->failures)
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
